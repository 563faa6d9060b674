//! Summarizes the selected boxes of a [`Group`], from the leaves up, in the coordinates of the group's owner.

use std::cell::{Cell, OnceCell};

use boxproof_layout::{Child, Fragment, Offset};
use boxproof_solver::Cond;
use smallvec::SmallVec;

use super::group::SHORT_RUN;
use super::presence::Presence;
use super::{Extent, Group, Instance, List, Sample, Scene, Selection, Span, hull, summaries};
use crate::language::formula::Kinds;
use crate::paint::{ContrastRange, Contrasts};

/// What has been worked out about one group.
#[derive(Default)]
pub struct Summaries<'t> {
    pub(super) presence: OnceCell<Presence>,
    pub(super) censuses: Folded<'t, summaries::Count, summaries::Census>,
    pub(super) spans: Folded<'t, summaries::Range, Span<'t>>,
    pub(super) hulls: Folded<'t, hull::Around, hull::Hull<'t>>,
    pub contrasts: Folded<'t, Contrasts, ContrastRange>,
}

/// The summaries of one kind, as a list. A group has few.
pub type Folded<'t, F, V> = Cell<Option<&'t Link<'t, F, V>>>;

pub struct Link<'t, F, V> {
    key: (F, Selection),
    value: Option<V>,
    next: Option<&'t Link<'t, F, V>>,
}

/// One kind of summary.
pub trait Fold<'t>: Copy + Eq + 't {
    type Value: Copy + 't;

    fn known<'s>(summaries: &'s Summaries<'t>) -> &'s Folded<'t, Self, Self::Value>;

    /// A kind of summary that is the same for this group, and is likelier to be known already.
    fn plainest(self, _: &Scene<'_, 't>, _: Group<'t>) -> Self {
        self
    }

    /// The summary of one box, from its own corner.
    fn own(self, scene: &Scene<'_, 't>, instance: &'t Instance<'t>) -> Self::Value;

    /// The summary of the lines of a block, which have these [samples](Scene::samples).
    fn lines(
        self,
        scene: &Scene<'_, 't>,
        block: &'t Instance<'t>,
        samples: &[Sample<'t>],
        selection: Selection,
    ) -> Option<Self::Value>;

    /// A quicker way than joining its parts to the summary of all that is in a block with samples, if there is one.
    fn in_paragraph(self, _: &Scene<'_, 't>, _: &'t Instance<'t>, _: Selection) -> Option<Self::Value> {
        None
    }

    /// Likewise for all the children in a list, with everything in them.
    fn of_list(self, _: &Scene<'_, 't>, _: &'t Instance<'t>, _: List, _: Selection) -> Option<Self::Value> {
        None
    }

    /// Likewise for some lines of one breaking, or some boxes in a line, without making instances of them.
    fn in_lines(self, _: &Scene<'_, 't>, _: &'t Instance<'t>, _: &'t [Child<'t>], _: Selection) -> Option<Self::Value> {
        None
    }

    /// The summary of two sets that exist together.
    fn join(self, a: Self::Value, b: Self::Value) -> Self::Value;

    /// The summary of sets of which one exists.
    fn choose(self, _: &Scene<'_, 't>, cases: &[(Cond<'t>, Option<Self::Value>)]) -> Option<Self::Value> {
        cases.iter().filter_map(|case| case.1).reduce(|a, b| self.join(a, b))
    }

    fn translated(self, value: Self::Value, _: impl FnOnce() -> Offset<'t>) -> Self::Value {
        value
    }

    /// The summary of what is in a sound block, as seen from outside it.
    fn enclose(self, _: &Scene<'_, 't>, _: &Fragment<'t>, inside: Self::Value) -> Option<Self::Value> {
        Some(inside)
    }
}

impl<'t> Scene<'_, 't> {
    /// The summary of the selected boxes, if there are any.
    #[inline(always)]
    pub fn fold<F: Fold<'t>>(&self, fold: F, group: Group<'t>, selection: Selection) -> Option<F::Value> {
        if !self.has(group, selection) {
            return None;
        }
        match self.summaries(group) {
            Some(known) => self.recall(F::known(known), fold.plainest(self, group), group, selection),
            None => self.compute(fold, group, selection),
        }
    }

    fn recall<F: Fold<'t>>(
        &self,
        known: &Folded<'t, F, F::Value>,
        fold: F,
        group: Group<'t>,
        selection: Selection,
    ) -> Option<F::Value> {
        let mut links = std::iter::successors(known.get(), |link| link.next);
        if let Some(link) = links.find(|link| link.key == (fold, selection)) {
            return link.value;
        }
        let value = self.compute(fold, group, selection);
        known.set(Some(self.bump.alloc(Link { key: (fold, selection), value, next: known.get() })));
        value
    }

    fn compute<F: Fold<'t>>(&self, fold: F, group: Group<'t>, selection: Selection) -> Option<F::Value> {
        let (owner, mut all) = (group.owner, None);
        match group.extent {
            Extent::Own => all = Some(fold.own(self, owner)),
            Extent::Tree => {
                all = self.fold_inside(fold, owner, selection);
                if self.has(Group::own(owner), selection) {
                    add(fold, &mut all, fold.own(self, owner));
                }
            }
            Extent::Pieces(sample) => all = fold.lines(self, owner, std::slice::from_ref(sample), selection),
            Extent::Content if let Some(samples) = self.samples(owner) => {
                all = fold.lines(self, owner, samples, selection)
            }
            Extent::Content => {
                let cases = owner.fragment().content.iter().zip(self.split(group, false));
                let cases: SmallVec<[_; 1]> =
                    cases.map(|(case, part)| (case.when, self.fold(fold, part, selection))).collect();
                all = if let [(_, only)] = *cases { only } else { fold.choose(self, &cases) };
            }
            Extent::Run(list, start, end)
                if self.is_in_lines(group)
                    && let children = &owner.children(list)[start as usize..end as usize]
                    && let Some(value) = fold.in_lines(self, owner, children, selection) =>
            {
                all = Some(value)
            }
            Extent::Run(list, start, end) if end - start <= SHORT_RUN => {
                self.add_trees(fold, &mut all, &self.children(owner, list)[start as usize..end as usize], selection);
            }
            Extent::Run(list, 0, end)
                if end as usize == owner.children(list).len()
                    && let Some(whole) = fold.of_list(self, owner, list, selection) =>
            {
                all = Some(whole)
            }
            // The halves of a long run are runs, and those of a list are listed boxes or one box.
            Extent::Run(..) | Extent::Listed(_) => {
                for part in self.split(group, false) {
                    let Some(value) = self.fold(fold, part, selection) else { continue };
                    add(
                        fold,
                        &mut all,
                        if part.owner == owner { value } else { fold.translated(value, || part.owner.origin()) },
                    );
                }
            }
        }
        all
    }

    /// The summary of what is in a box, as it is seen from outside.
    fn fold_inside<F: Fold<'t>>(&self, fold: F, owner: &'t Instance<'t>, selection: Selection) -> Option<F::Value> {
        let (content, hoisted, mut inside) = (Group { owner, extent: Extent::Content }, self.hoisted_of(owner), None);
        let (has_content, hoisted) = (self.has(content, selection), hoisted.filter(|&it| self.has(it, selection)));
        if !has_content && hoisted.is_none() {
            return None;
        }
        let is_paragraph = self.samples(owner).is_some();
        if is_paragraph {
            inside = fold.in_paragraph(self, owner, selection);
        }
        if inside.is_none() {
            match owner.fragment().content {
                [only] if !is_paragraph && only.children.len() <= SHORT_RUN as usize => {
                    self.add_trees(fold, &mut inside, self.children(owner, List::Alternative(0)), selection);
                }
                _ => inside = self.fold(fold, content, selection),
            }
            if let Some(value) = hoisted.and_then(|hoisted| self.fold(fold, hoisted, selection)) {
                add(fold, &mut inside, value);
            }
        }
        if owner.kind() == Kinds::BLOCK && owner.doubt.is_none() {
            fold.enclose(self, owner.fragment(), inside?)
        } else {
            inside
        }
    }

    #[inline]
    fn add_trees<F: Fold<'t>>(
        &self,
        fold: F,
        all: &mut Option<F::Value>,
        children: &'t [Instance<'t>],
        selection: Selection,
    ) {
        for child in children {
            if let Some(value) = self.fold(fold, Group::tree(child), selection) {
                add(fold, all, fold.translated(value, || child.child.offset));
            }
        }
    }
}

#[inline]
fn add<'t, F: Fold<'t>>(fold: F, all: &mut Option<F::Value>, value: F::Value) {
    match all {
        Some(so_far) => *so_far = fold.join(*so_far, value),
        None => *all = Some(value),
    }
}
