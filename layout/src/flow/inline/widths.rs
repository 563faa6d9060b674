//! The min-content and max-content widths of a paragraph.

use boxproof_solver::Real;
use boxproof_style::{Clear, ComputedStyle, OverflowWrap, WordBreak};

use super::measure::Measured;
use crate::context::Context;
use crate::intrinsic::{Extent, FloatRow};
use crate::tree::{BoxId, BreakKind, ItemKind, Paragraph};

fn breaks_anywhere(style: &ComputedStyle) -> bool {
    style.overflow_wrap == OverflowWrap::Anywhere || style.word_break == WordBreak::BreakWord
}

impl<'t> Context<'t> {
    pub fn paragraph_widths(&self, container: BoxId, paragraph: &'t Paragraph, height: Option<Real<'t>>) -> Extent<'t> {
        let own = |index: usize| self.contribution(paragraph.items[index].source, height);
        let narrow = Measured::new(self, container, paragraph, Real::ZERO, |index| own(index).min);
        let may_split = paragraph.items.iter().any(|item| breaks_anywhere(self.style(item.source)));
        let mut extent = Extent::default();
        let (mut start, mut pen) = (0, -narrow.indent);
        // The widest word so far that lies wholly in the current item.
        let mut widest = Real::ZERO;
        for end in &paragraph.breaks {
            let word = (start..end.at)
                .find(|&position| !matches!(paragraph.item_at(position).kind, ItemKind::Open(_)))
                .unwrap_or(start);
            let item = paragraph.item_at(word);
            if word == item.units.start {
                widest = Real::ZERO;
            }
            if end.at < item.units.end && !may_split {
                widest = widest.max(narrow.ink_end(end) - narrow.pen(word));
            } else {
                // Chromium adds the ends of the boxes that follow some text to its widest word, and not its last.
                let is_close = |&position: &u32| matches!(paragraph.item_at(position).kind, ItemKind::Close(_));
                let closed =
                    (item.units.end..end.at).take_while(is_close).last().map_or(item.units.end, |last| last + 1);
                extent.min = extent.min.max(std::mem::take(&mut widest) + narrow.advance(&(item.units.end..closed)));
            }
            let inner = may_split.then(|| narrow.breaks_within(start..end.at, breaks_anywhere));
            for end in inner.into_iter().flatten().chain([end.clone()]) {
                extent.min = extent.min.max(narrow.ink_end(&end) - pen);
                pen = narrow.line_start(end.at);
            }
            start = end.at;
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
            let mut row = FloatRow::default();
            while let Some((index, item)) = floats.next_if(|(_, item)| item.units.start < end.at) {
                let (style, float) = (self.style(item.source), own(index));
                if style.clear != Clear::None {
                    extent.max = extent.max.max(wide.pen(item.units.start) - pen + row.width());
                    row.clear(style.clear);
                }
                row.add(style.float, float.max);
                extent.min = extent.min.max(float.min);
            }
            extent.max = extent.max.max(wide.ink_end(end) + wide.kept_spaces(end) - pen + row.width());
            pen = wide.line_start(end.at);
        }
        if let Some(twin) = paragraph.first_line {
            let first = self.paragraph_widths(twin, self.tree.paragraph(twin), height);
            let is_one_line = paragraph.breaks.iter().rev().skip(1).all(|end| end.kind != BreakKind::Forced);
            extent.max = if is_one_line { first.max } else { extent.max.max(first.max) };
            extent.min = if paragraph.breaks.len() == 1 { first.min } else { extent.min };
        }
        Extent { min: extent.min, max: extent.max.max(extent.min) }
    }
}
