//! Finds the findings that several pages share, such as those in a common header, so that each is shown once.

use std::collections::HashMap;

use boxproof_logic::{Level, RuleResult, Violation};

use super::Checked;

/// A finding on the first page that has it.
pub struct Finding<'a> {
    pub result: &'a RuleResult,
    pub violation: &'a Violation,
    /// The later pages that have it too.
    pub elsewhere: Vec<&'a Checked>,
}

/// For each page, the findings that no earlier page has: of the same rule and level, on like elements with the same
/// text, and at the same widths.
pub fn distinct(checked: &[Checked]) -> Vec<Vec<Finding<'_>>> {
    let mut all: Vec<Vec<Finding>> = checked.iter().map(|_| Vec::new()).collect();
    let mut firsts = HashMap::new();
    for (index, page) in checked.iter().enumerate() {
        let mut twins = HashMap::new();
        for (result, violation) in page.findings() {
            let texts: Vec<_> = violation.boxes.iter().map(|culprit| &culprit.text).collect();
            let is_failure = violation.level == Level::Failure;
            let key = (&result.rule, is_failure, &page.detail(result, violation).identity, texts, &violation.ranges);
            let nth: usize = *twins.entry(key.clone()).and_modify(|count| *count += 1).or_default();
            match *firsts.entry((key, nth)).or_insert((index, all[index].len())) {
                (first, _) if first == index => all[index].push(Finding { result, violation, elsewhere: Vec::new() }),
                (first, place) => all[first][place].elsewhere.push(page),
            }
        }
    }
    all
}
