//! A paragraph at its used font sizes: the position of every unit along one endless line.

use std::ops::Range;

use boxproof_solver::{Path, Rational, Real};
use boxproof_style::{Direction, Sides, TabSize, TextWrapMode};

use crate::context::Context;
use crate::fonts::SizedFont;
use crate::fragment::Frame;
use crate::tree::{BoxId, Break, BreakKind, Class, Item, ItemKind, Paragraph};

pub(super) struct MeasuredItem<'t> {
    pub font: &'t SizedFont<'t>,
    /// The pen position before it.
    start: Real<'t>,
    /// The item that opens the inline box that it is in. For the ends of a box, that is the box itself.
    pub owner: Option<usize>,
    /// For an item that opens a box: the box around that one, and its own margins and frame.
    pub outer: Option<usize>,
    pub margin: &'t Sides<Real<'t>>,
    pub frame: &'t Frame<'t>,
}

pub(super) struct Measured<'a, 't> {
    pub cx: &'a Context<'t>,
    pub container: BoxId,
    pub paragraph: &'t Paragraph,
    /// The container's own font.
    pub font: &'t SizedFont<'t>,
    pub items: Vec<MeasuredItem<'t>>,
    end: Real<'t>,
    pub indent: Real<'t>,
    /// Whether some inline box repeats its edges on each line.
    clones: bool,
    /// Whether positions inside text are rounded up to 1/64 px, as Chromium has them for min-content widths.
    pub snaps: bool,
    /// Whether something in it may have a negative width.
    pub pulls_back: bool,
}

impl<'a, 't> Measured<'a, 't> {
    /// Percentages refer to `basis`, and `atomic` gives the width of the margin box of the item at an index.
    pub fn new(
        cx: &'a Context<'t>,
        container: BoxId,
        paragraph: &'t Paragraph,
        basis: Real<'t>,
        mut atomic: impl FnMut(usize) -> Real<'t>,
    ) -> Measured<'a, 't> {
        let style = cx.style(container);
        let indent = if paragraph.indented { cx.resolve(&style.text_indent, basis) } else { Real::ZERO };
        let font = cx.font(container, &paragraph.font);
        let items = Vec::with_capacity(paragraph.items.len());
        let mut measured = Measured {
            cx,
            container,
            paragraph,
            font,
            items,
            end: Real::ZERO,
            indent,
            clones: false,
            snaps: false,
            pulls_back: false,
        };
        let (mut owner, mut line_start) = (None, -indent);
        for (index, item) in paragraph.items.iter().enumerate() {
            let font = cx.font(item.source, &item.font);
            let (margin, frame) = (&crate::fragment::NO_SIDES, &Frame::NONE);
            let mut entry = MeasuredItem { font, start: measured.end, owner, outer: owner, margin, frame };
            if let ItemKind::Open(_) = item.kind {
                let model = cx.box_model(item.source, basis);
                owner = Some(index);
                measured.clones |= measured.is_cloned(index);
                (entry.owner, entry.margin, entry.frame) = (owner, &model.margin, &model.frame);
            }
            measured.items.push(entry);
            let width = match item.kind {
                ItemKind::Text => cx.snapped_width(paragraph, font, item.units.clone()),
                ItemKind::Tab => measured.tab_width(item, measured.end - line_start),
                ItemKind::Open(true) | ItemKind::Close(true) => {
                    owner.map_or(Real::ZERO, |open| measured.edge(open, measured.is_left_edge(item)))
                }
                ItemKind::Atomic => atomic(index),
                ItemKind::Bullet => measured.bullet_width(item, font),
                _ => Real::ZERO,
            };
            measured.pulls_back |= item.kind != ItemKind::Text && width.nominal().bounds().0 < 0.0;
            measured.end = (measured.end + width).compact();
            match item.kind {
                ItemKind::Close(_) => owner = owner.and_then(|open| measured.items[open].outer),
                ItemKind::LineBreak => line_start = measured.end,
                _ => {}
            }
        }
        measured
    }

    /// Whether the start or the end of an inline box is its left side.
    pub fn is_left_edge(&self, item: &Item) -> bool {
        matches!(item.kind, ItemKind::Open(_)) == (self.cx.style(item.source).direction == Direction::Ltr)
    }

    fn edge(&self, open: usize, is_left: bool) -> Real<'t> {
        let MeasuredItem { margin, frame, .. } = self.items[open];
        if is_left { margin.left + frame.total().left } else { margin.right + frame.total().right }
    }

    /// The edges that `box-decoration-break: clone` repeats where a line starts (`at_start`) or ends at a position.
    pub fn cloned_edges(&self, position: u32, at_start: bool) -> Real<'t> {
        if !self.clones || position == 0 || position == self.paragraph.end() {
            return Real::ZERO;
        }
        let (index, items) = (self.paragraph.unit(position).item as usize, &self.paragraph.items);
        let innermost =
            if let ItemKind::Open(_) = items[index].kind { self.items[index].outer } else { self.items[index].owner };
        let around = std::iter::successors(innermost, |&open| self.items[open].outer);
        let edge =
            |open: usize| self.edge(open, at_start == (self.cx.style(items[open].source).direction == Direction::Ltr));
        around.filter(|&open| self.is_cloned(open)).map(edge).sum()
    }

    pub fn is_cloned(&self, open: usize) -> bool {
        self.cx.style(self.paragraph.items[open].source).box_decoration_break
            == boxproof_style::BoxDecorationBreak::Clone
    }

    /// The pen position from which the width of a line that starts at a unit counts.
    pub fn line_start(&self, position: u32) -> Real<'t> {
        let space =
            self.paragraph.leading_space(position).map_or(Real::ZERO, |space| self.advance(&(space..space + 1)));
        self.pen(position) + space - self.cloned_edges(position, true)
    }

    /// The distance to the next tab stop that is at least half a space away.
    fn tab_width(&self, item: &Item, x: Real<'t>) -> Real<'t> {
        let (cx, font) = (self.cx, self.font);
        let space = cx.em(font, font.metrics.space_advance.into());
        let stop = match &cx.style(item.source).tab_size {
            TabSize::Spaces(count) => (space + font.letter_spacing + font.word_spacing) * crate::lengths::ratio(*count),
            TabSize::Length(length) => cx.resolve(length, Real::ZERO),
        };
        let stops = cx.terms.explore(|path| {
            let mut next = stop;
            while path.lt(Real::whole(1), stop) && path.lt(next - x, space.half()) {
                next += stop;
            }
            next
        });
        (stops.merge(|&next| next) - x).non_negative()
    }

    /// The room that Chromium gives a disc, circle or square: the symbol, and a gap of one em.
    fn bullet_width(&self, item: &Item, font: &SizedFont<'t>) -> Real<'t> {
        use boxproof_style::ListStyleType::{DisclosureClosed, DisclosureOpen};
        let cx = self.cx;
        if matches!(cx.style(item.source).list_style_type, DisclosureOpen | DisclosureClosed) {
            return cx.snap_down(font, font.size * Rational::new(66, 100))
                + cx.snap_down(font, font.size * Rational::new(2, 5));
        }
        let two_thirds = cx.floor(font.content.above * Rational::new(2, 3));
        cx.floor((two_thirds + Real::whole(1)).half()) + Real::whole(1) + font.size
    }

    /// The pen position before a unit.
    pub fn pen(&self, position: u32) -> Real<'t> {
        let index = self.paragraph.unit(position).item as usize;
        match self.paragraph.items.get(index) {
            None => self.end,
            Some(item) if item.units.start == position => self.items[index].start,
            Some(item) => {
                let MeasuredItem { start, font, .. } = self.items[index];
                let measure = if self.snaps { Context::snapped_width } else { Context::text_width };
                start + measure(self.cx, self.paragraph, font, item.units.start..position)
            }
        }
    }

    /// The end of the text that a line starts in, and by how much pen positions from there on overstate the line: it is
    /// the rest of that text that is rounded up, and not the whole.
    pub fn rounding_slack(&self, start: u32) -> (u32, Real<'t>) {
        let index = self.paragraph.unit(start).item as usize;
        let (units, font) = (&self.paragraph.items[index].units, self.items[index].font);
        if start == units.start {
            return (start, Real::ZERO);
        }
        let rest = self.cx.snapped_width(self.paragraph, font, start..units.end);
        (units.end, self.advance(&(start..units.end)) - rest)
    }

    pub fn advance(&self, units: &Range<u32>) -> Real<'t> {
        if units.is_empty() { Real::ZERO } else { self.pen(units.end) - self.pen(units.start) }
    }

    /// How far kerning moves the Latin letter at a position from the one before it, which a break between them undoes.
    pub fn kerning(&self, position: u32) -> Real<'t> {
        let (before, after) = (self.paragraph.unit(position - 1), self.paragraph.unit(position));
        let (letter, item) = (self.paragraph.slice(position - 1..position), before.item as usize);
        if before.item != after.item || !letter.is_ascii() {
            return Real::ZERO;
        }
        let alone: f32 = self.paragraph.items[item].font.shape(letter, false).advances.iter().sum();
        self.cx.em(self.items[item].font, after.em - before.em - f64::from(alone))
    }

    /// The width of the hyphen that shows if a line ends at a break.
    pub fn hyphen(&self, end: &Break) -> Real<'t> {
        if end.kind != BreakKind::Hyphen {
            return Real::ZERO;
        }
        let item = self.paragraph.unit(end.trailing.start - 1).item as usize;
        let em: f32 = self.paragraph.items[item].font.shape("-", false).advances.iter().sum();
        self.cx.em(self.items[item].font, em.into())
    }

    /// The pen position that has to fit for a line to end at a break: that at the opportunity itself, unless the ends
    /// of boxes pull it back. What follows the opportunity may stick out.
    pub fn fit_end(&self, end: &Break) -> Real<'t> {
        let paragraph = self.paragraph;
        let (solid, opportunity) = (paragraph.solid_end(end), paragraph.opportunity(end));
        if solid == end.trailing.start && end.trailing.end == end.at {
            return self.ink_end(end);
        }
        (self.pen(opportunity) + self.hyphen(end) + self.cloned_edges(end.at, false)).max(self.pen(solid))
    }

    /// Where a line that is too long ends in place of a break: before the boxes that start with its last space, or
    /// before what can be put off.
    pub fn overflow_break(&self, path: &mut Path<'t>, start: u32, end: &Break, limit: Real<'t>) -> Option<Break> {
        let paragraph = self.paragraph;
        let (solid, kind) = (paragraph.solid_end(end), |position| paragraph.item_at(position).kind);
        if solid <= start || (solid == end.trailing.start && end.trailing.end == end.at) {
            return None;
        }
        let after = paragraph.opportunity(end);
        if let Some(space) = end.trailing.clone().next_back().filter(|&last| paragraph.unit(last).class == Class::Space)
            && let Some(opened) =
                (solid..space).rev().take_while(|&unit| matches!(kind(unit), ItemKind::Open(_))).last()
            && path.lt(limit, self.pen(space))
            && (after < space || path.le(self.pen(solid), limit))
        {
            return Some(paragraph.break_at(opened, BreakKind::Soft));
        }
        let (late, early) = paragraph.put_off(end)?;
        let follows_long_word =
            |path: &mut Path<'t>| kind(solid - 1) != ItemKind::Atomic && path.lt(limit, self.pen(solid));
        let stays = matches!(kind(late), ItemKind::Close(_)) && follows_long_word(path);
        let reach = if end.kind == BreakKind::End { self.pen(late).max(self.ink_end(end)) } else { self.pen(late) };
        (!stays && path.lt(limit, reach)).then_some(early)
    }

    /// The pen position at which the content of a line that ends at a break ends.
    pub fn ink_end(&self, end: &Break) -> Real<'t> {
        let pen = match end.trailing.end == end.at {
            true => self.pen(end.trailing.start),
            false => self.pen(end.at) - self.advance(&end.trailing),
        };
        pen + self.hyphen(end) + self.cloned_edges(end.at, false)
    }

    /// The preserved spaces before a forced break, which count as content as far as there is room for them.
    pub fn kept_spaces(&self, end: &Break) -> Real<'t> {
        let is_hard = matches!(end.kind, BreakKind::Forced | BreakKind::End);
        if is_hard { self.advance(&self.paragraph.staying(end)) } else { Real::ZERO }
    }

    /// The breaks inside a word that `allows` gives it by the style of its text.
    pub fn breaks_within(
        &self,
        units: Range<u32>,
        allows: fn(&boxproof_style::ComputedStyle) -> bool,
    ) -> impl Iterator<Item = Break> + use<'_, 'a, 't> {
        let paragraph = self.paragraph;
        let solid = units.filter(move |&position| paragraph.unit(position).class == Class::Solid);
        let is_breakable = move |position: u32| {
            let item = paragraph.item_at(position);
            let style = self.cx.style(item.source);
            item.kind == ItemKind::Text && style.text_wrap_mode == TextWrapMode::Wrap && allows(style)
        };
        let pairs = solid.clone().zip(solid.skip(1)).filter(move |&(before, _)| is_breakable(before));
        pairs.map(move |(before, after)| paragraph.break_at(paragraph.between(before, after), BreakKind::Soft))
    }
}
