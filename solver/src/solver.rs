//! The incremental interface: conditions in; verdicts, models, cores and projections out.

use crate::cells::{Cells, DIMENSIONS};
use crate::circuit::Exported;
use crate::eliminate::{Step, cell};
use crate::limits::Context;
use crate::script::write::Script;
use crate::search::{Found, Search};
use crate::term::{Cond, Cut, Formula, Interval, Intervals, Node, Point, Scope, Store, Terms, Var};
use crate::{Branching, BranchingFactory, Interrupted, Limits, Options, Rational, Stats};

/// Tables do better than cells once all but one in this many operations read a single variable.
const TABULAR_SHARE: usize = 4;

const CORE_CONFLICTS: u64 = 500;

/// What is known of the last query.
enum Answer {
    None,
    /// It holds wherever this variable, if any, has this value, once the eliminated variables are filled in.
    Holds(Option<(Var, Rational)>),
    /// It holds at this point, once the eliminated variables are filled in.
    HoldsAt(Point),
    /// It fails, and no search has said which assumptions are to blame.
    Fails,
    Searched(Found),
}

/// Decides conditions over the ranges of their variables. Making one allocates nothing.
///
/// ```
/// use boxproof_solver::{Interval, Real, Solver, Terms};
///
/// let terms = Terms::new();
/// let [w, h] = ["w", "h"].map(|name| terms.declare(name, Interval::closed(320.into(), 1920.into())));
/// let (width, height) = (terms.var(w), terms.var(h));
/// let overflows = (Real::whole(1000) - width).max(Real::whole(200)).gt(height);
///
/// let mut solver = Solver::new(&terms);
/// assert!(solver.check_assuming(&[overflows])?);
/// assert!(overflows.at(&solver.model().unwrap()));
/// assert_eq!(solver.project(overflows, w)?.iter().next().unwrap().to_string(), "[320, 680)");
/// # Ok::<(), boxproof_solver::Interrupted>(())
/// ```
pub struct Solver<'t> {
    terms: &'t Terms,
    options: Options,
    limits: Limits,
    branching: Option<BranchingFactory>,
    stats: Stats,
    assertions: Vec<Formula>,
    /// For each open scope, how many assertions precede it.
    scopes: Vec<usize>,
    /// The search, and how many assertions it holds for good.
    search: Option<(Box<Search>, usize)>,
    assumptions: Vec<Formula>,
    steps: Vec<Step>,
    answer: Answer,
    recorded: Option<Vec<String>>,
}

impl<'t> Solver<'t> {
    /// A solver with default options, which uses tables if `terms` folds with them.
    pub fn new(terms: &'t Terms) -> Self {
        Self::with_options(terms, Options { tables: terms.store().fold_with_tables, ..Options::default() })
    }

    /// A solver with no assertions and no limits.
    pub fn with_options(terms: &'t Terms, options: Options) -> Self {
        Self {
            terms,
            options,
            limits: Limits::default(),
            branching: None,
            stats: Stats::default(),
            assertions: Vec::new(),
            scopes: Vec::new(),
            search: None,
            assumptions: Vec::new(),
            steps: Vec::new(),
            answer: Answer::None,
            recorded: None,
        }
    }

    /// Limits later searches. Queries that need no search are always answered.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Replaces the branching heuristic of searches that have not begun.
    pub fn set_branching(&mut self, factory: BranchingFactory) {
        self.branching = Some(factory);
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// From now on, keeps each answered query that is not constant as an SMT-LIB script with its status.
    pub fn record_queries(&mut self) {
        self.recorded.get_or_insert_default();
    }

    /// The scripts recorded since the last call.
    pub fn take_recorded(&mut self) -> Vec<String> {
        self.recorded.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds a condition to every query until the current scope is popped.
    pub fn assert(&mut self, condition: Cond<'t>) {
        self.answer = Answer::None;
        self.assertions.push(condition.formula());
    }

    /// Opens a scope.
    pub fn push(&mut self) {
        self.scopes.push(self.assertions.len());
    }

    /// Drops the assertions of the innermost scope. Returns false if none is open.
    pub fn pop(&mut self) -> bool {
        self.answer = Answer::None;
        self.scopes.pop().map(|len| self.assertions.truncate(len)).is_some()
    }

    /// Whether the assertions can hold together.
    pub fn check(&mut self) -> Result<bool, Interrupted> {
        self.check_assuming(&[])
    }

    /// Whether the assertions and the assumptions can hold together.
    pub fn check_assuming(&mut self, assumptions: &[Cond<'t>]) -> Result<bool, Interrupted> {
        let store = &mut *self.terms.store_mut();
        self.begin(assumptions);
        let query = self.query(store);
        let reduced = self.reduce(store, query, None);
        let mut searched = false;
        self.answer = match store.scope(reduced.node()) {
            Scope::None if reduced == Formula::TRUE => Answer::Holds(None),
            Scope::None => Answer::Fails,
            Scope::One(var) if self.options.tables => match store.first_interval(reduced, var) {
                Some(interval) => Answer::Holds(Some((var, interval.sample()))),
                None => Answer::Fails,
            },
            _ => {
                searched = true;
                match self.search_cells(store, reduced)? {
                    Some(answer) => answer,
                    None => Answer::Searched(self.search(store)?),
                }
            }
        };
        self.count(query, searched);
        let satisfiable =
            matches!(self.answer, Answer::Holds(_) | Answer::HoldsAt(_) | Answer::Searched(Found::Model(_)));
        self.record(Script { store, formula: query, excluded: None, status: Some(satisfiable) });
        Ok(satisfiable)
    }

    /// A point that satisfies the last check, if that was satisfiable.
    pub fn model(&self) -> Option<Point> {
        let mut point = match &self.answer {
            Answer::Searched(Found::Model(point)) => return Some(point.clone()),
            Answer::HoldsAt(point) => point.clone(),
            Answer::Holds(assignment) => {
                let mut point = Point::default();
                assignment.iter().for_each(|(var, value)| point.set(*var, value.clone()));
                point
            }
            _ => return None,
        };
        self.steps.iter().rev().for_each(|step| step.extend(&mut self.terms.store_mut(), &mut point));
        Some(point)
    }

    /// Assumptions of the last check that contradict the assertions, if it was unsatisfiable. Not always minimal.
    pub fn unsat_core(&mut self) -> Result<Option<Vec<Cond<'t>>>, Interrupted> {
        if matches!(self.answer, Answer::Fails) {
            // Search may be far slower than what found the answer, so it only gets a short try at a smaller core.
            let limit = self.limits.conflicts.replace(CORE_CONFLICTS);
            let found = self.search(&mut self.terms.store_mut());
            self.limits.conflicts = limit;
            self.answer = Answer::Searched(match found {
                Err(Interrupted::Conflicts) => Found::Core(self.assumptions.clone()),
                found => found?,
            });
        }
        let Answer::Searched(Found::Core(core)) = &self.answer else { return Ok(None) };
        Ok(Some(core.iter().map(|&formula| Cond::new(self.terms, formula)).collect()))
    }

    /// Exactly the values of `var` at which the assertions and `condition` can hold together.
    pub fn project(&mut self, condition: Cond<'t>, var: Var) -> Result<Intervals, Interrupted> {
        let store = &mut *self.terms.store_mut();
        self.begin(&[condition]);
        let query = self.query(store);
        let reduced = self.reduce(store, query, Some(var));
        let (set, searched) = match store.scope(reduced.node()) {
            Scope::One(other) if self.options.tables && other != var => {
                let everywhere = Formula::constant(store.first_interval(reduced, other).is_some());
                (Intervals::clone(&store.intervals(everywhere, var)), false)
            }
            Scope::One(_) if !self.options.tables => (self.enumerate_cells(store, reduced, var)?, true),
            Scope::Many => (self.enumerate_cells(store, reduced, var)?, true),
            _ => (Intervals::clone(&store.intervals(reduced, var)), false),
        };
        self.count(query, searched);
        self.record(Script { store, formula: query, excluded: None, status: Some(!set.is_empty()) });
        if !set.is_empty() {
            self.record(Script { store, formula: query, excluded: Some((var, &set)), status: Some(false) });
        }
        Ok(set)
    }

    /// Where the values of `var` that the assertions allow end, above or below. `None` if they allow none.
    pub fn optimize(&mut self, var: Var, maximize: bool) -> Result<Option<Cut>, Interrupted> {
        let store = &mut *self.terms.store_mut();
        self.begin(&[]);
        let query = self.query(store);
        let (mut search, mut best) = (Search::new(self.options.tables, self.branching()), None);
        let mut cx = Context::new(&self.options, &self.limits, &mut self.stats);
        search.assert(store, query);
        search.restrict(store, var, store.range(var).clone().into());
        while let Found::Model(model) = search.solve(store, &[], &mut cx)? {
            let cell = cell(store, query, &model, var, self.options.tables);
            cx.stats.cells += 1;
            let end = best.insert(cell.cuts()[if maximize { cell.cuts().len() - 1 } else { 0 }].clone()).clone();
            let better =
                if maximize { Interval { start: end, end: Cut::Top } } else { Interval { start: Cut::Bottom, end } };
            search.restrict(store, var, Intervals::from(store.range(var).clone()).intersection(&better.into()));
        }
        Ok(best)
    }

    fn branching(&self) -> Box<dyn Branching> {
        self.branching.as_ref().map_or_else(|| self.options.branching(), |factory| factory())
    }

    /// Searches the parameter space, if there are few parameters and tables would leave long chains to encode.
    fn search_cells(&mut self, store: &Store, formula: Formula) -> Result<Option<Answer>, Interrupted> {
        let joint = store.postorder(formula.node(), |id| store.scope(id) != Scope::Many).len();
        if self.options.cells_from == 0 || joint < self.options.cells_from as usize {
            return Ok(None);
        }
        let nodes = store.postorder(formula.node(), |_| false);
        let variables = nodes.iter().filter(|&&id| matches!(store.node(id), Node::Var(_) | Node::BoolVar(_)));
        if variables.count() > DIMENSIONS || self.options.tables && nodes.len() > TABULAR_SHARE * joint {
            return Ok(None);
        }
        let exported = Exported::new(store, formula);
        let Some(mut cells) = Cells::new(&exported.circuit, &exported.assertions) else { return Ok(None) };
        let values = cells.solve(&mut Context::new(&self.options, &self.limits, &mut self.stats))?;
        Ok(Some(values.map_or(Answer::Fails, |values| {
            let mut point = Point::default();
            values.into_iter().for_each(|(wire, value)| point.set(exported.vars[&wire], value));
            Answer::HoldsAt(point)
        })))
    }

    fn begin(&mut self, assumptions: &[Cond<'t>]) {
        self.answer = Answer::None;
        self.steps.clear();
        self.assumptions.clear();
        self.assumptions.extend(assumptions.iter().map(|condition| condition.formula()));
    }

    fn query(&self, store: &mut Store) -> Formula {
        match (&*self.assertions, &*self.assumptions) {
            ([], [only]) | ([only], []) => *only,
            (assertions, assumptions) => store.and(assertions.iter().chain(assumptions).copied()),
        }
    }

    fn reduce(&mut self, store: &mut Store, query: Formula, keep: Option<Var>) -> Formula {
        if !self.options.tables {
            return query;
        }
        self.terms.graph.eliminator.borrow_mut().reduce(store, query, keep, &self.options, &mut self.steps)
    }

    fn count(&mut self, query: Formula, searched: bool) {
        match query.as_constant() {
            Some(_) => self.stats.closed_by_folding += 1,
            None if searched => self.stats.closed_by_search += 1,
            None => self.stats.closed_by_tables += 1,
        }
    }

    fn record(&mut self, script: Script) {
        if let Some(recorded) = self.recorded.as_mut().filter(|_| script.formula.as_constant().is_none()) {
            recorded.push(script.to_string());
        }
    }

    fn search(&mut self, store: &mut Store) -> Result<Found, Interrupted> {
        // Without assertions, queries are unrelated, and what an earlier one encoded would only be a burden.
        if self.assertions.is_empty() {
            self.search = None;
        }
        let branching = self.branching();
        let (search, held) =
            self.search.get_or_insert_with(|| (Box::new(Search::new(self.options.tables, branching)), 0));
        let (permanent, scoped) =
            self.assertions.split_at(self.scopes.first().copied().unwrap_or(self.assertions.len()));
        permanent[*held..].iter().for_each(|&formula| search.assert(store, formula));
        *held = permanent.len();
        let mut cx = Context::new(&self.options, &self.limits, &mut self.stats);
        let mut found = search.solve(store, &[scoped, &self.assumptions].concat(), &mut cx)?;
        if let Found::Core(core) = &mut found {
            core.retain(|formula| !scoped.contains(formula));
        }
        Ok(found)
    }

    /// Finds a model, adds its cell to the projection, blocks the cell and repeats.
    fn enumerate_cells(&mut self, store: &mut Store, formula: Formula, var: Var) -> Result<Intervals, Interrupted> {
        let mut search = Search::new(self.options.tables, self.branching());
        let mut cx = Context::new(&self.options, &self.limits, &mut self.stats);
        search.assert(store, formula);
        let (range, mut projection) = (Intervals::from(store.range(var).clone()), Intervals::default());
        while let Found::Model(model) = search.solve(store, &[], &mut cx)? {
            let cell = cell(store, formula, &model, var, self.options.tables);
            cx.stats.cells += 1;
            search.restrict(store, var, range.difference(&cell));
            projection = projection.union(&cell);
        }
        Ok(projection)
    }
}
