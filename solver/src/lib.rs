//! An exact CDCL(T) solver for linear real arithmetic with native max, min and ite.
//!
//! Build [`Real`]s and [`Cond`]s in a [`Terms`] graph, then ask a [`Solver`] about them.

mod eliminate;
mod limits;
mod options;
mod rational;
mod sat;
mod search;
mod simplex;
mod smtlib;
mod solver;
mod sparse;
mod stats;
pub mod term;

pub use limits::{Interrupted, Limits};
pub use options::{OptionError, Options};
pub use rational::{ParseRationalError, Rational};
pub use smtlib::to_smtlib;
pub use solver::Solver;
pub use stats::Stats;
pub use term::{Cond, Cut, Interval, Intervals, Outcomes, Path, Point, Real, Scope, Terms, Var};
