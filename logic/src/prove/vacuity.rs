//! What would make a proof empty: a page that its scripts have yet to fill, a selector that matches nothing, or
//! a range without any window that the rule is about.

use boxproof_layout::style::{Dom, NodeId};

use super::Options;
use crate::language::Program;
use crate::language::program::Compiled;
use crate::language::syntax::Domain;

/// Whether the page has scripts, and neither text nor anything else to look at.
pub fn awaits_scripts(dom: &Dom) -> bool {
    const UNSEEN: [&str; 6] = ["head", "script", "style", "noscript", "template", "title"];
    const SEEN: [&str; 10] =
        ["img", "svg", "video", "canvas", "iframe", "object", "input", "button", "select", "textarea"];
    let runs = |&node: &NodeId| {
        let kind = || dom.attribute(node, "type").unwrap_or_default().trim().to_ascii_lowercase();
        dom.is(node, "script") && (kind().is_empty() || kind() == "module" || kind().ends_with("script"))
    };
    let mut pending = vec![dom.root()];
    while let Some(node) = pending.pop() {
        match dom.element(node).map(|element| element.tag()) {
            Some(tag) if SEEN.contains(&tag) => return false,
            Some(tag) if UNSEEN.contains(&tag) => {}
            Some(_) => pending.extend(dom.flat_children(node)),
            None if dom.text(node).is_some_and(|text| !text.trim().is_empty()) => return false,
            None => {}
        }
    }
    dom.elements().iter().any(runs)
}

/// The selectors that the user wrote for a rule and that match no element.
pub fn unmatched(program: &Program, rule: &Compiled, dom: &Dom) -> Vec<String> {
    let written = rule.written.iter().map(|id| &program.selectors[id.0]);
    written.filter(|(_, selector)| selector.select(dom).is_empty()).map(|(text, _)| text.trim().to_owned()).collect()
}

/// Why none of the windows to check is in a rule's domain, if none is.
pub fn left_out(domain: Domain, options: &Options) -> Option<String> {
    let width = domain.only_width.filter(|&width| !options.width.contains(&width.into()));
    let font_size = domain.largest_font_size.filter(|largest| largest < options.font_size.start());
    let what = width.map(|it| format!("a width of {it} px")).or(font_size.map(|it| format!("font sizes up to {it}")))?;
    Some(format!("it is about {what}, which the ranges leave out"))
}
