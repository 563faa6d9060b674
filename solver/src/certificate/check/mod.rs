//! The checker. It uses nothing of the search, the simplex or the term graph.

mod clauses;
mod cover;

use rustc_hash::FxHashMap;

use super::meaning::axioms;
use super::{Certificate, Literal, Step};
use crate::Rational;
use crate::circuit::{Circuit, Linear, Wire};

/// Why a certificate proves nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The step with this index does not follow.
    #[error("step {0} of the certificate does not follow")]
    Step(usize),
    /// The steps follow, but reach no contradiction.
    #[error("the certificate reaches no contradiction")]
    Incomplete,
}

impl Certificate {
    /// Succeeds only if the assertions cannot hold together.
    pub fn check(&self, circuit: &Circuit, assertions: &[Wire]) -> Result<(), Flaw> {
        let mut clauses = clauses::Clauses::new(circuit.gates().len() * Literal::PER_GATE);
        axioms(circuit, assertions, |clause| clauses.add(clause));
        let (mut comparisons, mut covers) = (FxHashMap::default(), None);
        for (index, step) in self.steps.iter().enumerate() {
            let require = |follows: bool| if follows { Ok(()) } else { Err(Flaw::Step(index)) };
            match step {
                Step::Farkas(weighted) => {
                    require(is_absurd(circuit, weighted, &mut comparisons))?;
                    clauses.add(&weighted.iter().map(|&(literal, _)| !literal).collect::<Vec<_>>());
                }
                Step::Clause(clause) => {
                    require(clauses.imply(clause))?;
                    clauses.add(clause);
                }
                Step::Cover(cover) => {
                    require(
                        covers.get_or_insert_with(|| cover::Checker::new(circuit, assertions)).check(cover).is_some(),
                    )?;
                    cover.cases.iter().for_each(|&case| clauses.add(&[(!case).into()]));
                }
            }
        }
        if clauses.imply(&[]) { Ok(()) } else { Err(Flaw::Incomplete) }
    }
}

/// Whether the weighted comparisons add up to `c ≤ 0` for a positive number, or to `0 < 0`.
fn is_absurd(
    circuit: &Circuit,
    weighted: &[(Literal, Rational)],
    known: &mut FxHashMap<Literal, Option<Linear>>,
) -> bool {
    let (mut parts, mut constant, mut strict) = (FxHashMap::<Wire, Rational>::default(), Rational::ZERO, false);
    for (literal, weight) in weighted {
        let sum = known.entry(*literal).or_insert_with(|| literal.comparison(circuit));
        let Some(sum) = sum.as_ref().filter(|_| weight.is_positive()) else { return false };
        let weight = if literal.is_negated() { -weight } else { weight.clone() };
        strict |= literal.is_negated();
        constant += &sum.constant * &weight;
        sum.parts.iter().for_each(|(wire, factor)| *parts.entry(*wire).or_default() += factor * &weight);
    }
    parts.values().all(Rational::is_zero) && (constant.is_positive() || strict && constant.is_zero())
}
