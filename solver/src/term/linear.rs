//! Sums and multiples, kept as canonical linear forms so that equal parts cancel.

use smallvec::SmallVec;

use super::bounds::in_units;
use super::node::{MAX_OFFSET, Node, NodeId, Scope, Term, UNIT};
use super::store::Store;
use crate::Rational;

pub(crate) type Monomials = SmallVec<[(NodeId, Rational); 8]>;

/// This many summands of one level are folded into one of the next.
const GROUP_SIZE: usize = 8;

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

    /// The same value with runs of summands grouped, as the digits of a counter carry. A running sum of n terms
    /// then has O(log n) summands, and two nearby sums still cancel almost wholly.
    pub(crate) fn compact(&mut self, term: Term) -> Term {
        if !matches!(self.node(term.node), Node::Linear { monomials, .. } if monomials.len() >= GROUP_SIZE) {
            return term;
        }
        let (mut monomials, constant) = self.expand(term);
        let mut level = 0;
        while monomials.iter().any(|(node, _)| self.entries[node.index()].level >= level) && level < u8::MAX {
            // Variables stay outside, where they can cancel, and a group keeps to one variable, so it has a table.
            // Each unknown is a variable of its own, so what depends on any is grouped together.
            let member =
                |store: &Store, node: NodeId| {
                    let entry = &store.entries[node.index()];
                    (entry.level == level && !matches!(entry.node, Node::Var(_)))
                        .then_some(if entry.unknown.is_some() { Scope::Many } else { entry.scope })
                };
            let count = |scope| monomials.iter().filter(|(node, _)| member(self, *node) == Some(scope)).count();
            let mut scopes = monomials.iter().filter_map(|(node, _)| member(self, *node));
            if let Some(scope) = scopes.find(|&scope| count(scope) >= GROUP_SIZE) {
                let (inside, outside) = monomials.into_iter().partition(|(node, _)| member(self, *node) == Some(scope));
                let inner = self.linear(inside, Rational::ZERO).node;
                let group = Term::of(self.intern(Node::Group(inner)));
                let rest = self.linear(outside, Rational::ZERO);
                let sum = self.add(rest, group, false);
                monomials = self.expand(sum).0;
            }
            level += 1;
        }
        self.linear(monomials, constant)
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
