//! Says which inline boxes Chromium *culls*: it makes no fragments for one that paints nothing and is as large as
//! its content.

use boxproof_style::{ComputedStyle, Position, VerticalAlign};
use boxproof_text::Font;

use super::build::Builder;
use super::paragraph::has_edges;
use super::{BoxId, Contents};

fn has_margin(style: &ComputedStyle) -> bool {
    style.margin.each().into_iter().any(|margin| margin.as_ref().is_none_or(|margin| !margin.is_zero()))
}

fn is_plain(style: &ComputedStyle) -> bool {
    style.padding.each().into_iter().chain(style.border_width.each()).all(|length| length.is_zero())
        && !has_margin(style)
        && style.position == Position::Static
        && style.background_color.alpha == 0.0
        && style.background_image.is_empty()
        && style.opacity >= 1.0
}

impl Builder<'_> {
    pub(super) fn culling(&self, id: BoxId, children: &[BoxId]) -> Option<Vec<(BoxId, Font)>> {
        let keeps_its_size = |&child: &BoxId| match self.node(child) {
            node if node.is_inline_box() => {
                !has_margin(&node.style) && node.style.vertical_align == VerticalAlign::Baseline
            }
            node => !node.has_own_style() || !node.is_in_flow(),
        };
        let may_be_culled = is_plain(&self.node(id).style)
            && children.iter().all(keeps_its_size)
            && children.iter().any(|&child| self.takes_room(child));
        may_be_culled.then(|| {
            let mut boxes: Vec<_> =
                children.iter().copied().filter(|&child| self.node(child).is_inline_box()).collect();
            boxes.extend((!boxes.is_empty()).then_some(id));
            boxes.into_iter().map(|id| (id, self.font(&self.node(id).style))).collect()
        })
    }

    fn takes_room(&self, id: BoxId) -> bool {
        let node = self.node(id);
        match &node.contents {
            Contents::Inline(children) => {
                has_edges(&node.style) != (false, false) || children.iter().any(|&child| self.takes_room(child))
            }
            _ => node.is_in_flow() && !self.is_collapsible(id),
        }
    }
}
