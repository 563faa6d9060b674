//! Tests of visual logic and the prover.

mod agreement;
mod doubt;
mod errors;
mod findings;
mod generated;
mod harness;
mod language;
mod painting;
mod rules;
mod variations;
mod visibility;
