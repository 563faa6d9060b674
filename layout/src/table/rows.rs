//! The heights of a table's rows (CSS Tables 3, section 3.10).

use std::ops::Range;

use boxproof_solver::{Rational, Real};
use boxproof_style::{BoxSizing, Length, Size, VerticalAlign};

use crate::context::Context;
use crate::fonts::Reach;
use crate::independent::{Container, Content};
use crate::lengths::ratio;
use crate::shares::Weights;
use crate::tree::{BoxId, Table};

/// A cell whose content has been laid out at the width of its columns.
pub(super) struct MeasuredCell<'t> {
    pub container: Container<'t>,
    pub content: Content<'t>,
}

impl<'t> MeasuredCell<'t> {
    pub fn natural_height(&self) -> Real<'t> {
        self.content.height + self.container.model.frame.vertical()
    }

    /// The first baseline, or else the bottom of the content.
    pub fn baseline(&self) -> Real<'t> {
        self.content
            .baselines
            .first
            .unwrap_or_else(|| self.container.model.frame.content_origin().y + self.content.height)
    }

    pub fn is_empty(&self) -> bool {
        self.content.children.is_empty() && self.content.alternatives.is_empty()
    }
}

#[derive(Clone, Default)]
pub(super) struct Row<'t> {
    pub height: Real<'t>,
    /// Of the cells that align on it.
    pub baseline: Option<Real<'t>>,
    percent: Option<Rational>,
    /// Whether it or one of its cells has a specified height.
    is_constrained: bool,
    /// Whether a cell that spans rows starts in it.
    starts_span: bool,
}

pub(super) fn aligns_on_baseline(align: &VerticalAlign) -> bool {
    !matches!(align, VerticalAlign::Top | VerticalAlign::Middle | VerticalAlign::Bottom)
}

impl<'t> Context<'t> {
    /// The specified height of a row, a row group or a cell with the given frame: a length or a fraction.
    pub(super) fn specified_height(&self, id: BoxId, frame: Real<'t>) -> (Option<Real<'t>>, Option<Rational>) {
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

    /// The rows of a table whose grid, with its spacing, is at least `least` high.
    pub(super) fn size_rows(
        &self,
        table: &Table,
        cells: &[MeasuredCell<'t>],
        spacing: Real<'t>,
        least: Real<'t>,
    ) -> Vec<Row<'t>> {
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
        let mut spanning = Vec::new();
        for (cell, measured) in table.cells.iter().zip(cells) {
            let (height, percent) = self.specified_height(cell.id, measured.container.model.frame.vertical());
            let (row, needed) = (&mut rows[cell.rows.start], measured.natural_height().max(height.unwrap_or_default()));
            if aligns_on_baseline(&self.style(cell.id).vertical_align) && !measured.is_empty() {
                let below =
                    if cell.rows.len() == 1 { measured.natural_height() - measured.baseline() } else { Real::ZERO };
                let (own, all) = (Reach { above: measured.baseline(), below }, &mut aligned[cell.rows.start]);
                *all = Some(all.map_or(own, |all| all.union(own)));
            }
            if cell.rows.len() > 1 {
                row.starts_span = true;
                spanning.push((cell.rows.clone(), needed));
            } else {
                row.height = row.height.max(needed);
                row.is_constrained |= height.is_some() || percent.is_some();
                row.percent = row.percent.take().max(percent);
            }
        }
        for (row, aligned) in rows.iter_mut().zip(aligned) {
            row.baseline = aligned.map(|reach| reach.above);
            row.height = row.height.max(aligned.map_or(Real::ZERO, Reach::height));
        }
        spanning.sort_by_key(|(span, _)| (span.end, std::cmp::Reverse(span.start)));
        for (span, needed) in spanning {
            self.stretch_rows(&mut rows[span], needed, spacing, true);
        }
        for (section, span) in &table.sections {
            if let (Some(height), _) = self.specified_height(*section, Real::ZERO) {
                self.stretch_rows(&mut rows[span.clone()], height, spacing, false);
            }
        }
        self.stretch_sections(table, &mut rows, spacing, least);
        rows
    }

    /// Shares what the table is higher than its rows among the row groups: the bodies, if it has any.
    fn stretch_sections(&self, table: &Table, rows: &mut [Row<'t>], spacing: Real<'t>, least: Real<'t>) {
        let extra = (least - spacing - spacing - span_height(rows, spacing)).non_negative();
        let filled = || table.sections.iter().filter(|(_, span)| !span.is_empty() && !extra.is_zero());
        let is_body = |id: BoxId| self.style(id).display == boxproof_style::Display::TableRowGroup;
        let has_body = filled().any(|(id, _)| is_body(*id));
        let growing: Vec<Range<usize>> =
            filled().filter(|(id, _)| is_body(*id) || !has_body).map(|(_, span)| span.clone()).collect();
        let heights: Vec<_> = growing.iter().map(|span| span_height(&rows[span.clone()], spacing)).collect();
        for ((span, height), share) in
            growing.into_iter().zip(&heights).zip(self.shares(extra, &heights, Weights::Varying))
        {
            self.stretch_rows(&mut rows[span], *height + share, spacing, false);
        }
    }

    /// Makes some rows together at least `needed` high, for a cell that spans them or for their group.
    fn stretch_rows(&self, rows: &mut [Row<'t>], needed: Real<'t>, spacing: Real<'t>, for_cell: bool) {
        let mut extra = (needed - span_height(rows, spacing)).non_negative();
        if extra.is_zero() || rows.is_empty() {
            return;
        }
        let those = |rows: &[Row<'t>], test: &dyn Fn(usize, &Row<'t>) -> bool| -> Vec<usize> {
            (0..rows.len()).filter(|&index| test(index, &rows[index])).collect()
        };
        let grow = |rows: &mut [Row<'t>], group: &[usize], amount, weights: &[Real<'t>]| {
            group
                .iter()
                .zip(self.shares(amount, weights, Weights::Varying))
                .for_each(|(&index, share)| rows[index].height += share);
        };
        let percent = those(rows, &|_, row| row.percent.is_some() && !for_cell);
        let deficit = |&index: &usize| {
            let wanted = needed.within(self.terms) * rows[index].percent.clone().unwrap_or_default().min(Rational::ONE);
            (wanted - rows[index].height).non_negative()
        };
        let deficits: Vec<_> = percent.iter().map(deficit).collect();
        let given = extra.min(deficits.iter().copied().sum());
        grow(rows, &percent, given, &deficits);
        extra -= given;

        let spanning = those(rows, &|index, row| for_cell && index > 0 && row.starts_span);
        if !spanning.is_empty() {
            return grow(rows, &spanning, extra, &vec![Real::ZERO; spanning.len()]);
        }
        let free = those(rows, &|_, row| !row.is_constrained && !row.height.is_zero());
        let empty = those(rows, &|_, row| !row.is_constrained && row.height.is_zero());
        let group = match () {
            _ if !free.is_empty() => free,
            _ if for_cell && rows.iter().all(|row| row.height.is_zero()) => vec![rows.len() - 1],
            _ if !for_cell && !empty.is_empty() => empty,
            _ => (0..rows.len()).collect(),
        };
        let weights: Vec<_> = group.iter().map(|&index| rows[index].height).collect();
        grow(rows, &group, extra, &weights);
    }
}

/// The height of some rows with the spacing between them.
pub(super) fn span_height<'t>(rows: &[Row<'t>], spacing: Real<'t>) -> Real<'t> {
    if rows.is_empty() { Real::ZERO } else { rows.iter().map(|row| row.height + spacing).sum::<Real<'t>>() - spacing }
}
