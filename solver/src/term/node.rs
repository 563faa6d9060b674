//! The nodes of the term graph, and the indices that refer to them.

use std::ops::Not;

use crate::Rational;

/// The offset of a [`Term`] counts in these fractions of one: 2¹²·3²·5⁴, so that sixty-fourths and the usual
/// percentages of them stay whole.
pub(crate) const UNIT: i64 = 23_040_000;

/// Offsets stay below this, so that adding two of them cannot overflow.
pub(crate) const MAX_OFFSET: i64 = 1 << 61;

/// A real variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub(crate) u32);

impl Var {
    /// Variables are numbered from zero in the order of their declaration.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node of the graph. Its children have smaller ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) const TRIVIAL: NodeId = NodeId(0);

    /// Nodes are numbered from zero in the order of their creation.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A real node plus a constant. Keeping the constant outside makes adding one free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub(crate) node: NodeId,
    pub(crate) offset: i64,
}

impl Term {
    pub(crate) const ZERO: Term = Term::of(NodeId::TRIVIAL);

    pub(crate) const fn of(node: NodeId) -> Term {
        Term { node, offset: 0 }
    }

    /// The part that varies.
    #[inline]
    pub fn node(self) -> NodeId {
        self.node
    }

    /// What is added to the node.
    pub fn offset(self) -> Rational {
        if self.offset == 0 { Rational::ZERO } else { Rational::new(self.offset, UNIT) }
    }
}

/// A Boolean node or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula(pub(super) u32);

impl Formula {
    /// Holds everywhere.
    pub const TRUE: Formula = Formula(0);
    /// Holds nowhere.
    pub const FALSE: Formula = Formula(1);

    pub(crate) fn of(node: NodeId) -> Formula {
        Formula(node.0 << 1)
    }

    #[inline]
    pub(crate) const fn constant(value: bool) -> Formula {
        if value { Formula::TRUE } else { Formula::FALSE }
    }

    /// The node, without the sign.
    #[inline]
    pub fn node(self) -> NodeId {
        NodeId(self.0 >> 1)
    }

    /// Whether this is the negation of its node.
    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub(crate) fn negate_if(self, negate: bool) -> Formula {
        Formula(self.0 ^ u32::from(negate))
    }

    /// The value, if the formula has folded to one.
    #[inline]
    pub fn as_constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 0)
    }
}

impl Not for Formula {
    type Output = Formula;

    #[inline]
    fn not(self) -> Formula {
        self.negate_if(true)
    }
}

/// One operation of the graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Zero as a term, true as a formula.
    Trivial,
    /// A real variable.
    Var(Var),
    /// A weighted sum of nodes that are not themselves `Linear`, sorted by id.
    Linear {
        /// Each node with its coefficient, which is not zero.
        monomials: Box<[(NodeId, Rational)]>,
        /// The part of the constant that does not fit the offset of a [`Term`].
        constant: Rational,
    },
    /// The value of a `Linear` node, kept whole inside longer sums so that running sums stay short.
    Group(NodeId),
    /// The greater of two terms.
    Max(Term, Term),
    /// The lesser of two terms.
    Min(Term, Term),
    /// The first term where the formula holds, otherwise the second.
    Ite(Formula, Term, Term),
    /// The term of the one case that holds. The formulas exclude each other and cover the variables' ranges.
    Select(Box<[(Formula, Term)]>),
    /// A Boolean variable, numbered from zero.
    BoolVar(u32),
    /// `term < 0` or `term ≤ 0`. The term's first coefficient is positive.
    Negative {
        /// What is compared with zero.
        term: Term,
        /// Whether zero itself is excluded.
        strict: bool,
    },
    /// All of two or more formulas.
    And(Box<[Formula]>),
    /// Both formulas or neither.
    Iff(Formula, Formula),
}

impl Node {
    /// Calls `visit` with each node that this one refers to.
    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        match self {
            Node::Trivial | Node::Var(_) | Node::BoolVar(_) => {}
            Node::Linear { monomials, .. } => monomials.iter().for_each(|&(node, _)| visit(node)),
            Node::Group(node) => visit(*node),
            Node::Max(a, b) | Node::Min(a, b) => [a.node, b.node].into_iter().for_each(visit),
            Node::Ite(test, a, b) => [test.node(), a.node, b.node].into_iter().for_each(visit),
            Node::Select(cases) => cases.iter().flat_map(|(test, term)| [test.node(), term.node]).for_each(visit),
            Node::Negative { term, .. } => visit(term.node),
            Node::And(parts) => parts.iter().for_each(|part| visit(part.node())),
            Node::Iff(a, b) => [a.node(), b.node()].into_iter().for_each(visit),
        }
    }

    /// Whether the node is a formula. `Trivial` serves as both and counts as neither.
    pub fn is_boolean(&self) -> bool {
        matches!(self, Node::BoolVar(_) | Node::Negative { .. } | Node::And(_) | Node::Iff(..))
    }
}

/// The variables that a node depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// None: it is a constant.
    None,
    /// One real variable, so it has a table.
    One(Var),
    /// Several, or a Boolean one.
    Many,
}

impl Scope {
    /// The scope of something that depends on both.
    #[inline]
    pub fn join(self, other: Scope) -> Scope {
        match (self, other) {
            (Scope::None, scope) | (scope, Scope::None) => scope,
            (a, b) if a == b => a,
            _ => Scope::Many,
        }
    }
}
