//! The picture of a finding: a strip of the page at its witness, which its neighbours share, with its own marks on top.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use boxproof_layout::style::Visibility;
use boxproof_layout::{Snapshot, SnapshotBox, SnapshotKind};
use boxproof_logic::Violation;

use super::svg::shape;

/// How many pixels of a page's height a strip shows.
pub const HEIGHT: f64 = 240.0;
/// Strips begin at multiples of this, so that a witness has few of them however many findings it has.
const STEP: f64 = HEIGHT / 3.0;

/// A strip of a page, as SVG elements in the page's coordinates.
pub type Strip = Arc<str>;

/// Where on the page the strip of a finding begins: a little above the lowest top of its boxes.
pub fn top(violation: &Violation) -> f64 {
    let y = violation.boxes.iter().map(|culprit| culprit.rect[1]).reduce(f64::max).unwrap_or(0.0);
    (((y / STEP).round() - 1.0) * STEP).max(y.min(0.0).floor())
}

/// The strip from `top`, as layout knows it.
pub fn sketch(snapshot: &Snapshot, top: f64) -> Strip {
    let is_seen = |found: &&SnapshotBox| {
        let ([_, y, _, height], style) = (found.rect, &found.style);
        let is_bare =
            matches!(found.kind, SnapshotKind::Block | SnapshotKind::Inline) && style.background_color.alpha == 0.0;
        y < top + HEIGHT
            && y + height > top
            && style.visibility == Visibility::Visible
            && !is_bare
            && !matches!(found.kind, SnapshotKind::Window)
    };
    snapshot.boxes.iter().filter(is_seen).filter_map(shape).collect::<String>().into()
}

/// A strip as a browser paints it, with its top left corner at the given place on the page.
pub fn photograph([x, y]: [f64; 2], png: &[u8]) -> Strip {
    format!("<image x=\"{x}\" y=\"{y}\" href=\"data:image/png;base64,{}\"/>", BASE64_STANDARD.encode(png)).into()
}

/// The part of `page` around a finding's boxes, which are marked. What is outside the window is shaded.
pub(super) fn marked(violation: &Violation, page: &str) -> String {
    /// Of a wider page only a part is shown, so that its text can be read.
    const WIDEST: f64 = 960.0;
    const MARGIN: f64 = 16.0;
    let (window, rects) = (violation.at.width, || violation.boxes.iter().map(|culprit| culprit.rect));
    let start = rects().map(|[x, ..]| x - MARGIN).fold(window, f64::min).max(-window);
    let end = rects().map(|[x, _, width, _]| x + width + MARGIN).fold(0.0, f64::max).min(2.0 * window);
    let least = if start < -MARGIN { start } else { 0.0 };
    let most = if end > window + MARGIN { end } else { window };
    let width = (most - least).min(WIDEST.max(end - start));
    let (left, top) = (((start + end - width) / 2.0).min(most - width).max(least), top(violation));
    let outline = |[x, y, width, height]: [f64; 4]| format!("M{x:.1} {y:.1}h{width:.1}v{height:.1}H{x:.1}z");
    let outside = [[least, top, -least, HEIGHT], [window, top, most - window, HEIGHT]];
    format!(
        "<svg width=\"{width:.0}\" viewBox=\"{left:.0} {top} {width:.0} {HEIGHT}\" role=\"img\" aria-label=\"The page\">{page}\
         <path d=\"{}\" fill=\"#57606a33\"/>\
         <path d=\"M{window} {top}v{HEIGHT}\" stroke=\"#57606a\" stroke-width=\"2\" stroke-dasharray=\"6\"/>\
         <path d=\"{}\" fill=\"#e5534b22\" stroke=\"#c4162a\" stroke-width=\"2\"/></svg>",
        outside.map(outline).concat(),
        rects().map(outline).collect::<String>(),
    )
}
