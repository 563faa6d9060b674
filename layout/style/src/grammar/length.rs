//! Lengths and their units.

use super::calc::{Quantity, quantity};
use super::{Context, PageFacts, Parsed, invalid, unless, valid_if};
use crate::ComputedStyle;
use crate::values::{Length, LineHeight, Linear};
use boxproof_text::Metrics;
use cssparser::{Parser, match_ignore_ascii_case};

/// The most operations and leaves in one length.
const MAX_TERMS: usize = 256;

/// One of a unit.
pub fn unit(name: &str, cx: &Context) -> Option<Length> {
    let vw = || Length::from(Linear { vw: 1.0, ..Linear::default() });
    let vh = || Length::from(Linear { vh: 1.0, ..Linear::default() });
    // Without a query container, container units are those of the window.
    let cqw = || cx.subject().containers[0].map_or_else(vw, |node| crate::Expr::Container(node, false).into());
    let cqh = || cx.subject().containers[1].map_or_else(vh, |node| crate::Expr::Container(node, true).into());
    let em = |style: &ComputedStyle| style.specified_font_size.length.clone();
    let measure = |style: &ComputedStyle, pick: fn(&Metrics) -> f32| {
        let of_page = |page: &PageFacts| *page.fonts.font(&style.font_spec()).metrics();
        em(style) * pick(&cx.subject().page.map_or_else(Metrics::of_default_font, of_page))
    };
    Some(match_ignore_ascii_case! { name,
        "px" => Length::Px(1.0),
        "em" => em(cx.subject().font),
        "rem" => em(cx.subject().root),
        "qem" if cx.user_agent => em(cx.subject().font),
        "pt" => Length::Px(96.0 / 72.0),
        "pc" => Length::Px(16.0),
        "in" => Length::Px(96.0),
        "cm" => Length::Px(96.0 / 2.54),
        "mm" => Length::Px(96.0 / 25.4),
        "q" => Length::Px(96.0 / 101.6),
        "ex" => measure(cx.subject().font, |metrics| metrics.x_height),
        "rex" => measure(cx.subject().root, |metrics| metrics.x_height),
        "ch" => measure(cx.subject().font, |metrics| metrics.zero_advance),
        "rch" => measure(cx.subject().root, |metrics| metrics.zero_advance),
        "cap" => measure(cx.subject().font, |metrics| metrics.cap_height),
        "rcap" => measure(cx.subject().root, |metrics| metrics.cap_height),
        "ic" => em(cx.subject().font),
        "ric" => em(cx.subject().root),
        "lh" => line_height(cx.subject().line, cx),
        "rlh" => line_height(cx.subject().root, cx),
        "vw" | "svw" | "lvw" | "dvw" | "vi" | "svi" | "lvi" | "dvi" => vw(),
        "vh" | "svh" | "lvh" | "dvh" | "vb" | "svb" | "lvb" | "dvb" => vh(),
        "vmin" | "svmin" | "lvmin" | "dvmin" => vw().min(vh()),
        "vmax" | "svmax" | "lvmax" | "dvmax" => vw().max(vh()),
        "cqw" | "cqi" => cqw(),
        "cqh" | "cqb" => cqh(),
        "cqmin" => cqw().min(cqh()),
        "cqmax" => cqw().max(cqh()),
        _ => return None,
    })
}

fn line_height(style: &ComputedStyle, cx: &Context) -> Length {
    match (&style.line_height, &style.font_size, cx.subject().page) {
        (LineHeight::Length(length), ..) => length.clone(),
        (LineHeight::Number(factor), size, _) => size.clone() * *factor,
        (LineHeight::Normal, Length::Px(size), Some(page)) => {
            let line = page.fonts.font(&style.font_spec()).metrics().rounded(*size);
            Length::Px(line.ascent + line.descent + line.line_gap)
        }
        (LineHeight::Normal, size, _) => cx.not_modelled(size.clone() * 1.15),
    }
}

/// Gives up on a length that has grown too large to evaluate.
pub fn within_limit(length: Length, cx: &Context) -> Length {
    if length.terms() > MAX_TERMS { cx.not_modelled(Length::ZERO) } else { length }
}

fn read(input: &mut Parser, cx: &Context) -> Parsed<(Length, bool)> {
    match quantity(input, cx)? {
        (Quantity::Length(length), literal) => Ok((length, literal)),
        (Quantity::Number(px), true) if px == 0.0 || cx.quirky => Ok((Length::Px(1.0) * px, true)),
        _ => invalid(),
    }
}

/// `<length-percentage>`.
pub fn signed(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    Ok(read(input, cx)?.0)
}

/// `<length-percentage [0,∞]>`.
pub fn extent(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    let negative = is_negative_literal(input);
    let (length, literal) = read(input, cx)?;
    valid_if(!negative, if literal || length.is_never_negative() { length } else { length.max(Length::ZERO) })
}

fn is_negative_literal(input: &mut Parser) -> bool {
    use cssparser::Token::{Dimension, Number, Percentage};
    let start = input.state();
    let negative = matches!(
        input.next(),
        Ok(Number { value, .. } | Dimension { value, .. } | Percentage { unit_value: value, .. }) if *value < 0.0
    );
    input.reset(&start);
    negative
}

/// `<length>`.
pub fn absolute(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    signed(input, cx).and_then(without_percent)
}

/// `<length [0,∞]>`.
pub fn distance(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    extent(input, cx).and_then(without_percent)
}

fn without_percent(length: Length) -> Parsed<Length> {
    valid_if(!length.has_percent(), length)
}

/// `<length-percentage> | auto`.
pub fn offset(input: &mut Parser, cx: &Context) -> Parsed<Option<Length>> {
    unless("auto", input, cx, signed)
}
