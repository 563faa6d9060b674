//! Evaluates formulas with their variables bound to boxes or to whole groups of boxes.
//!
//! On boxes the answer is exact. On groups it errs one way: it holds wherever it could for some of their boxes.

mod numbers;
mod places;

use boxproof_solver::{Cond, Focus, Var};

use crate::language::elaborate::MOST_SLOTS;
use crate::language::formula::{Node, Place, Quantity, Slot, Test};
use crate::scene::{Cases, Group, Instance, Referent, Scene, Selection, Span};

/// A number that takes fewer steps than this may be worked out again for each part of what it is compared with.
const CHEAP: u32 = 64;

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
    #[inline]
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
        // An extreme is compared part by part, which builds no term for it, unless the other side is dear each time.
        let is_plain = |Node { facts, .. }: &Node<Quantity>| {
            facts.slots & self.grouped == 0 && !facts.positional && facts.cost < CHEAP
        };
        let splits = |first: &Node<Quantity>, other| first.constant().is_some() || is_plain(other);
        let parts = match (&**a, &**b) {
            (Quantity::Max(x, y), _) if splits(x, b) => Some(([(x, b), (y, b)], true)),
            (Quantity::Min(x, y), _) if splits(x, b) => Some(([(x, b), (y, b)], false)),
            (_, Quantity::Max(x, y)) if splits(x, a) => Some(([(a, x), (a, y)], false)),
            (_, Quantity::Min(x, y)) if splits(x, a) => Some(([(a, x), (a, y)], true)),
            _ => None,
        };
        if let Some(([first, second], needs_both)) = parts {
            let first = self.less(first.0, first.1, wanted);
            return match needs_both == wanted {
                is_and if first.as_constant() == Some(!is_and) => first,
                true => first & self.less(second.0, second.1, wanted),
                false => first | self.less(second.0, second.1, wanted),
            };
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
        if let Some(referent) = self.sole(place) {
            return holds(self, referent);
        }
        Cond::any(self.place(place).iter().map(|&(when, referent)| when & holds(self, referent)))
    }

    fn of_pairs(
        &mut self,
        a: &Node<Place>,
        b: &Node<Place>,
        test: impl Fn(&mut Self, Referent<'t>, Referent<'t>) -> Cond<'t>,
    ) -> Cond<'t> {
        let holds = |it: &mut Self, pair| match pair {
            (Referent::Doubtful(unknown), _) | (_, Referent::Doubtful(unknown)) => it.note(unknown),
            (a, b) => test(it, a, b),
        };
        if let Some(pair) = self.sole(a).zip(self.sole(b)) {
            return holds(self, pair);
        }
        let (first, second) = (self.place(a), self.place(b));
        let pairs = first.iter().flat_map(|a| second.iter().map(move |b| (a, b)));
        Cond::any(pairs.map(|(a, b)| Cond::all([holds(self, (a.1, b.1)), a.0, b.0])))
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
}

fn as_group(referent: Referent) -> Option<(Group, Selection)> {
    match referent {
        Referent::Box(instance) => Some((Group::own(instance), Selection::ANY)),
        Referent::Among(group, selection) => Some((group, selection)),
        Referent::Null | Referent::Doubtful(_) => None,
    }
}
