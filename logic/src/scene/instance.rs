//! The boxes that variables range over. A fragment may have several places, so a box is a path to a fragment.

use std::cell::OnceCell;

use boxproof_layout::{Child, Fragment, Kind, Offset};
use boxproof_solver::{Cond, Var};

use super::fold::Summaries;
use super::visibility::Region;
use super::{Sample, Scene};
use crate::language::filter::FilterId;
use crate::language::formula::{Kinds, Mark};
use crate::paint::Stack;

/// One of the lists of children that a fragment has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Alternative(u32),
    Hoisted,
}

/// A box. There is one for each path, so they compare by address.
pub struct Instance<'t> {
    /// The box that it is placed in, which for a hoisted box is not its parent in the logic.
    pub container: Option<&'t Instance<'t>>,
    pub child: &'t Child<'t>,
    pub list: List,
    pub index: u32,
    pub depth: u32,
    /// Where it exists.
    pub guard: Cond<'t>,
    /// Why its geometry is unconstrained, if it is.
    pub doubt: Option<Var>,
    /// The innermost sound box that it is placed in whose `overflow` clips.
    pub(super) clipper: Option<&'t Instance<'t>>,
    origin: OnceCell<Offset<'t>>,
    /// Where its content can be seen: any content, and shown text.
    pub(super) regions: [OnceCell<&'t Region<'t>>; 2],
    /// Whether it is a line, or in a line, of a block that has samples.
    pub(super) is_in_lines: bool,
    pub(super) samples: OnceCell<Option<&'t [Sample<'t>]>>,
    /// What may be under the text in it, as far as no box in it has its own.
    pub backdrop: OnceCell<&'t Stack<'t>>,
    /// Of all that is at or in it, and of its alternatives.
    pub(super) tree: Summaries<'t>,
    pub(super) content: Summaries<'t>,
    /// The hoisted list, and then each alternative.
    lists: OnceCell<&'t [Listing<'t>]>,
}

/// One list of children, once they are asked for.
#[derive(Default)]
struct Listing<'t> {
    children: OnceCell<&'t [Instance<'t>]>,
    runs: OnceCell<&'t [RunSummaries<'t>]>,
}

/// The ends of a run of children, with its summaries.
type RunSummaries<'t> = (OnceCell<(u32, u32)>, Summaries<'t>);

impl PartialEq for Instance<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl<'t> Instance<'t> {
    pub(super) fn root(child: &'t Child<'t>) -> Instance<'t> {
        Instance {
            container: None,
            child,
            list: List::Hoisted,
            index: 0,
            depth: 0,
            guard: Cond::TRUE,
            doubt: child.fragment.doubt,
            clipper: None,
            origin: OnceCell::new(),
            regions: Default::default(),
            is_in_lines: false,
            samples: OnceCell::new(),
            backdrop: OnceCell::new(),
            tree: Summaries::default(),
            content: Summaries::default(),
            lists: OnceCell::new(),
        }
    }

    /// A key for tables.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn fragment(&self) -> &'t Fragment<'t> {
        self.child.fragment
    }

    pub fn kind(&self) -> Kinds {
        kind_of(self.fragment())
    }

    pub fn children(&self, list: List) -> &'t [Child<'t>] {
        match list {
            List::Alternative(index) => self.fragment().content[index as usize].children,
            List::Hoisted => self.fragment().hoisted,
        }
    }

    /// Where the children of a list exist.
    pub fn guard_of(&self, list: List) -> Cond<'t> {
        match list {
            List::Alternative(index) => self.guard & self.fragment().content[index as usize].when,
            List::Hoisted => self.guard,
        }
    }

    pub fn alternatives(&self) -> impl Iterator<Item = List> + use<> {
        (0..self.fragment().content.len() as u32).map(List::Alternative)
    }

    /// The corner of its border box on the page.
    pub fn origin(&self) -> Offset<'t> {
        let of_container = || self.container.map_or_else(Offset::default, |it| it.origin());
        *self.origin.get_or_init(|| of_container().compact() + self.child.offset)
    }

    pub fn is_passage(&self) -> bool {
        matches!(self.fragment().kind, Kind::Passage)
    }

    /// The box itself, or the paragraph if it is only a passage of one.
    pub fn as_box(&'t self) -> &'t Instance<'t> {
        self.container.filter(|_| self.is_passage()).unwrap_or(self)
    }

    /// The box and those that it is placed in, innermost first.
    pub fn containers(&'t self) -> impl Iterator<Item = &'t Instance<'t>> {
        std::iter::successors(Some(self), |instance| instance.container)
    }

    /// The depth of the innermost box that both are, or are placed in.
    pub fn common_depth(&'t self, other: &'t Instance<'t>) -> u32 {
        let depth = self.depth.min(other.depth);
        let level = |instance: &'t Instance<'t>| instance.containers().skip((instance.depth - depth) as usize);
        level(self).zip(level(other)).find(|(a, b)| a == b).map_or(0, |(common, _)| common.depth)
    }

    /// The doubt about a box that depends on line breaking, and so might really be several boxes.
    pub fn doubtful_piece(&self) -> Option<Var> {
        self.doubt.filter(|_| !self.kind().meets(Kinds::BLOCK | Kinds::WINDOW))
    }
}

/// The kind of a fragment: none, for an anchor or a passage.
pub fn kind_of(fragment: &Fragment) -> Kinds {
    match fragment.kind {
        Kind::Window => Kinds::WINDOW,
        Kind::Block => Kinds::BLOCK,
        Kind::Line => Kinds::LINE,
        Kind::Inline => Kinds::INLINE,
        Kind::Text(text) if text.ink.is_some() => Kinds::WORDS,
        Kind::Text(_) => Kinds::BLANK,
        Kind::Anchor | Kind::Passage => Kinds::NONE,
    }
}

impl<'t> Scene<'_, 't> {
    fn listing(&self, owner: &'t Instance<'t>, list: List) -> &'t Listing<'t> {
        let lists = owner.lists.get_or_init(|| self.bump.alloc_slice_fill_default(owner.fragment().content.len() + 1));
        &lists[if let List::Alternative(index) = list { index as usize + 1 } else { 0 }]
    }

    /// The children of a box in one of its lists.
    #[inline]
    pub fn children(&self, container: &'t Instance<'t>, list: List) -> &'t [Instance<'t>] {
        if container.children(list).is_empty() {
            return &[];
        }
        self.listing(container, list).children.get_or_init(|| {
            let (guard, clipper) = (container.guard_of(list), self.clipper_inside(container));
            let is_in_lines = container.is_in_lines || (list != List::Hoisted && self.samples(container).is_some());
            self.bump.alloc_slice_fill_iter(container.children(list).iter().enumerate().map(|(index, child)| {
                Instance {
                    container: Some(container),
                    list,
                    index: index as u32,
                    depth: container.depth + 1,
                    guard,
                    doubt: container.doubt.or(child.fragment.doubt),
                    is_in_lines,
                    clipper,
                    ..Instance::root(child)
                }
            }))
        })
    }

    /// The innermost sound box whose `overflow` clips what is in a box.
    pub(super) fn clipper_inside(&self, instance: &'t Instance<'t>) -> Option<&'t Instance<'t>> {
        let clips = instance.doubt.is_none() && self.clipped_axes(instance.fragment()) != [false; 2];
        if clips { Some(instance) } else { instance.clipper }
    }

    pub fn child(&self, container: &'t Instance<'t>, list: List, index: u32) -> &'t Instance<'t> {
        &self.children(container, list)[index as usize]
    }

    /// Room for the summaries of the runs in a list.
    pub(super) fn runs(&self, owner: &'t Instance<'t>, list: List) -> &'t [RunSummaries<'t>] {
        self.listing(owner, list).runs.get_or_init(|| self.bump.alloc_slice_fill_default(owner.children(list).len()))
    }

    /// Whether a box passes a filter.
    #[inline]
    pub fn passes(&self, fragment: &Fragment, filter: FilterId) -> bool {
        let (stage, kind) = (self.stage, kind_of(fragment));
        stage.passed(fragment.source, kind).may_hold(filter)
            && (stage.program.filters.have_own_bits() || stage.passes(fragment.source, kind, filter))
    }

    /// The box at the same place as one of another scene of the same window.
    pub fn twin_of(&self, other: &Instance) -> Option<&'t Instance<'t>> {
        let Some(container) = other.container else { return Some(self.root) };
        let container = self.twin_of(container)?;
        let has_list = other.list == List::Hoisted || container.alternatives().any(|list| list == other.list);
        let child = has_list.then(|| container.children(other.list).get(other.index as usize))??;
        (child.fragment.source == other.fragment().source).then(|| self.child(container, other.list, other.index))
    }

    pub fn has_mark(&self, fragment: &Fragment, mark: Mark) -> bool {
        self.stage.marks.has(&self.stage.tree, fragment.source, kind_of(fragment), mark)
    }
}
