//! Restarts by Luby's sequence 1, 1, 2, 1, 1, 2, 4, …, generated with Knuth's reluctant doubling.

pub struct Luby {
    run: u64,
    term: u64,
    conflicts: u64,
}

impl Luby {
    pub fn new() -> Self {
        Self { run: 1, term: 1, conflicts: 0 }
    }

    /// Counts a conflict and says whether to restart now.
    pub fn after_conflict(&mut self, unit: u32) -> bool {
        self.conflicts += 1;
        if unit == 0 || self.conflicts < self.term * u64::from(unit) {
            return false;
        }
        let run_ends = 1 << self.run.trailing_zeros() == self.term;
        (self.run, self.term) = if run_ends { (self.run + 1, 1) } else { (self.run, self.term * 2) };
        self.conflicts = 0;
        true
    }
}

#[test]
fn follows_lubys_sequence() {
    let mut luby = Luby::new();
    let gaps: Vec<_> = (0..10).filter_map(|_| (1..99).find(|_| luby.after_conflict(1))).collect();
    assert_eq!(gaps, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2]);
}
