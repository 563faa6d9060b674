//! Builds a circuit's formulas in a term graph, preprocessing on the way.
//!
//! Asserted bounds become the ranges of variables, asserted definitions are substituted, nested conjunctions are
//! merged, and a choice between the two sides of its own test becomes `max` or `min`.

use rustc_hash::FxHashMap;

use super::{Circuit, Gate, Linear, Valuation, Wire};
use crate::term::{Formula, Point, Store, Term, Values};
use crate::{Interval, Options, Rational};

/// With more real variables than this, few terms have one alone, and tables cost more than they save.
const MOST_TABULAR_VARIABLES: usize = 12;

#[derive(Clone, Copy)]
enum Image {
    Unbuilt,
    Real(Term),
    Boolean(Formula),
}

enum Definition {
    Real(Linear),
    Boolean(Wire),
}

pub struct Lowered<'c> {
    circuit: &'c Circuit,
    options: Options,
    readers: Vec<u32>,
    ranges: FxHashMap<Wire, Interval>,
    images: Vec<Image>,
}

impl<'c> Lowered<'c> {
    /// Prepares to build `assertions` and `others` in an empty graph. Every query must include the assertions.
    pub fn new(
        circuit: &'c Circuit,
        store: &mut Store,
        assertions: &[Wire],
        others: &[Wire],
        options: &Options,
    ) -> Self {
        let facts = circuit.implied(assertions);
        let readers = circuit.readers(&[assertions, others].concat());
        let mut ranges = if options.ranges { circuit.ranges(&facts) } else { FxHashMap::default() };
        ranges.retain(|_, range| !range.is_empty());
        let definitions = definitions(circuit, &facts, options.definition_width as usize);
        let reals = circuit.gates.iter().zip(&readers).filter(|(gate, readers)| **gate == Gate::Real && **readers > 0);
        let defined = definitions.iter().filter(|(variable, _)| circuit.is_real(*variable));
        store.fold_with_tables = options.tables && reals.count() <= MOST_TABULAR_VARIABLES + defined.count();
        let images = vec![Image::Unbuilt; circuit.gates.len()];
        let mut lowered = Self { circuit, options: *options, readers, ranges, images };
        for (variable, definition) in definitions {
            lowered.images[variable.index()] = match definition {
                Definition::Boolean(wire) => Image::Boolean(lowered.formula(store, wire)),
                Definition::Real(sum) => Image::Real(lowered.linear(store, &sum)),
            };
        }
        lowered
    }

    pub fn formula(&mut self, store: &mut Store, wire: Wire) -> Formula {
        self.build(store, wire);
        let Image::Boolean(formula) = self.images[wire.index()] else { unreachable!("the wire is Boolean") };
        formula.negate_if(wire.is_negated())
    }

    pub fn linear(&mut self, store: &mut Store, sum: &Linear) -> Term {
        let part = |(wire, factor): &(Wire, Rational)| {
            self.build(store, *wire);
            let Image::Real(term) = self.images[wire.index()] else { unreachable!("the wire is real") };
            (term, factor.clone())
        };
        let parts: smallvec::SmallVec<[_; 4]> = sum.parts.iter().map(part).collect();
        store.weighted_sum(&parts, sum.constant.clone())
    }

    /// The value of every gate at a point of the term graph.
    pub fn valuation(&self, store: &Store, point: &Point) -> Valuation {
        let (mut values, mut valuation) = (Values::default(), Valuation::default());
        self.circuit.evaluate(&mut valuation, |variable| match self.images[variable.index()] {
            // It cancelled out wherever it was read, but for its bounds, if any.
            Image::Unbuilt => Rational::ZERO,
            Image::Real(term) => values.term(store, point, term),
            Image::Boolean(formula) => i64::from(values.formula(store, point, formula)).into(),
        });
        valuation
    }

    fn is_built(&self, wire: Wire) -> bool {
        !matches!(self.images[wire.index()], Image::Unbuilt)
    }

    /// Builds inputs before their gates, so that the calls back from `gate` return at once.
    fn build(&mut self, store: &mut Store, root: Wire) {
        if self.is_built(root) {
            return;
        }
        let mut pending = vec![(root, None)];
        while let Some((wire, inputs)) = pending.pop() {
            match inputs {
                _ if self.is_built(wire) => {}
                Some(inputs) => self.images[wire.index()] = self.gate(store, wire, inputs),
                None => {
                    let (inputs, base) = (self.inputs(wire), pending.len());
                    let summands = inputs.1.iter().flat_map(|sum| sum.parts.iter().map(|&(wire, _)| wire));
                    let needed = inputs.0.iter().copied().chain(summands).filter(|&input| !self.is_built(input));
                    pending.extend(needed.rev().map(|input| (input, None)));
                    pending.insert(base, (wire, Some(inputs)));
                }
            }
        }
    }

    /// The conditions and the flat sums that a gate is built from.
    fn inputs(&self, wire: Wire) -> (Vec<Wire>, Vec<Linear>) {
        let circuit = self.circuit;
        match *circuit.gate(wire) {
            Gate::Boolean | Gate::Real | Gate::Sum(_) => Default::default(),
            Gate::AtMost(a, b) => (vec![], vec![circuit.flatten(a, Some(b))]),
            Gate::Iff(a, b) => (vec![a, b], vec![]),
            Gate::Ite(test, a, b) => (
                Vec::from_iter(self.as_extremum(test, a, b).is_none().then_some(test)),
                vec![circuit.flatten(a, None), circuit.flatten(b, None)],
            ),
            Gate::And(ref parts) => {
                let (mut merged, mut pending) = (Vec::new(), Vec::from_iter(parts.iter().rev().copied()));
                while let Some(part) = pending.pop() {
                    match circuit.conjuncts(part).filter(|_| self.readers[part.index()] == 1) {
                        Some(inner) => pending.extend(inner.iter().rev()),
                        None => merged.push(part),
                    }
                }
                (merged, vec![])
            }
        }
    }

    /// Whether a choice is the greater (`true`) or the lesser (`false`) of its branches.
    fn as_extremum(&self, test: Wire, then: Wire, otherwise: Wire) -> Option<bool> {
        let &Gate::AtMost(low, high) = self.circuit.gate(test) else { return None };
        let tested = self.options.extrema.then(|| self.circuit.flatten(low, Some(high)))?;
        let orders = [(then, otherwise, test.is_negated()), (otherwise, then, !test.is_negated())];
        orders.into_iter().find(|&(a, b, _)| self.circuit.flatten(a, Some(b)) == tested).map(|(.., greater)| greater)
    }

    fn gate(&mut self, store: &mut Store, wire: Wire, (conditions, sums): (Vec<Wire>, Vec<Linear>)) -> Image {
        let formulas: Vec<_> = conditions.iter().map(|&wire| self.formula(store, wire)).collect();
        let terms: smallvec::SmallVec<[_; 2]> = sums.iter().map(|sum| self.linear(store, sum)).collect();
        match *self.circuit.gate(wire) {
            Gate::Boolean => Image::Boolean(store.declare_boolean("")),
            Gate::Real => {
                let range = self.ranges.remove(&Wire::of(wire.index())).unwrap_or(Interval::ALL);
                let point = range.as_point().cloned();
                let var = store.declare("", range, false);
                Image::Real(point.map_or(store.var_term(var), |value| store.constant(value)))
            }
            Gate::Sum(_) => unreachable!("sums are flattened"),
            Gate::Ite(test, a, b) => Image::Real(match self.as_extremum(test, a, b) {
                Some(greater) => store.extremum(terms[0], terms[1], greater),
                None => store.ite(formulas[0], terms[0], terms[1]),
            }),
            Gate::AtMost(..) => Image::Boolean(store.negative(terms[0], false)),
            Gate::And(_) => Image::Boolean(store.and(formulas)),
            Gate::Iff(..) => Image::Boolean(store.iff(formulas[0], formulas[1])),
        }
    }
}

/// Facts solved for a variable that neither their own right side nor an earlier one reads, so that none is circular.
fn definitions(circuit: &Circuit, facts: &[Wire], width: usize) -> Vec<(Wire, Definition)> {
    let mut taken = vec![width == 0; circuit.gates.len()];
    let take = |taken: &mut [bool], root: Wire| {
        let mut pending = vec![root];
        while let Some(wire) = pending.pop() {
            if !std::mem::replace(&mut taken[wire.index()], true) {
                circuit.gate(wire).for_each_input(|input| pending.push(input));
            }
        }
    };
    let mut found = Vec::new();
    let is_boolean = |wire: Wire| *circuit.gate(wire) == Gate::Boolean;
    let units = facts.iter().filter(|&&fact| is_boolean(fact)).map(|&fact| (fact, Wire::TRUE));
    let equivalences = facts.iter().filter_map(|&fact| match *circuit.gate(fact) {
        Gate::Iff(a, b) if is_boolean(a) => Some((a, b.is(!fact.is_negated()))),
        Gate::Iff(a, b) if is_boolean(b) => Some((b, a.is(!fact.is_negated()))),
        _ => None,
    });
    for (variable, value) in units.chain(equivalences) {
        take(&mut taken, value);
        if !std::mem::replace(&mut taken[variable.index()], true) {
            found.push((variable, Definition::Boolean(value.is(!variable.is_negated()))));
        }
    }
    for mut sum in facts.iter().filter_map(|&fact| as_equation(circuit, fact)).filter(|sum| sum.parts.len() <= width) {
        let choices = sum.parts.iter().filter(|(wire, _)| *circuit.gate(*wire) != Gate::Real);
        choices.for_each(|&(wire, _)| take(&mut taken, wire));
        if let Some(place) = sum.parts.iter().position(|(wire, _)| !taken[wire.index()]) {
            sum.parts.iter().for_each(|&(wire, _)| take(&mut taken, wire));
            let (variable, factor) = sum.parts.remove(place);
            let scale = -factor.recip();
            sum.parts.iter_mut().for_each(|(_, factor)| *factor *= &scale);
            sum.constant *= scale;
            found.push((variable, Definition::Real(sum)));
        }
    }
    found
}

/// The sum that a fact says is zero.
fn as_equation(circuit: &Circuit, fact: Wire) -> Option<Linear> {
    let &[first, second] = circuit.conjuncts(fact)? else { return None };
    let &Gate::AtMost(a, b) = circuit.gate(first) else { return None };
    (*circuit.gate(second) == Gate::AtMost(b, a) && !first.is_negated() && !second.is_negated())
        .then(|| circuit.flatten(a, Some(b)))
}
