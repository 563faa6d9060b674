//! Summarizes the boxes of a [`Group`] that pass a filter, from the leaves up. Summaries belong to fragments, not to
//! paths, and are in the coordinates of the group's owner.

use std::hash::Hash;

use boxproof_layout::{Alternative, Child, Fragment, Kind, Offset};
use boxproof_solver::{Cond, Var};
use rustc_hash::FxHashSet;

use super::instance::kind_of;
use super::{Extent, Group, Memo, Scene, remembered};
use crate::language::claim::FilterId;
use crate::language::formula::Kinds;

/// Shorter runs are cheaper to summarize again than to look up.
const SHORTEST_REMEMBERED: usize = 6;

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

/// A part of the fragment tree, by address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Inside(usize),
    Content(usize),
    Run(usize, usize),
}

pub type Folded<F, V> = Memo<(F, Selection, Part, bool), Option<V>>;

/// One kind of summary.
pub trait Fold<'t>: Copy + Eq + Hash {
    type Value: Copy;

    fn memo<'s>(scene: &'s Scene<'_, 't>) -> &'s Folded<Self, Self::Value>;

    /// The summary of one box, from its own corner.
    fn own(self, scene: &Scene<'_, 't>, child: &Child<'t>, doubt: Option<Var>) -> Self::Value;

    /// Whether boxes of these kinds that have the same source have the same summary, wherever lines break.
    fn follows_source(self, _: Kinds) -> bool {
        false
    }

    /// The summary of two sets that exist together.
    fn join(self, a: Self::Value, b: Self::Value) -> Self::Value;

    /// The summary of sets of which one exists.
    fn choose(self, _: &Scene<'_, 't>, cases: &[(Cond<'t>, Option<Self::Value>)]) -> Option<Self::Value> {
        cases.iter().filter_map(|case| case.1).reduce(|a, b| self.join(a, b))
    }

    fn translated(self, value: Self::Value, _: Offset<'t>) -> Self::Value {
        value
    }

    /// The summary of what is in a sound block, as seen from outside it.
    fn enclose(self, _: &Scene<'_, 't>, _: &Fragment<'t>, inside: Self::Value) -> Self::Value {
        inside
    }
}

impl<'t> Scene<'_, 't> {
    /// Whether a box passes a filter.
    pub fn passes(&self, fragment: &Fragment, filter: FilterId) -> bool {
        let (filter, kind) = (&self.stage.program.filters[filter], kind_of(fragment));
        let has = |mark| self.stage.marks.has(&self.stage.tree, fragment.source, kind, mark);
        filter.kinds.meets(kind) && filter.marks.iter().all(|&(mark, wanted)| has(mark) == wanted)
    }

    /// One box of each source and kind in all the breakings of a paragraph, unless it holds more than sound lines.
    pub fn samples(&self, alternatives: &'t [Alternative<'t>]) -> Option<&'t [&'t Child<'t>]> {
        remembered(&self.samples, alternatives.as_ptr().addr(), || {
            let (mut samples, mut seen) = (Vec::new(), FxHashSet::default());
            let mut pending: Vec<_> = alternatives.iter().map(|case| case.children).collect();
            let mut latest = [None; 2];
            while let Some(children) = pending.pop() {
                for child in children {
                    let (fragment, kind) = (child.fragment, kind_of(child.fragment));
                    if kind == Kinds::BLOCK || fragment.doubt.is_some() || !fragment.hoisted.is_empty() {
                        return None;
                    }
                    let size = if let Kind::Text(text) = fragment.kind { Some(text.font_size.term()) } else { None };
                    let key = Some((fragment.source, kind, size));
                    if std::mem::replace(&mut latest[usize::from(size.is_some())], key) != key && seen.insert(key) {
                        samples.push(child);
                    }
                    pending.extend(fragment.content.iter().map(|case| case.children));
                }
            }
            Some(&*self.bump.alloc_slice_copy(&samples))
        })
    }

    /// The summary of the selected boxes, if there are any.
    pub(super) fn fold<F: Fold<'t>>(&self, fold: F, group: Group<'t>, selection: Selection) -> Option<F::Value> {
        let (folder, owner) = (
            Folder { scene: self, fold, selection, kinds: self.stage.program.filters[selection.filter].kinds },
            group.owner,
        );
        if folder.skips(owner.fragment(), owner.doubt) {
            return None;
        }
        match group.extent {
            Extent::Own => folder.own(owner.child, owner.doubt),
            Extent::Tree => folder.tree(owner.child, owner.doubt),
            Extent::Content => folder.content(owner.fragment(), owner.doubt),
            Extent::Run(list, start, end) => {
                folder.run(&owner.children(list)[start as usize..end as usize], owner.doubt)
            }
        }
    }
}

struct Folder<'s, 'r, 't, F> {
    scene: &'s Scene<'r, 't>,
    fold: F,
    selection: Selection,
    kinds: Kinds,
}

impl<'t, F: Fold<'t>> Folder<'_, '_, 't, F> {
    fn join(&self, a: Option<F::Value>, b: Option<F::Value>) -> Option<F::Value> {
        match (a, b) {
            (Some(a), Some(b)) => Some(self.fold.join(a, b)),
            (only, None) | (None, only) => only,
        }
    }

    fn remembered(
        &self,
        part: Part,
        doubt: Option<Var>,
        compute: impl FnOnce() -> Option<F::Value>,
    ) -> Option<F::Value> {
        remembered(F::memo(self.scene), (self.fold, self.selection, part, doubt.is_some()), compute)
    }

    /// Whether nothing at or below the fragment can be selected.
    fn skips(&self, fragment: &Fragment, doubt: Option<Var>) -> bool {
        let stage = self.scene.stage;
        if matches!(fragment.kind, Kind::Block | Kind::Window) {
            let mut wanted = stage.program.filters[self.selection.filter].marks.iter().filter(|(_, wanted)| *wanted);
            if wanted.any(|&(mark, _)| !stage.marks.may_occur_below(fragment.source, mark)) {
                return true;
            }
        }
        let is_left_out = doubt.is_some() && self.selection.sound;
        if is_left_out {
            self.scene.met_doubt.set(true);
        }
        is_left_out
    }

    fn own(&self, child: &Child<'t>, doubt: Option<Var>) -> Option<F::Value> {
        self.scene.passes(child.fragment, self.selection.filter).then(|| self.fold.own(self.scene, child, doubt))
    }

    fn tree(&self, child: &Child<'t>, doubt: Option<Var>) -> Option<F::Value> {
        let (own, fragment) = (self.own(child, doubt), child.fragment);
        // What is in a line is neither a line nor a block.
        let wants_inside =
            || matches!(fragment.kind, Kind::Block | Kind::Window) || self.kinds.meets(Kinds::INLINE | Kinds::TEXT);
        if (fragment.content.is_empty() && fragment.hoisted.is_empty()) || !wants_inside() {
            return own;
        }
        let inside = || self.join(self.content(fragment, doubt), self.run(fragment.hoisted, doubt));
        if !kind_of(fragment).meets(Kinds::BLOCK) {
            return self.join(own, inside());
        }
        let enclosed = |inside| if doubt.is_some() { inside } else { self.fold.enclose(self.scene, fragment, inside) };
        let part = Part::Inside(std::ptr::from_ref(fragment).addr());
        self.join(own, self.remembered(part, doubt, || inside().map(enclosed)))
    }

    fn content(&self, fragment: &Fragment<'t>, doubt: Option<Var>) -> Option<F::Value> {
        match fragment.content {
            [] => None,
            [only] => self.run(only.children, doubt),
            all => self.remembered(Part::Content(all.as_ptr().addr()), doubt, || {
                let may_sample = self.kinds == Kinds::BLOCK || self.fold.follows_source(self.kinds);
                if let Some(samples) = may_sample.then(|| self.scene.samples(all)).flatten() {
                    return samples.iter().fold(None, |so_far, sample| self.join(so_far, self.own(sample, doubt)));
                }
                let cases: Vec<_> =
                    all.iter().map(|case| (case.when, self.halves(case.children, doubt, false))).collect();
                self.fold.choose(self.scene, &cases)
            }),
        }
    }

    fn run(&self, children: &[Child<'t>], doubt: Option<Var>) -> Option<F::Value> {
        self.halves(children, doubt, true)
    }

    /// The lines of each of many alternatives are seldom asked about again, so they are not remembered at first.
    fn halves(&self, children: &[Child<'t>], doubt: Option<Var>, remember: bool) -> Option<F::Value> {
        let both = || {
            let (first, second) = children.split_at(children.len() / 2);
            self.join(self.halves(first, doubt, remember), self.halves(second, doubt, remember))
        };
        match children {
            [] => None,
            [only] => {
                let doubt = doubt.or(only.fragment.doubt);
                let value = if self.skips(only.fragment, doubt) { None } else { self.tree(only, doubt) };
                value.map(|value| self.fold.translated(value, only.offset))
            }
            _ if !remember || children.len() < SHORTEST_REMEMBERED => both(),
            _ => self.remembered(Part::Run(children.as_ptr().addr(), children.len()), doubt, both),
        }
    }
}
