//! `crawl` and `compare`, in real browsers.

use std::process::Command;
use std::sync::mpsc;

use serde_json::Value;
use tiny_http::{Header, Response, Server};

use crate::sandbox::Sandbox;

/// The binary in a sandbox, with the environment in which it finds browsers.
pub fn boxproof(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boxproof"));
    command.args(arguments.split_whitespace()).current_dir(&sandbox.0);
    command
}

fn model(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_slice(&std::fs::read(sandbox.0.path().join(folder).join("model.json")).unwrap()).unwrap()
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
    let server = Server::http("127.0.0.1:0").unwrap();
    let (address, (log, requests)) = (server.server_addr(), mpsc::channel());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let cookie = request.headers().iter().find(|it| it.field.equiv("Cookie")).map(|it| it.value.as_str());
            let _ = log.send(format!("{} {} {}", request.method(), request.url(), cookie.unwrap_or_default()));
            let html = Header::from_bytes("Content-Type", "text/html").unwrap();
            let _ = request.respond(Response::from_data(page).with_header(html));
        }
    });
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
