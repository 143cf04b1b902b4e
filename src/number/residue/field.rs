//! The integers modulo a random prime p, in which a random element of prime order q stands for e.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::number::Exact;

/// The least size of q. With it, p fits two machine words.
pub const LEAST_BITS: usize = 96;
/// Larger primes take too long to find.
pub const MOST_BITS: usize = 2048;
const BITS_APART: usize = 32;
/// A composite number passes each round with a chance of at most ¼ (Rabin).
const PRIMALITY_ROUNDS: usize = 50;

/// An integer modulo p.
pub type Element = Reduced<'static>;

pub struct Field {
    /// q is uniform among the primes of so many bits, and p is the least prime 2kq + 1.
    pub bits: usize,
    prime: ConstDivisor,
    order: ConstDivisor,
    base: UBig,
}

impl Field {
    /// The field with at least so many `bits`, up to [`MOST_BITS`]. It is drawn once in each process, and not from a
    /// fixed seed: the chance of error is over this draw, so the input must not be able to depend on it.
    pub fn of(bits: usize) -> &'static Self {
        static FIELDS: [OnceLock<Field>; MOST_BITS / BITS_APART + 1] = [const { OnceLock::new() }; _];
        let index = bits.clamp(LEAST_BITS, MOST_BITS).div_ceil(BITS_APART);
        FIELDS[index].get_or_init(|| Self::drawn(index * BITS_APART))
    }

    fn drawn(bits: usize) -> Self {
        let entropy = RandomState::new();
        let random = &mut ChaCha8Rng::from_seed(std::array::from_fn(|index| entropy.hash_one(index) as u8));
        let order = loop {
            let candidate = uniform(bits, random) | UBig::ONE << (bits - 1) | UBig::ONE;
            if is_prime(&candidate, random) {
                break candidate;
            }
        };
        let multiple = (2u64..).step_by(2).find(|&even| is_prime(&(&order * even + UBig::ONE), random));
        let multiple = UBig::from(multiple.expect("Dirichlet's theorem"));
        let prime = ConstDivisor::new(&order * &multiple + UBig::ONE);
        let base = prime.reduce(uniform(2 * bits, random)).pow(&multiple).residue();
        Self { bits, prime, order: ConstDivisor::new(order), base }
    }

    pub fn integer(&'static self, value: u64) -> Element {
        self.prime.reduce(value)
    }

    /// `None` if p divides the denominator.
    pub fn fraction(&'static self, value: &Exact) -> Option<Element> {
        quotient(&self.prime, value)
    }

    /// What stands for e^`exponent`. Exponents count modulo q, so any denominator but a multiple of q will do.
    pub fn exp(&'static self, exponent: &Exact) -> Option<Element> {
        Some(self.prime.reduce(self.base.clone()).pow(&quotient(&self.order, exponent)?.residue()))
    }
}

fn quotient<'a>(modulus: &'a ConstDivisor, value: &Exact) -> Option<Reduced<'a>> {
    Some(modulus.reduce(value.numerator().clone()) * modulus.reduce(value.denominator().clone()).inv()?)
}

/// `bits` is a multiple of 8.
fn uniform(bits: usize, random: &mut ChaCha8Rng) -> UBig {
    let mut bytes = vec![0; bits / 8];
    random.fill_bytes(&mut bytes);
    UBig::from_le_bytes(&bytes)
}

/// The Miller–Rabin test, for a large odd `number`.
fn is_prime(number: &UBig, random: &mut ChaCha8Rng) -> bool {
    if (3..4 * number.bit_len() as u64).step_by(2).any(|divisor| number % divisor == 0) {
        return false;
    }
    let (ring, even) = (ConstDivisor::new(number.clone()), number - UBig::ONE);
    let (twos, one) = (even.trailing_zeros().unwrap_or(0), ring.reduce(1u8));
    (0..PRIMALITY_ROUNDS).all(|_| {
        let first = ring.reduce(uniform(number.bit_len().next_multiple_of(8) + 64, random)).pow(&(&even >> twos));
        first == one
            || std::iter::successors(Some(first), |power| Some(power.sqr())).take(twos).any(|power| power == -&one)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mersenne_numbers_are_told_apart() {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let primes = (61..130).filter(|&power| is_prime(&((UBig::ONE << power) - UBig::ONE), random));
        assert_eq!(primes.collect::<Vec<usize>>(), [61, 89, 107, 127]);
    }
}
