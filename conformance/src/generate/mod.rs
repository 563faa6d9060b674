//! Seeded random pages: a seed and a set of [`Feature`]s in, a [`Page`] out. No browser is involved.

mod elements;
mod feature;
mod page;
mod shrink;
mod styles;

pub use feature::Feature;
pub use page::Page;
