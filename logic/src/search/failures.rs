//! Keeps what a search has found, by the elements that fail.

use boxproof_solver::Cond;
use smallvec::SmallVec;

use super::evaluate::Certainty;
use super::{Culprits, Failure, Goal, Member, Search, Slots, Stop, value_of};
use crate::language::case::Case;
use crate::scene::Extent;

impl<'t> Search<'_, '_, 't> {
    /// The elements that name the findings in a tuple, if they are the same for all.
    fn culprits(&self, tuple: &[Member<'t>]) -> Option<Culprits> {
        let element = |&Member { group, selection, .. }: &Member<'t>| match group.extent {
            Extent::Own => Some(self.scene.node(group.owner).element),
            Extent::Pieces(sample) => Some(self.scene.stage.tree[sample.child.fragment.source].element),
            _ if self.scene.is_in_paragraph(group) => self.scene.census(group, selection)?.element,
            _ => None,
        };
        let mut elements = tuple[..self.claim.culprits].iter().map(element).collect::<Option<Culprits>>()?;
        elements.sort_unstable();
        Some(elements)
    }

    /// Whether a failure that was found settles the matter. It does not if the rendering itself may not occur.
    pub(super) fn trusts_failures(&self) -> bool {
        self.evaluator.certainty == Certainty::Surely || self.occurs.unknown().is_none()
    }

    /// Where the elements of a tuple are already known to fail, and what was last added to that.
    pub(super) fn known(&self, tuple: &[Member<'t>]) -> Option<(Cond<'t>, Cond<'t>)> {
        let wants_worst = self.goal == Goal::List && tuple.len() == self.claim.culprits;
        if wants_worst || self.found.failures.is_empty() || !self.trusts_failures() {
            return None;
        }
        self.found.failures.get(&self.culprits(tuple)?).map(|known| (known.condition, known.latest))
    }

    pub(super) fn record(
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

    pub(super) fn add_failure(&mut self, tuple: &[Member<'t>], failing: Cond<'t>) {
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
