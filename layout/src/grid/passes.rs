//! The passes that size a grid: its columns, its rows, and both again if items need it (CSS Grid 2, section 12.1).

use boxproof_solver::{Outcomes, Real};
use boxproof_style::{Align, Breadth};

use super::template::Dimension;
use super::tracks::{self, Demand, Space, Tracks};
use super::{Arrangement, Grid, Sized, Span};
use crate::alignment::Axis;
use crate::independent::Container;
use crate::sizing::{ContainingBlock, Room};
use crate::tree::BoxId;

impl<'a, 't> Grid<'a, 't> {
    /// Whether the columns have to be sized again once the rows are (section 12.1, step 3).
    pub(super) fn columns_follow_rows(&self) -> bool {
        let follows = |&item: &BoxId| {
            let node = &self.cx.tree[item];
            node.width_follows_height() && (node.has_relative_height() || self.cx.stretches(self.id, item)[1])
        };
        self.adopted.iter().all(Option::is_none) && self.items.iter().any(follows)
    }

    /// The demands on the columns, before or after the rows have been `sized`.
    pub(super) fn column_demands(&self, arrangement: &Arrangement<'t>, sized: Option<&[Span<'t>]>) -> Vec<Demand<'t>> {
        let (cx, mut demands) = (self.cx, Vec::new());
        let (columns, rows) = (
            self.tracks(arrangement, Dimension::Columns, None),
            self.tracks(arrangement, Dimension::Rows, self.bases[1]),
        );
        for (index, &item) in self.items.iter().enumerate() {
            let (span, across) =
                (arrangement.tracks(index, Dimension::Columns), arrangement.tracks(index, Dimension::Rows));
            if let Some(children) = cx.subgrid(item, Dimension::Columns) {
                let inner = Grid::new(
                    cx,
                    item,
                    children,
                    cx.box_model(item, Real::ZERO),
                    Room::MaxContent,
                    [None, None],
                    self.adoption(arrangement, index),
                );
                demands.extend(inner.pass_up(
                    Dimension::Columns,
                    inner.column_demands(&inner.arrangements.cases()[0].1, None),
                    span.start,
                ));
            } else if columns.tracks[span.clone()].iter().any(|track| track.is_intrinsic()) {
                let fixed = rows.tracks[across.clone()]
                    .iter()
                    .map(|row| if let tracks::Bound::Fixed(size) = row.max { Some(size.max(row.base)) } else { None });
                let height = match sized.filter(|_| cx.tree[item].width_follows_height()) {
                    Some(sized) => Some(sized[across.end - 1].end - sized[across.start].start),
                    None => fixed.sum::<Option<Real<'t>>>().map(|height| height + rows.gaps(across)),
                };
                demands.push(cx.column_demand(self.id, item, span, height));
            }
        }
        demands
    }

    /// Something of each arrangement's sized columns.
    pub(super) fn with_columns<T>(
        &self,
        space: Space<'t>,
        rows: Option<&Sized<'t>>,
        part: impl Fn(Tracks<'a, 't>) -> T,
    ) -> Outcomes<'t, T> {
        let mut rows = rows.map(|rows| rows.cases().iter().map(|(_, rows)| &rows[..]));
        self.arrangements.map(|arrangement| {
            let mut tracks = self.tracks(arrangement, Dimension::Columns, space.definite());
            tracks.size(&self.column_demands(arrangement, rows.as_mut().and_then(Iterator::next)), space);
            part(tracks)
        })
    }

    pub(super) fn size_columns(&self, space: Space<'t>, rows: Option<&Sized<'t>>) -> Sized<'t> {
        if let Some(columns) = self.adopted_tracks(Dimension::Columns) {
            return self.arrangements.map(|_| columns.clone());
        }
        self.with_columns(space, rows, |tracks| {
            let width = space.definite().unwrap_or_else(|| tracks.length());
            self.align_tracks(tracks, Dimension::Columns, width)
        })
    }

    /// The columns, the rows, and the height of the content.
    pub(super) fn size_tracks(&self, container: &Container<'t>) -> (Sized<'t>, Sized<'t>, Real<'t>) {
        let space = Space::Definite(container.inner.width);
        let settle = |natural| container.height(natural) - container.model.frame.vertical();
        let columns = self.size_columns(space, None);
        let (rows, natural) = self.size_rows(&columns, self.bases[1], settle);
        if !self.columns_follow_rows() {
            return (columns, rows, natural);
        }
        let again = self.size_columns(space, Some(&self.first_rows(&columns)));
        if again.cases().iter().zip(columns.cases()).all(|(new, old)| new.1 == old.1) {
            return (columns, rows, natural);
        }
        let height = settle(natural);
        let (rows, _) = self.size_rows(&again, Some(height), |_| height);
        (again, rows, natural)
    }

    /// The rows before the height that they come to gives percentages a basis.
    pub(super) fn first_rows(&self, columns: &Sized<'t>) -> Sized<'t> {
        let (mut demands, known) = (self.row_demands(columns).into_iter(), self.bases[1]);
        self.arrangements.map(|arrangement| {
            let mut tracks = self.tracks(arrangement, Dimension::Rows, known);
            tracks.size(&demands.next().unwrap_or_default(), known.map_or(Space::MaxContent, Space::Definite));
            let height = known.unwrap_or_else(|| tracks.length());
            self.align_tracks(tracks, Dimension::Rows, height)
        })
    }

    /// The demands on the rows in each arrangement, once the columns are sized.
    pub(super) fn row_demands(&self, columns: &Sized<'t>) -> Vec<Vec<Demand<'t>>> {
        let cx = self.cx;
        let mut demands = vec![Vec::new(); columns.cases().len()];
        let mut natural = Vec::with_capacity(self.items.len());
        for (index, &item) in self.items.iter().enumerate() {
            let area = self.area(index, Dimension::Columns, columns);
            let containing = ContainingBlock { width: (area.end - area.start).non_negative(), height: None };
            let (input, adopted) = (cx.grid_input(self.id, item, containing), self.adopted_by(index, columns, None));
            if let Some(children) = cx.subgrid(item, Dimension::Rows) {
                let container = cx.container(item, input);
                let inner = Grid::of(cx, &container, children, adopted);
                let own =
                    inner.row_demands(&inner.size_columns(Space::Definite(container.inner.width), None)).swap_remove(0);
                for (all, (_, arrangement)) in demands.iter_mut().zip(self.arrangements.cases()) {
                    let span = arrangement.tracks(index, Dimension::Rows);
                    let fitting = inner.pass_up(Dimension::Rows, own.clone(), span.start).into_iter();
                    all.extend(fitting.filter(|demand| demand.tracks.end <= span.end));
                }
                natural.push(None);
            } else {
                natural.push(Some((self.layout_item(index, input, adopted), containing.width)));
            }
        }
        for (all, (_, arrangement)) in demands.iter_mut().zip(self.arrangements.cases()) {
            let shims = self.baseline_shims(arrangement, &natural);
            for (index, measured) in natural.iter().enumerate() {
                let Some((laid, width)) = measured else { continue };
                let mut demand =
                    cx.row_demand(self.items[index], arrangement.tracks(index, Dimension::Rows), laid, *width);
                demand.enlarge(shims[index]);
                all.push(demand);
            }
        }
        demands
    }

    /// The rows in a content box whose height may be `known`, and their natural height. `settle` turns that into the
    /// height of the content box.
    pub(super) fn size_rows(
        &self,
        columns: &Sized<'t>,
        known: Option<Real<'t>>,
        settle: impl Fn(Real<'t>) -> Real<'t>,
    ) -> (Sized<'t>, Real<'t>) {
        if let Some(rows) = self.adopted_tracks(Dimension::Rows).filter(|rows| !rows.is_empty()) {
            return (self.arrangements.map(|_| rows.clone()), rows[rows.len() - 1].end);
        }
        let demands = self.row_demands(columns);
        let mut demands = demands.iter();
        let sized = self.arrangements.map(|arrangement| {
            let demands = demands.next().map_or(&[][..], Vec::as_slice);
            let size = |basis: Option<Real<'t>>| {
                let mut tracks = self.tracks(arrangement, Dimension::Rows, basis);
                if let (Some(gap), Some(basis)) = (&self.cx.style(self.id).row_gap, basis) {
                    tracks.gap = self.cx.resolve(gap, basis);
                }
                tracks.size(demands, basis.map_or(Space::MaxContent, Space::Definite));
                tracks
            };
            let mut tracks = size(known);
            let natural = tracks.length();
            let height = settle(natural);
            // Once the height is settled, percentages have a basis and flexible tracks have a limit to fill.
            let sizes = || arrangement.placement.bounds[1].clone().map(|line| arrangement.templates[1].size(line));
            let is_percent = |breadth: &Breadth| matches!(breadth, Breadth::Length(length) | Breadth::FitContent(length) if length.has_percent());
            let has_percent_gap = self.cx.style(self.id).row_gap.as_ref().is_some_and(|gap| gap.has_percent());
            if known.is_none() && (has_percent_gap || sizes().any(|size| is_percent(&size.min) || is_percent(&size.max))) {
                tracks = size(Some(height));
            } else if known.is_none() && height != natural && sizes().any(|size| matches!(size.max, Breadth::Fr(_))) {
                let is_free = height.equals(natural);
                tracks.tracks.iter_mut().zip(size(Some(height)).tracks).for_each(|(track, limited)| track.base = is_free.ite(track.base, limited.base));
            }
            (self.align_tracks(tracks, Dimension::Rows, height), natural)
        });
        (sized.map(|(rows, _)| rows.clone()), sized.merge(|&(_, natural)| natural))
    }

    /// Stretches and spreads tracks in a content box of the given size (section 11.5).
    pub(super) fn align_tracks(
        &self,
        mut tracks: Tracks<'a, 't>,
        dimension: Dimension,
        size: Real<'t>,
    ) -> Vec<Span<'t>> {
        let style = self.cx.style(self.id);
        let (axis, alignment) = match dimension {
            Dimension::Columns => (Axis::horizontal(style.direction), style.justify_content),
            Dimension::Rows => (Axis::VERTICAL, style.align_content),
        };
        if matches!(alignment.keyword, Align::Normal | Align::Stretch) {
            tracks.stretch(size);
        }
        let shown = tracks.tracks.iter().filter(|track| !track.is_collapsed).count();
        let free = (size - tracks.length()).within(self.cx.terms);
        let spacing = axis.spread(alignment, free, shown);
        let spread = spacing.between * boxproof_solver::Rational::from(shown.saturating_sub(1) as i64);
        let mut next =
            if axis.start == crate::alignment::Edge::Start { spacing.before } else { free - spread - spacing.before };
        let span = |track: &tracks::Track<'t>| {
            let span = Span { start: next, end: next + track.base };
            if !track.is_collapsed {
                next = (span.end + tracks.gap + spacing.between).compact();
            }
            span
        };
        tracks.tracks.iter().map(span).collect()
    }
}
