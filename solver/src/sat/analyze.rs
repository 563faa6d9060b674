//! Conflict analysis: from true literals that cannot hold together to a first-UIP clause, or to failed assumptions.

use super::{Inference, Lit, Reason, Sat, Theory};
use crate::limits::Context;

/// What analysis knows of an atom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Clear,
    /// In the learned clause, or implied by literals that are.
    Seen,
    /// Not implied by the learned clause.
    Needed,
}

/// Deeper chains of reasons are not followed when minimising, which also bounds the stack.
const MINIMIZE_DEPTH: u32 = 64;

impl Sat {
    /// Appends the true literals that imply `lit` to `self.antecedents`.
    fn push_antecedents(&mut self, lit: Lit, theory: &impl Theory) {
        match self.trail.reason(lit) {
            Reason::Decision => {}
            Reason::Implied(cause) => self.antecedents.push(cause),
            Reason::Clause(id) => self.antecedents.extend(self.clauses.lits(id)[1..].iter().map(|&lit| !lit)),
            Reason::Theory => theory.explain(lit, &mut self.antecedents),
        }
    }

    fn mark(&mut self, lit: Lit, mark: Mark) {
        self.marks[lit.atom().index()] = mark;
        self.marked.push(lit.atom());
    }

    fn mark_of(&self, lit: Lit) -> Mark {
        self.marks[lit.atom().index()]
    }

    fn clear_marks(&mut self) {
        for atom in self.marked.drain(..) {
            self.marks[atom.index()] = Mark::Clear;
        }
    }

    /// Learns a clause from `self.conflict`, jumps back and asserts it. Returns its LBD, if a decision is to blame.
    pub(super) fn learn(&mut self, theory: &mut impl Theory, cx: &mut Context) -> Option<u32> {
        let level = self.conflict.iter().map(|&lit| self.trail.level_of(lit)).max().unwrap_or(0);
        if level == 0 {
            self.conflict.clear();
            return None;
        }
        let mut clause = std::mem::take(&mut self.scratch);
        let uip = self.resolve_to_uip(level, &mut clause, theory);
        if cx.options.minimize {
            clause.retain(|&lit| !self.is_implied(!lit, theory, 0));
        }
        self.clear_marks();
        clause.sort_unstable_by_key(|&lit| std::cmp::Reverse(self.trail.level_of(lit)));
        let lbd = 1 + clause.chunk_by(|&a, &b| self.trail.level_of(a) == self.trail.level_of(b)).count();
        self.backtrack(clause.first().map_or(0, |&lit| self.trail.level_of(lit)), theory);
        clause.insert(0, !uip);
        if let Some(log) = &mut cx.log {
            log.push(Inference::Learned(clause.clone()));
        }
        let reason = if clause.len() == 1 { Reason::Decision } else { self.attach(&clause, lbd as u32) };
        self.trail.assign(!uip, reason);
        self.branching.decay();
        self.scratch = clause;
        Some(lbd as u32)
    }

    /// Returns the first unique implication point of `level`, with the false literals of lower levels in `clause`.
    fn resolve_to_uip(&mut self, level: u32, clause: &mut Vec<Lit>, theory: &impl Theory) -> Lit {
        clause.clear();
        self.antecedents.append(&mut self.conflict);
        let (mut open, mut position) = (0, self.trail.lits.len());
        loop {
            while let Some(lit) = self.antecedents.pop() {
                if self.mark_of(lit) == Mark::Clear && self.trail.level_of(lit) > 0 {
                    self.mark(lit, Mark::Seen);
                    self.branching.bump(lit.atom());
                    if self.trail.level_of(lit) == level { open += 1 } else { clause.push(!lit) }
                }
            }
            position -= 1;
            while self.mark_of(self.trail.lits[position]) == Mark::Clear {
                position -= 1;
            }
            let lit = self.trail.lits[position];
            open -= 1;
            if open == 0 {
                return lit;
            }
            if let Reason::Clause(id) = self.trail.reason(lit) {
                self.clauses.mark_used(id);
            }
            self.push_antecedents(lit, theory);
        }
    }

    /// Whether every chain of reasons for the true literal `lit` ends in the learned clause.
    fn is_implied(&mut self, lit: Lit, theory: &impl Theory, depth: u32) -> bool {
        if self.trail.reason(lit) == Reason::Decision || depth > MINIMIZE_DEPTH {
            return false;
        }
        let base = self.antecedents.len();
        self.push_antecedents(lit, theory);
        let implied = (base..self.antecedents.len()).all(|index| {
            let cause = self.antecedents[index];
            if self.mark_of(cause) == Mark::Clear {
                let implied = self.trail.level_of(cause) == 0 || self.is_implied(cause, theory, depth + 1);
                self.mark(cause, if implied { Mark::Seen } else { Mark::Needed });
            }
            self.mark_of(cause) == Mark::Seen
        });
        self.antecedents.truncate(base);
        implied
    }

    /// The assumptions that together falsify the assumption `failed`, itself included.
    pub(super) fn failed_assumptions(&mut self, failed: Lit, theory: &impl Theory) -> Vec<Lit> {
        let mut core = vec![failed];
        self.antecedents.push(!failed);
        while let Some(lit) = self.antecedents.pop() {
            if self.mark_of(lit) == Mark::Clear && self.trail.level_of(lit) > 0 {
                self.mark(lit, Mark::Seen);
                if self.trail.reason(lit) == Reason::Decision {
                    core.push(lit);
                }
                self.push_antecedents(lit, theory);
            }
        }
        self.clear_marks();
        core
    }
}
