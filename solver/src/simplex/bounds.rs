//! The bounds in force, as a stack that follows the trail.

use super::{Delta, Unknown};
use crate::Rational;
use crate::sat::Lit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// The side of `x` that bounds this side of `coefficient · x`.
    pub fn through(self, coefficient: &Rational) -> Self {
        if coefficient.is_positive() { self } else { self.opposite() }
    }

    /// Whether `value` lies beyond a `limit` on this side.
    #[inline]
    pub fn exceeds(self, value: &Delta, limit: &Delta) -> bool {
        if self == Self::Upper { value > limit } else { value < limit }
    }
}

pub struct Bound {
    pub limit: Delta,
    pub cause: Lit,
    unknown: Unknown,
    side: Side,
    /// Where `cause` is on the trail.
    pub position: usize,
    replaced: Option<u32>,
}

#[derive(Default)]
pub struct Bounds {
    stack: Vec<Bound>,
    tightest: Vec<[Option<u32>; 2]>,
}

impl Bounds {
    pub fn add_unknown(&mut self) {
        self.tightest.push([None; 2]);
    }

    #[inline]
    pub fn get(&self, unknown: Unknown, side: Side) -> Option<&Bound> {
        self.tightest[unknown.index()][side as usize].map(|index| &self.stack[index as usize])
    }

    /// The bound that was in force when the trail had `len` literals.
    pub fn get_before(&self, unknown: Unknown, side: Side, len: usize) -> Option<&Bound> {
        std::iter::successors(self.get(unknown, side), |bound| bound.replaced.map(|index| &self.stack[index as usize]))
            .find(|bound| bound.position < len)
    }

    pub fn push(&mut self, unknown: Unknown, side: Side, limit: Delta, cause: Lit, position: usize) {
        let replaced = self.tightest[unknown.index()][side as usize].replace(self.stack.len() as u32);
        self.stack.push(Bound { limit, cause, unknown, side, position, replaced });
    }

    /// Drops the bounds that come from beyond the first `len` literals of the trail.
    pub fn backtrack(&mut self, len: usize) {
        while let Some(bound) = self.stack.pop_if(|bound| bound.position >= len) {
            self.tightest[bound.unknown.index()][bound.side as usize] = bound.replaced;
        }
    }
}
