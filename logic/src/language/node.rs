//! Formulas that are cheap to share, each with what planning needs to know of it.

use std::ops::{Deref, Not};
use std::sync::Arc;

use boxproof_solver::Rational;

use super::formula::{Measure, Place, Quantity, Test, Tie};

/// What planning needs to know of a formula.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// Roughly the steps of one evaluation.
    pub cost: u32,
    pub depth: u32,
    /// A bit for each slot that it reads.
    pub slots: u32,
    /// Whether it reads where a box is.
    pub positional: bool,
    /// Whether it reads where a box is or how large it is.
    pub geometric: bool,
    /// Whether it reads anything but kinds and marks.
    pub varies: bool,
    /// Whether it reads what differs between the pieces of a box, other than what is behind them or hides them.
    pub by_piece: bool,
    /// A bit for each slot of whose box it reads what styles say, other than geometry. All are set if that may be any box.
    pub looks: u32,
}

impl Facts {
    /// The bit of [`Facts::looks`] for the window.
    pub const OF_WINDOW: u32 = 1 << 31;

    fn over(parts: impl IntoIterator<Item = Facts>) -> Facts {
        parts.into_iter().fold(Facts { cost: 1, depth: 1, ..Facts::default() }, |all, part| Facts {
            cost: all.cost.saturating_add(part.cost),
            depth: all.depth.max(part.depth + 1),
            slots: all.slots | part.slots,
            positional: all.positional || part.positional,
            geometric: all.geometric || part.geometric,
            varies: all.varies || part.varies,
            by_piece: all.by_piece || part.by_piece,
            looks: all.looks | part.looks,
        })
    }

    fn varying(self, cost: u32) -> Facts {
        Facts { cost: self.cost.saturating_add(cost), varies: true, ..self }
    }

    fn looking_at(self, place: &Node<Place>) -> Facts {
        let own = match **place {
            Place::Bound(_) => place.facts.slots,
            Place::Root => Facts::OF_WINDOW,
            Place::Null => 0,
            _ => u32::MAX,
        };
        Facts { looks: self.looks | own, ..self }
    }

    fn piecewise(self) -> Facts {
        Facts { by_piece: true, ..self }
    }

    fn placed(self, cost: u32) -> Facts {
        Facts { positional: true, geometric: true, ..self.varying(cost) }
    }
}

/// A formula that is cheap to share.
#[derive(Debug)]
pub struct Node<T> {
    formula: Arc<T>,
    pub facts: Facts,
}

impl<T> Node<T> {
    /// Whether it occurs in several places.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.formula) > 1
    }

    /// What tells it from equal formulas that were built apart.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.formula).addr()
    }
}

impl<T> Clone for Node<T> {
    fn clone(&self) -> Self {
        Node { formula: self.formula.clone(), facts: self.facts }
    }
}

impl<T> Deref for Node<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.formula
    }
}

impl From<Test> for Node<Test> {
    fn from(test: Test) -> Self {
        let facts = match &test {
            Test::Constant(_) => Facts::over([]),
            Test::Not(inner) => Facts::over([inner.facts]),
            Test::All(parts) => Facts::over(parts.iter().map(|part| part.facts)),
            Test::Less(a, b) => Facts::over([a.facts, b.facts]).varying(0),
            Test::Same(a, b) => Facts::over([a.facts, b.facts]).varying(0).piecewise(),
            Test::Tied(a, b, Tie::Above) => {
                Facts::over([a.facts, b.facts]).varying(0).piecewise().looking_at(a).looking_at(b)
            }
            Test::Tied(a, b, _) => Facts::over([a.facts, b.facts]).varying(0).piecewise(),
            Test::Marked(of, mark) if mark.is_of_styles() => Facts::over([of.facts]).looking_at(of),
            Test::Is(of, _) | Test::Marked(of, _) => Facts::over([of.facts]),
            Test::Exposed(of) => Facts::over([of.facts]).placed(300),
            Test::Collide(a, b) => Facts::over([a.facts, b.facts]).placed(100).piecewise(),
        };
        Node { formula: Arc::new(test), facts }
    }
}

impl From<Quantity> for Node<Quantity> {
    fn from(quantity: Quantity) -> Self {
        use Quantity::*;
        let facts = match &quantity {
            Constant(_) => Facts::over([]),
            Sum(a, b) | Difference(a, b) | Max(a, b) | Min(a, b) => Facts::over([a.facts, b.facts]),
            Scaled(_, a) => Facts::over([a.facts]),
            If(test, a, b) => Facts::over([test.facts, a.facts, b.facts]),
            Side(of, ..) => Facts::over([of.facts]).placed(10).piecewise(),
            Measure(of, measure) => Facts {
                geometric: of.facts.geometric || *measure != self::Measure::FontSize,
                by_piece: of.facts.by_piece || *measure != self::Measure::FontSize,
                ..Facts::over([of.facts]).varying(2)
            },
            Channel { of, .. } => Facts::over([of.facts]).varying(2).looking_at(of),
            Span => Facts::over([]).varying(0),
            Overlap(a, b) => Facts::over([a.facts, b.facts]).placed(5).piecewise(),
            Contrast(of, _) => Facts { looks: u32::MAX, ..Facts::over([of.facts]).placed(100) },
            Cropped(of) => Facts::over([of.facts]).placed(100).piecewise(),
        };
        Node { formula: Arc::new(quantity), facts }
    }
}

impl From<Place> for Node<Place> {
    fn from(place: Place) -> Self {
        let facts = match &place {
            Place::Bound(slot) => Facts { slots: 1 << slot.0, ..Facts::over([]) },
            Place::Root | Place::Null => Facts::over([]),
            Place::Relative(of, _) => Facts::over([of.facts]).varying(5).piecewise(),
            Place::Ancestor(of, slot, test) => {
                let looks = if test.facts.looks >> slot.0 & 1 == 1 { u32::MAX } else { test.facts.looks };
                let test = Facts { slots: test.facts.slots & !(1 << slot.0), looks, ..test.facts };
                // The condition is evaluated at each step up.
                Facts::over([of.facts, test]).varying(test.cost.saturating_mul(4)).piecewise()
            }
            Place::If(test, a, b) => Facts::over([test.facts, a.facts, b.facts]).varying(0),
        };
        Node { formula: Arc::new(place), facts }
    }
}

impl Not for Node<Test> {
    type Output = Node<Test>;

    fn not(self) -> Node<Test> {
        match &*self {
            Test::Constant(value) => Test::Constant(!value).into(),
            Test::Not(inner) => inner.clone(),
            _ => Test::Not(self).into(),
        }
    }
}

impl Node<Test> {
    pub fn all(parts: impl IntoIterator<Item = Node<Test>>) -> Node<Test> {
        Test::All(parts.into_iter().collect()).into()
    }

    pub fn any(parts: impl IntoIterator<Item = Node<Test>>) -> Node<Test> {
        !Node::all(parts.into_iter().map(Not::not))
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    pub fn choose(self, then: Node<Test>, otherwise: Node<Test>) -> Node<Test> {
        Node::all([Node::any([!self.clone(), then]), Node::any([self, otherwise])])
    }
}

impl Node<Quantity> {
    pub fn constant(&self) -> Option<&Rational> {
        if let Quantity::Constant(value) = &**self { Some(value) } else { None }
    }
}
