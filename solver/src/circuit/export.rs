//! Copies a formula of the term graph into a circuit, with the ranges of its variables as assertions.

use rustc_hash::FxHashMap;

use super::{Circuit, Gate, Wire};
use crate::Rational;
use crate::term::{Cut, Formula, Node, NodeId, Store, Term, Var};

pub struct Exported {
    pub circuit: Circuit,
    pub assertions: Vec<Wire>,
    pub vars: FxHashMap<Wire, Var>,
    wires: FxHashMap<NodeId, Wire>,
}

impl Exported {
    pub fn new(store: &Store, formula: Formula) -> Self {
        let (vars, wires) = Default::default();
        let mut exported = Self { circuit: Circuit::default(), assertions: Vec::new(), vars, wires };
        for id in store.postorder(formula.node(), |id| id == NodeId::TRIVIAL) {
            let wire = exported.node(store, store.node(id));
            exported.wires.insert(id, wire);
        }
        exported.assertions.push(exported.formula(formula));
        exported
    }

    fn formula(&self, formula: Formula) -> Wire {
        self.wires.get(&formula.node()).unwrap_or(&Wire::TRUE).is(!formula.is_negated())
    }

    fn term(&mut self, term: Term) -> Wire {
        match self.wires.get(&term.node()) {
            Some(&wire) if term.offset == 0 => wire,
            wire => self.circuit.sum(wire.map(|&wire| (wire, Rational::ONE)), term.offset()),
        }
    }

    fn below(&mut self, wire: Wire, cut: &Cut) -> Option<Wire> {
        let Cut::At(value, after) = cut else { return None };
        let value = self.circuit.sum([], value.clone());
        Some(self.circuit.add(if *after { Gate::AtMost(wire, value) } else { Gate::AtMost(value, wire) }).is(*after))
    }

    fn node(&mut self, store: &Store, node: &Node) -> Wire {
        match node {
            Node::Trivial => Wire::TRUE,
            Node::BoolVar(_) => self.circuit.add(Gate::Boolean),
            Node::Var(var) => {
                let (wire, range) = (self.circuit.add(Gate::Real), store.range(*var));
                let ends = [self.below(wire, &range.start).map(|below| !below), self.below(wire, &range.end)];
                self.assertions.extend(ends.into_iter().flatten());
                self.vars.insert(wire, *var);
                wire
            }
            Node::Linear { monomials, constant } => {
                let parts = monomials.iter().map(|(id, factor)| (self.wires[id], factor.clone()));
                self.circuit.sum(parts, constant.clone())
            }
            Node::Group(inner) => self.wires[inner],
            Node::Max(a, b) | Node::Min(a, b) => {
                let (a, b) = (self.term(*a), self.term(*b));
                let test = self.circuit.add(Gate::AtMost(a, b)).is(matches!(node, Node::Min(..)));
                self.circuit.ite(test, a, b)
            }
            Node::Ite(test, a, b) => {
                let (test, a, b) = (self.formula(*test), self.term(*a), self.term(*b));
                self.circuit.ite(test, a, b)
            }
            Node::Select(cases) => {
                let last = self.term(cases[cases.len() - 1].1);
                cases.iter().rev().skip(1).fold(last, |otherwise, &(test, term)| {
                    let (test, then) = (self.formula(test), self.term(term));
                    self.circuit.ite(test, then, otherwise)
                })
            }
            Node::Negative { term, strict } => {
                let term = self.term(*term);
                self.below(term, &Cut::At(Rational::ZERO, !strict)).expect("the cut is finite")
            }
            Node::And(parts) => self.circuit.add(Gate::And(parts.iter().map(|&part| self.formula(part)).collect())),
            Node::Iff(a, b) => self.circuit.add(Gate::Iff(self.formula(*a), self.formula(*b))),
        }
    }
}
