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
    /// The summands of a node with their coefficients. None of them is `Linear`.
    pub(super) fn summands(&self, id: NodeId) -> impl Iterator<Item = (NodeId, &Rational)> + Clone {
        let (listed, own) = match self.node(id) {
            Node::Trivial => (&[][..], None),
            Node::Linear { monomials, .. } => (&**monomials, None),
            _ => (&[][..], Some((id, const { &Rational::ONE }))),
        };
        listed.iter().map(|(id, factor)| (*id, factor)).chain(own)
    }

    /// What a term adds to its summands.
    fn constant_part(&self, term: Term) -> Rational {
        match self.node(term.node) {
            Node::Linear { constant, .. } if !constant.is_zero() => constant + term.offset(),
            _ => term.offset(),
        }
    }

    /// The term as a weighted sum of nodes that are not `Linear`, and a constant.
    pub(crate) fn expand(&self, term: Term) -> (Monomials, Rational) {
        (self.summands(term.node).map(|(id, factor)| (id, factor.clone())).collect(), self.constant_part(term))
    }

    /// The value of a term that has no variable.
    pub fn as_constant(&self, term: Term) -> Option<Rational> {
        (self.scope(term.node) == Scope::None).then(|| self.constant_part(term))
    }

    /// The canonical term of a sum whose monomials are sorted, distinct and not zero.
    pub(crate) fn linear(&mut self, monomials: &[(NodeId, Rational)], mut constant: Rational) -> Term {
        let (mut offset, exact) = in_units(&constant);
        if offset.abs() >= MAX_OFFSET {
            offset = 0;
        } else if exact {
            constant = Rational::ZERO;
        } else {
            constant -= Rational::new(offset, UNIT);
        }
        let node = match monomials {
            [] if constant.is_zero() => NodeId::TRIVIAL,
            [(node, factor)] if factor.is_one() && constant.is_zero() => *node,
            _ => self.intern(Node::Linear { monomials: monomials.into(), constant }),
        };
        Term { node, offset }
    }

    pub(crate) fn constant(&mut self, value: Rational) -> Term {
        self.linear(&[], value)
    }

    /// `constant + Σ factor · term`, in one step however many terms there are.
    pub(crate) fn weighted_sum(&mut self, terms: &[(Term, Rational)], mut constant: Rational) -> Term {
        let mut all = Monomials::new();
        for (term, factor) in terms {
            self.summands(term.node).for_each(|(id, own)| all.push((id, own * factor)));
            let own = self.constant_part(*term);
            if !own.is_zero() {
                constant += own * factor;
            }
        }
        crate::sparse::normalize(&mut all);
        if all.iter().any(|&(id, _)| self.is_long(id)) {
            self.cancel_in_groups(&mut all);
            if let Some(merged) = self.cancel_in_choices(&mut all) {
                let rest = self.linear(&all, constant);
                return self.add(rest, merged, false);
            }
        }
        self.linear(&all, constant)
    }

    /// `a + b`, or `a − b`.
    #[inline]
    pub(crate) fn add(&mut self, a: Term, b: Term, subtract: bool) -> Term {
        let nodes = match (a.node, b.node) {
            (_, NodeId::TRIVIAL) => Term::of(a.node),
            (NodeId::TRIVIAL, _) if !subtract => Term::of(b.node),
            (a, b) if let Some(&known) = self.sums.get(&(a, b, subtract)) => known,
            (a, b) => {
                let sum = self.add_afresh(Term::of(a), Term::of(b), subtract);
                self.sums.insert((a, b, subtract), sum);
                sum
            }
        };
        let offset = if subtract { a.offset - b.offset } else { a.offset + b.offset };
        nodes.shifted(offset).unwrap_or_else(|| self.add_afresh(a, b, subtract))
    }

    fn add_afresh(&mut self, a: Term, b: Term, subtract: bool) -> Term {
        self.weighted_sum(&[(a, Rational::ONE), (b, Rational::from(if subtract { -1 } else { 1 }))], Rational::ZERO)
    }

    pub(crate) fn scale(&mut self, term: Term, factor: &Rational) -> Term {
        self.weighted_sum(&[(term, factor.clone())], Rational::ZERO)
    }

    /// What all the terms share: their common monomials and the offset of the first.
    pub(crate) fn common_part(&mut self, first: Term, others: impl Iterator<Item = Term>) -> Term {
        let (mut shared, mut last) = (SmallVec::<[_; 8]>::from_iter(self.summands(first.node)), first.node);
        for other in others.map(Term::node).filter(|&other| other != std::mem::replace(&mut last, other)) {
            shared.retain(|summand| self.summands(other).any(|theirs| theirs == *summand));
            if shared.is_empty() {
                break;
            }
        }
        let shared: Monomials = shared.into_iter().map(|(id, factor)| (id, factor.clone())).collect();
        Term { node: self.linear(&shared, Rational::ZERO).node, offset: first.offset }
    }
}
