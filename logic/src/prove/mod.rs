//! Checks a page: cuts the windows into [`cells`], [`examine`]s each, merges the [`findings`], and [`replay`]s a
//! witness of each before it is reported.

mod blame;
mod cells;
mod examine;
mod findings;
mod options;
mod project;
mod replay;
mod runs;
mod sight;
mod span;
mod sweep;
mod vacuity;
mod verdict;
mod wider;
mod witness;

use std::sync::OnceLock;
use std::time::Instant;

use boxproof_layout::Document;
use boxproof_solver::Limits;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::cells::{Cell, Plan};
use self::findings::Evidence;
pub use self::options::{Method, Options, OptionsError};
use crate::language::Program;
use crate::report::Report;
use crate::scene::Subject;

/// Enough for layout and the search to recurse through the deepest page that loads.
const STACK_SIZE: usize = 256 << 20;

/// The rest of a page's time is kept for replaying what was found.
const SEARCH_SHARE: f64 = 0.8;

/// Checks pages against the rules of a program.
pub struct Checker {
    program: Program,
    options: Options,
    threads: ThreadPool,
}

impl Checker {
    /// Starts the threads.
    pub fn new(program: Program, options: Options) -> Result<Checker, OptionsError> {
        options.validate()?;
        let threads = ThreadPoolBuilder::new().num_threads(options.jobs.unwrap_or(0)).stack_size(STACK_SIZE).build()?;
        Ok(Checker { program, options, threads })
    }

    /// What it checks.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Checks one page, on all threads.
    pub fn check(&self, document: &Document) -> Report {
        self.threads.install(|| self.check_page(document, true))
    }

    /// Calls `visit` for each item, in parallel, with a function that checks a page.
    /// Many pages take a thread each, so that none waits for another and few are in memory at once.
    pub fn check_each<I: Sync, T: Send>(
        &self,
        items: &[I],
        visit: impl Fn(&I, &dyn Fn(&Document) -> Report) -> T + Sync,
    ) -> Vec<T> {
        let is_few = items.len() < 2 * self.threads.current_num_threads();
        self.threads.install(|| map(!is_few, items, |item| visit(item, &|document| self.check_page(document, is_few))))
    }

    fn check_page(&self, document: &Document, parallel: bool) -> Report {
        let (program, options) = (&self.program, &self.options);
        let started = Instant::now();
        let limits = |share: f64| Limits {
            deadline: options.timeout.and_then(|timeout| started.checked_add(timeout.mul_f64(share))),
            ..Limits::default()
        };
        let subject = Subject::new(program, document);
        let plan = Plan::new(&subject, options, &limits(SEARCH_SHARE));

        let mut page = Page { program, document, options, plan, limits: limits(SEARCH_SHARE), parallel };
        let mut evidence = Evidence::new(program);
        if let Some(missing) = document.missing_sheets.first() {
            evidence.doubt_everything(missing);
        } else if vacuity::awaits_scripts(&document.dom) {
            evidence.doubt_everything("the page is empty until its scripts run");
        } else if !program.rules.is_empty() {
            let mut gather = || page.gather(&mut evidence);
            match page.plan.cells.first().filter(|_| parallel && self.threads.current_num_threads() > 1) {
                Some(cell) => {
                    _ = rayon::join(gather, || subject.prepare(|| document.cascade(&cell.media.truths.values)))
                }
                None => gather(),
            }
        }
        page.limits = limits(1.0);
        for rule in program.rules.iter().filter(|rule| rule.wider) {
            evidence.retain(rule.claim, |finding| page.keep_cured_by_width(finding));
        }
        let findings: Vec<_> = program.rules.iter().map(|rule| evidence.findings(rule.claim, &document.dom)).collect();
        let confirmed = page.replay(&findings);
        let unvaried = options.variations.iter().filter(|it| it.elements(document).is_empty());
        let unvaried: Vec<_> = unvaried.map(|it| it.selector().to_owned()).collect();
        let results =
            program.rules.iter().zip(confirmed).map(|(rule, it)| page.result(rule, it, &mut evidence, &unvaried));
        let results = results.collect();
        if parallel {
            page.plan.discard();
        }
        Report { results, stats: evidence.stats, queries: evidence.queries }
    }
}

/// Starts on the items in their order, also in parallel.
fn map<I: Sync, T: Send>(parallel: bool, items: &[I], each: impl Fn(&I) -> T + Sync) -> Vec<T> {
    if !parallel {
        return items.iter().map(each).collect();
    }
    let mut results: Vec<_> = items.iter().map(|_| None).collect();
    items.iter().zip(&mut results).par_bridge().for_each(|(item, result)| *result = Some(each(item)));
    results.into_iter().flatten().collect()
}

/// One page while it is checked.
struct Page<'p> {
    program: &'p Program,
    document: &'p Document,
    options: &'p Options,
    plan: Plan<'p>,
    limits: Limits,
    parallel: bool,
}

impl Page<'_> {
    /// Examines each cell at its least font size, and at the others only if the font size made a difference.
    fn gather(&self, evidence: &mut Evidence) {
        let examine = |cell: &Cell, font_size, may_share| match self.options.method {
            Method::Prove => self.examine(cell, font_size, may_share),
            Method::Sweep => self.sweep(cell, font_size),
        };

        for cells in self.plan.joined.chunk_by(|a, b| a.spacing == b.spacing) {
            let firsts: Vec<_> = cells.iter().map(|_| OnceLock::new()).collect();
            let first =
                |index: usize| firsts[index].get_or_init(|| examine(&cells[index], cells[index].font_sizes[0], true));
            let others = cells.iter().enumerate();
            let others = others.flat_map(|(index, cell)| cell.font_sizes[1..].iter().map(move |&it| (index, Some(it))));
            // The least font sizes come first, since they find most if time runs out.
            let jobs: Vec<_> = (0..cells.len()).map(|index| (index, None)).chain(others).collect();
            let rest = map(self.parallel, &jobs, |&(index, font_size)| {
                let first = first(index);
                let font_size = font_size.filter(|_| first.used_font_size)?;
                Some((examine(&cells[index], font_size, first.is_shared), font_size))
            });
            for (cell, outcome) in cells.iter().zip(firsts.into_iter().filter_map(OnceLock::into_inner)) {
                let done = if outcome.used_font_size { &cell.font_sizes[..1] } else { &cell.font_sizes };
                evidence.add(outcome, done);
            }
            rest.into_iter().flatten().for_each(|(outcome, font_size)| evidence.add(outcome, &[font_size]));
        }
    }
}
