//! Collapsing margins (CSS 2.1, section 8.3.1).
//!
//! Any set of adjoining margins comes down to two numbers, the greatest and the most negative. A box thus needs
//! two for its top, two for its bottom and two for the margins before it, and a flag for whether they meet.

use std::borrow::Cow;

use boxproof_solver::{Cond, Real};
use boxproof_style::{Clear, Display};

use super::float::{Floats, Side};
use crate::context::{Context, cached};
use crate::fragment::Offset;
use crate::independent::Container;
use crate::sizing::{BoxModel, ContainingBlock};
use crate::tree::{BoxId, Contents, ItemKind, Role};

/// A set of adjoining margins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Margins<'t> {
    positive: Real<'t>,
    negative: Real<'t>,
}

impl<'t> Margins<'t> {
    pub fn of(margin: Real<'t>) -> Margins<'t> {
        Margins { positive: margin.max(Real::ZERO), negative: margin.min(Real::ZERO) }
    }

    pub fn with(self, other: Margins<'t>) -> Margins<'t> {
        Margins { positive: self.positive.max(other.positive), negative: self.negative.min(other.negative) }
    }

    /// The one margin that they collapse to.
    pub fn collapsed(self) -> Real<'t> {
        self.positive + self.negative
    }

    /// These margins where `test` holds, and the others elsewhere.
    pub fn when(self, test: Cond<'t>, otherwise: Margins<'t>) -> Margins<'t> {
        Margins {
            positive: test.ite(self.positive, otherwise.positive),
            negative: test.ite(self.negative, otherwise.negative),
        }
    }
}

/// A look down into a block for the margins that adjoin its top, which settle where it starts.
pub(super) struct Lookahead<'f, 't> {
    pub floats: &'f Floats<'t>,
    /// The last edge above, in the formatting context, and the margins between there and the block.
    pub edge: Real<'t>,
    pub before: Margins<'t>,
    /// How far the block's own clearance pushes it.
    pub floor: Option<Real<'t>>,
    /// Whether a float on each side has come since the last edge, so that it moves with the margins.
    pub adjoining: [Cond<'t>; 2],
    /// The floats that the look has passed, each with the left edge and the size of its containing block.
    pub passed: Vec<(BoxId, Real<'t>, ContainingBlock<'t>)>,
    pub margins: Margins<'t>,
    /// Whether nothing has yet come between the margins.
    pub open: Cond<'t>,
}

impl<'t> Lookahead<'_, 't> {
    fn add(&mut self, margins: Margins<'t>) {
        self.margins = self.margins.with(margins).when(self.open, self.margins);
    }

    /// Where the block would start if the adjoining margins ended with these.
    fn hypothetical(&self, margins: Margins<'t>) -> Real<'t> {
        let flowing = self.edge + self.before.with(self.margins).with(margins).collapsed();
        self.floor.map_or(flowing, |floor| floor.max(flowing))
    }

    /// Whether a box whose top margin is `margins` would have clearance here.
    fn has_clearance(&self, clear: Clear, margins: Margins<'t>) -> Cond<'t> {
        let below_earlier =
            self.floats.clearance(clear).map_or(Cond::FALSE, |clearance| self.hypothetical(margins).lt(clearance));
        below_earlier | self.clears_adjoining(clear)
    }

    fn clears_adjoining(&self, clear: Clear) -> Cond<'t> {
        Cond::any(Side::cleared_by(clear).map(|side| self.adjoining[side as usize]))
    }
}

impl<'t> Context<'t> {
    /// Adds the margins inside a block that adjoin its top. Afterwards `ahead.open` says whether they collapse
    /// through it. Its border box starts at `x` in the formatting context.
    pub(super) fn look_into(&self, container: &Container<'t>, x: Real<'t>, ahead: &mut Lookahead<'_, 't>) {
        let (node, x) = (&self.tree[container.id], x + container.model.frame.content_origin().x);
        ahead.open &= container.model.frame.content_origin().y.le(Real::ZERO);
        let note_float = |ahead: &mut Lookahead<'_, 't>, id: BoxId| {
            let side = Side::of(self.style(id).float) as usize;
            ahead.adjoining[side] |= ahead.open;
            ahead.passed.push((id, x, container.inner));
        };
        match &node.contents {
            Contents::Paragraph(paragraph) if !paragraph.has_content => {
                let floats = paragraph.items.iter().filter(|item| item.kind == ItemKind::Float);
                floats.for_each(|item| note_float(ahead, item.source));
            }
            Contents::Blocks(children) => {
                for &child in children {
                    if ahead.open.is_false() {
                        return;
                    } else if self.tree[child].is_floating() {
                        note_float(ahead, child);
                    } else if !self.tree[child].is_absolute() {
                        self.look_at(child, container, x, ahead);
                    }
                }
            }
            _ => ahead.open = Cond::FALSE,
        }
        if !ahead.open.is_false() {
            ahead.open &= container.height(Real::ZERO).le(Real::ZERO) & node.marker.is_none().into();
        }
    }

    fn look_at(&self, id: BoxId, parent: &Container<'t>, x: Real<'t>, ahead: &mut Lookahead<'_, 't>) {
        let node = &self.tree[id];
        let block = (!node.is_independent())
            .then(|| cached(&self.blocks_ahead, (id, parent.inner), || self.flow_block(id, parent)));
        let model = block.map_or_else(|| self.flow_model(id, parent.inner.width), |block| block.container.model);
        let top = Margins::of(model.margin.top);
        if node.style.clear != Clear::None {
            // Chromium clears a formatting context only after its margin has moved the blocks around it.
            let clear = node.style.clear;
            ahead.open &=
                !if block.is_some() { ahead.has_clearance(clear, top) } else { ahead.clears_adjoining(clear) };
        }
        if block.is_none() && !model.margin.top.is_zero() && !ahead.open.is_false() {
            let y = ahead.floats.clearance(node.style.clear).into_iter().fold(ahead.hypothetical(top), Real::max);
            ahead.open &= !self.is_pushed_down(id, parent, model, Offset { x, y }, ahead);
        }
        ahead.add(top);
        match block.filter(|_| !ahead.open.is_false()) {
            Some(block) => {
                self.look_into(&block.container, x + block.margins[0], ahead);
                ahead.add(Margins::of(model.margin.bottom));
            }
            None => ahead.open = Cond::FALSE,
        }
    }

    /// Whether floats would push a formatting context down from `origin`, to where its top margin would also bring
    /// those that the look has passed. The margin then counts for nothing, as under clearance.
    fn is_pushed_down(
        &self,
        id: BoxId,
        parent: &Container<'t>,
        model: &BoxModel<'t>,
        origin: Offset<'t>,
        ahead: &Lookahead<'_, 't>,
    ) -> Cond<'t> {
        let mut obstacles = ahead.floats.obstacles(origin, parent.inner.width);
        let mut placer = Cow::Borrowed(&ahead.floats.placer);
        for &(float, x, containing) in &ahead.passed {
            let (float, corner) = (self.prepare_float(float, containing), Offset { x, ..origin });
            let at = placer.place(&float, corner, containing.width, Real::ZERO);
            obstacles.push(placer.to_mut().add(&float, corner, at).seen_from(origin, parent.inner.width));
        }
        if obstacles.is_empty() {
            return Cond::FALSE;
        }
        self.merged(&self.avoid_floats(id, parent, model, &obstacles), |spot| spot.y).gt(Real::ZERO)
    }

    /// The box model of a block in flow. In quirks mode, default margins vanish at the top of the body and at both
    /// ends of a table cell (HTML, section 15.3.9).
    pub(super) fn flow_model(&self, id: BoxId, basis: Real<'t>) -> &'t BoxModel<'t> {
        let (model, (top, bottom)) = (self.box_model(id, basis), self.style(id).quirky_margins);
        if !self.in_quirks_mode() || !(top || bottom) {
            return model;
        }
        let mut model = *model;
        if top && self.touches_quirky_edge(id, true) {
            model.margin.top = Real::ZERO;
        }
        if bottom && self.touches_quirky_edge(id, false) {
            model.margin.bottom = Real::ZERO;
        }
        self.alloc(model)
    }

    fn touches_quirky_edge(&self, id: BoxId, top: bool) -> bool {
        let Some(parent) = self.tree[id].parent else { return false };
        let node = &self.tree[parent];
        let Contents::Blocks(children) = &node.contents else { return false };
        let is_empty = |id: BoxId| matches!(&self.tree[id].contents, Contents::Paragraph(lines) if !lines.has_content);
        let mut in_flow = children
            .iter()
            .copied()
            .filter(|&child| self.tree[child].is_in_flow() && (child == id || !is_empty(child)));
        if (if top { in_flow.next() } else { in_flow.next_back() }) != Some(id) {
            return false;
        }
        let frame = self.box_model(parent, Real::whole(100)).frame.total();
        let is_open = !node.is_independent() && (if top { frame.top } else { frame.bottom }).is_zero();
        node.style.display == Display::TableCell
            || (top && node.role == Role::Body)
            || (is_open && self.touches_quirky_edge(parent, top))
    }
}
