//! The `wider` clause: keeps the runs of failing widths past which, at some height, the same elements are there and pass.

use boxproof_layout::interval;
use boxproof_layout::style::Display;
use boxproof_solver::{Interval, Intervals, Rational};

use super::Page;
use super::cells::{Cell, Spacing};
use super::findings::Finding;

impl Page<'_> {
    /// Cuts a finding down to those runs, and says whether any is left.
    pub(super) fn keep_cured_by_width(&self, finding: &mut Finding) -> bool {
        let (range, Finding { culprits, widths, also_passing, sightings }) = (interval(&self.options.width), finding);
        let has_culprits = |cell: &Cell| {
            let styles = &self.plan.stage(cell.stage).tree.styles;
            culprits.iter().all(|&node| styles.get(node).is_some_and(|style| style.display != Display::None))
        };
        // A media query on the height makes cells side by side, and the elements may fail in only one of them.
        let heights = interval(&self.options.height);
        let is_passing_part = |cell: &&Cell| {
            cell.media.height != heights
                && cell.spacing == Spacing::Own
                && sightings.iter().all(|it| it.stage != cell.stage)
                && has_culprits(cell)
        };
        let passing_parts: Vec<_> = self.plan.cells.iter().filter(is_passing_part).collect();
        for (&font_size, failing) in widths.iter_mut() {
            let parts = passing_parts.iter().filter(|cell| cell.font_sizes.contains(&font_size));
            let passing =
                parts.fold(also_passing[&font_size].clone(), |all, cell| all.union(&cell.media.width.clone().into()));
            // Runs that no whole width parts are one. The wider ones have been decided, and those `kept` are cured.
            let is_cured = |run: &Interval, kept: &[Interval]| {
                let Some(end) = run.end.value() else { return false };
                let floor = Rational::from(end.to_f64() as i64);
                let next = if floor == *end && !run.contains(end) { floor } else { floor + Rational::ONE };
                if failing.contains(&next) {
                    return kept.iter().rev().take_while(|it| it.start.precedes(&next)).any(|it| it.contains(&next));
                }
                range.contains(&next) && self.plan.cells_at(&next, font_size).any(has_culprits)
            };
            let mut kept = Vec::new();
            for run in failing.iter().rev() {
                if is_cured(&run, &kept) {
                    kept.push(run);
                } else if let Some(last) = passing.intersection(&run.clone().into()).iter().next_back() {
                    // A run that fails on and on at one height may end at another, and counts as far as it may.
                    kept.push(Interval { end: last.end, ..run });
                }
            }
            *failing = Intervals::from_iter(kept);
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
