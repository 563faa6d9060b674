//! Matched elements in; the vertices of both alignment graphs out, each under the box that contains it.

use std::collections::BTreeMap;

use super::Matching;
use super::alignment::{Placed, is_large};
use crate::xbi::{Aspect, Node, Rect};

/// The boxes that both browsers show. Indices are those of the first side.
pub(super) struct Graph {
    pub placed: Vec<Option<Placed>>,
    /// The nearest placed ancestor of each element.
    pub containers: Vec<Option<usize>>,
    /// The boxes in each container.
    pub families: BTreeMap<usize, Vec<Placed>>,
    /// For each element whose text is all in inline children, the box around those.
    pub lines: BTreeMap<usize, Placed>,
}

impl Graph {
    pub fn new(matching: &Matching) -> Graph {
        let nodes = matching.nodes[0];
        let (inks, in_text) = (matching.nodes.map(inks), in_running_text(nodes));
        let elastic = anywhere_within(nodes, |index| !nodes[index].text.is_empty() || nodes[index].is_native());
        let (mut placed, mut lines) = (vec![None; nodes.len()], BTreeMap::<_, Placed>::new());
        for pair in matching.pairs() {
            let (index, both) = (pair[0], matching.both(pair));
            let Some(rects) = matching.rects(pair).filter(|rects| rects.iter().copied().all(is_large)) else {
                continue;
            };
            let Some(ink) = inks[0][index] else { continue };
            let is_root = matches!(&*both[0].tag, "html" | "body");
            if !is_root && both.iter().any(|node| node.varies_in(Aspect::Geometry)) {
                continue;
            }
            let vertex = Placed {
                index,
                rects,
                inks: [ink, inks[1][pair[1]].unwrap_or(rects[1])],
                has_edges: !is_root && both.iter().all(|node| node.has_edges()),
                is_elastic: elastic[index],
                is_native: both.iter().any(|node| node.is_native()),
                is_root,
            };
            // An inline around other elements is as tall as its font, whatever they are, and contains nothing.
            let is_wrapper = both[0].is_inline() && !both[0].draws();
            if !(in_text[index] && both[1].is_inline()) {
                placed[index] = Some(vertex).filter(|_| !is_wrapper);
            } else if let Some(parent) = both[0].parent.filter(|&it| !in_text[it] && !nodes[it].has_text()) {
                let line = lines.entry(parent).or_insert(vertex);
                line.rects = [0, 1].map(|side| line.rects[side].union(rects[side]));
            }
        }
        let mut graph = Graph { placed, containers: Vec::with_capacity(nodes.len()), families: BTreeMap::new(), lines };
        for (index, node) in nodes.iter().enumerate() {
            let container = node.parent.and_then(|parent| graph.nearest(parent));
            graph.containers.push(container);
            if let Some((container, placed)) = container.zip(graph.placed[index]) {
                graph.families.entry(container).or_default().push(placed);
            }
        }
        graph
    }

    /// An element if it is placed, and otherwise its container.
    pub fn nearest(&self, index: usize) -> Option<usize> {
        self.placed[index].map(|_| index).or(self.containers[index])
    }

    /// An element and its containers, from the inside out.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.containers[index])
    }
}

/// For each element, whether it shares its lines with other text, so that its place depends on how they wrap.
pub(super) fn in_running_text(nodes: &[Node]) -> Vec<bool> {
    let mut inlines = vec![0; nodes.len()];
    for parent in nodes.iter().filter(|node| node.is_inline() && node.shown().is_some()).filter_map(|it| it.parent) {
        inlines[parent] += 1;
    }
    let mut in_text = Vec::with_capacity(nodes.len());
    for node in nodes {
        let has_company = |it: usize| in_text[it] || nodes[it].has_text() || (inlines[it] > 1 && !node.has_edges());
        in_text.push(node.is_inline() && node.parent.is_some_and(has_company));
    }
    in_text
}

/// For each element, the box around all that it and its descendants draw.
fn inks(nodes: &[Node]) -> Vec<Option<Rect>> {
    let mut inks = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        inks[index] = node.shown().filter(|_| node.draws()).or(inks[index]);
        if let Some(parent) = node.parent {
            inks[parent] = inks[parent].into_iter().chain(inks[index]).reduce(Rect::union);
        }
    }
    inks
}

/// For each element, whether it or something shown within it has a property.
pub(super) fn anywhere_within(nodes: &[Node], property: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut within = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        within[index] |= node.shown().is_some() && property(index);
        if let Some(parent) = node.parent {
            within[parent] |= within[index];
        }
    }
    within
}
