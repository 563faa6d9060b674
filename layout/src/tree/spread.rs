//! How far a doubt reaches beyond its box.
//!
//! The neighbours of a box in doubt see any size, but by that alone it would keep its margins and its place among them.

use std::sync::Arc;

use boxproof_style::{NodeId, Unsupported};
use rustc_hash::FxHashMap;

use super::build::Builder;

use super::{BoxId, Contents, Role};

/// The families of properties that decide how a box takes part in the formatting context around it.
const PLACING: &[&str] = &["display", "position", "float", "clear", "column-span", "break"];

/// Those that decide whether a block keeps its floats in.
const ENCLOSING: &[&str] = &[
    "overflow-x",
    "overflow-y",
    "contain",
    "container-type",
    "content-visibility",
    "column-count",
    "column-width",
    "align-content",
];

/// Those that decide whether the margins of a block collapse through it, or with those in it.
const SEPARATING: &[&str] = &[
    "height",
    "min-height",
    "max-height",
    "aspect-ratio",
    "padding",
    "border",
    "overflow-x",
    "overflow-y",
    "contain",
    "content",
];

/// Why the margins of a box cannot be trusted.
#[derive(Clone, Debug)]
pub(crate) struct MarginDoubt {
    pub reason: Arc<str>,
    /// Whether they may be anything. Otherwise they are scaled, as by another font size, and none turns negative.
    pub is_unbounded: bool,
}

/// The reason of the first entry whose property is in one of the families.
fn among(unsupported: &[Unsupported], families: &[&str]) -> Option<Arc<str>> {
    // `position-area` and its kin move only their own box.
    let found = unsupported.iter().find(|it| it.is_among(families) && !it.property.starts_with("position-"));
    found.map(|it| it.reason().into())
}

impl Builder<'_> {
    /// Puts in doubt each formatting context that a box might take another part in.
    pub(super) fn doubt_contexts(&mut self) {
        let root = self.ids().find(|&id| self.node(id).role == Role::Root);
        let mut boxes = FxHashMap::<NodeId, BoxId>::default();
        for id in self.ids() {
            let node = self.node(id);
            boxes.extend(node.own_element().filter(|_| !self.maybe_shown.is_empty()).map(|element| (element, id)));
            if node.unsupported.is_none() || !node.has_own_style() {
                continue;
            }
            let (style, among) = (&node.style, |families| among(&node.style.unsupported, families));
            // An item is sized by its own styles, and its neighbours get what is left.
            let sharing = node.is_item() && (!style.unsupported.is_empty() || style.zoom != 1.0);
            let encloses = node.is_independent() && node.is_in_flow() && !style.display.is_inline_level();
            let placing = among(PLACING).or_else(|| among(ENCLOSING).filter(|_| encloses));
            let (placing, counting) =
                (placing.or_else(|| node.unsupported.clone().filter(|_| sharing)), among(&["counter"]));
            self.doubt_context(node.parent, placing);
            // A counter is read anywhere after it.
            self.doubt_context(root, counting);
        }
        for (element, reason) in std::mem::take(&mut self.maybe_shown) {
            let mut around = std::iter::successors(Some(element), |&node| self.document.dom.flat_parent(node));
            self.doubt_context(around.find_map(|node| boxes.get(&node).copied()), Some(reason));
        }
    }

    /// Puts in doubt the box that starts the formatting context in which the children of `parent` are.
    fn doubt_context(&mut self, parent: Option<BoxId>, reason: Option<Arc<str>>) {
        let mut around = std::iter::successors(parent, |&id| self.node(id).parent);
        let root = around.find(|&id| !self.node(id).is_inline_box() && self.node(id).is_independent());
        if let Some(root) = root.filter(|&root| root != BoxId::WINDOW) {
            self.doubt(root, reason);
        }
    }

    /// Puts in doubt the positioned boxes inside one that is, which might be their containing block or scale them.
    pub(super) fn doubt_absolutes(&mut self) {
        for id in self.ids().filter(|&id| self.node(id).is_absolute()).collect::<Vec<_>>() {
            let mut around = std::iter::successors(Some(self.node(id)), |node| Some(self.node(node.parent?)));
            self.doubt(id, around.find_map(|node| node.unsupported.clone()));
        }
    }

    /// Marks the margins of each box in doubt, and of the blocks in it whose margins may collapse with its own.
    pub(super) fn doubt_margins(&mut self) {
        for id in self.ids() {
            let node = self.node(id);
            let Some(reason) = node.unsupported.clone() else { continue };
            let has_lines = matches!(&node.contents, Contents::Paragraph(paragraph) if paragraph.has_content);
            let may_collapse = node.is_in_flow() && !node.is_item() && !node.is_replaced() && !has_lines;
            let unsupported = &node.style.unsupported;
            let unbounded =
                among(unsupported, &["margin"]).or_else(|| among(unsupported, SEPARATING).filter(|_| may_collapse));
            self.node_mut(id).margin_doubt =
                Some(MarginDoubt { is_unbounded: unbounded.is_some(), reason: unbounded.unwrap_or(reason.clone()) });
            let mut pending = vec![id];
            while let Some(outer) = pending.pop().map(|id| self.node(id)) {
                let Contents::Blocks(children) = &outer.contents else { continue };
                let inner =
                    children.iter().filter(|&&it| !outer.is_independent() && self.node(it).unsupported.is_none());
                for child in inner.copied().collect::<Vec<_>>() {
                    self.node_mut(child).margin_doubt =
                        Some(MarginDoubt { reason: reason.clone(), is_unbounded: false });
                    pending.push(child);
                }
            }
        }
    }
}
