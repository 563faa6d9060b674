//! Expected widths, metrics and breaks are those of Chromium 156 with unhinted text.

mod breaks;
mod fonts;
