//! Bound propagation through the equations that define slack variables.
//!
//! Unlike rows of the tableau these never change, so an implied atom can be explained long afterwards.

use super::worklist::Worklist;
use super::{Delta, Side, Simplex, Sum, Unknown};
use crate::Rational;
use crate::limits::Context;
use crate::sat::{Lit, Reason, Trail};

#[derive(Default)]
pub struct Equations {
    /// By slack variable: a sum that is zero.
    sums: Vec<Sum>,
    /// By unknown: the slack variables whose equations mention it.
    mentions: Vec<Vec<Unknown>>,
    /// Slack variables whose equations have a new bound.
    pending: Worklist,
    /// By atom: how it was last implied.
    derivations: Vec<Option<Derivation>>,
}

#[derive(Clone, Copy)]
struct Derivation {
    slack: Unknown,
    target: Unknown,
    /// The side from which the other summands were bounded.
    side: Side,
    /// How much of the trail had become bounds.
    known: usize,
}

impl Equations {
    pub fn add_unknown(&mut self) {
        self.sums.push(Sum::new());
        self.mentions.push(Vec::new());
        self.pending.add_unknown();
    }

    pub fn add(&mut self, slack: Unknown, definition: &Sum) {
        let sum = &mut self.sums[slack.index()];
        sum.extend(definition.iter().cloned().chain([(slack, -Rational::ONE)]));
        sum.iter().for_each(|(unknown, _)| self.mentions[unknown.index()].push(slack));
    }

    /// Notes that `unknown` has a new bound.
    pub fn touch(&mut self, unknown: Unknown) {
        self.mentions[unknown.index()].iter().for_each(|&slack| self.pending.insert(slack));
    }
}

impl Simplex {
    pub(super) fn propagate_equations(&mut self, trail: &mut Trail, cx: &mut Context) {
        self.equations.derivations.resize(self.meanings.len(), None);
        let before = trail.lits.len();
        while let Some(slack) = self.equations.pending.pop() {
            if self.equations.sums[slack.index()].len() <= cx.options.propagation_width as usize {
                self.propagate_equation(slack, Side::Lower, trail);
                self.propagate_equation(slack, Side::Upper, trail);
            }
        }
        cx.stats.row_propagations += (trail.lits.len() - before) as u64;
    }

    /// Bounding all other summands from `side` bounds the remaining one from the opposite side.
    fn propagate_equation(&mut self, slack: Unknown, side: Side, trail: &mut Trail) {
        let sum = &self.equations.sums[slack.index()];
        let bound = |(unknown, coefficient): &(Unknown, Rational)| self.bounds.get(*unknown, side.through(coefficient));
        let mut unbounded = (0..sum.len()).filter(|&index| bound(&sum[index]).is_none());
        let targets = match (unbounded.next(), unbounded.next()) {
            (None, _) => 0..sum.len(),
            (Some(only), None) => only..only + 1,
            _ => return,
        };
        for (target, coefficient) in &sum[targets] {
            let ladder = &self.ladders[target.index()];
            if ladder.len() <= 2 && ladder.iter().all(|(_, lit)| trail.value(*lit).is_some()) {
                continue;
            }
            let mut rest = Delta::default();
            for summand in sum.iter().filter(|(unknown, _)| unknown != target) {
                rest.add_scaled(&summand.1, &bound(summand).expect("only the target may be unbounded").limit);
            }
            let limit = rest.scaled(&-coefficient.recip());
            let strongest = self.implied_by(*target, side.opposite().through(coefficient), &limit).next();
            if let Some(lit) = strongest.filter(|&lit| trail.value(lit).is_none()) {
                trail.assign(lit, Reason::Theory);
                self.equations.derivations[lit.atom().index()] =
                    Some(Derivation { slack, target: *target, side, known: self.known });
            }
        }
    }

    pub(super) fn explain_propagation(&self, lit: Lit, causes: &mut Vec<Lit>) {
        let Derivation { slack, target, side, known } =
            self.equations.derivations[lit.atom().index()].expect("the literal was propagated");
        for (unknown, coefficient) in
            self.equations.sums[slack.index()].iter().filter(|(unknown, _)| *unknown != target)
        {
            let bound = self.bounds.get_before(*unknown, side.through(coefficient), known);
            causes.push(bound.expect("the bound outlives what it implied").cause);
        }
    }
}
