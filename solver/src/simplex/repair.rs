//! The feasibility check: pivots until every basic variable is within its bounds, or a row shows that none can be.

use super::tableau::Entry;
use super::{Side, Simplex, Unknown};
use crate::Leaving;
use crate::limits::{Context, Interrupted};
use crate::sat::{Inference, Lit};

/// Pivots between looks at the clock.
const POLL_INTERVAL: u64 = 16;

impl Simplex {
    /// Returns false if the bounds are infeasible, with a Farkas explanation in `conflict`.
    pub(super) fn repair(&mut self, conflict: &mut Vec<Lit>, cx: &mut Context) -> Result<bool, Interrupted> {
        let bland_from = cx.stats.pivots + u64::from(cx.options.bland_after);
        let first_from = cx.stats.pivots + u64::from(cx.options.first_after);
        loop {
            let bland = cx.stats.pivots >= bland_from;
            let Some((basic, side)) = self.choose_leaving(if bland || cx.stats.pivots >= first_from {
                Leaving::First
            } else {
                cx.options.leaving
            }) else {
                return Ok(true);
            };
            self.wake(basic, cx.options.drop_fixed);
            let violated = self.bounds.get(basic, side).expect("the bound is violated");
            let entries = &self.tableau.row_of(basic).expect("only basic variables violate bounds").entries;
            // The bound of an entry that stops it from moving the basic variable back.
            let obstacle = |entry: &Entry| {
                let bound = self.bounds.get(entry.unknown, side.opposite().through(&entry.coefficient));
                bound.filter(|bound| bound.limit == *self.value(entry.unknown))
            };
            let movable = entries.iter().filter(|entry| obstacle(entry).is_none());
            let Some(entering) =
                movable.min_by_key(|entry| (if bland { 0 } else { self.fill_in(entry.unknown) }, entry.unknown))
            else {
                conflict.extend(entries.iter().filter_map(obstacle).chain([violated]).map(|bound| bound.cause));
                if let Some(log) = &mut cx.log {
                    let weights = entries.iter().map(|entry| entry.coefficient.abs()).chain([crate::Rational::ONE]);
                    log.push(Inference::Farkas(conflict.iter().copied().zip(weights).collect()));
                }
                if cx.options.lazy_rows && self.definitions.is_slack(basic) {
                    self.lull(basic);
                }
                return Ok(false);
            };
            let step = violated.limit.minus(self.value(basic)).scaled(&entering.coefficient.recip());
            let entering = entering.unknown;
            self.shift(entering, &step);
            self.tableau.pivot(basic, entering, cx.options.drop_fixed && self.is_fixed(basic));
            if cx.options.lazy_rows && self.definitions.is_slack(entering) {
                self.lull(entering);
            } else if !cx.options.lazy_rows && cx.options.drop_free && self.ladders[entering.index()].is_empty() {
                self.retire(entering);
            }
            cx.stats.pivots += 1;
            if cx.stats.pivots.is_multiple_of(POLL_INTERVAL) {
                cx.poll(|| self.tableau.footprint())?;
            }
        }
    }

    /// How many rows a pivot on `unknown` would rewrite.
    fn fill_in(&self, unknown: Unknown) -> usize {
        self.tableau.column(unknown).len()
    }

    fn violated_side(&self, unknown: Unknown) -> Option<Side> {
        [Side::Lower, Side::Upper].into_iter().find(|&side| {
            self.bounds.get(unknown, side).is_some_and(|bound| side.exceeds(self.value(unknown), &bound.limit))
        })
    }

    fn choose_leaving(&mut self, rule: Leaving) -> Option<(Unknown, Side)> {
        let mut suspects = std::mem::take(&mut self.suspects);
        suspects.retain(|unknown| self.violated_side(unknown).is_some());
        self.suspects = suspects;
        let excess = |unknown| {
            let bound = self.violated_side(unknown).and_then(|side| self.bounds.get(unknown, side));
            bound.map(|bound| (self.value(unknown).real.to_f64() - bound.limit.real.to_f64()).abs().to_bits())
        };
        let suspects = self.suspects.iter();
        let leaving = match rule {
            Leaving::First => suspects.min(),
            Leaving::Shortest => suspects.min_by_key(|&unknown| (self.row_length(unknown), unknown)),
            Leaving::Furthest => suspects.max_by_key(|&unknown| (excess(unknown), unknown)),
        }?;
        Some((leaving, self.violated_side(leaving)?))
    }
}
