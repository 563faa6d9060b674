//! Gives each item its bidi level, cutting text where the level changes (CSS Writing Modes 3, section 2.4).

use boxproof_style::{ComputedStyle, Direction, UnicodeBidi};
use unicode_bidi::{BidiInfo, Level};

use super::{Item, ItemKind, Paragraph};
use crate::tree::build::Builder;

/// The control characters that stand for the start and the end of an inline box.
fn controls(style: &ComputedStyle) -> (&'static str, &'static str) {
    let pick = |ltr, rtl| if style.direction == Direction::Ltr { ltr } else { rtl };
    match style.unicode_bidi {
        UnicodeBidi::Normal => ("", ""),
        UnicodeBidi::Embed => (pick("\u{202a}", "\u{202b}"), "\u{202c}"),
        UnicodeBidi::BidiOverride => (pick("\u{202d}", "\u{202e}"), "\u{202c}"),
        UnicodeBidi::Isolate => (pick("\u{2066}", "\u{2067}"), "\u{2069}"),
        UnicodeBidi::IsolateOverride => (pick("\u{2068}\u{202d}", "\u{2068}\u{202e}"), "\u{202c}\u{2069}"),
        UnicodeBidi::Plaintext => ("\u{2068}", "\u{2069}"),
    }
}

impl Paragraph {
    pub(super) fn resolve_levels(&mut self, builder: &Builder, block: &ComputedStyle) {
        let style = |item: &Item| &*builder.node(item.source).style;
        let has_rtl_box = self.items.iter().any(|item| style(item).direction == Direction::Rtl);
        if block.direction == Direction::Ltr && !has_rtl_box && self.text.chars().all(|c| c < '\u{590}') {
            return;
        }
        let outer = if !block.unicode_bidi.overrides() {
            ""
        } else if block.direction == Direction::Ltr {
            "\u{202d}"
        } else {
            "\u{202e}"
        };
        let mut marked = outer.to_owned();
        let mut open = vec![outer];
        let mut starts = Vec::new();
        for item in &self.items {
            match item.kind {
                ItemKind::Open(_) => marked += *open.push_mut(controls(style(item)).0),
                ItemKind::Close(_) => drop(open.pop()),
                _ => {}
            }
            starts.push(marked.len());
            marked += &self.text[item.bytes.clone()];
            match item.kind {
                ItemKind::Close(_) => marked += controls(style(item)).1,
                // A forced break ends a bidi paragraph, and with it every embedding.
                ItemKind::LineBreak => marked.extend(open.iter().copied()),
                ItemKind::Float | ItemKind::Absolute => marked.push('\u{fffc}'),
                _ => {}
            }
        }
        let base = if block.direction == Direction::Ltr { Level::ltr() } else { Level::rtl() };
        let info = BidiInfo::new(&marked, (block.unicode_bidi != UnicodeBidi::Plaintext).then_some(base));
        if info.paragraphs.first().is_some_and(|first| first.level != base) {
            self.direction = if base.is_ltr() { Direction::Rtl } else { Direction::Ltr };
        }
        let base = u8::from(self.direction == Direction::Rtl);
        let level_at = |byte: usize| info.levels.get(byte).map_or(base, Level::number);
        for (item, start) in std::mem::take(&mut self.items).into_iter().zip(starts) {
            let mut from = 0;
            for to in (1..item.bytes.len()).filter(|&to| level_at(start + to) != level_at(start + to - 1)) {
                let (bytes, level) = (item.bytes.start + from..item.bytes.start + to, level_at(start + from));
                self.items.push(Item {
                    bytes,
                    level,
                    font: item.font.clone(),
                    units: 0..0,
                    fallbacks: Vec::new(),
                    ..item
                });
                from = to;
            }
            let level = match item.kind {
                ItemKind::LineBreak | ItemKind::Tab => base,
                ItemKind::Close(_) | ItemKind::WordBreak => self.items.last().map_or(base, |last| last.level),
                _ => level_at(start + from),
            };
            let (opening, closing) = controls(style(&item));
            let outer_level = match item.kind {
                _ if !closing.ends_with('\u{2069}') => None,
                ItemKind::Open(_) => Some(level_at(start - opening.len())),
                ItemKind::Close(_) => Some(level_at(start + closing.len() - 1)),
                _ => None,
            };
            self.items.push(Item { bytes: item.bytes.start + from..item.bytes.end, level, outer_level, ..item });
        }
        // The start of a box goes with what follows it.
        for index in (1..self.items.len()).rev() {
            if matches!(self.items[index - 1].kind, ItemKind::Open(_)) {
                self.items[index - 1].level = self.items[index].level;
            }
        }
        self.is_bidi = self.items.iter().any(|item| item.level != 0);
    }
}
