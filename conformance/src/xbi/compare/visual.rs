//! Matched elements and both screenshots in, those with other colours out.

use super::graph::in_running_text;
use super::{Finding, Matching};
use crate::image::Image;
use crate::xbi::appearance::Contrast;
use crate::xbi::{Aspect, Detector, Node};

/// Only so many boxes of earlier findings hide what they cover. A page with more has nothing left to compare.
const MOST_COVERS: usize = 2000;

/// Elements that change in the same way are one finding.
pub(super) fn findings(
    matching: &Matching,
    images: &[Image; 2],
    earlier: &[Finding],
    browsers: [&str; 2],
) -> Vec<Finding> {
    let mut groups: Vec<(Contrast, Vec<_>)> = Vec::new();
    for (index, contrast) in contrasts(matching, images, earlier).into_iter().rev() {
        match groups.iter_mut().find(|(known, _)| known.is_like(&contrast)) {
            Some((_, elements)) => elements.push(matching.element(0, index)),
            None => groups.push((contrast, vec![matching.element(0, index)])),
        }
    }
    let finding = |(contrast, elements): (Contrast, _)| {
        let [first, second] = contrast.descriptions();
        let message = format!("has {first} in {}, but {second} in {}", browsers[0], browsers[1]);
        Finding { kind: Detector::Visual, elements, message, symptom: contrast.subject().to_owned() }
    };
    groups.into_iter().map(finding).collect()
}

/// The leaves, and the elements with text of their own, that look otherwise, the last first.
fn contrasts(matching: &Matching, images: &[Image; 2], earlier: &[Finding]) -> Vec<(usize, Contrast)> {
    let nodes = matching.nodes[0];
    let explained = earlier.iter().filter(|finding| finding.kind != Detector::Behaviour);
    let covers: Vec<_> = explained.flat_map(|it| &it.elements).map(|it| it.rects).take(MOST_COVERS).collect();
    let is_unsteady =
        |node: &&Node| node.is_native() || node.varies_in(Aspect::Pixels) || node.varies_in(Aspect::Content);
    // Whether an element has a child that is shown, and whether it has one that is masked or reported.
    let (mut is_branch, mut is_spoilt) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    let (in_text, mut contrasts) = (in_running_text(nodes), Vec::new());
    for pair in matching.pairs().rev() {
        let Some(rects) = matching.rects(pair) else { continue };
        let (index, node) = (pair[0], &nodes[pair[0]]);
        is_spoilt[index] |= matching.both(pair).iter().any(is_unsteady);
        let is_covered =
            || covers.iter().any(|it| (0..2).any(|side| it[side].is_some_and(|it| it.overlaps(rects[side]))));
        // The box of an inline that wraps otherwise takes in other words.
        let rewraps = in_text[index] && (rects[0].size(1) / rects[1].size(1)).ln().abs() > 0.3;
        let is_candidate = node.has_text() || (!is_branch[index] && matching.both(pair).iter().any(|it| it.draws()));
        if is_candidate && !is_spoilt[index] && !rewraps {
            let is_only_text = node.has_text() && !is_branch[index] && !in_text[index];
            let looks = images[0].appearance(rects[0]).zip(images[1].appearance(rects[1]));
            let contrast = looks.and_then(|(first, second)| {
                first.contrast(&second).or_else(|| first.lettering_contrast(&second).filter(|_| is_only_text))
            });
            if let Some(contrast) = contrast.filter(|_| !is_covered()) {
                is_spoilt[index] = true;
                contrasts.push((index, contrast));
            }
        }
        if let Some(parent) = node.parent {
            is_branch[parent] = true;
            is_spoilt[parent] |= is_spoilt[index];
        }
    }
    contrasts
}
