//! Finds where a tall column may be cut, and cuts its fragments there (CSS Fragmentation 3, section 4).

use boxproof_solver::{Path, Real};
use boxproof_style::{Break, ColumnSpan};

use super::Slice;
use crate::context::Context;
use crate::fragment::{Child, Fragment, Kind, Offset};
use crate::independent::Content;
use crate::tree::{BoxId, Contents};

/// A place between two lines or blocks.
#[derive(Clone, Copy)]
pub(super) struct Gap<'t> {
    /// The bottom of the one before, and the top of the one after.
    pub before: Real<'t>,
    pub after: Real<'t>,
    /// If a break is forced here: the end of the margin before it.
    pub forced: Option<Real<'t>>,
    /// Whether a break here would leave a widow or an orphan, or go against `break-before` or `break-after`.
    pub is_avoided: bool,
    /// If it is between lines: whether enough of them come before it.
    pub has_orphans: bool,
    /// If it is between lines: how many of them must come before it in its column.
    pub orphans: usize,
}

pub(super) struct Cutter<'a, 't> {
    cx: &'a Context<'t>,
    pub path: &'a mut Path<'t>,
    /// The tall column, as one fragment.
    whole: Fragment<'t>,
    /// Whether it has met something that a browser would cut or move in a way that is not modelled.
    pub is_rough: bool,
}

impl<'a, 't> Cutter<'a, 't> {
    pub fn new(cx: &'a Context<'t>, path: &'a mut Path<'t>, id: BoxId, tall: &Content<'t>) -> Self {
        let content =
            if tall.alternatives.is_empty() { cx.always(&tall.children) } else { cx.slice(&tall.alternatives) };
        let whole = Fragment {
            content,
            hoisted: cx.slice(&tall.hoisted),
            ..Fragment::leaf(Kind::Block, id, Real::ZERO, Real::ZERO)
        };
        Cutter { cx, path, whole, is_rough: false }
    }

    /// The children that a fragment has in this run.
    fn children(&mut self, fragment: &Fragment<'t>) -> &'t [Child<'t>] {
        fragment.content.iter().find(|case| self.path.holds(case.when)).map_or(&[], |case| case.children)
    }

    fn can_be_cut(&self, fragment: &Fragment<'t>) -> bool {
        let node = &self.cx.tree[fragment.source];
        matches!(fragment.kind, Kind::Block)
            && matches!(node.contents, Contents::Blocks(_) | Contents::Paragraph(_))
            && !node.is_inline_level()
            && !node.is_scroll_container()
            && !node.is_multi_column()
            && node.is_in_flow()
            && node.style.break_inside != Break::Avoid
    }

    /// The bottom of the last line or block. The margin after it need not fit.
    pub fn content_end(&mut self) -> Option<Real<'t>> {
        let (whole, tree) = (self.whole, self.cx.tree);
        let last = self
            .children(&whole)
            .iter()
            .rfind(|child| matches!(child.fragment.kind, Kind::Line) || tree[child.fragment.source].is_in_flow());
        last.map(|child| child.rect().bottom)
    }

    /// Every gap, from top to bottom.
    pub fn gaps(&mut self) -> Vec<Gap<'t>> {
        let (mut gaps, whole) = (Vec::new(), self.whole);
        self.collect(&whole, Real::ZERO, &mut gaps);
        gaps
    }

    fn collect(&mut self, fragment: &Fragment<'t>, top: Real<'t>, gaps: &mut Vec<Gap<'t>>) {
        let (cx, own) = (self.cx, self.cx.style(fragment.source));
        let is_line = |child: &Child<'t>| matches!(child.fragment.kind, Kind::Line);
        let all = self.children(fragment);
        let children: Vec<_> =
            all.iter().filter(|child| is_line(child) || cx.tree[child.fragment.source].is_in_flow()).collect();
        self.is_rough |= all
            .iter()
            .chain(fragment.hoisted)
            .any(|child| !is_line(child) && cx.tree[child.fragment.source].is_floating());
        for (index, child) in children.iter().enumerate() {
            let (node, y) = (&cx.tree[child.fragment.source], top + child.offset.y);
            if let Some(previous) = index.checked_sub(1).map(|index| children[index]) {
                let wishes = if is_line(child) {
                    [Break::Auto; 2]
                } else {
                    [cx.style(previous.fragment.source).break_after, node.style.break_before]
                };
                let is_lonely =
                    is_line(child) && (index < own.orphans as usize || children.len() - index < own.widows as usize);
                let before = top + previous.offset.y + previous.fragment.height;
                let forced = wishes.contains(&Break::Column).then(|| before + previous.margin.bottom);
                gaps.push(Gap {
                    before,
                    // The margin after a forced break is kept.
                    after: if forced.is_some() { y - child.margin.top } else { y },
                    forced,
                    has_orphans: is_line(child) && index >= own.orphans as usize,
                    orphans: if is_line(child) { own.orphans as usize } else { 0 },
                    is_avoided: is_lonely || wishes.contains(&Break::Avoid),
                });
            }
            if self.can_be_cut(child.fragment) {
                // A browser also cuts through a height that the content does not fill.
                self.is_rough |= node.style.height != boxproof_style::Size::Auto;
                self.collect(child.fragment, y, gaps);
            } else if !is_line(child) {
                let is_container = matches!(node.contents, Contents::Table(_) | Contents::Flex(_) | Contents::Grid(_));
                self.is_rough |= is_container && node.style.break_inside != Break::Avoid && !node.is_scroll_container();
            }
            self.is_rough |= !is_line(child) && node.style.column_span == ColumnSpan::All;
        }
        let below = fragment.frame.total().bottom;
        if let Some(last) = children.last().filter(|_| !below.is_zero()) {
            // If only the padding and border at the bottom do not fit, they take the block's own last lines along.
            let count = children.len();
            let kept = count.saturating_sub(own.widows as usize).max((own.orphans as usize).min(count - 1));
            let taken = children.get(kept).filter(|line| kept > 0 && is_line(line));
            let after = top + taken.map_or(fragment.height - below, |line| line.offset.y);
            gaps.push(Gap {
                before: top + last.rect().bottom,
                after,
                forced: None,
                is_avoided: taken.is_none(),
                has_orphans: false,
                orphans: 0,
            });
        }
    }

    /// Appends the pieces that lie in a slice, moved by `shift`. Boxes that go on end at `column_bottom`.
    pub fn cut(
        &mut self,
        slice: Slice<'t>,
        is_first: bool,
        column_bottom: Real<'t>,
        shift: Offset<'t>,
        pieces: &mut Vec<Child<'t>>,
    ) {
        let whole = self.whole;
        let start = (!is_first).then_some(slice.top);
        let (children, hoisted) = self.within(&whole, start, slice.next, column_bottom - shift.y);
        pieces.extend(children.into_iter().chain(hoisted).map(|child| Child { offset: child.offset + shift, ..child }));
    }

    /// The children and hoisted boxes of a fragment that start between two of its heights, or go on there.
    fn within(
        &mut self,
        fragment: &Fragment<'t>,
        start: Option<Real<'t>>,
        end: Option<Real<'t>>,
        floor: Real<'t>,
    ) -> (Vec<Child<'t>>, Vec<Child<'t>>) {
        let mut children = Vec::new();
        for child in self.children(fragment) {
            let (top, bottom) = (child.offset.y, child.offset.y + child.fragment.height);
            if end.is_some_and(|end| self.path.le(end, top)) {
                continue;
            }
            let start = start.filter(|&start| self.path.lt(top, start));
            let can_be_cut = self.can_be_cut(child.fragment);
            if start.is_some_and(|start| !can_be_cut || self.path.le(bottom, start)) {
                continue;
            }
            let end = end.filter(|&end| can_be_cut && self.path.lt(end, bottom));
            children.push(if start.is_none() && end.is_none() { *child } else { self.piece(child, start, end, floor) });
        }
        let mut is_here = |child: &&Child<'t>| {
            let middle = child.offset.y + child.fragment.height.half();
            start.is_none_or(|start| self.path.le(start, middle)) && end.is_none_or(|end| self.path.lt(middle, end))
        };
        (children, fragment.hoisted.iter().filter(&mut is_here).copied().collect())
    }

    fn piece(
        &mut self,
        child: &Child<'t>,
        start: Option<Real<'t>>,
        end: Option<Real<'t>>,
        floor: Real<'t>,
    ) -> Child<'t> {
        let (cx, top) = (self.cx, child.offset.y);
        let skipped = start.map_or(Real::ZERO, |start| start - top);
        let (mut children, mut hoisted) =
            self.within(child.fragment, start.map(|_| skipped), end.map(|end| end - top), floor - top);
        children.iter_mut().chain(&mut hoisted).for_each(|inner| inner.offset.y -= skipped);
        let mut frame = *child.fragment.frame;
        // Where Chromium cuts such a box, it weighs breaks in ways that are only approximated here.
        self.is_rough |= !frame.total().bottom.is_zero();
        if start.is_some() {
            (frame.border.top, frame.padding.top) = (Real::ZERO, Real::ZERO);
        }
        if end.is_some() {
            (frame.border.bottom, frame.padding.bottom) = (Real::ZERO, Real::ZERO);
        }
        let height = end.map_or(child.fragment.height, |_| floor - top) - skipped;
        let fragment = Fragment {
            height,
            frame: cx.shared_frame(frame),
            content: cx.always(&children),
            hoisted: cx.slice(&hoisted),
            ..*child.fragment
        };
        Child { offset: Offset { x: child.offset.x, y: top + skipped }, fragment: cx.alloc(fragment), ..*child }
    }
}
