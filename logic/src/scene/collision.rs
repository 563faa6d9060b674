//! Whether the glyphs of two texts can be seen to overlap.

use boxproof_layout::{Kind, Offset, Rect};
use boxproof_solver::{Cond, Focus, Real};
use rustc_hash::FxHashMap;

use super::geometry::trimmed;
use super::{Area, Around, Group, Instance, Scene, Selection, Span};
use crate::language::formula::{Edge, Kinds};

/// Glyphs that reach no further than this into each other do not collide.
pub const DEPTH: Real<'static> = Real::sixty_fourths(32);

/// One glyph's ink from the corner of its text, and whether clipping leaves any of it.
struct Glyph<'t> {
    ink: Rect<'t>,
    is_left: Cond<'t>,
    /// Numbers that the ink stays between, across and down.
    reach: [(f64, f64); 2],
}

impl<'t> Scene<'_, 't> {
    pub fn collide(&self, a: &'t Instance<'t>, b: &'t Instance<'t>, focus: &Focus) -> Cond<'t> {
        if a.kind() != Kinds::WORDS || b.kind() != Kinds::WORDS {
            return Cond::FALSE;
        }
        if let Some(doubt) = a.doubt.or(b.doubt) {
            return self.unknown(doubt).gt(Real::ZERO);
        }
        let inks = [a, b].map(|text| Area::from(self.nominal_rect(text, Edge::Ink)));
        let near = if a == b { Cond::FALSE } else { inks[0].meets_in(inks[1], DEPTH, focus) };
        let shift = b.origin() - a.origin();
        // Glyph by glyph, a distance that may be anything says nothing more.
        let is_free = |distance: Real| distance.unknown().is_some() && distance.bounds().1.is_infinite();
        if near.is_false() || is_free(shift.x) || is_free(shift.y) {
            return near;
        }
        if !self.may_hold(Cond::all([near, a.guard, b.guard])) {
            return Cond::FALSE;
        }
        let depth = a.common_depth(b) + 1;
        let touching = touch(&self.glyphs(a, depth), &self.glyphs(b, depth), shift);
        if touching.is_false() {
            return touching;
        }
        Cond::all([touching, self.region_of(a).open, self.region_of(b).open, !self.screened(a, b, depth)])
    }

    /// A condition that holds wherever a selected box of one group collides with one of the other.
    pub fn may_collide(&self, a: (Group<'t>, Selection), b: (Group<'t>, Selection), focus: &Focus) -> Cond<'t> {
        if self.are_parted([a, b].map(|(group, selection)| (group, selection, Around::SEEN_INK))) {
            return Cond::FALSE;
        }
        let Some(first) = self.seen_ink(a.0, a.1) else { return Cond::FALSE };
        if a == b {
            return Cond::from(!first.apart);
        }
        self.seen_ink(b.0, b.1).map_or(Cond::FALSE, |second| first.area.meets_in(second.area, DEPTH, focus))
    }

    /// The glyphs of a text as they are seen while the boxes from `depth` inwards are not scrolled.
    fn glyphs(&self, instance: &'t Instance<'t>, depth: u32) -> Vec<Glyph<'t>> {
        let Kind::Text(text) = instance.fragment().kind else { return Vec::new() };
        let own = instance.containers().take_while(|above| above.depth >= depth);
        let scrollers =
            own.filter(|above| above.kind() == Kinds::BLOCK && self.scrolls(above.fragment()) != [false; 2]);
        let ports = scrollers.flat_map(|it| [self.nominal_rect(it, Edge::Padding).into(), self.region_of(it).area]);
        let clip = ports.fold(self.region_of(instance).area, |clip, port| clip.zip(port, Span::intersection));
        let clip = clip.translated(Offset::default() - instance.origin());
        let glyph = |ink: Rect<'t>| {
            let whole = trimmed(ink, instance.fragment().width);
            let ink = Area::from(whole).zip(clip, Span::intersection).bounded()?;
            let is_left = Area::from(whole).meets(clip, Real::ZERO);
            let reach = [(whole.left, whole.right), (whole.top, whole.bottom)]
                .map(|(low, high)| (low.bounds().0, high.bounds().1));
            (!is_left.is_false()).then_some(Glyph { ink, is_left, reach })
        };
        self.rendering.glyphs(text).into_iter().filter_map(glyph).collect()
    }

    /// Whether the upper text lies on an opaque background that hides the lower one.
    fn screened(&self, a: &'t Instance<'t>, b: &'t Instance<'t>, depth: u32) -> Cond<'t> {
        let rank = |instance: &Instance| self.stage.order().rank(instance.fragment().source);
        let (lower, upper) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        let own = upper.containers().take_while(|above| above.depth >= depth);
        let screens = own.filter(|above| above.kind().meets(Kinds::STYLED) && rank(above) > rank(lower));
        let ink = Area::from(self.nominal_rect(upper, Edge::Ink));
        let opaque = screens.filter(|screen| self.stage.is_opaque(screen.fragment().source));
        Cond::any(opaque.map(|screen| ink.within(self.nominal_rect(screen, Edge::Border).into(), DEPTH)))
    }
}

/// Whether a glyph of `first` overlaps one of `second`, whose text is `shift` away.
///
/// Each pair overlaps for a rectangle of shifts. Those of equal height are merged before they become conditions.
fn touch<'t>(first: &[Glyph<'t>], second: &[Glyph<'t>], shift: Offset<'t>) -> Cond<'t> {
    let ranges = [shift.x.tight_bounds(), shift.y.tight_bounds()];
    let mut second: Vec<_> = second.iter().collect();
    second.sort_by(|a, b| a.reach[0].0.total_cmp(&b.reach[0].0));
    let widest = second.iter().map(|glyph| glyph.reach[0].1 - glyph.reach[0].0).fold(0.0, f64::max);
    let mut rows = FxHashMap::<_, (Cond, Vec<_>)>::default();
    let mut heights = FxHashMap::default();
    for a in first {
        let start = second.partition_point(|b| b.reach[0].0 + widest + ranges[0].1 < a.reach[0].0);
        let beside = second[start..].iter().take_while(|b| b.reach[0].0 + ranges[0].0 <= a.reach[0].1);
        for b in
            beside.filter(|b| b.reach[1].0 + ranges[1].0 < a.reach[1].1 && a.reach[1].0 < b.reach[1].1 + ranges[1].1)
        {
            let ends = (a.ink.top - b.ink.bottom + DEPTH, a.ink.bottom - b.ink.top - DEPTH);
            let level = *heights.entry((ends.0.term(), ends.1.term())).or_insert_with(|| between(shift.y, ends));
            let level = level & a.is_left & b.is_left;
            if !level.is_false() {
                rows.entry(level.formula())
                    .or_insert((level, Vec::new()))
                    .1
                    .push((a.ink.left - b.ink.right + DEPTH, a.ink.right - b.ink.left - DEPTH));
            }
        }
    }
    Cond::any(
        rows.into_values()
            .map(|(level, shifts)| level & Cond::any(merged(shifts).into_iter().map(|ends| between(shift.x, ends)))),
    )
}

fn between<'t>(value: Real<'t>, (low, high): (Real<'t>, Real<'t>)) -> Cond<'t> {
    value.gt(low) & value.lt(high)
}

/// The same open intervals, with those that always overlap made one.
fn merged<'t>(mut intervals: Vec<(Real<'t>, Real<'t>)>) -> Vec<(Real<'t>, Real<'t>)> {
    intervals.sort_by_cached_key(|(low, _)| (low.bounds().0 * 4096.0) as i64);
    intervals.dedup_by(|next, run| {
        let joins = run.0.le(next.0).is_true() && next.0.lt(run.1).is_true();
        if joins {
            run.1 = run.1.max(next.1);
        }
        joins
    });
    intervals
}
