//! Evaluates formulas with their variables bound to boxes or to whole groups of boxes.
//!
//! On boxes the answer is exact. On groups it errs one way: it holds wherever it could for some of their boxes.

use boxproof_solver::{Cond, Focus, Rational, Real, Var};
use smallvec::SmallVec;

use crate::language::elaborate::MOST_SLOTS;
use crate::language::formula::{Kinds, Mark, Node, Paint, Place, Quantity, Relation, Side, Slot, Test, gamma};
use crate::scene::{Cases, Group, Instance, Referent, Scene, Selection, Span, always, guarded};

/// How to read a condition that depends on something that layout does not model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// As true only where it is true whatever that is.
    Surely,
    /// As true wherever it could be.
    Possibly,
}

pub struct Evaluator<'s, 'r, 't> {
    scene: &'s Scene<'r, 't>,
    pub certainty: Certainty,
    bound: [Referent<'t>; MOST_SLOTS],
    /// A bit for each slot that is bound to a group.
    grouped: u32,
    /// Where the bound boxes exist. Answers need be right only there.
    focus: (Cond<'t>, Focus),
    /// What formulas came to with the present bindings, by the formula's address.
    places: Vec<(usize, Cases<'t>)>,
    numbers: Vec<(usize, Span<'t>)>,
    /// The slots of the `ancestor` candidates that are being tried.
    candidates: u32,
    /// An unknown that was met since this was last cleared.
    pub doubt: Option<Var>,
}

/// Where a test is true, where it is false, and where it depends on an unknown.
type Decision<'t> = (Cond<'t>, Cond<'t>, Option<(Cond<'t>, Var)>);

impl<'s, 'r, 't> Evaluator<'s, 'r, 't> {
    pub fn new(scene: &'s Scene<'r, 't>, certainty: Certainty) -> Self {
        Evaluator {
            scene,
            certainty,
            bound: [Referent::Null; MOST_SLOTS],
            grouped: 0,
            focus: (Cond::TRUE, Focus::default()),
            places: Vec::new(),
            numbers: Vec::new(),
            candidates: 0,
            doubt: None,
        }
    }

    pub fn focus_on(&mut self, guard: Cond<'t>) {
        if self.focus.0 != guard {
            self.focus = (guard, Focus::on(guard));
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.places.clear();
        self.numbers.clear();
    }

    pub fn bind(&mut self, slot: Slot, referent: Referent<'t>) {
        if self.candidates >> slot.0 & 1 == 0 {
            self.forget();
        }
        self.bound[slot.0] = referent;
        self.grouped = self.grouped & !(1 << slot.0) | u32::from(matches!(referent, Referent::Among(..))) << slot.0;
    }

    /// The condition without its unknowns.
    pub fn settle(&mut self, condition: Cond<'t>) -> Cond<'t> {
        let Some(unknown) = condition.unknown() else { return condition };
        self.note(unknown);
        if self.certainty == Certainty::Surely { condition.surely() } else { condition.possibly() }
    }

    /// Notes an unknown, and gives the value of a condition that depends on it alone.
    fn note(&mut self, unknown: Var) -> Cond<'t> {
        self.doubt = Some(unknown);
        self.scene.met_doubt.set(true);
        Cond::from(self.certainty == Certainty::Possibly)
    }

    /// Where the test has the `wanted` value.
    pub fn test(&mut self, test: &Test, wanted: bool) -> Cond<'t> {
        let scene = self.scene;
        let signed = |condition: Cond<'t>| if wanted { condition } else { !condition };
        match test {
            Test::Constant(value) => Cond::from(*value == wanted),
            Test::Not(inner) => self.test(inner, !wanted),
            Test::All(parts) if wanted => Cond::all(parts.iter().map(|part| self.test(part, true))),
            Test::All(parts) => Cond::any(parts.iter().map(|part| self.test(part, false))),
            Test::Less(a, b) => self.less(a, b, wanted),
            Test::Same(a, b) => self.of_pairs(a, b, |it, a, b| it.same(a, b, wanted)),
            Test::Is(of, kinds) => self.of_each(
                of,
                wanted,
                |it| signed(it.kind().meets(*kinds).into()),
                |_, selection| {
                    let own = scene.stage.program.filters[selection.filter].kinds;
                    Cond::from(own.meets(if wanted { *kinds } else { !*kinds }))
                },
            ),
            Test::Marked(of, mark) => self.of_each(
                of,
                wanted,
                |it| signed(scene.has_mark(it.fragment(), *mark).into()),
                |group, selection| {
                    let known = group.sample().map(|sample| scene.has_mark(sample, *mark));
                    Cond::from(
                        known.or_else(|| scene.stage.program.filters[selection.filter].has(*mark)) != Some(!wanted),
                    )
                },
            ),
            Test::Exposed(of) => self.of_each(
                of,
                wanted,
                |it| signed(scene.exposed(it)),
                |group, selection| {
                    if wanted { scene.may_be_exposed(group, selection) } else { scene.may_be_hidden(group, selection) }
                },
            ),
            &Test::Tied(ref a, ref b, tie) => self.of_pairs(a, b, |_, a, b| {
                Cond::from(match (a, b) {
                    (Referent::Null, _) | (_, Referent::Null) => !wanted,
                    (Referent::Box(a), Referent::Box(b)) => scene.tied(a, b, tie) == wanted,
                    _ => !wanted || as_group(a).zip(as_group(b)).is_none_or(|(a, b)| scene.may_be_tied(a.0, b.0, tie)),
                })
            }),
            Test::Collide(a, b) => self.of_pairs(a, b, |it, a, b| match (a, b) {
                (Referent::Null, _) | (_, Referent::Null) => Cond::from(!wanted),
                (Referent::Box(a), Referent::Box(b)) => it.settle(signed(scene.collide(a, b, &it.focus.1))),
                _ => match as_group(a).zip(as_group(b)).filter(|_| wanted) {
                    Some((a, b)) => it.settle(scene.may_collide(a, b, &it.focus.1)),
                    None => Cond::TRUE,
                },
            }),
        }
    }

    fn less(&mut self, a: &Node<Quantity>, b: &Node<Quantity>, wanted: bool) -> Cond<'t> {
        // Against a constant, an extreme is compared part by part, which builds no term for it.
        let parts = match (&**a, &**b) {
            (Quantity::Max(x, y), Quantity::Constant(_)) => Some(([(x, b), (y, b)], true)),
            (Quantity::Min(x, y), Quantity::Constant(_)) => Some(([(x, b), (y, b)], false)),
            (Quantity::Constant(_), Quantity::Max(x, y)) => Some(([(a, x), (a, y)], false)),
            (Quantity::Constant(_), Quantity::Min(x, y)) => Some(([(a, x), (a, y)], true)),
            _ => None,
        };
        if let Some((parts, needs_both)) = parts {
            let parts = parts.into_iter().map(|(a, b)| self.less(a, b, wanted));
            return if needs_both == wanted { Cond::all(parts) } else { Cond::any(parts) };
        }
        // The side that is likelier to have no limit goes first, since the other is then not needed.
        let mut end = |of, is_low| if is_low { self.quantity(of).low } else { self.quantity(of).high };
        let ends = match a.facts.cost >= b.facts.cost {
            true => end(a, wanted).and_then(|a| Some((a, end(b, !wanted)?))),
            false => end(b, !wanted).and_then(|b| Some((end(a, wanted)?, b))),
        };
        self.settle(
            ends.map_or(Cond::TRUE, |(a, b)| if wanted { self.focus.1.lt(a, b) } else { !self.focus.1.lt(a, b) }),
        )
    }

    /// A test of one box, which is false of null.
    fn of_each(
        &mut self,
        place: &Node<Place>,
        wanted: bool,
        of_box: impl Fn(&'t Instance<'t>) -> Cond<'t>,
        of_group: impl Fn(Group<'t>, Selection) -> Cond<'t>,
    ) -> Cond<'t> {
        let holds = |it: &mut Self, referent| match referent {
            Referent::Null => Cond::from(!wanted),
            Referent::Box(instance) => it.settle(of_box(instance)),
            Referent::Among(group, selection) => it.settle(of_group(group, selection)),
            Referent::Doubtful(unknown) => it.note(unknown),
        };
        if let Place::Bound(slot) = **place {
            return holds(self, self.bound[slot.0]);
        }
        Cond::any(self.place(place).iter().map(|&(when, referent)| when & holds(self, referent)))
    }

    fn of_pairs(
        &mut self,
        a: &Node<Place>,
        b: &Node<Place>,
        test: impl Fn(&mut Self, Referent<'t>, Referent<'t>) -> Cond<'t>,
    ) -> Cond<'t> {
        let (first, second) = (self.place(a), self.place(b));
        Cond::any(first.iter().flat_map(|a| second.iter().map(move |b| (a, b))).map(|(a, b)| {
            let holds = match (a.1, b.1) {
                (Referent::Doubtful(unknown), _) | (_, Referent::Doubtful(unknown)) => self.note(unknown),
                (a, b) => test(self, a, b),
            };
            Cond::all([holds, a.0, b.0])
        }))
    }

    fn same(&mut self, a: Referent<'t>, b: Referent<'t>, wanted: bool) -> Cond<'t> {
        match (a, b) {
            (Referent::Box(a), Referent::Box(b)) => {
                // Real line breaks could part what layout's guess joins, or join what it parts.
                let are_pieces = a.kind() == b.kind() && a.fragment().source == b.fragment().source;
                a.doubtful_piece()
                    .filter(|_| are_pieces)
                    .map_or(Cond::from((a == b) == wanted), |unknown| self.note(unknown))
            }
            (Referent::Null, _) | (_, Referent::Null) => Cond::from((a == b) == wanted),
            _ => {
                Cond::from(!wanted || as_group(a).zip(as_group(b)).is_none_or(|(a, b)| self.scene.may_share(a.0, b.0)))
            }
        }
    }

    /// On groups the first two conditions may overlap, and there is no third.
    fn decide(&mut self, test: &Node<Test>) -> Decision<'t> {
        let earlier = self.doubt.take();
        let yes = self.test(test, true);
        let is_exact = test.facts.slots & self.grouped == 0;
        let no = if is_exact && self.doubt.is_none() { !yes } else { self.test(test, false) };
        let doubt = self.doubt.filter(|_| is_exact);
        self.doubt = self.doubt.or(earlier);
        match (doubt, self.certainty) {
            (None, _) => (yes, no, None),
            (Some(unknown), Certainty::Surely) => (yes, no, Some((!yes & !no, unknown))),
            (Some(unknown), Certainty::Possibly) => (!no, !yes, Some((yes & no, unknown))),
        }
    }

    fn place(&mut self, place: &Node<Place>) -> Cases<'t> {
        if matches!(**place, Place::Ancestor(..)) {
            self.once(place, |it| &mut it.places, Self::find)
        } else {
            self.find(place)
        }
    }

    /// Evaluates a formula, unless that was done with the present bindings. What meets a doubt is done again each time.
    fn once<T, V: Clone>(
        &mut self,
        formula: &Node<T>,
        known: fn(&mut Self) -> &mut Vec<(usize, V)>,
        evaluate: fn(&mut Self, &Node<T>) -> V,
    ) -> V {
        if !formula.is_shared() || formula.facts.slots & self.candidates != 0 {
            return evaluate(self, formula);
        }
        if let Some((_, value)) = known(self).iter().find(|(address, _)| *address == formula.address()) {
            return value.clone();
        }
        let earlier = self.doubt.take();
        let value = evaluate(self, formula);
        if self.doubt.is_none() {
            known(self).push((formula.address(), value.clone()));
        }
        self.doubt = self.doubt.or(earlier);
        value
    }

    fn find(&mut self, place: &Node<Place>) -> Cases<'t> {
        match &**place {
            Place::Bound(slot) => always(self.bound[slot.0]),
            Place::Root => always(Referent::Box(self.scene.root)),
            Place::Null => always(Referent::Null),
            Place::Relative(of, relation) => {
                let cases = self.place(of).into_iter();
                merged(cases.flat_map(|(when, referent)| guarded(when, self.scene.relatives(referent, *relation))))
            }
            Place::Ancestor(start, slot, test) => {
                let (start, outer) = (self.place(start), self.bound[slot.0]);
                let candidates = self.candidates;
                self.candidates |= 1 << slot.0;
                let found = self.ancestor(start, *slot, test);
                self.bind(*slot, outer);
                self.candidates = candidates;
                found
            }
            Place::If(test, then, otherwise) => {
                let (yes, no, undecided) = self.decide(test);
                let mut cases: Cases =
                    undecided.map(|(when, unknown)| (when, Referent::Doubtful(unknown))).into_iter().collect();
                for (when, branch) in [(yes, then), (no, otherwise)].into_iter().filter(|(when, _)| !when.is_false()) {
                    cases.extend(guarded(when, self.place(branch)));
                }
                merged(cases)
            }
        }
    }

    fn ancestor(&mut self, mut climbing: Cases<'t>, slot: Slot, test: &Node<Test>) -> Cases<'t> {
        let mut found = Cases::new();
        while !climbing.is_empty() {
            let mut above = Cases::new();
            for (when, referent) in climbing {
                match referent {
                    Referent::Null | Referent::Doubtful(_) => found.push((when, referent)),
                    Referent::Among(group, selection) => {
                        let (within, outside) = self.scene.ancestry(group, selection);
                        found.push((when, within));
                        above.push((when, outside));
                    }
                    Referent::Box(_) => {
                        self.bind(slot, referent);
                        let (yes, no, undecided) = self.decide(test);
                        found.push((when & yes, referent));
                        found.extend(undecided.map(|(open, unknown)| (when & open, Referent::Doubtful(unknown))));
                        if !no.is_false() {
                            above.extend(guarded(when & no, self.scene.relatives(referent, Relation::Parent)));
                        }
                    }
                }
            }
            climbing = merged(above);
        }
        merged(found)
    }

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
            Quantity::Span => Span::point(Real::whole(scene.span)),
            &Quantity::Channel { ref of, paint, channel, gamma } => {
                let of_box = |it| scene.terms.constant(channel_of(scene, it, paint, channel, gamma));
                self.number_of(of, is_exact, of_box, |_, _| Span::new(Real::ZERO, Real::whole(1)))
            }
        }
    }

    /// A number of one box, which is zero for null.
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
        if let Place::Bound(slot) = **place {
            return number(self.bound[slot.0]);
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

/// The cases that occur, with neighbours of the same referent as one.
fn merged<'t>(cases: impl IntoIterator<Item = (Cond<'t>, Referent<'t>)>) -> Cases<'t> {
    let mut all = Cases::new();
    for (when, referent) in cases.into_iter().filter(|(when, _)| !when.is_false()) {
        match all.last_mut() {
            Some((earlier, same)) if *same == referent => *earlier |= when,
            _ => all.push((when, referent)),
        }
    }
    all
}

fn as_group(referent: Referent) -> Option<(Group, Selection)> {
    match referent {
        Referent::Box(instance) => Some((Group::own(instance), Selection::ANY)),
        Referent::Among(group, selection) => Some((group, selection)),
        Referent::Null | Referent::Doubtful(_) => None,
    }
}

fn channel_of(scene: &Scene, instance: &Instance, paint: Paint, channel: usize, corrected: bool) -> Rational {
    let style = &scene.node(instance).style;
    let colour = if paint == Paint::Foreground { style.color } else { style.background_color };
    let has_colour = scene.has_mark(instance.fragment(), Mark::Coloured(paint));
    let byte = if has_colour { [colour.red, colour.green, colour.blue][channel] } else { 0 };
    if corrected { gamma(f64::from(byte) / 255.0) } else { Rational::new(byte.into(), 255) }
}
