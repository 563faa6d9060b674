//! The interface of heuristics that choose the next atom to decide.

use std::sync::Arc;

use super::Atom;

/// Keeps the *candidates*: a set that includes every unassigned atom. A heuristic that loses one makes models wrong.
pub trait Branching {
    /// A new atom becomes a candidate. Atoms are numbered from zero.
    fn add(&mut self, atom: Atom);

    /// An atom has been unassigned, and must be a candidate again if it is not still one.
    fn restore(&mut self, atom: Atom);

    /// An atom takes part in the conflict that is being analysed.
    fn bump(&mut self, atom: Atom);

    /// The analysis of a conflict is over.
    fn decay(&mut self) {}

    /// Removes the best candidate. The search asks again if that is assigned.
    fn pop(&mut self) -> Option<Atom>;
}

/// Makes a heuristic for each search.
pub type BranchingFactory = Arc<dyn Fn() -> Box<dyn Branching> + Send + Sync>;
