//! Ranges and rectangles of terms whose ends may be missing, which means that there is no limit.

use boxproof_layout::{Offset, Rect};
use boxproof_solver::{Cond, Focus, Real};

/// The numbers from `low` to `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span<'t> {
    pub low: Option<Real<'t>>,
    pub high: Option<Real<'t>>,
}

/// The greater or lesser of two ends. It is given up if they differ by something that layout does not model,
/// which keeps such terms small.
#[inline]
fn outer<'t>(a: Option<Real<'t>>, b: Option<Real<'t>>, pick: fn(Real<'t>, Real<'t>) -> Real<'t>) -> Option<Real<'t>> {
    let (a, b) = (a?, b?);
    if a.term().node() != b.term().node() && a.unknown().or(b.unknown()).is_some() {
        let (low, high) = (a - b).bounds();
        if low.is_infinite() && high.is_infinite() {
            return None;
        }
    }
    Some(pick(a, b))
}

#[inline]
fn inner<'t>(a: Option<Real<'t>>, b: Option<Real<'t>>, pick: fn(Real<'t>, Real<'t>) -> Real<'t>) -> Option<Real<'t>> {
    a.zip(b).map(|(a, b)| pick(a, b)).or(a).or(b)
}

impl<'t> Span<'t> {
    pub const ALL: Span<'static> = Span { low: None, high: None };

    #[inline]
    pub fn new(low: Real<'t>, high: Real<'t>) -> Span<'t> {
        Span { low: Some(low), high: Some(high) }
    }

    #[inline]
    pub fn point(value: Real<'t>) -> Span<'t> {
        Span::new(value, value)
    }

    #[inline]
    pub fn map(self, change: impl Fn(Real<'t>) -> Real<'t>) -> Span<'t> {
        let low = self.low.map(&change);
        Span { low, high: if self.low == self.high { low } else { self.high.map(change) } }
    }

    /// Applies an operation that grows with both of its operands.
    #[inline]
    pub fn combine(self, other: Span<'t>, operation: fn(Real<'t>, Real<'t>) -> Real<'t>) -> Span<'t> {
        let apply = |a: Option<Real<'t>>, b| a.zip(b).map(|(a, b)| operation(a, b));
        let low = apply(self.low, other.low);
        Span {
            low,
            high: if self.low == self.high && other.low == other.high { low } else { apply(self.high, other.high) },
        }
    }

    pub fn reversed(self) -> Span<'t> {
        Span { low: self.high, high: self.low }
    }

    #[inline]
    pub fn union(self, other: Span<'t>) -> Span<'t> {
        Span { low: outer(self.low, other.low, Real::min), high: outer(self.high, other.high, Real::max) }
    }

    pub fn intersection(self, other: Span<'t>) -> Span<'t> {
        Span { low: inner(self.low, other.low, Real::max), high: inner(self.high, other.high, Real::min) }
    }

    /// Each end moved to the nearest point of `limits`.
    pub fn clamped(self, limits: Span<'t>) -> Span<'t> {
        let clamp = |end: Real<'t>| {
            let raised = limits.low.map_or(end, |low| end.max(low));
            limits.high.map_or(raised, |high| raised.min(high))
        };
        Span { low: self.low.map(clamp).or(limits.low), high: self.high.map(clamp).or(limits.high) }
    }

    /// Whether each reaches more than `depth` into the other.
    pub fn meets(self, other: Span<'t>, depth: Real<'t>) -> Cond<'t> {
        self.meets_in(other, depth, &Focus::default())
    }

    #[inline]
    fn meets_in(self, other: Span<'t>, depth: Real<'t>, focus: &Focus) -> Cond<'t> {
        let reaches = |(high, low): (Option<Real<'t>>, Option<Real<'t>>)| {
            high.zip(low).map_or(Cond::TRUE, |(high, low)| focus.lt(low + depth, high))
        };
        let first = reaches((self.high, other.low));
        if first.is_false() { first } else { first & reaches((other.high, self.low)) }
    }

    /// Whether it lies within `outer`, or reaches at most `slack` out of it.
    pub fn within(self, outer: Span<'t>, slack: Real<'t>) -> Cond<'t> {
        let low = outer.low.map_or(Cond::TRUE, |limit| self.low.map_or(Cond::FALSE, |low| low.ge(limit - slack)));
        if low.is_false() {
            return low;
        }
        low & outer.high.map_or(Cond::TRUE, |limit| self.high.map_or(Cond::FALSE, |high| high.le(limit + slack)))
    }
}

/// A rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area<'t> {
    pub x: Span<'t>,
    pub y: Span<'t>,
}

impl<'t> From<Rect<'t>> for Area<'t> {
    #[inline]
    fn from(rect: Rect<'t>) -> Area<'t> {
        Area { x: Span::new(rect.left, rect.right), y: Span::new(rect.top, rect.bottom) }
    }
}

impl<'t> Area<'t> {
    pub const ALL: Area<'static> = Area { x: Span::ALL, y: Span::ALL };

    #[inline]
    pub fn translated(self, by: Offset<'t>) -> Area<'t> {
        let shifted = |span: Span<'t>, by| Span { low: span.low.map(|it| it + by), high: span.high.map(|it| it + by) };
        Area { x: shifted(self.x, by.x), y: shifted(self.y, by.y) }
    }

    /// Applies an operation to each axis.
    #[inline]
    pub fn zip(self, other: Area<'t>, operation: impl Fn(Span<'t>, Span<'t>) -> Span<'t>) -> Area<'t> {
        Area { x: operation(self.x, other.x), y: operation(self.y, other.y) }
    }

    pub fn meets(self, other: Area<'t>, depth: Real<'t>) -> Cond<'t> {
        self.meets_in(other, depth, &Focus::default())
    }

    /// The same, where only the part in focus matters.
    pub fn meets_in(self, other: Area<'t>, depth: Real<'t>, focus: &Focus) -> Cond<'t> {
        let down = self.y.meets_in(other.y, depth, focus);
        if down.is_false() { down } else { down & self.x.meets_in(other.x, depth, focus) }
    }

    pub fn within(self, outer: Area<'t>, slack: Real<'t>) -> Cond<'t> {
        Cond::all([(self.x, outer.x), (self.y, outer.y)].into_iter().map(|(a, b)| a.within(b, slack)))
    }

    /// The rectangle, if every edge has a limit.
    pub fn bounded(self) -> Option<Rect<'t>> {
        Some(Rect { left: self.x.low?, top: self.y.low?, right: self.x.high?, bottom: self.y.high? })
    }
}
