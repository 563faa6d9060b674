//! Hash-consed terms and conditions that fold as they are built.
//!
//! [`Terms`] owns a graph of [`Node`]s. [`Real`] and [`Cond`] are copyable handles into it, with operators;
//! constants need no graph at all. Every node carries bounds, and a node of one variable also has an exact
//! piecewise-linear [`Table`] (or, for a condition, [`Intervals`]) that is computed on first use. Folding never
//! depends on the context in which a term is built, so terms can be cached and shared freely.

mod bounds;
mod choice;
mod cond;
mod evaluate;
mod explore;
mod focus;
mod formula;
mod graph;
mod group;
mod intervals;
mod linear;
mod node;
mod real;
mod rewrite;
mod store;
mod table;
mod tabulate;
mod terms;

pub use cond::Cond;
pub use evaluate::Point;
pub use explore::{Outcomes, Path};
pub use focus::Focus;
pub use intervals::{Cut, Interval, Intervals};
pub use node::{Formula, Node, NodeId, Scope, Term, Var};
pub use real::Real;
pub use store::Store;
pub use table::{Piece, Table};
pub use terms::Terms;

pub(crate) use evaluate::Values;
pub(crate) use linear::Monomials;
pub(crate) use rewrite::Substitution;
