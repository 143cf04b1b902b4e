//! The law of a chain whose matrix changes with each step: μ^{t+1} = μ^t P_t.
//!
//! Each mass is held as a sum of two numbers, and the likeliest move of a row takes exactly what the others leave, so
//! no mass is lost or made however many steps there are. The one error left is that of each flow μ(a)P(a, b). Its
//! effect on the law fades as the chain mixes, and is followed by probes: the linear response to errors of the
//! largest size, with a random factor for each move that stays the same at all times.

use super::rounding::ENTRY;
use crate::linalg::Sparse;
use crate::number::{Interval, Scalar, sum};

const PROBES: usize = 4;
/// How many times the largest response to a probe is taken for the error.
const SAFETY: f64 = 4.0;

/// A law that is moved one step at a time.
pub struct Stepper<S> {
    masses: Vec<[S; 2]>,
    /// In units of rounding.
    responses: Vec<[f64; PROBES]>,
    /// The error if every flow were off as far as it can be, and nothing faded.
    worst: f64,
}

/// Knuth's two-sum: what the first part rounds off goes to the second.
#[inline]
fn add<S: Scalar>([high, low]: &mut [S; 2], term: &S) {
    let total = high.clone() + term;
    let taken = total.clone() - &*high;
    *low += (high.clone() - (total.clone() - &taken)) + (term.clone() - taken);
    *high = total;
}

/// Numbers in [−1, 1] that depend only on the move (SplitMix64's finaliser).
#[inline]
fn factors(from: usize, to: usize) -> [f64; PROBES] {
    let mut bits = ((from as u64) << 32 | to as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    std::array::from_fn(|probe| f64::from(((bits ^ bits >> 31) >> (16 * probe)) as i16) / 32_768.0)
}

impl<S: Scalar> Stepper<S> {
    pub fn new(law: Vec<S>) -> Self {
        let responses = vec![[0.0; PROBES]; law.len()];
        Self { masses: law.into_iter().map(|mass| [mass, S::zero()]).collect(), responses, worst: 0.0 }
    }

    /// One step by `moves`, each of which may be off by `drift` units besides its rounding. The states that
    /// `absorb` keep their mass.
    pub fn step(&mut self, moves: &Sparse<S>, drift: f64, absorb: &[bool]) {
        let (states, units) = (self.masses.len(), ENTRY + drift);
        let (mut masses, mut responses) = (vec![[S::zero(), S::zero()]; states], vec![[0.0; PROBES]; states]);
        for (from, [high, low]) in self.masses.iter().enumerate().filter(|(_, [high, _])| !high.is_zero()) {
            let (mass, response) = (high.clone() + low, self.responses[from]);
            let row = moves.row(from).filter(|_| !absorb[from]);
            let likeliest = row.clone().reduce(|most, next| if next.1 > most.1 { next } else { most });
            let likeliest = likeliest.map_or(from, |(to, _)| to);
            let (mut left, mut left_response) = ([high.clone(), low.clone()], response);
            for (to, chance) in row.filter(|(to, _)| *to != likeliest) {
                let flow = mass.clone() * chance;
                let (chance, error) = (chance.convert::<f64>(), units * flow.convert::<f64>());
                add(&mut masses[to], &flow);
                add(&mut left, &-flow);
                for (probe, factor) in factors(from, to).into_iter().enumerate() {
                    let moved = response[probe] * chance + error * factor;
                    responses[to][probe] += moved;
                    left_response[probe] -= moved;
                }
                self.worst += 2.0 * error;
            }
            left.iter().for_each(|part| add(&mut masses[likeliest], part));
            responses[likeliest].iter_mut().zip(left_response).for_each(|(total, left)| *total += left);
        }
        for mass in &mut masses {
            let low = std::mem::replace(&mut mass[1], S::zero());
            add(mass, &low);
        }
        (self.masses, self.responses) = (masses, responses);
    }

    /// The law, and its error in ℓ1 in units of rounding.
    pub fn law(&self) -> (Vec<S>, f64) {
        let size = |probe: usize| sum(self.responses.iter().map(|response| response[probe].abs()));
        let measured = SAFETY * (0..PROBES).map(size).fold(0.0, f64::max);
        (self.masses.iter().map(|[high, _]| high.clone()).collect(), self.worst.min(measured) + ENTRY)
    }
}

/// The same step on enclosures. Each move may be off by the factor `leeway` besides.
pub fn enclosed_step<'a, Row: Iterator<Item = (usize, &'a Interval)>>(
    law: &[Interval],
    row: impl Fn(usize) -> Row,
    leeway: &Interval,
    absorb: &[bool],
) -> Vec<Interval> {
    let mut next = vec![Interval::from(0); law.len()];
    for (from, mass) in law.iter().enumerate() {
        if absorb[from] {
            next[from] = &next[from] + mass;
            continue;
        }
        let mass = mass * leeway;
        row(from).for_each(|(to, chance)| next[to] = &next[to] + &mass * chance);
    }
    next
}
