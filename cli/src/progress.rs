//! A progress bar on standard error, if that is a terminal and there are several things to do.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

const LENGTH: usize = 30;

/// Dropping it erases the bar.
pub struct Progress {
    done: AtomicUsize,
    total: Option<usize>,
    noun: &'static str,
}

impl Progress {
    /// Nothing is drawn until one is done.
    pub fn new(total: usize, noun: &'static str) -> Progress {
        Progress {
            noun,
            done: AtomicUsize::new(0),
            total: (total > 1 && std::io::stderr().is_terminal()).then_some(total),
        }
    }

    /// Counts one.
    pub fn step(&self) {
        let Some(total) = self.total else { return };
        let mut terminal = std::io::stderr().lock();
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let _ = write!(terminal, "\r[{:LENGTH$}] {done}/{total} {}", "#".repeat(LENGTH * done / total), self.noun);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.total.is_some() {
            let _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }
}
