//! Values that size, clip and align boxes.

use super::{Align, Length};

/// One value for each physical side of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides<T> {
    pub top: T,
    pub right: T,
    pub bottom: T,
    pub left: T,
}

impl<T> Sides<T> {
    /// The same value on every side.
    pub fn all(value: T) -> Self
    where
        T: Clone,
    {
        Self { top: value.clone(), right: value.clone(), bottom: value.clone(), left: value }
    }

    /// Applies `f` to each side.
    pub fn map<U>(&self, mut f: impl FnMut(&T) -> U) -> Sides<U> {
        Sides { top: f(&self.top), right: f(&self.right), bottom: f(&self.bottom), left: f(&self.left) }
    }

    /// Top, right, bottom, left.
    pub fn each(&self) -> [&T; 4] {
        [&self.top, &self.right, &self.bottom, &self.left]
    }
}

/// `width`, `height`, their minima and maxima, and `flex-basis`.
#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    /// `auto`, or `none` for a maximum.
    Auto,
    Length(Length),
    MinContent,
    MaxContent,
    FitContent,
    /// `stretch` and `-webkit-fill-available`.
    Stretch,
    /// `flex-basis: content`.
    Content,
}

impl Size {
    /// The length, unless it is a keyword.
    pub fn length(&self) -> Option<&Length> {
        if let Self::Length(length) = self { Some(length) } else { None }
    }

    /// Whether it is a length that needs a percentage basis.
    pub fn has_percent(&self) -> bool {
        self.length().is_some_and(Length::has_percent)
    }
}

/// `aspect-ratio`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AspectRatio {
    /// A natural ratio wins, and `ratio` applies to the content box.
    pub auto: bool,
    /// Width and height, both positive.
    pub ratio: Option<(f32, f32)>,
}

/// The value of an `align-*` or `justify-*` property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub keyword: Align,
    /// `Some(true)` for `safe`, `Some(false)` for `unsafe`.
    pub safe: Option<bool>,
}

impl From<Align> for Alignment {
    fn from(keyword: Align) -> Self {
        Self { keyword, safe: None }
    }
}

/// `contain`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contain {
    pub inline_size: bool,
    pub block_size: bool,
    pub layout: bool,
    pub style: bool,
    pub paint: bool,
}

/// `clip-path`.
#[derive(Clone, Debug, PartialEq)]
pub enum ClipPath {
    None,
    /// Distances from the edges of the border box.
    Inset(std::sync::Arc<Sides<Length>>),
    /// Any other shape.
    Shape,
}

/// What `will-change` brings about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WillChange {
    pub stacking_context: bool,
    pub contains_absolute: bool,
    /// It names a transform property, which does not apply to inline boxes.
    pub transform: bool,
    /// It names a filter property.
    pub filter: bool,
}
