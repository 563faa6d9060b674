//! A comparison as text.

use boxproof_conformance::{Comparison, Pair};
use boxproof_layout::Document;

use crate::output::printable;

/// How `name` differs: its first box, or with `verbose` all of them and then the whole tree.
pub fn difference(name: &str, document: &Document, comparison: &Comparison, verbose: bool) -> String {
    let Comparison { view, pairs, unsupported } = comparison;
    let (count, dom) = (comparison.differences().count(), &document.dom);
    let boxes = pairs.iter().filter(|pair| pair.differs || pair.browser.is_some()).count();
    let mut lines = vec![format!("{name} at {}x{}: {count} of {boxes} boxes differ", view.width, view.height)];
    lines.extend(unsupported.iter().map(|what| format!("  not modelled: {what}")));
    let located = |pair: &Pair| format!("  {}: {}", dom.xpath(pair.element), rects(pair));
    if verbose {
        lines.extend(comparison.differences().map(located));
        lines.push("  every element:".to_owned());
        lines.extend(pairs.iter().filter(|pair| pair.differs || pair.browser.is_some()).map(|pair| {
            let (mark, depth) = (if pair.differs { '!' } else { ' ' }, dom.ancestors(pair.element).count());
            format!("  {mark}{:depth$}{}: {}", "", label(document, pair), rects(pair))
        }));
    } else {
        lines.extend(comparison.first_difference(document).map(located));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn label(document: &Document, pair: &Pair) -> String {
    let dom = &document.dom;
    let mut label = dom.element(pair.element).map_or("", |element| element.tag()).to_owned();
    label.extend(dom.attribute(pair.element, "id").map(|id| format!("#{id}")));
    let classes = dom.attribute(pair.element, "class").unwrap_or_default().split_ascii_whitespace();
    label.extend(classes.take(3).map(|class| format!(".{class}")));
    label
}

fn rects(pair: &Pair) -> String {
    let show = |rect: Option<[f64; 4]>| match rect.map(|rect| rect.map(|px| (px * 100.0).round() / 100.0 + 0.0)) {
        Some([x, y, width, height]) => format!("{width}x{height} at {x},{y}"),
        None => "no box".to_owned(),
    };
    format!("model {}; browser {}", show(pair.model), show(pair.browser))
}
