//! Merges what the cells gave into findings: one for each element or pair, and none for what an outer one explains.

use std::collections::BTreeMap;

use boxproof_layout::style::{Dom, NodeId};
use boxproof_solver::{Intervals, Stats};
use rustc_hash::{FxHashMap, FxHashSet};

use super::examine::{Outcome, Sighting};
use crate::language::Program;
use crate::language::program::ClaimId;
use crate::search::Culprits;

/// Everywhere that some elements fail one claim.
#[derive(Default)]
pub struct Finding {
    pub culprits: Culprits,
    /// By font size.
    pub widths: BTreeMap<u32, Intervals>,
    /// By font size, those of the widths at which they pass at another height.
    pub also_passing: BTreeMap<u32, Intervals>,
    pub sightings: Vec<Sighting>,
}

/// All that is known of a page so far.
pub struct Evidence {
    findings: Vec<FxHashMap<Culprits, Finding>>,
    reasons: Vec<Option<String>>,
    largest_font_sizes: Vec<u32>,
    pub stats: Stats,
    pub queries: Vec<String>,
}

impl Evidence {
    pub fn new(program: &Program) -> Evidence {
        let count = program.claims.len();
        let mut largest_font_sizes = vec![u32::MAX; count];
        program
            .rules
            .iter()
            .for_each(|rule| largest_font_sizes[rule.claim.0] = rule.domain.largest_font_size.unwrap_or(u32::MAX));
        let findings = std::iter::repeat_with(FxHashMap::default).take(count).collect();
        Evidence {
            findings,
            reasons: vec![None; count],
            largest_font_sizes,
            stats: Stats::default(),
            queries: Vec::new(),
        }
    }

    pub fn doubt_everything(&mut self, reason: &str) {
        self.reasons.fill(Some(reason.to_owned()));
    }

    /// Takes in an outcome that holds at each of some font sizes.
    pub fn add(&mut self, outcome: Outcome, font_sizes: &[u32]) {
        for hit in outcome.hits {
            let fresh = |culprits: &Culprits| Finding { culprits: culprits.clone(), ..Finding::default() };
            let finding = self.findings[hit.claim.0].entry(hit.culprits).or_insert_with_key(fresh);
            for &font_size in font_sizes.iter().filter(|&&size| size <= self.largest_font_sizes[hit.claim.0]) {
                for (all, more) in [(&mut finding.widths, &hit.widths), (&mut finding.also_passing, &hit.also_passing)]
                {
                    let widths = all.entry(font_size).or_default();
                    *widths = widths.union(more);
                }
            }
            finding.sightings.push(hit.sighting);
        }
        for (claim, reason) in outcome.reasons {
            self.reasons[claim.0].get_or_insert(reason);
        }
        self.stats += outcome.stats;
        self.queries.extend(outcome.queries);
    }

    /// Why a claim is undecided, if it is.
    pub fn reason(&self, claim: ClaimId) -> Option<String> {
        self.reasons[claim.0].clone()
    }

    /// Keeps those of a claim's findings that `keep` accepts, which may also change them.
    pub fn retain(&mut self, claim: ClaimId, keep: impl Fn(&mut Finding) -> bool) {
        self.findings[claim.0].retain(|_, finding| keep(finding));
    }

    /// Takes out a claim's findings, without those that fail only where elements around them do.
    pub fn findings(&mut self, claim: ClaimId, dom: &Dom) -> Vec<Finding> {
        let all = std::mem::take(&mut self.findings[claim.0]);
        let is_explained = |finding: &Finding| {
            let outer: Vec<_> =
                enclosing(dom, &finding.culprits).iter().filter_map(|culprits| all.get(culprits)).collect();
            finding.widths.iter().all(|(font_size, widths)| {
                let theirs = outer.iter().filter_map(|outer| outer.widths.get(font_size));
                !outer.is_empty() && theirs.fold(widths.clone(), |left, theirs| left.difference(theirs)).is_empty()
            })
        };
        let explained: FxHashSet<_> =
            all.values().filter(|it| is_explained(it)).map(|it| it.culprits.clone()).collect();
        let mut findings: Vec<_> = all.into_values().filter(|finding| !explained.contains(&finding.culprits)).collect();
        findings.sort_unstable_by(|a, b| a.culprits.cmp(&b.culprits));
        findings
    }
}

/// The other tuples whose elements are these or are around them. More than two boxes are never explained away.
fn enclosing(dom: &Dom, culprits: &Culprits) -> Vec<Culprits> {
    let upwards = |node: NodeId| std::iter::successors(Some(node), |&node| dom.flat_parent(node));
    let mut all: Vec<Culprits> = match **culprits {
        [only] => upwards(only).map(|node| Culprits::from_slice(&[node])).collect(),
        [a, b] => upwards(a).flat_map(|a| upwards(b).map(move |b| Culprits::from_buf([a.min(b), a.max(b)]))).collect(),
        _ => Vec::new(),
    };
    all.retain(|other| other != culprits);
    all
}
