//! The natural sizes of images and form controls (CSS 2.1, sections 10.3.2 and 10.6.2; HTML, section 15.5).

use boxproof_solver::{Rational, Real};
use boxproof_style::{ComputedStyle, FontFamily, LineHeight, NaturalSize};

use crate::context::Context;

use crate::fonts::{Reach, SizedFont};
use crate::fragment::Frame;
use crate::lengths::ratio;
use crate::sizing::{BoxModel, GUTTER, Limits};
use crate::tree::{BoxId, Contents, Control, Replaced};

const DEFAULT_WIDTH: f32 = 300.0;
const DEFAULT_HEIGHT: f32 = 150.0;

/// The size of the icon of a time field, in em.
const CLOCK: f32 = 1.05;

impl<'t> Context<'t> {
    /// Whether the box is an image with a ratio but no size, which fills the room that it has.
    pub fn has_only_a_ratio(&self, id: BoxId) -> bool {
        let only = |size: &NaturalSize| size.width.is_none() && size.height.is_none() && size.ratio.is_some();
        matches!(&self.tree[id].contents, Contents::Replaced(Replaced::Image(size, None)) if only(size))
    }

    fn ceil(&self, value: Real<'t>) -> Real<'t> {
        -self.floor(-value)
    }

    /// The width of the content when nothing else decides it.
    pub fn natural_width(&self, id: BoxId, replaced: &Replaced) -> Real<'t> {
        let (control, font) = match replaced {
            Replaced::Image(_, Some(width)) => return self.resolve(width, Real::ZERO),
            Replaced::Image(size, None) => {
                let declared = self.style(id).aspect_ratio.ratio.map(|(width, height)| width / height);
                let from_height = size.height.zip(size.ratio.or(declared)).map(|(height, ratio)| height * ratio);
                let default = if self.has_only_a_ratio(id) { 0.0 } else { DEFAULT_WIDTH };
                return self.px(size.width.or(from_height).unwrap_or(default).into());
            }
            Replaced::Control(control, font) => (control, self.font(id, font)),
        };
        let is_trusted = trusts_average_width(self.style(id), &font.metrics);
        let rounded = |em: f32| self.floor(self.em(font, em.into()) + Real::sixty_fourths(32));
        let average = if is_trusted { font.metrics.average_char_width } else { font.metrics.zero_advance };
        let average = self.em(font, average.into()).max(if is_trusted { rounded(average) } else { Real::ZERO });
        let (widest, average) = (
            if is_trusted { rounded(font.metrics.max_char_width) } else { average } + font.letter_spacing,
            average + font.letter_spacing,
        );
        let characters = |count: u32| self.ceil(average * Rational::from(i64::from(count)));
        match *control {
            Control::Field { characters: count, extra } => {
                self.ceil(average * Rational::from(i64::from(count) - 1) + widest) + self.px(extra.into())
            }
            Control::TextArea { columns, .. } => characters(columns) + GUTTER,
            Control::Picker { em, extra, has_clock } => {
                let icon = if has_clock { font.size * ratio(CLOCK) } else { font.size };
                self.ceil(self.em(font, em.into())) + icon + self.px(extra.into())
            }
            Control::Menu { em, has_arrow } => {
                self.ceil(self.em(font, em.into())) + Real::whole(if has_arrow { 20 } else { 0 })
            }
            Control::File { em, .. } => self.ceil(self.em(font, em.into())),
            Control::List { em, .. } => self.em(font, em.into()) + Real::whole(4),
            Control::Fixed { width, .. } => self.px(width.into()),
        }
    }

    /// The width of a flat image that `max-width` may narrow. Chromium rounds its height down to 1/64 px and takes the
    /// width from that. For other images, that makes too little difference to be worth a staircase.
    pub fn narrowed_image(&self, id: BoxId, model: &BoxModel<'t>, widths: &Limits<'t>) -> Option<Real<'t>> {
        let Contents::Replaced(Replaced::Image(size, None)) = &self.tree[id].contents else { return None };
        let (width, height) =
            size.width.zip(size.height).filter(|&(width, height)| height <= 16.0 && width > 8.0 * height)?;
        let (ratio, frame) = (self.aspect_ratio(id, &model.frame)?, model.frame);
        let natural = self.px(width.into()) + frame.horizontal();
        let inner = ratio.height(widths.max?.min(natural)) - frame.vertical();
        let rounded = self.floor(inner.within(self.terms) * Rational::from(64)) * Rational::new(1, 64);
        (height > 0.0 && self.style(id).aspect_ratio.auto)
            .then(|| widths.clamp(ratio.width(rounded + frame.vertical())))
    }

    /// The height of the content when nothing else decides it, in a border box of the given width.
    pub fn natural_height(&self, id: BoxId, replaced: &Replaced, width: Real<'t>, frame: &Frame<'t>) -> Real<'t> {
        if let Some(ratio) = self.aspect_ratio(id, frame) {
            return ratio.height(width) - frame.vertical();
        }
        let (control, font) = match replaced {
            Replaced::Image(size, _) => return self.px(size.height.unwrap_or(DEFAULT_HEIGHT).into()),
            Replaced::Control(control, font) => (control, self.font(id, font)),
        };
        let times = |height: Real<'t>, rows: u32| height * Rational::from(i64::from(rows));
        match *control {
            Control::Field { .. } => font.strut.height(),
            Control::TextArea { rows, .. } => times(font.strut.height(), rows),
            Control::Picker { has_clock, .. } => {
                let icon =
                    if has_clock { font.size * ratio(CLOCK) + Real::whole(6) } else { font.size + Real::whole(4) };
                icon.max(font.strut.height() + Real::whole(2))
            }
            Control::Menu { has_arrow, .. } => {
                self.menu_line(id, font).height() + Real::whole(if has_arrow { 2 } else { 0 })
            }
            Control::File { button, .. } => {
                let (containing, model) =
                    (crate::sizing::ContainingBlock { width, height: None }, self.box_model(button, width));
                let laid = self.layout(button, self.input(button, model, containing, crate::sizing::AutoWidth::Fit));
                let above = model.margin.top + laid.baselines.first.unwrap_or(laid.height);
                font.strut.union(Reach { above, below: laid.height + model.vertical_margins() - above }).height()
            }
            Control::List { rows, .. } => {
                times(font.content.height().max(font.size * ratio(1.2)) + Real::whole(1), rows)
            }
            Control::Fixed { height, .. } => self.px(height.into()),
        }
    }

    /// The line of a closed `select`, which has no line gap.
    fn menu_line(&self, id: BoxId, font: &SizedFont<'t>) -> Reach<'t> {
        if self.style(id).line_height == LineHeight::Normal { font.content } else { font.strut }
    }

    /// The baseline of a control from the top of its border box. An image has none.
    pub fn control_baseline(
        &self,
        id: BoxId,
        replaced: &Replaced,
        height: Real<'t>,
        frame: &Frame<'t>,
    ) -> Option<Real<'t>> {
        let Replaced::Control(control, font) = replaced else { return None };
        let font = self.font(id, font);
        let centred = |line: Reach<'t>| {
            frame.content_origin().y + (height - frame.vertical() - line.height()).half() + line.above
        };
        match control {
            Control::Menu { .. } => Some(centred(self.menu_line(id, font))),
            Control::Field { .. } | Control::Picker { .. } | Control::File { .. } => Some(centred(font.strut)),
            Control::Fixed { .. } => Some(height),
            Control::TextArea { .. } | Control::List { .. } => None,
        }
    }
}

/// Chromium sizes text controls by the digit zero if a font's average width is implausible, or if the first family
/// is one of some from macOS, whichever font is in fact used.
fn trusts_average_width(style: &ComputedStyle, metrics: &boxproof_text::Metrics) -> bool {
    const DISTRUSTED: [&str; 14] = [
        "American Typewriter",
        "Chalkboard",
        "Cochin",
        "Courier",
        "Geneva",
        "Gill Sans",
        "Helvetica",
        "Hoefler Text",
        "Lucida Grande",
        "Marker Felt",
        "Monaco",
        "Osaka",
        "Symbol",
        "Times",
    ];
    let is_listed = matches!(style.font_family.first(), Some(FontFamily::Named(name)) if DISTRUSTED.contains(&&**name));
    !is_listed && metrics.average_char_width <= 1.7 * metrics.zero_advance
}
