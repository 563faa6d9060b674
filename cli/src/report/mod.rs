//! The writers of results: one file for each format.

mod checked;
pub mod excerpt;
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
pub use self::wording::{count, decimal};

/// A number as JSON, without a fraction if it is whole.
fn number(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

/// A rectangle as JSON, to a ten-thousandth of a pixel.
fn rectangle(rect: [f64; 4]) -> [serde_json::Value; 4] {
    rect.map(|value| number((value * 1e4).round() / 1e4))
}

/// The JSON of `frame` in parts, with `items` in its empty list `key`.
fn to_json_with<T: serde::Serialize>(
    frame: serde_json::Value,
    key: &str,
    items: impl Iterator<Item = T>,
) -> impl Iterator<Item = String> {
    // In a string, the quotes would be escaped.
    let (mut head, opening) = (to_json(&frame), format!("\"{key}\":["));
    let tail = head.split_off(head.find(&opening).expect("the frame has the list") + opening.len());
    let items =
        items.enumerate().map(|(index, it)| format!("{}{}", if index > 0 { "," } else { "" }, to_json(&it).trim_end()));
    std::iter::once(head).chain(items).chain([tail])
}

fn to_json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string(value).expect("reports hold only strings, numbers, lists and records");
    // JSON allows the C1 controls as they are, but a terminal obeys them.
    let mut safe = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character.is_control() { safe += &format!("\\u{:04x}", u32::from(character)) } else { safe.push(character) }
    }
    safe + "\n"
}
