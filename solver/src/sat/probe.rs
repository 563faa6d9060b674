//! Probing before the search: what both values of an atom imply holds outright, as does the negation of one that fails.
//!
//! With the order among atoms of one unknown, this finds the hull of a number that is defined by cases.

use super::{Atom, Lit, Reason, Sat, Theory};
use crate::limits::Context;

impl Sat {
    /// Probes the atoms that are new since the last call, within a budget of propagations for each.
    pub(super) fn probe(&mut self, theory: &mut impl Theory, cx: &mut Context) {
        let atoms = std::mem::replace(&mut self.probed, self.marks.len())..self.marks.len();
        let mut budget = atoms.len() * cx.options.probing as usize;
        for lit in atoms.map(|index| Atom(index as u32).is(true)) {
            if budget == 0 || !self.propagate_cheaply(theory, cx) {
                self.refuted |= budget > 0;
                return;
            }
            if self.trail.value(lit).is_some() || theory.phase(lit.atom()).is_some() {
                continue;
            }
            let units = match [lit, !lit].map(|side| self.consequences(side, theory, cx, &mut budget)) {
                [None, _] => vec![!lit],
                [_, None] => vec![lit],
                [Some(mut common), Some(mut other)] => {
                    other.sort_unstable();
                    common.retain(|lit| other.binary_search(lit).is_ok());
                    common
                }
            };
            units.into_iter().for_each(|unit| self.trail.assign(unit, Reason::Decision));
        }
    }

    /// What `lit` implies without pivoting, or `None` if that is a conflict. Saved phases stay as they are.
    fn consequences(
        &mut self,
        lit: Lit,
        theory: &mut impl Theory,
        cx: &mut Context,
        budget: &mut usize,
    ) -> Option<Vec<Lit>> {
        let root = self.trail.lits.len();
        self.decide(lit);
        let implied = self.propagate_cheaply(theory, cx).then(|| self.trail.lits[root..].to_vec());
        *budget = budget.saturating_sub(self.trail.lits.len() - root);
        self.trail.backtrack(0, |_| {});
        self.propagated = root;
        implied
    }

    fn propagate_cheaply(&mut self, theory: &impl Theory, cx: &mut Context) -> bool {
        while self.propagated < self.trail.lits.len() {
            let start = self.propagated;
            if !self.propagate_clauses(&mut cx.stats.propagations) {
                self.conflict.clear();
                return false;
            }
            for position in start..self.trail.lits.len() {
                let cause = self.trail.lits[position];
                let Some(weaker) = theory.next_weaker(cause) else { continue };
                match self.trail.value(weaker) {
                    None => self.trail.assign(weaker, Reason::Implied(cause)),
                    Some(true) => {}
                    Some(false) => return false,
                }
            }
        }
        true
    }
}
