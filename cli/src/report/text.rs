//! The results of `check` for people: failures first, then what is unknown, then advice.

use boxproof_logic::{Level, Named, Options, RuleResult, Verdict, Violation};

use super::Checked;
use super::wording::{count, decimal, ranges};
use crate::output::printable;

/// How many pieces of advice, or of things to review, are spelled out for one rule.
const MOST_SHOWN: usize = 3;

/// The whole report.
pub fn write(checked: &[Checked], options: &Options) -> String {
    let (mut lines, mut all) = (Vec::new(), Vec::new());
    for (page, report) in checked.iter().filter_map(|it| Some((&it.page, it.report.as_ref().ok()?))) {
        let results = &report.results;
        lines.push(page.clone());
        lines.extend(results.iter().flat_map(|result| findings(result, Level::Failure, options)));
        let unknown = |result: &RuleResult| Some(format!("  unknown  {}: {}", result.rule, result.reason.as_ref()?));
        lines.extend(results.iter().filter_map(unknown));
        lines.extend(results.iter().flat_map(|result| findings(result, Level::Advice, options)));
        lines.extend(results.iter().flat_map(reviews));
        for verdict in [Verdict::Proved, Verdict::Passed] {
            let names: Vec<_> = results.iter().filter(|it| it.verdict == verdict).map(|it| it.rule.as_str()).collect();
            lines.extend((!names.is_empty()).then(|| format!("  {verdict:9}{}", names.join(", "))));
        }
        lines.push(String::new());
        all.extend(results);
    }
    if !lines.is_empty() {
        lines.push(summary(&all, options));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn findings(result: &RuleResult, level: Level, options: &Options) -> Vec<String> {
    let all: Vec<_> = result.violations.iter().filter(|violation| violation.level == level).collect();
    let shown = if level == Level::Failure { all.len() } else { all.len().min(MOST_SHOWN) };
    let colon = if result.summary.is_empty() { "" } else { ": " };
    let heading = (!all.is_empty()).then(|| format!("  {level:9}{}{colon}{}", result.rule, result.summary));
    let details = all[..shown].iter().flat_map(|violation| finding(violation, options));
    heading.into_iter().chain(details).chain(more(all.len() - shown)).collect()
}

fn finding(violation: &Violation, options: &Options) -> Vec<String> {
    let mut lines = Vec::new();
    for (culprit, lead) in violation.boxes.iter().zip(std::iter::once("").chain(std::iter::repeat("and "))) {
        let text = culprit.text.as_ref().map_or_else(String::new, |text| format!(" \"{text}\""));
        lines.push(format!("    {lead}{}{text}", name(&culprit.element)));
    }
    let scrollbar = if violation.needs_scrollbar { ", only with a scrollbar" } else { "" };
    lines.extend(ranges(&violation.ranges, options).into_iter().map(|range| format!("      {range}{scrollbar}")));
    let at = violation.at;
    let amount = violation.amount.map(|amount| format!("off by {} {}", decimal(amount), violation.unit));
    let scrollbar = if at.scrollbar > 0 { format!(", scrollbar {} px", at.scrollbar) } else { String::new() };
    let (amount, width, height) = (amount.as_deref().map_or("seen", str::trim_end), at.width, at.height);
    lines.push(format!("      {amount} at {width}×{height} px, font size {}{scrollbar}", at.font_size));
    lines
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

fn name(element: &Named) -> String {
    format!("{} (line {})", element.selector, element.line)
}

fn summary(results: &[&RuleResult], options: &Options) -> String {
    let violations = |level| results.iter().flat_map(|it| &it.violations).filter(|it| it.level == level).count();
    let span =
        |low: f64, high: f64| if low == high { decimal(low) } else { format!("{}–{}", decimal(low), decimal(high)) };
    format!(
        "{}, {} unknown, {} of advice; {} px wide, {} px high, font size {}",
        count(violations(Level::Failure), "failure"),
        results.iter().filter(|result| result.reason.is_some()).count(),
        count(violations(Level::Advice), "piece"),
        span(*options.width.start(), *options.width.end()),
        span(*options.height.start(), *options.height.end()),
        span((*options.font_size.start()).into(), (*options.font_size.end()).into()),
    )
}
