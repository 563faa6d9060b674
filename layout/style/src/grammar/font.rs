//! The font properties.

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::*;
use cssparser::Token;

pub fn family(input: &mut Parser, cx: &Context) -> Parsed<FontFamily> {
    const GENERIC: &[(&str, FontFamily)] = &[
        ("serif", FontFamily::Serif),
        ("sans-serif", FontFamily::SansSerif),
        ("monospace", FontFamily::Monospace),
        ("cursive", FontFamily::Cursive),
        ("fantasy", FontFamily::Fantasy),
        ("system-ui", FontFamily::SystemUi),
    ];
    if let Some(family) = lookup(input, GENERIC).or_else(|| optional(input, cx, string).map(FontFamily::Named)) {
        return Ok(family);
    }
    let word = |input: &mut Parser, _: &Context| Ok(input.expect_ident()?.to_string());
    let name = one_or_more(input, cx, word)?.join(" ");
    valid_if(!is_among(&name, RESERVED_NAMES), FontFamily::Named(name.into()))
}

pub fn families(input: &mut Parser, cx: &Context) -> Parsed<List<FontFamily>> {
    comma_list(input, cx, family)
}

pub fn weight(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    if let Some(bolder) = lookup(input, &[("bolder", true), ("lighter", false)]) {
        return Ok(match (bolder, cx.subject().parent.font_weight) {
            (true, ..350.0) | (false, 550.0..750.0) => 400.0,
            (true, ..550.0) | (false, 750.0..) => 700.0,
            (true, inherited) => inherited.max(900.0),
            (false, inherited) => inherited.min(100.0),
        });
    }
    lookup(input, &[("normal", 400.0), ("bold", 700.0)]).map_or_else(|| number::in_range(input, cx, 1.0, 1000.0), Ok)
}

pub fn style(input: &mut Parser, cx: &Context) -> Parsed<FontStyle> {
    if !eat(input, "oblique") {
        return keyword(input, cx);
    }
    let slanted = optional(input, cx, number::angle).is_none_or(|degrees| degrees >= 14.0);
    Ok(if slanted { FontStyle::Italic } else { FontStyle::Normal })
}

const STRETCHES: &[(&str, f32)] = &[
    ("ultra-condensed", 50.0),
    ("extra-condensed", 62.5),
    ("condensed", 75.0),
    ("semi-condensed", 87.5),
    ("normal", 100.0),
    ("semi-expanded", 112.5),
    ("expanded", 125.0),
    ("extra-expanded", 150.0),
    ("ultra-expanded", 200.0),
];

pub fn stretch(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    let percent = lookup(input, STRETCHES).map_or_else(|| number::percentage(input, cx), Ok)?;
    valid_if(percent >= 0.0, percent)
}

pub fn size(input: &mut Parser, cx: &Context) -> Parsed<SpecifiedFontSize> {
    const STEPS: [&str; 8] =
        ["xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large -webkit-xxx-large"];
    if let Some(step) = (0..8).find(|&step| eat_any(input, STEPS[usize::from(step)])) {
        return Ok(SpecifiedFontSize::keyword(step, false, false));
    }
    let start = input.state();
    let relative = match input.next()? {
        Token::Percentage { .. } | Token::Ident(_) => true,
        Token::Dimension { unit, .. } => is_among(unit, "em ex ch cap ic lh"),
        _ => false,
    };
    input.reset(&start);
    let step = lookup(input, &[("larger", 120.0), ("smaller", 100.0 / 1.2)]).map(Length::Percent);
    let mut length = step.map_or_else(|| length::extent(input, cx), Ok)?;
    if length.has_percent() {
        length = length::within_limit(length.of(&cx.subject().parent.specified_font_size.length), cx);
    }
    let follows_default = relative && cx.subject().parent.specified_font_size.origin != SizeOrigin::Absolute;
    Ok(SpecifiedFontSize { length, origin: if follows_default { SizeOrigin::Relative } else { SizeOrigin::Absolute } })
}

pub fn line_height(input: &mut Parser, cx: &Context) -> Parsed<LineHeight> {
    if eat(input, "normal") {
        return Ok(LineHeight::Normal);
    }
    if let Some(factor) = optional(input, cx, number::non_negative) {
        return Ok(LineHeight::Number(factor));
    }
    Ok(LineHeight::Length(match length::extent(input, cx)? {
        // Chromium drops the fraction of a plain percentage.
        Length::Percent(percent) => cx.subject().style.font_size.clone() * ((percent + 1e-3).trunc() / 100.0),
        length if length.has_percent() => length.of(&cx.subject().style.font_size),
        length => length,
    }))
}

pub fn caps(input: &mut Parser, cx: &Context) -> Parsed<FontVariantCaps> {
    let unmodelled = eat_any(input, "petite-caps all-petite-caps unicase titling-caps");
    if unmodelled { Ok(cx.not_modelled(FontVariantCaps::SmallCaps)) } else { keyword(input, cx) }
}

/// Whether `text-rendering` is `optimizeSpeed`, which turns ligatures off.
pub fn optimizes_speed(input: &mut Parser, _: &Context) -> Parsed<bool> {
    let speed = eat(input, "optimizespeed");
    valid_if(speed || eat_any(input, "auto optimizelegibility geometricprecision"), speed)
}

/// Keywords, each with the features that it turns on, or off after a `-`.
type Variants = &'static [(&'static str, &'static str)];

const LIGATURES: Variants = &[
    ("none", "-liga -clig -calt"),
    ("common-ligatures", "liga clig"),
    ("no-common-ligatures", "-liga -clig"),
    ("discretionary-ligatures", "dlig"),
    ("no-discretionary-ligatures", "-dlig"),
    ("historical-ligatures", "hlig"),
    ("no-historical-ligatures", "-hlig"),
    ("contextual", "calt"),
    ("no-contextual", "-calt"),
];

const NUMERIC: Variants = &[
    ("lining-nums", "lnum"),
    ("oldstyle-nums", "onum"),
    ("proportional-nums", "pnum"),
    ("tabular-nums", "tnum"),
    ("diagonal-fractions", "frac"),
    ("stacked-fractions", "afrc"),
    ("ordinal", "ordn"),
    ("slashed-zero", "zero"),
];

const EAST_ASIAN: Variants = &[
    ("jis78", "jp78"),
    ("jis83", "jp83"),
    ("jis90", "jp90"),
    ("jis04", "jp04"),
    ("simplified", "smpl"),
    ("traditional", "trad"),
    ("full-width", "fwid"),
    ("proportional-width", "pwid"),
    ("ruby", "ruby"),
];

fn eat_variants(input: &mut Parser, table: Variants, settings: &mut Vec<FontSetting>) -> bool {
    let setting = |feature: &str| Some((*feature.as_bytes().last_chunk()?, f32::from(!feature.starts_with('-'))));
    lookup(input, table).map(|features| settings.extend(features.split(' ').filter_map(setting))).is_some()
}

fn variants(input: &mut Parser, table: Variants) -> Parsed<List<FontSetting>> {
    let mut settings = Vec::new();
    while eat_variants(input, table, &mut settings) {}
    valid_if(!settings.is_empty() || eat(input, "normal"), settings.into())
}

pub fn ligatures(input: &mut Parser, _: &Context) -> Parsed<List<FontSetting>> {
    variants(input, LIGATURES)
}

pub fn numeric(input: &mut Parser, _: &Context) -> Parsed<List<FontSetting>> {
    variants(input, NUMERIC)
}

pub fn east_asian(input: &mut Parser, _: &Context) -> Parsed<List<FontSetting>> {
    variants(input, EAST_ASIAN)
}

pub fn variant(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let (mut capitals, mut ligatures, mut numeric, mut east_asian) = (None, Vec::new(), Vec::new(), Vec::new());
    while fill(&mut capitals, input, cx, caps)
        || eat_variants(input, LIGATURES, &mut ligatures)
        || eat_variants(input, NUMERIC, &mut numeric)
        || eat_variants(input, EAST_ASIAN, &mut east_asian)
        || (eat_any(input, "sub super historical-forms text emoji unicode") && cx.not_modelled(true))
    {}
    Ok(vec![
        Value::FontVariantCaps(capitals.unwrap_or(FontVariantCaps::Normal)),
        Value::FontVariantLigatures(ligatures.into()),
        Value::FontVariantNumeric(numeric.into()),
        Value::FontVariantEastAsian(east_asian.into()),
    ])
}

fn settings(input: &mut Parser, cx: &Context, value: impl Grammar<f32>) -> Parsed<List<FontSetting>> {
    let setting = |input: &mut Parser, cx: &Context| {
        Ok((required(input.expect_string()?.as_bytes().try_into().ok())?, value(input, cx)?))
    };
    if eat(input, "normal") { Ok(List::default()) } else { comma_list(input, cx, setting) }
}

pub fn features(input: &mut Parser, cx: &Context) -> Parsed<List<FontSetting>> {
    settings(input, cx, |input: &mut Parser, cx: &Context| {
        let switch = lookup(input, &[("on", 1.0), ("off", 0.0)]);
        Ok(switch.or_else(|| optional(input, cx, number::non_negative)).unwrap_or(1.0))
    })
}

pub fn variations(input: &mut Parser, cx: &Context) -> Parsed<List<FontSetting>> {
    settings(input, cx, number::number)
}

/// Chromium's system fonts are Arial at the default size, or two points less for controls.
fn system_font(input: &mut Parser) -> Option<Vec<Value>> {
    let control = eat_any(input, "-webkit-small-control -webkit-mini-control -webkit-control");
    (control || eat_any(input, "caption icon menu message-box small-caption status-bar")).then(|| {
        let length = Linear { px: if control { -8.0 / 3.0 } else { 0.0 }, font: 1.0, ..Linear::default() }.into();
        let size = Value::FontSize(SpecifiedFontSize { length, origin: SizeOrigin::Absolute });
        vec![size, Value::FontFamily([FontFamily::Named("Arial".into())].into())]
    })
}

pub fn shorthand(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    if let Some(values) = system_font(input) {
        return Ok(values);
    }
    let (mut slant, mut capitals, mut boldness, mut width) = (None, None, None, None);
    let small_caps = |input: &mut Parser, _: &Context| valid_if(eat(input, "small-caps"), FontVariantCaps::SmallCaps);
    for _ in 0..4 {
        let _found = eat(input, "normal")
            || fill(&mut slant, input, cx, style)
            || fill(&mut capitals, input, cx, small_caps)
            || fill(&mut boldness, input, cx, weight)
            || fill(&mut width, input, cx, |input: &mut Parser, _: &Context| required(lookup(input, STRETCHES)));
    }
    let values = [
        slant.map(Value::FontStyle),
        capitals.map(Value::FontVariantCaps),
        boldness.map(Value::FontWeight),
        width.map(Value::FontStretch),
        Some(Value::FontSize(size(input, cx)?)),
        if eat_slash(input) { Some(Value::LineHeight(line_height(input, cx)?)) } else { None },
        Some(Value::FontFamily(families(input, cx)?)),
    ];
    Ok(values.into_iter().flatten().collect())
}
