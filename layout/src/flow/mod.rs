//! Normal flow: block formatting contexts, the floats in them, and lines (CSS 2.1, sections 9.4 and 9.5).

mod avoid;
mod block;
pub(crate) mod float;
mod inline;
mod list;
mod margins;

use boxproof_solver::Cond;

pub(crate) use self::block::FlowBlock;
use self::float::Floats;
use self::margins::Margins;
use crate::context::Context;
use crate::fragment::Offset;
use crate::independent::{Container, Content};
use crate::tree::Contents;

/// How the content of a block container ends.
struct Tail<'t> {
    /// The margins below the last child.
    margins: Margins<'t>,
    /// Whether clearance keeps those margins inside the container.
    sealed: Cond<'t>,
}

impl<'t> Context<'t> {
    /// Lays out the content of a box that starts a block formatting context.
    pub fn layout_flow_root(&self, container: &Container<'t>) -> Content<'t> {
        let mut floats = Floats::default();
        let (mut content, tail) = self.layout_flow(container, Offset::default(), &mut floats, Cond::FALSE);
        content.height = (content.height + tail.margins.collapsed()).non_negative();
        self.float_registers.update(|most| [0, 1].map(|side| most[side].max(floats.registers[side])));
        if let Some(lowest) = floats.clearance(boxproof_style::Clear::Both) {
            content.height = content.height.max(lowest);
        }
        content
    }

    /// Lays out the content of a block container whose content box starts at `origin` in its formatting context.
    /// Where `at_top` holds, the margins at the top of the content have already gone into the container's position.
    fn layout_flow(
        &self,
        container: &Container<'t>,
        origin: Offset<'t>,
        floats: &mut Floats<'t>,
        at_top: Cond<'t>,
    ) -> (Content<'t>, Tail<'t>) {
        let node = &self.tree[container.id];
        let marker = node.marker.map(|marker| self.hanging_marker(marker, container, origin, floats));
        let no_tail = Tail { margins: Margins::default(), sealed: Cond::FALSE };
        let (content, tail) = match &node.contents {
            Contents::Paragraph(paragraph) => {
                (self.layout_paragraph(container, paragraph, origin, floats, at_top), no_tail)
            }
            Contents::Blocks(children) => self.layout_blocks(container, children, origin, floats, at_top),
            _ => (Content::default(), no_tail),
        };
        match marker {
            Some(marker) => (self.attach_marker(marker, container, content), tail),
            None => (content, tail),
        }
    }
}
