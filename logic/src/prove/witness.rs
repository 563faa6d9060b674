//! Chooses a window for each finding: in whole pixels, well inside where it fails, and shared where possible.

use std::cmp::Reverse;

use boxproof_solver::{Interval, Intervals, Rational};

use super::cells::StageId;
use super::examine::Sighting;

/// WCAG asks for 320 px at the usual font size and for text twice as large, but not for both at once.
const NARROWEST_IN_EMS: u32 = 20;

/// One window.
#[derive(Clone, PartialEq, Eq)]
pub struct Witness {
    pub stage: StageId,
    pub width: Rational,
    /// The height, and then the value of each variation.
    pub setting: Vec<Rational>,
    pub font_size: u32,
    pub scrollbar: u32,
}

/// The widths that are not too narrow for a font size.
pub fn reasonable(widths: &Intervals, font_size: u32) -> Intervals {
    widths.intersection(&Interval::at_least(i64::from(NARROWEST_IN_EMS * font_size).into()).into())
}

fn length(run: &Interval) -> Rational {
    run.end.value().zip(run.start.value()).map(|(high, low)| high - low).unwrap_or_default()
}

/// The longest run, among those with a whole number if there are any.
pub fn longest(runs: impl Iterator<Item = Interval>) -> Option<Interval> {
    runs.min_by_key(|run| Reverse((run.centre().is_integer(), length(run))))
}

/// The font size at which to show a fault: the least to check, or else one well past where the fault sets in.
fn plainest_font_size(sightings: &[Sighting], least: u32) -> Option<u32> {
    let first = sightings.iter().map(|sighting| sighting.font_size).min()?;
    Some(if first == least { least } else { (first + 2).next_multiple_of(4) })
}

/// The index in `chosen` of a witness for these sightings, which is added if none there will do.
pub fn choose(sightings: &[Sighting], least_font_size: u32, chosen: &mut Vec<Witness>) -> Option<usize> {
    let aim = plainest_font_size(sightings, least_font_size)?;
    let mut nearest_first: Vec<_> = sightings.iter().collect();
    nearest_first.sort_by_key(|sighting| sighting.font_size.abs_diff(aim));
    // The most ordinary settings are the easiest to reproduce.
    let mut candidates = Vec::new();
    for equals in nearest_first.chunk_by(|a, b| a.font_size.abs_diff(aim) == b.font_size.abs_diff(aim)) {
        for &sighting in equals {
            let roomy = longest(reasonable(&sighting.widths, sighting.font_size).iter());
            for (run, is_narrow) in [(roomy, false), (longest(sighting.widths.iter()), true)] {
                let Some(run) = run else { continue };
                let is_whole = run.centre().is_integer() && sighting.setting.iter().all(Rational::is_integer);
                candidates.push((
                    (!is_whole, is_narrow, sighting.font_size.abs_diff(aim), sighting.scrollbar),
                    sighting,
                    run,
                ));
            }
        }
        if candidates.iter().any(|((is_odd, is_narrow, ..), ..)| !is_odd && !is_narrow) {
            break;
        }
    }
    let best = candidates.iter().map(|(rank, ..)| *rank).min()?;
    candidates.retain(|(rank, ..)| *rank == best);
    candidates.sort_by_cached_key(|(_, _, run)| Reverse(length(run)));
    let mut witnesses = candidates.into_iter().map(|(_, sighting, run)| {
        let &Sighting { stage, font_size, scrollbar, ref setting, .. } = sighting;
        (Witness { stage, width: run.centre(), setting: setting.clone(), font_size, scrollbar }, run)
    });
    let shared = witnesses.clone().find_map(|(own, run)| chosen.iter().position(|other| other.stands_for(&own, &run)));
    shared.or_else(|| {
        chosen.push(witnesses.next()?.0);
        Some(chosen.len() - 1)
    })
}

impl Witness {
    /// Whether it differs from another only in width, and is well inside the run that the other is the centre of.
    fn stands_for(&self, other: &Witness, run: &Interval) -> bool {
        (self.stage, self.font_size, self.scrollbar, &self.setting)
            == (other.stage, other.font_size, other.scrollbar, &other.setting)
            && self.width.is_integer() == other.width.is_integer()
            && run.contains(&self.width)
            && (&self.width - &other.width).abs() <= length(run) * Rational::new(3, 8)
    }
}
