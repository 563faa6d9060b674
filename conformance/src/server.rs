//! Serves local pages to a browser, on loopback.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiny_http::{Header, Request, Response, ResponseBox};
use url::{Host, Url};

/// A web server on a free port of 127.0.0.1. It stops when it is dropped.
pub struct Server {
    http: Arc<tiny_http::Server>,
    port: u16,
    /// The first step of every path that is served. Other users and other sites cannot guess it. A site has none.
    secret: String,
}

/// Whether the scripts of served pages run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scripts {
    /// They do.
    Run,
    /// The browser is told not to run them.
    Blocked,
}

impl Server {
    /// Serves this machine's files as the model sees them: relative links reach any folder, and scripts do not run.
    pub fn for_files() -> io::Result<Server> {
        Server::start(secret()?, |path| {
            let path = Url::parse(&format!("file://{path}")).ok()?.to_file_path().ok()?;
            file_response(path, Scripts::Blocked)
        })
    }

    /// Serves a folder as a site. Hidden files, and links that lead out of it, are not served.
    pub fn for_site(folder: &Path, scripts: Scripts) -> io::Result<Server> {
        let root = folder.canonicalize()?;
        let base = Url::from_directory_path(&root).map_err(|()| io::Error::other("the folder has no address"))?;
        Server::start(String::new(), move |path| {
            let path = base.join(&format!(".{path}")).ok()?.to_file_path().ok()?;
            let path = if path.is_dir() { path.join("index.html") } else { path }.canonicalize().ok()?;
            let is_hidden = path.strip_prefix(&root).ok()?.iter().any(|step| step.as_encoded_bytes().starts_with(b"."));
            if is_hidden { None } else { file_response(path, scripts) }
        })
    }

    /// Answers every request with an error.
    pub(crate) fn refusing() -> io::Result<Server> {
        Server::start(secret()?, |_| None)
    }

    fn start(secret: String, answer: impl Fn(&str) -> Option<ResponseBox> + Send + 'static) -> io::Result<Server> {
        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
        let port = listener.local_addr()?.port();
        let http = Arc::new(tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?);
        let server = Server { http: http.clone(), port, secret: secret.clone() };
        std::thread::spawn(move || {
            let host = format!("127.0.0.1:{port}");
            for request in http.incoming_requests() {
                let path = request.url().strip_prefix(&secret).filter(|path| path.starts_with('/'));
                let response = path.filter(|_| is_for(&request, &host)).and_then(&answer);
                // The browser may have lost interest.
                let _ = request.respond(response.unwrap_or_else(|| Response::empty(404).boxed()));
            }
        });
        Ok(server)
    }

    /// Where a browser finds the page at `url`: on this server if it is a file, and otherwise where it is.
    pub fn address_of(&self, url: &Url) -> Url {
        let served = || Url::parse(&format!("http://127.0.0.1:{}{}{}", self.port, self.secret, url.path())).ok();
        (url.scheme() == "file").then(served).flatten().unwrap_or_else(|| url.clone())
    }

    /// Its port.
    pub fn port(&self) -> u16 {
        self.port
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

/// Whether an address is on this machine.
pub fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn secret() -> io::Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("/{:032x}", u128::from_le_bytes(random)))
}

/// Another name for this address is a site that has rebound its DNS.
fn is_for(request: &Request, host: &str) -> bool {
    request.headers().iter().any(|header| header.field.equiv("Host") && header.value == host)
}

fn file_response(path: PathBuf, scripts: Scripts) -> Option<ResponseBox> {
    // Opening a pipe might never end.
    let file = path.is_file().then(|| File::open(&path))?.ok()?;
    let headers = [
        ("Content-Type", mime_guess::from_path(&path).first_raw().unwrap_or("text/html")),
        ("Referrer-Policy", "no-referrer"),
        ("Cache-Control", "no-store"),
    ];
    let policy = (scripts == Scripts::Blocked).then_some(("Content-Security-Policy", "script-src 'none'"));
    let headers = headers.into_iter().chain(policy).filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    Some(headers.fold(Response::from_file(file), Response::with_header).boxed())
}
