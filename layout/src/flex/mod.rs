//! Flex containers (CSS Flexbox 1, section 9).
//!
//! Which items share a line changes with the window. Each step runs once for each way of wrapping that occurs, and
//! its results are merged into one term per item, so that items are laid out once however many ways there are.

mod item;
mod lengths;
mod lines;
mod widths;

use std::ops::Range;

use boxproof_solver::{Real, Var};

use self::item::{FlexItem, Flow, Surroundings, along};
use self::lengths::{collect_lines, hypothetical_length};
use self::lines::{Flex, line_of};
use crate::context::Context;
use crate::fragment::{Child, Offset};
use crate::independent::{Baselines, Container, Content};
use crate::sizing::{ContainingBlock, Limits};
use crate::tree::{BoxId, Contents};

impl<'t> Context<'t> {
    fn flex_items(&self, children: &[BoxId], around: Surroundings<'_, 't>) -> Vec<FlexItem<'t>> {
        children.iter().filter(|&&id| !self.tree[id].is_absolute()).map(|&id| self.flex_item(id, around)).collect()
    }

    /// The flow of the flex container that a box is an item of.
    fn flow_around(&self, id: BoxId) -> Option<Flow> {
        let parent = &self.tree[self.tree[id].parent?];
        (self.tree[id].is_item() && matches!(parent.contents, Contents::Flex(_))).then(|| Flow::of(&parent.style))
    }

    pub fn is_in_flex_column(&self, id: BoxId) -> bool {
        self.flow_around(id).is_some_and(|flow| !flow.is_row())
    }

    /// Chromium lays an item of a wrapping column out at two widths, and keeps from the first the height of what is
    /// stretched inside it, although percentage margins have changed.
    fn stale_stretch(&self, id: BoxId, flow: &Flow, items: &[FlexItem<'t>]) -> Option<Var> {
        let has_percent = |item: &FlexItem<'t>| {
            item.stretches
                && along(
                    flow.cross,
                    &self.style(item.id).margin.map(|margin| margin.as_ref().is_some_and(|it| it.has_percent())),
                )
                .contains(&true)
        };
        let is_stale = flow.is_row()
            && self.flow_around(id).is_some_and(|outer| outer.wraps && !outer.is_row())
            && items.iter().any(has_percent);
        is_stale.then(|| {
            self.doubt(&"percentage margins of a stretched item inside a wrapping column are not modelled".into())
        })
    }

    pub fn layout_flex(&self, container: &Container<'t>, children: &[BoxId]) -> Content<'t> {
        let (style, frame) = (self.style(container.id), container.model.frame);
        let flow = Flow::of(style);
        let containing = ContainingBlock { height: container.definite_height(), ..container.inner };
        let items = self.flex_items(children, Surroundings { flow: &flow, containing, is_measuring: false });
        let bases = if flow.is_row() {
            [Some(containing.width), containing.height]
        } else {
            [containing.height, Some(containing.width)]
        };
        let gaps = flow.gaps(style);
        let gaps =
            [0, 1].map(|axis| gaps[axis].map_or(Real::ZERO, |gap| self.resolve(gap, bases[axis].unwrap_or_default())));

        // A column wraps at its own height even while its content alone is measured.
        let own = || self.heights(container.id, container.model, None);
        let tallest = |heights: Limits<'t>| heights.definite().or(heights.max.map(|max| max.max(heights.min)));
        let tallest = tallest(container.heights).or_else(|| (flow.wraps && !flow.is_row()).then(own).and_then(tallest));
        let limit =
            if flow.is_row() { Some(containing.width) } else { tallest.map(|height| height - frame.vertical()) };
        let wrappings = self.terms.explore(|path| collect_lines(path, &items, gaps[0], limit.filter(|_| flow.wraps)));
        let longest = |lines: &Vec<Range<usize>>| {
            lines.iter().map(|line| hypothetical_length(&items[line.clone()], gaps[0])).fold(Real::ZERO, Real::max)
        };
        let natural_length = if flow.is_row() { containing.width } else { wrappings.merge(longest) };
        let room = if flow.is_row() { natural_length } else { container.height(natural_length) - frame.vertical() };
        let flex = Flex { cx: self, container, flow: &flow, items: &items, gaps, room };

        let sizes = flex.main_sizes(&wrappings);
        let first: Vec<_> =
            items.iter().zip(&sizes).map(|(item, &size)| flex.lay_out(item, containing, size, None)).collect();
        let natural =
            wrappings.map(|lines| lines.iter().map(|line| flex.measure_line(line.clone(), &first)).collect::<Vec<_>>());
        let natural_breadth = natural.merge(|lines| flex.breadth(lines));
        let breadth =
            if flow.is_row() { container.height(natural_breadth) - frame.vertical() } else { containing.width };
        let lines = natural.map_in_case(|lines, there| flex.align_lines(lines.clone(), there(breadth)));
        let stretched = |(index, item): (usize, &FlexItem<'t>)| match item.stretches || (flow.wraps && !flow.is_row()) {
            true => flex.lay_out(item, containing, sizes[index], Some(lines.merge(|lines| line_of(lines, index).size))),
            false => first[index],
        };
        let laid: Vec<_> = items.iter().enumerate().map(stretched).collect();
        let places = lines.map(|lines| lines.iter().flat_map(|line| flex.place_line(line, &laid)).collect::<Vec<_>>());

        let mut content = Content {
            height: if flow.is_row() { natural_breadth } else { natural_length },
            doubt: wrappings.unknown().or_else(|| self.stale_stretch(container.id, &flow, &items)),
            ..Content::default()
        };
        let mut next = 0;
        let mut tops = Vec::with_capacity(items.len());
        for &id in children {
            if self.tree[id].is_absolute() {
                let anchor = self.defer(id, flex.static_position(id, breadth), &mut content.absolutes);
                content.children.push(anchor);
                continue;
            }
            let at = Offset { x: places.merge(|all| all[next].x), y: places.merge(|all| all[next].y) }
                + frame.content_origin();
            let child = self.place(&laid[next], at + self.relative_offset(id, containing), &mut content.absolutes);
            content.children.push(Child { margin: &items[next].model.margin, ..child });
            tops.push(at.y);
            next += 1;
        }
        if !items.is_empty() {
            let [first, last] = [0, 1].map(|end| Some(lines.merge(|lines| flex.baseline(lines, end, &laid, &tops))));
            content.baselines = Baselines { first, last, inline_block: first };
        }
        content
    }
}
