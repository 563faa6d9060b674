//! Lays out one cell at one font size, searches it for every claim, and projects each failure onto the width.

use boxproof_layout::{Arena, MediaCell, Rendering, Window, interval};
use boxproof_solver::{Cond, Cut, Interval, Intervals, Rational, Real, Stats};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::Page;
use super::cells::{Cell, StageId};
use super::project::{Projection, Projector};
use crate::language::program::{ClaimId, Compiled};
use crate::scene::Scene;
use crate::search::{Culprits, Goal, search};

/// Windows that differ only in width, in which some elements fail.
#[derive(Clone)]
pub struct Sighting {
    pub stage: StageId,
    pub font_size: u32,
    pub scrollbar: u32,
    /// The height, and then the value of each variation.
    pub setting: Vec<Rational>,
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

    fn examine_windows(&self, windows: &MediaCell, cell: &Cell) -> Outcome {
        let mut outcome = Outcome::default();
        let applies = |rule: &&Compiled| {
            rule.domain.is_spaced == cell.is_spaced
                && rule.domain.has_font_size(windows.font_size)
                && rule.domain.only_width.is_none_or(|width| windows.width.contains(&i64::from(width).into()))
        };
        let rules: Vec<_> = self.program.rules.iter().filter(applies).collect();
        let undecided =
            |reason: String| rules.iter().flat_map(|rule| rule.claims()).map(move |claim| (claim, reason.clone()));
        if rules.is_empty() {
            return outcome;
        } else if self.limits.poll().is_err() {
            return Outcome { reasons: undecided(self.out_of_time()).collect(), ..outcome };
        }
        let (stage, arena, bump) = (self.plan.stage(cell.stage), Arena::default(), Bump::new());
        let terms = &arena.terms;
        terms.set_fold_with_tables(self.options.tables);
        terms.set_limits(self.limits.clone());
        let (window, vars) = windows.declare(&arena);
        let in_cell = windows.guard(self.document.queries(), terms, window.width, window.height);
        outcome.used_font_size = !in_cell.is_true();
        if in_cell.is_false() {
            return outcome;
        }
        let mut projector = Projector::new(terms, &vars);
        projector.solver.set_limits(self.limits.clone());
        if self.options.record_queries {
            projector.solver.record_queries();
        }
        let renderings = Rendering::with_scrollbars(&stage.tree, &arena, window, &self.options.scrollbars);
        for (when, rendering) in renderings.iter().take_while(|_| terms.interruption().is_none()) {
            if let Err(error) = rendering.check_floats() {
                outcome.reasons.extend(undecided(error.to_string()));
                continue;
            }
            let scene = Scene::new(stage, rendering, &bump, cell.span);
            for rule in &rules {
                let at_width = rule.domain.only_width.map(|width| window.width.equals(Real::whole(width as i32)));
                let occurs = in_cell & *when & at_width.unwrap_or(Cond::TRUE);
                for claim in rule.claims() {
                    self.decide(&scene, (rule, claim), occurs, cell.stage, &mut projector, &mut outcome);
                }
            }
            outcome.used_font_size |= rendering.lengths().used_font_size();
        }
        if terms.interruption().is_some() {
            return Outcome { reasons: undecided(self.out_of_time()).collect(), ..Outcome::default() };
        }
        (outcome.stats, outcome.queries) = (projector.solver.stats(), projector.solver.take_recorded());
        outcome
    }

    /// Adds to the outcome where a claim fails in a rendering, and why it may be undecided.
    fn decide<'t>(
        &self,
        scene: &Scene<'_, 't>,
        (rule, claim): (&Compiled, ClaimId),
        occurs: Cond<'t>,
        stage: StageId,
        projector: &mut Projector<'t>,
        outcome: &mut Outcome,
    ) {
        let goal = match rule.wider && claim == rule.claim {
            _ if !self.options.pruning => Goal::Exhaust,
            true => Goal::Each,
            false => Goal::Cover,
        };
        let found = search(scene, &self.program.claims[claim.0], goal, occurs, &mut projector.solver, &self.limits);
        let mut failures: Vec<_> = found.failures.into_iter().collect();
        failures.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let Window { font_size, scrollbar, .. } = scene.rendering.lengths().window;
        let projected = failures.into_iter().try_for_each(|(culprits, failure)| {
            if let Some(Projection { widths, setting, widths_there }) =
                projector.project(failure.condition & occurs.surely())?
            {
                let sighting = Sighting { stage, font_size, scrollbar, setting, widths: widths_there };
                outcome.hits.push(Hit { claim, culprits, widths, sighting });
            }
            self.limits.poll()
        });
        outcome.reasons.extend(found.interrupted.or(projected.err()).map(|_| (claim, self.out_of_time())));
        outcome.reasons.extend(found.doubt.map(|doubt| (claim, scene.rendering.doubt(doubt).to_string())));
    }

    pub(super) fn out_of_time(&self) -> String {
        format!("the time limit of {} s ran out", self.options.timeout.unwrap_or_default().as_secs_f64())
    }
}
