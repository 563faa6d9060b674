//! Lays the page out at each witness and evaluates the rule there. Only what fails there too is reported.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use boxproof_layout::style::Source;
use boxproof_layout::{Arena, Offset, Rendering, View, Window};
use boxproof_solver::{Cond, Cut, Interval, Point, Rational, Solver};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Finding;
use super::witness::{self, Witness};
use super::{Method, Page, blame, map};
use crate::language::Level;
use crate::language::formula::{Edge, Kinds};
use crate::language::program::{ClaimId, Compiled};
use crate::report::{Culprit, FailingRange, Named, Violation};
use crate::scene::{Instance, Scene, for_each_text};
use crate::search::{Culprits, Failure, Goal, search, value_of};

/// How many characters of a text a report quotes.
const MOST_QUOTED: usize = 60;

/// A finding at its witness.
struct Sight {
    boxes: Vec<Culprit>,
    amount: Option<f64>,
    /// The declarations of the lengths that the amount is made of.
    lengths: Vec<Source>,
}

type Seen = FxHashMap<(ClaimId, Culprits), Sight>;

impl Page<'_> {
    /// For each rule's findings: those that were confirmed, and why any other was not.
    pub(super) fn replay(&self, findings: &[Vec<Finding>]) -> Vec<(Vec<Violation>, Option<String>)> {
        let (mut witnesses, mut wanted) = (Vec::new(), Vec::<FxHashSet<_>>::new());
        let mut choose = |rule: &Compiled, finding: &Finding| {
            let index = witness::choose(&finding.sightings, *self.options.font_size.start(), &mut witnesses)?;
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
                    Some((index, sight)) => violations.push(self.violation(rule, finding, &witnesses[index], sight)),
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
        let (stage, arena) = (self.plan.stage(witness.stage), Arena::default());
        let values = std::iter::once(&witness.width).chain(&witness.setting);
        let values: Vec<_> = values.map(|value| arena.terms.constant(value.clone())).collect();
        let window = Window::new(&values, witness.font_size);
        let cell = self.plan.cells_at(&witness.width, witness.font_size).find(|cell| cell.stage == witness.stage);
        let span = cell.map_or(0, |cell| cell.span);
        let renderings = Rendering::with_scrollbars(&stage.tree, &arena, window, &[witness.scrollbar]);
        for (_, rendering) in renderings.iter().filter(|(when, _)| when.surely().is_true()) {
            let scene = Scene::new(stage, rendering, arena.memory(), span);
            let (again, traced) = (OnceCell::new(), OnceCell::new());
            for id in wanted.iter().map(|(claim, _)| *claim).collect::<BTreeSet<_>>() {
                let (claim, solver) = (&self.program.claims[id.0], &mut Solver::new(&arena.terms));
                for (culprits, Failure { condition, mut boxes, amount, .. }) in
                    search(&scene, claim, Goal::List, Cond::TRUE, solver, &self.limits).failures
                {
                    let key = (id, culprits);
                    if !condition.is_true() || !wanted.contains(&key) {
                        continue;
                    }
                    let lengths = claim.amount.as_ref().filter(|it| it.facts.geometric).zip(amount).and_then(
                        |(formula, amount)| {
                            let traced: &Scene = traced.get_or_init(|| {
                                Scene::new(stage, again.get_or_init(|| rendering.traced(&arena)), arena.memory(), span)
                            });
                            let twins =
                                boxes.iter().map(|instance| traced.twin_of(instance)).collect::<Option<Vec<_>>>()?;
                            Some(blame::lengths(
                                stage,
                                &traced.rendering.contributions(value_of(traced, formula, &twins)?),
                                amount,
                            ))
                        },
                    );
                    boxes.dedup();
                    let boxes = boxes.iter().map(|instance| culprit(&scene, instance)).collect();
                    seen.insert(key, Sight { boxes, amount, lengths: lengths.unwrap_or_default() });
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
