//! Sums and products of reduced big fractions with few and fast gcds (Knuth, TAOCP 4.5.1 and 4.5.2).

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

pub fn sum(a: &BigRational, b: &BigRational) -> BigRational {
    let common = gcd(a.denom(), b.denom());
    let (a_rest, b_rest) = (divided(a.denom(), &common), divided(b.denom(), &common));
    let numerator = a.numer() * b_rest + b.numer() * &a_rest;
    if numerator.is_zero() {
        return BigRational::zero();
    }
    let excess = gcd(&numerator, &common);
    BigRational::new_raw(divided(&numerator, &excess), a_rest * divided(b.denom(), &excess))
}

pub fn product(a: &BigRational, b: &BigRational) -> BigRational {
    let (first, second) = (gcd(a.numer(), b.denom()), gcd(b.numer(), a.denom()));
    let numerator = divided(a.numer(), &first) * divided(b.numer(), &second);
    BigRational::new_raw(numerator, divided(a.denom(), &second) * divided(b.denom(), &first))
}

fn divided(number: &BigInt, divisor: &BigInt) -> BigInt {
    if divisor.is_one() { number.clone() } else { number / divisor }
}

/// Lehmer's algorithm: runs of Euclid's steps are found from the leading bits and applied at once.
fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (mut large, mut small) = if a.magnitude() < b.magnitude() { (b.abs(), a.abs()) } else { (a.abs(), b.abs()) };
    loop {
        match small.to_u64() {
            Some(0) => return large,
            Some(1) => return small,
            Some(word) => return super::gcd((large % word).to_u64().expect("a remainder is smaller"), word).into(),
            None => {}
        }
        let leading = |number: &BigInt| (number >> (large.bits() - 61)).to_i64().expect("61 bits fit");
        let (mut x, mut y, mut upper, mut lower) = (leading(&large), leading(&small), (1i64, 0i64), (0i64, 1i64));
        while y + lower.0 != 0 && y + lower.1 != 0 {
            let quotient = (x + upper.0) / (y + lower.0);
            if quotient != (x + upper.1) / (y + lower.1) {
                break;
            }
            (upper, lower) = (lower, (upper.0 - quotient * lower.0, upper.1 - quotient * lower.1));
            (x, y) = (y, x - quotient * y);
        }
        (large, small) = match upper.1 {
            0 => (small.clone(), large % small),
            _ => (&large * upper.0 + &small * upper.1, large * lower.0 + small * lower.1),
        };
    }
}

#[test]
fn agrees_with_plain_big_fractions() {
    let mut numbers = vec![BigRational::zero(), BigRational::new((-999).into(), 1000.into())];
    for step in 0..24 {
        let [.., a, b] = &numbers[..] else { unreachable!("there are two to begin with") };
        numbers.push(b * BigRational::new(BigInt::from(-6).pow(step) + 4, BigInt::from(10).pow(step) + 2) + a);
    }
    for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
        assert_eq!(sum(a, b).into_raw(), (a + b).into_raw());
        assert_eq!(sum(a, &-b).into_raw(), (a - b).into_raw());
        assert_eq!(product(a, b).into_raw(), (a * b).into_raw());
    }
}
