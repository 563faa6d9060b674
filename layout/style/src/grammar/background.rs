//! Images, positions and the layers of `background`.

use super::*;
use crate::properties::{Longhand, Value};
use crate::values::*;
use std::sync::Arc;

pub fn image(input: &mut Parser, cx: &Context) -> Parsed<Image> {
    if eat(input, "none") {
        return Ok(Image::None);
    }
    if let Ok(url) = input.try_parse(Parser::expect_url) {
        return Ok(locate(&url, cx));
    }
    function(input, |name, input| match name.trim_start_matches("-webkit-").trim_start_matches("repeating-") {
        "linear-gradient" | "radial-gradient" | "conic-gradient" | "gradient" => {
            let stops = stop_colors(input, cx);
            valid_if(!stops.is_empty(), Image::Gradient(stops.into()))
        }
        "image-set" => image_set(input, cx),
        "cross-fade" | "paint" => {
            rest(input);
            Ok(cx.not_modelled(Image::Other))
        }
        _ => invalid(),
    })
}

fn locate(url: &str, cx: &Context) -> Image {
    cx.base.join(url).ok().filter(|_| !url.is_empty()).map_or(Image::None, |url| Image::Url(Arc::new(url)))
}

fn stop_colors(input: &mut Parser, cx: &Context) -> Vec<Color> {
    let mut colors = Vec::new();
    while !input.is_exhausted() {
        if let Some(color) = optional(input, cx, color::color) {
            colors.push(color);
        } else if let Ok(cssparser::Token::Function(_)) = input.next() {
            // The `from()`, `to()` and `color-stop()` of `-webkit-gradient()`.
            colors.extend(input.parse_nested_block(|input| Parsed::Ok(stop_colors(input, cx))).unwrap_or_default());
        }
    }
    colors
}

/// The option for one device pixel per pixel.
fn image_set(input: &mut Parser, cx: &Context) -> Parsed<Image> {
    let options = input.parse_comma_separated(|input| {
        let image = optional(input, cx, string).map_or_else(|| image(input, cx), |url| Ok(locate(&url, cx)))?;
        let density = rest(input).split_ascii_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        Ok((image, density.is_none_or(|density| is_among(density, "1x 1dppx 96dpi"))))
    })?;
    let exact = options.iter().find(|(_, exact)| *exact);
    Ok(exact.unwrap_or_else(|| cx.not_modelled(&options[0])).0.clone())
}

fn without_lone_none(images: List<Image>) -> List<Image> {
    if *images == [Image::None] { List::default() } else { images }
}

pub fn images(input: &mut Parser, cx: &Context) -> Parsed<List<Image>> {
    comma_list(input, cx, image).map(without_lone_none)
}

pub fn has_mask(input: &mut Parser, cx: &Context) -> Parsed<bool> {
    Ok(!images(input, cx)?.is_empty())
}

/// Only the image of `mask` matters here.
pub fn mask(input: &mut Parser, _: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let text = rest(input).to_ascii_lowercase();
    Ok(vec![Value::MaskImage(["url(", "gradient(", "image-set("].iter().any(|image| text.contains(image)))])
}

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    X,
    Y,
    Either,
}

/// A keyword, and where it puts things in percent.
fn edge(input: &mut Parser) -> Option<(Axis, f32)> {
    let (x, y) = (Axis::X, Axis::Y);
    let center = ("center", (Axis::Either, 50.0));
    lookup(input, &[("left", (x, 0.0)), ("right", (x, 100.0)), ("top", (y, 0.0)), ("bottom", (y, 100.0)), center])
}

fn coordinate(input: &mut Parser, cx: &Context, with_offset: bool) -> Parsed<(Option<Axis>, Length)> {
    let Some((axis, percent)) = edge(input) else { return Ok((None, length::signed(input, cx)?)) };
    let offset = if with_offset && axis != Axis::Either { optional(input, cx, length::signed) } else { None };
    let place = match offset {
        None => Length::Percent(percent),
        Some(offset) if percent == 0.0 => offset,
        Some(offset) => Length::Percent(percent) + offset * -1.0,
    };
    Ok((Some(axis), place))
}

/// `<position>`: one or two values, or with `offsets` up to four.
pub fn position(input: &mut Parser, cx: &Context, offsets: bool) -> Parsed<(Length, Length)> {
    let two_edges = |input: &mut Parser| {
        let pair = (coordinate(input, cx, true)?, coordinate(input, cx, true)?);
        valid_if(offsets && pair.0.0.is_some() && pair.1.0.is_some(), pair)
    };
    let (first, second) = match input.try_parse(two_edges) {
        Ok(pair) => pair,
        Err(_) => {
            let first = coordinate(input, cx, false)?;
            let center = (Some(Axis::Either), Length::Percent(50.0));
            (first, input.try_parse(|input| coordinate(input, cx, false)).unwrap_or(center))
        }
    };
    match (first.0, second.0) {
        (Some(Axis::Y), Some(Axis::X | Axis::Either)) | (Some(Axis::Either), Some(Axis::X)) => Ok((second.1, first.1)),
        (Some(Axis::Y), _) | (_, Some(Axis::X)) => invalid(),
        _ => Ok((first.1, second.1)),
    }
}

fn coordinates(input: &mut Parser, cx: &Context, other: Axis) -> Parsed<List<Length>> {
    let one = |input: &mut Parser| coordinate(input, cx, true).and_then(|(axis, at)| valid_if(axis != Some(other), at));
    Ok(input.parse_comma_separated(one)?.into())
}

pub fn positions_x(input: &mut Parser, cx: &Context) -> Parsed<List<Length>> {
    coordinates(input, cx, Axis::Y)
}

pub fn positions_y(input: &mut Parser, cx: &Context) -> Parsed<List<Length>> {
    coordinates(input, cx, Axis::X)
}

pub fn positions(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let (x, y): (Vec<_>, Vec<_>) = input.parse_comma_separated(|input| position(input, cx, true))?.into_iter().unzip();
    Ok(vec![Value::BackgroundPositionX(x.into()), Value::BackgroundPositionY(y.into())])
}

fn size(input: &mut Parser, cx: &Context) -> Parsed<BackgroundSize> {
    if let Some(size) = lookup(input, &[("cover", BackgroundSize::Cover), ("contain", BackgroundSize::Contain)]) {
        return Ok(size);
    }
    let side = |input: &mut Parser| unless("auto", input, cx, length::extent);
    Ok(BackgroundSize::Explicit(side(input)?, input.try_parse(side).unwrap_or(None)))
}

pub fn sizes(input: &mut Parser, cx: &Context) -> Parsed<List<BackgroundSize>> {
    comma_list(input, cx, size)
}

fn repeat(input: &mut Parser, cx: &Context) -> Parsed<(Repeat, Repeat)> {
    let (yes, no) = (Repeat::Repeat, Repeat::NoRepeat);
    if let Some(pair) = lookup(input, &[("repeat-x", (yes, no)), ("repeat-y", (no, yes))]) {
        return Ok(pair);
    }
    let x = keyword(input, cx)?;
    Ok((x, keyword(input, cx).unwrap_or(x)))
}

pub fn repeats(input: &mut Parser, cx: &Context) -> Parsed<List<(Repeat, Repeat)>> {
    comma_list(input, cx, repeat)
}

#[derive(Default)]
struct Layer {
    color: Option<Color>,
    image: Option<Image>,
    position: Option<(Length, Length)>,
    size: Option<BackgroundSize>,
    repeat: Option<(Repeat, Repeat)>,
    attachment: Option<BackgroundAttachment>,
    origin: Option<BackgroundBox>,
    clip: Option<BackgroundBox>,
}

fn layer(input: &mut Parser, cx: &Context) -> Parsed<Layer> {
    let mut layer = Layer::default();
    valid_if(!input.is_exhausted(), ())?;
    while !input.is_exhausted() {
        if fill(&mut layer.position, input, cx, |input: &mut Parser, cx: &Context| position(input, cx, true)) {
            layer.size = if eat_slash(input) { Some(size(input, cx)?) } else { None };
        } else if !(fill(&mut layer.color, input, cx, color::color)
            || fill(&mut layer.image, input, cx, image)
            || fill(&mut layer.repeat, input, cx, repeat)
            || fill(&mut layer.attachment, input, cx, keyword)
            || fill(&mut layer.origin, input, cx, keyword)
            || fill(&mut layer.clip, input, cx, keyword))
        {
            return invalid();
        }
    }
    Ok(layer)
}

pub fn shorthand(input: &mut Parser, cx: &Context, _: &[Longhand]) -> Parsed<Vec<Value>> {
    let layers = comma_list(input, cx, layer)?;
    let (last, above) = required(layers.split_last())?;
    valid_if(above.iter().all(|layer| layer.color.is_none()), ())?;
    let each = || layers.iter();
    let positions =
        || each().map(|layer| layer.position.clone().unwrap_or((Length::Percent(0.0), Length::Percent(0.0))));
    let auto = BackgroundSize::Explicit(None, None);
    Ok(vec![
        Value::BackgroundColor(last.color.unwrap_or(Color::TRANSPARENT)),
        Value::BackgroundImage(without_lone_none(each().map(|l| l.image.clone().unwrap_or(Image::None)).collect())),
        Value::BackgroundPositionX(positions().map(|(x, _)| x).collect()),
        Value::BackgroundPositionY(positions().map(|(_, y)| y).collect()),
        Value::BackgroundSize(each().map(|l| l.size.as_ref().unwrap_or(&auto).clone()).collect()),
        Value::BackgroundRepeat(each().map(|l| l.repeat.unwrap_or((Repeat::Repeat, Repeat::Repeat))).collect()),
        Value::BackgroundAttachment(each().map(|l| l.attachment.unwrap_or(BackgroundAttachment::Scroll)).collect()),
        Value::BackgroundOrigin(each().map(|l| l.origin.unwrap_or(BackgroundBox::PaddingBox)).collect()),
        Value::BackgroundClip(each().map(|l| l.clip.or(l.origin).unwrap_or(BackgroundBox::BorderBox)).collect()),
    ])
}
