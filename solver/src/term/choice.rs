//! Terms that pick one of several: `max`, `min`, `ite` and selection among outcomes.
//!
//! What the candidates share is factored out first. Positions far down a page then differ by small terms, and the
//! same choice made at two places is one node.

use super::node::{Formula, Node, Term};
use super::store::Store;

impl Store {
    /// The greater or the lesser of two terms.
    pub(crate) fn extremum(&mut self, a: Term, b: Term, greater: bool) -> Term {
        let (low, high) = 'ordered: {
            let (of_a, of_b) = (self.bounds(a), self.bounds(b));
            if of_a.high <= of_b.low {
                break 'ordered (a, b);
            }
            if of_b.high <= of_a.low {
                break 'ordered (b, a);
            }
            let difference = self.add(a, b, true);
            let (bounds, constant) = (self.tight_bounds(difference), self.as_constant(difference));
            if bounds.high <= 0 || constant.as_ref().is_some_and(|value| value.is_negative()) {
                break 'ordered (a, b);
            }
            if bounds.low >= 0 || constant.is_some() {
                break 'ordered (b, a);
            }
            let node = if greater { Node::Max } else { Node::Min };
            return self.factored(a.min(b), a.max(b), node);
        };
        if greater { high } else { low }
    }

    pub(crate) fn ite(&mut self, test: Formula, then: Term, otherwise: Term) -> Term {
        let (test, then, otherwise) =
            if test.is_negated() { (!test, otherwise, then) } else { (test, then, otherwise) };
        if test == Formula::TRUE || then == otherwise {
            return then;
        }
        self.factored(then, otherwise, |then, otherwise| Node::Ite(test, then, otherwise))
    }

    fn factored(&mut self, a: Term, b: Term, node: impl Fn(Term, Term) -> Node) -> Term {
        let common = self.common_part(a, std::iter::once(b));
        let node = node(self.add(a, common, true), self.add(b, common, true));
        let choice = Term::of(self.intern(node));
        self.add(common, choice, false)
    }

    /// The term with a choice that has `guard` at `index` replaced by what it chooses there.
    pub(crate) fn in_case(&mut self, term: Term, index: usize, guard: Formula) -> Term {
        let chosen = |store: &Store, id| match *store.node(id) {
            Node::Select(ref cases) => cases.get(index).filter(|case| case.0 == guard).map(|case| case.1),
            Node::Ite(test, then, otherwise) if test.node() == guard.node() => {
                Some(if test == guard { then } else { otherwise })
            }
            _ => None,
        };
        let choice = match self.node(term.node) {
            Node::Linear { monomials, .. } => monomials
                .iter()
                .filter(|(_, factor)| factor.is_one())
                .find_map(|&(id, _)| Some((id, chosen(self, id)?))),
            _ => chosen(self, term.node).map(|value| (term.node, value)),
        };
        choice.map_or(term, |(id, value)| {
            let rest = self.add(term, Term::of(id), true);
            self.add(rest, value, false)
        })
    }

    /// The term of the case that holds, among cases that exclude each other and cover everything.
    pub(crate) fn select(&mut self, cases: &[(Formula, Term)]) -> Term {
        let first = cases[0].1;
        match *cases {
            _ if cases.iter().all(|&(_, term)| term == first) => first,
            [(test, then), (_, otherwise)] => self.ite(test, then, otherwise),
            _ => {
                let common = self.common_part(first, cases.iter().map(|&(_, term)| term));
                let possible = cases.iter().filter(|&&(test, _)| test != Formula::FALSE);
                let rests: Box<[_]> = possible.map(|&(test, term)| (test, self.add(term, common, true))).collect();
                let choice = match *rests {
                    [(_, only)] => only,
                    _ => Term::of(self.intern(Node::Select(rests))),
                };
                self.add(common, choice, false)
            }
        }
    }
}
