//! Keeps a box with a formatting context of its own clear of the floats around it (CSS 2.1, section 9.5).

use boxproof_solver::{Cond, Outcomes, Path, Real};

use super::float::{Band, Floats, Obstacle};
use crate::context::Context;
use crate::fragment::Offset;
use crate::independent::{Container, Height, Input};
use crate::lengths::TOLERANCE;
use crate::sizing::{AutoWidth, BoxModel};
use crate::tree::{BoxId, Contents};

/// Where the border box goes, from where the obstacles are seen, and how wide it is there.
pub(super) struct Spot<'t> {
    pub x: Real<'t>,
    pub y: Real<'t>,
    pub width: Real<'t>,
    pub margin_right: Real<'t>,
}

impl<'t> Context<'t> {
    /// The highest place at which a box fits beside the floats, over its whole height.
    pub(super) fn avoid_floats(
        &self,
        id: BoxId,
        container: &Container<'t>,
        model: &BoxModel<'t>,
        obstacles: &[Obstacle<'t>],
    ) -> Outcomes<'t, Spot<'t>> {
        let (inner, parent) = (container.inner, container.id);
        let lay_out = |width| self.layout(id, Input { containing: inner, width, height: Height::Styled });
        let fit = |left: Real<'t>, right: Real<'t>| {
            let room = inner.width - left - right;
            let width = self.used_width(id, model, inner, room, AutoWidth::Fill);
            let [before, after] = self.horizontal_margins(id, parent, model, room, width);
            (left + before, width, after)
        };
        self.terms.explore(|path| {
            let (mut y, mut height) = (Real::ZERO, Real::ZERO);
            loop {
                let band = Band::at(path, obstacles, y, height);
                // Beside a float, a margin counts from the container's edge and a negative one not at all.
                let beside = |inset: Real<'t>, margin: Real<'t>| match band.ends {
                    Some(_) => inset.max(margin) - margin,
                    None => Real::ZERO,
                };
                let (x, width, after) =
                    fit(beside(band.left, model.margin.left), beside(band.right, model.margin.right));
                if let Some(next) = band.ends {
                    let intrudes = |path: &mut Path<'t>, inset: Real<'t>, gap: Real<'t>| {
                        !inset.is_zero() && path.lt(Real::ZERO, width) && path.lt(gap + TOLERANCE, inset)
                    };
                    let too_wide = path.lt((inner.width - band.left - band.right).non_negative() + TOLERANCE, width);
                    if too_wide || intrudes(path, band.left, x) || intrudes(path, band.right, inner.width - x - width) {
                        (y, height) = (next, Real::ZERO);
                        continue;
                    }
                }
                if obstacles.is_empty() {
                    return Spot { x, y, width, margin_right: after };
                }
                let needed = lay_out(width).height;
                if path.le(needed, height) || Band::at(path, obstacles, y, needed).has_insets_of(&band) {
                    return Spot { x, y, width, margin_right: after };
                }
                height = needed;
            }
        })
    }

    /// Whether the floats that start a container push its first box down. That box's top margin then stays with it,
    /// as under clearance, and does not move the floats.
    pub(super) fn is_parted_by_floats(&self, id: BoxId, container: &Container<'t>, model: &BoxModel<'t>) -> Cond<'t> {
        if model.margin.top.is_zero() {
            return Cond::FALSE;
        }
        let children =
            |id: BoxId| if let Contents::Blocks(children) = &self.tree[id].contents { &children[..] } else { &[] };
        // Floats further out count too, through blocks that are as wide as what is around them.
        let is_plain = |id: BoxId| {
            let (node, own) = (&self.tree[id], self.box_model(id, container.inner.width));
            !node.is_independent()
                && node.style.width == boxproof_style::Size::Auto
                && (own.horizontal_margins() + own.frame.horizontal()).is_zero()
        };
        let (mut first, mut before) = (id, Vec::new());
        while let Some(parent) = self.tree[first].parent {
            let earlier = children(parent).iter().copied().take_while(|&child| child != first);
            if first != id && earlier.clone().any(|child| self.tree[child].is_in_flow()) {
                break;
            }
            before.splice(0..0, earlier.filter(|&child| self.tree[child].is_floating()));
            if !is_plain(parent) {
                break;
            }
            first = parent;
        }
        if before.is_empty() {
            return Cond::FALSE;
        }
        let (mut floats, origin, room) = (Floats::default(), Offset::default(), container.inner.width);
        for child in before {
            let float = self.prepare_float(child, container.inner);
            floats.add(&float, origin, floats.place(&float, origin, room, Real::ZERO), Cond::TRUE);
        }
        let spots = self.avoid_floats(id, container, model, &floats.obstacles(origin, room));
        self.merged(&spots, |spot| spot.y).gt(Real::ZERO)
    }
}
