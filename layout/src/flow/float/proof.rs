//! Proves that the exclusion zone places floats as CSS 2.1, section 9.5.1 demands.
//!
//! The proof is an induction over the floats of a formatting context, and runs the very code that layout runs on a
//! zone whose registers are variables. Its invariant: at and below the floor, the zone excludes exactly the points
//! that the earlier floats exclude, and no earlier float starts below the floor. That is true of an empty zone, and
//! adding a float keeps it true; given it, the place found for a float obeys the nine rules.

use std::sync::{Mutex, PoisonError};

use boxproof_solver::{Cond, Interval, Real, Terms};

use super::zone::{Corner, ExclusionZone, Request, Side, Spot};
use crate::lengths::TOLERANCE;

/// Why the float encoding is not known to be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FloatProofError {
    /// The solver has refuted a claim.
    #[error("the float encoding with {} left and {} right registers breaks this claim: {claim}", registers[0], registers[1])]
    Refuted {
        /// On the left and on the right.
        registers: [usize; 2],
        /// What does not hold.
        claim: &'static str,
    },
    /// The proof would take too long.
    #[error("{} left and {} right floats may be beside each other, which is more than the float proof covers", .0[0], .0[1])]
    TooMany([usize; 2]),
}

/// Proves the float rules for a zone with `registers` on each side, and returns the claims that were proved. A zone
/// with fewer is the special case in which the others end at the floor.
pub fn prove_float_rules(registers: usize) -> Result<Vec<&'static str>, FloatProofError> {
    prove([registers; 2], PLACE, ADD)
}

/// The tests prove the float rules for every number of registers up to this.
pub const TESTED_REGISTERS: usize = 10;

/// The proof takes seconds when the two sides have this many pairs of registers, counting the wall as one.
const MOST_PAIRS: usize = 200;

/// Runs the proof unless it is known to hold for so many registers on the left and on the right.
pub(crate) fn ensure_proved(registers: [usize; 2]) -> Result<(), FloatProofError> {
    static PROVED: Mutex<Vec<[usize; 2]>> = Mutex::new(Vec::new());
    let covers = |proved: &[usize; 2]| registers[0] <= proved[0] && registers[1] <= proved[1];
    if covers(&[TESTED_REGISTERS; 2]) {
        return Ok(());
    } else if (registers[0] + 1) * (registers[1] + 1) > MOST_PAIRS {
        return Err(FloatProofError::TooMany(registers));
    }
    let mut proved = PROVED.lock().unwrap_or_else(PoisonError::into_inner);
    if !proved.iter().any(covers) {
        prove(registers, PLACE, ADD)?;
        proved.push(registers);
    }
    Ok(())
}

const PLACE: Place = |zone, request| zone.place(request);
const ADD: Add = |zone, side, top, corner| zone.add(side, top, corner);

type Place = for<'t> fn(&ExclusionZone<'t>, &Request<'t>) -> Spot<'t>;
type Add = for<'t> fn(&mut ExclusionZone<'t>, Side, Real<'t>, Corner<'t>);

fn prove(registers: [usize; 2], place: Place, add: Add) -> Result<Vec<&'static str>, FloatProofError> {
    let mut proved = Vec::new();
    for side in [Side::Left, Side::Right] {
        let terms = Terms::new();
        proved.clear();
        for (claim, holds) in claims(&terms, registers, side, place, add) {
            if terms.is_satisfiable(!holds) {
                return Err(FloatProofError::Refuted { registers, claim });
            }
            proved.push(claim);
        }
    }
    Ok(proved)
}

fn excludes<'t>(corners: &[Corner<'t>], x: Real<'t>, y: Real<'t>) -> Cond<'t> {
    Cond::any(corners.iter().map(|corner| x.lt(corner.edge) & y.lt(corner.bottom)))
}

fn claims<'t>(
    terms: &'t Terms,
    registers: [usize; 2],
    side: Side,
    place: Place,
    add: Add,
) -> Vec<(&'static str, Cond<'t>)> {
    let any = |name: &str| terms.var(terms.declare(name, Interval::ALL));
    let implies = |premise: Cond<'t>, conclusion: Cond<'t>| !premise | conclusion;
    let corners = |count| (0..count).map(|_| Corner { edge: any("edge"), bottom: any("bottom") }).collect();
    let floor = any("floor");
    let zone = ExclusionZone { floor: Some(floor), corners: registers.map(corners) };
    let (own, facing) = (side as usize, side.other() as usize);
    let request = Request { side, width: any("width"), walls: [any("left"), any("right")], ceiling: any("ceiling") };
    let Request { width, walls, ceiling, .. } = request;
    let Spot { start, top } = place(&zone, &request);

    // The rules that limit a place. A float outside the containing block is in no one's way there, and one
    // without width runs into nothing.
    let beside = |side: usize, y: Real<'t>| {
        zone.corners[side].iter().map(move |corner| (corner.edge, y.lt(corner.bottom) & corner.edge.gt(walls[side])))
    };
    let fits = |x: Real<'t>, edge: Real<'t>| (x + width + edge).le(TOLERANCE) | width.le(Real::ZERO);
    let inside = |x: Real<'t>| x.ge(walls[own]);
    let after_own = |x: Real<'t>, y| Cond::all(beside(own, y).map(|(edge, is)| implies(is, x.ge(edge))));
    let before_facing = |x, y| Cond::all(beside(facing, y).map(|(edge, is)| implies(is, fits(x, edge))));
    let alone_or_fits = |x, y| implies(Cond::any(beside(own, y).map(|(_, is)| is)), fits(x, walls[facing]));
    let (x, y) = (any("x"), any("y"));
    let is_legal =
        inside(x) & after_own(x, y) & before_facing(x, y) & y.ge(ceiling) & y.ge(floor) & alone_or_fits(x, y);

    let (new_top, new) = (any("top"), Corner { edge: any("new edge"), bottom: any("new bottom") });
    let mut next = zone.clone();
    add(&mut next, side, new_top, new);
    let in_reach = new_top.ge(floor) & y.ge(new_top);
    let own_is_exact =
        excludes(&next.corners[own], x, y).iff(excludes(&zone.corners[own], x, y) | excludes(&[new], x, y));
    let facing_is_exact = excludes(&next.corners[facing], x, y).iff(excludes(&zone.corners[facing], x, y));
    vec![
        ("rule 1: it starts inside its containing block", inside(start)),
        ("rule 2: it is past or below each earlier float of its side", after_own(start, top)),
        ("rule 3: it does not run into a float of the other side", before_facing(start, top)),
        ("rules 4 and 6: it is not above its containing block, an earlier block or its line", top.ge(ceiling)),
        ("rule 5: it is not above an earlier float", top.ge(floor)),
        ("rule 7: it sticks out only if no float of its side is beside it", alone_or_fits(start, top)),
        ("rule 8: no legal place is higher", implies(is_legal, y.ge(top))),
        ("rule 9: no legal place at that height is further out", implies(is_legal & y.equals(top), x.ge(start))),
        ("step: the floor is the top of the last float", next.floor.map_or(Cond::FALSE, |floor| floor.equals(new_top))),
        ("step: the zone excludes what the floats exclude", implies(in_reach, own_is_exact & facing_is_exact)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_hold_for_every_tested_number_of_registers() {
        for registers in 0..=TESTED_REGISTERS {
            assert_eq!(prove_float_rules(registers).map(|claims| claims.len()), Ok(10));
        }
    }

    #[test]
    fn a_placement_that_ignores_the_other_side_is_refuted() {
        let one_sided: Place = |zone, request| {
            let mut zone = zone.clone();
            zone.corners[request.side.other() as usize].clear();
            zone.place(request)
        };
        let error = prove([2; 2], one_sided, ADD).unwrap_err();
        assert!(error.to_string().contains("rule 3"), "{error}");
    }

    #[test]
    fn an_insertion_that_drops_a_register_is_refuted() {
        let forgetful: Add = |zone, side, top, corner| {
            zone.add(side, top, corner);
            zone.corners[side as usize].truncate(2);
        };
        let error = prove([2; 2], PLACE, forgetful).unwrap_err();
        assert!(error.to_string().ends_with("step: the zone excludes what the floats exclude"), "{error}");
    }

    #[test]
    fn more_registers_are_proved_on_demand_up_to_a_limit() {
        assert_eq!(ensure_proved([30, 0]), Ok(()));
        assert_eq!(ensure_proved([30, 30]), Err(FloatProofError::TooMany([30, 30])));
    }
}
