//! The syntax tree that both notations parse to.

use boxproof_layout::style::Longhand;
use boxproof_solver::Rational;

use super::error::{Checked, Span, fault};
use super::rule::Level;

/// How deeply expressions may nest.
pub const MOST_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub span: Span,
    depth: usize,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(Rational),
    /// A CSS selector list.
    Selector(String),
    Name(String),
    /// An operator, a primitive or a definition, with its arguments.
    Call(String, Vec<Expr>),
    /// Parallel bindings, and the body.
    Let(Vec<(String, Expr)>, Box<Expr>),
    /// A mistake that counts only if the assertion is run.
    Invalid(String),
}

impl Expr {
    pub fn new(form: Form, span: Span) -> Checked<Expr> {
        let below = match &form {
            Form::Call(_, arguments) => arguments.iter().map(|argument| argument.depth).max(),
            Form::Let(bindings, body) => bindings.iter().map(|(_, value)| value.depth).chain([body.depth]).max(),
            _ => None,
        };
        let depth = below.unwrap_or(0) + 1;
        check_depth(depth, &span)?;
        Ok(Expr { form, span, depth })
    }

    pub fn call(name: &str, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
        Expr::new(Form::Call(name.to_owned(), arguments), span)
    }

    pub fn invalid(message: String, span: Span) -> Expr {
        Expr { form: Form::Invalid(message), span, depth: 1 }
    }
}

pub fn check_depth(depth: usize, span: &Span) -> Checked<()> {
    if depth > MOST_DEPTH { fault(span, format!("this is nested more than {MOST_DEPTH} deep")) } else { Ok(()) }
}

/// `define name(parameters) = body`.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Expr,
}

/// A threshold or a selector that users may set.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub span: Span,
    /// Absent for a selector that users must give.
    pub default: Option<Expr>,
}

/// The properties that bear on a rule.
#[derive(Clone, Debug, Default)]
pub struct Blame {
    /// Of the elements that fail.
    pub own: Vec<Longhand>,
    /// Of the nearest element around them that sets any.
    pub around: Vec<Longhand>,
}

/// The windows and the text that a rule is about.
#[derive(Clone, Copy, Debug, Default)]
pub struct Domain {
    pub largest_font_size: Option<u32>,
    pub only_width: Option<u32>,
    /// Whether text is spaced out, by any amount up to that of WCAG 1.4.12.
    pub is_spaced: bool,
}

impl Domain {
    pub fn has_font_size(&self, font_size: u32) -> bool {
        self.largest_font_size.is_none_or(|largest| font_size <= largest)
    }
}

/// One rule, as it was written.
#[derive(Clone, Debug)]
pub struct Assertion {
    pub name: String,
    pub span: Span,
    pub documentation: String,
    pub parameters: Vec<Parameter>,
    pub level: Level,
    pub domain: Domain,
    /// Whether a run of failing widths counts only if the same elements pass in a wider window.
    pub wider: bool,
    /// The properties whose declarations a finding quotes.
    pub blame: Blame,
    pub variables: Vec<String>,
    pub body: Expr,
    /// By how much it fails, and in what unit.
    pub amount: Option<(Expr, String)>,
    /// Which boxes it leaves to a person, and why.
    pub review: Option<(Expr, String)>,
}

/// The contents of one file.
#[derive(Default)]
pub struct File {
    pub definitions: Vec<Definition>,
    pub assertions: Vec<Assertion>,
}
