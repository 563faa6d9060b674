//! States that the user forces on elements, such as `nav li:hover`.

use super::{Selector, SelectorError};
use crate::{Dom, NodeId};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Hover,
    Active,
    Focus,
    FocusWithin,
    Target,
    Checked,
}

pub const STATE_NAMES: &[(&str, State)] = &[
    ("hover", State::Hover),
    ("active", State::Active),
    ("focus", State::Focus),
    ("focus-visible", State::Focus),
    ("focus-within", State::FocusWithin),
    ("target", State::Target),
    ("checked", State::Checked),
];

#[derive(Debug, Default)]
pub struct States(FxHashSet<(NodeId, State)>);

impl States {
    /// Each request is a selector followed by a state. Earlier requests hold for the selectors of later ones.
    pub fn force(dom: &Dom, requests: &[String]) -> Result<Self, SelectorError> {
        let mut states = Self::default();
        for request in requests {
            let no_state = || SelectorError::NoState(request.clone());
            let (subject, name) = request.trim().rsplit_once(':').ok_or_else(no_state)?;
            let &(_, state) =
                STATE_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(no_state)?;
            let selector =
                Selector::parse(&format!("{subject}:is(*)")).map_err(|_| SelectorError::Invalid(request.clone()))?;
            let mut matches = selector.matcher(dom, &states);
            let subjects: Vec<_> = dom.elements().iter().copied().filter(move |&node| matches(node)).collect();
            for node in subjects {
                states.0.insert((node, state));
                let around = match state {
                    State::Hover | State::Active => state,
                    State::Focus | State::FocusWithin => State::FocusWithin,
                    State::Target | State::Checked => continue,
                };
                states.0.extend(dom.ancestors(node).map(|outer| (outer, around)));
            }
        }
        Ok(states)
    }

    pub fn has(&self, node: NodeId, state: State) -> bool {
        self.0.contains(&(node, state))
    }
}
