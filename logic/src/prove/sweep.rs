//! The sweep: examines each whole width by itself. It proves nothing, and is the baseline and the oracle for proofs.

use boxproof_layout::{MediaCell, interval};
use boxproof_solver::{Cut, Interval, Rational};
use rustc_hash::FxHashMap;

use super::Page;
use super::cells::Cell;
use super::examine::Outcome;
use crate::language::program::ClaimId;

impl Page<'_> {
    /// A hit stands for the widths up to the next whole one, so that runs join.
    pub(super) fn sweep(&self, cell: &Cell, font_size: u32) -> Outcome {
        let mut all = Outcome { used_font_size: true, ..Outcome::default() };
        let mut places = FxHashMap::default();
        let range = interval(&self.options.height);
        let mut heights: Vec<_> = [range.start.value(), range.end.value()].into_iter().flatten().collect();
        heights.dedup();
        let point = |value: &Rational| Interval::closed(value.clone(), value.clone());
        let whole =
            (self.options.width.start().ceil() as i64..=self.options.width.end().floor() as i64).map(Rational::from);
        for width in whole.filter(|width| cell.media.width.contains(width)) {
            for &height in heights.iter().filter(|height| cell.media.height.contains(height)) {
                let window = MediaCell { width: point(&width), height: point(height), font_size, ..cell.media.clone() };
                let outcome = self.examine_windows(&window, cell);
                for hit in outcome.hits {
                    let key = (hit.claim, hit.culprits.clone(), hit.sighting.scrollbar, hit.sighting.setting.clone());
                    let index = *places.entry(key).or_insert_with(|| {
                        all.hits.push(hit);
                        all.hits.len() - 1
                    });
                    let hit = &mut all.hits[index];
                    hit.widths.push(Cut::before(width.clone()), Cut::before(&width + Rational::ONE));
                    hit.sighting.widths = hit.widths.clone();
                }
                let is_new = |(claim, _): &(ClaimId, String)| all.reasons.iter().all(|(known, _)| known != claim);
                let reasons: Vec<_> = outcome.reasons.into_iter().filter(is_new).collect();
                all.reasons.extend(reasons);
                all.stats += outcome.stats;
            }
        }
        all
    }
}
