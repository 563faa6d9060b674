//! The box tree: styled DOM in, boxes out, with anonymous boxes, generated content and shaped text.
//!
//! It depends on the values of the media queries alone, so one tree serves every window and font size of a cell.

mod build;
mod containers;
mod controls;
mod counters;
mod culling;
mod doubts;
mod first_line;
mod generated;
mod heights;
mod paragraph;
mod replaced;
mod spread;
mod table;

use std::sync::Arc;

use boxproof_style::{
    ComputedStyle, Display, Document, FlexDirection, FlexWrap, Float, NodeId, Overflow, Pseudo, QuirksMode, Size,
    Styles,
};

pub(crate) use controls::Control;
pub(crate) use paragraph::{Break, BreakKind, Class, Item, ItemKind, Paragraph};
pub(crate) use replaced::Replaced;
pub(crate) use table::{Table, TableCell};

/// A box of a [`BoxTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxId(u32);

impl BoxId {
    /// The window, whose child is the box of the root element.
    pub const WINDOW: BoxId = BoxId(0);

    /// Its place in a table with [`BoxTree::box_count`] entries.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a box comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// An element.
    Element,
    /// A pseudo-element.
    Pseudo(Pseudo),
    /// A text node, or (`None`) generated text.
    Text(Option<NodeId>),
    /// The rules for anonymous boxes.
    Anonymous,
}

/// What is in a box, which decides how it is laid out.
pub(crate) enum Contents {
    /// Block-level boxes, floats and absolutely positioned boxes.
    Blocks(Vec<BoxId>),
    Paragraph(Box<Paragraph>),
    Flex(Vec<BoxId>),
    Grid(Vec<BoxId>),
    Table(Box<Table>),
    /// The children of a row, a row group or a column group.
    TablePart(Vec<BoxId>),
    Replaced(Replaced),
    /// The children of an inline box.
    Inline(Vec<BoxId>),
    Text(String),
    LineBreak,
    WordBreak,
    /// The disc, circle or square of a list marker.
    Bullet,
}

/// One box.
pub struct BoxNode {
    /// Its style. Text has the style of its parent element.
    pub style: Arc<ComputedStyle>,
    /// What it comes from.
    pub origin: Origin,
    /// Its own element, or else the nearest one around it.
    pub element: NodeId,
    /// The box that it is in. Anonymous blocks around inline content are between it and the parent's fragment.
    pub parent: Option<BoxId>,
    /// Its rank in document order. An anonymous box shares that of its first child.
    pub order: u32,
    /// The used `overflow-x` and `overflow-y`: visible where they do not apply, or went to the window.
    pub overflow: (Overflow, Overflow),
    pub(crate) contents: Contents,
    /// The marker of a list item, if it hangs outside.
    pub(crate) marker: Option<BoxId>,
    /// For the anonymous block around blocks inside inline boxes: those inline boxes, outermost first.
    pub(crate) splits: Vec<BoxId>,
    /// Its font and theirs, if one of them has a `vertical-align`.
    pub(crate) split_fonts: Vec<boxproof_text::Font>,
    /// Set if it is an inline box that Chromium culls when the fonts of these boxes have one ascent and descent.
    pub(crate) culling: Option<Vec<(BoxId, boxproof_text::Font)>>,
    pub(crate) role: Role,
    is_item: bool,
    /// Whether a length in it or in a descendant ties its intrinsic widths to the window.
    pub(crate) follows_window: bool,
    /// Whether what is in it depends on its height being definite.
    pub(crate) needs_height_basis: bool,
    /// Whether its layout at one height may depend on how that height came about.
    pub(crate) minds_definite_height: bool,
    /// The same number for all boxes that share a style, below [`BoxTree::style_count`].
    pub(crate) style_index: u32,
    /// Whether the width of something in it follows its height.
    holds_width_from_height: bool,
    /// Whether it is sticky, or something in it is.
    pub(crate) holds_sticky: bool,
    /// Why the box cannot be trusted, if layout does not model something about it.
    pub(crate) unsupported: Option<Arc<str>>,
    pub(crate) margin_doubt: Option<spread::MarginDoubt>,
}

/// What sets a box apart beyond its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Root,
    Body,
    Button,
    Fieldset,
    Legend,
}

impl BoxNode {
    /// The element whose principal box this is.
    pub fn own_element(&self) -> Option<NodeId> {
        (self.origin == Origin::Element).then_some(self.element)
    }

    fn has_own_style(&self) -> bool {
        !matches!(self.contents, Contents::Text(_) | Contents::LineBreak | Contents::WordBreak | Contents::Bullet)
    }

    /// Whether it is absolutely positioned or fixed.
    pub fn is_absolute(&self) -> bool {
        self.has_own_style() && self.style.position.is_out_of_flow()
    }

    /// Whether it floats.
    pub fn is_floating(&self) -> bool {
        self.has_own_style() && self.style.float != Float::None && !self.is_absolute() && !self.is_item()
    }

    /// Whether it is neither floating nor absolutely positioned.
    pub fn is_in_flow(&self) -> bool {
        !self.is_absolute() && !self.is_floating()
    }

    /// Whether it is a flex or grid item.
    pub fn is_item(&self) -> bool {
        self.is_item
    }

    /// Whether it is an image, a form control or another box whose content is outside CSS.
    pub fn is_replaced(&self) -> bool {
        matches!(self.contents, Contents::Replaced(_))
    }

    /// What it says, if it is text.
    pub fn text(&self) -> Option<&str> {
        if let Contents::Text(text) = &self.contents { Some(text) } else { None }
    }

    /// Whether it is an inline box, which lines cut into pieces.
    pub fn is_inline_box(&self) -> bool {
        matches!(self.contents, Contents::Inline(_))
    }

    /// Whether it takes part in a line.
    pub fn is_inline_level(&self) -> bool {
        !self.has_own_style() || self.style.display.is_inline_level()
    }

    /// How many lines it shows, if `-webkit-line-clamp` applies.
    pub fn line_clamp(&self) -> Option<u32> {
        let is_box = matches!(self.style.display, Display::WebkitBox | Display::WebkitInlineBox);
        self.style.line_clamp.filter(|_| is_box && self.style.box_orient == boxproof_style::BoxOrient::Vertical)
    }

    /// Whether its content flows through columns.
    pub(crate) fn is_multi_column(&self) -> bool {
        matches!(self.contents, Contents::Blocks(_) | Contents::Paragraph(_))
            && self.style.display != Display::TableCell
            && (self.style.column_count.is_some() || self.style.column_width.is_some())
    }

    /// Whether it has a vertical size that refers to its containing block.
    pub(crate) fn has_relative_height(&self) -> bool {
        let is_relative = |size: &Size| *size == Size::Stretch || size.has_percent();
        [&self.style.height, &self.style.min_height, &self.style.max_height].into_iter().any(is_relative)
    }

    fn is_flex_column(&self) -> bool {
        matches!(self.contents, Contents::Flex(_))
            && matches!(self.style.flex_direction, FlexDirection::Column | FlexDirection::ColumnReverse)
    }

    fn wraps_columns(&self) -> bool {
        self.is_flex_column() && self.style.flex_wrap != FlexWrap::Nowrap
    }

    /// Whether its intrinsic widths may depend on its height.
    pub(crate) fn width_follows_height(&self) -> bool {
        self.holds_width_from_height
            || self.wraps_columns()
            || matches!(self.contents, Contents::Replaced(Replaced::Image(..)))
            || self.style.aspect_ratio.ratio.is_some()
    }

    /// Whether it is a scroll container.
    pub fn is_scroll_container(&self) -> bool {
        self.overflow.0.is_scrollable() || self.overflow.1.is_scrollable()
    }

    /// Whether floats and margins stop at its edges (CSS Display 3, section 2.2).
    pub(crate) fn is_independent(&self) -> bool {
        let contain = self.style.containment();
        !matches!(self.contents, Contents::Blocks(_) | Contents::Paragraph(_))
            || !matches!(self.style.display, Display::Block | Display::ListItem)
            || !matches!(self.role, Role::Plain | Role::Body)
            || !self.is_in_flow()
            || self.is_item
            || self.is_scroll_container()
            || contain.layout
            || contain.paint
            || self.style.container_type != boxproof_style::ContainerType::Normal
            || self.style.align_content.keyword != boxproof_style::Align::Normal
            || self.style.column_count.is_some()
            || self.style.column_width.is_some()
    }
}

/// The boxes of a page within one media cell.
pub struct BoxTree {
    nodes: Vec<BoxNode>,
    root: Option<BoxId>,
    pub(crate) style_count: usize,
    /// The styles that it was built from.
    pub styles: Styles,
    /// The direction of the window, which is the side that it scrolls towards.
    pub direction: boxproof_style::Direction,
    pub(crate) quirks_mode: QuirksMode,
    /// Whether its container queries contradict themselves.
    pub(crate) is_unsettled: bool,
    /// The container queries among those of the document, each with its index there.
    pub(crate) container_queries: Vec<(usize, NodeId, Arc<boxproof_style::SizeCondition>)>,
}

impl BoxTree {
    /// Builds the boxes of a document with the given styles.
    pub fn new(document: &Document, styles: Styles) -> BoxTree {
        build::build(document, styles)
    }

    /// How many boxes there are.
    pub fn box_count(&self) -> usize {
        self.nodes.len()
    }

    /// Every box.
    pub fn ids(&self) -> impl Iterator<Item = BoxId> + use<> {
        (0..self.nodes.len() as u32).map(BoxId)
    }

    /// The box and the boxes around it, innermost first.
    pub fn ancestors(&self, id: BoxId) -> impl Iterator<Item = BoxId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The nearest box around a box that is not an inline box.
    pub(crate) fn block_around(&self, id: BoxId) -> BoxId {
        self.ancestors(id).skip(1).find(|&outer| !self[outer].is_inline_box()).unwrap_or(BoxId::WINDOW)
    }

    /// The boxes around a box, but for those that an absolutely positioned box escapes from.
    pub(crate) fn containers(&self, id: BoxId) -> impl Iterator<Item = BoxId> {
        let outer = move |&id: &BoxId| {
            let contains =
                |&outer: &BoxId| !self[id].is_absolute() || self[outer].style.contains(self[id].style.position);
            self.ancestors(id).skip(1).find(contains)
        };
        std::iter::successors(outer(&id), outer)
    }

    pub(crate) fn root(&self) -> Option<BoxId> {
        self.root
    }

    pub(crate) fn paragraph(&self, container: BoxId) -> &Paragraph {
        match &self[container].contents {
            Contents::Paragraph(paragraph) => paragraph,
            _ => unreachable!("text fragments name the box that holds their paragraph"),
        }
    }
}

impl std::ops::Index<BoxId> for BoxTree {
    type Output = BoxNode;

    fn index(&self, id: BoxId) -> &BoxNode {
        &self.nodes[id.index()]
    }
}
