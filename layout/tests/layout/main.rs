//! Layout against recorded browsers, and against naive readings of the specification.

mod doubts;
mod fixtures;
mod hanging;
mod reductions;

use std::sync::Arc;

use boxproof_layout::style::{Environment, Url};
use boxproof_layout::{Document, Snapshot, View};
use boxproof_text::Installed;

/// A page whose body has no margins.
fn document(body: &str) -> Document {
    let html = format!("<!doctype html><body style='margin: 0; display: flow-root'>{body}");
    let loader = Arc::new(move |_: &Url| Ok(html.clone().into_bytes()));
    let environment = Environment { fonts: Installed::None, ..Environment::default() };
    Document::load_with(&Url::parse("file:///page.html").unwrap(), loader, &environment).unwrap()
}

/// Its rendering in the default window.
fn snapshot(body: &str) -> Snapshot {
    Snapshot::new(&document(body), View::default())
}
