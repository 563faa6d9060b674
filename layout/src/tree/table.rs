//! The structure of a table: anonymous table boxes (CSS 2.1, 17.2.1) and the grid that its cells lie in.

use std::ops::Range;

use boxproof_style::Display;

use super::build::Builder;
use super::{BoxId, Contents};

/// A cell with the rows and columns that it covers.
pub(crate) struct TableCell {
    pub id: BoxId,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// A row, a row group, a column or a column group, with the rows or columns that it covers.
pub(crate) type Span = (BoxId, Range<usize>);

#[derive(Default)]
pub(crate) struct Table {
    pub captions: Vec<BoxId>,
    /// In the order in which they are shown.
    pub sections: Vec<Span>,
    pub rows: Vec<BoxId>,
    /// By their first row, then their first column.
    pub cells: Vec<TableCell>,
    pub column_groups: Vec<Span>,
    pub columns: Vec<Span>,
    pub column_count: usize,
}

fn is_section(display: Display) -> bool {
    matches!(display, Display::TableRowGroup | Display::TableHeaderGroup | Display::TableFooterGroup)
}

fn is_table_child(display: Display) -> bool {
    is_section(display) || matches!(display, Display::TableCaption | Display::TableColumn | Display::TableColumnGroup)
}

impl Builder<'_> {
    fn display(&self, id: BoxId) -> Display {
        if self.node(id).is_inline_level() { Display::Inline } else { self.node(id).style.display }
    }

    /// Puts each run of children that `needs` it into one anonymous box. White space between the members of a run
    /// goes with them; at the ends of a run it stays outside.
    fn wrap(
        &mut self,
        parent: BoxId,
        children: Vec<BoxId>,
        wrapper: Display,
        needs: impl Fn(Display) -> bool,
    ) -> Vec<BoxId> {
        let member = |builder: &Self, id| !builder.is_blank(id) && needs(builder.display(id));
        if !children.iter().any(|&child| member(self, child)) {
            return children;
        }
        let mut wrapped = Vec::new();
        let mut rest = &children[..];
        while let [first, ..] = *rest {
            let reach = || rest.iter().take_while(|&&id| self.is_blank(id) || member(self, id)).count();
            let length =
                if member(self, first) { rest[..reach()].iter().rposition(|&id| member(self, id)) } else { None };
            wrapped.push(length.map_or(first, |last| {
                let anonymous = self.anonymous(parent, wrapper, first);
                self.arrange(anonymous, rest[..=last].to_vec());
                anonymous
            }));
            rest = &rest[length.unwrap_or(0) + 1..];
        }
        wrapped
    }

    /// Like [`Self::wrap`] inside a table, where white space is never a child.
    fn complete(
        &mut self,
        parent: BoxId,
        children: Vec<BoxId>,
        wrapper: Display,
        proper: impl Fn(Display) -> bool,
    ) -> Vec<BoxId> {
        // Chromium drops it even between inline boxes that end up in one anonymous cell.
        let solid = children.into_iter().filter(|&child| !self.is_collapsible(child)).collect();
        let mut children = self.wrap(parent, solid, wrapper, |display| !proper(display));
        children.retain(|&child| !self.is_blank(child));
        children
    }

    pub fn wrap_stray_table_parts(&mut self, parent: BoxId, children: Vec<BoxId>) -> Vec<BoxId> {
        let table =
            if self.node(parent).style.display == Display::Inline { Display::InlineTable } else { Display::Table };
        let is_part = |display| is_table_child(display) || matches!(display, Display::TableRow | Display::TableCell);
        self.wrap(parent, children, table, is_part)
    }

    /// The children of a row group, a row, a column group or a column.
    pub fn table_part(&mut self, id: BoxId, mut children: Vec<BoxId>) -> Vec<BoxId> {
        match self.node(id).style.display {
            Display::TableColumn => Vec::new(),
            Display::TableColumnGroup => {
                children.retain(|&child| self.display(child) == Display::TableColumn);
                children
            }
            Display::TableRow => self.complete(id, children, Display::TableCell, |child| child == Display::TableCell),
            _ => self.complete(id, children, Display::TableRow, |child| child == Display::TableRow),
        }
    }

    pub fn table(&mut self, id: BoxId, children: Vec<BoxId>) -> Table {
        let children = self.complete(id, children, Display::TableRowGroup, is_table_child);
        let mut table = Table::default();
        for &child in &children {
            match self.display(child) {
                Display::TableCaption => table.captions.push(child),
                Display::TableColumn => self.add_column(&mut table, child),
                Display::TableColumnGroup => {
                    let start = table.column_count;
                    self.parts(child).iter().for_each(|&column| self.add_column(&mut table, column));
                    if self.parts(child).is_empty() {
                        table.column_count += self.span(child, "span", 1000).max(1);
                    }
                    table.column_groups.push((child, start..table.column_count));
                }
                _ => {}
            }
        }
        let first = |display| children.iter().copied().find(|&child| self.display(child) == display);
        let (header, footer) = (first(Display::TableHeaderGroup), first(Display::TableFooterGroup));
        let is_body = |&child: &BoxId| is_section(self.display(child)) && ![header, footer].contains(&Some(child));
        for section in header.into_iter().chain(children.iter().copied().filter(is_body)).chain(footer) {
            self.add_section(&mut table, section);
        }
        table
    }

    fn parts(&self, id: BoxId) -> &[BoxId] {
        if let Contents::TablePart(children) = &self.node(id).contents { children } else { &[] }
    }

    /// The value of a span attribute, within the limit that HTML sets.
    fn span(&self, id: BoxId, name: &str, limit: usize) -> usize {
        let element = self.node(id).own_element().and_then(|element| self.document.dom.element(element));
        let value = element.filter(|element| ["td", "th", "col", "colgroup"].contains(&element.tag()));
        value.and_then(|element| element.integer(name)).unwrap_or(1).min(limit)
    }

    fn add_column(&self, table: &mut Table, column: BoxId) {
        let start = table.column_count;
        table.column_count += self.span(column, "span", 1000).max(1);
        table.columns.push((column, start..table.column_count));
    }

    fn add_section(&self, table: &mut Table, section: BoxId) {
        let start = table.rows.len();
        let end = start + self.parts(section).len();
        // For each column, the row at which the cell that hangs down into it ends.
        let mut taken_until: Vec<usize> = Vec::new();
        for (row, &row_id) in (start..).zip(self.parts(section)) {
            table.rows.push(row_id);
            let mut column = 0;
            for &id in self.parts(row_id) {
                while taken_until.get(column).is_some_and(|&until| until > row) {
                    column += 1;
                }
                let rows = row..match self.span(id, "rowspan", 65534) {
                    0 => end,
                    span => end.min(row + span),
                };
                let columns = column..column + self.span(id, "colspan", 1000).max(1);
                column = columns.end;
                taken_until.resize(taken_until.len().max(column), 0);
                taken_until[columns.clone()].iter_mut().for_each(|until| *until = rows.end.max(*until));
                table.column_count = table.column_count.max(column);
                table.cells.push(TableCell { id, rows, columns });
            }
        }
        table.sections.push((section, start..end));
    }
}
