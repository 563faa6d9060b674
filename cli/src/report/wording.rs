//! Numbers, failing ranges and findings in words.

use std::collections::BTreeSet;

use boxproof_layout::style::Variation;
use boxproof_logic::{Culprit, FailingRange, Level, Named, Options, Review, RuleResult, Violation};

use super::shared::Finding;
use super::{Checked, Confirmation, Detail};
use crate::output::printable;

/// How many runs of widths, and how many groups of font sizes, are spelled out.
const MOST_LISTED: usize = 3;

/// A number to two decimals at most.
pub fn decimal(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

fn span(low: f64, high: f64) -> String {
    let [low, high] = [low, high].map(decimal);
    if low == high { low } else { format!("{low}–{high}") }
}

/// Such as ", .price:text 100–160%".
fn variations(all: &[Variation]) -> String {
    let one = |it: &Variation| format!(", {it} {}{}", span(*it.range.start(), *it.range.end()), it.varied.unit());
    all.iter().map(one).collect()
}

/// "1 failure" or "2 failures".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lines such as "768–792 px wide, at any font size". Font sizes in a row with the same widths share a line.
pub fn ranges(ranges: &[FailingRange], options: &Options) -> Vec<String> {
    let mut groups: Vec<(u32, u32, String)> = Vec::new();
    for runs in ranges.chunk_by(|a, b| a.font_size == b.font_size) {
        let (font_size, words) = (runs[0].font_size, widths(runs, options));
        match groups.last_mut() {
            Some((_, last, same)) if *last + 1 == font_size && *same == words => *last = font_size,
            _ => groups.push((font_size, font_size, words)),
        }
    }
    let line = |(first, last, words): &(u32, u32, String)| match last - first {
        0 => format!("{words}, at font size {first}"),
        _ if (*first..=*last) == options.font_size => format!("{words}, at any font size"),
        _ => format!("{words}, at font sizes {first}–{last}"),
    };
    match &groups[..] {
        [first, between @ .., last] if groups.len() > MOST_LISTED => {
            let (from, to) = (between[0].0, between[between.len() - 1].1);
            vec![line(first), format!("other widths, at font sizes between {from} and {to}"), line(last)]
        }
        all => all.iter().map(line).collect(),
    }
}

fn widths(runs: &[FailingRange], options: &Options) -> String {
    let (low, high) = (runs[0].ends()[0], runs[runs.len() - 1].ends()[1]);
    match runs.len() {
        1 if low < high && (low..=high) == options.width => "any width".to_owned(),
        ..=MOST_LISTED => format!(
            "{} px wide",
            runs.iter().map(|run| span(run.ends()[0], run.ends()[1])).collect::<Vec<_>>().join(", ")
        ),
        many => format!("{many} ranges within {} px wide", span(low, high)),
    }
}

/// An element by its selector and its line.
pub fn name(element: &Named) -> String {
    format!("{} (line {})", element.selector, element.line)
}

/// A line for each box of a finding.
pub fn elements(violation: &Violation) -> Vec<String> {
    let line = |(index, culprit): (usize, &Culprit)| {
        let text = culprit.text.as_ref().map_or_else(String::new, |text| format!(" \"{text}\""));
        format!("{}{}{text}", if index == 0 { "" } else { "and " }, name(&culprit.element))
    };
    violation.boxes.iter().enumerate().map(line).collect()
}

/// Where a finding fails, by how much, which declarations bear on it, and what else it stands for.
pub fn explanation(violation: &Violation, detail: &Detail, elsewhere: &[&Checked], options: &Options) -> Vec<String> {
    let causes = violation.declarations.iter().map(|source| format!("see {source}")).collect();
    [extent(violation, options), causes, remarks(detail, elsewhere)].concat()
}

/// Where a finding fails, and by how much.
pub fn extent(violation: &Violation, options: &Options) -> Vec<String> {
    let scrollbar = if violation.needs_scrollbar { ", only with a scrollbar" } else { "" };
    let mut lines: Vec<_> = ranges(&violation.ranges, options).into_iter().map(|range| range + scrollbar).collect();
    let at = violation.at;
    let amount = violation.amount.map(|amount| format!("off by {} {}", decimal(amount), violation.unit));
    let scrollbar = if at.scrollbar > 0 { format!(", scrollbar {} px", at.scrollbar) } else { String::new() };
    let (amount, width, height) = (amount.as_deref().map_or("seen", str::trim_end), at.width, at.height);
    lines.push(format!(
        "{amount} at {width}×{height} px, font size {}{scrollbar}{}",
        at.font_size,
        variations(&violation.variations)
    ));
    lines
}

fn some_of(all: impl ExactSizeIterator<Item = String>) -> String {
    let rest = if all.len() > MOST_LISTED { ", …" } else { "" };
    all.take(MOST_LISTED).collect::<Vec<_>>().join(", ") + rest
}

/// The rules, elements and pages that a finding also stands for, and what a browser made of it.
pub fn remarks(detail: &Detail, elsewhere: &[&Checked]) -> Vec<String> {
    let mut lines =
        Vec::from_iter((!detail.parts.is_empty()).then(|| format!("also fails {}", detail.parts.join(", "))));
    if !detail.alike.is_empty() {
        let places = some_of(BTreeSet::from_iter(&detail.alike).into_iter().map(u32::to_string));
        lines.push(format!("and {} more with the same cause, at line {places}", detail.alike.len()));
    }
    lines.extend(detail.confirmation.as_ref().map(|confirmation| match confirmation {
        Confirmation::Confirmed => "confirmed in Chromium".to_owned(),
        Confirmation::Differs(how) => format!("not confirmed: Chromium {how}"),
        Confirmation::Untried => "not confirmed: Chromium cannot show this witness".to_owned(),
    }));
    if !elsewhere.is_empty() {
        let named = some_of(elsewhere.iter().map(|page| page.name()));
        lines.push(format!("also on {}: {named}", count(elsewhere.len(), "other page")));
    }
    lines
}

/// A finding in full, for a report that lists each page's own.
pub fn message(page: &Checked, result: &RuleResult, violation: &Violation, options: &Options) -> String {
    let confirmation = page.detail(result, violation).confirmation.clone();
    let why = explanation(violation, &Detail { confirmation, ..Detail::default() }, &[], options);
    [elements(violation), why].concat().iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

/// The totals, and the windows that were checked.
pub fn summary(checked: &[Checked], findings: &[Vec<Finding>], options: &Options) -> String {
    let violations = |level| findings.iter().flatten().filter(|it| it.violation.level == level).count();

    format!(
        "{}, {} unknown, {} of advice; {} px wide, {} px high, font size {}{}",
        count(violations(Level::Failure), "failure"),
        checked.iter().flat_map(Checked::results).filter(|result| result.reason.is_some()).count(),
        count(violations(Level::Advice), "piece"),
        span(*options.width.start(), *options.width.end()),
        span(*options.height.start(), *options.height.end()),
        span((*options.font_size.start()).into(), (*options.font_size.end()).into()),
        variations(&options.variations),
    )
}

/// What a rule leaves to a person.
pub fn review(review: &Review) -> String {
    format!("{}: {}", review.elements.iter().map(name).collect::<Vec<_>>().join(" and "), review.reason)
}
