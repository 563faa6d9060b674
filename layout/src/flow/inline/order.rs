//! Puts the leaves of a line in visual order (Unicode Bidirectional Algorithm, rules L1 and L2).

use boxproof_style::Direction;
use smallvec::SmallVec;
use unicode_bidi::{BidiInfo, Level};

use super::line::Leaf;
use crate::tree::{Break, ItemKind, Paragraph};

/// The leaves of a line that ends at `end`, from left to right.
pub(super) fn visual_order(paragraph: &Paragraph, leaves: &[Leaf], end: &Break) -> SmallVec<[Leaf; 8]> {
    let base = u8::from(paragraph.direction == Direction::Rtl);
    let kind = |leaf: &Leaf| paragraph.items[leaf.item].kind;
    let edges = leaves.iter().rev().take_while(|leaf| matches!(kind(leaf), ItemKind::Open(_) | ItemKind::Close(_)));
    let first_empty = edges.filter(|leaf| matches!(kind(leaf), ItemKind::Open(_))).last().map(|leaf| leaf.units.start);
    // The spaces and the empty boxes that end the line go with the paragraph.
    let spaces = (!end.trailing.is_empty() && leaves.iter().any(|leaf| leaf.units.contains(&end.trailing.start)))
        .then_some(end.trailing.start);
    let tail = spaces.into_iter().chain(first_empty).min().unwrap_or(end.at);
    let mut logical: Vec<(u8, Option<Leaf>)> = Vec::with_capacity(leaves.len() + 1);
    for leaf in leaves {
        let (item, units) = (&paragraph.items[leaf.item], &leaf.units);
        let boundary = |is_there: bool| item.outer_level.filter(|_| is_there).map(|level| (level, None));
        logical.extend(boundary(matches!(item.kind, ItemKind::Open(_))));
        let cut = if item.level == base { units.end } else { tail.clamp(units.start, units.end) };
        let parts =
            [(item.level, units.start..cut), (base, cut..units.end)].into_iter().filter(|(_, units)| !units.is_empty());
        logical.extend(parts.map(|(level, units)| (level, Some(Leaf { units, ..*leaf }))));
        logical.extend(boundary(matches!(item.kind, ItemKind::Close(_))));
    }
    let order = left_to_right(logical.iter().map(|&(level, _)| level));
    order.into_iter().filter_map(|index| logical[index].1.take()).collect()
}

/// The indices of things with these levels, from left to right.
pub(super) fn left_to_right(levels: impl Iterator<Item = u8>) -> Vec<usize> {
    BidiInfo::reorder_visual(&levels.map(Level::from).collect::<Vec<_>>())
}
