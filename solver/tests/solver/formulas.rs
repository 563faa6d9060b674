//! Random formulas as plain trees, with an evaluator that shares nothing with the term graph.

use boxproof_solver::{Cond, Cut, Interval, Point, Rational, Real, Terms, Var};
use proptest::prelude::*;

pub const VARS: usize = 3;
pub type Values = [Rational; VARS];

#[derive(Debug, Clone)]
pub enum Expr {
    Constant(Rational),
    Var(usize),
    Sum(Vec<(Rational, Expr)>),
    Max(Box<[Expr; 2]>),
    Min(Box<[Expr; 2]>),
    Ite(Box<(Test, Expr, Expr)>),
    /// The median of three, found by ordinary branching code.
    Median(Box<[Expr; 3]>),
}

#[derive(Debug, Clone)]
pub enum Test {
    Less(Box<[Expr; 2]>),
    Equal(Box<[Expr; 2]>),
    Not(Box<Test>),
    All(Vec<Test>),
    Iff(Box<[Test; 2]>),
}

pub fn number() -> impl Strategy<Value = Rational> + Clone {
    (-6..=6i64, prop::sample::select(&[1, 1, 1, 2, 7][..])).prop_map(|(num, den)| Rational::new(num, den))
}

pub fn expr(vars: usize, depth: u32) -> BoxedStrategy<Expr> {
    let leaf = prop_oneof![1 => number().prop_map(Expr::Constant), 3 => (0..vars).prop_map(Expr::Var)];
    if depth == 0 {
        return leaf.boxed();
    }
    let inner = expr(vars, depth - 1);
    let pair = [inner.clone(), inner.clone()].prop_map(Box::new);
    prop_oneof![
        2 => leaf,
        4 => prop::collection::vec((number(), inner.clone()), 1..4).prop_map(Expr::Sum),
        1 => pair.clone().prop_map(Expr::Max),
        1 => pair.prop_map(Expr::Min),
        1 => (test(inner.clone()), inner.clone(), inner.clone()).prop_map(|parts| Expr::Ite(parts.into())),
        1 => [inner.clone(), inner.clone(), inner].prop_map(|parts| Expr::Median(parts.into())),
    ]
    .boxed()
}

pub fn test(expr: BoxedStrategy<Expr>) -> BoxedStrategy<Test> {
    let pair = [expr.clone(), expr].prop_map(Box::new);
    let atom = prop_oneof![
        3 => pair.clone().prop_map(Test::Less),
        3 => pair.clone().prop_map(|pair| Test::Less(pair).not()),
        1 => pair.prop_map(Test::Equal),
    ];
    prop_oneof![
        4 => atom.clone(),
        2 => prop::collection::vec(atom.clone(), 2..4).prop_map(|parts| Test::All(parts).not()),
        1 => [atom.clone(), atom].prop_map(|pair| Test::Iff(pair.into())),
    ]
    .boxed()
}

/// Conjuncts over one, two or three variables.
pub fn conjuncts(depth: u32, count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Test>> {
    let over = |vars| prop::collection::vec(test(expr(vars, depth)), count.clone());
    prop_oneof![1 => over(1), 3 => over(2), 2 => over(3)]
}

/// Ranges that are mostly closed, and now and then open or infinite.
pub fn ranges() -> impl Strategy<Value = [Interval; VARS]> {
    let start =
        prop_oneof![8 => Just(Cut::before((-4).into())), 1 => Just(Cut::after((-4).into())), 1 => Just(Cut::Bottom)];
    let end = prop_oneof![8 => Just(Cut::after(5.into())), 1 => Just(Cut::before(5.into())), 1 => Just(Cut::Top)];
    prop::array::uniform((start, end).prop_map(|(start, end)| Interval { start, end }))
}

/// A point within every range.
pub fn values() -> impl Strategy<Value = Values> {
    prop::array::uniform((-7..10i64).prop_map(|halves| Rational::new(halves, 2)))
}

impl Expr {
    pub fn at(&self, values: &Values) -> Rational {
        match self {
            Expr::Constant(value) => value.clone(),
            Expr::Var(index) => values[*index].clone(),
            Expr::Sum(parts) => parts.iter().fold(Rational::ZERO, |sum, (factor, part)| sum + factor * part.at(values)),
            Expr::Max(pair) => pair[0].at(values).max(pair[1].at(values)),
            Expr::Min(pair) => pair[0].at(values).min(pair[1].at(values)),
            Expr::Ite(parts) => if parts.0.at(values) { &parts.1 } else { &parts.2 }.at(values),
            Expr::Median(parts) => {
                let mut sorted = parts.each_ref().map(|part| part.at(values));
                sorted.sort();
                sorted[1].clone()
            }
        }
    }
}

impl Test {
    pub fn not(self) -> Test {
        Test::Not(self.into())
    }

    pub fn at(&self, values: &Values) -> bool {
        match self {
            Test::Less(pair) => pair[0].at(values) < pair[1].at(values),
            Test::Equal(pair) => pair[0].at(values) == pair[1].at(values),
            Test::Not(inner) => !inner.at(values),
            Test::All(parts) => parts.iter().all(|part| part.at(values)),
            Test::Iff(pair) => pair[0].at(values) == pair[1].at(values),
        }
    }
}

/// A term graph with the variables that trees refer to.
pub struct Graph {
    pub terms: Terms,
    pub vars: [Var; VARS],
}

impl Graph {
    pub fn new(ranges: &[Interval; VARS], tables: bool) -> Self {
        let terms = Terms::new();
        terms.set_fold_with_tables(tables);
        let vars = ranges.clone().map(|range| terms.declare("a |name|", range));
        Self { terms, vars }
    }

    pub fn point(&self, values: &Values) -> Point {
        let mut point = Point::default();
        self.vars.iter().zip(values).for_each(|(&var, value)| point.set(var, value.clone()));
        point
    }

    pub fn values(&self, point: &Point) -> Values {
        self.vars.map(|var| self.terms.store().value_of(var, point))
    }

    pub fn real(&self, expr: &Expr) -> Real<'_> {
        match expr {
            Expr::Constant(value) => self.terms.constant(value.clone()),
            Expr::Var(index) => self.terms.var(self.vars[*index]),
            Expr::Sum(parts) => {
                parts.iter().fold(Real::ZERO, |sum, (factor, part)| (sum + self.real(part) * factor).compact())
            }
            Expr::Max(pair) => self.real(&pair[0]).max(self.real(&pair[1])),
            Expr::Min(pair) => self.real(&pair[0]).min(self.real(&pair[1])),
            Expr::Ite(parts) => self.cond(&parts.0).ite(self.real(&parts.1), self.real(&parts.2)),
            Expr::Median(parts) => {
                let [a, b, c] = parts.each_ref().map(|part| self.real(part));
                let outcomes = self.terms.explore(|path| {
                    let (low, high) = if path.le(a, b) { (a, b) } else { (b, a) };
                    if path.lt(c, low) {
                        low
                    } else if path.holds(c.gt(high)) {
                        high
                    } else {
                        c
                    }
                });
                outcomes.merge(|&median| median)
            }
        }
    }

    pub fn cond(&self, test: &Test) -> Cond<'_> {
        match test {
            Test::Less(pair) => self.real(&pair[0]).lt(self.real(&pair[1])),
            Test::Equal(pair) => self.real(&pair[0]).equals(self.real(&pair[1])),
            Test::Not(inner) => !self.cond(inner),
            Test::All(parts) => Cond::all(parts.iter().map(|part| self.cond(part))),
            Test::Iff(pair) => self.cond(&pair[0]).iff(self.cond(&pair[1])),
        }
    }
}
