//! An element as the selector matcher sees it.

use super::states::{State, States};
use super::syntax::{Html, PseudoClass, PseudoElement, Word, name_hash};
use crate::{Dom, Element, NodeId};
use html5ever::{LocalName, local_name};
use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::{BLOOM_HASH_MASK, BloomFilter};
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    dom: &'a Dom,
    states: &'a States,
    node: NodeId,
    element: &'a Element,
    /// How many more steps to a parent or an earlier sibling may be taken. After the last there seems to be none.
    pub steps_left: Option<&'a Cell<u32>>,
}

impl<'a> Candidate<'a> {
    pub fn new(dom: &'a Dom, states: &'a States, node: NodeId) -> Option<Self> {
        Some(Self { dom, states, node, element: dom.element(node)?, steps_left: None })
    }

    pub fn other(&self, node: NodeId) -> Option<Self> {
        Some(Self { node, element: self.dom.element(node)?, ..*self })
    }

    fn step(&self) -> Option<()> {
        if let Some(left) = self.steps_left {
            left.set(left.get().checked_sub(1)?);
        }
        Some(())
    }

    fn value_of(&self, name: LocalName) -> Option<&'a str> {
        self.element.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
    }

    fn classes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value_of(local_name!("class")).unwrap_or("").split_ascii_whitespace()
    }

    /// The hashes of its tag, namespace, id, classes and attribute names.
    pub fn hashes(&self) -> impl Iterator<Item = u32> + use<'a> {
        let Element { name, namespace, attributes, .. } = self.element;
        let names = [&**name, &**namespace].into_iter().chain(self.value_of(local_name!("id"))).chain(self.classes());
        names.chain(attributes.iter().map(|(name, _)| &**name)).map(|name| name_hash(name) & BLOOM_HASH_MASK)
    }
}

impl selectors::Element for Candidate<'_> {
    type Impl = Html;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.element)
    }

    fn parent_element(&self) -> Option<Self> {
        self.step()?;
        self.other(self.dom.parent(self.node)?)
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.dom.parent(self.node).is_none() && self.dom.host(self.node).is_some()
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.other(self.dom.host(self.node)?)
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.step()?;
        self.dom.siblings(self.node).0.iter().rev().find_map(|&node| self.other(node))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.dom.siblings(self.node).1.iter().find_map(|&node| self.other(node))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.dom.children(self.node).iter().find_map(|&node| self.other(node))
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.element.is_html()
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.element.tag() == name
    }

    fn has_namespace(&self, namespace: &str) -> bool {
        &*self.element.namespace == namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.name == other.element.name && self.element.namespace == other.element.namespace
    }

    fn attr_matches(&self, _: &NamespaceConstraint<&Word>, name: &Word, test: &AttrSelectorOperation<&Word>) -> bool {
        self.element.attribute(&name.0).is_some_and(|value| test.eval_str(value))
    }

    fn match_non_ts_pseudo_class(&self, class: &PseudoClass, _: &mut MatchingContext<Html>) -> bool {
        let Self { dom, node, element, states, .. } = *self;
        match class {
            PseudoClass::Forced(state) => {
                states.has(node, *state) || (*state == State::Checked && dom.is_checked(node))
            }
            PseudoClass::Link => self.is_link(),
            PseudoClass::Default => dom.is_checked(node),
            PseudoClass::Defined => !(element.is_html() && element.tag().contains('-')),
            PseudoClass::Open => dom.is_any(node, "details dialog") && dom.has(node, "open"),
            PseudoClass::Indeterminate => element.is("progress") && !dom.has(node, "value"),
            PseudoClass::PlaceholderShown => {
                dom.has(node, "placeholder") && dom.is_text_control(node) && dom.has_no_value(node)
            }
            PseudoClass::Disabled(wanted) => dom.is_disabled(node) == Some(*wanted),
            PseudoClass::Required(wanted) => {
                dom.is_any(node, "input select textarea") && dom.has(node, "required") == *wanted
            }
            PseudoClass::Editable(wanted) => element.is_html() && dom.is_editable(node) == *wanted,
            PseudoClass::Invalid(wanted) => dom.is_invalid(node) == Some(*wanted),
            PseudoClass::InRange => element.is("input") && (dom.has(node, "min") || dom.has(node, "max")),
            PseudoClass::Rtl(wanted) => {
                dom.ancestors(node).find_map(|it| dom.declares_rtl(it)).unwrap_or(false) == *wanted
            }
            PseudoClass::Lang(range) => {
                let language = dom.language(node).to_ascii_lowercase();
                language.strip_prefix(&**range).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            }
            PseudoClass::Never => false,
        }
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Html>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        matches!(self.element.tag(), "a" | "area") && self.value_of(local_name!("href")).is_some()
    }

    fn is_html_slot_element(&self) -> bool {
        self.element.is("slot")
    }

    fn assigned_slot(&self) -> Option<Self> {
        self.other(self.dom.assigned_slot(self.node)?)
    }

    fn has_id(&self, id: &Word, case: CaseSensitivity) -> bool {
        self.value_of(local_name!("id")).is_some_and(|own| case.eq(own.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, class: &Word, case: CaseSensitivity) -> bool {
        self.classes().any(|own| case.eq(own.as_bytes(), class.0.as_bytes()))
    }

    fn has_custom_state(&self, _: &Word) -> bool {
        false
    }

    fn imported_part(&self, _: &Word) -> Option<Word> {
        None
    }

    fn is_part(&self, name: &Word) -> bool {
        self.element.attribute("part").is_some_and(|parts| parts.split_ascii_whitespace().any(|part| *part == *name.0))
    }

    fn is_empty(&self) -> bool {
        self.dom.children(self.node).is_empty()
    }

    fn is_root(&self) -> bool {
        self.node == self.dom.root()
    }

    fn add_element_unique_hashes(&self, filter: &mut BloomFilter) -> bool {
        self.hashes().for_each(|hash| filter.insert_hash(hash));
        true
    }
}
