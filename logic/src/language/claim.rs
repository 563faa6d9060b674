//! Arranges a condition on boxes for the search: as cases, each a filter per variable and the conjuncts left over.

use super::formula::{Kinds, Mark, Node, Place, Quantity, Slot, Test};

/// How many cases a condition is split into at most.
const MOST_CASES: usize = 64;

/// The boxes that a variable need range over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    pub kinds: Kinds,
    /// Marks that they have, or lack.
    pub marks: Vec<(Mark, bool)>,
}

impl Filter {
    /// Whether the filter's boxes have the mark, if they agree.
    pub fn has(&self, mark: Mark) -> Option<bool> {
        let stated = self.marks.iter().find(|(stated, _)| *stated == mark).map(|&(_, wanted)| wanted);
        stated.or((!self.kinds.meets(mark.kinds())).then_some(false))
    }

    /// Takes in a conjunct, if it is a kind or a mark of the box in `slot`.
    fn absorb(&mut self, conjunct: &Test, slot: Slot) -> bool {
        let (test, wanted) = if let Test::Not(inner) = conjunct { (&**inner, false) } else { (conjunct, true) };
        let is_subject = |place: &Place| matches!(*place, Place::Bound(bound) if bound == slot);
        match *test {
            Test::Is(ref of, kinds) if is_subject(of) => self.kinds = self.kinds & if wanted { kinds } else { !kinds },
            Test::Marked(ref of, mark) if is_subject(of) => {
                self.kinds = self.kinds & if wanted { mark.kinds() } else { Kinds::ALL };
                if !self.marks.contains(&(mark, wanted)) {
                    self.marks.push((mark, wanted));
                }
            }
            _ => return false,
        }
        true
    }
}

/// A filter's place in [`Filters`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FilterId(pub u32);

impl FilterId {
    pub const ANY: FilterId = FilterId(0);
    pub const LINES: FilterId = FilterId(1);
    pub const SHOWN_TEXT: FilterId = FilterId(2);
    pub const BACKDROPS: FilterId = FilterId(3);
}

/// The distinct filters of a program. Rules with the same filter share what is worked out about it.
pub struct Filters(pub Vec<Filter>);

impl Default for Filters {
    fn default() -> Filters {
        Filters(vec![
            Filter { kinds: Kinds::ALL, marks: Vec::new() },
            Filter { kinds: Kinds::LINE, marks: Vec::new() },
            Filter { kinds: Kinds::WORDS, marks: vec![(Mark::Shown, true)] },
            Filter { kinds: Kinds::BLOCK, marks: vec![(Mark::Backdrop, true)] },
        ])
    }
}

impl Filters {
    fn intern(&mut self, filter: Filter) -> FilterId {
        let index = self.0.iter().position(|known| *known == filter).unwrap_or_else(|| {
            self.0.push(filter);
            self.0.len() - 1
        });
        FilterId(index as u32)
    }
}

impl std::ops::Index<FilterId> for Filters {
    type Output = Filter;

    fn index(&self, id: FilterId) -> &Filter {
        &self.0[id.0 as usize]
    }
}

/// One way for the condition to hold.
pub struct Case {
    pub filters: Vec<FilterId>,
    /// Cheapest first.
    pub conjuncts: Vec<Node<Test>>,
    /// Whether it has two variables, and swapping them is known to change nothing.
    pub is_symmetric: bool,
}

/// That no boxes meet a condition.
pub struct Claim {
    pub cases: Vec<Case>,
    /// How many of the variables, from the first, name a finding. Boxes that are related only by their values, and
    /// not by where they are, would otherwise give a finding for every pair.
    pub culprits: usize,
    /// By how much boxes that meet the condition are wrong.
    pub amount: Option<Node<Quantity>>,
}

impl Claim {
    pub fn never(
        condition: Node<Test>,
        variables: usize,
        amount: Option<Node<Quantity>>,
        filters: &mut Filters,
    ) -> Claim {
        let (mut pending, mut cases) = (vec![vec![condition]], Vec::new());
        while let Some(parts) = pending.pop() {
            let mut conjuncts = Vec::new();
            parts.into_iter().for_each(|part| flatten(part, &mut conjuncts));
            // A disjunction is split where that lets filters take in more: at the top, and among kinds and marks.
            let room = MOST_CASES.saturating_sub(pending.len() + cases.len());
            let splittable = conjuncts.iter().enumerate().find_map(|(index, conjunct)| {
                let worthwhile = conjuncts.len() == 1 || !conjunct.facts.varies;
                Some((index, disjuncts(conjunct).filter(|parts| worthwhile && parts.len() <= room)?))
            });
            match splittable {
                Some((index, parts)) => {
                    conjuncts.remove(index);
                    pending.extend(parts.into_iter().rev().map(|part| [&conjuncts[..], &[part]].concat()));
                }
                None => cases.push(Case::new(conjuncts, variables, filters)),
            }
        }
        let mut relations = cases.iter().flat_map(|case| &case.conjuncts).filter(|it| it.facts.slots.count_ones() > 1);
        let culprits = if relations.any(|relation| relation.facts.positional) { variables } else { variables.min(1) };
        Claim { cases, culprits, amount }
    }
}

impl Case {
    fn new(mut conjuncts: Vec<Node<Test>>, variables: usize, filters: &mut Filters) -> Case {
        let filter = |slot| {
            let mut filter = filters[FilterId::ANY].clone();
            conjuncts.retain(|conjunct| !filter.absorb(conjunct, Slot(slot)));
            filters.intern(filter)
        };
        let filters: Vec<_> = (0..variables).map(filter).collect();
        conjuncts.sort_by_key(|conjunct| conjunct.facts.cost);
        let is_symmetric = matches!(*filters, [a, b] if a == b) && are_symmetric(&conjuncts);
        Case { filters, conjuncts, is_symmetric }
    }
}

/// Whether the conjuncts say only that two boxes collide, and perhaps that both are exposed.
fn are_symmetric(conjuncts: &[Node<Test>]) -> bool {
    let slots = |place: &Node<Place>| if matches!(**place, Place::Bound(_)) { place.facts.slots } else { 0 };
    let exposed = conjuncts.iter().try_fold(0, |exposed, conjunct| match &**conjunct {
        Test::Collide(a, b) if slots(a) | slots(b) == 0b11 => Some(exposed),
        Test::Exposed(of) if slots(of) != 0 => Some(exposed | slots(of)),
        _ => None,
    });
    matches!(exposed, Some(0 | 0b11)) && conjuncts.iter().any(|conjunct| matches!(**conjunct, Test::Collide(..)))
}

fn flatten(test: Node<Test>, conjuncts: &mut Vec<Node<Test>>) {
    match (&*test, disjuncts(&test)) {
        (Test::All(parts), _) => parts.iter().for_each(|part| flatten(part.clone(), conjuncts)),
        (_, Some(mut only)) if only.len() == 1 => flatten(only.remove(0), conjuncts),
        _ => conjuncts.push(test),
    }
}

fn disjuncts(test: &Test) -> Option<Vec<Node<Test>>> {
    let Test::Not(inner) = test else { return None };
    let Test::All(parts) = &**inner else { return None };
    Some(parts.iter().map(|part| !part.clone()).collect())
}

/// How far a condition that fails is from holding, judged by the comparisons that it concludes with.
pub fn shortfall(test: &Node<Test>) -> Option<Node<Quantity>> {
    let excess = |a: &Node<Quantity>, b: &Node<Quantity>| Some(Quantity::Difference(a.clone(), b.clone()).into());
    match &**test {
        Test::Less(a, b) => excess(a, b),
        Test::All(parts) => {
            let mut amounts = parts.iter().take(MOST_CASES).map(shortfall);
            let first = amounts.next()??;
            amounts.try_fold(first, |most, next| Some(Quantity::Max(most, next?).into()))
        }
        Test::Not(inner) => match &**inner {
            Test::Less(a, b) => excess(b, a),
            Test::All(parts) => shortfall(&!parts.last()?.clone()),
            _ => None,
        },
        _ => None,
    }
}
