//! The styles of several media cells side by side as one set, whose lengths step where the cells meet.
//!
//! That is done only where layout is sure to treat a length that steps as it treats each of its values: in the box
//! model of plain blocks inside plain blocks.

use std::sync::Arc;

use crate::{
    Appearance, Breakpoint, ComputedStyle, Display, Document, Expr, Float, Length, NodeId, QuirksMode, Size, Styles,
};

/// Elements whose look depends on which of their lengths the page has set.
const CONTROLS: &[&str] = &["button", "fieldset", "input", "legend", "select", "textarea"];

/// The styles of the cells so far, from the narrowest on.
pub struct Steps<'d> {
    document: &'d Document,
    stepped: Styles,
    /// Those of the last cell alone.
    last: Styles,
}

impl<'d> Steps<'d> {
    /// Starts with the cell in which the page's queries have these values.
    pub fn new(document: &'d Document, truth: &[bool]) -> Steps<'d> {
        let last = document.cascade(truth);
        Steps { document, stepped: last.clone(), last }
    }

    /// Adds the cell that starts at a breakpoint, unless it differs from the last in more than such lengths.
    pub fn push(&mut self, at: Breakpoint, truth: &[bool]) -> bool {
        let (next, document) = (self.document.cascade(truth), self.document);
        if document.dom.quirks_mode == QuirksMode::Quirks
            || !self.last.has_pseudos_of(&next)
            || !document.has_same_images(&self.last, &next)
        {
            return false;
        }
        let mut changes = Vec::new();
        for node in self.last.differences(&next) {
            let styles = self.stepped.get(node).zip(self.last.get(node)).zip(next.get(node));
            let stepped = styles.and_then(|((so_far, last), next)| step(so_far, at, [last, next]));
            let Some(stepped) = stepped.filter(|_| self.is_plain(node)) else { return false };
            changes.push((node, Arc::new(stepped)));
        }
        changes.into_iter().for_each(|(node, style)| self.stepped.set(node, style));
        self.last = next;
        true
    }

    /// The styles, which hold from the start of the first cell to the end of the last.
    pub fn finish(self) -> Styles {
        self.stepped
    }

    fn is_plain(&self, node: NodeId) -> bool {
        let dom = &self.document.dom;
        let is_block = |style: &Arc<ComputedStyle>| {
            (style.display, style.float, style.appearance) == (Display::Block, Float::None, Appearance::None)
                && !style.position.is_out_of_flow()
                && style.column_count.is_none()
                && style.column_width.is_none()
        };
        let mut around = std::iter::successors(Some(node), |&node| dom.flat_parent(node));
        around.all(|node| self.last.get(node).is_some_and(is_block) && !CONTROLS.iter().any(|tag| dom.is(node, tag)))
    }
}

/// The lengths that may step, as far as they are not keywords.
fn lengths(style: &mut ComputedStyle) -> impl Iterator<Item = Option<&mut Length>> {
    let ComputedStyle { margin, padding, width, height, min_width, min_height, max_width, max_height, .. } = style;
    let sizes = [width, height, min_width, min_height, max_width, max_height];
    let sizes = sizes.map(|size| if let Size::Length(length) = size { Some(length) } else { None });
    let margins = [&mut margin.top, &mut margin.right, &mut margin.bottom, &mut margin.left].map(Option::as_mut);
    let paddings = [&mut padding.top, &mut padding.right, &mut padding.bottom, &mut padding.left].map(Some);
    sizes.into_iter().chain(margins).chain(paddings)
}

/// The style that is `so_far` before a breakpoint, where it has come to be `last`, and `next` from there on.
fn step(so_far: &ComputedStyle, at: Breakpoint, [last, next]: [&ComputedStyle; 2]) -> Option<ComputedStyle> {
    let [mut stepped, mut last, mut next] = [so_far, last, next].map(Clone::clone);
    for (all, (before, after)) in lengths(&mut stepped).zip(lengths(&mut last).zip(lengths(&mut next))) {
        if let (Some(all), Some(before), Some(after)) = (all, before, after)
            && before != after
            && before.has_percent() == after.has_percent()
        {
            *all = Expr::Step(at, all.clone(), after.clone()).into();
            *before = after.clone();
        }
    }
    (last == next).then_some(stepped)
}
