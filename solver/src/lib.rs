//! An exact CDCL(T) solver for linear real arithmetic with native max, min and ite.
//!
//! Build [`Real`]s and [`Cond`]s in a [`Terms`] graph, then ask a [`Solver`] about them.

mod cells;
pub mod certificate;
pub mod circuit;
mod eliminate;
mod limits;
mod options;
mod rational;
mod sat;
mod script;
mod search;
mod simplex;
mod solver;
mod sparse;
mod stats;
pub mod term;

pub use limits::{Interrupted, Limits};
pub use options::{Leaving, OptionError, Options, Restarts};
pub use rational::{ParseRationalError, Rational};
pub use sat::{Atom, Branching, BranchingFactory};
pub use script::write::to_smtlib;
pub use script::{Session, Settings, Tally, Uncertified, certify};
pub use solver::Solver;
pub use stats::Stats;
pub use term::{Cond, Cut, Focus, Interval, Intervals, Outcomes, Path, Point, Real, Scope, Terms, Var};
