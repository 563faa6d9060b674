//! `boxproof serve`: the web interface, on loopback.

mod pages;
mod runs;

use std::io::{Cursor, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use tiny_http::{Header, Method, Request, Response, Server};

use self::runs::Runs;
use crate::output::emit;
use crate::status::Status;

const LONGEST_FORM: u64 = 16 << 10;
const HEADERS: [(&str, &str); 5] = [
    ("Content-Type", "text/html; charset=utf-8"),
    ("Content-Security-Policy", "frame-ancestors 'none'; form-action 'self'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, default_value = "7878")]
    port: u16,
    /// Where runs are kept
    #[arg(long, value_name = "DIR", default_value = ".boxproof/runs")]
    runs: PathBuf,
}

pub fn run(Arguments { port, runs }: &Arguments) -> anyhow::Result<Status> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, *port))
        .with_context(|| format!("cannot listen on port {port}: choose another with --port"))?;
    let (port, mut runs) = (listener.local_addr()?.port(), Runs::open(runs.clone())?);
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    emit(None, &format!("http://127.0.0.1:{port}/\n"))?;
    for mut request in server.incoming_requests() {
        let mut response = answer(&mut request, port, &mut runs);
        HEADERS
            .into_iter()
            .flat_map(|(name, value)| Header::from_bytes(name, value))
            .for_each(|it| response.add_header(it));
        // The browser may have lost interest.
        let _ = request.respond(response);
    }
    Ok(Status::Success)
}

/// Whether the user sent a request from our own page or the address bar. Another host name means that a site has
/// rebound its DNS to this machine, and browsers name the origin of every POST.
fn is_ours(request: &Request, port: u16) -> bool {
    let header = |name| request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str());
    let is_here = |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{port}"));
    header("Host").filter(is_here).is_some_and(|host| match header("Origin") {
        Some(origin) => origin == format!("http://{host}"),
        None => *request.method() == Method::Get,
    })
}

fn answer(request: &mut Request, port: u16, runs: &mut Runs) -> Response<Cursor<Vec<u8>>> {
    let page = |status: u16, html: String| Response::from_data(html).with_status_code(status);
    if !is_ours(request, port) {
        return page(403, pages::refusal("This interface answers only its own pages."));
    }
    let found = match (request.method(), request.url()) {
        (Method::Get, "/") => Some(pages::home(runs)),
        (Method::Get, path) => path.strip_prefix("/runs/").and_then(|number| pages::run(runs, number.parse().ok()?)),
        (Method::Post, "/runs") => {
            return match start(request, runs) {
                Ok(location) => page(303, String::new()).with_header(location),
                Err(error) => page(400, pages::refusal(&format!("{error:#}"))),
            };
        }
        _ => None,
    };
    found.map_or_else(|| page(404, pages::refusal("There is no such page.")), |html| page(200, html))
}

/// Starts the run that a form asks for, and returns the header that leads to its page.
fn start(request: &mut Request, runs: &mut Runs) -> anyhow::Result<Header> {
    let mut form = Vec::new();
    request.as_reader().take(LONGEST_FORM + 1).read_to_end(&mut form)?;
    anyhow::ensure!(form.len() as u64 <= LONGEST_FORM, "the form is longer than {LONGEST_FORM} bytes");
    let number = runs.start(&url::form_urlencoded::parse(&form).into_owned().collect())?;
    Header::from_bytes("Location", format!("/runs/{number}")).map_err(|()| anyhow!("cannot name the run's page"))
}
