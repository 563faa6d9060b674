//! Checks a cover: evaluates the circuit in each cell, and decides comparisons by Fourier–Motzkin elimination.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::certificate::{Cover, Split};
use crate::circuit::{Circuit, Gate, Linear, Wire};
use crate::{Cut, Interval, Rational};

const MOST_PARAMETERS: usize = 3;

/// A coefficient for each parameter, then a constant.
type Affine = [Rational; MOST_PARAMETERS + 1];

/// `function ≤ 0`, or `function < 0` if it is strict.
#[derive(Clone)]
struct Constraint {
    function: Affine,
    strict: bool,
}

impl Constraint {
    /// Says that `function ≤ 0` has this truth value.
    fn new(function: &Affine, holds: bool) -> Self {
        Self {
            function: function.each_ref().map(|factor| if holds { factor.clone() } else { -factor }),
            strict: !holds,
        }
    }
}

fn is_feasible(mut constraints: Vec<Constraint>) -> bool {
    for axis in 0..MOST_PARAMETERS {
        let bounding: Vec<_> = constraints.extract_if(.., |constraint| !constraint.function[axis].is_zero()).collect();
        for upper in bounding.iter().filter(|constraint| constraint.function[axis].is_positive()) {
            for lower in bounding.iter().filter(|constraint| constraint.function[axis].is_negative()) {
                let weight = -&upper.function[axis] / &lower.function[axis];
                let function = std::array::from_fn(|place| &upper.function[place] + &weight * &lower.function[place]);
                constraints.push(Constraint { function, strict: upper.strict || lower.strict });
            }
        }
    }
    constraints
        .iter()
        .all(|Constraint { function: [.., constant], strict }| constant.is_negative() || constant.is_zero() && !strict)
}

enum Value {
    Boolean(bool),
    Real(Affine),
    /// It may vary within the cell.
    Undecided,
}

/// Why a gate has no value yet.
enum Stuck {
    Needs(Wire),
    Undecided,
}

pub struct Checker<'c> {
    circuit: &'c Circuit,
    facts: FxHashSet<Wire>,
    ranges: FxHashMap<Wire, Interval>,
    flat: FxHashMap<(Wire, Option<Wire>), Linear>,
    /// Constraints that hold throughout the current cell.
    cell: Vec<Constraint>,
    /// By gate: values that hold throughout the current cell.
    values: FxHashMap<usize, Value>,
    evaluated: Vec<usize>,
    /// Gates that a smaller cell may yet decide.
    undecided: Vec<usize>,
}

impl<'c> Checker<'c> {
    pub fn new(circuit: &'c Circuit, assertions: &[Wire]) -> Self {
        let facts = circuit.implied(assertions);
        let (flat, cell, values, evaluated, undecided) = Default::default();
        Self {
            circuit,
            ranges: circuit.ranges(&facts),
            facts: facts.into_iter().collect(),
            flat,
            cell,
            values,
            evaluated,
            undecided,
        }
    }

    /// Succeeds only if no point satisfies the assertions and one of the cases.
    pub fn check(&mut self, cover: &Cover) -> Option<()> {
        let is_condition = |case: &Wire| case.index() < self.circuit.gates().len() && !self.circuit.is_real(*case);
        (cover.parameters.len() <= MOST_PARAMETERS && cover.cases.iter().all(is_condition)).then_some(())?;
        self.values.clear();
        self.evaluated.clear();
        self.undecided.clear();
        let mut path = self.enter_box(&cover.parameters)?;
        let mut waiting = Vec::new();
        let mut tree = cover.tree.iter();
        loop {
            let (constraint, kept) = match tree.next()? {
                Split::On(comparison, [if_holds, if_fails]) => {
                    let &Gate::AtMost(a, b) = self.circuit.gates().get(comparison.index())? else { return None };
                    let function = self.resolve(|checker| checker.sum(a, Some(b)))?;
                    waiting.push((path.len(), self.evaluated.len(), Constraint::new(&function, false), if_fails));
                    (Constraint::new(&function, true), if_holds)
                }
                leaf => {
                    let refuted = match leaf {
                        Split::Violates(fact) => {
                            std::slice::from_ref(Some(fact).filter(|fact| self.facts.contains(fact))?)
                        }
                        _ => &cover.cases[..],
                    };
                    refuted
                        .iter()
                        .all(|&wire| self.resolve(|checker| checker.truth(wire)) == Some(false))
                        .then_some(())?;
                    let Some((depth, evaluated, constraint, kept)) = waiting.pop() else { return Some(()) };
                    path.truncate(depth);
                    self.evaluated.drain(evaluated..).for_each(|gate| _ = self.values.remove(&gate));
                    (constraint, kept)
                }
            };
            path.push(constraint);
            self.undecided.drain(..).for_each(|gate| _ = self.values.remove(&gate));
            self.cell = kept.iter().map(|&number| path.get(number as usize).cloned()).collect::<Option<_>>()?;
        }
    }

    /// Gives each parameter its axis, and returns the asserted bounds as constraints.
    fn enter_box(&mut self, parameters: &[Wire]) -> Option<Vec<Constraint>> {
        self.cell.clear();
        for (axis, parameter) in parameters.iter().enumerate() {
            let unit: Affine = std::array::from_fn(|place| i64::from(place == axis).into());
            let range = self.ranges.get(parameter)?;
            for (cut, upper) in [(&range.start, false), (&range.end, true)] {
                let Cut::At(end, after) = cut else { return None };
                let mut function = unit.clone();
                function[MOST_PARAMETERS] = -end;
                self.cell.push(Constraint { strict: *after != upper, ..Constraint::new(&function, upper) });
            }
            self.values.insert(parameter.index(), Value::Real(unit));
        }
        Some(self.cell.clone())
    }

    /// Evaluates whatever `attempt` needs until it succeeds.
    fn resolve<T>(&mut self, attempt: impl Fn(&mut Self) -> Result<T, Stuck>) -> Option<T> {
        let mut needed = Vec::<Wire>::new();
        loop {
            let Some(&wire) = needed.last() else {
                match attempt(self) {
                    Err(Stuck::Needs(input)) => needed.push(input),
                    result => return result.ok(),
                }
                continue;
            };
            match self.gate(wire) {
                Err(Stuck::Needs(input)) => needed.push(input),
                result => {
                    if result.is_ok() { &mut self.evaluated } else { &mut self.undecided }.push(wire.index());
                    self.values.insert(wire.index(), result.unwrap_or(Value::Undecided));
                    needed.pop();
                }
            }
        }
    }

    fn truth(&self, wire: Wire) -> Result<bool, Stuck> {
        let Value::Boolean(value) = self.values.get(&wire.index()).ok_or(Stuck::Needs(wire))? else {
            return Err(Stuck::Undecided);
        };
        Ok(*value != wire.is_negated())
    }

    fn sum(&mut self, a: Wire, b: Option<Wire>) -> Result<Affine, Stuck> {
        let flat = self.flat.entry((a, b)).or_insert_with(|| self.circuit.flatten(a, b));
        let mut total = Affine::default();
        total[MOST_PARAMETERS] = flat.constant.clone();
        for (wire, factor) in &flat.parts {
            let Value::Real(function) = self.values.get(&wire.index()).ok_or(Stuck::Needs(*wire))? else {
                return Err(Stuck::Undecided);
            };
            total.iter_mut().zip(function).for_each(|(total, coefficient)| *total += factor * coefficient);
        }
        Ok(total)
    }

    fn gate(&mut self, wire: Wire) -> Result<Value, Stuck> {
        Ok(match *self.circuit.gate(wire) {
            Gate::Ite(test, a, b) => Value::Real(self.sum(if self.truth(test)? { a } else { b }, None)?),
            Gate::Iff(a, b) => Value::Boolean(self.truth(a)? == self.truth(b)?),
            Gate::And(ref parts) => {
                let mut others = parts.iter().map(|&part| self.truth(part)).filter(|value| !matches!(value, Ok(true)));
                let decisive = others.clone().find(|value| !matches!(value, Err(Stuck::Undecided)));
                Value::Boolean(decisive.or_else(|| others.next()).unwrap_or(Ok(true))?)
            }
            Gate::AtMost(a, b) => {
                let function = self.sum(a, Some(b))?;
                let forced =
                    |&value: &bool| !is_feasible([&self.cell[..], &[Constraint::new(&function, !value)]].concat());
                Value::Boolean([true, false].into_iter().find(forced).ok_or(Stuck::Undecided)?)
            }
            Gate::Boolean | Gate::Real | Gate::Sum(_) => return Err(Stuck::Undecided),
        })
    }
}
