//! Lays out one cell at one font size, searches it for every claim, and projects each failure onto the width.

use boxproof_layout::style::Query;
use boxproof_layout::{Arena, MediaCell, Rendering, Window};
use boxproof_solver::{Cond, Cut, Interval, Intervals, Rational, Real, Stats};
use smallvec::SmallVec;

use super::Page;
use super::cells::{Cell, Spacing, StageId};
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
    /// Those of them at which they pass at another height. Only a rule with `wider` asks.
    pub also_passing: Intervals,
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
    /// Whether one rendering served every scrollbar.
    pub is_shared: bool,
    pub stats: Stats,
    pub queries: Vec<String>,
}

/// Windows that a rendering stands for.
#[derive(Clone, Copy)]
struct Occurrence<'t> {
    when: Cond<'t>,
    scrollbar: u32,
    /// How much wider they are than the window that was laid out.
    shift: u32,
}

/// One cell at one font size while it is examined.
struct Examination<'a, 'p, 't> {
    page: &'a Page<'p>,
    cell: &'a Cell,
    rules: Vec<&'a Compiled>,
    arena: &'t Arena,
    window: Window<'t>,
    projector: Projector<'t>,
    outcome: Outcome,
}

impl Page<'_> {
    /// Most pages cannot tell a scrollbar from a narrower window, and one rendering then serves every scrollbar.
    /// That is tried if `may_share`.
    pub(super) fn examine(&self, cell: &Cell, font_size: u32, may_share: bool) -> Outcome {
        let windows = MediaCell { font_size, ..cell.media.clone() };
        let may_share = may_share && self.options.scrollbars.len() > 1 && cell.parts.is_empty();
        let shared = may_share.then(|| self.examine_shared(&windows, cell));
        shared.flatten().unwrap_or_else(|| self.examine_windows(&windows, cell))
    }

    pub(super) fn examine_windows(&self, windows: &MediaCell, cell: &Cell) -> Outcome {
        let arena = Arena::default();
        let mut examination = Examination::new(self, cell, windows, windows, &arena);
        let Window { width, height, .. } = examination.window;
        let in_cell = windows.guard(self.document.queries(), &arena.terms, width, height);
        examination.outcome.used_font_size = !in_cell.is_true();
        if !in_cell.is_false() && examination.is_wanted() {
            let tree = &self.plan.stage(cell.stage).tree;
            for (when, rendering) in
                Rendering::with_scrollbars(tree, &arena, examination.window, &self.options.scrollbars)
            {
                let scrollbar = rendering.lengths().window.scrollbar;
                examination.search(&rendering, &[Occurrence { when: in_cell & when, scrollbar, shift: 0 }]);
            }
        }
        examination.finish()
    }

    /// Lays out every width that a scrollbar may leave. It fails if anything read the width of the whole window, or
    /// if only some of the windows get a scrollbar.
    fn examine_shared(&self, windows: &MediaCell, cell: &Cell) -> Option<Outcome> {
        let widest = Rational::from(i64::from(*self.options.scrollbars.iter().max()?));
        let start = Cut::before(windows.width.start.value()? - widest);
        let queries = self.document.queries();
        if start.value()?.is_negative()
            || queries.iter().any(|query| matches!(query, Query::Container(..)))
            || !self.is_box(windows)
        {
            return None;
        }
        let (arena, left) =
            (Arena::default(), MediaCell { width: Interval { start, ..windows.width.clone() }, ..windows.clone() });
        let mut examination = Examination::new(self, cell, windows, &left, &arena);
        if examination.is_wanted() {
            let rendering = Rendering::new(&self.plan.stage(cell.stage).tree, &arena, examination.window);
            let is_needed =
                rendering.needs_scrollbar().as_constant().filter(|_| !rendering.lengths().used_whole_width())?;
            let occurrence = |&scrollbar: &u32| {
                let when = arena.terms.within(examination.window.width + Real::whole(scrollbar as i32), &windows.width);
                Occurrence { when, scrollbar, shift: scrollbar }
            };
            let occurrences: Vec<_> =
                if is_needed { &self.options.scrollbars[..] } else { &[0] }.iter().map(occurrence).collect();
            if examination.search(&rendering, &occurrences) {
                return None;
            }
        }
        Some(Outcome { is_shared: true, ..examination.finish() })
    }

    /// Whether the media queries come out as the cell has them in all of its box.
    fn is_box(&self, windows: &MediaCell) -> bool {
        let arena = Arena::default();
        let (Window { width, height, .. }, _) = windows.declare(&arena);
        windows.guard(self.document.queries(), &arena.terms, width, height).is_true()
    }

    pub(super) fn out_of_time(&self) -> String {
        format!("the time limit of {} s ran out", self.options.timeout.unwrap_or_default().as_secs_f64())
    }
}

impl<'a, 'p, 't> Examination<'a, 'p, 't> {
    /// It is about `windows`, and lays out `laid_out`.
    fn new(page: &'a Page<'p>, cell: &'a Cell, windows: &MediaCell, laid_out: &MediaCell, arena: &'t Arena) -> Self {
        let applies = |rule: &&Compiled| {
            rule.domain.is_spaced == (cell.spacing != Spacing::Own)
                && rule.domain.has_font_size(windows.font_size)
                && rule.domain.only_width.is_none_or(|width| windows.width.contains(&i64::from(width).into()))
        };
        arena.terms.set_fold_with_tables(page.options.tables);
        arena.terms.set_limits(page.limits.clone());
        let (window, vars) = laid_out.declare(arena);
        let mut projector = Projector::new(&arena.terms, &vars);
        projector.solver.set_limits(page.limits.clone());
        if page.options.record_queries {
            projector.solver.record_queries();
        }
        let rules = page.program.rules.iter().filter(applies).collect();
        Examination { page, cell, rules, arena, window, projector, outcome: Outcome::default() }
    }

    /// Whether there is anything to do, and time to do it.
    fn is_wanted(&mut self) -> bool {
        let is_late = self.page.limits.poll().is_err();
        if is_late {
            self.give_up(&self.page.out_of_time());
        }
        !is_late && !self.rules.is_empty()
    }

    fn give_up(&mut self, reason: &str) {
        let claims = self.rules.iter().flat_map(|rule| rule.claims());
        self.outcome.reasons.extend(claims.map(|claim| (claim, reason.to_owned())));
    }

    /// Searches a rendering for every claim, and says whether the width of the whole window was read.
    fn search(&mut self, rendering: &Rendering<'t>, occurrences: &[Occurrence<'t>]) -> bool {
        if self.arena.terms.interruption().is_some() {
            return false;
        } else if let Err(error) = rendering.check_floats() {
            self.give_up(&error.to_string());
            return false;
        }
        let scene = Scene::new(self.page.plan.stage(self.cell.stage), rendering, self.arena.memory(), self.span());
        for rule in self.rules.clone() {
            let in_domain = |it: &Occurrence<'t>| {
                let is_at =
                    |width: u32| (self.window.width + Real::whole(it.shift as i32)).equals(Real::whole(width as i32));
                Occurrence { when: it.when & rule.domain.only_width.map_or(Cond::TRUE, is_at), ..*it }
            };
            let occurrences: SmallVec<[_; 2]> = occurrences.iter().map(in_domain).collect();
            rule.claims().for_each(|claim| self.decide(&scene, rule, claim, &occurrences));
        }
        self.outcome.used_font_size |= rendering.lengths().used_font_size();
        rendering.lengths().used_whole_width() || scene.read_whole_width.get()
    }

    /// For how many whole widths the styles stay as they are.
    fn span(&self) -> Real<'t> {
        let (terms, parts) = (&self.arena.terms, self.page.plan.parts(self.cell));
        if parts.is_empty() || !self.page.program.reads_span {
            return Real::whole(self.cell.span);
        }
        terms.select(parts.iter().map(|it| (terms.within(self.window.width, &it.media.width), Real::whole(it.span))))
    }

    /// Adds to the outcome where a claim fails in a rendering, and why it may be undecided.
    fn decide(&mut self, scene: &Scene<'_, 't>, rule: &Compiled, claim: ClaimId, occurrences: &[Occurrence<'t>]) {
        let Examination { page, cell, window, projector, outcome, .. } = self;
        let needs_cure = rule.wider && claim == rule.claim;
        let goal = match needs_cure {
            _ if !page.options.pruning => Goal::Exhaust,
            true => Goal::Each,
            false => Goal::Cover,
        };
        let occurs = Cond::any(occurrences.iter().map(|it| it.when));
        let found = search(scene, &page.program.claims[claim.0], goal, occurs, &mut projector.solver, &page.limits);
        let mut failures: Vec<_> = found.failures.into_iter().collect();
        failures.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut each = failures.iter().flat_map(|failure| occurrences.iter().map(move |it| (failure, it)));
        let projected = each.try_for_each(|((culprits, failure), &Occurrence { when, scrollbar, shift })| {
            if let Some(Projection { widths, setting, widths_there }) =
                projector.project(failure.condition & when.surely())?
            {
                let mut passing = Intervals::default();
                if needs_cure && projector.depends_on_setting(failure.condition) {
                    passing = projector.widths(!failure.condition & when.surely())?.intersection(&widths);
                }
                let [widths, also_passing, there] =
                    [widths, passing, widths_there].map(|it| it.shifted(&i64::from(shift).into()));
                let sighting =
                    Sighting { stage: cell.stage, font_size: window.font_size, scrollbar, setting, widths: there };
                outcome.hits.push(Hit { claim, culprits: culprits.clone(), widths, also_passing, sighting });
            }
            page.limits.poll()
        });
        outcome.reasons.extend(found.interrupted.or(projected.err()).map(|_| (claim, page.out_of_time())));
        outcome.reasons.extend(found.doubt.map(|doubt| (claim, scene.rendering.doubt(doubt).to_string())));
        outcome.reasons.extend(scene.stage.guess_behind(&page.program.claims[claim.0]).map(|it| (claim, it.reason())));
    }

    fn finish(mut self) -> Outcome {
        if self.arena.terms.interruption().is_some() {
            self.outcome = Outcome::default();
            self.give_up(&self.page.out_of_time());
        }
        Outcome { stats: self.projector.solver.stats(), queries: self.projector.solver.take_recorded(), ..self.outcome }
    }
}
