//! Basic slack variables without rows. Their values follow their definitions, and a row is built only to pivot on it.
//!
//! Formulas have many more slack variables than original ones, so most rows of a full tableau are never read.

use super::{Delta, Simplex, Sum, Unknown};
use crate::Rational;

#[derive(Default)]
pub struct Definitions {
    /// By unknown: what a slack variable stands for; empty for an original one.
    sums: Vec<Sum>,
    /// By original variable: the slack variables that read it.
    readers: Vec<Vec<(Unknown, Rational)>>,
    dormant: Vec<bool>,
    /// How many unknowns `wake_all` has seen.
    woken: usize,
    sleepers: usize,
}

impl Definitions {
    pub fn add_unknown(&mut self) {
        self.sums.push(Sum::new());
        self.readers.push(Vec::new());
        self.dormant.push(false);
    }

    pub fn define(&mut self, slack: Unknown, sum: &Sum) {
        sum.iter().for_each(|(unknown, factor)| self.readers[unknown.index()].push((slack, factor.clone())));
        self.sums[slack.index()] = sum.clone();
        self.set_dormant(slack, true);
    }

    fn set_dormant(&mut self, slack: Unknown, dormant: bool) {
        self.dormant[slack.index()] = dormant;
        self.sleepers = if dormant { self.sleepers + 1 } else { self.sleepers - 1 };
    }

    #[inline]
    pub fn is_dormant(&self, unknown: Unknown) -> bool {
        self.dormant[unknown.index()]
    }

    pub fn is_slack(&self, unknown: Unknown) -> bool {
        !self.sums[unknown.index()].is_empty()
    }
}

impl Simplex {
    /// Builds the row of a basic variable, if it has none.
    pub(super) fn wake(&mut self, basic: Unknown, drop_fixed: bool) {
        if self.definitions.is_dormant(basic) {
            self.definitions.set_dormant(basic, false);
            let mut sum = self.definitions.sums[basic.index()].clone();
            sum.retain(|(unknown, _)| {
                !(drop_fixed && self.is_fixed(*unknown) && self.tableau.row_of(*unknown).is_none())
            });
            self.tableau.add_row(basic, &sum);
        }
    }

    pub(super) fn wake_all(&mut self, drop_fixed: bool) {
        for index in std::mem::replace(&mut self.definitions.woken, self.values.len())..self.values.len() {
            self.wake(Unknown(index as u32), drop_fixed);
        }
    }

    /// Drops the row of a basic slack variable.
    pub(super) fn lull(&mut self, slack: Unknown) {
        self.tableau.remove_row(slack);
        self.definitions.set_dormant(slack, true);
    }

    /// The length of a basic variable's row, or a bound on it if it is dormant.
    pub(super) fn row_length(&self, basic: Unknown) -> usize {
        let length = |unknown| self.tableau.row_of(unknown).map(|row| row.entries.len());
        let summands = self.definitions.sums[basic.index()].iter();
        length(basic).unwrap_or_else(|| summands.map(|&(unknown, _)| length(unknown).unwrap_or(1)).sum())
    }

    /// Moves a non-basic variable by `step`, and the basic variables with it.
    pub(super) fn shift(&mut self, unknown: Unknown, step: &Delta) {
        let one = Rational::ONE;
        for (moved, coefficient) in self.tableau.column(unknown).chain([(unknown, &one)]) {
            self.values[moved.index()].add_scaled(coefficient, step);
            self.suspects.insert(moved);
            let readers = &self.definitions.readers[moved.index()];
            if self.definitions.sleepers > 0 && !readers.is_empty() {
                let change = step.scaled(coefficient);
                for (slack, factor) in readers.iter().filter(|(slack, _)| self.definitions.is_dormant(*slack)) {
                    self.values[slack.index()].add_scaled(factor, &change);
                    self.suspects.insert(*slack);
                }
            }
        }
    }
}
