//! Reduction of learned clauses in three tiers: low LBD stays, middling LBD stays while used, the rest is halved.

use super::clauses::ClauseId;
use super::{Reason, Sat};

const CORE_LBD: u32 = 2;
const MIDDLE_LBD: u32 = 6;

/// Reductions come at gaps that grow with the square root of their number.
#[derive(Default)]
pub struct Schedule {
    reductions: u64,
    conflicts: u64,
}

impl Schedule {
    /// Counts a conflict and says whether to reduce now.
    pub fn after_conflict(&mut self, interval: u32) -> bool {
        self.conflicts += 1;
        let due = interval > 0 && self.conflicts >= u64::from(interval) * (self.reductions + 1).isqrt();
        if due {
            *self = Self { reductions: self.reductions + 1, conflicts: 0 };
        }
        due
    }
}

impl Sat {
    /// Rebuilds the arena without the worse learned clauses. Runs at level 0, where no reason is ever read.
    pub(super) fn reduce(&mut self) {
        let mut old = std::mem::take(&mut self.clauses);
        let mut candidates: Vec<usize> = (0..old.headers.len()).collect();
        candidates.retain(|&id| old.headers[id].lbd > if old.headers[id].used { MIDDLE_LBD } else { CORE_LBD });
        candidates.sort_by_key(|&id| (old.headers[id].used, std::cmp::Reverse(old.headers[id].lbd)));
        let mut keep = vec![true; old.headers.len()];
        for &id in &candidates[..candidates.len() / 2] {
            keep[id] = false;
        }
        self.trail.reasons.fill(Reason::Decision);
        self.watches.iter_mut().for_each(|watches| watches.retain(|watch| watch.is_binary()));
        for id in (0..keep.len()).filter(|&id| keep[id]) {
            let lbd = old.headers[id].lbd;
            self.add_with_lbd(old.lits(ClauseId(id as u32)).iter().copied(), lbd);
        }
        self.clauses.headers.iter_mut().for_each(|header| header.used = false);
    }
}
