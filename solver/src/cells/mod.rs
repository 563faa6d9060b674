//! Search over the parameters: decides a circuit with few bounded variables, however long its chains.
//!
//! Within a cell of the parameter space every real gate is an affine function. Evaluation runs on demand, splits the
//! cell at the first comparison that it does not decide, and resumes from there in each half.

mod polytope;
mod program;

pub use polytope::DIMENSIONS;
use polytope::{Affine, Polytope};
use rustc_hash::FxHashSet;

use crate::certificate::{Cover, Split};
use crate::circuit::{Circuit, Gate, Wire};
use crate::limits::Context;
use crate::{Interrupted, Rational};

/// A case that reads no more gates than this is searched alone, so that its splits do not multiply those of others.
const SMALL_CASE: usize = 96;

/// Splits between looks at the clock.
const POLL_INTERVAL: u64 = 32;

/// A conjunction of no more parts than this looks for a false one before it lets another split the cell.
const SHORT_CONJUNCTION: usize = 8;

/// A gate being evaluated, and how many inputs of a conjunction are known to hold.
type Frame = (Wire, u32);

/// A half that waits for its turn.
struct Fork {
    cell: Polytope,
    trail: usize,
    stack: Vec<Frame>,
    goal: usize,
    /// What fails in this half.
    comparison: Wire,
}

pub struct Cells<'c> {
    circuit: &'c Circuit,
    parameters: Vec<Wire>,
    whole: Polytope,
    /// What is asserted besides the bounds and the cases.
    facts: Vec<Wire>,
    /// One of these is asserted to hold.
    cases: Vec<Wire>,
    sums: Vec<program::Sum>,
    /// By gate: its value in the current cell, or for a choice that of its test, once it has been evaluated.
    truths: Vec<Option<bool>>,
    reals: Vec<Affine>,
    /// By conjunction: which part was last found false.
    culprits: Vec<u8>,
    trail: Vec<Wire>,
    stack: Vec<Frame>,
    /// The record of the search, if it is wanted for a certificate.
    pub covers: Option<Vec<Cover>>,
}

impl<'c> Cells<'c> {
    /// A search, if the assertions read only a few variables, all real and bounded.
    pub fn new(circuit: &'c Circuit, assertions: &[Wire]) -> Option<Self> {
        let readers = circuit.readers(assertions);
        let needed = || (0..readers.len()).filter(|&index| readers[index] > 0).map(Wire::of);
        let parameters: Vec<_> =
            needed().filter(|&wire| matches!(circuit.gate(wire), Gate::Real | Gate::Boolean)).collect();
        if parameters.len() > DIMENSIONS {
            return None;
        }
        let mut facts = circuit.implied(assertions);
        let mut ranges = circuit.ranges(&facts);
        let whole = Polytope::new(&parameters.iter().map(|wire| ranges.remove(wire)).collect::<Option<Vec<_>>>()?)?;
        facts.retain(|&fact| circuit.conjuncts(fact).is_none() && circuit.as_bound(fact).is_none());
        let widest = (0..facts.len()).filter_map(|place| Some((circuit.conjuncts(!facts[place])?.len(), place))).max();
        let mut cases = widest.map_or(vec![Wire::TRUE], |(_, place)| {
            let refuted = circuit.implied(&[!facts.remove(place)]).into_iter();
            refuted.filter(|&wire| circuit.conjuncts(wire).is_none()).map(|wire| !wire).collect()
        });
        cases.sort_unstable();

        let sums = program::compile(circuit, needed(), &parameters)?;
        let (truths, reals, culprits) = (vec![None; sums.len()], vec![[0; _]; sums.len()], vec![0; sums.len()]);
        let (trail, stack) = Default::default();
        Some(Self {
            circuit,
            parameters,
            whole,
            facts,
            cases,
            sums,
            truths,
            reals,
            culprits,
            trail,
            stack,
            covers: None,
        })
    }

    /// A value of each parameter that satisfies the assertions, if there is one.
    pub fn solve(&mut self, cx: &mut Context) -> Result<Option<Vec<(Wire, Rational)>>, Interrupted> {
        let (small, large): (Vec<_>, Vec<_>) = self.cases.iter().partition(|&&case| self.is_small(case));
        for cases in small.chunks(1).chain([&large[..]]).filter(|cases| !cases.is_empty()) {
            if let Some(cell) = self.search(cases, cx)? {
                return Ok(Some(self.parameters.iter().copied().zip(cell.inner_point()).collect()));
            }
        }
        Ok(None)
    }

    fn is_small(&self, case: Wire) -> bool {
        let (mut pending, mut seen) = (vec![case], FxHashSet::default());
        while let Some(wire) = pending.pop().filter(|_| seen.len() <= SMALL_CASE) {
            match self.circuit.gate(wire) {
                _ if !seen.insert(wire.index()) => {}
                Gate::AtMost(..) | Gate::Sum(_) => {
                    pending.extend(self.sums[wire.index()].choices.iter().map(|part| part.0))
                }
                gate => gate.for_each_input(|input| pending.push(input)),
            }
        }
        seen.len() <= SMALL_CASE
    }

    /// A cell where one of `cases` and all the facts hold.
    fn search(&mut self, cases: &[Wire], cx: &mut Context) -> Result<Option<Polytope>, Interrupted> {
        if let Some(covers) = &mut self.covers {
            covers.push(Cover { parameters: self.parameters.clone(), cases: cases.to_vec(), tree: Vec::new() });
        }
        cx.limits.poll()?;
        self.undo(0);
        // Goals count through the cases until one holds, and then through the facts.
        let (mut cell, mut goal, mut forks) = (self.whole.clone(), 0, Vec::<Fork>::new());
        let mut refuted = None;
        loop {
            if let Some(leaf) = refuted.take() {
                self.record(|| leaf);
                let Some(fork) = forks.pop() else { return Ok(None) };
                self.undo(fork.trail);
                self.set(fork.comparison, false);
                (cell, goal, self.stack) = (fork.cell, fork.goal, fork.stack);
            }
            let Some(&wire) = cases.get(goal).or_else(|| self.facts.get(goal - cases.len())) else {
                return Ok(Some(cell));
            };
            match self.evaluate(wire, &cell) {
                Ok(true) => goal = cases.len().max(goal + 1),
                Ok(false) if goal + 1 < cases.len() => goal += 1,
                Ok(false) => refuted = Some(if goal < cases.len() { Split::NoCase } else { Split::Violates(wire) }),
                Err((comparison, function)) => {
                    let [holds, fails] = cell.split(&function);
                    self.record(|| Split::On(comparison, [holds.touching(), fails.touching()]));
                    forks.push(Fork {
                        cell: fails,
                        trail: self.trail.len(),
                        stack: self.stack.clone(),
                        goal,
                        comparison,
                    });
                    self.set(comparison, true);
                    cell = holds;
                    cx.stats.splits += 1;
                    cx.count_conflict()?;
                    if cx.stats.splits.is_multiple_of(POLL_INTERVAL) {
                        cx.limits.poll()?;
                    }
                }
            }
        }
    }

    fn record(&mut self, step: impl FnOnce() -> Split) {
        if let Some(cover) = self.covers.as_mut().and_then(|covers| covers.last_mut()) {
            cover.tree.push(step());
        }
    }

    fn undo(&mut self, len: usize) {
        self.trail.drain(len..).for_each(|wire| self.truths[wire.index()] = None);
    }

    #[inline]
    fn truth(&self, wire: Wire) -> Result<bool, Wire> {
        self.truths[wire.index()].map(|value| value != wire.is_negated()).ok_or(wire)
    }

    #[inline]
    fn set(&mut self, wire: Wire, value: bool) {
        self.truths[wire.index()] = Some(value);
        self.trail.push(wire);
    }

    /// The value of a flat sum, or a choice to evaluate first.
    #[inline]
    fn sum(&self, wire: Wire) -> Result<Affine, Wire> {
        let sum = &self.sums[wire.index()];
        let mut total = sum.base;
        for &(choice, numerator, denominator) in &sum.choices {
            self.truth(choice)?;
            let value = self.reals[choice.index()];
            let value = if denominator == 1 { value } else { value.map(|coefficient| coefficient / denominator) };
            total = std::array::from_fn(|axis| total[axis] + value[axis] * numerator);
        }
        Ok(total)
    }

    /// Continues to evaluate `root`, up to its value or a comparison that the cell does not decide.
    fn evaluate(&mut self, root: Wire, cell: &Polytope) -> Result<bool, (Wire, Affine)> {
        loop {
            let (wire, mut held) = match (self.stack.pop(), self.truth(root)) {
                (Some(frame), _) => frame,
                (None, Ok(value)) => return Ok(value),
                (None, Err(_)) => (root, 0),
            };
            match self.step(wire, &mut held, cell) {
                Ok(None) => {}
                Ok(Some(function)) => return Err((Wire::of(wire.index()), function)),
                Err(input) => self.stack.extend([(wire, held), (input, 0)]),
            }
        }
    }

    /// Gives a gate its value, or returns the function to split on, or fails with an input to evaluate first.
    #[inline]
    fn step(&mut self, wire: Wire, held: &mut u32, cell: &Polytope) -> Result<Option<Affine>, Wire> {
        let value = match *self.circuit.gate(wire) {
            Gate::Ite(test, a, b) => {
                let taken = self.truth(test)?;
                self.reals[wire.index()] = self.sum(if taken { a } else { b })?;
                taken
            }
            Gate::AtMost(..) => {
                let function = self.sum(wire)?;
                let Some(value) = cell.decides(&function) else { return Ok(Some(function)) };
                value
            }
            Gate::Iff(a, b) => self.truth(a)? == self.truth(b)?,
            Gate::And(ref parts) if parts.len() <= SHORT_CONJUNCTION && self.has_false(wire, parts, cell) => false,
            Gate::And(ref parts) => {
                while (*held as usize) < parts.len() && self.truth(parts[*held as usize])? {
                    *held += 1;
                }
                *held as usize == parts.len()
            }
            _ => unreachable!("parameters and sums are compiled away"),
        };
        self.set(wire, value);
        Ok(None)
    }

    /// Whether a part is plainly false in the cell. The one that was last time is tried first.
    #[inline]
    fn has_false(&mut self, conjunction: Wire, parts: &[Wire], cell: &Polytope) -> bool {
        let first = usize::from(self.culprits[conjunction.index()]);
        let is_false = |&place: &usize| match (self.truth(parts[place]), self.circuit.gate(parts[place])) {
            (Err(part), Gate::AtMost(..)) => {
                self.sum(part).is_ok_and(|sum| cell.decides(&sum) == Some(part.is_negated()))
            }
            (value, _) => value == Ok(false),
        };
        let culprit = (first..parts.len()).chain(0..first).find(is_false);
        culprit.map(|place| self.culprits[conjunction.index()] = place as u8).is_some()
    }
}
