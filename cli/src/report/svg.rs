//! One rendering as a picture: backgrounds, outlines and text, in document order.

use boxproof_layout::style::{Color, Visibility};
use boxproof_layout::{Snapshot, SnapshotBox, SnapshotKind};

use crate::output::escaped;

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

/// One box as an SVG element. A line has none.
pub(super) fn shape(found: &SnapshotBox) -> Option<String> {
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
