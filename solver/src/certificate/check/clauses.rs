//! Checks a clause by reverse unit propagation.

use crate::certificate::Literal;

pub struct Clauses {
    clauses: Vec<Vec<Literal>>,
    /// By literal: the clauses that have it among their first two, each with another of its literals.
    watching: Vec<Vec<(u32, Literal)>>,
    holds: Vec<bool>,
    /// The literals that hold. Outside `imply`, these follow from the clauses.
    assigned: Vec<Literal>,
    contradictory: bool,
}

impl Clauses {
    pub fn new(literals: usize) -> Self {
        let (watching, holds) = (vec![Vec::new(); literals], vec![false; literals]);
        Self { clauses: Vec::new(), watching, holds, assigned: Vec::new(), contradictory: false }
    }

    pub fn add(&mut self, clause: &[Literal]) {
        let mut open: Vec<_> = clause.iter().copied().filter(|&literal| !self.holds[(!literal).index()]).collect();
        open.sort_unstable();
        open.dedup();
        match open[..] {
            [] => self.contradictory = true,
            [unit] => self.contradictory |= !self.assume(unit),
            [first, second, ..] => {
                self.watching[first.index()].push((self.clauses.len() as u32, second));
                self.watching[second.index()].push((self.clauses.len() as u32, first));
                self.clauses.push(open);
            }
        }
    }

    /// Whether denying every literal of `clause` leads to a conflict.
    pub fn imply(&mut self, clause: &[Literal]) -> bool {
        if clause.iter().any(|literal| literal.index() >= self.holds.len()) {
            return false;
        }
        let known = self.assigned.len();
        let implied = self.contradictory || !clause.iter().all(|&literal| self.assume(!literal));
        self.assigned.drain(known..).for_each(|literal| self.holds[literal.index()] = false);
        implied
    }

    /// Returns false if the literal is false already.
    fn assign(&mut self, literal: Literal) -> bool {
        let possible = !self.holds[(!literal).index()];
        if possible && !std::mem::replace(&mut self.holds[literal.index()], true) {
            self.assigned.push(literal);
        }
        possible
    }

    /// Assigns a literal and all that follows. Returns false on a conflict.
    fn assume(&mut self, literal: Literal) -> bool {
        let mut next = self.assigned.len();
        let mut consistent = self.assign(literal);
        while consistent && next < self.assigned.len() {
            let falsified = !self.assigned[next];
            next += 1;
            let mut watchers = std::mem::take(&mut self.watching[falsified.index()]);
            watchers.retain(|&(id, other)| {
                if !consistent || self.holds[other.index()] {
                    return true;
                }
                let clause = &mut self.clauses[id as usize];
                if clause[0] == falsified {
                    clause.swap(0, 1);
                }
                let first = clause[0];
                let spare = (2..clause.len()).find(|&place| !self.holds[(!clause[place]).index()]);
                match spare {
                    Some(place) => {
                        clause.swap(1, place);
                        self.watching[clause[1].index()].push((id, first));
                    }
                    None => consistent = self.assign(first),
                }
                spare.is_none()
            });
            self.watching[falsified.index()] = watchers;
        }
        consistent
    }
}
