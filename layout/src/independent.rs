//! Lays out a box that starts a formatting context of its own.

use boxproof_solver::{Real, Var};
use boxproof_style::{Align, Display, ScrollbarGutter, Size};

use crate::context::{Context, cached};
use crate::fragment::{Alternative, Child, Fragment, Frame, Kind, Offset, Rect};
use crate::positioned::Absolute;
use crate::sizing::{BoxModel, ContainingBlock, GUTTER, Limits};
use crate::tree::{BoxId, Contents, Origin, Role};

/// What decides the height of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Height<'t> {
    /// Its own `height`, its limits and its content.
    Styled,
    /// Its content alone.
    Content,
    /// Its container has set the border box to this. Percentages inside may refer to it if it is `definite`.
    Imposed { height: Real<'t>, definite: bool },
}

/// Everything outside a box that its layout depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Input<'t> {
    pub containing: ContainingBlock<'t>,
    /// The used width of the border box.
    pub width: Real<'t>,
    pub height: Height<'t>,
}

/// From the top of the border box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Baselines<'t> {
    pub first: Option<Real<'t>>,
    pub last: Option<Real<'t>>,
    /// The one that an inline block around it would use.
    pub inline_block: Option<Real<'t>>,
}

impl<'t> Baselines<'t> {
    pub fn all(baseline: Option<Real<'t>>) -> Baselines<'t> {
        Baselines { first: baseline, last: baseline, inline_block: baseline }
    }

    /// The baselines of some content and of more below it.
    pub fn followed_by(self, next: Baselines<'t>) -> Baselines<'t> {
        let (last, inline_block) = (next.last.or(self.last), next.inline_block.or(self.inline_block));
        Baselines { first: self.first.or(next.first), last, inline_block }
    }

    pub fn lowered(self, by: Real<'t>) -> Baselines<'t> {
        let lower = |baseline: Option<Real<'t>>| baseline.map(|baseline| baseline + by);
        Baselines { first: lower(self.first), last: lower(self.last), inline_block: lower(self.inline_block) }
    }
}

/// A box that has been laid out, but not placed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Laid<'t> {
    pub fragment: &'t Fragment<'t>,
    /// The size of the border box before any transform, which is what takes up room.
    pub width: Real<'t>,
    pub height: Real<'t>,
    /// How far a transform moves the fragment's corner.
    pub shift: Offset<'t>,
    pub baselines: Baselines<'t>,
    /// The absolutely positioned boxes in it whose containing block is further out.
    pub absolutes: &'t [Absolute<'t>],
}

/// What a formatting context has made of a box's content. Offsets are from the corner of its border box.
#[derive(Clone, Default)]
pub(crate) struct Content<'t> {
    /// The height of the content box that would just hold it.
    pub height: Real<'t>,
    /// The children, if they are the same everywhere.
    pub children: Vec<Child<'t>>,
    /// Otherwise, their alternatives.
    pub alternatives: Vec<Alternative<'t>>,
    pub hoisted: Vec<Child<'t>>,
    pub absolutes: Vec<Absolute<'t>>,
    pub baselines: Baselines<'t>,
    /// An unknown that the arrangement of the content depended on.
    pub doubt: Option<Var>,
}

/// A box whose width is settled and whose content is about to be laid out.
#[derive(Clone, Copy)]
pub(crate) struct Container<'t> {
    pub id: BoxId,
    pub model: &'t BoxModel<'t>,
    /// The width of the border box.
    pub width: Real<'t>,
    /// Of the border box.
    pub heights: Limits<'t>,
    /// Its content box, as the containing block of its children.
    pub inner: ContainingBlock<'t>,
    /// Whether its preferred height comes from an aspect ratio, and yields to higher content.
    pub grows_with_content: bool,
    pub is_definite: bool,
    pub doubt: Option<Var>,
}

impl<'t> Container<'t> {
    /// The height of the content box, if percentages may refer to it.
    pub fn definite_height(&self) -> Option<Real<'t>> {
        self.heights
            .definite()
            .filter(|_| self.is_definite)
            .map(|height| (height - self.model.frame.vertical()).non_negative())
    }

    /// The height of the border box around content of the given height.
    pub fn height(&self, content: Real<'t>) -> Real<'t> {
        let natural = content + self.model.frame.vertical();
        self.heights.clamp(match self.heights.preferred {
            Some(preferred) if self.grows_with_content => preferred.max(natural),
            Some(preferred) => preferred,
            None => natural,
        })
    }
}

impl<'t> Context<'t> {
    pub fn layout_window(&self) -> (&'t Fragment<'t>, Rect<'t>) {
        let window = self.window;
        let mut viewport = Rect::new(Offset::default(), window.width, window.height);
        let gutter = self.tree.root().map_or(ScrollbarGutter::Auto, |root| self.style(root).scrollbar_gutter);
        viewport.right -= if gutter == ScrollbarGutter::Auto { self.px(window.scrollbar.into()) } else { GUTTER };
        viewport.left += if gutter == ScrollbarGutter::StableBothEdges { GUTTER } else { Real::ZERO };
        let mut frame = Frame::NONE;
        (frame.border.left, frame.border.right) = (viewport.left, window.width - viewport.right);
        let container = Container {
            id: BoxId::WINDOW,
            model: self.alloc(BoxModel { frame, ..BoxModel::NONE }),
            width: window.width,
            heights: Limits { preferred: Some(window.height), min: Real::ZERO, max: None },
            inner: ContainingBlock { width: viewport.width().non_negative(), height: Some(window.height) },
            grows_with_content: false,
            is_definite: true,
            doubt: None,
        };
        let content = self.layout_flow_root(&container);
        let fragment = self.stick(*self.finish(&container, window.height, content).fragment, viewport);
        (self.alloc(Fragment { kind: Kind::Window, frame: &Frame::NONE, ..fragment }), viewport)
    }

    /// Lays out a box that nothing outside reaches into.
    pub fn layout(&self, id: BoxId, mut input: Input<'t>) -> Laid<'t> {
        let node = &self.tree[id];
        let is_indifferent = node.is_item() && !node.minds_definite_height && !self.in_quirks_mode();
        if is_indifferent && !node.has_relative_height() {
            input.containing.height = None;
        }
        // A container lays an item out once to measure it and again to stretch it, mostly to the height that it had.
        if let Height::Imposed { height, definite } = &mut input.height
            && is_indifferent
        {
            *definite = false;
            let (height, layouts) = (*height, self.layouts.borrow());
            let mut measured = [Height::Content, Height::Styled]
                .into_iter()
                .filter_map(|height| layouts.get(&(id, Input { height, ..input })));
            if let Some(laid) = measured.find(|laid| laid.height == height && laid.fragment.doubt.is_none()) {
                return **laid;
            }
        }
        *cached(&self.layouts, (id, input), || self.alloc(self.layout_afresh(id, input)))
    }

    fn layout_afresh(&self, id: BoxId, input: Input<'t>) -> Laid<'t> {
        let container = self.container(id, input);
        let content = match &self.tree[id].contents {
            Contents::Table(table) => return self.layout_table(&container, table),
            Contents::Replaced(replaced) => {
                let frame = &container.model.frame;
                let height = self.natural_height(id, replaced, container.width, frame);
                let baseline = self.control_baseline(id, replaced, container.height(height), frame);
                Content { height, baselines: Baselines::all(baseline), ..Content::default() }
            }
            Contents::Flex(children) => self.layout_flex(&container, children),
            Contents::Grid(children) => self.layout_grid(&container, children),
            _ if self.tree[id].is_multi_column() => self.layout_columns(&container),
            // Stretching an item seldom changes its content.
            _ if self.tree[id].is_item() => {
                let key = (id, [container.width, input.containing.width], container.inner);
                cached(&self.flows, key, || self.layout_flow_root(&container))
            }
            _ => self.layout_flow_root(&container),
        };
        let height = container.height(self.contained_height(id).unwrap_or(content.height));
        let content = self.align_content(&container, height, content);
        self.finish(&container, height, content)
    }

    /// The height that stands in for the content's under size containment.
    pub fn contained_height(&self, id: BoxId) -> Option<Real<'t>> {
        let style = self.style(id);
        let height =
            || style.contain_intrinsic_height.as_ref().map_or(Real::ZERO, |height| self.resolve(height, Real::ZERO));
        style.containment().block_size.then(height)
    }

    /// Settles everything about a box that does not depend on its content. If an unknown bears on it, the content
    /// is laid out for the nominal values and the box is in doubt.
    pub fn container(&self, id: BoxId, input: Input<'t>) -> Container<'t> {
        let node = &self.tree[id];
        let own = node.unsupported.as_ref().map(|reason| self.doubt(reason));
        let doubt = own.or(input.width.unknown());
        let (basis, width) = (input.containing.width, input.width);
        let model = self.box_model(id, basis);
        let doubt = doubt.or_else(|| model.frame.horizontal().unknown());
        let free = Limits { preferred: None, min: model.frame.vertical(), max: None };
        let mut heights = match input.height {
            Height::Styled if node.style.display != Display::TableCell => {
                self.heights(id, model, input.containing.height)
            }
            Height::Styled | Height::Content => free,
            Height::Imposed { height, .. } => Limits { preferred: Some(height), ..free },
        };
        let mut grows_with_content = false;
        if heights.preferred.is_none() && !node.is_replaced() && input.height == Height::Styled {
            heights.preferred = self.aspect_ratio(id, &model.frame).map(|ratio| ratio.height(width));
            grows_with_content = node.style.min_height == Size::Auto && !node.is_scroll_container();
            if self.in_quirks_mode() && matches!(node.role, Role::Root | Role::Body) && node.is_in_flow() {
                // The Quirks Mode standard, sections 3.6 and 3.7: these two fill the window.
                let fill = input.containing.height.map(|height| height - model.vertical_margins());
                heights.min = heights.min.max(fill.unwrap_or_default());
            }
        }
        let is_definite = !matches!(input.height, Height::Imposed { definite: false, .. });
        let definite = heights.definite().filter(|_| is_definite);
        let inner = ContainingBlock {
            width: (width - model.frame.horizontal()).non_negative().nominal(),
            height: self.percentage_basis(id, definite, &model.frame, input.containing.height),
        };
        Container { id, model, width, heights, inner, grows_with_content, is_definite, doubt }
    }

    /// What the percentage heights of a box's children refer to, given the `height` of its border box if definite.
    pub fn percentage_basis(
        &self,
        id: BoxId,
        height: Option<Real<'t>>,
        frame: &Frame<'t>,
        outer: Option<Real<'t>>,
    ) -> Option<Real<'t>> {
        let node = &self.tree[id];
        let is_block = matches!(node.contents, Contents::Blocks(_) | Contents::Paragraph(_));
        let passes_on = match node.origin {
            _ if node.is_item() || node.is_absolute() || node.style.display == Display::TableCell => false,
            Origin::Anonymous => is_block,
            _ => is_block && self.in_quirks_mode(),
        };
        match height {
            _ if !node.needs_height_basis && !self.in_quirks_mode() => None,
            Some(height) => Some((height - frame.vertical()).non_negative()),
            None if passes_on && matches!(node.role, Role::Root | Role::Body) => outer.map(|outer| {
                (outer - frame.vertical() - self.box_model(id, Real::ZERO).vertical_margins()).non_negative()
            }),
            None => outer.filter(|_| passes_on),
        }
    }

    /// Moves the content of a button, or of a block with `align-content`, within the room that is left.
    fn align_content(&self, container: &Container<'t>, height: Real<'t>, content: Content<'t>) -> Content<'t> {
        let node = &self.tree[container.id];
        let free = || (height - container.model.frame.vertical() - content.height).non_negative();
        let by = match (&node.contents, node.style.align_content.keyword) {
            (Contents::Blocks(_) | Contents::Paragraph(_), keyword) => match keyword {
                Align::Center | Align::SpaceAround | Align::SpaceEvenly => free().half(),
                Align::End | Align::FlexEnd => free(),
                Align::Normal if node.role == Role::Button => free().half(),
                _ => Real::ZERO,
            },
            _ => Real::ZERO,
        };
        self.lower(content, by)
    }
}
