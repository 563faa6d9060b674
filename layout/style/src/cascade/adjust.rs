//! Where computed values constrain each other, and which properties apply to pseudo-elements.

use super::Inputs;
use super::order::Slot;
use crate::values::*;
use crate::{ComputedStyle, Dom, Longhand, NodeId, Pseudo};

/// What about an element, other than its rules, changes its computed values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Ordinary,
    /// `display: contents` hides it, like the kinds that follow.
    Replaced,
    /// A checkbox or radio button.
    Toggle,
    DropDown,
}

impl Kind {
    pub fn of(dom: &Dom, node: NodeId) -> Self {
        let Some(element) = dom.element(node) else { return Self::Ordinary };
        match element.tag() {
            "input" if dom.is_input(node, "checkbox radio") => Self::Toggle,
            "select" if !dom.has(node, "multiple") && element.integer::<u32>("size").is_none_or(|size| size <= 1) => {
                Self::DropDown
            }
            "audio" | "br" | "canvas" | "embed" | "iframe" | "img" | "input" | "math" | "meter" | "object"
            | "progress" | "select" | "svg" | "textarea" | "video" | "wbr" => Self::Replaced,
            _ => Self::Ordinary,
        }
    }
}

/// A control that keeps its native look ignores some of the page's values.
fn keep_native_look(style: &mut ComputedStyle, kind: Kind) {
    match (kind, style.appearance) {
        (_, Appearance::None) => {}
        (Kind::Toggle, _) => {
            (style.padding, style.border_style) = (Sides::all(Length::ZERO), Sides::all(BorderStyle::None))
        }
        (Kind::DropDown, _) => style.line_height = LineHeight::Normal,
        _ => {}
    }
}

/// CSS Pseudo-Elements 4 allows each of these pseudo-elements only some properties.
pub fn applies(slot: Slot, pseudo: Option<Pseudo>) -> bool {
    use Longhand::*;
    let Some(pseudo @ (Pseudo::FirstLine | Pseudo::FirstLetter | Pseudo::Marker)) = pseudo else { return true };
    let Some(longhand) = slot.longhand() else {
        return matches!(slot.describe(), ("initial-letter", _) | (_, true));
    };
    let within = |first, last| (first..=last).contains(&longhand);
    let text = (within(Color, TextRendering) && longhand != Zoom)
        || matches!(longhand, LetterSpacing | WordSpacing | TextTransform | TextShadow | TextFillColor);
    let inline = matches!(longhand, VerticalAlign | Opacity | Visibility | TextDecorationLine)
        || within(BackgroundColor, BackgroundAttachment);
    text || match pseudo {
        Pseudo::Marker => within(TextAlign, TabSize) || matches!(longhand, Content | Direction | UnicodeBidi),
        Pseudo::FirstLine => inline,
        _ => inline || longhand == Float || within(MarginTop, PaddingLeft) || within(BorderTopWidth, BorderLeftColor),
    }
}

pub fn finish(style: &mut ComputedStyle, inputs: &Inputs, is_root: bool, is_item: bool) {
    let is_item = is_item && matches!(inputs.pseudo, None | Some(Pseudo::Before | Pseudo::After));
    if style.display == Display::Contents && (is_root || inputs.kind != Kind::Ordinary) {
        style.display = if is_root { Display::Block } else { Display::None };
    }
    style.original_display = if is_item { style.display.blockified() } else { style.display };
    if style.position.is_out_of_flow() || is_item {
        style.float = Float::None;
    }
    if is_root || is_item || style.position.is_out_of_flow() || style.float != Float::None {
        style.display = style.display.blockified();
    }
    let legacy_alignment =
        matches!(style.text_align, TextAlign::WebkitLeft | TextAlign::WebkitCenter | TextAlign::WebkitRight);
    if matches!(style.display, Display::Table | Display::InlineTable) {
        if legacy_alignment {
            style.text_align = TextAlign::Start;
        }
        // Tables clip, but do not scroll.
        if [style.overflow_x, style.overflow_y].iter().any(|it| matches!(it, Overflow::Auto | Overflow::Scroll)) {
            (style.overflow_x, style.overflow_y) = (Overflow::Visible, Overflow::Visible);
        }
    }
    if style.overflow_x.is_scrollable() || style.overflow_y.is_scrollable() {
        for overflow in [&mut style.overflow_x, &mut style.overflow_y] {
            *overflow = match *overflow {
                Overflow::Visible => Overflow::Auto,
                Overflow::Clip => Overflow::Hidden,
                scrollable => scrollable,
            };
        }
    }
    keep_native_look(style, inputs.kind);
    let Sides { top, right, bottom, left } = &mut style.border_width;
    for (width, line) in [top, right, bottom, left].into_iter().zip(style.border_style.each()) {
        if matches!(line, BorderStyle::None | BorderStyle::Hidden) {
            *width = Length::ZERO;
        }
    }
}
