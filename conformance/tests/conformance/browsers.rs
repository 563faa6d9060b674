use std::net::{TcpListener, TcpStream};
use std::path::Path;

use boxproof_conformance::browser::{Error, Kind, Scrollbars, Settings};
use boxproof_conformance::generate::{Feature, Page};
use boxproof_conformance::{Browser, Geometry, Server};
use serde_json::Value;

use crate::write;

const PAGE: &str = "<!DOCTYPE html><link rel=stylesheet href=../page.css>
    <p>iiiiiiiiii</p><pre>iiiiiiiiii</pre><aside>iiiiiiiiii</aside><main></main><script>document.body.remove()</script>";
const SHEET: &str = "body { margin: 0 } p, pre, aside { float: left; margin: 0 } aside { font-family: sans-serif }
    main { clear: both; height: 200vh; animation: grow 9s } @keyframes grow { from { width: 1px } }";

fn settings(kind: Kind) -> Settings {
    let fonts = Path::new(env!("CARGO_MANIFEST_DIR")).join("../layout/text/fonts").canonicalize().unwrap();
    Settings { kind, fonts: Some(fonts), ..Settings::default() }
}

fn open(settings: &Settings) -> (Browser, Geometry) {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::for_files().unwrap());
    write(folder.path(), "page.css", SHEET);
    let mut browser = Browser::launch(settings).unwrap();
    browser.resize(320, 400).unwrap();
    browser.navigate(&server.address_of(&write(folder.path(), "my pages/é.html", PAGE))).unwrap();
    let geometry = browser.geometry().unwrap();
    (browser, geometry)
}

fn size(geometry: &Geometry, tag: &str) -> [f64; 2] {
    let [.., width, height] = geometry.iter().find(|element| element.tag == tag).unwrap().rect.unwrap();
    [width, height]
}

fn obeys_its_settings(kind: Kind, text_tolerance: f64) {
    let (mut browser, geometry) = open(&Settings { font_size: 20, ..settings(kind) });
    assert_eq!(size(&geometry, "main"), [320.0, 800.0]);
    // The advances of `i` in Liberation Serif, Mono and Sans, in 2048ths of an em.
    for (tag, advance, font_size) in [("p", 569.0, 20.0), ("pre", 1229.0, 17.0), ("aside", 455.0, 20.0)] {
        let [width, _] = size(&geometry, tag);
        assert!((width - 10.0 * advance * font_size / 2048.0).abs() < text_tolerance, "{tag} is {width} px wide");
    }
    let png = browser.screenshot().unwrap();
    let [width, height] = [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
    assert_eq!([f64::from(width), f64::from(height)], size(&geometry, "html").map(f64::round));
    let thrown = browser.call::<()>("() => { throw new Error('on purpose') }", &Value::Null);
    assert!(matches!(thrown, Err(Error::Script(text)) if text.contains("on purpose")));
    drop(browser);

    let (_, geometry) = open(&Settings { scrollbars: Scrollbars::Classic, ..settings(kind) });
    assert_eq!(size(&geometry, "main")[0], 305.0);
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_obeys_its_settings() {
    obeys_its_settings(Kind::Chromium, 0.02);
}

#[test]
#[ignore = "needs Firefox"]
fn firefox_obeys_its_settings() {
    obeys_its_settings(Kind::Firefox, 0.4);
}

#[test]
#[ignore = "needs Chromium"]
fn a_frame_gives_the_geometry_of_a_window() {
    let (folder, server) = (tempfile::tempdir().unwrap(), Server::for_files().unwrap());
    let mut browser = Browser::launch(&settings(Kind::Chromium)).unwrap();
    let pages: Vec<_> = (0..12).map(|seed| Page::random(seed, &Feature::CSS2).to_string()).collect();
    let framed: Vec<_> = pages.iter().map(|html| browser.geometry_of_markup(html, &[900, 400], 500).unwrap()).collect();
    browser.resize(400, 500).unwrap();
    for (html, framed) in pages.iter().zip(framed) {
        browser.navigate(&server.address_of(&write(folder.path(), "page.html", html))).unwrap();
        assert_eq!(browser.geometry().unwrap(), framed[1], "{html}");
    }
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn a_panic_ends_the_browser() {
    for kind in [Kind::Chromium, Kind::Firefox] {
        // An image that never arrives keeps its connection for as long as the browser lives.
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (mut browser, _) = open(&settings(kind));
        let address = format!("http://{}/", listener.local_addr().unwrap());
        browser.call::<()>("url => { document.body.appendChild(new Image()).src = url }", &address.into()).unwrap();
        let (sender, accepted) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(listener.accept().unwrap().0));
        let connection: TcpStream = accepted.recv_timeout(Settings::default().timeout).unwrap();
        let owner = std::thread::spawn(move || {
            let _browser = browser;
            panic!("on purpose");
        });
        assert!(owner.join().is_err());
        connection.set_read_timeout(Some(Settings::default().timeout)).unwrap();
        let end = std::io::copy(&mut &connection, &mut std::io::sink());
        assert!(end.is_ok() || end.is_err_and(|error| error.kind() == std::io::ErrorKind::ConnectionReset), "{kind}");
    }
}
