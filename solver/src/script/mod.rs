//! SMT-LIB 2.6 for QF_LRA and QF_RDL: commands in, responses out.

mod elaborate;
mod operators;
mod query;
mod read;
mod recorded;
mod report;
pub(crate) mod write;

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use elaborate::{Signature, Symbol};
use query::{Answer, Doubt, Objective, Query};
use read::{Fault, Members, Reader, Sexp};
pub use recorded::{Uncertified, certify};

use crate::circuit::{Circuit, Wire};
use crate::{BranchingFactory, Limits, Options, Stats};

/// How a [`Session`] solves.
#[derive(Clone, Default)]
pub struct Settings {
    /// The techniques to use.
    pub options: Options,
    /// The limits on each `check-sat`.
    pub limits: Limits,
    /// The time for each `check-sat`.
    pub timeout: Option<Duration>,
    /// Whether `unsat` is only answered once a certificate has been checked.
    pub certify: bool,
    /// A heuristic to use in place of the built-in one.
    pub branching: Option<BranchingFactory>,
}

/// What has happened in a [`Session`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    /// The work of all the queries.
    pub stats: Stats,
    /// Commands that were answered with an error.
    pub errors: u64,
    /// Queries that were answered with `unknown`.
    pub unknowns: u64,
}

/// What `push` saves: the lengths of the lists. Empty levels share one mark.
struct Mark {
    levels: u64,
    names: usize,
    variables: usize,
    assertions: usize,
    objectives: usize,
}

#[derive(Default)]
struct State {
    signature: Signature,
    /// Each with its name as it was written.
    variables: Vec<(String, Wire)>,
    /// Each with its name, if it has one.
    assertions: Vec<(Option<String>, Wire)>,
    /// Each with its text.
    objectives: Vec<(String, Objective)>,
    /// Those of the last query, each with its text.
    assumptions: Vec<(String, Wire)>,
    marks: Vec<Mark>,
    answer: Option<Result<Answer, Doubt>>,
    print_success: bool,
    global_declarations: bool,
    foreign_logic: bool,
}

enum Response {
    Success,
    Text(String),
    Exit,
}

fn unsupported() -> Response {
    Response::Text("unsupported".into())
}

/// An interpreter of SMT-LIB scripts. After an error it goes on with the next command.
///
/// ```
/// let script = "(declare-const x Real) (assert (= (* 3 x) 1)) (check-sat) (get-value (x))";
/// let mut output = Vec::new();
/// boxproof_solver::Session::default().run(script.as_bytes(), &mut output)?;
/// assert_eq!(output, b"sat\n((x (/ 1.0 3.0)))\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Default)]
pub struct Session {
    settings: Settings,
    tally: Tally,
    state: State,
}

impl Session {
    /// A session in which nothing is declared.
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// What has happened so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The assertions in force, as they were written: what a [`Certificate`](crate::certificate::Certificate) is about.
    pub fn problem(&self) -> (&Circuit, Vec<Wire>) {
        (&self.state.signature.circuit, self.state.assertions.iter().map(|&(_, wire)| wire).collect())
    }

    /// Runs commands up to `exit` or the end of the input. Each response is flushed before more is read.
    pub fn run(&mut self, input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        let mut reader = Reader::new(input)?;
        while let Some(command) = reader.command()? {
            let (names, was_printing) = (self.state.signature.names(), self.state.print_success);
            let response = command.and_then(|command| self.execute(command.root())).unwrap_or_else(|fault| {
                self.state.signature.forget(names);
                self.tally.errors += 1;
                Response::Text(format!("(error {})", read::quote(&fault.to_string())))
            });
            match &response {
                Response::Text(text) => writeln!(output, "{text}")?,
                _ if was_printing || self.state.print_success => writeln!(output, "success")?,
                _ => {}
            }
            output.flush()?;
            if matches!(response, Response::Exit) {
                break;
            }
        }
        Ok(())
    }

    fn execute(&mut self, command: Sexp) -> Result<Response, Fault> {
        let mut arguments = command.list()?;
        let head = arguments.next().ok_or_else(|| command.fault("expected a command"))?;
        let state = &mut self.state;
        match head.symbol()? {
            "set-info" => {}
            "set-logic" => {
                let [logic] = arguments.exactly()?;
                state.foreign_logic = !matches!(logic.symbol()?, "QF_LRA" | "QF_RDL");
                if state.foreign_logic {
                    return Ok(unsupported());
                }
            }
            "set-option" => return self.set_option(arguments),
            "check-sat" => return arguments.exactly().map(|[]| self.check(Vec::new())),
            "check-sat-assuming" => {
                let [list] = arguments.exactly()?;
                let assume = |term: Sexp| Ok((term.to_string(), state.signature.sorted(term, &[], false)?));
                let assumptions = list.list()?.map(assume).collect::<Result<_, Fault>>()?;
                return Ok(self.check(assumptions));
            }
            "reset" => *state = State::default(),
            "exit" => return Ok(Response::Exit),
            "declare-sort" | "declare-datatype" | "declare-datatypes" | "define-fun-rec" | "define-funs-rec" => {
                return Ok(unsupported());
            }
            name if name.starts_with("get-") || name == "echo" => return self.report(head, arguments),
            _ => {
                state.change(head, arguments)?;
                state.answer = None;
            }
        }
        Ok(Response::Success)
    }

    fn set_option(&mut self, arguments: Members) -> Result<Response, Fault> {
        let [key, value] = arguments.exactly()?;
        let flag = || value.text().parse::<bool>().map_err(|_| value.fault("expected true or false"));
        match key.text() {
            ":print-success" => self.state.print_success = flag()?,
            ":global-declarations" => self.state.global_declarations = flag()?,
            // These are always available.
            ":produce-models" | ":produce-unsat-cores" | ":produce-unsat-assumptions" => _ = flag()?,
            // There are no diagnostics to redirect.
            ":diagnostic-output-channel" | ":verbosity" => {}
            ":regular-output-channel" if value.text() == "stdout" => {}
            ":random-seed" => self.settings.options.seed = numeral(value)?,
            _ => return Ok(unsupported()),
        }
        Ok(Response::Success)
    }

    fn check(&mut self, assumptions: Vec<(String, Wire)>) -> Response {
        let (state, mut limits) = (&mut self.state, self.settings.limits.clone());
        let timeout = self.settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        limits.deadline = limits.deadline.into_iter().chain(timeout).min();
        let asserted =
            |named| state.assertions.iter().filter(move |(name, _)| name.is_some() == named).map(|pair| pair.1);
        let query = Query {
            circuit: &state.signature.circuit,
            assertions: asserted(false).collect(),
            assumptions: asserted(true).chain(assumptions.iter().map(|pair| pair.1)).collect(),
            objectives: state.objectives.iter().map(|pair| pair.1).collect(),
        };
        let answer = match state.foreign_logic {
            true => Err(Doubt::Logic),
            false => query.answer(&self.settings, &limits, &mut self.tally.stats),
        };
        self.tally.unknowns += u64::from(answer.is_err());
        state.assumptions = assumptions;
        Response::Text(match state.answer.insert(answer) {
            Ok(Answer::Sat(..)) => "sat".into(),
            Ok(Answer::Unsat(_)) => "unsat".into(),
            Err(doubt @ Doubt::Rejected(_)) => format!("(error {})", read::quote(&doubt.to_string())),
            Err(_) => "unknown".into(),
        })
    }
}

fn numeral(token: Sexp) -> Result<u64, Fault> {
    token.text().parse().map_err(|_| token.fault("expected a whole number"))
}

impl State {
    /// Runs a command that changes the assertion stack.
    fn change(&mut self, head: Sexp, mut arguments: Members) -> Result<(), Fault> {
        let signature = &mut self.signature;
        match head.text() {
            "declare-const" => {
                let [name, sort] = arguments.exactly()?;
                self.declare(name, sort)?;
            }
            "declare-fun" => {
                let [name, parameters, sort] = arguments.exactly()?;
                if parameters.list()?.next().is_some() {
                    return Err(parameters.fault("the logic has no uninterpreted functions"));
                }
                self.declare(name, sort)?;
            }
            "define-const" => {
                let [name, sort, body] = arguments.exactly()?;
                let body = signature.sorted(body, &[], signature.sort(sort)?)?;
                signature.define(name, Symbol::Term { parameters: Vec::new(), body })?;
            }
            "define-fun" => {
                let [name, parameters, sort, body] = arguments.exactly()?;
                let declare = |parameter| {
                    elaborate::pair(parameter).and_then(|(name, sort)| Ok((name, signature.variable(sort)?)))
                };
                let parameters = parameters.list()?.map(declare).collect::<Result<Vec<_>, _>>()?;
                let body = signature.sorted(body, &parameters, signature.sort(sort)?)?;
                signature
                    .define(name, Symbol::Term { parameters: parameters.iter().map(|pair| pair.1).collect(), body })?;
            }
            "define-sort" => {
                let [name, parameters, sort] = arguments.exactly()?;
                let [] = parameters.list()?.exactly()?;
                signature.define(name, Symbol::Sort { real: signature.sort(sort)? })?;
            }
            "assert" => {
                let [term] = arguments.exactly()?;
                let name = elaborate::names(term).first().map(Sexp::to_string);
                self.assertions.push((name, signature.sorted(term, &[], false)?));
            }
            "minimize" | "maximize" => {
                let [term] = arguments.exactly()?;
                let objective =
                    Objective { term: signature.sorted(term, &[], true)?, maximize: head.text() == "maximize" };
                self.objectives.push((term.to_string(), objective));
            }
            "push" => self.marks.push(Mark {
                levels: arguments.next().map_or(Ok(1), numeral)?,
                names: signature.names(),
                variables: self.variables.len(),
                assertions: self.assertions.len(),
                objectives: self.objectives.len(),
            }),
            "pop" => {
                let levels = arguments.next().map_or(Ok(1), numeral)?;
                let mut open = self.marks.iter().rev().scan(0u64, |sum, mark| {
                    *sum = sum.saturating_add(mark.levels);
                    Some(*sum)
                });
                if levels > 0 && !open.any(|sum| sum >= levels) {
                    return Err(head.fault("there are not so many levels to pop"));
                }
                self.pop(levels);
            }
            "reset-assertions" => {
                self.marks = vec![Mark { levels: 1, names: 0, variables: 0, assertions: 0, objectives: 0 }];
                self.pop(1);
            }
            name => return Err(head.fault(format!("there is no command `{name}`"))),
        }
        Ok(())
    }

    fn declare(&mut self, name: Sexp, sort: Sexp) -> Result<(), Fault> {
        let body = self.signature.variable(sort)?;
        self.signature.define(name, Symbol::Term { parameters: Vec::new(), body })?;
        self.variables.push((name.to_string(), body));
        Ok(())
    }

    fn pop(&mut self, mut levels: u64) {
        while let Some(mark) = self.marks.last_mut().filter(|_| levels > 0) {
            let popped = levels.min(mark.levels);
            (levels, mark.levels) = (levels - popped, mark.levels - popped);
            if !self.global_declarations {
                self.signature.forget(mark.names.min(self.signature.names()));
                self.variables.truncate(mark.variables);
            }
            self.assertions.truncate(mark.assertions);
            self.objectives.truncate(mark.objectives);
            self.marks.pop_if(|mark| mark.levels == 0);
        }
    }
}
