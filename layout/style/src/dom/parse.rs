//! Bytes in, [`Dom`] out: html5ever's tree builder, writing into the arena.

use super::{Dom, Element, Node, NodeData, NodeId, QuirksMode};
use encoding_rs::{Encoding, UTF_8};
use html5ever::interface::{ElemName, ElementFlags, NodeOrText, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, Namespace, ParseOpts, QualName, TokenizerResult, local_name, ns};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};

/// Chromium's parser makes deeper elements siblings.
const FLATTENED_DEPTH: u32 = 512;
/// The parser takes quadratic time in the number of open tags.
const MAX_OPEN_TAGS: u32 = 2048;
const MAX_NODES: usize = 1_000_000;
/// How much text the parser gets between checks of the limits.
const CHUNK: usize = 16 << 10;

/// A limit that a page exceeds, and the line at which it did.
pub struct Excess(pub u32, pub String);

impl Dom {
    /// Decodes by the byte order mark, else by the declared charset, else as UTF-8.
    pub(crate) fn parse(bytes: &[u8]) -> Result<(Self, &'static Encoding), Excess> {
        let mut certain = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        'restart: loop {
            let (text, encoding, _) = certain.unwrap_or(UTF_8).decode(bytes);
            let parser = html5ever::parse_document(Builder::new(), ParseOpts::default());
            let mut rest = &*text;
            while !rest.is_empty() {
                let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK));
                rest = after;
                parser.input_buffer.push_back(chunk.into());
                loop {
                    match parser.tokenizer.feed(&parser.input_buffer) {
                        TokenizerResult::Done => break,
                        TokenizerResult::EncodingIndicator(label) if certain.is_none() => {
                            certain = Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding);
                            if certain.is_some_and(|declared| declared != encoding) {
                                continue 'restart;
                            }
                        }
                        _ => {}
                    }
                }
                parser.tokenizer.sink.sink.check_limits()?;
            }
            parser.tokenizer.end();
            return Ok((parser.tokenizer.sink.sink.finish()?, encoding));
        }
    }
}

struct Builder {
    nodes: RefCell<Vec<Node>>,
    /// For each node, how many tags were open around it.
    depths: RefCell<Vec<u32>>,
    deepest: Cell<u32>,
    template_contents: RefCell<FxHashMap<NodeId, NodeId>>,
    shadow_roots: RefCell<FxHashMap<NodeId, NodeId>>,
    quirks_mode: Cell<QuirksMode>,
    line: Cell<u32>,
}

/// Stands for every comment; it is never attached.
const COMMENT: NodeId = NodeId(1);

impl Builder {
    fn new() -> Self {
        let builder = Self {
            nodes: RefCell::default(),
            depths: RefCell::default(),
            deepest: Cell::new(0),
            template_contents: RefCell::default(),
            shadow_roots: RefCell::default(),
            quirks_mode: Cell::new(QuirksMode::NoQuirks),
            line: Cell::new(1),
        };
        builder.create(NodeData::Root);
        builder.create(NodeData::Root);
        builder
    }

    fn create(&self, data: NodeData) -> NodeId {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Node { parent: None, children: Vec::new(), position: 0, tree: NodeId::DOCUMENT, data });
        self.depths.borrow_mut().push(0);
        NodeId(nodes.len() as u32 - 1)
    }

    fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes.borrow()[node.index()].parent
    }

    fn insert(&self, mut parent: NodeId, before: Option<NodeId>, child: NodeOrText<NodeId>) {
        if let NodeOrText::AppendNode(node) = child {
            if node == COMMENT {
                return;
            }
            self.remove_from_parent(&node);
            let depth = self.depths.borrow()[parent.index()] + 1;
            self.depths.borrow_mut()[node.index()] = depth;
            self.deepest.set(self.deepest.get().max(depth));
            if depth > FLATTENED_DEPTH + 1 && before.is_none() {
                parent = self.parent(parent).unwrap_or(parent);
            }
        }
        let mut nodes = self.nodes.borrow_mut();
        let children = &nodes[parent.index()].children;
        let place = before.and_then(|before| children.iter().rposition(|&it| it == before)).unwrap_or(children.len());
        let previous = place.checked_sub(1).map(|place| children[place]);
        let node = match (child, previous.map(|previous| &mut nodes[previous.index()].data)) {
            (NodeOrText::AppendNode(node), _) => node,
            (NodeOrText::AppendText(text), Some(NodeData::Text(existing))) => return existing.push_str(&text),
            (NodeOrText::AppendText(text), _) => {
                drop(nodes);
                let node = self.create(NodeData::Text(text.into()));
                nodes = self.nodes.borrow_mut();
                node
            }
        };
        nodes[parent.index()].children.insert(place, node);
        nodes[node.index()].parent = Some(parent);
    }

    fn check_limits(&self) -> Result<(), Excess> {
        if self.deepest.get() > MAX_OPEN_TAGS {
            Err(Excess(self.line.get(), format!("more than {MAX_OPEN_TAGS} nested elements")))
        } else if self.nodes.borrow().len() > MAX_NODES {
            Err(Excess(self.line.get(), format!("more than {MAX_NODES} elements and texts")))
        } else {
            Ok(())
        }
    }
}

#[derive(Debug)]
struct Name(Namespace, LocalName);

impl ElemName for Name {
    fn ns(&self) -> &Namespace {
        &self.0
    }

    fn local_name(&self) -> &LocalName {
        &self.1
    }
}

fn convert(attribute: Attribute) -> (LocalName, String) {
    (attribute.name.local, attribute.value.into())
}

impl TreeSink for Builder {
    type Handle = NodeId;
    type Output = Result<Dom, Excess>;
    type ElemName<'a> = Name;

    fn finish(self) -> Self::Output {
        let mut dom = Dom {
            nodes: self.nodes.into_inner(),
            elements: Vec::new(),
            shadow_roots: self.shadow_roots.into_inner(),
            slots: FxHashMap::default(),
            flat: FxHashMap::default(),
            name_counts: Default::default(),
            quirks_mode: self.quirks_mode.get(),
        };
        // Misnested tags and shadow roots can deepen the tree behind the parser's back.
        let limit = FLATTENED_DEPTH + 8;
        dom.index(limit).map_err(|line| Excess(line, format!("more than {FLATTENED_DEPTH} nested elements")))?;
        Ok(dom)
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> NodeId {
        NodeId::DOCUMENT
    }

    fn elem_name(&self, target: &NodeId) -> Name {
        match &self.nodes.borrow()[target.index()].data {
            NodeData::Element(element) => Name(element.namespace.clone(), element.name.clone()),
            _ => Name(ns!(), local_name!("")),
        }
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> NodeId {
        let attributes = attributes.into_iter().map(convert).collect();
        self.create(NodeData::Element(Element {
            name: name.local,
            namespace: name.ns,
            attributes,
            line: self.line.get(),
        }))
    }

    fn create_comment(&self, _: StrTendril) -> NodeId {
        COMMENT
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> NodeId {
        COMMENT
    }

    fn append(&self, parent: &NodeId, child: NodeOrText<NodeId>) {
        self.insert(*parent, None, child);
    }

    fn append_based_on_parent_node(&self, element: &NodeId, previous: &NodeId, child: NodeOrText<NodeId>) {
        match self.parent(*element) {
            Some(parent) => self.insert(parent, Some(*element), child),
            None => self.insert(*previous, None, child),
        }
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn get_template_contents(&self, template: &NodeId) -> NodeId {
        let contents =
            *self.template_contents.borrow_mut().entry(*template).or_insert_with(|| self.create(NodeData::Root));
        let mut depths = self.depths.borrow_mut();
        depths[contents.index()] = depths[contents.index()].max(depths[template.index()]);
        contents
    }

    fn same_node(&self, a: &NodeId, b: &NodeId) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        self.quirks_mode.set(mode);
    }

    fn append_before_sibling(&self, sibling: &NodeId, child: NodeOrText<NodeId>) {
        if let Some(parent) = self.parent(*sibling) {
            self.insert(parent, Some(*sibling), child);
        }
    }

    fn add_attrs_if_missing(&self, target: &NodeId, attributes: Vec<Attribute>) {
        if let NodeData::Element(element) = &mut self.nodes.borrow_mut()[target.index()].data {
            for attribute in attributes {
                if element.attribute(&attribute.name.local).is_none() {
                    element.attributes.push(convert(attribute));
                }
            }
        }
    }

    fn remove_from_parent(&self, target: &NodeId) {
        let mut nodes = self.nodes.borrow_mut();
        if let Some(parent) = nodes[target.index()].parent.take() {
            let children = &mut nodes[parent.index()].children;
            children.iter().rposition(|child| child == target).map(|place| children.remove(place));
        }
    }

    fn reparent_children(&self, node: &NodeId, new_parent: &NodeId) {
        let mut nodes = self.nodes.borrow_mut();
        for child in std::mem::take(&mut nodes[node.index()].children) {
            nodes[child.index()].parent = Some(*new_parent);
            nodes[new_parent.index()].children.push(child);
        }
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(line as u32);
    }

    fn attach_declarative_shadow(&self, host: &NodeId, template: &NodeId, _: &[Attribute]) -> bool {
        const HOSTS: &str = "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";
        let Name(_, tag) = self.elem_name(host);
        if !(tag.contains('-') || crate::grammar::is_among(&tag, HOSTS))
            || self.shadow_roots.borrow().contains_key(host)
        {
            return false;
        }
        let root = self.get_template_contents(template);
        self.nodes.borrow_mut()[root.index()].parent = Some(*host);
        let mut depths = self.depths.borrow_mut();
        depths[root.index()] = depths[host.index()];
        self.shadow_roots.borrow_mut().insert(*host, root);
        true
    }
}
