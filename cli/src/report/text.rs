//! The results of `check` for people: failures first, then what is unknown, then advice.

use boxproof_logic::{Level, Options, RuleResult, Verdict};

use super::Checked;
use super::shared::{Finding, distinct};
use super::wording::{count, elements, explanation, name, summary};
use crate::output::printable;

/// How many pieces of advice, or of things to review, are spelled out for one rule.
const MOST_SHOWN: usize = 3;

/// The whole report, a line at a time.
pub fn write(checked: &[Checked], options: &Options) -> impl Iterator<Item = String> {
    let all = distinct(checked);
    let summary = checked.iter().any(|page| page.report.is_ok()).then(|| summary(checked, &all, options));
    let pages = checked.iter().zip(all).filter(|(page, _)| page.report.is_ok());
    pages.flat_map(|(page, own)| lines(page, &own, options)).chain(summary).map(|line| printable(&line) + "\n")
}

fn lines(page: &Checked, own: &[Finding], options: &Options) -> Vec<String> {
    let mut lines = Vec::new();
    let results = page.results();
    let of_level = |level| results.iter().flat_map(move |result| findings(page, own, result, level, options));
    lines.push(page.name());
    lines.extend(of_level(Level::Failure));
    let unknown = |result: &RuleResult| Some(format!("  unknown  {}: {}", result.rule, result.reason.as_ref()?));
    lines.extend(results.iter().filter_map(unknown));
    lines.extend(of_level(Level::Advice));
    lines.extend(results.iter().flat_map(reviews));
    let repeated = page.findings().count() - own.len();
    lines.extend((repeated > 0).then(|| format!("  shared   {} shown above", count(repeated, "finding"))));
    let accepted = |(rule, &number)| format!("  accepted {rule}: {}", count(number, "finding"));
    lines.extend(page.suppressed.iter().map(accepted));
    for verdict in [Verdict::Proved, Verdict::Passed, Verdict::Skipped] {
        let names: Vec<_> = results.iter().filter(|it| it.verdict == verdict).map(|it| it.rule.as_str()).collect();
        lines.extend((!names.is_empty()).then(|| format!("  {verdict:9}{}", names.join(", "))));
    }
    lines.push(String::new());
    lines
}

fn findings(page: &Checked, own: &[Finding], result: &RuleResult, level: Level, options: &Options) -> Vec<String> {
    let all: Vec<_> = own.iter().filter(|it| it.result.rule == result.rule && it.violation.level == level).collect();
    let shown = if level == Level::Failure { all.len() } else { all.len().min(MOST_SHOWN) };
    let colon = if result.summary.is_empty() { "" } else { ": " };
    let heading = (!all.is_empty()).then(|| format!("  {level:9}{}{colon}{}", result.rule, result.summary));
    let details = all[..shown].iter().flat_map(|finding| {
        let why = explanation(finding.violation, page.detail(result, finding.violation), &finding.elsewhere, options);
        let what = elements(finding.violation).into_iter().map(|line| format!("    {line}"));
        what.chain(why.into_iter().map(|line| format!("      {line}")))
    });
    heading.into_iter().chain(details).chain(more(all.len() - shown)).collect()
}

fn reviews(result: &RuleResult) -> Vec<String> {
    let heading = result.review.first().map(|first| format!("  review   {}: {}", result.rule, first.reason));
    let shown = result.review.iter().take(MOST_SHOWN);
    let details =
        shown.map(|review| format!("    {}", review.elements.iter().map(name).collect::<Vec<_>>().join(" and ")));
    heading.into_iter().chain(details).chain(more(result.review.len().saturating_sub(MOST_SHOWN))).collect()
}

fn more(left: usize) -> Option<String> {
    (left > 0).then(|| format!("    and {left} more, which --format json lists"))
}
