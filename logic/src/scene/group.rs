//! Sets of boxes that follow the tree, and how they split. Siblings split in halves, so a long list is a shallow tree.

use boxproof_solver::Cond;
use smallvec::{SmallVec, smallvec};

use super::instance::kind_of;
use super::{Instance, List, Scene};
use crate::language::formula::Kinds;

/// Which boxes at or below one box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The box alone.
    Own,
    /// The box and everything in it.
    Tree,
    /// Everything in all of its alternatives.
    Content,
    /// The children of one list from the first index up to the second, with everything in them.
    Run(List, u32, u32),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Group<'t> {
    pub owner: &'t Instance<'t>,
    pub extent: Extent,
}

impl<'t> Group<'t> {
    pub fn own(owner: &'t Instance<'t>) -> Group<'t> {
        Group { owner, extent: Extent::Own }
    }

    pub fn tree(owner: &'t Instance<'t>) -> Group<'t> {
        let is_leaf = owner.fragment().content.is_empty() && owner.fragment().hoisted.is_empty();
        Group { owner, extent: if is_leaf { Extent::Own } else { Extent::Tree } }
    }

    fn list(owner: &'t Instance<'t>, list: List) -> Group<'t> {
        Group { owner, extent: Extent::Run(list, 0, owner.children(list).len() as u32) }
    }

    pub fn single(self) -> Option<&'t Instance<'t>> {
        (self.extent == Extent::Own).then_some(self.owner)
    }

    /// Where its boxes can exist.
    pub fn guard(self) -> Cond<'t> {
        if let Extent::Run(list, ..) = self.extent { self.owner.guard_of(list) } else { self.owner.guard }
    }

    /// Whether no two of its [parts](Scene::split) exist together.
    pub fn has_exclusive_parts(self) -> bool {
        self.extent == Extent::Content
    }

    /// Whether some box is in both.
    pub fn intersects(self, other: Group<'t>) -> bool {
        let (high, low) = if self.owner.depth <= other.owner.depth { (self, other) } else { (other, self) };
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
    /// Like [`Scene::split`], but lines and what is in them go one by one, which is cheaper unless they are paired.
    pub fn split_finely(&self, group: Group<'t>) -> SmallVec<[Group<'t>; 3]> {
        match group.extent {
            Extent::Run(list, start, end)
                if end - start > 2 && kind_of(group.owner.children(list)[start as usize].fragment) != Kinds::BLOCK =>
            {
                (start..end).map(|index| Group { extent: Extent::Run(list, index, index + 1), ..group }).collect()
            }
            _ => self.split(group),
        }
    }

    /// Smaller groups that together are this one, an outer box before what is in it. Some may be empty.
    pub fn split(&self, group: Group<'t>) -> SmallVec<[Group<'t>; 3]> {
        let owner = group.owner;
        match group.extent {
            Extent::Own => smallvec![group],
            Extent::Tree => {
                smallvec![
                    Group::own(owner),
                    Group { owner, extent: Extent::Content },
                    Group::list(owner, List::Hoisted)
                ]
            }
            Extent::Content => owner.alternatives().map(|list| Group::list(owner, list)).collect(),
            Extent::Run(list, start, end) if end - start == 1 => smallvec![Group::tree(self.child(owner, list, start))],
            Extent::Run(list, start, end) => {
                let middle = start + (end - start) / 2;
                smallvec![
                    Group { owner, extent: Extent::Run(list, start, middle) },
                    Group { owner, extent: Extent::Run(list, middle, end) }
                ]
            }
        }
    }
}
