//! Puts each item into its area of the grid (CSS Grid 2, section 8).

use std::ops::Range;

use boxproof_style::{ComputedStyle, GridAutoFlow, GridLine};
use rustc_hash::FxHashSet;

use super::template::{Dimension, MOST_TRACKS, Template};

/// The lines that an item lies between, as columns and as rows. Line zero starts the explicit grid.
pub(super) type Area = [Range<i32>; 2];

/// What an item's style says along one axis.
#[derive(Clone)]
enum Request {
    Definite(Range<i32>),
    Span(i32),
}

pub(super) fn lines_of(style: &ComputedStyle, dimension: Dimension) -> [&GridLine; 2] {
    match dimension {
        Dimension::Columns => [&style.grid_column_start, &style.grid_column_end],
        Dimension::Rows => [&style.grid_row_start, &style.grid_row_end],
    }
}

impl Template<'_> {
    /// The `count`th line of a name after `from`, or before it if negative. Implicit lines have every name.
    fn search(&self, from: i32, count: i32, name: Option<&str>) -> i32 {
        let count = count.clamp(-MOST_TRACKS, MOST_TRACKS);
        let Some(name) = name else { return from + count };
        let named = self.names.iter().filter(|(own, _)| &**own == name).map(|&(_, line)| line);
        let ahead: Vec<_> = if count > 0 {
            named.filter(|&line| line > from).collect()
        } else {
            named.rev().filter(|&line| line < from).collect()
        };
        let missing = count.abs() - ahead.len() as i32;
        match ahead.get(count.unsigned_abs() as usize - 1) {
            Some(&line) => line,
            None if count > 0 => self.count.max(from) + missing,
            None => from.min(0) - missing,
        }
    }

    /// The line that one end of a placement names by itself.
    pub fn line(&self, line: &GridLine, end: &str) -> Option<i32> {
        match line {
            GridLine::Area(name) => {
                let edge = format!("{name}-{end}");
                let found = self.names.iter().find(|(own, _)| **own == edge);
                Some(found.map_or_else(|| self.search(-1, 1, Some(name)), |&(_, line)| line))
            }
            GridLine::Line(count, name) => {
                Some(self.search(if *count > 0 { -1 } else { self.count + 1 }, *count, name.as_deref()))
            }
            GridLine::Auto | GridLine::Span(..) => None,
        }
    }

    /// The lines of a placement that has at least one definite end (section 8.3.1).
    pub fn resolve(&self, [start, end]: [&GridLine; 2]) -> Option<Range<i32>> {
        let span = |from: i32, line: &GridLine, sign: i32| match line {
            GridLine::Span(count, name) => {
                self.search(from, sign * (*count).min(MOST_TRACKS as u32) as i32, name.as_deref())
            }
            _ => from + sign,
        };
        Some(match (self.line(start, "start"), self.line(end, "end")) {
            (Some(a), Some(b)) => a.min(b)..if a == b { a + 1 } else { a.max(b) },
            (Some(a), None) => a..span(a, end, 1),
            (None, Some(b)) => span(b, start, -1)..b,
            (None, None) => return None,
        })
    }

    fn request(&self, style: &ComputedStyle, dimension: Dimension) -> Request {
        let lines = lines_of(style, dimension);
        let own = dimension.template(style);
        self.resolve(lines).map(Request::Definite).unwrap_or_else(|| match lines {
            [GridLine::Span(count, None), _] | [GridLine::Auto, GridLine::Span(count, None)] => {
                Request::Span((*count).min(MOST_TRACKS as u32) as i32)
            }
            [GridLine::Auto, GridLine::Auto] if own.subgrid => Request::Span((own.items.len() as i32 - 1).max(1)),
            _ => Request::Span(1),
        })
    }
}

/// The areas of a container's items, and the lines that the whole grid then lies between.
pub(super) struct Placement {
    pub areas: Vec<Area>,
    pub bounds: Area,
}

/// The cells that are taken, as (track that fills first, track that the grid grows by).
#[derive(Default)]
struct Taken {
    cells: FxHashSet<(i32, i32)>,
    /// Areas with too many cells to list.
    large: Vec<Area>,
}

impl Taken {
    fn cells_of(minor: &Range<i32>, major: &Range<i32>) -> Option<impl Iterator<Item = (i32, i32)> + use<>> {
        let (minor, is_small) = (minor.clone(), minor.len() * major.len() <= 256);
        is_small.then(|| major.clone().flat_map(move |b| minor.clone().map(move |a| (a, b))))
    }

    fn take(&mut self, minor: &Range<i32>, major: &Range<i32>) {
        match Taken::cells_of(minor, major) {
            Some(cells) => self.cells.extend(cells),
            None => self.large.push([minor.clone(), major.clone()]),
        }
    }

    fn is_free(&self, minor: &Range<i32>, major: &Range<i32>) -> bool {
        let meet = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        !self.large.iter().any(|[a, b]| meet(a, minor) && meet(b, major))
            && match Taken::cells_of(minor, major) {
                Some(mut cells) => !cells.any(|cell| self.cells.contains(&cell)),
                None => !self.cells.iter().any(|(a, b)| minor.contains(a) && major.contains(b)),
            }
    }
}

/// Section 8.5. Along an axis that is `closed`, as in a subgrid, items are kept within the explicit grid.
pub(super) fn place(
    items: &[&ComputedStyle],
    templates: &[Template; 2],
    flow: GridAutoFlow,
    closed: [bool; 2],
) -> Placement {
    let (minor, major) = if flow.column { (1, 0) } else { (0, 1) };
    let confine = |axis: usize, lines: Range<i32>| match closed[axis] {
        true => lines.start.clamp(0, templates[axis].count - 1)..lines.end.clamp(1, templates[axis].count),
        // Section 5.4: a grid ends somewhere, and what lies beyond is put into its last track.
        false => lines.start.clamp(-MOST_TRACKS, MOST_TRACKS - 1)..lines.end.clamp(1 - MOST_TRACKS, MOST_TRACKS),
    };
    let request = |style: &ComputedStyle, axis: usize| match templates[axis]
        .request(style, [Dimension::Columns, Dimension::Rows][axis])
    {
        Request::Definite(lines) => Request::Definite(confine(axis, lines)),
        Request::Span(span) => Request::Span(confine(axis, 0..span).end),
    };
    let requests: Vec<_> = items.iter().map(|style| (request(style, minor), request(style, major))).collect();
    let mut bounds = [0..templates[minor].count, 0..templates[major].count];
    let include = |bounds: &mut Range<i32>, lines: &Range<i32>| {
        *bounds = bounds.start.min(lines.start)..bounds.end.max(lines.end)
    };
    for (along, across) in &requests {
        for (bounds, request) in bounds.iter_mut().zip([along, across]) {
            if let Request::Definite(lines) = request {
                include(bounds, lines);
            }
        }
    }
    let mut areas: Vec<Option<Area>> = vec![None; items.len()];
    let mut taken = Taken::default();
    let mut settle = |taken: &mut Taken, index: usize, along: Range<i32>, across: Range<i32>| {
        taken.take(&along, &across);
        areas[index] = Some([along, across]);
    };
    for (index, request) in requests.iter().enumerate() {
        if let (Request::Definite(along), Request::Definite(across)) = request {
            settle(&mut taken, index, along.clone(), across.clone());
        }
    }
    let mut filled = rustc_hash::FxHashMap::default();
    for (index, request) in requests.iter().enumerate() {
        if let (Request::Span(span), Request::Definite(across)) = request {
            let from = filled.get(&across.start).copied().filter(|_| !flow.dense).unwrap_or(bounds[0].start);
            let start = (from..).find(|&start| taken.is_free(&(start..start + span), across)).unwrap_or(from);
            filled.insert(across.start, start + span);
            include(&mut bounds[0], &confine(minor, start..start + span));
            settle(&mut taken, index, start..start + span, across.clone());
        } else if let (Request::Span(span), _) = request {
            bounds[0].end = bounds[0].end.max(bounds[0].start + span);
        }
    }
    let origin = (bounds[0].start, bounds[1].start);
    let mut cursor = origin;
    for (index, (along, across)) in requests.iter().enumerate() {
        let Request::Span(depth) = *across else { continue };
        if flow.dense {
            cursor = origin;
        }
        let lines = loop {
            let lines = match along {
                Request::Definite(lines) => lines.clone(),
                Request::Span(span) => cursor.0..cursor.0 + span,
            };
            if lines.start >= cursor.0
                && lines.end <= bounds[0].end
                && taken.is_free(&lines, &(cursor.1..cursor.1 + depth))
            {
                break lines;
            }
            let wraps = matches!(along, Request::Definite(_)) || lines.end >= bounds[0].end;
            cursor = if wraps { (origin.0, cursor.1 + 1) } else { (cursor.0 + 1, cursor.1) };
        };
        cursor.0 = lines.start;
        include(&mut bounds[1], &confine(major, cursor.1..cursor.1 + depth));
        settle(&mut taken, index, lines, cursor.1..cursor.1 + depth);
    }
    let physical = |[along, across]: Area| if flow.column { [across, along] } else { [along, across] };
    let confined = |[along, across]: Area| physical([confine(minor, along), confine(major, across)]);
    Placement { areas: areas.into_iter().flatten().map(confined).collect(), bounds: physical(bounds) }
}
