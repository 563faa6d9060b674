//! Plans the search of one conjunction: what filters take in, and which shortcuts its form allows.

use super::filter::{FilterId, Filters, Kinship, KinshipId};
use super::formula::{Facts, Kinds, Node, Place, Quantity, Slot, Test, Tie};

/// A conjunct that costs more than this is seldom worth trying on groups, if another one relates the same boxes.
const COSTLY: u32 = 500;

pub struct Conjunct {
    pub test: Node<Test>,
    /// Whether it is likely to rule out whole groups of boxes for less than it would cost to try them one by one.
    pub screens: bool,
}

/// One way for the condition to hold.
pub struct Case {
    pub filters: Vec<FilterId>,
    /// Cheapest first.
    pub conjuncts: Vec<Conjunct>,
    pub kinship: Option<KinshipId>,
    /// Whether it has two variables, and swapping them is known to change nothing.
    pub is_symmetric: bool,
    /// Whether it is likely to come out the same for every piece that lines cut a box into.
    pub is_uniform: bool,
}

impl Case {
    pub(super) fn new(mut conjuncts: Vec<Node<Test>>, variables: usize, filters: &mut Filters) -> Case {
        let filter = |slot| {
            let mut filter = filters[FilterId::ANY].clone();
            conjuncts.retain(|conjunct| !filter.absorb(conjunct, Slot(slot)));
            filters.intern(filter)
        };
        let ids: Vec<_> = (0..variables).map(filter).collect();
        let kinship = are_kin(&conjuncts, variables).map(|adjacent| {
            filters.kinships.push(Kinship { filters: ids.clone(), adjacent });
            KinshipId(filters.kinships.len() - 1)
        });
        let is_symmetric = matches!(*ids, [a, b] if a == b) && are_symmetric(&conjuncts);
        let is_of_blocks = |slots: u32| {
            ids.iter().enumerate().all(|(slot, &id)| slots >> slot & 1 == 0 || filters[id].kinds == Kinds::BLOCK)
        };
        let screens = |index: usize, facts: Facts| {
            let is_last_word = conjuncts[index + 1..].iter().all(|later| !later.facts.varies);
            let mut cheaper = conjuncts.iter().filter(|it| it.facts.slots == facts.slots && it.facts.cost < facts.cost);
            match facts.slots.count_ones() {
                0 => true,
                // There are few blocks, beside the lines of all breakings.
                1 if is_of_blocks(facts.slots) => variables > 1,
                // A premise about one box mostly holds.
                1 => is_last_word || !facts.geometric || matches!(*conjuncts[index], Test::Exposed(_)),
                _ => facts.cost < COSTLY || !cheaper.any(|it| it.facts.positional),
            }
        };
        let mut conjuncts: Vec<_> = conjuncts
            .iter()
            .enumerate()
            .map(|(index, test)| Conjunct { test: test.clone(), screens: screens(index, test.facts) })
            .collect();
        conjuncts.sort_by_key(|conjunct| conjunct.test.facts.cost);
        let is_uniform = conjuncts.iter().all(|conjunct| !conjunct.test.facts.by_piece);
        Case { filters: ids, conjuncts, kinship, is_symmetric, is_uniform }
    }
}

/// The bit of a place that is a variable.
fn variable(place: &Node<Place>) -> u32 {
    if matches!(**place, Place::Bound(_)) { place.facts.slots } else { 0 }
}

/// If the conjuncts tie all of several variables together as siblings: whether they do so by `follows` alone.
fn are_kin(conjuncts: &[Node<Test>], variables: usize) -> Option<bool> {
    let joins_all = |ties: &[Tie]| {
        let pairs = conjuncts.iter().filter_map(|conjunct| match &**conjunct {
            Test::Tied(a, b, tie) if ties.contains(tie) && variable(a) * variable(b) != 0 => {
                Some(variable(a) | variable(b))
            }
            _ => None,
        });
        let grow =
            |joined: u32, _| pairs.clone().fold(joined, |all, pair| if all & pair != 0 { all | pair } else { all });
        variables > 1 && (0..variables).fold(1, grow).count_ones() as usize == variables
    };
    joins_all(&[Tie::Sibling, Tie::Follows]).then(|| joins_all(&[Tie::Follows]))
}

/// Whether the conjuncts say only that two boxes collide, overlap or are siblings, and perhaps that both are exposed.
fn are_symmetric(conjuncts: &[Node<Test>]) -> bool {
    let is_mutual = |test: &Test| match test {
        Test::Collide(a, b) | Test::Tied(a, b, Tie::Sibling) => variable(a) | variable(b) == 0b11,
        Test::Less(limit, amount) if let Quantity::Overlap(a, b) = &**amount => {
            limit.constant().is_some() && variable(a) | variable(b) == 0b11
        }
        _ => false,
    };
    let exposed = conjuncts.iter().try_fold(0, |exposed, conjunct| match &**conjunct {
        Test::Exposed(of) if variable(of) != 0 => Some(exposed | variable(of)),
        other => is_mutual(other).then_some(exposed),
    });
    matches!(exposed, Some(0 | 0b11)) && conjuncts.iter().any(|conjunct| is_mutual(conjunct))
}
