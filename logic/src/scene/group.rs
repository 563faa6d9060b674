//! Sets of boxes that follow the tree, and how they split. Siblings split in halves, so a long list is a shallow tree.

use std::ops::Range;

use boxproof_layout::Fragment;
use boxproof_solver::Cond;

use super::fold::Summaries;
use super::{Instance, List, Sample, Scene};

/// Which boxes at or below one box.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent<'t> {
    /// The box alone.
    Own,
    /// The box and everything in it.
    Tree,
    /// Everything in all of its alternatives.
    Content,
    /// The children of one list from the first index up to the second, with everything in them.
    Run(List, u32, u32),
    /// The boxes in all of its alternatives that a sample stands for.
    Pieces(&'t Sample<'t>),
    /// These boxes alone, wherever they are. Their owner is the window.
    Listed(&'t [&'t Instance<'t>]),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Group<'t> {
    pub owner: &'t Instance<'t>,
    pub extent: Extent<'t>,
}

/// A run of no more children than this is summarized in one go, and not from its halves.
pub const SHORT_RUN: u32 = 8;

impl<'t> Group<'t> {
    pub fn own(owner: &'t Instance<'t>) -> Group<'t> {
        Group { owner, extent: Extent::Own }
    }

    pub fn tree(owner: &'t Instance<'t>) -> Group<'t> {
        let is_leaf = owner.fragment().content.is_empty() && owner.fragment().hoisted.is_empty();
        Group { owner, extent: if is_leaf { Extent::Own } else { Extent::Tree } }
    }

    pub(super) fn list(owner: &'t Instance<'t>, list: List) -> Group<'t> {
        Group { owner, extent: Extent::Run(list, 0, owner.children(list).len() as u32) }
    }

    pub fn single(self) -> Option<&'t Instance<'t>> {
        matches!(self.extent, Extent::Own).then_some(self.owner)
    }

    /// The children of a list that it is, with everything in them, if it is such a group.
    pub fn as_run(self) -> Option<(&'t Instance<'t>, List, Range<u32>)> {
        let Instance { container, list, index, .. } = *self.owner;
        match self.extent {
            Extent::Run(list, start, end) => Some((self.owner, list, start..end)),
            _ if self == Group::tree(self.owner) => Some((container?, list, index..index + 1)),
            _ => None,
        }
    }

    /// A group that follows the tree and holds this one.
    pub fn widened(self) -> Group<'t> {
        match self.extent {
            Extent::Listed(_) => Group::tree(self.owner),
            Extent::Pieces(_) => Group { extent: Extent::Content, ..self },
            _ => self,
        }
    }

    /// Where the boxes of a listed group are kept, and how many they are.
    pub(super) fn address(self) -> Option<(usize, usize)> {
        if let Extent::Listed(boxes) = self.extent { Some((boxes.as_ptr().addr(), boxes.len())) } else { None }
    }

    /// A box that has the source and the kind of all of them, if there is one.
    pub fn sample(self) -> Option<&'t Fragment<'t>> {
        if let Extent::Pieces(sample) = self.extent { Some(sample.child.fragment) } else { None }
    }

    /// Where its boxes can exist.
    pub fn guard(self) -> Cond<'t> {
        if let Extent::Run(list, ..) = self.extent { self.owner.guard_of(list) } else { self.owner.guard }
    }

    /// Whether no two of its [parts](Scene::split) exist together.
    pub fn has_exclusive_parts(self) -> bool {
        matches!(self.extent, Extent::Content)
    }

    /// False only if no box is in both.
    pub fn intersects(self, other: Group<'t>) -> bool {
        let (high, low) = if self.owner.depth <= other.owner.depth { (self, other) } else { (other, self) };
        let (high, low) = (high.widened(), low.widened());
        let extent = match low.owner.containers().find(|above| above.depth == high.owner.depth + 1) {
            None if high.owner == low.owner => low.extent,
            Some(child) if child.container == Some(high.owner) => Extent::Run(child.list, child.index, child.index + 1),
            _ => return false,
        };
        match (high.extent, extent) {
            (Extent::Tree, _) | (_, Extent::Tree) => true,
            (Extent::Run(list, start, end), Extent::Run(other, from, to)) => list == other && start < to && from < end,
            (Extent::Content, Extent::Run(list, ..)) | (Extent::Run(list, ..), Extent::Content) => {
                list != List::Hoisted
            }
            (a, b) => a == b,
        }
    }
}

impl<'t> Scene<'_, 't> {
    pub fn listed(&self, boxes: &'t [&'t Instance<'t>]) -> Group<'t> {
        if let [only] = boxes { Group::own(only) } else { Group { owner: self.root, extent: Extent::Listed(boxes) } }
    }

    #[inline]
    pub(super) fn hoisted_of(&self, owner: &'t Instance<'t>) -> Option<Group<'t>> {
        (!owner.fragment().hoisted.is_empty()).then(|| Group::list(owner, List::Hoisted))
    }

    /// What is in the alternatives of a box, with no steps that would only lead to the same boxes. It is never one box.
    fn content_of(&self, owner: &'t Instance<'t>) -> Group<'t> {
        match owner.fragment().content {
            [only] if self.samples(owner).is_none() => match only.children {
                [child] if !child.fragment.content.is_empty() => {
                    Group::tree(self.child(owner, List::Alternative(0), 0))
                }
                _ => Group::list(owner, List::Alternative(0)),
            },
            _ => Group { owner, extent: Extent::Content },
        }
    }

    /// Smaller groups that together are this one, an outer box before what is in it. Some may be empty.
    /// A run falls into its children if `finely`, and otherwise into halves.
    pub fn split(&self, group: Group<'t>, finely: bool) -> impl Iterator<Item = Group<'t>> + Clone {
        let (owner, fragment) = (group.owner, group.owner.fragment());
        let count = match group.extent {
            Extent::Own | Extent::Pieces(_) => 1,
            Extent::Tree => 2 + u32::from(!fragment.hoisted.is_empty()),
            Extent::Content => fragment.content.len() as u32,
            Extent::Run(_, start, end) if finely || end - start < 2 => end - start,
            Extent::Run(..) | Extent::Listed(_) => 2,
        };
        (0..count).map(move |index| match group.extent {
            Extent::Own | Extent::Pieces(_) => group,
            Extent::Tree if index == 0 => Group::own(owner),
            Extent::Tree if index == 1 => self.content_of(owner),
            Extent::Tree => Group::list(owner, List::Hoisted),
            Extent::Content => Group::list(owner, List::Alternative(index)),
            Extent::Run(list, start, end) if count == end - start => {
                Group::tree(self.child(owner, list, start + index))
            }
            Extent::Run(list, start, end) => match [start, start.midpoint(end), end][index as usize..] {
                [start, end, ..] if end - start > 1 => Group { owner, extent: Extent::Run(list, start, end) },
                ref only => Group::tree(self.child(owner, list, only[0])),
            },
            Extent::Listed(boxes) => {
                let (first, second) = boxes.split_at(boxes.len() / 2);
                self.listed(if index == 0 { first } else { second })
            }
        })
    }

    /// Where the summaries of a group are kept, unless they are cheap to work out again.
    #[inline(always)]
    pub(super) fn summaries(&self, group: Group<'t>) -> Option<&'t Summaries<'t>> {
        let owner = group.owner;
        match group.extent {
            Extent::Own | Extent::Pieces(_) => None,
            Extent::Listed(_) => {
                Some(super::remembered(&self.listed, group.address()?, || &*self.bump.alloc(Summaries::default())))
            }
            _ if self.is_in_lines(group) => None,
            Extent::Tree => Some(&owner.tree),
            Extent::Content => Some(&owner.content),
            Extent::Run(_, start, end) if end - start < 2 => None,
            // Each run that halving gives has a middle of its own.
            Extent::Run(list, start, end) => {
                let (run, summaries) = &self.runs(owner, list)[start.midpoint(end) as usize];
                (*run.get_or_init(|| (start, end)) == (start, end)).then_some(summaries)
            }
        }
    }
}
