//! The result of layout: an immutable tree of rectangles whose sizes and offsets are terms.
//!
//! Each offset is relative to the parent's border box, so two fragments are best compared at their common ancestor.
//! Relative positioning and transforms are already applied.
//!
//! A paragraph breaks into lines in several ways, so a fragment's content is a list of [`Alternative`]s. Boxes that
//! would otherwise be repeated in each of them (atomic inlines, floats among text), and absolutely positioned boxes,
//! are *hoisted*: they appear once, in [`Fragment::hoisted`] of their containing block, and leave a
//! [`Kind::Anchor`] where the box tree has them. A fragment's ancestors are thus exactly the boxes whose `overflow`
//! clips it.

use std::ops::{Add, Range, Sub};

use boxproof_solver::{Cond, Real, Var};
use boxproof_style::{Direction, Sides};

use crate::tree::BoxId;

/// A displacement, with y growing downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Offset<'t> {
    /// To the right.
    pub x: Real<'t>,
    /// Downwards.
    pub y: Real<'t>,
}

impl<'t> Offset<'t> {
    /// The same in [fewer summands](Real::compact), for a sum of the offsets of nested boxes.
    pub fn compact(self) -> Offset<'t> {
        Offset { x: self.x.compact(), y: self.y.compact() }
    }
}

impl<'t> Add for Offset<'t> {
    type Output = Offset<'t>;

    #[inline]
    fn add(self, other: Offset<'t>) -> Offset<'t> {
        Offset { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<'t> Sub for Offset<'t> {
    type Output = Offset<'t>;

    #[inline]
    fn sub(self, other: Offset<'t>) -> Offset<'t> {
        Offset { x: self.x - other.x, y: self.y - other.y }
    }
}

/// A rectangle, by the coordinates of its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect<'t> {
    /// The x of the left edge.
    pub left: Real<'t>,
    /// The y of the top edge.
    pub top: Real<'t>,
    /// The x of the right edge.
    pub right: Real<'t>,
    /// The y of the bottom edge.
    pub bottom: Real<'t>,
}

impl<'t> Rect<'t> {
    /// The rectangle of this size whose top left corner is `origin`.
    pub fn new(origin: Offset<'t>, width: Real<'t>, height: Real<'t>) -> Rect<'t> {
        Rect { left: origin.x, top: origin.y, right: origin.x + width, bottom: origin.y + height }
    }

    /// The top left corner.
    pub fn origin(&self) -> Offset<'t> {
        Offset { x: self.left, y: self.top }
    }

    /// Right minus left.
    pub fn width(&self) -> Real<'t> {
        self.right - self.left
    }

    /// Bottom minus top.
    pub fn height(&self) -> Real<'t> {
        self.bottom - self.top
    }

    /// The rectangle moved by `by`.
    pub fn translated(&self, by: Offset<'t>) -> Rect<'t> {
        Rect { left: self.left + by.x, top: self.top + by.y, right: self.right + by.x, bottom: self.bottom + by.y }
    }

    /// The rectangle with each edge moved inwards.
    pub fn inset(&self, by: &Sides<Real<'t>>) -> Rect<'t> {
        let Rect { left, top, right, bottom } = *self;
        Rect { left: left + by.left, top: top + by.top, right: right - by.right, bottom: bottom - by.bottom }
    }

    /// The smallest rectangle around both.
    pub fn union(&self, other: &Rect<'t>) -> Rect<'t> {
        Rect {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// Zero on every side.
pub(crate) const NO_SIDES: Sides<Real<'static>> =
    Sides { top: Real::ZERO, right: Real::ZERO, bottom: Real::ZERO, left: Real::ZERO };

/// What lies between a box's border edge and its content edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame<'t> {
    /// The border widths.
    pub border: Sides<Real<'t>>,
    /// The padding, with any room kept for a scrollbar.
    pub padding: Sides<Real<'t>>,
}

impl<'t> Frame<'t> {
    pub(crate) const NONE: Frame<'static> = Frame { border: NO_SIDES, padding: NO_SIDES };

    /// Border plus padding.
    pub fn total(&self) -> Sides<Real<'t>> {
        let Frame { border, padding } = self;
        Sides {
            top: border.top + padding.top,
            right: border.right + padding.right,
            bottom: border.bottom + padding.bottom,
            left: border.left + padding.left,
        }
    }

    /// Border and padding on the left and right.
    pub fn horizontal(&self) -> Real<'t> {
        self.border.left + self.border.right + self.padding.left + self.padding.right
    }

    /// Border and padding at the top and bottom.
    pub fn vertical(&self) -> Real<'t> {
        self.border.top + self.border.bottom + self.padding.top + self.padding.bottom
    }

    /// The corner of the content box, from the corner of the border box.
    pub fn content_origin(&self) -> Offset<'t> {
        Offset { x: self.border.left + self.padding.left, y: self.border.top + self.padding.top }
    }
}

/// The part of one text node that lies on one line. Spaces that hang at the end of the line are a text of their own.
#[derive(Clone, Debug)]
pub struct Text<'t> {
    /// The font size, after any transform.
    pub font_size: Real<'t>,
    /// The baseline, from the fragment's top.
    pub baseline: Real<'t>,
    /// The box around its glyphs' ink, from the fragment's corner. `None` if it is all white space.
    pub ink: Option<Rect<'t>>,
    /// How many characters it has, spaces included.
    pub characters: u32,
    /// The block container whose paragraph it is part of.
    pub(crate) container: BoxId,
    /// Its characters in that paragraph.
    pub(crate) units: Range<u32>,
    /// What justification adds to each space.
    pub(crate) stretch: Real<'t>,
    /// For spaces that hang, the direction of the line past whose end they do.
    pub(crate) hangs: Option<Direction>,
    /// Whether a transform has scaled or turned it, so that only `ink` is known of its glyphs.
    pub(crate) transformed: bool,
}

/// What a fragment is.
#[derive(Clone, Copy, Debug)]
pub enum Kind<'t> {
    /// The window, scrollbar included.
    Window,
    /// A block, an atomic inline, or any other box that is one rectangle.
    Block,
    /// Some successive lines of a long paragraph, which break independently of the others. It is no box: its children
    /// count as the paragraph's. A rendering of one window has none.
    Passage,
    /// A line box, from the left to the right edge of the room that floats leave.
    Line,
    /// The part of an inline box that lies on one line.
    Inline,
    /// Text, as high as its font's ascent and descent.
    Text(&'t Text<'t>),
    /// The place in the box tree of the hoisted fragment with the same `source`. It has no geometry of its own.
    Anchor,
}

/// One rectangle of a rendering.
#[derive(Clone, Copy, Debug)]
pub struct Fragment<'t> {
    /// What it is.
    pub kind: Kind<'t>,
    /// The box that it belongs to; for a line, the block container.
    pub source: BoxId,
    /// The width of the border box.
    pub width: Real<'t>,
    /// The height of the border box.
    pub height: Real<'t>,
    /// Its border and padding.
    pub frame: &'t Frame<'t>,
    /// Its children, of which exactly one alternative exists at any point. Empty for a leaf.
    pub content: &'t [Alternative<'t>],
    /// Descendants that exist in every alternative and are placed from here.
    pub hoisted: &'t [Child<'t>],
    /// Set if layout does not model something here. The geometry of this fragment and of everything in it, and the
    /// way its text breaks into lines, are then a best guess that no verdict may rest on.
    /// [`Rendering::doubt`](crate::Rendering::doubt) gives the reason. Sizes and offsets of *other* fragments that
    /// depend on it contain unknowns.
    pub doubt: Option<Var>,
}

impl<'t> Fragment<'t> {
    pub(crate) fn leaf(kind: Kind<'t>, source: BoxId, width: Real<'t>, height: Real<'t>) -> Fragment<'t> {
        Fragment { kind, source, width, height, frame: &Frame::NONE, content: &[], hoisted: &[], doubt: None }
    }

    /// The border box, from its own corner.
    #[inline]
    pub fn border_box(&self) -> Rect<'t> {
        Rect { left: Real::ZERO, top: Real::ZERO, right: self.width, bottom: self.height }
    }

    /// The border box without the spaces that hang in it, which are no overflow (CSS Text 3, section 8.2).
    pub fn overflow_box(&self) -> Rect<'t> {
        let (whole, rest) =
            (self.border_box(), |hanging: Real<'t>| (self.width - hanging.non_negative()).non_negative());
        match self.hanging() {
            None => whole,
            Some((Direction::Ltr, width)) => Rect { right: rest(width), ..whole },
            Some((Direction::Rtl, width)) => Rect { left: self.width - rest(width), ..whole },
        }
    }

    /// The direction and the width of the spaces that hang in a text or an inline box.
    fn hanging(&self) -> Option<(Direction, Real<'t>)> {
        match self.kind {
            Kind::Text(text) => Some((text.hangs?, self.width)),
            Kind::Inline => self
                .children()
                .filter_map(|(_, child)| child.fragment.hanging())
                .reduce(|(direction, a), (_, b)| (direction, a + b)),
            _ => None,
        }
    }

    /// Every child with the condition under which it exists, anchors aside.
    pub fn children(&self) -> impl Iterator<Item = (Cond<'t>, &'t Child<'t>)> + use<'t> {
        let content = self.content.iter().flat_map(|case| case.children.iter().map(|child| (case.when, child)));
        let hoisted = self.hoisted.iter().map(|child| (Cond::TRUE, child));
        content.chain(hoisted).filter(|(_, child)| !matches!(child.fragment.kind, Kind::Anchor))
    }
}

/// One way for a fragment's content to be.
#[derive(Clone, Copy, Debug)]
pub struct Alternative<'t> {
    /// Where it is the way.
    pub when: Cond<'t>,
    /// The children, in document order (in a line, from left to right).
    pub children: &'t [Child<'t>],
}

/// A fragment at its place. The same fragment, such as a line, may be the child of several alternatives.
#[derive(Clone, Copy, Debug)]
pub struct Child<'t> {
    /// From the corner of the parent's border box to the corner of its own.
    pub offset: Offset<'t>,
    /// The used margins. Those of blocks in normal flow are collapsed with their children's.
    pub margin: &'t Sides<Real<'t>>,
    /// What is there.
    pub fragment: &'t Fragment<'t>,
}

impl<'t> Child<'t> {
    pub(crate) fn new(offset: Offset<'t>, fragment: &'t Fragment<'t>) -> Child<'t> {
        Child { offset, margin: &NO_SIDES, fragment }
    }

    /// The border box, from the corner of the parent's.
    pub fn rect(&self) -> Rect<'t> {
        Rect::new(self.offset, self.fragment.width, self.fragment.height)
    }
}
