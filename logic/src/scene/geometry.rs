//! The rectangles and the measures of one box.

use boxproof_layout::style::{Overflow, Sides};
use boxproof_layout::{Child, Fragment, Kind, Offset, Rect, Text};
use boxproof_solver::{Real, Var};

use super::{Area, Group, Instance, Scene, Span};
use crate::language::formula::{Edge, Measure, Side};

/// Calls `visit` with each text at or within a line or an inline box, and with its corner.
pub fn for_each_text<'t>(
    fragment: &Fragment<'t>,
    at: Offset<'t>,
    visit: &mut impl FnMut(&Fragment<'t>, &Text<'t>, Offset<'t>),
) {
    match fragment.kind {
        Kind::Text(text) => visit(fragment, text, at),
        Kind::Line | Kind::Inline => {
            let children = fragment.content.iter().flat_map(|case| case.children);
            children.for_each(|child| for_each_text(child.fragment, at + child.offset, visit));
        }
        _ => {}
    }
}

/// Ink without what leans out at the sides of its text, where it is meant to nest with its neighbours.
pub fn trimmed<'t>(ink: Rect<'t>, width: Real<'t>) -> Rect<'t> {
    let clamp = |x: Real<'t>| x.min(width).non_negative();
    Rect { left: clamp(ink.left), right: clamp(ink.right), ..ink }
}

/// The rectangle around the glyphs of a text or a line, or the border box of anything else.
pub fn ink<'t>(fragment: &Fragment<'t>) -> Option<Rect<'t>> {
    match fragment.kind {
        Kind::Text(text) => text.ink.map(|ink| trimmed(ink, fragment.width)),
        Kind::Line => {
            let mut all: Option<Rect> = None;
            for_each_text(fragment, Offset::default(), &mut |text, _, at| {
                let Some(own) = ink(text).map(|own| own.translated(at)) else { return };
                all = Some(all.map_or(own, |all| all.union(&own)));
            });
            all
        }
        _ => Some(fragment.border_box()),
    }
}

impl<'t> Scene<'_, 't> {
    /// One of a box's rectangles, from its own corner and without clipping.
    pub fn local_rect(&self, child: &Child<'t>, edge: Edge) -> Rect<'t> {
        let (fragment, border) = (child.fragment, child.fragment.border_box());
        if let Kind::Window = fragment.kind {
            let is_whole = !matches!(edge, Edge::Padding | Edge::Content);
            self.read_whole_width.set(self.read_whole_width.get() || is_whole);
            return if is_whole { border } else { self.rendering.viewport };
        }
        match edge {
            Edge::Margin => border.inset(&Sides::map(child.margin, |&margin| -margin)),
            Edge::Border | Edge::Clipped => border,
            Edge::Padding => border.inset(&fragment.frame.border),
            Edge::Content => border.inset(&fragment.frame.total()),
            Edge::Ink => ink(fragment).unwrap_or_default(),
        }
    }

    /// One of a box's rectangles on the page, as layout has it even if it is in doubt.
    pub fn nominal_rect(&self, instance: &Instance<'t>, edge: Edge) -> Rect<'t> {
        self.local_rect(instance.child, edge).translated(instance.origin())
    }

    /// The coordinate of one side of a box.
    pub fn side(&self, instance: &'t Instance<'t>, side: Side, edge: Edge) -> Real<'t> {
        let value = instance.doubt.map(|doubt| self.unknown(doubt)).unwrap_or_else(|| {
            let rect = if edge == Edge::Clipped {
                instance.fragment().overflow_box()
            } else {
                self.local_rect(instance.child, edge)
            };
            let origin = instance.origin();
            match side {
                Side::Top => origin.y + rect.top,
                Side::Right => origin.x + rect.right,
                Side::Bottom => origin.y + rect.bottom,
                Side::Left => origin.x + rect.left,
            }
        });
        if edge != Edge::Clipped {
            return value;
        }
        let point = Span::point(value);
        let clipped = match side {
            Side::Left | Side::Right => self.clipped(Area { x: point, ..Area::ALL }, Group::own(instance), 0).x,
            Side::Top | Side::Bottom => self.clipped(Area { y: point, ..Area::ALL }, Group::own(instance), 0).y,
        };
        clipped.low.unwrap_or(value)
    }

    pub fn measure(&self, instance: &Instance<'t>, measure: Measure) -> Real<'t> {
        let doubt = self.measure_doubt(instance.fragment(), instance.doubt, measure);
        doubt.map_or_else(|| self.nominal_measure(instance.child, measure), |doubt| self.unknown(doubt))
    }

    /// The doubt about a fragment, if it extends to this measure.
    pub(super) fn measure_doubt(&self, fragment: &Fragment, doubt: Option<Var>, measure: Measure) -> Option<Var> {
        doubt.filter(|_| {
            measure != Measure::FontSize
                || matches!(fragment.kind, Kind::Line)
                || self.stage.marks.may_be_resized(fragment.source)
        })
    }

    pub(super) fn nominal_measure(&self, child: &Child<'t>, measure: Measure) -> Real<'t> {
        let fragment = child.fragment;
        let over_texts = |step: fn(Real<'t>, &Text<'t>) -> Real<'t>| {
            let mut total = Real::ZERO;
            for_each_text(fragment, Offset::default(), &mut |_, text, _| total = step(total, text));
            total
        };
        match (measure, fragment.kind) {
            (Measure::Width(Edge::Border), Kind::Block | Kind::Text(_)) => fragment.width,
            (Measure::Height(Edge::Border), _) => fragment.height,
            (Measure::Width(edge), _) => self.local_rect(child, edge).width(),
            (Measure::Height(edge), _) => self.local_rect(child, edge).height(),
            (Measure::Characters, _) => over_texts(|sum, text| sum + Real::whole(text.characters as i32)),
            (Measure::FontSize, Kind::Text(text)) => text.font_size,
            (Measure::FontSize, Kind::Line) => {
                over_texts(|most, text| text.ink.map_or(most, |_| most.max(text.font_size)))
            }
            (Measure::FontSize, _) => {
                self.rendering.lengths().resolve(&self.stage.tree[fragment.source].style.font_size, Real::ZERO)
            }
        }
    }

    /// Whether `overflow` or paint containment cuts a block's content across, and down.
    pub(super) fn clipped_axes(&self, fragment: &Fragment<'t>) -> [bool; 2] {
        if !matches!(fragment.kind, Kind::Block) {
            return [false; 2];
        }
        let node = &self.stage.tree[fragment.source];
        let contained = node.style.containment().paint;
        [node.overflow.0, node.overflow.1].map(|overflow| contained || overflow != Overflow::Visible)
    }

    /// What they cut it to, from its corner.
    pub fn overflow_clip(&self, fragment: &Fragment<'t>) -> Option<Area<'t>> {
        let [across, down] = self.clipped_axes(fragment);
        (across || down).then(|| {
            let padding = Area::from(fragment.border_box().inset(&fragment.frame.border));
            Area { x: if across { padding.x } else { Span::ALL }, y: if down { padding.y } else { Span::ALL } }
        })
    }

    /// Whether a person can scroll a block across, and down.
    pub(super) fn scrolls(&self, fragment: &Fragment) -> [bool; 2] {
        let (across, down) = self.stage.tree[fragment.source].overflow;
        [across, down].map(|overflow| matches!(overflow, Overflow::Auto | Overflow::Scroll))
    }
}
