//! The rectangle around the boxes of a group.

use std::cell::Cell;

use boxproof_layout::{Child, Fragment, Offset, Rect};
use boxproof_solver::{Cond, Real, Scope};

use super::collision::DEPTH;

use super::summaries::sixty_fourths;
use super::{Area, Extent, Fold, Folded, Group, Instance, List, Sample, Scene, Selection, Span, Summaries};
use crate::language::filter::FilterId;
use crate::language::formula::{Edge, Kinds};

/// Content that never reaches further than this out of its block is summarized by the block's own edge.
const MOST_OVERHANG: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Hull<'t> {
    pub area: Area<'t>,
    /// Whether it is known that the ink of no two of the boxes collides.
    pub apart: bool,
}

pub type LatestArea<'t> = Cell<Option<((Group<'t>, Selection, Edge), Area<'t>)>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Around {
    edge: Edge,
    /// Whether ink that `overflow` hides is left out.
    seen: bool,
}

impl Hull<'_> {
    const ANYWHERE: Hull<'static> = Hull { area: Area::ALL, apart: false };
}

impl Around {
    pub const BORDERS: Around = Around::new(Edge::Border);
    pub const SEEN_INK: Around = Around { edge: Edge::Ink, seen: true };

    pub const fn new(edge: Edge) -> Around {
        Around { edge, seen: false }
    }

    #[inline]
    pub(super) fn rect<'t>(self, scene: &Scene<'_, 't>, child: &Child<'t>) -> Rect<'t> {
        let rect = scene.local_rect(child, self.edge);
        // Negative margins can turn a margin box inside out.
        let inverse = || Rect { left: rect.right, top: rect.bottom, right: rect.left, bottom: rect.top };
        if self.edge == Edge::Margin { rect.union(&inverse()) } else { rect }
    }

    pub(super) fn tells_apart(self) -> bool {
        self.edge == Edge::Ink
    }
}

impl<'t> Fold<'t> for Around {
    type Value = Hull<'t>;

    fn known<'s>(summaries: &'s Summaries<'t>) -> &'s Folded<'t, Around, Hull<'t>> {
        &summaries.hulls
    }

    fn plainest(self, scene: &Scene<'_, 't>, group: Group<'t>) -> Around {
        let fragment = group.owner.fragment();
        let clips = || {
            scene.stage.marks.clips_below(fragment.source)
                || (group.extent == Extent::Tree && scene.overflow_clip(fragment).is_some())
        };
        Around { seen: self.seen && !scene.is_in_paragraph(group) && clips(), ..self }
    }

    fn own(self, scene: &Scene<'_, 't>, instance: &'t Instance<'t>) -> Hull<'t> {
        match instance.doubt {
            Some(_) => Hull::ANYWHERE,
            None => Hull { area: self.rect(scene, instance.child).into(), apart: self.tells_apart() },
        }
    }

    fn lines(
        self,
        scene: &Scene<'_, 't>,
        block: &'t Instance<'t>,
        _: &[Sample<'t>],
        selection: Selection,
    ) -> Option<Hull<'t>> {
        if block.doubt.is_some() { Some(Hull::ANYWHERE) } else { self.of_lines(scene, block, selection) }
    }

    fn in_paragraph(self, scene: &Scene<'_, 't>, block: &'t Instance<'t>, selection: Selection) -> Option<Hull<'t>> {
        if block.doubt.is_some() {
            return None;
        }
        let has_hoisted = scene.hoisted_of(block).is_some_and(|hoisted| scene.has(hoisted, selection));
        let has_lines = scene.stage.program.filters[selection.filter].kinds.meets(Kinds::LINE);
        match self.edge {
            _ if has_hoisted => self.of_lines_and_hoisted(scene, block, selection),
            Edge::Ink | Edge::Margin => None,
            _ if has_lines => None,
            // From outside the block, one hull of all that is in the lines serves every filter.
            _ => scene.fold(
                Around::BORDERS,
                Group { owner: block, extent: Extent::Content },
                Selection { filter: FilterId::IN_LINES, sound: false },
            ),
        }
    }

    fn of_list(
        self,
        scene: &Scene<'_, 't>,
        owner: &'t Instance<'t>,
        list: List,
        selection: Selection,
    ) -> Option<Hull<'t>> {
        scene.tiled_hull(owner, list, self, selection)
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

    fn translated(self, hull: Hull<'t>, by: impl FnOnce() -> Offset<'t>) -> Hull<'t> {
        Hull { area: hull.area.translated(by()), ..hull }
    }

    fn enclose(self, scene: &Scene<'_, 't>, fragment: &Fragment<'t>, inside: Hull<'t>) -> Option<Hull<'t>> {
        let mut area = inside.area.zip(fragment.border_box().into(), |inside, own| Span {
            low: inside.low.zip(own.low).map(|(inside, own)| snapped(inside, own, false)),
            high: inside.high.zip(own.high).map(|(inside, own)| snapped(inside, own, true)),
        });
        match (self.edge, scene.overflow_clip(fragment)) {
            (Edge::Clipped, Some(clip)) => area = area.zip(clip, Span::clamped),
            // Scrolling can bring ink to any part of the box.
            (Edge::Ink, _) if scene.scrolls(fragment) != [false; 2] => {
                area = area.zip(fragment.border_box().into(), Span::union);
            }
            (Edge::Ink, Some(clip)) if self.seen => {
                let is_closed = |hole: Span<'t>| hole.meets(hole, Real::ZERO).is_false();
                if is_closed(clip.x) || is_closed(clip.y) {
                    return None;
                }
                area = area.zip(clip, Span::clamped);
            }
            _ => {}
        }
        Some(Hull { area, ..inside })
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
        if let Some(area) = self.area_of_tiles(group).filter(|_| edge == Edge::Border) {
            return Some(Hull { area, apart: false });
        }
        // What clips a listed box is not in its group.
        let group = if edge == Edge::Clipped || group.sample().is_some() { group.widened() } else { group };
        let hull = self.fold(Around::new(edge), group, selection)?;
        Some(Hull { area: hull.area.translated(group.owner.origin()), ..hull })
    }

    /// The hull of as much of their ink as the boxes within the group let through.
    pub(super) fn seen_ink(&self, group: Group<'t>, selection: Selection) -> Option<Hull<'t>> {
        let hull = self.fold(Around::SEEN_INK, group, selection)?;
        Some(Hull { area: hull.area.translated(group.owner.origin()), ..hull })
    }

    /// Where the sides of one kind of rectangle of the selected boxes can be.
    pub fn area(&self, group: Group<'t>, selection: Selection, edge: Edge) -> Area<'t> {
        // A formula asks for several sides in a row.
        let latest = &self.latest_areas[usize::from(edge == Edge::Clipped)];
        match latest.get() {
            Some((key, area)) if key == (group, selection, edge) => area,
            _ => {
                let hull = self.hull(group, selection, edge).map(|hull| hull.area);
                let area =
                    hull.map_or(Area::ALL, |it| if edge == Edge::Clipped { self.clipped(it, group, 0) } else { it });
                latest.set(Some(((group, selection, edge), area)));
                area
            }
        }
    }

    /// An area in a group, as the `overflow` of the boxes around the group leaves it, from `depth` inwards.
    pub fn clipped(&self, area: Area<'t>, group: Group<'t>, depth: u32) -> Area<'t> {
        let is_outside = matches!(group.extent, Extent::Own | Extent::Tree);
        let innermost = if is_outside { group.owner.clipper } else { self.clipper_inside(group.owner) };
        let around = std::iter::successors(innermost, |above| above.clipper).take_while(|above| above.depth >= depth);
        let clips = around.filter_map(|above| Some(self.overflow_clip(above.fragment())?.translated(above.origin())));
        clips.fold(area, |area, clip| area.zip(clip, Span::clamped))
    }
}
