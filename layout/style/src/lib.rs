//! HTML and CSS in, computed styles out.
//!
//! [`Document::load`] parses a page and its style sheets and matches selectors once.
//! [`Document::cascade`] then computes [`Styles`] for one outcome of the page's media queries.
//! Lengths stay symbolic in the window size and the browser's default font size.

mod cascade;
mod document;
pub mod dom;
mod grammar;
mod image;
mod load;
mod media;
mod properties;
mod selector;
mod sheet;
mod steps;
pub mod values;
mod variation;

pub use cascade::Styles;
pub use document::{Document, Environment};
pub use dom::{Dom, Element, NodeId, QuirksMode};
pub use image::{ElementImage, NaturalSize};
pub use load::{LoadCache, LoadError, Loader};
pub use media::{Constraint, MEDIA_FEATURES, Query, SizeCondition};
pub use properties::{ComputedStyle, Longhand, Source, Unsupported, supported_css};
pub use selector::{Pseudo, Selector, SelectorError};
pub use steps::Steps;
pub use url::Url;
pub use values::*;
pub use variation::{Parameter, Variation, VariationError, Varied};
