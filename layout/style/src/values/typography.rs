//! Values for fonts and lines.

use super::{Length, Name};

/// An entry of `font-family`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FontFamily {
    Named(Name),
    Serif,
    SansSerif,
    Monospace,
    Cursive,
    Fantasy,
    SystemUi,
}

/// An OpenType feature or variation axis with its value.
pub type FontSetting = ([u8; 4], f32);

/// `line-height`. Percentages have become lengths.
#[derive(Clone, Debug, PartialEq)]
pub enum LineHeight {
    Normal,
    Number(f32),
    Length(Length),
}

/// `vertical-align`.
#[derive(Clone, Debug, PartialEq)]
pub enum VerticalAlign {
    Baseline,
    Sub,
    Super,
    TextTop,
    TextBottom,
    Middle,
    /// `align=middle` on an image: its middle sits on the baseline.
    BaselineMiddle,
    Top,
    Bottom,
    /// Percentages refer to the line height.
    Length(Length),
}

/// `tab-size`.
#[derive(Clone, Debug, PartialEq)]
pub enum TabSize {
    Spaces(f32),
    Length(Length),
}
