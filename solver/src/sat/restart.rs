//! When to restart: by Luby's sequence, or when learned clauses have lately been worse than usual.

use crate::{Options, Restarts};

/// The spans, in conflicts, of the two moving averages of LBD, and how far the recent one must exceed the usual one.
const RECENT: f64 = 32.0;
const USUAL: f64 = 4096.0;
const MARGIN: f64 = 1.25;

pub struct Schedule {
    /// The state of Knuth's reluctant doubling, which generates 1, 1, 2, 1, 1, 2, 4, …
    run: u64,
    term: u64,
    conflicts: u64,
    samples: f64,
    recent: f64,
    usual: f64,
}

impl Schedule {
    pub fn new() -> Self {
        Self { run: 1, term: 1, conflicts: 0, samples: 0.0, recent: 0.0, usual: 0.0 }
    }

    /// Counts a conflict whose clause spanned `lbd` levels, and says whether to restart now.
    pub fn after_conflict(&mut self, lbd: u32, options: &Options) -> bool {
        self.conflicts += 1;
        self.samples += 1.0;
        self.recent += (f64::from(lbd) - self.recent) / self.samples.min(RECENT);
        self.usual += (f64::from(lbd) - self.usual) / self.samples.min(USUAL);
        let unit = u64::from(options.restart_unit);
        let due = match options.restarts {
            Restarts::Luby => self.conflicts >= self.term * unit,
            Restarts::Glucose => self.conflicts >= unit && self.recent > MARGIN * self.usual,
        };
        if unit == 0 || !due {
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
    let (mut luby, options) =
        (Schedule::new(), Options { restarts: Restarts::Luby, restart_unit: 1, ..Options::default() });
    let gaps: Vec<_> = (0..10).filter_map(|_| (1..99).find(|_| luby.after_conflict(2, &options))).collect();
    assert_eq!(gaps, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2]);
}
