//! One rendering as visual logic sees it: a tree of box [`Instance`]s with the primitives of the logic on them.
//!
//! Everything is worked out when it is first asked for. A [`Group`] stands for many boxes at once, and its
//! summaries let the search skip all of them.

mod area;
mod collision;
mod family;
mod fold;
mod geometry;
mod group;
mod guesses;
mod hull;
mod instance;
mod lines;
mod marks;
mod overlap;
mod presence;
mod relatives;
mod samples;
mod scatter;
mod stage;
mod summaries;
mod ties;
mod tiling;
mod visibility;

use std::cell::{Cell, OnceCell, RefCell};

use boxproof_layout::{BoxNode, Child, Offset, Rendering};
use boxproof_solver::{Cond, Interval, Real, Scope, Terms, Var};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use self::area::{Area, Span};
pub use self::fold::{Fold, Folded, Summaries};
pub use self::geometry::for_each_text;
pub use self::group::{Extent, Group};
pub use self::hull::Around;
pub use self::instance::{Instance, List};
pub use self::presence::{Presence, Selection};
pub use self::samples::Sample;
pub use self::stage::{Stage, Subject};

pub use self::marks::{generated_opacity, has_background, own_opacity};
pub use self::relatives::{Cases, Referent, always, guarded};
pub use self::summaries::Census;

use crate::paint::Backdrops;

pub type Memo<K, V> = RefCell<FxHashMap<K, V>>;

/// The remembered value for a key, computed with the memo free for other keys.
pub fn remembered<K: std::hash::Hash + Eq, V: Clone>(memo: &Memo<K, V>, key: K, compute: impl FnOnce() -> V) -> V {
    let known = memo.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = compute();
        memo.borrow_mut().insert(key, value.clone());
        value
    })
}

pub struct Scene<'r, 't> {
    pub stage: &'r Stage<'r>,
    pub rendering: &'r Rendering<'t>,
    pub terms: &'t Terms,
    pub bump: &'t Bump,
    pub root: &'t Instance<'t>,
    /// Whether anything asked so far touched on what layout does not model.
    pub met_doubt: Cell<bool>,
    /// Whether anything asked so far was about the window with its scrollbar.
    pub read_whole_width: Cell<bool>,
    /// For how many whole widths the styles stay as they are here.
    pub span: Real<'t>,
    pub backdrops: Backdrops<'t>,
    /// By box, and then by kind.
    sampled: RefCell<Vec<[samples::Sampled; 4]>>,
    listed: Memo<(usize, usize), &'t Summaries<'t>>,
    latest_areas: [hull::LatestArea<'t>; 2],
    tilings: tiling::Tilings<'t>,
    directory: OnceCell<family::Directory<'t>>,
    hoisting: relatives::Hoisting<'t>,
}

impl<'r, 't> Scene<'r, 't> {
    pub fn new(stage: &'r Stage<'r>, rendering: &'r Rendering<'t>, bump: &'t Bump, span: Real<'t>) -> Self {
        let window =
            Child { offset: Offset::default(), margin: bump.alloc(Default::default()), fragment: rendering.root };
        Scene {
            stage,
            rendering,
            terms: rendering.lengths().terms,
            bump,
            span,
            root: bump.alloc(Instance::root(bump.alloc(window))),
            met_doubt: Cell::new(false),
            read_whole_width: Cell::new(false),
            backdrops: Backdrops::default(),
            sampled: RefCell::new(vec![Default::default(); stage.tree.box_count()]),
            listed: Memo::default(),
            latest_areas: Default::default(),
            tilings: Default::default(),
            directory: OnceCell::new(),
            hoisting: Default::default(),
        }
    }

    pub fn node(&self, instance: &Instance) -> &'r BoxNode {
        &self.stage.tree[instance.fragment().source]
    }

    /// False only if a condition holds nowhere. With variations little folds, and the solver is worth asking.
    pub fn may_hold(&self, condition: Cond<'t>) -> bool {
        let asks = || !self.rendering.lengths().window.parameters.is_empty() && condition.scope() == Scope::Many;
        !condition.is_false() && (!asks() || self.terms.may_hold(condition))
    }

    /// A number that may be anything, for the same reason as `doubt`.
    pub fn unknown(&self, doubt: Var) -> Real<'t> {
        self.terms.var(self.terms.declare_unknown(&self.rendering.doubt(doubt), Interval::ALL))
    }
}
