//! Cuts the infix syntax into tokens.

use boxproof_solver::Rational;

use super::error::{Checked, Span, fault};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'s> {
    /// A name, a keyword or a sign. Mathematical signs are given in their ASCII spelling.
    Word(&'s str),
    Number(Rational),
    /// What is inside `$(` and `)`.
    Selector(&'s str),
    /// What is inside double quotes.
    Quoted(&'s str),
    /// A line that starts with `##`.
    Documentation(&'s str),
    End,
}

const SIGNS: &[&str] =
    &["=>", "<=", ">=", "!=", "<", ">", "=", "+", "-", "*", "/", "(", ")", "[", "]", ",", ":", ".", "?"];

const MATHEMATICAL: &[(char, &str)] = &[
    ('∀', "forall"),
    ('∧', "and"),
    ('∨', "or"),
    ('¬', "not"),
    ('⇒', "=>"),
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
    ('∈', "in"),
    ('×', "*"),
    ('−', "-"),
    ('γ', "gamma"),
];

/// The tokens, ending in [`Token::End`].
pub fn tokenize(text: &str) -> Checked<Vec<(Token<'_>, Span)>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let line = || rest.lines().next().unwrap_or(rest);
        let here = at..at + first.len_utf8();
        let (token, length) = if first.is_whitespace() {
            (None, first.len_utf8())
        } else if first == '#' {
            (line().strip_prefix("##").map(|words| Token::Documentation(words.trim())), line().len())
        } else if first == '"' {
            let Some(length) = line()[1..].find('"') else { return fault(&here, "this quote is never closed") };
            (Some(Token::Quoted(&rest[1..=length])), length + 2)
        } else if let Some(inside) = rest.strip_prefix("$(") {
            let Some(length) = selector_length(inside) else { return fault(&here, "this selector is never closed") };
            (Some(Token::Selector(&inside[..length])), length + 3)
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            let length = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
            (Some(Token::Number(number(&rest[..length], &(at..at + length))?)), length)
        } else if let Some((_, word)) = MATHEMATICAL.iter().find(|(sign, _)| *sign == first) {
            (Some(Token::Word(word)), first.len_utf8())
        } else if starts_name(first) {
            let length = name_length(rest);
            (Some(Token::Word(&rest[..length])), length)
        } else if let Some(sign) = SIGNS.iter().find(|&&sign| rest.starts_with(sign)) {
            (Some(Token::Word(sign)), sign.len())
        } else {
            return fault(&here, format!("`{}` has no meaning here", first.escape_debug()));
        };
        tokens.extend(token.map(|token| (token, at..at + length)));
        at += length;
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

/// A decimal or a fraction, exactly.
pub fn number(text: &str, span: &Span) -> Checked<Rational> {
    const MOST_DIGITS: usize = 30;
    if text.len() > MOST_DIGITS {
        return fault(span, format!("a number may have at most {MOST_DIGITS} digits"));
    }
    text.parse().or_else(|_| fault(span, format!("`{text}` is not a number")))
}

pub fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// A hyphen is part of a name if a letter follows it.
fn name_length(text: &str) -> usize {
    let continues = |&(at, c): &(usize, char)| {
        c.is_alphanumeric() || c == '_' || (c == '-' && text[at + 1..].starts_with(starts_name))
    };
    text.char_indices().find(|entry| !continues(entry)).map_or(text.len(), |(at, _)| at)
}

/// How far it is to the parenthesis that closes a selector.
fn selector_length(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut characters) = (0, None, text.char_indices());
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', _) => drop(characters.next()),
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) => quote = quote.filter(|_| character != open),
            ('(', None) => depth += 1,
            (')', None) if depth == 0 => return Some(at),
            (')', None) => depth -= 1,
            _ => {}
        }
    }
    None
}
