//! The commands that ask about the session or its last answer.

use super::operators::sort_name;
use super::query::{Answer, Doubt};
use super::read::{Fault, Kind, Members, Sexp, quote};
use super::write::number;
use super::{Response, Session, State, unsupported};
use crate::circuit::Wire;
use crate::{Cut, Interrupted, Rational};

fn list(members: impl Iterator<Item = String>, separator: &str) -> String {
    format!("({})", members.collect::<Vec<_>>().join(separator))
}

impl Session {
    pub(super) fn report(&mut self, head: Sexp, arguments: Members) -> Result<Response, Fault> {
        let state = &mut self.state;
        Ok(Response::Text(match head.text() {
            "echo" => match arguments.exactly()? {
                [text] if text.kind() == Kind::String => text.to_string(),
                [other] => return Err(other.fault("expected a string")),
            },
            "get-value" => {
                let [terms] = arguments.exactly()?;
                let wires = terms.list()?.map(|term| state.signature.term(term, &[])).collect::<Result<Vec<_>, _>>()?;
                let values = state.values(head, &wires)?;
                list(terms.list()?.zip(values).map(|(term, value)| format!("({term} {value})")), " ")
            }
            "get-model" => {
                let values = state.values(head, &Vec::from_iter(state.variables.iter().map(|pair| pair.1)))?;
                let define = |((name, wire), value): (&(String, Wire), String)| {
                    format!("  (define-fun {name} () {} {value})\n", sort_name(state.signature.circuit.is_real(*wire)))
                };
                format!("(\n{})", state.variables.iter().zip(values).map(define).collect::<String>())
            }
            "get-objectives" => {
                let Some(Ok(Answer::Sat(_, optima))) = &state.answer else { return Err(no_answer(head, "sat")) };
                let optima = state.objectives.iter().zip(optima);
                let lines =
                    optima.map(|((text, objective), end)| format!(" ({text} {})\n", optimum(end, objective.maximize)));
                format!("(objectives\n{})", lines.collect::<String>())
            }
            "get-unsat-core" | "get-unsat-assumptions" => {
                let Some(Ok(Answer::Unsat(core))) = &state.answer else { return Err(no_answer(head, "unsat")) };
                let mut core: rustc_hash::FxHashSet<_> = core.iter().collect();
                let candidates: Vec<_> = match head.text() {
                    "get-unsat-core" => {
                        state.assertions.iter().filter_map(|(name, wire)| Some((name.as_ref()?, wire))).collect()
                    }
                    _ => state.assumptions.iter().map(|(text, wire)| (text, wire)).collect(),
                };
                list(candidates.into_iter().filter(|(_, wire)| core.remove(wire)).map(|(name, _)| name.clone()), " ")
            }
            "get-option" => match arguments.exactly::<1>()?[0].text() {
                ":print-success" => state.print_success.to_string(),
                ":global-declarations" => state.global_declarations.to_string(),
                ":produce-models" | ":produce-unsat-cores" | ":produce-unsat-assumptions" => "true".into(),
                ":random-seed" => self.settings.options.seed.to_string(),
                _ => return Ok(unsupported()),
            },
            "get-info" => return self.info(arguments.exactly::<1>()?[0]),
            "get-assertions" | "get-assignment" | "get-proof" => return Ok(unsupported()),
            name => return Err(head.fault(format!("there is no command `{name}`"))),
        }))
    }

    fn info(&self, key: Sexp) -> Result<Response, Fault> {
        let value = match key.text() {
            ":name" => quote("boxproof"),
            ":authors" => quote("the boxproof authors"),
            ":version" => quote(env!("CARGO_PKG_VERSION")),
            ":error-behavior" => "continued-execution".into(),
            ":assertion-stack-levels" => {
                self.state.marks.iter().map(|mark| u128::from(mark.levels)).sum::<u128>().to_string()
            }
            ":reason-unknown" => match &self.state.answer {
                Some(Err(Doubt::Interrupted(Interrupted::Memory))) => "memout".into(),
                Some(Err(doubt)) => quote(&doubt.to_string()),
                _ => return Err(no_answer(key, "unknown")),
            },
            ":all-statistics" => {
                let counters = self.tally.stats.counters().map(|(name, count)| format!(":{name} {count}"));
                return Ok(Response::Text(list(counters, " ")));
            }
            _ => return Ok(unsupported()),
        };
        Ok(Response::Text(format!("({key} {value})")))
    }
}

impl State {
    fn values(&mut self, head: Sexp, wires: &[Wire]) -> Result<Vec<String>, Fault> {
        let Some(Ok(Answer::Sat(model, _))) = &mut self.answer else { return Err(no_answer(head, "sat")) };
        let circuit = &self.signature.circuit;
        circuit.evaluate(model, |_| Rational::ZERO);
        let show = |&wire: &Wire| {
            if circuit.is_real(wire) { number(model.number(wire)) } else { model.holds(wire).to_string() }
        };
        Ok(wires.iter().map(show).collect())
    }
}

fn no_answer(head: Sexp, wanted: &str) -> Fault {
    head.fault(format!("`{head}` must follow the answer `{wanted}`"))
}

fn optimum(end: &Cut, maximize: bool) -> String {
    match end {
        Cut::Top => "oo".into(),
        Cut::Bottom => "(- oo)".into(),
        Cut::At(value, after) if *after == maximize => number(value),
        Cut::At(value, _) => format!("({} {} epsilon)", if maximize { '-' } else { '+' }, number(value)),
    }
}
