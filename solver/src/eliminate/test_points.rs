//! Finitely many values of a variable, as terms of the others, that show everything a formula can do.
//!
//! Each real node equals one of a few lines in the variable. A comparison can only change where one of its sloped
//! lines is zero, so those roots and a point between each two suffice (Ferrante and Rackoff).

use rustc_hash::FxHashMap;

use super::trend::Trends;
use crate::Rational;
use crate::term::{Cut, Formula, Interval, Monomials, Node, NodeId, Store, Term, Var};

/// Past these sizes, search is the better way.
const MAX_LINES: usize = 32;
const MAX_ROOTS: usize = 12;

/// A slope in the variable, and an intercept that is free of it.
type Line = (Rational, Term);

/// The test points in increasing order, or `None` if there are too many or the variable's range is not closed.
pub fn test_points(store: &mut Store, trends: &Trends, formula: Formula, var: Var) -> Option<Vec<Term>> {
    let Interval { start: Cut::At(low, false), end: Cut::At(high, true) } = store.range(var).clone() else {
        return None;
    };
    let (low, high) = (store.constant(low), store.constant(high));
    let mut sorted = vec![low];
    for root in roots(store, trends, formula, var)? {
        let above_low = store.extremum(root, low, true);
        let mut carried = store.extremum(above_low, high, false);
        for slot in &mut sorted[1..] {
            (*slot, carried) = (store.extremum(*slot, carried, false), store.extremum(*slot, carried, true));
        }
        sorted.push(carried);
    }
    sorted.push(high);
    sorted.dedup();
    let mut points = vec![low];
    for pair in sorted.windows(2) {
        let halves = [pair[0], pair[1]].map(|end| (end, Rational::new(1, 2)));
        points.extend([store.weighted_sum(&halves, Rational::ZERO), pair[1]]);
    }
    Some(points)
}

fn roots(store: &mut Store, trends: &Trends, formula: Formula, var: Var) -> Option<Vec<Term>> {
    let mut lines = Lines::default();
    let mut roots = Vec::new();
    for id in store.postorder(formula.node(), |id| !trends.depends(store, id, var)) {
        let mut own = match store.node(id).clone() {
            Node::Var(_) => vec![(Rational::ONE, Term::ZERO)],
            Node::Group(inner) => lines.of(store, Term::of(inner)),
            Node::Linear { monomials, constant } => lines.of_sum(store, &monomials, constant)?,
            Node::Max(a, b) | Node::Min(a, b) | Node::Ite(_, a, b) => [lines.of(store, a), lines.of(store, b)].concat(),
            Node::Select(cases) => cases.iter().flat_map(|&(_, term)| lines.of(store, term)).collect(),
            Node::Negative { term, .. } => {
                for (slope, intercept) in lines.of(store, term).into_iter().filter(|(slope, _)| !slope.is_zero()) {
                    let root = store.scale(intercept, &-slope.recip());
                    if !roots.contains(&root) {
                        roots.push(root);
                    }
                }
                Vec::new()
            }
            _ => Vec::new(),
        };
        own.sort_unstable();
        own.dedup();
        if own.len() > MAX_LINES || roots.len() > MAX_ROOTS {
            return None;
        }
        lines.0.insert(id, own);
    }
    Some(roots)
}

/// The lines of each node that depends on the variable.
#[derive(Default)]
struct Lines(FxHashMap<NodeId, Vec<Line>>);

impl Lines {
    fn of(&self, store: &mut Store, term: Term) -> Vec<Line> {
        let Some(lines) = self.0.get(&term.node()) else { return vec![(Rational::ZERO, term)] };
        let offset = Term { node: NodeId::TRIVIAL, ..term };
        lines.iter().map(|(slope, intercept)| (slope.clone(), store.add(*intercept, offset, false))).collect()
    }

    fn of_sum(&self, store: &mut Store, monomials: &[(NodeId, Rational)], constant: Rational) -> Option<Vec<Line>> {
        let (varying, fixed): (Monomials, Monomials) =
            monomials.iter().cloned().partition(|(id, _)| self.0.contains_key(id));
        let mut sums = vec![(Rational::ZERO, store.linear(&fixed, constant))];
        for (id, factor) in varying {
            let lines = &self.0[&id];
            if sums.len() * lines.len() > MAX_LINES {
                return None;
            }
            let pairs = sums.iter().flat_map(|sum| lines.iter().map(move |line| (sum, line)));
            let add = |(sum, line): (&Line, &Line)| {
                let intercepts = [(sum.1, Rational::ONE), (line.1, factor.clone())];
                (&sum.0 + &factor * &line.0, store.weighted_sum(&intercepts, Rational::ZERO))
            };
            sums = pairs.map(add).collect();
        }
        Some(sums)
    }
}
