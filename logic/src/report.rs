//! What checking a page gives. Writing it in some format is up to the caller.

use std::sync::Arc;

use boxproof_layout::style::{Dom, NodeId, Source, Variation};
use boxproof_layout::{Document, Snapshot, View};
use boxproof_solver::{Interval, Stats};

use crate::Level;

/// The results for one page.
#[derive(Clone, Debug)]
pub struct Report {
    /// One for each rule, in the program's order.
    pub results: Vec<RuleResult>,
    /// What closed the solver's queries.
    pub stats: Stats,
    /// The solver's queries as SMT-LIB scripts, if they were asked for.
    pub queries: Vec<String>,
}

/// The answer to whether a rule holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds in every window of the range.
    Proved,
    /// It held in every window that a sweep tried.
    Passed,
    /// It fails in some window, where it was seen to.
    Violated,
    /// The ranges hold no window that it is about.
    Skipped,
    /// It could not be decided.
    Unknown,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(match self {
            Verdict::Proved => "proved",
            Verdict::Passed => "passed",
            Verdict::Violated => "violated",
            Verdict::Skipped => "skipped",
            Verdict::Unknown => "unknown",
        })
    }
}

/// What was found for one rule.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleResult {
    /// The rule's name.
    pub rule: String,
    /// What the rule asks for, in a line.
    pub summary: Arc<str>,
    /// Whether it holds.
    pub verdict: Verdict,
    /// Its findings, in document order.
    pub violations: Vec<Violation>,
    /// Why some of it is undecided. A violated rule can have a reason too.
    pub reason: Option<String>,
    /// What the rule leaves to a person. It has no bearing on the verdict.
    pub review: Vec<Review>,
    /// The selectors that the user wrote for the rule and that match nothing in the page.
    pub unmatched: Vec<String>,
    pub(crate) needs_matches: bool,
}

impl RuleResult {
    /// Takes back a proof if some selector is unmatched, since that may be a typo. `.vizassert` rules keep theirs.
    pub fn doubt_unmatched(&mut self) {
        if self.needs_matches && !self.unmatched.is_empty() {
            self.reason.get_or_insert_with(|| format!("no element matches `{}`", self.unmatched.join("` or `")));
            if self.verdict != Verdict::Violated {
                self.verdict = Verdict::Unknown;
            }
        }
    }
}

/// One finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// How much it matters.
    pub level: Level,
    /// A window in which the page was laid out and the rule seen to fail.
    pub at: View,
    /// The value there of everything else that varies.
    pub variations: Vec<Variation>,
    /// The box of each of the rule's variables in that window.
    pub boxes: Vec<Culprit>,
    /// The page's declarations behind it there: the lengths that its amount is made of, the weightiest first, and then
    /// the properties that the rule blames.
    pub declarations: Vec<Source>,
    /// By how much it fails there, if the rule can say.
    pub amount: Option<f64>,
    /// What the amount counts, if the rule says.
    pub unit: String,
    /// Where it fails at some height and scrollbar width, by font size and then by width.
    pub ranges: Arc<[FailingRange]>,
    /// Whether it fails only while a scrollbar takes width from the page.
    pub needs_scrollbar: bool,
}

impl Violation {
    /// The page at the witness.
    pub fn snapshot(&self, document: &Document) -> Snapshot {
        Snapshot::varied(document, self.at, &self.variations)
    }
}

/// A run of failing widths.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FailingRange {
    /// The browser's default font size.
    pub font_size: u32,
    /// The widths.
    pub width: Interval,
}

impl FailingRange {
    /// The least and the greatest width, whether or not they are included.
    pub fn ends(&self) -> [f64; 2] {
        [&self.width.start, &self.width.end].map(|cut| cut.value().map_or(f64::NAN, |value| value.to_f64()))
    }

    /// The ends, of which a whole width that passes gives way to the nearest number inside the run.
    pub fn bounds(&self) -> [f64; 2] {
        let [low, high] = self.ends();
        let passes = |end: f64| end.fract() == 0.0 && !self.width.contains(&(end as i64).into());
        [if passes(low) { low.next_up() } else { low }, if passes(high) { high.next_down() } else { high }]
    }
}

/// An element, by the names that people and browsers know it by.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    /// The element in its document.
    pub node: NodeId,
    /// A selector that matches it alone.
    pub selector: String,
    /// Its absolute XPath.
    pub xpath: String,
    /// The line of its start tag.
    pub line: u32,
}

impl Named {
    pub(crate) fn new(dom: &Dom, node: NodeId) -> Named {
        let node = if dom.element(node).is_some() { node } else { dom.root() };
        Named {
            node,
            selector: dom.selector(node),
            xpath: dom.xpath(node),
            line: dom.element(node).map_or(1, |it| it.line),
        }
    }
}

/// A box that takes part in a violation.
#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    /// Its own element, or else the nearest one around it.
    pub element: Named,
    /// Its border box at the witness: x, y, width and height.
    pub rect: [f64; 4],
    /// What it says, if it is text or a line.
    pub text: Option<String>,
}

/// Something that a rule could not judge.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The elements to look at.
    pub elements: Vec<Named>,
    /// Why.
    pub reason: String,
}
