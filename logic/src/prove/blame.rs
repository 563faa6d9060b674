//! The declarations behind a finding: the lengths that its amount is made of, and the properties that its rule blames.

use boxproof_layout::style::{Longhand, NodeId, Source};
use boxproof_layout::{Contribution, Origin};

use crate::language::syntax::Blame;
use crate::report::Culprit;
use crate::scene::Stage;

/// Values that ask for nothing.
const NEUTRAL: [&str; 8] = ["0", "0px", "auto", "none", "normal", "static", "visible", "inherit"];

/// How many lengths a finding quotes.
const MOST_LENGTHS: usize = 4;

/// A length is left out if it adds less than this share of what the largest one does, and less than the amount.
const LEAST_SHARE: f64 = 0.1;

/// The page's declarations of the lengths that matter most to an amount, the weightiest first.
pub fn lengths(stage: &Stage, contributions: &[Contribution], amount: f64) -> Vec<Source> {
    let least = contributions.first().map_or(0.0, |largest| largest.amount.abs() * LEAST_SHARE).min(amount.abs());
    let declaration = |&Contribution { source, property, .. }: &Contribution| {
        let node = &stage.tree[source];
        let pseudo = if let Origin::Pseudo(pseudo) = node.origin { Some(pseudo) } else { None };
        stage.document.source(&stage.tree.styles, node.element, pseudo, property).filter(Source::is_authors)
    };
    let weighty = contributions.iter().take_while(|it| it.amount.abs() >= least && it.amount != 0.0);
    let mut all = Vec::new();
    add_new(&mut all, weighty.filter_map(declaration));
    all.truncate(MOST_LENGTHS);
    all
}

/// Adds the page's declarations of the properties that a rule blames.
pub fn add_blamed(all: &mut Vec<Source>, stage: &Stage, blame: &Blame, boxes: &[Culprit]) {
    let Stage { document, tree, .. } = stage;
    let of = |node: NodeId, properties: &[Longhand]| -> Vec<Source> {
        let sources = properties.iter().filter_map(|&property| document.source(&tree.styles, node, None, property));
        sources.filter(|source| source.is_authors() && !is_neutral(&source.text)).collect()
    };
    for node in boxes.iter().map(|culprit| culprit.element.node) {
        let around = document.dom.ancestors(node).map(|outer| of(outer, &blame.around)).find(|found| !found.is_empty());
        add_new(all, of(node, &blame.own).into_iter().chain(around.unwrap_or_default()));
    }
}

fn add_new(all: &mut Vec<Source>, sources: impl Iterator<Item = Source>) {
    for source in sources {
        if !all.contains(&source) {
            all.push(source);
        }
    }
}

fn is_neutral(declaration: &str) -> bool {
    let value = declaration.split_once(':').map_or("", |(_, value)| value);
    value.split_whitespace().all(|word| NEUTRAL.iter().any(|neutral| word.eq_ignore_ascii_case(neutral)))
}
