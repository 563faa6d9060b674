//! The horizontal pass over a line, which turns its leaves into nested fragments.

use boxproof_solver::Real;
use boxproof_style::Sides;
use smallvec::SmallVec;

use super::line::{Leaf, Lines};
use super::vertical::Aligned;
use crate::alignment::Edge;
use crate::context::cached;
use crate::flow::float::Band;
use crate::fonts::Reach;
use crate::fragment::{Alternative, Child, Fragment, Frame, Kind, Offset, Rect};
use crate::tree::{BoxId, ItemKind};

/// What the horizontal pass needs to know of an inline box.
#[derive(Clone, Copy, Default)]
pub(super) struct Ends {
    /// The item that opens it.
    pub open: Option<usize>,
    /// Whether this line has its left and its right edge.
    pub left: bool,
    pub right: bool,
    /// The last leaf in it, in visual order.
    pub last: usize,
}

/// An inline box whose fragment is being filled.
#[derive(Clone, Copy, Default)]
struct OpenBox<'t> {
    aligned: usize,
    /// The corner of its border box, before relative positioning.
    corner: Offset<'t>,
    /// Its own relative offset, and that with those of the boxes around it.
    shift: Offset<'t>,
    total_shift: Offset<'t>,
    has_left: bool,
    /// Where its children start among those of the pen.
    first_child: usize,
}

/// Walks a line's leaves from left to right, opening and closing the inline boxes around them.
pub(super) struct Pen<'a, 't> {
    lines: &'a Lines<'a, 't>,
    boxes: &'a [Aligned<'t>],
    ends: &'a mut [Ends],
    has_content: bool,
    /// Whether other lines may have some of the same texts.
    pub may_recur: bool,
    x: Real<'t>,
    /// The line itself, and the boxes that are open in it.
    stack: SmallVec<[OpenBox<'t>; 3]>,
    /// Those of each open box, outermost first.
    children: SmallVec<[Child<'t>; 4]>,
    pub places: Vec<(usize, Offset<'t>)>,
    pub containing: Vec<(BoxId, Rect<'t>)>,
}

impl<'a, 't> Pen<'a, 't> {
    pub fn new(
        lines: &'a Lines<'a, 't>,
        boxes: &'a [Aligned<'t>],
        ends: &'a mut [Ends],
        has_content: bool,
        x: Real<'t>,
    ) -> Self {
        Pen {
            lines,
            boxes,
            ends,
            has_content,
            may_recur: false,
            x,
            stack: SmallVec::from_buf_and_len([OpenBox::default(); 3], 1),
            children: SmallVec::new(),
            places: Vec::new(),
            containing: Vec::new(),
        }
    }

    /// Closes what is open after so many leaves, and returns the content of the line.
    pub fn finish(&mut self, leaves: usize) -> &'t [Alternative<'t>] {
        while self.stack.len() > 1 {
            self.close(leaves);
        }
        self.lines.measured.cx.always(&self.children)
    }

    /// The content area of a font; on a line without content, boxes have none.
    fn content_area(&self, font: &crate::fonts::SizedFont<'t>) -> Reach<'t> {
        if self.has_content { font.content } else { Reach::default() }
    }

    /// Makes the open boxes those that the leaf at `index` is in.
    pub fn enter(&mut self, leaf: &Leaf, index: usize) {
        if self.stack[self.stack.len() - 1].aligned == leaf.aligned {
            return;
        }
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
                first_child: self.children.len(),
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
            content: cx.always(&self.children[open.first_child..]),
            ..Fragment::leaf(Kind::Inline, own.source, (right - open.corner.x).non_negative(), height)
        };
        self.children.truncate(open.first_child);
        if cx.style(own.source).contains_absolute() {
            let rect = fragment.border_box().inset(&frame.border).translated(open.corner + open.total_shift);
            self.containing.push((own.source, rect));
        }
        let margin = cx.sides(Sides { top: Real::ZERO, bottom: Real::ZERO, ..margin });
        self.add(Child { offset: open.corner + open.shift, margin, fragment: cx.alloc(fragment) });
    }

    /// Adds a child, whose offset is from the line's corner, to the innermost open box.
    fn add(&mut self, child: Child<'t>) {
        let corner = self.stack[self.stack.len() - 1].corner;
        self.children.push(Child { offset: child.offset - corner, ..child });
    }

    /// Adds a leaf. If it is an absolutely positioned block, its static position is at `block_top`.
    pub fn put(&mut self, leaf: &Leaf, stretch: Real<'t>, hyphen: Real<'t>, block_top: Real<'t>, band: Band<'t>) {
        let (measured, cx) = (self.lines.measured, self.lines.measured.cx);
        let (item, font) = (&measured.paragraph.items[leaf.item], measured.items[leaf.item].font);
        let (baseline, area) = (self.boxes[leaf.aligned].baseline, self.content_area(font));
        let shift = self.stack[self.stack.len() - 1].total_shift;
        let fragment = match item.kind {
            ItemKind::Open(_) | ItemKind::Close(_) => return,
            ItemKind::Text | ItemKind::Tab => {
                let make = || cx.alloc(measured.text_fragment(leaf, stretch, hyphen));
                let may_recur = self.may_recur && !leaf.hangs && stretch.is_zero() && hyphen.is_zero();
                if may_recur { cached(&self.lines.built.texts, leaf.units.clone(), make) } else { make() }
            }
            ItemKind::LineBreak | ItemKind::WordBreak if cx.tree[item.source].own_element().is_none() => return,
            ItemKind::LineBreak | ItemKind::WordBreak | ItemKind::Bullet => {
                cx.alloc(Fragment::leaf(Kind::Inline, item.source, measured.advance(&leaf.units), area.height()))
            }
            ItemKind::Atomic | ItemKind::Float | ItemKind::Absolute => {
                let mut place = Offset { x: self.x, y: Real::ZERO };
                if let Some(atomic) = self.lines.atomics.get(&leaf.item) {
                    place =
                        Offset { x: self.x + atomic.margin.left, y: baseline - atomic.reach.above + atomic.margin.top };
                    self.x = (place.x + atomic.laid.width + atomic.margin.right).compact();
                } else if !cx.style(item.source).original_display.is_inline_level() {
                    let x = Edge::start_of(measured.paragraph.direction).share(self.lines.width) - band.left;
                    place = Offset { x, y: block_top };
                }
                if item.kind != ItemKind::Float {
                    self.places.push((leaf.item, place + shift));
                }
                return self.add(cx.anchor(item.source));
            }
        };
        self.add(Child::new(Offset { x: self.x, y: baseline - area.above }, fragment));
        self.x += fragment.width;
    }
}
