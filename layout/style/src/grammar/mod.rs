//! Tokens in, computed values out.
//!
//! There are no specified values: each grammar reads what it needs of the element from a
//! [`Context`], which notes that it did. A value that needed nothing is parsed only once.

pub mod align;
pub mod background;
pub mod boxes;
mod calc;
pub mod color;
pub mod combinators;
mod context;
pub mod font;
pub mod generated;
pub mod grid;
pub mod length;
pub mod number;
pub mod text;
pub mod transform;

pub use context::{Context, PageFacts, Subject};

use crate::values::{Keyword, List, Name};
use cssparser::{ParseError, Parser};

const RESERVED_NAMES: &str = "initial inherit unset revert revert-layer default";

/// An error means that Chromium drops the declaration.
pub type Parsed<T> = Result<T, ParseError<()>>;

pub fn invalid<T>() -> Parsed<T> {
    Err(ParseError::unexpected_token())
}

pub fn valid_if<T>(condition: bool, value: T) -> Parsed<T> {
    if condition { Ok(value) } else { invalid() }
}

pub fn required<T>(value: Option<T>) -> Parsed<T> {
    value.map_or_else(invalid, Ok)
}

/// Consumes `word` if it is next.
pub fn eat(input: &mut Parser, word: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(word)).is_ok()
}

/// Consumes the next word if `words`, which has spaces between them, holds it.
pub fn eat_any(input: &mut Parser, words: &str) -> bool {
    input.try_parse(|input| valid_if(is_among(input.expect_ident()?, words), ())).is_ok()
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn eat_slash(input: &mut Parser) -> bool {
    input.try_parse(|input| input.expect_delim('/')).is_ok()
}

pub fn eat_comma(input: &mut Parser) -> bool {
    input.try_parse(Parser::expect_comma).is_ok()
}

/// Consumes the next word if the table has it.
pub fn lookup<T: Clone>(input: &mut Parser, table: &[(&str, T)]) -> Option<T> {
    let find = |input: &mut Parser| {
        let word = input.expect_ident()?;
        required(table.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, value)| value.clone()))
    };
    input.try_parse(find).ok()
}

pub fn keyword<T: Keyword>(input: &mut Parser, _: &Context) -> Parsed<T> {
    required(lookup(input, T::ALL))
}

pub fn keyword_list<T: Keyword>(input: &mut Parser, cx: &Context) -> Parsed<List<T>> {
    comma_list(input, cx, keyword)
}

/// What reads one kind of value.
pub trait Grammar<T>: Fn(&mut Parser, &Context) -> Parsed<T> {}

impl<T, F: Fn(&mut Parser, &Context) -> Parsed<T>> Grammar<T> for F {}

pub fn optional<T>(input: &mut Parser, cx: &Context, grammar: impl Grammar<T>) -> Option<T> {
    input.try_parse(|input| grammar(input, cx)).ok()
}

/// `None` for the keyword `word`.
pub fn unless<T>(word: &str, input: &mut Parser, cx: &Context, grammar: impl Grammar<T>) -> Parsed<Option<T>> {
    if eat(input, word) { Ok(None) } else { grammar(input, cx).map(Some) }
}

pub fn one_or_more<T>(input: &mut Parser, cx: &Context, grammar: impl Grammar<T>) -> Parsed<List<T>> {
    let items: List<T> = std::iter::from_fn(|| optional(input, cx, &grammar)).collect();
    valid_if(!items.is_empty(), items)
}

/// One or more values, or no values for the keyword `word`.
pub fn list_unless<T>(word: &str, input: &mut Parser, cx: &Context, grammar: impl Grammar<T>) -> Parsed<List<T>> {
    if eat(input, word) { Ok(List::default()) } else { one_or_more(input, cx, grammar) }
}

pub fn comma_list<T>(input: &mut Parser, cx: &Context, grammar: impl Grammar<T>) -> Parsed<List<T>> {
    Ok(input.parse_comma_separated(|input| grammar(input, cx))?.into())
}

/// Reads a function's arguments with `arguments`, which gets its name in lower case.
pub fn function<T>(input: &mut Parser, arguments: impl FnOnce(&str, &mut Parser) -> Parsed<T>) -> Parsed<T> {
    let name = input.expect_function()?.to_ascii_lowercase();
    input.parse_nested_block(|input| arguments(&name, input))
}

/// Consumes the rest of the input and returns it.
pub fn rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next_including_whitespace_and_comments().is_ok() {}
    input.slice_from(start)
}

/// A name of the author's choice, which is none of `reserved`.
pub fn custom_name(input: &mut Parser, reserved: &str) -> Parsed<Name> {
    let name = input.expect_ident()?;
    let taken = is_among(name, RESERVED_NAMES) || is_among(name, reserved);
    valid_if(!taken, Name::from(&**name))
}

pub fn string(input: &mut Parser, _: &Context) -> Parsed<Name> {
    Ok(Name::from(&**input.expect_string()?))
}

/// Spreads one to four values over top, right, bottom and left.
pub fn four_sides<T: Clone>(values: &[T]) -> Parsed<[T; 4]> {
    let picks = required([[0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 2, 1], [0, 1, 2, 3]].get(values.len().wrapping_sub(1)))?;
    Ok(picks.map(|pick| values[pick].clone()))
}

/// Reads a value into `slot` if that is still empty, and says whether it did.
pub fn fill<T>(slot: &mut Option<T>, input: &mut Parser, cx: &Context, grammar: impl Grammar<T>) -> bool {
    slot.is_none() && {
        *slot = optional(input, cx, grammar);
        slot.is_some()
    }
}
