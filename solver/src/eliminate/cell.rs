//! Model-based projection: from one model of a formula to a set of values of one variable that all have models.
//!
//! The branches that the model takes give constraints that are linear in the other variables, which are then
//! eliminated. Terms of the target alone stay whole, so that one cell spans all of their pieces.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::Rational;
use crate::term::{Cut, Formula, Interval, Intervals, Node, NodeId, Point, Scope, Store, Term, Values, Var};

/// With more pairs of lower and upper bounds than this, only the model's greatest lower bound is paired.
const MAX_PAIRS: usize = 16;

/// `term < 0` if the flag is set, otherwise `term ≤ 0`.
type Constraint = (Term, bool);

struct Cell<'a> {
    store: &'a mut Store,
    point: &'a Point,
    target: Var,
    tables: bool,
    values: Values,
    /// What each relevant real node equals within the cell.
    forms: FxHashMap<NodeId, Term>,
    constraints: Vec<Constraint>,
    /// The variables to eliminate.
    others: BTreeSet<Var>,
    set: Intervals,
}

/// Values of `target`, the model's among them, at which `formula` has a model. Only finitely many sets can result.
pub fn cell(store: &mut Store, formula: Formula, model: &Point, target: Var, tables: bool) -> Intervals {
    let mut values = Values::default();
    if tables {
        values.read_tables(store, model, formula.node());
    }
    assert!(values.formula(store, model, formula), "the search returned a point that is no model");
    let set = store.range(target).clone().into();
    let (forms, constraints, others) = Default::default();
    let mut cell = Cell { store, point: model, target, tables, values, forms, constraints, others, set };
    for id in cell.relevant(formula.node()) {
        cell.linearize(id);
    }
    while let Some(var) = cell.others.pop_last() {
        cell.eliminate(var);
    }
    let Cell { store, constraints, set, .. } = cell;
    constraints.into_iter().fold(set, |set, (term, strict)| {
        set.intersection(&store.table(term.node(), target).below(&-term.offset(), strict))
    })
}

impl Cell<'_> {
    fn holds(&mut self, formula: Formula) -> bool {
        self.values.formula(self.store, self.point, formula)
    }

    fn value(&mut self, term: Term) -> Rational {
        self.values.term(self.store, self.point, term)
    }

    /// The variable of a node whose insides do not matter.
    fn leaf(&self, id: NodeId) -> Option<Var> {
        match self.store.scope(id) {
            Scope::One(var) if self.tables || matches!(self.store.node(id), Node::Var(_)) => Some(var),
            _ => None,
        }
    }

    /// The case that the model takes, if the node has cases.
    fn taken(&mut self, node: &Node) -> Option<(Formula, Term)> {
        match *node {
            Node::Ite(test, a, b) => Some(if self.holds(test) { (test, a) } else { (test, b) }),
            Node::Select(ref cases) => cases.iter().copied().find(|&(test, _)| self.holds(test)),
            _ => None,
        }
    }

    /// The nodes that decide the value of `root` in the model, children first.
    fn relevant(&mut self, root: NodeId) -> Vec<NodeId> {
        let (mut waiting, mut found) = (BTreeSet::from([root]), Vec::new());
        while let Some(id) = waiting.pop_last() {
            found.push(id);
            if self.leaf(id).is_some() {
                continue;
            }
            let node = self.store.node(id).clone();
            if let Some((test, term)) = self.taken(&node) {
                waiting.extend([test.node(), term.node()]);
            } else if let Node::And(parts) = &node
                && let Some(failing) = parts.iter().find(|&&part| !self.holds(part))
            {
                waiting.insert(failing.node());
            } else {
                node.for_each_child(|child| _ = waiting.insert(child));
            }
        }
        found.reverse();
        found
    }

    fn form(&mut self, term: Term) -> Term {
        self.store.add(self.forms[&term.node()], Term { node: NodeId::TRIVIAL, ..term }, false)
    }

    fn require(&mut self, low: Term, high: Term, strict: bool) {
        self.constraints.push((self.store.add(low, high, true), strict));
    }

    fn confine(&mut self, var: Var, interval: Interval) {
        let term = self.store.var_term(var);
        if let Cut::At(low, open) = interval.start {
            let low = self.store.constant(low);
            self.require(low, term, open);
        }
        if let Cut::At(high, closed) = interval.end {
            let high = self.store.constant(high);
            self.require(term, high, !closed);
        }
        self.others.insert(var);
    }

    fn linearize(&mut self, id: NodeId) {
        if let Some(var) = self.leaf(id) {
            return self.linearize_leaf(id, var);
        }
        let node = self.store.node(id).clone();
        let form = match node {
            Node::Trivial => Term::ZERO,
            Node::Group(inner) => self.forms[&inner],
            Node::Linear { monomials, constant } => {
                let parts: Vec<_> = monomials.into_iter().map(|(id, factor)| (self.forms[&id], factor)).collect();
                self.store.weighted_sum(&parts, constant)
            }
            Node::Max(a, b) | Node::Min(a, b) => {
                let (low, high) = if self.value(a) <= self.value(b) { (a, b) } else { (b, a) };
                let (low, high) = (self.form(low), self.form(high));
                self.require(low, high, false);
                if matches!(node, Node::Max(..)) { high } else { low }
            }
            Node::Negative { term, strict } => {
                let form = self.form(term);
                return match self.holds(Formula::of(id)) {
                    true => self.require(form, Term::ZERO, strict),
                    false => self.require(Term::ZERO, form, !strict),
                };
            }
            _ => match self.taken(&node) {
                Some((_, term)) => self.form(term),
                None => return,
            },
        };
        self.forms.insert(id, form);
    }

    fn linearize_leaf(&mut self, id: NodeId, var: Var) {
        let x = self.store.value_of(var, self.point);
        if self.store.node(id).is_boolean() {
            let formula = Formula::of(id).negate_if(!self.holds(Formula::of(id)));
            let set = self.store.intervals(formula, var);
            if var == self.target {
                self.set = self.set.intersection(&set);
            } else {
                self.confine(var, set.iter().find(|run| run.contains(&x)).expect("the formula holds in the model"));
            }
        } else if var == self.target {
            self.forms.insert(id, Term::of(id));
        } else {
            let table = self.store.table(id, var);
            let (piece, end) = table.pieces().find(|(_, end)| !end.precedes(&x)).expect("the model is in range");
            self.confine(var, Interval { start: piece.start.clone(), end: end.clone() });
            let line = [(self.store.var_term(var), piece.slope.clone())];
            self.forms.insert(id, self.store.weighted_sum(&line, piece.intercept.clone()));
        }
    }

    /// Fourier and Motzkin's step, or Loos and Weispfenning's for the bound that the model selects.
    fn eliminate(&mut self, var: Var) {
        let variable = self.store.var_term(var);
        let (mut lowers, mut uppers) = (Vec::new(), Vec::new());
        self.constraints.sort_unstable();
        self.constraints.dedup();
        for (term, strict) in std::mem::take(&mut self.constraints) {
            let Some((_, factor)) = self.store.expand(term).0.into_iter().find(|(id, _)| *id == variable.node()) else {
                self.constraints.push((term, strict));
                continue;
            };
            let bound = self.store.weighted_sum(&[(variable, Rational::ONE), (term, -factor.recip())], Rational::ZERO);
            if factor.is_positive() { &mut uppers } else { &mut lowers }.push((bound, strict));
        }
        if lowers.len() * uppers.len() > MAX_PAIRS {
            lowers.sort_by_cached_key(|&(bound, strict)| std::cmp::Reverse((self.value(bound), strict)));
            let (greatest, is_strict) = lowers[0];
            for (bound, strict) in lowers.split_off(1) {
                self.require(bound, greatest, strict && !is_strict);
            }
        }
        for &(lower, open_below) in &lowers {
            uppers.iter().for_each(|&(upper, open_above)| self.require(lower, upper, open_below || open_above));
        }
    }
}
