//! The flat tree: what is rendered where, after shadow roots, slots and `<details>`.

use super::{Dom, NodeId};

impl Dom {
    /// The children that are rendered in the node.
    pub fn flat_children(&self, node: NodeId) -> &[NodeId] {
        self.flat.get(&node).map_or_else(|| self.children(node), Vec::as_slice)
    }

    /// The element that the node is rendered in, and inherits from.
    pub fn flat_parent(&self, node: NodeId) -> Option<NodeId> {
        self.assigned_slot(node).or_else(|| self.parent(node)).or_else(|| self.host(node))
    }

    pub(crate) fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        self.shadow_roots.get(&host).copied()
    }

    pub(crate) fn assigned_slot(&self, node: NodeId) -> Option<NodeId> {
        self.slots.get(&node).copied()
    }

    /// The document or shadow root that the node is in.
    pub(crate) fn tree(&self, node: NodeId) -> NodeId {
        self.nodes[node.index()].tree
    }

    /// The host of the shadow tree that the node is in.
    pub(crate) fn host(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[self.tree(node).index()].parent
    }

    /// The document, then the shadow roots.
    pub(crate) fn trees(&self) -> Vec<NodeId> {
        let mut trees: Vec<_> = self.shadow_roots.values().copied().chain([NodeId::DOCUMENT]).collect();
        trees.sort();
        trees
    }

    /// Fills in what the finished tree implies. Fails with the line of an element that lies deeper than `limit`.
    pub(super) fn index(&mut self, limit: u32) -> Result<(), u32> {
        for tree in self.trees() {
            for node in self.descendants(tree).collect::<Vec<_>>() {
                self.nodes[node.index()].tree = tree;
                for position in 0..self.children(node).len() {
                    let child = self.children(node)[position];
                    self.nodes[child.index()].position = position as u32;
                }
                if tree == NodeId::DOCUMENT && self.element(node).is_some() {
                    self.elements.push(node);
                }
                if self.is(node, "details") {
                    self.arrange_details(node);
                }
            }
            if let Some(host) = self.host(tree) {
                self.assign_slots(host, tree);
            }
        }
        let mut stack = vec![(self.root(), 0)];
        while let Some((node, depth)) = stack.pop() {
            if let Some(element) = self.element(node).filter(|_| depth > limit) {
                return Err(element.line);
            }
            stack.extend(self.flat_children(node).iter().map(|&child| (child, depth + 1)));
        }
        Ok(())
    }

    /// The first summary comes first, and the rest shows only when the element is open.
    fn arrange_details(&mut self, details: NodeId) {
        let summary = self.children(details).iter().copied().find(|&child| self.is(child, "summary"));
        let open = self.attribute(details, "open").is_some();
        let rest = self.children(details).iter().copied().filter(|&child| open && Some(child) != summary);
        let children = summary.into_iter().chain(rest).collect();
        self.flat.insert(details, children);
    }

    fn assign_slots(&mut self, host: NodeId, root: NodeId) {
        self.flat.insert(host, self.children(root).to_vec());
        let slots: Vec<_> = self.descendants(root).filter(|&node| self.is(node, "slot")).collect();
        for child in self.children(host).to_vec() {
            let name = self.attribute(child, "slot").unwrap_or("");
            if let Some(&slot) = slots.iter().find(|&&slot| self.attribute(slot, "name").unwrap_or("") == name) {
                self.flat.entry(slot).or_default().push(child);
                self.slots.insert(child, slot);
            }
        }
    }
}
