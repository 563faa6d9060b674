//! A browser's geometry as a file, against which the model is tested without a browser.

use boxproof_layout::View;
use serde_json::json;

use crate::Geometry;

const FORMAT: u32 = 1;

/// The JSON of a fixture, with one line for each rendering.
pub fn to_json(browser: &str, tolerance: f64, renderings: &[(View, Geometry)]) -> String {
    let line = |(View { width, height, font_size, scrollbar }, geometry): &(View, Geometry)| {
        let rects: Vec<_> = geometry.iter().map(|element| element.rect).collect();
        let window = format!(r#""width": {width}, "height": {height}, "font_size": {font_size}"#);
        format!(r#"  {{{window}, "scrollbar": {scrollbar}, "rects": {}}}"#, json!(rects))
    };
    let lines = renderings.iter().map(line).collect::<Vec<_>>().join(",\n");
    let browser = json!(browser);
    format!(
        "{{\"format\": {FORMAT}, \"browser\": {browser}, \"tolerance\": {tolerance}, \"renderings\": [\n{lines}\n]}}\n"
    )
}

/// Whether a file's bytes are a fixture, of any version.
pub fn is_fixture(bytes: &[u8]) -> bool {
    let json = serde_json::from_slice::<serde_json::Value>(bytes).unwrap_or_default();
    json["format"].is_u64() && json["browser"].is_string() && json["renderings"].is_array()
}
