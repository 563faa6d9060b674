//! How a handle finds its graph: by a number, among the graphs of its thread.
//!
//! A pointer would make a term three words long. At two it is passed in registers, and layout mostly passes terms.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::rc::Rc;

use super::rewrite::{Enclosure, Substitution};
use super::store::Store;
use super::terms::Terms;
use crate::eliminate::Eliminator;

/// The nodes of a [`Terms`], and what has been derived from them.
pub(crate) struct Graph {
    /// Its place among those of the thread, counted from one.
    number: u32,
    pub store: RefCell<Store>,
    pub nominal: RefCell<Substitution>,
    pub enclosure: RefCell<Enclosure>,
    pub eliminator: RefCell<Eliminator>,
}

thread_local! {
    static GRAPHS: RefCell<Vec<Option<Rc<Graph>>>> = const { RefCell::new(Vec::new()) };
}

impl Graph {
    /// An empty graph, which handles can find until it is [closed](Graph::close).
    pub(super) fn open() -> Rc<Graph> {
        GRAPHS.with_borrow_mut(|all| {
            let place = all.iter().position(Option::is_none).unwrap_or(all.len());
            all.resize(all.len().max(place + 1), None);
            let graph = Graph {
                number: place as u32 + 1,
                store: RefCell::new(Store::new()),
                nominal: RefCell::default(),
                enclosure: RefCell::default(),
                eliminator: RefCell::default(),
            };
            all[place].insert(Rc::new(graph)).clone()
        })
    }

    pub(super) fn close(&self) {
        // A thread that is ending may have dropped its list already.
        let _ = GRAPHS.try_with(|all| all.borrow_mut()[self.number as usize - 1] = None);
    }

    #[inline]
    pub(super) fn handle<'t>(&self, index: u32) -> Handle<'t> {
        Handle::new(self.number, index)
    }
}

/// An index, and the graph that it is in. Constants may have no graph.
///
/// It borrows the [`Terms`], so it neither outlives the graph nor leaves the thread.
#[derive(Clone, Copy)]
pub(super) struct Handle<'t>(NonZeroU64, PhantomData<&'t Terms>);

impl<'t> Handle<'t> {
    /// This bit is always set, which leaves a value over for `Option`.
    const MARK: u64 = 1 << 63;

    #[inline]
    const fn new(graph: u32, index: u32) -> Handle<'t> {
        let bits = Self::MARK | (graph as u64) << 32 | index as u64;
        Handle(NonZeroU64::new(bits).expect("the mark is set"), PhantomData)
    }

    #[inline]
    pub const fn bare(index: u32) -> Handle<'static> {
        Handle::new(0, index)
    }

    #[inline]
    fn graph(self) -> u32 {
        ((self.0.get() ^ Self::MARK) >> 32) as u32
    }

    #[inline]
    pub fn has_graph(self) -> bool {
        self.graph() != 0
    }

    #[inline]
    pub fn index(self) -> u32 {
        self.0.get() as u32
    }

    /// Another index in the same graph.
    #[inline]
    pub fn at(self, index: u32) -> Handle<'t> {
        Handle::new(self.graph(), index)
    }

    /// The graph of either, and likewise the index, if one of them is zero.
    #[inline]
    pub fn or(self, other: Handle<'t>) -> Handle<'t> {
        debug_assert!(self.graph() == other.graph() || self.graph().min(other.graph()) == 0, "graphs are mixed");
        Handle(self.0 | other.0, PhantomData)
    }

    /// Works on the graph, which there must be.
    #[inline]
    pub fn with<T>(self, work: impl FnOnce(&Graph) -> T) -> T {
        let place = self.graph().wrapping_sub(1) as usize;
        work(&GRAPHS.with_borrow(|all| all[place].clone()).expect("a handle does not outlive its graph"))
    }

    #[inline]
    pub fn with_store<T>(self, work: impl FnOnce(&mut Store) -> T) -> T {
        self.with(|graph| work(&mut graph.store.borrow_mut()))
    }

    /// Reads the graph, as others may at the same time.
    #[inline]
    pub fn read<T>(self, look: impl FnOnce(&Store) -> T) -> T {
        self.with(|graph| look(&graph.store.borrow()))
    }
}
