//! Certificates that a [`Circuit`](crate::circuit::Circuit)'s assertions cannot hold together.
//!
//! [`Certificate::derive`] searches the formula as written, without the term graph, so a checked certificate owes
//! nothing to folding, tables or elimination. [`Certificate::check`] trusts only the circuit, rational arithmetic and
//! the definitions in `meaning`.
//!
//! ```
//! use boxproof_solver::{Limits, Session, certificate::Certificate};
//!
//! let mut session = Session::default();
//! session.run("(declare-const x Real) (assert (< 0 x (- x)))".as_bytes(), std::io::sink())?;
//! let (circuit, assertions) = session.problem();
//! let certificate = Certificate::derive(circuit, &assertions, &Limits::default())?.expect("it is unsatisfiable");
//! certificate.check(circuit, &assertions)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod derive;
mod meaning;

pub use check::Flaw;
pub use meaning::Literal;

use crate::Rational;
use crate::circuit::Wire;

/// Steps that each add a consequence of the assertions, until those contradict each other by unit propagation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Certificate {
    /// The steps in order.
    pub steps: Vec<Step>,
}

/// One inference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    /// These comparisons, with these positive weights, add up to a falsehood. So one of them fails.
    Farkas(Vec<(Literal, Rational)>),
    /// Unit propagation refutes the negation of this clause. So it holds.
    Clause(Vec<Literal>),
    /// No cell allows any of the cases. So each of them fails.
    Cover(Cover),
}

/// A division of the asserted box of parameters into convex cells.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cover {
    /// The variables. Constraints `2i` and `2i + 1` are the lower and upper bounds asserted for the `i`th.
    pub parameters: Vec<Wire>,
    /// The conditions to refute.
    pub cases: Vec<Wire>,
    /// A binary tree in preorder.
    pub tree: Vec<Split>,
}

/// What is done with a cell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Split {
    /// It is cut by a comparison, which becomes the next constraint. The halves where that holds and where it fails
    /// follow, each described by the listed constraints alone.
    On(Wire, [Vec<u32>; 2]),
    /// Every case is false throughout it.
    NoCase,
    /// This asserted condition is false throughout it.
    Violates(Wire),
}
