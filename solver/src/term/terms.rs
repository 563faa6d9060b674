//! The owner of a term graph, and the place where variables are declared.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use super::bounds::in_units;
use super::cond::Cond;
use super::graph::Graph;
use super::intervals::{Cut, Interval};
use super::node::{Term, Var};
use super::real::Real;
use super::store::Store;
use super::table::Table;
use crate::{Interrupted, Limits, Rational, Solver};

/// A term graph. Handles borrow it, and those of different graphs must not be mixed.
pub struct Terms {
    pub(crate) graph: Rc<Graph>,
    pub(super) limits: RefCell<Limits>,
    pub(super) interruption: Cell<Option<Interrupted>>,
}

impl Default for Terms {
    fn default() -> Terms {
        Terms::new()
    }
}

impl Drop for Terms {
    fn drop(&mut self) {
        self.graph.close();
    }
}

impl Terms {
    /// An empty graph.
    pub fn new() -> Terms {
        Terms { graph: Graph::open(), limits: RefCell::default(), interruption: Cell::default() }
    }

    /// Whether terms of one variable are folded by their tables as well as by their bounds, as they are at first.
    pub fn set_fold_with_tables(&self, fold: bool) {
        self.store_mut().fold_with_tables = fold;
    }

    /// Declares a variable. Every term built from it is simplified on the assumption that it stays in `range`.
    ///
    /// # Panics
    /// If the range is empty.
    pub fn declare(&self, name: &str, range: Interval) -> Var {
        self.store_mut().declare(name, range, false)
    }

    /// The variable as a term: a constant if its range is one point.
    pub fn var(&self, var: Var) -> Real<'_> {
        let mut store = self.store_mut();
        let term = match store.range(var).as_point().cloned() {
            Some(value) => store.constant(value),
            None => store.var_term(var),
        };
        Real::new(self, term)
    }

    /// Declares an *unknown*: a variable that stands for an error which nobody controls, nominally zero.
    /// [`Cond::surely`] and [`Cond::possibly`] remove unknowns from a condition, and [`Real::nominal`] from a term.
    pub fn declare_unknown(&self, name: &str, range: Interval) -> Var {
        self.store_mut().declare(name, range, true)
    }

    /// Declares a *tracer*: a variable that is always zero and yet is not folded away. Adding it to a term changes no
    /// value, and [`Real::slopes`] later shows which other terms were made from that one.
    pub fn declare_tracer(&self, name: &str) -> (Var, Real<'_>) {
        let var = self.declare(name, Interval::closed(Rational::ZERO, Rational::ZERO));
        (var, Real::new(self, self.store().var_term(var)))
    }

    /// Limits [`Terms::explore`]. Once a limit is met, it stops short and [`Terms::interruption`] says so.
    pub fn set_limits(&self, limits: Limits) {
        self.limits.replace(limits);
    }

    /// The limit that cut an exploration short, if one did. The terms that were built since then mean nothing.
    pub fn interruption(&self) -> Option<Interrupted> {
        self.interruption.get()
    }

    /// Declares a Boolean variable.
    pub fn declare_boolean(&self, name: &str) -> Cond<'_> {
        Cond::new(self, self.store_mut().declare_boolean(name))
    }

    /// Any rational as a term.
    #[inline]
    pub fn constant(&self, value: Rational) -> Real<'_> {
        let (offset, is_exact) = in_units(&value);
        let bare = is_exact.then(|| Term::ZERO.shifted(offset)).flatten();
        Real::new(self, bare.unwrap_or_else(|| self.store_mut().constant(value)))
    }

    /// The term of the case that holds. There must be a case, and the cases must exclude each other and cover everything.
    pub fn select<'t>(&'t self, cases: impl IntoIterator<Item = (Cond<'t>, Real<'t>)>) -> Real<'t> {
        let cases: Vec<_> = cases.into_iter().map(|(guard, value)| (guard.formula(), value.term())).collect();
        Real::new(self, self.store_mut().select(&cases))
    }

    /// The condition that a term lies in an interval.
    pub fn within<'t>(&'t self, value: Real<'t>, interval: &Interval) -> Cond<'t> {
        let is_past = |cut: &Cut| match cut {
            Cut::At(limit, true) => value.gt(self.constant(limit.clone())),
            Cut::At(limit, false) => value.ge(self.constant(limit.clone())),
            end => Cond::from(*end == Cut::Bottom),
        };
        is_past(&interval.start) & !is_past(&interval.end)
    }

    /// Whether the condition holds anywhere in the variables' ranges. A [`Solver`] offers limits and models too.
    pub fn is_satisfiable<'t>(&'t self, condition: Cond<'t>) -> bool {
        condition
            .as_constant()
            .unwrap_or_else(|| Solver::new(self).check_assuming(&[condition]).expect("no limit is set"))
    }

    /// The same within the [limits](Terms::set_limits): true if one is met.
    pub fn may_hold<'t>(&'t self, condition: Cond<'t>) -> bool {
        let mut solver = Solver::new(self);
        solver.set_limits(self.limits.borrow().clone());
        solver.check_assuming(&[condition]).unwrap_or(true)
    }

    /// The table of a term of at most one variable, less its [offset](Term::offset), unless tables are off.
    pub fn table(&self, value: Real, var: Var) -> Option<Rc<Table>> {
        let mut store = self.store_mut();
        store.fold_with_tables.then(|| store.table(value.term().node(), var))
    }

    /// The graph, to read. Building a term while this is held panics.
    pub fn store(&self) -> Ref<'_, Store> {
        self.graph.store.borrow()
    }

    pub(crate) fn store_mut(&self) -> RefMut<'_, Store> {
        self.graph.store.borrow_mut()
    }
}
