//! In which variables a node is monotone. A formula rises where it turns true.

use rustc_hash::FxHashMap;

use crate::term::{Formula, Node, NodeId, Scope, Store, Var};

/// Variables from this index on, and Boolean ones, share a bit and are never eliminated.
const UNTRACKED: usize = 63;

/// One bit for each variable: whether the node may rise, or fall, as that variable grows.
#[derive(Clone, Copy, Default)]
pub struct Trend {
    rises: u64,
    falls: u64,
}

fn bit(var: Var) -> u64 {
    1 << var.index().min(UNTRACKED)
}

impl Trend {
    fn join(self, other: Self) -> Self {
        Self { rises: self.rises | other.rises, falls: self.falls | other.falls }
    }

    fn reversed_if(self, reverse: bool) -> Self {
        if reverse { Self { rises: self.falls, falls: self.rises } } else { self }
    }

    pub fn may_rise(self, var: Var) -> bool {
        self.rises & bit(var) != 0
    }

    pub fn may_fall(self, var: Var) -> bool {
        self.falls & bit(var) != 0
    }

    /// The variables of the node that can be eliminated, last declared first.
    pub fn vars(self) -> impl Iterator<Item = Var> {
        let tracked = (self.rises | self.falls) & !(1 << UNTRACKED);
        (0..u64::BITS - tracked.leading_zeros()).rev().map(Var).filter(move |&var| tracked & bit(var) != 0)
    }

    /// Whether the node depends on exactly two real variables.
    pub fn is_planar(self) -> bool {
        self.vars().count() == 2 && (self.rises | self.falls) >> UNTRACKED == 0
    }
}

#[derive(Default)]
pub struct Trends(FxHashMap<NodeId, Trend>);

impl Trends {
    pub fn of(&mut self, store: &mut Store, formula: Formula) -> Trend {
        for id in store.postorder(formula.node(), |id| store.scope(id) != Scope::Many || self.0.contains_key(&id)) {
            let trend = self.combine(store, id);
            self.0.insert(id, trend);
        }
        self.child(store, formula.node()).reversed_if(formula.is_negated())
    }

    /// Whether a node under an analysed formula depends on `var`.
    pub fn depends(&self, store: &Store, id: NodeId, var: Var) -> bool {
        match store.scope(id) {
            Scope::Many => self.0[&id].may_rise(var) || self.0[&id].may_fall(var),
            scope => scope == Scope::One(var),
        }
    }

    fn child(&mut self, store: &mut Store, id: NodeId) -> Trend {
        match store.scope(id) {
            Scope::None => Trend::default(),
            Scope::One(var) => *self.0.entry(id).or_insert_with(|| from_table(store, id, var)),
            Scope::Many => self.0[&id],
        }
    }

    fn combine(&mut self, store: &mut Store, id: NodeId) -> Trend {
        let mut trend = Trend::default();
        let node = store.node(id).clone();
        let mut add = |child, reverse| trend = trend.join(self.child(store, child).reversed_if(reverse));
        match &node {
            Node::BoolVar(_) => return Trend { rises: 1 << UNTRACKED, falls: 1 << UNTRACKED },
            Node::Linear { monomials, .. } => monomials.iter().for_each(|(id, factor)| add(*id, factor.is_negative())),
            Node::Negative { term, .. } => add(term.node(), true),
            Node::And(parts) => parts.iter().for_each(|part| add(part.node(), part.is_negated())),
            _ => node.for_each_child(|child| add(child, false)),
        }
        // A test can move its node either way.
        match &node {
            Node::Ite(test, ..) => add(test.node(), true),
            Node::Select(cases) => cases.iter().for_each(|(test, _)| add(test.node(), true)),
            Node::Iff(..) => node.for_each_child(|child| add(child, true)),
            _ => {}
        }
        trend
    }
}

fn from_table(store: &mut Store, id: NodeId, var: Var) -> Trend {
    let (mut rises, mut falls) = (false, false);
    if store.node(id).is_boolean() {
        let (set, range) = (store.intervals(Formula::of(id), var), store.range(var));
        rises = set.iter().any(|interval| interval.start != range.start);
        falls = set.iter().any(|interval| interval.end != range.end);
    } else {
        let table = store.table(id, var);
        let neighbours = table.pieces().zip(table.pieces().skip(1));
        let jumps =
            neighbours.filter_map(|((left, cut), (right, _))| cut.value().map(|x| right.at(x).cmp(&left.at(x))));
        for step in table.pieces().map(|(piece, _)| piece.slope.signum()).chain(jumps) {
            (rises, falls) = (rises || step.is_gt(), falls || step.is_lt());
            if rises && falls {
                break;
            }
        }
    }
    // A flat node counts as rising, so that its variable still shows.
    Trend { rises: if rises || !falls { bit(var) } else { 0 }, falls: if falls { bit(var) } else { 0 } }
}
