//! Which boxes a formula can stand for, and where it does.

use boxproof_solver::Cond;
use smallvec::smallvec;

use super::Evaluator;
use crate::language::formula::{Node, Place, Relation, Slot, Test};
use crate::scene::{Cases, Referent, always, guarded};

impl<'t> Evaluator<'_, '_, 't> {
    pub(super) fn place(&mut self, place: &Node<Place>) -> Cases<'t> {
        if matches!(**place, Place::Ancestor(..)) {
            self.once(place, |it| &mut it.places, Self::find)
        } else {
            self.find(place)
        }
    }

    /// The one referent of a formula, if it is known without evaluating anything.
    #[inline]
    pub(super) fn sole(&self, place: &Node<Place>) -> Option<Referent<'t>> {
        match **place {
            Place::Bound(slot) => Some(self.bound[slot.0]),
            Place::Root => Some(Referent::Box(self.scene.root)),
            Place::Null => Some(Referent::Null),
            _ if place.facts.slots & self.candidates != 0 => None,
            _ => match self.places.iter().find(|(address, _)| *address == place.address())?.1[..] {
                [(when, referent)] if when.is_true() => Some(referent),
                _ => None,
            },
        }
    }

    fn find(&mut self, place: &Node<Place>) -> Cases<'t> {
        match &**place {
            Place::Bound(slot) => always(self.bound[slot.0]),
            Place::Root => always(Referent::Box(self.scene.root)),
            Place::Null => always(Referent::Null),
            Place::Relative(of, relation) => {
                if let Some(referent) = self.sole(of) {
                    return merged(self.scene.relatives(referent, *relation));
                }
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
            let (mut above, is_alone) = (Cases::new(), climbing.len() == 1);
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
                        if yes.is_true() && no.is_false() && is_alone && found.is_empty() {
                            return smallvec![(when, referent)];
                        }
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
