//! Formulas as they were written: a graph that shares equal parts, adds up numbers, and simplifies nothing else.
//!
//! Models and certificates are checked against a [`Circuit`], so no folding rule of the term graph has to be trusted.

mod export;
mod lower;

use std::collections::BinaryHeap;
use std::hash::BuildHasher;

pub(crate) use export::Exported;
use hashbrown::HashTable;
pub(crate) use lower::Lowered;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{Cut, Interval, Rational};

/// The output of a gate, which may be negated if it is Boolean. A gate's inputs come before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

impl Wire {
    /// Always holds.
    pub const TRUE: Self = Self(0);

    pub(crate) fn of(index: usize) -> Self {
        Self((index as u32) << 1)
    }

    /// The number of its gate.
    pub fn index(self) -> usize {
        self.0 as usize >> 1
    }

    /// Whether it is the negation of its gate.
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// The wire which says that this one has `value`.
    pub fn is(self, value: bool) -> Self {
        Self(self.0 ^ u32::from(!value))
    }
}

impl std::ops::Not for Wire {
    type Output = Self;
    fn not(self) -> Self {
        self.is(false)
    }
}

/// A weighted sum of real wires, plus a constant.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// Each wire with its coefficient.
    pub parts: Vec<(Wire, Rational)>,
    /// What is added.
    pub constant: Rational,
}

/// One operation.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Gate {
    /// A Boolean variable.
    Boolean,
    /// A real variable.
    Real,
    /// A sum, or a number.
    Sum(Linear),
    /// The first real where the test holds, otherwise the second.
    Ite(Wire, Wire, Wire),
    /// The first real is not above the second.
    AtMost(Wire, Wire),
    /// All the inputs hold.
    And(Box<[Wire]>),
    /// Both inputs hold or neither does.
    Iff(Wire, Wire),
}

impl Gate {
    pub(crate) fn for_each_input(&self, mut visit: impl FnMut(Wire)) {
        match self {
            Gate::Boolean | Gate::Real => {}
            Gate::Sum(sum) => sum.parts.iter().for_each(|&(wire, _)| visit(wire)),
            Gate::Ite(test, a, b) => [*test, *a, *b].into_iter().for_each(visit),
            Gate::AtMost(a, b) | Gate::Iff(a, b) => [*a, *b].into_iter().for_each(visit),
            Gate::And(parts) => parts.iter().copied().for_each(visit),
        }
    }
}

/// A graph of gates.
pub struct Circuit {
    gates: Vec<Gate>,
    interned: HashTable<(u64, Wire)>,
}

impl Default for Circuit {
    fn default() -> Self {
        let mut circuit = Self { gates: Vec::new(), interned: HashTable::new() };
        circuit.and([]);
        circuit
    }
}

impl Circuit {
    /// The gates in order.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The gate that drives `wire`.
    pub fn gate(&self, wire: Wire) -> &Gate {
        &self.gates[wire.index()]
    }

    /// Whether `wire` carries a number.
    pub fn is_real(&self, wire: Wire) -> bool {
        matches!(self.gate(wire), Gate::Real | Gate::Sum(_) | Gate::Ite(..))
    }

    /// Adds a gate, or finds an equal one. Each variable is new. The inputs must be of the right sorts.
    pub fn add(&mut self, gate: Gate) -> Wire {
        let wire = Wire::of(self.gates.len());
        if !matches!(gate, Gate::Boolean | Gate::Real) {
            let hash = FxBuildHasher.hash_one(&gate);
            let same = |&(other, known): &(u64, Wire)| other == hash && self.gates[known.index()] == gate;
            if let Some(&(_, known)) = self.interned.find(hash, same) {
                return known;
            }
            self.interned.insert_unique(hash, (hash, wire), |&(hash, _)| hash);
        }
        self.gates.push(gate);
        wire
    }

    /// The value of a wire that is a plain number.
    pub fn as_number(&self, wire: Wire) -> Option<&Rational> {
        match self.gate(wire) {
            Gate::Sum(sum) if sum.parts.is_empty() => Some(&sum.constant),
            _ => None,
        }
    }

    /// `constant + Σ factor · wire`.
    pub fn sum(&mut self, parts: impl IntoIterator<Item = (Wire, Rational)>, constant: Rational) -> Wire {
        let mut sum = Linear { parts: Vec::new(), constant };
        for (wire, factor) in parts {
            match self.as_number(wire) {
                Some(number) => sum.constant += number * factor,
                None => sum.parts.push((wire, factor)),
            }
        }
        self.add(Gate::Sum(sum))
    }

    /// The conjunction.
    pub fn and(&mut self, parts: impl IntoIterator<Item = Wire>) -> Wire {
        self.add(Gate::And(parts.into_iter().collect()))
    }

    /// The disjunction.
    pub fn or(&mut self, parts: impl IntoIterator<Item = Wire>) -> Wire {
        !self.and(parts.into_iter().map(|part| !part))
    }

    /// Equality of two wires of one sort.
    pub fn equal(&mut self, a: Wire, b: Wire) -> Wire {
        if !self.is_real(a) {
            return self.add(Gate::Iff(a, b));
        }
        let sides = [self.add(Gate::AtMost(a, b)), self.add(Gate::AtMost(b, a))];
        self.and(sides)
    }

    /// A choice between two wires of one sort.
    pub fn ite(&mut self, test: Wire, then: Wire, otherwise: Wire) -> Wire {
        if self.is_real(then) {
            return self.add(Gate::Ite(test, then, otherwise));
        }
        let cases = [self.or([!test, then]), self.or([test, otherwise])];
        self.and(cases)
    }

    /// `a − b`, or `a` alone, over variables and choices, the latest first. Shared sums cancel without being opened.
    pub(crate) fn flatten(&self, a: Wire, b: Option<Wire>) -> Linear {
        let mut pending = BinaryHeap::from_iter([(a, Rational::ONE)].into_iter().chain(b.map(|b| (b, -Rational::ONE))));
        let mut flat = Linear::default();
        while let Some((wire, mut factor)) = pending.pop() {
            while pending.peek().is_some_and(|next| next.0 == wire) {
                factor += pending.pop().expect("it was just seen").1;
            }
            match self.gate(wire) {
                _ if factor.is_zero() => {}
                Gate::Sum(sum) => {
                    flat.constant += &sum.constant * &factor;
                    pending.extend(sum.parts.iter().map(|(part, coefficient)| (*part, coefficient * &factor)));
                }
                _ => flat.parts.push((wire, factor)),
            }
        }
        flat
    }

    /// The roots and all that they imply by being conjunctions, each once, from left to right.
    pub(crate) fn implied(&self, roots: &[Wire]) -> Vec<Wire> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Wire> = roots.iter().rev().copied().collect();
        while let Some(wire) = pending.pop() {
            if seen.insert(wire) {
                pending.extend(self.conjuncts(wire).unwrap_or_default().iter().rev());
                found.push(wire);
            }
        }
        found
    }

    /// The inputs of a conjunction that is not negated.
    pub(crate) fn conjuncts(&self, wire: Wire) -> Option<&[Wire]> {
        match self.gate(wire) {
            Gate::And(parts) if !wire.is_negated() => Some(parts),
            _ => None,
        }
    }

    /// The variable that a comparison is about, if there is only one, and the values that it allows.
    pub(crate) fn as_bound(&self, wire: Wire) -> Option<(Wire, Interval)> {
        let &Gate::AtMost(a, b) = self.gate(wire) else { return None };
        let Linear { parts, constant } = self.flatten(a, Some(b));
        let [(variable, factor)] = &parts[..] else { return None };
        let cut = Cut::At(-constant / factor, factor.is_positive());
        let allowed = match factor.is_positive() != wire.is_negated() {
            true => Interval { end: cut, ..Interval::ALL },
            false => Interval { start: cut, ..Interval::ALL },
        };
        (*self.gate(*variable) == Gate::Real).then_some((*variable, allowed))
    }

    /// The range that these facts give to each variable that they bound.
    pub(crate) fn ranges(&self, facts: &[Wire]) -> FxHashMap<Wire, Interval> {
        let mut ranges = FxHashMap::default();
        for (variable, allowed) in facts.iter().filter_map(|&fact| self.as_bound(fact)) {
            let range = ranges.entry(variable).or_insert(Interval::ALL);
            *range =
                Interval { start: allowed.start.max(range.start.clone()), end: allowed.end.min(range.end.clone()) };
        }
        ranges
    }

    /// By gate: how many roots and needed gates read it.
    pub(crate) fn readers(&self, roots: &[Wire]) -> Vec<u32> {
        let mut readers = vec![0; self.gates.len()];
        roots.iter().for_each(|root| readers[root.index()] += 1);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if readers[index] > 0 {
                gate.for_each_input(|input| readers[input.index()] += 1);
            }
        }
        readers
    }

    /// Extends `valuation` to every gate. `variable` gives each variable's value, which is 1 for true and 0 for false.
    pub fn evaluate(&self, valuation: &mut Valuation, mut variable: impl FnMut(Wire) -> Rational) {
        for (index, gate) in self.gates.iter().enumerate().skip(valuation.0.len()) {
            let truth = |holds: bool| Rational::from(i64::from(holds));
            let value = match gate {
                Gate::Boolean | Gate::Real => variable(Wire::of(index)),
                Gate::Sum(Linear { parts, constant }) => {
                    parts.iter().fold(constant.clone(), |sum, (wire, factor)| sum + factor * valuation.number(*wire))
                }
                Gate::Ite(test, a, b) => valuation.number(if valuation.holds(*test) { *a } else { *b }).clone(),
                Gate::AtMost(a, b) => truth(valuation.number(*a) <= valuation.number(*b)),
                Gate::And(parts) => truth(parts.iter().all(|&part| valuation.holds(part))),
                Gate::Iff(a, b) => truth(valuation.holds(*a) == valuation.holds(*b)),
            };
            valuation.0.push(value);
        }
    }
}

/// The exact value of each gate at one point.
#[derive(Debug, Clone, Default)]
pub struct Valuation(Vec<Rational>);

impl Valuation {
    /// The value of a real wire.
    pub fn number(&self, wire: Wire) -> &Rational {
        &self.0[wire.index()]
    }

    /// The value of a Boolean wire.
    pub fn holds(&self, wire: Wire) -> bool {
        self.number(wire).is_zero() == wire.is_negated()
    }
}
