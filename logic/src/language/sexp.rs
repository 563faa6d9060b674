//! Reads Racket's s-expressions, as far as `.vizassert` files use them.

use super::error::{Checked, Span, fault};
use super::syntax::check_depth;

pub struct Sexp<'s> {
    pub datum: Datum<'s>,
    pub span: Span,
}

pub enum Datum<'s> {
    /// A symbol, a number or a string.
    Atom(&'s str),
    List(Vec<Sexp<'s>>),
}

impl<'s> Sexp<'s> {
    pub fn atom(&self) -> Checked<&'s str> {
        if let Datum::Atom(text) = self.datum { Ok(text) } else { fault(&self.span, "expected a name") }
    }

    pub fn list(&self) -> Checked<&[Sexp<'s>]> {
        if let Datum::List(items) = &self.datum { Ok(items) } else { fault(&self.span, "expected a list") }
    }

    /// The name that a list starts with, and the rest of it.
    pub fn form(&self) -> Checked<(&'s str, &[Sexp<'s>])> {
        let Some((head, rest)) = self.list()?.split_first() else { return fault(&self.span, "this list is empty") };
        Ok((head.atom()?, rest))
    }
}

/// The expressions of a file.
pub fn read(text: &str) -> Checked<Vec<Sexp<'_>>> {
    let mut reader = Reader { text, at: 0 };
    let all = reader.sequence(0)?;
    if reader.rest().is_empty() { Ok(all) } else { fault(&(reader.at..reader.at + 1), "this closes nothing") }
}

struct Reader<'s> {
    text: &'s str,
    at: usize,
}

impl<'s> Reader<'s> {
    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    /// Reads up to a closing bracket or the end.
    fn sequence(&mut self, depth: usize) -> Checked<Vec<Sexp<'s>>> {
        let (mut items, mut dropped) = (Vec::new(), Vec::new());
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            let rest = self.rest();
            if rest.starts_with(';') {
                self.at += rest.find('\n').unwrap_or(rest.len());
            } else if rest.starts_with("#|") {
                self.skip_block_comment()?;
            } else if rest.starts_with("#;") {
                dropped.push(self.at..self.at + 2);
                self.at += 2;
            } else if rest.is_empty() || rest.starts_with([')', ']', '}']) {
                return dropped.last().map_or(Ok(items), |span| fault(span, "no expression follows this"));
            } else {
                let item = self.expression(depth + 1)?;
                items.extend(dropped.pop().is_none().then_some(item));
            }
        }
    }

    fn skip_block_comment(&mut self) -> Checked<()> {
        let (opening, mut open) = (self.at..self.at + 2, 0);
        loop {
            let (change, length) = match self.text.as_bytes()[self.at..] {
                [] => return fault(&opening, "this comment is never closed"),
                [b'#', b'|', ..] => (1, 2),
                [b'|', b'#', ..] => (-1, 2),
                _ => (0, 1),
            };
            (open, self.at) = (open + change, self.at + length);
            if open == 0 {
                return Ok(());
            }
        }
    }

    fn expression(&mut self, depth: usize) -> Checked<Sexp<'s>> {
        let (start, rest) = (self.at, self.rest());
        let opening = start..start + 1;
        let datum = if let Some((_, closer)) =
            [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|pair| rest.starts_with(pair.0))
        {
            check_depth(depth, &opening)?;
            self.at += 1;
            let items = self.sequence(depth)?;
            match self.rest().chars().next() {
                None => return fault(&opening, "this bracket is never closed"),
                Some(found) if found != closer => {
                    return fault(&(self.at..self.at + 1), format!("expected `{closer}`"));
                }
                Some(_) => self.at += 1,
            }
            Datum::List(items)
        } else if let Some(inside) = rest.strip_prefix('"') {
            let Some(length) = inside.find('"') else { return fault(&opening, "this quote is never closed") };
            self.at += length + 2;
            Datum::Atom(&inside[..length])
        } else {
            let length = rest.find(|c: char| c.is_whitespace() || "()[]{};\"".contains(c)).unwrap_or(rest.len());
            self.at += length;
            Datum::Atom(&rest[..length])
        };
        Ok(Sexp { datum, span: start..self.at })
    }
}
