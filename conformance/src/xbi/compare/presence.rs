//! Matched elements in, those that only one browser shows out.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Matching;
use super::alignment::{BROKEN, HOLDS, is_large};
use super::graph::anywhere_within;
use crate::xbi::{Aspect, Node, Rect};

/// For elements of the first side, the children that draw something on each side and nothing on the other.
pub(super) fn missing(matching: &Matching) -> BTreeMap<usize, [Vec<usize>; 2]> {
    let mut missing = BTreeMap::<_, [Vec<usize>; 2]>::new();
    for side in 0..2 {
        for (parent, index) in only_in(matching, side) {
            let parent = if side == 0 { Some(parent) } else { matching.nearest_partner(side, parent) };
            missing.entry(parent.unwrap_or(0)).or_default()[side].push(index);
        }
    }
    missing
}

/// The outermost elements that only one side shows, after their parents.
fn only_in(matching: &Matching, side: usize) -> Vec<(usize, usize)> {
    let (nodes, others) = (matching.nodes[side], matching.nodes[1 - side]);
    let partner = |index: usize| matching.partners[side][index].map(|partner| &others[partner]);
    let is_shared = |index: usize| {
        let rects = nodes[index].shown().zip(partner(index).and_then(Node::shown));
        rects.is_some_and(|(ours, theirs)| (0..2).all(|axis| theirs.size(axis) > HOLDS || ours.size(axis) <= BROKEN))
    };
    // Parsers mend bad markup in different ways, and so may show the same thing in another element.
    let strays = others.iter().zip(&matching.partners[1 - side]).filter(|(_, partner)| partner.is_none());
    let strays: HashMap<_, _> = strays.filter_map(|(node, _)| Some((substance(node)?, node.shown()?))).collect();
    let has_strayed = |node: &Node, rect: Rect| {
        let is_as_large = |stray: &Rect| (0..2).all(|axis| (stray.size(axis) - rect.size(axis)).abs() <= BROKEN);
        substance(node).and_then(|it| strays.get(it)).is_some_and(|stray| !node.has_edges() || is_as_large(stray))
    };
    // They may also repeat an element, in the same place.
    let shared_spots: HashSet<_> = (0..nodes.len()).filter(|&it| is_shared(it)).map(|it| nodes[it].spot()).collect();
    let is_lost = |index: usize| {
        let node = &nodes[index];
        let is_seen = node.draws() && node.shown().is_some_and(|rect| is_large(rect) && !has_strayed(node, rect));
        is_seen && !matching.internal[side][index] && !shared_spots.contains(&node.spot())
    };
    let (shared, lost) = (anywhere_within(nodes, is_shared), anywhere_within(nodes, is_lost));
    let varies =
        |index: usize, aspect| nodes[index].varies_in(aspect) || partner(index).is_some_and(|it| it.varies_in(aspect));
    let outermost = (0..nodes.len()).filter_map(|index| Some((nodes[index].parent?, index)));
    outermost
        .filter(|&(parent, index)| lost[index] && !shared[index] && shared[parent])
        .filter(|&(parent, index)| !nodes[index].varies_in(Aspect::Presence) && !varies(parent, Aspect::Children))
        .collect()
}

/// What tells the content of an element: its text, its image or its name as a field.
fn substance(node: &Node) -> Option<&str> {
    [node.text.trim(), node.attribute("src"), node.attribute("name")].into_iter().find(|text| !text.is_empty())
}
