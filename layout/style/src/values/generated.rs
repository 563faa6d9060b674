//! Generated content, counters and list markers.

use super::{Image, List, Name};

/// `content`.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Normal,
    None,
    Items(List<ContentItem>),
}

/// One part of `content`. `attr()` has already become text.
#[derive(Clone, Debug, PartialEq)]
pub enum ContentItem {
    Text(Name),
    Image(Image),
    /// `counter()`, or `counters()` if it has a separator.
    Counter {
        name: Name,
        separator: Option<Name>,
        style: ListStyleType,
    },
    OpenQuote,
    CloseQuote,
    NoOpenQuote,
    NoCloseQuote,
}

/// `list-style-type`, and the style of a counter.
#[derive(Clone, Debug, PartialEq)]
pub enum ListStyleType {
    None,
    Disc,
    Circle,
    Square,
    DisclosureOpen,
    DisclosureClosed,
    Decimal,
    DecimalLeadingZero,
    LowerRoman,
    UpperRoman,
    LowerAlpha,
    UpperAlpha,
    LowerGreek,
    Armenian,
    Georgian,
    /// A literal marker.
    Text(Name),
}
