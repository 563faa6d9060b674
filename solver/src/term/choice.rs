//! Terms that pick one of several: `max`, `min`, `ite` and selection among outcomes.
//!
//! What the candidates share is factored out first. Positions far down a page then differ by small terms, and the
//! same choice made at two places is one node.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::linear::Monomials;
use super::node::{Formula, Node, NodeId, Term};
use super::store::Store;
use crate::Rational;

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
            let (mut bounds, constant) = (self.bounds(difference), self.as_constant(difference));
            if bounds.low < 0 && bounds.high > 0 {
                bounds = self.briefly(difference.node, |store| store.tight_bounds(difference));
            }
            if bounds.high <= 0 || constant.as_ref().is_some_and(|value| value.is_negative()) {
                break 'ordered (a, b);
            }
            if bounds.low >= 0 || constant.is_some() {
                break 'ordered (b, a);
            }
            let node = if greater { Node::Max } else { Node::Min };
            if self.is_long(a.node) && self.is_long(b.node) && !self.is_long(difference.node) {
                // They have more in common than their summands show.
                let excess = self.factored(Term::ZERO, difference, node);
                return self.add(b, excess, false);
            }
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

    /// The guards and the terms of a choice, and nothing for any other node.
    fn cases(&self, id: NodeId) -> Cow<'_, [(Formula, Term)]> {
        match *self.node(id) {
            Node::Select(ref cases) => Cow::Borrowed(cases),
            Node::Ite(test, then, otherwise) => Cow::Owned(vec![(test, then), (!test, otherwise)]),
            _ => Cow::Borrowed(&[]),
        }
    }

    fn guards(&self, id: NodeId) -> Vec<Formula> {
        self.cases(id).iter().map(|&(guard, _)| guard).collect()
    }

    /// The guards of the latest choice among the summands of some terms.
    pub(crate) fn latest_cases(&self, terms: impl Iterator<Item = Term>) -> Vec<Formula> {
        let summands = terms.flat_map(|term| self.summands(term.node)).map(|(id, _)| id);
        summands.filter(|&id| !self.cases(id).is_empty()).max().map_or_else(Vec::new, |id| self.guards(id))
    }

    /// Where a sum has the difference of two long choices with the same guards, takes out all that have those guards
    /// and returns them as one. The running sums in them then cancel case by case.
    pub(super) fn cancel_in_choices(&mut self, sum: &mut Monomials) -> Option<Term> {
        let store = &*self;
        let is_long_choice = |id| store.is_long(id) && matches!(store.node(id), Node::Select(_) | Node::Ite(..));
        let long = |sign| sum.iter().filter(move |(id, factor)| factor.is_positive() == sign && is_long_choice(*id));
        long(true).next().and(long(false).next())?;
        let mut candidates = long(true).map(|&(id, _)| self.guards(id));
        let guards = candidates.find(|guards| long(false).any(|&(id, _)| self.guards(id) == *guards))?;
        let choices: Monomials;
        (choices, *sum) = std::mem::take(sum).into_iter().partition(|&(id, _)| self.guards(id) == guards);
        let case = |(index, guard): (usize, Formula)| {
            let parts: SmallVec<[_; 4]> =
                choices.iter().map(|(id, factor)| (self.cases(*id)[index].1, factor.clone())).collect();
            (guard, self.weighted_sum(&parts, Rational::ZERO))
        };
        let cases: Vec<_> = guards.into_iter().enumerate().map(case).collect();
        Some(self.select(&cases))
    }

    /// The term with the choices that have `guard` at `index` replaced by what they choose there.
    pub(crate) fn in_case(&mut self, term: Term, index: usize, guard: Formula) -> Term {
        let chosen = |store: &Store, id| match *store.node(id) {
            Node::Select(ref cases) => cases.get(index).filter(|case| case.0 == guard).map(|case| case.1),
            Node::Ite(test, then, otherwise) if test.node() == guard.node() => {
                Some(if test == guard { then } else { otherwise })
            }
            _ => None,
        };
        let summands = self.summands(term.node).filter(|(_, factor)| factor.is_one());
        let choices: SmallVec<[_; 2]> = summands.filter_map(|(id, _)| Some((id, chosen(self, id)?))).collect();
        choices.into_iter().fold(term, |term, (id, value)| {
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
