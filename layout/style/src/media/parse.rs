//! Media Queries 4. Discrete features fold to constants at once.

use super::Query;
use crate::grammar::*;
use crate::values::{Length, Linear};
use cssparser::{Delimiter, Parser, Token};

/// Each discrete media feature with its values, the default first. `type` is the media type.
pub const MEDIA_FEATURES: &[(&str, &[&str])] = &[
    ("type", &["screen", "print"]),
    ("prefers-color-scheme", &["light", "dark"]),
    ("prefers-reduced-motion", &["no-preference", "reduce"]),
    ("prefers-reduced-transparency", &["no-preference", "reduce"]),
    ("prefers-contrast", &["no-preference", "more", "less", "custom"]),
    ("forced-colors", &["none", "active"]),
    ("hover", &["hover", "none"]),
    ("any-hover", &["hover", "none"]),
    ("pointer", &["fine", "coarse", "none"]),
    ("any-pointer", &["fine", "coarse", "none"]),
    ("scripting", &["enabled", "initial-only", "none"]),
    ("update", &["fast", "slow", "none"]),
    ("color-gamut", &["srgb", "p3", "rec2020"]),
    ("dynamic-range", &["standard", "high"]),
    ("overflow-block", &["scroll", "paged", "none"]),
    ("overflow-inline", &["scroll", "none"]),
    ("display-mode", &["browser", "standalone", "minimal-ui", "fullscreen", "picture-in-picture"]),
];

/// Reads `not`, `and`, `or` and parentheses around what `leaf` reads, for `@media` and `@supports` alike.
///
/// `leaf` learns whether it stands under an odd number of `not`s, so that an unknown feature can
/// make the whole condition false either way.
pub fn condition(
    input: &mut Parser,
    negated: bool,
    leaf: &impl Fn(&mut Parser, bool) -> Parsed<Query>,
) -> Parsed<Query> {
    let operand = |input: &mut Parser, negated: bool| {
        let nested = |input: &mut Parser| {
            input.expect_parenthesis_block()?;
            input.parse_nested_block(|input| condition(input, negated, leaf))
        };
        input.try_parse(nested).or_else(|_| leaf(input, negated))
    };
    if eat(input, "not") {
        return Ok(operand(input, !negated)?.not());
    }
    let first = operand(input, negated)?;
    let Some(word) = lookup(input, &[("and", "and"), ("or", "or")]) else { return Ok(first) };
    let join = if word == "and" { Query::and } else { Query::or };
    let mut query = join(first, operand(input, negated)?);
    while eat(input, word) {
        query = join(query, operand(input, negated)?);
    }
    Ok(query)
}

/// What media queries see besides the parameters.
pub struct Device<'a> {
    pub screen: Option<(f32, f32)>,
    pub features: &'a [(String, String)],
    pub cx: Context<'a>,
}

#[derive(Clone, Copy)]
struct Comparison {
    greater: bool,
    less: bool,
    equal: bool,
}

impl Comparison {
    fn read(input: &mut Parser) -> Parsed<Self> {
        let Token::Delim(sign @ ('<' | '>' | '=')) = *input.next()? else { return invalid() };
        let or_equal = |input: &mut Parser| valid_if(*input.next_including_whitespace()? == Token::Delim('='), ());
        Ok(Self { greater: sign == '>', less: sign == '<', equal: sign == '=' || input.try_parse(or_equal).is_ok() })
    }

    fn flipped(self) -> Self {
        Self { greater: self.less, less: self.greater, ..self }
    }

    fn of(self, a: &Length, b: &Length) -> Parsed<Query> {
        let above = if self.less { Some(Query::Constant(true)) } else { Query::exceeds(a, b, !self.equal) };
        let below = if self.greater { Some(Query::Constant(true)) } else { Query::exceeds(b, a, !self.equal) };
        Ok(required(above)?.and(required(below)?))
    }
}

impl Device<'_> {
    pub fn discrete(&self, name: &str) -> Option<&str> {
        let (_, values) = MEDIA_FEATURES.iter().find(|(known, _)| *known == name)?;
        Some(self.features.iter().rfind(|(known, _)| known == name).map_or(values[0], |(_, value)| value))
    }

    /// A media query list. A query that is not valid is false.
    pub fn list(&self, input: &mut Parser) -> Query {
        let mut any = Query::Constant(input.is_exhausted());
        while !input.is_exhausted() {
            let query = input.parse_until_after(Delimiter::Comma, |input| self.query(input));
            any = any.or(query.unwrap_or(Query::Constant(false)));
        }
        any
    }

    pub fn condition(&self, input: &mut Parser, negated: bool) -> Parsed<Query> {
        condition(input, negated, &|input, negated| {
            let is_feature = match input.next()? {
                Token::ParenthesisBlock => true,
                Token::Function(_) => false,
                _ => return invalid(),
            };
            let feature = input.parse_nested_block(|input| valid_if(is_feature, self.feature(input)?));
            Ok(feature.unwrap_or(Query::Constant(negated)))
        })
    }

    fn query(&self, input: &mut Parser) -> Parsed<Query> {
        if let Ok(query) = input.try_parse(|input| self.condition(input, false)) {
            return Ok(query);
        }
        let negated = lookup(input, &[("not", true), ("only", false)]).unwrap_or(false);
        let medium = custom_name(input, "not only and or layer")?.to_ascii_lowercase();
        let mut query = Query::Constant(medium == "all" || Some(&*medium) == self.discrete("type"));
        if eat(input, "and") {
            query = query.and(self.condition(input, negated)?);
        }
        Ok(if negated { query.not() } else { query })
    }

    fn feature(&self, input: &mut Parser) -> Parsed<Query> {
        let Ok(name) = input.try_parse(|input| input.expect_ident().map(|name| name.to_ascii_lowercase())) else {
            return self.interval(input);
        };
        if input.is_exhausted() {
            return self.boolean(&name);
        }
        if input.try_parse(Parser::expect_colon).is_err() {
            return self.compare(&name, Comparison::read(input)?, input);
        }
        if let Ok(value) = input.try_parse(|input| input.expect_ident().map(|value| value.to_ascii_lowercase())) {
            return self.keyword(&name, &value);
        }
        let (greater, less) = (name.contains("min-"), name.contains("max-"));
        self.compare(
            &name.replacen(if greater { "min-" } else { "max-" }, "", 1),
            Comparison { greater, less, equal: true },
            input,
        )
    }

    /// `(400px < width)` and `(400px < width <= 700px)`.
    fn interval(&self, input: &mut Parser) -> Parsed<Query> {
        let start = input.position();
        let mut bound = "";
        let comparison = loop {
            match input.try_parse(Comparison::read) {
                Ok(comparison) => break comparison,
                Err(_) => input.next().map(drop)?,
            }
            input.skip_whitespace();
            bound = input.slice_from(start);
        };
        let name = input.expect_ident()?.to_ascii_lowercase();
        let lower = Parser::new(bound).parse_entirely(|bound| self.compare(&name, comparison.flipped(), bound))?;
        Ok(if input.is_exhausted() {
            lower
        } else {
            lower.and(self.compare(&name, Comparison::read(input)?, input)?)
        })
    }

    fn boolean(&self, name: &str) -> Parsed<Query> {
        match self.discrete(name) {
            Some(value) => valid_if(name != "type", Query::Constant(!is_among(value, "none no-preference"))),
            None if name == "orientation" || name.ends_with("aspect-ratio") || name == "resolution" => {
                Ok(Query::Constant(true))
            }
            None => self.compare(name, Comparison { greater: true, less: false, equal: false }, &mut Parser::new("0")),
        }
    }

    fn keyword(&self, name: &str, value: &str) -> Parsed<Query> {
        if name == "orientation" {
            let (width, height) = self.size(name);
            let landscape = required(Query::exceeds(&width, &height, true))?;
            return valid_if(
                is_among(value, "landscape portrait"),
                if value == "portrait" { landscape.not() } else { landscape },
            );
        }
        let known =
            name != "type" && MEDIA_FEATURES.iter().any(|(known, values)| *known == name && values.contains(&value));
        valid_if(known, Query::Constant(self.discrete(name) == Some(value)))
    }

    fn size(&self, feature: &str) -> (Length, Length) {
        match self.screen.filter(|_| feature.starts_with("device-")) {
            Some((width, height)) => (Length::Px(width), Length::Px(height)),
            None => {
                (Linear { vw: 100.0, ..Linear::default() }.into(), Linear { vh: 100.0, ..Linear::default() }.into())
            }
        }
    }

    fn compare(&self, name: &str, comparison: Comparison, input: &mut Parser) -> Parsed<Query> {
        let (cx, (width, height)) = (&self.cx, self.size(name));
        let numbers = |actual, given| (Length::Px(actual), Length::Px(given));
        let (actual, given) = match name {
            "width" | "device-width" => (width, length::absolute(input, cx)?),
            "height" | "device-height" => (height, length::absolute(input, cx)?),
            "aspect-ratio" | "device-aspect-ratio" => {
                let (across, down) = number::ratio(input, cx)?;
                (width * down, height * across)
            }
            "resolution" => numbers(1.0, resolution(input)?),
            "-webkit-device-pixel-ratio" | "-webkit-transform-3d" => numbers(1.0, number::number(input, cx)?),
            "color" => numbers(8.0, number::number(input, cx)?),
            "color-index" | "monochrome" | "grid" => numbers(0.0, number::number(input, cx)?),
            _ => return invalid(),
        };
        comparison.of(&actual, &given)
    }
}

/// In device pixels per pixel.
fn resolution(input: &mut Parser) -> Parsed<f32> {
    let Token::Dimension { value, unit, .. } = input.next()? else { return invalid() };
    let units = [("dppx x", 1.0), ("dpi", 96.0), ("dpcm", 96.0 / 2.54)];
    Ok(value / required(units.iter().find(|(names, _)| is_among(unit, names)))?.1)
}
