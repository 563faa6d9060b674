//! The sparse tableau. Each row gives a basic variable as a sum of non-basic ones, and is linked with its columns.

use super::Unknown;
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

#[derive(Clone, Copy)]
struct Occurrence {
    row: RowId,
    row_slot: u32,
}

#[derive(Default)]
pub struct Tableau {
    rows: Vec<Row>,
    columns: Vec<Vec<Occurrence>>,
    row_of: Vec<Option<RowId>>,
    /// By unknown: its slot in the row that is being added to. Otherwise all `None`.
    slots: Vec<Option<u32>>,
}

impl Tableau {
    pub fn add_column(&mut self) {
        self.columns.push(Vec::new());
        self.row_of.push(None);
        self.slots.push(None);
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
        let id = RowId(self.rows.len() as u32);
        let mut expanded = Vec::with_capacity(sum.len());
        for (unknown, factor) in sum {
            match self.row_of(*unknown) {
                Some(row) => {
                    expanded.extend(row.entries.iter().map(|entry| (entry.unknown, factor * &entry.coefficient)))
                }
                None => expanded.push((*unknown, factor.clone())),
            }
        }
        self.rows.push(Row { basic, entries: Vec::with_capacity(sum.len()) });
        self.row_of[basic.index()] = Some(id);
        self.add_to_row(id, expanded.into_iter());
    }

    /// Swaps a basic variable with a non-basic one of its row.
    pub fn pivot(&mut self, leaving: Unknown, entering: Unknown) {
        let id = self.row_of[leaving.index()].take().expect("the leaving variable is basic");
        let slot = self.rows[id.0 as usize].entries.iter().position(|entry| entry.unknown == entering);
        let scale = -self.remove_entry(id, slot.expect("the entering variable is in the row")).recip();
        self.push_entry(id, leaving, -Rational::ONE);
        let row = &mut self.rows[id.0 as usize];
        row.basic = entering;
        row.entries.iter_mut().for_each(|entry| entry.coefficient *= &scale);
        self.row_of[entering.index()] = Some(id);
        // The entries stay in place meanwhile, since removals in other rows update their column slots.
        let solved: smallvec::SmallVec<[_; 16]> =
            row.entries.iter().map(|entry| (entry.unknown, entry.coefficient.clone())).collect();
        while let Some(&Occurrence { row, row_slot }) = self.columns[entering.index()].last() {
            let factor = self.remove_entry(row, row_slot as usize);
            self.add_to_row(row, solved.iter().map(|(unknown, coefficient)| (*unknown, &factor * coefficient)));
        }
    }

    fn add_to_row(&mut self, id: RowId, addend: impl Iterator<Item = (Unknown, Rational)>) {
        let index = id.0 as usize;
        for (slot, entry) in self.rows[index].entries.iter().enumerate() {
            self.slots[entry.unknown.index()] = Some(slot as u32);
        }
        for (unknown, coefficient) in addend {
            match self.slots[unknown.index()] {
                Some(slot) => self.rows[index].entries[slot as usize].coefficient += coefficient,
                None => self.slots[unknown.index()] = Some(self.push_entry(id, unknown, coefficient)),
            }
        }
        for slot in (0..self.rows[index].entries.len()).rev() {
            let entry = &self.rows[index].entries[slot];
            self.slots[entry.unknown.index()] = None;
            if entry.coefficient.is_zero() {
                self.remove_entry(id, slot);
            }
        }
    }

    fn push_entry(&mut self, row: RowId, unknown: Unknown, coefficient: Rational) -> u32 {
        let (entries, column) = (&mut self.rows[row.0 as usize].entries, &mut self.columns[unknown.index()]);
        let row_slot = entries.len() as u32;
        entries.push(Entry { unknown, coefficient, column_slot: column.len() as u32 });
        column.push(Occurrence { row, row_slot });
        row_slot
    }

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
