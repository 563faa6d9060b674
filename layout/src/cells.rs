//! Cuts a range of window sizes into the cells within which every media query has one value.

use boxproof_solver::{Cond, Cut, Interval, Intervals, Rational, Real, Scope, Terms};
use boxproof_style::{Constraint, Query};

/// A box of window sizes at one default font size, and the values of the page's queries there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MediaCell {
    /// The window widths.
    pub width: Interval,
    /// The window heights.
    pub height: Interval,
    /// The browser's default font size.
    pub font_size: u32,
    /// The value of each of [`Document::queries`](boxproof_style::Document::queries).
    pub truths: Vec<bool>,
}

impl MediaCell {
    /// The part of the box in which the queries have these values. It is the whole box unless a query relates the
    /// width to the height, as `orientation` does.
    pub fn guard<'t>(&self, queries: &[Query], terms: &'t Terms, width: Real<'t>, height: Real<'t>) -> Cond<'t> {
        let window = Window { terms, width, height, font_size: self.font_size };
        Cond::all(queries.iter().zip(&self.truths).map(|(query, &truth)| window.holds(query).iff(truth.into())))
    }
}

/// The cells that together make up `width` × `height`, narrowest first.
pub fn media_cells(queries: &[Query], width: &Interval, height: &Interval, font_size: u32) -> Vec<MediaCell> {
    let terms = Terms::new();
    let (w, h) = (terms.declare("width", width.clone()), terms.declare("height", height.clone()));
    let window = Window { terms: &terms, width: terms.var(w), height: terms.var(h), font_size };
    let conditions: Vec<_> = queries.iter().map(|query| window.holds(query)).collect();
    let outcomes = terms.explore(|path| conditions.iter().map(|&condition| path.holds(condition)).collect::<Vec<_>>());
    let mut cells = Vec::new();
    for (guard, truths) in outcomes.into_cases() {
        let extent = |var, range: &Interval| match guard.scope() {
            Scope::None => Intervals::from(range.clone()),
            Scope::One(only) if only != var => Intervals::from(range.clone()),
            _ => boxproof_solver::Solver::new(&terms).project(guard, var).unwrap_or_else(|_| range.clone().into()),
        };
        let heights = extent(h, height);
        let ends = |cut: Option<&Cut>| cut.expect("an outcome occurs somewhere").clone();
        let height = Interval { start: ends(heights.cuts().first()), end: ends(heights.cuts().last()) };
        for width in extent(w, width).iter() {
            cells.push(MediaCell { width, height: height.clone(), font_size, truths: truths.clone() });
        }
    }
    cells.sort_by(|a, b| (&a.width.start, &a.height.start).cmp(&(&b.width.start, &b.height.start)));
    cells
}

struct Window<'t> {
    terms: &'t Terms,
    width: Real<'t>,
    height: Real<'t>,
    font_size: u32,
}

impl<'t> Window<'t> {
    fn holds(&self, query: &Query) -> Cond<'t> {
        match query {
            Query::Constant(value) => Cond::from(*value),
            Query::Constraint(constraint) => self.meets(constraint),
            Query::Not(inner) => !self.holds(inner),
            Query::And(parts) => Cond::all(parts.iter().map(|part| self.holds(part))),
            Query::Or(parts) => Cond::any(parts.iter().map(|part| self.holds(part))),
        }
    }

    fn meets(&self, constraint: &Constraint) -> Cond<'t> {
        let font = decimal(constraint.font) * Rational::from(i64::from(self.font_size));
        let value = self.width * decimal(constraint.width)
            + self.height * decimal(constraint.height)
            + self.terms.constant(font + decimal(constraint.constant));
        if constraint.strict { value.gt(Real::ZERO) } else { value.ge(Real::ZERO) }
    }
}

/// The number as its author wrote it: the shortest decimal that reads back as the same single-precision float.
fn decimal(value: f64) -> Rational {
    (value as f32).to_string().parse().unwrap_or_default()
}
