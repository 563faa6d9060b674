//! Runs ordinary branching code on terms: once for each outcome that can occur, and no more.
//!
//! A run answers every comparison as it falls at one sample point, and notes how far the compared terms may move
//! before an answer flips. That region is the outcome's *guard*. The next sample lies outside all guards so far.

use std::cmp::Ordering;

use super::bounds::{Bounds, in_units};
use super::cond::Cond;
use super::evaluate::{Point, Values};
use super::intervals::Intervals;
use super::node::{Formula, NodeId, Scope, Term, Var};
use super::real::Real;
use super::terms::Terms;
use crate::{Rational, Solver};

/// How many outcomes of one variable are found between looks at the clock.
const POLL_INTERVAL: usize = 64;

/// A node that a run has compared. Values count in half units, with odd ones for everything between two units.
struct Watch {
    node: NodeId,
    value: i128,
    known: (i128, i128),
    range: (i128, i128),
}

/// The comparisons of one run. See [`Terms::explore`].
pub struct Path<'t> {
    terms: &'t Terms,
    point: Point,
    values: Values,
    watches: Vec<Watch>,
    conditions: Vec<Formula>,
    unknown: Option<Var>,
}

impl<'t> Path<'t> {
    /// Whether `a ≤ b` in this run.
    #[inline]
    pub fn le(&mut self, a: Real<'t>, b: Real<'t>) -> bool {
        let (x, y) = (a.term(), b.term());
        if x.node == y.node {
            x.offset <= y.offset
        } else if x.node == NodeId::TRIVIAL {
            !self.at_most(y.node, 2 * i128::from(x.offset - y.offset) - 1)
        } else {
            let difference = (a - b).term();
            self.at_most(difference.node, -2 * i128::from(difference.offset))
        }
    }

    /// Whether `a < b` in this run.
    #[inline]
    pub fn lt(&mut self, a: Real<'t>, b: Real<'t>) -> bool {
        !self.le(b, a)
    }

    /// Whether the condition holds in this run.
    pub fn holds(&mut self, condition: Cond<'t>) -> bool {
        self.unknown = self.unknown.or(condition.unknown());
        let condition = condition.surely();
        if let Some(value) = condition.as_constant() {
            return value;
        }
        let (formula, mut store) = (condition.formula(), self.terms.store_mut());
        let holds = match store.scope(formula.node()) {
            Scope::One(var) if store.fold_with_tables => {
                let value = store.value_of(var, &self.point);
                store.node_intervals(formula.node(), var).contains(&value) != formula.is_negated()
            }
            _ => self.values.formula(&store, &self.point, formula),
        };
        self.conditions.push(formula.negate_if(!holds));
        holds
    }

    /// The greatest whole number that is at most `value` in this run. The value must be bounded.
    pub fn floor(&mut self, value: Real<'t>) -> Rational {
        let floor = value.as_constant().map(|constant| constant.floor());
        floor.unwrap_or_else(|| {
            let nominal = value.nominal().term();
            let floor = (self.value_of(nominal.node) + nominal.offset()).floor();
            let start = self.terms.constant(floor.clone());
            self.le(start, value);
            self.lt(value, start + Real::whole(1));
            floor
        })
    }

    fn value_of(&mut self, node: NodeId) -> Rational {
        let mut store = self.terms.store_mut();
        match store.scope(node) {
            Scope::One(var) if store.fold_with_tables => store.table(node, var).at(&store.value_of(var, &self.point)),
            _ => self.values.term(&store, &self.point, Term::of(node)),
        }
    }

    fn at_most(&mut self, node: NodeId, limit: i128) -> bool {
        let index = match self.watches.iter().rposition(|watch| watch.node == node) {
            Some(index) => index,
            None => {
                let real = Real::new(self.terms, Term::of(node));
                let Bounds { low, high } = self.terms.store().bounds(real.term());
                let range = (2 * i128::from(low), 2 * i128::from(high));
                if range.1 <= limit || range.0 > limit {
                    return range.1 <= limit;
                }
                if let Some(unknown) = real.unknown() {
                    self.unknown.get_or_insert(unknown);
                    let nominal = real.nominal().term();
                    return self.at_most(nominal.node, limit - 2 * i128::from(nominal.offset));
                }
                let (floor, exact) = in_units(&self.value_of(node));
                self.watches.push(Watch {
                    node,
                    value: 2 * i128::from(floor) + i128::from(!exact),
                    known: range,
                    range,
                });
                self.watches.len() - 1
            }
        };
        let Watch { value, known, .. } = &mut self.watches[index];
        match (*value).cmp(&limit) {
            Ordering::Greater => known.0 = known.0.max(limit + 1),
            _ => known.1 = known.1.min(limit),
        }
        *value <= limit
    }

    /// Ends a run, and returns the condition under which every comparison falls as it did.
    fn finish(&mut self) -> Formula {
        let mut store = self.terms.store_mut();
        let mut at_most = |node, limit: i128| {
            let offset = -((limit + 1).div_euclid(2)) as i64;
            store.negative(Term { node, offset }, limit % 2 != 0)
        };
        for Watch { node, known, range, .. } in self.watches.drain(..) {
            if known.0 > range.0 {
                self.conditions.push(!at_most(node, known.0 - 1));
            }
            if known.1 < range.1 {
                self.conditions.push(at_most(node, known.1));
            }
        }
        self.values = Values::default();
        store.and(self.conditions.drain(..))
    }
}

/// What a piece of code can return, each with its guard. The guards exclude each other and cover everything.
pub struct Outcomes<'t, T> {
    terms: &'t Terms,
    cases: Vec<(Cond<'t>, T)>,
    unknown: Option<Var>,
}

impl<'t, T> Outcomes<'t, T> {
    /// The guards and their results.
    pub fn cases(&self) -> &[(Cond<'t>, T)] {
        &self.cases
    }

    /// The guards and their results.
    pub fn into_cases(self) -> Vec<(Cond<'t>, T)> {
        self.cases
    }

    /// An unknown that some comparison depended on. The outcomes then hold for its nominal value only.
    pub fn unknown(&self) -> Option<Var> {
        self.unknown
    }

    /// The same guards with other results.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Outcomes<'t, U> {
        let cases = self.cases.iter().map(|(guard, result)| (*guard, convert(result))).collect();
        Outcomes { terms: self.terms, cases, unknown: self.unknown }
    }

    /// The same, with a way to [simplify](Real::in_case) a term that was merged from these outcomes.
    pub fn map_in_case<U>(&self, mut convert: impl FnMut(&T, &dyn Fn(Real<'t>) -> Real<'t>) -> U) -> Outcomes<'t, U> {
        let mut guards = self.cases.iter().map(|&(guard, _)| guard).enumerate();
        self.map(|result| {
            let (index, guard) = guards.next().expect("each result has a guard");
            convert(result, &|term| term.in_case(index, guard))
        })
    }

    /// One term that equals, under each guard, a part of that guard's result.
    pub fn merge(&self, mut part: impl FnMut(&T) -> Real<'t>) -> Real<'t> {
        if let [(_, only)] = &*self.cases {
            return part(only);
        }
        self.terms.select(self.cases.iter().map(|(guard, result)| (*guard, part(result))))
    }
}

impl Terms {
    /// Runs `step` once for each way in which its comparisons can fall. It must depend on the variables only through
    /// the [`Path`], and have finitely many outcomes. It may build any terms, and explore again inside.
    pub fn explore<'t, T>(&'t self, mut step: impl FnMut(&mut Path<'t>) -> T) -> Outcomes<'t, T> {
        let (point, values) = (Point::default(), Values::default());
        let mut path = Path { terms: self, point, values, watches: Vec::new(), conditions: Vec::new(), unknown: None };
        let mut cases: Vec<(Cond<'t>, T)> = Vec::new();
        // While every guard has the same one variable, what is left is a set of intervals.
        let mut scope = Scope::None;
        let mut left: Option<Intervals> = None;
        let mut search = None;
        loop {
            let result = step(&mut path);
            let guard = path.finish();
            cases.push((Cond::new(self, guard), result));
            let mut store = self.store_mut();
            scope = scope.join(store.scope(guard.node()));
            let next = match (scope, self.interruption()) {
                (Scope::None, _) => break,
                (_, Some(why)) => Err(why),
                (Scope::One(var), _) => {
                    let before = left.take().unwrap_or_else(|| store.range(var).clone().into());
                    let now = before.difference(&store.intervals(guard, var));
                    let Some(next) = now.iter().next() else { break };
                    path.point.set(var, next.sample());
                    left = Some(now);
                    if cases.len().is_multiple_of(POLL_INTERVAL) { self.limits.borrow().poll() } else { Ok(()) }
                }
                (Scope::Many, _) => {
                    drop(store);
                    let (solver, blocked) = search.get_or_insert_with(|| (Solver::new(self), 0));
                    solver.set_limits(self.limits.borrow().clone());
                    cases[*blocked..].iter().for_each(|&(guard, _)| solver.assert(!guard));
                    *blocked = cases.len();
                    match self.limits.borrow().poll().and_then(|()| solver.check()).map(|_| solver.model()) {
                        Ok(None) => break,
                        Ok(Some(point)) => {
                            path.point = point;
                            Ok(())
                        }
                        Err(why) => Err(why),
                    }
                }
            };
            if let Err(why) = next {
                self.interruption.set(Some(why));
                cases.truncate(1);
                cases[0].0 = Cond::TRUE;
                break;
            }
        }
        Outcomes { terms: self, cases, unknown: path.unknown }
    }
}
