//! Computed lengths, symbolic in the window size and the browser's default font size.

use std::ops::{Add, Mul};
use std::sync::Arc;

/// A computed length or percentage.
#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    /// CSS pixels.
    Px(f32),
    /// Hundredths of a basis that layout supplies: `50%` is `Percent(50.0)`.
    Percent(f32),
    /// Anything else.
    Expr(Arc<Expr>),
}

/// A length that is neither plain pixels nor a plain percentage.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Linear(Linear),
    Keyword(KeywordSize),
    /// A hundredth of the content box of a query container: of its height if the flag is set, or else of its width.
    Container(crate::NodeId, bool),
    /// The value of a [`Variation`](crate::Variation) times a length that follows neither the window nor a basis.
    Varied(crate::Parameter, Length),
    /// The first length in windows that are narrower than a breakpoint, and the second in the others.
    Step(Breakpoint, Length, Length),
    Sum(Length, Length),
    Scale(f32, Length),
    Min(Length, Length),
    Max(Length, Length),
}

/// A width of the window at which lengths change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breakpoint {
    /// In pixels, as a numerator and a denominator.
    pub width: (i64, i64),
    /// Whether that width itself counts among the wider windows.
    pub is_included: bool,
}

/// `px + font × default font size + (vw × window width + vh × window height + percent × basis) / 100`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Linear {
    pub px: f32,
    pub font: f32,
    pub vw: f32,
    pub vh: f32,
    /// `Some(0.0)` still needs a basis: `calc(1em + 0%)` is `auto` where percentages are.
    pub percent: Option<f32>,
}

/// How many pixels the default monospace size lies under the default font size.
pub const MONOSPACE_OFFSET: f32 = 3.0;

/// An absolute-size keyword such as `small`, which Chromium looks up in a table by the default font size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeywordSize {
    /// 0 is `xx-small`, 3 is `medium`, 7 is `xxx-large`.
    pub(crate) step: u8,
    pub(crate) monospace: bool,
    pub(crate) quirks: bool,
    /// The power of (default monospace size / default size) that changes of family have applied since.
    pub(crate) rescaled: i8,
}

impl KeywordSize {
    /// The size in pixels when the browser's default font size is `default_size`.
    pub fn px(self, default_size: f32) -> f32 {
        const STANDARD: [[u8; 8]; 8] = [
            [9, 9, 9, 9, 11, 14, 18, 27],
            [9, 9, 9, 10, 12, 15, 20, 30],
            [9, 9, 10, 11, 13, 17, 22, 33],
            [9, 9, 10, 12, 14, 18, 24, 36],
            [9, 10, 12, 13, 16, 20, 26, 39],
            [9, 10, 12, 14, 17, 21, 28, 42],
            [9, 10, 13, 15, 18, 23, 30, 45],
            [9, 10, 13, 16, 18, 24, 32, 48],
        ];
        const QUIRKS: [[u8; 8]; 8] = [
            [9, 9, 9, 9, 11, 14, 18, 28],
            [9, 9, 9, 10, 12, 15, 20, 31],
            [9, 9, 9, 11, 13, 17, 22, 34],
            [9, 9, 10, 12, 14, 18, 24, 37],
            [9, 9, 10, 13, 16, 20, 26, 40],
            [9, 9, 11, 14, 17, 21, 28, 42],
            [9, 10, 12, 15, 17, 23, 30, 45],
            [9, 10, 13, 16, 18, 24, 32, 48],
        ];
        const FACTORS: [f32; 8] = [0.6, 0.75, 0.89, 1.0, 1.2, 1.5, 2.0, 3.0];
        let monospace_size = default_size - MONOSPACE_OFFSET;
        let medium = if self.monospace { monospace_size } else { default_size };
        let step = usize::from(self.step);
        let size = if (9.0..=16.0).contains(&medium) {
            f32::from(if self.quirks { QUIRKS } else { STANDARD }[medium as usize - 9][step])
        } else {
            (FACTORS[step] * medium).max(6.0)
        };
        size * (monospace_size / default_size).powi(self.rescaled.into())
    }
}

/// One value for each parameter that a length may depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub width: f32,
    pub height: f32,
    /// The browser's default font size.
    pub font_size: f32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 800.0, height: 600.0, font_size: 16.0 }
    }
}

impl Length {
    /// No length at all.
    pub const ZERO: Self = Self::Px(0.0);

    /// Whether this is `0px` or `0%`.
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Px(0.0) | Self::Percent(0.0))
    }

    /// Whether evaluating it needs a percentage basis.
    pub fn has_percent(&self) -> bool {
        self.any_leaf(&|leaf| leaf.percent.is_some())
    }

    /// Whether it changes with the window's width or height, or with a variation.
    pub fn depends_on_viewport(&self) -> bool {
        self.any_leaf(&|leaf| leaf.vw != 0.0 || leaf.vh != 0.0)
    }

    /// Whether it changes with the browser's default font size.
    pub fn depends_on_font_size(&self) -> bool {
        self.any_leaf(&|leaf| leaf.font != 0.0)
    }

    /// Whether it is at least zero for all parameters and all bases that are.
    pub fn is_never_negative(&self) -> bool {
        match (self, self.as_linear()) {
            (_, Some(a)) => [a.px, a.font, a.vw, a.vh, a.percent.unwrap_or(0.0)].iter().all(|term| *term >= 0.0),
            (Self::Expr(expr), _) => match &**expr {
                Expr::Scale(factor, a) => *factor >= 0.0 && a.is_never_negative(),
                Expr::Sum(a, b) | Expr::Min(a, b) | Expr::Step(_, a, b) => {
                    a.is_never_negative() && b.is_never_negative()
                }
                Expr::Max(a, b) => a.is_never_negative() || b.is_never_negative(),
                _ => true,
            },
            _ => false,
        }
    }

    /// The number of its operations and leaves.
    pub(crate) fn terms(&self) -> usize {
        let Self::Expr(expr) = self else { return 1 };
        match &**expr {
            Expr::Linear(_) | Expr::Keyword(_) | Expr::Container(..) | Expr::Varied(..) => 1,
            Expr::Scale(_, a) => 1 + a.terms(),
            Expr::Sum(a, b) | Expr::Min(a, b) | Expr::Max(a, b) | Expr::Step(_, a, b) => 1 + a.terms() + b.terms(),
        }
    }

    fn any_leaf(&self, test: &impl Fn(Linear) -> bool) -> bool {
        let Self::Expr(expr) = self else { return self.as_linear().is_some_and(test) };
        match &**expr {
            Expr::Linear(leaf) => test(*leaf),
            Expr::Container(..) => test(Linear { vw: 1.0, ..Linear::default() }),
            Expr::Varied(_, a) => test(Linear { vw: 1.0, ..Linear::default() }) || a.any_leaf(test),
            Expr::Step(_, a, b) => {
                test(Linear { vw: 1.0, ..Linear::default() }) || b.any_leaf(test) || a.any_leaf(test)
            }
            Expr::Keyword(_) => test(Linear { font: 1.0, ..Linear::default() }),
            Expr::Scale(_, a) => a.any_leaf(test),
            Expr::Sum(a, b) | Expr::Min(a, b) | Expr::Max(a, b) => a.any_leaf(test) || b.any_leaf(test),
        }
    }

    /// Its coefficients, if it is linear.
    pub fn as_linear(&self) -> Option<Linear> {
        match self {
            Self::Px(px) => Some(Linear { px: *px, ..Linear::default() }),
            Self::Percent(percent) => Some(Linear { percent: Some(*percent), ..Linear::default() }),
            Self::Expr(expr) => match **expr {
                Expr::Linear(leaf) => Some(leaf),
                _ => None,
            },
        }
    }

    /// Its value in pixels in one viewport, with percentages of `basis` and variations at zero.
    pub fn px(&self, viewport: Viewport, basis: f32) -> f32 {
        match self {
            Self::Px(px) => *px,
            Self::Percent(percent) => percent * basis / 100.0,
            Self::Expr(expr) => match &**expr {
                Expr::Linear(leaf) => {
                    let hundredths =
                        leaf.vw * viewport.width + leaf.vh * viewport.height + leaf.percent.unwrap_or(0.0) * basis;
                    leaf.px + leaf.font * viewport.font_size + hundredths / 100.0
                }
                Expr::Container(_, vertical) => (if *vertical { viewport.height } else { viewport.width }) / 100.0,
                Expr::Varied(..) => 0.0,
                Expr::Step(Breakpoint { width: (numerator, denominator), is_included }, a, b) => {
                    let at = (*numerator as f64 / *denominator as f64) as f32;
                    (if viewport.width > at || (*is_included && viewport.width == at) { b } else { a })
                        .px(viewport, basis)
                }
                Expr::Keyword(size) => size.px(viewport.font_size),
                Expr::Sum(a, b) => a.px(viewport, basis) + b.px(viewport, basis),
                Expr::Scale(factor, a) => factor * a.px(viewport, basis),
                Expr::Min(a, b) => a.px(viewport, basis).min(b.px(viewport, basis)),
                Expr::Max(a, b) => a.px(viewport, basis).max(b.px(viewport, basis)),
            },
        }
    }

    /// The same length with its percentages taken of `basis`.
    pub fn of(&self, basis: &Length) -> Length {
        if !self.has_percent() {
            return self.clone();
        }
        self.map_leaves(&|leaf| match leaf {
            Expr::Linear(leaf) => {
                Self::from(Linear { percent: None, ..leaf }) + basis.clone() * (leaf.percent.unwrap_or(0.0) / 100.0)
            }
            other => other.into(),
        })
    }

    pub(crate) fn map_leaves(&self, map: &impl Fn(Expr) -> Length) -> Length {
        let Self::Expr(expr) = self else { return map(Expr::Linear(self.as_linear().unwrap_or_default())) };
        match &**expr {
            Expr::Linear(_) | Expr::Keyword(_) | Expr::Container(..) | Expr::Varied(..) => map((**expr).clone()),
            Expr::Step(at, a, b) => Expr::Step(*at, a.map_leaves(map), b.map_leaves(map)).into(),
            Expr::Sum(a, b) => a.map_leaves(map) + b.map_leaves(map),
            Expr::Scale(factor, a) => a.map_leaves(map) * *factor,
            Expr::Min(a, b) => a.map_leaves(map).min(b.map_leaves(map)),
            Expr::Max(a, b) => a.map_leaves(map).max(b.map_leaves(map)),
        }
    }

    /// The smaller of two lengths.
    pub fn min(self, other: Self) -> Self {
        match self.at_most(&other) {
            Some(true) => self,
            Some(false) => other,
            None => Expr::Min(self, other).into(),
        }
    }

    /// The greater of two lengths.
    pub fn max(self, other: Self) -> Self {
        match self.at_most(&other) {
            Some(true) => other,
            Some(false) => self,
            None => Expr::Max(self, other).into(),
        }
    }

    /// Compares two lengths where the answer is the same for all positive parameters.
    fn at_most(&self, other: &Self) -> Option<bool> {
        let (a, b) = (self.as_linear()?, other.as_linear()?);
        if a.percent.is_some() || b.percent.is_some() {
            return None;
        }
        let gaps = [b.px - a.px, b.font - a.font, b.vw - a.vw, b.vh - a.vh];
        if gaps.iter().all(|gap| *gap >= 0.0) {
            Some(true)
        } else {
            gaps.iter().all(|gap| *gap <= 0.0).then_some(false)
        }
    }
}

/// Keeps a coefficient finite, and within what Chromium's layout units can hold.
fn bounded(value: f32) -> f32 {
    const LIMIT: f32 = 33_554_428.0;
    if value.is_nan() { 0.0 } else { value.clamp(-LIMIT, LIMIT) }
}

impl From<Linear> for Length {
    fn from(leaf: Linear) -> Self {
        let [px, font, vw, vh] = [leaf.px, leaf.font, leaf.vw, leaf.vh].map(bounded);
        let percent = leaf.percent.map(bounded);
        match (px, [font, vw, vh] == [0.0; 3], percent) {
            (_, true, None) => Self::Px(px),
            (0.0, true, Some(percent)) => Self::Percent(percent),
            _ => Expr::Linear(Linear { px, font, vw, vh, percent }).into(),
        }
    }
}

impl From<Expr> for Length {
    fn from(expr: Expr) -> Self {
        Self::Expr(Arc::new(expr))
    }
}

impl Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self.as_linear(), other.as_linear()) {
            (Some(a), Some(b)) => Self::from(Linear {
                px: a.px + b.px,
                font: a.font + b.font,
                vw: a.vw + b.vw,
                vh: a.vh + b.vh,
                percent: a.percent.into_iter().chain(b.percent).reduce(Add::add),
            }),
            _ if self == Self::ZERO => other,
            _ if other == Self::ZERO => self,
            _ => Expr::Sum(self, other).into(),
        }
    }
}

impl Mul<f32> for Length {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        if factor == 1.0 {
            return self;
        }
        if let Some(a) = self.as_linear() {
            let [px, font, vw, vh] = [a.px, a.font, a.vw, a.vh].map(|c| if c == 0.0 { c } else { c * factor });
            return Linear { px, font, vw, vh, percent: a.percent.map(|percent| percent * factor) }.into();
        }
        match &self {
            _ if factor == 0.0 && !self.has_percent() => Self::ZERO,
            Self::Expr(expr) if let Expr::Scale(inner, a) = &**expr => a.clone() * (inner * factor),
            _ => Expr::Scale(bounded(factor), self).into(),
        }
    }
}
