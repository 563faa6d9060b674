//! Selectors, parsed and matched by the `selectors` crate.

mod element;
mod index;
mod size;
mod states;
mod syntax;

pub(crate) use index::{MAX_STEPS, Match, Matches, RuleIndex};
pub(crate) use size::has_more_parts;
pub(crate) use states::States;
pub(crate) use syntax::{Namespaces, SelectorList};

use crate::{Dom, NodeId, QuirksMode};
use element::Candidate;
use selectors::context::{MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, SelectorCaches};
use selectors::parser::ParseRelative;

/// A pseudo-element that has a style of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pseudo {
    Before,
    After,
    Marker,
    FirstLine,
    FirstLetter,
    Placeholder,
    FileSelectorButton,
    /// `::-webkit-scrollbar`.
    Scrollbar,
    DetailsContent,
}

/// A selector that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectorError {
    #[error("`{0}` is not a valid selector")]
    Invalid(String),
    #[error("`{0}` does not end in :hover, :active, :focus, :focus-visible, :focus-within, :target or :checked")]
    NoState(String),
}

/// A selector list, as `Element.matches()` takes it.
#[derive(Clone, Debug)]
pub struct Selector(SelectorList);

impl Selector {
    /// Reads a selector list.
    pub fn parse(text: &str) -> Result<Self, SelectorError> {
        let list = Namespaces::default().parse(&mut cssparser::Parser::new(text), ParseRelative::No, true);
        list.map(Self).ok_or_else(|| SelectorError::Invalid(text.to_owned()))
    }

    /// Whether the node is an element that it matches.
    pub fn matches(&self, dom: &Dom, node: NodeId) -> bool {
        self.matcher(dom, &States::default())(node)
    }

    /// All the elements that it matches, in document order.
    pub fn select(&self, dom: &Dom) -> Vec<NodeId> {
        let states = States::default();
        let mut matches = self.matcher(dom, &states);
        dom.elements().iter().copied().filter(|&node| matches(node)).collect()
    }

    fn matcher(&self, dom: &Dom, states: &States) -> impl FnMut(NodeId) -> bool {
        let mut caches = SelectorCaches::default();
        move |node| {
            Candidate::new(dom, states, node).is_some_and(|element| {
                selectors::matching::matches_selector_list(&self.0, element, &mut context(dom, None, &mut caches))
            })
        }
    }
}

fn quirks_mode(dom: &Dom) -> selectors::context::QuirksMode {
    match dom.quirks_mode {
        QuirksMode::Quirks => selectors::context::QuirksMode::Quirks,
        _ => selectors::context::QuirksMode::NoQuirks,
    }
}

fn context<'a>(
    dom: &Dom,
    ancestors: Option<&'a selectors::bloom::BloomFilter>,
    caches: &'a mut SelectorCaches,
) -> MatchingContext<'a, syntax::Html> {
    let (flags, invalidation) = (NeedsSelectorFlags::No, MatchingForInvalidation::No);
    MatchingContext::new(MatchingMode::Normal, ancestors, caches, quirks_mode(dom), flags, invalidation)
}
