//! The heights of a table's rows (CSS Tables 3, section 3.10).

use std::cmp::Reverse;
use std::collections::BTreeMap;

use boxproof_solver::{Cond, Rational, Real};
use boxproof_style::{BoxSizing, Display, Length, Size};

use super::cell::MeasuredCell;
use crate::context::Context;
use crate::fonts::Reach;
use crate::lengths::ratio;
use crate::shares::Weights;
use crate::tree::{BoxId, Table};

#[derive(Clone, Default)]
pub(super) struct Row<'t> {
    pub height: Real<'t>,

    percent: Option<Rational>,
    /// Whether it or one of its cells has a specified height.
    is_constrained: bool,
    /// Whether a cell that spans rows starts in it.
    starts_span: bool,
}

impl<'t> Context<'t> {
    /// The specified height of a row, a row group or a cell with the given frame: a length or a fraction.
    fn specified_height(&self, id: BoxId, frame: Real<'t>) -> (Option<Real<'t>>, Option<Rational>) {
        let style = self.style(id);
        // The Quirks Mode standard, section 3.13: the height of a cell is that of its border box.
        let is_outer = style.box_sizing == BoxSizing::BorderBox || self.in_quirks_mode();
        match &style.height {
            Size::Length(Length::Percent(percent)) => (None, Some(ratio(percent / 100.0))),
            Size::Length(length) => {
                (self.definite(length, None).map(|height| if is_outer { height } else { height + frame }), None)
            }
            _ => (None, None),
        }
    }

    /// The rows of a table whose grid, with its spacing, is at least `least` high, and the heights that its row groups
    /// have if they are without rows.
    pub(super) fn size_rows(
        &self,
        table: &Table,
        cells: &[MeasuredCell<'t>],
        spacing: Real<'t>,
        least: Real<'t>,
    ) -> (Vec<Row<'t>>, Vec<Real<'t>>) {
        let specified = |&id: &BoxId| {
            let (height, percent) = self.specified_height(id, Real::ZERO);
            Row {
                height: height.unwrap_or_default(),
                is_constrained: height.is_some() || percent.is_some(),
                percent,
                ..Row::default()
            }
        };
        let mut rows: Vec<_> = table.rows.iter().map(specified).collect();
        let mut aligned: Vec<Option<Reach<'t>>> = vec![None; rows.len()];
        // Inner spans come first, and then earlier ones.
        let mut spanning = BTreeMap::<_, Real<'t>>::new();
        for (cell, measured) in table.cells.iter().zip(cells) {
            let (height, percent) = self.specified_height(cell.id, measured.container.model.frame.vertical());
            let (row, needed) = (&mut rows[cell.rows.start], measured.natural_height().max(height.unwrap_or_default()));
            if measured.is_on_baseline {
                let below =
                    if cell.rows.len() == 1 { measured.natural_height() - measured.baseline() } else { Real::ZERO };
                let (own, all) = (Reach { above: measured.baseline(), below }, &mut aligned[cell.rows.start]);
                *all = Some(all.map_or(own, |all| all.union(own)));
            }
            if cell.rows.len() > 1 {
                row.starts_span = true;
                let most = spanning.entry((cell.rows.end, Reverse(cell.rows.start))).or_default();
                *most = most.max(needed);
            } else {
                row.height = row.height.max(needed);
                row.is_constrained |= height.is_some() || percent.is_some();
                row.percent = row.percent.take().max(percent);
            }
        }
        for (row, aligned) in rows.iter_mut().zip(aligned) {
            row.height = row.height.max(aligned.map_or(Real::ZERO, Reach::height));
        }
        // As in Chromium, a row group weighs in with the height that it has before spanning cells stretch its rows.
        let mut sections: Vec<_> =
            table.sections.iter().map(|(_, span)| span_height(&rows[span.clone()], spacing)).collect();
        for ((end, Reverse(start)), needed) in spanning {
            self.stretch_for_cell(&mut rows[start..end], needed, spacing);
        }
        for ((section, span), own) in table.sections.iter().zip(&mut sections) {
            let mut left = Rational::ONE;
            for percent in rows[span.clone()].iter_mut().filter_map(|row| row.percent.as_mut()) {
                *percent = percent.clone().min(left.clone());
                left -= &*percent;
            }
            if let (Some(height), _) = self.specified_height(*section, Real::ZERO) {
                self.stretch_for_group(&mut rows[span.clone()], height, spacing);
                *own = own.max(height);
            }
        }
        let room = least - spacing * Rational::from(sections.len() as i64 + 1);
        if !room.le(sections.iter().copied().sum()).is_true() {
            self.stretch_sections(table, &mut sections, room);
            for ((_, span), &height) in table.sections.iter().zip(&sections) {
                self.stretch_for_group(&mut rows[span.clone()], height, spacing);
            }
        }
        (rows, sections)
    }

    /// Grows sizes towards the fractions of `whole` that they ask for, by at most `extra`, and returns what is left.
    fn meet_percentages(&self, sizes: Vec<(&mut Real<'t>, Rational)>, whole: Real<'t>, extra: Real<'t>) -> Real<'t> {
        let deficits: Vec<_> =
            sizes.iter().map(|(size, percent)| (whole.within(self.terms) * percent - **size).non_negative()).collect();
        let given = extra.min(deficits.iter().copied().sum());
        let shares = self.shares(given, &deficits, Weights::Varying);
        sizes.into_iter().zip(shares).for_each(|((size, _), share)| *size += share);
        extra - given
    }

    /// Shares `room` among the row groups. After percentages, bodies grow before a header or a footer, and of those
    /// the ones without a height first.
    fn stretch_sections(&self, table: &Table, heights: &mut [Real<'t>], room: Real<'t>) {
        let specified: Vec<_> = table.sections.iter().map(|(id, _)| self.specified_height(*id, Real::ZERO)).collect();
        let extra = (room - heights.iter().copied().sum()).non_negative();
        let percent = heights.iter_mut().zip(&specified).filter_map(|(height, own)| Some((height, own.1.clone()?)));
        let extra = self.meet_percentages(percent.collect(), room, extra);
        let rank = |index: usize| {
            let is_at_an_end = match self.style(table.sections[index].0).display {
                Display::TableHeaderGroup => index == 0,
                Display::TableFooterGroup => index + 1 == specified.len(),
                _ => false,
            };
            (is_at_an_end, specified[index].1.is_some(), specified[index].0.is_some())
        };
        let first = (0..heights.len()).map(rank).min();
        let growing: Vec<_> = (0..heights.len()).filter(|&index| Some(rank(index)) == first).collect();
        let weights: Vec<_> = growing.iter().map(|&index| heights[index]).collect();
        let shares = self.shares(extra, &weights, Weights::Varying);
        growing.into_iter().zip(shares).for_each(|(index, share)| heights[index] += share);
    }

    fn grow_rows<'r>(
        &self,
        rows: impl Iterator<Item = &'r mut Row<'t>>,
        amount: Real<'t>,
        weight: impl Fn(&Row<'t>) -> Real<'t>,
    ) where
        't: 'r,
    {
        let rows: Vec<_> = rows.collect();
        let weights: Vec<_> = rows.iter().map(|row| weight(row)).collect();
        rows.into_iter().zip(self.shares(amount, &weights, Weights::Varying)).for_each(|(row, by)| row.height += by);
    }

    /// Makes the rows that a cell spans together at least `needed` high. Percentages count for nothing here.
    fn stretch_for_cell(&self, rows: &mut [Row<'t>], needed: Real<'t>, spacing: Real<'t>) {
        let extra = (needed - span_height(rows, spacing)).non_negative();
        if extra.is_zero() {
            return;
        } else if rows[1..].iter().any(|row| row.starts_span) {
            return self.grow_rows(rows[1..].iter_mut().filter(|row| row.starts_span), extra, |_| Real::ZERO);
        }
        let free = |row: &Row<'t>| if row.is_constrained && row.percent.is_none() { Real::ZERO } else { row.height };
        let has_free = rows.iter().map(free).sum::<Real<'t>>().gt(Real::ZERO);
        let to_last = span_height(rows, Real::ZERO).gt(Real::ZERO).ite(Real::ZERO, extra);
        self.grow_rows(rows.iter_mut(), extra - to_last, |row| has_free.ite(free(row), row.height));
        rows[rows.len() - 1].height += to_last;
    }

    /// Makes the rows of a group together at least `needed` high.
    fn stretch_for_group(&self, rows: &mut [Row<'t>], needed: Real<'t>, spacing: Real<'t>) {
        let extra = (needed - span_height(rows, spacing)).non_negative();
        if extra.is_zero() {
            return;
        }
        let percent = rows.iter_mut().filter_map(|row| Some((&mut row.height, row.percent.clone()?)));
        let extra = self.meet_percentages(percent.collect(), needed, extra);
        if rows.iter().any(|row| !row.is_constrained) {
            return self.grow_rows(rows.iter_mut().filter(|row| !row.is_constrained), extra, |row| row.height);
        }
        let is_empty = |row: &Row<'t>| row.height.le(Real::ZERO);
        let has_empty = Cond::any(rows.iter().map(is_empty));
        let weight = |row: &Row<'t>| has_empty.ite(is_empty(row).ite(Real::whole(1), Real::ZERO), row.height);
        self.grow_rows(rows.iter_mut(), extra, weight);
    }
}

/// The height of some rows with the spacing between them.
pub(super) fn span_height<'t>(rows: &[Row<'t>], spacing: Real<'t>) -> Real<'t> {
    if rows.is_empty() { Real::ZERO } else { rows.iter().map(|row| row.height + spacing).sum::<Real<'t>>() - spacing }
}
