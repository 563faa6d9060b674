//! Stacks block-level boxes (CSS 2.1, sections 9.4.1, 9.5.2 and 10.3.3).

use boxproof_solver::{Cond, Real};
use boxproof_style::{Clear, Sides, TextAlign};

use super::Tail;
use super::float::{Band, Floats, Side};
use super::margins::{Lookahead, Margins};
use crate::alignment::Edge;
use crate::context::Context;
use crate::fragment::{Child, Offset};
use crate::independent::{Container, Content, Height, Input, Laid};
use crate::positioned::StaticPosition;
use crate::sizing::{AutoWidth, BoxModel};
use crate::tree::{BoxId, Contents, Role};

/// A block that shares its parent's formatting context, before it has a height or a place.
#[derive(Clone, Copy)]
pub(crate) struct FlowBlock<'t> {
    pub container: Container<'t>,
    /// The used left and right margins.
    pub margins: [Real<'t>; 2],
}

/// The state of one block container while its children are placed. Positions are from its content box.
struct Stack<'a, 't> {
    cx: &'a Context<'t>,
    container: &'a Container<'t>,
    /// The corner of the content box in the formatting context.
    origin: Offset<'t>,
    floats: &'a mut Floats<'t>,
    content: Content<'t>,
    /// The last border edge, and the margins since.
    edge: Real<'t>,
    margins: Margins<'t>,
    at_top: Cond<'t>,
    sealed: Cond<'t>,
}

impl<'t> Context<'t> {
    pub(super) fn layout_blocks(
        &self,
        container: &Container<'t>,
        children: &[BoxId],
        origin: Offset<'t>,
        floats: &mut Floats<'t>,
        at_top: Cond<'t>,
    ) -> (Content<'t>, Tail<'t>) {
        let (content, edge, margins, sealed) = (Content::default(), Real::ZERO, Margins::default(), Cond::FALSE);
        let mut stack = Stack { cx: self, container, origin, floats, content, edge, margins, at_top, sealed };
        stack.content.children.reserve(children.len());
        if let Some(&legend) = children.iter().find(|&&child| self.tree[child].role == Role::Legend) {
            stack.legend(legend);
        }
        for &child in children {
            match &self.tree[child] {
                node if node.role == Role::Legend => {}
                node if node.is_absolute() => stack.absolute(child),
                node if node.is_floating() => stack.float(child),
                node if node.is_independent() => stack.independent(child),
                _ => stack.block(child),
            }
        }
        (Content { height: stack.edge, ..stack.content }, Tail { margins: stack.margins, sealed: stack.sealed })
    }

    pub(super) fn flow_block(&self, id: BoxId, parent: &Container<'t>) -> FlowBlock<'t> {
        let model = self.flow_model(id, parent.inner.width);
        let container = Container { model, ..self.container(id, self.input(id, model, parent.inner, AutoWidth::Fill)) };
        FlowBlock {
            margins: self.horizontal_margins(id, parent.id, model, parent.inner.width, container.width),
            container,
        }
    }

    /// The used left and right margins of a block whose margin box has `room`.
    pub fn horizontal_margins(
        &self,
        id: BoxId,
        parent: BoxId,
        model: &BoxModel<'t>,
        room: Real<'t>,
        width: Real<'t>,
    ) -> [Real<'t>; 2] {
        let (margin, start) = (&self.style(id).margin, Edge::start_of(self.direction(parent)));
        let edge = match (margin.left.is_none(), margin.right.is_none(), self.style(parent).text_align) {
            (true, true, _) | (false, false, TextAlign::WebkitCenter) => Edge::Centre,
            (true, false, _) | (false, false, TextAlign::WebkitRight) => Edge::End,
            (false, true, _) | (false, false, TextAlign::WebkitLeft) => Edge::Start,
            (false, false, _) if let Some(alignment) = self.block_justification(id) => {
                let axis = crate::alignment::Axis::horizontal(self.direction(parent));
                let before =
                    axis.offset(self.own_alignment(id, alignment, axis), room - width - model.horizontal_margins());
                return [model.margin.left + before, model.margin.right];
            }
            (false, false, _) if start == Edge::Start => return [model.margin.left, model.margin.right],
            (false, false, _) => start,
        };
        let free = room - width - model.horizontal_margins();
        let before = edge.share_safely(free, start);
        [
            model.margin.left + before,
            model.margin.right + if margin.right.is_none() { free - before } else { Real::ZERO },
        ]
    }
}

impl<'t> Stack<'_, 't> {
    /// Where the next border edge would be if no more margins came.
    fn next_edge(&self) -> Real<'t> {
        self.edge + self.margins.collapsed()
    }

    fn push(&mut self, id: BoxId, laid: &Laid<'t>, at: Offset<'t>, margin: Sides<Real<'t>>) {
        let cx = self.cx;
        let at = at + self.container.model.frame.content_origin();
        let child = cx.place(laid, at + cx.relative_offset(id, self.container.inner), &mut self.content.absolutes);
        self.content.children.push(Child { margin: cx.sides(margin), ..child });
        if cx.tree[id].is_in_flow() {
            let mut own = laid.baselines.lowered(at.y);
            own.inline_block.take_if(|_| matches!(cx.tree[id].contents, Contents::Table(_)));
            self.content.baselines = self.content.baselines.followed_by(own);
        }
    }

    fn absolute(&mut self, id: BoxId) {
        let (cx, width, y) = (self.cx, self.container.inner.width, self.next_edge());
        let start = Edge::start_of(cx.direction(self.container.id));
        let axis = crate::alignment::Axis::horizontal(cx.direction(self.container.id));
        let is_inline = cx.style(id).original_display.is_inline_level();
        let horizontal =
            if is_inline { start } else { axis.edge(cx.own_alignment(id, cx.style(id).justify_self, axis).keyword) };
        let mut x = horizontal.share(width);
        if is_inline {
            // It sits where an empty line would put it.
            let obstacles = self.floats.obstacles(self.origin + Offset { x: Real::ZERO, y }, width);
            let bands = cx.terms.explore(|path| {
                Band::at(path, &obstacles, Real::ZERO, Real::ZERO).within(
                    path,
                    width,
                    Side::start_of(cx.direction(self.container.id)),
                )
            });
            let (left, right) = (bands.merge(|band| band.left), bands.merge(|band| band.right));
            x = left
                + cx.line_alignment(self.container.id, cx.direction(self.container.id), true)
                    .0
                    .share(width - left - right);
            let indent = cx.resolve(&cx.style(self.container.id).text_indent, width);
            x += if start == Edge::Start { indent } else { -indent };
            self.content.doubt = self.content.doubt.or(bands.unknown());
        }
        let origin = Offset { x, y } + self.container.model.frame.content_origin();
        let anchor =
            cx.defer(id, StaticPosition { origin, horizontal, vertical: Edge::Start }, &mut self.content.absolutes);
        self.content.children.push(anchor);
    }

    fn float(&mut self, id: BoxId) {
        let float = self.cx.prepare_float(id, self.container.inner);
        let at = self.floats.place(&float, self.origin, self.container.inner.width, self.next_edge());
        self.floats.add(&float, self.origin, at, self.at_top);
        self.push(id, &float.laid, at + float.corner(), float.margin);
    }

    /// HTML, section 15.3.12: the legend lies across the top border, and the content starts below both.
    fn legend(&mut self, id: BoxId) {
        let (cx, frame, inner) = (self.cx, self.container.model.frame, self.container.inner);
        let model = cx.box_model(id, inner.width);
        let laid = cx.layout(id, cx.input(id, model, inner, AutoWidth::Fit));
        let [left, right] = cx.horizontal_margins(id, self.container.id, model, inner.width, laid.width);
        let top = (frame.border.top - laid.height).half().non_negative();
        self.edge = (top + laid.height + model.margin.bottom - frame.border.top).non_negative();
        self.push(
            id,
            &laid,
            Offset { x: left, y: top - frame.content_origin().y },
            Sides { left, right, ..model.margin },
        );
        self.content.baselines = Default::default();
    }

    /// The top of the border box of a child with these top margins, and whether it has clearance.
    fn top(&self, clear: Clear, margins: Margins<'t>) -> (Real<'t>, Cond<'t>) {
        let flowing =
            if self.at_top.is_true() { Real::ZERO } else { self.edge + self.margins.with(margins).collapsed() };
        let hypothetical = self.at_top.ite(Real::ZERO, flowing);
        let Some(clearance) = self.floats.clearance(clear) else { return (hypothetical, Cond::FALSE) };
        let clearance = clearance - self.origin.y;
        let adjoining = Cond::any(Side::cleared_by(clear).map(|side| self.floats.adjoining[side as usize]));
        // For an empty box, Chromium also counts the margins from the top of the container, and not from the last edge.
        let parts = hypothetical.lt(clearance) | (hypothetical - self.edge).lt(clearance);
        (hypothetical.max(clearance), parts | (adjoining & self.at_top))
    }

    /// A block that shares the formatting context: floats reach into it, and margins collapse with its children's.
    fn block(&mut self, id: BoxId) {
        let (cx, inner, clear) = (self.cx, self.container.inner, self.cx.style(id).clear);
        let seen = cx.blocks_ahead.borrow_mut().remove(&(id, inner));
        let FlowBlock { container: child, margins: [left, right] } =
            seen.unwrap_or_else(|| cx.flow_block(id, self.container));
        let model = child.model;
        self.floats.adjoining = self.floats.adjoining.map(|adjoining| adjoining & self.at_top);
        let mut ahead = Lookahead {
            floats: self.floats,
            edge: self.origin.y + self.edge,
            before: self.margins,
            floor: self.floats.clearance(clear),
            adjoining: self.floats.adjoining,
            passed: Vec::new(),
            margins: Margins::of(model.margin.top),
            open: Cond::TRUE,
        };
        cx.look_into(&child, self.origin.x + left, &mut ahead);
        let (leading, through) = (ahead.margins, ahead.open);
        let (mut y, has_clearance) = self.top(clear, leading);
        let outer_ceiling = self.floats.ceiling;
        if let Some(ceiling) = outer_ceiling.filter(|_| !y.ge(Real::ZERO).is_true()) {
            y = y.max(ceiling - self.origin.y);
        }
        self.floats.ceiling = self.floats.clearance(clear).into_iter().chain(outer_ceiling).reduce(Real::max);

        let inset = model.frame.content_origin();
        let mut origin = self.origin.compact() + Offset { x: left, y } + inset;
        if let Some(doubt) = child.doubt {
            origin = Offset { x: cx.unsure(origin.x, doubt), y: cx.unsure(origin.y, doubt) };
        }
        self.floats.adjoining = self.floats.adjoining.map(|adjoining| adjoining & !has_clearance);
        let (mut content, tail) = cx.layout_flow(&child, origin, self.floats, inset.y.le(Real::ZERO));
        self.floats.ceiling = outer_ceiling;
        let closed = model.frame.total().bottom.gt(Real::ZERO) | tail.sealed;
        content.height = (content.height + closed.ite(tail.margins.collapsed(), Real::ZERO)).non_negative();
        let natural = cx.contained_height(id).unwrap_or(content.height);
        let height = child.height(natural);
        let escapes = match tail.margins == Margins::default() || child.heights.preferred.is_some() {
            true => Cond::FALSE,
            false => !closed & height.equals(natural + model.frame.vertical()),
        };
        let trailing = tail.margins.when(escapes, Margins::default()).with(Margins::of(model.margin.bottom));
        let laid = cx.finish(&child, height, content);
        let margin = Sides { top: leading.collapsed(), right, bottom: trailing.collapsed(), left };
        self.push(id, &laid, Offset { x: left, y: y + through.ite(cx.shift_in_inlines(id), Real::ZERO) }, margin);

        if through.is_false() {
            return self.advance(y + laid.height, trailing);
        }
        // Margins that collapse through it join those before it, unless clearance has parted them.
        let own = leading.with(trailing);
        let joined = Margins::default().when(self.at_top, self.margins.with(own));
        self.margins = own.when(has_clearance, joined).when(through, trailing);
        let unmoved = has_clearance.ite(y - leading.collapsed(), self.edge);
        self.edge = through.ite(unmoved + (laid.height - height), y + laid.height).compact();
        self.sealed = through & (self.sealed | has_clearance);
        self.at_top &= through & !has_clearance;
    }

    fn advance(&mut self, edge: Real<'t>, margins: Margins<'t>) {
        (self.edge, self.margins, self.at_top, self.sealed) = (edge.compact(), margins, Cond::FALSE, Cond::FALSE);
    }

    /// A box with a formatting context of its own, which keeps its border box clear of floats.
    fn independent(&mut self, id: BoxId) {
        let (cx, inner) = (self.cx, self.container.inner);
        let model = cx.flow_model(id, inner.width);
        let (top, _) = self.top(cx.style(id).clear, Margins::of(model.margin.top));
        let obstacles = self.floats.obstacles(self.origin + Offset { x: Real::ZERO, y: top }, inner.width);
        let spots = cx.avoid_floats(id, self.container, model, &obstacles);
        self.content.doubt = self.content.doubt.or(spots.unknown());
        let at = Offset { x: spots.merge(|spot| spot.x), y: top + spots.merge(|spot| spot.y) };
        let laid =
            cx.layout(id, Input { containing: inner, width: spots.merge(|spot| spot.width), height: Height::Styled });
        self.push(id, &laid, at, Sides { left: at.x, right: spots.merge(|spot| spot.margin_right), ..model.margin });
        self.advance(at.y + laid.height, Margins::of(model.margin.bottom));
    }
}
