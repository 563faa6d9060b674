//! What a certificate's literals mean, and the clauses that hold of them by definition.

use crate::circuit::{Circuit, Gate, Linear, Wire};

/// A statement about a gate, or its negation.
///
/// A Boolean gate has one statement: that it holds. A real `ite` has four: that it is at most, and at least, each branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    /// How many literals each gate has.
    pub(super) const PER_GATE: usize = 8;

    pub(super) fn new(gate: usize, statement: usize) -> Self {
        Self((gate * Self::PER_GATE + statement * 2) as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// If the statement is a comparison: the sum that it says is at most zero.
    pub(super) fn comparison(self, circuit: &Circuit) -> Option<Linear> {
        let (gate, statement) = (self.index() / Self::PER_GATE, self.index() % Self::PER_GATE / 2);
        let own = Wire::of(gate);
        let (a, b) = match *circuit.gates().get(gate)? {
            Gate::AtMost(a, b) if statement == 0 => (a, b),
            Gate::Ite(_, a, b) => [(own, a), (a, own), (own, b), (b, own)][statement],
            _ => return None,
        };
        Some(circuit.flatten(a, Some(b)))
    }
}

impl From<Wire> for Literal {
    fn from(wire: Wire) -> Self {
        Self(Self::new(wire.index(), 0).0 | u32::from(wire.is_negated()))
    }
}

impl std::ops::Not for Literal {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Passes on the assertions and the definition of each gate that they read, as clauses (Tseitin).
pub fn axioms(circuit: &Circuit, assertions: &[Wire], mut clause: impl FnMut(&[Literal])) {
    let readers = circuit.readers(&[assertions, &[Wire::TRUE]].concat());
    assertions.iter().for_each(|&wire| clause(&[wire.into()]));
    for (index, gate) in circuit.gates().iter().enumerate().filter(|&(index, _)| readers[index] > 0) {
        let own = Literal::new(index, 0);
        match *gate {
            Gate::And(ref parts) => {
                parts.iter().for_each(|&part| clause(&[!own, part.into()]));
                clause(&parts.iter().map(|&part| (!part).into()).chain([own]).collect::<Vec<_>>());
            }
            Gate::Iff(a, b) => {
                let (a, b) = (Literal::from(a), Literal::from(b));
                [[!own, !a, b], [!own, a, !b], [own, a, b], [own, !a, !b]].iter().for_each(|literals| clause(literals));
            }
            Gate::Ite(test, ..) => {
                (0..4).for_each(|statement| clause(&[test.is(statement >= 2).into(), Literal::new(index, statement)]));
            }
            Gate::Boolean | Gate::Real | Gate::Sum(_) | Gate::AtMost(..) => {}
        }
    }
}
