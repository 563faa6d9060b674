//! Arranges a condition on boxes for the search: as cases, each a filter per variable and the conjuncts left over.

use super::case::Case;
use super::filter::Filters;
use super::formula::{Node, Quantity, Test};

/// How many cases a condition is split into at most.
const MOST_CASES: usize = 64;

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
        let conjuncts = cases.iter().flat_map(|case| &case.conjuncts).map(|conjunct| &conjunct.test);
        let mut relations = conjuncts.filter(|it| it.facts.slots.count_ones() > 1);
        let culprits = if relations.any(|relation| relation.facts.positional) { variables } else { variables.min(1) };
        Claim { cases, culprits, amount }
    }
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
