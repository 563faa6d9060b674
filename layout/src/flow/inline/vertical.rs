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
    /// Whether Chromium makes a fragment for it or for something in it. It shifts no other box.
    pub is_drawn: bool,
    /// Whether it has an edge on this line, or holds anything but inline boxes there.
    pub is_filled: bool,
}

impl<'t> Aligned<'t> {
    pub fn include(&mut self, reach: Reach<'t>) {
        self.reach = Some(self.reach.map_or(reach, |own| own.union(reach)));
    }
}

/// A box and those around it, innermost first.
fn around(boxes: &[Aligned], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |&index| (index > 0).then(|| boxes[index].parent))
}

impl<'t> Context<'t> {
    /// Sets every baseline, and returns how far the line reaches from that of the root inline box.
    pub(super) fn align_vertically(&self, boxes: &mut [Aligned<'t>], has_content: bool) -> Reach<'t> {
        // Until the last loop, `baseline` is the shift from the parent's baseline.
        let mut pinned = SmallVec::<[usize; 4]>::new();
        for index in (1..boxes.len()).rev() {
            let parent = boxes[index].parent;
            boxes[parent].is_drawn |= boxes[index].is_drawn;
            if self.is_pinned(&boxes[index]) {
                let is_inside = |&inner: &usize| around(boxes, inner).any(|outer| outer == index);
                let inner = pinned.len() - pinned.iter().rev().take_while(|inner| is_inside(inner)).count();
                self.pin(boxes, index, &pinned[inner..], has_content);
                pinned.truncate(inner);
                pinned.push(index);
                continue;
            }
            let own = &boxes[index];
            let shift = if own.is_drawn { self.baseline_shift(own, boxes[parent].font) } else { Real::ZERO };
            if let Some(reach) = own.reach {
                boxes[parent].include(reach.lowered(shift));
            }
            boxes[index].baseline = shift;
        }
        self.pin(boxes, 0, &pinned, has_content);
        let line = boxes[0].reach.unwrap_or_default();
        boxes[0].baseline = line.above;
        for index in 1..boxes.len() {
            boxes[index].baseline = boxes[boxes[index].parent].baseline + boxes[index].baseline;
        }
        line
    }

    /// Whether Chromium makes no fragments for an inline box, so that it is as large as what is in it.
    pub fn is_culled(&self, id: BoxId) -> bool {
        let area = |(id, font): &(BoxId, _)| self.font(*id, font).content;
        self.tree[id]
            .culling
            .as_ref()
            .is_some_and(|fonts| fonts.windows(2).all(|pair| area(&pair[0]) == area(&pair[1])))
    }

    fn is_pinned(&self, own: &Aligned<'t>) -> bool {
        own.is_drawn && matches!(self.style(own.source).vertical_align, VerticalAlign::Top | VerticalAlign::Bottom)
    }

    /// Aligns the `top` and `bottom` boxes, last first, with the edges of the nearest such box around them or the line.
    fn pin(&self, boxes: &mut [Aligned<'t>], outer: usize, pinned: &[usize], has_content: bool) {
        if pinned.is_empty() {
            return;
        }
        // Chromium measures the other inline boxes once more for this, with the leading around their borders.
        let mut rest = boxes[outer].reach;
        for (index, own) in boxes.iter().enumerate().skip(outer + 1) {
            let node = &self.tree[own.source];
            let path = || around(boxes, index).take_while(|&inner| inner > outer);
            let is_there =
                (has_content && own.is_filled) || boxes.get(index + 1).is_some_and(|next| next.parent == index);
            if node.is_inline_box()
                && !self.is_culled(own.source)
                && is_there
                && path().all(|inner| !self.is_pinned(&boxes[inner]))
            {
                let border = node.style.border_width.map(|width| self.border(width));
                let bordered =
                    Reach { above: own.font.content.above + border.top, below: own.font.content.below + border.bottom };

                let reach =
                    self.with_leading(if has_content { bordered } else { Reach::default() }, own.font.strut.height());
                let reach = reach.lowered(path().map(|inner| boxes[inner].baseline).sum());
                rest = Some(rest.map_or(reach, |rest| rest.union(reach)));
            }
        }
        let rest = rest.unwrap_or_default();
        let is_top = |own: &Aligned<'t>| self.style(own.source).vertical_align == VerticalAlign::Top;
        let mut all = rest;
        for own in pinned.iter().rev().map(|&index| &boxes[index]) {
            let height = own.reach.unwrap_or_default().height();
            let above =
                height.gt(all.height()).ite(if is_top(own) { rest.above } else { height - rest.below }, all.above);
            all = Reach { above, below: height.max(all.height()) - above };
        }
        for &index in pinned {
            let reach = boxes[index].reach.unwrap_or_default();
            let shift = if is_top(&boxes[index]) { reach.above - all.above } else { all.below - reach.below };
            boxes[index].baseline = shift;
            boxes[outer].include(reach.lowered(shift));
        }
    }

    /// How far `vertical-align` on the inline boxes around a block moves it, if its margins collapse through it.
    pub(in crate::flow) fn shift_in_inlines(&self, wrapper: BoxId) -> Real<'t> {
        let node = &self.tree[wrapper];
        let sources = std::iter::once(wrapper).chain(node.splits.iter().copied());
        let aligned = |(index, (source, font)): (usize, (BoxId, _))| {
            let font = self.font(source, font);
            let parent = index.saturating_sub(1);
            Aligned {
                source,
                font,
                parent,
                reach: Some(font.strut),
                baseline: Real::ZERO,
                is_drawn: true,
                is_filled: false,
            }
        };
        let mut boxes: SmallVec<[_; 4]> = sources.zip(&node.split_fonts).enumerate().map(aligned).collect();
        if boxes.is_empty() {
            return Real::ZERO;
        }
        let line = self.align_vertically(&mut boxes, false);
        boxes[boxes.len() - 1].baseline - line.above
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
