//! Unit propagation with two watched literals. Binary clauses live in the watch lists alone.

use super::clauses::ClauseId;
use super::{Lit, Reason, Sat};

#[derive(Clone, Copy)]
pub struct Watch {
    /// Another literal of the clause: while it is true, the clause need not be read.
    blocker: Lit,
    clause: ClauseId,
}

const BINARY: ClauseId = ClauseId(u32::MAX);

impl Watch {
    pub fn is_binary(&self) -> bool {
        self.clause == BINARY
    }
}

impl Sat {
    /// Stores a clause of two or more literals, and returns the reason that it gives for its first.
    pub(super) fn attach(&mut self, lits: &[Lit], lbd: u32) -> Reason {
        let clause = if lits.len() == 2 { BINARY } else { self.clauses.add(lits, lbd) };
        self.watches[lits[0].index()].push(Watch { blocker: lits[1], clause });
        self.watches[lits[1].index()].push(Watch { blocker: lits[0], clause });
        if clause == BINARY { Reason::Implied(!lits[1]) } else { Reason::Clause(clause) }
    }

    /// Propagates to a fixed point. On a conflict, returns false with its true literals in `self.conflict`.
    pub(super) fn propagate_clauses(&mut self, visited: &mut u64) -> bool {
        while let Some(&lit) = self.trail.lits.get(self.propagated) {
            self.propagated += 1;
            *visited += 1;
            let mut watches = std::mem::take(&mut self.watches[(!lit).index()]);
            watches.retain_mut(|watch| {
                self.trail.value(watch.blocker) == Some(true) || !self.conflict.is_empty() || self.visit(!lit, watch)
            });
            self.watches[(!lit).index()] = watches;
            if !self.conflict.is_empty() {
                return false;
            }
        }
        true
    }

    /// Handles a clause whose watched literal became false. Returns whether that literal stays watched.
    #[inline]
    fn visit(&mut self, falsified: Lit, watch: &mut Watch) -> bool {
        if watch.is_binary() {
            match self.trail.value(watch.blocker) {
                None => self.trail.assign(watch.blocker, Reason::Implied(!falsified)),
                Some(_) => self.conflict.extend([!falsified, !watch.blocker]),
            }
            return true;
        }
        let lits = self.clauses.lits(watch.clause);
        if lits[0] == falsified {
            lits.swap(0, 1);
        }
        watch.blocker = lits[0];
        let first = self.trail.value(lits[0]);
        if first == Some(true) {
            return true;
        }
        if let Some(offset) = lits[2..].iter().position(|&lit| self.trail.value(lit) != Some(false)) {
            lits.swap(1, offset + 2);
            self.watches[lits[1].index()].push(*watch);
            return false;
        }
        match first {
            None => self.trail.assign(lits[0], Reason::Clause(watch.clause)),
            Some(_) => self.conflict.extend(lits.iter().map(|&lit| !lit)),
        }
        true
    }
}
