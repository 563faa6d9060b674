//! Marks the boxes about which something is not modelled, each with the reason.

use boxproof_style::{Display, Length, Longhand, NodeId};

use super::build::Builder;
use super::{BoxId, Contents, Control, Origin, Replaced};

impl Builder<'_> {
    /// Invariant: whatever could move a box and is not modelled is named, never ignored.
    pub fn note_unsupported(&mut self, id: BoxId) {
        let node = self.node(id);
        let style = &node.style;
        let pseudo = if let Origin::Pseudo(pseudo) = node.origin { Some(pseudo) } else { None };
        let declared = |longhand: Longhand| {
            let source = self.document.source(self.styles, node.element, pseudo, longhand);
            source.map_or_else(|| format!("`{}`", longhand.name()), |source| source.to_string())
        };
        let longhand = match style {
            _ if node.line_clamp().is_some()
                && matches!(&node.contents, Contents::Blocks(children) if !children.is_empty()) =>
            {
                Some(Longhand::LineClamp)
            }
            _ if style.zoom != 1.0 => Some(Longhand::Zoom),
            _ if node.style.display == Display::TableCell && style.column_count.is_some() => {
                Some(Longhand::ColumnCount)
            }
            _ => None,
        };
        let what = match (style.unsupported.first(), longhand) {
            (Some(unsupported), _) => unsupported.source.to_string(),
            (None, Some(longhand)) => declared(longhand),
            (None, None) => return,
        };
        self.node_mut(id).unsupported.get_or_insert_with(|| format!("{what} is not modelled").into());
    }

    /// Marks the boxes whose geometry in Chromium comes from its internals, such as the order of its passes.
    pub fn note_irregular(&mut self) {
        for id in (0..self.nodes.len() as u32).map(BoxId) {
            if let Some(what) = self.irregularity(id) {
                self.node_mut(id).unsupported.get_or_insert_with(|| format!("{what} is not modelled").into());
            }
        }
    }

    /// Whether a date or time field may show a shorter year, or seconds.
    fn has_other_parts(&self, field: NodeId) -> bool {
        let attribute = |name| self.document.dom.attribute(field, name);
        let has_seconds = |name| attribute(name).is_some_and(|time| time.matches(':').count() > 1);
        attribute("max").or(attribute("step")).is_some() || has_seconds("value") || has_seconds("min")
    }

    fn irregularity(&self, id: BoxId) -> Option<&'static str> {
        let node = self.node(id);
        if matches!(node.contents, Contents::Replaced(Replaced::Control(Control::Picker { .. }, _)))
            && node.style.width.length().is_none()
            && self.has_other_parts(node.element)
        {
            return Some("the width of a date or time field with `max`, `step` or seconds");
        }
        let parent = self.node(node.parent.filter(|_| node.is_item())?);
        let may_pull = |&item: &BoxId| {
            let margin = &self.node(item).style.margin;
            [&margin.top, &margin.bottom].into_iter().flatten().any(|length| !length.is_never_negative())
        };
        let has_percent = |cell: BoxId| self.node(cell).style.padding.each().into_iter().any(Length::has_percent);
        match &node.contents {
            Contents::Flex(items) if node.wraps_columns() && parent.is_flex_column() && items.iter().any(may_pull) => {
                Some("a negative margin in a wrapping flex column inside another column")
            }
            Contents::Table(table) if parent.wraps_columns() && table.cells.iter().any(|cell| has_percent(cell.id)) => {
                Some("percentage padding in a table in a wrapping flex column")
            }
            _ => None,
        }
    }
}
