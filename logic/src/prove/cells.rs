//! Cuts the windows to check into cells with fixed styles, and builds one box tree for each set of styles.

use std::sync::{Arc, OnceLock};

use boxproof_layout::style::Variation;
use boxproof_layout::{MediaCell, interval};
use boxproof_solver::{Interval, Intervals, Rational};
use rustc_hash::FxHashMap;

use super::Options;
use crate::scene::{Stage, Subject};

/// A box of window sizes in which the media queries have the same values at each of some font sizes.
pub struct Cell {
    /// The cell at the first of them.
    pub media: MediaCell,
    pub font_sizes: Vec<u32>,
    pub stage: StageId,
    pub spacing: Spacing,
    /// For how many whole widths the media queries come out as they do in it, even beyond the widths to check.
    pub span: i32,
}

/// How the text in a cell is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spacing {
    Own,
    /// This adds nothing to a proof. It is quick, and finds most failures even if time runs out for the rest.
    Greatest,
    Any,
}

/// How far past the widths to check a span is followed. A longer one counts as this long.
const LONGEST_SPAN: i64 = 100;

/// A box tree's place in a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StageId(usize);

pub struct Plan<'p> {
    pub cells: Vec<Cell>,
    stages: Vec<(MediaCell, OnceLock<Stage<'p>>)>,
    subject: &'p Subject<'p>,
}

fn whole_widths(widths: Intervals) -> i32 {
    let within = |run: Interval| {
        let first = run.start.value().map_or(0, |start| start.to_f64() as i64);
        (first..=first + LONGEST_SPAN).filter(|&width| run.contains(&width.into())).count() as i64
    };
    widths.iter().map(within).sum::<i64>().min(LONGEST_SPAN) as i32
}

impl<'p> Plan<'p> {
    pub fn new(subject: &'p Subject<'p>, options: &Options) -> Plan<'p> {
        let Subject { program, document, .. } = subject;
        let (width, height) = (interval(&options.width), interval(&options.height));
        let reach = LONGEST_SPAN as f64;
        let around = interval(&((options.width.start() - reach).max(1.0)..=options.width.end() + reach));
        let mut plan = Plan { cells: Vec::new(), stages: Vec::new(), subject };
        let (mut stages, mut cells) = (FxHashMap::default(), FxHashMap::default());
        let any = Variation::text_spacing();
        for (spacing, variation) in
            [(Spacing::Own, None), (Spacing::Greatest, Some(any.at(*any.range.end()))), (Spacing::Any, Some(any))]
        {
            let is_spaced = variation.is_some();
            let variations: Arc<[_]> = options.variations.iter().cloned().chain(variation).collect();
            let domains =
                || program.rules.iter().map(|rule| rule.domain).filter(|domain| domain.is_spaced == is_spaced);
            for font_size in options.font_size.clone().filter(|&size| domains().any(|it| it.has_font_size(size))) {
                let cut = |width: &Interval| {
                    let whole = MediaCell::new(width.clone(), height.clone(), font_size);
                    MediaCell { variations: variations.clone(), ..whole }.cut(document, &options.scrollbars)
                };
                let unabridged = if program.reads_span { cut(&around) } else { Vec::new() };
                for media in cut(&width) {
                    let same = unabridged.iter().filter(|other| other.truths == media.truths);
                    let span = whole_widths(same.map(|other| other.width.clone()).collect());
                    let stage = *stages.entry((media.truths.clone(), is_spaced)).or_insert_with(|| {
                        plan.stages.push((media.clone(), OnceLock::new()));
                        StageId(plan.stages.len() - 1)
                    });
                    let index = *cells
                        .entry((media.width.clone(), media.height.clone(), stage, spacing, span))
                        .or_insert_with(|| {
                            plan.cells.push(Cell { media, font_sizes: Vec::new(), stage, spacing, span });
                            plan.cells.len() - 1
                        });
                    plan.cells[index].font_sizes.push(font_size);
                }
            }
        }
        plan
    }

    /// The cells that hold a width at a font size.
    pub fn cells_at(&self, width: &Rational, font_size: u32) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(move |cell| cell.media.width.contains(width) && cell.font_sizes.contains(&font_size))
    }

    /// What varies in a box tree besides the window.
    pub fn variations(&self, id: StageId) -> &[Variation] {
        &self.stages[id.0].0.variations
    }

    pub fn stage(&self, id: StageId) -> &Stage<'p> {
        let (media, stage) = &self.stages[id.0];
        stage.get_or_init(|| Stage::new(self.subject, media))
    }
}
