//! Reuses a style under a parent that differs only in custom properties which the style did not read.
//!
//! Without this, a media query that sets one custom property on the root would have the whole page computed again.

use super::compute::{Computed, Request};
use super::variables::Derivation;
use super::{COMPARED_RESULTS, Cascade, Inputs};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// A result, and what it came from.
struct Precedent {
    parent: Arc<Computed>,
    result: Arc<Computed>,
    derivation: Derivation,
}

/// By the address of the parent's style, which the values keep alive.
#[derive(Default)]
pub struct Precedents(Mutex<FxHashMap<(usize, Inputs), Vec<Precedent>>>);

impl Precedents {
    /// What `inputs` come to under `parent`, if an earlier result tells.
    pub fn follow(&self, Request { cascade, inputs, parent, .. }: Request) -> Option<Computed> {
        let (parent, all) = (parent?, self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let mut latest = all.get(&key(parent, inputs))?.iter().rev().take(COMPARED_RESULTS);
        latest.find_map(|precedent| precedent.under(cascade, parent))
    }

    pub fn add(&self, inputs: &Inputs, parent: &Arc<Computed>, result: &Arc<Computed>, derivation: Derivation) {
        let precedent = Precedent { parent: parent.clone(), result: result.clone(), derivation };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key(parent, inputs)).or_default().push(precedent);
    }
}

fn key(parent: &Computed, inputs: &Inputs) -> (usize, Inputs) {
    (Arc::as_ptr(&parent.style).addr(), inputs.clone())
}

impl Precedent {
    fn under(&self, cascade: &Cascade, parent: &Computed) -> Option<Computed> {
        if !self.parent.hands_down_the_same_but_variables(parent) {
            return None;
        }
        let variables = self.derivation.repeat(cascade, &self.parent.variables, &parent.variables)?;
        Some(Computed { variables, ..Computed::clone(&self.result) })
    }
}
