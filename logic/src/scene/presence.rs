//! Which filters select anything in a [`Group`]. One pass over a rendering answers that for all of them.

use boxproof_layout::Child;
use boxproof_solver::Var;

use super::group::SHORT_RUN;
use super::instance::kind_of;
use super::{Extent, Group, Instance, List, Scene};
use crate::language::filter::{FilterId, FilterSet};

/// Which boxes of a group count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selection {
    pub filter: FilterId,
    /// Whether those with unconstrained geometry are left out.
    pub sound: bool,
}

impl Selection {
    pub const ANY: Selection = Selection { filter: FilterId::ANY, sound: false };
}

/// What kinds of box are in a group.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    /// The filters that its boxes pass, apart from those in doubt; and the filters that those pass.
    sound: FilterSet,
    doubtful: FilterSet,
    /// Roughly how many boxes there are.
    pub size: u32,
    doubt: Option<Var>,
}

impl Presence {
    fn of(parts: impl Iterator<Item = Presence>) -> Presence {
        parts.fold(Presence::default(), Presence::join)
    }

    #[inline]
    fn join(self, other: Presence) -> Presence {
        Presence {
            sound: self.sound | other.sound,
            doubtful: self.doubtful | other.doubtful,
            size: self.size.saturating_add(other.size),
            doubt: self.doubt.or(other.doubt),
        }
    }

    /// A doubt about a selected box.
    pub fn doubt(self, selection: Selection) -> Option<Var> {
        self.doubt.filter(|_| !selection.sound && self.doubtful.may_hold(selection.filter))
    }
}

impl<'t> Scene<'_, 't> {
    /// False only if nothing is selected among the boxes that are present.
    #[inline(always)]
    pub fn selects(&self, presence: Presence, Selection { filter, sound }: Selection) -> bool {
        let has_doubtful = presence.doubtful.may_hold(filter);
        if has_doubtful && sound {
            self.met_doubt.set(true);
        }
        presence.sound.may_hold(filter) || (has_doubtful && !sound)
    }

    /// False only if nothing in the group is selected. For one box it is exact.
    #[inline(always)]
    pub fn has(&self, group: Group<'t>, selection: Selection) -> bool {
        self.selects(self.presence(group), selection)
            && group.single().is_none_or(|only| self.passes(only.fragment(), selection.filter))
    }

    #[inline(always)]
    pub fn presence(&self, group: Group<'t>) -> Presence {
        let owner = group.owner;
        match group.extent {
            Extent::Own => self.own_presence(owner.child, owner.doubt),
            Extent::Pieces(sample) => self.own_presence(sample.child, owner.doubt),
            Extent::Tree => self.tree_presence(owner),
            Extent::Content => self.content_presence(owner),
            _ => self.parts_presence(group),
        }
    }

    #[inline]
    fn tree_presence(&self, owner: &'t Instance<'t>) -> Presence {
        *owner.tree.presence.get_or_init(|| {
            let inside = self.content_presence(owner).join(self.list_presence(self.children(owner, List::Hoisted)));
            self.own_presence(owner.child, owner.doubt).join(inside)
        })
    }

    #[inline]
    fn content_presence(&self, owner: &'t Instance<'t>) -> Presence {
        *owner.content.presence.get_or_init(|| match self.samples(owner) {
            Some(samples) => Presence::of(samples.iter().map(|sample| self.own_presence(sample.child, owner.doubt))),
            None if owner.is_in_lines => {
                Presence::of(owner.alternatives().map(|list| self.presence_in_lines(owner.children(list), owner.doubt)))
            }
            None => Presence::of(owner.alternatives().map(|list| self.list_presence(self.children(owner, list)))),
        })
    }

    fn list_presence(&self, children: &'t [Instance<'t>]) -> Presence {
        Presence::of(children.iter().map(|child| self.tree_presence(child)))
    }

    fn parts_presence(&self, group: Group<'t>) -> Presence {
        let of_halves = || Presence::of(self.split(group, false).map(|part| self.presence(part)));
        match group.extent {
            Extent::Run(list, start, end) if self.is_in_lines(group) => {
                self.presence_in_lines(&group.owner.children(list)[start as usize..end as usize], group.owner.doubt)
            }
            Extent::Run(list, start, end) if end - start <= SHORT_RUN => {
                self.list_presence(&self.children(group.owner, list)[start as usize..end as usize])
            }
            _ => self.summaries(group).map_or_else(of_halves, |known| *known.presence.get_or_init(of_halves)),
        }
    }

    #[inline]
    fn own_presence(&self, child: &Child, doubt: Option<Var>) -> Presence {
        let passed = self.stage.passed(child.fragment.source, kind_of(child.fragment));
        let (sound, doubtful) =
            if doubt.is_some() { (FilterSet::default(), passed) } else { (passed, FilterSet::default()) };
        Presence { sound, doubtful, size: 1, doubt }
    }

    fn presence_in_lines(&self, children: &[Child], doubt: Option<Var>) -> Presence {
        children.iter().fold(Presence::default(), |all, child| {
            let inside = child.fragment.content.iter().map(|case| self.presence_in_lines(case.children, doubt));
            inside.fold(all.join(self.own_presence(child, doubt)), Presence::join)
        })
    }
}
