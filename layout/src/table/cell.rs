//! The content of a table cell, which is laid out to size its rows and again if it depends on their height
//! (CSS Tables 3, section 3.10.2).

use boxproof_solver::{Cond, Real};
use boxproof_style::{BorderCollapse, Display, Overflow, Size, VerticalAlign};

use crate::context::Context;
use crate::fragment::Kind;
use crate::independent::{Container, Content};
use crate::tree::BoxId;

/// A cell whose content has been laid out at the width of its columns.
pub(super) struct MeasuredCell<'t> {
    pub container: Container<'t>,
    pub content: Content<'t>,
    /// Whether it takes part in its row's baseline.
    pub is_on_baseline: bool,
    /// Whether it holds nothing but absolutely positioned boxes.
    pub is_out_of_flow: bool,
}

impl<'t> MeasuredCell<'t> {
    pub fn natural_height(&self) -> Real<'t> {
        self.content.height + self.container.model.frame.vertical()
    }

    /// The first baseline, or else the bottom of the content.
    pub fn baseline(&self) -> Real<'t> {
        self.content
            .baselines
            .first
            .unwrap_or_else(|| self.container.model.frame.content_origin().y + self.content.height)
    }
}

fn is_fixed(size: &Size) -> bool {
    size.length().is_some_and(|length| !length.has_percent())
}

impl<'t> Context<'t> {
    pub(super) fn measure_cell(&self, container: Container<'t>) -> MeasuredCell<'t> {
        let (mut content, align) = (self.layout_flow_root(&container), &self.style(container.id).vertical_align);
        if let Some(doubt) = container.doubt.or(content.doubt) {
            content.height = self.unsure(content.height, doubt).non_negative();
        }
        let has_lines = !content.alternatives.is_empty();
        MeasuredCell {
            is_on_baseline: !matches!(align, VerticalAlign::Top | VerticalAlign::Middle | VerticalAlign::Bottom)
                && (has_lines || !content.children.is_empty()),
            is_out_of_flow: !has_lines
                && content.children.iter().all(|child| matches!(child.fragment.kind, Kind::Anchor)),
            container,
            content,
        }
    }

    /// A measured cell in its final `container` and at its final height. Percentages inside refer to that height if
    /// the cell has one of its own, or if the table has and the cell is higher than its content.
    pub(super) fn settle_cell(
        &self,
        table: BoxId,
        measured: MeasuredCell<'t>,
        mut container: Container<'t>,
        height: Real<'t>,
    ) -> MeasuredCell<'t> {
        let is_definite = match &self.tree[container.id] {
            node if !node.needs_height_basis => Cond::FALSE,
            node if is_fixed(&node.style.height) => Cond::TRUE,
            _ if self.style(table).height == Size::Auto => Cond::FALSE,
            _ => height.nominal().gt(measured.natural_height().nominal()),
        };
        if is_definite.is_false() && container.model.frame == measured.container.model.frame {
            return measured;
        }
        if !is_definite.is_false() {
            container.inner.height = Some((height - container.model.frame.vertical()).non_negative());
        }
        if !is_definite.is_false() && !is_definite.is_true() {
            let reason = "a percentage height in a cell that its table stretches only in some windows is not modelled";
            container.doubt = Some(self.doubt(&reason.into()));
        }
        self.measure_cell(container)
    }

    /// Whether Chromium swaps a cell's separate borders, as it does if the cell runs against its table.
    pub fn has_mirrored_borders(&self, cell: BoxId) -> bool {
        let table = self.tree.ancestors(cell).nth(3).map(|table| self.style(table));
        table.is_some_and(|table| {
            table.direction != self.style(cell).direction && table.border_collapse == BorderCollapse::Separate
        })
    }

    /// The table cell that is the containing block of a box in flow or a float.
    fn cell_around(&self, id: BoxId) -> Option<BoxId> {
        let is_container = |&id: &BoxId| {
            let node = &self.tree[id];
            !node.is_inline_box()
                && (node.origin != crate::tree::Origin::Anonymous || node.style.display != Display::Block)
        };
        let parent = self.tree.ancestors(id).skip(1).find(is_container)?;
        (self.style(parent).display == Display::TableCell && !self.tree[id].is_absolute()).then_some(parent)
    }

    /// What the percentage heights of a replaced box refer to in a cell with a height, however high its row is.
    pub fn replaced_basis_in_cell(&self, id: BoxId) -> Option<Real<'t>> {
        let cell = self.cell_around(id).filter(|&cell| is_fixed(&self.style(cell).height))?;
        let model = self.box_model(cell, Real::ZERO);
        Some(self.heights(cell, model, None).definite()? - model.frame.vertical())
    }

    /// Whether a box scrolls and has a percentage height in a cell whose height is set, by itself or by its table.
    /// Its content then does not heighten the row.
    pub fn yields_to_cell(&self, id: BoxId) -> bool {
        let node = &self.tree[id];
        let is_restricted = |cell: BoxId| {
            let table = self.tree.ancestors(cell).nth(3);
            is_fixed(&self.style(cell).height) || table.is_some_and(|table| self.style(table).height != Size::Auto)
        };
        matches!(node.overflow.1, Overflow::Auto | Overflow::Scroll)
            && node.style.height.has_percent()
            && node.is_in_flow()
            && !node.is_inline_level()
            && self.cell_around(id).is_some_and(is_restricted)
    }
}
