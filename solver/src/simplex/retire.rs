//! Keeps the tableau small: drops the rows of variables that nothing can bound, and the columns of fixed ones.

use super::{Delta, Side, Simplex, Sum, Unknown};

/// A row that has left the tableau: `basic = offset + sum`.
pub struct Retired {
    basic: Unknown,
    offset: Delta,
    sum: Sum,
}

impl Simplex {
    /// Whether bounds that are never taken back leave `unknown` one value.
    pub(super) fn is_fixed(&self, unknown: Unknown) -> bool {
        let lasting = |side| self.bounds.get(unknown, side).filter(|bound| bound.position < self.lasting);
        lasting(Side::Lower).zip(lasting(Side::Upper)).is_some_and(|(lower, upper)| lower.limit == upper.limit)
    }

    /// Takes out the row of a basic variable without atoms, which can never cause a pivot or a conflict.
    pub(super) fn retire(&mut self, basic: Unknown) {
        let sum = self.tableau.row_of(basic).expect("the variable is basic").sum();
        self.tableau.remove_row(basic);
        let offset = self.value(basic).minus(&total(&self.values, Delta::default(), &sum));
        self.retired.push(Retired { basic, offset, sum });
    }

    /// Puts the retired rows back, before new atoms mention their variables.
    pub(super) fn recall(&mut self) {
        while let Some(Retired { basic, offset, sum }) = self.retired.pop() {
            self.values[basic.index()] = total(&self.values, offset, &sum);
            self.tableau.add_row(basic, &sum);
        }
    }

    /// The value of every unknown. A retired row may read those that retired after it.
    pub(super) fn all_values(&self) -> Vec<Delta> {
        let mut values = self.values.clone();
        for Retired { basic, offset, sum } in self.retired.iter().rev() {
            values[basic.index()] = total(&values, offset.clone(), sum);
        }
        values
    }
}

fn total(values: &[Delta], mut start: Delta, sum: &Sum) -> Delta {
    sum.iter().for_each(|(unknown, coefficient)| start.add_scaled(coefficient, &values[unknown.index()]));
    start
}
