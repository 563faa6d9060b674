//! Whether a box can be seen: what `overflow`, `clip`, `clip-path` and the window leave of its ink, with scrolling.

use boxproof_layout::style::{ClipPath, Length, Overflow, Position};
use boxproof_layout::{BoxId, Fragment, Rect};
use boxproof_solver::{Cond, Real};

use super::geometry::ink;
use super::{Area, Extent, Group, Instance, Scene, Selection, Span};
use crate::language::filter::FilterId;
use crate::language::formula::{Edge, Kinds, Mark};
use crate::paint::has_style_of_its_own;

/// A sliver of ink no deeper than this is not seen.
const SLIVER: Real<'static> = Real::sixty_fourths(32);
/// Nothing is seen through a hole this small, which is how text is hidden from all but screen readers.
const PINHOLE: Real<'static> = Real::whole(1);

/// The part of the page in which some content can be seen.
#[derive(Clone, Copy, PartialEq)]
pub struct Region<'t> {
    pub area: Area<'t>,
    /// Whether the boxes that clip it can be seen through at all.
    pub open: Cond<'t>,
}

/// What a region is for. That of shown text leaves out the limits that no such text reaches.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Anything,
    ShownText,
}

impl<'t> Region<'t> {
    /// The region within a hole. Along an axis that scrolls, everything past the start can be brought into view.
    fn through(self, hole: Area<'t>, scrolls: [bool; 2], right_to_left: bool) -> Region<'t> {
        let mut open = self.open;
        let mut axis = |outer: Span<'t>, hole: Span<'t>, scrolls, backwards| {
            let Some((low, high)) = hole.low.zip(hole.high) else { return outer };
            open &= (high - low).gt(PINHOLE) & hole.meets(outer, Real::ZERO);
            match (scrolls, backwards) {
                (false, _) => outer.intersection(hole),
                (true, false) => Span { high: None, ..hole },
                (true, true) => Span { low: None, ..hole },
            }
        };
        let x = axis(self.area.x, hole.x, scrolls[0], right_to_left);
        let y = axis(self.area.y, hole.y, scrolls[1], false);
        Region { area: Area { x, y }, open }
    }
}

/// How far a rectangle reaches out of an area.
fn overhang<'t>(rect: Rect<'t>, Area { x, y }: Area<'t>) -> Real<'t> {
    let starts = [(x.low, rect.left), (y.low, rect.top)].map(|(limit, side)| Some(limit? - side));
    let ends = [(x.high, rect.right), (y.high, rect.bottom)].map(|(limit, side)| Some(side - limit?));
    starts.into_iter().chain(ends).flatten().fold(Real::ZERO, Real::max)
}

impl<'t> Scene<'_, 't> {
    /// Whether some of a box's ink can be seen, or scrolled into view.
    pub fn exposed(&self, instance: &'t Instance<'t>) -> Cond<'t> {
        let region = self.region_of(instance);
        if let Some(doubt) = instance.doubt {
            return region.open & self.unknown(doubt).gt(Real::ZERO);
        }
        let Some(ink) = ink(instance.fragment()).filter(|_| !region.open.is_false()) else { return Cond::FALSE };
        let is_box = !instance.kind().meets(Kinds::WORDS | Kinds::LINE);
        let has_size = ink.height().gt(Real::ZERO) & if is_box { ink.width().gt(Real::ZERO) } else { Cond::TRUE };
        if region.area == Area::ALL {
            return region.open & has_size;
        }
        let Rect { left, top, right, bottom } = ink.translated(instance.origin());
        let axis = |low: Real<'t>, high: Real<'t>, limits: Span<'t>| {
            let after = limits.low.map_or(Cond::TRUE, |limit| Cond::any([low.ge(limit), high.gt(limit + SLIVER)]));
            after & limits.high.map_or(Cond::TRUE, |limit| Cond::any([high.le(limit), low.lt(limit - SLIVER)]))
        };
        Cond::all([region.open, has_size, axis(left, right, region.area.x), axis(top, bottom, region.area.y)])
    }

    /// A condition that holds wherever a selected box of the group is exposed.
    pub fn may_be_exposed(&self, group: Group<'t>, selection: Selection) -> Cond<'t> {
        // It is worth asking only about a whole paragraph.
        if group.sample().is_none() && (group.extent != Extent::Content || group.owner.fragment().content.len() < 2) {
            return Cond::TRUE;
        }
        let region = self.region_inside(
            group.owner,
            if selection.filter == FilterId::SHOWN_TEXT { Purpose::ShownText } else { Purpose::Anything },
        );
        if region.area == Area::ALL || region.open.is_false() || selection.filter != FilterId::SHOWN_TEXT {
            return region.open;
        }
        let hull = self.hull(group, selection, Edge::Ink).filter(|_| selection.sound);
        region.open & hull.map_or(Cond::TRUE, |hull| hull.area.meets(region.area, -SLIVER))
    }

    /// A condition that holds wherever a selected box of the group is not exposed.
    pub fn may_be_hidden(&self, group: Group<'t>, selection: Selection) -> Cond<'t> {
        let is_shown_text = |it: &&Fragment| {
            self.passes(it, FilterId::SHOWN_TEXT) && ink(it).is_some_and(|ink| ink.height().gt(Real::ZERO).is_true())
        };
        let is_plain = group.owner.doubt.is_none() && !self.stage.marks.clips_below(group.owner.fragment().source);
        if !is_plain || group.sample().filter(is_shown_text).is_none() {
            return Cond::TRUE;
        }
        let region = self.region_inside(group.owner, Purpose::ShownText);
        let hull = || self.hull(group, Selection { filter: FilterId::SHOWN_TEXT, ..selection }, Edge::Ink);
        let is_within = || hull().map_or(Cond::FALSE, |hull| hull.area.within(region.area, Real::ZERO));
        !(region.open & if region.area == Area::ALL { Cond::TRUE } else { is_within() })
    }

    /// How far the ink of shown text reaches past where it can be seen or scrolled to. It is 0 for other boxes.
    pub fn cropped(&self, instance: &'t Instance<'t>) -> Real<'t> {
        if instance.kind() != Kinds::WORDS || !self.has_mark(instance.fragment(), Mark::Shown) {
            return Real::ZERO;
        }
        if let Some(doubt) = instance.doubt {
            return self.unknown(doubt);
        }
        let ink = ink(instance.fragment()).map(|ink| ink.translated(instance.origin()));
        ink.map_or(Real::ZERO, |ink| overhang(ink, self.region_of(instance).area))
    }

    /// Limits on how far the selected boxes of a group are cropped.
    pub fn cropped_span(&self, group: Group<'t>, selection: Selection) -> Span<'t> {
        let most = || {
            if self.stage.marks.clips_below(group.owner.fragment().source) {
                return None;
            }
            let limits = self.region_inside(group.owner, Purpose::ShownText).area;
            if limits == Area::ALL && selection.sound {
                return Some(Real::ZERO);
            }
            let hull = self.hull(group, Selection { filter: FilterId::SHOWN_TEXT, ..selection }, Edge::Ink);
            hull.map_or(Some(Real::ZERO), |hull| Some(overhang(hull.area.bounded()?, limits)))
        };
        Span { low: selection.sound.then_some(Real::ZERO), high: most() }
    }

    /// Where a box itself can be seen.
    pub fn region_of(&self, instance: &'t Instance<'t>) -> Region<'t> {
        let is_shown_text = instance.kind() == Kinds::WORDS && self.has_mark(instance.fragment(), Mark::Shown);
        self.region(instance, if is_shown_text { Purpose::ShownText } else { Purpose::Anything })
    }

    fn region(&self, instance: &'t Instance<'t>, purpose: Purpose) -> Region<'t> {
        let viewport = Region { area: self.rendering.viewport.into(), open: Cond::TRUE };
        let Some(container) = instance.container else { return Region { area: Area::ALL, ..viewport } };
        if !instance.kind().meets(Kinds::STYLED) {
            return *self.region_inside(container, purpose);
        }
        let is_fixed = container == self.root && self.node(instance).style.position == Position::Fixed;
        let outer = if is_fixed { viewport } else { *self.region_inside(container, purpose) };
        let holes = self.own_clips(instance).into_iter().flatten();
        holes.fold(outer, |region, hole| region.through(hole.translated(instance.origin()).into(), [false; 2], false))
    }

    /// Where the content of a box can be seen.
    fn region_inside(&self, instance: &'t Instance<'t>, purpose: Purpose) -> &'t Region<'t> {
        instance.regions[purpose as usize].get_or_init(|| {
            let (mut region, fragment) = (self.region(instance, purpose), instance.fragment());
            let right_to_left = self.has_mark(fragment, Mark::RightToLeft);
            if instance == self.root {
                let (across, down) = self.stage.tree[BoxId::WINDOW].overflow;
                let scrolls = [across, down].map(|overflow| !matches!(overflow, Overflow::Hidden | Overflow::Clip));
                region = region.through(self.rendering.viewport.into(), scrolls, right_to_left);
            } else if let Some(hole) = self.overflow_clip(fragment).filter(|_| instance.doubt.is_none()) {
                region = region.through(hole.translated(instance.origin()), self.scrolls(fragment), right_to_left);
            }
            if purpose == Purpose::ShownText && region.area != Area::ALL && instance.kind() == Kinds::BLOCK {
                region.area = self.limits_that_matter(instance, region.area);
            }
            let outer = instance.container.and_then(|container| container.regions[purpose as usize].get());
            outer.copied().filter(|&outer| *outer == region).unwrap_or_else(|| self.bump.alloc(region))
        })
    }

    fn limits_that_matter(&self, instance: &'t Instance<'t>, limits: Area<'t>) -> Area<'t> {
        let selection = Selection { filter: FilterId::SHOWN_TEXT, sound: true };
        let Some(hull) = self.hull(Group::tree(instance), selection, Edge::Ink) else { return limits };
        limits.zip(hull.area, |limits, text| {
            let is_reached = |limit| !text.within(limit, Real::ZERO).is_true();
            Span {
                low: limits.low.filter(|_| is_reached(Span { high: None, ..limits })),
                high: limits.high.filter(|_| is_reached(Span { low: None, ..limits })),
            }
        })
    }

    /// What `clip` and `clip-path: inset()` cut a box and its content to, from its corner.
    fn own_clips(&self, instance: &Instance<'t>) -> [Option<Rect<'t>>; 2] {
        let (node, fragment) = (self.node(instance), instance.fragment());
        if !has_style_of_its_own(node) || instance.doubt.is_some() {
            return [None; 2];
        }
        let resolve = |length: &Length, basis| self.rendering.lengths().resolve(length, basis);
        let clip = node.style.clip.as_ref().filter(|_| node.is_absolute()).map(|sides| {
            let side = |length: &Option<Length>, auto| length.as_ref().map_or(auto, |it| resolve(it, Real::ZERO));
            let (left, top) = (side(&sides.left, Real::ZERO), side(&sides.top, Real::ZERO));
            Rect { left, top, right: side(&sides.right, fragment.width), bottom: side(&sides.bottom, fragment.height) }
        });
        let ClipPath::Inset(sides) = &node.style.clip_path else { return [clip, None] };
        let (width, height) = (fragment.width, fragment.height);
        let (left, top) = (resolve(&sides.left, width), resolve(&sides.top, height));
        let (right, bottom) = (width - resolve(&sides.right, width), height - resolve(&sides.bottom, height));
        [clip, Some(Rect { left, top, right, bottom })]
    }
}
