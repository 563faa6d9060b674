//! Decides a claim for all the pieces of a text at once, where it does not matter how the lines break.

use boxproof_solver::Cond;
use smallvec::SmallVec;

use super::{Certainty, Goal, Member, Search, Slots, Stop};
use crate::language::case::{Case, Conjunct};
use crate::scene::{Extent, Group};

impl<'t> Search<'_, '_, 't> {
    pub(super) fn goes_by_pieces(&self, case: &Case) -> bool {
        case.is_uniform
            && matches!(self.goal, Goal::Cover | Goal::Each)
            && self.evaluator.certainty == Certainty::Surely
    }

    /// Whether a group is a whole paragraph, or all the pieces of a box in one.
    pub(super) fn is_by_pieces(&self, group: Group<'t>) -> bool {
        group.widened().extent == Extent::Content && self.scene.samples(group.owner).is_some()
    }

    /// Searches a tuple that may fail, and enters the lines of its paragraphs only as a last resort.
    pub(super) fn visit_pieces(
        &mut self,
        case: &Case,
        tuple: &mut [Member<'t>],
        guard: Cond<'t>,
        wanted: Cond<'t>,
    ) -> Result<(), Stop> {
        if tuple.iter().all(|member| member.group.single().is_some() || self.is_by_pieces(member.group)) {
            if self.settle_pieces(case, tuple, guard) {
                return Ok(());
            }
            let widened = tuple.iter().map(|&member| Member { group: member.group.widened(), ..member });
            return self.descend(case, &mut widened.collect::<SmallVec<[_; 2]>>(), wanted);
        }
        // Each text by itself can stop the search of the other variables, once it is known to fail.
        let whole = tuple[0];

        let samples = self.scene.samples(whole.group.owner).filter(|_| whole.group.extent == Extent::Content);
        let Some(samples) = samples else { return self.descend(case, tuple, wanted) };
        let scene = self.scene;
        for sample in samples.iter().filter(|sample| scene.passes(sample.child.fragment, case.filters[0])) {
            tuple[0].group = Group { extent: Extent::Pieces(sample), ..whole.group };
            self.visit(case, tuple, 1, wanted)?;
        }
        tuple[0] = whole;
        Ok(())
    }

    /// For a tuple of paragraphs and single boxes: records the failures of the pieces that fail in every breaking,
    /// and says whether all others are known to pass.
    fn settle_pieces(&mut self, case: &Case, tuple: &[Member<'t>], guard: Cond<'t>) -> bool {
        let is_whole = |member: &Member| member.group.extent == Extent::Content;
        let Some(slot) = tuple.iter().position(is_whole) else { return self.settle_tuple(case, tuple, guard) };
        let (owner, mut narrowed) = (tuple[slot].group.owner, SmallVec::<[_; 2]>::from_slice(tuple));
        self.scene.samples(owner).into_iter().flatten().all(|sample| {
            narrowed[slot].group = Group { owner, extent: Extent::Pieces(sample) };
            !self.scene.passes(sample.child.fragment, case.filters[slot]) || self.settle_pieces(case, &narrowed, guard)
        })
    }

    fn settle_tuple(&mut self, case: &Case, tuple: &[Member<'t>], guard: Cond<'t>) -> bool {
        let is_known = self.known(tuple).is_some_and(|(all, _)| all.is_true());
        if is_known || self.evaluate(case, tuple, guard, Slots::MAX).is_false() {
            return true;
        }
        let always_exists = |member: &Member| match member.group.extent {
            Extent::Pieces(sample) => sample.breakings as usize == member.group.owner.fragment().content.len(),
            _ => true,
        };
        // On groups a test errs towards holding, so it holds for all their boxes where its opposite does not.
        let mut holds = |conjunct: &Conjunct| self.evaluator.test(&conjunct.test, false).is_false();
        let fails =
            tuple.iter().all(always_exists) && case.conjuncts.iter().all(&mut holds) && self.evaluator.doubt.is_none();
        if fails {
            self.add_failure(tuple, guard);
        }
        fails
    }
}
