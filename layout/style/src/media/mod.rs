//! Media queries as Boolean formulas over the window's size and the default font size.

mod container;
mod parse;

pub(crate) use container::ContainerQueries;
pub use container::SizeCondition;

pub use parse::MEDIA_FEATURES;
pub(crate) use parse::{Device, condition};

use crate::values::{Expr, Length, Viewport};

/// `width × W + height × H + font × F + constant` is positive, or if not `strict` at least zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint {
    pub width: f64,
    pub height: f64,
    pub font: f64,
    pub constant: f64,
    pub strict: bool,
}

/// A condition on the parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Constant(bool),
    Constraint(Constraint),
    Not(Box<Query>),
    And(Vec<Query>),
    Or(Vec<Query>),
    /// A container query, asked of one element. Only layout can tell whether it holds.
    Container(crate::NodeId, std::sync::Arc<SizeCondition>),
}

impl Query {
    /// Whether it is true in one viewport. A container query counts as false.
    pub fn holds(&self, viewport: Viewport) -> bool {
        match self {
            Self::Constant(value) => *value,
            Self::Constraint(Constraint { width, height, font, constant, strict }) => {
                let [w, h, f] = [viewport.width, viewport.height, viewport.font_size].map(f64::from);
                let sum = width * w + height * h + font * f + constant;
                if *strict { sum > 0.0 } else { sum >= 0.0 }
            }
            Self::Container(..) => false,
            Self::Not(query) => !query.holds(viewport),
            Self::And(queries) => queries.iter().all(|query| query.holds(viewport)),
            Self::Or(queries) => queries.iter().any(|query| query.holds(viewport)),
        }
    }

    /// Whether one of its constraints passes a test. A container query may depend on anything.
    pub fn may_read(&self, test: fn(&Constraint) -> bool) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Constraint(constraint) => test(constraint),
            Self::Container(..) => true,
            Self::Not(query) => query.may_read(test),
            Self::And(queries) | Self::Or(queries) => queries.iter().any(|query| query.may_read(test)),
        }
    }

    pub(crate) fn not(self) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(!value),
            Self::Not(query) => *query,
            query => Self::Not(Box::new(query)),
        }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant(true), query) | (query, Self::Constant(true)) => query,
            (Self::Constant(false), _) | (_, Self::Constant(false)) => Self::Constant(false),
            (Self::And(mut queries), query) => {
                queries.push(query);
                Self::And(queries)
            }
            (a, b) => Self::And(vec![a, b]),
        }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant(false), query) | (query, Self::Constant(false)) => query,
            (Self::Constant(true), _) | (_, Self::Constant(true)) => Self::Constant(true),
            (Self::Or(mut queries), query) => {
                queries.push(query);
                Self::Or(queries)
            }
            (a, b) => Self::Or(vec![a, b]),
        }
    }

    /// `a > b`, or `a ≥ b` if not `strict`. `None` if the lengths have too many cases.
    pub(crate) fn exceeds(a: &Length, b: &Length, strict: bool) -> Option<Self> {
        let zero = Constraint { width: 0.0, height: 0.0, font: 0.0, constant: 0.0, strict };
        (a.terms() + b.terms() <= 32).then(|| positive(zero, vec![(1.0, a), (-1.0, b)]))?
    }
}

/// Adds the scaled lengths to `sum`, with one case for each side of a `min()` or `max()`.
fn positive(mut sum: Constraint, mut terms: Vec<(f64, &Length)>) -> Option<Query> {
    while let Some((factor, length)) = terms.pop() {
        if let Some(leaf) = length.as_linear() {
            sum.width += factor * f64::from(leaf.vw) / 100.0;
            sum.height += factor * f64::from(leaf.vh) / 100.0;
            sum.font += factor * f64::from(leaf.font);
            sum.constant += factor * f64::from(leaf.px);
        } else if let Length::Expr(expr) = length {
            match &**expr {
                Expr::Sum(a, b) => terms.extend([(factor, a), (factor, b)]),
                Expr::Scale(inner, a) => terms.push((factor * f64::from(*inner), a)),
                Expr::Min(a, b) | Expr::Max(a, b) => {
                    let [a, b] = [a, b].map(|side| positive(sum, [&terms[..], &[(factor, side)]].concat()));
                    let needs_both = matches!(**expr, Expr::Min(..)) == (factor > 0.0);
                    return Some(if needs_both { a?.and(b?) } else { a?.or(b?) });
                }
                Expr::Linear(_) | Expr::Keyword(_) | Expr::Container(..) | Expr::Varied(..) | Expr::Step(..) => {
                    return None;
                }
            }
        }
    }
    let query = Query::Constraint(sum);
    let is_constant = [sum.width, sum.height, sum.font] == [0.0; 3];
    Some(if is_constant { Query::Constant(query.holds(Viewport::default())) } else { query })
}

/// A query of a [`QueryTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct QueryId(pub u32);

/// Distinct queries.
#[derive(Default)]
pub(crate) struct QueryTable(pub Vec<Query>);

impl QueryTable {
    /// `None` for a query that always holds.
    pub fn intern(&mut self, query: &Query) -> Option<QueryId> {
        if *query == Query::Constant(true) {
            return None;
        }
        let known = self.0.iter().position(|known| known == query);
        Some(QueryId(known.unwrap_or_else(|| {
            self.0.push(query.clone());
            self.0.len() - 1
        }) as u32))
    }
}

/// Whether a query holds, given the truth value of each one in its table.
pub(crate) fn is_true(query: Option<QueryId>, truth: &[bool]) -> bool {
    query.is_none_or(|QueryId(index)| truth[index as usize])
}
