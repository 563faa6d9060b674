//! Lays the page out at each witness and evaluates the rule there. Only what fails there too is reported.

use std::collections::BTreeSet;

use boxproof_layout::{Arena, Offset, Rendering, View, Window};
use boxproof_solver::{Cond, Cut, Interval, Point, Rational, Solver};
use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Finding;
use super::witness::{self, Witness};
use super::{Method, Page, blame, map};
use crate::language::Level;
use crate::language::formula::{Edge, Kinds};
use crate::language::program::{ClaimId, Compiled};
use crate::report::{Culprit, FailingRange, Named, Violation};
use crate::scene::{Instance, Scene, for_each_text};
use crate::search::{Culprits, Goal, search};

/// How many characters of a text a report quotes.
const MOST_QUOTED: usize = 60;

/// The boxes of a finding at its witness, and by how much they fail.
type Seen = FxHashMap<(ClaimId, Culprits), (Vec<Culprit>, Option<f64>)>;

impl Page<'_> {
    /// For each rule's findings: those that were confirmed, and why any other was not.
    pub(super) fn replay(&self, findings: &[Vec<Finding>]) -> Vec<(Vec<Violation>, Option<String>)> {
        let (mut witnesses, mut wanted) = (Vec::new(), Vec::<FxHashSet<_>>::new());
        let mut choose = |rule: &Compiled, finding: &Finding| {
            let index = witness::choose(&finding.sightings, &mut witnesses)?;
            wanted.resize_with(witnesses.len(), FxHashSet::default);
            wanted[index].insert((rule.claim, finding.culprits.clone()));
            Some(index)
        };
        let rules = || self.program.rules.iter().zip(findings);
        let chosen: Vec<Vec<_>> =
            rules().map(|(rule, all)| all.iter().map(|finding| choose(rule, finding)).collect()).collect();
        let jobs: Vec<_> = witnesses.iter().zip(&wanted).collect();
        let mut seen = map(self.parallel, &jobs, |(witness, wanted)| self.look(witness, wanted));

        let confirm = |((rule, findings), chosen): ((&Compiled, &Vec<Finding>), Vec<Option<usize>>)| {
            let (mut violations, mut reason) = (Vec::new(), None);
            for (finding, index) in findings.iter().zip(chosen) {
                match index
                    .and_then(|index| Some((index, seen[index].remove(&(rule.claim, finding.culprits.clone()))?)))
                {
                    Some((index, (boxes, amount))) => {
                        violations.push(self.violation(rule, finding, &witnesses[index], boxes, amount))
                    }
                    None => drop(
                        reason.get_or_insert_with(|| self.unconfirmed(finding, index.map(|index| &witnesses[index]))),
                    ),
                }
            }
            (violations, reason)
        };
        rules().zip(chosen).map(confirm).collect()
    }

    fn look(&self, witness: &Witness, wanted: &FxHashSet<(ClaimId, Culprits)>) -> Seen {
        let mut seen = Seen::default();
        if self.limits.poll().is_err() {
            return seen;
        }
        let (stage, arena, bump) = (self.plan.stage(witness.stage), Arena::default(), Bump::new());
        let [width, height] = [&witness.width, &witness.height].map(|side| arena.terms.constant(side.clone()));
        let window = Window { width, height, font_size: witness.font_size, scrollbar: 0 };
        let cell = self.plan.cells_at(&witness.width, witness.font_size).find(|cell| cell.stage == witness.stage);
        let span = cell.map_or(0, |cell| cell.span);
        let renderings = Rendering::with_scrollbars(&stage.tree, &arena, window, &[witness.scrollbar]);
        for (_, rendering) in renderings.iter().filter(|(when, _)| when.surely().is_true()) {
            let scene = Scene::new(stage, rendering, &bump, span);
            for claim in wanted.iter().map(|(claim, _)| *claim).collect::<BTreeSet<_>>() {
                let solver = &mut Solver::new(&arena.terms);
                let found = search(&scene, &self.program.claims[claim.0], Goal::List, Cond::TRUE, solver, &self.limits);
                for (culprits, failure) in found.failures.into_iter().filter(|(_, failure)| failure.condition.is_true())
                {
                    let key = (claim, culprits);
                    if wanted.contains(&key) {
                        seen.insert(
                            key,
                            (failure.boxes.iter().map(|instance| culprit(&scene, instance)).collect(), failure.amount),
                        );
                    }
                }
            }
        }
        seen
    }

    fn violation(
        &self,
        rule: &Compiled,
        finding: &Finding,
        witness: &Witness,
        boxes: Vec<Culprit>,
        amount: Option<f64>,
    ) -> Violation {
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
            declarations: blame::declarations(
                self.document,
                &self.plan.stage(witness.stage).tree.styles,
                &rule.blame,
                &boxes,
            ),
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
        height: witness.height.to_f64(),
        font_size: witness.font_size,
        scrollbar: witness.scrollbar,
    }
}

fn culprit<'t>(scene: &Scene<'_, 't>, instance: &Instance<'t>) -> Culprit {
    let rect = scene.nominal_rect(instance, Edge::Border);
    let text = instance.kind().meets(Kinds::WORDS | Kinds::LINE).then(|| {
        let mut words = String::new();
        for_each_text(instance.fragment(), Offset::default(), &mut |_, text, _| {
            words.push_str(scene.rendering.characters(text))
        });
        let mut characters = words.trim().chars();
        let quoted: String = characters.by_ref().take(MOST_QUOTED).collect();
        if characters.next().is_some() { quoted + "…" } else { quoted }
    });
    Culprit {
        element: Named::new(&scene.stage.document.dom, scene.node(instance).element),
        rect: [rect.left, rect.top, rect.width(), rect.height()]
            .map(|value| value.nominal().at(&Point::default()).to_f64()),
        text,
    }
}
