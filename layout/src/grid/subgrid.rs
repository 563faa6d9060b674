//! Subgrids, which adopt their parent's tracks and pass their items' demands up to it (CSS Grid 2, section 9).

use std::ops::Range;

use boxproof_solver::Real;
use boxproof_style::Name;

use super::template::{Dimension, Template};
use super::tracks::Demand;
use super::{Grid, Span};
use crate::context::Context;
use crate::tree::{BoxId, Contents};

/// What a subgrid takes over along one axis.
#[derive(Clone)]
pub(crate) struct Adopted<'t> {
    pub(super) count: i32,
    pub(super) names: Vec<(Name, i32)>,
    /// The parent's gap.
    pub(super) gap: Real<'t>,
    /// From the start of the subgrid's area. Empty until the parent has sized them.
    pub(super) tracks: Vec<Span<'t>>,
}

impl<'t> Adopted<'t> {
    pub(super) fn new(parent: &Template, lines: &Range<i32>, gap: Real<'t>) -> Adopted<'t> {
        let inside = parent.names.iter().filter(|(_, line)| (lines.start..=lines.end).contains(line));
        let names = inside.map(|(name, line)| (name.clone(), line - lines.start)).collect();
        Adopted { count: lines.end - lines.start, names, gap, tracks: Vec::new() }
    }
}

impl<'t> Context<'t> {
    /// The children of an item that is a subgrid along an axis.
    pub(super) fn subgrid(&self, item: BoxId, dimension: Dimension) -> Option<&'t [BoxId]> {
        let style = self.style(item);
        let list = dimension.template(style);
        match &self.tree[item].contents {
            Contents::Grid(children) if list.subgrid && !style.containment().layout => Some(children),
            _ => None,
        }
    }
}

impl<'t> Grid<'_, 't> {
    /// What the subgrid's own margin, border, padding and gap take from the start and the end of one of its tracks.
    pub(super) fn insets(&self, dimension: Dimension, track: usize) -> [Real<'t>; 2] {
        let Some(adopted) = &self.adopted[dimension as usize] else { return [Real::ZERO; 2] };
        let (margin, frame) = (self.model.margin, self.model.frame.total());
        let [start, end] = match (dimension, self.cx.style(self.id).direction) {
            (Dimension::Rows, _) => [margin.top + frame.top, margin.bottom + frame.bottom],
            (_, boxproof_style::Direction::Ltr) => [margin.left + frame.left, margin.right + frame.right],
            (_, boxproof_style::Direction::Rtl) => [margin.right + frame.right, margin.left + frame.left],
        };
        let inner = (self.gaps[dimension as usize] - adopted.gap).half();
        [if track == 0 { start } else { inner }, if track + 1 == adopted.count as usize { end } else { inner }]
    }

    /// The adopted tracks, from the start of the subgrid's content box.
    pub(super) fn adopted_tracks(&self, dimension: Dimension) -> Option<Vec<Span<'t>>> {
        let origin = self.insets(dimension, 0)[0];
        let inset = |(index, track): (usize, &Span<'t>)| {
            let [before, after] = self.insets(dimension, index);
            Span { start: track.start + before - origin, end: track.end - after - origin }
        };
        Some(self.adopted[dimension as usize].as_ref()?.tracks.iter().enumerate().map(inset).collect())
    }

    /// The demands of the subgrid's items as its parent sees them, where the subgrid starts at track `first`.
    pub(super) fn pass_up(&self, dimension: Dimension, mut demands: Vec<Demand<'t>>, first: usize) -> Vec<Demand<'t>> {
        let last = self.adopted[dimension as usize].as_ref().map_or(0, |adopted| adopted.count as usize - 1);
        let nothing = |track: usize| Demand {
            tracks: track..track + 1,
            min_content: Real::ZERO,
            max_content: Real::ZERO,
            least: Real::ZERO,
            has_automatic_minimum: false,
        };
        demands.extend([nothing(0), nothing(last)]);
        for demand in &mut demands {
            let extra =
                self.insets(dimension, demand.tracks.start)[0] + self.insets(dimension, demand.tracks.end - 1)[1];
            demand.enlarge(extra);
            demand.tracks = demand.tracks.start + first..demand.tracks.end + first;
        }
        demands
    }
}
