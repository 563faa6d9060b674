//! `@supports`, answered as Chromium would.

use super::Sheet;
use super::declaration::RawValue;
use crate::grammar::{Parsed, invalid, is_among, rest};
use crate::media::{self, Query};
use crate::properties::{Property, is_ignored};
use crate::selector::Namespaces;
use cssparser::{Parser, Token};
use selectors::parser::ParseRelative;

/// The values of `format()` that Chromium loads.
pub const FONT_FORMATS: &str = "woff2 woff truetype opentype collection woff2-variations woff-variations \
    truetype-variations opentype-variations";

const FONT_TECHNOLOGIES: &str =
    "features-opentype features-aat color-colrv0 color-colrv1 color-sbix color-cbdt variations palettes";

pub fn condition(input: &mut Parser, sheet: &Sheet) -> Parsed<bool> {
    let query = media::condition(input, false, &|input, _| {
        let function = match input.next()? {
            Token::ParenthesisBlock => String::new(),
            Token::Function(name) => name.to_ascii_lowercase(),
            _ => return invalid(),
        };
        let test = |input: &mut Parser| match &*function {
            "" => declaration(input, sheet),
            "selector" => Ok(Namespaces::default().parse(input, ParseRelative::No, false).is_some()),
            "font-format" => Ok(is_among(rest(input).trim(), FONT_FORMATS)),
            "font-tech" => Ok(is_among(rest(input).trim(), FONT_TECHNOLOGIES)),
            _ => invalid(),
        };
        Ok(Query::Constant(input.parse_nested_block(test).unwrap_or(false)))
    })?;
    Ok(query == Query::Constant(true))
}

pub fn declaration(input: &mut Parser, sheet: &Sheet) -> Parsed<bool> {
    let name = input.expect_ident_cloned()?;
    input.expect_colon()?;
    let value = RawValue::read(input, name.starts_with("--"))?;
    Ok(Property::named(&name).map_or_else(|| is_ignored(&name), |property| value.classify(&property, sheet).is_some()))
}
