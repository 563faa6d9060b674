//! Lays out one cell at one font size, searches it for every claim, and projects each failure onto the width.

use boxproof_layout::{Arena, MediaCell, Rendering, Window};
use boxproof_solver::{Cond, Cut, Interrupted, Interval, Intervals, Rational, Scope, Solver, Stats, Var};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::Page;
use super::cells::{Cell, StageId, interval};
use crate::language::program::ClaimId;
use crate::scene::Scene;
use crate::search::{Culprits, Goal, search};

/// The height of a witness, where any will do.
const USUAL_HEIGHT: i64 = 800;

/// Windows of one height in which some elements fail.
#[derive(Clone)]
pub struct Sighting {
    pub stage: StageId,
    pub font_size: u32,
    pub scrollbar: u32,
    pub height: Rational,
    pub widths: Intervals,
}

/// Where some elements fail in one rendering.
pub struct Hit {
    pub claim: ClaimId,
    pub culprits: Culprits,
    /// The widths at which they do at some height.
    pub widths: Intervals,
    pub sighting: Sighting,
}

/// What one cell gave at one font size.
#[derive(Default)]
pub struct Outcome {
    pub hits: Vec<Hit>,
    /// The claims that are undecided, each with why.
    pub reasons: Vec<(ClaimId, String)>,
    /// If not, the outcome is the same at every font size.
    pub used_font_size: bool,
    pub stats: Stats,
    pub queries: Vec<String>,
}

impl Page<'_> {
    pub(super) fn examine(&self, cell: &Cell, font_size: u32) -> Outcome {
        self.examine_windows(&MediaCell { font_size, ..cell.media.clone() }, cell)
    }

    /// Examines each whole width by itself. A hit stands for the widths up to the next whole one, so that runs join.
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
                let window = MediaCell {
                    width: point(&width),
                    height: point(height),
                    font_size,
                    truths: cell.media.truths.clone(),
                };
                let outcome = self.examine_windows(&window, cell);
                for hit in outcome.hits {
                    let key = (hit.claim, hit.culprits.clone(), hit.sighting.scrollbar, height);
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

    fn examine_windows(&self, cell: &MediaCell, &Cell { stage: stage_id, span, .. }: &Cell) -> Outcome {
        let mut outcome = Outcome::default();
        let running = self.program.rules.iter().filter(|rule| cell.font_size <= rule.largest_font_size);
        let claims: Vec<_> =
            running.flat_map(|rule| std::iter::once(rule.claim).chain(rule.review.as_ref().map(|it| it.0))).collect();
        if self.limits.poll().is_err() {
            outcome.reasons.extend(claims.iter().map(|&claim| (claim, self.out_of_time())));
            return outcome;
        }
        let (stage, arena, bump) = (self.plan.stage(stage_id), Arena::default(), Bump::new());
        let terms = &arena.terms;
        terms.set_fold_with_tables(self.options.tables);
        let (width, height) =
            (terms.declare("width", cell.width.clone()), terms.declare("height", cell.height.clone()));
        let window =
            Window { width: terms.var(width), height: terms.var(height), font_size: cell.font_size, scrollbar: 0 };
        let in_cell = cell.guard(self.document.queries(), terms, window.width, window.height);
        outcome.used_font_size = !in_cell.is_true();
        if in_cell.is_false() {
            return outcome;
        }
        let mut projector = Projector { solver: Solver::new(terms), width, height, heights: &cell.height };
        projector.solver.set_limits(self.limits.clone());
        if self.options.record_queries {
            projector.solver.record_queries();
        }
        let goal = |claim| match self.program.rules.iter().any(|rule| rule.claim == claim && rule.wider) {
            _ if !self.options.pruning => Goal::Exhaust,
            true => Goal::Each,
            false => Goal::Cover,
        };
        for (when, rendering) in Rendering::with_scrollbars(&stage.tree, &arena, window, &self.options.scrollbars) {
            if let Err(error) = rendering.check_floats() {
                outcome.reasons.extend(claims.iter().map(|&claim| (claim, error.to_string())));
                continue;
            }
            let (scene, occurs) = (Scene::new(stage, &rendering, &bump, span), in_cell & when);
            let scrollbar = rendering.lengths().window.scrollbar;
            for &claim in &claims {
                let found = search(
                    &scene,
                    &self.program.claims[claim.0],
                    goal(claim),
                    occurs,
                    &mut projector.solver,
                    &self.limits,
                );
                let mut failures: Vec<_> = found.failures.into_iter().collect();
                failures.sort_unstable_by(|a, b| a.0.cmp(&b.0));
                let projected = failures.into_iter().try_for_each(|(culprits, failure)| {
                    let Some((widths, height, at_height)) = projector.project(failure.condition, occurs.surely())?
                    else {
                        return Ok(());
                    };
                    let sighting =
                        Sighting { stage: stage_id, font_size: cell.font_size, scrollbar, height, widths: at_height };
                    outcome.hits.push(Hit { claim, culprits, widths, sighting });
                    self.limits.poll()
                });
                outcome.reasons.extend(found.interrupted.or(projected.err()).map(|_| (claim, self.out_of_time())));
                outcome.reasons.extend(found.doubt.map(|doubt| (claim, rendering.doubt(doubt).to_string())));
            }
            outcome.used_font_size |= rendering.lengths().used_font_size();
        }
        (outcome.stats, outcome.queries) = (projector.solver.stats(), projector.solver.take_recorded());
        outcome
    }

    pub(super) fn out_of_time(&self) -> String {
        format!("the time limit of {} s ran out", self.options.timeout.unwrap_or_default().as_secs_f64())
    }
}

struct Projector<'a, 't> {
    solver: Solver<'t>,
    width: Var,
    height: Var,
    heights: &'a Interval,
}

impl<'t> Projector<'_, 't> {
    /// The widths at which both conditions hold at some height; and a good height for a witness, with its widths.
    fn project(
        &mut self,
        failing: Cond<'t>,
        occurs: Cond<'t>,
    ) -> Result<Option<(Intervals, Rational, Intervals)>, Interrupted> {
        let condition = failing & occurs;
        let widths = self.solver.project(condition, self.width)?;
        if widths.is_empty() {
            return Ok(None);
        }
        let usual = Some(Rational::from(USUAL_HEIGHT)).filter(|usual| self.heights.contains(usual));
        let usual = usual.unwrap_or_else(|| self.heights.centre());
        if condition.scope().join(Scope::One(self.width)) != Scope::Many {
            return Ok(Some((widths.clone(), usual, widths)));
        }
        // A failure that only a scrollbar brings about is likeliest in the lowest window.
        for height in [usual, self.heights.sample()] {
            let there = self.solver.project(condition.given(self.height, height.clone()), self.width)?;
            if there.iter().any(|run| run.centre().is_integer()) {
                return Ok(Some((widths, height, there)));
            }
        }
        let width = super::witness::longest(widths.iter()).map(|run| run.centre()).unwrap_or_default();
        let heights = self.solver.project(condition.given(self.width, width), self.height)?;
        let height = super::witness::longest(heights.iter()).map(|run| run.centre()).unwrap_or_default();
        let there = self.solver.project(condition.given(self.height, height.clone()), self.width)?;
        Ok(Some((widths, height, there)))
    }
}
