//! Compiles a circuit's sums to machine words over one common denominator, having shown that none can overflow.

use super::polytope::{Affine, DIMENSIONS};
use crate::Rational;
use crate::circuit::{Circuit, Gate, Linear, Wire};

/// A flat sum: its share in the parameters, and its choices, each with a numerator and a denominator.
#[derive(Clone, Default)]
pub struct Sum {
    pub base: Affine,
    pub choices: smallvec::SmallVec<[(Wire, i64, i64); 2]>,
}

/// By gate: the difference that a comparison tests, or the value of a choice's branch. `None` if words are too small.
pub fn compile(circuit: &Circuit, needed: impl Iterator<Item = Wire>, parameters: &[Wire]) -> Option<Vec<Sum>> {
    let mut flat = Vec::new();
    // By gate: a whole multiple of the denominators of its coefficients, and a bound on their size.
    let mut measures = vec![(1i64, 1.0); circuit.gates().len()];
    let (mut scale, mut largest) = (1, 1.0f64);
    for wire in needed {
        let sums = match *circuit.gate(wire) {
            Gate::AtMost(a, b) => vec![(wire, circuit.flatten(a, Some(b)))],
            Gate::Ite(_, a, b) => vec![(a, circuit.flatten(a, None)), (b, circuit.flatten(b, None))],
            _ => continue,
        };
        for (_, Linear { parts, constant }) in &sums {
            let (mut denominator, mut size) = (constant.small()?.1, constant.to_f64().abs());
            for (part, factor) in parts {
                denominator = lcm(denominator, measures[part.index()].0.checked_mul(factor.small()?.1)?)?;
                size += measures[part.index()].1 * factor.to_f64().abs();
            }
            let own = &mut measures[wire.index()];
            *own = (lcm(own.0, denominator)?, own.1.max(size));
            (scale, largest) = (lcm(scale, denominator)?, largest.max(size));
        }
        flat.extend(sums);
    }
    if scale as f64 * largest > (i64::MAX / 4) as f64 {
        return None;
    }
    let scaled = |value: &Rational| (value * Rational::from(scale)).to_i64();
    let mut sums = vec![Sum::default(); circuit.gates().len()];
    for (wire, Linear { parts, constant }) in flat {
        let mut sum = Sum::default();
        sum.base[DIMENSIONS] = scaled(&constant)?;
        for (part, factor) in parts.into_iter().rev() {
            match parameters.iter().position(|&parameter| parameter == part) {
                Some(axis) => sum.base[axis] = scaled(&factor)?,
                None => {
                    sum.choices.push(factor.small().map(|(numerator, denominator)| (part, numerator, denominator))?)
                }
            }
        }
        sums[wire.index()] = sum;
    }
    Some(sums)
}

fn lcm(a: i64, b: i64) -> Option<i64> {
    a.checked_mul(Rational::new(a, b).small()?.1)
}
