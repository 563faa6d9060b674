//! Keeps running sums short by grouping their summands, and their differences short by opening the groups again.

use super::linear::Monomials;
use super::node::{Node, NodeId, Scope, Term};
use super::store::Store;
use crate::Rational;

/// This many summands of one level are folded into one of the next.
const GROUP_SIZE: usize = 8;

impl Store {
    fn level(&self, id: NodeId) -> u8 {
        self.entries[id.index()].level
    }

    /// The same value with runs of summands grouped, as the digits of a counter carry. A running sum of n terms
    /// then has O(log n) summands, and two nearby sums still cancel almost wholly.
    pub(crate) fn compact(&mut self, term: Term) -> Term {
        if !matches!(self.node(term.node), Node::Linear { monomials, .. } if monomials.len() >= GROUP_SIZE) {
            return term;
        }
        let (mut monomials, constant) = self.expand(term);
        let mut level = 0;
        while monomials.iter().any(|(node, _)| self.level(*node) >= level) && level < u8::MAX {
            // Variables stay outside, where they can cancel, and a group keeps to one variable, so it has a table.
            // Each unknown is a variable of its own, so what depends on any is grouped together.
            let member =
                |store: &Store, node: NodeId| {
                    let entry = &store.entries[node.index()];
                    (entry.level == level && !matches!(entry.node, Node::Var(_)))
                        .then_some(if entry.unknown.is_some() { Scope::Many } else { entry.scope })
                };
            let count = |scope| monomials.iter().filter(|(node, _)| member(self, *node) == Some(scope)).count();
            let mut scopes = monomials.iter().filter_map(|(node, _)| member(self, *node));
            if let Some(scope) = scopes.find(|&scope| count(scope) >= GROUP_SIZE) {
                let (inside, outside): (Monomials, Monomials) =
                    monomials.into_iter().partition(|(node, _)| member(self, *node) == Some(scope));
                let inner = self.linear(&inside, Rational::ZERO).node;
                let group = Term::of(self.intern(Node::Group(inner)));
                let rest = self.linear(&outside, Rational::ZERO);
                let sum = self.add(rest, group, false);
                monomials = self.expand(sum).0;
            }
            level += 1;
        }
        self.linear(&monomials, constant)
    }

    /// Opens the groups of a sum in which its other summands cancel. The difference of two stages of a running sum is
    /// then made of what lies between them alone, so its bounds are close and its table is short.
    pub(super) fn cancel_in_groups(&self, sum: &mut Monomials) {
        while let Some(opened) = self.open_a_group(sum) {
            *sum = opened;
        }
    }

    fn open_a_group(&self, sum: &Monomials) -> Option<Monomials> {
        let level = sum.iter().map(|&(id, _)| self.level(id)).max()?;
        (1..=level).rev().flat_map(|level| [(level, true), (level, false)]).find_map(|(level, sign)| {
            let opposed = || {
                let is_lower = |id| self.level(id) < level && !matches!(self.node(id), Node::Var(_));
                sum.iter().filter(move |(id, factor)| factor.is_positive() != sign && is_lower(*id))
            };
            opposed().next()?;
            // The earlier stage ends within the oldest of the groups that only the later one has.
            let place = sum.iter().position(|(id, factor)| self.level(*id) == level && factor.is_positive() == sign)?;
            let mut opened = sum.clone();
            let (mut group, factor) = opened.remove(place);
            loop {
                let Node::Group(inner) = *self.node(group) else { return None };
                let members = self.expand(Term::of(inner)).0;
                let cancels = opposed().any(|(id, _)| members.iter().any(|(member, _)| member == id));
                let (oldest, _) = *members.first()?;
                // It may end several levels down, unless a multiple would have to be opened.
                let skipped = usize::from(!cancels);
                if !cancels && !members[0].1.is_one() {
                    return None;
                }
                opened.extend(members.into_iter().skip(skipped).map(|(id, own)| (id, own * &factor)));
                if cancels {
                    crate::sparse::normalize(&mut opened);
                    return Some(opened);
                }
                group = oldest;
            }
        })
    }
}
