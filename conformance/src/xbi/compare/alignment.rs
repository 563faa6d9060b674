//! The edges of an alignment graph: how a box lies in its parent, and beside a sibling, in each of two browsers.
//!
//! A relation differs only if it clearly holds in one browser and is clearly broken in the other. Nothing flips
//! because of a few pixels.

use crate::xbi::Rect;

/// A relation holds within so many pixels, and is broken beyond so many.
pub(super) const HOLDS: f64 = 2.0;
pub(super) const BROKEN: f64 = 10.0;
/// A box with a side no longer than this is too small to matter.
pub(super) const SMALLEST_SIDE: f64 = 5.0;
/// Sizes differ if the lesser is under this share of the greater.
const SIZE_RATIO: f64 = 0.75;
const EDGES: [[&str; 2]; 2] = [["left", "right"], ["top", "bottom"]];

/// An element that both browsers show.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// Its index on the first side.
    pub index: usize,
    pub rects: [Rect; 2],
    /// The box around what can be seen of it.
    pub inks: [Rect; 2],
    /// Whether its edges can be seen.
    pub has_edges: bool,
    /// Whether text or a native control lies within, and so may give it another size.
    pub is_elastic: bool,
    pub is_native: bool,
    /// Whether it is the page itself.
    pub is_root: bool,
}

impl Placed {
    /// How far its two sizes are apart on an axis.
    pub fn growth(&self, axis: usize) -> f64 {
        (self.rects[0].size(axis) - self.rects[1].size(axis)).abs()
    }
}

pub(super) fn is_large(rect: Rect) -> bool {
    (0..2).all(|axis| rect.size(axis) > SMALLEST_SIDE)
}

/// A relation that holds on one side only.
pub(super) struct Breach {
    pub side: usize,
    pub relation: String,
}

/// The side on which a measure is nil, if it is clearly not on the other.
fn nil_only_in(measures: [f64; 2]) -> Option<usize> {
    (0..2).find(|&side| measures[side] <= HOLDS && measures[1 - side] > BROKEN)
}

/// On each side, the room before and after a child.
fn gaps(child: &Placed, parent: &Placed, axis: usize) -> [[f64; 2]; 2] {
    [0, 1].map(|side| {
        let (inner, outer) = (child.rects[side], parent.rects[side]);
        [inner.start(axis) - outer.start(axis), outer.end(axis) - inner.end(axis)]
    })
}

pub(super) fn containment(child: &Placed, parent: &Placed) -> Option<Breach> {
    let along = |axis| overflow(child, parent, axis).or_else(|| anchoring(child, parent, axis));
    (0..2).find_map(|axis| along(axis).or_else(|| size(child, axis)))
}

fn overflow(child: &Placed, parent: &Placed, axis: usize) -> Option<Breach> {
    let gaps = gaps(child, parent, axis);
    // If a container has no edges, only a change in the child shows. A page just gets longer.
    let has_changed = (gaps[0][0] - gaps[1][0]).abs().max(child.growth(axis)) > BROKEN;
    let end_shows = parent.has_edges || (child.has_edges && has_changed && !(parent.is_root && axis == 1));
    (0..2).filter(|&edge| edge == 0 || end_shows).find_map(|edge| {
        let side = 1 - nil_only_in(gaps.map(|gaps| -gaps[edge]))?;
        Some(Breach { side, relation: format!("sticks out at the {} of its container", EDGES[axis][edge]) })
    })
}

/// A box that is at the start, end or centre of its parent on one side, and has kept its distance to none of them.
pub(super) fn anchoring(child: &Placed, parent: &Placed, axis: usize) -> Option<Breach> {
    if axis == 1 && parent.growth(1) > BROKEN {
        return None;
    }
    let tolerance = (child.rects[0].size(axis).min(child.rects[1].size(axis)) / 3.0).max(BROKEN);
    let anchors = gaps(child, parent, axis).map(|[start, end]| [start, end, (start - end) / 2.0]);
    let held = anchors.map(|anchors| anchors.iter().position(|offset| offset.abs() <= tolerance));
    if held[0] == held[1] || (0..3).any(|anchor| (anchors[0][anchor] - anchors[1][anchor]).abs() <= tolerance) {
        return None;
    }
    let (side, anchor) = (0..2).find_map(|side| Some((side, held[side]?)))?;
    let place = EDGES[axis].get(anchor).unwrap_or(&["centre", "middle"][axis]);
    Some(Breach { side, relation: format!("is at the {place} of its container") })
}

fn size(child: &Placed, axis: usize) -> Option<Breach> {
    if !child.has_edges || child.is_native || (axis == 1 && child.is_elastic) {
        return None;
    }
    let sizes = child.rects.map(|rect| rect.size(axis));
    let side = (0..2).find(|&side| sizes[1 - side] < (sizes[side] * SIZE_RATIO).min(sizes[side] - BROKEN))?;
    Some(Breach { side, relation: format!("is much {}", ["wider", "taller"][axis]) })
}

/// Whether two boxes that are apart on the other side lie well on each other on this one. Text flows around floats,
/// so a box without edges must lie wholly within the other.
pub(super) fn collision(under: &Placed, over: &Placed, side: usize) -> Option<Breach> {
    let depth = |side: usize, axis| under.rects[side].common_length(over.rects[side], axis);
    let least =
        |placed: &Placed, axis| placed.rects[side].size(axis) / if placed.has_edges { 3.0 } else { 1.0 } - HOLDS;
    let is_deep = |axis| match (under.has_edges, over.has_edges) {
        (true, false) => depth(side, axis) >= least(over, axis),
        (false, true) => depth(side, axis) >= least(under, axis),
        _ => depth(side, axis) >= least(under, axis).min(least(over, axis)),
    };
    let collides = (0..2).all(|axis| depth(side, axis) > BROKEN && is_deep(axis));
    (collides && (0..2).any(|axis| depth(1 - side, axis) <= HOLDS))
        .then(|| Breach { side, relation: "overlaps".to_owned() })
}

/// How `second` lies to `first`. The relation is to be followed by the name of `first`.
pub(super) fn siblings(first: &Placed, second: &Placed) -> Option<Breach> {
    const ORDERS: [&str; 4] = ["is below", "is above", "is right of", "is left of"];
    if first.is_native || second.is_native {
        return None;
    }
    // How far each order is from holding.
    let lacks = [0, 1].map(|side| {
        let (a, b) = (first.rects[side], second.rects[side]);
        [a.end(1) - b.start(1), b.end(1) - a.start(1), a.end(0) - b.start(0), b.end(0) - a.start(0)]
    });
    let Some(shared) = (0..4).find(|&order| lacks.iter().all(|lacks| lacks[order] <= BROKEN)) else {
        let holding = lacks.map(|lacks| lacks.iter().position(|lack| *lack <= HOLDS));
        return match holding {
            [None, None] => None,
            [Some(_), Some(order)] => Some(Breach { side: 1, relation: ORDERS[order].to_owned() }),
            _ => {
                let side = usize::from(holding[1].is_none());
                first.inks[side].overlaps(second.inks[side]).then(|| Breach { side, relation: "overlaps".to_owned() })
            }
        };
    };
    // Boxes in a column line up on the x axis, and those in a row on the y axis.
    let axis = shared / 2;
    // One may also leave the row or column altogether.
    let breadth = [first, second].iter().flat_map(|it| it.rects).map(|rect| rect.size(axis)).fold(f64::MAX, f64::min);
    for order in [2 - 2 * axis, 3 - 2 * axis] {
        if let Some(side) =
            nil_only_in(lacks.map(|lacks| lacks[order])).filter(|side| lacks[1 - side][order] >= breadth)
        {
            return Some(Breach { side, relation: ORDERS[order].to_owned() });
        }
    }
    let offsets = |edge: fn(Rect, usize) -> f64| {
        [0, 1].map(|side| (edge(first.rects[side], axis) - edge(second.rects[side], axis)).abs())
    };
    let (starts, ends) = (offsets(Rect::start), offsets(Rect::end));
    let is_fixed = |placed: &Placed| placed.has_edges && (axis == 0 || !placed.is_elastic);
    let ends_show = is_fixed(first) && is_fixed(second);
    let centres = offsets(|rect, axis| rect.start(axis) + rect.size(axis) / 2.0);
    if !ends_show && [centres, ends].iter().any(|offsets| offsets.iter().all(|offset| *offset <= HOLDS)) {
        return None;
    }
    let end = || nil_only_in(ends).filter(|_| ends_show).map(|side| (side, 1));
    let (side, edge) = nil_only_in(starts).map(|side| (side, 0)).or_else(end)?;
    Some(Breach { side, relation: format!("lines up at the {} with", EDGES[axis][edge]) })
}
