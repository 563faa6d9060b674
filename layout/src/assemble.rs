//! Puts laid-out boxes into their parent's content, and makes the fragment of a box from its content.

use boxproof_solver::Real;
use boxproof_style::{Direction, Position};

use crate::context::Context;
use crate::fragment::{Child, Fragment, Kind, Offset, Rect};
use crate::independent::{Baselines, Container, Content, Laid};
use crate::positioned::{Absolute, StaticPosition};
use crate::tree::{BoxId, Contents, Role};

impl<'t> Context<'t> {
    /// The same content further down.
    pub fn lower(&self, mut content: Content<'t>, by: Real<'t>) -> Content<'t> {
        if by.is_zero() {
            return content;
        }
        let by = Offset { x: Real::ZERO, y: by };
        let moved = |child: &Child<'t>| Child { offset: child.offset + by, ..*child };
        content.children.iter_mut().chain(&mut content.hoisted).for_each(|child| *child = moved(child));
        for alternative in &mut content.alternatives {
            alternative.children = self.bump.alloc_slice_fill_iter(alternative.children.iter().map(moved));
        }
        content.absolutes.iter_mut().for_each(|absolute| *absolute = absolute.translated(by));
        content.baselines = content.baselines.lowered(by.y);
        content
    }

    /// Places a laid-out box with the corner of its border box at `offset`, and takes over its absolutes.
    pub fn place(&self, laid: &Laid<'t>, offset: Offset<'t>, absolutes: &mut Vec<Absolute<'t>>) -> Child<'t> {
        absolutes.extend(laid.absolutes.iter().map(|absolute| absolute.translated(offset)));
        Child::new(offset + laid.shift, laid.fragment)
    }

    /// Notes an absolutely positioned child of a container, and returns the anchor to put in its place.
    pub fn defer(&self, id: BoxId, position: StaticPosition<'t>, absolutes: &mut Vec<Absolute<'t>>) -> Child<'t> {
        absolutes.push(Absolute { id, position, containing: None });
        self.anchor(id)
    }

    pub fn anchor(&self, id: BoxId) -> Child<'t> {
        Child::new(Offset::default(), self.alloc(Fragment::leaf(Kind::Anchor, id, Real::ZERO, Real::ZERO)))
    }

    /// The direction of a box's content. The window's is that of the body, or else of the root.
    pub fn direction(&self, id: BoxId) -> Direction {
        if id == BoxId::WINDOW { self.tree.direction } else { self.style(id).direction }
    }

    /// Makes the fragment of a box, and lays out the absolutely positioned boxes that it contains.
    pub fn finish(&self, container: &Container<'t>, height: Real<'t>, mut content: Content<'t>) -> Laid<'t> {
        let Container { id, width, model, .. } = *container;
        let node = &self.tree[id];
        let doubt = container.doubt.or(content.doubt);
        let unsure = |guess: Real<'t>| doubt.map_or(guess, |doubt| self.unsure(guess, doubt).non_negative());
        let is_settled =
            node.unsupported.is_none() && container.heights.preferred.is_some() && !container.grows_with_content;
        let height = if is_settled { height } else { unsure(height) };
        let width = if node.unsupported.is_some() { unsure(width) } else { width };

        let padding_box = Rect::new(Offset::default(), width, height).inset(&model.frame.border);
        let contains = |position| {
            let own = |id: &BoxId| {
                self.style(*id).contains(position) && (position != Position::Fixed || self.tree[*id].role != Role::Root)
            };
            id == BoxId::WINDOW || own(&id) || node.splits.iter().any(own)
        };
        let mut escaping = Vec::new();
        let mut waiting = std::collections::VecDeque::from(content.absolutes);
        while let Some(absolute) = waiting.pop_front() {
            if absolute.containing.is_some() || contains(self.style(absolute.id).position) {
                let mut inner = Vec::new();
                let containing = absolute.containing.unwrap_or(padding_box);
                content.hoisted.push(self.layout_absolute(&absolute, containing, self.direction(id), &mut inner));
                waiting.extend(inner);
            } else {
                let origin = absolute.position.origin;
                let origin = doubt.map_or(origin, |doubt| Offset {
                    x: self.unsure(origin.x, doubt),
                    y: self.unsure(origin.y, doubt),
                });
                escaping.push(Absolute { position: StaticPosition { origin, ..absolute.position }, ..absolute });
            }
        }

        let fragment = Fragment {
            frame: &model.frame,
            content: if content.alternatives.is_empty() {
                self.always(&content.children)
            } else {
                self.slice(&content.alternatives)
            },
            hoisted: self.slice(&content.hoisted),
            doubt,
            ..Fragment::leaf(Kind::Block, id, width, height)
        };
        let (shift, fragment) = self.transform(self.alloc(fragment));
        let mut baselines = if node.style.containment().layout { Baselines::default() } else { content.baselines };
        if node.is_scroll_container() {
            let inside = |baseline: Option<Real<'t>>| baseline.map(|baseline| baseline.min(height).non_negative());
            (baselines.first, baselines.last) = (inside(baselines.first), inside(baselines.last));
        }
        if let Some(doubt) = doubt {
            let unsure = |baseline: Option<Real<'t>>| baseline.map(|baseline| self.unsure(baseline, doubt));
            baselines = Baselines {
                first: unsure(baselines.first),
                last: unsure(baselines.last),
                inline_block: unsure(baselines.inline_block),
            };
        }
        let is_block =
            matches!(node.contents, Contents::Blocks(_) | Contents::Paragraph(_)) && node.role != Role::Button;
        if is_block && node.is_scroll_container() {
            baselines.inline_block = Some(height + model.margin.bottom);
        }
        Laid { fragment, width, height, shift, baselines, absolutes: self.slice(&escaping) }
    }
}
