//! Cuts a range of window sizes into the cells within which every media query has one value.

use std::sync::Arc;

use boxproof_solver::{Cond, Cut, Interval, Intervals, Limits, Rational, Real, Scope, Terms, Var};
use boxproof_style::{Constraint, Document, Parameter, Query, Variation};

use crate::lengths::Window;
use crate::rendering::Arena;
use crate::tree::BoxTree;

/// A box of window sizes at one default font size, and the values of the page's queries there.
#[derive(Clone, Debug, PartialEq)]
pub struct MediaCell {
    /// The window widths.
    pub width: Interval,
    /// The window heights.
    pub height: Interval,
    /// The browser's default font size.
    pub font_size: u32,
    /// What else varies.
    pub variations: Arc<[Variation]>,
    /// What the queries come to.
    pub truths: Truths,
}

/// What the queries of a document come to in a cell. It settles the styles and the box tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Truths {
    /// The value of each of [`Document::queries`](boxproof_style::Document::queries).
    pub values: Vec<bool>,
    /// Whether no values of the container queries agree with the layout that they give.
    pub are_unsettled: bool,
}

impl MediaCell {
    /// The part of the box in which the queries have these values. It is the whole box unless a query relates the
    /// width to the height, as `orientation` does.
    pub fn guard<'t>(&self, queries: &[Query], terms: &'t Terms, width: Real<'t>, height: Real<'t>) -> Cond<'t> {
        let window = Measures { terms, width, height, font_size: Real::whole(self.font_size as i32) };
        let of_window = queries
            .iter()
            .zip(&self.truths.values)
            .filter(|(query, _)| !matches!(query, Query::Container(..) | Query::Constant(_)));
        Cond::all(of_window.map(|(query, &truth)| window.holds(query).iff(truth.into())))
    }
}

/// A range of numbers, exactly as its ends are written in decimal.
pub fn interval(range: &std::ops::RangeInclusive<f64>) -> Interval {
    let [low, high] = [range.start(), range.end()].map(|&end| Rational::approximate(end));
    Interval::closed(low, high)
}

impl MediaCell {
    /// A box of window sizes that has yet to be [cut](MediaCell::cut).
    pub fn new(width: Interval, height: Interval, font_size: u32) -> MediaCell {
        MediaCell { width, height, font_size, variations: Arc::new([]), truths: Truths::default() }
    }

    /// The cells that together make up this box, narrowest first. Where container queries come out differently with
    /// each of the `scrollbars` or with the variations, cells overlap:
    /// [`Rendering::with_scrollbars`](crate::Rendering::with_scrollbars) says where each is the right one. Past the
    /// `limits`, container queries count as unsettled.
    pub fn cut(&self, document: &Document, scrollbars: &[u32], limits: &Limits) -> Vec<MediaCell> {
        let (arena, queries) = (Arena::default(), document.queries());
        let (Window { width, height, .. }, vars) = self.declare(&arena);
        let window = Measures { terms: &arena.terms, width, height, font_size: Real::whole(self.font_size as i32) };
        let answers: Vec<_> = queries.iter().map(|query| window.holds(query)).collect();
        let mut cells = self.split(&arena.terms, &vars, &answers);
        if queries.iter().any(|query| matches!(query, Query::Container(..))) {
            cells = cells
                .into_iter()
                .flat_map(|cell| crate::containers::refine(document, cell, scrollbars, limits))
                .collect();
        }
        cells.sort_by(|a, b| (&a.width.start, &a.height.start).cmp(&(&b.width.start, &b.height.start)));
        cells
    }

    /// The boxes of the page in this cell.
    pub fn tree(&self, document: &Document) -> BoxTree {
        let mut styles = document.cascade(&self.truths.values);
        for (index, variation) in self.variations.iter().enumerate() {
            variation.apply(Parameter(index), document, &mut styles);
        }
        let mut tree = BoxTree::new(document, styles);
        tree.is_unsettled = self.truths.are_unsettled;
        tree
    }

    /// Any window of the cell, without a scrollbar, and its variables: the width, the height, and the variations.
    pub fn declare<'t>(&self, arena: &'t Arena) -> (Window<'t>, Vec<Var>) {
        let terms = &arena.terms;
        let mut vars = vec![terms.declare("width", self.width.clone()), terms.declare("height", self.height.clone())];
        let names = (1..).map(|number| format!("variation-{number}"));
        vars.extend(self.variations.iter().zip(names).map(|(it, name)| terms.declare(&name, interval(&it.range))));
        let values = arena.bump.alloc_slice_fill_iter(vars.iter().map(|&var| terms.var(var)));
        (Window::new(values, self.font_size), vars)
    }

    /// The parts of the cell in which the conditions have one value each, which become their `truths`.
    pub(crate) fn split<'t>(&self, terms: &'t Terms, vars: &[Var], conditions: &[Cond<'t>]) -> Vec<MediaCell> {
        let (w, h) = (vars[0], vars[1]);
        let outcomes =
            terms.explore(|path| conditions.iter().map(|&condition| path.holds(condition)).collect::<Vec<_>>());
        let mut cells = Vec::new();
        for (guard, truths) in outcomes.into_cases() {
            let extent = |var, range: &Interval| match guard.scope() {
                Scope::None => Intervals::from(range.clone()),
                Scope::One(only) if only != var => Intervals::from(range.clone()),
                _ => boxproof_solver::Solver::new(terms).project(guard, var).unwrap_or_else(|_| range.clone().into()),
            };
            let heights = extent(h, &self.height);
            let ends = |cut: Option<&Cut>| cut.expect("an outcome occurs somewhere").clone();
            let height = Interval { start: ends(heights.cuts().first()), end: ends(heights.cuts().last()) };
            for width in extent(w, &self.width).iter() {
                cells.push(MediaCell {
                    width,
                    height: height.clone(),
                    truths: Truths { values: truths.clone(), are_unsettled: false },
                    ..self.clone()
                });
            }
        }
        cells
    }
}

/// What a query is asked of: the window, or a container.
pub(crate) struct Measures<'t> {
    pub terms: &'t Terms,
    pub width: Real<'t>,
    pub height: Real<'t>,
    pub font_size: Real<'t>,
}

impl<'t> Measures<'t> {
    pub fn holds(&self, query: &Query) -> Cond<'t> {
        match query {
            Query::Container(..) => Cond::FALSE,
            Query::Constant(value) => Cond::from(*value),
            Query::Constraint(constraint) => self.meets(constraint),
            Query::Not(inner) => !self.holds(inner),
            Query::And(parts) => Cond::all(parts.iter().map(|part| self.holds(part))),
            Query::Or(parts) => Cond::any(parts.iter().map(|part| self.holds(part))),
        }
    }

    fn meets(&self, constraint: &Constraint) -> Cond<'t> {
        let value = self.width * decimal(constraint.width)
            + self.height * decimal(constraint.height)
            + self.font_size.within(self.terms) * decimal(constraint.font)
            + self.terms.constant(decimal(constraint.constant));
        if constraint.strict { value.gt(Real::ZERO) } else { value.ge(Real::ZERO) }
    }
}

/// The number as its author wrote it: the shortest decimal that reads back as the same single-precision float.
fn decimal(value: f64) -> Rational {
    if value.fract() == 0.0 && value.abs() < 1e6 {
        return Rational::from(value as i64);
    }
    (value as f32).to_string().parse().unwrap_or_default()
}
