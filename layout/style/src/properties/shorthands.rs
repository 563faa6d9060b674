//! Shorthands, logical properties and legacy names, each with the longhands that it sets.

use super::Longhand::{self, *};
use super::lookup::Syntax;
use crate::grammar::combinators::{any_order, borders, pair, same, sides};
use crate::grammar::{align, background, boxes, font, generated, grid, invalid, text};

macro_rules! shorthands {
    ($logical:literal; $($($name:literal)|+ => $parse:expr, [$($longhand:ident),*];)+) => {
        &[$((&[$($name),+], Syntax { longhands: &[$($longhand),*], logical: $logical, parse: $parse })),+]
    };
}

type Table = &'static [(&'static [&'static str], Syntax)];

/// `all` spares the first two longhands, `direction` and `unicode-bidi`.
pub const ALL: Syntax = Syntax { longhands: Longhand::ALL.split_at(2).1, logical: false, parse: |_, _, _| invalid() };

pub static PHYSICAL: Table = shorthands! { false;
    "margin" => sides, [MarginTop, MarginRight, MarginBottom, MarginLeft];
    "padding" => sides, [PaddingTop, PaddingRight, PaddingBottom, PaddingLeft];
    "inset" => sides, [Top, Right, Bottom, Left];
    "border-width" => sides, [BorderTopWidth, BorderRightWidth, BorderBottomWidth, BorderLeftWidth];
    "border-style" => sides, [BorderTopStyle, BorderRightStyle, BorderBottomStyle, BorderLeftStyle];
    "border-color" => sides, [BorderTopColor, BorderRightColor, BorderBottomColor, BorderLeftColor];
    "border" => borders, [
        BorderTopWidth, BorderTopStyle, BorderTopColor, BorderRightWidth, BorderRightStyle, BorderRightColor,
        BorderBottomWidth, BorderBottomStyle, BorderBottomColor, BorderLeftWidth, BorderLeftStyle, BorderLeftColor
    ];
    "border-top" | "border-block-start" | "-webkit-border-before" => borders, [BorderTopWidth, BorderTopStyle, BorderTopColor];
    "border-bottom" | "border-block-end" | "-webkit-border-after" => borders, [BorderBottomWidth, BorderBottomStyle, BorderBottomColor];
    "border-right" => borders, [BorderRightWidth, BorderRightStyle, BorderRightColor];
    "border-left" => borders, [BorderLeftWidth, BorderLeftStyle, BorderLeftColor];
    "border-spacing" => pair, [BorderSpacingX, BorderSpacingY];
    "background" => background::shorthand, [
        BackgroundColor, BackgroundImage, BackgroundPositionX, BackgroundPositionY, BackgroundSize, BackgroundRepeat,
        BackgroundOrigin, BackgroundClip, BackgroundAttachment
    ];
    "background-position" => background::positions, [BackgroundPositionX, BackgroundPositionY];
    "mask" => background::mask, [MaskImage];
    "font" => font::shorthand, [
        FontFamily, FontWeight, FontStyle, FontStretch, FontSize, LineHeight, FontVariantCaps, FontVariantLigatures,
        FontVariantNumeric, FontVariantEastAsian, FontFeatureSettings, FontVariationSettings, FontKerning,
        FontOpticalSizing
    ];
    "font-variant" => font::variant, [FontVariantCaps, FontVariantLigatures, FontVariantNumeric, FontVariantEastAsian];
    "white-space" => text::white_space, [WhiteSpaceCollapse, TextWrapMode];
    "text-wrap" => any_order, [TextWrapMode, TextWrapStyle];
    "text-decoration" => same, [TextDecorationLine];
    "word-wrap" => same, [OverflowWrap];
    "list-style" => generated::list_style, [ListStyleType, ListStylePosition, ListStyleImage];
    "overflow" => pair, [OverflowX, OverflowY];
    "container" => boxes::container, [ContainerName, ContainerType];
    "contain-intrinsic-size" => pair, [ContainIntrinsicWidth, ContainIntrinsicHeight];
    "flex" => boxes::flex, [FlexGrow, FlexShrink, FlexBasis];
    "flex-flow" => any_order, [FlexDirection, FlexWrap];
    "gap" | "grid-gap" => pair, [RowGap, ColumnGap];
    "grid-row-gap" => same, [RowGap];
    "grid-column-gap" => same, [ColumnGap];
    "place-content" => align::place_content, [AlignContent, JustifyContent];
    "place-items" => pair, [AlignItems, JustifyItems];
    "place-self" => pair, [AlignSelf, JustifySelf];
    "grid-row" => grid::placement, [GridRowStart, GridRowEnd];
    "grid-column" => grid::placement, [GridColumnStart, GridColumnEnd];
    "grid-area" => grid::placement, [GridRowStart, GridColumnStart, GridRowEnd, GridColumnEnd];
    "grid-template" => grid::template, [GridTemplateRows, GridTemplateColumns, GridTemplateAreas];
    "grid" => grid::shorthand, [
        GridTemplateRows, GridTemplateColumns, GridTemplateAreas, GridAutoRows, GridAutoColumns, GridAutoFlow
    ];
    "columns" => boxes::columns, [ColumnCount, ColumnWidth];
    "page-break-before" => boxes::page_break, [BreakBefore];
    "page-break-after" => boxes::page_break, [BreakAfter];
    "page-break-inside" => same, [BreakInside];
    "-webkit-column-break-before" => boxes::column_break, [BreakBefore];
    "-webkit-column-break-after" => boxes::column_break, [BreakAfter];
    "-webkit-column-break-inside" => same, [BreakInside];

    "inline-size" | "-webkit-logical-width" => same, [Width];
    "block-size" | "-webkit-logical-height" => same, [Height];
    "min-inline-size" | "-webkit-min-logical-width" => same, [MinWidth];
    "min-block-size" | "-webkit-min-logical-height" => same, [MinHeight];
    "max-inline-size" | "-webkit-max-logical-width" => same, [MaxWidth];
    "max-block-size" | "-webkit-max-logical-height" => same, [MaxHeight];
    "overflow-inline" => same, [OverflowX];
    "overflow-block" => same, [OverflowY];
    "contain-intrinsic-inline-size" => same, [ContainIntrinsicWidth];
    "contain-intrinsic-block-size" => same, [ContainIntrinsicHeight];
    "margin-block" => pair, [MarginTop, MarginBottom];
    "margin-block-start" | "-webkit-margin-before" => same, [MarginTop];
    "margin-block-end" | "-webkit-margin-after" => same, [MarginBottom];
    "padding-block" => pair, [PaddingTop, PaddingBottom];
    "padding-block-start" | "-webkit-padding-before" => same, [PaddingTop];
    "padding-block-end" | "-webkit-padding-after" => same, [PaddingBottom];
    "inset-block" => pair, [Top, Bottom];
    "inset-block-start" => same, [Top];
    "inset-block-end" => same, [Bottom];
    "border-block" => borders, [BorderTopWidth, BorderTopStyle, BorderTopColor, BorderBottomWidth, BorderBottomStyle, BorderBottomColor];
    "border-block-width" => pair, [BorderTopWidth, BorderBottomWidth];
    "border-block-style" => pair, [BorderTopStyle, BorderBottomStyle];
    "border-block-color" => pair, [BorderTopColor, BorderBottomColor];
    "border-block-start-width" | "-webkit-border-before-width" => same, [BorderTopWidth];
    "border-block-start-style" | "-webkit-border-before-style" => same, [BorderTopStyle];
    "border-block-start-color" | "-webkit-border-before-color" => same, [BorderTopColor];
    "border-block-end-width" | "-webkit-border-after-width" => same, [BorderBottomWidth];
    "border-block-end-style" | "-webkit-border-after-style" => same, [BorderBottomStyle];
    "border-block-end-color" | "-webkit-border-after-color" => same, [BorderBottomColor];
};

/// As they are from left to right; right-to-left text mirrors them.
pub static LOGICAL: Table = shorthands! { true;
    "margin-inline" => pair, [MarginLeft, MarginRight];
    "margin-inline-start" | "-webkit-margin-start" => same, [MarginLeft];
    "margin-inline-end" | "-webkit-margin-end" => same, [MarginRight];
    "padding-inline" => pair, [PaddingLeft, PaddingRight];
    "padding-inline-start" | "-webkit-padding-start" => same, [PaddingLeft];
    "padding-inline-end" | "-webkit-padding-end" => same, [PaddingRight];
    "inset-inline" => pair, [Left, Right];
    "inset-inline-start" => same, [Left];
    "inset-inline-end" => same, [Right];
    "border-inline" => borders, [BorderLeftWidth, BorderLeftStyle, BorderLeftColor, BorderRightWidth, BorderRightStyle, BorderRightColor];
    "border-inline-start" | "-webkit-border-start" => borders, [BorderLeftWidth, BorderLeftStyle, BorderLeftColor];
    "border-inline-end" | "-webkit-border-end" => borders, [BorderRightWidth, BorderRightStyle, BorderRightColor];
    "border-inline-width" => pair, [BorderLeftWidth, BorderRightWidth];
    "border-inline-style" => pair, [BorderLeftStyle, BorderRightStyle];
    "border-inline-color" => pair, [BorderLeftColor, BorderRightColor];
    "border-inline-start-width" | "-webkit-border-start-width" => same, [BorderLeftWidth];
    "border-inline-start-style" | "-webkit-border-start-style" => same, [BorderLeftStyle];
    "border-inline-start-color" | "-webkit-border-start-color" => same, [BorderLeftColor];
    "border-inline-end-width" | "-webkit-border-end-width" => same, [BorderRightWidth];
    "border-inline-end-style" | "-webkit-border-end-style" => same, [BorderRightStyle];
    "border-inline-end-color" | "-webkit-border-end-color" => same, [BorderRightColor];
};

/// The properties that Chromium also knows with `-webkit-` in front.
pub const PREFIXED: &str = "align-content align-items align-self appearance background-clip background-origin \
    background-size box-decoration-break box-sizing clip-path column-count column-gap column-span column-width \
    columns filter flex flex-basis flex-direction flex-flow flex-grow flex-shrink flex-wrap font-feature-settings \
    hyphenate-character justify-content line-break mask mask-image opacity order perspective shape-outside \
    text-emphasis text-emphasis-style transform transform-origin transform-style writing-mode";

/// The properties in which quirks mode allows lengths without a unit and colours without a `#`.
pub const QUIRKY: &str = "background-color background-position border-bottom-color border-bottom-width border-color \
    border-left-color border-left-width border-right-color border-right-width border-spacing border-top-color \
    border-top-width border-width bottom clip color font-size height left letter-spacing margin margin-bottom \
    margin-left margin-right margin-top max-height max-width min-height min-width padding padding-bottom padding-left \
    padding-right padding-top right text-indent top vertical-align width word-spacing";
