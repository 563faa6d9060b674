//! Pages and files from a web server of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::sandbox::{FINE, Sandbox, WIDE};

/// Serves `page` at `/new/`, where `/old` leads, with a style sheet beside it. Returns the origin.
fn serve(page: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let (status, body) = match request[0].split(' ').nth(1) {
                Some("/old") => ("302 Found\r\nLocation: /new/", ""),
                Some("/new/") => ("200 OK", page.as_str()),
                Some("/new/wide.css") => ("200 OK", "p { width: 900px }"),
                Some("/away") => (page.as_str(), ""),
                Some("/private") if request.iter().any(|line| line.eq_ignore_ascii_case("x-key: 1")) => {
                    ("200 OK", FINE)
                }
                Some("/inside") if request.iter().any(|line| line.eq_ignore_ascii_case("cookie: id=1")) => {
                    ("200 OK", page.as_str())
                }
                Some("/loop") => ("302 Found\r\nLocation: /loop", ""),
                _ => ("404 Not Found", ""),
            };
            write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    origin
}

#[test]
fn links_are_relative_to_where_redirects_end() {
    let (origin, sandbox) = (serve(format!("{FINE}<link rel=stylesheet href=wide.css>")), Sandbox::new(&[]));
    assert_eq!(sandbox.run(&format!("check {origin}/old#part")).status, 1);
    let missing = sandbox.run(&format!("check {origin}/gone"));
    assert!(
        missing.status == 2 && missing.errors.contains("/gone") && missing.errors.contains("404"),
        "{}",
        missing.errors
    );
}

#[test]
fn a_remote_page_reads_no_local_file() {
    let sandbox = Sandbox::new(&[("local.css", "p { width: 900px }")]);
    let origin = serve(format!("{FINE}<link rel=stylesheet href='file://{}/local.css'>", sandbox.0.path().display()));
    let run = sandbox.run(&format!("check {origin}/new/"));
    assert!(run.status == 3 && run.output.contains("may not read local files"), "{}", run.output);
}

#[test]
fn a_local_page_downloads_only_when_it_is_allowed_to() {
    let page = format!("{FINE}<link rel=stylesheet href='{}/new/wide.css'>", serve(String::new()));
    let sandbox = Sandbox::new(&[("page.html", &page)]);
    assert_eq!([sandbox.run("check page.html").status, sandbox.run("check page.html --network").status], [3, 1]);
}

#[test]
fn headers_go_only_to_the_origin_that_is_named() {
    let (sandbox, other) = (Sandbox::new(&[]), serve(String::new()));
    let status = |address: String| sandbox.run(&format!("check {address} --header X-Key:1")).status;
    let redirecting = |to: &str| serve(format!("302 Found\r\nLocation: {to}/private")) + "/away";
    assert_eq!([format!("{other}/private"), redirecting(""), redirecting(&other)].map(status), [0, 0, 2]);
    assert!(sandbox.run(&format!("check {other}/loop")).errors.contains("more than 10 redirects"));
}

#[test]
fn a_sitemap_stands_for_its_pages_and_for_no_local_file() {
    let map = |address: &str| format!("<urlset><url><loc> {address} </loc></url></urlset>");
    let inner = serve(map(&(serve(FINE.to_owned()) + "/old")));
    let index = format!("<sitemapindex><sitemap><loc>{inner}/new/</loc></sitemap></sitemapindex>");
    let sandbox = Sandbox::new(&[("index.xml", &index), ("local.xml", &map("file:///page.html"))]);
    assert!(
        sandbox.run("check index.xml --format json").json()["pages"][0]["page"].as_str().unwrap().ends_with("/old")
    );
    assert!(sandbox.run("check local.xml").errors.contains("is not a web address"));
}

/// The first result for a served page, with the environment that a browser needs.
fn result_in_browser(page: String, flag: &str) -> serde_json::Value {
    let (sandbox, origin) = (Sandbox::new(&[]), serve(page));
    let run = sandbox.run_with_browser(&format!("check {origin}/new/ --rules reflow --format json {flag}"));
    run.json()["pages"][0]["results"][0].take()
}

#[test]
#[ignore = "needs Chromium"]
fn rendering_checks_the_elements_and_rules_that_scripts_add() {
    let page = "<!doctype html><style></style><div id=app></div><script>
        setTimeout(() => app.innerHTML = '<nav>Menu</nav>', 50);
        document.styleSheets[0].insertRule('nav { width: 700px }');
    </script>";
    let verdict = |flag| result_in_browser(page.to_owned(), flag)["verdict"].take();
    assert_eq!(["", "--render"].map(verdict), ["unknown", "violated"]);
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_confirms_a_finding_unless_a_script_has_changed_it() {
    let changed = |change| format!("{WIDE}<script>document.querySelector('nav').style.{change}</script>");
    let answer = |page| result_in_browser(page, "--confirm")["violations"][0]["confirmation"].take();
    let changes = ["cursor = 'move'", "width = 0", "color = 'red'", "position = 'fixed'"];
    assert_eq!(changes.map(changed).map(answer), ["confirmed", "differs", "differs", "differs"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_sends_headers_only_to_the_origin_that_is_named() {
    let verdict = |address: fn(&str) -> String| {
        let script = format!(
            "<script src='{}' onload='document.body.style.width = `700px`'></script>",
            address(&serve(String::new()))
        );
        let origin = serve(format!("{FINE}{script}"));
        let arguments = format!(
            "check {origin}/inside --rules reflow --format json --render --header Cookie:id=1 --header X-Key:1"
        );
        Sandbox::new(&[]).run_with_browser(&arguments).verdicts().remove(0)
    };
    assert_eq!(verdict(|_| "/private".to_owned()), "reflow violated");
    assert_eq!(verdict(|other| format!("{other}/private")), "reflow proved");
}

#[test]
fn the_charset_of_a_response_counts() {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let address = server.server_addr();
    std::thread::spawn(move || {
        let page = b"<!doctype html><meta charset=utf-8><style>.th\\e9 { width: 700px }</style><p class=th\xe9>a";
        let kind: tiny_http::Header = "Content-Type: text/html; charset=ISO-8859-1".parse().unwrap();
        server.recv().unwrap().respond(tiny_http::Response::from_data(page).with_header(kind))
    });
    assert_eq!(Sandbox::new(&[]).run(&format!("check http://{address}/")).status, 1);
}
