//! Answers one `check-sat`: builds the assertions in a fresh term graph, solves, and checks the answer.

use super::Settings;
use crate::certificate::Certificate;
use crate::circuit::{Circuit, Lowered, Valuation, Wire};
use crate::{Cond, Cut, Interrupted, Interval, Limits, Options, Real, Solver, Stats, Terms};

/// A term to make as great or as small as it can be.
#[derive(Clone, Copy)]
pub struct Objective {
    pub term: Wire,
    pub maximize: bool,
}

pub struct Query<'a> {
    pub circuit: &'a Circuit,
    pub assertions: Vec<Wire>,
    /// Assertions that a core may name.
    pub assumptions: Vec<Wire>,
    /// In order of priority.
    pub objectives: Vec<Objective>,
}

pub enum Answer {
    /// The model, and where the values of each objective end.
    Sat(Valuation, Vec<Cut>),
    /// The assumptions to blame.
    Unsat(Vec<Wire>),
}

/// Why there is no answer.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Doubt {
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error("the solver's answer failed its check: {0}")]
    Rejected(String),
    #[error("the logic is not supported")]
    Logic,
}

impl Query<'_> {
    pub fn answer(&self, settings: &Settings, limits: &Limits, stats: &mut Stats) -> Result<Answer, Doubt> {
        let terms = Terms::new();
        let others = self.assumptions.iter().copied().chain(self.objectives.iter().map(|objective| objective.term));
        let others: Vec<_> = others.collect();
        let lowered = Lowered::new(self.circuit, &mut terms.store_mut(), &self.assertions, &others, &settings.options);
        let options = Options { tables: terms.store().fold_with_tables, ..settings.options };
        let mut solver = Solver::with_options(&terms, options);
        solver.set_limits(limits.clone());
        settings.branching.iter().for_each(|branching| solver.set_branching(branching.clone()));
        let answer = self.solve(&terms, lowered, &mut solver);
        *stats += solver.stats();
        let answer = answer?;
        match &answer {
            Answer::Sat(model, _)
                if !self.assertions.iter().chain(&self.assumptions).all(|&wire| model.holds(wire)) =>
            {
                return Err(Doubt::Rejected("the model breaks an assertion".into()));
            }
            Answer::Unsat(core) if settings.certify => {
                let claimed = [&self.assertions[..], core].concat();
                let certificate = Certificate::derive(self.circuit, &claimed, limits)?;
                let certificate = certificate.ok_or(Doubt::Rejected("a second search found a model".into()))?;
                certificate.check(self.circuit, &claimed).map_err(|flaw| Doubt::Rejected(flaw.to_string()))?;
                stats.certified += 1;
            }
            _ => {}
        }
        Ok(answer)
    }

    fn solve<'t>(&self, terms: &'t Terms, mut lowered: Lowered, solver: &mut Solver<'t>) -> Result<Answer, Doubt> {
        let mut condition = |&wire: &Wire| Cond::new(terms, lowered.formula(&mut terms.store_mut(), wire));
        self.assertions.iter().for_each(|wire| solver.assert(condition(wire)));
        let assumptions: Vec<_> = self.assumptions.iter().map(condition).collect();
        if !solver.check_assuming(&assumptions)? {
            let core = if assumptions.is_empty() { None } else { solver.unsat_core()? };
            let core: rustc_hash::FxHashSet<_> = core.into_iter().flatten().map(Cond::formula).collect();
            let blamed = self.assumptions.iter().zip(&assumptions).filter(|(_, cond)| core.contains(&cond.formula()));
            return Ok(Answer::Unsat(blamed.map(|(&wire, _)| wire).collect()));
        }
        let mut optima = Vec::new();
        for objective in &self.objectives {
            assumptions.iter().for_each(|&assumption| solver.assert(assumption));
            let term = lowered.linear(&mut terms.store_mut(), &self.circuit.flatten(objective.term, None));
            let var = terms.declare("objective", Interval::ALL);
            solver.assert(terms.var(var).equals(Real::new(terms, term)));
            let optimum = solver.optimize(var, objective.maximize)?.ok_or(Doubt::Rejected("no optimum".into()))?;
            if let Cut::At(value, after) = &optimum
                && *after == objective.maximize
            {
                solver.assert(terms.var(var).equals(terms.constant(value.clone())));
            }
            solver.check()?;
            optima.push(optimum);
        }
        let point = solver.model().ok_or(Doubt::Rejected("there is no model".into()))?;
        Ok(Answer::Sat(lowered.valuation(&terms.store(), &point), optima))
    }
}
