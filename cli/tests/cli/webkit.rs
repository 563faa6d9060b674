//! `--webdriver` with a browser that has no BiDi: WebKitGTK, on a virtual display.

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpStream};
use std::process::{Command, Stdio};

use crate::crawling::{boxproof, model, serve};
use crate::daemon::{Daemon, eventually, free_address};
use crate::sandbox::Sandbox;

fn driver() -> (SocketAddr, [Daemon; 2]) {
    let mut screen = Daemon::start(
        Command::new("Xvfb").args("-displayfd 1 -screen 0 1920x1200x24".split(' ')).stdout(Stdio::piped()),
    );
    let display = BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (address, mut command) = (free_address(), Command::new("WebKitWebDriver"));
    command.args(["--host=127.0.0.1", &format!("--port={}", address.port())]).env("DISPLAY", format!(":{display}"));
    let driver = Daemon::start(&mut command);
    eventually(|| TcpStream::connect(address).ok());
    (address, [driver, screen])
}

#[test]
#[ignore = "needs Chromium, WebKitGTK's driver and Xvfb"]
fn webkit_is_compared_below_the_window_and_after_a_click() {
    let (site, requests) = serve(
        "<!doctype html><style>p { height: 900px; background: gold } h1 { position: fixed; background: navy }</style>
        <h1>Top</h1><p></p><p id=low></p><button onclick=\"alert(1); this.remove()\">Go</button><div id=late>Late</div>
        <script>if (!window.chrome) low.style.background = 'teal'; late.addEventListener('click', () => late.remove())</script>",
    );
    let ((driver, _daemons), sandbox) = (driver(), Sandbox::new(&[]));
    let flags = format!("--browsers chromium,webkit --webdriver webkit=http://{driver} --cookie tea=green --models .");
    let done = boxproof(&sandbox, &format!("xbi http://{site}/ {flags}")).output().unwrap();
    let [output, errors] = [&done.stdout, &done.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let expected = "visual: #low: has the background #ffd700 in chromium, but the background #008080 in webkit\n";
    assert!(
        output.starts_with(expected) && output.ends_with("1 difference in 2 pairs of states\n"),
        "{output}{errors}"
    );
    assert_eq!(model(&sandbox, "2-webkit-1280")["states"][0]["nodes"][0]["rect"][2], 1280.0);
    assert!(requests.try_iter().filter(|line| line.starts_with("GET / ")).all(|line| line.ends_with("tea=green")));
}

#[test]
#[ignore = "needs Chromium, WebKitGTK's driver and Xvfb"]
fn each_window_of_a_long_page_is_pictured_after_it_is_painted() {
    let (site, _requests) = serve(
        "<!doctype html><style>p { height: 900px }</style><body><script>for (let band = 0; band < 6; band++)
        document.write(`<p style='background: rgb(${band * 48}, 0, ${window.chrome ? 0 : 255})'></p>`)</script>",
    );
    let ((driver, _daemons), sandbox) = (driver(), Sandbox::new(&[]));
    let flags = format!("--browsers chromium,webkit --webdriver webkit=http://{driver}");
    let done = boxproof(&sandbox, &format!("xbi http://{site}/ {flags}")).output().unwrap();
    let output = String::from_utf8_lossy(&done.stdout);
    for red in (0..6).map(|band| band * 48) {
        let expected = format!("#{red:02x}0000 in chromium, but the background #{red:02x}00ff in webkit");
        assert!(output.contains(&expected), "{output}");
    }
}

#[test]
#[ignore = "needs WebKitGTK's driver and Xvfb"]
fn a_crawl_that_cannot_be_kept_from_writing_does_not_start() {
    let ((site, requests), (driver, _daemons)) = (serve(""), driver());
    let arguments = format!("crawl http://{site}/ --read-only --browser webkit --webdriver http://{driver} --output a");
    let run = Sandbox::new(&[]).run(&arguments);
    assert!(run.status == 2 && run.errors.contains("cannot be kept to GET and HEAD"), "{}", run.errors);
    assert_eq!(requests.try_iter().count(), 0);
}
