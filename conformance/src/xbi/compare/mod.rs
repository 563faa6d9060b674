//! Two models in, their differences out.
//!
//! `behaviour` pairs the states. In each pair, `matching` pairs the elements, and `structure`, `text` and `visual`
//! look at them in turn. Each leaves alone what an earlier one has explained.

mod alignment;
mod behaviour;
mod graph;
mod matching;
mod presence;
mod structure;
mod text;
mod visual;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use self::behaviour::Mismatch;
use self::matching::Matching;
use super::{Detector, Difference, Element, Error, Model};
use crate::image::Image;

/// The outcome of comparing two models.
#[derive(Debug)]
pub struct Compared {
    /// One for each cause, by detector.
    pub differences: Vec<Difference>,
    /// The indices of the states that correspond.
    pub state_pairs: Vec<[usize; 2]>,
    /// The indices of each model's transitions that the other does not have.
    pub unmatched_transitions: [Vec<usize>; 2],
}

/// A difference within one pair of states.
struct Finding {
    kind: Detector,
    elements: Vec<Element>,
    message: String,
    /// What, besides the first element, tells its cause from others.
    symptom: String,
}

/// Runs all four detectors.
pub fn compare(models: [&Model; 2]) -> Result<Compared, Error> {
    let browsers = models.map(|model| model.browser.as_str());
    let browsers = if browsers[0] == browsers[1] { ["the first", "the second"] } else { browsers };
    let walk = behaviour::walk(models);
    let (mut differences, mut known) = (Vec::<Difference>::new(), HashMap::new());
    for (&states, mismatches) in walk.state_pairs.iter().zip(&walk.mismatches) {
        let shown = &models[0].states[states[0]];
        for Finding { kind, elements, message, symptom } in detect(models, states, mismatches, browsers)? {
            let (url, state) = (shown.url.clone(), shown.id.clone());
            let cause = format!("{} {} {symptom}", kind.name(), elements[0].selector);
            match known.entry(cause.clone()) {
                Entry::Occupied(index) => {
                    let first: &mut Difference = &mut differences[*index.get()];
                    if first.states == states {
                        first.elements.extend(elements);
                    } else if first.also_in.last() != Some(&state) {
                        first.also_in.push(state);
                    }
                }
                Entry::Vacant(place) => {
                    place.insert(differences.len());
                    let also_in = Vec::new();
                    differences.push(Difference { kind, url, state, states, also_in, elements, message, cause });
                }
            }
        }
    }
    differences.sort_by_key(|difference| difference.kind);
    Ok(Compared { differences, state_pairs: walk.state_pairs, unmatched_transitions: walk.unmatched })
}

/// What differs in one pair of states.
fn detect(
    models: [&Model; 2],
    states: [usize; 2],
    mismatches: &[Mismatch],
    browsers: [&str; 2],
) -> Result<Vec<Finding>, Error> {
    let pair = [0, 1].map(|side| &models[side].states[states[side]]);
    if pair.iter().any(|state| state.nodes.is_empty()) {
        return Ok(Vec::new());
    }
    let matching = Matching::new(pair.map(|state| &state.nodes[..]));
    let mut findings = structure::findings(&matching, browsers);
    findings.extend(behaviour::findings(mismatches, &matching, &findings, browsers));
    findings.extend(text::findings(&matching, browsers));
    if pair.iter().all(|state| state.screenshot.is_some()) {
        let images = [image(models[0], states[0])?, image(models[1], states[1])?];
        findings.extend(visual::findings(&matching, &images, &findings, browsers));
    }
    Ok(findings)
}

fn image(model: &Model, state: usize) -> Result<Image, Error> {
    let state = &model.states[state];
    let path = model.folder.join(state.screenshot.as_deref().unwrap_or_default());
    Image::decode(&model.screenshot(state)?.unwrap_or_default()).map_err(|cause| Error::file(&path, cause))
}
