//! Divides an amount in proportion to weights, so that the shares add up to it exactly.
//!
//! With constant weights that is linear. With weights that follow the window it is a ratio of terms, which the model
//! replaces by its tangent planes on a grid: piecewise linear, and within 1/230,400 of the larger of the amount and
//! the total weight, which is under 1/100 px for a window of 2,000 px and finer than a browser's own rounding.

use boxproof_solver::{Path, Rational, Real};

use crate::context::Context;

/// The grid has this many steps in each of the two ratios.
const STEPS: i64 = 240;

/// Whether weights can change with the window. It is said by the caller and not read off the terms, so that a
/// fixed window gets the same arithmetic as a variable one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weights {
    Fixed,
    Varying,
}

impl<'t> Context<'t> {
    /// The shares of `amount`, which like the weights must not be negative. Weights that are all zero count as equal.
    pub fn shares(&self, amount: Real<'t>, weights: &[Real<'t>], kind: Weights) -> Vec<Real<'t>> {
        if amount.is_zero() || weights.len() < 2 {
            return vec![amount; weights.len()];
        }
        let total: Real<'t> = weights.iter().copied().sum();
        let mut running = (Real::ZERO, Real::ZERO);
        let share = |(index, &weight): (usize, &Real<'t>)| {
            let (sum, before) = ((running.0 + weight).compact(), running.1);
            let equal = amount.within(self.terms) * Rational::new(index as i64 + 1, weights.len() as i64);
            let so_far = match (sum.as_constant(), total.as_constant()) {
                _ if index + 1 == weights.len() => amount,
                (_, Some(total)) if total.is_zero() => equal,
                (Some(sum), Some(total)) if kind == Weights::Fixed => {
                    amount.within(self.terms) * simplified(sum / total)
                }
                _ => total.gt(Real::ZERO).ite(self.times_ratio(amount, sum, total), equal),
            };
            running = (sum, so_far);
            so_far - before
        };
        weights.iter().enumerate().map(share).collect()
    }

    /// `amount · part / total`, where `0 ≤ part ≤ total`.
    fn times_ratio(&self, amount: Real<'t>, part: Real<'t>, total: Real<'t>) -> Real<'t> {
        let (amount, part, total) = (amount.within(self.terms), part.within(self.terms), total.within(self.terms));
        let outcomes = self.terms.explore(|path| {
            if path.le(amount, Real::ZERO) || path.le(total, Real::ZERO) {
                return Real::ZERO;
            }
            let fraction = nearest(path, part, total, 1);
            let error = part - total * &fraction;
            if error.is_zero() {
                return amount * fraction;
            }
            let range = (0..20).map(|power| 1 << power).find(|&range| path.le(amount, total * Rational::from(range)));
            amount * fraction + error * nearest(path, amount, total, range.unwrap_or(1 << 20))
        });
        self.merged(&outcomes, |&product| product)
    }
}

/// The point of the grid from 0 to `range` that is nearest to `part / total`.
fn nearest<'t>(path: &mut Path<'t>, part: Real<'t>, total: Real<'t>, range: i64) -> Rational {
    let (mut low, mut high) = (0, STEPS);
    while low < high {
        let middle = (low + high) / 2;
        if path.lt(part, total * Rational::new((2 * middle + 1) * range, 2 * STEPS)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Rational::new(low * range, STEPS)
}

/// A fraction with a small denominator, so that nested shares stay within machine words.
fn simplified(fraction: Rational) -> Rational {
    const FINEST: i64 = 1 << 17;
    match fraction.small() {
        Some((_, denominator)) if denominator <= FINEST => fraction,
        _ => Rational::new((fraction.to_f64() * FINEST as f64).round() as i64, FINEST),
    }
}
