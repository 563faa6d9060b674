//! The inline content of one block container, prepared once for every font size and width.
//!
//! White space is collapsed, bidi levels are resolved, text is shaped in em, and the places where a line may end
//! are listed. A position in a paragraph is the index of a [`Unit`].

mod bidi;
mod breaks;
mod collect;
mod ink;
mod shape;

use std::ops::Range;
use std::sync::OnceLock;

use boxproof_style::{ComputedStyle, Direction};
use boxproof_text::{Font, Metrics};

use super::BoxId;
use super::build::Builder;

/// One step of a walk through inline content. The flag is false where a block has cut an inline box, which has no
/// margin, border or padding there.
#[derive(Clone, Copy, Debug)]
pub(super) enum Token {
    Open(BoxId, bool),
    Close(BoxId, bool),
    Leaf(BoxId),
    Block(BoxId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    /// Text in one font and direction.
    Text,
    Tab,
    /// The start of an inline box, with or without its edge.
    Open(bool),
    Close(bool),
    Atomic,
    Bullet,
    Float,
    Absolute,
    /// `<br>`, or a preserved line feed.
    LineBreak,
    /// `<wbr>`.
    WordBreak,
}

pub(crate) struct Item {
    pub kind: ItemKind,
    pub source: BoxId,
    /// The inline box that it is in, or the container. The start and end of an inline box are in that box.
    pub parent: BoxId,
    /// The font of `source`.
    pub font: Font,
    /// Its part of the paragraph's text.
    pub bytes: Range<usize>,
    /// Its units: one for each cluster of text, and one for anything else.
    pub units: Range<u32>,
    /// Whether the `white-space` of `parent` lets lines wrap.
    pub wraps: bool,
    /// Whether it is an end of a box with `unicode-bidi`, where Chromium has a control character.
    pub embeds: bool,
    /// The bidi level.
    pub level: u8,
    /// For an end of a box that isolates its text: the level of the box as a whole.
    pub outer_level: Option<u8>,
    /// The other fonts that set some of its units.
    pub fallbacks: Vec<(Range<u32>, Metrics)>,
}

impl Item {
    /// Whether it is an end of an inline box, of the given style, that has a margin, border or padding there.
    pub fn has_edge(&self, style: &ComputedStyle) -> bool {
        let is_ltr = style.direction == Direction::Ltr;
        match self.kind {
            ItemKind::Open(true) | ItemKind::Close(true) => {
                let (left, right) = has_edges(style);
                if (self.kind == ItemKind::Open(true)) == is_ltr { left } else { right }
            }
            _ => false,
        }
    }
}

/// How a unit behaves at the end of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// It makes the line exist, and stays.
    Solid,
    /// A collapsible space: it is removed.
    Space,
    /// A preserved or an ideographic space in text that wraps: it stays, but need not fit.
    Hanging,
    /// It takes no part in the text: the edge of an inline box, or a box out of flow.
    Transparent,
}

pub(crate) struct Unit {
    pub item: u32,
    pub byte: u32,
    /// The advance of all text before it, in em.
    pub em: f64,
    /// How many word separators come before it.
    pub separators: u32,
    /// How many units that take letter spacing come before it.
    pub letters: u32,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BreakKind {
    Soft,
    /// After a soft hyphen, which shows if the line ends here.
    Hyphen,
    Forced,
    /// The end of the paragraph.
    End,
}

/// A place where a line may end.
#[derive(Clone, Debug)]
pub(crate) struct Break {
    /// The unit that would start the next line.
    pub at: u32,
    /// The spaces that would be removed or hang.
    pub trailing: Range<u32>,
    pub kind: BreakKind,
}

pub(crate) struct Paragraph {
    /// The text after white-space processing, with U+FFFC for each atomic inline.
    text: String,
    pub items: Vec<Item>,
    /// With one more at the end, so that every position has one.
    pub units: Vec<Unit>,
    pub breaks: Vec<Break>,
    /// The container's font.
    pub font: Font,
    pub direction: Direction,
    /// Whether `text-indent` applies to its first line.
    pub indented: bool,
    /// Whether it has a line that takes up height.
    pub has_content: bool,
    /// Whether some item has a level other than zero.
    pub is_bidi: bool,
    /// The box that holds its twin in the style of `::first-line`.
    pub first_line: Option<BoxId>,
    pub(super) tokens: Vec<Token>,
    ink: OnceLock<ink::UnitInk>,
}

impl Paragraph {
    pub(super) fn new(builder: &Builder, container: BoxId, tokens: Vec<Token>, indented: bool) -> Paragraph {
        let style = &builder.node(container).style;
        let mut paragraph = Paragraph {
            text: String::new(),
            items: Vec::new(),
            units: Vec::new(),
            breaks: Vec::new(),
            font: builder.font(style),
            direction: style.direction,
            indented,
            has_content: false,
            is_bidi: false,
            first_line: None,
            tokens: Vec::new(),
            ink: OnceLock::new(),
        };
        paragraph.collect(builder, container, &tokens);
        paragraph.tokens = tokens;
        paragraph.resolve_levels(builder, style);
        paragraph.shape(builder, style);
        paragraph.find_breaks(builder, container);
        paragraph
    }

    pub fn slice(&self, units: Range<u32>) -> &str {
        &self.text[self.unit(units.start).byte as usize..self.unit(units.end).byte as usize]
    }

    pub fn unit(&self, position: u32) -> &Unit {
        &self.units[position as usize]
    }

    pub fn item_at(&self, position: u32) -> &Item {
        &self.items[self.unit(position).item as usize]
    }

    /// The position that corresponds to one in a twin, whose items are the same but whose clusters may differ.
    pub fn position_of(&self, twin: &Paragraph, position: u32) -> u32 {
        let index = twin.unit(position).item as usize;
        let (Some(theirs), Some(own)) = (twin.items.get(index), self.items.get(index)) else { return self.end() };
        let before = twin.slice(theirs.units.start..position).chars().count();
        let byte = self.text[own.bytes.clone()]
            .char_indices()
            .nth(before)
            .map_or(own.bytes.end, |(byte, _)| own.bytes.start + byte);
        own.units.clone().find(|&unit| self.unit(unit).byte as usize >= byte).unwrap_or(own.units.end)
    }

    /// The direction in which an absolutely positioned item of this style extends from its static position.
    pub fn direction_of(&self, item: usize, style: &ComputedStyle) -> Direction {
        match self.items[item].level % 2 {
            _ if !style.original_display.is_inline_level() => self.direction,
            0 => Direction::Ltr,
            _ => Direction::Rtl,
        }
    }

    /// The position after the last unit.
    pub fn end(&self) -> u32 {
        self.units.len() as u32 - 1
    }

    /// The indices of the items that have a unit in a range that is not empty.
    pub fn items_in(&self, units: &Range<u32>) -> Range<usize> {
        self.unit(units.start).item as usize..self.unit(units.end - 1).item as usize + 1
    }
}

/// Whether an inline box has a margin, border or padding on the left and on the right.
pub(super) fn has_edges(style: &ComputedStyle) -> (bool, bool) {
    let any = |margin: &Option<boxproof_style::Length>, lengths: [&boxproof_style::Length; 2]| {
        margin.iter().chain(lengths).any(|length| !length.is_zero())
    };
    (
        any(&style.margin.left, [&style.border_width.left, &style.padding.left]),
        any(&style.margin.right, [&style.border_width.right, &style.padding.right]),
    )
}
