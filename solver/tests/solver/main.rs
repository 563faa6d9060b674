//! Tests of the solver through its public interface.

mod brute_force;
mod certificates;
mod differential;
mod formulas;
mod queries;
mod rational;
mod scripts;
mod search;
mod smtlib;
mod terms;

use proptest::test_runner::{Config, RngSeed};

/// The same `cases` on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
