//! The baseline file: failures that a project has accepted, so that only new ones fail.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use boxproof_layout::style::{Dom, NodeId};
use boxproof_logic::{Level, Violation};
use serde::{Deserialize, Serialize};

use crate::report::Checked;

const FORMAT: u32 = 1;
/// How many elements, from a finding's own outwards, identify it.
const STEPS: usize = 3;

/// How many failures there are, by page, rule and [identity].
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    format: u32,
    pages: BTreeMap<String, BTreeMap<String, BTreeMap<String, usize>>>,
}

/// A name for a finding's elements that has no line, position or size in it, and so survives edits elsewhere.
pub fn identity(dom: &Dom, violation: &Violation) -> String {
    let step = |node: NodeId| {
        let mut classes: Vec<_> = dom.attribute(node, "class").unwrap_or_default().split_ascii_whitespace().collect();
        classes.sort_unstable();
        let id = dom.attribute(node, "id").map(|id| format!("#{id}"));
        let names: String = id.into_iter().chain(classes.iter().map(|class| format!(".{class}"))).collect();
        format!("{}{names}", dom.element(node).map_or("", |element| element.tag()))
    };
    let path = |node| {
        // The classes of `body` and `html` tell pages and themes apart, and not elements.
        let inner = dom.ancestors(node).take_while(|&outer| outer == node || !dom.is(outer, "body"));
        let mut steps: Vec<_> = inner.take(STEPS).map(step).collect();
        steps.reverse();
        steps.join(" > ")
    };
    let mut paths: Vec<_> = violation.boxes.iter().map(|culprit| path(culprit.element.node)).collect();
    paths.sort_unstable();
    paths.join(", ")
}

impl Baseline {
    /// One that accepts nothing.
    pub fn empty() -> Baseline {
        Baseline { format: FORMAT, pages: BTreeMap::new() }
    }

    /// Reads a file.
    pub fn read(path: &Path) -> anyhow::Result<Baseline> {
        let value: serde_json::Value = serde_json::from_str(&crate::load::read_text(path)?)
            .with_context(|| format!("{} is not a baseline", path.display()))?;
        ensure!(value["format"] == FORMAT, "{}: this boxproof reads only baselines of format {FORMAT}", path.display());
        serde_json::from_value(value).with_context(|| format!("{} is not a baseline", path.display()))
    }

    /// Replaces the file in one step, so that a run that is cut short leaves the old one.
    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        let replace = || -> anyhow::Result<()> {
            let folder = std::path::absolute(path)?.with_file_name("");
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().make_in(folder, create)?;
            file.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(path)?;
            Ok(())
        };
        replace().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Accepts a page's failures in place of its earlier ones. Those of a rule that did not run or finish are kept.
    pub fn record(&mut self, checked: &Checked) {
        let rules = self.pages.entry(checked.portable_name()).or_default();
        for result in checked.results() {
            let mut now = BTreeMap::new();
            for violation in result.violations.iter().filter(|violation| violation.level == Level::Failure) {
                *now.entry(checked.detail(result, violation).identity.clone()).or_default() += 1;
            }
            let counts = rules.entry(result.rule.clone()).or_default();
            counts.retain(|_, _| result.reason.is_some());
            counts.extend(now);
        }
        rules.retain(|_, counts| !counts.is_empty());
        self.pages.retain(|_, rules| !rules.is_empty());
    }

    /// Takes the accepted failures out of a page's results.
    pub fn apply(&self, checked: &mut Checked) {
        let mut left = self.pages.get(&checked.portable_name()).cloned().unwrap_or_default();
        checked.suppress(|rule, violation, detail| {
            let count = left.get_mut(rule).and_then(|counts| counts.get_mut(&detail.identity));
            count.filter(|count| violation.level == Level::Failure && **count > 0).map(|count| *count -= 1).is_some()
        });
    }
}
