//! Numbers modulo a random prime, which can show that two numbers are equal.
//!
//! Whatever + − × ÷ make from fractions and their exponentials is N(y)/D(y), for polynomials with whole
//! coefficients and y = e^s, where s divides every exponent. As y is transcendental (Lindemann), the number is zero
//! only if N is. A polynomial that is not zero vanishes modulo a random prime, at a random y, only if the prime
//! divides a given coefficient or y is one of its roots, and its [`Size`] bounds the chance of either.

mod field;

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::{Abs, BitTest, Gcd};

pub use self::field::{Element, Field, LEAST_BITS, MOST_BITS};
use super::enclosed::same_or_converted;
use super::{Enclosed, Exact, Interval, Real, Scalar, Wide};

/// The chance that a composite number was taken for a prime.
const COMPOSITE: f64 = 1e-24;
/// The largest chance of error with which equality is reported.
const MOST_FAILURE: f64 = 1e-18;

/// Whether two numbers are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Equality {
    /// They are, but for this chance. It is zero if exact fractions show it.
    Equal {
        failure: f64,
    },
    Different,
    /// The test does not apply, or needs a larger prime.
    Unknown,
}

impl Equality {
    /// Whether both equalities hold.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            // Both are wrongly reported only if the false one is.
            (Self::Equal { failure: a }, Self::Equal { failure: b }) => Self::Equal { failure: a.max(b) },
            (Self::Different, _) | (_, Self::Different) => Self::Different,
            _ => Self::Unknown,
        }
    }
}

/// Bounds on both N and D.
#[derive(Clone, Debug)]
pub struct Size {
    /// s, unless the number is a fraction.
    step: Option<Arc<Exact>>,
    /// The degree times s.
    reach: Wide,
    /// log₂ of the sum of the coefficients' sizes.
    height: Wide,
}

impl Size {
    pub fn of_bits(bits: usize) -> Self {
        Self { step: None, reach: Wide::ZERO, height: Wide::count(bits) }
    }

    /// The size of a sum, product or quotient.
    #[must_use]
    pub fn with(&self, other: &Self) -> Self {
        let step = match (&self.step, &other.step) {
            (Some(a), Some(b)) if a != b => {
                let (left, right) = (a.denominator(), b.denominator());
                Some(Arc::new(Exact::from_parts(
                    a.numerator().gcd(b.numerator()).into(),
                    left / left.gcd(right) * right,
                )))
            }
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
        Self { step, reach: self.reach + other.reach, height: self.height + other.height + Wide::one() }
    }

    /// The size of a product of so many factors.
    #[must_use]
    pub fn repeated(&self, times: Wide) -> Self {
        Self { step: self.step.clone(), reach: self.reach * times, height: self.height * times }
    }

    /// The chance of error, times 2^b. There are more than 2^b/4.2b primes of b bits, of which at most height/(b − 1)
    /// divide a coefficient or s, and N has at most its degree of roots among the q ≥ 2^(b−1) values of y.
    fn chances(&self) -> Wide {
        let of_step =
            |step: &Arc<Exact>| self.reach / Wide::from_exact(step, 0) + Wide::count(step.numerator().bit_len());
        Wide::count(5) * (self.step.as_ref().map_or(Wide::ZERO, of_step) + self.height)
    }
}

/// A number by its residue, with an enclosure beside it for comparisons. `bits` is the size of the prime.
#[derive(Clone, Debug)]
pub struct Residue {
    enclosure: Enclosed,
    /// Zero for a constant, which fits any field.
    bits: usize,
    /// Missing while the enclosure is an exact fraction, and where the number is not of the form above.
    image: Option<(Element, Size)>,
}

impl Residue {
    /// A number of which only the residue is known.
    pub fn new(field: &'static Field, element: Element, size: Size) -> Self {
        Self { enclosure: Interval::whole().into(), bits: field.bits, image: Some((element, size)) }
    }

    /// The residue in `field`, if the number has one there.
    pub fn image(&self, field: &'static Field) -> Option<(Element, Size)> {
        self.image.clone().filter(|_| self.bits == field.bits).or_else(|| {
            let value = self.enclosure.interval.to_exact()?;
            let bits = 1 + value.numerator().bit_len().max(value.denominator().bit_len());
            Some((field.fraction(&value)?, Size::of_bits(bits)))
        })
    }

    /// Whether the number is zero.
    pub fn vanishes(&self) -> Equality {
        match (self.enclosure.interval.compare(&0.into()), &self.image) {
            (Some(Ordering::Equal), _) => Equality::Equal { failure: 0.0 },
            (Some(_), _) => Equality::Different,
            (None, Some((element, _))) if !element.is_zero() => Equality::Different,
            (None, Some((_, size))) if self.bits >= self.bits_needed() => {
                Equality::Equal { failure: size.chances().times_power_of_two(-(self.bits as i64)).to_f64() + COMPOSITE }
            }
            _ => Equality::Unknown,
        }
    }

    /// The size of prime with which [`vanishes`](Self::vanishes) can say that the number is zero.
    pub fn bits_needed(&self) -> usize {
        let needed = |size: &Size| (size.chances() / Wide::from_f64(MOST_FAILURE - COMPOSITE)).log2().ceil() as usize;
        self.image.as_ref().map_or(0, |(_, size)| needed(size))
    }

    fn without_image(enclosure: Enclosed, bits: usize) -> Self {
        Self { enclosure, bits, image: None }
    }

    fn combine(
        &self,
        other: &Self,
        enclosure: Enclosed,
        operation: impl Fn(Element, Element) -> Option<Element>,
    ) -> Self {
        let bits = self.bits.max(other.bits);
        let image = || {
            let field = Field::of(bits);
            let ((a, own), (b, theirs)) = (self.image(field)?, other.image(field)?);
            Some((operation(a, b)?, own.with(&theirs)))
        };
        let is_needed = bits > 0 && enclosure.interval.to_exact().is_none();
        Self { image: is_needed.then(image).flatten(), enclosure, bits }
    }

    fn plus(&self, other: &Self) -> Self {
        self.combine(other, &self.enclosure + &other.enclosure, |a, b| Some(a + b))
    }

    fn times(&self, other: &Self) -> Self {
        self.combine(other, &self.enclosure * &other.enclosure, |a, b| Some(a * b))
    }

    fn over(&self, other: &Self) -> Self {
        self.combine(other, &self.enclosure / &other.enclosure, |a, b| Some(a * b.inv()?))
    }

    fn negated(&self) -> Self {
        let image = self.image.as_ref().map(|(element, size)| (-element, size.clone()));
        Self { enclosure: -self.enclosure.clone(), bits: self.bits, image }
    }
}

operators!(Residue);

impl PartialEq for Residue {
    fn eq(&self, other: &Self) -> bool {
        self.enclosure == other.enclosure
    }
}

impl PartialOrd for Residue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.enclosure.partial_cmp(&other.enclosure)
    }
}

impl Scalar for Residue {
    type Ranged = Self;

    fn from_f64(value: f64) -> Self {
        Self::without_image(Enclosed::from_f64(value), 0)
    }
    fn from_exact(value: &Exact, bits: usize) -> Self {
        Self::without_image(Enclosed::from_exact(value, 0), Field::of(bits).bits)
    }
    fn exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        let (field, exponent) = (Field::of(bits), a * b);
        let step = exponent.clone().abs();
        let image = field.exp(&exponent).filter(|_| !step.is_zero()).map(|element| {
            (element, Size { reach: Wide::from_exact(&step, 0), step: Some(Arc::new(step)), height: Wide::ZERO })
        });
        Self { enclosure: Enclosed::exp_of_product(a, b, 0), bits: field.bits, image }
    }
    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        let enclosure = Enclosed::one_minus_exp_of_product(a, b, 0);
        Self { enclosure, ..Self::one() - Self::exp_of_product(a, b, bits) }
    }
    fn from_real(value: Real) -> Self {
        Self::without_image(Enclosed::from_real(value), 0)
    }
    fn into_real(self) -> Real {
        self.enclosure.into_real()
    }
    fn times_power_of_two(&self, power: i64) -> Self {
        self * Self::without_image(Enclosed::one().times_power_of_two(power), 0)
    }
    fn sqrt(&self) -> Self {
        Self::without_image(self.enclosure.sqrt(), self.bits)
    }
    fn ln(&self) -> Self {
        Self::without_image(self.enclosure.ln(), self.bits)
    }
    fn exp(&self) -> Self {
        match self.enclosure.interval.to_exact().filter(|_| self.bits > 0) {
            Some(exponent) => Self::exp_of_product(&exponent, &Exact::ONE, self.bits),
            None => Self::without_image(self.enclosure.exp(), self.bits),
        }
    }
    fn convert<T: Scalar>(&self) -> T {
        same_or_converted(self)
    }
}
