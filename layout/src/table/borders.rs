//! The collapsing border model (CSS 2.1, section 17.6.2). Only widths matter to layout: the widest border at an edge
//! wins unless one is `hidden`, and the boxes on either side get half of it each.

use std::ops::Range;
use std::rc::Rc;

use boxproof_solver::Real;
use boxproof_style::{BorderCollapse, BorderStyle, Direction, Display, Sides};
use rustc_hash::FxHashMap;

use super::columns::within;
use crate::context::{Context, cached};
use crate::fragment::{Frame, NO_SIDES};
use crate::tree::{BoxId, Contents, Table};

/// The used borders of a table and of each of its cells.
pub(crate) type CollapsedBorders<'t> = FxHashMap<BoxId, Sides<Real<'t>>>;

/// The width at each piece of a grid line, by line and by place along it. `None` is `hidden`.
type GridLines<'t> = FxHashMap<(usize, usize), Option<Real<'t>>>;

impl<'t> Context<'t> {
    /// Replaces the borders of a table or a cell whose table collapses them.
    pub fn collapse_borders(&self, id: BoxId, frame: &mut Frame<'t>) {
        let is_cell = self.style(id).display == Display::TableCell;
        let mut candidates = self.tree.ancestors(id).take(if is_cell { 4 } else { 1 });
        let table = candidates
            .find_map(|id| if let Contents::Table(table) = &self.tree[id].contents { Some((id, table)) } else { None });
        let Some((table_id, table)) =
            table.filter(|&(id, _)| self.style(id).border_collapse == BorderCollapse::Collapse)
        else {
            return;
        };
        let borders = cached(&self.table_borders, table_id, || Rc::new(self.collapsed_borders(table_id, table)));
        frame.border = borders.get(&id).copied().unwrap_or(frame.border);
        if !is_cell {
            frame.padding = NO_SIDES;
        }
    }

    fn collapsed_borders(&self, id: BoxId, table: &Table) -> CollapsedBorders<'t> {
        let count = self.declared_columns(id, table).len();
        let (all_rows, all_columns) = (0..table.rows.len(), 0..count);
        let is_ltr = self.style(id).direction == Direction::Ltr;
        let sides = |rows: &Range<usize>, columns: &Range<usize>| {
            let (left, right) = if is_ltr { (columns.start, columns.end) } else { (columns.end, columns.start) };
            [
                (0, rows.start, columns.clone()),
                (1, right, rows.clone()),
                (0, rows.end, columns.clone()),
                (1, left, rows.clone()),
            ]
        };
        let cells = || table.cells.iter().map(|cell| (cell.id, cell.rows.clone(), within(&cell.columns, count)));
        let whole = || [(id, all_rows.clone(), all_columns.clone())];
        let rows = table
            .rows
            .iter()
            .enumerate()
            .map(|(index, &row)| (row, index..index + 1))
            .chain(table.sections.iter().cloned());
        let columns = table.columns.iter().flat_map(|(id, span)| span.clone().map(|column| (*id, column..column + 1)));
        let boxes = cells()
            .chain(rows.map(|(id, rows)| (id, rows, all_columns.clone())))
            .chain(
                columns
                    .chain(table.column_groups.iter().cloned())
                    .map(|(id, columns)| (id, all_rows.clone(), within(&columns, count))),
            )
            .chain(whole());

        let mut lines: [GridLines<'t>; 2] = Default::default();
        // How many vertical lines Chromium stores for each row: as far as some border or spanning cell reaches.
        let mut stored = 0;
        for (id, rows, columns) in boxes.filter(|(_, rows, columns)| !rows.is_empty() && !columns.is_empty()) {
            let style = self.style(id);
            let spans = style.display == Display::TableCell && rows.len() * columns.len() > 1;
            let [top, right, bottom, left] = style.border_style.each().map(|kind| *kind != BorderStyle::None);
            if spans || top || bottom || (if is_ltr { right } else { left }) {
                stored = stored.max(columns.end + 1);
            } else if left || right {
                stored = stored.max(columns.start + 2);
            }
            // No later border runs through a cell.
            for (row, column) in
                rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column))).take_while(|_| spans)
            {
                if row > rows.start {
                    lines[0].entry((row, column)).or_insert(None);
                }
                if column > columns.start {
                    lines[1].entry((column, row)).or_insert(None);
                }
            }
            let borders = style.border_style.each().into_iter().zip(style.border_width.each());
            for ((kind, width), (axis, line, along)) in borders.zip(sides(&rows, &columns)) {
                let own = (*kind != BorderStyle::Hidden).then(|| self.border(width));
                for place in along.filter(|_| *kind != BorderStyle::None) {
                    let winner = lines[axis].entry((line, place)).or_insert(own);
                    *winner = winner.zip(own).map(|(a, b)| a.max(b));
                }
            }
        }
        // Reading past the stored lines of a row, Chromium comes to those of the next.
        let piece = |axis: usize, line: usize, place: usize| match axis {
            0 => *lines[0].get(&(line, place))?,
            _ => *lines[1].get(&(line % stored, place + line / stored))?,
        };
        let half_widest = |(axis, line, along): (usize, usize, Range<usize>)| {
            along.filter_map(|place| piece(axis, line, place)).fold(Real::ZERO, Real::max).half()
        };
        let used = |(id, rows, columns): (BoxId, Range<usize>, Range<usize>)| {
            if columns.start >= stored {
                return (id, NO_SIDES);
            }
            let [top, right, bottom, left] = sides(&rows, &columns).map(half_widest);
            (id, Sides { top, right, bottom, left })
        };
        cells().chain(whole()).map(used).collect()
    }
}
