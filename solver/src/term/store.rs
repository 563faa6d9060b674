//! The term graph itself: interning, and what is known about each node.

use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::intervals::{Interval, Intervals};
use super::node::{Formula, Node, NodeId, Scope, Term, Var};
use super::table::Table;

/// How many nodes there is room for at first.
const ROOM: usize = 400;

pub(super) struct Entry {
    pub node: Node,
    pub bounds: Bounds,
    pub scope: Scope,
    /// One of the unknowns that the node depends on.
    pub unknown: Option<Var>,
    /// How many groups lie inside each other here.
    pub level: u8,
    /// Whether it is a group, or a sum or a choice that leads to one. Its table may then be long.
    pub is_long: bool,
    pub tabulated: Tabulated,
}

pub(super) enum Tabulated {
    NotYet,
    /// It was needed once. If it is needed again, it is kept.
    Forgotten,
    Real(Rc<Table>),
    Boolean(Rc<Intervals>),
}

struct Variable {
    name: Box<str>,
    range: Interval,
    node: NodeId,
}

/// The nodes and variables behind a [`Terms`](super::Terms), addressed by index.
pub struct Store {
    pub(super) entries: Vec<Entry>,
    interned: HashTable<(u32, NodeId)>,
    variables: Vec<Variable>,
    booleans: Vec<Box<str>>,
    /// `a + b` and `a − b` of nodes, which layout asks for again and again.
    pub(super) sums: FxHashMap<(NodeId, NodeId, bool), Term>,
    pub(crate) fold_with_tables: bool,
}

impl Store {
    pub(super) fn new() -> Store {
        let mut store = Store {
            entries: Vec::with_capacity(ROOM),
            interned: HashTable::with_capacity(ROOM),
            variables: Vec::new(),
            booleans: Vec::new(),
            sums: FxHashMap::with_capacity_and_hasher(ROOM, FxBuildHasher),
            fold_with_tables: true,
        };
        store.intern(Node::Trivial);
        store
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.entries.len()
    }

    /// The operation at `id`.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.entries[id.index()].node
    }

    /// The variables that `id` depends on.
    pub fn scope(&self, id: NodeId) -> Scope {
        self.entries[id.index()].scope
    }

    /// The real variables, in order.
    pub fn vars(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.variables.len() as u32).map(Var)
    }

    /// The name that `var` was declared with.
    pub fn name(&self, var: Var) -> &str {
        &self.variables[var.index()].name
    }

    /// The name that a Boolean variable was declared with.
    pub fn boolean_name(&self, index: u32) -> &str {
        &self.booleans[index as usize]
    }

    /// The values that `var` may take. Folding relies on it, so it is part of every query.
    pub fn range(&self, var: Var) -> &Interval {
        &self.variables[var.index()].range
    }

    pub(crate) fn var_term(&self, var: Var) -> Term {
        Term::of(self.variables[var.index()].node)
    }

    pub(crate) fn declare(&mut self, name: &str, range: Interval, unknown: bool) -> Var {
        assert!(!range.is_empty(), "variable {name} has an empty range");
        let var = Var(self.variables.len() as u32);
        let node = NodeId(self.entries.len() as u32);
        self.variables.push(Variable { name: name.into(), range, node });
        self.intern(Node::Var(var));
        self.entries[node.index()].unknown = unknown.then_some(var);
        var
    }

    pub(crate) fn declare_boolean(&mut self, name: &str) -> Formula {
        self.booleans.push(name.into());
        Formula::of(self.intern(Node::BoolVar(self.booleans.len() as u32 - 1)))
    }

    pub(super) fn is_long(&self, id: NodeId) -> bool {
        self.entries[id.index()].is_long
    }

    pub(crate) fn bounds(&self, term: Term) -> Bounds {
        self.entries[term.node.index()].bounds.shifted(term.offset)
    }

    pub(super) fn intern(&mut self, node: Node) -> NodeId {
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = FxBuildHasher.hash_one(&node) as u32;
        let same = |&(other, id): &(u32, NodeId)| other == hash && self.entries[id.index()].node == node;
        if let Some(&(_, id)) = self.interned.find(spread(hash), same) {
            return id;
        }
        let (mut scope, mut unknown, mut level) = (Scope::None, None, 0u8);
        node.for_each_child(|child| {
            let child = &self.entries[child.index()];
            (scope, unknown, level) = (scope.join(child.scope), unknown.or(child.unknown), level.max(child.level));
        });
        match node {
            Node::Var(var) => scope = Scope::One(var),
            Node::BoolVar(_) => scope = Scope::Many,
            Node::Group(_) => level = level.saturating_add(1),
            Node::Linear { .. } => {}
            _ => level = 0,
        }
        let is_long = |id: NodeId| self.entries[id.index()].is_long;
        let is_long = match &node {
            Node::Group(_) => true,
            Node::Linear { monomials, .. } => monomials.iter().any(|&(id, _)| is_long(id)),
            Node::Select(cases) => cases.iter().any(|(_, term)| is_long(term.node)),
            Node::Ite(_, a, b) => is_long(a.node) || is_long(b.node),
            _ => false,
        };
        let id = NodeId(self.entries.len() as u32);
        let bounds = self.bounds_of(&node);
        self.entries.push(Entry { node, bounds, scope, unknown, level, is_long, tabulated: Tabulated::NotYet });
        self.interned.insert_unique(spread(hash), (hash, id), |&(hash, _)| spread(hash));
        id
    }

    fn bounds_of(&self, node: &Node) -> Bounds {
        match node {
            Node::Var(var) => {
                let range = self.range(*var);
                Bounds {
                    low: range.start.value().map_or(i64::MIN, |low| Bounds::around(low).low),
                    high: range.end.value().map_or(i64::MAX, |high| Bounds::around(high).high),
                }
            }
            Node::Linear { monomials, constant } => monomials
                .iter()
                .fold(Bounds::around(constant), |sum, (id, factor)| sum.plus(self.bounds(Term::of(*id)).times(factor))),
            Node::Group(inner) => self.bounds(Term::of(*inner)),
            Node::Max(a, b) => {
                let (a, b) = (self.bounds(*a), self.bounds(*b));
                Bounds { low: a.low.max(b.low), high: a.high.max(b.high) }
            }
            Node::Min(a, b) => {
                let (a, b) = (self.bounds(*a), self.bounds(*b));
                Bounds { low: a.low.min(b.low), high: a.high.min(b.high) }
            }
            Node::Ite(_, a, b) => self.bounds(*a).hull(self.bounds(*b)),
            Node::Select(cases) => {
                cases.iter().map(|&(_, term)| self.bounds(term)).reduce(Bounds::hull).unwrap_or(Bounds::ALL)
            }
            _ => Bounds::ZERO,
        }
    }

    /// The nodes that `root` needs, itself included, children first. The walk stops at nodes that are `done`.
    pub fn postorder(&self, root: NodeId, done: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        if !done(root) {
            found.push(root);
        }
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            self.node(id).for_each_child(|child| {
                if !done(child) && seen.insert(child) {
                    found.push(child);
                }
            });
            next += 1;
        }
        found.sort_unstable();
        found
    }
}
