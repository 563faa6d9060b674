//! Shapes a paragraph's text in em and cuts it into units.

use std::ops::Range;

use boxproof_style::{ComputedStyle, TextWrapMode, VerticalAlign, WhiteSpaceCollapse};

use super::{Class, Item, ItemKind, Paragraph, Unit, has_edges};
use crate::tree::build::Builder;

/// Of the other space separators (CSS Text 3, section 4.1.3), Chromium lets only this one hang, unless a space is before it.
const IDEOGRAPHIC_SPACE: char = '\u{3000}';

impl Paragraph {
    pub(super) fn shape(&mut self, builder: &Builder, block: &ComputedStyle) {
        let mut next = Unit { item: 0, byte: 0, em: 0.0, separators: 0, letters: 0, class: Class::Solid };
        self.units.reserve(self.text.len() + 1);
        let mut run = None;
        // Chromium adds no word spacing to a space that is the very first character of a block that collapses spaces.
        let is_character = |item: &Item| item.kind == ItemKind::Open(false) || item.embeds;
        let spaces_first =
            matches!(block.white_space_collapse, WhiteSpaceCollapse::Preserve | WhiteSpaceCollapse::BreakSpaces)
                || self.items.iter().take_while(|item| item.bytes.is_empty()).any(is_character);
        for index in 0..self.items.len() {
            let item = &self.items[index];
            let style = &builder.node(item.source).style;
            let space = match (style.white_space_collapse, style.text_wrap_mode) {
                (WhiteSpaceCollapse::Collapse | WhiteSpaceCollapse::PreserveBreaks, _) => Class::Space,
                (WhiteSpaceCollapse::Preserve, TextWrapMode::Wrap) => Class::Hanging,
                _ => Class::Solid,
            };
            let wraps = style.text_wrap_mode == TextWrapMode::Wrap;
            let first = self.units.len() as u32;
            next.item = index as u32;
            if item.kind != ItemKind::Text {
                let class = match item.kind {
                    ItemKind::Tab => space,
                    ItemKind::Atomic | ItemKind::Bullet => Class::Solid,
                    _ => Class::Transparent,
                };
                self.units.push(Unit { byte: item.bytes.start as u32, class, ..next });
                self.items[index].units = first..first + 1;
                continue;
            }
            run.take_if(|(bytes, _): &mut (Range<usize>, _)| bytes.end <= item.bytes.start);
            let (bytes, shaped) = run.get_or_insert_with(|| {
                let bytes = item.bytes.start..self.run_end(builder, index);
                (bytes.clone(), item.font.shape(&self.text[bytes], item.level % 2 == 1))
            });
            for (offset, character) in self.text[item.bytes.clone()].char_indices() {
                let byte = item.bytes.start + offset;
                if offset == 0 || shaped.cluster_starts[byte - bytes.start] {
                    let class = match character {
                        ' ' => space,
                        IDEOGRAPHIC_SPACE if space != Class::Solid && wraps && !self.text[..byte].ends_with(' ') => {
                            Class::Hanging
                        }
                        _ => Class::Solid,
                    };
                    self.units.push(Unit { byte: byte as u32, class, ..next });

                    next.separators +=
                        u32::from((character == ' ' && (byte > 0 || spaces_first)) || character == '\u{a0}');
                    next.letters += u32::from(!is_invisible(character));
                }
                next.em += f64::from(shaped.advances[byte - bytes.start]);
            }
            let own = &self.units[first as usize..];
            let position =
                |byte: usize| first + own.partition_point(|unit| (unit.byte as usize) < bytes.start + byte) as u32;
            let fallbacks =
                shaped.fallbacks.iter().map(|(bytes, metrics)| (position(bytes.start)..position(bytes.end), *metrics));
            self.items[index].fallbacks = fallbacks.filter(|(units, _)| !units.is_empty()).collect();
            self.items[index].units = first..self.units.len() as u32;
        }
        self.units.push(Unit { item: self.items.len() as u32, byte: self.text.len() as u32, ..next });
    }

    /// Where the text that is shaped together with an item ends: kerning crosses the edges of plain inline boxes.
    fn run_end(&self, builder: &Builder, start: usize) -> usize {
        let style = |item: &Item| &builder.node(item.source).style;
        let first = &self.items[start];
        let continues = |item: &&Item| match item.kind {
            ItemKind::Text => {
                item.font.id() == first.font.id()
                    && item.level == first.level
                    && style(item).font_size == style(first).font_size
                    && style(item).letter_spacing == style(first).letter_spacing
            }
            ItemKind::Open(_) | ItemKind::Close(_) => {
                has_edges(style(item)) == (false, false) && style(item).vertical_align == VerticalAlign::Baseline
            }
            _ => false,
        };
        self.items[start..].iter().take_while(continues).last().map_or(first.bytes.end, |last| last.bytes.end)
    }
}

/// Format characters, which take no letter spacing.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}
