//! The exclusion zone: all that placing a float needs to know of the earlier ones (CSS 2.1, section 9.5.1).
//!
//! It is a floor, which no later float starts above, and a few *registers* per side, each holding the outer corner
//! of a float that may still be in the way. A new corner reuses the first register that it covers, and one is added
//! only if at some window size none is covered. The code has no branch on a term, so `proof` can run it on
//! variables.

use boxproof_solver::{Cond, Real};
use boxproof_style::{Clear, Direction, Float};
use smallvec::SmallVec;

use crate::lengths::TOLERANCE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    pub fn of(float: Float) -> Side {
        if float == Float::Right { Side::Right } else { Side::Left }
    }

    /// Where lines of this direction begin.
    pub fn start_of(direction: Direction) -> Side {
        if direction == Direction::Ltr { Side::Left } else { Side::Right }
    }

    pub fn cleared_by(clear: Clear) -> impl Iterator<Item = Side> {
        let left = matches!(clear, Clear::Left | Clear::Both).then_some(Side::Left);
        left.into_iter().chain(matches!(clear, Clear::Right | Clear::Both).then_some(Side::Right))
    }

    pub fn other(self) -> Side {
        if self == Side::Left { Side::Right } else { Side::Left }
    }
}

/// The lower inner corner of a float's margin box.
///
/// Horizontal positions count inwards from the float's own side: x for a left float and −x for a right one. Both
/// sides then share their code, and the room between two edges is minus their sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner<'t> {
    pub edge: Real<'t>,
    pub bottom: Real<'t>,
}

/// A float that is looking for its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'t> {
    pub side: Side,
    /// Of the margin box.
    pub width: Real<'t>,
    /// The left and right edges of its containing block, each counted inwards from its side.
    pub walls: [Real<'t>; 2],
    /// The highest that it may start.
    pub ceiling: Real<'t>,
}

/// Where a float's margin box goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot<'t> {
    /// Its outer edge, counted inwards from its side.
    pub start: Real<'t>,
    pub top: Real<'t>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ExclusionZone<'t> {
    pub floor: Option<Real<'t>>,
    pub corners: [SmallVec<[Corner<'t>; 2]>; 2],
}

fn innermost<'c, 't: 'c>(corners: impl Iterator<Item = &'c Corner<'t>>, wall: Real<'t>, y: Real<'t>) -> Real<'t> {
    corners.map(|corner| corner.bottom.gt(y).ite(corner.edge, wall)).fold(wall, Real::max)
}

impl<'t> ExclusionZone<'t> {
    /// The highest, and then the outermost, place for a float. There is more room the lower one goes, so the float
    /// starts at the lowest point where a corner, or a pair of facing corners, stops being in its way.
    pub fn place(&self, request: &Request<'t>) -> Spot<'t> {
        let Request { side, width, walls, ceiling } = *request;
        let (own, facing) = (side as usize, side.other() as usize);
        let highest = self.floor.map_or(ceiling, |floor| floor.max(ceiling));
        // In Chromium a float without width fits even where there is less than no room.
        let is_tight = |a: Real<'t>, b: Real<'t>| (a + b + width).gt(TOLERANCE) & width.gt(Real::ZERO);
        let intruding = |side: usize| -> SmallVec<[_; 4]> {
            let all = self.corners[side]
                .iter()
                .map(|&corner| (corner, corner.edge.gt(walls[side]) & corner.bottom.gt(highest)));
            all.filter(|(_, intrudes)| !intrudes.is_false()).collect()
        };
        let (near, far) = (intruding(own), intruding(facing));
        let mut top = highest;
        let mut stay_below = |blocked: Cond<'t>, y: Real<'t>| top = top.max(blocked.ite(y, highest));
        for &(corner, intrudes) in &far {
            stay_below(intrudes & is_tight(walls[own], corner.edge), corner.bottom);
        }
        for &(corner, intrudes) in &near {
            stay_below(intrudes & is_tight(corner.edge, walls[facing]), corner.bottom);
            for &(other, also) in &far {
                stay_below(intrudes & also & is_tight(corner.edge, other.edge), corner.bottom.min(other.bottom));
            }
        }
        Spot { start: innermost(near.iter().map(|(corner, _)| corner), walls[own], top), top }
    }

    /// How far in a wall and the floats of its side reach at a height that is not above the floor.
    pub fn edge(&self, side: Side, wall: Real<'t>, y: Real<'t>) -> Real<'t> {
        innermost(self.corners[side as usize].iter(), wall, y)
    }

    /// Takes in a float that starts at `top`, which is not above the floor.
    pub fn add(&mut self, side: Side, top: Real<'t>, new: Corner<'t>) {
        self.floor = Some(top);
        let mut stored = Cond::FALSE;
        for corner in &mut self.corners[side as usize] {
            let is_free = corner.bottom.le(top) | (corner.bottom.le(new.bottom) & corner.edge.le(new.edge));
            let takes = is_free & !stored;
            // A register that is free and not taken ends at the floor, where it is in no one's way.
            let bottom = takes.ite(new.bottom, is_free.ite(top, corner.bottom));
            *corner = Corner { edge: takes.ite(new.edge, corner.edge), bottom };
            stored |= is_free;
        }
        if !stored.is_true() {
            self.corners[side as usize].push(Corner { edge: new.edge, bottom: stored.ite(top, new.bottom) });
        }
        self.corners.iter_mut().for_each(|corners| corners.retain(|corner| !corner.bottom.le(top).is_true()));
    }

    /// The most registers on each side, between this zone and `so_far`.
    pub fn registers(&self, so_far: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|side| so_far[side].max(self.corners[side].len()))
    }
}
