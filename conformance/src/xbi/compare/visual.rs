//! Matched elements and both screenshots in, those with other colours out.

use std::collections::HashMap;

use super::{Finding, Matching};
use crate::xbi::appearance::Image;
use crate::xbi::{Aspect, Detector, Node};

/// Only so many boxes of earlier findings hide what they cover. A page with more has nothing left to compare.
const MOST_COVERS: usize = 2000;

/// Looks at leaves, and at elements with text of their own. Those that change in the same way are one finding.
pub(super) fn findings(
    matching: &Matching,
    images: &[Image; 2],
    earlier: &[Finding],
    browsers: [&str; 2],
) -> Vec<Finding> {
    let nodes = matching.nodes[0];
    let explained = earlier.iter().filter(|finding| finding.kind != Detector::Behaviour);
    let covers: Vec<_> = explained.flat_map(|it| &it.elements).map(|it| it.rects).take(MOST_COVERS).collect();
    let is_unsteady =
        |node: &&Node| node.is_native() || node.varies_in(Aspect::Pixels) || node.varies_in(Aspect::Content);
    // Whether an element has a child that is shown, and whether it has one that is masked or reported.
    let (mut is_branch, mut is_spoilt) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    let mut contrasts = Vec::new();
    for pair in matching.pairs().rev() {
        let Some(rects) = matching.rects(pair) else { continue };
        let (index, node) = (pair[0], &nodes[pair[0]]);
        is_spoilt[index] |= matching.both(pair).iter().any(is_unsteady);
        let is_covered =
            || covers.iter().any(|it| (0..2).any(|side| it[side].is_some_and(|it| it.overlaps(rects[side]))));
        // The box of an inline that wraps otherwise takes in other words.
        let rewraps = node.is_inline() && (rects[0].size(1) / rects[1].size(1)).ln().abs() > 0.3;
        let is_candidate = node.has_text() || (!is_branch[index] && matching.both(pair).iter().any(|it| it.draws()));
        if is_candidate && !is_spoilt[index] && !rewraps {
            let looks = images[0].appearance(rects[0]).zip(images[1].appearance(rects[1]));
            if let Some(contrast) = looks.and_then(|(first, second)| first.contrast(&second)).filter(|_| !is_covered())
            {
                is_spoilt[index] = true;
                contrasts.push((index, contrast));
            }
        }
        if let Some(parent) = node.parent {
            is_branch[parent] = true;
            is_spoilt[parent] |= is_spoilt[index];
        }
    }
    let (mut findings, mut places) = (Vec::new(), HashMap::new());
    for (index, [first, second]) in contrasts.into_iter().rev() {
        // Anti-aliasing changes the last digits of a foreground from word to word.
        let symptom = [&first, &second].map(|look| coarse(look)).concat();
        let place = *places.entry(symptom.clone()).or_insert_with(|| {
            let message = format!("has {first} in {}, but {second} in {}", browsers[0], browsers[1]);
            findings.push(Finding { kind: Detector::Visual, elements: Vec::new(), message, symptom });
            findings.len() - 1
        });
        findings[place].elements.push(matching.element(0, index));
    }
    findings
}

/// A description with only the leading hexadecimal digit of each channel.
fn coarse(look: &str) -> String {
    let (what, colour) = look.split_once('#').unwrap_or((look, ""));
    what.chars().chain(colour.chars().step_by(2)).collect()
}
