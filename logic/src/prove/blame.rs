//! Looks up the page's declarations of the properties that a rule blames, for the elements of one finding.

use boxproof_layout::Document;
use boxproof_layout::style::{Longhand, NodeId, Source, Styles};

use crate::language::syntax::Blame;
use crate::report::Culprit;

/// Values that ask for nothing.
const NEUTRAL: [&str; 8] = ["0", "0px", "auto", "none", "normal", "static", "visible", "inherit"];

pub fn declarations(document: &Document, styles: &Styles, blame: &Blame, boxes: &[Culprit]) -> Vec<Source> {
    let of = |node: NodeId, properties: &[Longhand]| -> Vec<Source> {
        let sources = properties.iter().filter_map(|&property| document.source(styles, node, None, property));
        sources.filter(|source| source.is_authors() && !is_neutral(&source.text)).collect()
    };
    let mut all = Vec::new();
    for node in boxes.iter().map(|culprit| culprit.element.node) {
        let around = document.dom.ancestors(node).map(|outer| of(outer, &blame.around)).find(|found| !found.is_empty());
        for source in of(node, &blame.own).into_iter().chain(around.unwrap_or_default()) {
            if !all.contains(&source) {
                all.push(source);
            }
        }
    }
    all
}

fn is_neutral(declaration: &str) -> bool {
    let value = declaration.split_once(':').map_or("", |(_, value)| value);
    value.split_whitespace().all(|word| NEUTRAL.iter().any(|neutral| word.eq_ignore_ascii_case(neutral)))
}
