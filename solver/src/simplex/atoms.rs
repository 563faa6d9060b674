//! Linear constraints in, literals out. Left sides that are equal after scaling share one slack variable.

use super::{Delta, Side, Simplex, Sum, Unknown};
use crate::Rational;
use crate::sat::{Lit, Sat};

/// What an atom says: `unknown ≤ limit`. Its negation says `unknown ≥ limit + δ`.
pub struct Meaning {
    pub unknown: Unknown,
    pub limit: Delta,
}

impl Meaning {
    /// The bound that the atom puts in force when it has `value`.
    pub fn bound(&self, value: bool) -> (Side, Delta) {
        if value {
            (Side::Upper, self.limit.clone())
        } else {
            (Side::Lower, Delta { real: self.limit.real.clone(), delta: &self.limit.delta + Rational::ONE })
        }
    }
}

impl Simplex {
    /// The literal for `sum ≤ limit`, or `sum < limit` if `strict`. Unknowns may repeat in `sum`.
    pub fn at_most(&mut self, sat: &mut Sat, mut sum: Sum, limit: &Rational, strict: bool) -> Lit {
        self.recall();
        crate::sparse::normalize(&mut sum);
        let Some((first, scale)) = sum.first().cloned() else {
            return Lit::TRUE.is(limit.is_positive() || limit.is_zero() && !strict);
        };
        sum.iter_mut().for_each(|(_, coefficient)| *coefficient /= &scale);
        let unknown = if sum.len() == 1 { first } else { self.slack(sum) };
        let upper = scale.is_positive();
        let limit = Delta { real: limit / scale, delta: (-i64::from(strict == upper)).into() };
        self.atom(sat, unknown, limit).is(upper)
    }

    fn slack(&mut self, sum: Sum) -> Unknown {
        if let Some(&slack) = self.slacks.get(&sum) {
            return slack;
        }
        let slack = self.new_unknown(Rational::ZERO);
        let mut value = Delta::default();
        sum.iter().for_each(|(unknown, coefficient)| value.add_scaled(coefficient, self.value(*unknown)));
        self.values[slack.index()] = value;
        self.definitions.define(slack, &sum);
        self.equations.add(slack, &sum);
        self.slacks.insert(sum, slack);
        slack
    }

    fn atom(&mut self, sat: &mut Sat, unknown: Unknown, limit: Delta) -> Lit {
        let ladder = &mut self.ladders[unknown.index()];
        match ladder.binary_search_by(|(rung, _)| rung.cmp(&limit)) {
            Ok(found) => ladder[found].1,
            Err(place) => {
                let lit = sat.new_lit();
                ladder.insert(place, (limit.clone(), lit));
                self.meanings.resize_with(lit.atom().index(), || None);
                self.meanings.push(Some(Meaning { unknown, limit }));
                lit
            }
        }
    }

    /// Each atom with the next looser one on its unknown.
    pub fn neighbours(&self) -> impl Iterator<Item = (Lit, Lit)> {
        self.ladders.iter().flat_map(|ladder| ladder.windows(2)).map(|pair| (pair[0].1, pair[1].1))
    }

    /// The literals on `unknown` that a bound implies, strongest first.
    pub(super) fn implied_by(&self, unknown: Unknown, side: Side, limit: &Delta) -> impl Iterator<Item = Lit> {
        let ladder = &self.ladders[unknown.index()];
        let split = ladder.partition_point(|(rung, _)| rung < limit);
        let (below, above) =
            if side == Side::Upper { (&[][..], &ladder[split..]) } else { (&ladder[..split], &[][..]) };
        below.iter().rev().map(|(_, lit)| !*lit).chain(above.iter().map(|(_, lit)| *lit))
    }
}
