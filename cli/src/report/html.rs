//! The results of `check` as one HTML file that needs nothing else.

use std::collections::HashMap;

use boxproof_layout::style::Source;
use boxproof_logic::{Level, Options, Verdict, Violation};

use super::excerpt::{self, Strip};
use super::shared::{Finding, distinct};
use super::{Checked, wording};
use crate::output::escaped;

/// The HTML text.
pub fn write(checked: &[Checked], options: &Options) -> String {
    let findings = distinct(checked);
    let (pages, mut strips) = (checked.iter().zip(&findings).enumerate(), Strips::default());
    let pages: String = pages.map(|(index, (page, own))| section(index, page, own, options, &mut strips)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>boxproof report</title>\n<style>\n{}</style>\n<header><h1>boxproof report</h1>\n<p>{}</p></header>\n{}{pages}</html>\n",
        include_str!("report.css"),
        escaped(&wording::summary(checked, &findings, options)),
        if checked.len() > 1 { contents(checked, &findings) } else { String::new() },
    )
}

/// The strips that the report holds so far, with their numbers.
#[derive(Default)]
struct Strips(HashMap<Strip, usize>);

impl Strips {
    /// The strip itself the first time, and after that a reference to it.
    fn show(&mut self, strip: &Strip) -> String {
        let next = self.0.len();
        match *self.0.entry(strip.clone()).or_insert(next) {
            number if number == next => format!("<g id=\"strip-{number}\">{strip}</g>"),
            number => format!("<use href=\"#strip-{number}\"/>"),
        }
    }
}

/// A table of the pages, with what each adds to those before it.
fn contents(checked: &[Checked], findings: &[Vec<Finding>]) -> String {
    let row = |(index, (page, own)): (usize, (&Checked, &Vec<Finding>))| {
        let failures = own.iter().filter(|finding| finding.violation.level == Level::Failure).count();
        let unknown = page.results().iter().filter(|result| result.reason.is_some()).count();
        let cells = match page.report {
            Ok(_) => format!("<td>{failures}<td>{unknown}<td>{}", own.len() - failures),
            Err(_) => "<td colspan=\"3\">not checked".to_owned(),
        };
        format!("<tr><td><a href=\"#page-{index}\">{}</a>{cells}\n", escaped(&page.name()))
    };
    let rows: String = checked.iter().zip(findings).enumerate().map(row).collect();
    format!("<table><tr><th>Page<th>Failures<th>Unknown<th>Advice\n{rows}</table>\n")
}

fn list(lines: impl IntoIterator<Item = String>) -> String {
    format!("<ul>{}</ul>\n", lines.into_iter().map(|line| format!("<li>{}</li>", escaped(&line))).collect::<String>())
}

fn section(index: usize, page: &Checked, own: &[Finding], options: &Options, strips: &mut Strips) -> String {
    let of_level = |level| own.iter().filter(move |finding| finding.violation.level == level);
    let ordered = of_level(Level::Failure).chain(of_level(Level::Advice));
    let articles: String = ordered.map(|finding| article(page, finding, options, strips)).collect();
    format!("<h2 id=\"page-{index}\">{}</h2>\n{articles}{}", escaped(&page.name()), list(notes(page, own)))
}

/// All that there is to say of a page beside its own findings.
fn notes(page: &Checked, own: &[Finding]) -> Vec<String> {
    let mut notes: Vec<_> = page.report.as_ref().err().into_iter().map(|error| format!("Error: {error}")).collect();
    for verdict in [Verdict::Proved, Verdict::Passed, Verdict::Skipped] {
        let names: Vec<_> = page.results().iter().filter(|it| it.verdict == verdict).map(|it| &*it.rule).collect();
        notes.extend((!names.is_empty()).then(|| format!("{verdict}: {}", names.join(", "))));
    }
    for result in page.results() {
        notes.extend(result.reason.iter().map(|reason| format!("unknown: {}: {reason}", result.rule)));
        notes.extend(result.review.iter().map(|it| format!("review: {}: {}", result.rule, wording::review(it))));
    }
    let repeated = page.findings().count() - own.len();
    notes.extend((repeated > 0).then(|| format!("shared: {} shown above", wording::count(repeated, "finding"))));
    notes.extend(
        page.suppressed.iter().map(|(rule, &it)| format!("accepted: {rule}: {}", wording::count(it, "finding"))),
    );
    notes
}

fn article(
    page: &Checked,
    Finding { result, violation, elsewhere }: &Finding,
    options: &Options,
    strips: &mut Strips,
) -> String {
    let detail = page.detail(result, violation);
    let caption = format!("At {} px wide and font size {}", violation.at.width, violation.at.font_size);
    let picture = detail.strip.as_ref().map(|strip| excerpt::marked(violation, &strips.show(strip)));
    let figure = picture.map(|svg| format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>"));
    let cause = |it: &Source| {
        format!("<li><code>{}</code> <span>{}:{}</span></li>", escaped(&it.text), escaped(&it.file), it.line)
    };
    let causes: String = violation.declarations.iter().map(cause).collect();
    let elements = wording::elements(violation).iter().map(|line| escaped(line)).collect::<Vec<_>>().join("<br>");
    let rows = [
        ("Element", format!("<code>{elements}</code>")),
        ("Fails at", list(wording::extent(violation, options))),
        ("Cause", format!("<ul class=\"causes\">{causes}</ul>")),
        ("Notes", list(wording::remarks(detail, elsewhere))),
    ];
    let filled = rows.iter().filter(|(_, html)| html.contains("<li>") || html.starts_with("<code>"));
    format!(
        "<article class=\"{level}\"><h3><b>{level}</b> {} <span>{}</span></h3>\n<dl>{}</dl>\n<div>{}{}</div></article>\n",
        escaped(&result.rule),
        escaped(&result.summary),
        filled.map(|(term, html)| format!("<dt>{term}</dt><dd>{html}</dd>")).collect::<String>(),
        figure.unwrap_or_default(),
        map(violation, options),
        level = violation.level,
    )
}

/// Where a finding fails, with the width across and the font size downwards. A dot marks the witness.
fn map(violation: &Violation, options: &Options) -> String {
    const LEFT: f64 = 60.0;
    const WIDTH: f64 = 420.0;
    const HEIGHT: f64 = 85.0;
    let (narrowest, widest) = (*options.width.start(), *options.width.end());
    let (least, most) = (*options.font_size.start(), *options.font_size.end());
    let row = HEIGHT / f64::from(most - least + 1);
    let x = |width: f64| LEFT + WIDTH * (width - narrowest) / (widest - narrowest).max(1.0);
    let y = |font_size: u32| row * f64::from(font_size - least);
    let runs = violation.ranges.iter().map(|range| {
        let [from, to] = range.ends().map(x);
        let length = if narrowest == widest { WIDTH } else { (to - from).max(2.0) };
        format!("M{from:.1} {:.1}h{length:.1}v{row:.1}H{from:.1}z", y(range.font_size))
    });
    format!(
        "<svg class=\"map\" width=\"486\" viewBox=\"0 -5 486 110\" role=\"img\" aria-label=\"Where it fails, by width and font size\">\
         <rect x=\"{LEFT}\" width=\"{WIDTH}\" height=\"{HEIGHT}\" fill=\"#e6f4ea\"/><path d=\"{}\" fill=\"#e5534b\"/>\
         <circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"4\" fill=\"#1c2128\"/>\
         <text y=\"10\">font {least}</text><text y=\"{HEIGHT}\">font {most}</text>\
         <text x=\"{LEFT}\" y=\"101\">{narrowest} px</text><text x=\"480\" y=\"101\" text-anchor=\"end\">{widest} px</text></svg>",
        runs.collect::<String>(),
        x(violation.at.width),
        y(violation.at.font_size) + row / 2.0,
    )
}
