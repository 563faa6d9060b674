//! Downloads over HTTP and HTTPS.

use std::io;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use boxproof_layout::style::Url;
use ureq::Agent;
use ureq::tls::{TlsConfig, TlsProvider};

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
    let (mut url, deadline) = (url.clone(), Instant::now() + MOST_TIME);
    // Redirects are followed here, so that each step gets only the headers of its own origin.
    for _ in 0..=MOST_REDIRECTS {
        let request = AGENT.get(url.as_str());
        let request =
            credentials.for_url(&url).iter().fold(request, |request, (name, value)| request.header(name, value));
        let left = deadline.saturating_duration_since(Instant::now());
        let response = request.config().timeout_global(Some(left)).build().call().map_err(io::Error::other)?;
        if !response.status().is_redirection() {
            let mut bytes = Vec::new();
            // The limit is on the bytes after decompression.
            io::copy(&mut io::Read::take(response.into_body().into_reader(), super::MOST_BYTES), &mut bytes)?;
            return Ok((url, bytes));
        }
        let target = response.headers().get("location").ok_or_else(|| io::Error::other("a redirect leads nowhere"))?;
        url = url.join(&String::from_utf8_lossy(target.as_bytes())).map_err(io::Error::other)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(io::Error::other("a redirect leads away from the web"));
        }
    }
    Err(io::Error::other(format!("there are more than {MOST_REDIRECTS} redirects")))
}
