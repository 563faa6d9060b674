//! Builds one line box: its boxes in visual order, aligned across and down. Breakings that share a line share it.

use std::cell::RefCell;
use std::ops::Range;

use boxproof_solver::{Rational, Real};
use boxproof_style::{Direction, QuirksMode, Sides, TextAlign, TextAlignLast};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::measure::Measured;
use super::vertical::Aligned;
use crate::context::{Context, cached};
use crate::flow::float::Band;
use crate::fonts::Reach;
use crate::fragment::{Child, Fragment, Frame, Kind, Offset, Rect};
use crate::independent::Laid;
use crate::positioned::Edge;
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
    pub built: RefCell<FxHashMap<LineKey<'t>, &'t Line<'t>>>,
}

/// The part of an item that is on a line.
pub(super) struct Leaf {
    pub item: usize,
    pub units: Range<u32>,
    /// The box that it is in, or for an atomic inline its own, among the line's aligned boxes.
    pub aligned: usize,
}

/// What the horizontal pass needs to know of an inline box.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// The item that opens it.
    open: Option<usize>,
    /// Whether this line has its left and its right edge.
    left: bool,
    right: bool,
    /// The last leaf in it, in visual order.
    last: usize,
}

/// An inline box whose fragment is being filled.
struct OpenBox<'t> {
    aligned: usize,
    /// The corner of its border box, before relative positioning.
    corner: Offset<'t>,
    /// Its own relative offset, and that with those of the boxes around it.
    shift: Offset<'t>,
    total_shift: Offset<'t>,
    has_left: bool,
    children: SmallVec<[Child<'t>; 4]>,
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

impl<'t> Lines<'_, 't> {
    /// Whether some units make a line exist.
    pub fn has_content(&self, units: Range<u32>) -> bool {
        let (measured, paragraph) = (self.measured, self.measured.paragraph);
        units.into_iter().any(|position| match (paragraph.unit(position).class, paragraph.item_at(position)) {
            (Class::Solid | Class::Hanging, _) => true,
            (_, item) => item.kind == ItemKind::LineBreak || item.has_edge(measured.cx.style(item.source)),
        })
    }

    pub fn get(&self, start: u32, end: &Break, band: Band<'t>) -> &'t Line<'t> {
        cached(&self.built, (start, end.at, band.left, band.right), || {
            self.measured.cx.alloc(self.build(start, end, band))
        })
    }

    fn build(&self, start: u32, end: &Break, band: Band<'t>) -> Line<'t> {
        let (cx, measured, paragraph) = (self.measured.cx, self.measured, self.measured.paragraph);
        let (mut leaves, mut boxes, mut ends) = self.gather(start, end);
        let has_content = self.has_content(start..end.at);
        let mut reach = cx.align_vertically(&mut boxes);
        if !has_content {
            boxes.iter_mut().for_each(|aligned| aligned.baseline -= reach.above);
            reach = Reach::default();
        }
        if paragraph.is_bidi {
            let levels: Vec<_> =
                leaves.iter().map(|leaf| unicode_bidi::Level::from(paragraph.items[leaf.item].level)).collect();
            let mut logical: Vec<_> = leaves.drain(..).map(Some).collect();
            leaves.extend(
                unicode_bidi::BidiInfo::reorder_visual(&levels).into_iter().filter_map(|index| logical[index].take()),
            );
        }
        for (index, leaf) in leaves.iter().enumerate() {
            let chain =
                std::iter::successors(Some(leaf.aligned), |&aligned| (aligned > 0).then(|| boxes[aligned].parent));
            chain.for_each(|aligned| ends[aligned].last = index);
        }

        let (width, indent) =
            (self.width - band.left - band.right, if start == 0 { measured.indent } else { Real::ZERO });
        let (x, stretch) = self.align(start, end, width - indent);
        let x = if paragraph.direction == Direction::Ltr { x + indent } else { x };
        let root = OpenBox {
            aligned: 0,
            corner: Offset::default(),
            shift: Offset::default(),
            total_shift: Offset::default(),
            has_left: false,
            children: SmallVec::new(),
        };
        let mut pen = Pen {
            lines: self,
            boxes,
            ends,
            has_content,
            x,
            stack: vec![root],
            places: Vec::new(),
            containing: Vec::new(),
        };
        for (index, leaf) in leaves.iter().enumerate() {
            pen.enter(leaf, index);
            let hyphen = if leaf.units.end == end.trailing.start { measured.hyphen(end) } else { Real::ZERO };
            pen.put(leaf, stretch, hyphen, start, reach.height(), band);
        }
        while pen.stack.len() > 1 {
            pen.close(leaves.len());
        }
        let left = Offset { x: band.left, y: Real::ZERO };
        pen.places.iter_mut().for_each(|(_, place)| *place = *place + left);
        pen.containing.iter_mut().for_each(|(_, rect)| *rect = rect.translated(left));
        let fragment = Fragment {
            content: cx.always(&pen.stack[0].children),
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
        let is_hanging = !end.trailing.is_empty() && paragraph.unit(end.trailing.start).class == Class::Hanging;
        let kept = measured.kept_spaces(end).min(free.non_negative());
        let hanging = if is_hanging && from == Edge::End { measured.advance(&end.trailing) - kept } else { Real::ZERO };
        free -= kept;
        let spaces = paragraph.unit(end.trailing.start.max(start)).separators - paragraph.unit(start).separators;
        if justify && spaces > 0 {
            let stretch = free.non_negative().within(measured.cx.terms) * Rational::new(1, spaces.into());
            return (from.share(free.min(Real::ZERO)) - hanging, stretch);
        }
        (edge.share_safely(free, from) - hanging, Real::ZERO)
    }

    /// The leaves of a line in logical order, and the boxes that they are in, each with its own reach.
    fn gather(&self, start: u32, end: &Break) -> (SmallVec<[Leaf; 8]>, PerBox<Aligned<'t>>, PerBox<Ends>) {
        let (cx, measured, paragraph) = (self.measured.cx, self.measured, self.measured.paragraph);
        // The Quirks Mode standard, sections 3.3 and 3.4: a box without text of its own has no strut.
        let has_struts = cx.tree.quirks_mode == QuirksMode::NoQuirks;
        let aligned = |source, font: &'t crate::fonts::SizedFont<'t>, parent| Aligned {
            source,
            font,
            parent,
            reach: has_struts.then_some(font.strut),
            baseline: Real::ZERO,
        };
        let mut boxes: PerBox<Aligned<'t>> = smallvec::smallvec![aligned(measured.container, measured.font, 0)];
        let mut ends: PerBox<Ends> = smallvec::smallvec![Ends::default()];
        if cx.style(measured.container).display == boxproof_style::Display::ListItem && start == 0 {
            boxes[0].include(measured.font.strut);
        }
        let mut leaves = SmallVec::<[Leaf; 8]>::new();
        let mut current = 0;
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
            let mut leaf =
                Leaf { item: index, units: item.units.start.max(start)..item.units.end.min(end.at), aligned: current };
            if leaf.units.contains(&end.trailing.start)
                && !end.trailing.is_empty()
                && paragraph.unit(end.trailing.start).class == Class::Space
            {
                leaf.units.end = end.trailing.start;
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
            leaves.push(leaf);
        }
        (leaves, boxes, ends)
    }
}

/// Walks a line's leaves from left to right, opening and closing the inline boxes around them.
struct Pen<'a, 't> {
    lines: &'a Lines<'a, 't>,
    boxes: PerBox<Aligned<'t>>,
    ends: PerBox<Ends>,
    has_content: bool,
    x: Real<'t>,
    stack: Vec<OpenBox<'t>>,
    places: Vec<(usize, Offset<'t>)>,
    containing: Vec<(BoxId, Rect<'t>)>,
}

impl<'t> Pen<'_, 't> {
    /// The content area of a font; on a line without content, boxes have none.
    fn content_area(&self, font: &crate::fonts::SizedFont<'t>) -> Reach<'t> {
        if self.has_content { font.content } else { Reach::default() }
    }

    /// Makes the open boxes those that the leaf at `index` is in.
    fn enter(&mut self, leaf: &Leaf, index: usize) {
        let outwards =
            std::iter::successors(Some(leaf.aligned), |&aligned| (aligned > 0).then(|| self.boxes[aligned].parent));
        let mut chain: SmallVec<[usize; 8]> =
            outwards.filter(|&aligned| aligned == 0 || self.ends[aligned].open.is_some()).collect();
        chain.reverse();
        let shared = self.stack.iter().zip(&chain).take_while(|(open, aligned)| open.aligned == **aligned).count();
        while self.stack.len() > shared {
            self.close(index);
        }
        for &aligned in &chain[shared..] {
            let (own, ends) = (&self.boxes[aligned], self.ends[aligned]);
            let entry = &self.lines.measured.items[ends.open.unwrap_or_default()];
            let above =
                if self.has_content { own.font.content.above + entry.frame.content_origin().y } else { Real::ZERO };
            let corner =
                Offset { x: self.x + if ends.left { entry.margin.left } else { Real::ZERO }, y: own.baseline - above };
            self.x = corner.x + if ends.left { entry.frame.content_origin().x } else { Real::ZERO };
            let shift = self.lines.measured.cx.relative_offset(own.source, self.lines.containing);
            let total_shift = self.stack[self.stack.len() - 1].total_shift + shift;
            self.stack.push(OpenBox {
                aligned,
                corner,
                shift,
                total_shift,
                has_left: ends.left,
                children: SmallVec::new(),
            });
            self.ends[aligned].left = false;
        }
    }

    /// Ends the innermost open box before the leaf at `next`.
    fn close(&mut self, next: usize) {
        let cx = self.lines.measured.cx;
        let Some(open) = self.stack.pop() else { return };
        let (own, ends) = (&self.boxes[open.aligned], self.ends[open.aligned]);
        let entry = &self.lines.measured.items[ends.open.unwrap_or_default()];
        let has_right = ends.right && ends.last < next;
        let cut = |sides: &Sides<Real<'t>>| Sides {
            left: if open.has_left { sides.left } else { Real::ZERO },
            right: if has_right { sides.right } else { Real::ZERO },
            ..*sides
        };
        let (frame, margin) =
            (Frame { border: cut(&entry.frame.border), padding: cut(&entry.frame.padding) }, cut(entry.margin));
        let right = self.x + frame.total().right;
        self.x = right + margin.right;
        let height = if self.has_content { own.font.content.height() + frame.vertical() } else { Real::ZERO };
        let fragment = Fragment {
            frame: cx.shared_frame(frame),
            content: cx.always(&open.children),
            ..Fragment::leaf(Kind::Inline, own.source, (right - open.corner.x).non_negative(), height)
        };
        if cx.style(own.source).contains_absolute() {
            let rect = fragment.border_box().inset(&frame.border).translated(open.corner + open.total_shift);
            self.containing.push((own.source, rect));
        }
        let margin = cx.sides(Sides { top: Real::ZERO, bottom: Real::ZERO, ..margin });
        self.add(Child { offset: open.corner + open.shift, margin, fragment: cx.alloc(fragment) });
    }

    /// Adds a child, whose offset is from the line's corner, to the innermost open box.
    fn add(&mut self, child: Child<'t>) {
        if let Some(open) = self.stack.last_mut() {
            open.children.push(Child { offset: child.offset - open.corner, ..child });
        }
    }

    fn put(
        &mut self,
        leaf: &Leaf,
        stretch: Real<'t>,
        hyphen: Real<'t>,
        start: u32,
        line_height: Real<'t>,
        band: Band<'t>,
    ) {
        let (measured, cx) = (self.lines.measured, self.lines.measured.cx);
        let (item, font) = (&measured.paragraph.items[leaf.item], measured.items[leaf.item].font);
        let (baseline, area) = (self.boxes[leaf.aligned].baseline, self.content_area(font));
        let shift = self.stack[self.stack.len() - 1].total_shift;
        let fragment = match item.kind {
            ItemKind::Open(_) | ItemKind::Close(_) => return,
            ItemKind::Text | ItemKind::Tab => measured.text_fragment(leaf, stretch, hyphen),
            ItemKind::LineBreak | ItemKind::WordBreak if cx.tree[item.source].own_element().is_none() => return,
            ItemKind::LineBreak | ItemKind::WordBreak | ItemKind::Bullet => {
                Fragment::leaf(Kind::Inline, item.source, measured.advance(&leaf.units), area.height())
            }
            ItemKind::Atomic | ItemKind::Float | ItemKind::Absolute => {
                let mut place = Offset { x: self.x, y: Real::ZERO };
                if let Some(atomic) = self.lines.atomics.get(&leaf.item) {
                    place =
                        Offset { x: self.x + atomic.margin.left, y: baseline - atomic.reach.above + atomic.margin.top };
                    self.x = (place.x + atomic.laid.width + atomic.margin.right).compact();
                } else if !cx.style(item.source).original_display.is_inline_level() {
                    // A block would start a line of its own.
                    place.x = Edge::start_of(measured.paragraph.direction).share(self.lines.width) - band.left;
                    place.y = if self.lines.has_content(start..leaf.units.start) { line_height } else { Real::ZERO };
                }
                if item.kind != ItemKind::Float {
                    self.places.push((leaf.item, place + shift));
                }
                return self.add(cx.anchor(item.source));
            }
        };
        self.add(Child::new(Offset { x: self.x, y: baseline - area.above }, cx.alloc(fragment)));
        self.x += fragment.width;
    }
}
