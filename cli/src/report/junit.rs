//! The results of `check` as JUnit XML: a suite for each page, with a case for each rule.

use boxproof_logic::{Level, Options, RuleResult, Verdict};

use super::{Checked, wording};
use crate::output::escaped;

/// The XML text, a page at a time.
pub fn write(checked: &[Checked], options: &Options) -> impl Iterator<Item = String> {
    let head = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"boxproof\">\n".to_owned();
    std::iter::once(head).chain(checked.iter().map(|page| suite(page, options))).chain(["</testsuites>\n".to_owned()])
}

fn fails(result: &RuleResult) -> bool {
    result.violations.iter().any(|violation| violation.level == Level::Failure)
}

fn suite(page: &Checked, options: &Options) -> String {
    let (name, results) = (escaped(&page.name()), page.results());
    let case = |rule: &str, body: String| {
        format!("<testcase classname=\"{name}\" name=\"{}\">{body}</testcase>\n", escaped(rule))
    };
    let cases = match &page.report {
        Ok(_) => results.iter().map(|result| case(&result.rule, outcome(page, result, options))).collect(),
        Err(error) => case("load", format!("<error message=\"{}\"/>", escaped(error))),
    };
    let errors = usize::from(page.report.is_err());
    format!(
        "<testsuite name=\"{name}\" tests=\"{}\" failures=\"{}\" errors=\"{errors}\" skipped=\"{}\">\n{cases}</testsuite>\n",
        results.len() + errors,
        results.iter().filter(|result| fails(result)).count(),
        results
            .iter()
            .filter(|result| !fails(result) && (result.reason.is_some() || result.verdict == Verdict::Skipped))
            .count(),
    )
}

fn outcome(page: &Checked, result: &RuleResult, options: &Options) -> String {
    let messages = |level| {
        let findings = result.violations.iter().filter(move |violation| violation.level == level);
        findings.map(|violation| wording::message(page, result, violation, options))
    };
    let lines = |all: Vec<String>| all.join("\n\n").lines().map(escaped).collect::<Vec<_>>().join("\n");
    let verdict = match &result.reason {
        _ if fails(result) => format!(
            "<failure message=\"{}\">{}</failure>",
            escaped(&result.summary),
            lines(messages(Level::Failure).collect())
        ),
        Some(reason) => format!("<skipped message=\"{}\"/>", escaped(reason)),
        None if result.verdict == Verdict::Skipped => "<skipped/>".to_owned(),
        None => String::new(),
    };
    let advice = messages(Level::Advice).map(|message| format!("advice: {message}"));
    let notes =
        lines(advice.chain(result.review.iter().map(|it| format!("review: {}", wording::review(it)))).collect());
    if notes.is_empty() { verdict } else { format!("{verdict}<system-out>{notes}</system-out>") }
}
