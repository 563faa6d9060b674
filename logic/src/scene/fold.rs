//! Summarizes the selected boxes of a [`Group`], from the leaves up, in the coordinates of the group's owner.

use std::cell::{Cell, OnceCell};

use boxproof_layout::{Fragment, Offset};
use boxproof_solver::Cond;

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
    #[inline]
    pub fn fold<F: Fold<'t>>(&self, fold: F, group: Group<'t>, selection: Selection) -> Option<F::Value> {
        if self.has(group, selection) { self.recall(fold.plainest(self, group), group, selection) } else { None }
    }

    fn recall<F: Fold<'t>>(&self, fold: F, group: Group<'t>, selection: Selection) -> Option<F::Value> {
        let Some(known) = self.summaries(group).map(F::known) else { return self.compute(fold, group, selection) };
        let mut links = std::iter::successors(known.get(), |link| link.next);
        if let Some(link) = links.find(|link| link.key == (fold, selection)) {
            return link.value;
        }
        let value = self.compute(fold, group, selection);
        known.set(Some(self.bump.alloc(Link { key: (fold, selection), value, next: known.get() })));
        value
    }

    fn compute<F: Fold<'t>>(&self, fold: F, group: Group<'t>, selection: Selection) -> Option<F::Value> {
        let owner = group.owner;
        let join = |a, b| match (a, b) {
            (Some(a), Some(b)) => Some(fold.join(a, b)),
            (only, None) | (None, only) => only,
        };
        let of_part = |part: Group<'t>| {
            let value = self.fold(fold, part, selection)?;
            Some(match group.extent {
                _ if part.owner == owner => value,
                Extent::Listed(_) => fold.translated(value, || part.owner.origin()),
                _ => fold.translated(value, || part.owner.child.offset),
            })
        };
        match group.extent {
            Extent::Own => Some(fold.own(self, owner)),
            Extent::Tree => {
                let content = Group { owner, extent: Extent::Content };
                let hoisted = self.hoisted_of(owner);
                let is_empty = || !std::iter::once(content).chain(hoisted).any(|part| self.has(part, selection));
                let quick =
                    self.samples(owner).filter(|_| !is_empty()).and_then(|_| fold.in_paragraph(self, owner, selection));
                let inside = quick.or_else(|| join(of_part(content), hoisted.and_then(of_part)));
                let encloses = owner.kind() == Kinds::BLOCK && owner.doubt.is_none();
                let inside =
                    if encloses { inside.and_then(|it| fold.enclose(self, owner.fragment(), it)) } else { inside };
                join(of_part(Group::own(owner)), inside)
            }
            Extent::Content if let Some(samples) = self.samples(owner) => fold.lines(self, owner, samples, selection),
            Extent::Pieces(sample) => fold.lines(self, owner, std::slice::from_ref(sample), selection),
            Extent::Content if owner.fragment().content.len() > 1 => {
                let cases = owner.fragment().content.iter().zip(self.split(group, false));
                fold.choose(self, &cases.map(|(case, part)| (case.when, of_part(part))).collect::<Vec<_>>())
            }
            Extent::Content => self.compute(fold, self.split(group, false).next()?, selection),
            Extent::Run(list, 0, end)
                if end > SHORT_RUN
                    && end as usize == owner.children(list).len()
                    && let Some(all) = fold.of_list(self, owner, list, selection) =>
            {
                Some(all)
            }
            Extent::Run(_, start, end) => self.split(group, end - start <= SHORT_RUN).map(of_part).fold(None, join),
            Extent::Listed(_) => self.split(group, false).map(of_part).fold(None, join),
        }
    }
}
