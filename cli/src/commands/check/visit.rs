//! One page of `check`: loads it, proves the rules, takes out what is accepted, and adds what the report shows.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Context;
use boxproof_layout::Document;
use boxproof_layout::style::Selector;
use boxproof_logic::{FailingRange, Level, Report, Rule, Violation};
use boxproof_solver::{Limits, certify};
use boxproof_text::Cache;

use super::arguments::{Arguments, DEFAULT_TIMEOUT, Format};
use crate::baseline::{Baseline, identity};
use crate::config::Config;
use crate::confirm::{Opening, Replay};
use crate::load::{Browser, Page};
use crate::report::{Checked, Confirmation, Detail, excerpt};

/// What is the same for every page.
pub struct Visitor<'a> {
    arguments: &'a Arguments,
    ignores: Vec<(Option<&'a str>, Selector)>,
    pub baseline: Mutex<Baseline>,
    /// Each rule whose findings are shown with another's, and that one.
    parts: Vec<(&'a str, &'a str)>,
    /// Pages that are built alike fail in the same ranges, which are kept once.
    ranges: Cache<Arc<[FailingRange]>, Arc<[FailingRange]>>,
}

impl<'a> Visitor<'a> {
    pub fn new(
        arguments: &'a Arguments,
        config: &'a Config,
        rules: &'a [Rule],
        baseline: Baseline,
    ) -> anyhow::Result<Visitor<'a>> {
        let ignores = config.ignore.iter().map(|ignore| {
            let selector = Selector::parse(&ignore.selector).with_context(|| format!("{}: ignore", config.name))?;
            Ok((ignore.rule.as_deref(), selector))
        });
        Ok(Visitor {
            arguments,
            ignores: ignores.collect::<anyhow::Result<_>>()?,
            baseline: Mutex::new(baseline),
            ranges: Cache::default(),
            parts: rules.iter().filter_map(|rule| Some((rule.name(), whole(rule)?))).collect(),
        })
    }

    /// `is_last_act` says that the program ends after this page.
    pub fn visit(
        &self,
        (page, root): &(Page, Option<PathBuf>),
        (variant, browser): &(String, Browser),
        check: &dyn Fn(&Document) -> Report,
        is_last_act: bool,
    ) -> Checked {
        let browser = Browser { root: root.clone(), ..browser.clone() };
        let checked = browser.open(page).and_then(|document| {
            let name = || format!("{page}{variant}");
            let mut report =
                certified(check(&document), self.arguments).map_err(anyhow::Error::msg).with_context(name)?;
            for violation in report.results.iter_mut().flat_map(|result| &mut result.violations) {
                violation.ranges = self.ranges.get_or_make(&violation.ranges, || violation.ranges.clone());
                violation
                    .declarations
                    .iter_mut()
                    .for_each(|source| source.file = browser.familiar(&source.file).into());
            }
            let describe = |violation: &_| Detail { identity: identity(&document.dom, violation), ..Detail::default() };
            let mut checked = Checked::new(page.to_string(), variant.clone(), report, describe);
            checked.warnings = document.warnings();
            // The parser supplies `html`, `head` and `body`.
            if document.dom.elements().len() <= 3 && document.dom.text_content(document.dom.root()).trim().is_empty() {
                checked.warnings.push("the page is empty".to_owned());
            }
            self.accept(&document, &mut checked);
            checked.merge_parts(&self.parts);
            checked.merge_alike();
            self.illustrate(&browser, &document, &mut checked);
            if is_last_act {
                // The system frees its many small parts at once.
                std::mem::forget(document);
            }
            Ok(checked)
        });
        checked.unwrap_or_else(|error| Checked::failed(page.to_string(), variant.clone(), format!("{error:#}")))
    }

    fn accept(&self, document: &Document, checked: &mut Checked) {
        let dom = &document.dom;
        checked.suppress(|rule, violation, _| {
            let around = || violation.boxes.iter().flat_map(|culprit| dom.ancestors(culprit.element.node));
            let mut ignores = self.ignores.iter().filter(|(only, _)| only.is_none_or(|only| only == rule));
            ignores.any(|(_, selector)| around().any(|node| selector.matches(dom, node)))
        });
        let mut baseline = self.baseline.lock().unwrap_or_else(PoisonError::into_inner);
        if self.arguments.update_baseline {
            baseline.record(checked);
        }
        baseline.apply(checked);
    }

    /// Adds pictures and replays. Each witness is laid out once, and only one is held at a time.
    fn illustrate(&self, browser: &Browser, document: &Document, checked: &mut Checked) {
        let is_drawn = |detail: &Detail| self.arguments.format == Format::Html && !detail.is_merged;
        let is_replayed = |violation: &Violation| self.arguments.confirm && violation.level == Level::Failure;
        let mut left: Vec<_> =
            checked.findings_mut().filter(|(it, detail)| is_drawn(detail) || is_replayed(it)).collect();
        while let Some(&(first, _)) = left.first() {
            let (snapshot, opening) = (first.snapshot(document), Opening::of(first, document, browser));
            let mut strips = HashMap::new();
            for (violation, detail) in
                left.extract_if(.., |(it, _)| it.at == first.at && it.variations == first.variations)
            {
                if is_replayed(violation) {
                    detail.confirmation = Some(Confirmation::Untried);
                    detail.replay =
                        opening.clone().map(|opening| Replay::new(opening, document, &snapshot, violation).into());
                }
                if is_drawn(detail) {
                    let top = excerpt::top(violation);
                    detail.strip =
                        Some(strips.entry(top as i64).or_insert_with(|| excerpt::sketch(&snapshot, top)).clone());
                }
            }
        }
    }
}

/// The rule that a built-in rule's documentation says it is shown with.
fn whole(rule: &Rule) -> Option<&str> {
    let mut lines = rule.file_text().lines();
    lines.find_map(|line| line.strip_prefix("## Shown with: `")?.strip_suffix("`.")).filter(|_| rule.is_default())
}

/// The report, if every answer of the solver behind it is confirmed. That gets as much time again as the page had.
fn certified(report: Report, arguments: &Arguments) -> Result<Report, String> {
    if arguments.certify {
        let deadline = Instant::now().checked_add(arguments.timeout.unwrap_or(DEFAULT_TIMEOUT));
        let limits = Limits { deadline, ..Limits::default() };
        let distinct = BTreeSet::from_iter(&report.queries);
        distinct.into_iter().try_for_each(|script| certify(script, &limits)).map_err(|error| error.to_string())?;
    }
    Ok(report)
}
