//! Exact sets of real numbers: finite unions of intervals whose ends may be open, closed or infinite.

use std::fmt;

use smallvec::SmallVec;

use crate::Rational;

/// A place *between* real numbers. An interval runs from one cut to another, which settles its ends' strictness.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cut {
    /// Below every number.
    Bottom,
    /// Just before the number (`false`) or just after it (`true`).
    At(Rational, bool),
    /// Above every number.
    Top,
}

impl Cut {
    /// The cut just before `value`.
    pub fn before(value: Rational) -> Cut {
        Cut::At(value, false)
    }

    /// The cut just after `value`.
    pub fn after(value: Rational) -> Cut {
        Cut::At(value, true)
    }

    /// The number that the cut touches.
    pub fn value(&self) -> Option<&Rational> {
        match self {
            Cut::At(value, _) => Some(value),
            Cut::Bottom | Cut::Top => None,
        }
    }

    /// Whether `value` lies above the cut.
    pub fn precedes(&self, value: &Rational) -> bool {
        match self {
            Cut::Bottom => true,
            Cut::At(at, false) => at <= value,
            Cut::At(at, true) => at < value,
            Cut::Top => false,
        }
    }
}

/// The numbers between two cuts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    /// The lower cut.
    pub start: Cut,
    /// The upper cut.
    pub end: Cut,
}

impl Interval {
    /// Every number.
    pub const ALL: Interval = Interval { start: Cut::Bottom, end: Cut::Top };

    /// From `low` to `high`, both included.
    pub fn closed(low: Rational, high: Rational) -> Interval {
        Interval { start: Cut::before(low), end: Cut::after(high) }
    }

    /// `low` and everything above it.
    pub fn at_least(low: Rational) -> Interval {
        Interval { start: Cut::before(low), end: Cut::Top }
    }

    /// Whether it holds no number.
    pub fn is_empty(&self) -> bool {
        self.start >= self.end
    }

    /// Whether it holds `value`.
    pub fn contains(&self, value: &Rational) -> bool {
        self.start.precedes(value) && !self.end.precedes(value)
    }

    /// Its only member, if it has just one.
    pub fn as_point(&self) -> Option<&Rational> {
        self.start.value().filter(|&low| Some(low) == self.end.value())
    }

    /// A simple member of an interval that is not empty: the least whole one, where there is one.
    pub fn sample(&self) -> Rational {
        match (self.start.value(), self.end.value()) {
            (None, None) => Rational::ZERO,
            (None, Some(high)) => high.ceil() - Rational::ONE,
            (Some(low), high) => {
                let whole = if self.start.precedes(low) { low.ceil() } else { low.floor() + Rational::ONE };
                match high {
                    Some(high) if self.end.precedes(&whole) => self.fraction_between(low, high),
                    _ => whole,
                }
            }
        }
    }

    /// A member near the middle that is whole, or else has a small denominator.
    pub fn centre(&self) -> Rational {
        let (Some(low), Some(high)) = (self.start.value(), self.end.value()) else { return self.sample() };
        let whole = ((low + high) / Rational::from(2)).floor();
        if self.contains(&whole) { whole } else { self.sample() }
    }

    fn fraction_between(&self, low: &Rational, high: &Rational) -> Rational {
        let next = |scale: i64| ((low * Rational::from(scale)).floor() + Rational::ONE) / Rational::from(scale);
        let mut candidates = [2, 8, 64, 4096].into_iter().map(next);
        candidates.find(|value| self.contains(value)).unwrap_or_else(|| (low + high) / Rational::from(2))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.start {
            Cut::At(low, open) => write!(f, "{}{low}, ", if *open { '(' } else { '[' })?,
            _ => write!(f, "(-∞, ")?,
        }
        match &self.end {
            Cut::At(high, closed) => write!(f, "{high}{}", if *closed { ']' } else { ')' }),
            _ => write!(f, "∞)"),
        }
    }
}

/// A union of intervals, in its one normal form: sorted, apart and not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Intervals {
    /// Strictly increasing; membership flips at each.
    cuts: SmallVec<[Cut; 2]>,
}

impl Intervals {
    /// Whether it holds no number.
    pub fn is_empty(&self) -> bool {
        self.cuts.is_empty()
    }

    /// The ends of the intervals, in order.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// The intervals, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Interval> + ExactSizeIterator + '_ {
        self.cuts.chunks_exact(2).map(|ends| Interval { start: ends[0].clone(), end: ends[1].clone() })
    }

    /// Whether it holds `value`.
    pub fn contains(&self, value: &Rational) -> bool {
        self.cuts.partition_point(|cut| cut.precedes(value)) % 2 == 1
    }

    /// Whether it is exactly `interval`.
    pub fn is(&self, interval: &Interval) -> bool {
        matches!(&*self.cuts, [start, end] if *start == interval.start && *end == interval.end)
    }

    /// Adds an interval that starts no lower than any that is already there.
    pub fn push(&mut self, start: Cut, end: Cut) {
        if start >= end {
            return;
        }
        match self.cuts.last_mut() {
            Some(last) if *last >= end => {}
            Some(last) if *last >= start => *last = end,
            _ => self.cuts.extend([start, end]),
        }
    }

    /// The set with `by` added to each number.
    pub fn shifted(mut self, by: &Rational) -> Intervals {
        for cut in self.cuts.iter_mut().filter(|_| !by.is_zero()) {
            if let Cut::At(value, _) = cut {
                *value += by;
            }
        }
        self
    }

    /// The numbers in either set.
    pub fn union(&self, other: &Intervals) -> Intervals {
        self.combine(other, |a, b| a || b)
    }

    /// The numbers in both sets.
    pub fn intersection(&self, other: &Intervals) -> Intervals {
        self.combine(other, |a, b| a && b)
    }

    /// The numbers in this set and not in the other.
    pub fn difference(&self, other: &Intervals) -> Intervals {
        self.combine(other, |a, b| a && !b)
    }

    /// The numbers for which `keep` accepts their membership of the two sets. It must reject `(false, false)`.
    pub(crate) fn combine(&self, other: &Intervals, keep: impl Fn(bool, bool) -> bool) -> Intervals {
        let mut cuts = SmallVec::<[Cut; 2]>::new();
        let (mut i, mut j) = (0, 0);
        loop {
            let order = match (self.cuts.get(i), other.cuts.get(j)) {
                (Some(a), Some(b)) => a.cmp(b),
                (Some(_), None) => std::cmp::Ordering::Less,
                (None, Some(_)) => std::cmp::Ordering::Greater,
                (None, None) => return Intervals { cuts },
            };
            let cut = if order.is_le() { &self.cuts[i] } else { &other.cuts[j] };
            i += usize::from(order.is_le());
            j += usize::from(order.is_ge());
            if keep(i % 2 == 1, j % 2 == 1) != (cuts.len() % 2 == 1) {
                cuts.push(cut.clone());
            }
        }
    }
}

impl From<Interval> for Intervals {
    fn from(interval: Interval) -> Intervals {
        let mut set = Intervals::default();
        set.push(interval.start, interval.end);
        set
    }
}

impl FromIterator<Interval> for Intervals {
    fn from_iter<I: IntoIterator<Item = Interval>>(intervals: I) -> Intervals {
        let mut intervals: Vec<Interval> = intervals.into_iter().collect();
        intervals.sort_by(|a, b| a.start.cmp(&b.start));
        let mut set = Intervals::default();
        intervals.into_iter().for_each(|interval| set.push(interval.start, interval.end));
        set
    }
}
