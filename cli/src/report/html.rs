//! The results of `check` as one HTML file that needs nothing else.

use boxproof_logic::{Level, Options, Verdict, Violation};

use super::shared::{Finding, distinct};
use super::svg::escaped;
use super::{Checked, wording};

/// The HTML text.
pub fn write(checked: &[Checked], options: &Options) -> String {
    let findings = distinct(checked);
    let pages: String = checked.iter().zip(&findings).map(|(page, own)| section(page, own, options)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>boxproof report</title>\n<style>\n{}</style>\n<h1>boxproof report</h1>\n<p>{}</p>\n{pages}</html>\n",
        include_str!("report.css"),
        wording::summary(checked, &findings, options),
    )
}

fn list(lines: impl IntoIterator<Item = String>) -> String {
    format!("<ul>{}</ul>\n", lines.into_iter().map(|line| format!("<li>{}</li>", escaped(&line))).collect::<String>())
}

fn section(page: &Checked, own: &[Finding], options: &Options) -> String {
    let mut notes: Vec<_> = page.report.as_ref().err().into_iter().map(|error| format!("Error: {error}")).collect();
    for verdict in [Verdict::Proved, Verdict::Passed, Verdict::Skipped] {
        let names: Vec<_> = page.results().iter().filter(|it| it.verdict == verdict).map(|it| &*it.rule).collect();
        notes.extend((!names.is_empty()).then(|| format!("{verdict}: {}", names.join(", "))));
    }
    for result in page.results() {
        notes.extend(result.reason.iter().map(|reason| format!("unknown: {}: {reason}", result.rule)));
        notes.extend(result.review.iter().map(|it| format!("review: {}: {}", result.rule, wording::review(it))));
    }
    let repeated = page.results().iter().map(|result| result.violations.len()).sum::<usize>() - own.len();
    notes.extend((repeated > 0).then(|| format!("shared: {} shown above", wording::count(repeated, "finding"))));
    notes.extend(
        page.suppressed.iter().map(|(rule, &it)| format!("accepted: {rule}: {}", wording::count(it, "finding"))),
    );
    let of_level = |level| own.iter().filter(move |finding| finding.violation.level == level);
    let articles =
        of_level(Level::Failure).chain(of_level(Level::Advice)).map(|finding| article(page, finding, options));
    format!("<h2>{}</h2>\n{}{}", escaped(&page.name()), articles.collect::<String>(), list(notes))
}

fn article(page: &Checked, Finding { result, violation, elsewhere }: &Finding, options: &Options) -> String {
    let detail = page.detail(result, violation);
    let caption = format!("At {} px wide and font size {}", violation.at.width, violation.at.font_size);
    let figure = detail.picture.as_ref().map(|svg| format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>"));
    format!(
        "<article class=\"{level}\"><div><h3>{} ({level})</h3>\n<p>{}</p>\n<p><code>{}</code></p>\n{}{}</div>\n{}</article>\n",
        escaped(&result.rule),
        escaped(&result.summary),
        escaped(&wording::elements(violation).join(" ")),
        list(wording::explanation(violation, detail, elsewhere, options)),
        map(violation, options),
        figure.unwrap_or_default(),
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
