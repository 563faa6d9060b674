//! The order in which the boxes of a tree are painted (CSS 2.1, appendix E).

use boxproof_layout::style::Position;
use boxproof_layout::{BoxId, BoxNode, BoxTree, Origin};

/// Whether the box is that of an element or a pseudo-element, so that all of its style applies to it.
pub fn has_style_of_its_own(node: &BoxNode) -> bool {
    matches!(node.origin, Origin::Element | Origin::Pseudo(_))
}

pub struct PaintOrder {
    ranks: Vec<u32>,
    /// For each box, the least and the greatest rank at or below it.
    extremes: Vec<(u32, u32)>,
}

impl PaintOrder {
    pub fn new(tree: &BoxTree) -> PaintOrder {
        let mut children = vec![Vec::new(); tree.box_count()];
        for id in tree.ids().filter(|&id| id != BoxId::WINDOW) {
            children[tree[id].parent.unwrap_or(BoxId::WINDOW).index()].push(id);
        }
        for siblings in &mut children {
            siblings.sort_by_key(|&id| (if tree[id].is_item() { tree[id].style.order } else { 0 }, tree[id].order));
        }
        let mut painter = Painter { tree, children: &children, ranks: vec![0; tree.box_count()], next: 0 };
        painter.context(BoxId::WINDOW);
        let mut downwards = vec![BoxId::WINDOW];
        for index in 0..tree.box_count() {
            downwards.extend(downwards.get(index).map_or(&[][..], |id| &children[id.index()]));
        }
        let mut extremes: Vec<_> = painter.ranks.iter().map(|&rank| (rank, rank)).collect();
        for &id in downwards.iter().rev() {
            let (least, most) = extremes[id.index()];
            let outer = &mut extremes[tree[id].parent.unwrap_or(BoxId::WINDOW).index()];
            *outer = (outer.0.min(least), outer.1.max(most));
        }
        PaintOrder { ranks: painter.ranks, extremes }
    }

    /// The least and the greatest rank of a box and those in it.
    pub fn extremes(&self, id: BoxId) -> (u32, u32) {
        self.extremes[id.index()]
    }

    /// The place of a box's background, or of a text. What comes later is painted on top.
    pub fn rank(&self, id: BoxId) -> u32 {
        self.ranks[id.index()]
    }
}

struct Painter<'a> {
    tree: &'a BoxTree,
    children: &'a [Vec<BoxId>],
    ranks: Vec<u32>,
    next: u32,
}

impl Painter<'_> {
    fn paint(&mut self, id: BoxId) {
        self.ranks[id.index()] = self.next;
        self.next += 1;
    }

    fn is_context(&self, id: BoxId) -> bool {
        let node = &self.tree[id];
        let is_root = node.parent.is_none_or(|parent| parent == BoxId::WINDOW);
        is_root || (has_style_of_its_own(node) && node.style.is_stacking_context(node.is_item()))
    }

    /// Whether its stacking context paints it apart from the flow.
    fn is_layer(&self, id: BoxId) -> bool {
        self.is_context(id)
            || (has_style_of_its_own(&self.tree[id]) && self.tree[id].style.position != Position::Static)
    }

    fn context(&mut self, id: BoxId) {
        let mut layers = Vec::new();
        self.collect_layers(id, &mut layers);
        layers.sort_by_key(|&(level, _)| level);
        let (below, above) = layers.split_at(layers.partition_point(|&(level, _)| level < 0));
        self.paint(id);
        below.iter().for_each(|&(_, layer)| self.context(layer));
        self.flow(id);
        for &(_, layer) in above {
            if self.is_context(layer) { self.context(layer) } else { self.atomically(layer) }
        }
    }

    fn collect_layers(&self, id: BoxId, layers: &mut Vec<(i32, BoxId)>) {
        for &child in &self.children[id.index()] {
            let node = &self.tree[child];
            if self.is_layer(child) {
                let has_level = node.is_item() || node.style.position != Position::Static;
                layers.push((node.style.z_index.filter(|_| has_level).unwrap_or(0), child));
            }
            if !self.is_context(child) {
                self.collect_layers(child, layers);
            }
        }
    }

    fn atomically(&mut self, id: BoxId) {
        self.paint(id);
        self.flow(id);
    }

    /// Paints the blocks in a box, then its floats, then its inline content.
    fn flow(&mut self, id: BoxId) {
        let (mut floats, mut inlines) = (Vec::new(), Vec::new());
        self.blocks(id, &mut floats, &mut inlines);
        for later in floats.into_iter().chain(inlines) {
            if self.tree[later].is_inline_box() { self.paint(later) } else { self.atomically(later) }
        }
    }

    fn blocks(&mut self, id: BoxId, floats: &mut Vec<BoxId>, inlines: &mut Vec<BoxId>) {
        for &child in &self.children[id.index()] {
            let node = &self.tree[child];
            if self.is_layer(child) {
                continue;
            } else if node.is_floating() {
                floats.push(child);
            } else if node.is_inline_box() {
                inlines.push(child);
                self.blocks(child, floats, inlines);
            } else if node.is_inline_level() || node.is_item() || node.is_replaced() {
                inlines.push(child);
            } else {
                self.paint(child);
                self.blocks(child, floats, inlines);
            }
        }
    }
}
