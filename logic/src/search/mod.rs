//! Finds the boxes that meet a claim's condition, and where they do.
//!
//! Each variable starts as the group of all boxes. Groups are split only where the condition might hold on them.
//! The groups of two variables are always the same or apart, and the same ones are split together.

mod descend;
mod evaluate;
mod failures;
mod uniform;

use boxproof_layout::style::NodeId;
use boxproof_solver::{Cond, Interrupted, Limits, Real, Solver, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::evaluate::{Certainty, Evaluator};
use crate::language::case::{Case, Conjunct};
use crate::language::claim::Claim;
use crate::language::formula::{Node, Quantity, Slot};
use crate::scene::{Group, Instance, Presence, Referent, Scene, Selection};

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
        parts: Vec::new(),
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
    /// Roughly how many boxes are in the group.
    size: u32,
}

/// A bit for each variable.
type Slots = u32;

struct Search<'s, 'r, 't> {
    scene: &'s Scene<'r, 't>,
    claim: &'s Claim,
    goal: Goal,
    occurs: Cond<'t>,
    solver: &'s mut Solver<'t>,
    limits: &'s Limits,
    evaluator: Evaluator<'s, 'r, 't>,
    /// The parts of the splits that are under way.
    parts: Vec<(Group<'t>, Presence)>,
    steps: u32,
    decisive: usize,
    found: Found<'t>,
}

impl<'t> Search<'_, '_, 't> {
    fn run(&mut self) -> Result<(), Stop> {
        let (scene, prunes) = (self.scene, self.goal != Goal::Exhaust);
        for case in &self.claim.cases {
            // What does not depend on geometry at all can be sure of boxes in doubt too.
            let is_geometric = case.conjuncts.iter().any(|conjunct| conjunct.test.facts.geometric);
            let sound = prunes && is_geometric && self.evaluator.certainty == Certainty::Surely;
            let groups =
                case.kinship.filter(|_| prunes).map_or_else(|| vec![Group::tree(scene.root)], |it| scene.families(it));
            for group in groups {
                let presence = scene.presence(group);
                let member = |&filter| {
                    let selection = if prunes { Selection { filter, sound } } else { Selection::ANY };
                    scene.selects(presence, selection).then_some(Member { group, selection, size: presence.size })
                };
                if let Some(mut tuple) = case.filters.iter().map(member).collect::<Option<SmallVec<[_; 2]>>>() {
                    self.visit(case, &mut tuple, Slots::MAX, Cond::TRUE)?;
                }
            }
        }
        Ok(())
    }

    /// Looks for failures where `wanted` holds. The groups of the `changed` variables are new since the last look.
    /// For single boxes, it returns where they surely fail.
    fn visit(
        &mut self,
        case: &Case,
        tuple: &mut [Member<'t>],
        changed: Slots,
        wanted: Cond<'t>,
    ) -> Result<Cond<'t>, Stop> {
        self.steps += 1;
        if self.steps.is_multiple_of(POLL_INTERVAL) {
            self.limits.poll().map_err(Stop::Interrupted)?;
        }
        let fails_filter = |(member, &filter): (&Member, _)| {
            member.group.single().is_some_and(|only| !self.scene.passes(only.fragment(), filter))
        };
        let guard = Cond::all(tuple.iter().map(|member| member.group.guard()));
        if guard.is_false() || tuple.iter().zip(&case.filters).any(fails_filter) {
            return Ok(Cond::FALSE);
        }
        if tuple.iter().all(|member| member.group.single().is_some()) {
            let failing = self.evaluate(case, tuple, guard, Slots::MAX);
            return if (failing & wanted).is_false() {
                Ok(Cond::FALSE)
            } else {
                self.record(case, tuple, failing, guard, wanted)
            };
        }
        if self.goal != Goal::Exhaust {
            let known = self.known(tuple);
            if known.is_some_and(|(all, latest)| all.is_true() || latest == guard) {
                return Ok(Cond::FALSE);
            }
            // Summaries of the parts of a tiled list are dear, and say nothing of two boxes in the same part.
            let is_futile = matches!(*tuple, [a, b] if a.group == b.group && self.scene.is_tiled(a.group));
            let failing = self.evaluate(case, tuple, guard, if is_futile { 0 } else { changed });
            if !self.scene.may_hold(failing & wanted)
                || known.is_some_and(|(all, latest)| latest == failing || (failing & !all).is_false())
            {
                return Ok(Cond::FALSE);
            }
            if self.goes_by_pieces(case) {
                return self.visit_pieces(case, tuple, guard, wanted).map(|()| Cond::FALSE);
            }
        }
        self.descend(case, tuple, wanted).map(|()| Cond::FALSE)
    }

    /// Where a tuple fails, or on groups where it may. Of groups, only what bears on the `changed` ones is asked.
    fn evaluate(&mut self, case: &Case, tuple: &[Member<'t>], guard: Cond<'t>, changed: Slots) -> Cond<'t> {
        let grouped = tuple.iter().rfold(0, |all, member| all << 1 | Slots::from(member.group.single().is_none()));
        // A search that drags on gets whatever help there is.
        let is_long =
            self.steps as usize > self.scene.stage.tree.box_count() / 4 && case.conjuncts.iter().any(|it| it.screens);
        let is_asked = |Conjunct { test, screens }: &Conjunct| {
            (changed == Slots::MAX || test.facts.slots & changed != 0)
                && (*screens || is_long || test.facts.slots & grouped == 0)
        };
        if !case.conjuncts.iter().any(is_asked) && grouped != 0 {
            return guard;
        }
        for (slot, &Member { group, selection, .. }) in tuple.iter().enumerate() {
            self.evaluator.bind(Slot(slot), group.single().map_or(Referent::Among(group, selection), Referent::Box));
        }
        self.evaluator.doubt = None;
        self.evaluator.focus_on(guard);
        let mut failing = guard;
        // The conjunct that last ruled something out is the likeliest to do so again.
        let first = self.decisive.min(case.conjuncts.len());
        for index in std::iter::once(first).chain((0..case.conjuncts.len()).filter(|&index| index != first)) {
            if let Some(conjunct) = case.conjuncts.get(index).filter(|conjunct| is_asked(conjunct)) {
                failing &= self.evaluator.test(&conjunct.test, true);
            }
            if failing.is_false() {
                self.decisive = index;
                break;
            }
        }
        failing
    }
}
