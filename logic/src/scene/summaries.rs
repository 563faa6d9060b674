//! Summaries that do not depend on where boxes are: who is in a group, and the range of a measure.

use boxproof_layout::Child;
use boxproof_layout::style::NodeId;
use boxproof_solver::{Real, Scope, Var};

use super::fold::{Fold, Folded};
use super::{Group, Scene, Selection, Span};
use crate::language::formula::{Kinds, Measure};

/// Who is in a group.
#[derive(Clone, Copy)]
pub struct Census {
    /// Roughly how many boxes.
    pub count: u32,
    /// Their element, if they all have the same.
    pub element: Option<NodeId>,
    /// A doubt about one of them.
    pub doubt: Option<Var>,
    /// The first and the last of their places in the paint order.
    pub ranks: (u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Count;

impl<'t> Fold<'t> for Count {
    type Value = Census;

    fn memo<'s>(scene: &'s Scene<'_, 't>) -> &'s Folded<Count, Census> {
        &scene.censuses
    }

    fn own(self, scene: &Scene<'_, 't>, child: &Child<'t>, doubt: Option<Var>) -> Census {
        let source = child.fragment.source;
        let rank = scene.stage.order().rank(source);
        Census { count: 1, element: Some(scene.stage.tree[source].element), doubt, ranks: (rank, rank) }
    }

    fn follows_source(self, _: Kinds) -> bool {
        true
    }

    fn join(self, a: Census, b: Census) -> Census {
        Census {
            count: a.count.saturating_add(b.count),
            element: a.element.filter(|_| a.element == b.element),
            doubt: a.doubt.or(b.doubt),
            ranks: (a.ranks.0.min(b.ranks.0), a.ranks.1.max(b.ranks.1)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Range(Measure);

impl<'t> Fold<'t> for Range {
    type Value = Span<'t>;

    fn memo<'s>(scene: &'s Scene<'_, 't>) -> &'s Folded<Range, Span<'t>> {
        &scene.spans
    }

    fn own(self, scene: &Scene<'_, 't>, child: &Child<'t>, doubt: Option<Var>) -> Span<'t> {
        if scene.measure_doubt(child.fragment, doubt, self.0).is_some() {
            return Span::ALL;
        }
        let value = scene.nominal_measure(child.fragment, self.0);
        if value.unknown().is_some() { around(value) } else { Span::point(value) }
    }

    fn follows_source(self, kinds: Kinds) -> bool {
        self.0 == Measure::FontSize && !kinds.meets(Kinds::LINE)
    }

    /// Sizes that vary differently are joined by their bounds: the exact range of many would be a large term.
    fn join(self, a: Span<'t>, b: Span<'t>) -> Span<'t> {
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
