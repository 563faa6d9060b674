//! Finds a certificate: by cells where the parameters are few, and otherwise by a logged search over the axioms.

use rustc_hash::FxHashMap;

use super::meaning::axioms;
use super::{Certificate, Literal, Step};
use crate::cells::Cells;
use crate::circuit::{Circuit, Wire};
use crate::limits::Context;
use crate::sat::{Atom, Inference, Lit, Outcome, Sat};
use crate::simplex::{Simplex, Unknown};
use crate::{Interrupted, Limits, Options, Rational, Stats};

impl Certificate {
    /// A certificate that the assertions cannot hold together, or `None` if they can.
    pub fn derive(circuit: &Circuit, assertions: &[Wire], limits: &Limits) -> Result<Option<Self>, Interrupted> {
        // Probing, propagation through equations and the bounds of dropped columns are not logged.
        let (options, mut stats) =
            (Options { probing: 0, propagation_width: 0, drop_fixed: false, ..Options::default() }, Stats::default());
        let mut cx = Context::new(&options, limits, &mut stats);
        if let Some(mut cells) = Cells::new(circuit, assertions) {
            cells.covers = Some(Vec::new());
            let refuted = cells.solve(&mut cx)?.is_none();
            return Ok(refuted.then(|| Self { steps: cells.covers.into_iter().flatten().map(Step::Cover).collect() }));
        }
        let (simplex, unknowns, lits, meanings, steps) = Default::default();
        let mut encoder =
            Encoder { circuit, sat: Sat::new(options.branching()), simplex, unknowns, lits, meanings, steps };
        encoder.meanings.insert(Lit::TRUE.atom(), (Wire::TRUE.into(), Rational::ONE));
        axioms(circuit, assertions, |clause| {
            let mut lits: Vec<_> = clause.iter().map(|&literal| encoder.lit(literal)).collect();
            lits.sort_unstable();
            lits.dedup();
            // Comparisons that share an atom make the clause shorter, which propagation alone would not notice.
            if lits.len() < clause.len() {
                encoder.steps.push(Step::Clause(lits.iter().map(|&lit| encoder.literal(lit)).collect()));
            }
            encoder.sat.add_clause(lits);
        });
        let rungs =
            encoder.simplex.neighbours().map(|(tighter, looser)| [(tighter, Rational::ONE), (!looser, Rational::ONE)]);
        cx.log = Some(rungs.map(|pair| Inference::Farkas(pair.into())).collect());
        if let Outcome::Sat = encoder.sat.solve(&[], &mut encoder.simplex, &mut cx)? {
            return Ok(None);
        }
        for inference in cx.log.into_iter().flatten() {
            encoder.steps.push(match inference {
                Inference::Learned(clause) => Step::Clause(clause.iter().map(|&lit| encoder.literal(lit)).collect()),
                Inference::Farkas(bounds) => {
                    Step::Farkas(bounds.iter().map(|(lit, weight)| encoder.weighted(*lit, weight)).collect())
                }
            });
        }
        Ok(Some(Self { steps: encoder.steps }))
    }
}

struct Encoder<'c> {
    circuit: &'c Circuit,
    sat: Sat,
    simplex: Simplex,
    unknowns: FxHashMap<Wire, Unknown>,
    lits: FxHashMap<Literal, Lit>,
    /// The first literal that came out as each atom, with the size of its leading coefficient.
    meanings: FxHashMap<Atom, (Literal, Rational)>,
    steps: Vec<Step>,
}

impl Encoder<'_> {
    fn literal(&self, lit: Lit) -> Literal {
        let literal = self.meanings[&lit.atom()].0;
        if lit.is_positive() { literal } else { !literal }
    }

    /// The simplex weighs comparisons that are scaled to a leading coefficient of one.
    fn weighted(&self, lit: Lit, weight: &Rational) -> (Literal, Rational) {
        (self.literal(lit), weight / &self.meanings[&lit.atom()].1)
    }

    fn lit(&mut self, literal: Literal) -> Lit {
        let statement = if literal.is_negated() { !literal } else { literal };
        let lit = self.lits.get(&statement).copied().unwrap_or_else(|| self.new_lit(statement));
        self.lits.insert(statement, lit);
        lit.is(!literal.is_negated())
    }

    fn new_lit(&mut self, statement: Literal) -> Lit {
        let (lit, scale) = match statement.comparison(self.circuit) {
            None => (self.sat.new_lit(), Rational::ONE),
            Some(flat) => {
                let mut unknown =
                    |wire| *self.unknowns.entry(wire).or_insert_with(|| self.simplex.new_unknown(Rational::ZERO));
                let sum: crate::simplex::Sum =
                    flat.parts.into_iter().map(|(wire, factor)| (unknown(wire), factor)).collect();
                let scale = sum.iter().min().map_or(Rational::ONE, |(_, factor)| factor.abs());
                (self.simplex.at_most(&mut self.sat, sum, &-flat.constant, false), scale)
            }
        };
        let (atom, same) = (lit.atom().is(true), if lit.is_positive() { statement } else { !statement });
        if atom == Lit::TRUE {
            self.steps.push(Step::Farkas(vec![(!same, Rational::ONE)]));
        } else if self.meanings.entry(lit.atom()).or_insert_with(|| (same, scale.clone())).0 != same {
            for (known, other) in [(atom, !same), (!atom, same)] {
                self.steps.push(Step::Farkas(vec![self.weighted(known, &Rational::ONE), (other, scale.recip())]));
            }
        }
        lit
    }
}
