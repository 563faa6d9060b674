//! Finds the boxes that meet a claim's condition, and where they do.
//!
//! Each variable starts as the group of all boxes. Groups are split only where the condition might hold on them.
//! The groups of two variables are always the same or apart, and the same ones are split together.

mod evaluate;

use boxproof_layout::style::NodeId;
use boxproof_solver::{Cond, Interrupted, Limits, Real, Solver, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::evaluate::{Certainty, Evaluator};
use crate::language::claim::{Case, Claim};

use crate::language::formula::{Kinds, Node, Quantity, Slot};
use crate::scene::{Census, Extent, Group, Instance, Referent, Scene, Selection};

/// How many groups are evaluated between looks at the clock.
const POLL_INTERVAL: u32 = 256;

/// The elements that a finding is about, in a fixed order. They identify it across windows and font sizes.
pub type Culprits = SmallVec<[NodeId; 2]>;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Every failing window, with the outermost boxes that fail there.
    Cover,
    /// Every failing window of every element.
    Each,
    /// In one window, every element that fails, with its worst boxes.
    List,
    /// As `List`, but in every window and with no box skipped. It is slow, and shows that skipping changes nothing.
    Exhaust,
}

/// How some elements fail.
pub struct Failure<'t> {
    /// Where they surely do.
    pub condition: Cond<'t>,
    /// Their worst boxes, if the goal is a list.
    pub boxes: SmallVec<[&'t Instance<'t>; 2]>,
    pub amount: Option<f64>,
    /// What was last added to the condition, which is likely to come again.
    latest: Cond<'t>,
}

/// What a search found.
#[derive(Default)]
pub struct Found<'t> {
    pub failures: FxHashMap<Culprits, Failure<'t>>,
    /// An unknown on which some further failure depends.
    pub doubt: Option<Var>,
    /// Why the search is incomplete, if it is.
    pub interrupted: Option<Interrupted>,
}

/// Searches a rendering that occurs where `occurs` holds. The failures' conditions do not include that.
pub fn search<'t>(
    scene: &Scene<'_, 't>,
    claim: &Claim,
    goal: Goal,
    occurs: Cond<'t>,
    solver: &mut Solver<'t>,
    limits: &Limits,
) -> Found<'t> {
    let evaluator = Evaluator::new(scene, Certainty::Surely);
    let mut search = Search {
        scene,
        claim,
        goal,
        occurs,
        solver,
        limits,
        evaluator,
        steps: 0,
        decisive: 0,
        found: Found::default(),
    };
    let mut outcome = search.run();
    // One doubt makes the verdict, so the costlier reading stops at the first.
    if outcome.is_ok() && goal != Goal::List && (scene.met_doubt.get() || occurs.unknown().is_some()) {
        search.evaluator.certainty = Certainty::Possibly;
        outcome = search.run();
    }
    match outcome {
        Err(Stop::Doubt(unknown)) => search.found.doubt = Some(unknown),
        Err(Stop::Interrupted(why)) => search.found.interrupted = Some(why),
        Ok(()) => {}
    }
    search.found
}

/// The value of a formula with its variables bound to these boxes.
pub fn value_of<'t>(scene: &Scene<'_, 't>, formula: &Node<Quantity>, boxes: &[&'t Instance<'t>]) -> Option<Real<'t>> {
    let mut evaluator = Evaluator::new(scene, Certainty::Surely);
    boxes.iter().enumerate().for_each(|(slot, &instance)| evaluator.bind(Slot(slot), Referent::Box(instance)));
    evaluator.quantity(formula).low
}

enum Stop {
    Doubt(Var),
    Interrupted(Interrupted),
}

/// The group of one variable.
#[derive(Clone, Copy)]
struct Member<'t> {
    group: Group<'t>,
    selection: Selection,
    census: Census,
}

type Tuple<'t> = SmallVec<[Member<'t>; 2]>;

struct Search<'s, 'r, 't> {
    scene: &'s Scene<'r, 't>,
    claim: &'s Claim,
    goal: Goal,
    occurs: Cond<'t>,
    solver: &'s mut Solver<'t>,
    limits: &'s Limits,
    evaluator: Evaluator<'s, 'r, 't>,
    steps: u32,
    decisive: usize,
    found: Found<'t>,
}

impl<'t> Search<'_, '_, 't> {
    fn run(&mut self) -> Result<(), Stop> {
        let sound = self.evaluator.certainty == Certainty::Surely && self.goal != Goal::Exhaust;
        for case in &self.claim.cases {
            // What does not depend on geometry at all can be sure of boxes in doubt too.
            let sound = sound && case.conjuncts.iter().any(|conjunct| conjunct.facts.geometric);
            let everything = Group::tree(self.scene.root);
            let selection =
                |filter| if self.goal == Goal::Exhaust { Selection::ANY } else { Selection { filter, sound } };
            let members = case.filters.iter().map(|&filter| self.member(everything, selection(filter)));
            if let Some(tuple) = members.collect::<Option<Tuple>>() {
                self.visit(case, &tuple, Cond::TRUE)?;
            }
        }
        Ok(())
    }

    fn member(&self, group: Group<'t>, selection: Selection) -> Option<Member<'t>> {
        Some(Member { group, selection, census: self.scene.census(group, selection)? })
    }

    /// Looks for failures where `wanted` holds. For single boxes, it returns where they surely fail.
    fn visit(&mut self, case: &Case, tuple: &[Member<'t>], wanted: Cond<'t>) -> Result<Cond<'t>, Stop> {
        self.steps += 1;
        if self.steps.is_multiple_of(POLL_INTERVAL) {
            self.limits.poll().map_err(Stop::Interrupted)?;
        }
        let is_single = tuple.iter().all(|member| member.group.single().is_some());
        let culprits = self.culprits(tuple);
        let guard = Cond::all(tuple.iter().map(|member| member.group.guard()));
        if guard.is_false() || (!is_single && self.is_known(culprits.as_ref(), guard, false)) {
            return Ok(Cond::FALSE);
        }
        let fails_filter = |(member, &filter): (&Member, _)| {
            member.group.single().is_some_and(|only| !self.scene.passes(only.fragment(), filter))
        };
        if self.goal == Goal::Exhaust && tuple.iter().zip(&case.filters).any(fails_filter) {
            return Ok(Cond::FALSE);
        }
        if is_single || self.goal != Goal::Exhaust {
            let failing = self.evaluate(case, tuple, guard);
            if (failing & wanted).is_false() {
                return Ok(Cond::FALSE);
            }
            if let Some(culprits) = culprits.clone().filter(|_| is_single) {
                return self.record(case, tuple, culprits, failing, guard, wanted);
            }
            if self.is_known(culprits.as_ref(), failing, true) {
                return Ok(Cond::FALSE);
            }
        }
        self.descend(case, tuple, wanted).map(|()| Cond::FALSE)
    }

    fn culprits(&self, tuple: &[Member<'t>]) -> Option<Culprits> {
        let mut elements =
            tuple[..self.claim.culprits].iter().map(|member| member.census.element).collect::<Option<Culprits>>()?;
        elements.sort_unstable();
        Some(elements)
    }

    /// Whether a failure that was found settles the matter. It does not if the rendering itself may not occur.
    fn trusts_failures(&self) -> bool {
        self.evaluator.certainty == Certainty::Surely || self.occurs.unknown().is_none()
    }

    /// Whether the elements are already known to fail wherever a condition holds. `thorough` builds a term to see.
    fn is_known(&self, culprits: Option<&Culprits>, condition: Cond<'t>, thorough: bool) -> bool {
        let wants_worst = !matches!(self.goal, Goal::Cover | Goal::Each)
            && self.claim.cases.iter().all(|case| case.filters.len() == self.claim.culprits);
        let known = culprits
            .filter(|_| !wants_worst && self.trusts_failures())
            .and_then(|culprits| self.found.failures.get(culprits));
        known.is_some_and(|known| {
            known.condition.is_true()
                || known.latest == condition
                || (thorough && (condition & !known.condition).is_false())
        })
    }

    fn evaluate(&mut self, case: &Case, tuple: &[Member<'t>], guard: Cond<'t>) -> Cond<'t> {
        for (slot, &Member { group, selection, .. }) in tuple.iter().enumerate() {
            self.evaluator.bind(Slot(slot), group.single().map_or(Referent::Among(group, selection), Referent::Box));
        }
        self.evaluator.doubt = None;
        let mut failing = guard;
        // The conjunct that last ruled something out is the likeliest to do so again.
        let first = self.decisive.min(case.conjuncts.len());
        for index in std::iter::once(first).chain((0..case.conjuncts.len()).filter(|&index| index != first)) {
            failing &= case.conjuncts.get(index).map_or(Cond::TRUE, |conjunct| self.evaluator.test(conjunct, true));
            if failing.is_false() {
                self.decisive = index;
                break;
            }
        }
        failing
    }

    /// Splits the largest group, for every variable that has it.
    fn descend(&mut self, case: &Case, tuple: &[Member<'t>], mut wanted: Cond<'t>) -> Result<(), Stop> {
        // The variables that name a finding go first, so that the search of the others can stop once it is known.
        let splittable = tuple.iter().enumerate().filter(|(_, member)| member.group.single().is_none());
        let largest = splittable.max_by_key(|(slot, member)| (*slot < self.claim.culprits, member.census.count));
        let Some((_, &Member { group, .. })) = largest else { return Ok(()) };
        let parts = if tuple.len() == 1 { self.scene.split_finely(group) } else { self.scene.split(group) };
        let tuples = self.combinations(case, tuple, group, &parts);
        // A split that leaves the same boxes has nothing new to evaluate.
        if let [only] = &*tuples
            && only.iter().any(|member| member.group.single().is_none())
            && !matches!(group.extent, Extent::Tree if group.owner.kind().meets(Kinds::BLOCK))
        {
            return self.descend(case, only, wanted);
        }
        for next in &tuples {
            let failing = self.visit(case, next, wanted)?;
            if self.goal == Goal::Cover && tuple.len() == 1 && group.extent == Extent::Tree && self.trusts_failures() {
                wanted &= !failing;
            }
            if wanted.is_false() {
                break;
            }
        }
        Ok(())
    }

    /// The tuples in which the variables that have `group` have one of its parts each.
    fn combinations(&self, case: &Case, tuple: &[Member<'t>], group: Group<'t>, parts: &[Group<'t>]) -> Vec<Tuple<'t>> {
        // Each tuple comes with the part that its latest such variable took.
        let mut tuples = vec![(None, Tuple::from_slice(tuple))];
        for slot in (0..tuple.len()).filter(|&slot| tuple[slot].group == group) {
            let members = parts
                .iter()
                .enumerate()
                .filter_map(|(index, &part)| Some((index, self.member(part, tuple[slot].selection)?)));
            let earlier = std::mem::take(&mut tuples);
            for (index, member) in members {
                let fits = |other: usize| match group.has_exclusive_parts() {
                    true => other == index,
                    false => other <= index || !case.is_symmetric || self.goal == Goal::Exhaust,
                };
                for (_, so_far) in earlier.iter().filter(|(other, _)| other.is_none_or(fits)) {
                    tuples.push_mut((Some(index), so_far.clone())).1[slot] = member;
                }
            }
        }
        tuples.into_iter().map(|(_, tuple)| tuple).collect()
    }

    fn record(
        &mut self,
        case: &Case,
        tuple: &[Member<'t>],
        culprits: Culprits,
        mut failing: Cond<'t>,
        guard: Cond<'t>,
        wanted: Cond<'t>,
    ) -> Result<Cond<'t>, Stop> {
        if self.evaluator.certainty == Certainty::Possibly {
            let (possible, doubt) = (failing, self.evaluator.doubt.or(self.occurs.unknown()));
            self.evaluator.certainty = Certainty::Surely;
            failing = self.evaluate(case, tuple, guard);
            self.evaluator.certainty = Certainty::Possibly;
            let known = self.found.failures.get(&culprits).map_or(Cond::FALSE, |known| known.condition);
            let open = [possible, wanted, self.occurs.possibly(), !((failing | known) & self.occurs.surely())];
            if let Some(doubt) = doubt
                && self.solver.check_assuming(&open).map_err(Stop::Interrupted)?
            {
                return Err(Stop::Doubt(doubt));
            }
        }
        if failing.is_false() {
            return Ok(failing);
        }
        let amount = self.claim.amount.as_ref().filter(|_| self.goal == Goal::List);
        let boxes = || tuple.iter().map(|member| member.group.owner).collect::<SmallVec<_>>();
        let amount = amount.and_then(|it| Some(value_of(self.scene, it, &boxes())?.nominal().as_constant()?.to_f64()));
        let fresh = || Failure { condition: Cond::FALSE, latest: failing, boxes: boxes(), amount };
        let failure = self.found.failures.entry(culprits).or_insert_with(fresh);
        (failure.condition, failure.latest) = (failure.condition | failing, failing);
        if amount > failure.amount {
            (failure.boxes, failure.amount) = (boxes(), amount);
        }
        Ok(failing)
    }
}
