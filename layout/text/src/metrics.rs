//! The metrics of a face, in em, and Chromium's rounding of them.

use crate::liberation::{Liberation, parse};
use harfrust::GlyphId;
use std::sync::LazyLock;

/// A face's metrics in em. Ascent and descent are both positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metrics {
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    pub x_height: f32,
    pub cap_height: f32,
    /// The advance of `0`: the `ch` unit.
    pub zero_advance: f32,
    pub space_advance: f32,
    /// What sizes text controls.
    pub average_char_width: f32,
    /// The width of the box around all glyphs.
    pub max_char_width: f32,
}

/// Vertical metrics at one size, in whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineMetrics {
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
}

impl Metrics {
    pub(crate) fn of(font: &harfrust::Font) -> Self {
        let units = f32::from(font.units_per_em().max(1));
        let metrics = font.metrics().scaled_f32(1.0);
        let glyphs = font.glyph_metrics();
        let glyph = |character: char| font.charmap().map_unicode(character);
        let advance = |glyph: GlyphId| glyphs.h_advance(glyph) / units;
        let positive = |value: Option<f32>| value.filter(|value| *value > 0.0);
        let top_of = |character| Some(glyphs.extents(glyph(character)?)?.y_bearing / units);
        let (ascent, descent, line_gap) =
            metrics.h_line().map_or((0.0, 0.0, 0.0), |line| (line.ascender, -line.descender, line.line_gap));
        let zero_advance = glyph('0').map_or(0.5, advance);
        Self {
            ascent,
            descent,
            line_gap,
            x_height: positive(metrics.x_height()).or_else(|| top_of('x')).unwrap_or(0.56 * ascent),
            cap_height: positive(metrics.cap_height()).or_else(|| top_of('H')).unwrap_or(ascent),
            zero_advance,
            space_advance: advance(glyph(' ').unwrap_or_default()),
            average_char_width: positive(metrics.average_char_width()).unwrap_or(zero_advance),
            max_char_width: metrics.bounds().x_max - metrics.bounds().x_min,
        }
    }

    /// Those of the browser's default font, which media queries refer to.
    pub fn of_default_font() -> Self {
        static METRICS: LazyLock<Metrics> = LazyLock::new(|| Metrics::of(&parse(Liberation::Serif.file(false, false))));
        *METRICS
    }

    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self {
            ascent: self.ascent * factor,
            descent: self.descent * factor,
            line_gap: self.line_gap * factor,
            x_height: self.x_height * factor,
            cap_height: self.cap_height * factor,
            zero_advance: self.zero_advance * factor,
            space_advance: self.space_advance * factor,
            average_char_width: self.average_char_width * factor,
            max_char_width: self.max_char_width * factor,
        }
    }

    /// The metrics at a font size of `px`. Chromium keeps two decimals of the size, then rounds each one.
    pub fn rounded(&self, px: f32) -> LineMetrics {
        let size = (px * 100.0).floor() / 100.0;
        let [ascent, descent, line_gap] =
            [self.ascent, self.descent, self.line_gap].map(|em| (em * size + 0.5).floor());
        LineMetrics { ascent, descent, line_gap }
    }
}
