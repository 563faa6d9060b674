//! Declarations: checked once, and computed then too if they depend on nothing.

use super::Sheet;
use crate::grammar::{Parsed, invalid, is_among, lookup, required, valid_if};
use crate::properties::{Property, UNMODELLED, UNMODELLED_FUNCTIONS, Value};
use cssparser::*;
use std::ops::Range;

/// A keyword that every property takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wide {
    Initial,
    Inherit,
    Unset,
    Revert,
    RevertLayer,
}

/// What a valid value turned out to be.
pub enum Specified {
    Wide(Wide),
    /// The same on every element.
    Constant(Vec<Value>),
    /// It must be read again for each element.
    Contextual,
    /// It has `var()` or `env()`.
    Substituted,
    /// It uses a function that is not modelled, or changes a property that is not.
    Unmodelled,
}

pub struct Declaration {
    pub property: Property,
    pub specified: Specified,
    pub important: bool,
    /// Where its name starts in the sheet.
    pub(super) start: usize,
    pub(super) value: Range<usize>,
    pub(super) line: u32,
}

impl Specified {
    /// Classifies a value that has no `var()`. `None` if it is not valid.
    pub fn of(property: &Property, text: &str, sheet: &Sheet) -> Option<Self> {
        use Wide::*;
        let keywords = [
            ("initial", Initial),
            ("inherit", Inherit),
            ("unset", Unset),
            ("revert", Revert),
            ("revert-layer", RevertLayer),
        ];
        let mut input = Parser::new(text);
        if let Ok(wide) = input.try_parse(|input| input.parse_entirely(|input| required(lookup(input, &keywords)))) {
            return Some(Self::Wide(wide));
        }
        match property {
            Property::Custom(_) => Some(Self::Contextual),
            _ if input.is_exhausted() => None,
            Property::Unmodelled(index) => {
                let (known, word) = (&UNMODELLED[*index], text.replace("/**/", " "));
                let first = word.split_ascii_whitespace().next()?;
                if is_among(word.trim(), known.harmless) {
                    Some(Self::Wide(Initial))
                } else {
                    (known.keywords.is_empty() || is_among(first, known.keywords)).then_some(Self::Unmodelled)
                }
            }
            Property::Modelled { syntax, quirky } => {
                let cx = sheet.context(*quirky);
                match input.parse_entirely(|input| (syntax.parse)(input, &cx, syntax.longhands)) {
                    Ok(_) if cx.used_subject.get() || cx.unmodelled.get() || syntax.logical => Some(Self::Contextual),
                    Ok(values) => Some(Self::Constant(values)),
                    Err(_) => has_unmodelled_function(&mut Parser::new(text)).then_some(Self::Unmodelled),
                }
            }
        }
    }
}

fn has_unmodelled_function(input: &mut Parser) -> bool {
    while let Ok(token) = input.next() {
        let found = match token {
            Token::Function(name)
                if name.starts_with("--") || UNMODELLED_FUNCTIONS.contains(&&*name.to_ascii_lowercase()) =>
            {
                true
            }
            Token::Function(_) | Token::ParenthesisBlock => {
                let mut found = false;
                let _ = input.parse_nested_block(|input| {
                    found = has_unmodelled_function(input);
                    Parsed::Ok(())
                });
                found
            }
            _ => false,
        };
        if found {
            return true;
        }
    }
    false
}

/// A value as written.
pub struct RawValue<'i> {
    pub text: &'i str,
    pub start: usize,
    pub important: bool,
    pub substituted: bool,
}

impl<'i> RawValue<'i> {
    /// Reads to the end of the input. Only a custom property may hold a `{}` block.
    pub fn read(input: &mut Parser<'i>, custom: bool) -> Parsed<Self> {
        input.skip_whitespace();
        input.look_for_arbitrary_substitution_functions(&["var", "env"]);
        let start = input.position();
        let (text, important) = loop {
            let before = input.state();
            match input.next() {
                Err(_) => break (input.slice_from(start), false),
                Ok(Token::Delim('!')) => {
                    input.expect_ident_matching("important")?;
                    break (input.slice(start..before.position()), true);
                }
                Ok(Token::CurlyBracketBlock) if !custom => return invalid(),
                Ok(
                    Token::Function(_) | Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock,
                ) => {
                    input.parse_nested_block(|input| Ok::<_, ParseError<()>>(input.expect_no_error_token()?))?;
                }
                Ok(token) => valid_if(!token.is_parse_error(), ())?,
            }
        };
        let substituted = input.seen_arbitrary_substitution_functions();
        input.expect_exhausted()?;
        Ok(Self { text: text.trim_ascii_end(), start: start.byte_index(), important, substituted })
    }

    pub fn classify(&self, property: &Property, sheet: &Sheet) -> Option<Specified> {
        if self.substituted { Some(Specified::Substituted) } else { Specified::of(property, self.text, sheet) }
    }
}

/// Calls `read` with each declaration's name, value and start, and returns what it accepts.
pub fn each<'i, T>(
    input: &mut Parser<'i>,
    read: impl FnMut(&str, &mut Parser<'i>, &ParserState) -> Parsed<T>,
) -> Vec<T> {
    RuleBodyParser::new(input, &mut Reader(read, std::marker::PhantomData)).flatten().collect()
}

pub fn parse_all(sheet: &Sheet, range: Range<usize>, first_line: u32) -> Vec<Declaration> {
    each(&mut Parser::new(&sheet.text[range.clone()]), |name, input, start| {
        let property = required(Property::named(name))?;
        let raw = RawValue::read(input, matches!(property, Property::Custom(_)))?;
        Ok(Declaration {
            specified: required(raw.classify(&property, sheet))?,
            property,
            important: raw.important,
            start: range.start + start.position().byte_index(),
            value: range.start + raw.start..range.start + raw.start + raw.text.len(),
            line: first_line + start.source_location().line,
        })
    })
}

struct Reader<F, T>(F, std::marker::PhantomData<T>);

impl<'i, T, F: FnMut(&str, &mut Parser<'i>, &ParserState) -> Parsed<T>> DeclarationParser<'i> for Reader<F, T> {
    type Declaration = T;
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, start: &ParserState) -> Parsed<T> {
        (self.0)(&name, input, start)
    }
}

impl<F, T> AtRuleParser<'_> for Reader<F, T> {
    type Prelude = ();
    type AtRule = T;
    type Error = ();
}

impl<F, T> QualifiedRuleParser<'_> for Reader<F, T> {
    type Prelude = ();
    type QualifiedRule = T;
    type Error = ();
}

impl<'i, T, F: FnMut(&str, &mut Parser<'i>, &ParserState) -> Parsed<T>> RuleBodyItemParser<'i, T, ()> for Reader<F, T> {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
