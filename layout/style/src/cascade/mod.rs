//! Matched blocks and the truth of each media query in, computed styles out.
//!
//! A style is a function of the parent's style and the blocks that apply, so it is computed once for
//! each such pair, across elements and across media cells.

mod adjust;
mod compute;
mod order;
mod precedent;
mod variables;

use crate::grammar::PageFacts;
use crate::media::{ContainerQueries, QueryTable, SizeCondition, is_true};
use crate::properties::Property;
use crate::selector::Matches;
use crate::sheet::{Block, BlockId, Origin, Registration};
use crate::values::{Content, Display, Name};
use crate::{ComputedStyle, Dom, Longhand, NodeId, Pseudo, Source};
use boxproof_text::Cache;
use compute::{Computed, Request};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// The computed styles of a page in one media cell.
#[derive(Clone, Debug)]
pub struct Styles {
    elements: Vec<Option<Arc<ComputedStyle>>>,
    pseudos: FxHashMap<(NodeId, Pseudo), Arc<ComputedStyle>>,
    /// The value of each of the document's queries.
    pub truth: Vec<bool>,
}

impl Styles {
    /// An element's style. There is none inside `display: none`, a closed `details` or an `svg`.
    pub fn get(&self, node: NodeId) -> Option<&Arc<ComputedStyle>> {
        self.elements[node.index()].as_ref()
    }

    /// A pseudo-element's style, if it is generated or styled.
    pub fn pseudo(&self, node: NodeId, pseudo: Pseudo) -> Option<&Arc<ComputedStyle>> {
        self.pseudos.get(&(node, pseudo))
    }

    /// Whether all is as in another cell.
    pub fn are_those_of(&self, other: &Styles) -> bool {
        self.differences(other).next().is_none() && self.has_pseudos_of(other)
    }

    pub(crate) fn set(&mut self, node: NodeId, style: Arc<ComputedStyle>) {
        self.elements[node.index()] = Some(style);
    }

    /// The elements whose own styles differ from those in another cell.
    pub(crate) fn differences(&self, other: &Styles) -> impl Iterator<Item = NodeId> {
        let pairs = self.elements.iter().zip(&other.elements).enumerate();
        pairs.filter(|(_, (a, b))| !are_equal(a.as_ref(), b.as_ref())).map(|(index, _)| NodeId::new(index))
    }

    /// Whether all pseudo-elements are as in another cell.
    pub(crate) fn has_pseudos_of(&self, other: &Styles) -> bool {
        self.pseudos.len() == other.pseudos.len()
            && self.pseudos.iter().all(|(key, style)| are_equal(Some(style), other.pseudos.get(key)))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, Option<Pseudo>, &mut Arc<ComputedStyle>)> {
        let elements = self.elements.iter_mut().enumerate();
        let elements = elements.filter_map(|(index, style)| Some((NodeId::new(index), None, style.as_mut()?)));
        elements.chain(self.pseudos.iter_mut().map(|(&(node, pseudo), style)| (node, Some(pseudo), style)))
    }
}

fn are_equal(a: Option<&Arc<ComputedStyle>>, b: Option<&Arc<ComputedStyle>>) -> bool {
    a.map(Arc::as_ptr) == b.map(Arc::as_ptr) || a == b
}

/// All that a style depends on but for the parent's.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Inputs {
    blocks: SmallVec<[BlockId; 12]>,
    pseudo: Option<Pseudo>,
    kind: adjust::Kind,
    /// Set if a value reads the element's attributes.
    element: Option<NodeId>,
}

/// How many earlier results for the same inputs are searched for an equal one.
const COMPARED_RESULTS: usize = 8;

pub(crate) struct Cascade {
    pub blocks: Vec<Block>,
    pub matches: Matches,
    pub layer_ranks: Vec<i32>,
    pub registrations: FxHashMap<Name, Registration>,
    pub page: PageFacts,
    pub memo: Memo,
    pub container_queries: ContainerQueries,
}

#[derive(Default)]
pub(crate) struct Memo {
    /// By the address of the parent, which the values keep alive. `None` if the result depends on the element.
    results: Cache<(usize, Inputs), Option<Arc<Computed>>>,
    distinct: Mutex<FxHashMap<Inputs, Vec<Arc<Computed>>>>,
    precedents: precedent::Precedents,
    /// Runs start at each end of the page in turn, so that two at once share the work rather than both do it.
    starts_at_end: AtomicBool,
}

impl Cascade {
    pub fn run(&self, dom: &Dom, truth: &[bool]) -> Styles {
        let mut styles =
            Styles { elements: vec![None; dom.node_count()], pseudos: FxHashMap::default(), truth: truth.to_vec() };
        let mut stack: Vec<(NodeId, Option<Arc<Computed>>)> = vec![(dom.root(), None)];
        let starts_at_end = self.memo.starts_at_end.fetch_not(Ordering::Relaxed);
        while let Some((node, parent)) = stack.pop() {
            let own = self.resolve(dom, node, parent.as_ref(), self.inputs(dom, node, None, &styles));
            styles.elements[node.index()] = Some(own.style.clone());
            if own.style.display == Display::None || dom.element(node).is_some_and(|element| element.is_svg()) {
                continue;
            }
            self.add_pseudos(dom, node, &own, &mut styles);
            let (children, first) = (dom.flat_children(node).iter(), stack.len());
            stack.extend(children.filter(|&&it| dom.element(it).is_some()).map(|&child| (child, Some(own.clone()))));
            if !starts_at_end {
                stack[first..].reverse();
            }
        }
        styles
    }

    fn add_pseudos(&self, dom: &Dom, node: NodeId, own: &Arc<Computed>, styles: &mut Styles) {
        let mut first_line = None;
        for matches in self.matches[node.index()].chunk_by(|a, b| a.pseudo == b.pseudo) {
            let Some(pseudo) = matches[0].pseudo else { continue };
            let generated = matches!(pseudo, Pseudo::Before | Pseudo::After);
            let possible = match pseudo {
                Pseudo::Before | Pseudo::After => matches.iter().any(|found| self.sets(found.block, Longhand::Content)),
                Pseudo::Marker => own.style.display == Display::ListItem,
                Pseudo::Placeholder => dom.is_text_control(node),
                Pseudo::FileSelectorButton => dom.is_input(node, "file"),
                Pseudo::DetailsContent => dom.is(node, "details"),
                Pseudo::FirstLine | Pseudo::FirstLetter | Pseudo::Scrollbar => true,
            };
            let inputs = possible.then(|| self.inputs(dom, node, Some(pseudo), styles));
            let Some(inputs) = inputs.filter(|inputs| !inputs.blocks.is_empty()) else { continue };
            let parent = first_line.as_ref().filter(|_| pseudo == Pseudo::FirstLetter).unwrap_or(own);
            let computed = self.resolve(dom, node, Some(parent), inputs);
            let style = &computed.style;
            if pseudo == Pseudo::DetailsContent || (generated && !is_generated(style)) {
                // There is no box to carry the doubt, so the element does.
                let doubts =
                    style.unsupported.iter().filter(|it| !generated || matches!(it.property, "content" | "display"));
                for doubt in doubts {
                    styles.elements[node.index()]
                        .iter_mut()
                        .for_each(|own| Arc::make_mut(own).unsupported.push(doubt.clone()));
                }
                continue;
            }
            styles.pseudos.insert((node, pseudo), style.clone());
            if pseudo == Pseudo::FirstLine {
                first_line = Some(computed);
            }
        }
    }

    /// Adds a query for each container query that reaches an element, on each element around it that some rule
    /// makes a container.
    pub fn add_container_queries(&mut self, dom: &Dom, queries: &mut QueryTable) {
        let mut found = ContainerQueries::default();
        let may_contain =
            |node: &NodeId| self.matches[node.index()].iter().any(|it| self.sets(it.block, Longhand::ContainerType));
        for node in dom.trees().into_iter().flat_map(|tree| dom.descendants(tree)) {
            for condition in self.matches[node.index()].iter().flat_map(|it| &self.block(it.block).containers) {
                outwards(dom, node).filter(may_contain).for_each(|container| found.add(condition, container, queries));
            }
        }
        self.container_queries = found;
    }

    fn sets(&self, block: BlockId, longhand: Longhand) -> bool {
        self.block(block).declarations().iter().any(|declaration| {
            matches!(&declaration.property, Property::Modelled { syntax, .. } if syntax.longhands.contains(&longhand))
        })
    }

    fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }

    fn inputs(&self, dom: &Dom, node: NodeId, pseudo: Option<Pseudo>, styles: &Styles) -> Inputs {
        let holds = |condition: &Arc<SizeCondition>| {
            let mut around = outwards(dom, node).skip(usize::from(pseudo.is_none()));
            let container = around.find(|&outer| styles.get(outer).is_some_and(|style| condition.selects(style)));
            container
                .and_then(|container| self.container_queries.get(condition, container))
                .is_some_and(|query| is_true(Some(query), &styles.truth))
        };
        let applies = |block: &Block| is_true(block.query, &styles.truth) && block.containers.iter().all(holds);
        let matches = self.matches[node.index()].iter().filter(|found| found.pseudo == pseudo);
        let blocks = matches.map(|found| found.block).filter(|&block| applies(self.block(block))).collect();
        let kind = if pseudo.is_none() { adjust::Kind::of(dom, node) } else { adjust::Kind::Ordinary };
        Inputs { blocks, pseudo, kind, element: None }
    }

    fn resolve(&self, dom: &Dom, node: NodeId, parent: Option<&Arc<Computed>>, inputs: Inputs) -> Arc<Computed> {
        let mut key = (parent.map_or(0, |parent| Arc::as_ptr(parent).addr()), inputs);
        loop {
            let compute = || {
                let request = Request {
                    cascade: self,
                    inputs: &key.1,
                    parent: parent.map(|it| &**it),
                    element: dom.element(node),
                };
                if let Some(computed) = self.memo.precedents.follow(request) {
                    return Some(self.share(&key.1, computed));
                }
                let (computed, derivation, used_attributes) = request.compute();
                let result = (!used_attributes || key.1.element.is_some()).then(|| self.share(&key.1, computed))?;
                if let Some(parent) = parent {
                    self.memo.precedents.add(&key.1, parent, &result, derivation);
                }
                Some(result)
            };
            match self.memo.results.get_or_make(&key, compute) {
                Some(computed) => return computed,
                None => key.1.element = Some(node),
            }
        }
    }

    /// Reuses an equal earlier result, so that what differs above an element need not differ below it.
    fn share(&self, inputs: &Inputs, mut computed: Computed) -> Arc<Computed> {
        let mut distinct = self.memo.distinct.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = distinct.entry(inputs.clone()).or_default();
        let latest = earlier.iter().rev().take(COMPARED_RESULTS);
        let mut is_shared = latest.clone().any(|known| Arc::ptr_eq(&known.style, &computed.style));
        for known in latest {
            if Arc::ptr_eq(&known.style, &computed.style) || (!is_shared && known.style == computed.style) {
                if known.hands_down_the_same(&computed) {
                    return known.clone();
                }
                (computed.style, is_shared) = (known.style.clone(), true);
            }
        }
        let computed = Arc::new(computed);
        earlier.push(computed.clone());
        computed
    }

    /// Whether some style so far has `hyphens: auto`.
    pub fn asks_for_hyphenation(&self) -> bool {
        let distinct = self.memo.distinct.lock().unwrap_or_else(PoisonError::into_inner);
        distinct.values().flatten().any(|computed| computed.style.hyphens == crate::Hyphens::Auto)
    }

    /// The declaration that gives a property its value, following inheritance.
    pub fn source(
        &self,
        dom: &Dom,
        styles: &Styles,
        node: NodeId,
        pseudo: Option<Pseudo>,
        longhand: Longhand,
    ) -> Option<Source> {
        let outwards = |&(node, pseudo): &(NodeId, Option<Pseudo>)| {
            Some((if pseudo.is_some() { node } else { dom.flat_parent(node)? }, None))
                .filter(|_| longhand.is_inherited())
        };
        std::iter::successors(Some((node, pseudo)), outwards).find_map(|(node, pseudo)| {
            let direction = pseudo.map_or(styles.get(node), |pseudo| styles.pseudo(node, pseudo))?.direction;
            let inputs = self.inputs(dom, node, pseudo, styles);
            let winner = self.winner(&inputs.blocks, order::Slot::of(longhand), direction, order::Level::TOP)?;
            let source = winner.block.source(winner.declaration);
            Some(if winner.block.sheet.origin == Origin::Hint {
                Source { line: dom.element(node)?.line, ..source }
            } else {
                source
            })
        })
    }
}

/// An element and those around it in the flat tree.
fn outwards(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |&node| dom.flat_parent(node))
}

fn is_generated(style: &ComputedStyle) -> bool {
    style.display != Display::None && matches!(style.content, Content::Items(_))
}
