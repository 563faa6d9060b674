//! The rectangle around the boxes of a group.

use boxproof_layout::{Child, Fragment, Offset};
use boxproof_solver::{Cond, Real, Scope, Var};

use super::collision::DEPTH;
use super::fold::{Fold, Folded};
use super::summaries::sixty_fourths;
use super::{Area, Extent, Group, Scene, Selection, Span};
use crate::language::formula::Edge;

/// Content that never reaches further than this out of its block is summarized by the block's own edge.
const MOST_OVERHANG: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Hull<'t> {
    pub area: Area<'t>,
    /// Whether it is known that the ink of no two of the boxes collides.
    pub apart: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Around(Edge);

impl<'t> Fold<'t> for Around {
    type Value = Hull<'t>;

    fn memo<'s>(scene: &'s Scene<'_, 't>) -> &'s Folded<Around, Hull<'t>> {
        &scene.hulls
    }

    fn own(self, scene: &Scene<'_, 't>, child: &Child<'t>, doubt: Option<Var>) -> Hull<'t> {
        if doubt.is_some() {
            return Hull { area: Area::ALL, apart: false };
        }
        let area = Area::from(scene.local_rect(child, self.0));
        // Negative margins can turn a margin box inside out.
        let upright = || area.zip(area, |span, _| span.union(span.reversed()));
        Hull { area: if self.0 == Edge::Margin { upright() } else { area }, apart: self.0 == Edge::Ink }
    }

    fn join(self, a: Hull<'t>, b: Hull<'t>) -> Hull<'t> {
        Hull {
            area: a.area.zip(b.area, Span::union),
            apart: a.apart && b.apart && a.area.meets(b.area, DEPTH).is_false(),
        }
    }

    fn choose(self, scene: &Scene<'_, 't>, cases: &[(Cond<'t>, Option<Hull<'t>>)]) -> Option<Hull<'t>> {
        let some = cases.iter().find_map(|case| case.1)?;
        let ends = |end: fn(&Area<'t>) -> Option<Real<'t>>| -> Option<Vec<_>> {
            cases.iter().map(|(when, hull)| Some((*when, end(&hull.as_ref().unwrap_or(&some).area)?))).collect()
        };
        // The start of a paragraph hardly differs between breakings, so the least one will do.
        let least = |ends: Vec<(Cond<'t>, Real<'t>)>| {
            if ends.iter().all(|(_, end)| end.scope() == Scope::None) {
                ends.iter().fold(ends[0].1, |least, &(_, end)| least.min(end))
            } else {
                scene.terms.select(ends)
            }
        };
        let span =
            |low, high| Span { low: ends(low).map(least), high: ends(high).map(|ends| scene.terms.select(ends)) };
        let area = Area { x: span(|it| it.x.low, |it| it.x.high), y: span(|it| it.y.low, |it| it.y.high) };
        Some(Hull { area, apart: cases.iter().filter_map(|case| case.1).all(|hull| hull.apart) })
    }

    fn translated(self, hull: Hull<'t>, by: Offset<'t>) -> Hull<'t> {
        Hull { area: hull.area.translated(by), ..hull }
    }

    fn enclose(self, scene: &Scene<'_, 't>, fragment: &Fragment<'t>, inside: Hull<'t>) -> Hull<'t> {
        let mut area = inside.area.zip(fragment.border_box().into(), |inside, own| Span {
            low: inside.low.zip(own.low).map(|(inside, own)| snapped(inside, own, false)),
            high: inside.high.zip(own.high).map(|(inside, own)| snapped(inside, own, true)),
        });
        match (self.0, scene.overflow_clip(fragment)) {
            (Edge::Clipped, Some(clip)) => area = area.zip(clip, Span::clamped),
            // Scrolling can bring ink to any part of the box.
            (Edge::Ink, _) if scene.scrolls(fragment) != [false; 2] => {
                area = area.zip(fragment.border_box().into(), Span::union);
            }
            _ => {}
        }
        Hull { area, ..inside }
    }
}

/// An edge of a block's content as the block's own edge plus a constant, where little is lost by that.
/// Hulls further up then join without new terms.
fn snapped<'t>(inside: Real<'t>, own: Real<'t>, is_end: bool) -> Real<'t> {
    if inside.scope() == Scope::None || inside.term().node() == own.term().node() {
        return inside;
    }
    let (low, high) = (inside - own).tight_bounds();
    let overhang = if is_end { high } else { -low };
    match sixty_fourths((overhang * 64.0).ceil()).filter(|_| overhang <= MOST_OVERHANG) {
        Some(overhang) if is_end => own + overhang,
        Some(overhang) => own - overhang,
        None => inside,
    }
}

impl<'t> Scene<'_, 't> {
    /// The hull of the selected boxes on the page, if there are any. Only the boxes within the group clip it.
    pub fn hull(&self, group: Group<'t>, selection: Selection, edge: Edge) -> Option<Hull<'t>> {
        let hull = self.fold(Around(edge), group, selection)?;
        Some(Hull { area: hull.area.translated(group.owner.origin()), ..hull })
    }

    /// An area in a group, as the `overflow` of the boxes around the group leaves it, from `depth` inwards.
    pub fn clipped(&self, area: Area<'t>, group: Group<'t>, depth: u32) -> Area<'t> {
        let around = group.owner.containers().skip(usize::from(matches!(group.extent, Extent::Own | Extent::Tree)));
        let sound = around.take_while(|above| above.depth >= depth).filter(|above| above.doubt.is_none());
        let clips = sound.filter_map(|above| Some(self.overflow_clip(above.fragment())?.translated(above.origin())));
        clips.fold(area, |area, clip| area.zip(clip, Span::clamped))
    }
}
