//! Rules in, each element's matching rules out. Rules are filed under a name that their subject must
//! have, and a Bloom filter of the ancestors' names rejects most of the rest.

use super::element::Candidate;
use super::syntax::{Html, name_hash};
use super::{Pseudo, SelectorList, States, context, quirks_mode};
use crate::sheet::BlockId;
use crate::{Dom, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use selectors::Element;
use selectors::bloom::{BLOOM_HASH_MASK, BloomFilter};
use selectors::context::SelectorCaches;
use selectors::parser::{AncestorHashes, Combinator, Component, Selector};
use smallvec::SmallVec;
use std::cell::Cell;

/// A block that applies to an element. Matches sort by pseudo-element, then in cascade order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub pseudo: Option<Pseudo>,
    pub specificity: u32,
    pub block: BlockId,
}

/// The sorted matches of each node.
pub type Matches = Vec<Vec<Match>>;

/// Which elements a selector can reach from the tree of its style sheet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    /// The browser's own rules hold in all trees.
    Everywhere,
    Inside(NodeId),
    Host(NodeId),
    Slotted(NodeId),
    Parts(NodeId),
}

struct Entry {
    selector: Selector<Html>,
    /// Where the selector of the originating element starts.
    offset: usize,
    ancestors: AncestorHashes,
    found: Match,
}

/// For one selector on one element. Matching backtracks, and combinators in nested `:is()` multiply its paths.
pub const MAX_STEPS: u32 = 20_000_000;
/// The same once some selector has run out, after which nothing is proved anyway.
const FEW_STEPS: u32 = 1000;

/// The key of selectors that need no particular name.
const ANY: u32 = u32::MAX;

#[derive(Default)]
pub struct RuleIndex {
    entries: FxHashMap<Reach, FxHashMap<u32, SmallVec<[Entry; 1]>>>,
    /// The keys that some element has. Most rules of a shared sheet are about other pages.
    present: FxHashSet<u32>,
}

impl RuleIndex {
    pub fn new(dom: &Dom) -> Self {
        let (states, nodes) = (States::default(), dom.trees().into_iter().flat_map(|tree| dom.descendants(tree)));
        let mut present = FxHashSet::from_iter([ANY]);
        nodes
            .filter_map(|node| Candidate::new(dom, &states, node))
            .for_each(|element| present.extend(element.hashes()));
        Self { entries: FxHashMap::default(), present }
    }

    /// Files a rule of the style sheets in `tree`, or of the browser's for `None`. Says whether it may match at all.
    pub fn add(&mut self, dom: &Dom, tree: Option<NodeId>, selectors: &SelectorList, block: BlockId) -> bool {
        let mut is_filed = false;
        for selector in selectors.slice() {
            let Some((pseudo, offset)) = split_pseudo(selector) else { continue };
            let subject = || selector.iter_raw_match_order().skip(offset).take_while(|part| !part.is_combinator());
            let mut keys = keys(subject()).map_or(SmallVec::from_elem(ANY, 1), |(_, keys)| keys);
            keys.retain(|key| self.present.contains(key));
            if keys.is_empty() {
                continue;
            }
            is_filed = true;
            let reach = match tree {
                None => Reach::Everywhere,
                Some(tree) if selector.is_slotted() => Reach::Slotted(tree),
                Some(tree) if selector.is_part() => Reach::Parts(tree),
                Some(tree) if subject().any(Component::is_host) => Reach::Host(tree),
                Some(tree) => Reach::Inside(tree),
            };
            let found = Match { pseudo, specificity: selector.specificity(), block };
            let buckets = self.entries.entry(reach).or_default();
            for key in keys {
                let ancestors = AncestorHashes::new(selector, quirks_mode(dom));
                buckets.entry(key).or_default().push(Entry { selector: selector.clone(), offset, ancestors, found });
            }
        }
        is_filed
    }

    /// Matches every element but those inside an `svg`, which is laid out as one image.
    /// Also gives the first block whose selector took more than [`MAX_STEPS`].
    pub fn match_all(&self, dom: &Dom, states: &States) -> (Matches, Option<BlockId>) {
        let (steps_left, mut abandoned) = (Cell::new(0), None);
        let mut matches = vec![Vec::new(); dom.node_count()];
        let (mut filter, mut caches) = (Box::new(BloomFilter::new()), SelectorCaches::default());
        // The hashes in the filter, and for each node to visit how many of them are its ancestors'.
        let mut hashes = Vec::new();
        let mut stack = vec![(dom.root(), 0)];
        while let Some((node, inherited)) = stack.pop() {
            let Some(mut element) = Candidate::new(dom, states, node) else { continue };
            element.steps_left = Some(&steps_left);
            hashes.drain(inherited..).for_each(|hash| filter.remove_hash(hash));
            hashes.extend(element.hashes());
            let (found, mut context) = (&mut matches[node.index()], context(dom, Some(&filter), &mut caches));
            for (reach, tree) in reaches(dom, node) {
                let Some(buckets) = self.entries.get(&reach) else { continue };
                context.current_host = dom.host(tree).and_then(|host| Some(element.other(host)?.opaque()));
                let filtered = matches!(reach, Reach::Everywhere | Reach::Inside(_));
                for entry in hashes[inherited..].iter().chain(&[ANY]).filter_map(|key| buckets.get(key)).flatten() {
                    let ancestors = filtered.then_some(&entry.ancestors);
                    steps_left.set(if abandoned.is_none() { MAX_STEPS } else { FEW_STEPS });
                    if selectors::matching::matches_selector(
                        &entry.selector,
                        entry.offset,
                        ancestors,
                        element,
                        &mut context,
                    ) {
                        found.push(entry.found);
                    }
                    if steps_left.get() == 0 {
                        abandoned.get_or_insert(entry.found.block);
                    }
                }
            }
            found.sort_unstable();
            found.dedup();
            hashes[inherited..].iter().for_each(|&hash| filter.insert_hash(hash));
            if dom.element(node).is_some_and(|element| !element.is_svg()) {
                let shadow = dom.shadow_root(node).map_or(&[][..], |root| dom.children(root));
                stack.extend(dom.children(node).iter().chain(shadow).rev().map(|&child| (child, hashes.len())));
            }
        }
        (matches, abandoned)
    }
}

/// The kinds of rule that can reach a node, each with the tree that those rules are in.
fn reaches(dom: &Dom, node: NodeId) -> impl Iterator<Item = (Reach, NodeId)> {
    let tree = dom.tree(node);
    let slots = std::iter::successors(dom.assigned_slot(node), |&slot| dom.assigned_slot(slot));
    [(Reach::Everywhere, tree), (Reach::Inside(tree), tree)]
        .into_iter()
        .chain(dom.shadow_root(node).map(|root| (Reach::Host(root), root)))
        .chain(dom.host(node).map(|host| (Reach::Parts(dom.tree(host)), dom.tree(host))))
        .chain(slots.map(|slot| (Reach::Slotted(dom.tree(slot)), dom.tree(slot))))
}

/// The selector's pseudo-element and where the rest starts; `None` if it styles nothing that has a style here.
fn split_pseudo(selector: &Selector<Html>) -> Option<(Option<Pseudo>, usize)> {
    if !selector.has_pseudo_element() {
        return Some((None, 0));
    }
    match selector.iter_raw_match_order().as_slice() {
        [Component::PseudoElement(pseudo), Component::Combinator(Combinator::PseudoElement), ..] => {
            Some((Some(pseudo.0?), 2))
        }
        _ => None,
    }
}

/// Names of which a compound selector's subject must have one, and how selective they are.
fn keys<'a>(compound: impl Iterator<Item = &'a Component<Html>>) -> Option<(u8, SmallVec<[u32; 2]>)> {
    let one = |rank, name: &str| Some((rank, SmallVec::from_elem(name_hash(name) & BLOOM_HASH_MASK, 1)));
    let of_component = |component: &Component<Html>| match component {
        Component::ID(name) => one(4, &name.0),
        Component::Class(name) => one(3, &name.0),
        Component::LocalName(name) => one(2, &name.name.0),
        Component::AttributeInNoNamespace { local_name, .. }
        | Component::AttributeInNoNamespaceExists { local_name, .. } => one(1, &local_name.0),
        Component::Root => one(2, "html"),
        Component::Is(list) | Component::Where(list) if list.len() <= 32 => {
            let each: Option<Vec<_>> = list.slice().iter().map(|selector| keys(selector.iter())).collect();
            let mut all: SmallVec<[u32; 2]> = each?.into_iter().flat_map(|(_, keys)| keys).collect();
            all.sort_unstable();
            all.dedup();
            Some((0, all))
        }
        _ => None,
    };
    compound.filter_map(of_component).max_by_key(|(rank, _)| *rank)
}
