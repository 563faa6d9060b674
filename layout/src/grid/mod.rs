//! Grid containers (CSS Grid 2).
//!
//! The number of repeated tracks, and with it the placement, changes with the window. Tracks are sized once for each
//! arrangement that occurs, and each item's area is merged into terms, so that items are laid out once.

mod areas;
mod items;
mod passes;
mod placement;
mod subgrid;
mod template;
mod tracks;

use std::ops::Range;

use boxproof_solver::{Outcomes, Real};

use self::placement::{Placement, place};
use self::subgrid::Adopted;
use self::template::{Dimension, RepeatRoom, Template};
use self::tracks::{Space, Tracks};

use crate::context::Context;
use crate::independent::{Container, Content, Laid};
use crate::intrinsic::Extent;
use crate::sizing::{BoxModel, Room};
use crate::tree::BoxId;

const DIMENSIONS: [Dimension; 2] = [Dimension::Columns, Dimension::Rows];

/// A track or an area along one axis, from the start of the content box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    model: &'t BoxModel<'t>,
    items: Vec<BoxId>,
    /// The size of the content box, where it is definite.
    bases: [Option<Real<'t>>; 2],
    gaps: [Real<'t>; 2],
    adopted: [Option<Adopted<'t>>; 2],
    arrangements: Outcomes<'t, Arrangement<'t>>,
}

impl<'t> Context<'t> {
    /// The intrinsic widths of a grid whose limits refer to `room` and whose content box has the given height.
    pub fn grid_widths(&self, id: BoxId, children: &[BoxId], room: Room<'t>, height: Option<Real<'t>>) -> Extent<'t> {
        let grid = Grid::new(self, id, children, self.box_model(id, Real::ZERO), room, [None, height], [None, None]);
        let width = |space| {
            let rows = grid.columns_follow_rows().then(|| grid.first_rows(&grid.size_columns(space, None)));
            grid.with_columns(space, rows.as_ref(), |columns| columns.length()).merge(|&length| length)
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
            Room::MaxContent,
            [Some(container.inner.width), container.definite_height()],
            adopted,
        )
    }

    fn new(
        cx: &'a Context<'t>,
        id: BoxId,
        children: &[BoxId],
        model: &'t BoxModel<'t>,
        outer: Room<'t>,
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
                        size.length().and_then(|_| cx.width_value(id, size, model, outer, None))
                    };
                    (model.frame.horizontal(), size(&style.min_width), size(&style.max_width))
                }
                Dimension::Rows => {
                    let limits = cx.heights(id, model, None);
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
