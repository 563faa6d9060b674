//! `crawl` and `compare`, in real browsers.

use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use serde_json::Value;
use tiny_http::{Header, ListenAddr, Response, Server};

use crate::sandbox::Sandbox;

/// The binary in a sandbox, with the environment in which it finds browsers.
pub fn boxproof(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boxproof"));
    command.args(arguments.split_whitespace()).current_dir(&sandbox.0);
    command
}

pub fn model(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_slice(&std::fs::read(sandbox.0.path().join(folder).join("model.json")).unwrap()).unwrap()
}

/// Does what Ctrl-C does, and waits for the end.
#[cfg(unix)]
pub fn interrupt(run: &mut std::process::Child) {
    Command::new("kill").args(["-INT", &run.id().to_string()]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));
}

/// Serves one page at every path, but for a few, and logs the requests.
pub fn serve(page: &'static str) -> (ListenAddr, Receiver<String>) {
    const WORKER: &str = "const write = () => fetch('/write', {method: 'POST'}).catch(() => {});
        write(); self.oninstall = event => event.waitUntil(write());";
    let server = Server::http("127.0.0.1:0").unwrap();
    let (address, (log, requests)) = (server.server_addr(), mpsc::channel());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let cookie = request.headers().iter().find(|it| it.field.equiv("Cookie")).map(|it| it.value.as_str());
            let _ = log.send(format!("{} {} {}", request.method(), request.url(), cookie.unwrap_or_default()));
            let (status, kind, body) = match request.url() {
                "/worker" => (200, "text/javascript", WORKER),
                "/download" => (200, "application/octet-stream", "\0"),
                "/nothing" => (204, "text/html", ""),
                _ => (200, "text/html", page),
            };
            let kind = Header::from_bytes("Content-Type", kind).unwrap();
            let _ = request.respond(Response::from_data(body).with_status_code(status).with_header(kind));
        }
    });
    (address, requests)
}

#[test]
fn a_missing_browser_is_named() {
    let run = Sandbox::new(&[("index.html", "")]).run("crawl . --browser firefox --output model");
    assert_eq!(run.status, 2);
    assert!(run.errors.contains("cannot find firefox: install it"), "{}", run.errors);
}

#[test]
#[ignore = "needs Chromium"]
fn two_crawls_of_a_restless_page_agree() {
    let page = "<!doctype html><p id=clock></p><p id=luck></p><div id=more>More</div><p id=rest hidden>Rest</p><script>
        clock.textContent = Date.now(); luck.textContent = crypto.randomUUID();
        more.addEventListener('click', () => { alert('Here'); rest.hidden = false; });</script>";
    let sandbox = Sandbox::new(&[("index.html", page)]);
    for folder in ["a", "b"] {
        assert!(boxproof(&sandbox, &format!("crawl . --output {folder}")).status().unwrap().success());
    }
    assert_eq!(model(&sandbox, "a")["states"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.run("compare a b").output, "0 differences in 2 pairs of states\n");
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn a_read_only_crawl_logs_in_and_then_writes_nothing() {
    let page = "<!doctype html><form method=post action=/session><input name=user></form>
        <button onclick=\"fetch('/delete', {method: 'DELETE'}).catch(() => fetch('/refused'))\">Delete</button>";
    let (address, requests) = serve(page);
    let sandbox = Sandbox::new(&[]);
    for browser in ["chromium", "firefox"] {
        let flags = "--read-only --login /login --fill [name=user]=ann --cookie tea=green";
        let arguments = format!("crawl http://{address}/ --browser {browser} --output {browser} {flags}");
        assert!(boxproof(&sandbox, &arguments).status().unwrap().success());
        let seen: Vec<_> = requests.try_iter().collect();
        let writes: Vec<_> = seen.iter().filter(|line| !line.starts_with("GET")).collect();
        assert_eq!(writes, ["POST /session tea=green"], "{browser}");
        assert!(seen.iter().any(|line| line.starts_with("GET /refused")), "{browser}: {seen:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn an_endless_link_space_gives_a_partial_model() {
    let page =
        "<!doctype html><a id=next target=_blank>Next</a><script>next.href = (location.search || '?') + 1</script>";
    let sandbox = Sandbox::new(&[("index.html", page)]);
    let status = boxproof(&sandbox, "crawl . --output a --depth 99 --max-states 2").status().unwrap();
    assert_eq!(status.code(), Some(3));
    assert_eq!(model(&sandbox, "a")["partial"], "it reached the limit of 2 states");
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn workers_and_beacons_write_nothing_in_a_read_only_crawl() {
    let (address, requests) = serve(
        "<!doctype html><button onclick=\"new Worker('/worker')\">Worker</button>
        <button onclick=\"new SharedWorker('/worker')\">Shared</button>
        <button onclick=\"navigator.serviceWorker.register('/worker')\">Service</button>
        <a href=#ping ping=/ping onclick=\"navigator.sendBeacon('/beacon')\">Beacons</a>
        <form method=post target=other><button>Send</button></form>
        <script>onpagehide = () => {
            fetch('/farewell', {method: 'POST', keepalive: true}); navigator.sendBeacon('/farewell');
            const request = new XMLHttpRequest(); request.open('PUT', '/farewell'); request.send();
        }</script>",
    );
    let sandbox = Sandbox::new(&[]);
    for browser in ["chromium", "firefox"] {
        let arguments = format!("crawl http://{address}/ --browser {browser} --output {browser} --read-only");
        assert!(boxproof(&sandbox, &arguments).status().unwrap().success());
        let writes: Vec<_> = requests.try_iter().filter(|line| !line.starts_with("GET")).collect();
        assert_eq!(writes, [""; 0], "{browser}");
        assert_eq!(model(&sandbox, browser)["states"].as_array().unwrap().len(), 1, "{browser}");
    }
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn links_that_open_no_page_change_nothing() {
    let (address, _) = serve("<!doctype html><a href=/download>Save</a> <a href=/nothing>Nothing</a>");
    let output = boxproof(&Sandbox::new(&[]), &format!("xbi http://{address}/")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).lines().find(|line| !line.contains("state 1:")), None);
    assert!(output.status.success());
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn shadow_trees_and_frames_are_compared() {
    let page = "<!doctype html><iframe srcdoc=\"<p id=framed></p><script>framed.append('mozInnerScreenX' in window)</script>\">
        </iframe><div id=host></div><script>const root = host.attachShadow({mode: 'open'});
        root.innerHTML = '<p id=shaded>Ask</p>';
        root.firstChild.addEventListener('click', it => it.target.textContent = 'mozInnerScreenX' in window);</script>";
    let output = boxproof(&Sandbox::new(&[("index.html", page)]), "xbi .").output().unwrap();
    let output = String::from_utf8_lossy(&output.stdout);
    let expected =
        ["framed", "shaded"].map(|id| format!(r#"text: #{id}: reads "false" in chromium, but "true" in firefox"#));
    assert!(output.contains(r#"state s1, at 1280 px, after clicking "Ask""#), "{output}");
    assert_eq!(output.lines().filter(|line| line.contains(" in firefox")).collect::<Vec<_>>(), expected);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium and Firefox"]
fn an_interruption_leaves_nothing_behind() {
    let (address, requests) = serve("<!doctype html><a id=next>Next</a><script>next.href = location + 'x'</script>");
    let (sandbox, temporary) = (Sandbox::new(&[]), tempfile::tempdir().unwrap());
    let mut command = boxproof(&sandbox, &format!("xbi http://{address}/ --depth 99"));
    let mut run = command.env("TMPDIR", temporary.path()).spawn().unwrap();
    requests.iter().find(|line| line.starts_with("GET /xx"));
    interrupt(&mut run);
    assert_eq!(temporary.path().read_dir().unwrap().count(), 0);
}
