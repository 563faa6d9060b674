//! Generated inputs of any size, for benchmarks.

mod models;
mod pages;

pub use models::{Alteration, grid_model};
pub use pages::{KINDS, Kind, article, load};
