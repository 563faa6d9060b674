//! Layout against recorded browsers, and against naive readings of the specification.

mod doubts;
mod fixtures;
mod hanging;
mod reductions;

use std::sync::Arc;

use boxproof_layout::style::{Environment, Url};
use boxproof_layout::{Arena, Document, MediaCell, Rendering, Snapshot, View, interval};
use boxproof_text::Installed;

/// A page whose body has no margins.
fn document(body: &str) -> Document {
    let html = format!("<!doctype html><body style='margin: 0; display: flow-root'>{body}");
    let loader = Arc::new(move |_: &Url| Ok(html.clone().into_bytes()));
    let environment = Environment { fonts: Installed::None, ..Environment::default() };
    Document::load_with(&Url::parse("file:///page.html").unwrap(), loader, &environment).unwrap()
}

/// Its boxes in the default window.
fn snapshot(body: &str) -> Snapshot {
    Snapshot::new(&document(body), View::default())
}

/// Shows `look` the terms of its rendering in the default window.
fn with_rendering<T>(body: &str, look: impl FnOnce(&Rendering) -> T) -> T {
    let cell = MediaCell::new(interval(&(800.0..=800.0)), interval(&(600.0..=600.0)), 16);
    let (tree, arena) = (cell.tree(&document(body)), Arena::default());
    look(&Rendering::new(&tree, &arena, cell.declare(&arena).0))
}
