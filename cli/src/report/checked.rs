//! What came of one page, with what the reports need to know once its document is gone.

use std::collections::{BTreeMap, HashMap};

use boxproof_layout::style::NodeId;
use boxproof_logic::{Report, RuleResult, Violation};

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
    details: HashMap<(String, Vec<NodeId>), Detail>,
}

/// More about one finding.
#[derive(Default)]
pub struct Detail {
    /// What it is known by in a baseline, and on other pages.
    pub identity: String,
    /// The page at the witness, as SVG.
    pub picture: Option<String>,
    pub confirmation: Option<Confirmation>,
}

/// What a browser made of a witness.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confirmation {
    Confirmed,
    Differs,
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
        let details = findings.map(|(rule, violation)| (key(rule, violation), describe(violation))).collect();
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

    /// Calls `change` with each finding and its detail.
    pub fn amend<E>(&mut self, mut change: impl FnMut(&Violation, &mut Detail) -> Result<(), E>) -> Result<(), E> {
        for result in self.report.iter().flat_map(|report| &report.results) {
            for violation in &result.violations {
                change(violation, self.details.entry(key(&result.rule, violation)).or_default())?;
            }
        }
        Ok(())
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
