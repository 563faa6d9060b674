//! Fonts, shaping and line-break opportunities.
