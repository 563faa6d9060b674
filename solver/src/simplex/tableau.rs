//! The sparse tableau. Each row gives a basic variable as a sum of non-basic ones, and is linked with its columns.

use super::{Sum, Unknown};
use crate::Rational;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RowId(u32);

pub struct Entry {
    pub unknown: Unknown,
    pub coefficient: Rational,
    column_slot: u32,
}

pub struct Row {
    pub basic: Unknown,
    pub entries: Vec<Entry>,
}

impl Row {
    pub fn sum(&self) -> Sum {
        self.entries.iter().map(|entry| (entry.unknown, entry.coefficient.clone())).collect()
    }
}

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Occurrence {
    row: RowId,
    row_slot: u32,
}

#[derive(Default)]
pub struct Tableau {
    rows: Vec<Row>,
    vacant: Vec<RowId>,
    columns: Vec<Vec<Occurrence>>,
    row_of: Vec<Option<RowId>>,
    /// By unknown: its slot in the sum that is being added to rows.
    slots: Vec<u32>,
    /// By slot of that sum: whether the current row has its unknown.
    merged: Vec<bool>,
    cancelled: Vec<usize>,
}

impl Tableau {
    pub fn add_column(&mut self) {
        self.columns.push(Vec::new());
        self.row_of.push(None);
        self.slots.push(ABSENT);
    }

    pub fn footprint(&self) -> usize {
        self.rows.iter().map(|row| row.entries.capacity() * (size_of::<Entry>() + size_of::<Occurrence>())).sum()
    }

    /// The row of a basic variable.
    pub fn row_of(&self, unknown: Unknown) -> Option<&Row> {
        self.row_of[unknown.index()].map(|id| &self.rows[id.0 as usize])
    }

    /// The basic variables that depend on a non-basic one, with its coefficient in each.
    pub fn column(&self, unknown: Unknown) -> impl ExactSizeIterator<Item = (Unknown, &Rational)> {
        self.columns[unknown.index()].iter().map(|occurrence| {
            let row = &self.rows[occurrence.row.0 as usize];
            (row.basic, &row.entries[occurrence.row_slot as usize].coefficient)
        })
    }

    /// Adds the row `basic = sum`, for a variable that occurs nowhere yet.
    pub fn add_row(&mut self, basic: Unknown, sum: &[(Unknown, Rational)]) {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.rows.push(Row { basic, entries: Vec::with_capacity(sum.len()) });
            RowId(self.rows.len() as u32 - 1)
        });
        self.rows[id.0 as usize].basic = basic;
        let (direct, indirect): (Sum, Sum) =
            sum.iter().cloned().partition(|(unknown, _)| self.row_of(*unknown).is_none());
        direct.into_iter().for_each(|(unknown, coefficient)| self.push_entry(id, unknown, coefficient));
        for (unknown, factor) in indirect {
            let addend = self.row_of(unknown).map(Row::sum).unwrap_or_default();
            self.with_addend(&addend, |tableau| tableau.add_to_row(id, &factor, &addend));
        }
        self.row_of[basic.index()] = Some(id);
    }

    /// Empties the row of a basic variable.
    pub fn remove_row(&mut self, basic: Unknown) {
        let id = self.row_of[basic.index()].take().expect("the variable is basic");
        (0..self.rows[id.0 as usize].entries.len()).rev().for_each(|slot| _ = self.remove_entry(id, slot));
        self.vacant.push(id);
    }

    /// Swaps a basic variable with a non-basic one of its row. One that will never move again gets no column.
    pub fn pivot(&mut self, leaving: Unknown, entering: Unknown, is_fixed: bool) {
        let id = self.row_of[leaving.index()].take().expect("the leaving variable is basic");
        let slot = self.rows[id.0 as usize].entries.iter().position(|entry| entry.unknown == entering);
        let scale = -self.remove_entry(id, slot.expect("the entering variable is in the row")).recip();
        if !is_fixed {
            self.push_entry(id, leaving, -Rational::ONE);
        }
        let row = &mut self.rows[id.0 as usize];
        row.basic = entering;
        if !scale.is_one() {
            row.entries.iter_mut().for_each(|entry| entry.coefficient *= &scale);
        }
        self.row_of[entering.index()] = Some(id);
        let solved = row.sum();
        self.with_addend(&solved, |tableau| {
            while let Some(&Occurrence { row, row_slot }) = tableau.columns[entering.index()].last() {
                let factor = tableau.remove_entry(row, row_slot as usize);
                tableau.add_to_row(row, &factor, &solved);
            }
        });
    }

    /// Drops the column of a non-basic variable that will never move again.
    pub fn remove_column(&mut self, unknown: Unknown) {
        while let Some(&Occurrence { row, row_slot }) = self.columns[unknown.index()].last() {
            self.remove_entry(row, row_slot as usize);
        }
    }

    /// Indexes a sum once for all the rows that `work` adds it to.
    fn with_addend(&mut self, addend: &[(Unknown, Rational)], work: impl FnOnce(&mut Self)) {
        (0..).zip(addend).for_each(|(slot, (unknown, _))| self.slots[unknown.index()] = slot);
        self.merged.resize(addend.len(), false);
        work(self);
        addend.iter().for_each(|(unknown, _)| self.slots[unknown.index()] = ABSENT);
    }

    fn add_to_row(&mut self, id: RowId, factor: &Rational, addend: &[(Unknown, Rational)]) {
        for (slot, entry) in self.rows[id.0 as usize].entries.iter_mut().enumerate() {
            let place = self.slots[entry.unknown.index()] as usize;
            if let Some((_, coefficient)) = addend.get(place) {
                self.merged[place] = true;
                entry.coefficient.add_product(factor, coefficient);
                if entry.coefficient.is_zero() {
                    self.cancelled.push(slot);
                }
            }
        }
        while let Some(slot) = self.cancelled.pop() {
            self.remove_entry(id, slot);
        }
        for (place, (unknown, coefficient)) in addend.iter().enumerate() {
            if !std::mem::take(&mut self.merged[place]) {
                let mut product = Rational::ZERO;
                product.add_product(factor, coefficient);
                self.push_entry(id, *unknown, product);
            }
        }
    }

    #[inline]
    fn push_entry(&mut self, row: RowId, unknown: Unknown, coefficient: Rational) {
        let (entries, column) = (&mut self.rows[row.0 as usize].entries, &mut self.columns[unknown.index()]);
        let row_slot = entries.len() as u32;
        entries.push(Entry { unknown, coefficient, column_slot: column.len() as u32 });
        column.push(Occurrence { row, row_slot });
    }

    #[inline]
    fn remove_entry(&mut self, row: RowId, slot: usize) -> Rational {
        let entries = &mut self.rows[row.0 as usize].entries;
        let removed = entries.swap_remove(slot);
        if let Some(moved) = entries.get(slot) {
            self.columns[moved.unknown.index()][moved.column_slot as usize].row_slot = slot as u32;
        }
        let column = &mut self.columns[removed.unknown.index()];
        column.swap_remove(removed.column_slot as usize);
        if let Some(moved) = column.get(removed.column_slot as usize) {
            self.rows[moved.row.0 as usize].entries[moved.row_slot as usize].column_slot = removed.column_slot;
        }
        removed.coefficient
    }
}
