//! Choosing among the faces of one family (CSS Fonts 4, section 5.2).

use crate::FontSpec;

/// The requests that a face serves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Coverage {
    pub weight: (f32, f32),
    pub stretch: (f32, f32),
    pub italic: bool,
}

/// The candidates that share the closest coverage, in their given order.
pub(crate) fn closest<T>(spec: &FontSpec, candidates: impl Iterator<Item = (Coverage, T)>) -> Vec<T> {
    let candidates: Vec<_> = candidates.collect();
    let best = candidates.iter().rev().map(|(coverage, _)| *coverage).min_by_key(|coverage| distance(spec, coverage));
    candidates.into_iter().filter(|(coverage, _)| Some(*coverage) == best).map(|(_, face)| face).collect()
}

fn distance(spec: &FontSpec, coverage: &Coverage) -> impl Ord + use<> {
    let stretch = nearest(spec.stretch, coverage.stretch);
    let wrong_way = if spec.stretch <= 100.0 { stretch > spec.stretch } else { stretch < spec.stretch };
    let weight = nearest(spec.weight, coverage.weight);
    let tier = match spec.weight {
        wanted if wanted < 400.0 => u8::from(weight > wanted),
        wanted if wanted > 500.0 => u8::from(weight < wanted),
        wanted if weight < wanted => 1,
        _ if weight > 500.0 => 2,
        _ => 0,
    };
    // The bits of non-negative floats sort as the floats do.
    let gap = |a: f32, b: f32| (a - b).abs().to_bits();
    (wrong_way, gap(stretch, spec.stretch), coverage.italic != spec.italic, tier, gap(weight, spec.weight))
}

/// The value of a range that is closest to `wanted`.
pub(crate) fn nearest(wanted: f32, (low, high): (f32, f32)) -> f32 {
    wanted.max(low.min(high)).min(high.max(low))
}
