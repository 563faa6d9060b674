//! Two lists of elements in, a partner for each out.
//!
//! Children are matched under matched parents, and the rest by content and then by tag. An element is held against a
//! few candidates at most, so the work grows with the size of the page and not with its square.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::xbi::{Element, Node, Rect};

const MOST_CANDIDATES: usize = 8;
/// The least match index of two elements whose parents are partners, and of any two.
const SIBLING_THRESHOLD: f64 = 0.6;
const GLOBAL_THRESHOLD: f64 = 0.85;
/// Only so many of an XPath's last steps are compared.
const MOST_STEPS: usize = 24;

pub(super) struct Matching<'m> {
    pub nodes: [&'m [Node]; 2],
    pub partners: [Vec<Option<usize>>; 2],
    /// Whether an element lies within one whose insides are the browser's own affair.
    pub internal: [Vec<bool>; 2],
    children: [Vec<Vec<usize>>; 2],
    /// A hash of each element's tag, id and text, and of those below it.
    contents: [Vec<u64>; 2],
}

impl<'m> Matching<'m> {
    pub fn new(nodes: [&'m [Node]; 2]) -> Matching<'m> {
        let (partners, children) = (nodes.map(|nodes| vec![None; nodes.len()]), nodes.map(children));
        let contents = [0, 1].map(|side| contents(nodes[side], &children[side]));
        let mut matching = Matching { nodes, partners, internal: nodes.map(internal), children, contents };
        matching.descend([0, 0]);
        matching.match_moved();
        let mut rest = matching.unmatched_by(0..nodes[1].len(), |index| &nodes[1][index].tag);
        for index in 0..nodes[0].len() {
            if let Some(partner) = matching.best(index, &mut rest, GLOBAL_THRESHOLD) {
                matching.descend([index, partner]);
            }
        }
        matching
    }

    /// The partners, in the first side's order, but for internal ones.
    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = [usize; 2]> {
        let partners = self.partners[0].iter().enumerate().filter(|(index, _)| !self.internal[0][*index]);
        partners.filter_map(|(index, partner)| Some([index, (*partner)?]))
    }

    pub fn both(&self, pair: [usize; 2]) -> [&'m Node; 2] {
        [0, 1].map(|side| &self.nodes[side][pair[side]])
    }

    /// The boxes of two partners, if both are shown.
    pub fn rects(&self, pair: [usize; 2]) -> Option<[Rect; 2]> {
        let [first, second] = self.both(pair);
        Some([first.shown()?, second.shown()?])
    }

    pub fn element(&self, side: usize, index: usize) -> Element {
        let partner = self.partners[side][index].and_then(|partner| self.nodes[1 - side][partner].shown());
        let mut rects = [partner; 2];
        rects[side] = self.nodes[side][index].shown();
        Element::new(self.nodes[side], index, rects)
    }

    /// The partner of an element, or of its nearest ancestor that has one.
    pub fn nearest_partner(&self, side: usize, index: usize) -> Option<usize> {
        std::iter::successors(Some(index), |&it| self.nodes[side][it].parent).find_map(|it| self.partners[side][it])
    }

    /// Matches subtrees with the same content that lie under other parents.
    fn match_moved(&mut self) {
        let nodes = self.nodes;
        let is_telling = |it: usize| nodes[1][it].has_text() || !self.children[1][it].is_empty();
        let candidates = (0..nodes[1].len()).filter(|&it| is_telling(it) && nodes[1][it].shown().is_some());
        let twins = self.unmatched_by(candidates, |index| self.contents[1][index]);
        for index in (0..nodes[0].len()).filter(|&index| nodes[0][index].shown().is_some()) {
            let Some(twins) = twins.get(&self.contents[0][index]).filter(|it| it.len() <= MOST_CANDIDATES) else {
                continue;
            };
            let is_unique = twins.iter().all(|&twin| nodes[1][twin].spot() == nodes[1][twins[0]].spot());
            if is_unique && self.partners[0][index].is_none() && self.partners[1][twins[0]].is_none() {
                self.descend([index, twins[0]]);
            }
        }
    }

    fn link(&mut self, pair: [usize; 2]) -> [usize; 2] {
        (0..2).for_each(|side| self.partners[side][pair[side]] = Some(pair[1 - side]));
        pair
    }

    fn descend(&mut self, pair: [usize; 2]) {
        let (nodes, mut pending) = (self.nodes, vec![self.link(pair)]);
        while let Some(parents) = pending.pop() {
            let [ours, theirs] = [0, 1].map(|side| {
                let mut children = std::mem::take(&mut self.children[side][parents[side]]);
                children.retain(|&child| self.partners[side][child].is_none());
                children
            });
            let in_order = || ours.iter().zip(&theirs).map(|(&a, &b)| [a, b]);
            let is_alike = |[a, b]: [&Node; 2]| a.tag == b.tag && a.attribute("id") == b.attribute("id");
            if ours.len() == theirs.len() && in_order().all(|pair| is_alike(self.both(pair))) {
                pending.extend(in_order().map(|pair| self.link(pair)));
                continue;
            }
            let mut twins = self.unmatched_by(theirs.iter().copied(), |index| self.contents[1][index]);
            for &child in &ours {
                let twin = twins.get_mut(&self.contents[0][child]).and_then(VecDeque::pop_front);
                pending.extend(twin.map(|twin| self.link([child, twin])));
            }
            let mut rest = self.unmatched_by(theirs.iter().copied(), |index| &nodes[1][index].tag);
            for &child in &ours {
                let partner = self.best(child, &mut rest, SIBLING_THRESHOLD);
                pending.extend(partner.map(|partner| self.link([child, partner])));
            }
        }
    }

    /// Those of the second side's elements that have no partner yet, grouped.
    fn unmatched_by<K: Hash + Eq>(
        &self,
        indices: impl Iterator<Item = usize>,
        key: impl Fn(usize) -> K,
    ) -> HashMap<K, VecDeque<usize>> {
        let mut groups = HashMap::<_, VecDeque<_>>::new();
        for index in indices.filter(|&index| self.partners[1][index].is_none()) {
            groups.entry(key(index)).or_default().push_back(index);
        }
        groups
    }

    /// Takes the best of the next few candidates for an element that has no partner yet.
    fn best(&self, index: usize, by_tag: &mut HashMap<&'m String, VecDeque<usize>>, threshold: f64) -> Option<usize> {
        let node = &self.nodes[0][index];
        let candidates = by_tag.get_mut(&node.tag).filter(|_| self.partners[0][index].is_none())?;
        while candidates.pop_front_if(|candidate| self.partners[1][*candidate].is_some()).is_some() {}
        let near = candidates.iter().take(MOST_CANDIDATES).enumerate().rev();
        let free = near.filter(|(_, candidate)| self.partners[1][**candidate].is_none());
        let scored = free.map(|(place, &candidate)| (place, match_index(node, &self.nodes[1][candidate])));
        let (place, _) = scored.filter(|(_, score)| *score > threshold).max_by(|a, b| a.1.total_cmp(&b.1))?;
        candidates.remove(place)
    }
}

/// X-PERT's likeness of two elements, from 0 to 1, with the edit distance taken over steps.
fn match_index(a: &Node, b: &Node) -> f64 {
    let [ours, theirs] = [a, b].map(|node| node.xpath.rsplit('/').take(MOST_STEPS).collect::<Vec<_>>());
    let path = 1.0 - strsim::generic_levenshtein(&ours, &theirs) as f64 / ours.len().max(theirs.len()) as f64;
    let counts = |name: &&String| !matches!(name.as_str(), "style" | "type");
    let all = a.attributes.keys().chain(b.attributes.keys()).filter(counts).count();
    let equal = a.attributes.keys().filter(counts).filter(|name| a.attributes.get(*name) == b.attributes.get(*name));
    let attributes = if all == 0 { 1.0 } else { 2.0 * equal.count() as f64 / all as f64 };
    let [ours, theirs] = [a, b].map(|node| [node.clickable, node.visible, node.z_index.is_some_and(|z| z != 0.0)]);
    let flags = (0..3).filter(|&flag| ours[flag] == theirs[flag]).count() as f64 / 3.0;
    0.7 * path + 0.2 * attributes + 0.1 * flags
}

fn children(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            children[parent].push(index);
        }
    }
    children
}

fn contents(nodes: &[Node], children: &[Vec<usize>]) -> Vec<u64> {
    let mut hashes = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let mut hasher = DefaultHasher::new();
        (&node.tag, node.attribute("id"), node.attribute("src"), &node.text).hash(&mut hasher);
        children[index].iter().for_each(|&child| hasher.write_u64(hashes[child]));
        hashes[index] = hasher.finish();
    }
    hashes
}

fn internal(nodes: &[Node]) -> Vec<bool> {
    const OPAQUE: &[&str] = &["head", "select", "svg", "math", "object", "video", "audio", "canvas", "noscript", "map"];
    let mut internal = Vec::with_capacity(nodes.len());
    for node in nodes {
        internal.push(node.parent.is_some_and(|parent| internal[parent] || OPAQUE.contains(&&*nodes[parent].tag)));
    }
    internal
}
