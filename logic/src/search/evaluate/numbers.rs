//! The numbers of formulas: one term on boxes, and limits on groups.

use boxproof_solver::{Cond, Rational, Real};
use smallvec::SmallVec;

use super::{Evaluator, as_group};
use crate::language::formula::{Kinds, Mark, Node, Paint, Place, Quantity, Side, gamma};
use crate::scene::{Group, Instance, Referent, Scene, Selection, Span};

impl<'t> Evaluator<'_, '_, 't> {
    /// Limits on a number. On boxes they are one term.
    pub fn quantity(&mut self, quantity: &Node<Quantity>) -> Span<'t> {
        if quantity.facts.depth > 2 {
            self.once(quantity, |it| &mut it.numbers, Self::reckon)
        } else {
            self.reckon(quantity)
        }
    }

    fn reckon(&mut self, quantity: &Node<Quantity>) -> Span<'t> {
        let scene = self.scene;
        let is_exact = quantity.facts.slots & self.grouped == 0;
        match &**quantity {
            Quantity::Constant(value) => Span::point(scene.terms.constant(value.clone())),
            Quantity::Sum(a, b) => self.quantity(a).combine(self.quantity(b), |a, b| a + b),
            Quantity::Difference(a, b) => self.quantity(a).combine(self.quantity(b).reversed(), |a, b| a - b),
            Quantity::Max(a, b) => self.quantity(a).combine(self.quantity(b), Real::max),
            Quantity::Min(a, b) => self.quantity(a).combine(self.quantity(b), Real::min),
            Quantity::Scaled(factor, a) => {
                let scaled = self.quantity(a).map(|end| end.within(scene.terms) * factor);
                if factor.is_negative() { scaled.reversed() } else { scaled }
            }
            // For more than a paragraph, the test is dear and seldom goes one way.
            Quantity::If(test, then, otherwise)
                if then.constant().and(otherwise.constant()).is_some() && self.is_broad(test.facts.slots) =>
            {
                self.quantity(then).union(self.quantity(otherwise))
            }
            Quantity::If(test, then, otherwise) => {
                let (yes, no, undecided) = self.decide(test);
                let mut cases: SmallVec<[_; 2]> = SmallVec::new();
                cases.extend(
                    undecided
                        .filter(|(when, _)| !when.is_false())
                        .map(|(when, unknown)| (when, Span::point(scene.unknown(unknown)))),
                );
                cases.extend(
                    [(yes, then), (no, otherwise)]
                        .into_iter()
                        .filter(|(when, _)| !when.is_false())
                        .map(|(when, it)| (when, self.quantity(it))),
                );
                one_of(cases, is_exact)
            }
            &Quantity::Side(ref of, side, edge) => self.number_of(
                of,
                is_exact,
                |it| scene.side(it, side, edge),
                |group, selection| {
                    let area = scene.area(group, selection, edge);
                    if matches!(side, Side::Left | Side::Right) { area.x } else { area.y }
                },
            ),
            &Quantity::Measure(ref of, measure) => self.number_of(
                of,
                is_exact,
                |it| scene.measure(it, measure),
                |group, selection| scene.measure_span(group, selection, measure),
            ),
            &Quantity::Contrast(ref of, outlook) => self.number_of(
                of,
                is_exact,
                |it| scene.contrast(it, outlook),
                |group, selection| {
                    let filter = &scene.stage.program.filters[selection.filter];
                    let is_shown_text = filter.kinds == Kinds::WORDS && filter.has(Mark::Shown) == Some(true);
                    if is_shown_text { scene.contrast_span(group, selection, outlook) } else { Span::ALL }
                },
            ),
            Quantity::Cropped(of) => self.number_of(
                of,
                is_exact,
                |it| scene.cropped(it),
                |group, selection| scene.cropped_span(group, selection),
            ),
            Quantity::Overlap(a, b) => {
                let (first, second) = (self.place(a), self.place(b));
                let depth = |a, b| match (a, b) {
                    (Referent::Doubtful(unknown), _) | (_, Referent::Doubtful(unknown)) => {
                        Span::point(scene.unknown(unknown))
                    }
                    (Referent::Box(a), Referent::Box(b)) => Span::point(scene.overlap(a, b)),
                    _ => {
                        as_group(a).zip(as_group(b)).map_or(Span::point(Real::ZERO), |(a, b)| scene.overlap_span(a, b))
                    }
                };
                one_of(first.iter().flat_map(|a| second.iter().map(move |b| (a.0 & b.0, depth(a.1, b.1)))), is_exact)
            }
            Quantity::Span => Span::point(scene.span),
            &Quantity::Channel { ref of, paint, channel, gamma } => {
                let of_box = |it| scene.terms.constant(channel_of(scene, it, paint, channel, gamma));
                self.number_of(of, is_exact, of_box, |_, _| Span::new(Real::ZERO, Real::whole(1)))
            }
        }
    }

    /// Whether one of these slots is bound to a group that is not within one paragraph.
    fn is_broad(&self, slots: u32) -> bool {
        let mut bound = self.bound.iter().enumerate().take(slots.checked_ilog2().map_or(0, |last| last as usize + 1));
        bound.any(|(slot, it)| {
            slots >> slot & 1 == 1 && matches!(*it, Referent::Among(group, _) if !self.scene.is_in_paragraph(group))
        })
    }

    /// A number of one box, which is zero for null.
    #[inline]
    fn number_of(
        &mut self,
        place: &Node<Place>,
        is_exact: bool,
        of_box: impl Fn(&'t Instance<'t>) -> Real<'t>,
        of_group: impl Fn(Group<'t>, Selection) -> Span<'t>,
    ) -> Span<'t> {
        let scene = self.scene;
        let number = |referent| match referent {
            Referent::Null => Span::point(Real::ZERO),
            Referent::Box(instance) => Span::point(of_box(instance)),
            Referent::Among(group, selection) => of_group(group, selection),
            Referent::Doubtful(unknown) => Span::point(scene.unknown(unknown)),
        };
        if let Some(referent) = self.sole(place) {
            return number(referent);
        }
        one_of(self.place(place).into_iter().map(|(when, referent)| (when, number(referent))), is_exact)
    }
}

/// The number of whichever case holds.
fn one_of<'t>(cases: impl IntoIterator<Item = (Cond<'t>, Span<'t>)>, is_exact: bool) -> Span<'t> {
    let mut cases = cases.into_iter();
    let Some((_, first)) = cases.next() else { return Span::point(Real::ZERO) };
    cases.fold(first, |otherwise, (when, then)| match (then.low, otherwise.low) {
        (Some(then), Some(otherwise)) if is_exact => Span::point(when.ite(then, otherwise)),
        _ => then.union(otherwise),
    })
}

fn channel_of(scene: &Scene, instance: &Instance, paint: Paint, channel: usize, corrected: bool) -> Rational {
    let style = &scene.node(instance).style;
    let colour = if paint == Paint::Foreground { style.color } else { style.background_color };
    let has_colour = scene.has_mark(instance.fragment(), Mark::Coloured(paint));
    let byte = if has_colour { [colour.red, colour.green, colour.blue][channel] } else { 0 };
    if corrected { gamma(f64::from(byte) / 255.0) } else { Rational::new(byte.into(), 255) }
}
