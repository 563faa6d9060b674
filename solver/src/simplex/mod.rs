//! Linear real arithmetic as a theory of the search, after Dutertre and de Moura (CAV 2006).
//!
//! Literals become bounds on a fixed tableau. Backtracking restores the bounds and nothing else.

mod atoms;
mod bounds;
mod delta;
mod dormant;
mod propagate;
mod repair;
mod retire;
mod tableau;
mod worklist;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Rational;
use crate::limits::{Context, Interrupted};
use crate::sat::{Atom, Lit, Reason, Theory, Trail};
use bounds::Side;
use delta::Delta;

/// A real variable of the simplex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unknown(u32);

impl Unknown {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Unknowns with their coefficients.
pub type Sum = SmallVec<[(Unknown, Rational); 3]>;

#[derive(Default)]
pub struct Simplex {
    tableau: tableau::Tableau,
    bounds: bounds::Bounds,
    /// Satisfies every row, and the bounds of every non-basic variable.
    values: Vec<Delta>,
    /// Includes every basic variable that is out of bounds.
    suspects: worklist::Worklist,
    slacks: FxHashMap<Sum, Unknown>,
    /// By unknown: its atoms in the order of their limits.
    ladders: Vec<Vec<(Delta, Lit)>>,
    /// By atom.
    meanings: Vec<Option<atoms::Meaning>>,
    definitions: dormant::Definitions,
    equations: propagate::Equations,
    /// How much of the trail has become bounds.
    known: usize,
    /// How much of the trail precedes every decision.
    lasting: usize,
    retired: Vec<retire::Retired>,
}

impl Simplex {
    /// An unbounded variable that starts at `value`.
    pub fn new_unknown(&mut self, value: Rational) -> Unknown {
        self.tableau.add_column();
        self.bounds.add_unknown();
        self.suspects.add_unknown();
        self.equations.add_unknown();
        self.definitions.add_unknown();
        self.ladders.push(Vec::new());
        self.values.push(Delta { real: value, delta: Rational::ZERO });
        Unknown(self.values.len() as u32 - 1)
    }

    fn value(&self, unknown: Unknown) -> &Delta {
        &self.values[unknown.index()]
    }

    fn meaning(&self, atom: Atom) -> Option<&atoms::Meaning> {
        self.meanings.get(atom.index())?.as_ref()
    }

    /// After a successful check: real values within all bounds, by unknown.
    pub fn solution(&self) -> Vec<Rational> {
        let (mut delta, values) = (Rational::ONE, self.all_values());
        for (unknown, value) in (0..).map(Unknown).zip(&values) {
            let below = self.bounds.get(unknown, Side::Lower).and_then(|bound| bound.limit.room_below(value));
            let above = self.bounds.get(unknown, Side::Upper).and_then(|bound| value.room_below(&bound.limit));
            delta = below.into_iter().chain(above).fold(delta, Rational::min);
        }
        values.iter().map(|value| &value.real + &value.delta * &delta).collect()
    }

    /// Puts the next literal of the trail in force, with the atoms that it implies. Returns false if bounds cross.
    fn assert_bound(&mut self, lit: Lit, trail: &mut Trail, conflict: &mut Vec<Lit>) -> bool {
        let Some(meaning) = self.meaning(lit.atom()) else { return true };
        let (unknown, (side, limit)) = (meaning.unknown, meaning.bound(lit.is_positive()));
        if self.bounds.get(unknown, side).is_some_and(|old| !side.exceeds(&old.limit, &limit)) {
            return true;
        }
        if let Some(other) =
            self.bounds.get(unknown, side.opposite()).filter(|other| side.exceeds(&other.limit, &limit))
        {
            conflict.extend([lit, other.cause]);
            return false;
        }
        let old_cause = self.bounds.get(unknown, side).map(|old| old.cause);
        for implied in self.implied_by(unknown, side, &limit).take_while(|&implied| Some(implied) != old_cause) {
            if trail.value(implied).is_none() {
                trail.assign(implied, Reason::Implied(lit));
            }
        }
        if side.exceeds(self.value(unknown), &limit) {
            match self.definitions.is_dormant(unknown) || self.tableau.row_of(unknown).is_some() {
                true => self.suspects.insert(unknown),
                false => self.shift(unknown, &limit.minus(self.value(unknown))),
            }
        }
        self.bounds.push(unknown, side, limit, lit, self.known);
        self.equations.touch(unknown);
        true
    }
}

impl Theory for Simplex {
    fn propagate(&mut self, trail: &mut Trail, conflict: &mut Vec<Lit>, cx: &mut Context) -> Result<bool, Interrupted> {
        let before = trail.lits.len();
        if !cx.options.lazy_rows {
            self.wake_all(cx.options.drop_fixed);
        }
        let at_root = trail.level() == 0;
        if at_root {
            self.lasting = before;
        }
        while let Some(&lit) = trail.lits.get(self.known) {
            if !self.assert_bound(lit, trail, conflict) {
                return Ok(false);
            }
            let unknown = self.meaning(lit.atom()).map(|meaning| meaning.unknown);
            if let Some(fixed) = unknown.filter(|&unknown| at_root && cx.options.drop_fixed && self.is_fixed(unknown)) {
                self.tableau.remove_column(fixed);
            }
            self.known += 1;
        }
        self.propagate_equations(trail, cx);
        // Clauses are cheaper than pivots, so they see new literals first.
        if trail.lits.len() > before { Ok(true) } else { self.repair(conflict, cx) }
    }

    fn explain(&self, lit: Lit, causes: &mut Vec<Lit>) {
        self.explain_propagation(lit, causes);
    }

    fn backtrack(&mut self, len: usize) {
        self.known = self.known.min(len);
        self.bounds.backtrack(len);
    }

    fn next_weaker(&self, lit: Lit) -> Option<Lit> {
        let meaning = self.meaning(lit.atom())?;
        let (side, limit) = meaning.bound(lit.is_positive());
        self.implied_by(meaning.unknown, side, &limit).find(|&implied| implied != lit)
    }

    fn footprint(&self) -> usize {
        self.tableau.footprint() + size_of_val(&self.values[..]) + 2 * size_of_val(&self.meanings[..])
    }

    fn phase(&self, atom: Atom) -> Option<bool> {
        self.meaning(atom).map(|meaning| *self.value(meaning.unknown) <= meaning.limit)
    }
}
