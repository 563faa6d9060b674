//! What came of one page, with what the reports need to know once its document is gone.

use std::collections::{BTreeMap, HashMap};

use boxproof_layout::style::NodeId;
use boxproof_logic::{Level, Report, RuleResult, Violation};

use super::excerpt::Strip;
use crate::confirm::Replay;

/// What came of one page.
pub struct Checked {
    /// The page, as the user knows it.
    pub page: String,
    /// The words that tell this check of the page from those with other media features.
    pub variant: String,
    /// Its results, or why it could not be checked.
    pub report: Result<Report, String>,
    /// Files that did not load, and fonts that were substituted.
    pub warnings: Vec<String>,
    /// For each rule, how many findings were ignored or are in the baseline.
    pub suppressed: BTreeMap<String, usize>,
    details: HashMap<(String, Vec<NodeId>), Box<Detail>>,
}

/// More about one finding.
#[derive(Default)]
pub struct Detail {
    /// What it is known by in a baseline, and on other pages.
    pub identity: String,
    /// The part of the page around it, at the witness.
    pub strip: Option<Strip>,
    pub confirmation: Option<Confirmation>,
    /// What a browser has yet to be asked.
    pub replay: Option<Box<Replay>>,
    /// Whether another finding stands for it.
    pub is_merged: bool,
    /// The other rules whose findings it stands for.
    pub parts: Vec<String>,
    /// The lines of the other elements that it stands for.
    pub alike: Vec<u32>,
}

/// What a browser made of a witness.
#[derive(Clone)]
pub enum Confirmation {
    Confirmed,
    /// With how, in words that follow the browser's name.
    Differs(String),
    Untried,
}

fn key(rule: &str, violation: &Violation) -> (String, Vec<NodeId>) {
    (rule.to_owned(), violation.boxes.iter().map(|culprit| culprit.element.node).collect())
}

impl Checked {
    /// A page that could not be checked.
    pub fn failed(page: String, variant: String, error: String) -> Checked {
        Checked {
            page,
            variant,
            report: Err(error),
            warnings: Vec::new(),
            suppressed: BTreeMap::new(),
            details: HashMap::new(),
        }
    }

    /// A page with its report, where `describe` gives the detail of each finding.
    pub fn new(
        page: String,
        variant: String,
        report: Report,
        mut describe: impl FnMut(&Violation) -> Detail,
    ) -> Checked {
        let findings = report.results.iter().flat_map(|result| result.violations.iter().map(|it| (&result.rule, it)));
        let details = findings.map(|(rule, violation)| (key(rule, violation), describe(violation).into())).collect();
        Checked { report: Ok(report), details, ..Checked::failed(page, variant, String::new()) }
    }

    /// The page with its variant.
    pub fn name(&self) -> String {
        format!("{}{}", self.page, self.variant)
    }

    /// The name, the same on every system and with or without `./`.
    pub fn portable_name(&self) -> String {
        self.name().replace(std::path::MAIN_SEPARATOR, "/").trim_start_matches("./").to_owned()
    }

    /// Its results, of which there are none if it could not be checked.
    pub fn results(&self) -> &[RuleResult] {
        self.report.as_ref().map_or(&[], |report| &report.results)
    }

    /// More about one of its findings.
    pub fn detail(&self, result: &RuleResult, violation: &Violation) -> &Detail {
        &self.details[&key(&result.rule, violation)]
    }

    /// Each finding with its detail.
    pub fn findings_mut(&mut self) -> impl Iterator<Item = (&Violation, &mut Detail)> {
        let mut details: HashMap<_, _> = self.details.iter_mut().collect();
        let results = self.report.iter().flat_map(|report| &report.results);
        let findings = results.flat_map(|result| result.violations.iter().map(|it| (key(&result.rule, it), it)));
        findings.filter_map(move |(key, violation)| Some((violation, &mut **details.remove(&key)?)))
    }

    /// Lets the finding of a whole stand for that of its part on the same elements, unless that one weighs more.
    pub fn merge_parts(&mut self, parts: &[(&str, &str)]) {
        let results = self.report.as_ref().map_or(&[][..], |report| &report.results);
        let of = |rule| results.iter().filter(move |result| result.rule == rule).flat_map(|result| &result.violations);
        for &(part, whole) in parts {
            let levels: HashMap<_, _> = of(whole).map(|it| (key(whole, it), it.level)).collect();
            for found in of(part) {
                if levels.get(&key(whole, found)).is_some_and(|&level| level == Level::Failure || level == found.level)
                {
                    self.details.entry(key(part, found)).or_default().is_merged = true;
                    self.details.entry(key(whole, found)).or_default().parts.push(part.to_owned());
                }
            }
        }
    }

    /// Lets the first finding stand for those that the same declarations make fail in the same way.
    pub fn merge_alike(&mut self) {
        for result in self.report.iter().flat_map(|report| &report.results) {
            let mut firsts = HashMap::new();
            for found in result.violations.iter().filter(|it| !it.declarations.is_empty()) {
                let Some(detail) = self.details.get_mut(&key(&result.rule, found)).filter(|it| !it.is_merged) else {
                    continue;
                };
                let causes: Vec<_> = found.declarations.iter().map(|it| (&it.file, it.line, &it.text)).collect();
                let way = (causes, &found.ranges, found.amount.map(f64::to_bits), detail.parts.clone());
                let first = *firsts.entry(way).or_insert(found);
                if !std::ptr::eq(first, found) {
                    detail.is_merged = true;
                    let line = found.boxes.first().map(|culprit| culprit.element.line);
                    self.details.entry(key(&result.rule, first)).or_default().alike.extend(line);
                }
            }
        }
    }

    /// Its findings, but for those that another stands for.
    pub fn findings(&self) -> impl Iterator<Item = (&RuleResult, &Violation)> {
        let all = self.results().iter().flat_map(|result| result.violations.iter().map(move |it| (result, it)));
        all.filter(|(result, violation)| !self.detail(result, violation).is_merged)
    }

    /// Takes out the findings that `accepts` holds of. Their rules stay violated.
    pub fn suppress(&mut self, mut accepts: impl FnMut(&str, &Violation, &Detail) -> bool) {
        for result in self.report.iter_mut().flat_map(|report| &mut report.results) {
            let (rule, before) = (&result.rule, result.violations.len());
            result.violations.retain(|violation| !accepts(rule, violation, &self.details[&key(rule, violation)]));
            if result.violations.len() < before {
                *self.suppressed.entry(rule.clone()).or_default() += before - result.violations.len();
            }
        }
    }
}
