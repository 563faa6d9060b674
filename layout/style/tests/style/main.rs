//! Small pages with the values that CSS and Chromium give them.

mod cascade;
mod images;
mod loading;
mod media;
mod robustness;
mod unsupported;
mod values;

use boxproof_style::*;
use std::sync::Arc;

/// Loads the first of `files` as the page.
fn load(files: &[(&str, &[u8])], environment: &Environment) -> Result<Document, LoadError> {
    let files: Vec<(String, Vec<u8>)> =
        files.iter().map(|(name, bytes)| (format!("/{name}"), bytes.to_vec())).collect();
    let url = Url::parse(&format!("file://{}", files[0].0)).unwrap();
    let loader = move |url: &Url| {
        let file = files.iter().find(|(name, _)| name == url.path());
        file.map(|(_, bytes)| bytes.clone()).ok_or(std::io::ErrorKind::NotFound.into())
    };
    Document::load_with(
        &url,
        Arc::new(loader),
        &Environment { fonts: boxproof_text::Installed::None, ..environment.clone() },
    )
}

fn page_in(environment: &Environment, html: &str) -> Document {
    load(&[("index.html", format!("<!doctype html>{html}").as_bytes())], environment).unwrap()
}

fn page(html: &str) -> Document {
    page_in(&Environment::default(), html)
}

/// The element with `id=t`, in whichever tree.
fn target(document: &Document) -> NodeId {
    let dom = &document.dom;
    let mut stack = vec![dom.root()];
    let mut nodes = std::iter::from_fn(|| stack.pop().inspect(|&node| stack.extend(dom.flat_children(node))));
    nodes.find(|&node| dom.attribute(node, "id") == Some("t")).unwrap()
}

fn style_in(document: &Document) -> Arc<ComputedStyle> {
    document.styles_at(Viewport::default()).get(target(document)).unwrap().clone()
}

fn style(html: &str) -> Arc<ComputedStyle> {
    style_in(&page(html))
}

fn declared(css: &str) -> Arc<ComputedStyle> {
    style(&format!("<style>#t {{ {css} }}</style><div id=t></div>"))
}

fn px(value: f32) -> Size {
    Size::Length(Length::Px(value))
}

#[test]
fn documents_can_be_shared_between_threads() {
    let document = page("<p id=t style='order: 3'>");
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| style_in(&document)).join().unwrap()).order, 3);
}

/// Run with `UPDATE_DOCS=1` to rewrite the list.
#[test]
fn the_manual_lists_the_supported_css() {
    const MARKER: &str = "<!-- The rest is written from the property table. -->\n\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/css.md");
    let manual = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, list) = manual.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, [prose, MARKER, &supported_css()].concat()).unwrap();
    }
    assert_eq!(list, supported_css(), "run this test with UPDATE_DOCS=1");
}
