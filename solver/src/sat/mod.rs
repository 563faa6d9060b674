//! Conflict-driven clause learning modulo a theory: clauses and assumptions in, an assignment or a core out.

mod analyze;
mod branching;
mod clauses;
mod literal;
mod probe;
mod reduce;
mod restart;
mod trail;
mod vsids;
mod watch;

pub use branching::{Branching, BranchingFactory};
pub use literal::{Atom, Lit};
pub use trail::{Reason, Trail};
pub use vsids::Vsids;

use crate::limits::{Context, Interrupted};

/// The meaning of atoms beyond the clauses.
pub trait Theory {
    /// Reads the new literals of the trail and may assign others.
    ///
    /// Returns false on a conflict, with true literals that cannot hold together in `conflict`. If it returns true
    /// and assigns nothing, the trail is consistent.
    fn propagate(&mut self, trail: &mut Trail, conflict: &mut Vec<Lit>, cx: &mut Context) -> Result<bool, Interrupted>;

    /// Appends the earlier true literals that imply `lit`, which was assigned with [`Reason::Theory`].
    fn explain(&self, lit: Lit, causes: &mut Vec<Lit>);

    /// Forgets all but the first `len` literals of the trail.
    fn backtrack(&mut self, len: usize);

    /// The value of `atom` that would cost the theory least, if it has a view.
    fn phase(&self, atom: Atom) -> Option<bool>;

    /// The strongest other literal that `lit` implies by itself.
    fn next_weaker(&self, lit: Lit) -> Option<Lit>;

    /// Roughly how many bytes the theory holds.
    fn footprint(&self) -> usize;
}

/// A step of the search, as a certificate needs it.
pub enum Inference {
    Learned(Vec<Lit>),
    /// Bounds that add up to a falsehood with these weights.
    Farkas(Vec<(Lit, crate::Rational)>),
}

/// The result of a search.
pub enum Outcome {
    /// The trail assigns every atom.
    Sat,
    /// These assumptions cannot hold together.
    Unsat(Vec<Lit>),
}

/// Steps of the search between looks at the clock.
const POLL_INTERVAL: u32 = 64;

/// What the trail, the watch lists and the heuristic hold for each atom, roughly.
const BYTES_PER_ATOM: usize = 160;

pub struct Sat {
    pub trail: Trail,
    /// How much of the trail has been propagated through clauses.
    propagated: usize,
    clauses: clauses::Clauses,
    /// By literal: the clauses to visit when it becomes false.
    watches: Vec<Vec<watch::Watch>>,
    branching: Box<dyn Branching>,
    saved_phases: Vec<bool>,
    restarts: restart::Schedule,
    reductions: reduce::Schedule,
    /// Whether the clauses are unsatisfiable whatever is assumed.
    refuted: bool,
    /// How many atoms have been probed.
    probed: usize,
    conflict: Vec<Lit>,
    marks: Vec<analyze::Mark>,
    marked: Vec<Atom>,
    antecedents: Vec<Lit>,
    scratch: Vec<Lit>,
}

impl Sat {
    pub fn new(branching: Box<dyn Branching>) -> Self {
        let mut sat = Self {
            trail: Trail::default(),
            propagated: 0,
            clauses: clauses::Clauses::default(),
            watches: Vec::new(),
            branching,
            saved_phases: Vec::new(),
            restarts: restart::Schedule::new(),
            reductions: reduce::Schedule::default(),
            refuted: false,
            probed: 0,
            conflict: Vec::new(),
            marks: Vec::new(),
            marked: Vec::new(),
            antecedents: Vec::new(),
            scratch: Vec::new(),
        };
        sat.new_lit();
        sat.add_clause([Lit::TRUE]);
        sat
    }

    /// The positive literal of a new atom.
    pub fn new_lit(&mut self) -> Lit {
        let atom = self.trail.new_atom();
        self.watches.extend([Vec::new(), Vec::new()]);
        self.branching.add(atom);
        self.saved_phases.push(false);
        self.marks.push(analyze::Mark::Clear);
        atom.is(true)
    }

    /// Adds a clause. No decision may be open.
    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.add_with_lbd(lits, 0);
    }

    fn add_with_lbd(&mut self, lits: impl IntoIterator<Item = Lit>, lbd: u32) {
        debug_assert_eq!(self.trail.level(), 0);
        let mut clause = std::mem::take(&mut self.scratch);
        clause.clear();
        clause.extend(lits.into_iter().filter(|&lit| self.trail.value(lit) != Some(false)));
        clause.sort_unstable();
        clause.dedup();
        let tautology = clause.windows(2).any(|pair| pair[0] == !pair[1]);
        match clause[..] {
            _ if tautology || clause.iter().any(|&lit| self.trail.value(lit).is_some()) => {}
            [] => self.refuted = true,
            [unit] => self.trail.assign(unit, Reason::Decision),
            _ => _ = self.attach(&clause, lbd),
        }
        self.scratch = clause;
    }

    /// Undoes the decisions above `level`.
    pub fn backtrack(&mut self, level: u32, theory: &mut impl Theory) {
        self.trail.backtrack(level, |lit| {
            self.saved_phases[lit.atom().index()] = lit.is_positive();
            self.branching.restore(lit.atom());
        });
        self.propagated = self.propagated.min(self.trail.lits.len());
        theory.backtrack(self.trail.lits.len());
    }

    /// Searches for an assignment in which the assumptions hold, and leaves its decisions open.
    pub fn solve(
        &mut self,
        assumptions: &[Lit],
        theory: &mut impl Theory,
        cx: &mut Context,
    ) -> Result<Outcome, Interrupted> {
        self.backtrack(0, theory);
        self.probe(theory, cx);
        let mut steps = 0;
        while !self.refuted {
            if steps == 0 {
                cx.poll(|| self.clauses.footprint() + self.marks.len() * BYTES_PER_ATOM + theory.footprint())?;
            }
            steps = (steps + 1) % POLL_INTERVAL;
            if !self.propagate(theory, cx)? {
                self.recover(theory, cx)?;
            } else if let Some(&assumption) = assumptions.get(self.trail.level() as usize) {
                match self.trail.value(assumption) {
                    Some(false) => return Ok(Outcome::Unsat(self.failed_assumptions(assumption, theory))),
                    Some(true) => self.trail.open_level(),
                    None => self.decide(assumption),
                }
            } else if let Some(atom) = self.unassigned_atom() {
                cx.stats.decisions += 1;
                let advice = if cx.options.theory_phase { theory.phase(atom) } else { None };
                self.decide(atom.is(advice.unwrap_or(self.saved_phases[atom.index()])));
            } else {
                return Ok(Outcome::Sat);
            }
        }
        Ok(Outcome::Unsat(Vec::new()))
    }

    /// Runs clauses and theory to a common fixed point. Returns false on a conflict.
    fn propagate(&mut self, theory: &mut impl Theory, cx: &mut Context) -> Result<bool, Interrupted> {
        while self.propagate_clauses(&mut cx.stats.propagations)
            && theory.propagate(&mut self.trail, &mut self.conflict, cx)?
        {
            if self.propagated == self.trail.lits.len() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Learns from the conflict, then restarts and reduces if that is due.
    fn recover(&mut self, theory: &mut impl Theory, cx: &mut Context) -> Result<(), Interrupted> {
        cx.stats.conflicts += 1;
        let Some(lbd) = self.learn(theory, cx) else {
            self.refuted = true;
            return Ok(());
        };
        if self.restarts.after_conflict(lbd, cx.options) {
            cx.stats.restarts += 1;
            self.backtrack(0, theory);
        }
        if self.reductions.after_conflict(cx.options.reduce_interval) {
            cx.stats.reductions += 1;
            self.backtrack(0, theory);
            self.reduce();
        }
        cx.count_conflict()
    }

    fn unassigned_atom(&mut self) -> Option<Atom> {
        std::iter::from_fn(|| self.branching.pop()).find(|atom| self.trail.value(atom.is(true)).is_none())
    }

    fn decide(&mut self, lit: Lit) {
        self.trail.open_level();
        self.trail.assign(lit, Reason::Decision);
    }
}
