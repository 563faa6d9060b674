//! For how many whole widths a page keeps the styles that it has in a cell.

use std::cell::LazyCell;

use boxproof_layout::{Document, MediaCell};
use boxproof_solver::{Interval, Intervals};
use rustc_hash::FxHashMap;

/// How far past the widths to check a span is followed. A longer one counts as this long.
pub const LONGEST: i64 = 100;

/// For two outcomes of the queries, whether the styles are the same. Many font sizes ask about the same two.
pub type Likeness = FxHashMap<[Vec<bool>; 2], bool>;

/// The span of `cell`, among `all` the cells of a range that is [`LONGEST`] wider on both sides.
pub fn span(document: &Document, cell: &MediaCell, all: &[MediaCell], known: &mut Likeness) -> i32 {
    let widths = |is_alike: &mut dyn FnMut(&MediaCell) -> bool| {
        whole_widths(all.iter().filter(|other| is_alike(other)).map(|other| other.width.clone()).collect())
    };
    let own = widths(&mut |other| other.truths == cell.truths);
    if own == 0 || own == LONGEST {
        return own as i32;
    }
    // Where two queries clash, one often overrides all that the other says.
    let styles = LazyCell::new(|| document.cascade(&cell.truths.values));
    let touches = |other: &MediaCell| other.width.start <= cell.width.end && cell.width.start <= other.width.end;
    let mut is_alike = |other: &MediaCell| {
        let mut pair = [cell, other].map(|it| it.truths.values.clone());
        pair.sort_unstable();
        *known.entry(pair).or_insert_with(|| styles.are_those_of(&document.cascade(&other.truths.values)))
    };
    widths(&mut |other| other.truths == cell.truths || (touches(other) && is_alike(other))) as i32
}

fn whole_widths(widths: Intervals) -> i64 {
    let within = |run: Interval| {
        let first = run.start.value().map_or(0, |start| start.to_f64() as i64);
        (first..=first + LONGEST).filter(|&width| run.contains(&width.into())).count() as i64
    };
    widths.iter().map(within).sum::<i64>().min(LONGEST)
}
