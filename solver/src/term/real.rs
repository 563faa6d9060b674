//! Real-valued terms, with operators.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::bounds::Bounds;
use super::cond::Cond;
use super::evaluate::{Point, Values};
use super::node::{MAX_OFFSET, Node, NodeId, Scope, Term, UNIT, Var};
use super::store::Store;
use super::terms::Terms;
use crate::Rational;

/// A real-valued term. `==` compares how terms are built; [`Real::equals`] is the condition.
#[derive(Clone, Copy)]
pub struct Real<'t> {
    /// Absent only for the small constants, which need no graph.
    terms: Option<&'t Terms>,
    term: Term,
}

impl<'t> Real<'t> {
    /// Zero.
    pub const ZERO: Real<'static> = Real::whole(0);

    /// A whole number.
    pub const fn whole(value: i32) -> Real<'static> {
        Real::offset(value as i64 * UNIT)
    }

    /// A whole number of sixty-fourths.
    pub const fn sixty_fourths(count: i32) -> Real<'static> {
        Real::offset(count as i64 * (UNIT / 64))
    }

    /// A whole number of 4096ths, of magnitude below 2⁴⁸.
    pub const fn fine(count: i64) -> Real<'static> {
        assert!(count.unsigned_abs() < 1 << 48);
        Real::offset(count * (UNIT / 4096))
    }

    const fn offset(offset: i64) -> Real<'static> {
        Real { terms: None, term: Term { node: NodeId::TRIVIAL, offset } }
    }

    /// The handle of a term of `terms`.
    pub fn new(terms: &'t Terms, term: Term) -> Real<'t> {
        Real { terms: Some(terms), term }
    }

    /// The term's index in its graph.
    pub fn term(self) -> Term {
        self.term
    }

    /// The graph, unless the term needs none.
    pub(super) fn graph(self) -> Option<&'t Terms> {
        self.terms.filter(|_| self.term.node != NodeId::TRIVIAL)
    }

    fn build(terms: &'t Terms, build: impl FnOnce(&mut Store) -> Term) -> Real<'t> {
        Real::new(terms, build(&mut terms.store_mut()))
    }

    /// The value, if the term has folded to one.
    pub fn as_constant(self) -> Option<Rational> {
        self.graph().map_or_else(|| Some(self.term.offset()), |terms| terms.store().as_constant(self.term))
    }

    /// Whether the term has folded to zero.
    pub fn is_zero(self) -> bool {
        self.term == Term::ZERO
    }

    /// The variables that the term depends on.
    pub fn scope(self) -> Scope {
        self.graph().map_or(Scope::None, |terms| terms.store().scope(self.term.node))
    }

    /// Numbers that no value of the term is below and above. They are cheap, and not always tight.
    pub fn bounds(self) -> (f64, f64) {
        let exact = || Bounds::ZERO.shifted(self.term.offset);
        widen(self.graph().map_or_else(exact, |terms| terms.store().bounds(self.term)))
    }

    /// Like [`Real::bounds`], but tight for a term of one variable, at the cost of its table.
    pub fn tight_bounds(self) -> (f64, f64) {
        self.graph().map_or_else(|| self.bounds(), |terms| widen(terms.store_mut().tight_bounds(self.term)))
    }

    /// The exact value at a point.
    pub fn at(self, point: &Point) -> Rational {
        self.graph()
            .map_or_else(|| self.term.offset(), |terms| Values::default().term(&terms.store(), point, self.term))
    }

    /// Each variable of the term, with how much the term grows as that one alone goes from its default value to 1.
    pub fn slopes(self) -> Vec<(Var, Rational)> {
        let Some(terms) = self.graph() else { return Vec::new() };
        let (store, base) = (terms.store(), self.at(&Point::default()));
        let slope = |id| {
            let &Node::Var(var) = store.node(id) else { return None };
            let mut point = Point::default();
            point.set(var, Rational::ONE);
            Some((var, self.at(&point) - &base))
        };
        store.postorder(self.term.node, |_| false).into_iter().filter_map(slope).collect()
    }

    #[inline]
    fn extremum(self, other: Real<'t>, greater: bool) -> Real<'t> {
        if self.term.node == other.term.node {
            return if (self.term.offset >= other.term.offset) == greater { self } else { other };
        }
        let terms = self.terms.or(other.terms).expect("one of two different nodes is in a graph");
        Real::build(terms, |store| store.extremum(self.term, other.term, greater))
    }

    /// The greater of two terms.
    #[inline]
    pub fn max(self, other: Real<'t>) -> Real<'t> {
        self.extremum(other, true)
    }

    /// The lesser of two terms.
    #[inline]
    pub fn min(self, other: Real<'t>) -> Real<'t> {
        self.extremum(other, false)
    }

    /// The term, or zero where it is negative.
    #[inline]
    pub fn non_negative(self) -> Real<'t> {
        self.max(Real::ZERO)
    }

    #[inline]
    fn below(self, other: Real<'t>, strict: bool) -> Cond<'t> {
        if self.term.node == other.term.node {
            return Cond::from(self.term.offset - other.term.offset < i64::from(!strict));
        }
        let terms = self.terms.or(other.terms).expect("one of two different nodes is in a graph");
        let mut store = terms.store_mut();
        let rough = store.bounds(self.term).plus(store.bounds(other.term).negated());
        if let Some(value) = rough.is_negative(strict) {
            return Cond::from(value);
        }
        let difference = store.add(self.term, other.term, true);
        Cond::new(terms, store.negative(difference, strict))
    }

    /// `self < other`.
    #[inline]
    pub fn lt(self, other: Real<'t>) -> Cond<'t> {
        self.below(other, true)
    }

    /// `self ≤ other`.
    #[inline]
    pub fn le(self, other: Real<'t>) -> Cond<'t> {
        self.below(other, false)
    }

    /// `self > other`.
    #[inline]
    pub fn gt(self, other: Real<'t>) -> Cond<'t> {
        other.below(self, true)
    }

    /// `self ≥ other`.
    #[inline]
    pub fn ge(self, other: Real<'t>) -> Cond<'t> {
        other.below(self, false)
    }

    /// `self = other`.
    pub fn equals(self, other: Real<'t>) -> Cond<'t> {
        self.le(other) & self.ge(other)
    }

    /// The same value in fewer summands. Apply it to a running sum after each step to keep that linear.
    pub fn compact(self) -> Real<'t> {
        self.graph().map_or(self, |terms| Real::build(terms, |store| store.compact(self.term)))
    }

    /// The guards of the widest [selection](Terms::select) that is a summand of the term, if any is.
    pub fn cases(self) -> Vec<Cond<'t>> {
        let Some(terms) = self.graph() else { return Vec::new() };
        let store = terms.store();
        let selections = store.expand(self.term).0.into_iter().filter_map(|(id, _)| match store.node(id) {
            Node::Select(cases) => Some(cases),
            _ => None,
        });
        selections
            .max_by_key(|cases| cases.len())
            .into_iter()
            .flatten()
            .map(|&(guard, _)| Cond::new(terms, guard))
            .collect()
    }

    /// A term that equals this one where `guard` holds. It is simpler if it was [selected](Terms::select) among cases,
    /// and the one at `index` has that guard.
    pub fn in_case(self, index: usize, guard: Cond<'t>) -> Real<'t> {
        self.graph().map_or(self, |terms| Real::build(terms, |store| store.in_case(self.term, index, guard.formula())))
    }

    /// One of the [unknowns](Terms::declare_unknown) that the term depends on.
    pub fn unknown(self) -> Option<Var> {
        self.graph()?.store().entries[self.term.node.index()].unknown
    }

    /// The term with every unknown at zero.
    pub fn nominal(self) -> Real<'t> {
        let Some(terms) = self.graph().filter(|_| self.unknown().is_some()) else { return self };
        let mut nominal = terms.nominal.borrow_mut();
        Real::build(terms, |store| {
            nominal.apply(
                store,
                self.term.node,
                |store, id| store.entries[id.index()].unknown.is_none(),
                |_, _| Term::ZERO,
            );
            nominal.term(store, self.term)
        })
    }

    /// Terms free of unknowns that stay below and above this one, or `None` on a side that has no limit.
    pub fn envelope(self) -> (Option<Real<'t>>, Option<Real<'t>>) {
        let Some(terms) = self.graph() else { return (Some(self), Some(self)) };
        let (mut enclosure, mut store) = (terms.enclosure.borrow_mut(), terms.store_mut());
        enclosure.apply(&mut store, self.term.node);
        let (low, high) = enclosure.term(&mut store, self.term);
        (low.map(|low| Real::new(terms, low)), high.map(|high| Real::new(terms, high)))
    }

    #[inline]
    fn sum(self, other: Real<'t>, subtract: bool) -> Real<'t> {
        let terms = self.terms.or(other.terms);
        let (a, b) = (self.term, other.term);
        let node = match subtract {
            _ if b.node == NodeId::TRIVIAL => Some(a.node),
            true => (a.node == b.node).then_some(NodeId::TRIVIAL),
            false => (a.node == NodeId::TRIVIAL).then_some(b.node),
        };
        let offset = if subtract { a.offset - b.offset } else { a.offset + b.offset };
        match node {
            Some(node) if offset.abs() < MAX_OFFSET => Real { terms, term: Term { node, offset } },
            _ => self.sum_in_graph(other, subtract),
        }
    }

    fn sum_in_graph(self, other: Real<'t>, subtract: bool) -> Real<'t> {
        match self.terms.or(other.terms) {
            Some(terms) => Real::build(terms, |store| store.add(self.term, other.term, subtract)),
            None => Real::offset(
                (if subtract { self.term.offset - other.term.offset } else { self.term.offset + other.term.offset })
                    .clamp(1 - MAX_OFFSET, MAX_OFFSET - 1),
            ),
        }
    }

    /// Half the term.
    pub fn half(self) -> Real<'t> {
        self * &Rational::new(1, 2)
    }

    /// The same term, tied to `terms` so that any arithmetic on it is exact.
    pub fn within(self, terms: &'t Terms) -> Real<'t> {
        Real::new(terms, self.term)
    }
}

fn widen(bounds: Bounds) -> (f64, f64) {
    let low = if bounds.low == i64::MIN { f64::NEG_INFINITY } else { bounds.low as f64 / UNIT as f64 };
    let high = if bounds.high == i64::MAX { f64::INFINITY } else { bounds.high as f64 / UNIT as f64 };
    (low - low.abs() * 1e-15, high + high.abs() * 1e-15)
}

impl<'t> Add for Real<'t> {
    type Output = Real<'t>;

    #[inline]
    fn add(self, other: Real<'t>) -> Real<'t> {
        self.sum(other, false)
    }
}

impl<'t> Sub for Real<'t> {
    type Output = Real<'t>;

    #[inline]
    fn sub(self, other: Real<'t>) -> Real<'t> {
        self.sum(other, true)
    }
}

impl<'t> Neg for Real<'t> {
    type Output = Real<'t>;

    fn neg(self) -> Real<'t> {
        Real::ZERO - self
    }
}

impl<'t> AddAssign for Real<'t> {
    #[inline]
    fn add_assign(&mut self, other: Real<'t>) {
        *self = *self + other;
    }
}

impl<'t> SubAssign for Real<'t> {
    #[inline]
    fn sub_assign(&mut self, other: Real<'t>) {
        *self = *self - other;
    }
}

impl<'t> Sum for Real<'t> {
    fn sum<I: Iterator<Item = Real<'t>>>(parts: I) -> Real<'t> {
        parts.fold(Real::ZERO, |sum, part| (sum + part).compact())
    }
}

/// Exact for any term that came from a [`Terms`]. A product of bare constants ([`Real::whole`]) has no graph to
/// keep an odd fraction in, and is rounded down to a multiple of 1/23,040,000.
impl<'t> Mul<&Rational> for Real<'t> {
    type Output = Real<'t>;

    fn mul(self, factor: &Rational) -> Real<'t> {
        if factor.is_one() {
            return self;
        }
        if let (NodeId::TRIVIAL, Some((numerator, denominator))) = (self.term.node, factor.small())
            && let Some(product) = self.term.offset.checked_mul(numerator)
            && product % denominator == 0
            && (product / denominator).unsigned_abs() < MAX_OFFSET as u64
        {
            return Real { terms: self.terms, ..Real::offset(product / denominator) };
        }
        match self.terms {
            Some(terms) => Real::build(terms, |store| store.scale(self.term, factor)),
            None => Real::offset(
                super::bounds::in_units(&(self.term.offset() * factor)).0.clamp(1 - MAX_OFFSET, MAX_OFFSET - 1),
            ),
        }
    }
}

impl<'t> Mul<Rational> for Real<'t> {
    type Output = Real<'t>;

    fn mul(self, factor: Rational) -> Real<'t> {
        self * &factor
    }
}

impl Default for Real<'_> {
    fn default() -> Self {
        Real::ZERO
    }
}

impl PartialEq for Real<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.term == other.term
    }
}

impl Eq for Real<'_> {}

impl Hash for Real<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.term.hash(state);
    }
}

impl fmt::Debug for Real<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.as_constant(), self.bounds()) {
            (Some(value), _) => write!(f, "{}", value.to_f64()),
            (None, (low, high)) => {
                write!(f, "t{}{:+}∈[{low:.2}, {high:.2}]", self.term.node.0, self.term.offset().to_f64())
            }
        }
    }
}
