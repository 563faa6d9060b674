//! Lays flex items out at their main sizes and aligns them in their lines (CSS Flexbox 1, sections 9.4 to 9.6).

use std::ops::Range;

use boxproof_solver::{Outcomes, Rational, Real};
use boxproof_style::Align;
use rustc_hash::FxHashMap;

use super::item::{FlexItem, Flow, along};
use crate::alignment::Edge;
use crate::context::Context;
use crate::fonts::Reach;
use crate::fragment::Offset;
use crate::independent::{Container, Height, Input, Laid};
use crate::positioned::StaticPosition;
use crate::sizing::{AutoWidth, ContainingBlock, Limits, Room};
use crate::tree::BoxId;

/// A flex container whose items have their main sizes.
pub(super) struct Flex<'a, 't> {
    pub cx: &'a Context<'t>,
    pub container: &'a Container<'t>,
    pub flow: &'a Flow,
    pub items: &'a [FlexItem<'t>],
    /// Between items and between lines.
    pub gaps: [Real<'t>; 2],
    /// The length of the content box along the main axis.
    pub room: Real<'t>,
}

/// One line across the main axis.
#[derive(Clone)]
pub(super) struct Line<'t> {
    items: Range<usize>,
    start: Real<'t>,
    pub size: Real<'t>,
    /// Of the items that align on their first baseline and on their last.
    aligned: [Option<Reach<'t>>; 2],
}

pub(super) fn line_of<'a, 't>(lines: &'a [Line<'t>], item: usize) -> &'a Line<'t> {
    &lines[lines.partition_point(|line| line.items.end <= item)]
}

impl<'t> Flex<'_, 't> {
    pub fn main_sizes(&self, wrappings: &Outcomes<'t, Vec<Range<usize>>>) -> Vec<Real<'t>> {
        let mut by_line = FxHashMap::default();
        let sizes = wrappings.map(|lines| {
            let mut all = Vec::with_capacity(self.items.len());
            for line in lines {
                let resolve = || {
                    self.cx.resolve_flexible_lengths(
                        &self.items[line.clone()],
                        self.gaps[0],
                        self.room,
                        self.flow.wraps && self.flow.is_row() && line.len() > 1,
                    )
                };
                all.extend_from_slice(by_line.entry(line.clone()).or_insert_with(resolve));
            }
            all
        });
        (0..self.items.len()).map(|index| sizes.merge(|all| all[index])).collect()
    }

    /// Lays an item out at its main size, and in the breadth of its line once that is known.
    pub fn lay_out(
        &self,
        item: &FlexItem<'t>,
        containing: ContainingBlock<'t>,
        size: Real<'t>,
        line: Option<Real<'t>>,
    ) -> Laid<'t> {
        let (cx, model) = (self.cx, &item.model);
        let (width, height) = if self.flow.is_row() {
            // A single line of known height stretches its items at once, which spares them a first layout.
            let line = line.or(containing.height.filter(|_| item.stretches && !self.flow.wraps));
            let stretched =
                line.map(|line| cx.heights(item.id, model, containing.height).clamp(line - model.vertical_margins()));
            (size, stretched.map_or(Height::Styled, |height| Height::Imposed { height, definite: true }))
        } else {
            let definite = containing.height.is_some() || item.has_definite_base;
            let available = line.unwrap_or(containing.width) - model.horizontal_margins();
            let room = Room::Definite { basis: containing.width, available };
            let follows_size = cx.tree[item.id].width_follows_height()
                && (definite || cx.aspect_ratio(item.id, &model.frame).is_some());
            let width = if item.stretches && (line.is_some() || !self.flow.wraps) {
                cx.widths(item.id, model, room, containing.height).clamp(available)
            } else if follows_size || line.is_some() {
                let heights = Limits { preferred: follows_size.then_some(size), min: Real::ZERO, max: None };
                cx.width_in(item.id, model, room, &heights, containing.height, AutoWidth::Fit)
            } else {
                item.width
            };
            (width, Height::Imposed { height: size, definite })
        };
        cx.layout(item.id, Input { containing, width, height })
    }

    /// The size of an item's margin box across the line.
    fn outer_breadth(&self, item: &FlexItem<'t>, laid: &Laid<'t>) -> Real<'t> {
        if self.flow.is_row() {
            laid.height + item.model.vertical_margins()
        } else {
            laid.width + item.model.horizontal_margins()
        }
    }

    /// Which baseline an item aligns on, if any, and how far its margin box reaches from it.
    fn baseline_reach(&self, item: &FlexItem<'t>, laid: &Laid<'t>) -> Option<(usize, Reach<'t>)> {
        let (group, baseline) = match item.align.keyword {
            _ if along(self.flow.cross, &item.auto_margins) != [false; 2] => return None,
            Align::Baseline => (0, laid.baselines.first),
            Align::LastBaseline => (1, laid.baselines.last),
            _ => return None,
        };
        // In a column the left edge stands in for the baseline.
        let above = if self.flow.is_row() {
            item.model.margin.top + baseline.unwrap_or(laid.height)
        } else {
            item.model.margin.left
        };
        Some((group, Reach { above, below: self.outer_breadth(item, laid) - above }))
    }

    pub fn measure_line(&self, items: Range<usize>, laid: &[Laid<'t>]) -> Line<'t> {
        let mut line = Line { items: items.clone(), start: Real::ZERO, size: Real::ZERO, aligned: [None; 2] };
        for (item, laid) in self.items[items.clone()].iter().zip(&laid[items]) {
            match self.baseline_reach(item, laid) {
                Some((group, own)) => line.aligned[group] = Some(line.aligned[group].map_or(own, |all| all.union(own))),
                None => line.size = line.size.max(self.outer_breadth(item, laid)),
            }
        }
        line.size = line.aligned.iter().flatten().fold(line.size, |size, reach| size.max(reach.height()));
        line
    }

    pub fn breadth(&self, lines: &[Line<'t>]) -> Real<'t> {
        if lines.is_empty() {
            Real::ZERO
        } else {
            lines.iter().map(|line| line.size + self.gaps[1]).sum::<Real<'t>>() - self.gaps[1]
        }
    }

    /// Stretches and places the lines in a content box of the given breadth (`align-content`).
    pub fn align_lines(&self, mut lines: Vec<Line<'t>>, breadth: Real<'t>) -> Vec<Line<'t>> {
        if !self.flow.wraps {
            lines.iter_mut().for_each(|line| line.size = breadth);
            return lines;
        }
        let alignment = self.cx.style(self.container.id).align_content;
        let mut free = (breadth - self.breadth(&lines)).within(self.cx.terms);
        if matches!(alignment.keyword, Align::Normal | Align::Stretch) && !lines.is_empty() {
            let each = free.non_negative() * Rational::new(1, lines.len() as i64);
            lines.iter_mut().for_each(|line| line.size += each);
            free = free.min(Real::ZERO);
        }
        let spacing = self.flow.cross.spread(alignment, free, lines.len());
        let mut next = spacing.before;
        for index in physical_order(lines.len(), self.flow.cross.flex_start) {
            lines[index].start = next;
            next = (next + lines[index].size + self.gaps[1] + spacing.between).compact();
        }
        lines
    }

    /// The corner of each item's border box in the content box.
    pub fn place_line(&self, line: &Line<'t>, laid: &[Laid<'t>]) -> Vec<Offset<'t>> {
        let (flow, items, laid) = (self.flow, &self.items[line.items.clone()], &laid[line.items.clone()]);
        let outer =
            |index: usize| items[index].margins + if flow.is_row() { laid[index].width } else { laid[index].height };
        let free = || {
            (self.room + self.gaps[0] - (0..items.len()).map(|index| outer(index) + self.gaps[0]).sum())
                .within(self.cx.terms)
        };
        let autos =
            items.iter().flat_map(|item| along(flow.main, &item.auto_margins)).filter(|&is_auto| is_auto).count();
        let is_packed = autos == 0
            && flow.justify.keyword != Align::SpaceBetween
            && flow.main.edge(flow.justify.keyword) == Edge::Start
            && flow.justify.safe.is_none();
        let free = if is_packed { Real::ZERO } else { free() };
        let (each, free) = if autos > 0 {
            (free.non_negative() * Rational::new(1, autos as i64), free.min(Real::ZERO))
        } else {
            (Real::ZERO, free)
        };
        let spacing = flow.main.spread(flow.justify, free, items.len());
        let mut places = vec![Offset::default(); items.len()];
        let mut next = spacing.before;
        for index in physical_order(items.len(), flow.main.flex_start) {
            let item = &items[index];
            let [before, after] =
                along(flow.main, &item.auto_margins).map(|is_auto| if is_auto { each } else { Real::ZERO });
            let main = next + before + along(flow.main, &item.model.margin)[0];
            next = (next + before + outer(index) + after + self.gaps[0] + spacing.between).compact();
            let cross =
                line.start + self.cross_offset(line, item, &laid[index]) + along(flow.cross, &item.model.margin)[0];
            places[index] = if flow.is_row() { Offset { x: main, y: cross } } else { Offset { x: cross, y: main } };
        }
        places
    }

    /// From the edge of a line to that of an item's margin box.
    fn cross_offset(&self, line: &Line<'t>, item: &FlexItem<'t>, laid: &Laid<'t>) -> Real<'t> {
        let cross = self.flow.cross;
        if let Some((group, own)) = self.baseline_reach(item, laid) {
            let all = line.aligned[group].unwrap_or(own);
            let edge = if group == 0 { cross.flex_start } else { cross.flex_start.opposite() };
            return edge.share(line.size - all.height()) + all.above - own.above;
        }
        cross.place(
            self.cx.own_alignment(item.id, item.align, cross),
            line.size - self.outer_breadth(item, laid),
            along(cross, &item.auto_margins),
        )
    }

    /// The container's first (0) or last (1) baseline (section 8.5).
    pub fn baseline(&self, lines: &[Line<'t>], end: usize, laid: &[Laid<'t>], tops: &[Real<'t>]) -> Real<'t> {
        let is_first = |axis: crate::alignment::Axis| (axis.flex_start == axis.start) == (end == 0);
        let line = if is_first(self.flow.cross) { &lines[0] } else { &lines[lines.len() - 1] };
        let aligned = |group: usize| {
            line.items.clone().find_map(|index| {
                let (_, own) = self
                    .baseline_reach(&self.items[index], &laid[index])
                    .filter(|&(own, _)| own == group && self.flow.is_row())?;
                Some(tops[index] - self.items[index].model.margin.top + own.above)
            })
        };
        let index = if is_first(self.flow.main) { line.items.start } else { line.items.end - 1 };
        let own = if end == 0 { laid[index].baselines.first } else { laid[index].baselines.last };
        aligned(end).or_else(|| aligned(1 - end)).unwrap_or_else(|| tops[index] + own.unwrap_or(laid[index].height))
    }

    /// Where an absolutely positioned child would be as the only item (section 4.1).
    pub fn static_position(&self, id: BoxId, breadth: Real<'t>) -> StaticPosition<'t> {
        let flow = self.flow;
        let main = flow.main.edge(flow.justify.keyword);
        let cross = flow.cross.edge(self.cx.own_alignment(id, flow.align(self.cx.style(id)), flow.cross).keyword);
        let (main, cross) = ((main, main.share(self.room)), (cross, cross.share(breadth)));
        let ((horizontal, x), (vertical, y)) = if flow.is_row() { (main, cross) } else { (cross, main) };
        StaticPosition { origin: Offset { x, y } + self.container.model.frame.content_origin(), horizontal, vertical }
    }
}

/// The indices of things that run from `start`, from left to right or from top to bottom.
fn physical_order(count: usize, start: Edge) -> impl Iterator<Item = usize> {
    (0..count).map(move |index| if start == Edge::Start { index } else { count - 1 - index })
}
