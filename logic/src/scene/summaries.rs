//! Summaries that do not depend on where boxes are: who is in a group, and the range of a measure.

use boxproof_layout::Child;
use boxproof_layout::style::NodeId;
use boxproof_solver::{Real, Scope, Var};

use super::samples::visit_lines;
use super::{Fold, Folded, Group, Instance, Sample, Scene, Selection, Span, Summaries};
use crate::language::formula::{Kinds, Measure};

/// Who is in a group.
#[derive(Clone, Copy)]
pub struct Census {
    /// Roughly how many boxes.
    pub count: u32,
    /// Their element, if they all have the same.
    pub element: Option<NodeId>,
    /// The first and the last of their places in the paint order.
    pub ranks: (u32, u32),
}

impl Census {
    fn of(scene: &Scene, child: &Child) -> Census {
        let source = child.fragment.source;
        let rank = scene.stage.order().rank(source);
        Census { count: 1, element: Some(scene.stage.tree[source].element), ranks: (rank, rank) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Count;

impl<'t> Fold<'t> for Count {
    type Value = Census;

    fn known<'s>(summaries: &'s Summaries<'t>) -> &'s Folded<'t, Count, Census> {
        &summaries.censuses
    }

    fn own(self, scene: &Scene<'_, 't>, instance: &'t Instance<'t>) -> Census {
        Census::of(scene, instance.child)
    }

    fn lines(
        self,
        scene: &Scene<'_, 't>,
        _: &'t Instance<'t>,
        samples: &[Sample<'t>],
        selection: Selection,
    ) -> Option<Census> {
        let selected = samples.iter().filter(|sample| scene.passes(sample.child.fragment, selection.filter));
        selected.map(|sample| Census::of(scene, sample.child)).reduce(|a, b| Fold::join(self, a, b))
    }

    fn in_lines(
        self,
        scene: &Scene<'_, 't>,
        _: &'t Instance<'t>,
        children: &'t [Child<'t>],
        selection: Selection,
    ) -> Option<Census> {
        fold_lines(self, scene, children, selection, |child| Census::of(scene, child))
    }

    fn join(self, a: Census, b: Census) -> Census {
        Census {
            count: a.count.saturating_add(b.count),
            element: a.element.filter(|_| a.element == b.element),
            ranks: (a.ranks.0.min(b.ranks.0), a.ranks.1.max(b.ranks.1)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range(Measure);

impl Range {
    fn of<'t>(self, scene: &Scene<'_, 't>, child: &Child<'t>, doubt: Option<Var>) -> Span<'t> {
        if scene.measure_doubt(child.fragment, doubt, self.0).is_some() {
            return Span::ALL;
        }
        let value = scene.nominal_measure(child, self.0);
        if value.unknown().is_some() { around(value) } else { Span::point(value) }
    }
}

impl<'t> Fold<'t> for Range {
    type Value = Span<'t>;

    fn known<'s>(summaries: &'s Summaries<'t>) -> &'s Folded<'t, Range, Span<'t>> {
        &summaries.spans
    }

    fn own(self, scene: &Scene<'_, 't>, instance: &'t Instance<'t>) -> Span<'t> {
        self.of(scene, instance.child, instance.doubt)
    }

    fn lines(
        self,
        scene: &Scene<'_, 't>,
        block: &'t Instance<'t>,
        samples: &[Sample<'t>],
        selection: Selection,
    ) -> Option<Span<'t>> {
        if self.0 == Measure::FontSize && !scene.stage.program.filters[selection.filter].kinds.meets(Kinds::LINE) {
            let selected = samples.iter().filter(|sample| scene.passes(sample.child.fragment, selection.filter));
            return selected.map(|sample| self.of(scene, sample.child, block.doubt)).reduce(|a, b| self.join(a, b));
        }
        let breakings = block.fragment().content.iter();
        breakings
            .filter_map(|case| self.in_lines(scene, block, case.children, selection))
            .reduce(|a, b| self.join(a, b))
    }

    fn in_lines(
        self,
        scene: &Scene<'_, 't>,
        owner: &'t Instance<'t>,
        children: &'t [Child<'t>],
        selection: Selection,
    ) -> Option<Span<'t>> {
        fold_lines(self, scene, children, selection, |child| self.of(scene, child, owner.doubt))
    }

    /// Sizes that vary differently are joined by their bounds: the exact range of many would be a large term.
    fn join(self, a: Span<'t>, b: Span<'t>) -> Span<'t> {
        if a == b {
            return a;
        }
        let node = |end: Option<Real>| end.map(|end| end.term().node());
        if (node(a.low), node(a.high)) == (node(b.low), node(b.high)) {
            return a.union(b);
        }
        let fixed = |span: Span<'t>| Span {
            low: span.low.and_then(|low| around(low).low),
            high: span.high.and_then(|high| around(high).high),
        };
        fixed(a).union(fixed(b))
    }
}

/// Joins the summaries of the selected boxes at or in some lines, for a kind that does not mind where they are.
fn fold_lines<'t, F: Fold<'t>>(
    fold: F,
    scene: &Scene<'_, 't>,
    children: &'t [Child<'t>],
    selection: Selection,
    own: impl Fn(&Child<'t>) -> F::Value,
) -> Option<F::Value> {
    let mut all = None;
    let mut note = |child: &Child<'t>| {
        if scene.passes(child.fragment, selection.filter) {
            let own = own(child);
            all = Some(all.map_or(own, |all| fold.join(all, own)));
        }
    };
    if scene.stage.program.filters[selection.filter].kinds == Kinds::LINE {
        children.iter().for_each(note);
    } else {
        visit_lines(children, &mut note);
    }
    all
}

/// Constants on both sides of a term.
pub fn around(value: Real<'_>) -> Span<'_> {
    if value.scope() == Scope::None {
        return Span::point(value);
    }
    let (low, high) = value.bounds();
    Span { low: sixty_fourths((low * 64.0).floor()), high: sixty_fourths((high * 64.0).ceil()) }
}

/// A whole number of sixty-fourths as a term, unless it is too large.
pub fn sixty_fourths(count: f64) -> Option<Real<'static>> {
    (count.abs() < f64::from(i32::MAX)).then(|| Real::sixty_fourths(count as i32))
}

impl<'t> Scene<'_, 't> {
    /// Who is selected in a group, if anyone is.
    pub fn census(&self, group: Group<'t>, selection: Selection) -> Option<Census> {
        self.fold(Count, group, selection)
    }

    /// Limits on a measure of the selected boxes.
    pub fn measure_span(&self, group: Group<'t>, selection: Selection, measure: Measure) -> Span<'t> {
        self.fold(Range(measure), group, selection).unwrap_or_default()
    }
}
