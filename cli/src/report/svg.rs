//! One rendering as a picture: backgrounds, outlines and text, in document order.

use base64::prelude::{BASE64_STANDARD, Engine};
use boxproof_layout::style::{Color, Visibility};
use boxproof_layout::{Document, Snapshot, SnapshotBox, SnapshotKind};
use boxproof_logic::Violation;

/// The SVG document, as large as the window or the page.
pub fn draw(snapshot: &Snapshot) -> String {
    let extent = |axis: usize| snapshot.boxes.iter().map(|it| it.rect[axis] + it.rect[axis + 2]).fold(1.0, f64::max);
    let (width, height) = (extent(0).ceil(), extent(1).ceil());
    let shown = snapshot.boxes.iter().filter(|found| found.style.visibility == Visibility::Visible);
    let shapes: String = shown.filter_map(shape).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{shapes}</svg>\n"
    )
}

fn shape(found: &SnapshotBox) -> Option<String> {
    let [x, y, width, height] = found.rect;
    let (fill, stroke) = match &found.kind {
        SnapshotKind::Line => return None,
        SnapshotKind::Text { characters, font_size, baseline } => {
            return Some(format!(
                "<text x=\"{x:.2}\" y=\"{baseline:.2}\" font-size=\"{font_size:.2}\" font-weight=\"{}\" fill=\"{}\" \
                 textLength=\"{width:.2}\" lengthAdjust=\"spacingAndGlyphs\" xml:space=\"preserve\">{}</text>\n",
                found.style.font_weight,
                paint(found.style.color),
                escaped(characters),
            ));
        }
        SnapshotKind::Window => ("none".to_owned(), "#d33"),
        SnapshotKind::Replaced => ("#8884".to_owned(), "#888"),
        SnapshotKind::Block => (paint(found.style.background_color), "#37c6"),
        SnapshotKind::Inline => (paint(found.style.background_color), "#3a56"),
    };
    Some(format!(
        "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"{fill}\" stroke=\"{stroke}\"/>\n"
    ))
}

fn paint(Color { red, green, blue, alpha }: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}{:02x}", (alpha * 255.0).round() as u8)
}

/// The text as XML character data or an attribute's value, without the characters that XML forbids.
pub fn escaped(text: &str) -> String {
    let allowed = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// How many pixels of a page's height the picture of a finding shows.
pub const EXCERPT_HEIGHT: f64 = 240.0;

/// A part of a page as a browser paints it.
pub struct Screenshot {
    /// Where on the page its top left is.
    pub corner: [f64; 2],
    pub png: Vec<u8>,
}

/// Where on the page the picture of a finding begins: a little above the lowest top of its boxes.
pub fn excerpt_top(violation: &Violation) -> f64 {
    let y = violation.boxes.iter().map(|culprit| culprit.rect[1]).reduce(f64::max).unwrap_or(0.0);
    (y - EXCERPT_HEIGHT / 3.0).max(y.min(0.0)).floor()
}

/// The picture of a finding, from what layout knows.
pub fn sketch(document: &Document, violation: &Violation) -> String {
    let top = excerpt_top(violation);
    let is_seen = |found: &&SnapshotBox| {
        let ([_, y, _, height], style) = (found.rect, &found.style);
        let is_bare =
            matches!(found.kind, SnapshotKind::Block | SnapshotKind::Inline) && style.background_color.alpha == 0.0;
        y < top + EXCERPT_HEIGHT
            && y + height > top
            && style.visibility == Visibility::Visible
            && !is_bare
            && !matches!(found.kind, SnapshotKind::Window)
    };
    marked(violation, &violation.snapshot(document).boxes.iter().filter(is_seen).filter_map(shape).collect::<String>())
}

/// The picture of a finding, from a browser.
pub fn photograph(violation: &Violation, Screenshot { corner: [x, y], png }: &Screenshot) -> String {
    let data = BASE64_STANDARD.encode(png);
    marked(violation, &format!("<image x=\"{x}\" y=\"{y}\" href=\"data:image/png;base64,{data}\"/>"))
}

/// The part of `page` around a finding's boxes, which are marked. What is outside the window is shaded.
fn marked(violation: &Violation, page: &str) -> String {
    /// Of a wider page only a part is shown, so that its text can be read.
    const WIDEST: f64 = 960.0;
    const MARGIN: f64 = 16.0;
    let (window, rects) = (violation.at.width, || violation.boxes.iter().map(|culprit| culprit.rect));
    let start = rects().map(|[x, ..]| x - MARGIN).fold(window, f64::min).max(-window);
    let end = rects().map(|[x, _, width, _]| x + width + MARGIN).fold(0.0, f64::max).min(2.0 * window);
    let least = if start < -MARGIN { start } else { 0.0 };
    let most = if end > window + MARGIN { end } else { window };
    let width = (most - least).min(WIDEST.max(end - start));
    let (left, top) = (((start + end - width) / 2.0).min(most - width).max(least), excerpt_top(violation));
    let outline = |[x, y, width, height]: [f64; 4]| format!("M{x:.1} {y:.1}h{width:.1}v{height:.1}H{x:.1}z");
    let outside = [[least, top, -least, EXCERPT_HEIGHT], [window, top, most - window, EXCERPT_HEIGHT]];
    format!(
        "<svg width=\"{width:.0}\" viewBox=\"{left:.0} {top} {width:.0} {EXCERPT_HEIGHT}\" role=\"img\" aria-label=\"The page\">{page}\
         <path d=\"{}\" fill=\"#57606a33\"/>\
         <path d=\"M{window} {top}v{EXCERPT_HEIGHT}\" stroke=\"#57606a\" stroke-width=\"2\" stroke-dasharray=\"6\"/>\
         <path d=\"{}\" fill=\"#e5534b22\" stroke=\"#c4162a\" stroke-width=\"2\"/></svg>",
        outside.map(outline).concat(),
        rects().map(outline).collect::<String>(),
    )
}
