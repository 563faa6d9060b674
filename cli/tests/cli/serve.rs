//! The web interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use boxproof_conformance::Browser;
use boxproof_conformance::browser::Settings;
use serde_json::{Value, json};

use crate::crawling::boxproof;
use crate::daemon::{Daemon, eventually};
use crate::sandbox::{Sandbox, WIDE};

struct Interface {
    _process: Daemon,
    host: String,
}

impl Interface {
    fn start(sandbox: &Sandbox) -> Interface {
        let mut process = Daemon::start(boxproof(sandbox, "serve --port 0").stdout(Stdio::piped()));
        let address = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Interface { _process: process, host: address.replace("http://", "").replace('/', "") }
    }

    fn ask(&self, request: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn get(&self, path: &str) -> String {
        self.ask(&format!("GET {path}"), &format!("Host: {}", self.host), "")
    }
}

#[test]
fn other_sites_can_neither_start_nor_read_a_run() {
    let sandbox = Sandbox::new(&[("wide.html", WIDE)]);
    let interface = Interface::start(&sandbox);
    let host = &interface.host;
    for (request, headers) in [
        ("GET /", host.replace("127.0.0.1", "Host: other.test")),
        ("GET /", format!("Host: {host}\r\nOrigin: http://other.test")),
        ("POST /runs", format!("Host: {host}\r\nOrigin: http://other.test")),
        ("POST /runs", format!("Host: {host}\r\nOrigin: null")),
        ("POST /runs", format!("Host: {host}")),
    ] {
        assert!(interface.ask(request, &headers, "task=check&page=wide.html").starts_with("HTTP/1.0 403"), "{headers}");
    }
    assert!(interface.get("/").contains("None yet"));
}

#[test]
fn a_check_survives_a_restart() {
    let sandbox = Sandbox::new(&[("wide.html", WIDE)]);
    let interface = Interface::start(&sandbox);
    let headers = format!("Host: {0}\r\nOrigin: http://{0}", interface.host);
    assert!(interface.ask("POST /runs", &headers, "task=check&page=wide.html").contains("Location: /runs/1"));
    eventually(|| (!interface.get("/").contains("<td>running")).then_some(()));
    drop(interface);
    let interface = Interface::start(&sandbox);
    assert!(interface.get("/").contains("wide.html</a><td>violated"));
    assert!(interface.get("/runs/1").contains("nav"));
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn the_wizard_leads_to_a_report_of_each_kind_of_difference() {
    let page = "<!doctype html><style>p { width: 200px; background: gold }
        @supports (-moz-appearance: none) { #paint { background: teal } #place { margin-left: auto } }</style>
        <p id=paint>Paint</p><p id=words>Words</p><div><p id=place>Place</p></div><button id=go>Go</button><script>
        if ('mozInnerScreenX' in window) words.textContent = '<hr id=injected>'; else go.onclick = () => go.remove();
        </script>";
    let sandbox = Sandbox::new(&[("site/index.html", page)]);
    let interface = Interface::start(&sandbox);
    let mut browser = Browser::launch(&Settings::default()).unwrap();
    browser.navigate(&format!("http://{}/", interface.host).parse().unwrap()).unwrap();
    let start = "() => { document.forms[0].page.value = 'site'; setTimeout(() => document.querySelector('button').click(), 100); }";
    browser.call::<()>(start, &Value::Null).unwrap();
    let read = "() => document.readyState == 'complete' && location.pathname != '/' && !document.querySelector('[http-equiv=refresh]')
        ? ['h2', 'h3', '#injected', '.mark', '.graph', 'pre'].map(all => [...document.querySelectorAll(all)].map(it => it.textContent))
        : null";
    let [kinds, elements, injected, marks, graphs, log]: [Vec<String>; 6] =
        eventually(|| browser.call(read, &json!(null)).ok().flatten());
    assert_eq!(kinds, ["behaviour", "structure", "text", "visual", "states"], "{log:?}");
    assert_eq!(elements, ["#go", "#place", "#words", "#paint"]);
    assert_eq!([injected.len(), marks.len(), graphs.len()], [0, 8, 2]);
}
