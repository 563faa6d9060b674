//! The natural sizes of images, and which image an element shows.

mod natural;
mod sources;

pub use natural::NaturalSize;
pub(crate) use sources::{Choice, Density, choices};

use crate::values::Length;

/// The image of an `img`, an image button, an `object`, an `embed` or a `video`'s poster.
#[derive(Clone, Debug, PartialEq)]
pub enum ElementImage {
    /// The element names no image.
    Absent,
    /// The file is missing, or is not an image.
    Broken,
    Loaded(NaturalSize),
    /// A `srcset` with widths: the natural width follows `sizes`. The ratio is width over height.
    Fluid {
        width: Length,
        ratio: f32,
    },
}
