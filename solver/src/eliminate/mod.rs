//! Removes existentially quantified variables from a formula, exactly.
//!
//! [`Eliminator`] does so without search where that is cheap. [`cell`] is the general way, one model at a time.

mod cell;
mod test_points;
mod trend;

pub use cell::cell;
use rustc_hash::FxHashMap;

use crate::Options;
use crate::term::{Cut, Formula, Point, Scope, Store, Substitution, Term, Values, Var};

/// How a variable was removed.
pub struct Step {
    var: Var,
    /// What was put in its place, with the formula that resulted.
    candidates: Vec<(Term, Formula)>,
}

impl Step {
    /// Extends a model of the formula after this step to one of the formula before it.
    pub fn extend(&self, store: &mut Store, point: &mut Point) {
        let mut values = Values::default();
        let chosen = self.candidates.iter().find(|&&(_, formula)| {
            values.read_tables(store, point, formula.node());
            values.formula(store, point, formula)
        });
        let term = chosen.expect("the point satisfies the disjunction").0;
        values.read_tables(store, point, term.node());
        let value = values.term(store, point, term);
        point.set(self.var, value);
    }
}

/// What earlier eliminations learned about the graph, which queries of one page largely share.
#[derive(Default)]
pub struct Eliminator {
    trends: trend::Trends,
    substitutions: FxHashMap<(Var, Term), Substitution>,
}

impl Eliminator {
    /// A formula in fewer variables, `keep` never removed, that holds where some values of the others satisfy this one.
    pub fn reduce(
        &mut self,
        store: &mut Store,
        mut formula: Formula,
        keep: Option<Var>,
        options: &Options,
        steps: &mut Vec<Step>,
    ) -> Formula {
        while store.scope(formula.node()) == Scope::Many {
            let Some((var, points)) = self.choose(store, formula, keep, options) else { break };
            let substitute = |point| (point, self.substitute(store, formula, var, point));
            let candidates: Vec<_> = points.into_iter().map(substitute).collect();
            formula = store.or(candidates.iter().map(|&(_, formula)| formula));
            steps.push(Step { var, candidates });
        }
        formula
    }

    /// A variable, and values of it of which one satisfies the formula if any value does.
    fn choose(
        &mut self,
        store: &mut Store,
        formula: Formula,
        keep: Option<Var>,
        options: &Options,
    ) -> Option<(Var, Vec<Term>)> {
        let trend = self.trends.of(store, formula);
        let removable = || trend.vars().filter(|&var| Some(var) != keep);
        for var in removable().filter(|_| options.monotone) {
            let best = match (&store.range(var).start, &store.range(var).end) {
                (_, Cut::At(high, true)) if !trend.may_fall(var) => high.clone(),
                (Cut::At(low, false), _) if !trend.may_rise(var) => low.clone(),
                _ => continue,
            };
            return Some((var, vec![store.constant(best)]));
        }
        let mut removable = removable().filter(|_| options.test_points && trend.is_planar());
        removable.find_map(|var| Some((var, test_points::test_points(store, &self.trends, formula, var)?)))
    }

    /// The formula with a constant in place of `var`.
    pub fn fix(&mut self, store: &mut Store, formula: Formula, var: Var, value: Term) -> Formula {
        self.trends.of(store, formula);
        self.substitute(store, formula, var, value)
    }

    fn substitute(&mut self, store: &mut Store, formula: Formula, var: Var, value: Term) -> Formula {
        // Constants recur from query to query; other values hardly do.
        let mut fresh = Substitution::default();
        let is_constant = store.scope(value.node()) == Scope::None;
        let substitution = if is_constant { self.substitutions.entry((var, value)).or_default() } else { &mut fresh };
        substitution.apply(store, formula.node(), |store, id| !self.trends.depends(store, id, var), |_, _| value);
        substitution.formula(formula)
    }
}
