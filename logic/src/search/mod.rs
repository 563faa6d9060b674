//! Finds the boxes that meet a claim's condition, and where they do.
//!
//! Each variable starts as the group of all boxes. Groups are split only where the condition might hold on them.
//! The groups of two variables are always the same or apart, and the same ones are split together.

mod evaluate;
mod uniform;

use std::ops::Range;

use boxproof_layout::style::NodeId;
use boxproof_solver::{Cond, Interrupted, Limits, Real, Solver, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::evaluate::{Certainty, Evaluator};
use crate::language::claim::{Case, Claim, Conjunct};

use crate::language::formula::{Node, Quantity, Slot};
use crate::scene::{Extent, Group, Instance, Presence, Referent, Scene, Selection};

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

/// One split of a group, which some variables share.
struct Split {
    /// Where its parts are in [`Search::parts`].
    parts: Range<usize>,
    /// The variables for which they are news.
    changed: Slots,
    is_exclusive: bool,
    /// Whether a failure of one part makes the others' failures in those windows needless.
    covers: bool,
}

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

    /// The elements that name the findings in a tuple, if they are the same for all.
    fn culprits(&self, tuple: &[Member<'t>]) -> Option<Culprits> {
        let element = |&Member { group, selection, .. }: &Member<'t>| match group.extent {
            Extent::Own => Some(self.scene.node(group.owner).element),
            _ if self.scene.is_in_paragraph(group) => self.scene.census(group, selection)?.element,
            _ => None,
        };
        let mut elements = tuple[..self.claim.culprits].iter().map(element).collect::<Option<Culprits>>()?;
        elements.sort_unstable();
        Some(elements)
    }

    /// Whether a failure that was found settles the matter. It does not if the rendering itself may not occur.
    fn trusts_failures(&self) -> bool {
        self.evaluator.certainty == Certainty::Surely || self.occurs.unknown().is_none()
    }

    /// Where the elements of a tuple are already known to fail, and what was last added to that.
    fn known(&self, tuple: &[Member<'t>]) -> Option<(Cond<'t>, Cond<'t>)> {
        let wants_worst = self.goal == Goal::List && tuple.len() == self.claim.culprits;
        if wants_worst || self.found.failures.is_empty() || !self.trusts_failures() {
            return None;
        }
        self.found.failures.get(&self.culprits(tuple)?).map(|known| (known.condition, known.latest))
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

    /// Splits the largest group, for every variable that has it.
    fn descend(&mut self, case: &Case, tuple: &mut [Member<'t>], mut wanted: Cond<'t>) -> Result<(), Stop> {
        // The variables that name a finding go first, so that the search of the others can stop once it is known.
        let splittable = tuple.iter().enumerate().filter(|(_, member)| member.group.single().is_none());
        // Whole paragraphs wait for the other variables, if they can then be decided without their lines.
        let waits = |member: &Member<'t>| self.goes_by_pieces(case) && self.is_by_pieces(member.group);
        let largest =
            splittable.max_by_key(|(slot, member)| (!waits(member), *slot < self.claim.culprits, member.size));
        let Some((_, &Member { group, .. })) = largest else { return Ok(()) };
        let scene = self.scene;
        let sharing = || tuple.iter().enumerate().filter(|(_, member)| member.group == group);
        // Halves pay only if they can be ruled out.
        let is_fine = tuple.len() == 1 && (scene.is_in_paragraph(group) || case.conjuncts.iter().all(|it| !it.screens));
        let first = self.parts.len();
        for part in scene.split(group, is_fine) {
            let presence = scene.presence(part);
            if sharing().any(|(_, member)| scene.selects(presence, member.selection)) {
                self.parts.push((part, presence));
            }
        }
        let parts = first..self.parts.len();
        // A split that leaves the same boxes has nothing new to evaluate, but for the lines that a block's summary blurs.
        let is_same = matches!(self.parts[first..], [(only, _)] if only.extent != Extent::Own && scene.is_in_paragraph(only) == scene.is_in_paragraph(group));
        let slots = sharing().fold(0, |slots, (slot, _)| slots | 1 << slot);
        let split = Split {
            parts: parts.clone(),
            changed: if is_same { 0 } else { slots },
            is_exclusive: group.has_exclusive_parts(),
            covers: self.goal == Goal::Cover
                && tuple.len() == 1
                && group.extent == Extent::Tree
                && self.trusts_failures(),
        };
        let outcome = self.assign(case, tuple, &split, slots, parts, &mut wanted);
        self.parts.truncate(first);
        outcome
    }

    /// Gives the first of the variables that are `left` each of the parts in a range, and so on for the others.
    fn assign(
        &mut self,
        case: &Case,
        tuple: &mut [Member<'t>],
        split: &Split,
        left: Slots,
        range: Range<usize>,
        wanted: &mut Cond<'t>,
    ) -> Result<(), Stop> {
        if left == 0 {
            let failing = self.visit(case, tuple, split.changed, *wanted)?;
            if split.covers {
                *wanted &= !failing;
            }
            return Ok(());
        }
        let slot = left.trailing_zeros() as usize;
        let whole = tuple[slot];
        for index in range {
            let (group, presence) = self.parts[index];
            if self.scene.selects(presence, whole.selection) && !wanted.is_false() {
                tuple[slot] = Member { group, size: presence.size, ..whole };
                let others = match split.is_exclusive {
                    true => index..index + 1,
                    false if case.is_symmetric && self.goal != Goal::Exhaust => index..split.parts.end,
                    false => split.parts.clone(),
                };
                self.assign(case, tuple, split, left & (left - 1), others, wanted)?;
            }
        }
        tuple[slot] = whole;
        Ok(())
    }

    fn record(
        &mut self,
        case: &Case,
        tuple: &[Member<'t>],
        mut failing: Cond<'t>,
        guard: Cond<'t>,
        wanted: Cond<'t>,
    ) -> Result<Cond<'t>, Stop> {
        if self.evaluator.certainty == Certainty::Possibly {
            let culprits = self.culprits(tuple).unwrap_or_default();
            let (possible, doubt) = (failing, self.evaluator.doubt.or(self.occurs.unknown()));
            self.evaluator.certainty = Certainty::Surely;
            failing = self.evaluate(case, tuple, guard, Slots::MAX);
            self.evaluator.certainty = Certainty::Possibly;
            let known = self.found.failures.get(&culprits).map_or(Cond::FALSE, |known| known.condition);
            let open = [possible, wanted, self.occurs.possibly(), !((failing | known) & self.occurs.surely())];
            if let Some(doubt) = doubt
                && self.solver.check_assuming(&open).map_err(Stop::Interrupted)?
            {
                return Err(Stop::Doubt(doubt));
            }
        }
        if !failing.is_false() {
            self.add_failure(tuple, failing);
        }
        Ok(failing)
    }

    fn add_failure(&mut self, tuple: &[Member<'t>], failing: Cond<'t>) {
        let culprits = self.culprits(tuple).unwrap_or_default();
        let amount = self.claim.amount.as_ref().filter(|_| self.goal == Goal::List);
        let boxes = || tuple.iter().map(|member| member.group.owner).collect::<SmallVec<_>>();
        let amount = amount.and_then(|it| Some(value_of(self.scene, it, &boxes())?.nominal().as_constant()?.to_f64()));
        let fresh = || Failure { condition: Cond::FALSE, latest: failing, boxes: boxes(), amount };
        let failure = self.found.failures.entry(culprits).or_insert_with(fresh);
        (failure.condition, failure.latest) = (failure.condition | failing, failing);
        if amount > failure.amount {
            (failure.boxes, failure.amount) = (boxes(), amount);
        }
    }
}
