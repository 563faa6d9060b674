//! The report as one HTML file, without scripts. Each screenshot is stored once, and shown in parts.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::Engine;
use boxproof_conformance::xbi::{Difference, Element, Rect};

use super::{Entry, Pairing, graph, summary};
use crate::output::escaped;

/// The room shown around the marked elements, the least width and the most height shown, in pixels.
const MARGIN: f64 = 120.0;
const LEAST_WIDTH: f64 = 580.0;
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
    let site = pairings.first().and_then(|pairing| pairing.models[0].url.as_deref());
    let site = site.map(|url| format!(" of <code>{}</code>", escaped(url))).unwrap_or_default();
    let mut body = format!("<p>{}{site}.</p>\n", summary(pairings, entries));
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
            body += &article(&pairings[entry.pairing], entry, &mut images)?;
        }
    }
    body += "<h2 id=states>states</h2><p>Yellow states have differences. What is dashed has no counterpart.</p>\n";
    body.extend(pairings.iter().map(graphs));
    body += "<svg class=store aria-hidden=true><defs>";
    for (id, png) in images {
        let data = base64::engine::general_purpose::STANDARD.encode(png);
        writeln!(body, "<image id='{id}' href='data:image/png;base64,{data}'/>")?;
    }
    Ok(document("Cross-browser differences", &(body + "</defs></svg>")))
}

/// One difference, with both sides.
fn article(pairing: &Pairing, entry: &Entry, images: &mut BTreeMap<String, Vec<u8>>) -> anyhow::Result<String> {
    let Difference { elements, message, .. } = entry.difference;
    let [selector, message, place] = [&elements[0].selector, message, &entry.place()].map(|it| escaped(it));
    let mut html =
        format!("<article><h3><code>{selector}</code></h3><p>{message}<br><small>{place}</small></p><div class=sides>");
    for side in 0..2 {
        let picture = picture(pairing, entry, side, images)?;
        write!(html, "<figure><figcaption>{}</figcaption>{picture}</figure>", escaped(entry.browsers[side]))?;
    }
    Ok(html + "</div></article>\n")
}

/// The state graphs of both sides.
fn graphs(pairing: &Pairing) -> String {
    let [first, second] = [0, 1].map(|side| {
        let (model, graph) = (pairing.models[side], graph::draw(pairing, side));
        format!(
            "<figure><figcaption>{} at {} px</figcaption>{graph}</figure>",
            escaped(&model.browser),
            model.viewport.width
        )
    });
    format!("<div class=sides>{first}{second}</div>\n")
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
    let Rect([left, top, width, height]) = detail(elements, model.viewport.width.into());
    let mut svg = format!(
        "<svg role=img aria-label=Screenshot width={width} height={height} viewBox='{left} {top} {width} {height}'>\
         <use href='#{id}'/>"
    );
    for (place, element) in elements.iter().enumerate() {
        let Some(Rect([x, y, width, height])) = element.rects[side] else { continue };
        let class = if place == 0 { "mark" } else { "mark further" };
        write!(svg, "<rect class='{class}' x='{x}' y='{y}' width='{width}' height='{height}'/>")?;
    }
    Ok(svg + "</svg>")
}

/// The part of the page that is shown on both sides. If not all the elements fit, the first does.
fn detail(elements: &[Element], window_width: f64) -> Rect {
    let around = |elements: &[Element]| elements.iter().flat_map(|it| it.rects).flatten().reduce(Rect::union);
    let Some((all, first)) = around(elements).zip(around(&elements[..1])) else {
        return Rect([0.0, 0.0, window_width, MOST_HEIGHT]);
    };
    let Rect([x, y, width, height]) = all;
    let page_width = window_width.max(x + width);
    let shown_width = (width + 2.0 * MARGIN).max(LEAST_WIDTH).min(page_width);
    let left = (x + (width - shown_width) / 2.0).min(page_width - shown_width).max(0.0);
    let top = (if height + 2.0 * MARGIN > MOST_HEIGHT { first.0[1] } else { y } - MARGIN).max(0.0);
    Rect([left, top, shown_width, (y + height + MARGIN - top).clamp(MARGIN, MOST_HEIGHT)].map(f64::round))
}
