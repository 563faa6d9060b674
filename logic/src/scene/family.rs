//! The sets of boxes among which a tuple of siblings can be found, so that the rest of the page is never paired up.

use boxproof_layout::style::NodeId;
use boxproof_layout::{BoxId, Child};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::samples::visit_lines;
use super::{Extent, Group, Instance, List, Scene, Stage};
use crate::language::filter::{FilterId, Kinship, KinshipId};
use crate::language::formula::Kinds;

/// Where the fragments of one box are: each by itself, or in the lines of a block.
#[derive(Clone, Copy)]
pub enum Whereabouts<'t> {
    At(&'t Instance<'t>),
    InLinesOf(&'t Instance<'t>),
}

pub type Directory<'t> = FxHashMap<BoxId, SmallVec<[Whereabouts<'t>; 2]>>;

impl Stage<'_> {
    fn families(&self, id: KinshipId) -> &[Vec<BoxId>] {
        self.families[id.0].get_or_init(|| {
            let (Kinship { filters, adjacent }, dom) = (&self.program.filters.kinships[id.0], &self.document.dom);
            let may_pass = |id, filter| Kinds::EACH.iter().any(|&kind| self.passed(id, kind).may_hold(filter));
            let mut boxes = FxHashMap::<NodeId, Vec<BoxId>>::default();
            for id in self.tree.ids().filter(|&id| filters.iter().any(|&filter| may_pass(id, filter))) {
                self.tree[id].own_element().into_iter().for_each(|element| boxes.entry(element).or_default().push(id));
            }
            let mut parents: Vec<_> = boxes.keys().filter_map(|&element| dom.flat_parent(element)).collect();
            parents.sort_unstable();
            parents.dedup();
            let mut families = Vec::new();
            for parent in parents {
                let children: Vec<_> =
                    dom.flat_children(parent).iter().filter(|&&it| dom.element(it).is_some()).collect();
                let reach = if *adjacent { filters.len().min(children.len()) } else { children.len() };
                for elements in children.windows(reach.max(2)) {
                    let family = || elements.iter().filter_map(|&element| boxes.get(element)).flatten().copied();
                    if family().count() > 1 && filters.iter().all(|&filter| family().any(|id| may_pass(id, filter))) {
                        families.push(family().collect());
                    }
                }
            }
            families
        })
    }
}

impl<'t> Scene<'_, 't> {
    /// Groups such that the boxes of any tuple with this kinship are all in one.
    pub fn families(&self, kinship: KinshipId) -> Vec<Group<'t>> {
        let (filters, mut groups) = (&self.stage.program.filters.kinships[kinship.0].filters, Vec::new());
        let is_wanted = |instance: &Instance| filters.iter().any(|&filter| self.passes(instance.fragment(), filter));
        let reaches_lines = |block| {
            let content = Group { owner: block, extent: Extent::Content };
            filters.iter().any(|&filter| self.has(content, super::Selection { filter, sound: false }))
        };
        for family in self.stage.families(kinship) {
            let (mut boxes, mut paragraphs) = (Vec::new(), Vec::new());
            for &place in family.iter().filter_map(|id| self.directory().get(id)).flatten() {
                match place {
                    Whereabouts::At(instance) => boxes.extend(is_wanted(instance).then_some(instance)),
                    Whereabouts::InLinesOf(block) if paragraphs.last() == Some(&block) => {}
                    Whereabouts::InLinesOf(block) => paragraphs.extend(reaches_lines(block).then_some(block)),
                }
            }
            let mut add = |lists: &mut dyn Iterator<Item = (&'t Instance<'t>, List)>| {
                let mut all = boxes.clone();
                lists.for_each(|(block, list)| self.gather(block, list, family, filters, &mut all));
                groups.extend((all.len() > 1).then(|| self.listed(self.bump.alloc_slice_copy(&all))));
            };
            match paragraphs[..] {
                // Pieces of two breakings never exist together.
                [only] => only.alternatives().for_each(|list| add(&mut std::iter::once((only, list)))),
                _ => add(&mut paragraphs.iter().flat_map(|&block| block.alternatives().map(move |list| (block, list)))),
            }
        }
        groups
    }

    /// Adds the boxes of a family that are at or in one list of lines, or of what is in a line.
    fn gather(
        &self,
        owner: &'t Instance<'t>,
        list: List,
        family: &[BoxId],
        filters: &[FilterId],
        all: &mut Vec<&'t Instance<'t>>,
    ) {
        let is_member = |child: &Child| {
            family.contains(&child.fragment.source) && filters.iter().any(|&it| self.passes(child.fragment, it))
        };
        // Most lines hold none of them, and need no instances.
        for (child, index) in owner.children(list).iter().zip(0..) {
            let mut holds_member = false;
            visit_lines(std::slice::from_ref(child), &mut |inner| holds_member |= is_member(inner));
            if holds_member {
                let instance = self.child(owner, list, index);
                all.extend(is_member(child).then_some(instance));
                instance.alternatives().for_each(|list| self.gather(instance, list, family, filters, all));
            }
        }
    }

    fn directory(&self) -> &Directory<'t> {
        self.directory.get_or_init(|| {
            let (mut directory, mut pending) = (Directory::default(), vec![self.root]);
            directory.reserve(self.stage.tree.box_count() / 2);
            let mut note = |id: BoxId, place| {
                if self.stage.tree[id].own_element().is_some() {
                    directory.entry(id).or_default().push(place);
                }
            };
            while let Some(owner) = pending.pop() {
                note(owner.fragment().source, Whereabouts::At(owner));
                pending.extend(self.children(owner, List::Hoisted));
                match self.samples(owner) {
                    Some(samples) => {
                        samples.iter().for_each(|it| note(it.child.fragment.source, Whereabouts::InLinesOf(owner)))
                    }
                    None => pending.extend(owner.alternatives().flat_map(|list| self.children(owner, list))),
                }
            }
            directory
        })
    }
}
