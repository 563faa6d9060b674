//! Comparisons and connectives, folded by bounds and then by tables.

use smallvec::SmallVec;

use super::bounds::Bounds;
use super::linear::Monomials;
use super::node::{Formula, Node, Scope, Term};
use super::store::Store;
use crate::Rational;

impl Store {
    /// `a < b`, or `a ≤ b`.
    pub(crate) fn below(&mut self, a: Term, b: Term, strict: bool) -> Formula {
        if let Some(value) = self.bounds(a).plus(self.bounds(b).negated()).is_negative(strict) {
            return Formula::constant(value);
        }
        let difference = self.add(a, b, true);
        self.negative(difference, strict)
    }

    /// `term < 0`, or `term ≤ 0`.
    pub(crate) fn negative(&mut self, term: Term, strict: bool) -> Formula {
        if let Some(value) = self.bounds(term).is_negative(strict) {
            return Formula::constant(value);
        }
        if let Some(value) = self.as_constant(term) {
            return Formula::constant(if strict { value.is_negative() } else { !value.is_positive() });
        }
        let flip = matches!(self.node(term.node), Node::Linear { monomials, .. } if monomials[0].1.is_negative());
        let (term, strict) = (if flip { self.add(Term::ZERO, term, true) } else { term }, strict != flip);
        let compare = |store: &mut Store| match store.tight_bounds(term).is_negative(strict) {
            Some(value) => Formula::constant(value),
            None => {
                let node = store.intern(Node::Negative { term, strict });
                store.settle(Formula::of(node))
            }
        };
        self.briefly(term.node, compare).negate_if(flip)
    }

    /// Bounds that are exact for each variable's own share of the sum.
    pub(crate) fn tight_bounds(&mut self, term: Term) -> Bounds {
        match self.scope(term.node) {
            _ if !self.fold_with_tables => {}
            Scope::None => {}
            Scope::One(var) => drop(self.table(term.node, var)),
            Scope::Many => {
                let (mut monomials, constant) = self.expand(Term::of(term.node));
                let tabular = |store: &Store, id| match store.scope(id) {
                    Scope::One(var)
                        if !matches!(store.node(id), Node::Var(_)) && store.entries[id.index()].unknown.is_none() =>
                    {
                        Some(var)
                    }
                    _ => None,
                };
                let mut sum = Bounds::around(&constant);
                while let Some(var) = monomials.iter().find_map(|&(id, _)| tabular(self, id)) {
                    let share: Monomials;
                    (share, monomials) = monomials.into_iter().partition(|&(id, _)| self.scope(id) == Scope::One(var));
                    let share = self.linear(&share, Rational::ZERO);
                    sum = sum.plus(self.tight_bounds(share));
                }
                for (id, factor) in &monomials {
                    sum = sum.plus(self.bounds(Term::of(*id)).times(factor));
                }
                let entry = &mut self.entries[term.node.index()];
                entry.bounds = entry.bounds.meet(sum);
            }
        }
        self.bounds(term)
    }

    /// A constant in place of a formula of one variable that holds nowhere or everywhere.
    fn settle(&mut self, formula: Formula) -> Formula {
        let Scope::One(var) = self.scope(formula.node()) else { return formula };
        if !self.fold_with_tables {
            return formula;
        }
        let set = self.node_intervals(formula.node(), var);
        if set.is_empty() {
            Formula::FALSE.negate_if(formula.is_negated())
        } else if set.is(self.range(var)) {
            Formula::TRUE.negate_if(formula.is_negated())
        } else {
            formula
        }
    }

    pub(crate) fn and(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut parts: SmallVec<[Formula; 8]> = parts.into_iter().filter(|&part| part != Formula::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match *parts {
            [] => Formula::TRUE,
            [only] => only,
            [Formula::FALSE, ..] => Formula::FALSE,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => Formula::FALSE,
            _ => {
                let node = self.intern(Node::And(parts.as_slice().into()));
                self.settle(Formula::of(node))
            }
        }
    }

    pub(crate) fn or(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.and(parts.into_iter().map(|part| !part))
    }

    pub(crate) fn iff(&mut self, a: Formula, b: Formula) -> Formula {
        let negated = a.is_negated() != b.is_negated();
        let (a, b) = (Formula::of(a.node().min(b.node())), Formula::of(a.node().max(b.node())));
        let same = if a == b {
            Formula::TRUE
        } else if a == Formula::TRUE {
            b
        } else {
            let node = self.intern(Node::Iff(a, b));
            self.settle(Formula::of(node))
        };
        same.negate_if(negated)
    }
}
