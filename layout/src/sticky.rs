//! `position: sticky` in a page that has not been scrolled (CSS Positioned Layout 3, section 3.4).
//!
//! The shift depends on where a box lies in its scrollport, so it is applied from the top down once all is placed.

use boxproof_solver::Real;
use boxproof_style::{Display, Length, Position};

use crate::context::Context;
use crate::fragment::{Alternative, Child, Fragment, Kind, Offset, Rect};

/// The scrollport and the containing block, from the corner of some fragment.
#[derive(Clone, Copy)]
struct Confines<'t> {
    scrollport: Rect<'t>,
    block: Rect<'t>,
}

impl<'t> Context<'t> {
    /// The window with its sticky boxes shifted.
    pub fn stick(&self, window: Fragment<'t>, viewport: Rect<'t>) -> Fragment<'t> {
        self.with_children_stuck(window, Confines { scrollport: viewport, block: viewport })
    }

    fn with_children_stuck(&self, fragment: Fragment<'t>, confines: Confines<'t>) -> Fragment<'t> {
        if !self.tree[fragment.source].holds_sticky {
            return fragment;
        }
        let all = |children: &[Child<'t>]| {
            self.slice(&children.iter().map(|child| self.stuck(child, confines)).collect::<Vec<_>>())
        };
        let content: Vec<_> =
            fragment.content.iter().map(|case| Alternative { children: all(case.children), ..*case }).collect();
        Fragment { content: self.slice(&content), hoisted: all(fragment.hoisted), ..fragment }
    }

    fn stuck(&self, child: &Child<'t>, confines: Confines<'t>) -> Child<'t> {
        let (fragment, node) = (child.fragment, &self.tree[child.fragment.source]);
        if !node.holds_sticky || matches!(fragment.kind, Kind::Anchor | Kind::Text(_)) {
            return *child;
        }
        let is_sticky = node.style.position == Position::Sticky && !matches!(fragment.kind, Kind::Line | Kind::Passage);
        let offset = if is_sticky { child.offset + self.sticky_shift(child, confines) } else { child.offset };
        let back = Offset::default() - offset;
        let mut inner =
            Confines { scrollport: confines.scrollport.translated(back), block: confines.block.translated(back) };
        // The containing block of a row or a cell is the table.
        let is_table_part = matches!(
            node.style.display,
            Display::TableRow | Display::TableRowGroup | Display::TableHeaderGroup | Display::TableFooterGroup
        );
        if matches!(fragment.kind, Kind::Block) && !is_table_part {
            inner.block = fragment.border_box().inset(&fragment.frame.total());
            if node.is_scroll_container() {
                inner.scrollport = inner.block;
            }
        }
        Child { offset, fragment: self.alloc(self.with_children_stuck(*fragment, inner)), ..*child }
    }

    fn sticky_shift(&self, child: &Child<'t>, Confines { scrollport, block }: Confines<'t>) -> Offset<'t> {
        let (rect, inset) = (child.rect(), &self.style(child.fragment.source).inset);
        let margin = self.box_model(child.fragment.source, block.width()).margin;
        // How far the box is pushed in from one side of the scrollport, as far as the containing block leaves room.
        let push = |inset: &Option<Length>, basis: Real<'t>, distance: Real<'t>, room: Real<'t>| {
            inset.as_ref().map_or(Real::ZERO, |inset| (self.resolve(inset, basis) - distance).min(room).non_negative())
        };
        let (width, height) = (scrollport.width(), scrollport.height());
        let right = push(&inset.left, width, rect.left - scrollport.left, block.right - rect.right - margin.right);
        let left =
            push(&inset.right, width, scrollport.right - rect.right - right, rect.left - block.left - margin.left);
        let down = push(&inset.top, height, rect.top - scrollport.top, block.bottom - rect.bottom - margin.bottom);
        let up = push(&inset.bottom, height, scrollport.bottom - rect.bottom - down, rect.top - block.top - margin.top);
        Offset { x: right - left, y: down - up }
    }
}
