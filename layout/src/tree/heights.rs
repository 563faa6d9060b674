//! Says which boxes depend on the height around them, so that layout can share work among the others.

use boxproof_style::{Display, Length, Size};

use super::{BoxId, BoxNode, Contents};

/// Whether a box, or one inside an inline box, has a vertical percentage.
pub(super) fn uses_height_basis(node: &BoxNode) -> bool {
    let style = &node.style;
    node.has_relative_height()
        || [&style.inset.top, &style.inset.bottom].into_iter().flatten().any(Length::has_percent)
        || (node.is_inline_box() && node.needs_height_basis)
}

/// Whether the layout of a box at one height may depend on whether that height is definite.
pub(super) fn minds_definite_height(nodes: &[BoxNode], node: &BoxNode) -> bool {
    let (style, is_relative) = (&node.style, |id: BoxId| uses_height_basis(&nodes[id.index()]));
    let passes_down = |id: &BoxId| {
        let item = &nodes[id.index()];
        item.minds_definite_height || item.style.flex_basis.has_percent()
    };
    match &node.contents {
        _ if node.is_multi_column() || node.width_follows_height() => true,
        Contents::Paragraph(paragraph) => paragraph.items.iter().any(|item| is_relative(item.source)),
        Contents::Blocks(_) => node.needs_height_basis,
        Contents::Flex(items) if matches!(style.display, Display::Flex | Display::InlineFlex) => {
            let is_column = node.is_flex_column();
            style.row_gap.as_ref().is_some_and(Length::has_percent)
                || items.iter().any(|id| is_relative(*id) || (is_column && passes_down(id)))
                || items.iter().any(|id| nodes[id.index()].style.flex_basis == Size::Stretch)
        }
        _ => true,
    }
}
