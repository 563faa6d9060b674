//! The properties of lines and their text.

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::*;

pub fn vertical_align(input: &mut Parser, cx: &Context) -> Parsed<VerticalAlign> {
    const KEYWORDS: &[(&str, VerticalAlign)] = &[
        ("baseline", VerticalAlign::Baseline),
        ("sub", VerticalAlign::Sub),
        ("super", VerticalAlign::Super),
        ("text-top", VerticalAlign::TextTop),
        ("text-bottom", VerticalAlign::TextBottom),
        ("middle", VerticalAlign::Middle),
        ("-webkit-baseline-middle", VerticalAlign::BaselineMiddle),
        ("top", VerticalAlign::Top),
        ("bottom", VerticalAlign::Bottom),
    ];
    lookup(input, KEYWORDS).map_or_else(|| length::signed(input, cx).map(VerticalAlign::Length), Ok)
}

pub fn align(input: &mut Parser, cx: &Context) -> Parsed<TextAlign> {
    if eat_any(input, "match-parent -webkit-match-parent") {
        let parent = cx.subject().parent;
        return Ok(match (parent.text_align, parent.direction) {
            (TextAlign::Start, Direction::Ltr) | (TextAlign::End, Direction::Rtl) => TextAlign::Left,
            (TextAlign::Start, Direction::Rtl) | (TextAlign::End, Direction::Ltr) => TextAlign::Right,
            (other, _) => other,
        });
    }
    if cx.user_agent && eat(input, "center-unless-inherited") {
        let inherited = cx.subject().parent.text_align;
        return Ok(if inherited == TextAlign::Start { TextAlign::Center } else { inherited });
    }
    keyword(input, cx)
}

pub fn indent(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    let skip_modifiers = |input: &mut Parser| {
        while eat_any(input, "hanging each-line") {
            cx.not_modelled(());
        }
    };
    skip_modifiers(input);
    length::signed(input, cx).inspect(|_| skip_modifiers(input))
}

pub fn transform(input: &mut Parser, cx: &Context) -> Parsed<TextTransform> {
    let unmodelled = eat_any(input, "math-auto full-width full-size-kana");
    if unmodelled { Ok(cx.not_modelled(TextTransform::None)) } else { keyword(input, cx) }
}

pub fn spacing(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    let spacing = unless("normal", input, cx, length::signed)?.unwrap_or(Length::ZERO);
    // A percentage is inherited as such, and follows the font size of each descendant.
    Ok(if spacing.is_zero() {
        Length::ZERO
    } else if spacing.has_percent() {
        cx.not_modelled(spacing.of(&cx.subject().style.font_size))
    } else {
        spacing
    })
}

pub fn wrap_style(input: &mut Parser, cx: &Context) -> Parsed<TextWrapStyle> {
    let style = keyword(input, cx)?;
    Ok(if style == TextWrapStyle::Pretty { cx.not_modelled(style) } else { style })
}

pub fn word_break(input: &mut Parser, cx: &Context) -> Parsed<WordBreak> {
    if eat(input, "auto-phrase") { Ok(cx.not_modelled(WordBreak::Normal)) } else { keyword(input, cx) }
}

pub fn tab_size(input: &mut Parser, cx: &Context) -> Parsed<TabSize> {
    let spaces = optional(input, cx, number::non_negative).map(TabSize::Spaces);
    spaces.map_or_else(|| length::distance(input, cx).map(TabSize::Length), Ok)
}

pub fn white_space(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    use {TextWrapMode::*, WhiteSpaceCollapse::*};
    let keywords = [
        ("normal", (Collapse, Wrap)),
        ("pre", (Preserve, Nowrap)),
        ("pre-wrap", (Preserve, Wrap)),
        ("pre-line", (PreserveBreaks, Wrap)),
    ];
    match lookup(input, &keywords) {
        Some((collapse, wrap)) => Ok(vec![Value::WhiteSpaceCollapse(collapse), Value::TextWrapMode(wrap)]),
        None => super::combinators::any_order(input, cx, longhands),
    }
}

pub fn shadows(input: &mut Parser, cx: &Context) -> Parsed<List<Color>> {
    let shadow = |input: &mut Parser, cx: &Context| {
        let before = optional(input, cx, color::color);
        let lengths = one_or_more(input, cx, length::absolute)?;
        let color = before.or_else(|| optional(input, cx, color::color)).unwrap_or_else(|| cx.subject().style.color);
        valid_if(matches!(lengths.len(), 2 | 3), color)
    };
    if eat(input, "none") { Ok(List::default()) } else { comma_list(input, cx, shadow) }
}

/// Whether a `text-decoration` has an underline; the rest of it does not matter here.
pub fn underline(input: &mut Parser, _: &Context) -> Parsed<bool> {
    Ok(rest(input).split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case("underline")))
}
