//! Puts a grid's items, and its absolutely positioned children, into their areas (CSS Grid 2, sections 10 and 11).

use boxproof_solver::Real;
use boxproof_style::{Align, Direction};

use super::placement::lines_of;
use super::subgrid::Adopted;
use super::template::Dimension;
use super::{Arrangement, DIMENSIONS, Grid, Sized, Span};
use crate::alignment::Axis;
use crate::fragment::{Child, Offset, Rect};
use crate::independent::{Baselines, Container, Content, Laid};
use crate::positioned::{Absolute, StaticPosition};
use crate::sizing::ContainingBlock;
use crate::tree::BoxId;

impl<'t> Grid<'_, 't> {
    /// One term from each arrangement and its tracks.
    fn merge(&self, sized: &Sized<'t>, mut part: impl FnMut(&Arrangement<'t>, &[Span<'t>]) -> Real<'t>) -> Real<'t> {
        let mut arrangements = self.arrangements.cases().iter();
        sized.merge(|tracks| arrangements.next().map_or(Real::ZERO, |(_, arrangement)| part(arrangement, tracks)))
    }

    pub(super) fn area(&self, item: usize, dimension: Dimension, sized: &Sized<'t>) -> Span<'t> {
        let start = self.merge(sized, |arrangement, tracks| tracks[arrangement.tracks(item, dimension).start].start);
        let size = self.merge(sized, |arrangement, tracks| {
            let span = arrangement.tracks(item, dimension);
            tracks[span.end - 1].end - tracks[span.start].start
        });
        Span { start, end: start + size }
    }

    /// What an item that is a subgrid adopts, with the tracks that have been sized.
    pub(super) fn adopted_by(
        &self,
        item: usize,
        columns: &Sized<'t>,
        rows: Option<&Sized<'t>>,
    ) -> [Option<Adopted<'t>>; 2] {
        let mut adopted = self.adoption(&self.arrangements.cases()[0].1, item);
        for ((adopted, dimension), sized) in adopted.iter_mut().zip(DIMENSIONS).zip([Some(columns), rows]) {
            let Some((adopted, sized)) = adopted.as_mut().zip(sized) else { continue };
            let edge = |track: usize, edge: fn(Span<'t>) -> Real<'t>| {
                self.merge(sized, |arrangement, tracks| {
                    let span = arrangement.tracks(item, dimension);
                    edge(tracks[(span.start + track).min(span.end - 1)]) - tracks[span.start].start
                })
            };
            let span = |track| Span { start: edge(track, |span| span.start), end: edge(track, |span| span.end) };
            adopted.tracks = (0..adopted.count as usize).map(span).collect();
        }
        adopted
    }

    fn aligns_on(&self, item: usize, baseline: Align) -> bool {
        let margin = &self.cx.style(self.items[item]).margin;
        self.cx.grid_alignment(self.id, self.items[item])[1].keyword == baseline
            && margin.top.is_some()
            && margin.bottom.is_some()
    }

    /// How far each item is pushed from the top of its area, or for a last baseline from the bottom, so that those of a
    /// row share their baseline. Items come with their area's width.
    pub(super) fn baseline_shims(
        &self,
        arrangement: &Arrangement<'t>,
        items: &[Option<(Laid<'t>, Real<'t>)>],
    ) -> Vec<Real<'t>> {
        // Section 11.4: an item without a baseline, whose height depends on a row that depends on it, takes no part.
        let is_cyclic = |index: usize| {
            self.cx.tree[self.items[index]].has_relative_height()
                && self.tracks(arrangement, Dimension::Rows, self.bases[1]).tracks
                    [arrangement.tracks(index, Dimension::Rows)]
                .iter()
                .any(|row| row.is_intrinsic())
        };
        let ascent = |(index, item): (usize, &Option<(Laid<'t>, Real<'t>)>)| {
            let is_last = self.aligns_on(index, Align::LastBaseline);
            let (laid, width) = item.filter(|_| is_last || self.aligns_on(index, Align::Baseline))?;
            let baseline = if is_last { laid.baselines.last } else { laid.baselines.first };
            let above = baseline.or_else(|| (!is_cyclic(index)).then_some(laid.height))?;
            let (margin, rows) =
                (self.cx.box_model(self.items[index], width).margin, arrangement.tracks(index, Dimension::Rows));
            Some(if is_last {
                ((rows.end, true), margin.bottom + laid.height - above)
            } else {
                ((rows.start, false), margin.top + above)
            })
        };
        let ascents: Vec<_> = items.iter().enumerate().map(ascent).collect();
        let mut rows = rustc_hash::FxHashMap::<(usize, bool), Real<'t>>::default();
        for &(row, own) in ascents.iter().flatten() {
            rows.entry(row).and_modify(|most| *most = most.max(own)).or_insert(own);
        }
        ascents.into_iter().map(|ascent| ascent.map_or(Real::ZERO, |(row, own)| rows[&row] - own)).collect()
    }

    /// Chromium sizes repeated columns that no item parts as one, and then gives the others too little of the free room.
    fn merged_columns(&self) -> Option<boxproof_solver::Var> {
        let has_merged = |(_, arrangement): &(_, Arrangement<'t>)| {
            let spans = || (0..self.items.len()).map(|item| arrangement.tracks(item, Dimension::Columns));
            if spans().all(|span| span.len() == 1) {
                return false;
            }
            let tracks = self.tracks(arrangement, Dimension::Columns, None).tracks;
            let mut is_parted = vec![false; tracks.len() + 1];
            spans().for_each(|span| (is_parted[span.start], is_parted[span.end]) = (true, true));
            let is_auto = |track: usize| tracks[track].max == super::tracks::Bound::Auto;
            let mut inner_lines = spans().flat_map(|span| span.start + 1..span.end);
            is_parted.iter().filter(|&&is_parted| is_parted).count() > 2
                && inner_lines.any(|line| !is_parted[line] && is_auto(line - 1) && is_auto(line))
        };
        let reason = "`auto` grid columns that items span and none parts are not modelled";
        self.arrangements.cases().iter().any(has_merged).then(|| self.cx.doubt(&reason.into()))
    }

    pub(super) fn lay_out(&self, container: &Container<'t>, children: &[BoxId]) -> Content<'t> {
        let (cx, width, origin) = (self.cx, container.inner.width, container.model.frame.content_origin());
        let (columns, rows, height) = self.size_tracks(container);
        let direction = cx.style(self.id).direction;
        let lay = |(index, &item): (usize, &BoxId)| {
            let (across, down) =
                (self.area(index, Dimension::Columns, &columns), self.area(index, Dimension::Rows, &rows));
            let area = ContainingBlock {
                width: (across.end - across.start).non_negative(),
                height: Some((down.end - down.start).non_negative()),
            };
            let corner = Offset {
                x: if direction == Direction::Ltr { across.start } else { width - across.end },
                y: down.start,
            };
            (
                self.layout_item(
                    index,
                    cx.grid_input(self.id, item, area),
                    self.adopted_by(index, &columns, Some(&rows)),
                ),
                area,
                corner,
            )
        };
        let laid: Vec<_> = self.items.iter().enumerate().map(lay).collect();
        let measured: Vec<_> = laid.iter().map(|&(laid, area, _)| Some((laid, area.width))).collect();
        let shims = self.arrangements.map(|arrangement| self.baseline_shims(arrangement, &measured));

        let mut content = Content {
            height,
            doubt: self.arrangements.unknown().or_else(|| self.merged_columns()),
            ..Content::default()
        };
        let mut baselines = Vec::with_capacity(laid.len());
        for &id in children {
            if cx.tree[id].is_absolute() {
                content.absolutes.push(self.absolute(container, id, [&columns, &rows], container.height(height)));
                content.children.push(cx.anchor(id));
                continue;
            }
            let index = baselines.len();
            let (laid, area, corner) = &laid[index];
            let (model, auto) = (cx.box_model(id, area.width), cx.style(id).margin.map(Option::is_none));
            let ([justify, align], across) = (cx.grid_alignment(self.id, id), Axis::horizontal(direction));
            let free = Offset {
                x: area.width - laid.width - model.horizontal_margins(),
                y: area.height.unwrap_or_default() - laid.height - model.vertical_margins(),
            };
            let shim = shims.merge(|shims| shims[index]);
            let inside = Offset {
                x: across.place(cx.own_alignment(id, justify, across), free.x, [auto.left, auto.right])
                    + model.margin.left,
                y: Axis::VERTICAL.place(align, free.y, [auto.top, auto.bottom])
                    + model.margin.top
                    + if align.keyword == Align::LastBaseline { -shim } else { shim },
            };
            let at = origin + *corner + inside;
            let first = content.absolutes.len();
            let child = cx.place(laid, at + cx.relative_offset(id, *area), &mut content.absolutes);
            // Section 10.1: the lines also bound positioned boxes deeper down.
            for inner in content.absolutes[first..].iter_mut().filter(|inner| inner.containing.is_none()) {
                let lines = DIMENSIONS.map(|dimension| lines_of(cx.style(inner.id), dimension));
                if lines.into_iter().flatten().any(|line| *line != boxproof_style::GridLine::Auto) {
                    inner.containing =
                        self.absolute(container, inner.id, [&columns, &rows], container.height(height)).containing;
                }
            }
            content.children.push(Child { margin: &model.margin, ..child });
            baselines.push(
                [laid.baselines.first, laid.baselines.last].map(|baseline| at.y + baseline.unwrap_or(laid.height)),
            );
        }
        if !baselines.is_empty() {
            content.baselines = self.baselines(&baselines);
        }
        content
    }

    /// The container's baselines, from the first and the last of each item.
    fn baselines(&self, of_items: &[[Real<'t>; 2]]) -> Baselines<'t> {
        let items = || 0..of_items.len();
        let first = self.arrangements.merge(|arrangement| {
            let rank = |&item: &usize| {
                let [columns, rows] = DIMENSIONS.map(|dimension| arrangement.tracks(item, dimension));
                (rows.start, !self.aligns_on(item, Align::Baseline), columns.start)
            };
            of_items[items().min_by_key(rank).unwrap_or_default()][0]
        });
        let last = self.arrangements.merge(|arrangement| {
            let rank = |&item: &usize| {
                let [columns, rows] = DIMENSIONS.map(|dimension| arrangement.tracks(item, dimension));
                (rows.end, self.aligns_on(item, Align::LastBaseline), columns.end)
            };
            of_items[items().max_by_key(rank).unwrap_or_default()][1]
        });
        Baselines { first: Some(first), last: Some(last), inline_block: Some(first) }
    }

    /// A positioned child. If the grid is its containing block, its lines bound that, and otherwise the padding edges.
    fn absolute(&self, container: &Container<'t>, id: BoxId, sized: [&Sized<'t>; 2], height: Real<'t>) -> Absolute<'t> {
        let (cx, frame, outer) = (self.cx, container.model.frame, self.cx.style(self.id));
        let content = Rect::new(Offset::default(), container.width, height).inset(&frame.total());
        let is_contained = outer.contains(cx.style(id).position);
        let padding = frame.padding;
        let (before, after) = if outer.direction == Direction::Ltr {
            (padding.left, padding.right)
        } else {
            (padding.right, padding.left)
        };
        let limits = [[-before, content.width() + after], [-padding.top, content.height() + padding.bottom]];
        let edge = |dimension: Dimension, end: usize| {
            self.merge(sized[dimension as usize], |arrangement, tracks| {
                let (axis, lines) = (dimension as usize, lines_of(cx.style(id), dimension));
                let own = arrangement.templates[axis]
                    .resolve(lines)
                    .filter(|_| *lines[end] != boxproof_style::GridLine::Auto);
                let line = own.map(|lines| [lines.start, lines.end][end] - arrangement.placement.bounds[axis].start);
                match line
                    .and_then(|line| usize::try_from(line).ok())
                    .filter(|&line| line <= tracks.len() && !tracks.is_empty())
                {
                    Some(line) if line == 0 || (end == 0 && line < tracks.len()) => tracks[line].start,
                    Some(line) => tracks[line - 1].end,
                    None => limits[axis][end],
                }
            })
        };
        let containing = is_contained.then(|| {
            let [[start, end], [top, bottom]] = DIMENSIONS.map(|dimension| [edge(dimension, 0), edge(dimension, 1)]);
            let (end, bottom) = (end.max(start), bottom.max(top));
            let (left, right) = if outer.direction == Direction::Ltr {
                (start, end)
            } else {
                (content.width() - end, content.width() - start)
            };
            Rect { left, top, right, bottom }.translated(content.origin())
        });
        let ([justify, align], across) = (cx.grid_alignment(self.id, id), Axis::horizontal(outer.direction));
        let (horizontal, vertical) =
            (across.edge(cx.own_alignment(id, justify, across).keyword), Axis::VERTICAL.edge(align.keyword));
        let area = containing.unwrap_or(content);
        let origin = area.origin() + Offset { x: horizontal.share(area.width()), y: vertical.share(area.height()) };
        Absolute { id, position: StaticPosition { origin, horizontal, vertical }, containing }
    }
}
