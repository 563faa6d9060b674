//! Which windows to check, and how.

use std::ops::RangeInclusive;
use std::time::Duration;

use boxproof_layout::View;
use boxproof_layout::style::Variation;

/// How a verdict is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// By proof, over every real width and height.
    #[default]
    Prove,
    /// By laying out every whole width, at the least and the greatest height. It proves nothing.
    Sweep,
}

/// What a [`Checker`](super::Checker) checks, and with what resources.
#[derive(Clone, Debug)]
pub struct Options {
    /// The widths of the window.
    pub width: RangeInclusive<f64>,
    /// The heights of the window.
    pub height: RangeInclusive<f64>,
    /// The browser's default font sizes.
    pub font_size: RangeInclusive<u32>,
    /// The widths of the scrollbar that a page taller than the window gets.
    pub scrollbars: Vec<u32>,
    /// What else varies, such as the length of some text.
    pub variations: Vec<Variation>,
    /// Proof or sweep.
    pub method: Method,
    /// How long one page may take. What is undecided by then is unknown.
    pub timeout: Option<Duration>,
    /// How many threads to use; by default, one for each core. Results do not depend on it.
    pub jobs: Option<usize>,
    /// Whether to keep the solver's queries in the report.
    pub record_queries: bool,
    /// Whether the solver uses its tables. Without them it is slower, and gives the same verdicts.
    pub tables: bool,
    /// Whether groups of boxes are skipped by their summaries. Without that it is slower, and gives the same verdicts.
    pub pruning: bool,
    /// Whether to apply [`RuleResult::doubt_unmatched`](crate::RuleResult::doubt_unmatched) to each page by itself.
    pub doubt_unmatched: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            width: 320.0..=1920.0,
            height: 480.0..=1080.0,
            font_size: 16..=32,
            scrollbars: vec![0, 15],
            variations: Vec::new(),
            method: Method::Prove,
            timeout: None,
            jobs: None,
            record_queries: false,
            tables: true,
            pruning: true,
            doubt_unmatched: true,
        }
    }
}

/// Why a [`Checker`](super::Checker) cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum OptionsError {
    /// A range has no member, so that anything would be proved.
    #[error("the range of {0} is empty, or is not positive and finite")]
    Range(&'static str),
    /// The system refused the threads.
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Options {
    /// Evaluates rules on one rendering.
    pub fn at(view: View) -> Options {
        let View { width, height, font_size, scrollbar } = view;
        Options {
            width: width..=width,
            height: height..=height,
            font_size: font_size..=font_size,
            scrollbars: vec![scrollbar],
            ..Options::default()
        }
    }

    pub(super) fn validate(&self) -> Result<(), OptionsError> {
        let is_proper =
            |range: &RangeInclusive<f64>| *range.start() > 0.0 && range.end().is_finite() && !range.is_empty();
        let checks = [
            ("widths", is_proper(&self.width)),
            ("whole widths", self.method == Method::Prove || self.width.start().ceil() <= *self.width.end()),
            ("heights", is_proper(&self.height)),
            ("font sizes", *self.font_size.start() > 0 && !self.font_size.is_empty()),
            ("scrollbar widths", !self.scrollbars.is_empty()),
            (
                "a variation",
                self.variations
                    .iter()
                    .all(|it| *it.range.start() >= 0.0 && it.range.end().is_finite() && !it.range.is_empty()),
            ),
        ];
        checks.into_iter().find(|(_, holds)| !holds).map_or(Ok(()), |(name, _)| Err(OptionsError::Range(name)))
    }
}
