//! Finds the backgrounds that the text of each paragraph may lie on.
//!
//! The text of the page is split from the top down. Each part keeps the groups of earlier-painted backgrounds that
//! its hull may meet, so only neighbours are ever compared.

use std::cell::OnceCell;

use boxproof_layout::BoxId;
use boxproof_solver::{Cond, Real, Var};
use smallvec::SmallVec;

use super::contrast::Ratios;
use super::layers::Coat;
use crate::language::filter::FilterId;
use crate::language::formula::Edge;
use crate::scene::{Area, Around, Census, Extent, Group, Instance, Memo, Scene, Selection, Span};

const TEXT: Selection = Selection { filter: FilterId::SHOWN_TEXT, sound: true };
const BACKGROUNDS: Selection = Selection { filter: FilterId::BACKDROPS, sound: false };

/// One coat of paint under some text.
#[derive(Clone, Copy)]
pub struct Layer<'t> {
    pub source: BoxId,
    pub coat: Coat,
    /// Whether it is known to fill its area.
    pub solid: bool,
    /// Where it is, unless all of the text lies on it.
    pub patch: Option<Patch<'t>>,
}

#[derive(Clone, Copy)]
pub struct Patch<'t> {
    pub area: Area<'t>,
    pub exists: Cond<'t>,
    /// The depth from which the boxes around the text are not around the background too.
    pub fork: u32,
}

/// What may be under some text.
pub struct Stack<'t> {
    pub layers: &'t [Layer<'t>],
    /// The latest rank of a background that could be anywhere, and why it could.
    pub doubt: Option<(u32, Var)>,
}

#[derive(Default)]
pub struct Backdrops<'t> {
    /// Set once the boxes have their stacks.
    found: OnceCell<()>,
    /// The ratios of each text node on a stack, by its address.
    pub(super) ranges: Memo<(usize, BoxId), Ratios<'t>>,
}

/// Backgrounds that some text may lie on.
#[derive(Clone, Copy)]
struct Candidate<'t> {
    group: Group<'t>,
    census: Census,
    fork: u32,
    /// Whether it is one box that all of the text lies on.
    covers: bool,
}

type Candidates<'t> = SmallVec<[Candidate<'t>; 4]>;

struct Finder<'s, 'r, 't> {
    scene: &'s Scene<'r, 't>,
    canvas: Option<BoxId>,
    /// The coats of the canvas.
    ground: Vec<(Coat, (Area<'t>, bool))>,
}

impl<'t> Scene<'_, 't> {
    /// What is under a text, or under the lines of a block. There is nothing for text in doubt.
    pub(super) fn stack(&self, text: &'t Instance<'t>) -> Option<&'t Stack<'t>> {
        self.backdrops.found.get_or_init(|| {
            let canvas = self.stage.canvas();
            let coats = canvas.into_iter().flat_map(|id| self.stage.coats(id).into_iter().map(move |coat| (id, coat)));
            let ground = coats.map(|(id, coat)| (coat, self.placement(id, coat, self.root_element()))).collect();
            Finder { scene: self, canvas, ground }.visit(Group::tree(self.root), Candidates::new(), None);
        });
        text.containers().take_while(|_| text.doubt.is_none()).find_map(|above| above.backdrop.get().copied())
    }

    fn root_element(&self) -> Option<&'t Instance<'t>> {
        let list = self.root.alternatives().next().filter(|&list| !self.root.children(list).is_empty())?;
        Some(self.child(self.root, list, 0)).filter(|root| root.doubt.is_none())
    }
}

impl<'t> Finder<'_, '_, 't> {
    fn candidate(&self, group: Group<'t>, fork: u32) -> Option<Candidate<'t>> {
        let is_canvas = group.single().is_some_and(|only| Some(only.fragment().source) == self.canvas);
        let census = self.scene.census(group, BACKGROUNDS).filter(|_| !is_canvas)?;
        Some(Candidate { group, census, fork, covers: false })
    }

    fn area(&self, candidate: &Candidate<'t>) -> Area<'t> {
        let hull = self.scene.hull(candidate.group, BACKGROUNDS, Edge::Clipped).map_or(Area::ALL, |hull| hull.area);
        self.scene.clipped(hull, candidate.group, candidate.fork)
    }

    fn visit(&self, text: Group<'t>, mut pending: Candidates<'t>, mut doubt: Option<(u32, Var)>) {
        let scene = self.scene;
        let Some(census) = scene.census(text, TEXT) else { return };
        let is_paragraph = text.extent == Extent::Content;
        let is_leaf = text.single().is_some() || (is_paragraph && scene.samples(text.owner).is_some());
        let hull = OnceCell::new();
        let ink = || *hull.get_or_init(|| scene.hull(text, TEXT, Edge::Ink).map_or(Area::ALL, |hull| hull.area));

        let mut kept = Candidates::new();
        while let Some(candidate) = pending.pop() {
            let (Census { ranks, count, .. }, is_single) = (candidate.census, candidate.group.single().is_some());
            if candidate.covers || ranks.0 > census.ranks.1 {
                kept.extend(candidate.covers.then_some(candidate));
                continue;
            }
            let (seen, area) = (scene.clipped(ink(), text, candidate.fork), self.area(&candidate));
            let meets = seen.meets(area, -Real::sixty_fourths(1));
            let is_adrift =
                !is_single && area.bounded().is_some() && meets.surely().is_false() && meets.possibly().is_true();
            let unknown = candidate.group.owner.doubt.or(meets.unknown().filter(|_| is_adrift));
            match unknown {
                _ if meets.is_false() => {}
                Some(unknown) if is_leaf || ranks.1 < census.ranks.0 => {
                    doubt = doubt.filter(|&(rank, _)| rank > ranks.1).or(Some((ranks.1, unknown)));
                }
                None if is_single => {
                    let covers = candidate.group.guard().is_true() && seen.within(area, Real::ZERO).is_true();
                    kept.push(Candidate { covers, ..candidate });
                }
                None if is_leaf || count == 1 || count >= census.count => {
                    pending.extend(
                        scene.split(candidate.group, false).filter_map(|part| self.candidate(part, candidate.fork)),
                    );
                }
                _ => kept.push(candidate),
            }
        }

        let stack = |layers: &[_]| &*scene.bump.alloc(Stack { layers: scene.bump.alloc_slice_copy(layers), doubt });
        if is_leaf {
            text.owner.backdrop.get_or_init(|| stack(&self.layers(text, ink, &mut kept)));
            return;
        }
        // Most text lies wholly on the same backgrounds as its neighbours.
        if let Some((owner, list, run)) = text.as_run()
            && kept.iter().all(|candidate| candidate.covers)
            && !scene.has(text, BACKGROUNDS)
            && let layers = self.layers(text, ink, &mut kept)
            && layers.iter().all(|layer| layer.patch.is_none())
        {
            let shared = stack(&layers);
            return run.for_each(|index| _ = scene.child(owner, list, index).backdrop.set(shared));
        }
        let are_parted = |part, other| {
            scene.are_parted([(part, TEXT, Around::new(Edge::Ink)), (other, BACKGROUNDS, Around::new(Edge::Clipped))])
        };
        let mut halves = scene.split(text, false);
        let is_tiled = scene.is_tiled(text) && halves.next().zip(halves.next()).is_some_and(|(a, b)| are_parted(a, b));
        let parts = scene.split(text, is_tiled);
        for part in parts.clone().filter(|&part| scene.has(part, TEXT)) {
            let others =
                parts.clone().take_while(|_| !is_tiled && !text.has_exclusive_parts()).filter(|&other| other != part);
            // A block clips its content, and not its own background.
            let beside = others
                .filter_map(|other| self.candidate(other, text.owner.depth + u32::from(other.single().is_none())));
            self.visit(part, kept.iter().copied().chain(beside).collect(), doubt);
        }
    }

    fn layers(
        &self,
        text: Group<'t>,
        ink: impl Fn() -> Area<'t>,
        boxes: &mut [Candidate<'t>],
    ) -> SmallVec<[Layer<'t>; 4]> {
        let (scene, mut layers) = (self.scene, SmallVec::new());
        let mut add = |source, coat, solid, patch: Patch<'t>| {
            let seen = || if patch.area == Area::ALL { Area::ALL } else { scene.clipped(ink(), text, patch.fork) };
            let is_whole = patch.exists.is_true() && seen().within(patch.area, Real::ZERO).is_true();
            if is_whole || !seen().meets(patch.area, -Real::sixty_fourths(1)).is_false() {
                layers.push(Layer { source, coat, solid, patch: (!is_whole).then_some(patch) });
            }
        };
        for (source, &(coat, (area, solid))) in self.canvas.into_iter().cycle().zip(&self.ground) {
            add(source, coat, solid, Patch { area, exists: Cond::TRUE, fork: 0 });
        }
        boxes.sort_by_key(|candidate| candidate.census.ranks.0);
        for candidate in &*boxes {
            let (owner, source) = (candidate.group.owner, candidate.group.owner.fragment().source);
            let whole = if candidate.covers { Area::ALL } else { self.area(candidate) };
            for coat in scene.stage.coats(source) {
                let (part, solid) = scene.placement(source, coat, Some(owner));
                add(
                    source,
                    coat,
                    solid,
                    Patch { area: whole.zip(part, Span::intersection), exists: owner.guard, fork: candidate.fork },
                );
            }
        }
        layers
    }
}
