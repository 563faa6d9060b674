//! One page of `check`: loads it, proves the rules, takes out what is accepted, and adds what the report shows.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use boxproof_layout::Document;
use boxproof_layout::style::Selector;
use boxproof_logic::{Level, Report, Rule};

use super::{Arguments, Format, certified};
use crate::baseline::{Baseline, identity};
use crate::config::Config;
use crate::confirm::Witnesses;
use crate::load::{Browser, Page};
use crate::report::{Checked, Confirmation, Detail, svg};

/// How many of a page's failures, and how many of its pieces of advice, get a picture.
const MOST_PICTURES: usize = 20;

/// What is the same for every page.
pub struct Visitor<'a> {
    arguments: &'a Arguments,
    ignores: Vec<(Option<&'a str>, Selector)>,
    pub baseline: Mutex<Baseline>,
    /// Each rule whose findings are shown with another's, and that one.
    parts: Vec<(&'a str, &'a str)>,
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
            parts: rules.iter().filter_map(|rule| Some((rule.name(), whole(rule)?))).collect(),
        })
    }

    pub fn visit(
        &self,
        (page, root): &(Page, Option<PathBuf>),
        (variant, browser): &(String, Browser),
        check: &dyn Fn(&Document) -> Report,
    ) -> Checked {
        let browser = Browser { root: root.clone(), ..browser.clone() };
        let checked = browser.open(page).and_then(|document| {
            let name = || format!("{page}{variant}");
            let mut report =
                certified(check(&document), self.arguments).map_err(anyhow::Error::msg).with_context(name)?;
            let violations = report.results.iter_mut().flat_map(|result| &mut result.violations);
            for source in violations.flat_map(|violation| &mut violation.declarations) {
                source.file = browser.familiar(&source.file).into();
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

    fn illustrate(&self, browser: &Browser, document: &Document, checked: &mut Checked) {
        let (mut drawn, mut witnesses) = (HashMap::new(), Witnesses::new(browser, document));
        for (violation, detail) in checked.findings_mut() {
            let is_failure = violation.level == Level::Failure;
            if self.arguments.confirm && is_failure {
                (detail.confirmation, detail.replay) = (Some(Confirmation::Untried), witnesses.replay(violation));
            }
            if self.arguments.format == Format::Html && !detail.is_merged {
                let nth: usize = *drawn.entry(is_failure).and_modify(|count| *count += 1).or_default();
                detail.picture = (nth < MOST_PICTURES).then(|| svg::sketch(document, violation));
            }
        }
    }
}

/// The rule that a built-in rule's documentation says it is shown with.
fn whole(rule: &Rule) -> Option<&str> {
    let mut lines = rule.file_text().lines();
    lines.find_map(|line| line.strip_prefix("## Shown with: `")?.strip_suffix("`.")).filter(|_| rule.is_default())
}
