//! Colours and images.

use super::{Length, List};
use std::sync::Arc;
use url::Url;

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
    /// From 0 (transparent) to 1.
    pub alpha: f32,
}

impl Color {
    /// `transparent`.
    pub const TRANSPARENT: Self = Self { red: 0, green: 0, blue: 0, alpha: 0.0 };
    /// `black`.
    pub const BLACK: Self = Self::rgb(0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self { red, green, blue, alpha: 1.0 }
    }
}

/// A CSS `<image>`, or `none`.
#[derive(Clone, Debug, PartialEq)]
pub enum Image {
    None,
    Url(Arc<Url>),
    /// The colours of its stops.
    Gradient(List<Color>),
    /// An image whose colours are not known, such as `paint()`.
    Other,
}

/// One layer of `background-size`.
#[derive(Clone, Debug, PartialEq)]
pub enum BackgroundSize {
    Cover,
    Contain,
    /// Width and height; `None` is `auto`.
    Explicit(Option<Length>, Option<Length>),
}
