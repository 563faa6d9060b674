//! Marks the boxes about which something is not modelled, each with the reason.

use std::sync::Arc;

use boxproof_style::{ComputedStyle, Display, ElementImage, Length, Longhand, NodeId, Pseudo, Size};

use super::build::Builder;
use super::{BoxId, BoxNode, Contents, Control, Origin, Replaced};

/// The pseudo-elements whose styles reach layout through other boxes than their own.
const INDIRECT: [Pseudo; 4] = [Pseudo::Marker, Pseudo::FirstLine, Pseudo::FirstLetter, Pseudo::FileSelectorButton];

fn not_modelled(what: impl std::fmt::Display) -> Arc<str> {
    format!("{what} is not modelled").into()
}

/// `min-height` or `max-height`, if it is the content's height and something else may set the box's.
fn limit_by_content(node: &BoxNode) -> Option<Longhand> {
    let style = &node.style;
    let is_content = |size: &Size| matches!(size, Size::MinContent | Size::MaxContent | Size::FitContent);
    let is_given = |size: &Size| *size != Size::Auto && !is_content(size);
    let is_set =
        || is_given(&style.height) || node.is_absolute() || node.is_item() || style.aspect_ratio.ratio.is_some();
    if is_content(&style.min_height) && (is_set() || is_given(&style.max_height)) {
        Some(Longhand::MinHeight)
    } else {
        (is_content(&style.max_height) && is_set()).then_some(Longhand::MaxHeight)
    }
}

impl Builder<'_> {
    /// Puts a box in doubt if there is a reason. Its first reason stands.
    pub fn doubt(&mut self, id: BoxId, reason: Option<Arc<str>>) {
        let own = &mut self.node_mut(id).unsupported;
        *own = own.take().or(reason);
    }

    fn declared(&self, element: NodeId, pseudo: Option<Pseudo>, longhand: Longhand) -> Arc<str> {
        let source = self.document.source(self.styles, element, pseudo, longhand);
        source.map_or_else(|| not_modelled(format_args!("`{}`", longhand.name())), not_modelled)
    }

    fn declared_on(&self, node: &BoxNode, longhand: Longhand) -> Arc<str> {
        let pseudo = if let Origin::Pseudo(pseudo) = node.origin { Some(pseudo) } else { None };
        self.declared(node.element, pseudo, longhand)
    }

    /// Invariant: whatever could move a box and is not modelled is named, never ignored.
    pub fn note_unsupported(&mut self, id: BoxId) {
        let (node, style) = (self.node(id), &self.node(id).style);
        let longhand = match &node.contents {
            Contents::Blocks(children) if node.line_clamp().is_some() && !children.is_empty() => {
                Some(Longhand::LineClamp)
            }
            _ if style.zoom != 1.0 => Some(Longhand::Zoom),
            _ if style.display == Display::TableCell && style.column_count.is_some() => Some(Longhand::ColumnCount),
            _ => None,
        };
        let pseudos = INDIRECT.into_iter().filter_map(|pseudo| self.styles.pseudo(node.own_element()?, pseudo));
        let first = std::iter::once(style).chain(pseudos).find_map(|style| style.unsupported.first());
        let reason = first.map(|it| it.reason().into()).or_else(|| Some(self.declared_on(node, longhand?)));
        self.doubt(id, reason);
    }

    /// The same for what has no box, or none that is laid out. What is hidden matters only if it might be shown.
    pub fn note_boxless(&mut self, element: NodeId, pseudo: Option<Pseudo>, style: &ComputedStyle) {
        let is_shown = style.display != Display::None;
        let first = style.unsupported.iter().find(|it| is_shown || it.property == Longhand::Display.name());
        let zoom = || (is_shown && style.zoom != 1.0).then(|| self.declared(element, pseudo, Longhand::Zoom));
        let reason = first.map(|it| it.reason().into()).or_else(zoom);
        let display = style.unsupported.iter().find(|it| it.property == Longhand::Display.name());
        self.maybe_shown.extend(display.map(|it| (element, it.reason().into())));
        self.stray_doubt = self.stray_doubt.take().or(reason);
    }

    /// Marks the boxes that are in doubt because of their place in the finished tree, or of what they hold.
    pub fn note_irregular(&mut self) {
        self.doubt_contexts();
        for id in self.ids() {
            let node = self.node(id);
            let limit = || limit_by_content(node).filter(|_| node.has_own_style() && !node.is_inline_box());
            let reason = self.irregularity(id).map(not_modelled).or_else(|| self.doubt_in_table(node));
            self.doubt(id, reason.or_else(|| Some(self.declared_on(node, limit()?))));
        }
        self.doubt_absolutes();
        self.doubt_margins();
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = BoxId> + use<> {
        (0..self.nodes.len() as u32).map(BoxId)
    }

    /// Any part of a table can change the size of all the others.
    fn doubt_in_table(&self, node: &BoxNode) -> Option<Arc<str>> {
        let Contents::Table(table) = &node.contents else { return None };
        let spans = [&table.sections, &table.column_groups, &table.columns].into_iter().flatten().map(|(id, _)| *id);
        let mut parts = spans.chain(table.rows.iter().copied()).chain(table.cells.iter().map(|cell| cell.id));
        parts.find_map(|part| self.node(part).unsupported.clone())
    }

    /// Whether a box is a `video` that takes a side from its film, which a browser reads and the model does not.
    fn is_sized_by_film(&self, node: &BoxNode) -> bool {
        let (dom, video, style) = (&self.document.dom, node.element, &node.style);
        if !node.is_replaced() || !dom.is(video, "video") {
            return false;
        }
        let has_source = |element| dom.attribute(element, "src").is_some_and(|src| !src.is_empty());
        let is_idle = dom.attribute(video, "autoplay").is_none()
            && (dom.attribute(video, "preload").is_some_and(|preload| preload.eq_ignore_ascii_case("none"))
                || matches!(self.document.element_image(self.styles, video), ElementImage::Loaded(_)));
        let given = [style.width.length().is_some(), style.height.length().is_some(), !style.aspect_ratio.auto];
        !is_idle
            && (has_source(video) || dom.children(video).iter().any(|&it| dom.is(it, "source") && has_source(it)))
            && given.into_iter().filter(|&is_given| is_given).count() < 2
    }

    /// Whether a date or time field may show a shorter year, or seconds.
    fn has_other_parts(&self, field: NodeId) -> bool {
        let attribute = |name| self.document.dom.attribute(field, name);
        let has_seconds = |name| attribute(name).is_some_and(|time| time.matches(':').count() > 1);
        attribute("max").or(attribute("step")).is_some() || has_seconds("value") || has_seconds("min")
    }

    fn irregularity(&self, id: BoxId) -> Option<&'static str> {
        let node = self.node(id);
        if self.is_sized_by_film(node) {
            return Some("the size that a `video` takes from its film");
        }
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
