//! Computes the table of a term, or the intervals of a formula, of one variable. Each node is done once.

use std::rc::Rc;

use smallvec::SmallVec;

use super::intervals::{Cut, Interval, Intervals};
use super::node::{Formula, Node, NodeId, Scope, Term, Var};
use super::store::{Store, Tabulated};
use super::table::Table;
use crate::Rational;

/// A table with no more pieces than this is always kept.
const MOST_KEPT: usize = 12;

impl Store {
    /// The function that a real node computes. It may depend on `var` alone.
    pub fn table(&mut self, id: NodeId, var: Var) -> Rc<Table> {
        self.tabulate(id, var);
        self.known_table(id, var)
    }

    /// Where a formula holds. It may depend on `var` alone.
    pub fn intervals(&mut self, formula: Formula, var: Var) -> Rc<Intervals> {
        self.tabulate(formula.node(), var);
        self.known_intervals(formula, var)
    }

    /// The first of a formula's [`intervals`](Self::intervals), in constant time even if the formula is negated.
    pub(crate) fn first_interval(&mut self, formula: Formula, var: Var) -> Option<Interval> {
        let set = self.node_intervals(formula.node(), var);
        if !formula.is_negated() {
            return set.iter().next();
        }
        let range = self.range(var);
        let starts = std::iter::once(&range.start).chain(set.cuts().iter().skip(1).step_by(2));
        let ends = set.cuts().iter().step_by(2).chain([&range.end]);
        let (start, end) = starts.zip(ends).find(|(start, end)| start < end)?;
        Some(Interval { start: start.clone(), end: end.clone() })
    }

    pub(super) fn node_intervals(&mut self, id: NodeId, var: Var) -> Rc<Intervals> {
        self.intervals(Formula::of(id), var)
    }

    /// Does some work on the difference of two terms. Most are compared only once, so a long table that is first made
    /// for it is not kept.
    pub(super) fn briefly<T>(&mut self, difference: NodeId, work: impl FnOnce(&mut Store) -> T) -> T {
        let is_new = matches!(self.entries[difference.index()].tabulated, Tabulated::NotYet);
        let result = work(self);
        let entry = &mut self.entries[difference.index()];
        if is_new
            && matches!(entry.node, Node::Linear { .. })
            && matches!(&entry.tabulated, Tabulated::Real(table) if table.as_slice().len() > MOST_KEPT)
        {
            entry.tabulated = Tabulated::Forgotten;
        }
        result
    }

    fn is_tabulated(&self, id: NodeId) -> bool {
        let entry = &self.entries[id.index()];
        entry.scope == Scope::None || !matches!(entry.tabulated, Tabulated::NotYet | Tabulated::Forgotten)
    }

    fn tabulate(&mut self, root: NodeId, var: Var) {
        assert!(self.scope(root).join(Scope::One(var)) != Scope::Many, "only a node of one variable has a table");
        if self.is_tabulated(root) {
            return;
        }
        let mut ready = true;
        self.node(root).for_each_child(|child| ready &= self.is_tabulated(child));
        if ready {
            return self.tabulate_node(root, var);
        }
        for id in self.postorder(root, |id| self.is_tabulated(id)) {
            self.tabulate_node(id, var);
        }
    }

    fn tabulate_node(&mut self, id: NodeId, var: Var) {
        if self.node(id).is_boolean() {
            self.entries[id.index()].tabulated = Tabulated::Boolean(Rc::new(self.compute_intervals(id, var)));
        } else {
            let table = self.compute_table(id, var);
            let entry = &mut self.entries[id.index()];
            entry.bounds = entry.bounds.meet(table.bounds());
            entry.tabulated = Tabulated::Real(table);
        }
    }

    fn known_table(&self, id: NodeId, var: Var) -> Rc<Table> {
        match &self.entries[id.index()].tabulated {
            Tabulated::Real(table) => table.clone(),
            _ => Rc::new(Table::line(self.range(var), Rational::ZERO, self.expand(Term::of(id)).1)),
        }
    }

    fn known_intervals(&self, formula: Formula, var: Var) -> Rc<Intervals> {
        let all = || Intervals::from(self.range(var).clone());
        match (&self.entries[formula.node().index()].tabulated, formula.is_negated()) {
            (Tabulated::Boolean(set), false) => set.clone(),
            (Tabulated::Boolean(set), true) => Rc::new(all().difference(set)),
            (_, false) => Rc::new(all()),
            (_, true) => Rc::default(),
        }
    }

    fn compute_table(&self, id: NodeId, var: Var) -> Rc<Table> {
        let range = self.range(var);
        Rc::new(match self.node(id) {
            Node::Var(_) => Table::line(range, Rational::ONE, Rational::ZERO),
            Node::Group(inner) => return self.known_table(*inner, var),
            Node::Linear { monomials, constant } => {
                // The shortest tables go first, so that the longest is copied only once.
                let mut parts: SmallVec<[_; 8]> =
                    monomials.iter().map(|(id, factor)| (self.known_table(*id, var), factor)).collect();
                parts.sort_by_key(|(table, _)| table.as_slice().len());
                let plain = parts.iter().take(2).position(|(_, factor)| factor.is_one() && constant.is_zero());
                let constant = || Rc::new(Table::line(range, Rational::ZERO, constant.clone()));
                let start = plain.map_or_else(constant, |place| parts.remove(place).0);
                return parts.iter().fold(start, |sum, (table, factor)| Rc::new(sum.plus(factor, table)));
            }
            node @ (Node::Max(a, b) | Node::Min(a, b)) => {
                let [first, second] = [a, b].map(|term| self.known_table(term.node, var));
                Table::extremum([(&first, &a.offset()), (&second, &b.offset())], matches!(node, Node::Max(..)))
            }
            Node::Ite(test, then, otherwise) => self.choose(&self.known_intervals(*test, var), *then, *otherwise, var),
            Node::Select(cases) => {
                let sets: Vec<_> = cases.iter().map(|&(test, term)| (self.known_intervals(test, var), term)).collect();
                let mut runs: Vec<_> = sets
                    .iter()
                    .flat_map(|(set, term)| set.cuts().chunks_exact(2).map(|ends| (&ends[0], &ends[1], *term)))
                    .collect();
                runs.sort_by_key(|&(start, ..)| start);
                self.splice(runs.into_iter(), var)
            }
            node => unreachable!("{node:?} is not a real node with a variable"),
        })
    }

    fn choose(&self, set: &Intervals, then: Term, otherwise: Term, var: Var) -> Table {
        let range = self.range(var);
        let starts = std::iter::once(&range.start).chain(set.cuts());
        let ends = set.cuts().iter().chain([&range.end]);
        let runs = starts.zip(ends).zip([otherwise, then].into_iter().cycle());
        self.splice(runs.filter(|((start, end), _)| start < end).map(|((start, end), term)| (start, end, term)), var)
    }

    /// Joins consecutive runs of terms into one table.
    fn splice<'a>(&self, runs: impl Iterator<Item = (&'a Cut, &'a Cut, Term)>, var: Var) -> Table {
        let mut table = Table::ending_at(self.range(var).end.clone(), runs.size_hint().1.unwrap_or(0));
        for (start, end, term) in runs {
            if term.node == NodeId::TRIVIAL {
                table.push(start, Rational::ZERO, term.offset());
            } else {
                table.append(&self.known_table(term.node, var), &term.offset(), start, end);
            }
        }
        table
    }

    fn compute_intervals(&self, id: NodeId, var: Var) -> Intervals {
        let all = Intervals::from(self.range(var).clone());
        let positive = |formula: Formula| self.known_intervals(Formula::of(formula.node()), var);
        match self.node(id) {
            Node::Negative { term, strict } => self.known_table(term.node, var).below(&-term.offset(), *strict),
            Node::And(parts) => parts.iter().fold(all, |set, &part| {
                set.combine(&positive(part), |inside, holds| inside && holds != part.is_negated())
            }),
            Node::Iff(a, b) => all.difference(&positive(*a).combine(&positive(*b), |a, b| a != b)),
            node => unreachable!("{node:?} is not a formula of one real variable"),
        }
    }
}
