//! Serves local pages to a browser, on loopback.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use tiny_http::{Header, Request, Response, ResponseBox};
use url::Url;

/// A web server on a free port of 127.0.0.1. It stops when it is dropped.
pub struct Server {
    http: Arc<tiny_http::Server>,
    port: u16,
    /// The first step of every path that is served. Other users and other sites cannot guess it.
    secret: String,
}

impl Server {
    /// Serves this machine's files as the model sees them: relative links reach any folder, and scripts do not run.
    pub fn for_files() -> io::Result<Server> {
        Server::start(|path| {
            let path = Url::parse(&format!("file://{path}")).ok()?.to_file_path().ok()?;
            file_response(path)
        })
    }

    /// Answers every request with an error.
    pub(crate) fn refusing() -> io::Result<Server> {
        Server::start(|_| None)
    }

    fn start(answer: fn(&str) -> Option<ResponseBox>) -> io::Result<Server> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let secret = format!("/{:032x}", u128::from_le_bytes(random));
        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
        let port = listener.local_addr()?.port();
        let http = Arc::new(tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?);
        let server = Server { http: http.clone(), port, secret: secret.clone() };
        std::thread::spawn(move || {
            let host = format!("127.0.0.1:{port}");
            for request in http.incoming_requests() {
                let path = request.url().strip_prefix(&secret).filter(|path| path.starts_with('/'));
                let response = path.filter(|_| is_for(&request, &host)).and_then(answer);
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

    pub(crate) fn port(&self) -> u16 {
        self.port
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

/// Another name for this address is a site that has rebound its DNS.
fn is_for(request: &Request, host: &str) -> bool {
    request.headers().iter().any(|header| header.field.equiv("Host") && header.value == host)
}

fn file_response(path: PathBuf) -> Option<ResponseBox> {
    // Opening a pipe might never end.
    let file = path.is_file().then(|| File::open(&path))?.ok()?;
    let headers = [
        ("Content-Type", mime_guess::from_path(&path).first_raw().unwrap_or("text/html")),
        ("Content-Security-Policy", "script-src 'none'"),
        ("Referrer-Policy", "no-referrer"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    Some(headers.fold(Response::from_file(file), Response::with_header).boxed())
}
