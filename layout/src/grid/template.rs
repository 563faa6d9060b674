//! The explicit grid along one axis: its tracks and the names of its lines (CSS Grid 2, section 7).

use std::ops::Range;

use boxproof_solver::{Path, Real};
use boxproof_style::{Breadth, ComputedStyle, Name, TrackItem, TrackList, TrackSize};

use crate::context::Context;
use crate::lengths::TOLERANCE;

/// No grid has more tracks than this along an axis.
pub(super) const MOST_TRACKS: i32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Columns,
    Rows,
}

#[derive(Clone, Default)]
pub(super) struct Template<'s> {
    sizes: Vec<&'s TrackSize>,
    implicit: &'s [TrackSize],
    /// How many tracks the explicit grid has, which areas may make more than there are sizes.
    pub count: i32,
    /// Each name with the index of its line, in order of the lines.
    pub names: Vec<(Name, i32)>,
    /// The tracks that come from `auto-fit`.
    pub collapsible: Range<i32>,
}

impl Dimension {
    /// `grid-template-columns` or `grid-template-rows`.
    pub(super) fn template(self, style: &ComputedStyle) -> &TrackList {
        if self == Dimension::Columns { &style.grid_template_columns } else { &style.grid_template_rows }
    }
}

impl<'s> Template<'s> {
    /// The template with its `auto-fill` or `auto-fit` written out so many times.
    pub fn new(style: &'s ComputedStyle, dimension: Dimension, repetitions: usize) -> Template<'s> {
        let implicit = if dimension == Dimension::Columns { &style.grid_auto_columns } else { &style.grid_auto_rows };
        let mut template = Template { implicit, ..Template::default() };
        template.extend(&dimension.template(style).items, repetitions);
        let areas = &style.grid_template_areas;
        template.count =
            (template.sizes.len() as i32)
                .max(if dimension == Dimension::Columns { areas.columns } else { areas.rows } as i32);
        template.name_areas(style, dimension);
        template
    }

    /// The template of a subgrid that spans `count` tracks, with the names that its parent gives their lines.
    pub fn adopted(
        style: &'s ComputedStyle,
        dimension: Dimension,
        count: i32,
        names: Vec<(Name, i32)>,
    ) -> Template<'s> {
        let mut template = Template { count, names, ..Template::default() };
        let own = &*dimension.template(style).items;
        let fixed = own.iter().filter(|item| matches!(item, TrackItem::Names(_))).count();
        let lines = own.iter().flat_map(|item| match item {
            TrackItem::AutoRepeat { items, .. } => {
                let times = (count as usize + 1).saturating_sub(fixed) / items.len().max(1);
                items.iter().cycle().take(times * items.len()).collect()
            }
            other => vec![other],
        });
        for (line, item) in (0..=count).zip(lines) {
            if let TrackItem::Names(names) = item {
                template.names.extend(names.iter().map(|name| (name.clone(), line)));
            }
        }
        template.name_areas(style, dimension);
        template
    }

    fn name_areas(&mut self, style: &ComputedStyle, dimension: Dimension) {
        for area in style.grid_template_areas.areas.iter() {
            let span = if dimension == Dimension::Columns { &area.columns } else { &area.rows };
            let ends = [("start", span.start), ("end", span.end)];
            self.names
                .extend(ends.map(|(end, line)| (format!("{}-{end}", area.name).into(), self.count.min(line as i32))));
        }
        self.names.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        self.names.dedup();
    }

    fn extend(&mut self, items: &'s [TrackItem], repetitions: usize) {
        for item in items {
            let line = self.sizes.len() as i32;
            match item {
                TrackItem::Names(names) => self.names.extend(names.iter().map(|name| (name.clone(), line))),
                TrackItem::Track(size) => self.sizes.push(size),
                TrackItem::AutoRepeat { fit, items } => {
                    (0..repetitions).for_each(|_| self.extend(items, 0));
                    if *fit {
                        self.collapsible = line..self.sizes.len() as i32;
                    }
                }
            }
        }
    }

    /// The size of the track that starts at a line, which may lie outside the explicit grid.
    pub fn size(&self, line: i32) -> &'s TrackSize {
        let beyond = if line < 0 { line } else { line - self.sizes.len() as i32 };
        let implicit = || self.implicit.get(beyond.rem_euclid(self.implicit.len().max(1) as i32) as usize);
        usize::try_from(line)
            .ok()
            .and_then(|index| self.sizes.get(index).copied())
            .or_else(implicit)
            .unwrap_or(&TrackSize::AUTO)
    }
}

/// The room that automatic repetitions have.
#[derive(Clone, Copy)]
pub(super) enum RepeatRoom<'t> {
    /// They may not exceed it.
    AtMost(Real<'t>),
    /// They have to cover it.
    AtLeast(Real<'t>),
}

impl<'t> Context<'t> {
    /// How often `auto-fill` or `auto-fit` repeats (section 7.2.3.2).
    pub(super) fn repetitions(
        &self,
        path: &mut Path<'t>,
        style: &ComputedStyle,
        dimension: Dimension,
        room: RepeatRoom<'t>,
        gap: Real<'t>,
    ) -> usize {
        let (RepeatRoom::AtMost(size) | RepeatRoom::AtLeast(size)) = room;
        let length = |items: &[TrackItem], least: Real<'t>| -> Real<'t> {
            let fixed = |breadth: &Breadth| {
                if let Breadth::Length(length) = breadth { Some(self.resolve(length, size)) } else { None }
            };
            let track = |item: &TrackItem| match item {
                TrackItem::Track(track) => {
                    [&track.min, &track.max].into_iter().filter_map(fixed).fold(least, Real::max) + gap
                }
                _ => Real::ZERO,
            };
            items.iter().map(track).sum()
        };
        let all = &*dimension.template(style).items;
        let Some(repeated) =
            all.iter().find_map(|item| if let TrackItem::AutoRepeat { items, .. } = item { Some(items) } else { None })
        else {
            return 0;
        };
        let step = length(repeated, Real::whole(1));
        let (mut count, mut used) = (1, length(all, Real::ZERO) + step - gap);
        let mut has_room = |used: Real<'t>| match room {
            RepeatRoom::AtMost(_) => path.le(used + step, size + TOLERANCE),
            RepeatRoom::AtLeast(_) => path.lt(used, size),
        };
        while count * repeated.len() < MOST_TRACKS as usize && has_room(used) {
            (count, used) = (count + 1, used + step);
        }
        count
    }
}
