//! Shares a table's width among its columns (CSS Tables 3, section 3.9.3).

use boxproof_solver::{Rational, Real};

use super::columns::Column;
use crate::context::Context;
use crate::shares::Weights;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sizing {
    Percent,
    Constrained,
    Auto,
}

impl Column<'_> {
    fn sizing(&self) -> Option<Sizing> {
        match self {
            Column { is_used: false, .. } => None,
            Column { percent: Some(_), .. } => Some(Sizing::Percent),
            Column { is_constrained: true, .. } => Some(Sizing::Constrained),
            _ => Some(Sizing::Auto),
        }
    }
}

fn indices(columns: &[Column], sizing: Sizing) -> Vec<usize> {
    (0..columns.len()).filter(|&index| columns[index].sizing() == Some(sizing)).collect()
}

impl<'t> Context<'t> {
    /// What a column would like to be in a table of width `target`.
    fn wanted(&self, column: &Column<'t>, target: Real<'t>) -> Real<'t> {
        let of = |percent: &Rational| (target.within(self.terms) * percent + column.percent_extra).max(column.min);
        column.percent.as_ref().map_or(column.max, of)
    }

    fn grow(
        &self,
        widths: &mut [Real<'t>],
        group: &[usize],
        amount: Real<'t>,
        weight: impl Fn(usize) -> Real<'t>,
        kind: Weights,
    ) {
        let weights: Vec<_> = group.iter().map(|&index| weight(index)).collect();
        group.iter().zip(self.shares(amount, &weights, kind)).for_each(|(&index, share)| widths[index] += share);
    }

    /// Automatic layout. From their minimum, first the percentage columns grow to what they want, then those with a
    /// width, then the rest. What is left goes to the most flexible kind that there is.
    pub(super) fn distribute_auto(
        &self,
        columns: &[Column<'t>],
        target: Real<'t>,
        kind: Weights,
        must_fill: bool,
    ) -> Vec<Real<'t>> {
        let mut widths: Vec<_> = columns.iter().map(|column| column.min).collect();
        let least: Real<'t> = widths.iter().copied().sum();
        let (target, mut left) = (target.max(least), (target - least).non_negative());
        let groups = [Sizing::Percent, Sizing::Constrained, Sizing::Auto].map(|sizing| indices(columns, sizing));
        for (group, kind) in groups.iter().zip([Weights::Varying, kind, kind]) {
            let gap = |index: usize| self.wanted(&columns[index], target) - columns[index].min;
            let needed: Real<'t> = group.iter().map(|&index| gap(index)).sum();
            let (is_met, mut partly) = (left.ge(needed), widths.clone());
            self.grow(&mut partly, group, is_met.ite(Real::ZERO, left), gap, kind);
            group.iter().for_each(|&index| widths[index] = is_met.ite(widths[index] + gap(index), partly[index]));
            left = (left - needed).non_negative();
        }
        let [percent, constrained, auto] = &groups;
        if !auto.is_empty() || (!constrained.is_empty() && must_fill) {
            self.grow(
                &mut widths,
                if auto.is_empty() { constrained } else { auto },
                left,
                |index| columns[index].max,
                kind,
            );
        } else {
            let weight = |index: usize| self.terms.constant(columns[index].percent.clone().unwrap_or_default());
            self.grow(&mut widths, percent, left, weight, Weights::Fixed);
        }
        widths
    }

    /// Fixed layout. Columns with a width get it, percentages share what is left as far as it goes, and the others
    /// share the rest equally. Without such others, the first kind that there is grows.
    pub(super) fn distribute_fixed(&self, columns: &[Column<'t>], target: Real<'t>, kind: Weights) -> Vec<Real<'t>> {
        let mut widths = vec![Real::ZERO; columns.len()];
        let [percent, constrained, auto] =
            [Sizing::Percent, Sizing::Constrained, Sizing::Auto].map(|sizing| indices(columns, sizing));
        constrained.iter().for_each(|&index| widths[index] = columns[index].max);
        let fixed: Real<'t> = widths.iter().copied().sum();
        let left = (target - fixed).non_negative();
        let wanted = |index: usize| self.wanted(&columns[index], target);
        let needed: Real<'t> = percent.iter().map(|&index| wanted(index)).sum();
        let has_sized = constrained.iter().any(|&index| !columns[index].max.is_zero());
        let given = if auto.is_empty() && !has_sized { left } else { needed.min(left) };
        if percent.iter().all(|&index| columns[index].percent_extra.is_zero()) {
            let weight = |index: usize| self.terms.constant(columns[index].percent.clone().unwrap_or_default());
            self.grow(&mut widths, &percent, given, weight, Weights::Fixed);
        } else {
            let (is_met, mut partly) = (given.equals(needed), widths.clone());
            self.grow(&mut partly, &percent, is_met.ite(Real::ZERO, given), wanted, Weights::Varying);
            percent.iter().for_each(|&index| widths[index] = is_met.ite(wanted(index), partly[index]));
        }
        let rest = if percent.is_empty() { left } else { left - given };
        match auto.is_empty() {
            false => self.grow(&mut widths, &auto, rest, |_| Real::ZERO, Weights::Fixed),
            true => self.grow(&mut widths, &constrained, rest, |index| columns[index].max, kind),
        }
        widths
    }
}
