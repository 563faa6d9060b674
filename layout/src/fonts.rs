//! A font at its used size: vertical metrics, line height and the widths of text, as terms.

use boxproof_solver::{Rational, Real};
use boxproof_style::{ComputedStyle, LineHeight};
use boxproof_text::{Font, Metrics};

use crate::context::Context;
use crate::lengths::{fine_units, ratio};
use crate::tree::BoxId;

/// How far something reaches above and below a baseline.
///
/// A line is the running maximum of these, which is all that its height needs to know of its content.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reach<'t> {
    pub above: Real<'t>,
    pub below: Real<'t>,
}

impl<'t> Reach<'t> {
    pub fn height(self) -> Real<'t> {
        self.above + self.below
    }

    pub fn union(self, other: Reach<'t>) -> Reach<'t> {
        Reach { above: self.above.max(other.above), below: self.below.max(other.below) }
    }

    /// The reach from a baseline that lies `shift` higher.
    pub fn lowered(self, shift: Real<'t>) -> Reach<'t> {
        Reach { above: self.above - shift, below: self.below + shift }
    }
}

pub(crate) struct SizedFont<'t> {
    pub size: Real<'t>,
    /// The size at which glyphs are measured, unless it follows the window.
    glyph_size: Option<f64>,
    /// The size before rounding, unless it follows the window.
    pub exact_size: Option<f32>,
    /// Ascent and descent: the content area.
    pub content: Reach<'t>,
    /// Ascent and descent with half the leading each.
    pub strut: Reach<'t>,
    pub x_height: Real<'t>,
    /// How wide its text is in percent, if that varies.
    scale: Option<Real<'t>>,
    /// Whether widths of text are the same in every window, and so are rounded.
    snaps: bool,
    pub letter_spacing: Real<'t>,
    pub word_spacing: Real<'t>,
    pub metrics: Metrics,
    /// Set if its text is as wide in every window, as nearly all is.
    pub fixed: Option<FixedFont>,
}

/// A font whose measures are plain numbers, which count in 1/4096 px.
#[derive(Clone, Copy)]
pub(crate) struct FixedFont {
    px: f64,
    pub letter_spacing: i64,
    pub word_spacing: i64,
}

impl FixedFont {
    pub fn em(self, count: f64) -> i64 {
        fine_units(self.px * count)
    }
}

/// Chromium sets no text larger than this.
const LARGEST_FONT: f32 = 10_000.0;

impl<'t> Context<'t> {
    /// The `font` of a box at the box's font size.
    pub fn font(&self, id: BoxId, font: &Font) -> &'t SizedFont<'t> {
        self.resolved(id).font.get_or_init(|| self.alloc(self.size_font(self.style(id), font)))
    }

    fn size_font(&self, style: &ComputedStyle, font: &Font) -> SizedFont<'t> {
        let exact_size = self.fixed(&style.font_size).map(|px| px.clamp(0.0, LARGEST_FONT));
        let size = self.resolve(&style.font_size, Real::ZERO).non_negative().min(self.px(LARGEST_FONT.into()));
        let spacing = |length| self.fixed(length).map_or_else(|| self.resolve(length, size), |px| self.fine(px.into()));
        let mut sized = SizedFont {
            size,
            glyph_size: exact_size.map(|px| f64::from(((px * 100.0).floor() / 100.0 * 64.0).floor() / 64.0)),
            exact_size,
            content: Reach::default(),
            strut: Reach::default(),
            x_height: Real::ZERO,
            scale: style.text_scale.map(|parameter| self.window.parameters[parameter.0]),
            snaps: !style.text_varies(),
            letter_spacing: spacing(&style.letter_spacing),
            word_spacing: spacing(&style.word_spacing),
            metrics: *font.metrics(),
            fixed: None,
        };
        if let (Some(px), Some(letter), Some(word)) =
            (sized.glyph_size, self.fixed(&style.letter_spacing), self.fixed(&style.word_spacing))
            && sized.snaps
            && sized.scale.is_none()
            && !font.depends_on_size()
            && letter.abs().max(word.abs()) < 1e3
        {
            sized.fixed = Some(FixedFont {
                px,
                letter_spacing: fine_units(letter.into()),
                word_spacing: fine_units(word.into()),
            });
        }
        let gap;
        (sized.content, gap) = self.vertical_metrics(&sized, font.metrics());
        sized.x_height = self.em(&sized, font.metrics().x_height.into());
        let nearest = |px: f64| self.px(px + 1.0 / 128.0);
        let line_height = match &style.line_height {
            LineHeight::Normal => sized.content.height() + gap,
            LineHeight::Number(factor) => match (exact_size, size.as_constant()) {
                (Some(px), Some(_)) => {
                    self.px((f64::from(px) * 64.0).round() / 64.0 * f64::from(*factor) * (1.0 + 2e-7))
                }
                _ => size * ratio(*factor),
            },
            LineHeight::Length(length) => {
                self.fixed(length).map_or_else(|| self.resolve(length, size), |px| nearest(px.into()))
            }
        };
        sized.strut = self.with_leading(sized.content, line_height);
        sized
    }

    /// Ascent and descent, and the line gap, each rounded to whole pixels.
    fn vertical_metrics(&self, font: &SizedFont<'t>, metrics: &Metrics) -> (Reach<'t>, Real<'t>) {
        let [above, below, gap] = match font.exact_size.map(|px| metrics.rounded(px)) {
            Some(rounded) => [rounded.ascent, rounded.descent, rounded.line_gap].map(|px| self.px(px.into())),
            None => [metrics.ascent, metrics.descent, metrics.line_gap]
                .map(|em| self.floor(self.em(font, em.into()) + Real::sixty_fourths(32))),
        };
        (Reach { above, below }, gap)
    }

    /// CSS 2.1, section 10.8.1. Chromium rounds the upper half of the leading down.
    pub fn with_leading(&self, content: Reach<'t>, line_height: Real<'t>) -> Reach<'t> {
        let above = content.above + self.floor((line_height - content.height()).half());
        Reach { above, below: line_height - above }
    }

    /// What a fallback font adds to a line whose `line-height` is `normal`.
    pub fn fallback_strut(&self, font: &SizedFont<'t>, metrics: &Metrics) -> Reach<'t> {
        let (content, gap) = self.vertical_metrics(font, metrics);
        self.with_leading(content, content.height() + gap)
    }

    /// So many em of a font.
    pub fn em(&self, font: &SizedFont<'t>, count: f64) -> Real<'t> {
        match font.glyph_size {
            Some(px) => self.fine(px * count),
            None => font.size * Rational::new((count * 4096.0).round() as i64, 4096),
        }
    }

    /// So many em along a line of text.
    pub fn advance(&self, font: &SizedFont<'t>, count: f64) -> Real<'t> {
        let natural = self.em(font, count);
        let scaled =
            |percent: Real<'t>| Some(percent.within(self.terms) * (natural.as_constant()? / Rational::from(100)));
        font.scale.and_then(scaled).unwrap_or(natural)
    }

    /// A fraction of a font's size rounded down to 1/64 px, unless the font follows the window.
    pub fn snap_down(&self, font: &SizedFont<'t>, length: Real<'t>) -> Real<'t> {
        font.glyph_size.and_then(|_| length.as_constant()).map_or(length, |length| self.px(length.to_f64()))
    }

    /// A width of text rounded up to 1/64 px, as each run of text is, unless it follows the window.
    pub fn snap_up(&self, font: &SizedFont<'t>, width: Real<'t>) -> Real<'t> {
        let fixed = width.as_constant().filter(|_| font.snaps);
        fixed.map_or(width, |width| self.px((width.to_f64() * 64.0).ceil() / 64.0))
    }
}
