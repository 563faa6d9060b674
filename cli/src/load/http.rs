//! Downloads over HTTP and HTTPS.

use std::io;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use boxproof_layout::style::Url;
use ureq::tls::{TlsConfig, TlsProvider};
use ureq::{Agent, ResponseExt};

const MOST_REDIRECTS: u32 = 10;
const MOST_TIME: Duration = Duration::from_secs(30);

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let cryptography = Arc::new(rustls_graviola::default_provider());
    let tls = TlsConfig::builder().provider(TlsProvider::Rustls).unversioned_rustls_crypto_provider(cryptography);
    let config = Agent::config_builder().tls_config(tls.build()).max_redirects(MOST_REDIRECTS);
    config.timeout_global(Some(MOST_TIME)).user_agent(concat!("boxproof/", env!("CARGO_PKG_VERSION"))).build().into()
});

/// Where the redirects from `url` end, and the bytes there.
pub fn download(url: &Url) -> io::Result<(Url, Vec<u8>)> {
    let response = AGENT.get(url.as_str()).call().map_err(io::Error::other)?;
    let found = Url::parse(&response.get_uri().to_string()).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    // The limit is on the bytes after decompression.
    io::copy(&mut io::Read::take(response.into_body().into_reader(), super::MOST_BYTES), &mut bytes)?;
    Ok((found, bytes))
}
