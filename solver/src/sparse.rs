//! Sparse sums: lists of keys with coefficients.

use smallvec::{Array, SmallVec};

use crate::Rational;

/// Sorts by key, adds up the coefficients of equal keys and drops zeros.
pub fn normalize<K: Ord + Copy, A: Array<Item = (K, Rational)>>(sum: &mut SmallVec<A>) {
    sum.sort_unstable_by_key(|(key, _)| *key);
    sum.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 += &later.1;
        }
        same
    });
    sum.retain(|(_, coefficient)| !coefficient.is_zero());
}
