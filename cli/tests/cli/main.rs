//! Tests that run the `boxproof` binary.

mod browsing;
mod check;
mod crawling;
mod daemon;
mod inspect;
mod project;
#[cfg(feature = "http")]
mod remote;
mod reports;
mod sandbox;
#[cfg(feature = "selenium-test")]
mod selenium;
mod serve;
mod smt;
mod states;
mod webkit;
