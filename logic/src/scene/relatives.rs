//! Parents, children and siblings. They follow the box tree, so a hoisted box stands where its anchor is.

use std::rc::Rc;

use boxproof_layout::{BoxId, Child, Kind};
use boxproof_solver::{Cond, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{Extent, Group, Instance, List, Memo, Scene, Selection, remembered};
use crate::language::filter::FilterId;
use crate::language::formula::{Kinds, Relation};

/// What a box-valued expression stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Referent<'t> {
    Null,
    Box(&'t Instance<'t>),
    /// Whichever selected box of a group.
    Among(Group<'t>, Selection),
    /// A box or null, depending on something that layout does not model.
    Doubtful(Var),
}

/// Referents, each with the condition under which it is the one.
pub type Cases<'t> = SmallVec<[(Cond<'t>, Referent<'t>); 1]>;

/// The boxes that were hoisted into one container: the index of each, and its anchors.
type Hoisted<'t> = FxHashMap<BoxId, (u32, Vec<&'t Instance<'t>>)>;

pub type Hoisting<'t> = Memo<usize, Rc<Hoisted<'t>>>;

impl<'t> Scene<'_, 't> {
    pub fn relatives(&self, of: Referent<'t>, relation: Relation) -> Cases<'t> {
        let instance = match of {
            Referent::Box(instance) => instance,
            Referent::Among(group, selection) => return self.relatives_among(group, selection, relation),
            Referent::Null | Referent::Doubtful(_) => return always(of),
        };
        match (relation, instance.doubt) {
            (Relation::Line, _) if instance.kind() == Kinds::LINE => always(of),
            (Relation::Line, _) => {
                let above = self.relatives(of, Relation::Parent).into_iter();
                above.flat_map(|(when, parent)| guarded(when, self.relatives(parent, relation))).collect()
            }
            (Relation::ParentBlock, _) if self.has_left_its_block(instance) => {
                let places = self.places(instance).into_iter();
                places.map(|(when, place)| (when, block_above(place))).collect()
            }
            (Relation::ParentBlock, _) => always(block_above(instance)),
            (Relation::Parent, _) => {
                let container = |place: &Instance<'t>| parent_referent(place.container);
                self.places(instance).into_iter().map(|(when, place)| (when, container(place))).collect()
            }
            (_, Some(doubt)) if instance.doubtful_piece().is_some() => always(Referent::Doubtful(doubt)),
            (Relation::FirstChild | Relation::LastChild, _) if instance.fragment().content.is_empty() => {
                always(Referent::Null)
            }
            (Relation::FirstChild | Relation::LastChild, _) => {
                self.outermost(instance, relation == Relation::LastChild)
            }
            (Relation::Next | Relation::Previous, _) => {
                let places = self.places(instance).into_iter();
                places
                    .flat_map(|(when, place)| guarded(when, self.sibling(place, relation == Relation::Previous)))
                    .collect()
            }
        }
    }

    /// Only an absolute box is hoisted out of the block that it is in.
    fn has_left_its_block(&self, instance: &Instance) -> bool {
        instance.list == List::Hoisted && self.node(instance).is_absolute()
    }

    /// The first child of a box, or the last.
    fn outermost(&self, owner: &'t Instance<'t>, last: bool) -> Cases<'t> {
        let of_list = |list| {
            let mut flow =
                (0..owner.children(list).len()).filter(|&index| self.is_in_flow(&owner.children(list)[index]));
            guarded(
                owner.guard_of(list),
                self.entered(owner, list, if last { flow.next_back() } else { flow.next() }, last),
            )
        };
        owner.alternatives().flat_map(of_list).collect()
    }

    fn sibling(&self, place: &'t Instance<'t>, before: bool) -> Cases<'t> {
        let Some(owner) = place.container.filter(|_| place.list != List::Hoisted) else {
            return always(Referent::Null);
        };
        if let Some(doubt) = owner.doubtful_piece() {
            return always(Referent::Doubtful(doubt));
        }
        match self.neighbour(owner.children(place.list), place.index as usize, before) {
            None if owner.is_passage() => self.sibling(owner, before),
            index => self.entered(owner, place.list, index, before),
        }
    }

    /// The box at a place in a list, which for a passage is its first line or its `last`.
    fn entered(&self, owner: &'t Instance<'t>, list: List, index: Option<usize>, last: bool) -> Cases<'t> {
        match index.map(|index| self.child(owner, list, index as u32)) {
            Some(place) if place.is_passage() => self.outermost(place, last),
            place => always(place.map_or(Referent::Null, |place| self.resolved(place))),
        }
    }

    fn neighbour(&self, siblings: &[Child], index: usize, before: bool) -> Option<usize> {
        let in_flow = |&other: &usize| self.is_in_flow(&siblings[other]);
        if before { (0..index).rfind(in_flow) } else { (index + 1..siblings.len()).find(in_flow) }
    }

    fn is_in_flow(&self, child: &Child) -> bool {
        !matches!(child.fragment.kind, Kind::Block | Kind::Anchor)
            || self.stage.tree[child.fragment.source].is_in_flow()
    }

    /// The box at a place, which for an anchor is the hoisted box.
    fn resolved(&self, place: &'t Instance<'t>) -> Referent<'t> {
        if place.kind() != Kinds::NONE {
            return Referent::Box(place);
        }
        let mut containers = place.containers().filter(|above| !above.fragment().hoisted.is_empty());
        let found = containers.find_map(|above| Some((above, self.hoisted(above).get(&place.fragment().source)?.0)));
        found.map_or(Referent::Null, |(above, index)| Referent::Box(self.child(above, List::Hoisted, index)))
    }

    /// Where a box stands in the box tree: at its anchors, if it has any.
    fn places(&self, instance: &'t Instance<'t>) -> SmallVec<[(Cond<'t>, &'t Instance<'t>); 1]> {
        let hoisted = instance.container.filter(|_| instance.list == List::Hoisted).map(|it| self.hoisted(it));
        match hoisted.as_ref().map(|hoisted| &hoisted[&instance.fragment().source].1) {
            Some(anchors) if !anchors.is_empty() => anchors.iter().map(|&anchor| (anchor.guard, anchor)).collect(),
            _ => smallvec![(Cond::TRUE, instance)],
        }
    }

    fn hoisted(&self, container: &'t Instance<'t>) -> Rc<Hoisted<'t>> {
        remembered(&self.hoisting, container.address(), || {
            let sources = container.fragment().hoisted.iter().map(|child| child.fragment.source);
            let mut hoisted: Hoisted = sources.zip(0..).map(|(source, index)| (source, (index, Vec::new()))).collect();
            let elements = hoisted.keys().flat_map(|&source| self.elements_around(self.stage.tree[source].element));
            let around: FxHashSet<_> = elements.collect();
            let may_hold_anchor =
                |id: BoxId| self.stage.tree[id].own_element().is_none_or(|element| around.contains(&element));
            let mut pending = vec![container];
            while let Some(owner) = pending.pop() {
                for list in owner.alternatives().chain([List::Hoisted]) {
                    for (child, index) in owner.children(list).iter().zip(0..) {
                        match (child.fragment.kind, hoisted.get_mut(&child.fragment.source)) {
                            (Kind::Anchor, Some((_, anchors))) => anchors.push(self.child(owner, list, index)),
                            (Kind::Anchor | Kind::Text(_), _) => {}
                            (Kind::Block, _) if !may_hold_anchor(child.fragment.source) => {}
                            _ => pending.push(self.child(owner, list, index)),
                        }
                    }
                }
            }
            Rc::new(hoisted)
        })
    }

    /// Where the relatives of a group's boxes can be. These cases may overlap.
    fn relatives_among(&self, group: Group<'t>, selection: Selection, relation: Relation) -> Cases<'t> {
        if let (Relation::ParentBlock, Extent::Listed(boxes)) = (relation, group.extent)
            && boxes.iter().all(|it| it.container == boxes[0].container && !self.has_left_its_block(it))
        {
            return always(block_above(boxes[0]));
        }
        let doubt = self.presence(group).doubt(selection);
        let group = group.widened();
        let (owner, kinds) = (group.owner, self.stage.program.filters[selection.filter].kinds);
        let among = |group, filter| (Cond::TRUE, Referent::Among(group, Selection { filter, ..selection }));
        // Groups in a line or of hoisted boxes have anchors that lead out of them, but not out of their block.
        let top = if group.extent == Extent::Tree { owner.container } else { Some(owner) };
        let is_hoisted = matches!(group.extent, Extent::Run(List::Hoisted, ..))
            || (group.extent == Extent::Tree && owner.list == List::Hoisted);
        let block = top.and_then(|top| top.containers().find(|above| above.kind() == Kinds::BLOCK));
        let whole = Group::tree(block.unwrap_or(self.root));
        let mut cases: Cases = match relation {
            Relation::Line if kinds.is_within(Kinds::TEXT | Kinds::INLINE | Kinds::LINE) => {
                return match owner
                    .containers()
                    .take_while(|it| it.kind() != Kinds::BLOCK)
                    .find(|it| it.kind() == Kinds::LINE)
                {
                    Some(line) => always(Referent::Box(line)),
                    None => smallvec![among(group, FilterId::LINES)],
                };
            }
            Relation::Line => smallvec![among(Group::tree(self.root), FilterId::LINES)],
            Relation::ParentBlock => smallvec![among(Group::tree(self.root), FilterId::ANY)],
            Relation::Parent if !is_hoisted => {
                smallvec![among(group, FilterId::ANY), (Cond::TRUE, parent_referent(top))]
            }
            Relation::Next | Relation::Previous if kinds == Kinds::LINE => {
                let before = relation == Relation::Previous;
                let passage = top.filter(|top| top.is_passage()).map(Group::tree);
                std::iter::once(group)
                    .chain(passage)
                    .map(|it| among(self.with_neighbour(it, before), FilterId::ANY))
                    .collect()
            }
            _ => smallvec![among(whole, FilterId::ANY)],
        };
        if relation != Relation::Parent || kinds.meets(Kinds::WINDOW) {
            cases.push((Cond::TRUE, Referent::Null));
        }

        cases.extend(doubt.map(|doubt| (Cond::TRUE, Referent::Doubtful(doubt))));
        cases
    }

    /// The boxes at or above those of a group: some are among the first referent, and the rest are at or above the second.
    pub fn ancestry(&self, group: Group<'t>, selection: Selection) -> (Referent<'t>, Referent<'t>) {
        let within = match group.extent {
            Extent::Run(List::Hoisted, ..) => Group::tree(group.owner),
            _ => group.widened(),
        };
        (Referent::Among(within, Selection { filter: FilterId::ANY, ..selection }), Referent::Box(group.owner.as_box()))
    }

    /// Whether a box could be in both groups. In doubt, so could what layout's guess has as two pieces of one box.
    pub fn may_share(&self, a: Group<'t>, b: Group<'t>) -> bool {
        a.intersects(b) || (a.owner.doubt.is_some() && b.owner.doubt.is_some())
    }

    /// The group with the sibling that comes just before it or just after it.
    fn with_neighbour(&self, group: Group<'t>, before: bool) -> Group<'t> {
        let (owner, list, start, end) = match (group.extent, group.owner.container) {
            (Extent::Run(list, start, end), _) if start < end => (group.owner, list, start, end),
            (Extent::Tree, Some(container)) => (container, group.owner.list, group.owner.index, group.owner.index + 1),
            _ => return group,
        };
        let other = self.neighbour(owner.children(list), if before { start } else { end - 1 } as usize, before);
        let other = other.map_or(start, |other| other as u32);
        Group { owner, extent: Extent::Run(list, start.min(other), end.max(other + 1)) }
    }
}

fn parent_referent<'t>(container: Option<&'t Instance<'t>>) -> Referent<'t> {
    container.map_or(Referent::Null, |it| Referent::Box(it.as_box()))
}

fn block_above<'t>(instance: &'t Instance<'t>) -> Referent<'t> {
    let mut above = instance.containers().skip(1);
    above.find(|it| it.kind().meets(Kinds::BLOCK | Kinds::WINDOW)).map_or(Referent::Null, Referent::Box)
}

pub fn always(referent: Referent) -> Cases {
    smallvec![(Cond::TRUE, referent)]
}

/// The cases as far as they occur under a further condition.
pub fn guarded<'t>(when: Cond<'t>, cases: Cases<'t>) -> impl Iterator<Item = (Cond<'t>, Referent<'t>)> {
    cases.into_iter().map(move |(own, referent)| (when & own, referent)).filter(|(when, _)| !when.is_false())
}
