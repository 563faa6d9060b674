//! Multi-column layout (CSS Multi-column Layout 1).
//!
//! The content is laid out once, as one tall column. For each way in which its lines break, that column is then cut
//! at the places that make the columns as short as they can be, and the pieces are set side by side.

mod pieces;

use boxproof_solver::{Path, Rational, Real};
use boxproof_style::{ColumnFill, Direction};

use self::pieces::{Cutter, Gap};
use crate::context::Context;
use crate::fragment::{Alternative, Offset};
use crate::independent::{Container, Content};
use crate::intrinsic::Extent;
use crate::lengths::TOLERANCE;
use crate::sizing::ContainingBlock;
use crate::tree::BoxId;

/// No container is divided into more columns than this.
const MOST_COLUMNS: i64 = 1000;

/// The part of the tall column that one column shows.
#[derive(Clone, Copy)]
struct Slice<'t> {
    top: Real<'t>,
    /// Where its content ends, and where the next column starts. Margins between the two are dropped.
    bottom: Real<'t>,
    next: Option<Real<'t>>,
}

impl<'t> Context<'t> {
    fn column_gap(&self, id: BoxId, basis: Real<'t>) -> Real<'t> {
        let style = self.style(id);
        self.resolve(style.column_gap.as_ref().unwrap_or(&style.font_size), basis)
    }

    /// The intrinsic widths of a multi-column container, from those of its content.
    pub fn column_widths(&self, id: BoxId, content: Extent<'t>) -> Extent<'t> {
        let (style, gap) = (self.style(id), self.column_gap(id, Real::ZERO));
        let all = |one: Real<'t>| {
            (one + gap).within(self.terms) * Rational::from(i64::from(style.column_count.unwrap_or(1))) - gap
        };
        match style.column_width.as_ref().map(|width| self.resolve(width, Real::ZERO)) {
            Some(width) => Extent { min: content.min.min(width), max: all(content.max.max(width)) },
            None => Extent { min: all(content.min), max: all(content.max) },
        }
    }

    pub fn layout_columns(&self, container: &Container<'t>) -> Content<'t> {
        let (style, room) = (self.style(container.id), container.inner.width.within(self.terms));
        let gap = self.column_gap(container.id, room);
        // Section 3.4.
        let counts = self.terms.explore(|path| {
            let most = style.column_count.map_or(MOST_COLUMNS, |count| i64::from(count).min(MOST_COLUMNS));
            let Some(width) = &style.column_width else { return most };
            let step = (self.resolve(width, Real::ZERO).max(Real::whole(1)) + gap).within(self.terms);
            (2..=most).take_while(|&count| path.le(step * Rational::from(count), room + gap)).last().unwrap_or(1)
        });
        let width = counts.merge(|&count| ((room + gap) * Rational::new(1, count) - gap).non_negative());
        let tall =
            self.layout_flow_root(&Container { inner: ContainingBlock { width, ..container.inner }, ..*container });
        let top = container.model.frame.content_origin().y;
        let tallest = container
            .heights
            .definite()
            .or(container.heights.max)
            .map(|height| height - container.model.frame.vertical());

        let mut is_rough = !tall.absolutes.is_empty();
        let outcomes = self.terms.explore(|path| {
            let count =
                counts.cases().iter().find(|(guard, _)| path.holds(*guard)).map_or(1, |&(_, count)| count as usize);
            let mut cutter = Cutter::new(self, path, container.id, &tall);
            let gaps = cutter.gaps();
            let ends = (top, cutter.content_end().unwrap_or(top));
            let balanced = (style.column_fill == ColumnFill::Balance || tallest.is_none())
                .then(|| balance(cutter.path, &gaps, ends, tall.height, count));
            let height = balanced
                .into_iter()
                .chain(tallest)
                .reduce(|a, b| if cutter.path.le(a, b) { a } else { b })
                .unwrap_or_default();
            let Filling { slices, .. } = fill(cutter.path, &gaps, ends, height);
            let mut children = Vec::new();
            for (index, slice) in slices.iter().enumerate() {
                let along = (width + gap).within(self.terms) * Rational::from(index as i64);
                let x = if style.direction == Direction::Ltr { along } else { room - width - along };
                cutter.cut(*slice, index == 0, top + height, Offset { x, y: top - slice.top }, &mut children);
            }
            is_rough |= cutter.is_rough;
            let used = slices.iter().map(|slice| slice.bottom - slice.top).fold(Real::ZERO, Real::max);
            (self.slice(&children), if balanced.is_some() { height } else { used })
        });
        let reason = "columns that cut a float, a table, a flex or grid container or a box with a height or \
                      padding, or that hold a positioned or spanning box, are not modelled";
        Content {
            height: outcomes.merge(|&(_, height)| height),
            alternatives: outcomes
                .cases()
                .iter()
                .map(|&(when, (children, _))| Alternative { when, children })
                .collect(),
            doubt: is_rough
                .then(|| self.doubt(&reason.into()))
                .or(outcomes.unknown())
                .or(counts.unknown())
                .or(tall.doubt),
            absolutes: tall.absolutes,
            baselines: tall.baselines,
            ..Content::default()
        }
    }
}

/// Columns of one height.
struct Filling<'t> {
    slices: Vec<Slice<'t>>,
    /// How much higher they must be for any to take more.
    shortage: Option<Real<'t>>,
    /// Whether one ends where a break is to be avoided.
    is_awkward: bool,
}

/// Fills columns of the given height.
fn fill<'t>(path: &mut Path<'t>, gaps: &[Gap<'t>], (top, end): (Real<'t>, Real<'t>), height: Real<'t>) -> Filling<'t> {
    let mut is_awkward = false;
    let (mut slices, mut shortage, mut top, mut next) = (Vec::new(), None, top, 0);
    loop {
        let limit = top + height + TOLERANCE;
        let fitting = gaps[next..].iter().take_while(|gap| path.le(gap.before, limit)).count();
        let forced = gaps[next..next + fitting].iter().position(|gap| gap.forced.is_some());
        if forced.is_none() && (next == gaps.len() || (next + fitting == gaps.len() && path.le(end, limit))) {
            let lack = Some(end - top - height).filter(|_| path.lt(limit, end));
            slices.push(Slice { top, bottom: end, next: None });
            return Filling { slices, shortage: least(path, shortage, lack), is_awkward };
        }
        // In the paragraph that overflows, Chromium gives up lines to widows only as far as the orphans allow.
        let filled =
            || gaps[next..next + fitting].iter().enumerate().rev().filter(|(index, gap)| index + 1 >= gap.orphans);
        let within =
            filled().take_while(|(_, gap)| gap.has_orphans).last().filter(|_| gaps[next + fitting - 1].has_orphans);
        let welcome =
            filled().find(|(_, gap)| !gap.is_avoided).map(|(index, _)| index).max(within.map(|(index, _)| index));
        let chosen = next + forced.or(welcome).unwrap_or(fitting.saturating_sub(1));
        if forced.is_none() {
            is_awkward |= welcome.is_none() && (gaps[chosen].is_avoided || chosen - next + 1 < gaps[chosen].orphans);
            shortage =
                least(path, shortage, Some(gaps.get(next + fitting).map_or(end, |gap| gap.before) - top - height));
        }
        slices.push(Slice { top, bottom: gaps[chosen].before, next: Some(gaps[chosen].after) });
        (top, next) = (gaps[chosen].after, chosen + 1);
    }
}

fn least<'t>(path: &mut Path<'t>, a: Option<Real<'t>>, b: Option<Real<'t>>) -> Option<Real<'t>> {
    a.into_iter().chain(b).reduce(|a, b| if path.le(a, b) { a } else { b })
}

/// Section 7.1, as Chromium does it: start from an equal share, and grow by the least that changes anything until
/// the content fits in `count` columns and breaks well. The `total` height includes the last margin.
fn balance<'t>(
    path: &mut Path<'t>,
    gaps: &[Gap<'t>],
    (top, end): (Real<'t>, Real<'t>),
    total: Real<'t>,
    count: usize,
) -> Real<'t> {
    // Forced breaks part the content into runs, and each further column goes to the run whose columns are highest.
    let (mut runs, mut start) = (Vec::new(), top);
    for gap in gaps {
        runs.extend(gap.forced.map(|end| (end - std::mem::replace(&mut start, gap.after), 1)));
    }
    runs.push((top + total - start, if runs.is_empty() { count } else { 1 }));
    let share = |&(length, columns): &(Real<'t>, usize)| length * Rational::new(1, columns as i64);
    let mut height = loop {
        let highest = (1..runs.len())
            .fold(0, |best, run| if path.lt(share(&runs[best]), share(&runs[run])) { run } else { best });
        if runs.iter().map(|(_, columns)| columns).sum::<usize>() >= count {
            break share(&runs[highest]);
        }
        runs[highest].1 += 1;
    };
    for _ in 0..=gaps.len() * count {
        let Filling { slices, shortage, is_awkward } = fill(path, gaps, (top, end), height);
        let overflows = slices.iter().any(|slice| path.lt(height + TOLERANCE, slice.bottom - slice.top));
        match shortage.filter(|_| slices.len() > count || overflows || is_awkward) {
            Some(shortage) => height += shortage,
            None => break,
        }
    }
    height
}
