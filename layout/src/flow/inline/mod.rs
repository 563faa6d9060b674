//! Inline formatting contexts: a paragraph in, every way in which it breaks into lines out.
//!
//! Atomic inlines and floats are laid out first, once. The breaker then runs for each breaking that some window
//! has, and the results are merged: the height, the baselines and the place of each such box become one term each.

mod balance;
mod breaking;
mod line;
mod measure;
mod order;
mod passages;
mod pen;
mod text;
mod vertical;
mod widths;

use std::ops::Range;

use boxproof_solver::{Cond, Outcomes, Real};
use boxproof_style::{Direction, Display};
use rustc_hash::FxHashMap;

use self::breaking::{Breaker, Breaking, InnerFloat};
use self::line::{Atomic, Lines};
use self::measure::Measured;

use super::float::Floats;
use crate::alignment::Edge;
use crate::context::Context;
use crate::fonts::Reach;
use crate::fragment::{Alternative, Child, Offset, Rect};
use crate::independent::{Baselines, Container, Content};
use crate::positioned::{Absolute, StaticPosition};
use crate::sizing::{AutoWidth, ContainingBlock};
use crate::tree::{BoxId, ItemKind, Paragraph};

type Breakings<'t> = Outcomes<'t, Breaking<'t>>;

impl<'t> Context<'t> {
    pub(super) fn layout_paragraph(
        &self,
        container: &Container<'t>,
        paragraph: &'t Paragraph,
        origin: Offset<'t>,
        floats: &mut Floats<'t>,
        at_top: Cond<'t>,
    ) -> Content<'t> {
        let mut containing = container.inner;
        let passages = self.passages(container.id, paragraph, containing.width);
        let doubt = self.doubt_about_length(paragraph, &passages, containing.width);
        if doubt.is_some() {
            containing.width = self.px(containing.width.bounds().0);
        }
        let (width, mut atomics) = (containing.width, FxHashMap::default());
        let measured = Measured::new(self, container.id, paragraph, width, |index| {
            let atomic = self.atomic(paragraph.items[index].source, containing);
            atomics.insert(index, atomic);
            atomic.outer_width()
        });
        let twin = paragraph.first_line.map(|twin| {
            Measured::new(self, twin, self.tree.paragraph(twin), width, |index| atomics[&index].outer_width())
        });
        let lines = Lines::new(&measured, containing, &atomics);
        let twin = twin.as_ref().map(|measured| Lines::new(measured, containing, &atomics));
        let mut passage = |breaks, y| {
            let origin = origin + Offset { x: Real::ZERO, y };
            self.layout_passage(container, (&lines, twin.as_ref()), breaks, origin, floats, at_top)
        };
        let mut content = Content::default();
        match &passages[..] {
            [whole] => content = passage(whole.clone(), Real::ZERO),
            _ => passages.into_iter().for_each(|breaks| {
                let next = passage(breaks, content.height);
                self.append_passage(container, &mut content, next);
            }),
        }
        Content { doubt: doubt.or(content.doubt), ..content }
    }

    /// Lays out the lines that end at some of a paragraph's `breaks`. The `twin` has the style of `::first-line`.
    fn layout_passage(
        &self,
        container: &Container<'t>,
        (lines, twin): (&Lines<'_, 't>, Option<&Lines<'_, 't>>),
        breaks: Range<usize>,
        origin: Offset<'t>,
        floats: &mut Floats<'t>,
        at_top: Cond<'t>,
    ) -> Content<'t> {
        let (&Lines { containing, width, atomics, .. }, paragraph) = (lines, lines.measured.paragraph);
        // The first item that is not before a break.
        let item_at = |end: usize| match end.checked_sub(1) {
            Some(last) if end < paragraph.breaks.len() => {
                paragraph.items.partition_point(|it| it.units.start < paragraph.breaks[last].at)
            }
            Some(_) => paragraph.items.len(),
            None => 0,
        };
        let all = (item_at(breaks.start)..item_at(breaks.end)).map(|index| (index, &paragraph.items[index]));
        let all = all.filter(|(_, item)| item.kind == ItemKind::Float);
        let inner: Vec<_> = all
            .map(|(item, own)| InnerFloat {
                item,
                position: own.units.start,
                float: self.prepare_float(own.source, containing),
            })
            .collect();
        // Floats before all content go where they go however the lines break.
        let (leading, among) = inner.split_at(inner.partition_point(|float| !lines.has_content(0..float.position)));
        let mut corners = Vec::with_capacity(inner.len());
        for InnerFloat { float, .. } in leading {
            let at = *corners.push_mut(floats.place(float, origin, width, Real::ZERO));
            floats.add(float, origin, at, at_top);
        }
        let obstacles = floats.obstacles(origin, width);
        let breaker = Breaker { lines, floats: among, obstacles: &obstacles, placer: &floats.placer, origin };
        let twin = twin.map(|lines| Breaker { lines, ..breaker });
        let breakings = self.terms.explore(|path| breaker.run(path, breaks.clone(), twin.as_ref()));
        for (index, InnerFloat { float, .. }) in among.iter().enumerate() {
            let at = *corners.push_mut(merge_offset(&breakings, |breaking| breaking.floats[index]));
            floats.add(float, origin, at, Cond::FALSE);
        }

        let inset = container.model.frame.content_origin();
        let mut content = self.merge_lines(&breakings, inset, self.tree[container.id].line_clamp());
        let mut hoist = |item: usize, laid, corner: Offset<'t>, margin| {
            let (id, first) = (paragraph.items[item].source, content.absolutes.len());
            let child = self.place(laid, inset + corner + self.relative_offset(id, containing), &mut content.absolutes);
            content.hoisted.push(Child { margin: self.sides(margin), ..child });
            self.contain_in_inlines(id, &mut content.absolutes[first..], &breakings, inset);
        };
        for (InnerFloat { item, float, .. }, at) in inner.iter().zip(corners) {
            let around = self.inline_ancestors(paragraph.items[*item].source);
            let shifted = around.fold(at + float.corner(), |at, inline| at + self.relative_offset(inline, containing));
            hoist(*item, &float.laid, shifted, float.margin);
        }
        let places = merge_places(&breakings);
        for (item, place) in &places {
            atomics.get(item).into_iter().for_each(|atomic| hoist(*item, &atomic.laid, *place, atomic.margin));
        }
        for (item, place) in places.into_iter().filter(|(item, _)| !atomics.contains_key(item)) {
            let (id, first) = (paragraph.items[item].source, content.absolutes.len());
            let position = StaticPosition {
                origin: inset + place,
                horizontal: Edge::start_of(paragraph.direction_of(item, self.style(id))),
                vertical: Edge::Start,
            };
            content.absolutes.push(Absolute { id, position, containing: None });
            self.contain_in_inlines(id, &mut content.absolutes[first..], &breakings, inset);
        }
        content
    }

    fn atomic(&self, id: BoxId, containing: ContainingBlock<'t>) -> Atomic<'t> {
        let model = self.box_model(id, containing.width);
        let laid = self.layout(id, self.input(id, model, containing, AutoWidth::Fit));
        let baseline = if self.style(id).display == Display::InlineBlock {
            laid.baselines.inline_block
        } else {
            laid.baselines.first
        };
        let height = laid.height + model.vertical_margins();
        let above = baseline.map_or(height, |baseline| model.margin.top + baseline);
        Atomic { laid, margin: model.margin, reach: Reach { above, below: height - above } }
    }

    fn merge_lines(&self, breakings: &Breakings<'t>, inset: Offset<'t>, clamp: Option<u32>) -> Content<'t> {
        // Lines past a clamp are still laid out, but take no room.
        let height = |breaking: &Breaking<'t>| {
            clamp.and_then(|count| breaking.lines.get(count as usize)).map_or(breaking.height, |&(y, _)| y)
        };
        let alternative = |(when, breaking): &(Cond<'t>, Breaking<'t>)| {
            let lines =
                breaking.lines.iter().map(|&(y, line)| Child::new(inset + Offset { x: line.left, y }, line.fragment));
            Alternative { when: *when, children: self.bump.alloc_slice_fill_iter(lines) }
        };
        let baselines = |breaking: &Breaking<'t>| {
            let mut all = breaking.lines.iter().filter_map(|&(y, line)| Some(inset.y + y + line.baseline?));
            let first = all.next();
            (first, all.next_back().or(first))
        };
        let has_lines = baselines(&breakings.cases()[0].1).0.is_some();
        let first = has_lines.then(|| breakings.merge(|breaking| baselines(breaking).0.unwrap_or_default()));
        let last = has_lines.then(|| breakings.merge(|breaking| baselines(breaking).1.unwrap_or_default()));
        Content {
            height: breakings.merge(height),
            alternatives: breakings.cases().iter().map(alternative).collect(),
            baselines: Baselines { first, last, inline_block: last },
            doubt: breakings.unknown().or_else(|| {
                let reason = "the negative margin of an inline box where a line overflows is not modelled";
                breakings
                    .cases()
                    .iter()
                    .any(|(_, breaking)| breaking.is_pulled_back)
                    .then(|| self.doubt(&reason.into()))
            }),
            ..Content::default()
        }
    }

    fn inline_ancestors(&self, id: BoxId) -> impl Iterator<Item = BoxId> {
        self.tree.ancestors(id).skip(1).take_while(|&ancestor| self.tree[ancestor].is_inline_box())
    }

    /// Gives the absolutes that come out of `item` the positioned inline box around it, if any, as containing block:
    /// from the start of its first fragment to the end of its last (CSS 2.1, section 10.1).
    fn contain_in_inlines(
        &self,
        item: BoxId,
        absolutes: &mut [Absolute<'t>],
        breakings: &Breakings<'t>,
        inset: Offset<'t>,
    ) {
        for absolute in absolutes {
            let contains = |&id: &BoxId| self.style(id).contains(self.style(absolute.id).position);
            let Some(inline) = self.inline_ancestors(item).find(contains) else { continue };
            let is_ltr = self.style(inline).direction == Direction::Ltr;
            let rect = |breaking: &Breaking<'t>| {
                let on_lines = breaking.lines.iter().flat_map(|&(y, line)| {
                    let own = line.containing.iter().filter(|(id, _)| *id == inline);
                    own.map(move |(_, rect)| rect.translated(Offset { x: Real::ZERO, y }))
                });
                let (first, last) = (on_lines.clone().next().unwrap_or_default(), on_lines.last().unwrap_or_default());
                let (left, right) = if is_ltr {
                    (first.left, last.right.max(first.left))
                } else {
                    (last.left.min(first.right), first.right)
                };
                Rect { left, top: first.top, right, bottom: last.bottom }
            };
            let (corner, end) = (
                merge_offset(breakings, |breaking| rect(breaking).origin()),
                merge_offset(breakings, |breaking| Offset { x: rect(breaking).right, y: rect(breaking).bottom }),
            );
            absolute.containing =
                Some(Rect { left: corner.x, top: corner.y, right: end.x, bottom: end.y }.translated(inset));
        }
    }
}

fn merge_offset<'t>(breakings: &Breakings<'t>, part: impl Fn(&Breaking<'t>) -> Offset<'t>) -> Offset<'t> {
    Offset { x: breakings.merge(|breaking| part(breaking).x), y: breakings.merge(|breaking| part(breaking).y) }
}

/// The place of each atomic inline and absolutely positioned box, in the order of their items.
fn merge_places<'t>(breakings: &Breakings<'t>) -> Vec<(usize, Offset<'t>)> {
    let places = |breaking: &Breaking<'t>| {
        let on_lines = breaking.lines.iter().flat_map(|&(y, line)| {
            line.places.iter().map(move |&(item, place)| (item, Offset { x: place.x, y: place.y + y }))
        });
        let mut all: Vec<_> = on_lines.collect();
        all.sort_by_key(|&(item, _)| item);
        all
    };
    let first = places(&breakings.cases()[0].1);
    if first.is_empty() || breakings.cases().len() == 1 {
        return first;
    }
    let all = breakings.map(places);
    let merged =
        |index: usize| Offset { x: all.merge(|places| places[index].1.x), y: all.merge(|places| places[index].1.y) };
    first.iter().enumerate().map(|(index, &(item, _))| (item, merged(index))).collect()
}
