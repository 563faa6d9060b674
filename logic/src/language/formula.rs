//! The checked form of visual logic: one type for each sort, with definitions and colours expanded away.

use std::ops::{BitAnd, BitOr, Not};

use boxproof_layout::style::Selector;
use boxproof_solver::Rational;

pub use super::node::{Facts, Node};

/// A set of the kinds of box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const WINDOW: Kinds = Kinds(1);
    pub const BLOCK: Kinds = Kinds(2);
    pub const LINE: Kinds = Kinds(4);
    pub const INLINE: Kinds = Kinds(8);
    /// Text that has ink.
    pub const WORDS: Kinds = Kinds(16);
    /// Text that is all white space.
    pub const BLANK: Kinds = Kinds(32);
    pub const TEXT: Kinds = Kinds(16 | 32);
    /// The boxes that can have an element of their own.
    pub const STYLED: Kinds = Kinds(2 | 8);
    pub const ALL: Kinds = Kinds(63);

    /// Each kind by itself.
    pub const EACH: [Kinds; 6] = [Kinds::WINDOW, Kinds::BLOCK, Kinds::LINE, Kinds::INLINE, Kinds::WORDS, Kinds::BLANK];

    /// The place of one kind in [`Kinds::EACH`]. That of none is past the end.
    pub fn index(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    pub fn meets(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Kinds) -> bool {
        !self.meets(!other)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;

    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl Not for Kinds {
    type Output = Kinds;

    fn not(self) -> Kinds {
        Kinds(!self.0) & Kinds::ALL
    }
}

/// A property that a box has in every window, so that it is worked out once for each box tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// Its own element matches the selector.
    Matches(SelectorId),
    /// Its element, or one around that, matches the selector.
    Inside(SelectorId),
    /// It has an element or a pseudo-element of its own.
    Styled,
    /// Neither `visibility`, `opacity` nor (for text) its colour hides it.
    Shown,
    /// It keeps its place in the window when the page scrolls.
    Fixed,
    /// It is absolutely positioned or transformed, or inside such a box.
    Displaced,
    /// It is text with a letter or a digit.
    Worded,
    /// It is in a box with layout containment, so that nothing scrolls to reach it.
    Contained,
    /// Its font weight is 700 or more.
    Bold,
    /// Its direction is right to left.
    RightToLeft,
    /// What overflows it at the side can be scrolled to.
    ScrollsSideways,
    /// Its style takes its scrollbars away.
    HidesScrollbar,
    /// This colour of it is not transparent.
    Coloured(Paint),
    /// It paints something that text can lie on.
    Backdrop,
    /// Nothing shows through its background colour.
    Opaque,
    /// It is in a box that cuts text short with an ellipsis or a line clamp.
    Truncated,
    /// It is a form control whose size the page leaves to the browser.
    Native,
}

impl Mark {
    /// Whether declarations decide it, and not the document alone.
    pub fn is_of_styles(self) -> bool {
        !matches!(self, Mark::Matches(_) | Mark::Inside(_) | Mark::Styled | Mark::Worded)
    }

    /// The kinds of box that can have the mark.
    pub fn kinds(self) -> Kinds {
        match self {
            Mark::Matches(_) | Mark::Styled | Mark::Coloured(Paint::Background) => Kinds::STYLED,
            Mark::Inside(_) => !Kinds::WINDOW,
            Mark::Worded => Kinds::TEXT,
            Mark::ScrollsSideways => Kinds::WINDOW | Kinds::BLOCK,
            Mark::Backdrop | Mark::Opaque | Mark::Native | Mark::HidesScrollbar => Kinds::BLOCK,
            _ => Kinds::ALL,
        }
    }
}

/// A selector's place in [`Selectors`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SelectorId(pub usize);

/// The distinct selectors of a program, each with its text.
pub type Selectors = Vec<(String, Selector)>;

/// One of a box's two colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    Foreground,
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

/// One of a box's rectangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    Margin,
    Border,
    Padding,
    Content,
    /// Around the glyphs of text or of a line; the border box of anything else.
    Ink,
    /// What the `overflow` of the boxes around it leaves of the border box.
    Clipped,
}

/// A number that does not depend on where its box is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Width(Edge),
    Height(Edge),
    FontSize,
    Characters,
}

/// Which end of the range that an image or an effect leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Best,
    Worst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Parent,
    FirstChild,
    LastChild,
    Next,
    Previous,
    /// The nearest block above the box, or else the window.
    ParentBlock,
    /// The nearest line at or above the box.
    Line,
}

/// The place of a quantified box, or of the candidate of an `ancestor`, among the bound boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub usize);

/// A condition.
#[derive(Debug)]
pub enum Test {
    Constant(bool),
    Not(Node<Test>),
    All(Vec<Node<Test>>),
    /// The first is less than the second.
    Less(Node<Quantity>, Node<Quantity>),
    Same(Node<Place>, Node<Place>),
    Is(Node<Place>, Kinds),
    Marked(Node<Place>, Mark),
    /// Some of its ink is neither clipped away nor off the page.
    Exposed(Node<Place>),
    /// Two texts whose glyphs can be seen to overlap.
    Collide(Node<Place>, Node<Place>),
    Tied(Node<Place>, Node<Place>, Tie),
}

/// How one box stands to another in every window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// It is painted later.
    Above,
    /// Its element is another child of the same element.
    Sibling,
    /// Its element is the next sibling with no words between, and has the same tag or is a form control too.
    Follows,
    /// Its element is the other's, or is around it.
    Contains,
}

/// A real number.
#[derive(Debug)]
pub enum Quantity {
    Constant(Rational),
    Sum(Node<Quantity>, Node<Quantity>),
    Difference(Node<Quantity>, Node<Quantity>),
    Scaled(Rational, Node<Quantity>),
    Max(Node<Quantity>, Node<Quantity>),
    Min(Node<Quantity>, Node<Quantity>),
    If(Node<Test>, Node<Quantity>, Node<Quantity>),
    Side(Node<Place>, Side, Edge),
    Measure(Node<Place>, Measure),
    Contrast(Node<Place>, Outlook),
    /// How far the ink of shown text reaches past where it can be seen or scrolled to.
    Cropped(Node<Place>),
    /// How deep two border boxes reach into each other.
    Overlap(Node<Place>, Node<Place>),
    /// For how many whole widths the styles stay as they are here.
    Span,
    /// Red, green or blue, from 0 to 1.
    Channel {
        of: Node<Place>,
        paint: Paint,
        channel: usize,
        gamma: bool,
    },
}

/// A box, or null.
#[derive(Debug)]
pub enum Place {
    Bound(Slot),
    Root,
    Null,
    Relative(Node<Place>, Relation),
    Ancestor(Node<Place>, Slot, Node<Test>),
    If(Node<Test>, Node<Place>, Node<Place>),
}

/// The paper's gamma correction of a channel from 0 to 1, to four decimals.
pub fn gamma(channel: f64) -> Rational {
    Rational::new((channel.clamp(0.0, 1.0).powf(2.2) * 1e4).round() as i64, 10_000)
}
