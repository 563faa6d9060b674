//! `--webdriver` against a Selenium Grid on loopback, started from the jar that `SELENIUM_JAR` names.

use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use crate::crawling::{boxproof, serve};
use crate::daemon::{Daemon, eventually, free_address};
use crate::sandbox::Sandbox;

fn grid() -> (SocketAddr, Daemon) {
    let (jar, address) = (std::env::var_os("SELENIUM_JAR").expect("SELENIUM_JAR is not set"), free_address());
    let flags = "standalone --host 127.0.0.1 --selenium-manager false --tracing false --override-max-sessions true";
    let flags = format!("{flags} --max-sessions 2 --port {}", address.port());
    let offline = [("SE_OFFLINE", "true"), ("SE_AVOID_STATS", "true")];
    let grid = Daemon::start(Command::new("java").arg("-jar").arg(jar).args(flags.split(' ')).envs(offline));
    eventually(|| TcpStream::connect(address).ok());
    (address, grid)
}

#[test]
fn a_grid_lends_both_browsers() {
    let page = "<!doctype html><button id=go onclick=\"window.chrome && this.remove()\">Go</button>";
    let ((grid, _daemon), sandbox) = (grid(), Sandbox::new(&[("index.html", page)]));
    let run = sandbox.run(&format!("xbi . --webdriver http://{grid}"));
    let expected = r#"behaviour: #go: a click on "Go" changes the page in chromium, but does nothing in firefox"#;
    assert_eq!(run.output.lines().next(), Some(expected), "{}", run.errors);
}

#[test]
#[cfg(unix)]
fn an_interruption_hands_the_browser_back() {
    let (site, requests) = serve("<!doctype html><a id=next>Next</a><script>next.href = location + 'x'</script>");
    let ((grid, _daemon), sandbox) = (grid(), Sandbox::new(&[]));
    let arguments = format!("crawl http://{site}/ --depth 99 --webdriver http://{grid} --output a");
    let mut run = Daemon::start(&mut boxproof(&sandbox, &arguments));
    let sessions = || {
        let status = ureq::get(format!("http://{grid}/status")).config().proxy(None).build().call().unwrap();
        status.into_body().read_to_string().unwrap().matches("\"sessionId\"").count()
    };
    requests.iter().find(|line| line.starts_with("GET /xx"));
    assert_eq!(sessions(), 1);
    crate::crawling::interrupt(&mut run.0);
    assert_eq!(sessions(), 0);
}
