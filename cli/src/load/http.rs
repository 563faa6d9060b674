//! Downloads over HTTP and HTTPS.

use std::io;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use boxproof_layout::style::Url;
use encoding_rs::Encoding;
use ureq::tls::{TlsConfig, TlsProvider};
use ureq::{Agent, Body};

use super::Credentials;

const MOST_REDIRECTS: u32 = 10;
const MOST_TIME: Duration = Duration::from_secs(30);

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let cryptography = Arc::new(rustls_graviola::default_provider());
    let tls = TlsConfig::builder().provider(TlsProvider::Rustls).unversioned_rustls_crypto_provider(cryptography);
    let config = Agent::config_builder().tls_config(tls.build()).max_redirects(0);
    config.user_agent(concat!("boxproof/", env!("CARGO_PKG_VERSION"))).build().into()
});

/// Where the redirects from `url` end, and the bytes there.
pub fn download(url: &Url, credentials: &Credentials) -> io::Result<(Url, Vec<u8>)> {
    let deadline = Instant::now() + MOST_TIME;
    follow(url.clone(), credentials, deadline).map_err(|error| match Instant::now() < deadline {
        true => error,
        false => io::Error::other(format!("the download takes more than {} s", MOST_TIME.as_secs())),
    })
}

/// The `charset` of a response overrules what a page or a sheet says of itself. So does a byte-order mark.
fn content(body: Body) -> io::Result<Vec<u8>> {
    let is_text = body
        .mime_type()
        .is_some_and(|kind| ["text/html", "text/css"].iter().any(|it| kind.trim().eq_ignore_ascii_case(it)));
    let encoding = body.charset().and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));
    // The limit is on the bytes after decompression.
    let bytes = super::file::read_all(body.into_reader(), 0)?;
    Ok(match encoding.filter(|_| is_text) {
        Some(encoding) => format!("\u{feff}{}", encoding.decode(&bytes).0).into_bytes(),
        None => bytes,
    })
}

fn follow(mut url: Url, credentials: &Credentials, deadline: Instant) -> io::Result<(Url, Vec<u8>)> {
    // Redirects are followed here, so that each step gets only the headers of its own origin.
    for _ in 0..=MOST_REDIRECTS {
        let request = AGENT.get(url.as_str());
        let request =
            credentials.for_url(&url).iter().fold(request, |request, (name, value)| request.header(name, value));
        let left = deadline.saturating_duration_since(Instant::now());
        let response = request.config().timeout_global(Some(left)).build().call().map_err(io::Error::other)?;
        if !response.status().is_redirection() {
            return Ok((url, content(response.into_body())?));
        }
        let target = response.headers().get("location").ok_or_else(|| io::Error::other("a redirect leads nowhere"))?;
        url = url.join(&String::from_utf8_lossy(target.as_bytes())).map_err(io::Error::other)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(io::Error::other("a redirect leads away from the web"));
        }
    }
    Err(io::Error::other(format!("there are more than {MOST_REDIRECTS} redirects")))
}
