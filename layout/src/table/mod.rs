//! Tables (CSS 2.1, chapter 17, in the detail that CSS Tables 3 and Chromium add).
//!
//! Columns are measured and sized, cells are laid out once at their widths, rows are sized, and then the fragments
//! are nested as the boxes are: table, row group, row, cell. The table's fragment includes its captions.

mod borders;
mod cell;
mod columns;
mod distribute;
mod rows;

use std::ops::Range;

use boxproof_solver::Real;
use boxproof_style::{CaptionSide, Direction, Sides, Size, VerticalAlign, Visibility};

pub(crate) use self::borders::CollapsedBorders;
use self::cell::MeasuredCell;
use self::columns::within;
pub(crate) use self::columns::{Purpose, TableMeasures};
use self::rows::{Row, span_height};
use crate::context::Context;
use crate::fragment::{Child, Offset};
use crate::independent::{Baselines, Container, Content, Height, Input, Laid};
use crate::sizing::{AutoWidth, BoxModel, ContainingBlock, Limits};
use crate::tree::{BoxId, Contents, Table, TableCell};

/// The columns of a table, from the start of its row groups.
struct Columns<'t> {
    starts: Vec<Real<'t>>,
    ends: Vec<Real<'t>>,
    /// The width of a row.
    width: Real<'t>,
    direction: Direction,
}

impl<'t> Columns<'t> {
    /// The x and the width of some columns.
    fn span(&self, columns: &Range<usize>) -> (Real<'t>, Real<'t>) {
        let (start, end) = (self.starts[columns.start], self.ends[columns.end.min(self.ends.len()) - 1]);
        (if self.direction == Direction::Ltr { start } else { self.width - end }, end - start)
    }
}

impl<'t> Context<'t> {
    pub fn layout_table(&self, container: &Container<'t>, table: &'t Table) -> Laid<'t> {
        let (frame, measures) = (container.model.frame, self.table_measures(container.id, table));
        let columns = self.size_columns(container, table, &measures);
        let cell_container = |cell: &TableCell, basis| {
            let containing = ContainingBlock { width: basis, height: None };
            self.container(cell.id, Input { containing, width: columns.span(&cell.columns).1, height: Height::Content })
        };
        // Percentage padding refers to the table while rows are sized, and to the row afterwards.
        let measure = |cell: &TableCell| self.measure_cell(cell_container(cell, container.inner.width));
        let cells: Vec<_> = table.cells.iter().map(measure).collect();
        let mut least = container.height(Real::ZERO) - frame.vertical();
        let is_imposed = self.tree[container.id].is_item()
            && (self.style(container.id).height == Size::Auto || self.is_in_flex_column(container.id));
        if is_imposed {
            least -= self.caption_height(container.id, container.width);
        }
        let (mut rows, section_heights) = self.size_rows(table, &cells, measures.spacing.y, least);
        let spacing = if measures.columns.is_empty() { Offset::default() } else { measures.spacing };
        for (row, _) in
            rows.iter_mut().zip(&table.rows).filter(|(_, id)| self.style(**id).visibility == Visibility::Collapse)
        {
            least -= row.height + spacing.y;
            row.height = -spacing.y;
        }
        let settle = |(cell, measured): (&TableCell, _)| {
            let height = span_height(&rows[cell.rows.clone()], spacing.y).non_negative();
            (self.settle_cell(container.id, measured, cell_container(cell, columns.width), height), height)
        };
        let cells: Vec<_> = table.cells.iter().zip(cells).map(settle).collect();

        let mut content = Content::default();
        let top = self.place_captions(container.id, container.width, table, CaptionSide::Top, Real::ZERO, &mut content)
            + frame.content_origin().y;
        let corner = Offset {
            x: frame.content_origin().x + spacing.x,
            y: top + if rows.is_empty() { Real::ZERO } else { spacing.y },
        };
        self.place_columns(table, &columns, corner, span_height(&rows, spacing.y), &mut content);
        let containing = ContainingBlock { width: columns.width, height: None };
        let mut cells = table.cells.iter().zip(cells).peekable();
        let mut y = top;
        for ((section, span), bare_height) in table.sections.iter().zip(section_heights) {
            let (mut inner, mut row_top) = (Content::default(), Real::ZERO);
            y += if span.is_empty() { Real::ZERO } else { spacing.y };
            for index in span.clone() {
                let own = std::iter::from_fn(|| cells.next_if(|(cell, _)| cell.rows.start == index));
                let (row, baseline) = self.fill_row(&rows[index], own.collect(), &columns);
                let baseline = Some(y + row_top + baseline);
                content.baselines =
                    Baselines { first: content.baselines.first.or(baseline), last: baseline, inline_block: None };
                let laid = self.finish_part(table.rows[index], columns.width, rows[index].height.non_negative(), row);
                self.put(table.rows[index], &laid, Offset { x: Real::ZERO, y: row_top }, containing, &mut inner);
                row_top = (row_top + rows[index].height + spacing.y).compact();
            }
            let height = if span.is_empty() { bare_height } else { row_top - spacing.y };
            let laid = self.finish_part(*section, columns.width, height.non_negative(), inner);
            self.put(*section, &laid, Offset { x: corner.x, y }, container.inner, &mut content);
            y = (y + height).compact();
        }
        y += if table.sections.is_empty() { Real::ZERO } else { spacing.y };
        let bottom = y.max(top + least) + frame.total().bottom;
        let height = self
            .place_captions(container.id, container.width, table, CaptionSide::Bottom, bottom, &mut content)
            .non_negative();
        // A flex column has the last word, even if the rows come out higher.
        let height = container.heights.definite().filter(|_| self.is_in_flex_column(container.id)).unwrap_or(height);
        self.finish(
            &Container { heights: Limits { preferred: None, ..container.heights }, ..*container },
            height,
            content,
        )
    }

    /// The height of the captions of a box, if it is a table. A height that its container imposes includes them.
    pub fn caption_height(&self, id: BoxId, width: Real<'t>) -> Real<'t> {
        let Contents::Table(table) = &self.tree[id].contents else { return Real::ZERO };
        let captions = |y, side| self.place_captions(id, width, table, side, y, &mut Content::default());
        [CaptionSide::Top, CaptionSide::Bottom].into_iter().fold(Real::ZERO, captions)
    }

    fn size_columns(&self, container: &Container<'t>, table: &Table, measures: &TableMeasures<'t>) -> Columns<'t> {
        let target = (container.inner.width - measures.gaps).non_negative();
        let widths = match measures.is_fixed {
            true => self.distribute_fixed(&measures.columns, target, measures.weights),
            false => self.distribute_auto(&measures.columns, target, measures.weights, true),
        };
        let mut is_shown: Vec<_> = measures.columns.iter().map(|column| column.is_used).collect();
        let collapsed = table.columns.iter().filter(|(id, _)| self.style(*id).visibility == Visibility::Collapse);
        collapsed.for_each(|(_, span)| is_shown[within(span, widths.len())].fill(false));
        let direction = self.style(container.id).direction;
        let mut columns = Columns { starts: Vec::new(), ends: Vec::new(), width: Real::ZERO, direction };
        let mut next = Real::ZERO;
        for (width, is_shown) in widths.into_iter().zip(is_shown) {
            columns.starts.push(if is_shown { next } else { columns.width });
            if is_shown {
                columns.width = (next + width).compact();
                next = columns.width + measures.spacing.x;
            }
            columns.ends.push(columns.width);
        }
        if measures.columns.is_empty() {
            columns.width = container.inner.width;
        }
        columns
    }

    /// The content of a row, from its cells with their heights, and its baseline.
    fn fill_row(
        &self,
        row: &Row<'t>,
        cells: Vec<(&TableCell, (MeasuredCell<'t>, Real<'t>))>,
        columns: &Columns<'t>,
    ) -> (Content<'t>, Real<'t>) {
        let all = || cells.iter().map(|(_, (cell, _))| cell);
        let aligned = all().filter(|cell| cell.is_on_baseline).map(MeasuredCell::baseline).reduce(Real::max);
        // Without a cell that aligns on it, the baseline is the lowest content edge.
        let below = || all().map(|cell| cell.container.model.frame.total().bottom).reduce(Real::min);
        let baseline = aligned.or_else(|| Some((row.height - below()?).non_negative())).unwrap_or_default();
        let (mut content, containing) = (Content::default(), ContainingBlock { width: columns.width, height: None });
        for (place, (cell, height)) in cells {
            let shift = match &self.style(place.id).vertical_align {
                VerticalAlign::Middle => (height - cell.natural_height()).half().non_negative(),
                VerticalAlign::Bottom => (height - cell.natural_height()).non_negative(),
                _ if cell.is_on_baseline && !cell.is_out_of_flow => baseline - cell.baseline(),
                _ => Real::ZERO,
            };
            let laid = self.finish(&cell.container, height, self.lower(cell.content, shift));
            let at = Offset { x: columns.span(&place.columns).0, y: Real::ZERO };
            self.put(place.id, &laid, at, containing, &mut content);
        }
        (content, baseline)
    }

    /// The fragment of a row, a row group, a column or a column group, none of which has a frame.
    fn finish_part(&self, id: BoxId, width: Real<'t>, height: Real<'t>, content: Content<'t>) -> Laid<'t> {
        let input = Input { containing: ContainingBlock { width, height: None }, width, height: Height::Content };
        let model = &BoxModel::NONE;
        self.finish(&Container { model, ..self.container(id, input) }, height, content)
    }

    fn put(
        &self,
        id: BoxId,
        laid: &Laid<'t>,
        at: Offset<'t>,
        containing: ContainingBlock<'t>,
        content: &mut Content<'t>,
    ) {
        let child = self.place(laid, at + self.relative_offset(id, containing), &mut content.absolutes);
        content.children.push(child);
    }

    fn place_columns(
        &self,
        table: &Table,
        columns: &Columns<'t>,
        corner: Offset<'t>,
        height: Real<'t>,
        content: &mut Content<'t>,
    ) {
        // Columns without area lie at the top of the table.
        let corner =
            Offset { y: (height.gt(Real::ZERO) & columns.width.gt(Real::ZERO)).ite(corner.y, Real::ZERO), ..corner };
        let place = |span: &Range<usize>| (span.start < columns.starts.len()).then(|| columns.span(span));
        let corner_of = |span| place(span).map(|(x, _)| corner + Offset { x, y: Real::ZERO });
        for (id, span) in table.column_groups.iter().chain(&table.columns) {
            // A column that the table has dropped lies at the corner of its parent.
            let group = || table.column_groups.iter().find(|(group, _)| self.tree[*id].parent == Some(*group));
            let at = corner_of(span).or_else(|| corner_of(&group()?.1)).unwrap_or_default();
            let width = place(span).map_or(Real::ZERO, |(_, width)| width);
            let laid = self.finish_part(*id, width, width.gt(Real::ZERO).ite(height, Real::ZERO), Content::default());
            content.children.push(Child::new(at, laid.fragment));
        }
    }

    /// Stacks the captions of one side from `y` down, and returns where they end.
    fn place_captions(
        &self,
        table_box: BoxId,
        width: Real<'t>,
        table: &Table,
        side: CaptionSide,
        mut y: Real<'t>,
        content: &mut Content<'t>,
    ) -> Real<'t> {
        let containing = ContainingBlock { width: width.nominal(), height: None };
        for &id in table.captions.iter().filter(|&&id| self.style(id).caption_side == side) {
            let model = self.box_model(id, containing.width);
            let laid = self.layout(id, self.input(id, model, containing, AutoWidth::Fill));
            let [left, right] = self.horizontal_margins(id, table_box, model, containing.width, laid.width);
            self.put(id, &laid, Offset { x: left, y: y + model.margin.top }, containing, content);
            content
                .children
                .last_mut()
                .into_iter()
                .for_each(|child| child.margin = self.sides(Sides { left, right, ..model.margin }));
            y += laid.height + model.vertical_margins();
        }
        y
    }
}
