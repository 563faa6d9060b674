//! How deep two border boxes reach into each other.

use boxproof_layout::Rect;
use boxproof_solver::Real;

use super::tiling::SLACK;
use super::{Area, Around, Extent, Group, Instance, Scene, Selection, Span};
use crate::language::formula::Edge;

/// The lesser side of what two rectangles share. It is negative if they are apart.
fn depth<'t>(a: Area<'t>, b: Area<'t>) -> Option<Real<'t>> {
    let side = |a: Span<'t>, b| {
        let Span { low, high } = a.intersection(b);
        Some(high? - low?)
    };
    [side(a.x, b.x), side(a.y, b.y)].into_iter().flatten().reduce(Real::min)
}

impl<'t> Scene<'_, 't> {
    /// The depth of the overlap of two boxes: 0 if they are apart, or are one box.
    pub fn overlap(&self, a: &'t Instance<'t>, b: &'t Instance<'t>) -> Real<'t> {
        match a.doubt.or(b.doubt) {
            _ if a == b => Real::ZERO,
            Some(doubt) => self.unknown(doubt),
            None => {
                let [a, b] = self.side_by_side(a, b).map(Area::from);
                self.overlap_of(a, b).unwrap_or_default()
            }
        }
    }

    /// Limits on the overlap of a selected box of one group with one of the other.
    pub fn overlap_span(&self, a: (Group<'t>, Selection), b: (Group<'t>, Selection)) -> Span<'t> {
        let most = || match a.0.extent {
            Extent::Listed(boxes) if a.0 == b.0 => self.are_tiled(boxes).then_some(SLACK),
            _ if a.0 == b.0 => None,
            _ if self.are_parted([a, b].map(|(group, selection)| (group, selection, Around::BORDERS))) => {
                Some(SLACK + SLACK + SLACK)
            }
            _ => self.overlap_of(self.hull(a.0, a.1, Edge::Border)?.area, self.hull(b.0, b.1, Edge::Border)?.area),
        };
        Span { low: None, high: most() }
    }

    fn overlap_of(&self, a: Area<'t>, b: Area<'t>) -> Option<Real<'t>> {
        if a.meets(b, Real::ZERO).is_false() { Some(Real::ZERO) } else { depth(a, b).map(Real::non_negative) }
    }

    /// The border boxes of two boxes, from one corner.
    fn side_by_side(&self, a: &Instance<'t>, b: &Instance<'t>) -> [Rect<'t>; 2] {
        [a, b].map(|it| if a.container == b.container { it.child.rect() } else { self.nominal_rect(it, Edge::Border) })
    }

    fn are_tiled(&self, boxes: &[&'t Instance<'t>]) -> bool {
        let Instance { container, list, .. } = *boxes[0];
        let is_one_list = boxes.iter().all(|it| it.container == container);
        if is_one_list
            && boxes.iter().all(|it| it.list == list)
            && container.and_then(|it| self.tiling(it, list)).is_some()
        {
            return true;
        }
        let placed = boxes.iter().map(|&it| (it, if is_one_list { it.child.offset } else { it.origin() }));
        self.tile(&placed.collect::<Vec<_>>()).is_some()
    }
}
