//! The min-content and max-content widths of a flex container.

use std::ops::Range;

use boxproof_solver::Real;

use super::item::{Flow, Surroundings};
use super::lengths::collect_lines;
use crate::context::Context;
use crate::intrinsic::Extent;
use crate::sizing::ContainingBlock;
use crate::tree::BoxId;

impl<'t> Context<'t> {
    /// CSS Flexbox 1, section 9.9, as Chromium has it: an item that cannot flex towards its content keeps its base size.
    pub fn flex_widths(&self, id: BoxId, children: &[BoxId], height: Option<Real<'t>>) -> Extent<'t> {
        let flow = Flow::of(self.style(id));
        let in_flow = children.iter().filter(|&&child| !self.tree[child].is_absolute());
        let measured = in_flow.filter(|_| flow.wraps || !flow.is_row());
        let widest = measured.map(|&child| self.contribution(child, height)).fold(Extent::default(), Extent::union);
        let [gap, line_gap] =
            flow.gaps(self.style(id)).map(|gap| gap.map_or(Real::ZERO, |gap| self.resolve(gap, Real::ZERO)));
        if !flow.is_row() {
            let model = self.box_model(id, Real::ZERO);
            let limits = self.heights(id, model, None);
            let tallest = limits.max.map(|max| max.max(limits.min) - model.frame.vertical());
            let Some(room) = height.or(tallest).filter(|_| flow.wraps) else { return widest };
            let gap = flow.gaps(self.style(id))[0].map_or(gap, |gap| self.resolve(gap, height.unwrap_or_default()));
            let containing = ContainingBlock { width: Real::ZERO, height };
            let items = self.flex_items(children, Surroundings { flow: &flow, containing, is_measuring: true });
            let line_width = |line: &Range<usize>| {
                items[line.clone()]
                    .iter()
                    .map(|item| item.width + item.model.horizontal_margins())
                    .fold(Real::ZERO, Real::max)
            };
            let wrappings = self.terms.explore(|path| collect_lines(path, &items, gap, Some(room)));
            let max = wrappings
                .merge(|lines| lines.iter().map(|line| line_width(line) + line_gap).sum::<Real<'t>>() - line_gap);
            return Extent { min: widest.min, max: max.max(widest.min) };
        }
        let containing = ContainingBlock { width: Real::ZERO, height };
        let mut sum = Extent::fixed(-gap);
        for item in self.flex_items(children, Surroundings { flow: &flow, containing, is_measuring: true }) {
            let settled = |wanted: Real<'t>| {
                let base = item.base + item.margins;
                let stuck =
                    (base.gt(wanted) & item.shrink.is_zero().into()) | (base.lt(wanted) & item.grow.is_zero().into());
                (stuck & item.has_definite_base.into()).ite(item.hypothetical + item.margins, wanted) + gap
            };
            let own = self.stretched_contribution(item.id, height, item.stretches && !flow.wraps);
            sum = Extent { min: (sum.min + settled(own.min)).compact(), max: (sum.max + settled(own.max)).compact() };
        }
        let min = if flow.wraps { widest.min } else { sum.min.non_negative() };
        Extent { min, max: sum.max.max(min) }
    }
}
