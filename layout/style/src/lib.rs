//! HTML and CSS in, computed styles out.

pub mod dom;
mod properties;
pub mod values;

pub use dom::{Dom, Element, NodeId, QuirksMode};
pub use properties::{ComputedStyle, Effect, Longhand, Source, Unsupported};
pub use values::*;
