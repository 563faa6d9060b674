//! Fonts, shaping and line-break opportunities.
//!
//! A [`FontLibrary`] turns a [`FontSpec`] into a [`Font`], which measures text in em, so that one
//! measurement serves every font size.

mod breaks;
mod cache;
mod case;
mod face;
mod first_letter;
mod font;
mod installed;
mod liberation;
mod library;
mod matching;
mod metrics;
mod punctuation;
mod recent;
mod shape;
mod spec;
mod web;

pub use breaks::{BreakRules, Strictness, WordBreak, break_opportunities};
pub use cache::Cache;
pub use case::capitalize;
pub use first_letter::first_letter_length;
pub use font::Font;
pub use installed::Installed;
pub use library::{FontFiles, FontLibrary};
pub use metrics::{LineMetrics, Metrics};
pub use recent::Recent;
pub use shape::{Ink, Shaped};
pub use spec::{Caps, FontFamily, FontSetting, FontSpec};
pub use web::{FaceSource, Fetch, WebFace};
