//! Turns nodes into clauses and linear constraints, from a work list rather than by recursion.
//!
//! Only the direction that is demanded is encoded (Plaisted and Greenbaum), for reals as for formulas. So
//! `max(a, b) ≤ c`, which needs a stand-in that is at least the maximum, takes no case split.

use super::Search;
use crate::Rational;
use crate::sat::Lit;
use crate::simplex::{Sum, Unknown};
use crate::term::{Cut, Formula, Interval, Monomials, Node, NodeId, Scope, Store, Term, Var};

/// One direction of a node's definition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Demand {
    /// The literal of the formula implies the formula.
    Implies(Formula),
    /// The unknown of the node is at least (`true`) or at most (`false`) the node's value.
    Encloses(NodeId, bool),
}

impl Search {
    /// A literal that implies `formula`, once pending demands are encoded.
    pub(super) fn lit(&mut self, store: &mut Store, formula: Formula) -> Lit {
        if let Some(value) = formula.as_constant() {
            return Lit::TRUE.is(value);
        }
        self.demand(Demand::Implies(formula));
        let id = formula.node();
        let lit = self.lits.get(&id).copied().unwrap_or_else(|| match *store.node(id) {
            Node::Negative { term, strict } if self.tabular(store, id).is_none() => {
                let (monomials, constant) = self.summands(store, term);
                let sum = self.sum(store, monomials);
                self.simplex.at_most(&mut self.sat, sum, &-constant, strict)
            }
            Node::BoolVar(index) => {
                let lit = self.sat.new_lit();
                self.booleans.push((index, lit));
                lit
            }
            _ => self.sat.new_lit(),
        });
        self.lits.insert(id, lit);
        lit.is(!formula.is_negated())
    }

    /// The stand-in for a real node, which starts out with the node's bounds and no definition.
    pub(super) fn unknown(&mut self, store: &Store, id: NodeId) -> Unknown {
        if let Some(&unknown) = self.unknowns.get(&id) {
            return unknown;
        }
        let range = match *store.node(id) {
            Node::Var(var) => store.range(var).clone(),
            _ => whole_range(store, id),
        };
        let unknown = self.simplex.new_unknown(range.sample());
        for unit in [!self.below(unknown, &range.start), self.below(unknown, &range.end)] {
            self.sat.add_clause([unit]);
        }
        if let Node::Var(var) = *store.node(id) {
            self.vars.push((var, unknown));
        }
        self.unknowns.insert(id, unknown);
        unknown
    }

    pub(super) fn encode_pending(&mut self, store: &mut Store) {
        while let Some(demand) = self.pending.pop() {
            match demand {
                Demand::Implies(formula) => self.define_formula(store, formula),
                Demand::Encloses(id, above) => self.define_real(store, id, above),
            }
        }
    }

    fn demand(&mut self, demand: Demand) {
        if self.demanded.insert(demand) {
            self.pending.push(demand);
        }
    }

    /// The variable of a node that is left to the tables.
    fn tabular(&self, store: &Store, id: NodeId) -> Option<Var> {
        match store.scope(id) {
            Scope::One(var) if self.tables.is_some() && !matches!(store.node(id), Node::Var(_)) => Some(var),
            _ => None,
        }
    }

    /// A term as a sum in which each variable's tabular share is one summand.
    fn summands(&self, store: &mut Store, term: Term) -> (Monomials, Rational) {
        let (mut rest, constant) = store.expand(term);
        let mut summands = Monomials::new();
        while let Some(var) = rest.iter().find_map(|&(id, _)| self.tabular(store, id)) {
            let mut share: Monomials;
            (share, rest) = rest.into_iter().partition(|&(id, _)| store.scope(id) == Scope::One(var));
            let scale = share[0].1.clone();
            share.iter_mut().for_each(|(_, factor)| *factor /= &scale);
            summands.push((store.linear(&share, Rational::ZERO).node(), scale));
        }
        summands.append(&mut rest);
        (summands, constant)
    }

    fn sum(&mut self, store: &Store, summands: Monomials) -> Sum {
        summands.into_iter().map(|(id, factor)| (self.unknown(store, id), factor)).collect()
    }

    /// Demands that the stand-ins add up to at least (`above`) or at most the value of `term`.
    fn enclose(&mut self, store: &mut Store, term: Term, above: bool) {
        for (id, factor) in self.summands(store, term).0 {
            self.demand(Demand::Encloses(id, above == factor.is_positive()));
        }
    }

    /// The literal for `unknown ≥ term` (`above`) or `unknown ≤ term`, over stand-ins.
    fn compare(&mut self, store: &mut Store, unknown: Unknown, term: Term, above: bool) -> Lit {
        let (summands, constant) = self.summands(store, term);
        let mut sum = self.sum(store, summands);
        sum.push((unknown, -Rational::ONE));
        self.simplex.at_most(&mut self.sat, sum, &-constant, !above).is(above)
    }

    fn define_formula(&mut self, store: &mut Store, formula: Formula) {
        let (id, negated) = (formula.node(), formula.is_negated());
        let lit = self.lits[&id].is(!negated);
        if let Some(var) = self.tabular(store, id) {
            let unknown = self.unknown(store, store.var_term(var).node());
            return self.require_member(lit, unknown, store.intervals(formula, var));
        }
        let mut implies_any = |store: &mut Store, parts: &[Formula]| {
            let clause: Vec<Lit> = parts.iter().map(|&part| self.lit(store, part)).chain([!lit]).collect();
            self.sat.add_clause(clause);
        };
        match store.node(id).clone() {
            Node::Negative { term, .. } => self.enclose(store, term, !negated),
            Node::And(parts) if negated => implies_any(store, &parts.iter().map(|&part| !part).collect::<Vec<_>>()),
            Node::And(parts) => parts.iter().for_each(|&part| implies_any(store, &[part])),
            Node::Iff(a, b) => {
                let b = b.negate_if(negated);
                implies_any(store, &[!a, b]);
                implies_any(store, &[a, !b]);
            }
            _ => {}
        }
    }

    fn define_real(&mut self, store: &mut Store, id: NodeId, above: bool) {
        let unknown = self.unknown(store, id);
        if let Some(var) = self.tabular(store, id) {
            let argument = self.unknown(store, store.var_term(var).node());
            return self.require_function(unknown, above, argument, store.table(id, var));
        }
        match store.node(id).clone() {
            Node::Group(inner) => self.define_cases(store, unknown, above, &[(Formula::TRUE, Term::of(inner))]),
            Node::Ite(test, a, b) => self.define_cases(store, unknown, above, &[(test, a), (!test, b)]),
            Node::Select(cases) => self.define_cases(store, unknown, above, &cases),
            node @ (Node::Max(a, b) | Node::Min(a, b)) => {
                let greater = matches!(node, Node::Max(..));
                for operand in [a, b] {
                    self.enclose(store, operand, above);
                    let dominates = self.compare(store, unknown, operand, greater);
                    self.sat.add_clause([dominates]);
                }
                if above != greater {
                    let tight = [a, b].map(|operand| self.compare(store, unknown, operand, above));
                    self.sat.add_clause(tight);
                }
            }
            _ => {}
        }
    }

    fn define_cases(&mut self, store: &mut Store, unknown: Unknown, above: bool, cases: &[(Formula, Term)]) {
        let mut cover = Vec::with_capacity(cases.len());
        for &(test, term) in cases {
            self.enclose(store, term, above);
            let clause = [self.lit(store, !test), self.compare(store, unknown, term, above)];
            self.sat.add_clause(clause);
            cover.push(self.lit(store, test));
        }
        self.sat.add_clause(cover);
    }
}

/// The bounds of a node, widened to whole numbers to keep the tableau's fractions small.
fn whole_range(store: &Store, id: NodeId) -> Interval {
    let bounds = store.bounds(Term::of(id));
    let value = |offset| Term { offset, ..Term::ZERO }.offset();
    Interval {
        start: if bounds.low == i64::MIN { Cut::Bottom } else { Cut::before(value(bounds.low).floor()) },
        end: if bounds.high == i64::MAX { Cut::Top } else { Cut::after(value(bounds.high).ceil()) },
    }
}
