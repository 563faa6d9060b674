//! Turns the text of a term into gates, from a work list rather than by recursion.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::operators::{self, OPERATORS};
use super::read::{Fault, Members, Sexp};
use crate::circuit::{Circuit, Gate, Wire};

/// Functions that call each other can double the circuit at each level.
const MOST_GATES: usize = 1 << 23;

/// What a name stands for.
pub enum Symbol {
    /// A term over variables that stand for the parameters, if there are any.
    Term { parameters: Vec<Wire>, body: Wire },
    /// A sort: real or Boolean.
    Sort { real: bool },
}

/// The circuit, and the names in scope.
#[derive(Default)]
pub struct Signature {
    pub circuit: Circuit,
    terms: FxHashMap<Rc<str>, (Vec<Wire>, Wire)>,
    sorts: FxHashMap<Rc<str>, bool>,
    /// The names in the order of their definition, and whether each is a sort's.
    history: Vec<(Rc<str>, bool)>,
}

enum Task<'a> {
    Evaluate(Sexp<'a>),
    /// Applies a function to the values from this place on.
    Apply(Sexp<'a>, usize),
    Bind(Members<'a>),
    Unbind(Members<'a>),
    Name(Sexp<'a>),
}

impl Signature {
    pub fn define(&mut self, name: Sexp, symbol: Symbol) -> Result<(), Fault> {
        let text = name.symbol()?;
        let (is_sort, taken) = match symbol {
            Symbol::Sort { .. } => (true, self.sort(name).is_ok()),
            _ => {
                (false, self.terms.contains_key(text) || OPERATORS.contains(&text) || matches!(text, "true" | "false"))
            }
        };
        if taken {
            return Err(name.fault(format!("`{text}` is already defined")));
        }
        let text: Rc<str> = text.into();
        self.history.push((text.clone(), is_sort));
        match symbol {
            Symbol::Sort { real } => _ = self.sorts.insert(text, real),
            Symbol::Term { parameters, body } => _ = self.terms.insert(text, (parameters, body)),
        }
        Ok(())
    }

    /// How many names there are.
    pub fn names(&self) -> usize {
        self.history.len()
    }

    /// Forgets all but the first `count` names.
    pub fn forget(&mut self, count: usize) {
        for (name, is_sort) in self.history.drain(count..) {
            if is_sort { _ = self.sorts.remove(&name) } else { _ = self.terms.remove(&name) }
        }
    }

    /// Whether a sort is real rather than Boolean.
    pub fn sort(&self, sort: Sexp) -> Result<bool, Fault> {
        match sort.text() {
            "Real" => Ok(true),
            "Bool" => Ok(false),
            name => self.sorts.get(name).copied().ok_or_else(|| sort.fault("the only sorts are Real and Bool")),
        }
    }

    pub fn variable(&mut self, sort: Sexp) -> Result<Wire, Fault> {
        Ok(self.circuit.add(if self.sort(sort)? { Gate::Real } else { Gate::Boolean }))
    }

    /// A term of the given sort.
    pub fn sorted(&mut self, term: Sexp, parameters: &[(&str, Wire)], real: bool) -> Result<Wire, Fault> {
        let wire = self.term(term, parameters)?;
        let wrong = || term.fault(format!("expected a term of sort {}", operators::sort_name(real)));
        if self.circuit.is_real(wire) == real { Ok(wire) } else { Err(wrong()) }
    }

    pub fn term<'a>(&mut self, term: Sexp<'a>, parameters: &[(&'a str, Wire)]) -> Result<Wire, Fault> {
        let mut locals: FxHashMap<&str, SmallVec<[Wire; 2]>> =
            parameters.iter().map(|&(name, wire)| (name, smallvec::smallvec![wire])).collect();
        let (mut tasks, mut values) = (vec![Task::Evaluate(term)], Vec::new());
        while let Some(task) = tasks.pop() {
            match task {
                Task::Evaluate(list) if list.kind() == super::read::Kind::Open => plan(list, values.len(), &mut tasks)?,
                Task::Evaluate(leaf) if leaf.is_number() => {
                    let number = number(leaf.text()).ok_or_else(|| leaf.fault("this is not a number"))?;
                    values.push(self.circuit.sum([], number));
                }
                Task::Evaluate(leaf) => values.push(match locals.get(leaf.symbol()?).and_then(|bound| bound.last()) {
                    Some(&wire) => wire,
                    None => self.call(leaf, &[])?,
                }),
                Task::Apply(head, base) => {
                    let value = match OPERATORS.contains(&head.text()) {
                        true => operators::apply(&mut self.circuit, head.text(), &values[base..])
                            .map_err(|cause| head.fault(cause)),
                        false => self.call(head, &values[base..]),
                    }?;
                    values.truncate(base);
                    values.push(value);
                }
                Task::Bind(bindings) => {
                    let base = values.len() - bindings.clone().count();
                    for (binding, value) in bindings.zip(values.drain(base..)) {
                        locals.entry(pair(binding)?.0).or_default().push(value);
                    }
                }
                Task::Unbind(bindings) => {
                    for binding in bindings {
                        locals.entry(pair(binding)?.0).or_default().pop();
                    }
                }
                Task::Name(name) if !parameters.is_empty() => return Err(name.fault("only a closed term can be named")),
                Task::Name(name) => {
                    self.define(name, Symbol::Term { parameters: Vec::new(), body: values[values.len() - 1] })?
                }
            }
        }
        Ok(values[0])
    }

    /// The body of a defined function, with the arguments in place of its parameters.
    fn call(&mut self, name: Sexp, arguments: &[Wire]) -> Result<Wire, Fault> {
        let (circuit, text) = (&mut self.circuit, name.symbol()?);
        let (parameters, body) = match self.terms.get(text) {
            Some((parameters, body)) => (&parameters[..], *body),
            None if matches!(text, "true" | "false") => (&[][..], Wire::TRUE.is(text == "true")),
            None => return Err(name.fault(format!("`{text}` is not declared"))),
        };
        if !parameters.iter().map(|&wire| circuit.is_real(wire)).eq(arguments.iter().map(|&wire| circuit.is_real(wire)))
        {
            return Err(name.fault(format!("the arguments do not fit `{text}`, which takes {}", parameters.len())));
        }
        let Some(first) = parameters.first().map(|wire| wire.index()) else { return Ok(body) };
        // The parameters were made together, and the rest of the body straight after them.
        let mut images = arguments.to_vec();
        let image = |images: &[Wire], wire: Wire| {
            wire.index().checked_sub(first).map_or(wire, |place| images[place].is(!wire.is_negated()))
        };
        if circuit.gates().len() + body.index().saturating_sub(first) > MOST_GATES {
            return Err(name.fault(format!("the script expands to more than {MOST_GATES} operations")));
        }
        for index in first + parameters.len()..=body.index() {
            let of = |wire| image(&images, wire);
            let copy = match circuit.gates()[index].clone() {
                Gate::Sum(sum) => {
                    circuit.sum(sum.parts.into_iter().map(|(wire, factor)| (of(wire), factor)), sum.constant)
                }
                Gate::Ite(test, a, b) => circuit.add(Gate::Ite(of(test), of(a), of(b))),
                Gate::AtMost(a, b) => circuit.add(Gate::AtMost(of(a), of(b))),
                Gate::Iff(a, b) => circuit.add(Gate::Iff(of(a), of(b))),
                Gate::And(parts) => circuit.and(parts.into_iter().map(of)),
                Gate::Boolean | Gate::Real => Wire::of(index),
            };
            images.push(copy);
        }
        Ok(image(&images, body))
    }
}

fn number(text: &str) -> Option<crate::Rational> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    match whole.parse::<i64>() {
        Ok(value) if fraction.bytes().all(|digit| digit == b'0') => Some(value.into()),
        _ => text.parse().ok(),
    }
}

/// A name and what follows it, as in a binding or a parameter.
pub fn pair(list: Sexp<'_>) -> Result<(&str, Sexp<'_>), Fault> {
    let [name, value] = list.list()?.exactly()?;
    Ok((name.symbol()?, value))
}

/// The names that an annotated term gives.
pub fn names(term: Sexp<'_>) -> Vec<Sexp<'_>> {
    let Ok(mut members) = term.list() else { return Vec::new() };
    let attributes = members.next().filter(|head| head.text() == "!").map(|_| members.skip(1)).into_iter().flatten();
    attributes.clone().zip(attributes.skip(1)).filter(|(key, _)| key.text() == ":named").map(|pair| pair.1).collect()
}

/// Adds the tasks that leave the value of a compound term on top of `base` others.
fn plan<'a>(list: Sexp<'a>, base: usize, tasks: &mut Vec<Task<'a>>) -> Result<(), Fault> {
    let mut members = list.list()?;
    let head = members.next().ok_or_else(|| list.fault("expected a term"))?;
    let start = tasks.len();
    match head.symbol()? {
        "let" => {
            let [bindings, body] = members.exactly()?;
            for binding in bindings.list()? {
                tasks.push(Task::Evaluate(pair(binding)?.1));
            }
            tasks.extend([Task::Bind(bindings.list()?), Task::Evaluate(body), Task::Unbind(bindings.list()?)]);
        }
        "!" => {
            tasks.push(Task::Evaluate(members.next().ok_or_else(|| head.fault("expected a term after `!`"))?));
            tasks.extend(names(list).into_iter().map(Task::Name));
        }
        "forall" | "exists" => return Err(head.fault("the logic has no quantifiers")),
        _ => tasks.extend(members.map(Task::Evaluate).chain([Task::Apply(head, base)])),
    }
    tasks[start..].reverse();
    Ok(())
}
