//! Conservative bounds of a term, in whole units rounded outwards, so that most comparisons fold on integers.

use super::node::{MAX_OFFSET, UNIT};
use crate::Rational;

/// A closed range. Magnitudes past [`MAX_OFFSET`] widen to infinity, which is `i64::MIN` or `i64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ALL: Bounds = Bounds { low: i64::MIN, high: i64::MAX };
    pub const ZERO: Bounds = Bounds { low: 0, high: 0 };

    fn new(low: Option<i128>, high: Option<i128>) -> Bounds {
        let limit = i128::from(MAX_OFFSET);
        Bounds {
            low: low.filter(|&low| low > -limit).map_or(i64::MIN, |low| low.min(limit) as i64),
            high: high.filter(|&high| high < limit).map_or(i64::MAX, |high| high.max(-limit) as i64),
        }
    }

    fn ends(self) -> (Option<i128>, Option<i128>) {
        ((self.low != i64::MIN).then_some(self.low.into()), (self.high != i64::MAX).then_some(self.high.into()))
    }

    /// The tightest bounds around one value.
    pub fn around(value: &Rational) -> Bounds {
        let (floor, exact) = in_units(value);
        // A saturated floor bounds the value on one side only, which is the side that `new` keeps.
        Bounds::new(Some(floor.into()), Some(i128::from(floor) + i128::from(!exact)))
    }

    #[inline]
    pub fn shifted(self, offset: i64) -> Bounds {
        self.plus(Bounds { low: offset, high: offset })
    }

    /// Finite ends are at most [`MAX_OFFSET`] in magnitude, so their sum fits.
    #[inline]
    pub fn plus(self, other: Bounds) -> Bounds {
        let low = if self.low == i64::MIN || other.low == i64::MIN { i64::MIN } else { self.low + other.low };
        let high = if self.high == i64::MAX || other.high == i64::MAX { i64::MAX } else { self.high + other.high };
        Bounds {
            low: if low > -MAX_OFFSET { low.min(MAX_OFFSET) } else { i64::MIN },
            high: if high < MAX_OFFSET { high.max(-MAX_OFFSET) } else { i64::MAX },
        }
    }

    #[inline]
    pub fn negated(self) -> Bounds {
        Bounds {
            low: if self.high == i64::MAX { i64::MIN } else { -self.high },
            high: if self.low == i64::MIN { i64::MAX } else { -self.low },
        }
    }

    pub fn times(self, factor: &Rational) -> Bounds {
        let (numerator, denominator) = match factor.small() {
            None => return Bounds::ALL,
            Some((1, 1)) => return self,
            Some((-1, 1)) => return self.negated(),
            Some(fraction) => fraction,
        };
        let (low, high) = self.ends();
        let (low, high) = if numerator < 0 { (high, low) } else { (low, high) };
        let (numerator, denominator) = (i128::from(numerator), i128::from(denominator));
        let down = |value: i128| if denominator == 1 { value } else { value.div_euclid(denominator) };
        Bounds::new(low.map(|low| down(low * numerator)), high.map(|high| -down(-high * numerator)))
    }

    pub fn hull(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Whether every value is below zero (or at most zero), or none is.
    pub fn is_negative(self, strict: bool) -> Option<bool> {
        let limit = i64::from(!strict);
        if self.high < limit { Some(true) } else { (self.low >= limit).then_some(false) }
    }
}

/// The value in whole units rounded down, and whether nothing was lost. It saturates at twice [`MAX_OFFSET`].
#[inline]
pub(crate) fn in_units(value: &Rational) -> (i64, bool) {
    let (floor, exact) = match value.small() {
        Some((whole, 1)) => (whole.checked_mul(UNIT), true),
        Some((numerator, denominator)) => {
            if let Some(scaled) = numerator.checked_mul(UNIT) {
                (Some(scaled.div_euclid(denominator)), scaled % denominator == 0)
            } else {
                let (scaled, denominator) = (i128::from(numerator) * i128::from(UNIT), i128::from(denominator));
                (i64::try_from(scaled.div_euclid(denominator)).ok(), scaled % denominator == 0)
            }
        }
        None => {
            let scaled = value * Rational::from(UNIT);
            (scaled.floor().to_i64(), scaled.is_integer())
        }
    };
    match floor {
        Some(floor) if floor.unsigned_abs() < 2 * MAX_OFFSET as u64 => (floor, exact),
        _ => (if value.is_negative() { -2 * MAX_OFFSET } else { 2 * MAX_OFFSET }, false),
    }
}
