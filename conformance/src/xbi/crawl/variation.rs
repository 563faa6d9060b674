//! Two loads of one state in; what varies between them, and whether a third load is that state again, out.

use std::collections::HashMap;

use crate::image::Image;
use crate::xbi::{Aspect, Node};

/// The shown elements by XPath.
fn shown(nodes: &[Node]) -> HashMap<&str, usize> {
    let shown = nodes.iter().enumerate().filter(|(_, node)| node.shown().is_some());
    shown.map(|(index, node)| (&*node.xpath, index)).collect()
}

fn same_content(a: &Node, b: &Node) -> bool {
    a.text == b.text && a.attribute("class") == b.attribute("class")
}

/// The indices in `known` of the nearest shown ancestors of what only `again` shows.
fn hosts_of_extras(known: &HashMap<&str, usize>, again: &[Node]) -> Vec<Option<usize>> {
    let (mut nearest, mut hosts) = (Vec::with_capacity(again.len()), Vec::new());
    for node in again {
        let (own, inherited) = (known.get(&*node.xpath).copied(), node.parent.and_then(|parent| nearest[parent]));
        hosts.extend((own.is_none() && node.shown().is_some()).then_some(inherited));
        nearest.push(own.or(inherited));
    }
    hosts
}

/// Marks in `nodes` what is otherwise in `again`. The images are given only if they differ.
pub(super) fn mark(nodes: &mut [Node], again: &[Node], images: Option<[Image; 2]>) {
    let (twins, mut marks) = (shown(again), Vec::new());
    marks.extend(hosts_of_extras(&shown(nodes), again).into_iter().flatten().map(|host| (host, Aspect::Children)));
    let placement = |nodes: &[Node], node: &Node| {
        let (rect, outer) = (node.rect.unwrap_or_default(), node.parent.and_then(|parent| nodes[parent].rect));
        let outer = outer.unwrap_or_default();
        [rect.start(0) - outer.start(0), rect.start(1) - outer.start(1), rect.size(0), rect.size(1)]
    };
    for (index, node) in nodes.iter().enumerate() {
        let Some(rect) = node.shown() else { continue };
        let Some(twin) = twins.get(&*node.xpath).map(|&twin| &again[twin]) else {
            marks.extend([Aspect::Presence, Aspect::Content, Aspect::Geometry].map(|aspect| (index, aspect)));
            marks.extend(node.parent.map(|parent| (parent, Aspect::Children)));
            continue;
        };
        let is_leaf = nodes.get(index + 1).is_none_or(|next| next.parent != Some(index));
        let repaints = |[first, second]: &[Image; 2]| {
            let looks = first.appearance(rect).zip(twin.rect.and_then(|rect| second.appearance(rect)));
            looks.is_some_and(|(a, b)| if twin.rect == node.rect { a != b } else { a.contrast(&b).is_some() })
        };
        let moves = placement(nodes, node).iter().zip(placement(again, twin)).any(|(a, b)| (a - b).abs() > 0.5);
        let aspects = [
            (!same_content(node, twin), Aspect::Content),
            (moves, Aspect::Geometry),
            ((is_leaf || !node.text.is_empty()) && images.as_ref().is_some_and(repaints), Aspect::Pixels),
        ];
        marks.extend(aspects.into_iter().filter_map(|(varies, aspect)| varies.then_some((index, aspect))));
    }
    for (index, aspect) in marks {
        nodes[index].varies.insert(aspect);
    }
}

/// Whether `again` shows the same elements, text and classes as `known`, apart from what is marked as varying.
pub(super) fn is_same(known: &[Node], again: &[Node]) -> bool {
    let twins = shown(again);
    let is_kept = |node: &Node| match twins.get(&*node.xpath) {
        Some(&twin) => node.varies_in(Aspect::Content) || same_content(node, &again[twin]),
        None => node.parent.is_some_and(|parent| known[parent].varies_in(Aspect::Children)),
    };
    let may_grow = |host: &Option<usize>| host.is_some_and(|host| known[host].varies_in(Aspect::Children));
    known.iter().filter(|node| node.shown().is_some()).all(is_kept)
        && hosts_of_extras(&shown(known), again).iter().all(may_grow)
}
