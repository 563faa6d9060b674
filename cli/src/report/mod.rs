//! The writers of results: one file for each format.

mod checked;
pub mod geometry;
pub mod html;
pub mod json;
pub mod junit;
pub mod sarif;
mod shared;
pub mod svg;
pub mod text;
mod wording;

pub use self::checked::{Checked, Confirmation, Detail};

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
