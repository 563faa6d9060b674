//! Real-valued terms, with operators.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::bounds::Bounds;
use super::cond::Cond;
use super::evaluate::{Point, Values};
use super::graph::Handle;
use super::node::{MAX_OFFSET, Node, NodeId, Scope, Term, UNIT, Var};
use super::store::Store;
use super::terms::Terms;
use crate::Rational;

/// A real-valued term. `==` compares how terms are built; [`Real::equals`] is the condition.
#[derive(Clone, Copy)]
pub struct Real<'t> {
    /// Of the node. Only the small constants need no graph.
    handle: Handle<'t>,
    offset: i64,
}

impl<'t> Real<'t> {
    /// Zero.
    pub const ZERO: Real<'static> = Real::whole(0);

    /// A whole number.
    #[inline]
    pub const fn whole(value: i32) -> Real<'static> {
        Real::offset(value as i64 * UNIT)
    }

    /// A whole number of sixty-fourths.
    #[inline]
    pub const fn sixty_fourths(count: i32) -> Real<'static> {
        Real::offset(count as i64 * (UNIT / 64))
    }

    /// A whole number of 4096ths, of magnitude below 2⁴⁸.
    #[inline]
    pub const fn fine(count: i64) -> Real<'static> {
        assert!(count.unsigned_abs() < 1 << 48);
        Real::offset(count * (UNIT / 4096))
    }

    #[inline]
    const fn offset(offset: i64) -> Real<'static> {
        Real { handle: Handle::bare(NodeId::TRIVIAL.0), offset }
    }

    /// The handle of a term of `terms`.
    #[inline]
    pub fn new(terms: &'t Terms, term: Term) -> Real<'t> {
        Real { handle: terms.graph.handle(term.node.0), offset: term.offset }
    }

    /// The term's index in its graph.
    #[inline]
    pub fn term(self) -> Term {
        Term { node: self.node(), offset: self.offset }
    }

    #[inline]
    fn node(self) -> NodeId {
        NodeId(self.handle.index())
    }

    /// The way to the graph, unless the term needs none.
    #[inline]
    pub(super) fn graph(self) -> Option<Handle<'t>> {
        (self.node() != NodeId::TRIVIAL).then_some(self.handle)
    }

    #[inline]
    fn beside(graph: Handle<'t>, term: Term) -> Real<'t> {
        Real { handle: graph.at(term.node.0), offset: term.offset }
    }

    #[inline]
    pub(super) fn build(graph: Handle<'t>, build: impl FnOnce(&mut Store) -> Term) -> Real<'t> {
        Real::beside(graph, graph.with_store(build))
    }

    /// The value, if the term has folded to one.
    pub fn as_constant(self) -> Option<Rational> {
        self.graph().map_or_else(|| Some(self.term().offset()), |it| it.read(|store| store.as_constant(self.term())))
    }

    /// Whether the term has folded to zero.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.term() == Term::ZERO
    }

    /// The variables that the term depends on.
    #[inline]
    pub fn scope(self) -> Scope {
        self.graph().map_or(Scope::None, |graph| graph.read(|store| store.scope(self.node())))
    }

    /// Numbers that no value of the term is below and above. They are cheap, and not always tight.
    pub fn bounds(self) -> (f64, f64) {
        let exact = || Bounds::ZERO.shifted(self.offset);
        widen(self.graph().map_or_else(exact, |graph| graph.read(|store| store.bounds(self.term()))))
    }

    /// Like [`Real::bounds`], but tight for a term of one variable, at the cost of its table.
    pub fn tight_bounds(self) -> (f64, f64) {
        self.graph().map_or_else(|| self.bounds(), |it| widen(it.with_store(|store| store.tight_bounds(self.term()))))
    }

    /// The exact value at a point.
    pub fn at(self, point: &Point) -> Rational {
        let value = |store: &Store| Values::default().term(store, point, self.term());
        self.graph().map_or_else(|| self.term().offset(), |graph| graph.read(value))
    }

    /// Each variable of the term, with how much the term grows as that one alone goes from its default value to 1.
    pub fn slopes(self) -> Vec<(Var, Rational)> {
        let Some(graph) = self.graph() else { return Vec::new() };
        let base = self.at(&Point::default());
        graph.read(|store| {
            let slope = |id| {
                let &Node::Var(var) = store.node(id) else { return None };
                let mut point = Point::default();
                point.set(var, Rational::ONE);
                Some((var, self.at(&point) - &base))
            };
            store.postorder(self.node(), |_| false).into_iter().filter_map(slope).collect()
        })
    }

    #[inline]
    fn extremum(self, other: Real<'t>, greater: bool) -> Real<'t> {
        if self.node() == other.node() {
            return if (self.offset >= other.offset) == greater { self } else { other };
        }
        self.extremum_in_graph(other, greater)
    }

    #[inline(never)]
    fn extremum_in_graph(self, other: Real<'t>, greater: bool) -> Real<'t> {
        Real::build(self.handle.or(other.handle), |store| store.extremum(self.term(), other.term(), greater))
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
        if self.node() == other.node() {
            return Cond::from(self.offset - other.offset < i64::from(!strict));
        }
        self.below_in_graph(other, strict)
    }

    #[inline(never)]
    fn below_in_graph(self, other: Real<'t>, strict: bool) -> Cond<'t> {
        Cond::build(self.handle.or(other.handle), |store| store.below(self.term(), other.term(), strict))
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
        self.graph().map_or(self, |graph| Real::build(graph, |store| store.compact(self.term())))
    }

    /// The guards of the latest choice that is a summand of one of the terms. That is the outermost one, since a
    /// [selection](Terms::select) is made after its cases.
    pub fn latest_cases(terms: &[Real<'t>]) -> Vec<Cond<'t>> {
        let Some(graph) = terms.iter().find_map(|term| term.graph()) else { return Vec::new() };
        let guards = graph.read(|store| store.latest_cases(terms.iter().map(|term| term.term())));
        guards.into_iter().map(|guard| Cond::beside(graph, guard)).collect()
    }

    /// A term that equals this one where `guard` holds. It is simpler if it was [selected](Terms::select) among cases,
    /// and the one at `index` has that guard.
    pub fn in_case(self, index: usize, guard: Cond<'t>) -> Real<'t> {
        self.graph().map_or(self, |it| Real::build(it, |store| store.in_case(self.term(), index, guard.formula())))
    }

    /// One of the [unknowns](Terms::declare_unknown) that the term depends on.
    #[inline]
    pub fn unknown(self) -> Option<Var> {
        self.graph()?.read(|store| store.entries[self.node().index()].unknown)
    }

    /// The term with every unknown at zero.
    pub fn nominal(self) -> Real<'t> {
        if self.unknown().is_none() {
            return self;
        }
        self.handle.with(|graph| {
            let (mut nominal, store) = (graph.nominal.borrow_mut(), &mut *graph.store.borrow_mut());
            nominal.apply(
                store,
                self.node(),
                |store, id| store.entries[id.index()].unknown.is_none(),
                |_, _| Term::ZERO,
            );
            Real::beside(self.handle, nominal.term(store, self.term()))
        })
    }

    #[inline]
    fn sum(self, other: Real<'t>, subtract: bool) -> Real<'t> {
        let offset = if subtract { self.offset - other.offset } else { self.offset + other.offset };
        let is_plain = other.node() == NodeId::TRIVIAL || (!subtract && self.node() == NodeId::TRIVIAL);
        if is_plain && (1 - MAX_OFFSET..MAX_OFFSET).contains(&offset) {
            return Real { handle: self.handle.or(other.handle), offset };
        }
        self.sum_in_graph(other, subtract)
    }

    #[inline(never)]
    fn sum_in_graph(self, other: Real<'t>, subtract: bool) -> Real<'t> {
        let handle = self.handle.or(other.handle);
        if subtract
            && self.node() == other.node()
            && let Some(gap) = Term::ZERO.shifted(self.offset - other.offset)
        {
            return Real::beside(handle, gap);
        } else if handle.has_graph() {
            return Real::build(handle, |store| store.add(self.term(), other.term(), subtract));
        }
        Real::saturated(if subtract { self.offset - other.offset } else { self.offset + other.offset })
    }

    fn saturated(offset: i64) -> Real<'static> {
        Real::offset(offset.clamp(1 - MAX_OFFSET, MAX_OFFSET - 1))
    }

    /// Half the term.
    pub fn half(self) -> Real<'t> {
        self * &Rational::new(1, 2)
    }

    /// The same term, tied to `terms` so that any arithmetic on it is exact.
    #[inline]
    pub fn within(self, terms: &'t Terms) -> Real<'t> {
        Real::new(terms, self.term())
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

    #[inline]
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
        if let (NodeId::TRIVIAL, Some((numerator, denominator))) = (self.node(), factor.small())
            && let Some(product) = self.offset.checked_mul(numerator)
            && product % denominator == 0
            && (product / denominator).unsigned_abs() < MAX_OFFSET as u64
        {
            return Real { offset: product / denominator, ..self };
        }
        if self.handle.has_graph() {
            return Real::build(self.handle, |store| store.scale(self.term(), factor));
        }
        Real::saturated(super::bounds::in_units(&(self.term().offset() * factor)).0)
    }
}

impl<'t> Mul<Rational> for Real<'t> {
    type Output = Real<'t>;

    fn mul(self, factor: Rational) -> Real<'t> {
        self * &factor
    }
}

impl Default for Real<'_> {
    #[inline]
    fn default() -> Self {
        Real::ZERO
    }
}

impl PartialEq for Real<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.term() == other.term()
    }
}

impl Eq for Real<'_> {}

impl Hash for Real<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.term().hash(state);
    }
}

impl fmt::Debug for Real<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.as_constant(), self.bounds()) {
            (Some(value), _) => write!(f, "{}", value.to_f64()),
            (None, (low, high)) => {
                write!(f, "t{}{:+}∈[{low:.2}, {high:.2}]", self.node().0, self.term().offset().to_f64())
            }
        }
    }
}
