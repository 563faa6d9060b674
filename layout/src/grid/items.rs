//! What a grid item asks of its tracks, and how it fits into its area (CSS Grid 2, sections 6 and 11).

use std::ops::Range;

use boxproof_solver::Real;
use boxproof_style::{Align, Alignment, Size};

use super::tracks::Demand;
use crate::alignment::self_alignment;
use crate::context::Context;
use crate::independent::{Height, Input, Laid};
use crate::sizing::{AutoWidth, ContainingBlock, Limits, Room};
use crate::tree::{BoxId, Contents, Replaced};

fn is_automatic(size: &Size) -> bool {
    matches!(size, Size::Auto | Size::FitContent | Size::Stretch) || size.has_percent()
}

impl<'t> Context<'t> {
    /// An item's alignment across and down.
    pub(super) fn grid_alignment(&self, container: BoxId, item: BoxId) -> [Alignment; 2] {
        let (outer, own) = (self.style(container), self.style(item));
        [self_alignment(own.justify_self, outer.justify_items), self_alignment(own.align_self, outer.align_items)]
    }

    /// Whether an item fills its area across and down.
    pub(super) fn stretches(&self, container: BoxId, item: BoxId) -> [bool; 2] {
        let (node, style) = (&self.tree[item], self.style(item));
        let [justify, align] = self.grid_alignment(container, item).map(|alignment| alignment.keyword);
        let is_image = matches!(node.contents, Contents::Replaced(Replaced::Image(..)));
        let has_ratio = style.aspect_ratio.ratio.is_some();
        let is_normal = |keyword| matches!(keyword, Align::Normal | Align::Auto) && !is_image;
        let can_widen = style.width == Size::Auto && style.margin.left.is_some() && style.margin.right.is_some();
        let can_heighten = style.height == Size::Auto && style.margin.top.is_some() && style.margin.bottom.is_some();
        let down = can_heighten && (align == Align::Stretch || (is_normal(align) && !has_ratio));
        let follows_height = has_ratio && (down || style.height != Size::Auto);
        [can_widen && (justify == Align::Stretch || (is_normal(justify) && !follows_height)), down]
    }

    /// The input of an item in its area, whose height is not known while rows are sized.
    pub(super) fn grid_input(&self, container: BoxId, item: BoxId, area: ContainingBlock<'t>) -> Input<'t> {
        let (model, [across, down]) = (self.box_model(item, area.width), self.stretches(container, item));
        let mut heights = self.heights(item, model, area.height);
        let stretched = area.height.filter(|_| down).map(|height| heights.clamp(height - model.vertical_margins()));
        heights = Limits { preferred: stretched.or(heights.preferred), ..heights };
        let available = area.width - model.horizontal_margins();
        let room = Room::Definite { basis: area.width, available };
        let width = match across {
            true => self.widths(item, model, room, area.height).clamp(available),
            false => self.width_in(item, model, room, &heights, area.height, AutoWidth::Fit),
        };
        Input {
            containing: area,
            width,
            height: stretched.map_or(Height::Styled, |height| Height::Imposed { height, definite: true }),
        }
    }

    /// The demand of an item in an area of the given height.
    pub(super) fn column_demand(
        &self,
        container: BoxId,
        item: BoxId,
        tracks: Range<usize>,
        height: Option<Real<'t>>,
    ) -> Demand<'t> {
        let (node, style) = (&self.tree[item], self.style(item));
        let own = self.stretched_contribution(item, height, self.stretches(container, item)[1]);
        let model = self.box_model(item, Real::ZERO);
        let least = || self.least_width(item, model, Room::MinContent, height.into()) + model.horizontal_margins();
        Demand {
            tracks,
            min_content: own.min,
            max_content: own.max,
            least: if is_automatic(&style.width) { least() } else { own.min },
            has_automatic_minimum: is_automatic(&style.width)
                && style.min_width == Size::Auto
                && !node.is_scroll_container(),
        }
    }

    /// The demand of an item that has been laid out in an area of the given width.
    pub(super) fn row_demand(&self, item: BoxId, tracks: Range<usize>, laid: &Laid<'t>, width: Real<'t>) -> Demand<'t> {
        let (node, style, model) = (&self.tree[item], self.style(item), self.box_model(item, width));
        let outer = laid.height + model.vertical_margins();
        let least = self.heights(item, model, None).min + model.vertical_margins();
        Demand {
            tracks,
            min_content: outer,
            max_content: outer,
            least: if is_automatic(&style.height) { least } else { outer },
            has_automatic_minimum: is_automatic(&style.height)
                && style.min_height == Size::Auto
                && !node.is_scroll_container(),
        }
    }
}
