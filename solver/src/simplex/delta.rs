//! Numbers with an infinitesimal part, which turn the strict bound `x < c` into `x ≤ c − δ`.

use crate::Rational;

/// The number `real + delta·δ`, for a positive δ that is as small as need be.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Delta {
    pub real: Rational,
    pub delta: Rational,
}

impl Delta {
    /// Adds `factor · other`.
    #[inline]
    pub fn add_scaled(&mut self, factor: &Rational, other: &Self) {
        if !other.real.is_zero() {
            self.real.add_product(factor, &other.real);
        }
        if !other.delta.is_zero() {
            self.delta.add_product(factor, &other.delta);
        }
    }

    pub fn scaled(&self, factor: &Rational) -> Self {
        let mut product = Self::default();
        product.add_scaled(factor, self);
        product
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self { real: &self.real - &other.real, delta: &self.delta - &other.delta }
    }

    /// The greatest δ for which `self ≤ other` still holds in the reals, if there is a limit.
    pub fn room_below(&self, other: &Self) -> Option<Rational> {
        (self.real < other.real && self.delta > other.delta)
            .then(|| (&other.real - &self.real) / (&self.delta - &other.delta))
    }
}
