//! Cuts the windows to check into cells with fixed styles, and builds one box tree for each set of styles.

use std::ops::Range;
use std::sync::OnceLock;

use boxproof_layout::style::{Styles, Variation};
use boxproof_layout::{BoxTree, MediaCell, Truths, interval};
use boxproof_solver::{Intervals, Limits, Rational};
use rustc_hash::FxHashMap;

use super::runs::runs;
use super::{Method, Options, span};
use crate::scene::{Stage, Subject};

/// A box of window sizes in which the media queries have the same values at each of some font sizes.
#[derive(Clone)]
pub struct Cell {
    /// The cell at the first of them.
    pub media: MediaCell,
    pub font_sizes: Vec<u32>,
    pub stage: StageId,
    pub spacing: Spacing,
    /// For how many whole widths the styles stay as they are in it, even beyond the widths to check.
    pub span: i32,
    /// If it stands for a run of the plan's cells, their places.
    pub parts: Range<usize>,
}

/// How the text in a cell is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spacing {
    Own,
    /// This adds nothing to a proof. It is quick, and finds most failures even if time runs out for the rest.
    Greatest,
    Any,
}

/// A box tree's place in a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StageId(usize);

pub struct Plan<'p> {
    pub cells: Vec<Cell>,
    /// The same windows, with each [run](super::runs) as one cell if they are to be proved.
    pub joined: Vec<Cell>,
    stages: Vec<(MediaCell, OnceLock<Stage<'p>>)>,
    subject: &'p Subject<'p>,
}

impl<'p> Plan<'p> {
    pub fn new(subject: &'p Subject<'p>, options: &Options, limits: &Limits) -> Plan<'p> {
        let mut plan = Plan { cells: Vec::new(), joined: Vec::new(), stages: Vec::new(), subject };
        plan.add(Spacing::Own, None, options, limits);
        let any = Variation::text_spacing();
        plan.add(Spacing::Greatest, Some(any.at(*any.range.end())), options, limits);
        plan.add(Spacing::Any, Some(any), options, limits);
        let runs = if options.method == Method::Prove { runs(subject.document, &plan.cells) } else { Vec::new() };
        let mut next = 0;
        for (parts, styles) in runs {
            plan.joined.extend_from_slice(&plan.cells[std::mem::replace(&mut next, parts.end)..parts.start]);
            plan.join(parts, styles);
        }
        plan.joined.extend_from_slice(&plan.cells[next..]);
        plan
    }

    fn join(&mut self, parts: Range<usize>, styles: Styles) {
        let mut cell =
            Cell { stage: StageId(self.stages.len()), parts: parts.clone(), ..self.cells[parts.start].clone() };
        cell.media.width.end = self.cells[parts.end - 1].media.width.end.clone();
        cell.media.truths = Truths::default();
        let stage = Stage::new(self.subject, BoxTree::new(self.subject.document, styles));
        self.stages.push((cell.media.clone(), OnceLock::from(stage)));
        self.joined.push(cell);
    }

    /// The cells that one stands for, if it is a run.
    pub fn parts(&self, cell: &Cell) -> &[Cell] {
        &self.cells[cell.parts.clone()]
    }

    /// The box tree with the page's own styles at a width, in place of one whose lengths step.
    pub fn unstepped(&self, stage: StageId, width: &Rational) -> StageId {
        let mut parts = self.joined.iter().filter(|cell| cell.stage == stage).flat_map(|cell| self.parts(cell));
        parts.find(|part| part.media.width.contains(width)).map_or(stage, |part| part.stage)
    }

    /// Adds the cells of one spacing, at each font size that some rule wants it for.
    fn add(&mut self, spacing: Spacing, variation: Option<Variation>, options: &Options, limits: &Limits) {
        let Subject { program, document, .. } = self.subject;
        let domains =
            program.rules.iter().map(|rule| rule.domain).filter(|it| it.is_spaced == (spacing != Spacing::Own));
        let reach = if program.reads_span { span::LONGEST as f64 } else { 0.0 };
        let around = (options.width.start() - reach).max(options.width.start().min(1.0))..=options.width.end() + reach;
        let whole = MediaCell {
            variations: options.variations.iter().cloned().chain(variation).collect(),
            ..MediaCell::new(interval(&around), interval(&options.height), 0)
        };
        let (mut stages, mut places, mut spans) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        let (range, mut likeness) = (interval(&options.width), span::Likeness::default());
        let sizes: Vec<_> =
            options.font_size.clone().filter(|&size| domains.clone().any(|it| it.has_font_size(size))).collect();
        let reads_font_size = document.queries().iter().any(|query| query.may_read(|it| it.font != 0.0));
        for alike in sizes.chunk_by(|_, _| !reads_font_size) {
            let all = MediaCell { font_size: alike[0], ..whole.clone() }.cut(document, &options.scrollbars, limits);
            let span_of = |cell| if program.reads_span { span::span(document, cell, &all, &mut likeness) } else { 0 };
            // Queries in em may still cut the range in the same places.
            let cuts: Vec<_> = all.iter().map(|cell| (cell.width.clone(), cell.truths.clone())).collect();
            let spans: &Vec<_> = spans.entry(cuts).or_insert_with(|| all.iter().map(span_of).collect());
            for (cell, &span) in all.iter().zip(spans) {
                let Some(width) = Intervals::from(cell.width.clone()).intersection(&range.clone().into()).iter().next()
                else {
                    continue;
                };
                let media = MediaCell { width, ..cell.clone() };
                let stage = *stages.entry(media.truths.clone()).or_insert_with(|| {
                    self.stages.push((media.clone(), OnceLock::new()));
                    StageId(self.stages.len() - 1)
                });
                let index =
                    *places.entry((media.width.clone(), media.height.clone(), stage, span)).or_insert_with(|| {
                        self.cells.push(Cell { media, font_sizes: Vec::new(), stage, spacing, span, parts: 0..0 });
                        self.cells.len() - 1
                    });
                self.cells[index].font_sizes.extend(alike);
            }
        }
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
        stage.get_or_init(|| Stage::new(self.subject, media.tree(self.subject.document)))
    }

    /// Leaves it to a thread that has nothing to do to free the box trees.
    pub fn discard(self) {
        let trees: Vec<_> = self.stages.into_iter().filter_map(|(_, stage)| Some(stage.into_inner()?.tree)).collect();
        rayon::spawn(|| drop(trees));
    }
}
