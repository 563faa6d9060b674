//! Values for fonts and lines.

use super::{Expr, KeywordSize, Length, Linear, MONOSPACE_OFFSET, Viewport};

pub use boxproof_text::{FontFamily, FontSetting};

/// Where a font size came from, which decides how it reacts to `font-family: monospace`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SizeOrigin {
    Keyword(u8),
    /// A multiple of some ancestor's keyword.
    Relative,
    Absolute,
}

/// `font-size` before the minimum size applies: what `em` refers to.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecifiedFontSize {
    pub length: Length,
    pub(crate) origin: SizeOrigin,
}

impl SpecifiedFontSize {
    const MEDIUM: u8 = 3;

    pub(crate) fn medium() -> Self {
        Self::keyword(Self::MEDIUM, false, false)
    }

    pub(crate) fn keyword(step: u8, monospace: bool, quirks: bool) -> Self {
        let length = match step {
            Self::MEDIUM => default_sizes(1.0, monospace),
            _ => Expr::Keyword(KeywordSize { step, monospace, quirks, rescaled: 0 }).into(),
        };
        Self { length, origin: SizeOrigin::Keyword(step) }
    }

    /// Chromium gives monospace text a default size of its own, and rescales sizes that derive from the default.
    pub(crate) fn adapt_to_family(&mut self, monospace: bool, parent_monospace: bool, quirks: bool) {
        match self.origin {
            SizeOrigin::Keyword(step) => *self = Self::keyword(step, monospace, quirks),
            SizeOrigin::Relative if monospace != parent_monospace => {
                self.length = self.length.map_leaves(&|leaf| match leaf {
                    Expr::Linear(leaf) => default_sizes(leaf.font, monospace),
                    Expr::Keyword(size) => {
                        Expr::Keyword(KeywordSize { rescaled: size.rescaled + if monospace { 1 } else { -1 }, ..size })
                            .into()
                    }
                    other => other.into(),
                });
            }
            _ => {}
        }
    }

    /// Sizes that derive from the default do not fall below 6 px.
    pub(crate) fn used(&self) -> Length {
        const MINIMUM: f32 = 6.0;
        let smallest = self.length.px(Viewport { font_size: 9.0, ..Viewport::default() }, 0.0);
        let limited = self.origin == SizeOrigin::Relative && smallest < MINIMUM && !self.length.is_zero();
        if limited { self.length.clone().max(Length::Px(MINIMUM)) } else { self.length.clone() }
    }
}

fn default_sizes(multiple: f32, monospace: bool) -> Length {
    Linear { px: if monospace { -MONOSPACE_OFFSET * multiple } else { 0.0 }, font: multiple, ..Linear::default() }
        .into()
}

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
