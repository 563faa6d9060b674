//! Two-dimensional transforms.

use super::Length;

/// One step of a transform list.
#[derive(Clone, Debug, PartialEq)]
pub enum Transform {
    /// Percentages refer to the border box.
    Translate(Length, Length),
    /// A scale, rotation or skew `[a, b, c, d]`: `x' = a·x + c·y` and `y' = b·x + d·y`.
    Linear([f32; 4]),
}
