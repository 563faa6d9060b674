//! A document and a browser's geometry in; each element with both its rectangles out.

use std::sync::Arc;

use boxproof_layout::style::NodeId;
use boxproof_layout::{Document, Snapshot, View};

use crate::browser::Error;
use crate::geometry::Measured;

/// How far an edge may be from the browser's, in pixels: the figure of the VizAssert paper.
pub const TOLERANCE: f64 = 1.0 / 6.0;

/// Elements whose insides the model does not lay out.
const OPAQUE: [&str; 3] = ["svg", "select", "math"];

/// One element in the model and in the browser. Rectangles are x, y, width and height; `None` is no box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The element.
    pub element: NodeId,
    /// Where the model has it.
    pub model: Option<[f64; 4]>,
    /// Where the browser has it.
    pub browser: Option<[f64; 4]>,
    /// Whether only one has a box, or some edge is further off than the tolerance.
    pub differs: bool,
}

/// The model against a browser, in one window.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The window.
    pub view: View,
    /// The elements that are compared, in document order.
    pub pairs: Vec<Pair>,
    /// What the model knows that it does not cover.
    pub unsupported: Vec<Arc<str>>,
}

impl Comparison {
    /// Lays `document` out in `view`, where the browser measured `geometry`.
    pub fn new(document: &Document, view: View, geometry: &[Measured], tolerance: f64) -> Result<Comparison, Error> {
        let (dom, elements) = (&document.dom, document.dom.elements());
        if elements.len() != geometry.len() {
            return Err(Error::OtherDocument(format!("it has {} elements, not {}", geometry.len(), elements.len())));
        }
        let snapshot = Snapshot::new(document, view);
        let mut pairs = Vec::with_capacity(elements.len());
        for ((&element, model), Measured { tag, rect }) in elements.iter().zip(snapshot.elements).zip(geometry) {
            if !dom.element(element).is_some_and(|ours| ours.tag().eq_ignore_ascii_case(tag)) {
                return Err(Error::OtherDocument(format!("it has <{tag}> in place of {}", dom.xpath(element))));
            }
            let mut around = dom.ancestors(element).skip(1).filter_map(|node| dom.element(node));
            if !around.any(|outer| OPAQUE.contains(&outer.tag())) {
                pairs.push(Pair { element, model, browser: *rect, differs: differ(model, *rect, tolerance) });
            }
        }
        Ok(Comparison { view, pairs, unsupported: snapshot.unsupported })
    }

    /// The elements that differ, in document order.
    pub fn differences(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().filter(|pair| pair.differs)
    }

    /// The first box that differs with nothing inside it that does. Its ancestors mostly differ because of it.
    pub fn first_difference(&self, document: &Document) -> Option<&Pair> {
        let mut differences = self.differences();
        let mut first = differences.next()?;
        for next in differences {
            if !document.dom.ancestors(next.element).any(|outer| outer == first.element) {
                break;
            }
            first = next;
        }
        Some(first)
    }
}

fn differ(model: Option<[f64; 4]>, browser: Option<[f64; 4]>, tolerance: f64) -> bool {
    let edges = |[x, y, width, height]: [f64; 4]| [x, y, x + width, y + height];
    match (model.map(edges), browser.map(edges)) {
        (Some(ours), Some(theirs)) => ours.iter().zip(theirs).any(|(ours, theirs)| (ours - theirs).abs() > tolerance),
        (ours, theirs) => ours.is_some() != theirs.is_some(),
    }
}
