//! Errors that point at the source.

use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A range of bytes in a [`Source`].
pub(crate) type Span = Range<usize>;

/// The text of a rule file, or of a parameter's value.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Source> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Arc::new(Source { name: name.to_owned(), text })
    }
}

/// What is wrong and where, in a source that the caller knows.
#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Span,
    pub message: String,
}

pub(crate) type Checked<T> = Result<T, Fault>;

pub(crate) fn fault<T>(span: &Span, message: impl Into<String>) -> Checked<T> {
    Err(Fault { span: span.clone(), message: message.into() })
}

impl Fault {
    pub fn within(self, source: &Arc<Source>) -> Error {
        Error { text: source.clone(), span: self.span, message: self.message }
    }
}

/// A mistake in a rule. It prints with the file, the line and the offending part.
#[derive(Debug)]
pub struct Error {
    text: Arc<Source>,
    span: Span,
    message: String,
}

impl Error {
    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line and the column where it starts, counted from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.text.text[..self.span.start];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|&c| c != '\n').count() + 1)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mark = AnnotationKind::Primary.span(self.span.clone());
        let snippet = Snippet::source(&self.text.text).path(&self.text.name).annotation(mark);
        f.write_str(&Renderer::plain().render(&[Level::ERROR.no_name().primary_title(&self.message).element(snippet)]))
    }
}

impl std::error::Error for Error {}

/// A suggestion such as "; did you mean `width`?", or nothing if no known name is close to `name`.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let scored = known.into_iter().map(|candidate| (strsim::damerau_levenshtein(name, candidate), candidate));
    let best = scored.min().filter(|&(distance, _)| distance <= (name.len() + 1) / 3);
    best.map_or_else(String::new, |(_, candidate)| format!("; did you mean `{candidate}`?"))
}
