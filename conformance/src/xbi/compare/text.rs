//! Matched elements in, those with other text out.

use std::collections::HashSet;

use super::{Finding, Matching};
use crate::xbi::{Aspect, Detector};

/// How many characters are quoted, and how many of them come before the first that differs.
const EXCERPT: usize = 100;
const LEAD: usize = 30;

pub(super) fn findings(matching: &Matching, browsers: [&str; 2]) -> Vec<Finding> {
    // Text that one parser has put into a further element is still there: in a stray one, or in a child.
    let elsewhere = [0, 1].map(|side| {
        let nodes = matching.nodes[side].iter().zip(&matching.partners[side]);
        let shown = nodes.filter(|(node, _)| node.has_text() && node.shown().is_some());
        shown.map(|(node, partner)| (partner.and(node.parent), &node.text)).collect::<HashSet<_>>()
    });
    let finding = |pair: [usize; 2]| {
        let both = matching.both(pair);
        let [first, second] = both.map(|node| node.text.chars().filter(|letter| !letter.is_whitespace()));
        if matching.rects(pair).is_none() || both.iter().any(|node| node.varies_in(Aspect::Content)) || first.eq(second)
        {
            return None;
        }
        let has_moved = |side: usize| {
            [None, Some(pair[side])].iter().any(|&it| elsewhere[side].contains(&(it, &both[1 - side].text)))
        };
        if (0..2).any(|side| !both[side].has_text() && has_moved(side)) {
            return None;
        }
        let same = both[0].text.chars().zip(both[1].text.chars()).take_while(|(a, b)| a == b).count();
        let [first, second] = both.map(|node| excerpt(&node.text, same.saturating_sub(LEAD)));
        let message = format!("reads {first:?} in {}, but {second:?} in {}", browsers[0], browsers[1]);
        let elements = vec![matching.element(0, pair[0])];
        Some(Finding { kind: Detector::Text, elements, symptom: message.clone(), message })
    };
    matching.pairs().filter_map(finding).collect()
}

fn excerpt(text: &str, start: usize) -> String {
    let mut rest = text.chars().skip(start);
    let middle: String = rest.by_ref().take(EXCERPT).collect();
    format!("{}{middle}{}", if start > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
}
