//! Exact values of terms and formulas at a point. Unless asked to, it uses no table, so it can check them.

use rustc_hash::FxHashMap;

use super::node::{Formula, Node, NodeId, Scope, Term, Var};
use super::store::Store;
use crate::Rational;

/// A value for each variable. One that was not set has the simplest value of its range, or is false.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Point {
    reals: Vec<Option<Rational>>,
    booleans: Vec<bool>,
}

impl Point {
    /// Gives `var` a value.
    pub fn set(&mut self, var: Var, value: Rational) {
        self.reals.resize(self.reals.len().max(var.index() + 1), None);
        self.reals[var.index()] = Some(value);
    }

    /// The value of `var`, if it was set.
    pub fn get(&self, var: Var) -> Option<&Rational> {
        self.reals.get(var.index())?.as_ref()
    }

    /// Gives a Boolean variable a value.
    pub fn set_boolean(&mut self, index: u32, value: bool) {
        self.booleans.resize(self.booleans.len().max(index as usize + 1), false);
        self.booleans[index as usize] = value;
    }

    /// The value of a Boolean variable.
    pub fn boolean(&self, index: u32) -> bool {
        self.booleans.get(index as usize).copied().unwrap_or(false)
    }
}

/// The values of nodes at one point. A formula is zero where it holds, as `Node::Trivial` is.
#[derive(Default)]
pub(crate) struct Values(FxHashMap<NodeId, Rational>);

fn truth(holds: bool) -> Rational {
    Rational::from(i64::from(!holds))
}

impl Values {
    pub fn term(&mut self, store: &Store, point: &Point, term: Term) -> Rational {
        self.fill(store, point, term.node);
        self.known(term)
    }

    pub fn formula(&mut self, store: &Store, point: &Point, formula: Formula) -> bool {
        self.fill(store, point, formula.node());
        self.holds(formula)
    }

    /// Reads the largest one-variable parts of `root` from their tables, so that evaluation need not enter them.
    pub fn read_tables(&mut self, store: &mut Store, point: &Point, root: NodeId) {
        let mut parts = vec![root];
        for id in store.postorder(root, |id| store.scope(id) != Scope::Many || self.0.contains_key(&id)) {
            store.node(id).for_each_child(|child| parts.push(child));
        }
        for id in parts {
            let Scope::One(var) = store.scope(id) else { continue };
            let x = store.value_of(var, point);
            self.0.entry(id).or_insert_with(|| match store.node(id).is_boolean() {
                true => truth(store.node_intervals(id, var).contains(&x)),
                false => store.table(id, var).at(&x),
            });
        }
    }

    fn known(&self, term: Term) -> Rational {
        &self.0[&term.node] + term.offset()
    }

    fn holds(&self, formula: Formula) -> bool {
        self.0[&formula.node()].is_zero() != formula.is_negated()
    }

    fn fill(&mut self, store: &Store, point: &Point, root: NodeId) {
        for id in store.postorder(root, |id| self.0.contains_key(&id)) {
            let value = match store.node(id) {
                Node::Trivial => Rational::ZERO,
                Node::Var(var) => store.value_of(*var, point),
                Node::Linear { monomials, constant } => {
                    monomials.iter().fold(constant.clone(), |sum, (id, factor)| sum + factor * &self.0[id])
                }
                Node::Group(inner) => self.0[inner].clone(),
                Node::Max(a, b) => self.known(*a).max(self.known(*b)),
                Node::Min(a, b) => self.known(*a).min(self.known(*b)),
                Node::Ite(test, then, otherwise) => self.known(if self.holds(*test) { *then } else { *otherwise }),
                Node::Select(cases) => {
                    self.known(cases.iter().find(|(test, _)| self.holds(*test)).unwrap_or(&cases[0]).1)
                }
                Node::BoolVar(index) => truth(point.boolean(*index)),
                Node::Negative { term, strict: true } => truth(self.known(*term).is_negative()),
                Node::Negative { term, strict: false } => truth(!self.known(*term).is_positive()),
                Node::And(parts) => truth(parts.iter().all(|&part| self.holds(part))),
                Node::Iff(a, b) => truth(self.holds(*a) == self.holds(*b)),
            };
            self.0.insert(id, value);
        }
    }
}

impl Store {
    /// The value of `var` at `point`.
    pub fn value_of(&self, var: Var, point: &Point) -> Rational {
        point.get(var).cloned().unwrap_or_else(|| self.range(var).sample())
    }
}
