//! Matched elements in; boxes that are missing or lie otherwise out, one finding for each cause.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::alignment::{self, Breach, Placed};
use super::{Finding, Matching};
use crate::xbi::{Aspect, Detector, Node, Rect};

/// A box with a side no longer than this is too small to matter.
const SMALLEST_SIDE: f64 = 5.0;
/// How many of the siblings before it a box is held against.
const NEIGHBOURS: usize = 3;

/// The boxes that both browsers show, each under its nearest ancestor among them.
struct Graph {
    placed: Vec<Option<Placed>>,
    /// The nearest placed ancestor of each element of the first side.
    containers: Vec<Option<usize>>,
    families: BTreeMap<usize, Vec<Placed>>,
}

/// Breaches among a run of siblings.
struct Cluster {
    places: RangeInclusive<usize>,
    /// The places of the boxes that moved.
    culprits: BTreeSet<usize>,
    /// The first breach, with the place of the sibling that it names.
    breach: (Breach, Option<usize>),
}

pub(super) fn findings(matching: &Matching, browsers: [&str; 2]) -> Vec<Finding> {
    let (graph, mut findings) = (Graph::new(matching), Vec::new());
    // Containers whose children move for a reason that is already reported.
    let mut disturbed = HashSet::new();
    for (side, browser) in browsers.iter().enumerate() {
        // What is missing at the same place in like containers, such as the items of a list, has one cause.
        let mut groups = BTreeMap::<String, Vec<_>>::new();
        for (parent, lost) in missing(matching, side) {
            let place =
                matching.nodes[side][lost[0]].xpath.replace(|it: char| it.is_ascii_digit() || "[]".contains(it), "");
            groups.entry(place).or_default().extend(lost);
            let parent = if side == 0 { Some(parent) } else { matching.partners[1][parent] };
            disturbed.extend(parent.and_then(|it| graph.placed[it].map(|_| it).or(graph.containers[it])));
        }
        for lost in groups.into_values() {
            let elements = lost.into_iter().map(|index| matching.element(side, index)).collect();
            let message = format!("is shown only in {browser}");
            findings.push(Finding { kind: Detector::Structure, elements, symptom: message.clone(), message });
        }
    }
    let mut resized = HashSet::new();
    for (&container, family) in &graph.families {
        let Some(parent) = &graph.placed[container] else { continue };
        let other_width = family.iter().filter(|child| changes(child, |rect| rect.size(0)) > SMALLEST_SIDE);
        if resized.contains(&container) || disturbed.contains(&container) {
            resized.extend(other_width.map(|child| child.index));
            continue;
        }
        let clusters = clusters(parent, family);
        if !clusters.is_empty() {
            resized.extend(other_width.map(|child| child.index));
        }
        for Cluster { culprits, breach: (Breach { side, relation }, sibling), .. } in clusters {
            let element = |place: usize| matching.element(0, family[place].index);
            let mut elements: Vec<_> = culprits.iter().map(|&place| element(place)).collect();
            let named = sibling.map(|place| format!(" {}", element(place).selector)).unwrap_or_default();
            elements.extend(sibling.filter(|place| !culprits.contains(place)).map(element));
            let message = format!("{relation}{named} in {}, but not in {}", browsers[side], browsers[1 - side]);
            findings.push(Finding { kind: Detector::Structure, elements, message, symptom: relation });
        }
    }
    findings
}

fn changes(placed: &Placed, measure: impl Fn(Rect) -> f64) -> f64 {
    (measure(placed.rects[0]) - measure(placed.rects[1])).abs()
}

fn is_large(rect: Rect) -> bool {
    (0..2).all(|axis| rect.size(axis) > SMALLEST_SIDE)
}

/// For each element, whether it or something shown within it has a property.
fn anywhere_within(nodes: &[Node], property: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut within = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        within[index] |= node.shown().is_some() && property(index);
        if let Some(parent) = node.parent {
            within[parent] |= within[index];
        }
    }
    within
}

impl Graph {
    fn new(matching: &Matching) -> Graph {
        let nodes = matching.nodes[0];
        let draws = anywhere_within(nodes, |index| nodes[index].draws());
        let elastic = anywhere_within(nodes, |index| !nodes[index].text.is_empty() || nodes[index].is_native());
        let mut placed = vec![None; nodes.len()];
        let mut in_text = vec![false; nodes.len()];
        let mut inlines = vec![0; nodes.len()];
        nodes
            .iter()
            .filter(|it| it.is_inline() && it.shown().is_some())
            .filter_map(|it| it.parent)
            .for_each(|it| inlines[it] += 1);
        for pair in matching.pairs() {
            let (index, both) = (pair[0], matching.both(pair));
            // Where a word of running text falls depends on how its line wraps.
            let is_beside_text = both[0]
                .parent
                .is_some_and(|it| in_text[it] || nodes[it].has_text() || (inlines[it] > 1 && !both[0].has_edges()));
            in_text[index] = is_beside_text && both.iter().all(|node| node.is_inline());
            let is_steady = !in_text[index] && both.iter().all(|node| !node.varies_in(Aspect::Geometry));
            let is_root = matches!(&*both[0].tag, "html" | "body");
            // An inline around other elements is as tall as its font, whatever they are, and contains nothing.
            let is_wrapper = both[0].is_inline() && !both[0].draws();
            let rects =
                matching.rects(pair).filter(|_| !is_wrapper).filter(|rects| rects.iter().copied().all(is_large));
            placed[index] = rects.filter(|_| draws[index] && (is_steady || is_root)).map(|rects| Placed {
                index,
                rects,
                has_edges: !is_root && both.iter().all(|node| node.has_edges()),
                is_elastic: elastic[index],
                is_native: both.iter().any(|node| node.is_native()),
            });
        }
        let mut graph = Graph { placed, containers: Vec::with_capacity(nodes.len()), families: BTreeMap::new() };
        for (index, node) in nodes.iter().enumerate() {
            let container = node.parent.and_then(|it| graph.placed[it].map(|_| it).or(graph.containers[it]));
            graph.containers.push(container);
            if let Some((container, placed)) = container.zip(graph.placed[index]) {
                graph.families.entry(container).or_default().push(placed);
            }
        }
        graph
    }
}

fn clusters(parent: &Placed, family: &[Placed]) -> Vec<Cluster> {
    let movement = |child: &Placed| -> f64 {
        let offset = |side: usize, axis| child.rects[side].start(axis) - parent.rects[side].start(axis);
        (0..2).map(|axis| (offset(0, axis) - offset(1, axis)).abs() + changes(child, |rect| rect.size(axis))).sum()
    };
    let mut clusters: Vec<Cluster> = Vec::new();
    for (place, child) in family.iter().enumerate() {
        let beside = (place.saturating_sub(NEIGHBOURS)..place).rev().find_map(|other| {
            let (culprit, named) =
                if movement(child) >= movement(&family[other]) { (place, other) } else { (other, place) };
            Some((other, culprit, (alignment::siblings(&family[named], &family[culprit])?, Some(named))))
        });
        let inside = || Some((place, place, (alignment::containment(child, parent)?, None)));
        let Some((first, culprit, breach)) = beside.or_else(inside) else { continue };
        match clusters.last_mut().filter(|last| first <= last.places.end() + 1) {
            Some(last) => {
                last.places = *last.places.start()..=place;
                last.culprits.insert(culprit);
            }
            None => clusters.push(Cluster { places: first..=place, culprits: BTreeSet::from([culprit]), breach }),
        }
    }
    clusters
}

/// What tells the content of an element: its text, its image or its name as a field.
fn substance(node: &Node) -> Option<&str> {
    [node.text.trim(), node.attribute("src"), node.attribute("name")].into_iter().find(|text| !text.is_empty())
}

/// The outermost elements that draw something on one side and nothing on the other, by parent.
fn missing(matching: &Matching, side: usize) -> BTreeMap<usize, Vec<usize>> {
    let (nodes, others) = (matching.nodes[side], matching.nodes[1 - side]);
    let partner = |index: usize| matching.partners[side][index].map(|partner| &others[partner]);
    let is_shared = |index: usize| partner(index).is_some_and(|partner| partner.shown().is_some());
    // Parsers mend bad markup in different ways, and so may show the same thing in another element.
    let strays = others
        .iter()
        .zip(&matching.partners[1 - side])
        .filter(|(it, partner)| partner.is_none() && it.shown().is_some());
    let strays: HashSet<_> = strays.filter_map(|(node, _)| substance(node)).collect();
    // They may also repeat an element, in the same place.
    let spot =
        |index: usize| nodes[index].rect.map(|rect| (rect.0.map(f64::to_bits), &nodes[index].tag, &nodes[index].text));
    let shared_spots: HashSet<_> = (0..nodes.len()).filter(|&index| is_shared(index)).map(spot).collect();
    let is_lost = |index: usize| {
        let node = &nodes[index];
        let is_elsewhere = shared_spots.contains(&spot(index)) || substance(node).is_some_and(|it| strays.contains(it));
        !is_elsewhere && !matching.internal[side][index] && node.draws() && node.shown().is_some_and(is_large)
    };
    let (shared, lost) = (anywhere_within(nodes, is_shared), anywhere_within(nodes, is_lost));
    let mut missing = BTreeMap::<_, Vec<_>>::new();
    for (index, node) in nodes.iter().enumerate() {
        let Some(parent) = node.parent.filter(|&parent| lost[index] && !shared[index] && shared[parent]) else {
            continue;
        };
        let varies = |index: usize, aspect| {
            nodes[index].varies_in(aspect) || partner(index).is_some_and(|it| it.varies_in(aspect))
        };
        if !node.varies_in(Aspect::Presence) && !varies(parent, Aspect::Children) {
            missing.entry(parent).or_default().push(index);
        }
    }
    missing
}
