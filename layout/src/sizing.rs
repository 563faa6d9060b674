//! The box model: margins, borders and padding, and what `width`, `height` and their limits come to.
//!
//! Every size here is of the border box.

use boxproof_solver::{Rational, Real};
use boxproof_style::{
    Align, BorderCollapse, BoxSizing, ComputedStyle, Direction, Display, Length, ScrollbarGutter, Sides, Size,
};

use crate::context::{Context, cached};
use crate::fragment::{Frame, NO_SIDES, Offset};
use crate::independent::{Height, Input};
use crate::intrinsic::Extent;
use crate::lengths::ratio;
use crate::tree::{BoxId, Contents, Replaced, Role};

/// The room that `scrollbar-gutter` keeps, whether or not scrollbars take any.
pub(crate) const GUTTER: Real<'static> = Real::whole(15);

/// What percentages refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ContainingBlock<'t> {
    pub width: Real<'t>,
    /// `None` if it depends on the content.
    pub height: Option<Real<'t>>,
}

/// What is known of a box's height while its width is worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownHeight<'t> {
    /// What its percentage heights refer to.
    pub basis: Option<Real<'t>>,
    /// The height of its border box, if its container has settled that.
    pub imposed: Option<Real<'t>>,
}

impl<'t> From<Option<Real<'t>>> for KnownHeight<'t> {
    fn from(basis: Option<Real<'t>>) -> Self {
        KnownHeight { basis, imposed: None }
    }
}

/// A box's margins and frame in a containing block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoxModel<'t> {
    /// Zero where `auto`.
    pub margin: Sides<Real<'t>>,
    pub frame: Frame<'t>,
}

impl<'t> BoxModel<'t> {
    pub const NONE: BoxModel<'static> = BoxModel { margin: NO_SIDES, frame: Frame::NONE };

    pub fn horizontal_margins(&self) -> Real<'t> {
        self.margin.left + self.margin.right
    }

    pub fn vertical_margins(&self) -> Real<'t> {
        self.margin.top + self.margin.bottom
    }
}

/// What an `auto` width does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AutoWidth {
    /// It fills the available space, if the box is of a kind that does.
    Fill,
    /// It fills the available space, even for a table or a control.
    Stretch,
    /// It shrinks to fit its content.
    Fit,
}

/// A size and its limits along one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits<'t> {
    /// `None` is `auto`.
    pub preferred: Option<Real<'t>>,
    /// Never less than the frame.
    pub min: Real<'t>,
    pub max: Option<Real<'t>>,
}

impl<'t> Limits<'t> {
    /// `size` within the limits. The minimum wins.
    pub fn clamp(&self, size: Real<'t>) -> Real<'t> {
        self.max.map_or(size, |max| size.min(max)).max(self.min)
    }

    /// The preferred size within the limits.
    pub fn definite(&self) -> Option<Real<'t>> {
        self.preferred.map(|size| self.clamp(size))
    }
}

/// A preferred aspect ratio, with the part of the border box that it leaves out.
pub(crate) struct AspectRatio<'t> {
    /// Width over height.
    ratio: Rational,
    inset: Offset<'t>,
}

impl<'t> AspectRatio<'t> {
    pub fn width(&self, height: Real<'t>) -> Real<'t> {
        (height - self.inset.y) * &self.ratio + self.inset.x
    }

    pub fn height(&self, width: Real<'t>) -> Real<'t> {
        (width - self.inset.x) * self.ratio.recip() + self.inset.y
    }
}

/// A specified size as one of the border box.
fn outer<'t>(style: &ComputedStyle, size: Real<'t>, frame: Real<'t>) -> Real<'t> {
    if style.box_sizing == BoxSizing::BorderBox { size.max(frame) } else { size.non_negative() + frame }
}

impl<'t> Context<'t> {
    pub fn box_model(&self, id: BoxId, basis: Real<'t>) -> &'t BoxModel<'t> {
        let style = self.style(id);
        let shared = self.resolved(id).model.get_or_init(|| {
            let mut lengths = style.margin.each().into_iter().flatten().chain(style.padding.each());
            let is_in_grid = matches!(style.display, Display::TableCell | Display::Table | Display::InlineTable);
            let is_shared =
                !is_in_grid && style.scrollbar_gutter == ScrollbarGutter::Auto && !lengths.any(Length::has_percent);
            is_shared.then(|| self.alloc(self.resolve_model(id, Real::ZERO)))
        });
        let own = || {
            cached(&self.models, (id, basis), || self.alloc(self.with_margin_doubt(id, self.resolve_model(id, basis))))
        };
        shared.filter(|_| self.tree[id].margin_doubt.is_none()).unwrap_or_else(own)
    }

    fn with_margin_doubt(&self, id: BoxId, model: BoxModel<'t>) -> BoxModel<'t> {
        let Some(doubt) = &self.tree[id].margin_doubt else { return model };
        let unsure = |&guess: &Real<'t>| {
            let is_bounded = !doubt.is_unbounded;
            if is_bounded && guess.is_zero() {
                return guess;
            }
            let any = self.unsure(guess, self.doubt(&doubt.reason));
            if is_bounded && guess.nominal().bounds().0 >= 0.0 { any.non_negative() } else { any }
        };
        BoxModel { margin: model.margin.map(unsure), ..model }
    }

    fn resolve_model(&self, id: BoxId, basis: Real<'t>) -> BoxModel<'t> {
        let (node, style) = (&self.tree[id], self.style(id));
        let mut model = BoxModel {
            margin: match style.display {
                Display::TableCell => NO_SIDES,
                _ => {
                    style.margin.map(|margin| margin.as_ref().map_or(Real::ZERO, |margin| self.resolve(margin, basis)))
                }
            },
            frame: Frame {
                border: style.border_width.map(|width| self.border(width)),
                padding: style.padding.map(|padding| self.resolve(padding, basis).non_negative()),
            },
        };
        let frame = &mut model.frame;
        if style.border_collapse == BorderCollapse::Collapse {
            self.collapse_borders(id, frame);
        }
        if style.display == Display::TableCell && self.has_mirrored_borders(id) {
            std::mem::swap(&mut frame.border.left, &mut frame.border.right);
        }
        if style.scrollbar_gutter != ScrollbarGutter::Auto && node.is_scroll_container() {
            let both = style.scrollbar_gutter == ScrollbarGutter::StableBothEdges;
            frame.padding.left += if both || style.direction == Direction::Rtl { GUTTER } else { Real::ZERO };
            frame.padding.right += if both || style.direction == Direction::Ltr { GUTTER } else { Real::ZERO };
        }
        model
    }

    pub fn aspect_ratio(&self, id: BoxId, frame: &Frame<'t>) -> Option<AspectRatio<'t>> {
        let style = self.style(id);
        let natural = match &self.tree[id].contents {
            Contents::Replaced(Replaced::Image(size, _)) => size.ratio.filter(|_| style.aspect_ratio.auto),
            Contents::Table(_) | Contents::TablePart(_) => return None,
            _ => None,
        };
        let declared = style.aspect_ratio.ratio.map(|(width, height)| ratio(width) / ratio(height));
        let ratio = natural.map(ratio).or(declared).filter(Rational::is_positive)?;
        let of_content = style.aspect_ratio.auto || style.box_sizing == BoxSizing::ContentBox;
        let inset = if of_content { Offset { x: frame.horizontal(), y: frame.vertical() } } else { Offset::default() };
        Some(AspectRatio { ratio, inset })
    }

    /// `height`, `min-height` and `max-height`. Keywords that depend on the content count as `auto`.
    pub fn heights(&self, id: BoxId, model: &BoxModel<'t>, basis: Option<Real<'t>>) -> Limits<'t> {
        let style = self.style(id);
        let basis = if self.tree[id].is_replaced() { self.replaced_basis_in_cell(id).or(basis) } else { basis };
        let size = |size| self.height_value(id, size, model, basis);
        let min = size(&style.min_height).unwrap_or_else(|| model.frame.vertical());
        let preferred = size(&style.height).or_else(|| self.yields_to_cell(id).then_some(min));
        Limits { preferred, min, max: size(&style.max_height) }
    }

    /// One of a box's vertical sizes, or `flex-basis`, unless it depends on the content.
    pub fn height_value(
        &self,
        id: BoxId,
        size: &Size,
        model: &BoxModel<'t>,
        basis: Option<Real<'t>>,
    ) -> Option<Real<'t>> {
        match size {
            Size::Length(length) => Some(outer(self.style(id), self.definite(length, basis)?, model.frame.vertical())),
            Size::Stretch => Some((basis? - model.vertical_margins()).max(model.frame.vertical())),
            _ => None,
        }
    }

    /// `width`, `min-width` and `max-width`. `room` is the containing block's width and the room for the border box;
    /// while intrinsic sizes are measured there is none, and `contribution` picks the one that stands in.
    pub fn widths(
        &self,
        id: BoxId,
        model: &BoxModel<'t>,
        room: Room<'t>,
        height: impl Into<KnownHeight<'t>>,
    ) -> Limits<'t> {
        let (style, height) = (self.style(id), height.into());
        let size = |size| self.width_value(id, size, model, room, height);
        let mut min = self.least_width(id, model, room, height);
        if matches!(self.tree[id].contents, Contents::Table(_)) {
            min = min.max(self.own_widths(id, model, room, height).min);
        }
        Limits { preferred: size(&style.width), min, max: size(&style.max_width) }
    }

    /// What `min-width` alone comes to. Without a basis, percentages count as zero.
    pub fn least_width(&self, id: BoxId, model: &BoxModel<'t>, room: Room<'t>, height: KnownHeight<'t>) -> Real<'t> {
        let (style, frame) = (self.style(id), model.frame.horizontal());
        match (&style.min_width, room) {
            (Size::Length(length), Room::MinContent | Room::MaxContent) => {
                outer(style, self.resolve(length, Real::ZERO), frame)
            }
            (min, _) => self.width_value(id, min, model, room, height).unwrap_or(frame),
        }
    }

    /// One of a box's horizontal sizes, or `flex-basis`, unless it is `auto` or acts as such.
    pub fn width_value(
        &self,
        id: BoxId,
        size: &Size,
        model: &BoxModel<'t>,
        room: Room<'t>,
        height: impl Into<KnownHeight<'t>>,
    ) -> Option<Real<'t>> {
        let content = || self.own_widths(id, model, room, height.into());
        match (size, room) {
            (Size::Length(length), _) => {
                Some(outer(self.style(id), self.definite(length, room.basis())?, model.frame.horizontal()))
            }
            (Size::MinContent, _) => Some(content().min),
            (Size::MaxContent, _) => Some(content().max),
            (Size::FitContent, _) => Some(room.fit(content())),
            (Size::Stretch, Room::Definite { available, .. }) => Some(available.max(model.frame.horizontal())),
            (Size::Auto | Size::Content | Size::Stretch, _) => None,
        }
    }

    /// The intrinsic widths that a box is itself sized by, which for a table are not those that it shows to others.
    fn own_widths(&self, id: BoxId, model: &BoxModel<'t>, room: Room<'t>, height: KnownHeight<'t>) -> Extent<'t> {
        let node = &self.tree[id];
        match (&node.contents, room) {
            (Contents::Table(table), Room::Definite { .. }) if !node.is_absolute() && node.unsupported.is_none() => {
                let frame = model.frame.horizontal();
                self.table_widths(id, table, frame, crate::table::Purpose::Layout).plus(frame)
            }
            _ => self.intrinsic_widths(id, model, room, height),
        }
    }

    /// The used width of a box whose margin box has `available` room (CSS 2.1, sections 10.3 and 10.4).
    pub fn used_width(
        &self,
        id: BoxId,
        model: &BoxModel<'t>,
        containing: ContainingBlock<'t>,
        available: Real<'t>,
        auto: AutoWidth,
    ) -> Real<'t> {
        let room = Room::Definite { basis: containing.width, available: available - model.horizontal_margins() };
        self.width_in(id, model, room, &self.heights(id, model, containing.height), containing.height, auto)
    }

    /// The width of a box that has these `heights`, in any kind of room.
    pub fn width_in(
        &self,
        id: BoxId,
        model: &BoxModel<'t>,
        room: Room<'t>,
        heights: &Limits<'t>,
        height_basis: Option<Real<'t>>,
        auto: AutoWidth,
    ) -> Real<'t> {
        let node = &self.tree[id];
        let known = KnownHeight { basis: height_basis, imposed: heights.definite() };
        let mut widths = self.widths(id, model, room, known);
        if let Some(width) = widths.definite() {
            return width;
        }
        if let Some(ratio) = self.aspect_ratio(id, &model.frame) {
            if let Some(height) = heights.definite() {
                let automatic =
                    !node.is_replaced() && node.style.min_width == Size::Auto && !node.is_scroll_container();
                let content =
                    if automatic { self.content_widths(id, None).min + model.frame.horizontal() } else { Real::ZERO };
                return widths.clamp(ratio.width(height).max(content));
            }
            // CSS Sizing 4, section 5.1: limits on the height carry over, but yield to those on the width.
            widths.min = widths.clamp(ratio.width(heights.min));
            let max = heights.max.map(|max| ratio.width(max.max(heights.min)));
            widths.max = widths.max.into_iter().chain(max).reduce(Real::min);
        }
        let shrinks = matches!(node.contents, Contents::Table(_) | Contents::Replaced(_))
            || matches!(node.role, Role::Button | Role::Legend)
            || self.block_justification(id).is_some();
        if let Some(width) =
            self.narrowed_image(id, model, &widths).filter(|_| auto != AutoWidth::Stretch && room.basis().is_some())
        {
            return width;
        }
        widths.clamp(match (room, auto) {
            (Room::Definite { available, .. }, AutoWidth::Stretch) => available,
            (Room::Definite { available, .. }, AutoWidth::Fill)
                if !shrinks || node.style.justify_self.keyword == Align::Stretch =>
            {
                available
            }
            (Room::Definite { available, .. }, _) if self.has_only_a_ratio(id) => available,
            _ => room.fit(self.own_widths(id, model, room, known)),
        })
    }

    /// The input with which a float, an atomic inline or a block is laid out when nothing imposes a size on it.
    pub fn input(
        &self,
        id: BoxId,
        model: &BoxModel<'t>,
        containing: ContainingBlock<'t>,
        auto: AutoWidth,
    ) -> Input<'t> {
        Input {
            containing,
            width: self.used_width(id, model, containing, containing.width, auto),
            height: Height::Styled,
        }
    }

    /// How far `position: relative` moves a box (CSS 2.1, section 9.4.3).
    pub fn relative_offset(&self, id: BoxId, containing: ContainingBlock<'t>) -> Offset<'t> {
        let (node, style) = (&self.tree[id], self.style(id));
        let inherited = node.splits.iter().map(|&inline| self.relative_offset(inline, containing));
        if style.position != boxproof_style::Position::Relative {
            return inherited.fold(Offset::default(), |sum, offset| sum + offset);
        }
        let inset = |length: &Option<_>, basis| length.as_ref().and_then(|length| self.definite(length, basis));
        let (left, right) =
            (inset(&style.inset.left, Some(containing.width)), inset(&style.inset.right, Some(containing.width)));
        let (top, bottom) = (inset(&style.inset.top, containing.height), inset(&style.inset.bottom, containing.height));
        let (right, bottom) = (right.map(|right| -right), bottom.map(|bottom| -bottom));
        let rtl = self.style(self.tree.block_around(id)).direction == Direction::Rtl;
        let x = if rtl { right.or(left) } else { left.or(right) };
        Offset { x: x.unwrap_or_default(), y: top.or(bottom).unwrap_or_default() }
    }
}

/// The horizontal room that a box is sized in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Room<'t> {
    /// The width of the containing block, and what is available to the border box.
    Definite { basis: Real<'t>, available: Real<'t> },
    /// As little as possible.
    MinContent,
    /// As much as it wants.
    MaxContent,
}

impl<'t> Room<'t> {
    pub fn basis(self) -> Option<Real<'t>> {
        if let Room::Definite { basis, .. } = self { Some(basis) } else { None }
    }

    /// The shrink-to-fit width.
    pub fn fit(self, content: Extent<'t>) -> Real<'t> {
        match self {
            Room::Definite { available, .. } => available.max(content.min).min(content.max),
            Room::MinContent => content.min,
            Room::MaxContent => content.max,
        }
    }
}
