//! Matched elements in; boxes that are missing or lie otherwise out, one finding for each cause.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::alignment::{self, Breach, Placed, SMALLEST_SIDE};
use super::graph::Graph;
use super::{Finding, Matching, presence};
use crate::xbi::Detector;

/// How many of the siblings before it a box is held against.
const NEIGHBOURS: usize = 3;
/// How many of the boxes that begin within its height a box is held against, wherever they are in the tree.
const BYSTANDERS: usize = 256;

struct Detection<'a> {
    matching: &'a Matching<'a>,
    graph: Graph,
    browsers: [&'a str; 2],
    findings: Vec<Finding>,
    /// Containers whose children move for a reason that is already reported.
    disturbed: HashSet<usize>,
    /// Containers that have a breach among their children.
    breached: HashSet<usize>,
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
    let (graph, disturbed, breached) = (Graph::new(matching), HashSet::new(), HashSet::new());
    let mut detection = Detection { matching, graph, browsers, findings: Vec::new(), disturbed, breached };
    detection.find_missing();
    detection.find_in_families();
    detection.find_in_lines();
    (0..2).for_each(|side| detection.find_collisions(side));
    detection.findings
}

impl Detection<'_> {
    fn find_missing(&mut self) {
        let Detection { matching, graph, browsers, .. } = self;
        // What is missing at the same place in like containers, such as the items of a list, has one cause.
        let mut groups = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (parent, lost) in presence::missing(matching) {
            let place = |side: usize| {
                let xpath = &matching.nodes[side][*lost[side].first()?].xpath;
                Some(xpath.replace(|it: char| it.is_ascii_digit() || "[]".contains(it), ""))
            };
            let group = groups.entry([0, 1].map(place)).or_default();
            (0..2).for_each(|side| group[side].extend(lost[side].iter().map(|&it| matching.element(side, it))));
            // A container that is narrower for the loss moves its own siblings.
            for container in graph.nearest(parent).into_iter().flat_map(|it| graph.lineage(it)) {
                self.disturbed.insert(container);
                if graph.placed[container].is_none_or(|placed| placed.growth(0) <= SMALLEST_SIDE) {
                    break;
                }
            }
        }
        for [first, second] in groups.into_values() {
            let symptom = format!("is shown only in {}", browsers[usize::from(first.is_empty())]);
            let message = match first.first().and(second.first()) {
                Some(substitute) => format!("{symptom}, where {} shows {}", browsers[1], substitute.selector),
                None => symptom.clone(),
            };
            let elements = [first, second].concat();
            self.findings.push(Finding { kind: Detector::Structure, elements, symptom, message });
        }
    }

    fn find_in_families(&mut self) {
        for (container, family) in std::mem::take(&mut self.graph.families) {
            let Some(parent) = &self.graph.placed[container] else { continue };
            let clusters = if self.disturbed.contains(&container) { Vec::new() } else { clusters(parent, &family) };
            if !clusters.is_empty() {
                self.breached.insert(container);
            }
            if self.is_explained(container) {
                let resized = family.iter().filter(|child| child.growth(0) > SMALLEST_SIDE);
                self.disturbed.extend(resized.map(|child| child.index));
            }
            for Cluster { culprits, breach: (breach, sibling), .. } in clusters {
                let culprits: Vec<_> = culprits.into_iter().map(|place| family[place].index).collect();
                self.report(&culprits, breach, sibling.map(|place| family[place].index));
            }
        }
    }

    /// Words wrap as they will, but text that is centred in one browser must not be at the left in the other.
    fn find_in_lines(&mut self) {
        for (block, line) in std::mem::take(&mut self.graph.lines) {
            let parent = self.graph.placed[block].filter(|_| !self.is_explained(block));
            if let Some(breach) = parent.and_then(|parent| alignment::anchoring(&line, &parent, 0)) {
                self.report(&[line.index], breach, None);
            }
        }
    }

    /// Sweeps down one side's page for boxes that lie on each other there, however far apart they are in the tree.
    fn find_collisions(&mut self, side: usize) {
        let draws = |placed: &Placed| !placed.is_root && self.matching.nodes[0][placed.index].draws();
        let mut boxes: Vec<_> = self.graph.placed.iter().flatten().copied().filter(draws).collect();
        boxes.sort_by(|a, b| a.rects[side].start(1).total_cmp(&b.rects[side].start(1)));
        for (place, upper) in boxes.iter().enumerate() {
            let within = |lower: &&Placed| lower.rects[side].start(1) < upper.rects[side].end(1);
            for lower in boxes[place + 1..].iter().take(BYSTANDERS).take_while(within) {
                // What comes later in the document is mostly painted on top.
                let (under, over) = if upper.index < lower.index { (upper, lower) } else { (lower, upper) };
                let Some(breach) = alignment::collision(under, over, side) else { continue };
                if ![under, over].iter().flat_map(|it| self.graph.lineage(it.index)).any(|it| self.is_explained(it)) {
                    self.breached.extend([under.index, over.index]);
                    self.report(&[over.index], breach, Some(under.index));
                }
            }
        }
    }

    fn is_explained(&self, container: usize) -> bool {
        self.disturbed.contains(&container) || self.breached.contains(&container)
    }

    /// `other` is the box that the relation names.
    fn report(&mut self, culprits: &[usize], Breach { side, relation }: Breach, other: Option<usize>) {
        let element = |index: usize| self.matching.element(0, index);
        let named = other.map(|index| format!(" {}", element(index).selector)).unwrap_or_default();
        let bystander = other.filter(|index| !culprits.contains(index));
        let elements = culprits.iter().copied().chain(bystander).map(element).collect();
        let message = format!("{relation}{named} in {}, but not in {}", self.browsers[side], self.browsers[1 - side]);
        self.findings.push(Finding { kind: Detector::Structure, elements, message, symptom: relation });
    }
}

fn clusters(parent: &Placed, family: &[Placed]) -> Vec<Cluster> {
    let movement = |child: &Placed| -> f64 {
        let offset = |side: usize, axis| child.rects[side].start(axis) - parent.rects[side].start(axis);
        (0..2).map(|axis| (offset(0, axis) - offset(1, axis)).abs() + child.growth(axis)).sum()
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
