//! One rendering as JSON: the rectangle of each element.

use boxproof_layout::{Document, Snapshot};
use serde::Serialize;

#[derive(Serialize)]
struct Geometry<'a> {
    format: u32,
    elements: Vec<Element<'a>>,
    unsupported: Vec<&'a str>,
}

#[derive(Serialize)]
struct Element<'a> {
    tag: &'a str,
    rect: Option<[serde_json::Value; 4]>,
}

/// The JSON text.
pub fn write(document: &Document, snapshot: &Snapshot) -> String {
    let elements = document.dom.elements().iter().filter_map(|&node| document.dom.element(node));
    let elements = elements.zip(&snapshot.elements);
    super::to_json(&Geometry {
        format: 1,
        elements: elements
            .map(|(element, rect)| Element { tag: element.tag(), rect: rect.map(super::rectangle) })
            .collect(),
        unsupported: snapshot.unsupported.iter().map(|reason| &**reason).collect(),
    })
}
