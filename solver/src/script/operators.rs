//! The operators of the theories Core and Reals, with their sorts checked.

use crate::Rational;
use crate::circuit::{Circuit, Gate, Wire};

/// `distinct` makes a comparison for each pair of arguments.
const MOST_DISTINCT: usize = 2000;

pub const OPERATORS: &[&str] =
    &["not", "and", "or", "=>", "xor", "=", "distinct", "ite", "<", "<=", ">", ">=", "+", "-", "*", "/"];

/// Applies one of [`OPERATORS`].
pub fn apply(circuit: &mut Circuit, name: &str, arguments: &[Wire]) -> Result<Wire, String> {
    check_sorts(circuit, name, arguments)?;
    let all = arguments.iter().copied();
    Ok(match (name, arguments) {
        ("and", _) => circuit.and(all),
        ("or", _) => circuit.or(all),
        ("not", &[only]) => !only,
        ("=>", [premises @ .., conclusion]) if !premises.is_empty() => {
            circuit.or(premises.iter().map(|&premise| !premise).chain([*conclusion]))
        }
        ("xor", &[first, _, ..]) => all.skip(1).fold(first, |odd, next| !circuit.equal(odd, next)),
        ("ite", &[test, then, otherwise]) => circuit.ite(test, then, otherwise),
        ("=" | "<" | "<=" | ">" | ">=", &[a, b]) => compare(circuit, name, a, b),
        ("=" | "<" | "<=" | ">" | ">=", [_, _, ..]) => {
            let links: Vec<_> = arguments.windows(2).map(|pair| compare(circuit, name, pair[0], pair[1])).collect();
            circuit.and(links)
        }
        ("distinct", [_, _, ..]) if arguments.len() <= MOST_DISTINCT => {
            let pairs = all.enumerate().flat_map(|(place, b)| arguments[..place].iter().map(move |&a| (a, b)));
            let unequal: Vec<_> = pairs.map(|(a, b)| !circuit.equal(a, b)).collect();
            circuit.and(unequal)
        }
        ("+", [_, ..]) => circuit.sum(all.map(|wire| (wire, Rational::ONE)), Rational::ZERO),
        ("-", &[only]) => circuit.sum([(only, -Rational::ONE)], Rational::ZERO),
        ("-", &[first, ..]) => {
            circuit.sum(all.skip(1).map(|wire| (wire, -Rational::ONE)).chain([(first, Rational::ONE)]), Rational::ZERO)
        }
        ("*", [_, ..]) => {
            let factor = all.clone().filter_map(|wire| circuit.as_number(wire)).fold(Rational::ONE, |a, b| a * b);
            let mut varying = all.filter(|&wire| circuit.as_number(wire).is_none());
            match (varying.next(), varying.next()) {
                (None, _) => circuit.sum([], factor),
                (Some(only), None) => circuit.sum([(only, factor)], Rational::ZERO),
                _ => return Err("this product is not linear".into()),
            }
        }
        ("/", &[first, _, ..]) => {
            let divisor = all.skip(1).try_fold(Rational::ONE, |product, wire| Some(product * circuit.as_number(wire)?));
            let divisor =
                divisor.filter(|number| !number.is_zero()).ok_or("a divisor must be a number other than 0")?;
            circuit.sum([(first, divisor.recip())], Rational::ZERO)
        }
        _ => return Err(format!("`{name}` cannot take {} arguments", arguments.len())),
    })
}

fn compare(circuit: &mut Circuit, relation: &str, a: Wire, b: Wire) -> Wire {
    match relation {
        "<=" => circuit.add(Gate::AtMost(a, b)),
        ">=" => circuit.add(Gate::AtMost(b, a)),
        "<" => !circuit.add(Gate::AtMost(b, a)),
        ">" => !circuit.add(Gate::AtMost(a, b)),
        _ => circuit.equal(a, b),
    }
}

fn check_sorts(circuit: &Circuit, name: &str, arguments: &[Wire]) -> Result<(), String> {
    let wants_real = |place| match name {
        "not" | "and" | "or" | "=>" | "xor" => false,
        "ite" => place > 0 && circuit.is_real(arguments[1]),
        "=" | "distinct" => circuit.is_real(arguments[0]),
        _ => true,
    };
    match (0..arguments.len()).find(|&place| circuit.is_real(arguments[place]) != wants_real(place)) {
        Some(place) => Err(format!("argument {} of `{name}` must be {}", place + 1, sort_name(wants_real(place)))),
        None => Ok(()),
    }
}

pub fn sort_name(real: bool) -> &'static str {
    if real { "Real" } else { "Bool" }
}
