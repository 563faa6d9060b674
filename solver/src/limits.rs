//! When a search gives up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Limits on searching. The default has none.
#[derive(Debug, Clone, Default)]
pub struct Limits {
    /// The time after which to give up.
    pub deadline: Option<Instant>,
    /// The most conflicts in one query. A split of the parameter space counts as one.
    pub conflicts: Option<u64>,
    /// The most bytes, roughly, that one search may hold in clauses, atoms and its tableau.
    pub memory: Option<usize>,
    /// A flag that another thread may set to stop the search.
    pub cancel: Option<Arc<AtomicBool>>,
}

/// The limit that stopped a query before it had an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Interrupted {
    /// The deadline passed.
    #[error("the solver ran out of time")]
    Deadline,
    /// The conflict limit was reached.
    #[error("the solver reached its conflict limit")]
    Conflicts,
    /// The memory limit was reached.
    #[error("the solver reached its memory limit")]
    Memory,
    /// The cancel flag was set.
    #[error("the solver was cancelled")]
    Cancelled,
}

impl Limits {
    /// Fails if the flag is set or the deadline has passed.
    pub fn poll(&self) -> Result<(), Interrupted> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Interrupted::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Interrupted::Deadline)
        } else {
            Ok(())
        }
    }
}

/// What every part of one query's search shares.
pub(crate) struct Context<'a> {
    pub options: &'a crate::Options,
    pub limits: &'a Limits,
    pub stats: &'a mut crate::Stats,
    conflicts_left: u64,
    /// What the search has inferred, if that is wanted for a certificate.
    pub log: Option<Vec<crate::sat::Inference>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a crate::Options, limits: &'a Limits, stats: &'a mut crate::Stats) -> Self {
        Self { options, limits, stats, conflicts_left: limits.conflicts.unwrap_or(u64::MAX), log: None }
    }

    pub fn count_conflict(&mut self) -> Result<(), Interrupted> {
        self.conflicts_left = self.conflicts_left.checked_sub(1).ok_or(Interrupted::Conflicts)?;
        Ok(())
    }

    /// Fails if a limit is met. `footprint` is only measured if memory is limited.
    pub fn poll(&self, footprint: impl FnOnce() -> usize) -> Result<(), Interrupted> {
        if self.limits.memory.is_some_and(|most| footprint() > most) {
            Err(Interrupted::Memory)
        } else {
            self.limits.poll()
        }
    }
}
