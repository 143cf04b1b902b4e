//! Polynomials in a few variables, with exact coefficients.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use crate::number::Exact;

/// The most variables.
pub const VARIABLES: usize = 5;

/// The power of each variable in one term.
pub type Powers = [i32; VARIABLES];

/// A sum of terms, none of which is zero. Powers may be negative where it is not evaluated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Powers, Exact>);

impl Polynomial {
    pub fn constant(value: impl Into<Exact>) -> Self {
        [([0; VARIABLES], value.into())].into_iter().collect()
    }

    /// The variable numbered `place`, to the `power`.
    pub fn variable(place: usize, power: i32) -> Self {
        [(std::array::from_fn(|other| if other == place { power } else { 0 }), Exact::ONE)].into_iter().collect()
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&Powers, &Exact)> {
        self.0.iter()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Its value, if no variable has a part in it.
    pub fn as_constant(&self) -> Option<Exact> {
        (0..VARIABLES).all(|place| !self.uses(place)).then(|| self.0.values().next().cloned().unwrap_or_default())
    }

    pub fn uses(&self, place: usize) -> bool {
        self.0.keys().any(|powers| powers[place] != 0)
    }

    /// The highest power of any one variable, of either sign.
    pub fn degree(&self) -> i32 {
        self.0.keys().flatten().map(|power| power.abs()).max().unwrap_or(0)
    }

    /// The derivative by the variable numbered `place`.
    pub fn derivative(&self, place: usize) -> Self {
        let lowered = |(powers, coefficient): (&Powers, &Exact)| {
            let mut lower = *powers;
            lower[place] -= 1;
            (lower, coefficient * Exact::from(powers[place]))
        };
        self.terms().map(lowered).collect()
    }

    pub fn at(&self, values: &[&Exact; VARIABLES]) -> Exact {
        let term = |(powers, coefficient): (&Powers, &Exact)| {
            let factors = powers.iter().zip(values).flat_map(|(&power, value)| (0..power).map(move |_| *value));
            factors.fold(coefficient.clone(), |product, factor| product * factor)
        };
        self.terms().map(term).reduce(|total, term| total + term).unwrap_or_default()
    }
}

impl FromIterator<(Powers, Exact)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Powers, Exact)>>(terms: I) -> Self {
        let mut sum = BTreeMap::<Powers, Exact>::new();
        terms.into_iter().for_each(|(powers, coefficient)| *sum.entry(powers).or_default() += coefficient);
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Self(sum)
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        self.0.clone().into_iter().chain(other.0.clone()).collect()
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self + &(other * &Polynomial::constant(-1))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let product = |(own, a): (&Powers, &Exact), (theirs, b): (&Powers, &Exact)| {
            (std::array::from_fn(|place| own[place] + theirs[place]), a * b)
        };
        self.terms().flat_map(|own| other.terms().map(move |theirs| product(own, theirs))).collect()
    }
}
