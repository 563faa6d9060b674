//! The theory of one-variable terms, whose insides are never encoded.
//!
//! A condition is a set of intervals and a real is a piecewise-linear table. The theory looks at each point that the
//! simplex proposes, and explains what is wrong with it by clauses over bounds of the variable.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Search;
use crate::Rational;
use crate::sat::{Lit, Trail};
use crate::simplex::{Sum, Unknown};
use crate::term::{Cut, Interval, Intervals, Piece, Table};

/// Sets with at most this many ends become clauses at once.
const EAGER_CUTS: usize = 4;

/// Where `lit` holds, `argument` is in `set`.
struct Membership {
    lit: Lit,
    argument: Unknown,
    set: Rc<Intervals>,
}

/// `result` is at least (`above`) or at most the table's value at `argument`.
#[derive(Clone)]
pub struct Function {
    result: Unknown,
    above: bool,
    argument: Unknown,
    table: Rc<Table>,
}

#[derive(Default)]
pub struct Tables {
    memberships: Vec<Membership>,
    functions: Vec<Function>,
}

/// A clause that follows from the tables.
pub enum Lemma {
    /// The sets of these literals have no common member.
    Disjoint(Vec<Lit>),
    /// Where the literal holds, the unknown is outside the interval.
    Gap(Lit, Unknown, Interval),
    /// From the piece's start up to the cut, its line bounds the function's result.
    Line(Function, Piece, Cut),
}

impl Tables {
    /// Lemmas that the assignment violates; none if it agrees with every table.
    pub fn objections(&self, trail: &Trail, values: &[Rational]) -> Vec<Lemma> {
        let active = self.memberships.iter().filter(|membership| trail.value(membership.lit) == Some(true));
        let mut lemmas = Vec::new();
        for Membership { lit, argument, set } in active.clone() {
            let index = set.cuts().partition_point(|cut| cut.precedes(&values[argument.index()]));
            if index % 2 == 0 {
                lemmas.push(Lemma::Gap(*lit, *argument, gap(set, index)));
            }
        }
        if !lemmas.is_empty() {
            lemmas.extend(disjoint(active));
        }
        self.functions.iter().for_each(|function| function.object(values, &mut lemmas));
        lemmas
    }
}

/// The gap that ends at the set's cut with this even index.
fn gap(set: &Intervals, index: usize) -> Interval {
    let cuts = set.cuts();
    Interval {
        start: cuts[..index].last().map_or(Cut::Bottom, Cut::clone),
        end: cuts.get(index).map_or(Cut::Top, Cut::clone),
    }
}

/// Intersects the sets of each variable, and blames those that narrowed an intersection that ends up empty.
fn disjoint<'a>(memberships: impl Iterator<Item = &'a Membership>) -> Option<Lemma> {
    let mut domains = FxHashMap::<Unknown, (Intervals, Vec<Lit>)>::default();
    for membership in memberships {
        let (domain, causes) = domains.entry(membership.argument).or_insert_with(|| (Interval::ALL.into(), Vec::new()));
        let narrowed = domain.intersection(&membership.set);
        if narrowed != *domain {
            causes.push(membership.lit);
            *domain = narrowed;
        }
        if domain.is_empty() {
            return Some(Lemma::Disjoint(std::mem::take(causes)));
        }
    }
    None
}

impl Function {
    /// Answers a wrong result with the exact piece, and a constant bound over all the neighbours that refute it too.
    fn object(&self, values: &[Rational], lemmas: &mut Vec<Lemma>) {
        let (x, result) = (&values[self.argument.index()], &values[self.result.index()]);
        let refutes = |value: &Rational| if self.above { value > result } else { value < result };
        if !refutes(&self.table.at(x)) {
            return;
        }
        let pieces: Vec<_> = self.table.pieces().collect();
        let here = pieces.partition_point(|(_, end)| end.precedes(x));
        lemmas.push(Lemma::Line(self.clone(), pieces[here].0.clone(), pieces[here].1.clone()));

        let weaker = if self.above { Rational::min } else { Rational::max };
        let bound = |&(piece, end): &(&Piece, &Cut)| {
            Some(weaker(piece.at(piece.start.value()?), piece.at(end.value()?))).filter(refutes)
        };
        let after: Vec<_> = pieces[here..].iter().map_while(bound).collect();
        let before: Vec<_> = pieces[..here].iter().rev().map_while(bound).collect();
        if !after.is_empty() && before.len() + after.len() > 1 {
            let (start, end) = (pieces[here - before.len()].0.start.clone(), pieces[here + after.len() - 1].1.clone());
            let intercept = before.into_iter().chain(after).reduce(weaker).expect("there are pieces");
            lemmas.push(Lemma::Line(self.clone(), Piece { start, slope: Rational::ZERO, intercept }, end));
        }
    }
}

impl Search {
    /// Keeps `argument` within `set` where `lit` holds.
    pub(super) fn require_member(&mut self, lit: Lit, argument: Unknown, set: Rc<Intervals>) {
        match &mut self.tables {
            Some(tables) if set.cuts().len() > EAGER_CUTS => tables.memberships.push(Membership { lit, argument, set }),
            _ => {
                for index in (0..=set.cuts().len()).step_by(2) {
                    self.add_lemma(Lemma::Gap(lit, argument, gap(&set, index)));
                }
            }
        }
    }

    pub(super) fn require_function(&mut self, result: Unknown, above: bool, argument: Unknown, table: Rc<Table>) {
        self.tables.get_or_insert_default().functions.push(Function { result, above, argument, table });
    }

    pub(super) fn add_lemma(&mut self, lemma: Lemma) {
        match lemma {
            Lemma::Disjoint(lits) => self.sat.add_clause(lits.into_iter().map(|lit| !lit)),
            Lemma::Gap(lit, argument, gap) => {
                let clause = [!lit, self.below(argument, &gap.start), !self.below(argument, &gap.end)];
                self.sat.add_clause(clause);
            }
            Lemma::Line(Function { result, above, argument, .. }, piece, end) => {
                let sum = Sum::from_iter([(result, Rational::ONE), (argument, -piece.slope)]);
                let bounded = self.simplex.at_most(&mut self.sat, sum, &piece.intercept, above).is(!above);
                let clause = [self.below(argument, &piece.start), !self.below(argument, &end), bounded];
                self.sat.add_clause(clause);
            }
        }
    }
}
