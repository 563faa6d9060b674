//! The min-content and max-content widths of a paragraph.

use boxproof_solver::Real;
use boxproof_style::{ComputedStyle, OverflowWrap, WordBreak};

use super::measure::Measured;
use crate::context::Context;
use crate::flow::float::Side;
use crate::intrinsic::Extent;
use crate::tree::{BoxId, BreakKind, Class, ItemKind, Paragraph};

fn breaks_anywhere(style: &ComputedStyle) -> bool {
    style.overflow_wrap == OverflowWrap::Anywhere || style.word_break == WordBreak::BreakWord
}

impl<'t> Context<'t> {
    pub fn paragraph_widths(&self, container: BoxId, paragraph: &'t Paragraph, height: Option<Real<'t>>) -> Extent<'t> {
        let own = |index: usize| self.contribution(paragraph.items[index].source, height);
        let mut narrow = Measured::new(self, container, paragraph, Real::ZERO, |index| own(index).min);
        narrow.snaps = true;
        let may_split =
            paragraph.items.iter().any(|item| item.kind == ItemKind::Text && breaks_anywhere(self.style(item.source)));
        let mut extent = Extent::default();
        let (mut start, mut pen) = (0, -narrow.indent);
        // Chromium takes the words that start a line and end in the same text as one, as wide as the widest. The ends of
        // boxes that follow the text then add to that word, and not to the last.
        let mut widest: Option<Real<'t>> = None;

        let overrides = self.style(container).unicode_bidi.overrides();
        let is_bidi_edge = |position| paragraph.item_at(position).embeds;
        let starts = std::iter::once(0).chain(paragraph.breaks.iter().map(|end| end.at));
        let ends = starts.zip(&paragraph.breaks).flat_map(|(start, end)| {
            let inner = may_split.then(|| narrow.breaks_within(start..end.at, breaks_anywhere));
            let early = paragraph
                .put_off(end)
                .filter(|(late, _)| end.kind == BreakKind::End && paragraph.item_at(*late).kind == ItemKind::Absolute);
            inner.into_iter().flatten().chain(early.map(|(_, early)| early)).chain([end.clone()])
        });
        for end in ends {
            if paragraph.is_void(start, &end) {
                continue;
            }
            let word = (start..end.at).find(|&unit| paragraph.unit(unit).class != Class::Transparent).unwrap_or(start);
            let item = paragraph.item_at(word);
            let is_plain = item.kind == ItemKind::Text
                && item.wraps
                && (word..=item.units.end).contains(&end.trailing.end)
                && (!end.trailing.is_empty()
                    || !((item.units.end..end.at).any(is_bidi_edge) || (overrides && end.kind == BreakKind::End)))
                && narrow.pen(word) == pen;
            if is_plain {
                let width = narrow.pen(end.trailing.start) + narrow.hyphen(&end) - pen;
                widest = Some(widest.map_or(width, |most| most.max(width)));
                if let Some(words) = widest.take_if(|_| end.at >= item.units.end) {
                    let after = narrow.advance(&(item.units.end..end.at)) + narrow.cloned_edges(end.at, false);
                    extent.min = extent.min.max(words + after);
                }
            } else {
                let blank = (paragraph.solid_end(&end).max(start)..end.trailing.start)
                    .filter(|&unit| paragraph.unit(unit).class != Class::Transparent);
                let spaces: Real<'t> = blank.map(|unit| narrow.advance(&(unit..unit + 1))).sum();
                extent.min = extent.min.max(widest.take().unwrap_or_default()).max(narrow.ink_end(&end) - spaces - pen);
            }
            (start, pen) = (end.at, narrow.line_start(end.at));
        }

        let has_atomics = paragraph.items.iter().any(|item| item.kind == ItemKind::Atomic);
        let wide = if has_atomics {
            Measured::new(self, container, paragraph, Real::ZERO, |index| own(index).max)
        } else {
            narrow
        };
        let mut floats = paragraph.items.iter().enumerate().filter(|(_, item)| item.kind == ItemKind::Float).peekable();
        pen = -wide.indent;
        for end in paragraph.breaks.iter().filter(|end| matches!(end.kind, BreakKind::Forced | BreakKind::End)) {
            let line = (wide.ink_end(end) + wide.kept_spaces(end) - pen).non_negative();
            let (mut row, mut last) = (Real::ZERO, None);
            while let Some((index, item)) = floats.next_if(|(_, item)| item.units.start < end.at) {
                let (style, float) = (self.style(item.source), own(index));
                if Side::cleared_by(style.clear).any(|side| Some(side) == last) {
                    extent.max = extent.max.max(line + std::mem::take(&mut row));
                }
                (row, last) = (row + float.max.non_negative(), Some(Side::of(style.float)));
                extent.min = extent.min.max(float.min);
            }
            extent.max = extent.max.max(line + row);
            pen = wide.line_start(end.at);
        }
        if let Some(twin) = paragraph.first_line {
            let first = self.paragraph_widths(twin, self.tree.paragraph(twin), height);
            let is_one_line = paragraph.breaks.iter().rev().skip(1).all(|end| end.kind != BreakKind::Forced);
            extent.max = if is_one_line { first.max } else { extent.max.max(first.max) };
            extent.min = if paragraph.breaks.len() == 1 { first.min } else { extent.min };
        }
        Extent { max: extent.max.max(extent.min), ..extent }
    }
}
