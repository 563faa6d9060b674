//! The track sizing algorithm, for either axis (CSS Grid 2, sections 12.3 to 12.8).

use std::ops::Range;

use boxproof_solver::{Rational, Real};
use boxproof_style::{Breadth, TrackSize};

use crate::context::Context;
use crate::lengths::ratio;

/// A bound of a track's size, with lengths resolved.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Bound<'t> {
    Fixed(Real<'t>),
    Auto,
    MinContent,
    MaxContent,
    Flexible(Rational),
    FitContent(Real<'t>),
}

#[derive(Clone, Debug)]
pub(super) struct Track<'t> {
    pub min: Bound<'t>,
    pub max: Bound<'t>,
    /// An empty track of `auto-fit`, which has neither size nor gap.
    pub is_collapsed: bool,
    pub base: Real<'t>,
    /// The growth limit. `None` is infinite.
    limit: Option<Real<'t>>,
}

impl<'t> Track<'t> {
    fn flex(&self) -> Option<&Rational> {
        if let Bound::Flexible(factor) = &self.max { Some(factor) } else { None }
    }

    fn has_intrinsic_min(&self) -> bool {
        !matches!(self.min, Bound::Fixed(_))
    }

    fn has_intrinsic_max(&self) -> bool {
        !matches!(self.max, Bound::Fixed(_) | Bound::Flexible(_))
    }

    fn has_max_content_max(&self) -> bool {
        self.has_intrinsic_max() && self.max != Bound::MinContent
    }

    pub fn is_intrinsic(&self) -> bool {
        self.has_intrinsic_min() || !matches!(self.max, Bound::Fixed(_))
    }
}

/// What one item asks of the tracks that it spans. Sizes are of its margin box.
#[derive(Clone, Debug)]
pub(super) struct Demand<'t> {
    pub tracks: Range<usize>,
    pub min_content: Real<'t>,
    pub max_content: Real<'t>,
    /// The least that it can be.
    pub least: Real<'t>,
    /// Whether its content raises that, where the tracks allow (section 6.6).
    pub has_automatic_minimum: bool,
}

impl<'t> Demand<'t> {
    pub fn enlarge(&mut self, by: Real<'t>) {
        (self.min_content, self.max_content, self.least) =
            (self.min_content + by, self.max_content + by, self.least + by);
    }
}

/// The room that tracks are sized in.
#[derive(Clone, Copy, Debug)]
pub(super) enum Space<'t> {
    Definite(Real<'t>),
    MinContent,
    MaxContent,
}

impl<'t> Space<'t> {
    pub fn definite(self) -> Option<Real<'t>> {
        if let Space::Definite(size) = self { Some(size) } else { None }
    }
}

/// The steps in which items enlarge intrinsic tracks (section 12.5).
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    IntrinsicMinimums,
    ContentMinimums,
    MaxContentMinimums,
    IntrinsicMaximums,
    MaxContentMaximums,
}

pub(super) struct Tracks<'a, 't> {
    pub cx: &'a Context<'t>,
    pub tracks: Vec<Track<'t>>,
    pub gap: Real<'t>,
}

impl<'t> Context<'t> {
    /// A track before any item has sized it. Percentages without a `basis` act as `auto`.
    pub(super) fn track(&self, size: &TrackSize, basis: Option<Real<'t>>, is_collapsed: bool) -> Track<'t> {
        let bound = |breadth: &Breadth| match breadth {
            _ if is_collapsed => Bound::Fixed(Real::ZERO),
            Breadth::Auto => Bound::Auto,
            Breadth::MinContent => Bound::MinContent,
            Breadth::MaxContent => Bound::MaxContent,
            Breadth::Length(length) => {
                self.definite(length, basis).map_or(Bound::Auto, |size| Bound::Fixed(size.non_negative()))
            }
            Breadth::Fr(factor) => Bound::Flexible(ratio(*factor)),
            Breadth::FitContent(length) => self.definite(length, basis).map_or(Bound::MaxContent, Bound::FitContent),
        };
        let (min, max) = (bound(&size.min), bound(&size.max));
        let base = if let Bound::Fixed(size) = min { size } else { Real::ZERO };
        let limit = if let Bound::Fixed(size) = max { Some(size.max(base)) } else { None };
        Track { min, max, is_collapsed, base, limit }
    }

    /// Shares `amount` in proportion to `weights`, giving none more than its room. What none can take is left over.
    fn fill(&self, amount: Real<'t>, shares: &[(Rational, Option<Real<'t>>)]) -> Vec<Real<'t>> {
        match shares {
            _ if amount.is_zero() => return vec![amount; shares.len()],
            [(_, room)] => return vec![room.map_or(amount, |room| amount.min(room))],
            _ => {}
        }
        let outcomes = self.terms.explore(|path| {
            let mut given: Vec<_> = shares.iter().map(|(_, room)| room.filter(|room| room.is_zero())).collect();
            loop {
                let open = || (0..shares.len()).filter(|&index| given[index].is_none());
                let left = (amount - given.iter().flatten().copied().sum()).within(self.terms);
                let total = open().fold(Rational::ZERO, |sum, index| sum + &shares[index].0);
                let part = |index: usize| if total.is_zero() { Real::ZERO } else { left * (&shares[index].0 / &total) };
                let full: Vec<_> =
                    open().filter(|&index| shares[index].1.is_some_and(|room| path.lt(room, part(index)))).collect();
                if full.is_empty() {
                    return (0..shares.len())
                        .map(|index| given[index].unwrap_or_else(|| part(index)))
                        .collect::<Vec<_>>();
                }
                full.into_iter().for_each(|index| given[index] = shares[index].1);
            }
        });
        (0..shares.len()).map(|index| self.merged(&outcomes, |given| given[index])).collect()
    }
}

impl<'t> Tracks<'_, 't> {
    /// The gaps between some tracks.
    pub fn gaps(&self, span: Range<usize>) -> Real<'t> {
        let shown = self.tracks[span].iter().filter(|track| !track.is_collapsed).count();
        self.gap.within(self.cx.terms) * Rational::from(shown.saturating_sub(1) as i64)
    }

    /// The length of all tracks and gaps.
    pub fn length(&self) -> Real<'t> {
        self.tracks.iter().map(|track| track.base).sum::<Real<'t>>() + self.gaps(0..self.tracks.len())
    }

    /// Runs the algorithm but for its last step, and leaves each track's size in `base`.
    pub fn size(&mut self, demands: &[Demand<'t>], space: Space<'t>) {
        let is_flexible =
            |demand: &Demand<'t>| self.tracks[demand.tracks.clone()].iter().any(|track| track.flex().is_some());
        let mut ordered: Vec<_> = demands
            .iter()
            .map(|demand| (if is_flexible(demand) { usize::MAX } else { demand.tracks.len() }, demand))
            .collect();
        ordered.sort_by_key(|&(rank, _)| rank);
        for group in ordered.chunk_by(|a, b| a.0 == b.0) {
            let mut growable = vec![false; self.tracks.len()];
            let steps = [
                Step::IntrinsicMinimums,
                Step::ContentMinimums,
                Step::MaxContentMinimums,
                Step::IntrinsicMaximums,
                Step::MaxContentMaximums,
            ];
            for step in steps {
                self.accommodate(
                    group.iter().map(|&(_, demand)| demand),
                    step,
                    group[0].0 == usize::MAX,
                    &mut growable,
                );
            }
        }
        let rooms: Vec<_> = self
            .tracks
            .iter()
            .map(|track| (Rational::ONE, Some(track.limit.map_or(Real::ZERO, |limit| limit - track.base))))
            .collect();
        let grown = match space {
            Space::Definite(size) => self.cx.fill((size - self.length()).non_negative(), &rooms),
            Space::MinContent => return,
            Space::MaxContent => rooms.iter().filter_map(|(_, room)| *room).collect(),
        };
        self.tracks.iter_mut().zip(grown).for_each(|(track, by)| track.base += by);
        if self.tracks.iter().any(|track| track.flex().is_some()) {
            self.expand_flexible(
                ordered.iter().filter(|&&(rank, _)| rank == usize::MAX).map(|&(_, demand)| demand),
                space,
            );
        }
    }

    /// The minimum contribution of an item.
    fn minimum(&self, demand: &Demand<'t>) -> Real<'t> {
        let tracks = &self.tracks[demand.tracks.clone()];
        let is_flexible = tracks.len() > 1 && tracks.iter().any(|track| track.flex().is_some());
        if !demand.has_automatic_minimum || is_flexible || tracks.iter().all(|track| track.min != Bound::Auto) {
            return demand.least;
        }
        let fixed = tracks.iter().map(|track| if let Bound::Fixed(size) = track.max { Some(size) } else { None });
        let cap = fixed.sum::<Option<Real<'t>>>().map(|cap| cap + self.gaps(demand.tracks.clone()));
        cap.map_or(demand.min_content, |cap| demand.min_content.min(cap).max(demand.least))
    }

    /// Section 12.5.1, for a group of items and one step.
    fn accommodate<'d>(
        &mut self,
        demands: impl Iterator<Item = &'d Demand<'t>>,
        step: Step,
        flexible: bool,
        growable: &mut [bool],
    ) where
        't: 'd,
    {
        let of_limits = matches!(step, Step::IntrinsicMaximums | Step::MaxContentMaximums);
        let size = |track: &Track<'t>| track.limit.filter(|_| of_limits).unwrap_or(track.base);
        let is_affected = |track: &Track<'t>| {
            track.flex().is_some() == flexible
                && match step {
                    Step::IntrinsicMinimums => track.has_intrinsic_min(),
                    Step::ContentMinimums => matches!(track.min, Bound::MinContent | Bound::MaxContent),
                    Step::MaxContentMinimums => track.min == Bound::MaxContent,
                    Step::IntrinsicMaximums => track.has_intrinsic_max(),
                    Step::MaxContentMaximums => track.has_max_content_max(),
                }
        };
        let mut planned: Vec<Option<Real<'t>>> = vec![None; self.tracks.len()];
        for demand in demands {
            let affected: Vec<_> = demand.tracks.clone().filter(|&index| is_affected(&self.tracks[index])).collect();
            if affected.is_empty() {
                continue;
            }
            let wanted = match step {
                Step::IntrinsicMinimums => self.minimum(demand),
                Step::ContentMinimums | Step::IntrinsicMaximums => demand.min_content,
                Step::MaxContentMinimums | Step::MaxContentMaximums => demand.max_content,
            };
            let extra =
                (wanted - self.tracks[demand.tracks.clone()].iter().map(size).sum() - self.gaps(demand.tracks.clone()))
                    .non_negative();
            let is_weighted =
                affected.iter().any(|&index| self.tracks[index].flex().is_some_and(Rational::is_positive));
            let weight = |track: &Track<'t>| track.flex().filter(|_| is_weighted).cloned().unwrap_or(Rational::ONE);
            let fit = |track: &Track<'t>, from: Real<'t>| match track.max {
                Bound::FitContent(limit) if of_limits => Some((limit - from).non_negative()),
                _ => None,
            };
            let room = |&index: &usize| {
                let track = &self.tracks[index];
                let limit = track
                    .limit
                    .filter(|_| !(of_limits && growable[index]))
                    .map(|limit| (limit - size(track)).non_negative());
                (weight(track), limit.or(fit(track, size(track))))
            };
            let rooms: Vec<_> = affected.iter().map(room).collect();
            let mut given = self.cx.fill(extra, &rooms);
            if rooms.iter().all(|(_, room)| room.is_some()) {
                // What is left goes beyond the limits, to the tracks whose maximum follows their content.
                let prefers = |track: &Track<'t>| {
                    of_limits
                        || if step == Step::MaxContentMinimums {
                            track.has_max_content_max()
                        } else {
                            track.has_intrinsic_max()
                        }
                };
                let any_prefers = affected.iter().any(|&index| prefers(&self.tracks[index]));
                let beyond = |(&index, &so_far): (&usize, &Real<'t>)| {
                    let track = &self.tracks[index];
                    (
                        weight(track),
                        if any_prefers && !prefers(track) {
                            Some(Real::ZERO)
                        } else {
                            fit(track, size(track) + so_far)
                        },
                    )
                };
                let rooms: Vec<_> = affected.iter().zip(&given).map(beyond).collect();
                let more = self.cx.fill(extra - given.iter().copied().sum(), &rooms);
                given.iter_mut().zip(more).for_each(|(given, more)| *given += more);
            }
            affected
                .into_iter()
                .zip(given)
                .for_each(|(index, by)| planned[index] = Some(planned[index].map_or(by, |other| other.max(by))));
        }
        for (index, by) in planned.into_iter().enumerate().filter_map(|(index, by)| Some((index, by?))) {
            let track = &mut self.tracks[index];
            if of_limits {
                growable[index] = track.limit.is_none();
                track.limit = Some(size(track) + by);
            } else {
                track.base += by;
                track.limit = track.limit.map(|limit| limit.max(track.base));
            }
        }
    }

    /// Section 12.7.1: the size of one `fr` at which some tracks fill `space`.
    fn fraction(&self, span: Range<usize>, space: Real<'t>) -> Real<'t> {
        let (tracks, space) = (&self.tracks[span.clone()], space - self.gaps(span));
        let outcomes = self.cx.terms.explore(|path| {
            let mut flexible: Vec<_> = tracks.iter().map(Track::flex).collect();
            loop {
                let fixed: Real<'t> =
                    tracks.iter().zip(&flexible).filter(|(_, flex)| flex.is_none()).map(|(track, _)| track.base).sum();
                let total = flexible.iter().flatten().fold(Rational::ZERO, |sum, &factor| sum + factor);
                let fraction = (space - fixed).within(self.cx.terms) * total.max(Rational::ONE).recip();
                let before = flexible.iter().flatten().count();
                for (track, flex) in tracks.iter().zip(&mut flexible) {
                    flex.take_if(|factor| path.lt(fraction * *factor, track.base));
                }
                if flexible.iter().flatten().count() == before {
                    return if before == 0 { Real::ZERO } else { fraction };
                }
            }
        });
        self.cx.merged(&outcomes, |&fraction| fraction)
    }

    fn expand_flexible<'d>(&mut self, demands: impl Iterator<Item = &'d Demand<'t>>, space: Space<'t>)
    where
        't: 'd,
    {
        let fraction = match space {
            Space::Definite(size) => self.fraction(0..self.tracks.len(), size),
            Space::MinContent | Space::MaxContent => {
                let own = self.tracks.iter().filter_map(|track| {
                    Some(track.base.within(self.cx.terms) * track.flex()?.clone().max(Rational::ONE).recip())
                });
                own.chain(demands.map(|demand| self.fraction(demand.tracks.clone(), demand.max_content)))
                    .fold(Real::ZERO, Real::max)
            }
        };
        for track in &mut self.tracks {
            if let Some(factor) = track.flex() {
                track.base = track.base.max(fraction.within(self.cx.terms) * factor);
            }
        }
    }

    /// Section 12.8: `auto` tracks share what is left of `size`.
    pub fn stretch(&mut self, size: Real<'t>) {
        let count = self.tracks.iter().filter(|track| track.max == Bound::Auto).count();
        if count > 0 {
            let each = (size - self.length()).non_negative().within(self.cx.terms) * Rational::new(1, count as i64);
            self.tracks.iter_mut().filter(|track| track.max == Bound::Auto).for_each(|track| track.base += each);
        }
    }
}
