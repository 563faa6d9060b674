//! What HTML says about an element of a page that nobody has touched: language, direction and form state.

use super::{Dom, NodeId};
use crate::grammar::is_among;
use unicode_bidi::Direction;

impl Dom {
    /// The nearest `lang` attribute, or nothing.
    pub fn language(&self, node: NodeId) -> &str {
        let mut outwards = std::iter::successors(Some(node), |&node| self.parent(node).or_else(|| self.host(node)));
        outwards.find_map(|node| self.attribute(node, "lang")).unwrap_or("")
    }

    /// Whether the element's own `dir` makes it right-to-left; `None` if it inherits its direction.
    pub(crate) fn declares_rtl(&self, node: NodeId) -> Option<bool> {
        match self.attribute(node, "dir").or_else(|| self.is(node, "bdi").then_some("auto"))? {
            dir if is_among(dir, "ltr rtl") => Some(is_among(dir, "rtl")),
            dir if is_among(dir, "auto") => Some(self.first_direction(node) == Some(Direction::Rtl)),
            _ => None,
        }
    }

    /// That of the first strong character, outside the elements that have a direction of their own or are not text.
    fn first_direction(&self, node: NodeId) -> Option<Direction> {
        let value = self.attribute(node, "value").filter(|_| self.is(node, "input"));
        if let Some(text) = value.or(self.text(node)) {
            return Some(unicode_bidi::get_base_direction_full(text))
                .filter(|direction| *direction != Direction::Mixed);
        }
        let is_apart = |child| {
            self.is_any(child, "bdi script style textarea")
                || self.attribute(child, "dir").is_some_and(|dir| is_among(dir, "ltr rtl auto"))
        };
        self.children(node).iter().filter(|&&child| !is_apart(child)).find_map(|&child| self.first_direction(child))
    }

    pub(crate) fn has(&self, node: NodeId, attribute: &str) -> bool {
        self.attribute(node, attribute).is_some()
    }

    /// Whether the node is one of the HTML elements in `tags`.
    pub(crate) fn is_any(&self, node: NodeId, tags: &str) -> bool {
        self.element(node).is_some_and(|element| element.is_html() && is_among(element.tag(), tags))
    }

    pub(crate) fn is_input(&self, node: NodeId, types: &str) -> bool {
        self.is(node, "input") && self.attribute(node, "type").is_some_and(|kind| is_among(kind, types))
    }

    pub(crate) fn is_text_control(&self, node: NodeId) -> bool {
        const OTHERS: &str = "hidden checkbox radio file submit image reset button range color";
        self.is_any(node, "input textarea") && !self.is_input(node, OTHERS)
    }

    pub(crate) fn has_no_value(&self, node: NodeId) -> bool {
        match self.is(node, "textarea") {
            true => self.children(node).is_empty(),
            false => self.attribute(node, "value").is_none_or(str::is_empty),
        }
    }

    /// `None` for elements that cannot be disabled.
    pub(crate) fn is_disabled(&self, node: NodeId) -> Option<bool> {
        let disables =
            |outer| self.has(outer, "disabled") && (outer == node || self.is_any(outer, "fieldset optgroup"));
        self.is_any(node, "button input select textarea optgroup option fieldset")
            .then(|| self.ancestors(node).any(disables))
    }

    pub(crate) fn is_checked(&self, node: NodeId) -> bool {
        if self.is(node, "option") {
            return self.ancestors(node).find(|&outer| self.is(outer, "select")).and_then(|it| self.selected(it))
                == Some(node)
                || self.has(node, "selected");
        }
        let marked = |node, types| self.has(node, "checked") && self.is_input(node, types);
        if !marked(node, "radio") {
            return marked(node, "checkbox");
        }
        // Of a group of radio buttons, only the last marked one stays checked.
        let group = |node| (self.attribute(node, "name"), self.ancestors(node).find(|&outer| self.is(outer, "form")));
        let rival = |&other: &NodeId| marked(other, "radio") && group(other) == group(node);
        group(node).0.is_none_or(str::is_empty)
            || self.elements.iter().copied().rfind(rival).is_none_or(|last| last == node)
    }

    /// The option that a drop-down list shows.
    fn selected(&self, select: NodeId) -> Option<NodeId> {
        let options = || self.descendants(select).filter(|&node| self.is(node, "option"));
        let first = || options().next().filter(|_| !self.has(select, "multiple"));
        options().find(|&option| self.has(option, "selected")).or_else(first)
    }

    pub(crate) fn is_editable(&self, node: NodeId) -> bool {
        if self.is_any(node, "input textarea") {
            return self.is_text_control(node) && !self.has(node, "readonly") && self.is_disabled(node) != Some(true);
        }
        self.ancestors(node)
            .find_map(|outer| self.attribute(outer, "contenteditable"))
            .is_some_and(|it| !is_among(it, "false"))
    }

    /// Whether a required value is missing; `None` for elements that are not validated.
    pub(crate) fn is_invalid(&self, node: NodeId) -> Option<bool> {
        if self.is_any(node, "form fieldset") {
            let mut controls = self.descendants(node).filter(|&inner| self.is_any(inner, "input select textarea"));
            return Some(controls.any(|control| self.is_invalid(control) == Some(true)));
        }
        let barred = self.is_input(node, "hidden reset button") || self.has(node, "readonly");
        if barred || !self.is_any(node, "input select textarea button") || self.is_disabled(node) == Some(true) {
            return None;
        }
        let missing = if self.is_input(node, "checkbox radio") {
            !self.has(node, "checked")
        } else if self.is(node, "select") {
            self.selected(node).is_none_or(|option| self.attribute(option, "value") == Some(""))
        } else {
            self.has_no_value(node)
        };
        Some(missing && self.has(node, "required"))
    }
}
