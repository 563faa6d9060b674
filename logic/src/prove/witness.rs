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

/// The index in `chosen` of a witness for these sightings, which is added if none there will do.
pub fn choose(sightings: &[Sighting], chosen: &mut Vec<Witness>) -> Option<usize> {
    // The most ordinary settings are the easiest to reproduce.
    let rank = |sighting: &Sighting, run: &Interval, is_narrow: bool| {
        let is_whole = run.centre().is_integer() && sighting.setting.iter().all(Rational::is_integer);
        (!is_whole, is_narrow, sighting.font_size, sighting.scrollbar, Reverse(length(run)))
    };
    let mut best = None;
    for sighting in sightings {
        if best.as_ref().is_some_and(|((odd, narrow, font_size, ..), ..): &((bool, bool, u32, _, _), _, _)| {
            !odd && !narrow && *font_size < sighting.font_size
        }) {
            continue;
        }
        let runs = [
            (longest(reasonable(&sighting.widths, sighting.font_size).iter()), false),
            (longest(sighting.widths.iter()), true),
        ];
        for (run, is_narrow) in runs.into_iter().filter_map(|(run, is_narrow)| Some((run?, is_narrow))) {
            let rank = rank(sighting, &run, is_narrow);
            if best.as_ref().is_none_or(|(best, ..)| rank < *best) {
                best = Some((rank, sighting, run));
            }
        }
    }
    let (_, sighting, run) = best?;
    let &Sighting { stage, font_size, scrollbar, ref setting, .. } = sighting;
    let own = Witness { stage, width: run.centre(), setting: setting.clone(), font_size, scrollbar };
    let leeway = length(&run) * Rational::new(3, 8);
    let serves = |other: &Witness| {
        (other.stage, other.font_size, other.scrollbar, &other.setting) == (stage, font_size, scrollbar, setting)
            && other.width.is_integer() == own.width.is_integer()
            && run.contains(&other.width)
            && (&other.width - &own.width).abs() <= leeway
    };
    chosen.iter().position(serves).or_else(|| {
        chosen.push(own);
        Some(chosen.len() - 1)
    })
}
