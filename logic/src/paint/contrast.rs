//! The contrast between text and what is behind it, with every translucent layer composited.

use boxproof_layout::BoxId;
use boxproof_layout::style::NodeId;
use boxproof_solver::{Cond, Rational, Real, Var};
use smallvec::SmallVec;

use super::backdrop::{Layer, Patch, Stack};
use super::shade::{Gamut, Shade};

use crate::language::formula::{Edge, Kinds, Mark, Measure, Outlook};
use crate::scene::{
    Area, Fold, Folded, Group, Instance, Sample, Scene, Selection, Span, Summaries, generated_opacity, own_opacity,
    remembered,
};

/// The ratio of black to white.
const GREATEST: f32 = 21.0;
/// Of the layers that text lies on only in part, this many are told apart. Lower ones may or may not be there.
const MOST_PATCHES: usize = 6;

/// One way for text to lie: on which of the patches, by their layers.
#[derive(Clone, Copy)]
pub struct Outcome<'t> {
    on: &'t [(usize, bool)],
    /// The worst and the best ratio.
    ratios: (f32, f32),
}

/// The ways in which some text can lie, or the reason why nothing can be said.
pub type Ratios<'t> = Result<&'t [Outcome<'t>], Var>;

/// What text lies on, topmost first.
type Paints = SmallVec<[(BoxId, Shade); 4]>;

/// The contrast of some texts.
#[derive(Clone, Copy)]
pub enum ContrastRange {
    /// The least and the greatest ratio, by [`Outlook`].
    Between([(f32, f32); 2]),
    /// Nothing can be said of any of them.
    InDoubt(Var),
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Contrasts;

impl<'t> Fold<'t> for Contrasts {
    type Value = ContrastRange;

    fn known<'s>(summaries: &'s Summaries<'t>) -> &'s Folded<'t, Contrasts, ContrastRange> {
        &summaries.contrasts
    }

    fn own(self, scene: &Scene<'_, 't>, text: &'t Instance<'t>) -> ContrastRange {
        if text.doubt.is_some() { ContrastRange::Any } else { scene.contrast_range(text, text.fragment().source) }
    }

    fn lines(
        self,
        scene: &Scene<'_, 't>,
        block: &'t Instance<'t>,
        samples: &[Sample<'t>],
        selection: Selection,
    ) -> Option<ContrastRange> {
        let selected = samples.iter().filter(|sample| scene.passes(sample.child.fragment, selection.filter));
        selected
            .map(|sample| scene.contrast_range(block, sample.child.fragment.source))
            .reduce(|a, b| Fold::join(self, a, b))
    }

    fn join(self, a: ContrastRange, b: ContrastRange) -> ContrastRange {
        match (a, b) {
            (ContrastRange::Between(a), ContrastRange::Between(b)) => {
                ContrastRange::Between([0, 1].map(|it| (a[it].0.min(b[it].0), a[it].1.max(b[it].1))))
            }
            (ContrastRange::InDoubt(_), ContrastRange::InDoubt(_)) => a,
            _ => ContrastRange::Any,
        }
    }
}

impl Outcome<'_> {
    fn ratio(&self, outlook: Outlook) -> f32 {
        if outlook == Outlook::Worst { self.ratios.0 } else { self.ratios.1 }
    }
}

impl<'t> Scene<'_, 't> {
    /// The contrast ratio of a text at the worst of the start, the middle and the end of what is seen of it.
    pub fn contrast(&self, text: &'t Instance<'t>, outlook: Outlook) -> Real<'t> {
        let is_shown = text.kind() == Kinds::WORDS && self.has_mark(text.fragment(), Mark::Shown);
        if let Some(doubt) = text.doubt.filter(|_| is_shown) {
            return self.unknown(doubt);
        }
        let Some(stack) = self.stack(text).filter(|_| is_shown) else { return Real::whole(1) };
        let outcomes = match self.ratios(stack, text.fragment().source) {
            Err(doubt) => return self.unknown(doubt),
            Ok([only]) => return self.thousandths(only.ratio(outlook)),
            Ok(outcomes) => outcomes,
        };
        let whole = self.nominal_rect(text, Edge::Ink);
        let seen = Area::from(whole).zip(self.region_of(text).area, |ink, region| region.clamped(ink));
        let ink = seen.bounded().unwrap_or(whole);
        let inset = self.measure(text, Measure::FontSize).min(ink.width()).half();
        let y = Span::point(ink.top + ink.height().half());
        let at = |x: Real<'t>| {
            let lies_on = |Patch { area, exists, fork }| {
                exists & self.clipped(Area { x: Span::point(x), y }, Group::own(text), fork).within(area, Real::ZERO)
            };
            let holds =
                |&(layer, on): &(usize, bool)| stack.layers[layer].patch.map_or(Cond::TRUE, lies_on).iff(on.into());
            outcomes.iter().rfold(None, |otherwise, outcome| {
                let ratio = self.thousandths(outcome.ratio(outlook));
                Some(otherwise.map_or(ratio, |it| Cond::all(outcome.on.iter().map(holds)).ite(ratio, it)))
            })
        };
        let places = [ink.left + inset, ink.left + ink.width().half(), ink.right - inset];
        places.into_iter().filter_map(at).reduce(Real::min).unwrap_or(Real::whole(1))
    }

    /// Limits on the contrast ratio of the shown text in a group.
    pub fn contrast_span(&self, group: Group<'t>, selection: Selection, outlook: Outlook) -> Span<'t> {
        match self.fold(Contrasts, group, selection) {
            Some(ContrastRange::Between(ranges)) => {
                let (low, high) = ranges[outlook as usize];
                Span::new(self.thousandths(low), self.thousandths(high))
            }
            Some(ContrastRange::InDoubt(doubt)) => Span::point(self.unknown(doubt)),
            Some(ContrastRange::Any) | None => Span::ALL,
        }
    }

    /// The range of one text, which is in the lines of `paragraph` or is that box itself.
    fn contrast_range(&self, paragraph: &'t Instance<'t>, source: BoxId) -> ContrastRange {
        let Some(stack) = self.stack(paragraph) else { return ContrastRange::Any };
        match self.ratios(stack, source) {
            Err(doubt) => ContrastRange::InDoubt(doubt),
            Ok(outcomes) => ContrastRange::Between([Outlook::Best, Outlook::Worst].map(|outlook| {
                let ratios = || outcomes.iter().map(|outcome| outcome.ratio(outlook));
                (ratios().fold(GREATEST, f32::min), ratios().fold(1.0, f32::max))
            })),
        }
    }

    fn thousandths(&self, ratio: f32) -> Real<'t> {
        // Rounding must not lift 4.4996 to a pass, nor drop 21 to 20.999.
        self.terms.constant(Rational::new((ratio * 1000.0 + 0.01) as i64, 1000))
    }

    /// The outcomes of one text on a stack.
    fn ratios(&self, stack: &Stack<'t>, source: BoxId) -> Ratios<'t> {
        remembered(&self.backdrops.ranges, (std::ptr::from_ref(stack).addr(), source), || {
            let mut stacker = Stacker { scene: self, stack, source, on: SmallVec::new(), outcomes: SmallVec::new() };
            stacker.descend(stack.layers.len(), &mut self.inline_backgrounds(source))?;
            Ok(&*self.bump.alloc_slice_copy(&stacker.outcomes))
        })
    }

    /// The paint of the inline boxes around a text, topmost first. Their images are not placed.
    fn inline_backgrounds(&self, source: BoxId) -> Paints {
        let stage = self.stage;
        let inlines = stage.tree.ancestors(source).skip(1).take_while(|&above| stage.tree[above].is_inline_box());
        let coats = inlines.flat_map(|id| stage.coats(id).into_iter().rev().map(move |coat| (id, coat)));
        coats.map(|(id, coat)| (id, patchy(stage.shade(id, coat), self.placement(id, coat, None).1))).collect()
    }
}

fn patchy(shade: Shade, solid: bool) -> Shade {
    if solid { shade } else { shade.union(Shade::CLEAR) }
}

/// Goes down through the layers under one text until one of them hides the rest.
struct Stacker<'a, 'r, 't> {
    scene: &'a Scene<'r, 't>,
    stack: &'a Stack<'t>,
    source: BoxId,
    on: SmallVec<[(usize, bool); 2]>,
    outcomes: SmallVec<[Outcome<'t>; 1]>,
}

impl Stacker<'_, '_, '_> {
    /// `above` is what the text lies on so far, topmost first, and `left` is how many layers remain.
    fn descend(&mut self, left: usize, above: &mut Paints) -> Result<(), Var> {
        let stage = self.scene.stage;
        let rank = |id| stage.order().rank(id);
        let floor =
            above.iter().find(|(id, shade)| shade.opaque && stage.marks.opacity(stage.tree[*id].element) >= 1.0);
        let next = self.stack.layers[..left].iter().rposition(|layer| rank(layer.source) < rank(self.source));
        let Some(index) = next.filter(|_| floor.is_none()) else {
            if let Some((_, doubt)) =
                self.stack.doubt.filter(|&(latest, _)| floor.is_none_or(|&(id, _)| rank(id) < latest))
            {
                return Err(doubt);
            }
            self.outcomes.push(Outcome { on: self.scene.bump.alloc_slice_copy(&self.on), ratios: self.ratios(above) });
            return Ok(());
        };
        let Layer { source, coat, solid, patch } = self.stack.layers[index];
        let forks = patch.is_some() && self.on.len() < MOST_PATCHES;
        above.push((source, patchy(stage.shade(source, coat), solid && (forks || patch.is_none()))));
        self.on.extend(forks.then_some((index, true)));
        self.descend(index, above)?;
        above.pop();
        if forks {
            self.on.pop();
            self.on.push((index, false));
            self.descend(index, above)?;
            self.on.pop();
        }
        Ok(())
    }

    /// The worst and the best ratio of the text on these layers.
    fn ratios(&self, above: &[(BoxId, Shade)]) -> (f32, f32) {
        let stage = self.scene.stage;
        if stage.marks.is_recoloured(self.source) {
            return (1.0, GREATEST);
        }
        let (node, style) = (&stage.tree[self.source], &stage.tree[self.source].style);
        let with = |top: Shade| {
            let top = (self.source, top.faded(generated_opacity(&stage.tree, node)));
            self.composite(above.iter().rev().copied().chain([top]))
        };
        let text = with(style.text_fill_color.unwrap_or(style.color).into());
        let (worst, best) = text.contrast(with(Shade::CLEAR));
        // A shadow may set the text off, or be all that is seen of it. That is for a person to say.
        let shadows = style.text_shadow.iter().map(|&shadow| with(shadow.into()));
        (worst, shadows.map(|shadow| text.contrast(shadow).1).fold(best, f32::max))
    }

    /// The colours that paints give, lowest first. Each element with `opacity` fades all that it paints as one.
    fn composite(&self, paints: impl Iterator<Item = (BoxId, Shade)>) -> Gamut {
        let stage = self.scene.stage;
        let is_dark = stage.tree.styles.get(stage.document.dom.root()).is_some_and(|root| root.dark_scheme);
        let mut colours = Gamut::grey(if is_dark { 18.0 / 255.0 } else { 1.0 });
        let mut open: Vec<(NodeId, Gamut)> = Vec::new();
        for (element, shade) in
            paints.map(|(id, shade)| (Some(stage.tree[id].element), shade)).chain([(None, Shade::CLEAR)])
        {
            let is_faded = |&it: &NodeId| stage.marks.opacity(it) < 1.0;
            let parent = |&element: &NodeId| stage.document.dom.flat_parent(element).filter(is_faded);
            let faded = std::iter::successors(element.filter(is_faded), parent);
            let mut groups: SmallVec<[NodeId; 4]> = faded.filter(|&it| own_opacity(&stage.tree, it) < 1.0).collect();
            groups.reverse();
            let shared = open.iter().zip(&groups).take_while(|((open, _), group)| open == *group).count();
            for (group, under) in open.drain(shared..).rev() {
                colours = colours.faded(own_opacity(&stage.tree, group), under);
            }
            open.extend(groups[shared..].iter().map(|&group| (group, colours)));
            colours = shade.over(colours);
        }
        colours
    }
}
