//! Conditions, with operators.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use smallvec::SmallVec;

use super::evaluate::{Point, Values};
use super::graph::Handle;
use super::node::{Formula, Scope, Var};
use super::real::Real;
use super::store::Store;
use super::terms::Terms;
use crate::Rational;

/// A condition on the variables. `&`, `|` and `!` combine conditions; `==` compares how they are built.
#[derive(Clone, Copy)]
pub struct Cond<'t>(Handle<'t>);

impl<'t> Cond<'t> {
    /// Holds everywhere.
    pub const TRUE: Cond<'static> = Cond(Handle::bare(Formula::TRUE.0));
    /// Holds nowhere.
    pub const FALSE: Cond<'static> = Cond(Handle::bare(Formula::FALSE.0));

    /// The handle of a formula of `terms`.
    pub fn new(terms: &'t Terms, formula: Formula) -> Cond<'t> {
        Cond(terms.graph.handle(formula.0))
    }

    /// The condition's index in its graph.
    #[inline]
    pub fn formula(self) -> Formula {
        Formula(self.0.index())
    }

    /// The way to the graph, unless the condition is a constant.
    #[inline]
    pub(super) fn graph(self) -> Option<Handle<'t>> {
        self.as_constant().is_none().then_some(self.0)
    }

    #[inline]
    pub(super) fn beside(graph: Handle<'t>, formula: Formula) -> Cond<'t> {
        Cond(graph.at(formula.0))
    }

    #[inline]
    pub(super) fn build(graph: Handle<'t>, build: impl FnOnce(&mut Store) -> Formula) -> Cond<'t> {
        Cond::beside(graph, graph.with_store(build))
    }

    /// The value, if the condition has folded to one.
    #[inline]
    pub fn as_constant(self) -> Option<bool> {
        self.formula().as_constant()
    }

    /// Whether the condition has folded to true.
    #[inline]
    pub fn is_true(self) -> bool {
        self.formula() == Formula::TRUE
    }

    /// Whether the condition has folded to false.
    #[inline]
    pub fn is_false(self) -> bool {
        self.formula() == Formula::FALSE
    }

    /// The variables that the condition depends on.
    pub fn scope(self) -> Scope {
        self.graph().map_or(Scope::None, |graph| graph.read(|store| store.scope(self.formula().node())))
    }

    /// Whether the condition holds at a point.
    pub fn at(self, point: &Point) -> bool {
        self.graph()
            .map_or(self.is_true(), |it| it.read(|store| Values::default().formula(store, point, self.formula())))
    }

    /// The condition on the other variables that is left where `var` has this value.
    pub fn given(self, var: Var, value: Rational) -> Cond<'t> {
        let Some(handle) = self.graph() else { return self };
        handle.with(|graph| {
            let store = &mut *graph.store.borrow_mut();
            let value = store.constant(value);
            Cond::beside(handle, graph.eliminator.borrow_mut().fix(store, self.formula(), var, value))
        })
    }

    /// The conjunction. It stops reading at the first condition that is false.
    pub fn all(conditions: impl IntoIterator<Item = Cond<'t>>) -> Cond<'t> {
        let (mut graph, mut parts) = (None, SmallVec::<[Formula; 8]>::new());
        for condition in conditions {
            match condition.graph() {
                None if condition.is_false() => return Cond::FALSE,
                None => {}
                own => {
                    graph = own;
                    parts.push(condition.formula());
                }
            }
        }
        graph.map_or(Cond::TRUE, |graph| Cond::build(graph, |store| store.and(parts)))
    }

    /// The disjunction. It stops reading at the first condition that is true.
    pub fn any(conditions: impl IntoIterator<Item = Cond<'t>>) -> Cond<'t> {
        !Cond::all(conditions.into_iter().map(Not::not))
    }

    /// Both conditions or neither.
    pub fn iff(self, other: Cond<'t>) -> Cond<'t> {
        match self.graph().or(other.graph()) {
            Some(graph) => Cond::build(graph, |store| store.iff(self.formula(), other.formula())),
            None => Cond::from(self == other),
        }
    }

    /// `then` where the condition holds, and `otherwise` elsewhere.
    #[inline]
    pub fn ite(self, then: Real<'t>, otherwise: Real<'t>) -> Real<'t> {
        match self.graph() {
            Some(graph) => Real::build(graph, |store| store.ite(self.formula(), then.term(), otherwise.term())),
            None if self.is_true() => then,
            None => otherwise,
        }
    }

    /// One of the [unknowns](Terms::declare_unknown) that the condition depends on.
    #[inline]
    pub fn unknown(self) -> Option<Var> {
        self.graph()?.read(|store| store.entries[self.formula().node().index()].unknown)
    }

    /// A condition free of unknowns which implies that this one holds, whatever they are.
    pub fn surely(self) -> Cond<'t> {
        if self.unknown().is_none() {
            return self;
        }
        self.0.with(|graph| {
            let mut enclosure = graph.enclosure.borrow_mut();
            enclosure.apply(&mut graph.store.borrow_mut(), self.formula().node());
            Cond::beside(self.0, enclosure.formula(self.formula()).0)
        })
    }

    /// A condition free of unknowns that holds wherever some value of them makes this one hold.
    pub fn possibly(self) -> Cond<'t> {
        !(!self).surely()
    }
}

impl From<bool> for Cond<'_> {
    #[inline]
    fn from(value: bool) -> Self {
        Cond(Handle::bare(Formula::constant(value).0))
    }
}

impl<'t> Not for Cond<'t> {
    type Output = Cond<'t>;

    #[inline]
    fn not(self) -> Cond<'t> {
        Cond::beside(self.0, !self.formula())
    }
}

impl<'t> BitAnd for Cond<'t> {
    type Output = Cond<'t>;

    #[inline]
    fn bitand(self, other: Cond<'t>) -> Cond<'t> {
        match (self.as_constant(), other.as_constant()) {
            (Some(true), _) | (_, Some(false)) => other,
            (Some(false), _) | (_, Some(true)) => self,
            (None, None) => Cond::all([self, other]),
        }
    }
}

impl<'t> BitOr for Cond<'t> {
    type Output = Cond<'t>;

    #[inline]
    fn bitor(self, other: Cond<'t>) -> Cond<'t> {
        !(!self & !other)
    }
}

impl<'t> BitAndAssign for Cond<'t> {
    #[inline]
    fn bitand_assign(&mut self, other: Cond<'t>) {
        *self = *self & other;
    }
}

impl<'t> BitOrAssign for Cond<'t> {
    #[inline]
    fn bitor_assign(&mut self, other: Cond<'t>) {
        *self = *self | other;
    }
}

impl PartialEq for Cond<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.formula() == other.formula()
    }
}

impl Eq for Cond<'_> {}

impl Hash for Cond<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.formula().hash(state);
    }
}

impl fmt::Debug for Cond<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.as_constant() {
            Some(value) => write!(f, "{value}"),
            None => write!(f, "{}c{}", if self.formula().is_negated() { "¬" } else { "" }, self.formula().node().0),
        }
    }
}
