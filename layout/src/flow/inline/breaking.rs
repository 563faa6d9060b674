//! Breaks a paragraph into lines, greedily, beside the floats around it and in it (CSS 2.1, sections 9.4.2 and 9.5).
//!
//! This is ordinary code that compares through a [`Path`], so it runs once for each breaking that some window has.

use std::borrow::Cow;

use boxproof_solver::{Path, Real};
use boxproof_style::{Clear, ComputedStyle, OverflowWrap, TextWrapMode, WordBreak};

use super::line::{Line, Lines};
use crate::flow::float::{Band, Obstacle, Placer, PreparedFloat};
use crate::fragment::Offset;
use crate::lengths::TOLERANCE;
use crate::tree::{Break, BreakKind, ItemKind};

/// A float among the text.
pub(super) struct InnerFloat<'t> {
    pub item: usize,
    pub position: u32,
    pub float: PreparedFloat<'t>,
}

/// One way in which a paragraph breaks. Positions are from the content box.
#[derive(Default)]
pub(super) struct Breaking<'t> {
    pub lines: Vec<(Real<'t>, &'t Line<'t>)>,
    /// The corner of the margin box of each float.
    pub floats: Vec<Offset<'t>>,
    pub height: Real<'t>,
}

/// What all breakings of a paragraph share.
pub(super) struct Breaker<'a, 't> {
    pub lines: &'a Lines<'a, 't>,
    /// The pen position that has to fit for each of the paragraph's breaks.
    pub ends: Vec<Real<'t>>,
    pub floats: &'a [InnerFloat<'t>],
    pub obstacles: &'a [Obstacle<'t>],
    pub placer: &'a Placer<'t>,
    /// The corner of the content box in the formatting context.
    pub origin: Offset<'t>,
    /// Whether some text may be broken inside a word that does not fit.
    pub may_split: bool,
    /// The breaker of the twin that has the style of `::first-line`.
    pub first_line: Option<&'a Breaker<'a, 't>>,
}

fn breaks_words(style: &ComputedStyle) -> bool {
    style.overflow_wrap != OverflowWrap::Normal || style.word_break == WordBreak::BreakWord
}

/// One run of the breaker.
struct Run<'a, 't> {
    shared: &'a Breaker<'a, 't>,
    obstacles: Cow<'a, [Obstacle<'t>]>,
    placer: Cow<'a, Placer<'t>>,
    result: Breaking<'t>,
    /// The first unit of the line, and the first break after it.
    start: u32,
    next_break: usize,
    /// The breaks that balancing has chosen for the next lines, last first.
    planned: Vec<usize>,
}

impl<'a, 't> Breaker<'a, 't> {
    pub fn new(
        lines: &'a Lines<'a, 't>,
        first_line: Option<&'a Breaker<'a, 't>>,
        floats: &'a [InnerFloat<'t>],
        obstacles: &'a [Obstacle<'t>],
        placer: &'a Placer<'t>,
        origin: Offset<'t>,
    ) -> Self {
        let (measured, paragraph) = (lines.measured, lines.measured.paragraph);
        let ends = paragraph.breaks.iter().map(|end| measured.fit_end(end)).collect();
        let may_split = paragraph.items.iter().any(|item| breaks_words(measured.cx.style(item.source)));
        Breaker { lines, ends, floats, obstacles, placer, origin, may_split, first_line }
    }

    pub fn run(&'a self, path: &mut Path<'t>) -> Breaking<'t> {
        let (obstacles, placer) = (Cow::Borrowed(self.obstacles), Cow::Borrowed(self.placer));
        let mut run = Run {
            shared: self,
            obstacles,
            placer,
            result: Breaking::default(),
            start: 0,
            next_break: 0,
            planned: Vec::new(),
        };
        if let Some(twin) = self.first_line {
            run.shared = twin;
            run.line(path);
            let paragraph = self.lines.measured.paragraph;
            run.start = paragraph.position_of(twin.lines.measured.paragraph, run.start);
            (run.shared, run.next_break) = (self, paragraph.breaks.partition_point(|end| end.at <= run.start));
            run.planned.clear();
        }
        while run.next_break < self.ends.len() {
            run.line(path);
        }
        run.result
    }
}

impl<'t> Run<'_, 't> {
    fn line(&mut self, path: &mut Path<'t>) {
        let (lines, measured) = (self.shared.lines, self.shared.lines.measured);
        let wraps = measured.cx.style(measured.container).text_wrap_mode == TextWrapMode::Wrap;
        let pen = measured.line_start(self.start) - if self.start == 0 { measured.indent } else { Real::ZERO };
        let (mut y, mut height) = (self.result.height, Real::ZERO);
        let mut takes_floats = true;
        let balances = measured.cx.style(measured.container).text_wrap_style == boxproof_style::TextWrapStyle::Balance;
        let follows_forced = || {
            self.next_break.checked_sub(1).is_none_or(|last| measured.paragraph.breaks[last].kind == BreakKind::Forced)
        };
        if balances && follows_forced() && self.obstacles.is_empty() && self.shared.floats.is_empty() {
            self.planned = self.shared.balance(path, self.next_break).unwrap_or_default();
            self.planned.reverse();
        }
        let planned = self.planned.pop();
        let (line, end, next_break) = loop {
            let band = Band::at(path, &self.obstacles, y, height);
            let limit = lines.width - band.left - band.right + pen + TOLERANCE;
            let (end, next_break) = self.choose_break(path, limit, planned);
            if let Some(inner) = self.next_float(end.at).filter(|_| takes_floats) {
                takes_floats = self.try_float(path, inner, y, limit);
                continue;
            }
            let can_drop = |path: &mut Path<'t>| {
                let is_too_wide = |path: &mut Path<'t>| {
                    path.lt(limit, measured.fit_end(&end)) && path.lt(pen + TOLERANCE, measured.fit_end(&end))
                };
                wraps && lines.has_content(self.start..end.at) && is_too_wide(path) && path.lt(Real::ZERO, lines.width)
            };
            if let Some(lower) = band.ends.filter(|_| can_drop(path)) {
                (y, height) = (lower, Real::ZERO);
                continue;
            }
            let line = lines.get(self.start, &end, band);
            let needed = line.fragment.height;
            if self.obstacles.is_empty()
                || Band::at(path, &self.obstacles, y, needed).has_insets_of(&band)
                || path.le(needed, height)
            {
                break (line, end, next_break);
            }
            height = needed;
        };
        self.result.lines.push((y, line));
        self.result.height = (y + line.fragment.height).compact();
        while let Some(inner) = self.next_float(end.at) {
            let at = self.placer.place(&inner.float, self.shared.origin, lines.width, self.result.height);
            self.add_float(inner, at);
        }
        if end.kind == BreakKind::Forced {
            self.clear_after(end.at);
        }
        (self.start, self.next_break) = (end.at, next_break);
    }

    /// The last break that fits within `limit`, or else the first one, and the index of the break after it.
    fn choose_break(&self, path: &mut Path<'t>, limit: Real<'t>, planned: Option<usize>) -> (Break, usize) {
        let (measured, ends) = (self.shared.lines.measured, &self.shared.ends);
        let breaks = &measured.paragraph.breaks;
        // A space that the line leaves out is no place to end it.
        let is_void = |end: &Break| {
            end.kind == BreakKind::Soft && measured.paragraph.leading_space(self.start) == Some(end.trailing.start)
        };
        let first = self.next_break + usize::from(is_void(&breaks[self.next_break]));
        let mut best = planned.unwrap_or(first);
        while planned.is_none()
            && matches!(breaks[best].kind, BreakKind::Soft | BreakKind::Hyphen)
            && path.le(ends[best + 1], limit)
        {
            best += 1;
        }
        if best == first && self.shared.may_split {
            let mut within = measured.breaks_within(self.start..breaks[best].at, breaks_words);
            if let Some(first) = within.next().filter(|_| path.lt(limit, ends[best])) {
                return (within.take_while(|end| path.le(measured.ink_end(end), limit)).last().unwrap_or(first), best);
            }
        }
        (breaks[best].clone(), best + 1)
    }

    fn next_float<'s>(&self, before: u32) -> Option<&'s InnerFloat<'t>>
    where
        Self: 's,
    {
        self.shared.floats.get(self.result.floats.len()).filter(|inner| inner.position < before)
    }

    /// Places a float on the current line, unless it has to wait until the line has ended.
    fn try_float(&mut self, path: &mut Path<'t>, inner: &InnerFloat<'t>, y: Real<'t>, limit: Real<'t>) -> bool {
        let lines = self.shared.lines;
        let is_first = !lines.has_content(self.start..inner.position);
        let so_far = lines.measured.paragraph.break_at(inner.position, BreakKind::Soft);
        if !is_first && path.lt(limit, lines.measured.ink_end(&so_far) + inner.float.width) {
            return false;
        }
        let at = self.placer.place(&inner.float, self.shared.origin, lines.width, y);
        let stays = is_first || path.le(at.y, y);
        if stays {
            self.add_float(inner, at);
        }
        stays
    }

    fn add_float(&mut self, inner: &InnerFloat<'t>, at: Offset<'t>) {
        self.placer.to_mut().add(&inner.float, self.shared.origin, at);
        self.obstacles.to_mut().push(inner.float.obstacle(at, self.shared.lines.width));
        self.result.floats.push(at);
    }

    /// A `<br>` with `clear` ends below the floats.
    fn clear_after(&mut self, end: u32) {
        let measured = self.shared.lines.measured;
        let items = (self.start..end).rev().map(|position| measured.paragraph.item_at(position));
        let Some(item) = items.into_iter().find(|item| item.kind == ItemKind::LineBreak) else { return };
        let node = &measured.cx.tree[item.source];
        let clear = if node.own_element().is_some() { node.style.clear } else { Clear::None };
        if let Some(clearance) = self.placer.clearance(clear) {
            self.result.height = self.result.height.max(clearance - self.shared.origin.y);
        }
    }
}
