//! List markers that hang outside their item (CSS Lists 3, section 3.5).

use boxproof_solver::Real;

use super::float::{Floats, Side};
use crate::context::Context;
use crate::fragment::Offset;
use crate::independent::{Baselines, Container, Content, Laid};
use crate::sizing::AutoWidth;
use crate::tree::BoxId;

/// A marker that has its x, and waits for the item's first baseline.
pub(super) struct HangingMarker<'t> {
    laid: Laid<'t>,
    x: Real<'t>,
}

impl<'t> Context<'t> {
    pub(super) fn hanging_marker(
        &self,
        marker: BoxId,
        item: &Container<'t>,
        origin: Offset<'t>,
        floats: &mut Floats<'t>,
    ) -> HangingMarker<'t> {
        let model = self.box_model(marker, Real::ZERO);
        let unlimited = crate::sizing::ContainingBlock { width: Real::ZERO, height: None };
        let laid = self.layout(marker, self.input(marker, model, unlimited, AutoWidth::Fit));
        let side = Side::start_of(self.style(item.id).direction);
        // It follows the first line when a float pushes that aside.
        let beside = floats.obstacles(origin, item.inner.width).into_iter().filter(|float| float.side == side);
        let pushed = beside.fold(Real::ZERO, |most, float| {
            most.max((float.top.le(Real::ZERO) & float.bottom.gt(Real::ZERO)).ite(float.inset, Real::ZERO))
        });
        HangingMarker { laid, x: if side == Side::Left { pushed - laid.width } else { item.width - pushed } }
    }

    /// Puts the marker on the first baseline. A marker that reaches higher than the first line pushes the content
    /// down, and an item without lines is at least as high as its marker.
    pub(super) fn attach_marker(
        &self,
        marker: HangingMarker<'t>,
        item: &Container<'t>,
        mut content: Content<'t>,
    ) -> Content<'t> {
        let top = item.model.frame.content_origin().y;
        let ascent = marker.laid.baselines.first.unwrap_or(marker.laid.height);
        let y = match content.baselines.first {
            Some(baseline) => {
                let push = (top + ascent - baseline).non_negative();
                content = self.lower(content, push);
                content.height += push;
                baseline + push - ascent
            }
            None => {
                content.height = content.height.max(marker.laid.height);
                content.baselines = Baselines::all(Some(top + ascent));
                top
            }
        };
        let child = self.place(&marker.laid, Offset { x: marker.x, y }, &mut content.absolutes);
        content.hoisted.push(child);
        content
    }
}
