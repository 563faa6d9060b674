//! An exact CDCL(T) solver for linear real arithmetic with native max, min and ite.

mod rational;
pub mod term;

pub use rational::{ParseRationalError, Rational};
pub use term::{Cond, Cut, Interval, Intervals, Outcomes, Path, Point, Real, Scope, Terms, Var};
