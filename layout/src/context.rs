//! What every layout algorithm needs at hand: the tree, the window, memory, caches, and a way to express doubt.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use boxproof_solver::{Cond, Interval, Real, Var};
use boxproof_style::{ComputedStyle, QuirksMode, Sides};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::flow::FlowBlock;
use crate::fonts::SizedFont;
use crate::fragment::{Alternative, Child, Frame, NO_SIDES};
use crate::independent::{Content, Input, Laid};
use crate::intrinsic::Extent;
use crate::lengths::{Lengths, Window};
use crate::rendering::Arena;
use crate::sizing::{BoxModel, ContainingBlock};
use crate::table::{CollapsedBorders, TableMeasures};
use crate::tree::{BoxId, BoxTree};

type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// What one style comes to in a rendering, for all the boxes that share it.
#[derive(Clone, Default)]
pub(crate) struct Resolved<'t> {
    pub font: OnceCell<&'t SizedFont<'t>>,
    /// `None` if it has a percentage, or depends on more than the style.
    pub model: OnceCell<Option<&'t BoxModel<'t>>>,
}

#[derive(Clone)]
pub(crate) struct Context<'t> {
    pub tree: &'t BoxTree,
    pub lengths: Lengths<'t>,
    pub bump: &'t Bump,
    by_style: Vec<Resolved<'t>>,
    /// The box models that boxes do not share, by what their percentages refer to.
    pub models: Cache<(BoxId, Real<'t>), &'t BoxModel<'t>>,
    /// Terms are hash-consed, so equal inputs are found however they were computed.
    pub layouts: Cache<(BoxId, Input<'t>), &'t Laid<'t>>,
    /// The content of flow roots, by their widths and what percentages in and on them refer to.
    pub flows: Cache<(BoxId, [Real<'t>; 2], ContainingBlock<'t>), Content<'t>>,
    /// The blocks that a look for adjoining margins has sized, until they are laid out.
    pub blocks_ahead: Cache<(BoxId, ContainingBlock<'t>), FlowBlock<'t>>,
    pub extents: Cache<(BoxId, Option<Real<'t>>), Extent<'t>>,
    pub tables: Cache<BoxId, Rc<TableMeasures<'t>>>,
    pub table_borders: Cache<BoxId, Rc<CollapsedBorders<'t>>>,
    /// The most registers that an exclusion zone has needed.
    pub float_registers: std::cell::Cell<[usize; 2]>,
    doubts: RefCell<Vec<Arc<str>>>,
}

impl<'t> Deref for Context<'t> {
    type Target = Lengths<'t>;

    fn deref(&self) -> &Lengths<'t> {
        &self.lengths
    }
}

fn roomy<K, V>(entries: usize) -> Cache<K, V> {
    RefCell::new(FxHashMap::with_capacity_and_hasher(entries, Default::default()))
}

/// The cached value for a key, computed with the cache free for other keys.
pub(crate) fn cached<K: std::hash::Hash + Eq, V: Clone>(cache: &Cache<K, V>, key: K, compute: impl FnOnce() -> V) -> V {
    if let Some(known) = cache.borrow().get(&key) {
        return known.clone();
    }
    let value = compute();
    cache.borrow_mut().insert(key, value.clone());
    value
}

impl<'t> Context<'t> {
    pub fn new(tree: &'t BoxTree, arena: &'t Arena, window: Window<'t>) -> Context<'t> {
        Context {
            tree,
            lengths: Lengths::new(&arena.terms, window),
            bump: &arena.bump,
            by_style: vec![Resolved::default(); tree.style_count],
            layouts: roomy(tree.box_count() / 4),
            flows: Cache::default(),
            models: Cache::default(),
            blocks_ahead: Cache::default(),
            extents: roomy(tree.box_count() / 4),
            tables: Cache::default(),
            table_borders: Cache::default(),
            float_registers: Default::default(),
            doubts: RefCell::default(),
        }
    }

    /// The context of the same window with another scrollbar. That only narrows the root, so what is cached holds.
    pub fn with_scrollbar(&self, scrollbar: u32) -> Context<'t> {
        let mut context = self.clone();
        context.lengths.window.scrollbar = scrollbar;
        context
    }

    pub fn style(&self, id: BoxId) -> &'t ComputedStyle {
        &self.tree[id].style
    }

    pub fn resolved(&self, id: BoxId) -> &Resolved<'t> {
        &self.by_style[self.tree[id].style_index as usize]
    }

    pub fn in_quirks_mode(&self) -> bool {
        self.tree.quirks_mode == QuirksMode::Quirks
    }

    pub fn alloc<T>(&self, value: T) -> &'t T {
        self.bump.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'t [T] {
        if values.is_empty() { &[] } else { self.bump.alloc_slice_copy(values) }
    }

    pub fn sides(&self, sides: Sides<Real<'t>>) -> &'t Sides<Real<'t>> {
        if sides == NO_SIDES { &NO_SIDES } else { self.alloc(sides) }
    }

    pub fn shared_frame(&self, frame: Frame<'t>) -> &'t Frame<'t> {
        if frame == Frame::NONE { &Frame::NONE } else { self.alloc(frame) }
    }

    /// The content of a fragment whose children are the same everywhere.
    pub fn always(&self, children: &[Child<'t>]) -> &'t [Alternative<'t>] {
        if children.is_empty() {
            &[]
        } else {
            self.slice(&[Alternative { when: Cond::TRUE, children: self.slice(children) }])
        }
    }

    /// A new unknown for something that is not modelled.
    pub fn doubt(&self, reason: &Arc<str>) -> Var {
        let mut doubts = self.doubts.borrow_mut();
        if !doubts.contains(reason) {
            doubts.push(reason.clone());
        }
        self.terms.declare_unknown(reason, Interval::ALL)
    }

    /// A term that is nominally `guess` but may be anything, for the same reason as `doubt`.
    pub fn unsure(&self, guess: Real<'t>, doubt: Var) -> Real<'t> {
        let reason = self.terms.store().name(doubt).to_owned();
        guess.nominal() + self.terms.var(self.terms.declare_unknown(&reason, Interval::ALL))
    }

    /// A part of some outcomes as one term, which may be anything if they were in doubt.
    pub fn merged<T>(&self, outcomes: &boxproof_solver::Outcomes<'t, T>, part: impl FnMut(&T) -> Real<'t>) -> Real<'t> {
        let merged = outcomes.merge(part);
        outcomes.unknown().map_or(merged, |doubt| self.unsure(merged, doubt))
    }

    pub fn doubts(&self) -> Vec<Arc<str>> {
        self.doubts.borrow().clone()
    }
}
