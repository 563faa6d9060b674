//! Tests that run the `boxproof` binary.

mod check;
mod inspect;
#[cfg(feature = "http")]
mod remote;
mod sandbox;
mod smt;
mod states;
