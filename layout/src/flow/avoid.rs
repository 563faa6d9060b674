//! Keeps a box with a formatting context of its own clear of the floats around it (CSS 2.1, section 9.5).

use boxproof_solver::{Outcomes, Real};

use super::float::{Band, Obstacle, Side};
use crate::context::Context;

use crate::independent::{Container, Height, Input};
use crate::lengths::TOLERANCE;
use crate::sizing::{AutoWidth, BoxModel};
use crate::tree::BoxId;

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
        let start = Side::start_of(self.direction(parent));
        let lay_out = |width| self.layout(id, Input { containing: inner, width, height: Height::Styled });
        // The border box between two edges that already allow for the margins.
        let fit = |left: Real<'t>, right: Real<'t>, room: Real<'t>| {
            let width = self.used_width(id, model, inner, room, AutoWidth::Fill);
            let [before, after] = self.horizontal_margins(id, parent, model, room, width);
            let x = if start == Side::Left { left } else { right - room + model.horizontal_margins() };
            (x + before - model.margin.left, width, after)
        };
        self.terms.explore(|path| {
            let (mut y, mut height) = (Real::ZERO, Real::ZERO);
            loop {
                let beside = Band::at(path, obstacles, y, height);
                let band = beside.within(path, inner.width, start);
                let (x, width, after) = match band.ends {
                    None => fit(model.margin.left, inner.width - model.margin.right, inner.width),
                    Some(next) => {
                        // Beside a float, a margin counts from the container's edge and a negative one not at all.
                        let end = inner.width - band.right;
                        let left = band.left.max(model.margin.left.non_negative());
                        let right = end.min(inner.width - model.margin.right.non_negative());
                        let room = ((right - left).non_negative() + model.horizontal_margins()).non_negative();
                        let (x, width, after) = fit(left, right, room);
                        if path.lt(end - band.left + TOLERANCE, width)
                            || (!band.left.is_zero() && path.lt(x + TOLERANCE, band.left))
                            || (!band.right.is_zero() && path.lt(end + TOLERANCE, x + width))
                            || beside.is_closed(path, obstacles, y, inner.width)
                        {
                            (y, height) = (next, Real::ZERO);
                            continue;
                        }
                        (x, width, after)
                    }
                };
                if obstacles.is_empty() {
                    return Spot { x, y, width, margin_right: after };
                }
                let needed = lay_out(width).height;
                if path.le(needed, height) || Band::at(path, obstacles, y, needed).has_insets_of(&beside) {
                    return Spot { x, y, width, margin_right: after };
                }
                height = needed;
            }
        })
    }
}
