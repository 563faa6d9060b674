//! Text fragments, and the ink of their glyphs.

use std::ops::Range;

use boxproof_solver::{Rational, Real};
use boxproof_text::Ink;

use super::line::Leaf;
use super::measure::Measured;
use crate::context::Context;
use crate::fonts::{FixedFont, SizedFont};
use crate::fragment::{Fragment, Kind, Rect, Text};
use crate::tree::{ItemKind, Paragraph};

/// Some units of one item, set in a row.
struct Setting<'a, 't> {
    cx: &'a Context<'t>,
    paragraph: &'a Paragraph,
    font: &'a SizedFont<'t>,
    units: Range<u32>,
    stretch: Real<'t>,
}

impl<'t> Setting<'_, 't> {
    fn width(&self, units: Range<u32>) -> Real<'t> {
        self.cx.text_width(self.paragraph, self.font, units.clone()) + self.stretching(units)
    }

    fn stretching(&self, units: Range<u32>) -> Real<'t> {
        let spaces = self.paragraph.unit(units.end).separators - self.paragraph.unit(units.start).separators;
        if self.stretch.is_zero() { Real::ZERO } else { self.stretch * Rational::from(i64::from(spaces)) }
    }

    fn is_rtl(&self) -> bool {
        self.paragraph.item_at(self.units.start).level % 2 == 1
    }

    /// The box around the ink of one unit, from the corner of the fragment.
    fn glyph(&self, position: u32, ink: Ink) -> Rect<'t> {
        let pen = self.width(if self.is_rtl() { position + 1..self.units.end } else { self.units.start..position });
        let (em, baseline) = (|count: f32| self.cx.em(self.font, count.into()), self.font.content.above);
        Rect {
            left: pen + self.cx.advance(self.font, ink.left.into()),
            top: baseline + em(ink.top),
            right: pen + self.cx.advance(self.font, ink.right.into()),
            bottom: baseline + em(ink.bottom),
        }
    }

    fn inked(&self) -> impl DoubleEndedIterator<Item = (u32, Ink)> {
        let ink = self.paragraph.ink();
        self.units.clone().filter_map(move |position| Some((position, ink.of(position)?)))
    }

    /// The box around all the ink.
    fn ink(&self) -> Option<Rect<'t>> {
        let (first, last) = (self.inked().next()?, self.inked().next_back()?);
        let (top, bottom) = self.paragraph.ink().reach(self.units.clone());
        Some(
            self.glyph(first.0, Ink { top, bottom, ..first.1 })
                .union(&self.glyph(last.0, Ink { top, bottom, ..last.1 })),
        )
    }
}

impl<'t> Measured<'_, 't> {
    pub(super) fn text_fragment(&self, leaf: &Leaf, stretch: Real<'t>, hyphen: Real<'t>) -> Fragment<'t> {
        let (cx, paragraph, units) = (self.cx, self.paragraph, leaf.units.clone());
        let (item, font) = (&paragraph.items[leaf.item], self.items[leaf.item].font);
        let setting = Setting { cx, paragraph, font, units: units.clone(), stretch };
        let width = match item.kind {
            ItemKind::Text => cx.snapped_width(paragraph, font, units.clone()) + setting.stretching(units.clone()),
            _ => self.advance(&units),
        };
        let text = Text {
            font_size: font.size,
            baseline: font.content.above,
            ink: setting.ink(),
            characters: paragraph.slice(units.clone()).chars().count() as u32,
            container: self.container,
            units,
            stretch,
            hangs: leaf.hangs.then_some(paragraph.direction),
            transformed: false,
        };
        Fragment::leaf(Kind::Text(cx.alloc(text)), item.source, width + hyphen, font.content.height())
    }
}

fn fixed_width(paragraph: &Paragraph, font: FixedFont, units: Range<u32>) -> i64 {
    let (from, to) = (paragraph.unit(units.start), paragraph.unit(units.end));
    font.em(to.em - from.em)
        + font.letter_spacing * i64::from(to.letters - from.letters)
        + font.word_spacing * i64::from(to.separators - from.separators)
}

impl<'t> Context<'t> {
    /// The advance of some units of text, rounded up as that of a whole run is.
    pub(super) fn snapped_width(&self, paragraph: &Paragraph, font: &SizedFont<'t>, units: Range<u32>) -> Real<'t> {
        match font.fixed {
            Some(font) => self.px(((fixed_width(paragraph, font, units) + 63) >> 6) as f64 / 64.0),
            None => self.snap_up(font, self.text_width(paragraph, font, units)),
        }
    }

    /// The advance of some units of text in one font.
    pub(super) fn text_width(&self, paragraph: &Paragraph, font: &SizedFont<'t>, units: Range<u32>) -> Real<'t> {
        if let Some(font) = font.fixed {
            return Real::fine(fixed_width(paragraph, font, units)).within(self.terms);
        }
        let (from, to) = (paragraph.unit(units.start), paragraph.unit(units.end));
        let spacing =
            |each: Real<'t>, count: u32| if each.is_zero() { each } else { each * Rational::from(i64::from(count)) };
        let resized = font
            .exact_size
            .zip(paragraph.items.get(from.item as usize))
            .filter(|(_, item)| item.font.depends_on_size());
        let em = resized.map_or(to.em - from.em, |(px, item)| {
            item.font.at_size(px).shape(paragraph.slice(units), item.level % 2 == 1).advances.iter().sum::<f32>().into()
        });
        self.advance(font, em)
            + spacing(font.letter_spacing, to.letters - from.letters)
            + spacing(font.word_spacing, to.separators - from.separators)
    }

    pub fn glyphs(&self, text: &Text<'t>) -> Vec<Rect<'t>> {
        let paragraph = self.tree.paragraph(text.container);
        let item = paragraph.item_at(text.units.start);
        let font = self.font(item.source, &item.font);
        let setting = Setting { cx: self, paragraph, font, units: text.units.clone(), stretch: text.stretch };
        setting.inked().map(|(position, ink)| setting.glyph(position, ink)).collect()
    }
}
