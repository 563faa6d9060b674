//! What the alignment properties come to along one physical axis (CSS Box Alignment 3).

use boxproof_solver::{Rational, Real};
use boxproof_style::{Align, Alignment, Direction};

/// A place along an axis. The start is the left or the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edge {
    Start,
    Centre,
    End,
}

impl Edge {
    /// Where a line of this direction begins.
    pub fn start_of(direction: Direction) -> Edge {
        if direction == Direction::Ltr { Edge::Start } else { Edge::End }
    }

    /// The share of `free` room that goes before something aligned here.
    pub fn share(self, free: Real<'_>) -> Real<'_> {
        match self {
            Edge::Start => Real::ZERO,
            Edge::Centre => free.half(),
            Edge::End => free,
        }
    }

    /// Like [`Edge::share`], but what does not fit stays at `start` and sticks out at the other end.
    pub fn share_safely(self, free: Real<'_>, start: Edge) -> Real<'_> {
        match start {
            _ if self == start => self.share(free),
            Edge::End => self.share(free).min(free),
            Edge::Start | Edge::Centre => self.share(free).non_negative(),
        }
    }

    pub fn opposite(self) -> Edge {
        match self {
            Edge::Start => Edge::End,
            Edge::Centre => Edge::Centre,
            Edge::End => Edge::Start,
        }
    }
}

/// One axis of a container, with the edges that the keywords name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub is_horizontal: bool,
    /// Where `start` is.
    pub start: Edge,
    /// Where `flex-start` is.
    pub flex_start: Edge,
}

/// How free space is spread along an axis.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spacing<'t> {
    /// At the left or the top.
    pub before: Real<'t>,
    pub between: Real<'t>,
}

impl Axis {
    pub const VERTICAL: Axis = Axis { is_horizontal: false, start: Edge::Start, flex_start: Edge::Start };

    pub fn horizontal(direction: Direction) -> Axis {
        Axis { is_horizontal: true, start: Edge::start_of(direction), flex_start: Edge::start_of(direction) }
    }

    pub fn reversed_if(self, reverse: bool) -> Axis {
        Axis { flex_start: if reverse { self.flex_start.opposite() } else { self.flex_start }, ..self }
    }

    /// Where a keyword puts a single box.
    pub fn edge(self, keyword: Align) -> Edge {
        match keyword {
            Align::Center | Align::SpaceAround | Align::SpaceEvenly => Edge::Centre,
            Align::Left if self.is_horizontal => Edge::Start,
            Align::Right if self.is_horizontal => Edge::End,
            Align::Start | Align::SelfStart | Align::Left | Align::Right | Align::Baseline => self.start,
            Align::End | Align::SelfEnd | Align::LastBaseline => self.start.opposite(),
            Align::FlexEnd => self.flex_start.opposite(),
            Align::Auto | Align::Normal | Align::Stretch | Align::FlexStart | Align::SpaceBetween => self.flex_start,
        }
    }

    /// The room before a single box that leaves `free` room.
    pub fn offset(self, alignment: Alignment, free: Real<'_>) -> Real<'_> {
        let edge = self.edge(alignment.keyword);
        if alignment.safe == Some(true) { edge.share_safely(free, self.start) } else { edge.share(free) }
    }

    /// The room before a box and its used margins, of which those that are `auto` take the free room first.
    pub fn place<'t>(self, alignment: Alignment, free: Real<'t>, auto: [bool; 2]) -> Real<'t> {
        match auto {
            [false, false] => self.offset(alignment, free),
            [true, true] => Edge::Centre.share_safely(free, self.start),
            [true, false] => Edge::End.share_safely(free, self.start),
            [false, true] => Edge::Start.share_safely(free, self.start),
        }
    }

    /// Spreads `free` room around `count` items, lines or tracks.
    pub fn spread(self, alignment: Alignment, free: Real<'_>, count: usize) -> Spacing<'_> {
        let count = count as i64;
        let (before, parts) = match alignment.keyword {
            Align::SpaceBetween if count > 1 => (0, 2 * (count - 1)),
            Align::SpaceAround if count > 0 => (1, 2 * count),
            Align::SpaceEvenly => (2, 2 * (count + 1)),
            _ => return Spacing { before: self.offset(alignment, free), between: Real::ZERO },
        };
        let fallback = if alignment.keyword == Align::SpaceBetween { self.flex_start } else { self.start };
        let part = free.non_negative() * Rational::new(1, parts);
        Spacing { before: part * Rational::from(before) + fallback.share(free.min(Real::ZERO)), between: part + part }
    }
}

/// An item's own alignment, or else its container's default.
pub(crate) fn self_alignment(own: Alignment, default: Alignment) -> Alignment {
    if own.keyword == Align::Auto { default } else { own }
}

impl crate::context::Context<'_> {
    /// The `justify-self` of a block in flow, if it makes the block fit its content (section 6.1.1).
    pub fn block_justification(&self, id: crate::tree::BoxId) -> Option<Alignment> {
        let node = &self.tree[id];
        let alignment = self_alignment(node.style.justify_self, self.style(node.parent?).justify_items);
        let is_plain = matches!(alignment.keyword, Align::Auto | Align::Normal | Align::Stretch);
        (!is_plain && node.origin != crate::tree::Origin::Anonymous).then_some(alignment)
    }

    /// `self-start` and `self-end` in the container's terms, for an item whose direction is not the container's.
    pub fn own_alignment(&self, item: crate::tree::BoxId, alignment: Alignment, axis: Axis) -> Alignment {
        let keyword = match alignment.keyword {
            _ if !axis.is_horizontal || Edge::start_of(self.style(item).direction) == axis.start => alignment.keyword,
            Align::SelfStart => Align::End,
            Align::SelfEnd => Align::Start,
            other => other,
        };
        Alignment { keyword, ..alignment }
    }
}
