//! The rest of what Chromium accepts: what could move a box, and what only paints.

use crate::grammar::is_among;

/// A property that could move a box and is not modelled.
pub struct Unmodelled {
    /// The longhand, then any shorthands for it.
    pub names: &'static [&'static str],
    pub inherited: bool,
    /// The values that change nothing.
    pub harmless: &'static str,
    /// The words that other valid values start with; empty if they are not all keywords.
    pub keywords: &'static str,
}

const fn inherited(names: &'static [&str], harmless: &'static str, keywords: &'static str) -> Unmodelled {
    Unmodelled { names, inherited: true, harmless, keywords }
}

const fn reset(names: &'static [&str], harmless: &'static str, keywords: &'static str) -> Unmodelled {
    Unmodelled { names, inherited: false, harmless, keywords }
}

pub const UNMODELLED: &[Unmodelled] = &[
    reset(&["alignment-baseline"], "auto baseline alphabetic", ""),
    reset(&["baseline-shift"], "baseline 0 0px", ""),
    reset(&["baseline-source"], "auto", "first last"),
    reset(&["column-height"], "auto", ""),
    reset(&["column-wrap"], "auto nowrap", "wrap"),
    reset(&["field-sizing"], "fixed", "content"),
    reset(&["flex-line-count"], "1", ""),
    inherited(&["font-language-override"], "normal", ""),
    inherited(&["font-size-adjust"], "none", ""),
    inherited(&["font-synthesis-small-caps"], "auto", "none"),
    inherited(&["font-variant-alternates"], "normal", ""),
    inherited(&["font-variant-emoji"], "normal", "text emoji unicode"),
    inherited(&["font-variant-position"], "normal", "sub super"),
    reset(&["frame-sizing"], "auto", ""),
    inherited(&["hyphenate-character"], "auto", ""),
    inherited(&["image-orientation"], "from-image", "none"),
    reset(&["initial-letter"], "normal", ""),
    reset(&["margin-trim"], "none", "block block-start block-end"),
    reset(&["object-view-box"], "none", ""),
    reset(&["offset-path", "offset"], "none", ""),
    reset(&["overflow-clip-margin"], "0 0px padding-box", ""),
    reset(&["position-area"], "none", ""),
    reset(&["position-try-fallbacks", "position-try"], "none", ""),
    reset(&["scroll-marker-group"], "none", "before after"),
    reset(&["shape-outside"], "none", ""),
    inherited(&["text-autospace"], "no-autospace", "normal"),
    reset(&["text-box-trim", "text-box"], "none normal", ""),
    inherited(&["text-emphasis-style", "text-emphasis"], "none", ""),
    inherited(&["text-fit"], "none", ""),
    inherited(&["text-justify"], "auto inter-word", "none inter-character distribute"),
    inherited(&["text-spacing-trim"], "normal space-all", "space-first trim-start"),
    reset(&["transform-box"], "view-box border-box stroke-box", "fill-box content-box"),
    inherited(
        &["writing-mode"],
        "horizontal-tb lr lr-tb rl rl-tb",
        "vertical-rl vertical-lr sideways-rl sideways-lr tb tb-rl",
    ),
    inherited(&["-webkit-rtl-ordering"], "logical", "visual"),
    inherited(&["-webkit-text-security"], "none", "disc circle square"),
    reset(&["-webkit-transform-origin-x"], "50% center", ""),
    reset(&["-webkit-transform-origin-y"], "50% center", ""),
];

/// Functions that Chromium accepts in values that are otherwise modelled.
pub const UNMODELLED_FUNCTIONS: &[&str] = &[
    "acos",
    "anchor",
    "anchor-size",
    "asin",
    "atan",
    "atan2",
    "attr",
    "calc-size",
    "contrast-color",
    "exp",
    "hypot",
    "if",
    "log",
    "mod",
    "progress",
    "rem",
    "round",
    "sibling-count",
    "sibling-index",
    "sign",
];

/// The families of properties that move no box by themselves. Only `@supports` asks about them.
const IGNORED: &str = "accent-color anchor-name anchor-scope animation app-region backface-visibility \
    background-blend-mode border-image border-shape box-shadow caret clip-rule color-interpolation column-rule \
    corner cursor dominant-baseline empty-cells fill flood font-palette font-synthesis forced-color-adjust \
    hyphenate-limit-chars image-rendering interactivity interpolate-size marker mask math object-position offset \
    outline overflow-anchor overlay overscroll-behavior page paint-order perspective-origin pointer-events \
    position-anchor position-try-order position-visibility print-color-adjust reading-flow reading-order resize row-rule ruby-align \
    ruby-position scroll-behavior scroll-margin scroll-padding scroll-snap scroll-timeline scrollbar-color \
    shape-image-threshold shape-margin shape-rendering speak stop stroke text-anchor text-box-edge \
    text-combine-upright text-decoration text-emphasis text-orientation text-size-adjust text-underline \
    timeline-scope touch-action transition user-select vector-effect view-timeline view-transition \
    -webkit-animation -webkit-backface-visibility -webkit-box-reflect -webkit-box-shadow -webkit-font-smoothing \
    -webkit-mask -webkit-print-color-adjust -webkit-tap-highlight-color -webkit-text-size-adjust -webkit-text-stroke \
    -webkit-transition -webkit-user-drag -webkit-user-modify -webkit-user-select";

/// Whether Chromium knows the property, and it is rightly ignored.
pub fn is_ignored(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    is_among(&name, IGNORED)
        || name.match_indices('-').any(|(end, _)| is_among(&name[..end], IGNORED))
        || (name.trim_start_matches("-webkit-").starts_with("border-") && name.ends_with("-radius"))
}
