//! Grid containers (CSS Grid 2).
//!
//! The number of repeated tracks, and with it the placement, changes with the window. Tracks are sized once for each
//! arrangement that occurs, and each item's area is merged into terms, so that items are laid out once.

mod areas;
mod items;
mod placement;
mod subgrid;
mod template;
mod tracks;

use std::ops::Range;

use boxproof_solver::{Outcomes, Real};
use boxproof_style::{Align, Breadth};

use self::placement::{Placement, place};
use self::subgrid::Adopted;
use self::template::{Dimension, RepeatRoom, Template};
use self::tracks::{Demand, Space, Tracks};
use crate::alignment::Axis;
use crate::context::Context;
use crate::independent::{Container, Content, Laid};
use crate::intrinsic::Extent;
use crate::sizing::{BoxModel, ContainingBlock, Room};
use crate::tree::BoxId;

const DIMENSIONS: [Dimension; 2] = [Dimension::Columns, Dimension::Rows];

/// A track or an area along one axis, from the start of the content box.
#[derive(Clone, Copy, Debug, Default)]
struct Span<'t> {
    start: Real<'t>,
    end: Real<'t>,
}

/// The tracks and the placement for one number of repetitions.
struct Arrangement<'t> {
    templates: [Template<'t>; 2],
    placement: Placement,
}

impl Arrangement<'_> {
    /// The indices of the tracks that an item spans.
    fn tracks(&self, item: usize, dimension: Dimension) -> Range<usize> {
        let (lines, first) =
            (&self.placement.areas[item][dimension as usize], self.placement.bounds[dimension as usize].start);
        (lines.start - first) as usize..(lines.end - first) as usize
    }
}

/// For each arrangement, the tracks of one axis.
type Sized<'t> = Outcomes<'t, Vec<Span<'t>>>;

struct Grid<'a, 't> {
    cx: &'a Context<'t>,
    id: BoxId,
    model: BoxModel<'t>,
    items: Vec<BoxId>,
    /// The size of the content box, where it is definite.
    bases: [Option<Real<'t>>; 2],
    gaps: [Real<'t>; 2],
    adopted: [Option<Adopted<'t>>; 2],
    arrangements: Outcomes<'t, Arrangement<'t>>,
}

impl<'t> Context<'t> {
    pub fn grid_widths(&self, id: BoxId, children: &[BoxId], height: Option<Real<'t>>) -> Extent<'t> {
        let grid = Grid::new(self, id, children, self.box_model(id, Real::ZERO), [None, height], [None, None]);
        let width = |space| {
            grid.arrangements.merge(|arrangement| {
                let mut tracks = grid.tracks(arrangement, Dimension::Columns, None);
                tracks.size(&grid.column_demands(arrangement), space);
                tracks.length()
            })
        };
        let min = width(Space::MinContent);
        Extent { min, max: width(Space::MaxContent).max(min) }
    }

    pub fn layout_grid(&self, container: &Container<'t>, children: &[BoxId]) -> Content<'t> {
        Grid::of(self, container, children, [None, None]).lay_out(container, children)
    }
}

impl<'a, 't> Grid<'a, 't> {
    fn of(
        cx: &'a Context<'t>,
        container: &Container<'t>,
        children: &[BoxId],
        adopted: [Option<Adopted<'t>>; 2],
    ) -> Self {
        Grid::new(
            cx,
            container.id,
            children,
            container.model,
            [Some(container.inner.width), container.definite_height()],
            adopted,
        )
    }

    fn new(
        cx: &'a Context<'t>,
        id: BoxId,
        children: &[BoxId],
        model: BoxModel<'t>,
        bases: [Option<Real<'t>>; 2],
        adopted: [Option<Adopted<'t>>; 2],
    ) -> Self {
        let style = cx.style(id);
        let items: Vec<_> = children.iter().copied().filter(|&child| !cx.tree[child].is_absolute()).collect();
        let gaps = [(0, &style.column_gap), (1, &style.row_gap)].map(|(axis, gap)| match gap {
            Some(gap) => cx.resolve(gap, bases[axis].unwrap_or_default()),
            None => adopted[axis].as_ref().map_or(Real::ZERO, |adopted| adopted.gap),
        });
        let room = |dimension: Dimension| {
            let (frame, min, max) = match dimension {
                Dimension::Columns => {
                    let size = |size: &boxproof_style::Size| {
                        size.length().and_then(|_| cx.width_value(id, size, &model, Room::MaxContent, None))
                    };
                    (model.frame.horizontal(), size(&style.min_width), size(&style.max_width))
                }
                Dimension::Rows => {
                    let limits = cx.heights(id, &model, None);
                    (model.frame.vertical(), Some(limits.min), limits.max)
                }
            };
            let most = bases[dimension as usize].or(max.map(|max| max - frame));
            most.map_or(RepeatRoom::AtLeast(min.map_or(Real::ZERO, |min| min - frame)), RepeatRoom::AtMost)
        };
        let rooms = DIMENSIONS.map(room);
        let styles: Vec<_> = items.iter().map(|&item| cx.style(item)).collect();
        let arrangements = cx.terms.explore(|path| {
            let templates = DIMENSIONS.map(|dimension| match (&adopted[dimension as usize], dimension as usize) {
                (Some(adopted), _) => Template::adopted(style, dimension, adopted.count, adopted.names.clone()),
                (None, axis) => {
                    Template::new(style, dimension, cx.repetitions(path, style, dimension, rooms[axis], gaps[axis]))
                }
            });
            let placement = place(&styles, &templates, style.grid_auto_flow, adopted.each_ref().map(Option::is_some));
            Arrangement { templates, placement }
        });
        Grid { cx, id, model, items, bases, gaps, adopted, arrangements }
    }

    fn tracks(&self, arrangement: &Arrangement<'t>, dimension: Dimension, basis: Option<Real<'t>>) -> Tracks<'a, 't> {
        let (axis, Placement { areas, bounds }) = (dimension as usize, &arrangement.placement);
        let template = &arrangement.templates[axis];
        let is_collapsed =
            |line: i32| template.collapsible.contains(&line) && !areas.iter().any(|area| area[axis].contains(&line));
        let tracks =
            bounds[axis].clone().map(|line| self.cx.track(template.size(line), basis, is_collapsed(line))).collect();
        Tracks { cx: self.cx, tracks, gap: self.gaps[axis] }
    }

    /// What an item that is a subgrid adopts in an arrangement, before the tracks have sizes.
    fn adoption(&self, arrangement: &Arrangement<'t>, item: usize) -> [Option<Adopted<'t>>; 2] {
        DIMENSIONS.map(|dimension| {
            let axis = dimension as usize;
            let adopt = |_| {
                Adopted::new(&arrangement.templates[axis], &arrangement.placement.areas[item][axis], self.gaps[axis])
            };
            self.cx.subgrid(self.items[item], dimension).map(adopt)
        })
    }

    fn column_demands(&self, arrangement: &Arrangement<'t>) -> Vec<Demand<'t>> {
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
                    [None, None],
                    self.adoption(arrangement, index),
                );
                demands.extend(inner.pass_up(
                    Dimension::Columns,
                    inner.column_demands(&inner.arrangements.cases()[0].1),
                    span.start,
                ));
            } else if columns.tracks[span.clone()].iter().any(|track| track.is_intrinsic()) {
                let fixed = rows.tracks[across.clone()]
                    .iter()
                    .map(|row| if let tracks::Bound::Fixed(size) = row.max { Some(size.max(row.base)) } else { None });
                let height = fixed.sum::<Option<Real<'t>>>().map(|height| height + rows.gaps(across));
                demands.push(cx.column_demand(item, span, height));
            }
        }
        demands
    }

    fn size_columns(&self, width: Real<'t>) -> Sized<'t> {
        self.arrangements.map(|arrangement| {
            self.adopted_tracks(Dimension::Columns).unwrap_or_else(|| {
                let mut tracks = self.tracks(arrangement, Dimension::Columns, Some(width));
                tracks.size(&self.column_demands(arrangement), Space::Definite(width));
                self.align_tracks(tracks, Dimension::Columns, width)
            })
        })
    }

    /// The demands on the rows in each arrangement, once the columns are sized.
    fn row_demands(&self, columns: &Sized<'t>) -> Vec<Vec<Demand<'t>>> {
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
                let own = inner.row_demands(&inner.size_columns(container.inner.width)).swap_remove(0);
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
                [&mut demand.min_content, &mut demand.max_content, &mut demand.least]
                    .into_iter()
                    .for_each(|size| *size += shims[index]);
                all.push(demand);
            }
        }
        demands
    }

    /// The rows, and the height of the content.
    fn size_rows(&self, container: &Container<'t>, columns: &Sized<'t>) -> (Sized<'t>, Real<'t>) {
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
            let mut tracks = size(self.bases[1]);
            let natural = tracks.length();
            let height = container.height(natural) - container.model.frame.vertical();
            // Once the height is settled, percentages have a basis and flexible tracks have a limit to fill.
            let sizes = || arrangement.placement.bounds[1].clone().map(|line| arrangement.templates[1].size(line));
            let is_percent = |breadth: &Breadth| matches!(breadth, Breadth::Length(length) | Breadth::FitContent(length) if length.has_percent());
            let has_percent_gap = self.cx.style(self.id).row_gap.as_ref().is_some_and(|gap| gap.has_percent());
            if self.bases[1].is_none() && (has_percent_gap || sizes().any(|size| is_percent(&size.min) || is_percent(&size.max))) {
                tracks = size(Some(height));
            } else if self.bases[1].is_none() && height != natural && sizes().any(|size| matches!(size.max, Breadth::Fr(_))) {
                let is_free = height.equals(natural);
                tracks.tracks.iter_mut().zip(size(Some(height)).tracks).for_each(|(track, limited)| track.base = is_free.ite(track.base, limited.base));
            }
            (self.align_tracks(tracks, Dimension::Rows, height), natural)
        });
        (sized.map(|(rows, _)| rows.clone()), sized.merge(|&(_, natural)| natural))
    }

    /// Stretches and spreads tracks in a content box of the given size (section 11.5).
    fn align_tracks(&self, mut tracks: Tracks<'a, 't>, dimension: Dimension, size: Real<'t>) -> Vec<Span<'t>> {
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
            if axis.start == crate::positioned::Edge::Start { spacing.before } else { free - spread - spacing.before };
        let span = |track: &tracks::Track<'t>| {
            let span = Span { start: next, end: next + track.base };
            if !track.is_collapsed {
                next = (span.end + tracks.gap + spacing.between).compact();
            }
            span
        };
        tracks.tracks.iter().map(span).collect()
    }

    fn layout_item(
        &self,
        index: usize,
        input: crate::independent::Input<'t>,
        adopted: [Option<Adopted<'t>>; 2],
    ) -> Laid<'t> {
        let (cx, item) = (self.cx, self.items[index]);
        let Some(children) = DIMENSIONS.into_iter().find_map(|dimension| cx.subgrid(item, dimension)) else {
            return cx.layout(item, input);
        };
        let mut container = cx.container(item, input);
        let spans = |(_, arrangement): &(_, Arrangement<'t>)| {
            self.adoption(arrangement, index).map(|adopted| adopted.map(|adopted| (adopted.count, adopted.names)))
        };
        let grid = Grid::of(cx, &container, children, adopted);
        let cases = self.arrangements.cases();
        if cases.iter().any(|case| spans(case) != spans(&cases[0])) || grid.arrangements.cases().len() > 1 {
            let reason = "a subgrid whose number of tracks changes with the window is not modelled";
            container.doubt = Some(cx.doubt(&reason.into()));
        }
        let content = grid.lay_out(&container, children);
        cx.finish(&container, container.height(content.height), content)
    }
}
