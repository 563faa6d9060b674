//! Tables (CSS 2.1, chapter 17, in the detail that CSS Tables 3 and Chromium add).
//!
//! Columns are measured and sized, cells are laid out once at their widths, rows are sized, and then the fragments
//! are nested as the boxes are: table, row group, row, cell. The table's fragment includes its captions.

mod borders;
mod columns;
mod distribute;
mod rows;

use std::ops::Range;

use boxproof_solver::Real;
use boxproof_style::{CaptionSide, Direction, Sides, VerticalAlign, Visibility};

pub(crate) use self::borders::CollapsedBorders;
pub(crate) use self::columns::{Purpose, TableMeasures};
use self::rows::{MeasuredCell, Row, aligns_on_baseline, span_height};
use crate::context::Context;
use crate::fragment::{Child, Frame, NO_SIDES, Offset};
use crate::independent::{Baselines, Container, Content, Height, Input, Laid};
use crate::sizing::{AutoWidth, BoxModel, ContainingBlock, Limits};
use crate::tree::{BoxId, Table, TableCell};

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
        let (start, end) = (self.starts[columns.start], self.ends[columns.end - 1].max(self.starts[columns.start]));
        (if self.direction == Direction::Ltr { start } else { self.width - end }, end - start)
    }
}

impl<'t> Context<'t> {
    pub fn layout_table(&self, container: &Container<'t>, table: &'t Table) -> Laid<'t> {
        let (frame, measures) = (container.model.frame, self.table_measures(container.id, table));
        let spacing =
            if measures.gaps.is_zero() && table.cells.is_empty() { Offset::default() } else { measures.spacing };
        let columns = self.size_columns(container, table, &measures);
        let containing = ContainingBlock { width: columns.width, height: None };
        let measure = |cell: &TableCell| {
            let container = self.container(
                cell.id,
                Input { containing, width: columns.span(&cell.columns).1, height: Height::Content },
            );
            MeasuredCell { content: self.layout_flow_root(&container), container }
        };
        let cells: Vec<_> = table.cells.iter().map(measure).collect();
        let mut least = container.height(Real::ZERO) - frame.vertical();
        if self.tree[container.id].is_item() && self.style(container.id).height == boxproof_style::Size::Auto {
            // The height that a flex or grid container imposes includes the captions.
            let captions = |y, side| self.place_captions(container, table, side, y, &mut Content::default());
            least -= [CaptionSide::Top, CaptionSide::Bottom].into_iter().fold(Real::ZERO, captions);
        }
        let mut rows = self.size_rows(table, &cells, spacing.y, least);
        let is_collapsed = |row: usize| self.style(table.rows[row]).visibility == Visibility::Collapse;
        (0..rows.len()).filter(|&row| is_collapsed(row)).for_each(|row| rows[row].height = -spacing.y);

        let mut content = Content::default();
        let top = self.place_captions(container, table, CaptionSide::Top, Real::ZERO, &mut content)
            + frame.content_origin().y;
        let has_grid = !rows.is_empty();
        let corner = Offset {
            x: frame.content_origin().x + if measures.gaps.is_zero() { Real::ZERO } else { spacing.x },
            y: top + if has_grid { spacing.y } else { Real::ZERO },
        };
        self.place_columns(table, &columns, corner, span_height(&rows, spacing.y), &mut content);
        let mut cells = table.cells.iter().zip(cells).peekable();
        let mut y = corner.y;
        for (section, span) in &table.sections {
            let (mut inner, mut row_top) = (Content::default(), Real::ZERO);
            for index in span.clone() {
                let mut row = Content::default();
                while let Some((cell, measured)) = cells.next_if(|(cell, _)| cell.rows.start == index) {
                    let laid = self.finish_cell(container, measured, &rows[cell.rows.clone()], spacing.y);
                    self.put(
                        cell.id,
                        &laid,
                        Offset { x: columns.span(&cell.columns).0, y: Real::ZERO },
                        containing,
                        &mut row,
                    );
                }
                let baseline =
                    Some(y + row_top + rows[index].baseline.unwrap_or_else(|| self.lowest_content(&row, &rows[index])));
                content.baselines =
                    Baselines { first: content.baselines.first.or(baseline), last: baseline, inline_block: None };
                let laid = self.finish_part(table.rows[index], columns.width, rows[index].height.non_negative(), row);
                self.put(table.rows[index], &laid, Offset { x: Real::ZERO, y: row_top }, containing, &mut inner);
                row_top = (row_top + rows[index].height + spacing.y).compact();
            }
            if span.is_empty() {
                let spare = if has_grid || y != corner.y {
                    Real::ZERO
                } else {
                    least - measures.spacing.y - measures.spacing.y
                };
                row_top = self.specified_height(*section, Real::ZERO).0.unwrap_or_default().max(spare);
            }
            let height = if span.is_empty() { row_top } else { (row_top - spacing.y).non_negative() };
            let laid = self.finish_part(*section, columns.width, height, inner);
            // A group without rows comes before the spacing, and not after it.
            let at = if span.is_empty() && has_grid { y - spacing.y } else { y };
            self.put(*section, &laid, Offset { x: corner.x, y: at }, containing, &mut content);
            y = (y + row_top).compact();
        }
        let bottom = y.max(top + least) + frame.total().bottom;
        let height = self.place_captions(container, table, CaptionSide::Bottom, bottom, &mut content).non_negative();
        self.finish(
            &Container { heights: Limits { preferred: None, ..container.heights }, ..*container },
            height,
            content,
        )
    }

    fn size_columns(&self, container: &Container<'t>, table: &Table, measures: &TableMeasures<'t>) -> Columns<'t> {
        let target = (container.inner.width - measures.gaps).non_negative();
        let widths = match measures.is_fixed {
            true => self.distribute_fixed(&measures.columns, target, measures.weights),
            false => self.distribute_auto(&measures.columns, target, measures.weights, true),
        };
        let mut is_shown: Vec<_> = measures.columns.iter().map(|column| column.is_used).collect();
        let collapsed = table.columns.iter().filter(|(id, _)| self.style(*id).visibility == Visibility::Collapse);
        collapsed.for_each(|(_, span)| is_shown[span.clone()].fill(false));
        let direction = self.style(container.id).direction;
        let mut columns = Columns { starts: Vec::new(), ends: Vec::new(), width: Real::ZERO, direction };
        let mut next = Real::ZERO;
        for (width, is_shown) in widths.into_iter().zip(is_shown) {
            columns.starts.push(next);
            if is_shown {
                columns.width = (next + width).compact();
                next = columns.width + measures.spacing.x;
            }
            columns.ends.push(columns.width);
        }
        if table.column_count == 0 {
            columns.width = container.inner.width;
        }
        columns
    }

    /// The baseline of a row in which no cell aligns on one: the lowest content edge of its cells.
    fn lowest_content(&self, row: &Content<'t>, sized: &Row<'t>) -> Real<'t> {
        let below = row.children.iter().map(|cell| cell.fragment.frame.total().bottom).reduce(Real::min);
        below.map_or(Real::ZERO, |below| sized.height - below)
    }

    fn finish_cell(
        &self,
        table: &Container<'t>,
        mut cell: MeasuredCell<'t>,
        rows: &[Row<'t>],
        spacing: Real<'t>,
    ) -> Laid<'t> {
        let (id, height) = (cell.container.id, span_height(rows, spacing).non_negative());
        // Percentages inside refer to the cell's final height, if it or the table has one of its own.
        let is_definite = table.heights.preferred.is_some()
            || self.style(id).height.length().is_some_and(|height| !height.has_percent());
        if is_definite && self.tree[id].needs_height_basis {
            cell.container.inner.height = Some((height - cell.container.model.frame.vertical()).non_negative());
            cell.content = self.layout_flow_root(&cell.container);
        }
        let shift = match &self.style(id).vertical_align {
            VerticalAlign::Middle => (height - cell.natural_height()).half().non_negative(),
            VerticalAlign::Bottom => (height - cell.natural_height()).non_negative(),
            align if aligns_on_baseline(align) && !cell.is_empty() => {
                rows[0].baseline.map_or(Real::ZERO, |row| row - cell.baseline())
            }
            _ => Real::ZERO,
        };
        self.finish(&cell.container, height, self.lower(cell.content, shift))
    }

    /// The fragment of a row, a row group, a column or a column group, none of which has a frame.
    fn finish_part(&self, id: BoxId, width: Real<'t>, height: Real<'t>, content: Content<'t>) -> Laid<'t> {
        let input = Input { containing: ContainingBlock { width, height: None }, width, height: Height::Content };
        let model = BoxModel { margin: NO_SIDES, frame: Frame::NONE };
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
        for (id, span) in table.column_groups.iter().chain(&table.columns) {
            let (x, width) = columns.span(span);
            let is_shown = width.gt(Real::ZERO);
            let (x, height) = (is_shown.ite(x, Real::ZERO), is_shown.ite(height, Real::ZERO));
            let laid = self.finish_part(*id, width, height, Content::default());
            content.children.push(Child::new(corner + Offset { x, y: Real::ZERO }, laid.fragment));
        }
    }

    /// Stacks the captions of one side from `y` down, and returns where they end.
    fn place_captions(
        &self,
        table_box: &Container<'t>,
        table: &Table,
        side: CaptionSide,
        mut y: Real<'t>,
        content: &mut Content<'t>,
    ) -> Real<'t> {
        let containing = ContainingBlock { width: table_box.width.nominal(), height: None };
        for &id in table.captions.iter().filter(|&&id| self.style(id).caption_side == side) {
            let model = self.box_model(id, containing.width);
            let laid = self.layout(id, self.input(id, &model, containing, AutoWidth::Fill));
            let [left, right] = self.horizontal_margins(id, table_box.id, &model, containing.width, laid.width);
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
