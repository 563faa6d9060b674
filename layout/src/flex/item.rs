//! A flex container's axes, and the sizes that each item starts from (CSS Flexbox 1, sections 4.5 and 9.2).

use boxproof_solver::{Rational, Real};
use boxproof_style::{
    Align, Alignment, BoxAlign, BoxDirection, BoxOrient, BoxPack, ComputedStyle, Display, FlexDirection, FlexWrap,
    Length, Sides, Size,
};

use crate::alignment::{Axis, self_alignment};
use crate::context::Context;
use crate::independent::{Height, Input};
use crate::lengths::ratio;
use crate::sizing::{AutoWidth, BoxModel, ContainingBlock, KnownHeight, Limits, Room};
use crate::tree::{BoxId, Contents};

/// What a container's style says, for `flex` and for the older `-webkit-box` alike.
pub(super) struct Flow {
    pub main: Axis,
    pub cross: Axis,
    pub wraps: bool,
    pub justify: Alignment,
    pub align_items: Alignment,
    is_legacy: bool,
}

impl Flow {
    pub fn of(style: &ComputedStyle) -> Flow {
        let is_legacy = matches!(style.display, Display::WebkitBox | Display::WebkitInlineBox);
        let (is_row, reverse) = match style.flex_direction {
            _ if is_legacy => (style.box_orient == BoxOrient::Horizontal, style.box_direction == BoxDirection::Reverse),
            FlexDirection::Row => (true, false),
            FlexDirection::RowReverse => (true, true),
            FlexDirection::Column => (false, false),
            FlexDirection::ColumnReverse => (false, true),
        };
        let horizontal = Axis::horizontal(style.direction);
        let (main, cross) = if is_row { (horizontal, Axis::VERTICAL) } else { (Axis::VERTICAL, horizontal) };
        let justify = match style.box_pack {
            _ if !is_legacy => style.justify_content,
            BoxPack::Start => Align::Start.into(),
            BoxPack::End => Align::End.into(),
            BoxPack::Center => Align::Center.into(),
            BoxPack::Justify => Align::SpaceBetween.into(),
        };
        let align_items = match style.box_align {
            _ if !is_legacy => style.align_items,
            BoxAlign::Stretch => Align::Stretch.into(),
            BoxAlign::Start => Align::Start.into(),
            BoxAlign::End => Align::End.into(),
            BoxAlign::Center => Align::Center.into(),
            BoxAlign::Baseline => Align::Baseline.into(),
        };
        Flow {
            main: main.reversed_if(reverse),
            cross: cross.reversed_if(!is_legacy && style.flex_wrap == FlexWrap::WrapReverse),
            wraps: !is_legacy && style.flex_wrap != FlexWrap::Nowrap,
            justify,
            align_items,
            is_legacy,
        }
    }

    pub fn is_row(&self) -> bool {
        self.main.is_horizontal
    }

    pub fn align(&self, item: &ComputedStyle) -> Alignment {
        if self.is_legacy { self.align_items } else { self_alignment(item.align_self, self.align_items) }
    }

    /// The gaps between items and between lines.
    pub fn gaps<'s>(&self, style: &'s ComputedStyle) -> [Option<&'s Length>; 2] {
        let gaps =
            if self.is_row() { [&style.column_gap, &style.row_gap] } else { [&style.row_gap, &style.column_gap] };
        gaps.map(|gap| gap.as_ref().filter(|_| !self.is_legacy))
    }
}

/// The two sides along an axis, the left or top one first.
pub(super) fn along<T: Copy>(axis: Axis, sides: &Sides<T>) -> [T; 2] {
    if axis.is_horizontal { [sides.left, sides.right] } else { [sides.top, sides.bottom] }
}

/// Main sizes are those of the border box.
pub(super) struct FlexItem<'t> {
    pub id: BoxId,
    pub model: &'t BoxModel<'t>,
    pub auto_margins: Sides<bool>,
    pub base: Real<'t>,
    /// Whether the base size is a length, and not the size of the content.
    pub has_definite_base: bool,
    /// Whether the base size is the same in every window.
    pub has_fixed_base: bool,
    pub limits: Limits<'t>,
    pub hypothetical: Real<'t>,
    /// Padding and border, and margins, along the main axis.
    pub frame: Real<'t>,
    pub margins: Real<'t>,
    pub grow: Rational,
    pub shrink: Rational,
    pub align: Alignment,
    pub stretches: bool,
    /// In a column, its width before any line stretches it.
    pub width: Real<'t>,
}

/// What an item is measured in.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a, 't> {
    pub flow: &'a Flow,
    pub containing: ContainingBlock<'t>,
    /// Whether the container's intrinsic widths are being measured, so that its width is unknown.
    pub is_measuring: bool,
}

impl<'t> Context<'t> {
    pub(super) fn flex_item(&self, id: BoxId, around: Surroundings<'_, 't>) -> FlexItem<'t> {
        let (node, style, flow) = (&self.tree[id], self.style(id), around.flow);
        let model = self.box_model(id, around.containing.width);
        let auto_margins = style.margin.map(Option::is_none);
        let align = flow.align(style);
        let (main_size, cross_size) =
            if flow.is_row() { (&style.width, &style.height) } else { (&style.height, &style.width) };
        let stretches = matches!(align.keyword, Align::Normal | Align::Stretch | Align::Auto)
            && *cross_size == Size::Auto
            && along(flow.cross, &auto_margins) == [false; 2];
        let basis = if style.flex_basis == Size::Auto || flow.is_legacy { main_size } else { &style.flex_basis };
        let min_size = if flow.is_row() { &style.min_width } else { &style.min_height };
        let has_automatic_minimum = *min_size == Size::Auto && !node.is_scroll_container() && !flow.is_legacy;
        let fills = stretches && !flow.wraps;
        let sizes = match flow.is_row() {
            true => self.row_item_sizes(id, model, basis, fills, around),
            false => self.column_item_sizes(id, model, basis, fills, around),
        };
        let MainSizes { mut limits, specified, width, content } = sizes;
        if has_automatic_minimum {
            let automatic =
                [limits.preferred, limits.max].into_iter().flatten().fold(content(Room::MinContent), Real::min);
            limits.min = limits.min.max(automatic);
        }
        let base = specified.unwrap_or_else(|| content(Room::MaxContent));
        let (grow, shrink) =
            if flow.is_legacy { (style.box_flex, style.box_flex) } else { (style.flex_grow, style.flex_shrink) };
        let is_fixed = |length: &Length| self.fixed(length).is_some();
        FlexItem {
            id,
            model,
            auto_margins,
            base,
            has_definite_base: specified.is_some(),
            has_fixed_base: style.padding.each().into_iter().all(is_fixed)
                && basis.length().map_or(flow.is_row() && !node.follows_window, is_fixed),
            limits,
            hypothetical: limits.clamp(base),
            frame: if flow.is_row() { model.frame.horizontal() } else { model.frame.vertical() },
            margins: if flow.is_row() { model.horizontal_margins() } else { model.vertical_margins() },
            grow: ratio(grow.max(0.0)),
            shrink: ratio(shrink.max(0.0)),
            align,
            stretches,
            width,
        }
    }

    fn row_item_sizes<'a>(
        &'a self,
        id: BoxId,
        model: &'a BoxModel<'t>,
        basis: &Size,
        fills: bool,
        around: Surroundings<'_, 't>,
    ) -> MainSizes<'a, 't> {
        let ContainingBlock { width, height } = around.containing;
        let room = if around.is_measuring {
            Room::MaxContent
        } else {
            Room::Definite { basis: width, available: width - model.horizontal_margins() }
        };
        let mut heights = self.heights(id, model, height);
        if fills {
            heights.preferred = height.map(|height| height - model.vertical_margins());
        }
        let outer = room;
        let content = move |room: Room<'t>| {
            let inside = || {
                let inner = self.percentage_basis(id, heights.definite(), &model.frame, None);
                room.fit(self.content_widths_in(id, outer, inner).plus(model.frame.horizontal()))
            };
            match (self.aspect_ratio(id, &model.frame), heights.definite()) {
                (Some(ratio), Some(height)) if self.tree[id].is_replaced() || matches!(room, Room::MaxContent) => {
                    ratio.width(height)
                }
                (Some(ratio), Some(height)) => ratio.width(height).max(inside()),
                (Some(_), None)
                    if self.has_only_a_ratio(id) && matches!(room, Room::MaxContent) && !around.is_measuring =>
                {
                    (width - model.horizontal_margins()).max(model.frame.horizontal())
                }
                (Some(ratio), None) => {
                    heights.max.map_or(inside(), |max| inside().min(ratio.width(max))).max(ratio.width(heights.min))
                }
                (None, _) => inside(),
            }
        };
        let known = KnownHeight { basis: height, imposed: heights.definite() };
        let specified = self.width_value(id, basis, model, room, known);
        MainSizes {
            limits: self.widths(id, model, room, known),
            specified,
            width: Real::ZERO,
            content: Box::new(content),
        }
    }

    fn column_item_sizes<'a>(
        &'a self,
        id: BoxId,
        model: &'a BoxModel<'t>,
        basis: &Size,
        fills: bool,
        around: Surroundings<'_, 't>,
    ) -> MainSizes<'a, 't> {
        let containing = around.containing;
        let width = self.used_width(
            id,
            model,
            containing,
            containing.width,
            if fills { AutoWidth::Stretch } else { AutoWidth::Fit },
        );
        let width = match self.aspect_ratio(id, &model.frame) {
            _ if around.is_measuring => self.contribution(id, containing.height).max - model.horizontal_margins(),
            Some(_) if fills => {
                let available = containing.width - model.horizontal_margins();
                self.widths(id, model, Room::Definite { basis: containing.width, available }, containing.height)
                    .clamp(available)
            }
            _ => width,
        };
        let content = move |room: Room<'t>| {
            let inside = || {
                // The content of a replaced box is as high as it would be without any `height` or limit on it.

                let room = Room::Definite {
                    basis: containing.width,
                    available: containing.width - model.horizontal_margins(),
                };
                let is_free = self.tree[id].is_replaced()
                    && !fills
                    && !self.has_only_a_ratio(id)
                    && self.style(id).width == Size::Auto;
                let width = if is_free {
                    self.widths(id, model, room, None)
                        .clamp(self.content_widths(id, None).max + model.frame.horizontal())
                } else {
                    width
                };
                self.layout(id, Input { containing, width, height: Height::Content }).height
            };
            match self.aspect_ratio(id, &model.frame).filter(|_| !self.tree[id].is_replaced()) {
                Some(ratio) if matches!(room, Room::MaxContent) => ratio.height(width),
                Some(ratio) => ratio.height(width).max(inside()),
                None => inside(),
            }
        };
        let mut limits = self.heights(id, model, containing.height);
        if matches!(self.tree[id].contents, Contents::Table(_)) {
            limits.min = limits.min.max(content(Room::MinContent));
        }
        MainSizes {
            limits,
            specified: self
                .height_value(id, basis, model, containing.height)
                .map(|height| height + self.caption_height(id, width)),
            width,
            content: Box::new(content),
        }
    }
}

/// An item along the main axis.
struct MainSizes<'a, 't> {
    limits: Limits<'t>,
    /// What `flex-basis` comes to, unless it asks for the content.
    specified: Option<Real<'t>>,
    width: Real<'t>,
    /// Its min-content or max-content size. It may take a layout, so it is computed only if it is needed.
    content: Box<dyn Fn(Room<'t>) -> Real<'t> + 'a>,
}
