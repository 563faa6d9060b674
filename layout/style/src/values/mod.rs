//! The types of computed values.

mod background;
mod boxes;
mod generated;
mod grid;
mod keywords;
mod length;
mod numbering;
mod transform;
mod typography;

pub use background::*;
pub use boxes::*;
pub use generated::*;
pub use grid::*;
pub use keywords::*;
pub use length::*;
pub use transform::*;
pub use typography::*;

use std::sync::Arc;

/// A list that is cheap to clone.
pub type List<T> = Arc<[T]>;

/// A string that is cheap to clone.
pub type Name = Arc<str>;
