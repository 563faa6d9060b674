//! `text-wrap: balance` (CSS Text 4, section 5.4): as many lines as greedy breaking needs, as even as they can be.

use boxproof_solver::{Path, Real};

use super::breaking::Breaker;
use crate::lengths::TOLERANCE;
use crate::tree::BreakKind;

/// Chromium leaves longer runs of lines as they are.
const MOST_LINES: usize = 6;

impl<'t> Breaker<'_, 't> {
    /// The indices of the breaks that end the lines from the break at index `first` up to the next forced one, if
    /// they take between two and six lines.
    pub(super) fn balance(&self, path: &mut Path<'t>, first: usize) -> Option<Vec<usize>> {
        let (measured, breaks) = (self.lines.measured, &self.lines.measured.paragraph.breaks);
        let last =
            (first..breaks.len()).find(|&index| matches!(breaks[index].kind, BreakKind::Forced | BreakKind::End))?;
        // The width of a line that starts before the break `from` and ends at the break `to`.
        let width = |from: usize, to: usize| match from {
            0 => self.lines.ends[to] + measured.indent,
            _ => self.lines.ends[to] - measured.line_start(breaks[from - 1].at),
        };
        let room = self.lines.width + TOLERANCE;
        let mut furthest =
            |from: usize| (from + 1..=last).take_while(|&to| path.le(width(from, to), room)).last().unwrap_or(from);
        let greedy = std::iter::successors(Some(furthest(first)), |&end| (end < last).then(|| furthest(end + 1)));
        let count = greedy.take(MOST_LINES + 1).count();
        if !(2..=MOST_LINES).contains(&count) {
            return None;
        }
        // For each break, the least sum of squared widths with which so many lines end there, and those lines.
        let size = |from, to| measured.in_em(width(from, to));
        let mut best: Vec<Option<(f64, Vec<usize>)>> = vec![None; last + 2];
        best[first] = Some((0.0, Vec::new()));
        for _ in 0..count {
            let mut next = vec![None; last + 2];
            for (from, (cost, ends)) in
                best.iter().enumerate().take(last + 1).filter_map(|(from, so_far)| Some((from, so_far.as_ref()?)))
            {
                for to in from..=furthest(from) {
                    let cost = cost + size(from, to).powi(2);
                    if next[to + 1].as_ref().is_none_or(|(other, _): &(f64, _)| cost <= *other) {
                        next[to + 1] = Some((cost, ends.iter().copied().chain([to]).collect()));
                    }
                }
            }
            best = next;
        }
        best.pop()?.map(|(_, ends)| ends)
    }
}

impl<'t> super::measure::Measured<'_, 't> {
    /// A width relative to the font size, which is the same in every window even if the font follows the window.
    fn in_em(&self, width: Real<'t>) -> f64 {
        let value = |term: Real<'t>| term.nominal().at(&Default::default()).to_f64();
        (value(width) / value(self.font.size).max(1.0) * 1024.0).round()
    }
}
