//! Walks the styled DOM and makes a box for each element and text node.

use std::cell::RefCell;
use std::sync::Arc;

use boxproof_style::{ComputedStyle, ContentVisibility, Display, Document, Element, NodeId, Overflow, Pseudo, Styles};
use boxproof_text::Font;
use rustc_hash::FxHashMap;

use super::counters::Counters;
use super::heights::{minds_definite_height, uses_height_basis};
use super::{BoxId, BoxNode, BoxTree, Contents, Origin, Role};

pub(super) struct Builder<'d> {
    pub document: &'d Document,
    pub styles: &'d Styles,
    pub nodes: Vec<BoxNode>,
    /// By the address of a style, which the entry keeps as it is.
    fonts: RefCell<FxHashMap<usize, (Arc<ComputedStyle>, Font)>>,
    pub counters: Counters,
    pub quote_depth: usize,
    /// The style of a `::first-letter` whose letter has not come yet.
    pub first_letter: Option<Arc<ComputedStyle>>,
    /// A doubt about something that has no box to carry it, which the box that is being filled takes on.
    pub stray_doubt: Option<Arc<str>>,
    /// The elements that might have a box that they have not got, each with why.
    pub maybe_shown: Vec<(NodeId, Arc<str>)>,
}

pub(super) fn build(document: &Document, styles: Styles) -> BoxTree {
    let mut builder = Builder {
        document,
        styles: &styles,
        nodes: Vec::with_capacity(document.dom.node_count()),
        fonts: RefCell::default(),
        counters: Counters::default(),
        quote_depth: 0,
        first_letter: None,
        stray_doubt: None,
        maybe_shown: Vec::new(),
    };
    let html = document.dom.root();
    let window = ComputedStyle { display: Display::FlowRoot, ..ComputedStyle::default() };
    builder.push(Arc::new(window), Origin::Anonymous, html, Contents::Blocks(Vec::new()));
    let mut boxes = Vec::new();
    builder.element(html, &mut boxes);
    builder.adopt(BoxId::WINDOW, &boxes);
    let root = boxes.first().copied();
    builder.node_mut(BoxId::WINDOW).contents = Contents::Blocks(boxes);
    if let Some(root) = root {
        builder.propagate_overflow(root);
    }
    builder.note_irregular();
    let mut nodes = builder.nodes;
    nodes.shrink_to_fit();
    let mut distinct = FxHashMap::default();
    for index in (0..nodes.len()).rev() {
        let next = distinct.len() as u32;
        nodes[index].style_index = *distinct.entry(Arc::as_ptr(&nodes[index].style)).or_insert(next);
        nodes[index].minds_definite_height = minds_definite_height(&nodes, &nodes[index]);
    }
    let principal = nodes.iter().find(|node| node.role == Role::Body).or(nodes.get(1)).unwrap_or(&nodes[0]);
    let direction = principal.style.direction;
    let asked = |(index, query): (usize, &boxproof_style::Query)| match query {
        boxproof_style::Query::Container(node, condition) => Some((index, *node, condition.clone())),
        _ => None,
    };
    let container_queries = document.queries().iter().enumerate().filter_map(asked).collect();
    BoxTree {
        container_queries,
        nodes,
        style_count: distinct.len(),
        root,
        styles,
        direction,
        is_unsettled: false,
        quirks_mode: document.dom.quirks_mode,
    }
}

impl Builder<'_> {
    pub fn node(&self, id: BoxId) -> &BoxNode {
        &self.nodes[id.index()]
    }

    pub fn node_mut(&mut self, id: BoxId) -> &mut BoxNode {
        &mut self.nodes[id.index()]
    }

    pub fn font(&self, style: &Arc<ComputedStyle>) -> Font {
        let make = || (style.clone(), self.document.font(style));
        self.fonts.borrow_mut().entry(Arc::as_ptr(style).addr()).or_insert_with(make).1.clone()
    }

    pub fn push(&mut self, style: Arc<ComputedStyle>, origin: Origin, element: NodeId, contents: Contents) -> BoxId {
        let id = BoxId(self.nodes.len() as u32);
        let holds_sticky = style.position == boxproof_style::Position::Sticky;
        let needs_height_basis = style.display.is_flex_or_grid();
        let sizes = [&style.width, &style.min_width, &style.max_width, &style.height]
            .into_iter()
            .filter_map(|size| size.length());
        let edges = [&style.margin.left, &style.margin.right]
            .into_iter()
            .flatten()
            .chain([&style.padding.left, &style.padding.right]);
        let follows_window = sizes.chain(edges).any(|length| length.depends_on_viewport()) || style.text_varies();
        self.nodes.push(BoxNode {
            style,
            origin,
            element,
            parent: None,
            order: id.0,
            overflow: (Overflow::Visible, Overflow::Visible),
            contents,
            marker: None,
            splits: Vec::new(),
            split_fonts: Vec::new(),
            culling: None,
            holds_width_from_height: false,
            minds_definite_height: true,
            style_index: 0,
            role: Role::Plain,
            is_item: false,
            follows_window,
            needs_height_basis,
            holds_sticky,
            unsupported: None,
            margin_doubt: None,
        });
        id
    }

    /// A new box in `parent` that inherits its style and is to hold `first`.
    pub fn anonymous(&mut self, parent: BoxId, display: Display, first: BoxId) -> BoxId {
        let outer = self.node(parent);
        let mut style = outer.style.anonymous_child(display);
        style.unicode_bidi = outer.style.unicode_bidi;
        style.text_overflow = outer.style.text_overflow;
        let id = self.push(Arc::new(style), Origin::Anonymous, outer.element, Contents::Blocks(Vec::new()));
        self.node_mut(id).order = self.node(first).order;
        self.node_mut(id).needs_height_basis = self.node(parent).needs_height_basis;
        self.node_mut(id).follows_window = self.node(parent).follows_window;
        self.node_mut(id).holds_sticky = self.node(parent).holds_sticky;
        self.node_mut(id).parent = Some(parent);
        id
    }

    pub fn adopt(&mut self, parent: BoxId, children: &[BoxId]) {
        for &child in children {
            self.node_mut(child).parent = Some(parent);
            self.node_mut(parent).follows_window |= self.node(child).follows_window;
            self.node_mut(parent).holds_sticky |= self.node(child).holds_sticky;
            let is_relative = uses_height_basis(self.node(child));
            self.node_mut(parent).needs_height_basis |= is_relative;
            let takes_height = is_relative || self.node(parent).style.display.is_flex_or_grid();
            self.node_mut(parent).holds_width_from_height |= takes_height && self.node(child).width_follows_height();
        }
    }

    /// Appends the boxes of an element: none, its principal box, or for `display: contents` those of its children.
    fn element(&mut self, node: NodeId, boxes: &mut Vec<BoxId>) {
        let (Some(element), Some(style)) = (self.document.dom.element(node), self.styles.get(node)) else { return };
        let embeds_nothing =
            element.is("embed") && ["src", "type"].iter().all(|name| element.attribute(name).is_none());
        if matches!(style.display, Display::None | Display::Contents) || element.is("br") || element.is("wbr") {
            self.note_boxless(node, None, style);
        }
        if style.display == Display::None || embeds_nothing {
            return;
        }
        self.counters.update(style, Some((&self.document.dom, node)));
        if style.display == Display::Contents {
            return self.children(node, style, boxes);
        }
        let id = self.push(style.clone(), Origin::Element, node, Contents::Blocks(Vec::new()));
        boxes.push(id);
        self.node_mut(id).role = self.role(node, element);
        if element.is("br") || element.is("wbr") {
            self.first_letter = None;
            self.node_mut(id).contents = if element.is("br") { Contents::LineBreak } else { Contents::WordBreak };
        } else if self.build_replaced(id, element) {
            self.first_letter.take_if(|_| self.nodes[id.index()].is_in_flow());
        } else {
            if matches!(self.node(id).role, Role::Button | Role::Fieldset) {
                self.make_atomic(id);
            }
            self.container(id, |builder, children| builder.children(node, style, children));
        }
        self.note_unsupported(id);
    }

    fn role(&self, node: NodeId, element: &Element) -> Role {
        let dom = &self.document.dom;
        match element.tag() {
            _ if node == dom.root() => Role::Root,
            _ if !element.is_html() => Role::Plain,
            "body" if dom.parent(node) == Some(dom.root()) => Role::Body,
            "button" => Role::Button,
            "fieldset" => Role::Fieldset,
            _ => Role::Plain,
        }
    }

    /// Controls and replaced elements are one box whatever their `display` says of their inside.
    pub fn make_atomic(&mut self, id: BoxId) {
        let node = self.node_mut(id);
        let keeps_inside = !node.is_replaced() && node.style.display.is_flex_or_grid();
        let display = match node.style.display {
            _ if keeps_inside => return,
            Display::InlineBlock | Display::Block => return,
            display if display.is_inline_level() => Display::InlineBlock,
            _ => Display::Block,
        };
        Arc::make_mut(&mut node.style).display = display;
    }

    /// Gives `id` the boxes that `fill` makes, arranged as its `display` demands.
    pub fn container(&mut self, id: BoxId, fill: impl FnOnce(&mut Self, &mut Vec<BoxId>)) {
        let node = self.node(id);
        let (element, display, own) = (node.element, node.style.display, node.origin == Origin::Element);
        // An outer `::first-letter` reaches into blocks and inline boxes, passes floats by, and ends at anything else.
        let mut suspended = None;
        if !node.is_in_flow() {
            suspended = Some(self.first_letter.take());
        } else if !matches!(display, Display::Block | Display::ListItem | Display::FlowRoot | Display::Inline) {
            self.first_letter = None;
        }
        let starts_letter = own && display != Display::Inline && !display.is_flex_or_grid();
        if let Some(style) = self.styles.pseudo(element, Pseudo::FirstLetter).filter(|_| starts_letter) {
            self.first_letter = Some(style.clone());
            suspended.get_or_insert(None);
        }
        let mut children = Vec::new();
        if display == Display::ListItem {
            self.marker(id, &mut children);
        }
        if self.node(id).style.content_visibility != ContentVisibility::Hidden || display == Display::Inline {
            let outer = self.stray_doubt.take();
            fill(self, &mut children);
            let inner = std::mem::replace(&mut self.stray_doubt, outer);
            self.doubt(id, inner);
        }
        if let Some(outer) = suspended {
            self.first_letter = outer;
        }
        self.arrange(id, children);
        self.style_first_line(id);
    }

    fn children(&mut self, node: NodeId, style: &Arc<ComputedStyle>, boxes: &mut Vec<BoxId>) {
        self.counters.enter();
        self.pseudo_element(node, Pseudo::Before, boxes);
        self.default_summary(node, style, boxes);
        for &child in self.document.dom.flat_children(node) {
            match self.document.dom.text(child) {
                Some(text) => self.text(text, Some(child), node, style, boxes),
                None => self.element(child, boxes),
            }
        }
        self.pseudo_element(node, Pseudo::After, boxes);
        self.counters.leave();
    }

    /// CSS Overflow 3, section 3.3: the root's `overflow`, or else the body's, is the window's.
    fn propagate_overflow(&mut self, root: BoxId) {
        const VISIBLE: (Overflow, Overflow) = (Overflow::Visible, Overflow::Visible);
        let contained = |node: &BoxNode| node.style.containment() != boxproof_style::Contain::default();
        let body = self.nodes.iter().position(|node| node.role == Role::Body && !contained(node));
        let source = match body {
            Some(body) if self.node(root).overflow == VISIBLE && !contained(self.node(root)) => body,
            _ => root.index(),
        };
        self.nodes[0].overflow = std::mem::replace(&mut self.nodes[source].overflow, VISIBLE);
    }
}
