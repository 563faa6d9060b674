use boxproof_solver::Rational;
use num_rational::BigRational;
use proptest::prelude::*;

fn integer() -> impl Strategy<Value = i128> {
    let edges = vec![i64::MIN.into(), i64::MAX.into(), 1 << 63, 1 << 32, i128::MIN];
    prop_oneof![-12i128..12, any::<i64>().prop_map(i128::from), any::<i128>(), prop::sample::select(edges)]
}

fn number() -> impl Strategy<Value = (Rational, BigRational)> {
    (integer(), integer().prop_filter("a denominator", |den| *den != 0))
        .prop_map(|(num, den)| (Rational::from_i128(num, den), BigRational::new(num.into(), den.into())))
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn agrees_with_big_rationals((a, x) in number(), (b, y) in number()) {
        let mut results = vec![(&a + &b, &x + &y), (&a - &b, &x - &y), (&a * &b, &x * &y), (-&a, -&x)];
        results.extend([(a.floor(), x.floor()), (a.ceil(), x.ceil())]);
        if !b.is_zero() {
            results.push((&a / &b, &x / &y));
        }
        for (ours, theirs) in results {
            prop_assert_eq!(ours.to_string(), theirs.to_string());
            prop_assert_eq!(Ok(ours), theirs.to_string().parse());
        }
        prop_assert_eq!(a.cmp(&b), x.cmp(&y));
    }

    #[test]
    fn approximations_are_close(mantissa in 1.0..2.0f64, exponent in -40..70) {
        let value = mantissa * 2f64.powi(exponent);
        prop_assert!((Rational::approximate(value).to_f64() / value - 1.0).abs() < 2.39e-7);
    }
}

#[test]
fn approximation_undoes_rounding() {
    for (value, exact) in [(0.1666666667, "1/6"), (0.1f32.into(), "0.1"), (-1.2, "-6/5"), (33554433.0, "33554433")] {
        assert_eq!(Ok(Rational::approximate(value)), exact.parse());
    }
}

#[test]
fn rejects_what_is_no_number() {
    for text in ["", ".", "-", "1/0", "1/-2", "1_0", "--1", "1.2.3", "1e3"] {
        assert!(text.parse::<Rational>().is_err(), "{text}");
    }
}

#[test]
fn is_two_words() {
    assert_eq!(size_of::<Rational>(), 16);
}
