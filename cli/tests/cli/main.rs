//! Tests that run the `boxproof` binary.

mod check;
mod inspect;
mod project;
#[cfg(feature = "http")]
mod remote;
mod reports;
mod sandbox;
mod smt;
mod states;
