//! The document tree, in an arena.

mod flat;
mod parse;
mod path;
mod state;

use html5ever::{LocalName, Namespace, ns};
use rustc_hash::FxHashMap;
use std::str::FromStr;

pub use html5ever::tree_builder::QuirksMode;

/// A node of a [`Dom`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The document itself.
    pub const DOCUMENT: Self = Self(0);

    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in a table with [`Dom::node_count`] entries.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An element's name, attributes and place in the source.
#[derive(Debug)]
pub struct Element {
    pub(crate) name: LocalName,
    pub(crate) namespace: Namespace,
    pub(crate) attributes: Vec<(LocalName, String)>,
    /// The line on which its start tag ends, counted from 1.
    pub line: u32,
}

impl Element {
    /// The local name, in lower case for HTML.
    pub fn tag(&self) -> &str {
        &self.name
    }

    /// Whether it is in the HTML namespace.
    pub fn is_html(&self) -> bool {
        self.namespace == ns!(html)
    }

    /// Whether it is in the SVG namespace.
    pub fn is_svg(&self) -> bool {
        self.namespace == ns!(svg)
    }

    /// Whether it is the HTML element `tag`.
    pub fn is(&self, tag: &str) -> bool {
        self.tag() == tag && self.is_html()
    }

    /// The integer that an attribute starts with, if it is within the range of `T`.
    pub fn integer<T: FromStr>(&self, name: &str) -> Option<T> {
        integer(self.attribute(name)?)
    }

    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| &**key == name).map(|(_, value)| value.as_str())
    }
}

/// HTML's integers end at the first character that is not a digit.
pub(crate) fn integer<T: FromStr>(value: &str) -> Option<T> {
    let value = value.trim_ascii_start();
    let sign = usize::from(value.starts_with(['+', '-']));
    value[..sign + value[sign..].bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

#[derive(Debug)]
enum NodeData {
    /// The document, a template's contents or a shadow root.
    Root,
    Element(Element),
    Text(String),
}

#[derive(Debug)]
struct Node {
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    /// Its place among its parent's children.
    position: u32,
    /// The document or shadow root that it is in.
    tree: NodeId,
    data: NodeData,
}

/// A parsed page. Comments and doctypes are left out.
#[derive(Debug)]
pub struct Dom {
    nodes: Vec<Node>,
    elements: Vec<NodeId>,
    /// Each host's shadow root. A shadow root's parent is its host.
    shadow_roots: FxHashMap<NodeId, NodeId>,
    slots: FxHashMap<NodeId, NodeId>,
    /// The nodes whose rendered children are not their children.
    flat: FxHashMap<NodeId, Vec<NodeId>>,
    name_counts: std::sync::OnceLock<FxHashMap<String, u32>>,
    /// The mode that the doctype selects.
    pub quirks_mode: QuirksMode,
}

impl Dom {
    /// The number of nodes, attached or not.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The `html` element.
    pub fn root(&self) -> NodeId {
        self.elements[0]
    }

    /// The elements in the order of `querySelectorAll("*")`.
    pub fn elements(&self) -> &[NodeId] {
        &self.elements
    }

    /// The node as an element.
    pub fn element(&self, node: NodeId) -> Option<&Element> {
        if let NodeData::Element(element) = &self.nodes[node.index()].data { Some(element) } else { None }
    }

    /// The node as text.
    pub fn text(&self, node: NodeId) -> Option<&str> {
        if let NodeData::Text(text) = &self.nodes[node.index()].data { Some(text) } else { None }
    }

    /// The parent, if it is an element.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].parent.filter(|&parent| self.element(parent).is_some())
    }

    /// The child elements and texts.
    pub fn children(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.index()].children
    }

    /// The element and the elements around it, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The node and all that is in it, in document order.
    pub fn descendants(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let mut stack = vec![node];
        std::iter::from_fn(move || stack.pop().inspect(|&node| stack.extend(self.children(node).iter().rev())))
    }

    /// The text of the node and all that is in it.
    pub fn text_content(&self, node: NodeId) -> String {
        self.descendants(node).filter_map(|node| self.text(node)).collect()
    }

    /// The value of an attribute, if the node is an element that has it.
    pub fn attribute(&self, node: NodeId, name: &str) -> Option<&str> {
        self.element(node)?.attribute(name)
    }

    /// Whether the node is the HTML element `tag`.
    pub fn is(&self, node: NodeId, tag: &str) -> bool {
        self.element(node).is_some_and(|element| element.is(tag))
    }

    /// The siblings before the node and after it.
    pub(crate) fn siblings(&self, node: NodeId) -> (&[NodeId], &[NodeId]) {
        let Node { parent, position, .. } = self.nodes[node.index()];
        let Some(all) = parent.map(|parent| self.children(parent)) else { return (&[], &[]) };
        (&all[..position as usize], &all[position as usize + 1..])
    }
}
