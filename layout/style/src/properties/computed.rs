//! Questions that several computed values answer together.

use super::ComputedStyle;
use crate::values::*;
use std::sync::LazyLock;

/// Initial values as `initial` gives them: borders still have their `medium` width.
pub(crate) static INITIAL: LazyLock<ComputedStyle> = LazyLock::new(ComputedStyle::initial_values);

impl Default for ComputedStyle {
    fn default() -> Self {
        Self { border_width: Sides::all(Length::ZERO), ..INITIAL.clone() }
    }
}

impl ComputedStyle {
    /// The style of an anonymous box inside a box with this style.
    pub fn anonymous_child(&self, display: Display) -> Self {
        let mut child = Self { display, original_display: display, ..Self::default() };
        child.inherit_from(self);
        child
    }

    pub(crate) fn inherit_from(&mut self, parent: &Self) {
        self.copy_inherited(parent);
        (self.font_size, self.text_scale) = (parent.font_size.clone(), parent.text_scale);
        self.unsupported.extend(parent.unsupported.iter().filter(|entry| entry.inherited).cloned());
    }

    /// Whether the width of its text follows the window or a variation.
    pub fn text_varies(&self) -> bool {
        self.text_scale.is_some()
            || [&self.font_size, &self.letter_spacing, &self.word_spacing].into_iter().any(Length::depends_on_viewport)
    }

    /// `translate`, `rotate`, `scale` and `transform` as one list, outermost first.
    pub fn transforms(&self) -> impl Iterator<Item = &Transform> {
        [&self.translate, &self.rotate, &self.scale].into_iter().flatten().chain(self.transform.iter())
    }

    /// `contain`, with what `container-type` and `content-visibility` add.
    pub fn containment(&self) -> Contain {
        let skippable = self.content_visibility != ContentVisibility::Visible;
        let skipped = self.content_visibility == ContentVisibility::Hidden;
        let container = self.container_type != ContainerType::Normal;
        Contain {
            inline_size: self.contain.inline_size || skipped || container,
            block_size: self.contain.block_size || skipped || self.container_type == ContainerType::Size,
            layout: self.contain.layout || skippable,
            style: self.contain.style || skippable || container,
            paint: self.contain.paint || skippable,
        }
    }

    /// Whether the box is the containing block of fixed descendants, given that it is not the root.
    pub fn contains_fixed(&self) -> bool {
        let Contain { layout, paint, .. } = self.containment();
        let transformed = self.transforms().next().is_some()
            || self.has_perspective
            || self.will_change.transform
            || self.transform_style == TransformStyle::Preserve3d;
        self.has_filter
            || self.has_backdrop_filter
            || self.will_change.filter
            || (self.display != Display::Inline && (transformed || layout || paint))
    }

    /// Whether the box is the containing block of absolutely positioned descendants.
    pub fn contains_absolute(&self) -> bool {
        self.position != Position::Static || self.will_change.contains_absolute || self.contains_fixed()
    }

    /// Whether the box is the containing block of a descendant that is absolutely positioned or fixed.
    pub fn contains(&self, position: Position) -> bool {
        if position == Position::Fixed { self.contains_fixed() } else { self.contains_absolute() }
    }

    /// Whether the box starts a stacking context; `is_item` says that it is a flex or grid item.
    pub fn is_stacking_context(&self, is_item: bool) -> bool {
        (self.z_index.is_some() && (is_item || self.position != Position::Static))
            || matches!(self.position, Position::Fixed | Position::Sticky)
            || self.opacity < 1.0
            || self.isolation == Isolation::Isolate
            || self.blends
            || self.has_mask
            || self.clip_path != ClipPath::None
            || self.will_change.stacking_context
            || self.contains_fixed()
    }
}
