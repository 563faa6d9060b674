//! Rebuilds terms without some of their variables: by substitution, or by enclosing what the unknowns can do.

use rustc_hash::FxHashMap;

use super::node::{Formula, Node, NodeId, Scope, Term, Var};
use super::store::Store;
use crate::Rational;

/// The image of each node that a substitution has changed.
#[derive(Default)]
pub(crate) struct Substitution {
    terms: FxHashMap<NodeId, Term>,
    formulas: FxHashMap<NodeId, Formula>,
}

impl Substitution {
    /// Rebuilds everything under `root`, but for the nodes to `keep`, with variables replaced by their `value`.
    pub fn apply(
        &mut self,
        store: &mut Store,
        root: NodeId,
        keep: impl Fn(&Store, NodeId) -> bool,
        value: impl Fn(&mut Store, Var) -> Term,
    ) {
        let done = |id| {
            store.scope(id) == Scope::None
                || keep(store, id)
                || self.terms.contains_key(&id)
                || self.formulas.contains_key(&id)
        };
        for id in store.postorder(root, done) {
            let node = store.node(id).clone();
            if node.is_boolean() {
                let image = self.rebuild_formula(store, id, node);
                self.formulas.insert(id, image);
            } else {
                let image = if let Node::Var(var) = node { value(store, var) } else { self.rebuild_term(store, node) };
                self.terms.insert(id, image);
            }
        }
    }

    pub fn term(&self, store: &mut Store, term: Term) -> Term {
        self.terms
            .get(&term.node)
            .map_or(term, |&image| store.add(image, Term { node: NodeId::TRIVIAL, ..term }, false))
    }

    pub fn formula(&self, formula: Formula) -> Formula {
        self.formulas.get(&formula.node()).map_or(formula, |image| image.negate_if(formula.is_negated()))
    }

    fn rebuild_term(&self, store: &mut Store, node: Node) -> Term {
        match node {
            Node::Linear { monomials, constant } => {
                let image = |(id, factor)| (self.term(store, Term::of(id)), factor);
                let parts: Vec<_> = monomials.into_iter().map(image).collect();
                let sum = store.weighted_sum(&parts, constant);
                store.compact(sum)
            }
            Node::Group(inner) => self.term(store, Term::of(inner)),
            Node::Max(a, b) | Node::Min(a, b) => {
                let (a, b) = (self.term(store, a), self.term(store, b));
                store.extremum(a, b, matches!(node, Node::Max(..)))
            }
            Node::Ite(test, a, b) => {
                let (a, b) = (self.term(store, a), self.term(store, b));
                store.ite(self.formula(test), a, b)
            }
            Node::Select(cases) => {
                let cases: Vec<_> =
                    cases.iter().map(|&(test, term)| (self.formula(test), self.term(store, term))).collect();
                store.select(&cases)
            }
            node => unreachable!("{node:?} is not a compound real node"),
        }
    }

    fn rebuild_formula(&self, store: &mut Store, id: NodeId, node: Node) -> Formula {
        match node {
            Node::Negative { term, strict } => {
                let term = self.term(store, term);
                store.negative(term, strict)
            }
            Node::And(parts) => store.and(parts.iter().map(|&part| self.formula(part))),
            Node::Iff(a, b) => store.iff(self.formula(a), self.formula(b)),
            _ => Formula::of(id),
        }
    }
}

/// Terms free of unknowns that lie below and above a term whatever the unknowns are. `None` is infinite.
type Envelope = (Option<Term>, Option<Term>);

/// For each node with an unknown, what is certain without it.
#[derive(Default)]
pub(crate) struct Enclosure {
    terms: FxHashMap<NodeId, Envelope>,
    formulas: FxHashMap<NodeId, (Formula, Formula)>,
}

impl Enclosure {
    pub fn apply(&mut self, store: &mut Store, root: NodeId) {
        let done = |id: NodeId| {
            store.entries[id.index()].unknown.is_none()
                || self.terms.contains_key(&id)
                || self.formulas.contains_key(&id)
        };
        for id in store.postorder(root, done) {
            let node = store.node(id).clone();
            if node.is_boolean() {
                let enclosed = self.enclose_formula(store, node);
                self.formulas.insert(id, enclosed);
            } else {
                let enclosed = self.enclose_term(store, node);
                self.terms.insert(id, enclosed);
            }
        }
    }

    pub fn term(&self, store: &mut Store, term: Term) -> Envelope {
        let Some(&(low, high)) = self.terms.get(&term.node) else { return (Some(term), Some(term)) };
        let mut shift = |end| store.add(end, Term { node: NodeId::TRIVIAL, ..term }, false);
        (low.map(&mut shift), high.map(&mut shift))
    }

    /// Where the formula surely holds, and where it possibly does.
    pub fn formula(&self, formula: Formula) -> (Formula, Formula) {
        match self.formulas.get(&formula.node()) {
            None => (formula, formula),
            Some(&(surely, possibly)) if formula.is_negated() => (!possibly, !surely),
            Some(&both) => both,
        }
    }

    fn enclose_term(&self, store: &mut Store, node: Node) -> Envelope {
        match node {
            Node::Var(var) => {
                let range = store.range(var).clone();
                let mut end = |value: Option<&Rational>| value.map(|value| store.constant(value.clone()));
                (end(range.start.value()), end(range.end.value()))
            }
            Node::Linear { monomials, constant } => {
                let parts: Vec<_> =
                    monomials.iter().map(|(id, factor)| (self.term(store, Term::of(*id)), factor)).collect();
                let mut side = |upper: bool| {
                    let end = |&((low, high), factor): &(Envelope, &Rational)| {
                        Some((if factor.is_positive() == upper { high } else { low }?, factor.clone()))
                    };
                    Some(store.weighted_sum(&parts.iter().map(end).collect::<Option<Vec<_>>>()?, constant.clone()))
                };
                (side(false), side(true))
            }
            Node::Group(inner) => self.term(store, Term::of(inner)),
            Node::Max(a, b) | Node::Min(a, b) => {
                let greater = matches!(node, Node::Max(..));
                let (a, b) = (self.term(store, a), self.term(store, b));
                let mut side = |a: Option<Term>, b: Option<Term>, infinity_wins: bool| match a.zip(b) {
                    Some((a, b)) => Some(store.extremum(a, b, greater)),
                    None => a.or(b).filter(|_| !infinity_wins),
                };
                (side(a.0, b.0, !greater), side(a.1, b.1, greater))
            }
            Node::Ite(test, a, b) => {
                let (a, b) = (self.term(store, a), self.term(store, b));
                self.enclose_choice(store, test, a, b)
            }
            Node::Select(cases) => {
                let last = self.term(store, cases[0].1);
                cases[1..].iter().fold(last, |rest, &(test, term)| {
                    let term = self.term(store, term);
                    self.enclose_choice(store, test, term, rest)
                })
            }
            node => unreachable!("{node:?} is not a real node with an unknown"),
        }
    }

    fn enclose_choice(&self, store: &mut Store, test: Formula, then: Envelope, otherwise: Envelope) -> Envelope {
        let (surely, possibly) = self.formula(test);
        let mut side = |ends: Option<(Term, Term)>, upper: bool| {
            let (then, otherwise) = ends?;
            let either = store.extremum(then, otherwise, upper);
            let unsure = if surely == possibly { otherwise } else { store.ite(possibly, either, otherwise) };
            Some(store.ite(surely, then, unsure))
        };
        (side(then.0.zip(otherwise.0), false), side(then.1.zip(otherwise.1), true))
    }

    fn enclose_formula(&self, store: &mut Store, node: Node) -> (Formula, Formula) {
        match node {
            Node::Negative { term, strict } => {
                let (low, high) = self.term(store, term);
                let surely = high.map_or(Formula::FALSE, |high| store.negative(high, strict));
                (surely, low.map_or(Formula::TRUE, |low| store.negative(low, strict)))
            }
            Node::And(parts) => (
                store.and(parts.iter().map(|&part| self.formula(part).0)),
                store.and(parts.iter().map(|&part| self.formula(part).1)),
            ),
            Node::Iff(a, b) => {
                let mut surely = |b: Formula| {
                    let both = store.and([self.formula(a).0, self.formula(b).0]);
                    let neither = store.and([self.formula(!a).0, self.formula(!b).0]);
                    store.or([both, neither])
                };
                (surely(b), !surely(!b))
            }
            node => unreachable!("{node:?} is not a formula with an unknown"),
        }
    }
}
