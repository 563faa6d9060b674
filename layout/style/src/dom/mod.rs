//! The document tree, in an arena.

use html5ever::{LocalName, Namespace, ns};

pub use html5ever::tree_builder::QuirksMode;

/// A node of a [`Dom`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The document itself.
    pub const DOCUMENT: Self = Self(0);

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

    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| &**key == name).map(|(_, value)| value.as_str())
    }
}

#[derive(Debug)]
pub enum NodeData {
    /// The document, a template's contents or a shadow root.
    Root,
    Element(Element),
    Text(String),
}

#[derive(Debug)]
struct Node {
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    data: NodeData,
}

/// A parsed page. Comments and doctypes are left out.
#[derive(Debug)]
pub struct Dom {
    nodes: Vec<Node>,
    elements: Vec<NodeId>,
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
}
