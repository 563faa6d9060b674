//! Exact fractions that are two machine words until they overflow.

mod big;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroI64;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::str::FromStr;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

/// An exact rational number. Division by zero panics, as it does for integers.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rational(Repr);

/// Always reduced, and `Small` whenever it fits, so each number has one representation.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    /// The denominator is positive. The numerator is never `i64::MIN`, so negation cannot overflow.
    Small(i64, NonZeroI64),
    Big(Box<BigRational>),
}

/// Binary gcd, after one division that levels operands of very different sizes.
#[inline]
fn gcd(a: u64, b: u64) -> u64 {
    let (mut a, large) = (a.min(b), a.max(b));
    if a <= 1 {
        return if a == 0 { large } else { 1 };
    }
    if a.is_power_of_two() {
        return 1 << (a | large).trailing_zeros();
    }
    let mut b = large % a;
    if b == 0 {
        return a;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

/// Divides both numbers by their gcd. `den` is positive.
#[inline]
fn cancel(num: i64, den: i64) -> (i64, i64) {
    match gcd(num.unsigned_abs(), den as u64) as i64 {
        1 => (num, den),
        common => (num / common, den / common),
    }
}

impl Rational {
    /// The number 0.
    pub const ZERO: Self = Self::word(0, 1);
    /// The number 1.
    pub const ONE: Self = Self::word(1, 1);

    #[inline]
    const fn word(num: i64, den: i64) -> Self {
        Self(Repr::Small(num, NonZeroI64::new(den).expect("division by zero")))
    }

    /// The fraction `num / den`.
    #[inline]
    pub fn new(num: i64, den: i64) -> Self {
        Self::from_i128(num.into(), den.into())
    }

    /// The fraction `num / den`.
    #[inline]
    pub fn from_i128(num: i128, den: i128) -> Self {
        assert!(den != 0, "division by zero");
        match (i64::try_from(num), i64::try_from(den)) {
            (Ok(num), Ok(den)) if num != i64::MIN && den > 0 => {
                let (num, den) = cancel(num, den);
                Self::word(num, den)
            }
            _ => Self::from_wide(num, den),
        }
    }

    fn from_wide(num: i128, den: i128) -> Self {
        if num == i128::MIN || den == i128::MIN {
            return Self::from_big(BigRational::new(num.into(), den.into()));
        }
        let (mut a, mut b) = (num.abs(), den.abs());
        while b != 0 && a.max(b) > u64::MAX.into() {
            (a, b) = (b, a % b);
        }
        let common = den.signum() * if b == 0 { a } else { gcd(a as u64, b as u64).into() };
        Self::from_reduced(num / common, den / common)
    }

    #[inline]
    fn from_reduced(num: i128, den: i128) -> Self {
        match (i64::try_from(num), i64::try_from(den)) {
            (Ok(num), Ok(den)) if num != i64::MIN => Self::word(num, den),
            _ => Self::overflowed(num, den),
        }
    }

    #[cold]
    fn overflowed(num: i128, den: i128) -> Self {
        Self(Repr::Big(Box::new(BigRational::new_raw(num.into(), den.into()))))
    }

    fn from_big(big: BigRational) -> Self {
        match (big.numer().to_i64(), big.denom().to_i64()) {
            (Some(num), Some(den)) if num != i64::MIN => Self::word(num, den),
            _ => Self(Repr::Big(Box::new(big))),
        }
    }

    #[cold]
    fn to_big(&self) -> Cow<'_, BigRational> {
        match &self.0 {
            Repr::Small(num, den) => Cow::Owned(BigRational::new_raw((*num).into(), den.get().into())),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    #[cold]
    fn through_big(&self, other: &Self, operation: fn(&BigRational, &BigRational) -> BigRational) -> Self {
        Self::from_big(operation(&self.to_big(), &other.to_big()))
    }

    #[cold]
    fn cmp_big(&self, other: &Self) -> Ordering {
        let (a, b) = (self.to_big(), other.to_big());
        (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
    }

    /// The reduced numerator and positive denominator, if both are machine words.
    #[inline]
    pub fn small(&self) -> Option<(i64, i64)> {
        match self.0 {
            Repr::Small(num, den) => Some((num, den.get())),
            Repr::Big(_) => None,
        }
    }

    /// Whether this is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0, _))
    }

    /// Whether this is 1.
    #[inline]
    pub fn is_one(&self) -> bool {
        self.small() == Some((1, 1))
    }

    /// Whether this is above 0.
    #[inline]
    pub fn is_positive(&self) -> bool {
        self.signum().is_gt()
    }

    /// Whether this is below 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.signum().is_lt()
    }

    /// Whether this is a whole number.
    #[inline]
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small(_, den) => den.get() == 1,
            Repr::Big(big) => big.is_integer(),
        }
    }

    /// How this compares with 0.
    #[inline]
    pub fn signum(&self) -> Ordering {
        match &self.0 {
            Repr::Small(num, _) => num.cmp(&0),
            Repr::Big(big) if big.is_negative() => Ordering::Less,
            Repr::Big(_) => Ordering::Greater,
        }
    }

    /// The distance from 0.
    #[inline]
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// One divided by this.
    #[inline]
    pub fn recip(&self) -> Self {
        match self.small() {
            Some((num, den)) => Self::word(den * num.signum(), num.abs()),
            None => Self::from_big(self.to_big().recip()),
        }
    }

    /// The greatest whole number not above this.
    pub fn floor(&self) -> Self {
        match self.small() {
            Some((num, den)) => Self::word(num.div_euclid(den), 1),
            None => Self::from_big(self.to_big().floor()),
        }
    }

    /// The least whole number not below this.
    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    /// The value, if it is a whole number that fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.0 {
            _ if !self.is_integer() => None,
            Repr::Small(num, _) => Some(*num),
            Repr::Big(big) => big.numer().to_i64(),
        }
    }

    /// A float within a few units in the last place.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(num, den) => *num as f64 / den.get() as f64,
            Repr::Big(big) => big.to_f64().unwrap_or(f64::NAN),
        }
    }

    /// The simplest fraction within a relative 2⁻²² of `value`, which undoes the rounding of an `f32`.
    ///
    /// Whole numbers stay exact. NaN and magnitudes under 2⁻⁴⁰ give 0; infinities give the extremes of `f32`.
    pub fn approximate(value: f64) -> Self {
        let size = if value.is_infinite() { f32::MAX.into() } else { value.abs() };
        let magnitude = if size.is_nan() || size < 1.0 / (1u64 << 40) as f64 {
            Self::ZERO
        } else if size >= i64::MAX as f64 {
            BigRational::from_float(size).map_or(Self::ZERO, Self::from_big)
        } else if size.fract() == 0.0 || size >= f64::from(1 << 22) {
            Self::from(size.round() as i64)
        } else {
            let bits = size.to_bits();
            let mantissa = u128::from(bits & ((1 << 52) - 1) | 1 << 52);
            let den = 1u128 << (1075 + 22 - (bits >> 52));
            let (num, den) = simplest_between(((mantissa << 22) - mantissa, den), ((mantissa << 22) + mantissa, den));
            Self::from_i128(num as i128, den as i128)
        };
        if value < 0.0 { -magnitude } else { magnitude }
    }

    /// Adds `a · b` in place.
    #[inline(always)]
    pub(crate) fn add_product(&mut self, a: &Self, b: &Self) {
        if let (Repr::Small(num, den), Some((a, 1)), Some((b, 1))) = (&mut self.0, a.small(), b.small())
            && den.get() == 1
            && let Some(sum) =
                a.checked_mul(b).and_then(|product| product.checked_add(*num)).filter(|&sum| sum != i64::MIN)
        {
            *num = sum;
        } else {
            self.add_fractional_product(a, b);
        }
    }

    /// Reduces once, rather than after the product and again after the sum.
    fn add_fractional_product(&mut self, a: &Self, b: &Self) {
        let unreduced = || {
            let ((num, den), (a_num, a_den), (b_num, b_den)) = (self.small()?, a.small()?, b.small()?);
            let (product, below) = (a_num.checked_mul(b_num)?, a_den.checked_mul(b_den)?);
            if below == den {
                return Some((num.checked_add(product)?, den));
            }
            // With a long denominator, one gcd costs more than several short ones.
            let both = den.checked_mul(below).filter(|&both| both < 1 << 24)?;
            Some((num.checked_mul(below)?.checked_add(product.checked_mul(den)?)?, both))
        };
        *self = unreduced().map_or_else(|| self.plus(&a.times(b)), |(num, den)| Self::new(num, den));
    }

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        let (Some((a, b)), Some((c, d))) = (self.small(), other.small()) else {
            return self.through_big(other, big::sum);
        };
        // Denominators are mostly powers of two, which need no division.
        if (b as u64).is_power_of_two() && (d as u64).is_power_of_two() {
            let den = b.max(d);
            let num = (i128::from(a) << (den.ilog2() - b.ilog2())) + (i128::from(c) << (den.ilog2() - d.ilog2()));
            let twos = num.trailing_zeros().min(den.ilog2());
            return Self::from_reduced(num >> twos, (den >> twos).into());
        }
        let (a, b, c, d) = (i128::from(a), i128::from(b), i128::from(c), i128::from(d));
        if b == 1 || d == 1 {
            Self::from_reduced(a * d + c * b, b * d)
        } else if b == d {
            Self::from_i128(a + c, b)
        } else {
            // Only a factor that the denominators share can cancel, so every gcd is of words.
            let common = gcd(b as u64, d as u64);
            let (b_rest, d_rest) = (i128::from(b as u64 / common), i128::from(d as u64 / common));
            let num = a * d_rest + c * b_rest;
            match if common == 1 { 1 } else { gcd((num.unsigned_abs() % u128::from(common)) as u64, common) } {
                1 => Self::from_reduced(num, b_rest * d),
                excess => Self::from_reduced(num / i128::from(excess), b_rest * i128::from(d as u64 / excess)),
            }
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let (Some((a, b)), Some((c, d))) = (self.small(), other.small()) else {
            return self.through_big(other, big::product);
        };
        if d == 1 && (b == 1 || c.abs() == 1) {
            return Self::from_reduced(i128::from(a) * i128::from(c), b.into());
        }
        let ((a, d), (c, b)) = (cancel(a, d), cancel(c, b));
        Self::from_reduced(i128::from(a) * i128::from(c), i128::from(b) * i128::from(d))
    }
}

/// The fraction with the least denominator in a closed interval of positive fractions, by continued fractions.
fn simplest_between(mut low: (u128, u128), mut high: (u128, u128)) -> (u128, u128) {
    let (mut last, mut before) = ((1, 0), (0, 1));
    loop {
        let ceiling = low.0.div_ceil(low.1);
        let done = ceiling <= high.0 / high.1;
        let whole = if done { ceiling } else { ceiling - 1 };
        (last, before) = ((whole * last.0 + before.0, whole * last.1 + before.1), last);
        if done {
            return last;
        }
        (low, high) = ((high.1, high.0 - whole * high.1), (low.1, low.0 - whole * low.1));
    }
}

impl Default for Rational {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<i64> for Rational {
    #[inline]
    fn from(value: i64) -> Self {
        Self::from_reduced(value.into(), 1)
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.small(), other.small()) {
            (Some((a, b)), Some((c, d))) if b == d => a.cmp(&c),
            (Some((a, b)), Some((c, d))) => (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b))),
            _ => self.cmp_big(other),
        }
    }
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for &Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        match self.0 {
            Repr::Small(num, den) => Rational(Repr::Small(-num, den)),
            Repr::Big(_) => Rational::from_big(-&*self.to_big()),
        }
    }
}

impl Neg for Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        -&self
    }
}

macro_rules! operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, |$a:ident, $b:ident| $body:expr) => {
        operator!(@binary $trait $method, &Rational, &Rational, |$a, $b| $body);
        operator!(@binary $trait $method, &Rational, Rational, |a, b| a.$method(&b));
        operator!(@binary $trait $method, Rational, &Rational, |a, b| (&a).$method(b));
        operator!(@binary $trait $method, Rational, Rational, |a, b| (&a).$method(&b));
        operator!(@assign $method, $assign_trait $assign, Rational);
        operator!(@assign $method, $assign_trait $assign, &Rational);
    };
    (@binary $trait:ident $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $body:expr) => {
        impl $trait<$right> for $left {
            type Output = Rational;
            #[inline]
            fn $method(self, $b: $right) -> Rational {
                let $a = self;
                $body
            }
        }
    };
    (@assign $method:ident, $trait:ident $assign:ident, $right:ty) => {
        impl $trait<$right> for Rational {
            #[inline]
            fn $assign(&mut self, other: $right) {
                *self = (&*self).$method(other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, |a, b| a.plus(b));
operator!(Sub sub, SubAssign sub_assign, |a, b| a.plus(&b.neg()));
operator!(Mul mul, MulAssign mul_assign, |a, b| a.times(b));
operator!(Div div, DivAssign div_assign, |a, b| a.times(&b.recip()));

/// Text that is not an integer, a decimal or a fraction.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a number such as 12, -0.5 or 3/4")]
pub struct ParseRationalError(String);

impl FromStr for Rational {
    type Err = ParseRationalError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let natural = |digits: &str| {
            let number = digits.parse::<BigInt>().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()));
            number.ok_or_else(|| ParseRationalError(text.into()))
        };
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (num, den) = match (unsigned.split_once('/'), unsigned.split_once('.')) {
            (Some((num, den)), _) => (natural(num)?, natural(den)?),
            (_, Some((whole, part))) => (natural(&[whole, part].concat())?, BigInt::from(10).pow(part.len() as u32)),
            _ => (natural(unsigned)?, 1.into()),
        };
        if den.is_zero() {
            return Err(ParseRationalError(text.into()));
        }
        Ok(Self::from_big(BigRational::new(if text.starts_with('-') { -num } else { num }, den)))
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(num, _) if self.is_integer() => write!(f, "{num}"),
            Repr::Small(num, den) => write!(f, "{num}/{den}"),
            Repr::Big(big) => write!(f, "{big}"),
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
