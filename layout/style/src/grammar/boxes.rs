//! The properties that generate, size, contain and clip boxes.

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::*;
use std::sync::Arc;

pub fn display(input: &mut Parser, cx: &Context) -> Parsed<Display> {
    use Display::*;
    let single = |input: &mut Parser| input.parse_entirely(|input| keyword(input, cx));
    if let Ok(display) = input.try_parse(single) {
        return Ok(display);
    }
    let mut words = Vec::new();
    while let Ok(word) = input.try_parse(Parser::expect_ident_cloned) {
        words.push(word.to_ascii_lowercase());
    }
    words.sort();
    Ok(match words.join(" ").as_str() {
        "flow" | "block flow" => Block,
        "flow inline" => Inline,
        "block flow-root" => FlowRoot,
        "flow-root inline" => InlineBlock,
        "block flex" => Flex,
        "flex inline" => InlineFlex,
        "block grid" => Grid,
        "grid inline" => InlineGrid,
        "block table" => Table,
        "inline table" => InlineTable,
        "block list-item" | "flow list-item" | "block flow list-item" => ListItem,
        "flow-root list-item" | "block flow-root list-item" => cx.not_modelled(ListItem),
        "block ruby" | "block math" => cx.not_modelled(Block),
        "inline list-item"
        | "flow inline list-item"
        | "flow-root inline list-item"
        | "ruby"
        | "inline ruby"
        | "ruby-text"
        | "math"
        | "inline math" => cx.not_modelled(Inline),
        _ => return invalid(),
    })
}

/// `float` and `clear`. Their logical values follow the direction of the containing block.
pub fn flow_side<T: Keyword>(input: &mut Parser, cx: &Context) -> Parsed<T> {
    let Some(start) = lookup(input, &[("inline-start", true), ("inline-end", false)]) else {
        return keyword(input, cx);
    };
    let left = start == (cx.subject().parent.direction == Direction::Ltr);
    keyword(&mut Parser::new(if left { "left" } else { "right" }), cx)
}

fn size_value(input: &mut Parser, cx: &Context) -> Parsed<Size> {
    const KEYWORDS: &[(&str, Size)] = &[
        ("min-content", Size::MinContent),
        ("max-content", Size::MaxContent),
        ("fit-content", Size::FitContent),
        ("stretch", Size::Stretch),
        ("-webkit-min-content", Size::MinContent),
        ("-webkit-max-content", Size::MaxContent),
        ("-webkit-fit-content", Size::FitContent),
        ("-webkit-fill-available", Size::Stretch),
    ];
    lookup(input, KEYWORDS).map_or_else(|| length::extent(input, cx).map(Size::Length), Ok)
}

pub fn size(input: &mut Parser, cx: &Context) -> Parsed<Size> {
    Ok(unless("auto", input, cx, size_value)?.unwrap_or(Size::Auto))
}

pub fn max_size(input: &mut Parser, cx: &Context) -> Parsed<Size> {
    Ok(unless("none", input, cx, size_value)?.unwrap_or(Size::Auto))
}

pub fn flex_basis(input: &mut Parser, cx: &Context) -> Parsed<Size> {
    Ok(unless("content", input, cx, size)?.unwrap_or(Size::Content))
}

pub fn flex(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let factors = |input: &mut Parser, cx: &Context| {
        Ok((number::non_negative(input, cx)?, optional(input, cx, number::non_negative).unwrap_or(1.0)))
    };
    let (mut shares, mut basis) = if eat(input, "none") { (Some((0.0, 0.0)), Some(Size::Auto)) } else { (None, None) };
    while fill(&mut shares, input, cx, factors) || fill(&mut basis, input, cx, flex_basis) {}
    valid_if(shares.is_some() || basis.is_some(), ())?;
    let (grow, shrink) = shares.unwrap_or((1.0, 1.0));
    let basis = basis.unwrap_or(Size::Length(Length::Percent(0.0)));
    Ok(vec![Value::FlexGrow(grow), Value::FlexShrink(shrink), Value::FlexBasis(basis)])
}

pub fn aspect_ratio(input: &mut Parser, cx: &Context) -> Parsed<AspectRatio> {
    let auto_first = eat(input, "auto");
    let given = optional(input, cx, number::ratio);
    let ratio = given.filter(|(width, height)| *width > 0.0 && *height > 0.0);
    let auto = auto_first || eat(input, "auto") || ratio.is_none();
    valid_if(auto_first || given.is_some(), AspectRatio { auto, ratio })
}

pub fn border_width(input: &mut Parser, cx: &Context) -> Parsed<Length> {
    let named = lookup(input, &[("thin", 1.0), ("medium", 3.0), ("thick", 5.0)]);
    named.map_or_else(|| length::distance(input, cx), |px| Ok(Length::Px(px)))
}

pub fn gap(input: &mut Parser, cx: &Context) -> Parsed<Option<Length>> {
    unless("normal", input, cx, length::extent)
}

pub fn column_width(input: &mut Parser, cx: &Context) -> Parsed<Option<Length>> {
    unless("auto", input, cx, length::distance)
}

pub fn columns(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let (mut count, mut width) = (None, None);
    let mut part = |input: &mut Parser| {
        eat(input, "auto")
            || fill(&mut count, input, cx, number::count)
            || fill(&mut width, input, cx, length::distance)
    };
    valid_if(part(input), ())?;
    part(input);
    Ok(vec![Value::ColumnCount(count), Value::ColumnWidth(width)])
}

/// The `page-break-*` properties, whose `always` means a page and not a column.
pub fn page_break(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    legacy_break(input, cx, longhands[0], "page")
}

pub fn column_break(input: &mut Parser, cx: &Context, longhands: &[Longhand]) -> Parsed<Vec<Value>> {
    legacy_break(input, cx, longhands[0], "column")
}

fn legacy_break(input: &mut Parser, cx: &Context, longhand: Longhand, always: &str) -> Parsed<Vec<Value>> {
    Ok(vec![if eat(input, "always") {
        longhand.parse(&mut Parser::new(always), cx)
    } else {
        longhand.parse(input, cx)
    }?])
}

pub fn zoom(input: &mut Parser, cx: &Context) -> Parsed<f32> {
    let factor = unless("normal", input, cx, number::factor)?.unwrap_or(1.0);
    valid_if(factor >= 0.0, if factor == 0.0 { 1.0 } else { factor })
}

pub fn gutter(input: &mut Parser, cx: &Context) -> Parsed<ScrollbarGutter> {
    let both_first = eat(input, "both-edges");
    let gutter = keyword(input, cx)?;
    if both_first || eat(input, "both-edges") {
        return valid_if(gutter == ScrollbarGutter::Stable, ScrollbarGutter::StableBothEdges);
    }
    Ok(gutter)
}

pub fn appearance(input: &mut Parser, cx: &Context) -> Parsed<Appearance> {
    if eat_any(input, "base-select slider-vertical") {
        Ok(cx.not_modelled(Appearance::Auto))
    } else {
        keyword(input, cx)
    }
}

pub fn contain(input: &mut Parser, cx: &Context) -> Parsed<Contain> {
    let word = |input: &mut Parser, _: &Context| custom_name(input, "");
    let words = list_unless("none", input, cx, word)?;
    let allowed = if words.len() == 1 { "strict content" } else { "" };
    let known = |word: &Name| is_among(word, allowed) || is_among(word, "size inline-size layout style paint");
    let has = |names: &str| words.iter().any(|word| is_among(word, names));
    let contain = Contain {
        inline_size: has("size inline-size strict"),
        block_size: has("size strict"),
        layout: has("layout strict content"),
        style: has("style strict content"),
        paint: has("paint strict content"),
    };
    valid_if(words.iter().all(known), contain)
}

pub fn intrinsic_size(input: &mut Parser, cx: &Context) -> Parsed<Option<Length>> {
    eat(input, "auto");
    unless("none", input, cx, length::distance)
}

pub fn container_names(input: &mut Parser, cx: &Context) -> Parsed<List<Name>> {
    list_unless("none", input, cx, |input: &mut Parser, _: &Context| custom_name(input, "none not and or"))
}

pub fn container(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let names = Value::ContainerName(container_names(input, cx)?);
    Ok(if eat_slash(input) { vec![names, Value::ContainerType(keyword(input, cx)?)] } else { vec![names] })
}

/// Whether a filter list is not `none`.
pub fn has_functions(input: &mut Parser, cx: &Context) -> Parsed<bool> {
    const FILTERS: &str = "blur brightness contrast drop-shadow grayscale hue-rotate invert opacity saturate sepia";
    let filter = |input: &mut Parser, _: &Context| match input.try_parse(Parser::expect_url) {
        Ok(_) => Ok(()),
        Err(_) => function(input, |name, input| valid_if(is_among(name, FILTERS), rest(input)).map(drop)),
    };
    Ok(!list_unless("none", input, cx, filter)?.is_empty())
}

pub fn blends(input: &mut Parser, _: &Context) -> Parsed<bool> {
    Ok(!input.expect_ident()?.eq_ignore_ascii_case("normal"))
}

pub fn will_change(input: &mut Parser, cx: &Context) -> Parsed<WillChange> {
    let names = comma_list(input, cx, |input: &mut Parser, _: &Context| custom_name(input, "none all will-change"))?;
    let has = |properties| names.iter().any(|name| is_among(name.trim_start_matches("-webkit-"), properties));
    let transform = has("transform translate rotate scale perspective transform-style offset-path contain");
    let filter = has("filter backdrop-filter");
    let layered = has("opacity position z-index isolation mix-blend-mode clip-path mask mask-image");
    Ok(WillChange {
        stacking_context: transform || filter || layered,
        contains_absolute: has("position"),
        transform,
        filter,
    })
}

pub fn clip(input: &mut Parser, cx: &Context) -> Parsed<Option<Arc<Sides<Option<Length>>>>> {
    if eat(input, "auto") {
        return Ok(None);
    }
    function(input, |name, input| {
        let side = |input: &mut Parser| unless("auto", input, cx, length::absolute);
        let top = side(input)?;
        let commas = eat_comma(input);
        let right = side(input)?;
        let mut next = || valid_if(commas == eat_comma(input), ()).and_then(|()| side(input));
        valid_if(name == "rect", Some(Arc::new(Sides { top, right, bottom: next()?, left: next()? })))
    })
}

pub fn clip_path(input: &mut Parser, cx: &Context) -> Parsed<ClipPath> {
    const BOXES: &str = "margin-box border-box padding-box content-box fill-box stroke-box view-box";
    if eat(input, "none") {
        return Ok(ClipPath::None);
    }
    let boxed = eat_any(input, BOXES);
    if input.try_parse(Parser::expect_url).is_ok() || (boxed && input.is_exhausted()) {
        return Ok(ClipPath::Shape);
    }
    let shape = function(input, |name, input| {
        let insets = if name == "inset" { Some(four_sides(&one_or_more(input, cx, length::signed)?)?) } else { None };
        rest(input);
        valid_if(is_among(name, "inset circle ellipse polygon path rect xywh shape"), insets)
    })?;
    Ok(match (shape, boxed || eat_any(input, BOXES)) {
        (Some([top, right, bottom, left]), false) => ClipPath::Inset(Arc::new(Sides { top, right, bottom, left })),
        _ => ClipPath::Shape,
    })
}
