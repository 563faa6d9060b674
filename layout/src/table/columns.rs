//! What each column of a table asks for (CSS Tables 3, section 3.8), and so the table's intrinsic widths.

use std::ops::Range;
use std::rc::Rc;

use boxproof_solver::{Rational, Real};
use boxproof_style::{BorderCollapse, BoxSizing, Display, Length, Size, TableLayout, TextWrapMode};

use crate::context::{Context, cached};
use crate::intrinsic::Extent;
use crate::lengths::ratio;
use crate::shares::Weights;
use crate::sizing::Room;
use crate::tree::{BoxId, Table, TableCell};

/// How wide Chromium lets a table grow when percentages leave no room for its other columns.
const WIDEST_TABLE: Real<'static> = Real::whole(1_000_000);

/// The demands of a column, or of a cell.
#[derive(Clone, Debug, Default)]
pub(super) struct Column<'t> {
    pub min: Real<'t>,
    pub max: Real<'t>,
    /// As a fraction of one.
    pub percent: Option<Rational>,
    /// The padding and border that go on top of a percentage in fixed layout.
    pub percent_extra: Real<'t>,
    /// Whether `max` is a specified width.
    pub is_constrained: bool,
    /// Whether anything starts in it. Other columns get neither width nor spacing.
    pub is_used: bool,
}

impl<'t> Column<'t> {
    /// Takes in the demands of a cell. A specified width hides the max-content width of the others.
    fn encompass(&mut self, cell: &Column<'t>) {
        self.min = self.min.max(cell.min);
        self.max = match (self.is_constrained, cell.is_constrained) {
            (true, false) => self.max,
            (false, true) => cell.max,
            _ => self.max.max(cell.max),
        }
        .max(self.min);
        if cell.percent > self.percent {
            (self.percent, self.percent_extra) = (cell.percent.clone(), cell.percent_extra);
        }
        self.is_constrained |= cell.is_constrained;
    }
}

fn total_percent(columns: &[Column]) -> Rational {
    columns.iter().filter_map(|column| column.percent.as_ref()).fold(Rational::ZERO, |sum, own| sum + own)
}

/// The part of a span that lies in a table with so many columns.
pub(super) fn within(span: &Range<usize>, count: usize) -> Range<usize> {
    span.start.min(count)..span.end.min(count)
}

/// What a table's intrinsic widths are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// To size what is around it.
    Contribution,
    /// To size the table itself in normal flow.
    Layout,
}

pub(crate) struct TableMeasures<'t> {
    pub(super) columns: Vec<Column<'t>>,
    pub(super) is_fixed: bool,
    pub(super) spacing: crate::fragment::Offset<'t>,
    /// All the horizontal spacing.
    pub(super) gaps: Real<'t>,
    pub(super) weights: Weights,
}

impl<'t> Context<'t> {
    /// The intrinsic widths of a table's content box, inside a frame of the given width.
    pub fn table_widths(&self, id: BoxId, table: &Table, frame: Real<'t>, purpose: Purpose) -> Extent<'t> {
        let measures = self.table_measures(id, table);
        let columns = &measures.columns;
        let is_rigid = |column: &Column<'t>| measures.is_fixed && column.is_constrained && column.percent.is_none();
        let least = |column: &Column<'t>| if is_rigid(column) { column.max } else { column.min };
        let mut grid =
            Extent { min: columns.iter().map(least).sum(), max: columns.iter().map(|column| column.max).sum() };
        // Inside a box that is itself sized by its content's demands, percentages do not widen a table.
        let is_sized_by_content =
            |id| self.style(id).display == Display::TableCell || self.style(id).display.is_flex_or_grid();
        let percent = total_percent(columns);
        if percent.is_positive()
            && self.style(id).width != Size::MaxContent
            && (purpose == Purpose::Layout || !self.tree.containers(id).any(is_sized_by_content))
        {
            let mut rest = Real::ZERO;
            for column in columns {
                match column.percent.as_ref().filter(|percent| percent.is_positive()) {
                    Some(percent) => grid.max = grid.max.max((column.max - column.percent_extra) * percent.recip()),
                    None => rest += column.max,
                }
            }
            let left = Rational::ONE - percent;
            grid.max = grid.max.max(if left.is_positive() {
                rest * left.recip()
            } else {
                rest.gt(Real::ZERO).ite(WIDEST_TABLE, rest)
            });
        }
        // A table without columns asks for the spacing around them, and uses it only if it has a width.
        let is_sized = [&self.style(id).width, &self.style(id).min_width] != [&Size::Auto; 2];
        let is_bare = columns.is_empty() && (purpose == Purpose::Contribution || is_sized);
        let gaps = if is_bare { measures.spacing.x + measures.spacing.x } else { measures.gaps };

        if measures.is_fixed && self.style(id).width.has_percent() {
            grid.max = WIDEST_TABLE - frame - gaps;
        }
        let captions =
            table.captions.iter().map(|&caption| Extent::fixed(self.contribution(caption, None).min - frame));
        captions.fold(Extent { min: grid.min, max: grid.max.max(grid.min) }.plus(gaps), Extent::union)
    }

    pub(super) fn table_measures(&self, id: BoxId, table: &Table) -> Rc<TableMeasures<'t>> {
        cached(&self.tables, id, || Rc::new(self.measure_table(id, table)))
    }

    fn has_fixed_layout(&self, id: BoxId) -> bool {
        let style = self.style(id);
        style.table_layout == TableLayout::Fixed && !matches!(style.width, Size::Auto | Size::MaxContent)
    }

    /// A table's columns before cells ask for anything. Automatic layout drops those at the end that have no width
    /// and in which no cell starts.
    pub(super) fn declared_columns(&self, id: BoxId, table: &Table) -> Vec<Column<'t>> {
        let is_fixed = self.has_fixed_layout(id);
        let mut columns = vec![Column { is_used: is_fixed, ..Column::default() }; table.column_count];
        // In fixed layout, a group's width does not pass to its columns.
        let has_columns = |group: &Range<usize>| table.columns.iter().any(|(_, span)| span.start == group.start);
        let groups = table.column_groups.iter().filter(|(_, span)| !(is_fixed && has_columns(span)));
        for (id, span) in groups.chain(&table.columns) {
            let mut own = self.specified_width(*id, Real::ZERO);
            own.max = own.max.max(own.min);
            own.percent.take_if(|percent| percent.is_zero());
            if own.is_constrained || own.percent.is_some() {
                let is_used = is_fixed || own.percent.is_some() || !own.max.is_zero();
                columns[span.clone()].fill(Column { is_used, ..own });
            }
        }
        table.cells.iter().for_each(|cell| columns[cell.columns.start].is_used = true);
        columns.truncate(columns.iter().rposition(|column| column.is_used).map_or(0, |last| last + 1));
        columns
    }

    fn measure_table(&self, id: BoxId, table: &Table) -> TableMeasures<'t> {
        let (style, is_fixed) = (self.style(id), self.has_fixed_layout(id));
        let spacing = |length| match style.border_collapse {
            BorderCollapse::Separate => self.floor(self.resolve(length, Real::ZERO)),
            BorderCollapse::Collapse => Real::ZERO,
        };
        let spacing =
            crate::fragment::Offset { x: spacing(&style.border_spacing_x), y: spacing(&style.border_spacing_y) };
        let weights = if self.tree[id].follows_window { Weights::Varying } else { Weights::Fixed };
        let mut columns = self.declared_columns(id, table);
        let mut from_cells: Vec<Option<Column<'t>>> = vec![None; columns.len()];
        let mut spanning = Vec::new();
        for cell in table.cells.iter().filter(|cell| !is_fixed || cell.rows.start == 0) {
            let own = self.cell_demands(cell.id, is_fixed);
            match &mut from_cells[cell.columns.start] {
                _ if cell.columns.len() > 1 => spanning.push((cell, own)),
                Some(others) => others.encompass(&own),
                empty => *empty = Some(own),
            }
        }
        for (column, cells) in columns.iter_mut().zip(from_cells) {
            if let Some(cells) = cells.filter(|_| !(is_fixed && column.is_constrained)) {
                column.encompass(&cells);
            }
        }
        let used = columns.iter().filter(|column| column.is_used).count() as i64;
        let gaps = spacing.x * Rational::from(if used > 0 { used + 1 } else { 0 });
        let mut measures = TableMeasures { columns, is_fixed, spacing, gaps, weights };
        spanning.sort_by_key(|(cell, _)| (cell.columns.len(), cell.columns.start));
        spanning.iter().for_each(|(cell, own)| self.spread(&mut measures, cell, own));

        let (mut left, total) = (Rational::ONE, total_percent(&measures.columns).max(Rational::ONE));
        for percent in measures.columns.iter_mut().filter_map(|column| column.percent.as_mut()) {
            *percent = if is_fixed { &*percent / &total } else { percent.clone().min(left.clone()) };
            left -= &*percent;
        }
        measures
    }

    /// What `width` and `min-width` say of a cell or a column, whose padding and border are `frame`.
    fn specified_width(&self, id: BoxId, frame: Real<'t>) -> Column<'t> {
        let style = self.style(id);
        let outer = |size: &Size| {
            let size = self.definite(size.length()?, None)?;
            Some(if style.box_sizing == BoxSizing::BorderBox { size.max(frame) } else { size + frame })
        };
        let percent = |size: &Size| {
            if let Size::Length(Length::Percent(percent)) = size { Some(ratio(percent / 100.0)) } else { None }
        };
        let (width, min) = (outer(&style.width), outer(&style.min_width).unwrap_or_default());
        Column {
            min,
            max: width.unwrap_or_default(),
            percent: percent(&style.width).map(|own| percent(&style.max_width).into_iter().fold(own, Rational::min)),
            percent_extra: Real::ZERO,
            is_constrained: width.is_some(),
            is_used: true,
        }
    }

    fn cell_demands(&self, id: BoxId, is_fixed: bool) -> Column<'t> {
        let (style, model) = (self.style(id), self.box_model(id, Real::ZERO));
        let frame = model.frame.horizontal();
        let mut own = self.specified_width(id, frame);
        let content = self.content_widths(id, None).plus(frame);
        let limit = self.width_value(id, &style.max_width, model, Room::MaxContent, None);
        let limited = |width: Real<'t>| limit.map_or(width, |limit| width.min(limit.max(own.min)));
        // The Quirks Mode standard, section 3.9: a cell that does not wrap keeps its specified width.
        let is_rigid = self.in_quirks_mode() && own.is_constrained && style.text_wrap_mode == TextWrapMode::Nowrap;
        let min = if is_fixed {
            Real::ZERO
        } else {
            limited(if is_rigid { content.min.max(own.max) } else { content.min }).max(own.min)
        };
        own.max = limited(if own.is_constrained { own.max } else { content.max }).max(min);
        own.min = min;
        if is_fixed && style.box_sizing == BoxSizing::ContentBox {
            own.percent_extra = frame;
        }
        own
    }

    /// Spreads the demands of a cell over the columns that it spans.
    fn spread(&self, measures: &mut TableMeasures<'t>, cell: &TableCell, own: &Column<'t>) {
        let indices: Vec<_> =
            within(&cell.columns, measures.columns.len()).filter(|&index| measures.columns[index].is_used).collect();
        let mut columns: Vec<_> = indices.iter().map(|&index| measures.columns[index].clone()).collect();
        let inner = measures.spacing.x * Rational::from(indices.len() as i64 - 1);
        let (min, max) = ((own.min - inner).non_negative(), (own.max - inner).non_negative());
        if measures.is_fixed {
            let part = Rational::new(1, indices.len() as i64);
            for column in columns.iter_mut().filter(|column| !column.is_constrained && column.percent.is_none()) {
                (column.max, column.is_constrained) = (max.within(self.terms) * &part, own.is_constrained);
                column.percent = own.percent.as_ref().map(|percent| percent * &part);
            }
        } else {
            let taken = total_percent(&columns);
            if let Some(surplus) = own.percent.as_ref().map(|percent| percent - taken).filter(Rational::is_positive) {
                let mut free: Vec<_> = columns.iter_mut().filter(|column| column.percent.is_none()).collect();
                // Percentages stay constants, so a column whose demand varies weighs in with the least of it.
                let weights: Vec<_> =
                    free.iter().map(|column| self.px(column.max.nominal().bounds().0 + 1e-6)).collect();
                let shares = self.shares(self.terms.constant(surplus), &weights, Weights::Fixed);
                free.iter_mut().zip(shares).for_each(|(column, share)| column.percent = share.as_constant());
            }
            let mins = self.distribute_auto(&columns, min, measures.weights, true);
            columns
                .iter_mut()
                .zip(mins)
                .for_each(|(column, min)| (column.min, column.max) = (min, column.max.max(min)));
            let maxes = self.distribute_auto(&columns, max, measures.weights, own.is_constrained);
            columns.iter_mut().zip(maxes).for_each(|(column, max)| column.max = column.max.max(max));
        }
        indices.into_iter().zip(columns).for_each(|(index, column)| measures.columns[index] = column);
    }
}
