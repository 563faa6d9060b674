//! Sums and multiples, kept as canonical linear forms so that equal parts cancel.

use smallvec::SmallVec;

use super::bounds::in_units;
use super::node::{MAX_OFFSET, Node, NodeId, Scope, Term, UNIT};
use super::store::Store;
use crate::Rational;

pub(crate) type Monomials = SmallVec<[(NodeId, Rational); 8]>;

impl Term {
    pub(crate) fn shifted(self, by: i64) -> Option<Term> {
        let offset = self.offset + by;
        (offset.abs() < MAX_OFFSET).then_some(Term { node: self.node, offset })
    }
}

impl Store {
    /// The node as a weighted sum of other kinds of node, and a constant.
    fn parts(&self, id: NodeId) -> (Monomials, Rational) {
        match self.node(id) {
            Node::Trivial => (Monomials::new(), Rational::ZERO),
            Node::Linear { monomials, constant } => (monomials.iter().cloned().collect(), constant.clone()),
            _ => (std::iter::once((id, Rational::ONE)).collect(), Rational::ZERO),
        }
    }

    /// The term as a weighted sum of nodes that are not `Linear`, and a constant.
    pub(crate) fn expand(&self, term: Term) -> (Monomials, Rational) {
        let (monomials, constant) = self.parts(term.node);
        (monomials, constant + term.offset())
    }

    /// The value of a term that has no variable.
    pub fn as_constant(&self, term: Term) -> Option<Rational> {
        (self.scope(term.node) == Scope::None).then(|| self.expand(term).1)
    }

    /// The canonical term of a sum whose monomials are sorted, distinct and not zero.
    pub(crate) fn linear(&mut self, monomials: Monomials, mut constant: Rational) -> Term {
        let (mut offset, exact) = in_units(&constant);
        if offset.abs() >= MAX_OFFSET {
            offset = 0;
        } else if exact {
            constant = Rational::ZERO;
        } else {
            constant -= Rational::new(offset, UNIT);
        }
        let node = match &*monomials {
            [] if constant.is_zero() => NodeId::TRIVIAL,
            [(node, factor)] if factor.is_one() && constant.is_zero() => *node,
            _ => self.intern(Node::Linear { monomials: monomials.into_iter().collect(), constant }),
        };
        Term { node, offset }
    }

    pub(crate) fn constant(&mut self, value: Rational) -> Term {
        self.linear(Monomials::new(), value)
    }

    /// `constant + Σ factor · term`, in one step however many terms there are.
    pub(crate) fn weighted_sum(&mut self, terms: &[(Term, Rational)], mut constant: Rational) -> Term {
        let mut all = Monomials::new();
        for (term, factor) in terms {
            let (monomials, own) = self.expand(*term);
            all.extend(monomials.into_iter().map(|(node, coefficient)| (node, coefficient * factor)));
            constant += own * factor;
        }
        crate::sparse::normalize(&mut all);
        if all.iter().any(|&(id, _)| self.is_long(id)) {
            self.cancel_in_groups(&mut all);
            if let Some(merged) = self.cancel_in_choices(&mut all) {
                let rest = self.linear(all, constant);
                return self.add(rest, merged, false);
            }
        }
        self.linear(all, constant)
    }

    /// `a + b`, or `a − b`.
    pub(crate) fn add(&mut self, a: Term, b: Term, subtract: bool) -> Term {
        let sign = Rational::from(if subtract { -1 } else { 1 });
        let nodes = if b.node == NodeId::TRIVIAL {
            Term::of(a.node)
        } else if let Some(&known) = self.sums.get(&(a.node, b.node, subtract)) {
            known
        } else {
            let parts = [(Term::of(a.node), Rational::ONE), (Term::of(b.node), sign.clone())];
            let sum = self.weighted_sum(&parts, Rational::ZERO);
            self.sums.insert((a.node, b.node, subtract), sum);
            sum
        };
        let offset = if subtract { a.offset - b.offset } else { a.offset + b.offset };
        nodes.shifted(offset).unwrap_or_else(|| self.weighted_sum(&[(a, Rational::ONE), (b, sign)], Rational::ZERO))
    }

    pub(crate) fn scale(&mut self, term: Term, factor: &Rational) -> Term {
        self.weighted_sum(&[(term, factor.clone())], Rational::ZERO)
    }

    /// What all the terms share: their common monomials and the offset of the first.
    pub(crate) fn common_part(&mut self, first: Term, others: impl Iterator<Item = Term>) -> Term {
        let mut shared = self.parts(first.node).0;
        for other in others.filter(|other| other.node != first.node) {
            if shared.is_empty() {
                break;
            }
            let theirs = self.parts(other.node).0;
            shared.retain(|monomial| theirs.contains(monomial));
        }
        Term { node: self.linear(shared, Rational::ZERO).node, offset: first.offset }
    }
}
