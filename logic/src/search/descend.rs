//! Splits the groups of a tuple, and visits the tuples of their parts.

use std::ops::Range;

use boxproof_solver::Cond;

use super::{Goal, Member, Search, Slots, Stop};
use crate::language::case::Case;
use crate::language::formula::Slot;
use crate::scene::{Extent, Group, Referent};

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

impl<'t> Search<'_, '_, 't> {
    /// Splits the largest group, for every variable that has it.
    pub(super) fn descend(&mut self, case: &Case, tuple: &mut [Member<'t>], mut wanted: Cond<'t>) -> Result<(), Stop> {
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
        let is_direct = tuple.len() == 1 && case.conjuncts.iter().all(|it| !it.screens);
        let is_fine = is_direct || (tuple.len() == 1 && scene.is_in_paragraph(group));
        let tiles_pass = is_direct
            && self.goal != Goal::Exhaust
            && scene.tiles(group).is_some_and(|tiles| self.passes(case, Member { group: tiles, ..tuple[0] }));
        let first = self.parts.len();
        let mut offer = |part| {
            let presence = scene.presence(part);
            if sharing().any(|(_, member)| scene.selects(presence, member.selection)) {
                self.parts.push((part, presence));
            }
        };
        match tiles_pass {
            true => scene.split(group, true).flat_map(|tile| scene.split(tile, false).skip(1)).for_each(offer),
            false => scene.split(group, is_fine).for_each(&mut offer),
        }
        let parts = first..self.parts.len();
        // A split that leaves the same boxes is not evaluated, unless it is the last chance before they part, or it
        // reaches the lines that a block's summary blurs.
        let is_same = match self.parts[first..] {
            [(Group { extent: Extent::Run(_, start, end), .. }, _)] if end - start > 1 => false,
            [(only, _)] => only.single().is_none() && scene.is_in_paragraph(only) == scene.is_in_paragraph(group),
            _ => false,
        };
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

    /// Whether no box of a group can fail a case of one variable.
    fn passes(&mut self, case: &Case, Member { group, selection, .. }: Member<'t>) -> bool {
        self.evaluator.bind(Slot(0), Referent::Among(group, selection));
        self.evaluator.focus_on(Cond::TRUE);
        case.conjuncts.iter().any(|conjunct| self.evaluator.test(&conjunct.test, true).is_false())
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
}
