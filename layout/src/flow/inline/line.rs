//! Builds one line box: its boxes in visual order, aligned across and down. Breakings that share a line share it.

use std::cell::RefCell;
use std::ops::Range;

use boxproof_solver::{Rational, Real};
use boxproof_style::{Direction, QuirksMode, Sides, TextAlign, TextAlignLast, WhiteSpaceCollapse};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::breaking::breaks_words;
use super::measure::Measured;
use super::pen::{Ends, Pen};
use super::vertical::Aligned;
use crate::alignment::Edge;
use crate::context::{Context, cached};
use crate::flow::float::Band;
use crate::fonts::Reach;
use crate::fragment::{Fragment, Kind, Offset, Rect};
use crate::independent::Laid;
use crate::sizing::ContainingBlock;
use crate::tree::{BoxId, Break, BreakKind, Class, ItemKind};

/// A line box. Positions in it are from the left of the content box and the top of the line.
pub(super) struct Line<'t> {
    pub fragment: &'t Fragment<'t>,
    pub left: Real<'t>,
    /// `None` for a line that has no content and no height.
    pub baseline: Option<Real<'t>>,
    /// The corner of each atomic inline and the static position of each absolutely positioned box, by item.
    pub places: &'t [(usize, Offset<'t>)],
    /// The padding boxes of the inline boxes that are containing blocks.
    pub containing: &'t [(BoxId, Rect<'t>)],
}

/// An atomic inline that has been laid out.
#[derive(Clone, Copy)]
pub(super) struct Atomic<'t> {
    pub laid: Laid<'t>,
    pub margin: Sides<Real<'t>>,
    /// From its baseline to the edges of its margin box.
    pub reach: Reach<'t>,
}

impl<'t> Atomic<'t> {
    pub fn outer_width(&self) -> Real<'t> {
        self.laid.width + self.margin.left + self.margin.right
    }
}

/// Where a line starts and ends, and how far floats reach in from the left and the right.
type LineKey<'t> = (u32, u32, Real<'t>, Real<'t>);

/// One value for each box on a line.
type PerBox<T> = SmallVec<[T; 4]>;

/// The lines of one paragraph that have been built so far.
pub(super) struct Lines<'a, 't> {
    pub measured: &'a Measured<'a, 't>,
    pub containing: ContainingBlock<'t>,
    pub width: Real<'t>,
    pub atomics: &'a FxHashMap<usize, Atomic<'t>>,
    /// The pen position that has to fit for each of the paragraph's breaks.
    pub ends: SmallVec<[Real<'t>; 4]>,
    /// Whether some text may be broken inside a word that does not fit.
    pub may_split: bool,
    pub built: Built<'t>,
}

#[derive(Default)]
pub(super) struct Built<'t> {
    lines: RefCell<FxHashMap<LineKey<'t>, &'t Line<'t>>>,
    /// Lines that start or end alike have texts in common, unless those are stretched or hyphenated.
    pub texts: RefCell<FxHashMap<Range<u32>, &'t Fragment<'t>>>,
}

/// The part of an item that is on a line.
pub(super) struct Leaf {
    pub item: usize,
    pub units: Range<u32>,
    /// The box that it is in, or for an atomic inline its own, among the line's aligned boxes.
    pub aligned: usize,
    /// Whether it is spaces that hang at the end of the line.
    pub hangs: bool,
}

impl<'t> Context<'t> {
    /// Where the content of a line goes, and whether it is justified.
    pub fn line_alignment(&self, container: BoxId, direction: Direction, is_last: bool) -> (Edge, bool) {
        let (style, start) = (self.style(container), Edge::start_of(direction));
        let align = match style.text_align_last {
            _ if !is_last => style.text_align,
            TextAlignLast::Auto if style.text_align != TextAlign::Justify => style.text_align,
            TextAlignLast::Auto | TextAlignLast::Start => TextAlign::Start,
            TextAlignLast::End => TextAlign::End,
            TextAlignLast::Left => TextAlign::Left,
            TextAlignLast::Right => TextAlign::Right,
            TextAlignLast::Center => TextAlign::Center,
            TextAlignLast::Justify => TextAlign::Justify,
        };
        let edge = match align {
            TextAlign::Start | TextAlign::Justify => start,
            TextAlign::End => start.opposite(),
            TextAlign::Left | TextAlign::WebkitLeft => Edge::Start,
            TextAlign::Right | TextAlign::WebkitRight => Edge::End,
            TextAlign::Center | TextAlign::WebkitCenter => Edge::Centre,
        };
        (edge, align == TextAlign::Justify)
    }
}

fn is_whole(start: u32, end: &Break) -> bool {
    start == 0 && end.kind == BreakKind::End
}

impl<'a, 't> Lines<'a, 't> {
    pub fn new(
        measured: &'a Measured<'a, 't>,
        containing: ContainingBlock<'t>,
        atomics: &'a FxHashMap<usize, Atomic<'t>>,
    ) -> Self {
        let paragraph = measured.paragraph;
        let ends = paragraph.breaks.iter().map(|end| measured.fit_end(end)).collect();
        let may_split = paragraph.items.iter().any(|item| breaks_words(measured.cx.style(item.source)));
        Lines { measured, containing, width: containing.width, atomics, ends, may_split, built: Built::default() }
    }

    /// Whether some units make a line exist.
    pub fn has_content(&self, units: Range<u32>) -> bool {
        let (measured, paragraph) = (self.measured, self.measured.paragraph);
        units.into_iter().any(|position| match (paragraph.unit(position).class, paragraph.item_at(position)) {
            (Class::Solid | Class::Hanging, _) => true,
            (_, item) => item.kind == ItemKind::LineBreak || item.has_edge(measured.cx.style(item.source)),
        })
    }

    /// The indent of the line that starts at a position. Lines without content do not use it up.
    pub fn indent(&self, start: u32) -> Real<'t> {
        if self.measured.indent.is_zero() || self.has_content(0..start) { Real::ZERO } else { self.measured.indent }
    }

    pub fn get(&self, start: u32, end: &Break, band: Band<'t>) -> &'t Line<'t> {
        let build = || self.measured.cx.alloc(self.build(start, end, band));
        // Most paragraphs are one line, and no other breaking has that.
        if is_whole(start, end) {
            build()
        } else {
            cached(&self.built.lines, (start, end.at, band.left, band.right), build)
        }
    }

    fn build(&self, start: u32, end: &Break, band: Band<'t>) -> Line<'t> {
        let (cx, measured, paragraph) = (self.measured.cx, self.measured, self.measured.paragraph);
        let (mut leaves, mut boxes, mut ends) = Default::default();
        self.gather(start, end, &mut leaves, &mut boxes, &mut ends);
        let has_content = self.has_content(start..end.at);
        let mut reach = cx.align_vertically(&mut boxes, has_content);
        if !has_content {
            boxes.iter_mut().for_each(|aligned| aligned.baseline -= reach.above);
            reach = Reach::default();
        }
        if paragraph.is_bidi {
            leaves = super::order::visual_order(paragraph, &leaves, end);
        }
        for (index, leaf) in leaves.iter().enumerate() {
            let chain =
                std::iter::successors(Some(leaf.aligned), |&aligned| (aligned > 0).then(|| boxes[aligned].parent));
            chain.for_each(|aligned| ends[aligned].last = index);
        }

        let (width, indent) = (band.room(self.width), self.indent(start));
        let (x, stretch) = self.align(start, end, width - indent);
        let x = if paragraph.direction == Direction::Ltr { x + indent } else { x };
        let mut pen = Pen::new(self, &boxes, &mut ends, has_content, x);
        pen.may_recur = measured.items.len() > 1 && !is_whole(start, end);
        for (index, leaf) in leaves.iter().enumerate() {
            pen.enter(leaf, index);
            let hyphen = if leaf.units.end == end.trailing.start { measured.hyphen(end) } else { Real::ZERO };
            let stretch = if leaf.units.start >= end.trailing.start { Real::ZERO } else { stretch };
            // A positioned block would start a line of its own after anything that it follows on the screen.
            let is_in_flow = |leaf: &Leaf| match paragraph.items[leaf.item].kind {
                ItemKind::Open(_) | ItemKind::Float | ItemKind::Absolute => false,
                ItemKind::Close(_) => matches!(paragraph.items[leaf.item - 1].kind, ItemKind::Open(_)),
                _ => true,
            };
            let before = if paragraph.direction == Direction::Ltr { &leaves[..index] } else { &leaves[index + 1..] };
            let is_lower = paragraph.items[leaf.item].kind == ItemKind::Absolute && before.iter().any(is_in_flow);
            pen.put(leaf, stretch, hyphen, if is_lower { reach.height() } else { Real::ZERO }, band);
        }
        let content = pen.finish(leaves.len());
        let left = Offset { x: band.left, y: Real::ZERO };
        pen.places.iter_mut().for_each(|(_, place)| *place = *place + left);
        pen.containing.iter_mut().for_each(|(_, rect)| *rect = rect.translated(left));
        let fragment = Fragment {
            content,
            ..Fragment::leaf(Kind::Line, measured.container, width.non_negative(), reach.height())
        };
        Line {
            fragment: cx.alloc(fragment),
            left: band.left,
            baseline: has_content.then_some(reach.above),
            places: cx.slice(&pen.places),
            containing: cx.slice(&pen.containing),
        }
    }

    /// Where the content starts in `room`, and what justification adds to each space.
    fn align(&self, start: u32, end: &Break, room: Real<'t>) -> (Real<'t>, Real<'t>) {
        let (measured, paragraph) = (self.measured, self.measured.paragraph);
        let is_last = matches!(end.kind, BreakKind::Forced | BreakKind::End);
        let (edge, justify) = measured.cx.line_alignment(measured.container, paragraph.direction, is_last);
        let from = Edge::start_of(paragraph.direction);
        if (edge, from, justify) == (Edge::Start, Edge::Start, false) {
            return (Real::ZERO, Real::ZERO);
        }
        let mut free = room - (measured.ink_end(end) - measured.line_start(start));

        let is_preserved = |unit| {
            measured.cx.style(paragraph.item_at(unit).source).white_space_collapse == WhiteSpaceCollapse::Preserve
        };
        let kept = if paragraph.staying(end).any(is_preserved) {
            measured.kept_spaces(end).min(free.non_negative())
        } else {
            Real::ZERO
        };
        let hanging = if from == Edge::End { measured.advance(&paragraph.staying(end)) - kept } else { Real::ZERO };
        free -= kept;
        let spaces = paragraph.unit(end.trailing.start.max(start)).separators - paragraph.unit(start).separators;
        if justify && spaces > 0 {
            let stretch = free.non_negative().within(measured.cx.terms) * Rational::new(1, spaces.into());
            return (from.share(free.min(Real::ZERO)) - hanging, stretch);
        }
        (edge.share_safely(free, from) - hanging, Real::ZERO)
    }

    /// Lists the leaves of a line in logical order, and the boxes that they are in, each with its own reach.
    fn gather(
        &self,
        start: u32,
        end: &Break,
        leaves: &mut SmallVec<[Leaf; 8]>,
        boxes: &mut PerBox<Aligned<'t>>,
        ends: &mut PerBox<Ends>,
    ) {
        let (cx, measured, paragraph) = (self.measured.cx, self.measured, self.measured.paragraph);
        // The Quirks Mode standard, sections 3.3 and 3.4: a box without text of its own has no strut.
        let has_struts = cx.tree.quirks_mode == QuirksMode::NoQuirks;
        let aligned = |source, font: &'t crate::fonts::SizedFont<'t>, parent| Aligned {
            source,
            font,
            parent,
            reach: has_struts.then_some(font.strut),
            baseline: Real::ZERO,
            is_drawn: !cx.is_culled(source),
            is_filled: false,
        };
        boxes.push(aligned(measured.container, measured.font, 0));
        ends.push(Ends::default());
        if cx.style(measured.container).display == boxproof_style::Display::ListItem && start == 0 {
            boxes[0].include(measured.font.strut);
        }

        let (mut current, leading_space, kept_end) = (0, paragraph.leading_space(start), paragraph.staying(end).end);
        let blank = paragraph.solid_end(end)..kept_end;
        let hanging = if blank.clone().any(|unit| paragraph.unit(unit).class == Class::Hanging) { blank } else { 0..0 };
        for index in paragraph.items_in(&(start..end.at)) {
            let (item, entry) = (&paragraph.items[index], &measured.items[index]);
            let mut unopened = SmallVec::<[usize; 4]>::new();
            unopened.extend(
                std::iter::successors(entry.owner, |&open| measured.items[open].outer)
                    .take_while(|&open| Some(open) != ends[current].open),
            );
            for &open in unopened.iter().rev() {
                boxes.push(aligned(paragraph.items[open].source, measured.items[open].font, current));
                let is_cloned = measured.is_cloned(open);
                ends.push(Ends { open: Some(open), left: is_cloned, right: is_cloned, last: 0 });
                current = boxes.len() - 1;
            }
            let units = item.units.start.max(start)..item.units.end.min(end.at);
            let mut leaf = Leaf { item: index, units, aligned: current, hangs: false };
            if leaf.units.start < end.trailing.end {
                leaf.units.end = kept_end.clamp(leaf.units.start, leaf.units.end);
            }
            if leading_space == Some(leaf.units.start) {
                leaf.units.start += 1;
            }
            match item.kind {
                ItemKind::Text if leaf.units.is_empty() => continue,
                ItemKind::Text | ItemKind::Tab | ItemKind::Bullet => {
                    boxes[current].include(entry.font.strut);
                    let used = item
                        .fallbacks
                        .iter()
                        .filter(|(units, _)| units.start < leaf.units.end && leaf.units.start < units.end);
                    used.filter_map(|(_, metrics)| cx.fallback_reach(item.source, entry.font, metrics))
                        .for_each(|reach| boxes[current].include(reach));
                }
                ItemKind::LineBreak if has_struts || boxes.iter().all(|other| other.reach.is_none()) => {
                    let strut = boxes[current].font.strut;
                    boxes[current].include(strut);
                }
                ItemKind::Open(present) | ItemKind::Close(present) => {
                    *(if measured.is_left_edge(item) { &mut ends[current].left } else { &mut ends[current].right }) =
                        present;
                    if item.has_edge(cx.style(item.source)) {
                        boxes[current].is_filled = true;
                        boxes[current].include(entry.font.strut);
                    }
                    if let ItemKind::Close(_) = item.kind {
                        current = boxes[current].parent;
                    }
                }
                ItemKind::Atomic => {
                    boxes.push(Aligned {
                        reach: Some(self.atomics[&index].reach),
                        ..aligned(item.source, entry.font, current)
                    });
                    ends.push(Ends::default());
                    leaf.aligned = boxes.len() - 1;
                }
                _ => {}
            }
            if !matches!(item.kind, ItemKind::Open(_) | ItemKind::Close(_)) {
                (boxes[leaf.aligned].is_drawn, boxes[leaf.aligned].is_filled) = (true, true);
            }
            if leaf.units.start < hanging.start && hanging.start < leaf.units.end {
                leaves.push(Leaf { units: leaf.units.start..hanging.start, ..leaf });
                leaf.units.start = hanging.start;
            }
            leaves.push(Leaf { hangs: hanging.contains(&leaf.units.start), ..leaf });
        }
    }
}
