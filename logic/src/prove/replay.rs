//! Replays a witness of each finding. Only what fails there too is reported.

use boxproof_layout::View;
use boxproof_solver::{Cut, Interval, Rational};
use rustc_hash::FxHashSet;

use super::findings::Finding;
use super::sight::Sight;
use super::witness::{self, Witness};
use super::{Method, Page, blame, map};
use crate::language::Level;
use crate::language::program::Compiled;
use crate::report::{FailingRange, Named, Violation};

/// What is left of one rule's findings.
#[derive(Default)]
pub struct Confirmed {
    pub violations: Vec<Violation>,
    /// Why some other finding is not among them.
    pub doubt: Option<String>,
}

impl Page<'_> {
    /// Takes the findings of each rule.
    pub(super) fn replay(&self, findings: &[Vec<Finding>]) -> Vec<Confirmed> {
        let (mut witnesses, mut wanted, mut chosen) = (Vec::<Witness>::new(), Vec::<FxHashSet<_>>::new(), Vec::new());
        for (place, (rule, findings)) in self.program.rules.iter().zip(findings).enumerate() {
            for finding in findings {
                let index = witness::choose(&finding.sightings, *self.options.font_size.start(), &mut witnesses);
                wanted.resize_with(witnesses.len(), FxHashSet::default);
                index.into_iter().for_each(|index| _ = wanted[index].insert((rule.claim, finding.culprits.clone())));
                chosen.push((place, rule, finding, index));
            }
        }
        witnesses.iter_mut().for_each(|it| it.stage = self.plan.unstepped(it.stage, &it.width));
        let jobs: Vec<_> = witnesses.iter().zip(&wanted).collect();
        let mut seen = map(self.parallel, &jobs, |(witness, wanted)| self.look(witness, wanted));

        let mut all: Vec<_> = findings.iter().map(|_| Confirmed::default()).collect();
        for (place, rule, finding, index) in chosen {
            let witness = index.map(|index| &witnesses[index]);
            match witness.zip(index.and_then(|index| seen[index].remove(&(rule.claim, finding.culprits.clone())))) {
                Some((witness, sight)) => all[place].violations.push(self.violation(rule, finding, witness, sight)),
                None => _ = all[place].doubt.get_or_insert_with(|| self.unconfirmed(finding, witness)),
            }
        }
        all
    }

    fn violation(
        &self,
        rule: &Compiled,
        finding: &Finding,
        witness: &Witness,
        Sight { boxes, amount, lengths: mut declarations }: Sight,
    ) -> Violation {
        blame::add_blamed(&mut declarations, self.plan.stage(witness.stage), &rule.blame, &boxes);
        let variations = self.plan.variations(witness.stage).iter().zip(&witness.setting[1..]);
        let is_excused =
            || finding.widths.iter().all(|(&font_size, widths)| witness::reasonable(widths, font_size).is_empty());
        let exact = |run: Interval| match (self.options.method, run.end.value()) {
            (Method::Sweep, Some(next)) => Interval { end: Cut::after(next - Rational::ONE), ..run },
            _ => run,
        };
        let runs =
            finding.widths.iter().flat_map(|(&font_size, widths)| widths.iter().map(move |run| (font_size, run)));
        Violation {
            level: if rule.lenient && is_excused() { Level::Advice } else { rule.level },
            at: view(witness),
            variations: variations.map(|(variation, value)| variation.at(value.to_f64())).collect(),
            declarations,
            boxes,
            amount,
            unit: rule.unit.clone(),
            ranges: runs.map(|(font_size, run)| FailingRange { font_size, width: exact(run) }).collect(),
            needs_scrollbar: self.options.scrollbars.contains(&0)
                && finding.sightings.iter().all(|sighting| sighting.scrollbar > 0),
        }
    }

    fn unconfirmed(&self, finding: &Finding, witness: Option<&Witness>) -> String {
        if self.limits.poll().is_err() {
            return self.out_of_time();
        }
        let names: Vec<_> =
            finding.culprits.iter().map(|&node| Named::new(&self.document.dom, node).selector).collect();
        let place = witness.map(view).map_or_else(String::new, |View { width, height, font_size, scrollbar }| {
            format!(" at {width}x{height} px, font size {font_size}, scrollbar {scrollbar}")
        });
        format!("a violation by `{}` was not confirmed by laying the page out{place}", names.join("` and `"))
    }
}

fn view(witness: &Witness) -> View {
    View {
        width: witness.width.to_f64(),
        height: witness.setting[0].to_f64(),
        font_size: witness.font_size,
        scrollbar: witness.scrollbar,
    }
}
