//! Collects flex items into lines and resolves their flexible lengths (CSS Flexbox 1, sections 9.3 and 9.7).

use std::ops::Range;

use boxproof_solver::{Path, Rational, Real};

use super::item::FlexItem;
use crate::context::Context;
use crate::lengths::TOLERANCE;
use crate::shares::Weights;

/// The lines of a container that wraps at `room`, or of one that does not.
pub(super) fn collect_lines<'t>(
    path: &mut Path<'t>,
    items: &[FlexItem<'t>],
    gap: Real<'t>,
    room: Option<Real<'t>>,
) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let (mut start, mut used) = (0, -gap);
    for (index, item) in items.iter().enumerate() {
        let outer = gap + item.hypothetical + item.margins;
        if index > start && room.is_some_and(|room| path.lt(room + TOLERANCE, used + outer)) {
            lines.push(start..index);
            (start, used) = (index, -gap);
        }
        used = (used + outer).compact();
    }
    lines.extend((start < items.len()).then_some(start..items.len()));
    lines
}

/// The room that some items take at their hypothetical sizes.
pub(super) fn hypothetical_length<'t>(items: &[FlexItem<'t>], gap: Real<'t>) -> Real<'t> {
    if items.is_empty() {
        Real::ZERO
    } else {
        items.iter().map(|item| item.hypothetical + item.margins + gap).sum::<Real<'t>>() - gap
    }
}

impl<'t> Context<'t> {
    /// The main size of each item of a line that has `room`. One that `would_wrap` occurs only where its items fit.
    pub(super) fn resolve_flexible_lengths(
        &self,
        items: &[FlexItem<'t>],
        gap: Real<'t>,
        room: Real<'t>,
        would_wrap: bool,
    ) -> Vec<Real<'t>> {
        let spare = room - hypothetical_length(items, gap);
        if spare.is_zero() {
            return items.iter().map(|item| item.hypothetical).collect();
        }
        let outcomes = self.terms.explore(|path| {
            let grows = items.iter().any(|item| item.grow.is_positive()) && path.lt(Real::ZERO, spare);
            let shrinks = !grows
                && items.iter().any(|item| item.shrink.is_positive())
                && path.lt(spare, Real::ZERO)
                && (!would_wrap || path.le(-TOLERANCE, spare));
            match grows || shrinks {
                true => self.flex(path, items, spare, grows),
                false => items.iter().map(|item| item.hypothetical).collect(),
            }
        });
        (0..items.len()).map(|index| self.merged(&outcomes, |sizes| sizes[index])).collect()
    }

    /// Grows or shrinks the items from their base sizes until `spare` is used up, freezing those that hit a limit.
    fn flex(&self, path: &mut Path<'t>, items: &[FlexItem<'t>], spare: Real<'t>, grows: bool) -> Vec<Real<'t>> {
        let factor = |index: usize| if grows { &items[index].grow } else { &items[index].shrink };
        let mut sizes: Vec<_> = items.iter().map(|item| item.hypothetical).collect();
        let mut flexible: Vec<_> = (0..items.len()).filter(|&index| factor(index).is_positive()).collect();
        if let [only] = *flexible
            && *factor(only) >= Rational::ONE
        {
            let item = &items[only];
            sizes[only] = item.limits.clamp(item.hypothetical + spare);
            return sizes;
        }
        flexible.retain(|&index| {
            let item = &items[index];
            if grows {
                path.le(item.base, item.hypothetical)
            } else {
                path.le(item.hypothetical, item.base) && path.lt(item.limits.min, item.base)
            }
        });
        let room: Real<'t> = sizes.iter().copied().sum::<Real<'t>>() + spare;
        let mut initial = None;
        while !flexible.is_empty() {
            flexible.iter().for_each(|&index| sizes[index] = items[index].base);
            let free = room - sizes.iter().copied().sum();
            let mut amount = if grows { free } else { -free }.non_negative();
            let factors = flexible.iter().fold(Rational::ZERO, |sum, &index| sum + factor(index));
            let initial: Real<'t> = *initial.get_or_insert(amount);
            if factors < Rational::ONE {
                amount = amount.min(initial.within(self.terms) * factors);
            }
            let weight = |&index: &usize| {
                if grows {
                    self.terms.constant(factor(index).clone())
                } else {
                    (items[index].base - items[index].frame).within(self.terms) * factor(index)
                }
            };
            let weights: Vec<_> = flexible.iter().map(weight).collect();
            let kind = if grows || flexible.iter().all(|&index| items[index].has_fixed_base) {
                Weights::Fixed
            } else {
                Weights::Varying
            };
            let mut violations = Vec::new();
            for (&index, share) in flexible.iter().zip(self.shares(amount, &weights, kind)) {
                let (item, target) = (&items[index], items[index].base + if grows { share } else { -share });
                let capped = item.limits.max.filter(|&max| path.lt(max, target));
                let may_fall_short = capped.is_some() || !grows || item.base != item.hypothetical;
                let limit = Some(item.limits.min)
                    .filter(|&min| may_fall_short && path.lt(capped.unwrap_or(target), min))
                    .or(capped);
                sizes[index] = limit.unwrap_or(target);
                violations.extend(limit.map(|limit| (index, limit - target)));
            }
            if violations.is_empty() {
                break;
            }
            let freezes_raised = path.lt(Real::ZERO, violations.iter().map(|&(_, by)| by).sum());
            violations
                .retain(|&(_, by)| if freezes_raised { path.lt(Real::ZERO, by) } else { path.le(by, Real::ZERO) });
            flexible.retain(|index| violations.iter().all(|(frozen, _)| frozen != index));
        }
        sizes
    }
}
