//! Grid templates and placements.

use super::{Length, List, Name};
use std::ops::Range;

/// One bound of a track's size.
#[derive(Clone, Debug, PartialEq)]
pub enum Breadth {
    Auto,
    MinContent,
    MaxContent,
    Length(Length),
    /// Only as a maximum.
    Fr(f32),
    /// Only as a maximum.
    FitContent(Length),
}

/// A track's sizing functions: `1fr` is `minmax(auto, 1fr)`.
#[derive(Clone, Debug, PartialEq)]
pub struct TrackSize {
    pub min: Breadth,
    pub max: Breadth,
}

impl TrackSize {
    /// `auto`.
    pub const AUTO: Self = Self { min: Breadth::Auto, max: Breadth::Auto };
}

/// An entry of a track list. `repeat()` with a count is already written out.
#[derive(Clone, Debug, PartialEq)]
pub enum TrackItem {
    /// Names for the line at this place. Outside subgrids, neighbouring entries name the same line.
    Names(List<Name>),
    Track(TrackSize),
    /// `repeat(auto-fill, …)`, or `repeat(auto-fit, …)` if `fit`.
    AutoRepeat {
        fit: bool,
        items: List<TrackItem>,
    },
}

/// `grid-template-rows` and `grid-template-columns`. `none` has no items.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackList {
    /// In a subgrid each `Names` entry is one line.
    pub subgrid: bool,
    pub items: List<TrackItem>,
}

/// A named area, as zero-based ranges of tracks.
#[derive(Clone, Debug, PartialEq)]
pub struct GridArea {
    pub name: Name,
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

/// `grid-template-areas`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GridAreas {
    pub rows: u32,
    pub columns: u32,
    pub areas: List<GridArea>,
}

/// `grid-auto-flow`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridAutoFlow {
    pub column: bool,
    pub dense: bool,
}

/// `grid-row-start` and its three siblings.
#[derive(Clone, Debug, PartialEq)]
pub enum GridLine {
    Auto,
    /// A bare name: an area's edge, or else the first line of that name.
    Area(Name),
    /// The nth line (of that name); negative counts from the end. Never zero.
    Line(i32, Option<Name>),
    Span(u32, Option<Name>),
}
