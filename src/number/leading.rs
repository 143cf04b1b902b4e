//! Leading terms c·δ^r as a scalar, so that a chain can say how rare each of its moves becomes as a noise δ vanishes.

use std::cmp::Ordering;

use super::enclosed::same_or_converted;
use super::{Big, Exact, Real, Scalar};

/// What is left of a number as δ → 0. An exponential e^x counts as δ^−x, which is its fate as β grows, and a rate of
/// mutation as δ. Sums, products and quotients of positive numbers keep their leading terms exactly.
#[derive(Clone, Debug)]
pub enum Leading {
    Zero,
    /// c·δ^r, for a coefficient c ≠ 0 and an order r.
    Term(Big, Exact),
    /// o(δ^r): two terms of order r have cancelled.
    Below(Exact),
    /// The number has passed through a logarithm, or through another arithmetic.
    Unknown,
}

impl Leading {
    /// r, unless the number is zero or its leading term was lost.
    pub fn order(&self) -> Option<&Exact> {
        if let Self::Term(_, order) = self { Some(order) } else { None }
    }

    /// Whether the number is not zero, and its leading term is not known.
    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Below(_) | Self::Unknown)
    }

    /// c, or else zero.
    pub fn coefficient(&self) -> Big {
        if let Self::Term(coefficient, _) = self { coefficient.clone() } else { Big::zero() }
    }

    fn constant(value: Big) -> Self {
        if value.is_zero() { Self::Zero } else { Self::Term(value, Exact::ZERO) }
    }

    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::Zero, only) | (only, Self::Zero) => only.clone(),
            (Self::Term(a, r), Self::Term(b, s)) => match r.cmp(s) {
                Ordering::Less => self.clone(),
                Ordering::Greater => other.clone(),
                Ordering::Equal => match a + b {
                    total if total.is_zero() => Self::Below(r.clone()),
                    total => Self::Term(total, r.clone()),
                },
            },
            (term @ Self::Term(_, r), below @ Self::Below(s)) | (below @ Self::Below(s), term @ Self::Term(_, r)) => {
                if r <= s {
                    term.clone()
                } else {
                    below.clone()
                }
            }
            (Self::Below(r), Self::Below(s)) => Self::Below(r.min(s).clone()),
        }
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Zero, _) | (_, Self::Zero) => Self::Zero,
            (Self::Unknown, _) | (_, Self::Unknown) => Self::Unknown,
            (Self::Term(a, r), Self::Term(b, s)) => Self::Term(a * b, r + s),
            (Self::Term(_, r) | Self::Below(r), Self::Term(_, s) | Self::Below(s)) => Self::Below(r + s),
        }
    }

    fn over(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Zero, Self::Term(..)) => Self::Zero,
            (Self::Term(a, r), Self::Term(b, s)) => Self::Term(a / b, r - s),
            (Self::Below(r), Self::Term(_, s)) => Self::Below(r - s),
            _ => Self::Unknown,
        }
    }

    fn negated(&self) -> Self {
        match self {
            Self::Term(coefficient, order) => Self::Term(-coefficient.clone(), order.clone()),
            other => other.clone(),
        }
    }
}

operators!(Leading);

impl PartialEq for Leading {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

/// The order for every small δ. Numbers with the same leading term count as equal.
impl PartialOrd for Leading {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match self - other {
            Self::Term(difference, _) => difference.partial_cmp(&Big::zero()),
            Self::Zero | Self::Below(_) => Some(Ordering::Equal),
            Self::Unknown => None,
        }
    }
}

impl Scalar for Leading {
    type Ranged = Self;

    fn from_f64(value: f64) -> Self {
        Self::constant(Big::from_f64(value))
    }
    fn from_exact(value: &Exact, bits: usize) -> Self {
        Self::constant(Big::from_exact(value, bits.max(64)))
    }
    fn exp_of_product(a: &Exact, b: &Exact, _bits: usize) -> Self {
        Self::Term(Big::one(), -(a * b))
    }
    fn one_minus_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        if a.is_zero() || b.is_zero() { Self::Zero } else { Self::one() - Self::exp_of_product(a, b, bits) }
    }
    fn fixed_exp_of_product(a: &Exact, b: &Exact, bits: usize) -> Self {
        Self::constant(Real::exp_of_product(a, b, bits).convert::<Big>().with_bits(bits.max(64)))
    }
    fn mutation(_rate: &Exact, _bits: usize) -> [Self; 2] {
        [Self::Term(Big::one(), Exact::ONE), Self::one()]
    }
    fn from_real(_value: Real) -> Self {
        Self::Unknown
    }
    /// The limit.
    fn into_real(self) -> Real {
        match self {
            Self::Zero => Real::zero(),
            Self::Term(coefficient, order) if order.is_zero() => coefficient.into(),
            Self::Term(_, order) | Self::Below(order) if order >= Exact::ZERO => Real::zero(),
            _ => f64::NAN.into(),
        }
    }
    fn times_power_of_two(&self, power: i64) -> Self {
        self * Self::constant(Big::one().times_power_of_two(power))
    }
    fn sqrt(&self) -> Self {
        match self {
            Self::Term(coefficient, order) => Self::Term(coefficient.sqrt(), order / Exact::from(2)),
            Self::Zero => Self::Zero,
            _ => Self::Unknown,
        }
    }
    fn ln(&self) -> Self {
        Self::Unknown
    }
    fn exp(&self) -> Self {
        Self::Unknown
    }
    fn is_zero(&self) -> bool {
        matches!(self, Self::Zero)
    }
    fn convert<T: Scalar>(&self) -> T {
        same_or_converted(self)
    }
}
