//! `content`, counters, quotes and list markers.

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::*;

/// The counter styles that Chromium predefines, beyond those of [`ListStyleType`].
const OTHER_STYLES: &str = "arabic-indic bengali cambodian cjk-decimal cjk-earthly-branch cjk-heavenly-stem \
    cjk-ideographic devanagari ethiopic-halehame ethiopic-halehame-am ethiopic-halehame-ti-er ethiopic-halehame-ti-et \
    ethiopic-numeric gujarati gurmukhi hangul hangul-consonant hebrew hiragana hiragana-iroha japanese-formal \
    japanese-informal kannada katakana katakana-iroha khmer korean-hangul-formal korean-hanja-formal \
    korean-hanja-informal lao lower-armenian malayalam mongolian myanmar oriya persian simp-chinese-formal \
    simp-chinese-informal tamil telugu thai tibetan trad-chinese-formal trad-chinese-informal urdu";

fn counter_style(input: &mut Parser, cx: &Context) -> Parsed<ListStyleType> {
    use ListStyleType::*;
    let name = custom_name(input, "")?;
    let defined = cx.subject().page.is_some_and(|page| page.counter_styles.iter().any(|known| **known == *name));
    let style = match &*name.to_ascii_lowercase() {
        "none" => None,
        "disc" => Disc,
        "circle" => Circle,
        "square" => Square,
        "disclosure-open" => DisclosureOpen,
        "disclosure-closed" => DisclosureClosed,
        "decimal-leading-zero" => DecimalLeadingZero,
        "lower-roman" => LowerRoman,
        "upper-roman" => UpperRoman,
        "lower-alpha" | "lower-latin" => LowerAlpha,
        "upper-alpha" | "upper-latin" => UpperAlpha,
        "lower-greek" => LowerGreek,
        "armenian" | "upper-armenian" => Armenian,
        "georgian" => Georgian,
        _ if is_among(&name, OTHER_STYLES) => cx.not_modelled(Decimal),
        _ => Decimal,
    };
    Ok(if defined { cx.not_modelled(style) } else { style })
}

pub fn list_style_type(input: &mut Parser, cx: &Context) -> Parsed<ListStyleType> {
    optional(input, cx, string).map_or_else(|| counter_style(input, cx), |text| Ok(ListStyleType::Text(text)))
}

pub fn list_style(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let (mut nones, mut position, mut image, mut kind) = (0, None, None, None);
    while !input.is_exhausted() {
        if eat(input, "none") {
            nones += 1;
        } else if !(fill(&mut position, input, cx, keyword)
            || fill(&mut image, input, cx, background::image)
            || fill(&mut kind, input, cx, list_style_type))
        {
            return invalid();
        }
    }
    valid_if(nones <= usize::from(image.is_none()) + usize::from(kind.is_none()), ())?;
    let kind = kind.or((nones > 0).then_some(ListStyleType::None));
    let values =
        [position.map(Value::ListStylePosition), image.map(Value::ListStyleImage), kind.map(Value::ListStyleType)];
    Ok(values.into_iter().flatten().collect())
}

fn content_function(name: &str, input: &mut Parser, cx: &Context) -> Parsed<ContentItem> {
    if name == "attr" {
        let attribute = input.expect_ident()?.to_ascii_lowercase();
        let fallback = if eat_comma(input) { string(input, cx)? } else { Name::default() };
        return Ok(ContentItem::Text(cx.attribute(&attribute).map_or(fallback, Name::from)));
    }
    let counter = custom_name(input, "none")?;
    let separator = match name {
        "counter" => None,
        "counters" if eat_comma(input) => Some(string(input, cx)?),
        _ => return invalid(),
    };
    let style = if eat_comma(input) { counter_style(input, cx)? } else { ListStyleType::Decimal };
    Ok(ContentItem::Counter { name: counter, separator, style })
}

fn content_item(input: &mut Parser, cx: &Context) -> Parsed<ContentItem> {
    const QUOTES: &[(&str, ContentItem)] = &[
        ("open-quote", ContentItem::OpenQuote),
        ("close-quote", ContentItem::CloseQuote),
        ("no-open-quote", ContentItem::NoOpenQuote),
        ("no-close-quote", ContentItem::NoCloseQuote),
    ];
    valid_if(!eat(input, "none"), ())?;
    let simple = lookup(input, QUOTES)
        .or_else(|| optional(input, cx, string).map(ContentItem::Text))
        .or_else(|| optional(input, cx, background::image).map(ContentItem::Image));
    simple.map_or_else(|| function(input, |name, input| content_function(name, input, cx)), Ok)
}

pub fn content(input: &mut Parser, cx: &Context) -> Parsed<Content> {
    if let Some(content) = lookup(input, &[("normal", Content::Normal), ("none", Content::None)]) {
        return Ok(content);
    }
    let items = one_or_more(input, cx, content_item)?;
    if eat_slash(input) {
        one_or_more(input, cx, content_item)?;
    }
    Ok(Content::Items(items))
}

pub fn quotes(input: &mut Parser, cx: &Context) -> Parsed<Option<List<(Name, Name)>>> {
    let pair = |input: &mut Parser, cx: &Context| Ok((string(input, cx)?, string(input, cx)?));
    if eat(input, "auto") { Ok(None) } else { list_unless("none", input, cx, pair).map(Some) }
}

pub fn counters<const DEFAULT: i32>(input: &mut Parser, cx: &Context) -> Parsed<List<(Name, i32)>> {
    list_unless("none", input, cx, |input: &mut Parser, cx: &Context| {
        Ok((custom_name(input, "none")?, optional(input, cx, number::integer).unwrap_or(DEFAULT)))
    })
}
