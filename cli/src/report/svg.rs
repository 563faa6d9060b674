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

/// The part of the page around a finding's boxes, which are marked, as is the window's edge.
/// It shows a browser's PNG of the page if there is one, and otherwise what layout knows.
pub fn excerpt(document: &Document, violation: &Violation, screenshot: Option<&[u8]>) -> String {
    const HEIGHT: f64 = 240.0;
    let (window, rects) = (violation.at.width, || violation.boxes.iter().map(|culprit| culprit.rect));
    let top = rects().next().map_or(0.0, |[_, y, ..]| (y - HEIGHT / 3.0).max(y.min(0.0)));
    let left = rects().map(|[x, ..]| x).fold(0.0, f64::min).max(-window);
    let width = rects().map(|[x, _, width, _]| x + width).fold(window, f64::max).min(2.0 * window) - left;
    let page = match screenshot {
        Some(png) => format!("<image href=\"data:image/png;base64,{}\"/>", BASE64_STANDARD.encode(png)),
        None => {
            let is_seen = |found: &&SnapshotBox| {
                let ([_, y, _, height], style) = (found.rect, &found.style);
                let is_bare = matches!(found.kind, SnapshotKind::Block | SnapshotKind::Inline)
                    && style.background_color.alpha == 0.0;
                y < top + HEIGHT
                    && y + height > top
                    && style.visibility == Visibility::Visible
                    && !is_bare
                    && !matches!(found.kind, SnapshotKind::Window)
            };
            violation.snapshot(document).boxes.iter().filter(is_seen).filter_map(shape).collect()
        }
    };
    let mark = |[x, y, width, height]: [f64; 4]| format!("M{x:.1} {y:.1}h{width:.1}v{height:.1}H{x:.1}z");
    format!(
        "<svg width=\"{width:.0}\" viewBox=\"{left:.0} {top:.0} {width:.0} {HEIGHT}\" role=\"img\" aria-label=\"The page\">{page}\
         <path d=\"M{window} {top:.0}v{HEIGHT}\" stroke=\"#57606a\" stroke-width=\"2\" stroke-dasharray=\"6\"/>\
         <path d=\"{}\" fill=\"#e5534b22\" stroke=\"#c4162a\" stroke-width=\"2\"/></svg>",
        rects().map(mark).collect::<String>(),
    )
}
