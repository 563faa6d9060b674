//! `--webdriver` against a Selenium Grid on loopback, started from the jar that `SELENIUM_JAR` names.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::crawling::boxproof;
use crate::sandbox::Sandbox;
use crate::serve::eventually;

#[test]
fn a_grid_lends_its_browser() {
    let jar = std::env::var_os("SELENIUM_JAR").expect("SELENIUM_JAR is not set");
    let sandbox = Sandbox::new(&[("index.html", "<!doctype html><button onclick='this.remove()'>Go</button>")]);
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let flags =
        format!("standalone --host 127.0.0.1 --port {} --selenium-manager false --tracing false", address.port());
    let offline = [("SE_OFFLINE", "true"), ("SE_AVOID_STATS", "true")];
    let mut grid = Command::new("java").arg("-jar").arg(jar).args(flags.split(' ')).envs(offline).spawn().unwrap();
    eventually(|| TcpStream::connect(address).ok());
    let done = boxproof(&sandbox, &format!("crawl . --webdriver http://{address} --output model")).output();
    grid.kill().unwrap();
    grid.wait().unwrap();
    let done = done.unwrap();
    let [output, errors] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert_eq!(output, "2 states and 1 transition in model\n", "{errors}");
}
