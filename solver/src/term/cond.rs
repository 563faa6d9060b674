//! Conditions, with operators.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use smallvec::SmallVec;

use super::evaluate::{Point, Values};
use super::node::{Formula, Scope, Var};
use super::real::Real;
use super::terms::Terms;
use crate::Rational;

/// A condition on the variables. `&`, `|` and `!` combine conditions; `==` compares how they are built.
#[derive(Clone, Copy)]
pub struct Cond<'t> {
    /// Absent only for the constants, which need no graph.
    terms: Option<&'t Terms>,
    formula: Formula,
}

impl<'t> Cond<'t> {
    /// Holds everywhere.
    pub const TRUE: Cond<'static> = Cond { terms: None, formula: Formula::TRUE };
    /// Holds nowhere.
    pub const FALSE: Cond<'static> = Cond { terms: None, formula: Formula::FALSE };

    /// The handle of a formula of `terms`.
    pub fn new(terms: &'t Terms, formula: Formula) -> Cond<'t> {
        Cond { terms: Some(terms), formula }
    }

    /// The condition's index in its graph.
    pub fn formula(self) -> Formula {
        self.formula
    }

    /// The graph, unless the condition is a constant.
    pub(super) fn graph(self) -> Option<&'t Terms> {
        self.terms.filter(|_| self.as_constant().is_none())
    }

    /// The value, if the condition has folded to one.
    pub fn as_constant(self) -> Option<bool> {
        self.formula.as_constant()
    }

    /// Whether the condition has folded to true.
    pub fn is_true(self) -> bool {
        self.formula == Formula::TRUE
    }

    /// Whether the condition has folded to false.
    pub fn is_false(self) -> bool {
        self.formula == Formula::FALSE
    }

    /// The variables that the condition depends on.
    pub fn scope(self) -> Scope {
        self.graph().map_or(Scope::None, |terms| terms.store().scope(self.formula.node()))
    }

    /// Whether the condition holds at a point.
    pub fn at(self, point: &Point) -> bool {
        self.graph().map_or(self.is_true(), |terms| Values::default().formula(&terms.store(), point, self.formula))
    }

    /// The condition on the other variables that is left where `var` has this value.
    pub fn given(self, var: Var, value: Rational) -> Cond<'t> {
        let Some(terms) = self.graph() else { return self };
        let store = &mut *terms.store_mut();
        let value = store.constant(value);
        Cond::new(terms, terms.eliminator.borrow_mut().fix(store, self.formula, var, value))
    }

    /// The conjunction. It stops reading at the first condition that is false.
    pub fn all(conditions: impl IntoIterator<Item = Cond<'t>>) -> Cond<'t> {
        let (mut graph, mut parts) = (None, SmallVec::<[Formula; 8]>::new());
        for condition in conditions {
            match condition.graph() {
                None if condition.is_false() => return Cond::FALSE,
                None => {}
                terms => {
                    graph = terms;
                    parts.push(condition.formula);
                }
            }
        }
        graph.map_or(Cond::TRUE, |terms| Cond::new(terms, terms.store_mut().and(parts)))
    }

    /// The disjunction. It stops reading at the first condition that is true.
    pub fn any(conditions: impl IntoIterator<Item = Cond<'t>>) -> Cond<'t> {
        !Cond::all(conditions.into_iter().map(Not::not))
    }

    /// Both conditions or neither.
    pub fn iff(self, other: Cond<'t>) -> Cond<'t> {
        match self.terms.or(other.terms) {
            Some(terms) => Cond::new(terms, terms.store_mut().iff(self.formula, other.formula)),
            None => Cond::from(self == other),
        }
    }

    /// `then` where the condition holds, and `otherwise` elsewhere.
    #[inline]
    pub fn ite(self, then: Real<'t>, otherwise: Real<'t>) -> Real<'t> {
        match self.graph() {
            Some(terms) => Real::new(terms, terms.store_mut().ite(self.formula, then.term(), otherwise.term())),
            None if self.is_true() => then,
            None => otherwise,
        }
    }

    /// One of the [unknowns](Terms::declare_unknown) that the condition depends on.
    pub fn unknown(self) -> Option<Var> {
        self.graph()?.store().entries[self.formula.node().index()].unknown
    }

    /// A condition free of unknowns which implies that this one holds, whatever they are.
    pub fn surely(self) -> Cond<'t> {
        let Some(terms) = self.graph().filter(|_| self.unknown().is_some()) else { return self };
        let mut enclosure = terms.enclosure.borrow_mut();
        enclosure.apply(&mut terms.store_mut(), self.formula.node());
        Cond::new(terms, enclosure.formula(self.formula).0)
    }

    /// A condition free of unknowns that holds wherever some value of them makes this one hold.
    pub fn possibly(self) -> Cond<'t> {
        !(!self).surely()
    }
}

impl From<bool> for Cond<'_> {
    fn from(value: bool) -> Self {
        Cond { terms: None, formula: Formula::constant(value) }
    }
}

impl<'t> Not for Cond<'t> {
    type Output = Cond<'t>;

    fn not(self) -> Cond<'t> {
        Cond { formula: !self.formula, ..self }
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
    fn bitand_assign(&mut self, other: Cond<'t>) {
        *self = *self & other;
    }
}

impl<'t> BitOrAssign for Cond<'t> {
    fn bitor_assign(&mut self, other: Cond<'t>) {
        *self = *self | other;
    }
}

impl PartialEq for Cond<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.formula == other.formula
    }
}

impl Eq for Cond<'_> {}

impl Hash for Cond<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.formula.hash(state);
    }
}

impl fmt::Debug for Cond<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.as_constant() {
            Some(value) => write!(f, "{value}"),
            None => write!(f, "{}c{}", if self.formula.is_negated() { "¬" } else { "" }, self.formula.node().0),
        }
    }
}
