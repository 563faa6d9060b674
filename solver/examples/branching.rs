//! Solves the script on standard input with a new branching heuristic: the atom of the latest conflict goes first.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use boxproof_solver::{Atom, Branching, Session, Settings};

#[derive(Default)]
struct MostRecent {
    clock: u64,
    stamps: Vec<u64>,
    candidates: BTreeSet<(u64, Atom)>,
}

impl Branching for MostRecent {
    fn add(&mut self, atom: Atom) {
        self.stamps.push(0);
        self.restore(atom);
    }

    fn restore(&mut self, atom: Atom) {
        self.candidates.insert((self.stamps[atom.index()], atom));
    }

    fn bump(&mut self, atom: Atom) {
        self.clock += 1;
        let old = std::mem::replace(&mut self.stamps[atom.index()], self.clock);
        if self.candidates.remove(&(old, atom)) {
            self.restore(atom);
        }
    }

    fn pop(&mut self) -> Option<Atom> {
        self.candidates.pop_last().map(|(_, atom)| atom)
    }
}

fn main() -> io::Result<()> {
    let settings = Settings { branching: Some(Arc::new(|| Box::new(MostRecent::default()))), ..Settings::default() };
    Session::new(settings).run(io::stdin().lock(), io::stdout())
}
