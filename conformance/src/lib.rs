//! Everything that involves a real browser: driving it, and comparing the layout model with it.
//!
//! A [`Browser`] measures the [`Geometry`] of a page that a [`Server`] hands it, and a [`Comparison`] holds that
//! against the model. [`generate`] makes random pages without a browser, and [`differential`] compares those.

pub mod browser;
mod comparison;
pub mod differential;
pub mod fixture;
pub mod generate;
mod geometry;
mod image;
pub mod interrupt;
mod server;
pub mod suite;
pub mod widths;
pub mod xbi;

pub use browser::Browser;
pub use comparison::{Comparison, Pair, TOLERANCE};
pub use geometry::{Geometry, Measured};
pub use server::{Scripts, Server, is_local};
