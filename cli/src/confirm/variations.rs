//! Gives a page in a browser the varied sizes, the text spacing and the fractional width of a witness.

use boxproof_conformance::Browser;
use boxproof_layout::style::{Variation, Varied};
use serde::Serialize;

const APPLY: &str = include_str!("apply_changes.js");

const SHIFT_BREAKPOINTS: &str = include_str!("shift_breakpoints.js");

/// A window between two whole widths, which zooming gives, cannot be asked for. So the next whole one stands in, with
/// its media queries coming out as they do `shortfall` pixels before it.
pub fn narrow_by(browser: &mut Browser, shortfall: f64) -> anyhow::Result<()> {
    if shortfall > 0.0 {
        browser.call::<()>(SHIFT_BREAKPOINTS, &shortfall.into())?;
    }
    Ok(())
}

/// A variation with one value, as a style sheet can say it.
#[derive(PartialEq, PartialOrd, Serialize)]
pub struct Change {
    selector: String,
    /// `None` for the spacing of text.
    property: Option<&'static str>,
    value: f64,
}

impl Change {
    /// No property makes text wider word by word.
    pub fn of(variation: &Variation) -> Option<Change> {
        let property = match variation.varied {
            Varied::Text => return None,
            Varied::Width => Some("width"),
            Varied::Height => Some("height"),
            Varied::Spacing => None,
        };
        Some(Change { selector: variation.selector().to_owned(), property, value: *variation.range.start() })
    }
}

/// Makes the changes in the open page.
pub fn apply(browser: &mut Browser, changes: &[Change]) -> anyhow::Result<()> {
    if !changes.is_empty() {
        browser.call::<()>(APPLY, &serde_json::to_value(changes)?)?;
    }
    Ok(())
}
