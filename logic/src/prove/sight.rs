//! Lays the page out at one witness, and sees which findings are there, by how much, and because of which lengths.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use boxproof_layout::style::Source;
use boxproof_layout::{Arena, Offset, Rendering, Window};
use boxproof_solver::{Cond, Point, Real, Solver};
use rustc_hash::{FxHashMap, FxHashSet};

use super::witness::Witness;
use super::{Page, blame};
use crate::language::formula::{Edge, Kinds, Measure, Node, Quantity};
use crate::language::program::ClaimId;
use crate::report::{Culprit, Named};
use crate::scene::{Instance, Scene, for_each_text};
use crate::search::{Culprits, Failure, Goal, search, value_of};

/// How many characters of a text a report quotes.
const MOST_QUOTED: usize = 60;

/// A finding at its witness.
pub struct Sight {
    pub boxes: Vec<Culprit>,
    pub amount: Option<f64>,
    /// The declarations of the lengths that the amount is made of.
    pub lengths: Vec<Source>,
}

/// What tells one finding from the others.
pub type Key = (ClaimId, Culprits);

impl Page<'_> {
    /// Those of the `wanted` findings that surely fail at a witness.
    pub(super) fn look(&self, witness: &Witness, wanted: &FxHashSet<Key>) -> FxHashMap<Key, Sight> {
        let mut seen = FxHashMap::default();
        if self.limits.poll().is_err() {
            return seen;
        }
        let (stage, arena) = (self.plan.stage(witness.stage), Arena::default());
        let values = std::iter::once(&witness.width).chain(&witness.setting);
        let values: Vec<_> = values.map(|value| arena.terms.constant(value.clone())).collect();
        let window = Window::new(&values, witness.font_size);
        let cell = self.plan.cells_at(&witness.width, witness.font_size).find(|cell| cell.stage == witness.stage);
        let span = Real::whole(cell.map_or(0, |cell| cell.span));
        let renderings = Rendering::with_scrollbars(&stage.tree, &arena, window, &[witness.scrollbar]);
        let Some((_, rendering)) = renderings.iter().find(|(when, _)| when.surely().is_true()) else { return seen };
        let scene = Scene::new(stage, rendering, arena.memory(), span);
        let (again, traced) = (OnceCell::new(), OnceCell::new());
        let traced = || {
            traced
                .get_or_init(|| Scene::new(stage, again.get_or_init(|| rendering.traced(&arena)), arena.memory(), span))
        };
        for id in wanted.iter().map(|(claim, _)| *claim).collect::<BTreeSet<_>>() {
            let claim = &self.program.claims[id.0];
            let amount = claim.amount.as_ref().filter(|it| is_made_of_lengths(it));
            let found = search(&scene, claim, Goal::List, Cond::TRUE, &mut Solver::new(&arena.terms), &self.limits);
            for (culprits, failure) in found.failures {
                let key = (id, culprits);
                if failure.condition.is_true() && wanted.contains(&key) {
                    // No length that is traced goes into the size of a line.
                    let is_of_lines = failure.boxes.iter().all(|it| it.kind() == Kinds::LINE);
                    let formula = amount.filter(|it| it.facts.positional || !is_of_lines);
                    let lengths = formula.and_then(|it| lengths(traced(), it, &failure)).unwrap_or_default();
                    let mut boxes: Vec<_> =
                        failure.boxes.chunk_by(|a, b| a == b).map(|same| culprit(&scene, same[0])).collect();
                    boxes.shrink_to_fit();
                    seen.insert(key, Sight { boxes, amount: failure.amount, lengths });
                }
            }
        }
        seen
    }
}

/// Whether a number grows with some length. A contrast, say, only jumps.
fn is_made_of_lengths(quantity: &Quantity) -> bool {
    use Quantity::{Channel, Constant, Contrast, Cropped, Difference, If, Max, Min, Overlap, Scaled, Side, Span, Sum};
    match quantity {
        Sum(a, b) | Difference(a, b) | Max(a, b) | Min(a, b) | If(_, a, b) => {
            is_made_of_lengths(a) || is_made_of_lengths(b)
        }
        Scaled(_, a) => is_made_of_lengths(a),
        Quantity::Measure(_, measure) => *measure != Measure::FontSize,
        Side(..) | Cropped(_) | Overlap(..) => true,
        Constant(_) | Contrast(..) | Span | Channel { .. } => false,
    }
}

/// The declarations behind a failure's amount, read from a traced scene of the same window.
fn lengths(traced: &Scene, formula: &Node<Quantity>, failure: &Failure) -> Option<Vec<Source>> {
    let twins = failure.boxes.iter().map(|instance| traced.twin_of(instance)).collect::<Option<Vec<_>>>()?;
    let contributions = traced.rendering.contributions(value_of(traced, formula, &twins)?);
    Some(blame::lengths(traced.stage, &contributions, failure.amount?))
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
