//! Splits a stream into commands: flat lists of tokens, so that no depth of nesting needs recursion.
//!
//! Nothing past a command's last parenthesis is awaited, so a client on a pipe gets its answer at once.

use std::fmt;
use std::io::{self, BufRead};

/// What is wrong with a command, and where.
#[derive(Debug, thiserror::Error)]
#[error("line {} column {}: {cause}", place.line, place.column)]
pub struct Fault {
    place: Place,
    cause: String,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    line: u32,
    column: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Open,
    Close,
    /// A simple symbol, a keyword or a number.
    Word,
    /// A symbol between bars.
    Quoted,
    String,
}

struct Token {
    kind: Kind,
    place: Place,
    text: std::ops::Range<usize>,
    /// The token after the expression that this one starts.
    next: usize,
}

/// One whole expression at the top level.
pub struct Command {
    tokens: Vec<Token>,
    text: String,
}

impl Command {
    pub fn root(&self) -> Sexp<'_> {
        Sexp { command: self, index: 0 }
    }
}

/// A token or a list within a command.
#[derive(Clone, Copy)]
pub struct Sexp<'a> {
    command: &'a Command,
    index: usize,
}

/// The members of a list that have not been read yet.
#[derive(Clone)]
pub struct Members<'a> {
    next: Sexp<'a>,
    end: usize,
}

impl<'a> Iterator for Members<'a> {
    type Item = Sexp<'a>;

    fn next(&mut self) -> Option<Sexp<'a>> {
        let member = Some(self.next).filter(|member| member.index < self.end)?;
        self.next.index = member.token().next;
        Some(member)
    }
}

impl<'a> Members<'a> {
    /// All the rest, which must be `N`.
    pub fn exactly<const N: usize>(self) -> Result<[Sexp<'a>; N], Fault> {
        let (first, count) = (self.next, self.clone().count());
        let mut members = self;
        match count == N {
            true => Ok(std::array::from_fn(|_| members.next().unwrap_or(first))),
            false => Err(first.fault(format!("expected {N} arguments here, found {count}"))),
        }
    }
}

impl<'a> Sexp<'a> {
    fn token(self) -> &'a Token {
        &self.command.tokens[self.index]
    }

    pub fn kind(self) -> Kind {
        self.token().kind
    }

    /// The text of a token, without bars or quotes.
    pub fn text(self) -> &'a str {
        &self.command.text[self.token().text.clone()]
    }

    pub fn is_number(self) -> bool {
        self.kind() == Kind::Word && self.text().starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn symbol(self) -> Result<&'a str, Fault> {
        let simple = self.kind() == Kind::Word && !self.is_number() && !self.text().starts_with([':', '#']);
        if simple || self.kind() == Kind::Quoted { Ok(self.text()) } else { Err(self.fault("expected a symbol")) }
    }

    pub fn list(self) -> Result<Members<'a>, Fault> {
        match self.kind() {
            Kind::Open => Ok(Members { next: Sexp { index: self.index + 1, ..self }, end: self.token().next - 1 }),
            _ => Err(self.fault("expected `(`")),
        }
    }

    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { place: self.token().place, cause: cause.into() }
    }
}

impl fmt::Display for Sexp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut previous = Kind::Open;
        for token in (self.index..self.token().next).map(|index| Sexp { index, ..*self }) {
            if previous != Kind::Open && token.kind() != Kind::Close {
                f.write_str(" ")?;
            }
            previous = token.kind();
            match previous {
                Kind::Open => f.write_str("("),
                Kind::Close => f.write_str(")"),
                Kind::Word => f.write_str(token.text()),
                Kind::Quoted => write!(f, "|{}|", token.text()),
                Kind::String => f.write_str(&quote(token.text())),
            }?;
        }
        Ok(())
    }
}

/// A string literal.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub struct Reader<R> {
    input: R,
    place: Place,
}

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl<R: BufRead> Reader<R> {
    pub fn new(mut input: R) -> io::Result<Self> {
        if input.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
            input.consume(BYTE_ORDER_MARK.len());
        }
        Ok(Self { input, place: Place { line: 1, column: 1 } })
    }

    /// Passes over the bytes that are `wanted`, adding them to `kept`, and returns the next without consuming it.
    fn scan(&mut self, mut kept: Option<&mut Vec<u8>>, mut wanted: impl FnMut(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.input.fill_buf()?;
            let len = buffer.iter().position(|&byte| !wanted(byte)).unwrap_or(buffer.len());
            for &byte in &buffer[..len] {
                self.place = match byte {
                    b'\n' => Place { line: self.place.line.saturating_add(1), column: 1 },
                    0x80..0xc0 => self.place,
                    _ => Place { column: self.place.column.saturating_add(1), ..self.place },
                };
            }
            if let Some(kept) = &mut kept {
                kept.extend_from_slice(&buffer[..len]);
            }
            let next = buffer.get(len).copied();
            self.input.consume(len);
            if next.is_some() || len == 0 {
                return Ok(next);
            }
        }
    }

    /// Consumes the punctuation that `scan` stopped at.
    fn skip(&mut self) {
        self.input.consume(1);
        self.place.column = self.place.column.saturating_add(1);
    }

    /// Reads the token that starts with `first`. Returns `None` if the input ends within it.
    fn token(&mut self, first: u8, text: &mut Vec<u8>) -> io::Result<Option<Kind>> {
        let is_word = |byte: u8| !byte.is_ascii_whitespace() && !matches!(byte, b'(' | b')' | b'|' | b'"' | b';');
        if is_word(first) {
            return self.scan(Some(text), is_word).map(|_| Some(Kind::Word));
        }
        self.skip();
        if matches!(first, b'(' | b')') {
            return Ok(Some(if first == b'(' { Kind::Open } else { Kind::Close }));
        }
        while self.scan(Some(text), |byte| byte != first)?.is_some() {
            self.skip();
            if first == b'|' || self.scan(None, |_| false)? != Some(b'"') {
                return Ok(Some(if first == b'|' { Kind::Quoted } else { Kind::String }));
            }
            self.skip();
            text.push(b'"');
        }
        Ok(None)
    }

    /// The next command, or `None` at the end of the input.
    pub fn command(&mut self) -> io::Result<Option<Result<Command, Fault>>> {
        let mut command = Command { tokens: Vec::with_capacity(32), text: String::with_capacity(128) };
        let (mut open, mut bytes) = (Vec::<usize>::new(), Vec::new());
        let fault = |place, cause: &str| Ok(Some(Err(Fault { place, cause: cause.into() })));
        while let Some(first) = self.scan(None, |byte| byte.is_ascii_whitespace())? {
            if first == b';' {
                self.scan(None, |byte| byte != b'\n' && byte != b'\r')?;
                continue;
            }
            let (place, start, next) = (self.place, command.text.len(), command.tokens.len() + 1);
            bytes.clear();
            let Some(kind) = self.token(first, &mut bytes)? else { return fault(place, "this quotation never ends") };
            if !bytes.is_empty() {
                command.text.push_str(&String::from_utf8_lossy(&bytes));
            }
            command.tokens.push(Token { kind, place, text: start..command.text.len(), next });
            match kind {
                Kind::Open => open.push(next - 1),
                Kind::Close => match open.pop() {
                    Some(opening) => command.tokens[opening].next = next,
                    None => return fault(place, "this `)` closes nothing"),
                },
                _ => {}
            }
            if open.is_empty() {
                return Ok(Some(Ok(command)));
            }
        }
        open.first().map_or(Ok(None), |&opening| fault(command.tokens[opening].place, "this `(` is never closed"))
    }
}
