//! The natural sizes of images and form controls (CSS 2.1, sections 10.3.2 and 10.6.2; HTML, section 15.5).

use boxproof_solver::{Rational, Real};
use boxproof_style::NaturalSize;

use crate::context::Context;

use crate::fragment::Frame;
use crate::lengths::ratio;
use crate::sizing::GUTTER;
use crate::tree::{BoxId, Contents, Control, Replaced};

const DEFAULT_WIDTH: f32 = 300.0;
const DEFAULT_HEIGHT: f32 = 150.0;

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
            Replaced::Control(control, font) => (control, self.font(self.style(id), font)),
        };
        let average = self.em(font, font.metrics.average_char_width.into());
        let average = average.max(self.floor(average + Real::sixty_fourths(32))) + font.letter_spacing;
        let characters = |count: u32| self.ceil(average * Rational::from(i64::from(count)));
        match *control {
            Control::Field { characters: count, extra } => {
                let widest = self.floor(self.em(font, font.metrics.max_char_width.into()) + Real::sixty_fourths(32));
                self.ceil(average * Rational::from(i64::from(count) - 1) + widest) + self.px(extra.into())
            }
            Control::TextArea { columns, .. } => characters(columns) + GUTTER,
            Control::Label { em, extra, .. } => self.ceil(self.em(font, em.into())) + self.px(extra.into()),
            Control::List { em, .. } => self.em(font, em.into()) + Real::whole(4),
            Control::Fixed { width, .. } => self.px(width.into()),
        }
    }

    /// The height of the content when nothing else decides it, in a border box of the given width.
    pub fn natural_height(&self, id: BoxId, replaced: &Replaced, width: Real<'t>, frame: &Frame<'t>) -> Real<'t> {
        if let Some(ratio) = self.aspect_ratio(id, frame) {
            return ratio.height(width) - frame.vertical();
        }
        let (control, font) = match replaced {
            Replaced::Image(size, _) => return self.px(size.height.unwrap_or(DEFAULT_HEIGHT).into()),
            Replaced::Control(control, font) => (control, self.font(self.style(id), font)),
        };
        let times = |height: Real<'t>, rows: u32| height * Rational::from(i64::from(rows));
        match *control {
            Control::Field { .. } => font.strut.height(),
            Control::TextArea { rows, .. } => times(font.strut.height(), rows),
            Control::Label { extra_height, .. } => font.strut.height() + self.px(extra_height.into()),
            Control::List { rows, .. } => {
                times(font.content.height().max(font.size * ratio(1.2)) + Real::whole(1), rows)
            }
            Control::Fixed { height, .. } => self.px(height.into()),
        }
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
        let font = self.font(self.style(id), font);
        let centred = |line: crate::fonts::Reach<'t>| {
            frame.content_origin().y + (height - frame.vertical() - line.height()).half() + line.above
        };
        match control {
            Control::Field { .. } | Control::Label { .. } => Some(centred(font.strut)),
            Control::Fixed { .. } => Some(height),
            Control::TextArea { .. } | Control::List { .. } => None,
        }
    }
}
