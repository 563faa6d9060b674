//! The `wider` clause: keeps the runs of failing widths just past which the same elements are there and pass.

use boxproof_layout::interval;
use boxproof_layout::style::Display;
use boxproof_solver::{Interval, Intervals, Rational};

use super::Page;
use super::cells::Cell;
use super::findings::Finding;

impl Page<'_> {
    /// Cuts a finding down to those runs, and says whether any is left.
    pub(super) fn keep_cured_by_width(&self, finding: &mut Finding) -> bool {
        let (range, Finding { culprits, widths, sightings }) = (interval(&self.options.width), finding);
        let has_culprits = |cell: &Cell| {
            let styles = &self.plan.stage(cell.stage).tree.styles;
            culprits.iter().all(|&node| styles.get(node).is_some_and(|style| style.display != Display::None))
        };
        for (&font_size, failing) in widths.iter_mut() {
            let is_cured = |run: &Interval| {
                let Some(end) = run.end.value() else { return false };
                let floor = Rational::from(end.to_f64() as i64);
                let next = if floor == *end && !run.contains(end) { floor } else { floor + Rational::ONE };
                range.contains(&next)
                    && !failing.contains(&next)
                    && self.plan.cells_at(&next, font_size).any(has_culprits)
            };
            *failing = failing.iter().filter(is_cured).collect::<Intervals>();
        }
        widths.retain(|_, failing| !failing.is_empty());
        sightings.retain_mut(|sighting| {
            sighting.widths =
                widths.get(&sighting.font_size).map(|kept| sighting.widths.intersection(kept)).unwrap_or_default();
            !sighting.widths.is_empty()
        });
        !widths.is_empty()
    }
}
