//! The height of a line, and the baseline of each box on it (CSS 2.1, section 10.8).

use boxproof_solver::{Rational, Real};
use boxproof_style::{LineHeight, VerticalAlign};
use smallvec::SmallVec;

use crate::context::Context;
use crate::fonts::{Reach, SizedFont};
use crate::tree::BoxId;

/// The root inline box, an inline box or an atomic inline on one line. A box comes after its parent.
pub(super) struct Aligned<'t> {
    pub source: BoxId,
    pub font: &'t SizedFont<'t>,
    pub parent: usize,
    /// `None` while nothing gives it a height, which happens in quirks mode.
    pub reach: Option<Reach<'t>>,
    /// From the top of the line, once the line is aligned.
    pub baseline: Real<'t>,
}

impl<'t> Aligned<'t> {
    pub fn include(&mut self, reach: Reach<'t>) {
        self.reach = Some(self.reach.map_or(reach, |own| own.union(reach)));
    }
}

impl<'t> Context<'t> {
    /// Sets every baseline, and returns how far the line reaches from that of the root inline box.
    pub(super) fn align_vertically(&self, boxes: &mut [Aligned<'t>]) -> Reach<'t> {
        let align = |boxes: &[Aligned<'t>], index: usize| &self.style(boxes[index].source).vertical_align;
        let is_pinned = |boxes: &[Aligned<'t>], index: usize| {
            index > 0 && matches!(align(boxes, index), VerticalAlign::Top | VerticalAlign::Bottom)
        };
        // Until the last loop, `baseline` is the shift from the parent's baseline.
        let mut pinned = SmallVec::<[usize; 4]>::new();
        for index in (1..boxes.len()).rev() {
            if is_pinned(boxes, index) {
                pinned.push(index);
                continue;
            }
            let (own, parent) = (&boxes[index], boxes[index].parent);
            let shift = self.baseline_shift(own, boxes[parent].font);
            if let Some(reach) = own.reach {
                boxes[parent].include(reach.lowered(shift));
            }
            boxes[index].baseline = shift;
        }
        let mut line = boxes[0].reach.unwrap_or_default();
        for &index in pinned.iter().rev() {
            let height = boxes[index].reach.unwrap_or_default().height();
            match align(boxes, index) {
                VerticalAlign::Top => line.below = line.below.max(height - line.above),
                _ => line.above = line.above.max(height - line.below),
            }
        }
        boxes[0].baseline = line.above;
        for index in 1..boxes.len() {
            let reach = boxes[index].reach.unwrap_or_default();
            boxes[index].baseline = match align(boxes, index) {
                VerticalAlign::Top => reach.above,
                VerticalAlign::Bottom => line.height() - reach.below,
                _ => boxes[boxes[index].parent].baseline + boxes[index].baseline,
            };
        }
        line
    }

    /// How far a box's baseline lies below its parent's.
    fn baseline_shift(&self, own: &Aligned<'t>, parent: &SizedFont<'t>) -> Real<'t> {
        let (style, reach) = (self.style(own.source), own.reach.unwrap_or_default());
        let part = |divisor| self.snap_down(parent, parent.size * Rational::new(1, divisor)) + Real::whole(1);
        match &style.vertical_align {
            VerticalAlign::Baseline | VerticalAlign::Top | VerticalAlign::Bottom => Real::ZERO,
            VerticalAlign::Sub => part(5),
            VerticalAlign::Super => -part(3),
            VerticalAlign::TextTop => reach.above - parent.content.above,
            VerticalAlign::TextBottom => parent.content.below - reach.below,
            VerticalAlign::Middle => (reach.above - reach.below - parent.x_height).half(),
            VerticalAlign::BaselineMiddle => (reach.above - reach.below).half(),
            VerticalAlign::Length(length) => -self.resolve(length, own.font.strut.height()),
        }
    }

    /// What text in a fallback font adds to its box, which is something only if the line height is `normal`.
    pub(super) fn fallback_reach(
        &self,
        source: BoxId,
        font: &SizedFont<'t>,
        metrics: &boxproof_text::Metrics,
    ) -> Option<Reach<'t>> {
        (self.style(source).line_height == LineHeight::Normal).then(|| self.fallback_strut(font, metrics))
    }
}
