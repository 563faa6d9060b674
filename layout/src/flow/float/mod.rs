//! The floats of one block formatting context: where each goes, and the room that they leave (CSS 2.1, section 9.5).

pub(crate) mod proof;
mod zone;

use std::cell::Cell;

use boxproof_solver::{Cond, Path, Real};
use boxproof_style::{Clear, Sides};

pub(crate) use self::zone::Side;
use self::zone::{Corner, ExclusionZone, Request, Spot};
use crate::context::Context;
use crate::fragment::Offset;
use crate::independent::Laid;
use crate::lengths::TOLERANCE;
use crate::sizing::{AutoWidth, ContainingBlock};
use crate::tree::BoxId;

/// An inset that reaches into no container.
const OUT_OF_THE_WAY: Real<'static> = Real::whole(-(1 << 24));

/// A float that has been laid out. Its size does not depend on where it goes.
#[derive(Clone, Copy)]
pub(crate) struct PreparedFloat<'t> {
    pub laid: Laid<'t>,
    pub margin: Sides<Real<'t>>,
    pub side: Side,
    /// The side at which the lines of its container begin.
    start: Side,
    clear: Clear,
    /// Of the margin box.
    pub width: Real<'t>,
    height: Real<'t>,
}

impl<'t> PreparedFloat<'t> {
    /// The corner of the border box, from that of the margin box.
    pub fn corner(&self) -> Offset<'t> {
        Offset { x: self.margin.left, y: self.margin.top }
    }

    /// The float as content sees it, when its margin box is `at` in a container of the given width.
    pub fn obstacle(&self, at: Offset<'t>, room: Real<'t>) -> Obstacle<'t> {
        let inset = if self.side == Side::Left { at.x + self.width } else { room - at.x };
        // A float without width is in the way of nothing but clearance.
        let inset = self.width.gt(Real::ZERO).ite(inset, OUT_OF_THE_WAY);
        Obstacle { side: self.side, top: at.y, bottom: at.y + self.height, inset }
    }
}

impl<'t> Context<'t> {
    pub fn prepare_float(&self, id: BoxId, containing: ContainingBlock<'t>) -> PreparedFloat<'t> {
        let (style, model) = (self.style(id), self.box_model(id, containing.width));
        let laid = self.layout(id, self.input(id, model, containing, AutoWidth::Fit));
        let (width, height) =
            (laid.width + model.horizontal_margins(), (laid.height + model.vertical_margins()).non_negative());
        let start = Side::start_of(self.direction(self.tree.block_around(id)));
        PreparedFloat {
            laid,
            margin: model.margin,
            side: Side::of(style.float),
            start,
            clear: style.clear,
            width,
            height,
        }
    }
}

/// A float's margin box, seen from a point on the left edge of some container's content box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle<'t> {
    pub side: Side,
    pub top: Real<'t>,
    pub bottom: Real<'t>,
    /// How far it reaches into the container from its side.
    pub inset: Real<'t>,
}

impl<'t> Obstacle<'t> {
    /// A float of the formatting context as seen from `origin` in a container of width `room`.
    pub fn seen_from(&self, origin: Offset<'t>, room: Real<'t>) -> Obstacle<'t> {
        let inset = self.inset + if self.side == Side::Left { -origin.x } else { origin.x + room };
        Obstacle { side: self.side, top: self.top - origin.y, bottom: self.bottom - origin.y, inset }
    }
}

/// The room that floats leave over some stretch of a container's height.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Band<'t> {
    /// How far floats reach in from the left and from the right.
    pub left: Real<'t>,
    pub right: Real<'t>,
    /// Where the first of them ends, if there is any.
    pub ends: Option<Real<'t>>,
}

impl<'t> Band<'t> {
    /// The band from `y` down by `height`.
    pub fn at(path: &mut Path<'t>, obstacles: &[Obstacle<'t>], y: Real<'t>, height: Real<'t>) -> Band<'t> {
        let mut band = Band::default();
        for float in obstacles {
            let is_beside = path.lt(y, float.bottom) && (path.le(float.top, y) || path.lt(float.top, y + height));
            if !is_beside || path.le(float.inset, Real::ZERO) {
                continue;
            }
            let inset = if float.side == Side::Left { &mut band.left } else { &mut band.right };
            if path.lt(*inset, float.inset) {
                *inset = float.inset;
            }
            band.ends = Some(band.ends.filter(|&end| path.le(end, float.bottom)).unwrap_or(float.bottom));
        }
        band
    }

    /// The band in a container whose lines begin at `start`. Where floats leave less than no room, it is a point at
    /// the edge of those on that side.
    pub fn within(mut self, path: &mut Path<'t>, width: Real<'t>, start: Side) -> Band<'t> {
        if self.ends.is_some() && path.lt(width, self.left + self.right) {
            match start {
                Side::Left => self.right = width - self.left,
                Side::Right => self.left = width - self.right,
            }
            self.ends = self.ends.filter(|_| path.lt(Real::ZERO, self.left) || path.lt(Real::ZERO, self.right));
        }
        self
    }

    /// What is left of a container's width.
    pub fn room(&self, width: Real<'t>) -> Real<'t> {
        width - self.left - self.right
    }

    /// Whether not even a box without width can go at `y`. In Chromium that is so between floats that overlap, and
    /// beside a float that sticks out of its container if a float of the other side comes further down.
    pub fn is_closed(&self, path: &mut Path<'t>, obstacles: &[Obstacle<'t>], y: Real<'t>, width: Real<'t>) -> bool {
        let overlap =
            !self.left.is_zero() && !self.right.is_zero() && path.lt(width + TOLERANCE, self.left + self.right);
        overlap
            || obstacles.iter().any(|float| {
                let facing = if float.side == Side::Left { self.right } else { self.left };
                !facing.is_zero()
                    && path.lt(width + TOLERANCE, facing)
                    && path.lt(y, float.top)
                    && path.lt(Real::ZERO, float.inset)
            })
    }

    pub fn has_insets_of(&self, other: &Band<'t>) -> bool {
        (self.left, self.right) == (other.left, other.right)
    }
}

/// What placing the next float depends on. Positions are in the formatting context.
#[derive(Clone, Default)]
pub(crate) struct Placer<'t> {
    zone: ExclusionZone<'t>,
    /// The bottom of the lowest float on each side.
    lowest: [Option<Real<'t>>; 2],
}

impl<'t> Placer<'t> {
    /// The highest that a box with this `clear` may start.
    pub fn clearance(&self, clear: Clear) -> Option<Real<'t>> {
        Side::cleared_by(clear).filter_map(|side| self.lowest[side as usize]).reduce(Real::max)
    }

    /// The highest that a float may start, however narrow it is.
    pub fn highest(&self, float: &PreparedFloat<'t>) -> Option<Real<'t>> {
        self.clearance(float.clear).into_iter().chain(self.zone.floor).reduce(Real::max)
    }

    /// The corner of a float's margin box in a container of width `room` at `origin`, no higher than `y`.
    pub fn place(&self, float: &PreparedFloat<'t>, origin: Offset<'t>, room: Real<'t>, y: Real<'t>) -> Offset<'t> {
        let ceiling = self.clearance(float.clear).into_iter().fold(origin.y + y, Real::max);
        let request = Request { side: float.side, width: float.width, walls: [origin.x, -(origin.x + room)], ceiling };
        let mut spot = self.zone.place(&request);
        let (has_room, end) = (room.gt(Real::ZERO), float.start.other());
        if !has_room.is_true() && !self.zone.corners[end as usize].is_empty() {
            // Floats at the end side take nothing from a container without width.
            let mut zone = self.zone.clone();
            zone.corners[end as usize].clear();
            let other = zone.place(&request);
            spot = Spot { start: has_room.ite(spot.start, other.start), top: has_room.ite(spot.top, other.top) };
        }
        let has_width = float.width.gt(Real::ZERO);
        if float.side == end && !has_width.is_true() {
            // Where there is less than no room, it lies against the floats of the other side.
            let facing = self.zone.edge(float.start, request.walls[float.start as usize], spot.top);
            spot.start = has_width.ite(spot.start, spot.start.min(-facing));
        }
        let x = if float.side == Side::Left { spot.start } else { -spot.start - float.width };
        Offset { x, y: spot.top } - origin
    }

    pub fn add(&mut self, float: &PreparedFloat<'t>, origin: Offset<'t>, at: Offset<'t>) -> Obstacle<'t> {
        let placed = float.obstacle(origin + at, Real::ZERO);
        let bottom = placed.bottom;
        // In right-to-left text, the floats that wait for the end of a line are placed last first.
        let floor =
            self.zone.floor.filter(|_| float.start == Side::Right).map_or(placed.top, |floor| floor.max(placed.top));
        self.zone.add(float.side, floor.compact(), Corner { edge: placed.inset, bottom });
        let lowest = &mut self.lowest[float.side as usize];
        *lowest = Some(lowest.map_or(bottom, |lowest| lowest.max(bottom)));
        placed
    }
}

pub(crate) struct Floats<'t> {
    pub placer: Placer<'t>,
    /// Every float, with the lowest bottom among it and those before it. Lines, unlike floats, may lie above the
    /// floor of the zone, so they need the floats that it has forgotten.
    placed: Vec<(Obstacle<'t>, Real<'t>)>,
    /// A height below which so many of the first floats have all ended.
    passed: Cell<Option<(Real<'t>, usize)>>,
    /// Whether a float on each side lies among margins that are still collapsing with those above it.
    pub adjoining: [Cond<'t>; 2],
    /// The clearance of the blocks around the current one, which it may not rise above either.
    pub ceiling: Option<Real<'t>>,
    /// The most registers that the zone has needed.
    pub registers: [usize; 2],
}

impl Default for Floats<'_> {
    fn default() -> Self {
        Floats {
            placer: Placer::default(),
            placed: Vec::new(),
            passed: Cell::new(None),
            adjoining: [Cond::FALSE; 2],
            ceiling: None,
            registers: [0; 2],
        }
    }
}

impl<'t> Floats<'t> {
    pub fn clearance(&self, clear: Clear) -> Option<Real<'t>> {
        self.placer.clearance(clear)
    }

    pub fn place(&self, float: &PreparedFloat<'t>, origin: Offset<'t>, room: Real<'t>, y: Real<'t>) -> Offset<'t> {
        self.placer.place(float, origin, room, y)
    }

    pub fn add(&mut self, float: &PreparedFloat<'t>, origin: Offset<'t>, at: Offset<'t>, at_top: Cond<'t>) {
        let placed = self.placer.add(float, origin, at);
        self.placed.push((placed, self.clearance(Clear::Both).unwrap_or(placed.bottom)));
        self.adjoining[float.side as usize] |= at_top;
        self.registers = self.placer.zone.registers(self.registers);
    }

    /// The floats that may be in the way at or below `origin` in a container of width `room`, seen from there.
    pub fn obstacles(&self, origin: Offset<'t>, room: Real<'t>) -> Vec<Obstacle<'t>> {
        let ended = self.passed.get().filter(|&(y, _)| y.le(origin.y).is_true()).map_or(0, |(_, count)| count);
        let live = self.placed[ended..].iter().rev().take_while(|(_, lowest)| !lowest.le(origin.y).is_true()).count();
        let first = self.placed.len() - live;
        self.passed.set((first > 0).then_some((origin.y, first)));
        let seen = self.placed[first..].iter().map(|(float, _)| float.seen_from(origin, room));
        seen.filter(|float| !float.inset.le(Real::ZERO).is_true() && !float.bottom.le(Real::ZERO).is_true()).collect()
    }
}
