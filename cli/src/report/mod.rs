//! The writers of results: one file for each format.

pub mod geometry;
pub mod json;
pub mod svg;
pub mod text;
mod wording;

/// What came of one page.
pub struct Checked {
    /// The page, as the user knows it.
    pub page: String,
    /// Its results, or why it could not be checked.
    pub report: Result<boxproof_logic::Report, String>,
    /// Files that did not load, and fonts that were substituted.
    pub warnings: Vec<String>,
}

/// A number as JSON, without a fraction if it is whole.
fn number(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

/// A rectangle as JSON, to a ten-thousandth of a pixel.
fn rectangle(rect: [f64; 4]) -> [serde_json::Value; 4] {
    rect.map(|value| number((value * 1e4).round() / 1e4))
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("reports hold only strings, numbers, lists and records") + "\n"
}
