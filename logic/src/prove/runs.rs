//! Joins a long row of cells that differ only in some lengths into one, which is laid out and searched once.

use std::ops::Range;

use boxproof_layout::Document;
use boxproof_layout::style::{Breakpoint, Steps, Styles};
use boxproof_solver::Cut;

use super::cells::Cell;

/// With fewer cells than this in a row, it is not worth waiting for all their styles.
const FEWEST_IN_A_ROW: usize = 12;

/// Lengths that step cost more than fixed ones, and each scrollbar then needs its own rendering.
const FEWEST_JOINED: usize = 4;

/// The runs of cells that can be examined as one, each with its styles.
pub fn runs(document: &Document, cells: &[Cell]) -> Vec<(Range<usize>, Styles)> {
    let mut runs = Vec::new();
    if document.queries().iter().any(|query| query.may_read(|it| it.height != 0.0)) {
        return runs;
    }
    let meet = |a: &Cell, b: &Cell| {
        a.media.width.end == b.media.width.start && a.font_sizes == b.font_sizes && b.media.variations.is_empty()
    };
    let mut end = 0;
    for row in cells.chunk_by(meet) {
        let mut start = end;
        end += row.len();
        while row.len() >= FEWEST_IN_A_ROW && end - start >= FEWEST_JOINED {
            let mut steps = Steps::new(document, &cells[start].media.truths.values);
            let joins = |cell: &&Cell| {
                breakpoint(&cell.media.width.start).is_some_and(|at| steps.push(at, &cell.media.truths.values))
            };
            let count = 1 + cells[start + 1..end].iter().take_while(joins).count();
            runs.extend((count >= FEWEST_JOINED).then(|| (start..start + count, steps.finish())));
            start += count;
        }
    }
    runs
}

fn breakpoint(cut: &Cut) -> Option<Breakpoint> {
    let Cut::At(width, is_after) = cut else { return None };
    Some(Breakpoint { width: width.small()?, is_included: !is_after })
}
