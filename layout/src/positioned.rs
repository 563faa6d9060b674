//! Absolutely positioned boxes (CSS Positioned Layout 3, section 4).

use boxproof_solver::Real;
use boxproof_style::{Align, Alignment, Direction, Length, Sides};

use crate::alignment::Edge;
use crate::context::Context;
use crate::fragment::{Child, Offset, Rect};
use crate::independent::{Height, Input};
use crate::sizing::{AutoWidth, ContainingBlock, Limits, Room};
use crate::tree::{BoxId, Contents};

/// Where a box would be if it were in flow: a point, and which part of its margin box lies there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StaticPosition<'t> {
    pub origin: Offset<'t>,
    pub horizontal: Edge,
    pub vertical: Edge,
}

/// An absolutely positioned box on its way up to its containing block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Absolute<'t> {
    pub id: BoxId,
    pub position: StaticPosition<'t>,
    /// Its containing block, if that is not the padding box of a fragment but an inline box or a grid area.
    pub containing: Option<Rect<'t>>,
}

impl<'t> Absolute<'t> {
    pub fn translated(&self, by: Offset<'t>) -> Absolute<'t> {
        let position = StaticPosition { origin: self.position.origin + by, ..self.position };
        Absolute { id: self.id, position, containing: self.containing.map(|rect| rect.translated(by)) }
    }
}

/// The inset-modified containing block along one axis.
struct Span<'t> {
    start: Real<'t>,
    size: Real<'t>,
    /// Where the box goes if it does not fill the span.
    edge: Edge,
    /// Whether neither inset is `auto`.
    pinned: bool,
    /// Whether an `auto` size fills the span.
    stretches: bool,
    /// For a box that is aligned between two insets: the edges that it stays within if it can, and the one that wins.
    bounds: Option<([Real<'t>; 2], Edge)>,
}

impl<'t> Span<'t> {
    fn new(
        (low, high): (Real<'t>, Real<'t>),
        insets: (Option<Real<'t>>, Option<Real<'t>>),
        (at, edge): (Real<'t>, Edge),
        start: Edge,
        alignment: Alignment,
    ) -> Span<'t> {
        let (from, to, edge) = match (insets, edge) {
            ((Some(before), Some(after)), _) => {
                let edge = match alignment.keyword {
                    Align::Center => Edge::Centre,
                    Align::End | Align::FlexEnd | Align::SelfEnd => start.opposite(),
                    Align::Left => Edge::Start,
                    Align::Right => Edge::End,
                    _ => start,
                };
                (low + before, high - after, edge)
            }
            ((Some(before), None), _) => (low + before, high, Edge::Start),
            ((None, Some(after)), _) => (low, high - after, Edge::End),
            ((None, None), Edge::Start) => (at, high, edge),
            ((None, None), Edge::End) => (low, at, edge),
            ((None, None), Edge::Centre) => {
                let reach = (at - low).min(high - at);
                (at - reach, at + reach, edge)
            }
        };
        let pinned = insets.0.is_some() && insets.1.is_some();
        let stretches = pinned && matches!(alignment.keyword, Align::Auto | Align::Normal | Align::Stretch);
        let bounds = (pinned && !stretches && alignment.safe.is_none())
            .then(|| ([low.min(from), high.max(to).max(from)], start));
        // Insets that cross leave a point, and not less.
        let overlap = if pinned { (from - to).non_negative() } else { Real::ZERO };
        Span { start: from - edge.share(overlap), size: to - from + overlap, edge, pinned, stretches, bounds }
    }

    fn narrow_to(&mut self, most: Real<'t>) {
        let excess = (self.size - most).non_negative();
        (self.start, self.size) = (self.start + self.edge.share(excess), self.size - excess);
    }

    /// The used margins of a box of this size, and where its border box starts. Where `auto` margins would be
    /// negative, the one at `keep` stays zero.
    fn place(&self, size: Real<'t>, margins: [Real<'t>; 2], auto: [bool; 2], keep: Edge) -> (Real<'t>, [Real<'t>; 2]) {
        let free = self.size - size - margins[0] - margins[1];
        let before = match (auto, keep) {
            _ if !self.pinned || auto == [false; 2] => {
                let (start, outer) = (self.start + self.edge.share(free), self.size - free);
                let start = match self.bounds {
                    Some(([low, high], Edge::End)) => start.max(low).min(high - outer),
                    Some(([low, high], _)) => start.min(high - outer).max(low),
                    None => start,
                };
                return (start + margins[0], margins);
            }
            ([true, true], Edge::Start) => free.half().non_negative(),
            ([true, true], Edge::Centre) => free.half(),
            ([true, true], Edge::End) => free.half().min(free),
            ([true, false], _) => free,
            ([false, _], _) => Real::ZERO,
        };
        (self.start + before + margins[0], [margins[0] + before, margins[1] + free - before])
    }
}

impl<'t> Context<'t> {
    /// Lays out and places a box in its containing block. Fixed boxes inside it are added to `absolutes`.
    pub fn layout_absolute(
        &self,
        absolute: &Absolute<'t>,
        block: Rect<'t>,
        direction: Direction,
        absolutes: &mut Vec<Absolute<'t>>,
    ) -> Child<'t> {
        let Absolute { id, position, .. } = *absolute;
        let (node, style) = (&self.tree[id], self.style(id));
        let (block_width, block_height) = (block.width().non_negative(), block.height().non_negative());
        let containing = ContainingBlock { width: block_width, height: Some(block_height) };
        let model = self.box_model(id, block_width);
        let inset = |length: &Option<Length>, basis| length.as_ref().map(|length| self.resolve(length, basis));
        let start = Edge::start_of(direction);
        let mut across = Span::new(
            (block.left, block.right),
            (inset(&style.inset.left, block_width), inset(&style.inset.right, block_width)),
            (position.origin.x, position.horizontal),
            start,
            style.justify_self,
        );
        let mut down = Span::new(
            (block.top, block.bottom),
            (inset(&style.inset.top, block_height), inset(&style.inset.bottom, block_height)),
            (position.origin.y, position.vertical),
            Edge::Start,
            style.align_self,
        );

        if matches!(node.contents, Contents::Table(_)) {
            // CSS Tables 3, section 3.11: negative insets give a table no more room.
            across.narrow_to(block_width);
            down.narrow_to(block_height);
        }

        let has_own_size =
            matches!(node.contents, Contents::Replaced(crate::tree::Replaced::Image(..)) | Contents::Table(_));
        let has_ratio = self.aspect_ratio(id, &model.frame).is_some();
        let mut heights = self.heights(id, model, containing.height);
        let width_is_known = across.stretches || style.width != boxproof_style::Size::Auto;
        let stretched = style.height == boxproof_style::Size::Auto
            && down.stretches
            && !has_own_size
            && !(has_ratio && width_is_known);
        if stretched {
            heights = Limits { preferred: Some(down.size - model.vertical_margins()), ..heights };
        }
        let room = Room::Definite { basis: block_width, available: across.size - model.horizontal_margins() };
        let auto = if across.stretches && !has_own_size { AutoWidth::Stretch } else { AutoWidth::Fit };
        let width = self.width_in(id, model, room, &heights, containing.height, auto);
        let imposed = heights.definite().filter(|_| stretched);
        let height = imposed.map_or(Height::Styled, |height| Height::Imposed { height, definite: true });
        let laid = self.layout(id, Input { containing, width, height });

        let (margin, is_auto) = (model.margin, style.margin.map(Option::is_none));
        let (x, [left, right]) =
            across.place(laid.width, [margin.left, margin.right], [is_auto.left, is_auto.right], start);
        let (y, [top, bottom]) =
            down.place(laid.height, [margin.top, margin.bottom], [is_auto.top, is_auto.bottom], Edge::Centre);
        Child {
            margin: self.sides(Sides { top, right, bottom, left }),
            ..self.place(&laid, Offset { x, y }, absolutes)
        }
    }
}
