//! Names for elements that people and browsers can follow. An element in a shadow tree goes by its host's.

use super::{Dom, NodeId};
use rustc_hash::FxHashMap;

impl Dom {
    /// An absolute XPath, such as `/html/body/nav/a[5]`.
    pub fn xpath(&self, node: NodeId) -> String {
        let step = |node: NodeId| {
            let element = self.element(node)?;
            let plain = element.is_html() && element.tag().chars().all(|c| c.is_alphanumeric() || c == '-');
            let same = |sibling: &&NodeId| self.element(**sibling).is_some_and(|it| !plain || it.name == element.name);
            let (before, after) = self.siblings(node);
            let place = before.iter().filter(same).count() + 1;
            let name = if plain { element.tag() } else { "*" };
            Some(if place > 1 || after.iter().any(|it| same(&it)) {
                format!("/{name}[{place}]")
            } else {
                format!("/{name}")
            })
        };
        let steps: Vec<String> = self.ancestors(self.in_document(node)).filter_map(step).collect();
        steps.into_iter().rev().collect()
    }

    /// A short selector that matches only this element, such as `nav > a:nth-child(5)`.
    pub fn selector(&self, node: NodeId) -> String {
        let mut steps = Vec::new();
        for node in self.ancestors(self.in_document(node)) {
            let Some(element) = self.element(node) else { continue };
            if let Some(id) = element.attribute("id").filter(|id| !id.is_empty() && self.is_unique(&format!("#{id}"))) {
                steps.push(format!("#{}", escaped(id)));
                break;
            }
            let tag = escaped(element.tag());
            if self.is_unique(element.tag()) {
                steps.push(tag);
                break;
            }
            let (before, after) = self.siblings(node);
            let has_twin =
                before.iter().chain(after).filter_map(|&it| self.element(it)).any(|it| it.name == element.name);
            let place = before.iter().filter(|&&it| self.element(it).is_some()).count() + 1;
            steps.push(if has_twin { format!("{tag}:nth-child({place})") } else { tag });
        }
        steps.reverse();
        steps.join(" > ")
    }

    fn in_document(&self, node: NodeId) -> NodeId {
        std::iter::successors(Some(node), |&node| self.host(node)).last().unwrap_or(node)
    }

    /// Whether just one element has this tag, or `#id`, in any letter case.
    fn is_unique(&self, name: &str) -> bool {
        let counts = self.name_counts.get_or_init(|| {
            let mut counts = FxHashMap::default();
            for element in self.elements.iter().filter_map(|&node| self.element(node)) {
                for name in element.attribute("id").map(|id| format!("#{id}")).into_iter().chain([element.tag().into()])
                {
                    *counts.entry(name.to_ascii_lowercase()).or_default() += 1;
                }
            }
            counts
        });
        counts.get(&name.to_ascii_lowercase()) == Some(&1)
    }
}

fn escaped(name: &str) -> String {
    let mut text = String::new();
    cssparser::serialize_identifier(name, &mut text).expect("writing to a string succeeds");
    text
}
