//! The partial assignment: which literals hold, in what order, and why.

use super::clauses::ClauseId;
use super::{Atom, Lit};

/// Why a literal holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// It was chosen, assumed or given as a unit.
    Decision,
    /// This other true literal implies it.
    Implied(Lit),
    /// It is the first literal of this clause, and the others are false.
    Clause(ClauseId),
    /// The theory will explain it on demand.
    Theory,
}

#[derive(Default)]
pub struct Trail {
    /// The true literals, oldest first.
    pub lits: Vec<Lit>,
    level_starts: Vec<usize>,
    values: Vec<Option<bool>>,
    levels: Vec<u32>,
    pub(super) reasons: Vec<Reason>,
}

impl Trail {
    pub(super) fn new_atom(&mut self) -> Atom {
        self.values.extend([None, None]);
        self.levels.push(0);
        self.reasons.push(Reason::Decision);
        Atom(self.levels.len() as u32 - 1)
    }

    #[inline]
    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.values[lit.index()]
    }

    /// The number of open decisions.
    pub fn level(&self) -> u32 {
        self.level_starts.len() as u32
    }

    pub(super) fn level_of(&self, lit: Lit) -> u32 {
        self.levels[lit.atom().index()]
    }

    pub(super) fn reason(&self, lit: Lit) -> Reason {
        self.reasons[lit.atom().index()]
    }

    /// Makes an unassigned literal true.
    #[inline]
    pub fn assign(&mut self, lit: Lit, reason: Reason) {
        debug_assert!(self.value(lit).is_none());
        self.values[lit.index()] = Some(true);
        self.values[(!lit).index()] = Some(false);
        self.levels[lit.atom().index()] = self.level();
        self.reasons[lit.atom().index()] = reason;
        self.lits.push(lit);
    }

    pub(super) fn open_level(&mut self) {
        self.level_starts.push(self.lits.len());
    }

    /// Unassigns every literal above `level`, and passes each to `undone`.
    pub(super) fn backtrack(&mut self, level: u32, mut undone: impl FnMut(Lit)) {
        let Some(&start) = self.level_starts.get(level as usize) else { return };
        for lit in self.lits.drain(start..) {
            self.values[lit.index()] = None;
            self.values[(!lit).index()] = None;
            undone(lit);
        }
        self.level_starts.truncate(level as usize);
    }
}
