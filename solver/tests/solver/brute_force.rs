//! A reference decision procedure: every branch of the tree in turn, each checked by Fourier–Motzkin elimination.

use std::array::from_fn;

use boxproof_solver::{Cut, Interval, Rational};

use crate::formulas::{Expr, Test, VARS};

/// A coefficient for each variable, then a constant.
type Form = [Rational; VARS + 1];
/// Forms that are below zero (`true`) or at most zero.
type Region = Vec<(Form, bool)>;

fn unit(index: usize, value: Rational) -> Form {
    from_fn(|at| if at == index { value.clone() } else { Rational::ZERO })
}

fn plus(a: &Form, factor: &Rational, b: &Form) -> Form {
    from_fn(|at| &a[at] + factor * &b[at])
}

fn is_feasible(mut region: Region) -> bool {
    for var in 0..VARS {
        region.sort();
        region.dedup();
        let signed = |sign| region.iter().filter(move |(form, _): &&(Form, bool)| form[var].signum() as i8 == sign);
        let pairs = signed(1).flat_map(|upper| signed(-1).map(move |lower| (upper, lower)));
        let combined = pairs.map(|((a, s), (b, t))| (plus(a, &(-&a[var] / &b[var]), b), s | t));
        region = combined.chain(signed(0).cloned()).collect();
    }
    region.iter().all(|(form, strict)| form[VARS].is_negative() || form[VARS].is_zero() && !strict)
}

/// The parts of the region where `a < b` holds and fails.
fn split(region: Region, a: &Form, b: &Form) -> Vec<(Region, bool)> {
    let sides = [(plus(a, &-Rational::ONE, b), true), (plus(b, &-Rational::ONE, a), false)];
    let parts = sides.map(|(form, less)| ([&region[..], &[(form, less)]].concat(), less));
    parts.into_iter().filter(|(part, _)| is_feasible(part.clone())).collect()
}

fn then<A, B>(cases: Vec<(Region, A)>, mut next: impl FnMut(Region, A) -> Vec<(Region, B)>) -> Vec<(Region, B)> {
    cases.into_iter().flat_map(|(region, value)| next(region, value)).collect()
}

fn map<A, B>(cases: Vec<(Region, A)>, change: impl Fn(A) -> B) -> Vec<(Region, B)> {
    then(cases, |region, value| vec![(region, change(value))])
}

/// Both forms, and whether the first is less.
fn compare(region: Region, a: &Expr, b: &Expr) -> Vec<(Region, ([Form; 2], bool))> {
    then(forms(region, a), |region, a| {
        then(forms(region, b), |region, b| map(split(region, &a, &b), |less| ([a.clone(), b.clone()], less)))
    })
}

fn forms(region: Region, expr: &Expr) -> Vec<(Region, Form)> {
    match expr {
        Expr::Constant(value) => vec![(region, unit(VARS, value.clone()))],
        Expr::Var(index) => vec![(region, unit(*index, Rational::ONE))],
        Expr::Sum(parts) => parts.iter().fold(vec![(region, Form::default())], |sums, (factor, part)| {
            then(sums, |region, sum| map(forms(region, part), |form| plus(&sum, factor, &form)))
        }),
        Expr::Max(pair) => map(compare(region, &pair[0], &pair[1]), |(both, less)| both[usize::from(less)].clone()),
        Expr::Min(pair) => map(compare(region, &pair[0], &pair[1]), |(both, less)| both[usize::from(!less)].clone()),
        Expr::Ite(parts) => {
            then(truths(region, &parts.0), |region, holds| forms(region, if holds { &parts.1 } else { &parts.2 }))
        }
        Expr::Median(parts) => {
            let [a, b, c] = (**parts).clone();
            let capped = Expr::Min([Expr::Max([a.clone(), b.clone()].into()), c].into());
            forms(region, &Expr::Max([Expr::Min([a, b].into()), capped].into()))
        }
    }
}

fn truths(region: Region, test: &Test) -> Vec<(Region, bool)> {
    match test {
        Test::Less(pair) => map(compare(region, &pair[0], &pair[1]), |(_, less)| less),
        Test::Equal(pair) => then(compare(region, &pair[0], &pair[1]), |region, ([a, b], less)| {
            map(split(region, &b, &a), |greater| !less && !greater)
        }),
        Test::Not(inner) => map(truths(region, inner), |holds| !holds),
        Test::All(parts) => parts.iter().fold(vec![(region, true)], |cases, part| {
            then(cases, |region, holds| if holds { truths(region, part) } else { vec![(region, false)] })
        }),
        Test::Iff(pair) => then(truths(region, &pair[0]), |region, a| map(truths(region, &pair[1]), |b| a == b)),
    }
}

pub fn is_satisfiable(tests: &[Test], ranges: &[Interval; VARS]) -> bool {
    let mut region = Region::new();
    for (var, range) in ranges.iter().enumerate() {
        for (cut, upper) in [(&range.start, false), (&range.end, true)] {
            if let Cut::At(value, after) = cut {
                let sign = Rational::from(if upper { 1 } else { -1 });
                region.push((plus(&unit(var, sign.clone()), &-sign, &unit(VARS, value.clone())), *after != upper));
            }
        }
    }
    truths(region, &Test::All(tests.to_vec())).iter().any(|&(_, holds)| holds)
}
