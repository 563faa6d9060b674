//! Translates a `.vizassert` file into the syntax tree of the infix notation.

use boxproof_solver::Rational;

use super::error::{Checked, fault};
use super::rule::Level;
use super::sexp::{Datum, Sexp, read};
use super::syntax::{Assertion, Expr, File, Form};
use super::tokens::number;

/// Operators whose name is all that differs.
const RENAMED: &[(&str, &str)] = &[
    ("=>*", "=>"),
    ("first", "first-child"),
    ("last", "last-child"),
    ("anonymous?", "anonymous"),
    ("text-height", "font-size"),
    ("is-interactive", "interactive"),
];

/// Parses a file. As in the original tool, a mistake in the body of a test counts only when that test is run.
pub fn file(text: &str) -> Checked<File> {
    Ok(File { definitions: Vec::new(), assertions: read(text)?.iter().map(test).collect::<Checked<_>>()? })
}

fn test(form: &Sexp) -> Checked<Assertion> {
    let ("define-test", [header, body]) = form.form()? else {
        return fault(&form.span, "expected `(define-test (NAME VARIABLE...) BODY)`");
    };
    let (name, variables) = header.form()?;
    Ok(Assertion {
        name: name.to_owned(),
        span: header.span.clone(),
        documentation: String::new(),
        parameters: Vec::new(),
        level: Level::Failure,
        domain: Default::default(),
        wider: false,
        blame: Default::default(),
        variables: variables.iter().map(|variable| Ok(variable.atom()?.to_owned())).collect::<Checked<_>>()?,
        body: expression(body).unwrap_or_else(|fault| Expr::invalid(fault.message, fault.span)),
        amount: None,
        review: None,
    })
}

fn expression(form: &Sexp) -> Checked<Expr> {
    let leaf = |leaf| Expr::new(leaf, form.span.clone());
    let call = |name, arguments| Expr::call(name, arguments, form.span.clone());
    let times = |factor, operand| call("*", vec![leaf(Form::Number(factor))?, operand]);
    if let Datum::Atom(text) = form.datum {
        let is_number = text.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit());
        return leaf(if is_number { Form::Number(number(text, &form.span)?) } else { Form::Name(text.to_owned()) });
    }
    match form.form()? {
        ("let", [bindings, body]) => {
            let binding = |pair: &Sexp| match pair.form()? {
                (name, [value]) => Ok((name.to_owned(), expression(value)?)),
                _ => fault(&pair.span, "expected `[NAME VALUE]`"),
            };
            leaf(Form::Let(bindings.list()?.iter().map(binding).collect::<Checked<_>>()?, Box::new(expression(body)?)))
        }
        (name @ ("matches" | "descends"), [subject, selectors @ ..]) => {
            let list = leaf(Form::Selector(selector_list(selectors, ", ")?))?;
            call(if name == "matches" { "in" } else { "inside" }, vec![expression(subject)?, list])
        }
        ("has-type", [subject, kind]) => {
            let name = Some(kind.atom()?).filter(|&name| name != "root").unwrap_or("window");
            call("is", vec![expression(subject)?, keyword(name, kind)?])
        }
        (name @ ("top" | "right" | "bottom" | "left" | "width" | "height"), [subject, edge]) => {
            let word = Some(edge.atom()?).filter(|&word| word != "outer").unwrap_or("margin");
            call(name, vec![expression(subject)?, keyword(word, edge)?])
        }
        // Channels run to 255 here, but for those of `gamma`.
        (name @ ("r" | "g" | "b"), [colour]) if !matches!(colour.form(), Ok(("gamma", _))) => {
            times(255.into(), call(name, vec![expression(colour)?])?)
        }
        ("rgb", channels) => {
            let scaled = channels.iter().map(|channel| times(Rational::new(1, 255), expression(channel)?));
            call("rgb", scaled.collect::<Checked<_>>()?)
        }
        (name, arguments) => {
            let name = RENAMED.iter().find(|(theirs, _)| *theirs == name).map_or(name, |(_, ours)| ours);
            call(name, arguments.iter().map(expression).collect::<Checked<_>>()?)
        }
    }
}

/// A call without arguments, which no variable of the same name can hide.
fn keyword(name: &str, at: &Sexp) -> Checked<Expr> {
    Expr::call(name, Vec::new(), at.span.clone())
}

fn selector_list(parts: &[Sexp], separator: &str) -> Checked<String> {
    Ok(parts.iter().map(selector).collect::<Checked<Vec<_>>>()?.join(separator))
}

/// A selector as one compound selector of CSS, so that selectors nest.
fn selector(form: &Sexp) -> Checked<String> {
    let quoted = |name: &Sexp| Ok(name.atom()?.replace('\\', "\\\\").replace('"', "\\\""));
    let inner = match form.datum {
        Datum::Atom("*") => "*".to_owned(),
        _ => match form.form()? {
            ("tag", [name]) => name.atom()?.to_owned(),
            ("id", [name]) => format!("[id=\"{}\"]", quoted(name)?),
            ("class", [name]) => format!("[class~=\"{}\" i]", quoted(name)?),
            ("type", [name]) => format!("[type=\"{}\"]", quoted(name)?),
            ("pseudo-class", [name]) => match name.atom()? {
                name @ ("first-child" | "last-child" | "first-of-type" | "last-of-type" | "hover") => {
                    format!(":{name}")
                }
                other => return fault(&name.span, format!("`{other}` is not one of the five pseudo-classes")),
            },
            ("and", parts) => selector_list(parts, "")?,
            ("desc", parts) => selector_list(parts, " ")?,
            ("child", parts) => selector_list(parts, " > ")?,
            ("media", [_, only]) => selector(only)?,
            ("fake", [_, parts @ ..]) => selector_list(parts, ", ")?,
            _ => return fault(&form.span, "this is not a selector"),
        },
    };
    Ok(format!(":is({inner})"))
}
