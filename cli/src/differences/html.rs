//! The report as one HTML file, without scripts. Each screenshot is stored once, and shown in parts.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::Engine;
use boxproof_conformance::xbi::{Difference, Rect};

use super::{Entry, Pairing, graph, summary};
use crate::report::svg::escaped;

/// The room shown around the marked elements, and the most height shown, in pixels.
const MARGIN: f64 = 120.0;
const MOST_HEIGHT: f64 = 900.0;
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// A whole page around some markup.
pub fn document(title: &str, body: &str) -> String {
    let (title, style) = (escaped(title), include_str!("style.css"));
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\n\
         <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n\
         <title>{title}</title><style>{style}</style>\n<h1>{title}</h1>\n{body}\n</html>\n"
    )
}

pub(super) fn report(pairings: &[Pairing], entries: &[Entry], gaps: &[String]) -> anyhow::Result<String> {
    let mut body = format!("<p>{}.</p>\n", summary(pairings, entries));
    for gap in gaps {
        writeln!(body, "<p class=warning>{}</p>", escaped(gap))?;
    }
    let kinds = || {
        entries.chunk_by(|a, b| a.difference.kind == b.difference.kind).map(|all| (all[0].difference.kind.name(), all))
    };
    body += "<nav>";
    for (kind, all) in kinds() {
        write!(body, "<a href=#{kind}>{kind} ({})</a> ", all.len())?;
    }
    body += "<a href=#states>states</a></nav>\n";
    let mut images = BTreeMap::new();
    for (kind, all) in kinds() {
        writeln!(body, "<h2 id={kind}>{kind}</h2>")?;
        for entry in all {
            let Difference { elements, message, .. } = entry.difference;
            let [selector, message, place] = [&elements[0].selector, message, &entry.place()].map(|it| escaped(it));
            write!(
                body,
                "<article><h3><code>{selector}</code></h3><p>{message}<br><small>{place}</small></p><div class=sides>"
            )?;
            for side in 0..2 {
                let picture = picture(&pairings[entry.pairing], entry, side, &mut images)?;
                write!(body, "<figure><figcaption>{}</figcaption>{picture}</figure>", escaped(entry.browsers[side]))?;
            }
            body += "</div></article>\n";
        }
    }
    body += "<h2 id=states>states</h2><p>Yellow states have differences. What is dashed has no counterpart.</p>\n";
    for pairing in pairings {
        body += "<div class=sides>";
        for (side, model) in pairing.models.iter().enumerate() {
            let (name, width, graph) = (escaped(&model.browser), model.viewport.width, graph::draw(pairing, side));
            write!(body, "<figure><figcaption>{name} at {width} px</figcaption>{graph}</figure>")?;
        }
        body += "</div>\n";
    }
    body += "<svg class=store aria-hidden=true><defs>";
    for (id, png) in images {
        let data = base64::engine::general_purpose::STANDARD.encode(png);
        writeln!(body, "<image id='{id}' href='data:image/png;base64,{data}'/>")?;
    }
    Ok(document("Cross-browser differences", &(body + "</defs></svg>")))
}

/// The part of one side's screenshot that shows a difference. The screenshot joins `images`.
fn picture(
    pairing: &Pairing,
    entry: &Entry,
    side: usize,
    images: &mut BTreeMap<String, Vec<u8>>,
) -> anyhow::Result<String> {
    let (model, state) = (pairing.models[side], entry.difference.states[side]);
    let id = format!("shot-{}-{side}-{state}", entry.pairing);
    if !images.contains_key(&id) {
        let Some(png) = model.screenshot(&model.states[state])? else { return Ok("<p>No screenshot.</p>".to_owned()) };
        images.insert(id.clone(), png);
    }
    let elements = &entry.difference.elements;
    let rects = || elements.iter().flat_map(|element| element.rects).flatten();
    let top =
        (elements[0].rects.iter().flatten().map(|rect| rect.0[1]).reduce(f64::min).unwrap_or(0.0) - MARGIN).max(0.0);
    let bottom = rects().map(|Rect([_, y, _, height])| y + height + MARGIN).reduce(f64::max).unwrap_or(MOST_HEIGHT);
    let width = rects().map(|Rect([x, _, width, _])| x + width).fold(model.viewport.width.into(), f64::max).ceil();
    let height = (bottom - top).clamp(MARGIN, MOST_HEIGHT).ceil();
    let mut svg = format!(
        "<svg role=img aria-label=Screenshot width={width} height={height} viewBox='0 {top} {width} {height}'><use href='#{id}'/>"
    );
    for Rect([x, y, width, height]) in elements.iter().filter_map(|element| element.rects[side]) {
        write!(svg, "<rect class=mark x='{x}' y='{y}' width='{width}' height='{height}'/>")?;
    }
    Ok(svg + "</svg>")
}
