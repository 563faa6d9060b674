//! An exact CDCL(T) solver for linear real arithmetic with native max, min and ite.

mod rational;

pub use rational::{ParseRationalError, Rational};
