//! Turns what was found and confirmed of a rule into its result.

use super::findings::{Evidence, Finding};
use super::replay::Confirmed;
use super::{Method, Page, vacuity};
use crate::language::program::Compiled;
use crate::report::{Named, Review, RuleResult, Verdict};

impl Page<'_> {
    /// `unvaried` are the selectors of the variations that match nothing.
    pub(super) fn result(
        &self,
        rule: &Compiled,
        confirmed: Confirmed,
        evidence: &mut Evidence,
        unvaried: &[String],
    ) -> RuleResult {
        let Confirmed { mut violations, doubt } = confirmed;
        violations.shrink_to_fit();
        let left_out = vacuity::left_out(rule.domain, self.options);
        // A rule that was asked for by name must not pass for want of windows.
        let reason = evidence.reason(rule.claim).or(doubt).or(left_out.clone().filter(|_| !rule.lenient));
        let verdict = match self.options.method {
            _ if !violations.is_empty() => Verdict::Violated,
            _ if reason.is_some() => Verdict::Unknown,
            _ if left_out.is_some() => Verdict::Skipped,
            Method::Prove => Verdict::Proved,
            Method::Sweep => Verdict::Passed,
        };
        let mut result = RuleResult {
            rule: rule.name.clone(),
            summary: rule.summary.clone(),
            verdict,
            violations,
            reason,
            review: self.reviews(rule, evidence),
            unmatched: [&vacuity::unmatched(self.program, rule, &self.document.dom), unvaried].concat(),
            needs_matches: rule.needs_matches || !unvaried.is_empty(),
        };
        if self.options.doubt_unmatched {
            result.doubt_unmatched();
        }
        result
    }

    fn reviews(&self, rule: &Compiled, evidence: &mut Evidence) -> Vec<Review> {
        let (Some((claim, reason)), dom) = (&rule.review, &self.document.dom) else { return Vec::new() };
        let review = |finding: Finding| Review {
            elements: finding.culprits.iter().map(|&node| Named::new(dom, node)).collect(),
            reason: reason.clone(),
        };
        evidence.findings(*claim, dom).into_iter().map(review).collect()
    }
}
