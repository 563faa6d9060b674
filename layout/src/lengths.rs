//! Turns computed lengths into terms, and rounds them as Chromium does.
//!
//! A length that is the same in every window is snapped to 1/64 px. One that depends on the window or on a
//! percentage never is, *even when the window is fixed*, so that one rendering is exactly a point of the symbolic one.

use std::cell::{Cell, RefCell};

use boxproof_solver::{Rational, Real, Terms};
use boxproof_style::{Breakpoint, Expr, Length, Linear, Viewport};
use rustc_hash::FxHashMap;

use crate::trace::Tracers;

/// The largest length that Chromium's layout units hold.
const LARGEST: f64 = 33_554_428.0;

/// The parameters of a rendering.
#[derive(Clone, Copy, Debug)]
pub struct Window<'t> {
    /// The width of the window, scrollbar included.
    pub width: Real<'t>,
    /// The height of the window.
    pub height: Real<'t>,
    /// The browser's default font size.
    pub font_size: u32,
    /// The width that a vertical scrollbar takes from the page.
    pub scrollbar: u32,
    /// The value of each [`Variation`](boxproof_style::Variation) that the styles follow.
    pub parameters: &'t [Real<'t>],
}

impl<'t> Window<'t> {
    /// A window without a scrollbar, from its width, its height and the values of any variations.
    pub fn new(values: &'t [Real<'t>], font_size: u32) -> Window<'t> {
        Window { width: values[0], height: values[1], font_size, scrollbar: 0, parameters: &values[2..] }
    }
}

/// Evaluates lengths in one window.
#[derive(Clone)]
pub struct Lengths<'t> {
    /// The graph that the terms are built in.
    pub terms: &'t Terms,
    /// The window.
    pub window: Window<'t>,
    used_font_size: Cell<bool>,
    used_whole_width: Cell<bool>,
    /// So many hundredths of a term, by the bits of their count.
    percentages: RefCell<FxHashMap<(Real<'t>, u32), Real<'t>>>,
    /// What container units refer to.
    pub(crate) containers: crate::containers::ContainerSizes<'t>,
    pub(crate) used_containers: Cell<bool>,
    pub(crate) tracers: Option<Tracers<'t>>,
}

impl<'t> Lengths<'t> {
    pub(crate) fn new(terms: &'t Terms, window: Window<'t>) -> Lengths<'t> {
        Lengths {
            terms,
            window,
            used_font_size: Cell::new(false),
            used_whole_width: Cell::new(false),
            percentages: RefCell::default(),
            containers: Default::default(),
            used_containers: Cell::new(false),
            tracers: None,
        }
    }

    /// Whether anything evaluated so far depends on the default font size. If not, it holds for every font size.
    pub fn used_font_size(&self) -> bool {
        self.used_font_size.get()
    }

    /// Whether any length so far counts the scrollbar in the window's width, as `vw` does.
    pub fn used_whole_width(&self) -> bool {
        self.used_whole_width.get()
    }

    /// `px` rounded towards zero to 1/64.
    pub fn px(&self, px: f64) -> Real<'t> {
        Real::sixty_fourths((px.clamp(-LARGEST, LARGEST) * 64.0) as i32).within(self.terms)
    }

    /// `px` to the nearest 1/4096, for the advances of glyphs.
    pub(crate) fn fine(&self, px: f64) -> Real<'t> {
        Real::fine(fine_units(px)).within(self.terms)
    }

    /// The value of a length that does not depend on the window or on a percentage, before any rounding.
    pub(crate) fn fixed(&self, length: &Length) -> Option<f32> {
        match length {
            Length::Px(px) => Some(*px),
            Length::Percent(_) => None,
            Length::Expr(expr) if let Expr::Linear(leaf @ Linear { vw: 0.0, vh: 0.0, percent: None, .. }) = &**expr => {
                self.used_font_size.set(self.used_font_size.get() || leaf.font != 0.0);
                Some(leaf.px + leaf.font * self.window.font_size as f32)
            }
            Length::Expr(_) if length.has_percent() || length.depends_on_viewport() => None,
            Length::Expr(_) => {
                self.used_font_size.set(self.used_font_size.get() || length.depends_on_font_size());
                Some(length.px(Viewport { width: 0.0, height: 0.0, font_size: self.window.font_size as f32 }, 0.0))
            }
        }
    }

    /// The length, with percentages of `basis`.
    pub fn resolve(&self, length: &Length, basis: Real<'t>) -> Real<'t> {
        let value = self.evaluate(length, basis);
        self.tracers.as_ref().map_or(value, |tracers| tracers.mark(self.terms, length, value))
    }

    fn evaluate(&self, length: &Length, basis: Real<'t>) -> Real<'t> {
        // Products such as 0.7 × 20 fall just short of the whole number that they mean.
        let snapped = |px: f32| self.px(f64::from(px) * (1.0 + 2e-7));
        if let Some(px) = self.fixed(length) {
            return snapped(px);
        }
        let hundredths = |of: Real<'t>, count: f32| match count {
            0.0 => Real::ZERO,
            100.0 => of,
            _ => *self
                .percentages
                .borrow_mut()
                .entry((of, count.to_bits()))
                .or_insert_with(|| of.within(self.terms) * Rational::approximate(f64::from(count) / 100.0)),
        };
        match length {
            Length::Px(px) => snapped(*px),
            Length::Percent(percent) => hundredths(basis, *percent),
            Length::Expr(expr) => match &**expr {
                Expr::Linear(leaf) => {
                    self.used_font_size.set(self.used_font_size.get() || leaf.font != 0.0);
                    self.used_whole_width.set(self.used_whole_width.get() || leaf.vw != 0.0);
                    snapped(leaf.px + leaf.font * self.window.font_size as f32)
                        + hundredths(self.window.width, leaf.vw)
                        + hundredths(self.window.height, leaf.vh)
                        + hundredths(basis, leaf.percent.unwrap_or(0.0))
                }
                Expr::Container(node, vertical) => {
                    self.used_containers.set(true);
                    self.used_whole_width.set(true);
                    let window = [self.window.width, self.window.height];
                    hundredths(self.containers.get(node).unwrap_or(&window)[usize::from(*vertical)], 1.0)
                }
                Expr::Varied(parameter, each) => {
                    // To 1/4096 px at a hundred.
                    let each = (f64::from(self.fixed(each).unwrap_or_default()) * 409_600.0).round();
                    self.window.parameters[parameter.0].within(self.terms) * Rational::new(each as i64, 409_600)
                }
                Expr::Step(Breakpoint { width: (numerator, denominator), is_included }, narrow, wide) => {
                    self.used_whole_width.set(true);
                    let (width, at) = (self.window.width, self.terms.constant(Rational::new(*numerator, *denominator)));
                    let is_wide = if *is_included { width.ge(at) } else { width.gt(at) };
                    is_wide.ite(self.resolve(wide, basis), self.resolve(narrow, basis))
                }
                Expr::Keyword(size) => snapped(size.px(self.window.font_size as f32)),
                Expr::Sum(a, b) => self.resolve(a, basis) + self.resolve(b, basis),
                Expr::Scale(factor, a) => self.resolve(a, basis) * ratio(*factor),
                Expr::Min(a, b) => self.resolve(a, basis).min(self.resolve(b, basis)),
                Expr::Max(a, b) => self.resolve(a, basis).max(self.resolve(b, basis)),
            },
        }
    }

    /// The length, unless it needs a percentage basis that there is not.
    pub(crate) fn definite(&self, length: &Length, basis: Option<Real<'t>>) -> Option<Real<'t>> {
        basis.or((!length.has_percent()).then_some(Real::ZERO)).map(|basis| self.resolve(length, basis))
    }

    /// A border width: whole pixels, and at least one unless it is zero.
    pub(crate) fn border(&self, width: &Length) -> Real<'t> {
        match self.fixed(width) {
            Some(px) if px > 0.0 => self.px(f64::from((px * (1.0 + 2e-7)).floor().max(1.0))),
            Some(_) => Real::ZERO,
            None => {
                let width = self.resolve(width, Real::ZERO);
                width.gt(Real::ZERO).ite(self.floor(width).max(Real::whole(1)), Real::ZERO)
            }
        }
    }

    /// The greatest whole number that is at most `value`: a staircase, if the value varies.
    pub(crate) fn floor(&self, value: Real<'t>) -> Real<'t> {
        /// Past this many steps a staircase costs more than it is worth, and no window has a use for it.
        const MOST_STEPS: f64 = 4096.0;
        if let Some(constant) = value.as_constant() {
            return self.terms.constant(constant.floor());
        }
        let nominal = value.nominal();
        let (low, high) = nominal.tight_bounds();
        if high - low > MOST_STEPS {
            return value;
        }
        self.terms.explore(|path| path.floor(nominal)).merge(|floor| self.terms.constant(floor.clone()))
            + (value - nominal)
    }
}

/// `px` as the nearest whole number of 4096ths.
pub(crate) fn fine_units(px: f64) -> i64 {
    // `round` is a call into the C library on most targets.
    (px.clamp(-LARGEST, LARGEST) * 4096.0 + 0.5f64.copysign(px)) as i64
}

/// A factor that CSS gives as a decimal, as the simple fraction that it stands for.
pub(crate) fn ratio(factor: f32) -> Rational {
    Rational::approximate(f64::from(factor))
}

/// How far content may exceed its room and still fit. Browsers round each item down; the model keeps exact sums.
pub(crate) const TOLERANCE: Real<'static> = Real::sixty_fourths(1);
