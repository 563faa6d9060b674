//! Breaks a paragraph into lines, greedily, beside the floats around it and in it (CSS 2.1, sections 9.4.2 and 9.5).
//!
//! This is ordinary code that compares through a [`Path`], so it runs once for each breaking that some window has.

use std::borrow::Cow;
use std::ops::Range;

use boxproof_solver::{Path, Real};
use boxproof_style::{Clear, ComputedStyle, OverflowWrap, TextWrapMode, WordBreak};

use super::line::{Line, Lines};
use super::order::left_to_right;
use crate::flow::float::{Band, Obstacle, Placer, PreparedFloat, Side};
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
    /// Whether a negative margin brought a line that was too long back into its room.
    pub is_pulled_back: bool,
}

/// What all breakings of a paragraph share.
#[derive(Clone, Copy)]
pub(super) struct Breaker<'a, 't> {
    pub lines: &'a Lines<'a, 't>,

    pub floats: &'a [InnerFloat<'t>],
    pub obstacles: &'a [Obstacle<'t>],
    pub placer: &'a Placer<'t>,
    /// The corner of the content box in the formatting context.
    pub origin: Offset<'t>,
}

pub(super) fn breaks_words(style: &ComputedStyle) -> bool {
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
    /// Breaks the lines that end at some of the paragraph's `breaks`. The first line may have a breaker of its own.
    pub fn run(&'a self, path: &mut Path<'t>, breaks: Range<usize>, first_line: Option<&'a Self>) -> Breaking<'t> {
        let (obstacles, placer) = (Cow::Borrowed(self.obstacles), Cow::Borrowed(self.placer));
        let mut run = Run {
            shared: self,
            obstacles,
            placer,
            result: Breaking::default(),
            start: breaks.start.checked_sub(1).map_or(0, |last| self.lines.measured.paragraph.breaks[last].at),
            next_break: breaks.start,
            planned: Vec::new(),
        };
        if let Some(twin) = first_line {
            run.shared = twin;
            run.line(path);
            let paragraph = self.lines.measured.paragraph;
            run.start = paragraph.position_of(twin.lines.measured.paragraph, run.start);
            (run.shared, run.next_break) = (self, paragraph.breaks.partition_point(|end| end.at <= run.start));
            run.planned.clear();
        }
        while run.next_break < breaks.end {
            run.line(path);
        }
        run.result
    }
}

impl<'t> Run<'_, 't> {
    fn line(&mut self, path: &mut Path<'t>) {
        let (lines, measured) = (self.shared.lines, self.shared.lines.measured);
        let wraps = measured.cx.style(measured.container).text_wrap_mode == TextWrapMode::Wrap;
        let pen = measured.line_start(self.start) - lines.indent(self.start);
        let (mut y, mut height) = (self.result.height, Real::ZERO);

        let balances = measured.cx.style(measured.container).text_wrap_style == boxproof_style::TextWrapStyle::Balance;
        let follows_forced = || {
            self.next_break.checked_sub(1).is_none_or(|last| measured.paragraph.breaks[last].kind == BreakKind::Forced)
        };
        if balances && follows_forced() && self.obstacles.is_empty() && self.shared.floats.is_empty() {
            self.planned = self.shared.balance(path, self.next_break).unwrap_or_default();
            self.planned.reverse();
        }
        let planned = self.planned.pop();
        while let Some(inner) = self.next_float(u32::MAX).filter(|inner| !lines.has_content(self.start..inner.position))
        {
            self.add_float(inner, self.placer.place(&inner.float, self.shared.origin, lines.width, y));
        }
        let (earlier, mut undo) = (self.obstacles.len(), Vec::new());
        let (line, end, next_break) = loop {
            self.take_back(&mut undo, self.start);
            let around = Band::at(path, &self.obstacles, y, height);
            if let Some(lower) = around.ends.filter(|_| around.is_closed(path, &self.obstacles, y, lines.width)) {
                (y, height) = (lower, Real::ZERO);
                continue;
            }
            let (band, end, next_break) = self.fill(path, around, [y, height], pen, planned, &mut undo);
            let limit = band.room(lines.width) + pen + TOLERANCE;
            let can_drop = |path: &mut Path<'t>| {
                wraps
                    && lines.has_content(self.start..end.at)
                    && path.lt(limit, measured.fit_end(&end))
                    && path.lt(Real::ZERO, lines.width)
                    && (measured.paragraph.solid_end(&end) > self.start || path.lt(limit, measured.ink_end(&end)))
            };
            if let Some(lower) = around.ends.filter(|_| can_drop(path)) {
                (y, height) = (lower, Real::ZERO);
                continue;
            }
            let line = lines.get(self.start, &end, band);
            let needed = line.fragment.height;
            if earlier == 0
                || Band::at(path, &self.obstacles[..earlier], y, needed).has_insets_of(&around)
                || path.le(needed, height)
            {
                self.result.is_pulled_back |= self.is_pulled_back(path, next_break, limit);
                break (line, end, next_break);
            }
            height = needed;
        };
        let y = if line.baseline.is_some() { y } else { self.result.height };
        self.result.lines.push((y, line));
        self.result.height = (y + line.fragment.height).compact();
        self.place_waiting_floats(end.at);
        if end.kind == BreakKind::Forced {
            self.clear_after(end.at);
        }
        (self.start, self.next_break) = (end.at, next_break);
    }

    /// Whether the edge of an inline box goes back across `limit`, on this line or in the word after it.
    fn is_pulled_back(&self, path: &mut Path<'t>, next_break: usize, limit: Real<'t>) -> bool {
        let (measured, breaks) = (self.shared.lines.measured, &self.shared.lines.measured.paragraph.breaks);
        let units = || self.start..breaks[next_break.min(breaks.len() - 1)].at;
        measured.pulls_back
            && (breaks.len() > 1 || self.shared.lines.may_split)
            && units().any(|unit| {
                let item = measured.paragraph.item_at(unit);
                matches!(item.kind, ItemKind::Open(_) | ItemKind::Close(_))
                    && item.wraps
                    && path.lt(limit, measured.pen(unit))
                    && path.le(measured.pen(unit + 1), limit)
            })
    }

    /// The band and the end of a line that starts from `pen`, at a y and with a height. Each float that goes on the line
    /// narrows it. If the line then ends before the float, it gets its room back.
    fn fill(
        &mut self,
        path: &mut Path<'t>,
        around: Band<'t>,
        [y, height]: [Real<'t>; 2],
        pen: Real<'t>,
        planned: Option<usize>,
        undo: &mut Vec<Placer<'t>>,
    ) -> (Band<'t>, Break, usize) {
        let (measured, width) = (self.shared.lines.measured, self.shared.lines.width);
        let start = Side::start_of(measured.paragraph.direction);
        let limit = |band: Band<'t>| band.room(width) + pen + TOLERANCE;
        let mut band = around.within(path, width, start);
        let mut chosen = self.choose_break(path, limit(band), planned);
        while let Some(inner) = self.next_float(chosen.0.at) {
            let Some(at) = self.place_on_line(path, inner, y, limit(band)) else { break };
            undo.push(self.placer.clone().into_owned());
            self.add_float(inner, at);
            band = Band::at(path, &self.obstacles, y, height).within(path, width, start);
            if inner.position < measured.paragraph.solid_end(&chosen.0) {
                chosen = self.choose_break(path, limit(band), planned);
            }
            if self.take_back(undo, chosen.0.at) {
                band = Band::at(path, &self.obstacles, y, height).within(path, width, start);
                break;
            }
        }
        (band, chosen.0, chosen.1)
    }

    /// The last break that fits within `limit`, or else the first one, and the index of the break after it.
    fn choose_break(&self, path: &mut Path<'t>, limit: Real<'t>, planned: Option<usize>) -> (Break, usize) {
        let (measured, ends) = (self.shared.lines.measured, &self.shared.lines.ends);
        let breaks = &measured.paragraph.breaks;
        let first = self.next_break + usize::from(measured.paragraph.is_void(self.start, &breaks[self.next_break]));
        let (rest, slack) = measured.rounding_slack(self.start);
        let limit_at = |index: usize| if breaks[index].trailing.start < rest { limit } else { limit + slack };
        let mut best = planned.unwrap_or(first);
        while planned.is_none()
            && matches!(breaks[best].kind, BreakKind::Soft | BreakKind::Hyphen)
            && path.le(ends[best + 1], limit_at(best + 1))
            && (!measured.pulls_back || path.le(measured.pen(breaks[best].at).max(ends[best]), limit_at(best + 1)))
        {
            best += 1;
        }
        if best == first && self.shared.lines.may_split {
            let mut within = measured.breaks_within(self.start..breaks[best].at, breaks_words);
            if let Some(first) = within.next().filter(|_| path.lt(limit_at(best), ends[best])) {
                return (
                    within
                        .take_while(|end| path.le(measured.ink_end(end) - measured.kerning(end.at), limit))
                        .last()
                        .unwrap_or(first),
                    best,
                );
            }
        }
        match measured.overflow_break(path, self.start, &breaks[best], limit) {
            // What has been put off joins the next word, if there is one.
            Some(early) => (early, best + usize::from(breaks[best].kind == BreakKind::Soft)),
            None => (breaks[best].clone(), best + 1),
        }
    }

    /// Removes the floats of this line from a position on, given the placer before each. Says whether there were any.
    fn take_back(&mut self, undo: &mut Vec<Placer<'t>>, from: u32) -> bool {
        let before = undo.len();
        while let Some(placer) = undo.pop_if(|_| self.shared.floats[self.result.floats.len() - 1].position >= from) {
            self.placer = Cow::Owned(placer);
            self.obstacles.to_mut().pop();
            self.result.floats.pop();
        }
        undo.len() < before
    }

    fn next_float<'s>(&self, before: u32) -> Option<&'s InnerFloat<'t>>
    where
        Self: 's,
    {
        self.shared.floats.get(self.result.floats.len()).filter(|inner| inner.position < before)
    }

    /// Where a float goes on the current line, unless it has to wait until the line has ended.
    fn place_on_line(
        &self,
        path: &mut Path<'t>,
        inner: &InnerFloat<'t>,
        y: Real<'t>,
        limit: Real<'t>,
    ) -> Option<Offset<'t>> {
        let (lines, paragraph) = (self.shared.lines, self.shared.lines.measured.paragraph);
        let so_far = paragraph.break_at(paragraph.after_closes(inner.position + 1), BreakKind::Soft);
        if path.lt(limit, lines.measured.ink_end(&so_far) + inner.float.width.non_negative()) {
            return None;
        }
        let is_held_down = self.placer.highest(&inner.float).is_some_and(|top| path.lt(self.shared.origin.y + y, top));
        (!is_held_down).then(|| self.placer.place(&inner.float, self.shared.origin, lines.width, y))
    }

    /// Places the floats of a line that did not fit on it. Chromium takes them from left to right.
    fn place_waiting_floats(&mut self, end: u32) {
        let (shared, first) = (self.shared, self.result.floats.len());
        let waiting = &shared.floats[first..shared.floats.partition_point(|inner| inner.position < end).max(first)];
        let (Some(from), Some(to)) = (waiting.first(), waiting.last()) else { return };
        let levels = shared.lines.measured.paragraph.items[from.item..=to.item].iter().map(|item| item.level);
        let order = left_to_right(levels)
            .into_iter()
            .filter_map(|item| waiting.binary_search_by_key(&(from.item + item), |inner| inner.item).ok());
        let mut places = vec![Offset::default(); waiting.len()];
        for index in order {
            places[index] =
                self.placer.place(&waiting[index].float, shared.origin, shared.lines.width, self.result.height);
            self.add_float(&waiting[index], places[index]);
        }
        self.result.floats[first..].copy_from_slice(&places);
    }

    fn add_float(&mut self, inner: &InnerFloat<'t>, at: Offset<'t>) {
        self.placer.to_mut().add(&inner.float, self.shared.origin, at);
        self.obstacles.to_mut().push(inner.float.obstacle(at, self.shared.lines.width));
        self.result.floats.push(at);
    }

    /// A `<br>` with `clear` ends below the floats, but in Chromium not as the last thing in an inline box.
    fn clear_after(&mut self, end: u32) {
        let measured = self.shared.lines.measured;
        let item = measured.paragraph.item_at(end - 1);
        let node = &measured.cx.tree[item.source];
        let clear = if item.kind == ItemKind::LineBreak && node.own_element().is_some() {
            node.style.clear
        } else {
            Clear::None
        };
        if let Some(clearance) = self.placer.clearance(clear) {
            self.result.height = self.result.height.max(clearance - self.shared.origin.y);
        }
    }
}
