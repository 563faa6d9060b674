//! The bodies of `@font-face` and `@property`.

use super::declaration::each;
use super::supports::FONT_FORMATS;
use crate::grammar::*;
use crate::values::{FontFamily, Name};
use boxproof_text::{FaceSource, WebFace};
use cssparser::{Parser, UnicodeRange};

pub fn font_face(input: &mut Parser, cx: &Context) -> Option<WebFace> {
    let mut face = WebFace::default();
    each(input, |name, input, _| {
        let mut next = face.clone();
        descriptor(&mut next, &name.to_ascii_lowercase(), input, cx)?;
        input.expect_exhausted()?;
        face = next;
        Ok(())
    });
    (!face.family.is_empty() && !face.sources.is_empty()).then_some(face)
}

fn descriptor(face: &mut WebFace, name: &str, input: &mut Parser, cx: &Context) -> Parsed<()> {
    let fraction =
        |input: &mut Parser| Parsed::Ok(unless("normal", input, cx, number::percentage)?.map(|it| it.max(0.0) / 100.0));
    match name {
        "font-family" => face.family = family_name(input, cx)?,
        "src" => {
            face.sources = input.parse_comma_separated_ignoring_errors(|input| source(input, cx));
            valid_if(!face.sources.is_empty(), ())?;
        }
        "font-weight" => face.weight = range(input, cx, font::weight)?,
        "font-stretch" => face.stretch = range(input, cx, font::stretch)?,
        "font-style" => {
            let slanted = eat_any(input, "italic oblique");
            let angles = one_or_more(input, cx, number::angle).unwrap_or_default();
            face.italic = slanted && !angles.contains(&0.0);
            valid_if(slanted || eat_any(input, "normal auto"), ())?;
        }
        "unicode-range" => {
            let ranges = input.parse_comma_separated(|input| Parsed::Ok(UnicodeRange::parse(input)?))?;
            face.unicode_range = ranges.iter().map(|range| range.start..=range.end).collect();
        }
        "font-feature-settings" => face.features = font::features(input, cx)?.to_vec(),
        "font-variation-settings" => face.variations = font::variations(input, cx)?.to_vec(),
        "size-adjust" => face.size_adjust = fraction(input)?,
        "ascent-override" => face.ascent_override = fraction(input)?,
        "descent-override" => face.descent_override = fraction(input)?,
        "line-gap-override" => face.line_gap_override = fraction(input)?,
        _ => return invalid(),
    }
    Ok(())
}

fn family_name(input: &mut Parser, cx: &Context) -> Parsed<String> {
    let FontFamily::Named(name) = font::family(input, cx)? else { return invalid() };
    Ok(name.to_string())
}

fn range(input: &mut Parser, cx: &Context, value: impl Grammar<f32>) -> Parsed<Option<(f32, f32)>> {
    match *list_unless("auto", input, cx, value)? {
        [] => Ok(None),
        [only] => Ok(Some((only, only))),
        [low, high] => Ok(Some((low, high))),
        _ => invalid(),
    }
}

fn source(input: &mut Parser, cx: &Context) -> Parsed<FaceSource> {
    let Ok(url) = input.try_parse(Parser::expect_url) else {
        return function(input, |name, input| valid_if(name == "local", FaceSource::Local(family_name(input, cx)?)));
    };
    while !input.is_exhausted() {
        function(input, |name, input| {
            let loadable =
                name == "tech" || (name == "format" && is_among(input.expect_ident_or_string()?, FONT_FORMATS));
            valid_if(loadable, rest(input)).map(drop)
        })?;
    }
    let url = required(cx.base.join(&url).ok())?;
    // Without a format, Chromium goes by the file's name to skip what only Internet Explorer reads.
    valid_if(!url.path().to_ascii_lowercase().ends_with(".eot"), FaceSource::Url(url.into()))
}

/// An `@property` rule.
#[derive(Clone)]
pub struct Registration {
    pub inherits: bool,
    pub initial: Option<Name>,
    /// Its values are lengths, computed where they are declared and not where they are used.
    pub is_length: bool,
}

pub fn registration(input: &mut Parser, cx: &Context) -> Option<Registration> {
    let (mut syntax, mut inherits, mut initial) = (None, None, None);
    each(input, |name, input, _| {
        match &*name.to_ascii_lowercase() {
            "syntax" => syntax = Some(string(input, cx)?),
            "inherits" => inherits = lookup(input, &[("true", true), ("false", false)]),
            "initial-value" => initial = Some(Name::from(rest(input).trim())),
            _ => {}
        }
        Ok(())
    });
    let syntax = syntax.filter(|syntax| initial.is_some() || syntax.trim() == "*")?;
    Some(Registration { inherits: inherits?, initial, is_length: syntax.contains("<length") })
}
