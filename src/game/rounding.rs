//! Whether payoffs miss a potential by no more than their rounding explains.
//!
//! The miss must be negligible beside what a player can gain, and each cycle's must be explained by the payoffs on
//! that cycle. So a huge penalty elsewhere, or a huge constant, excuses nothing.

use dashu_base::Abs;

use super::payoffs::Payoffs;
use crate::number::Exact;

/// The arithmetic in which a program computed the payoffs.
#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Double,
    Single,
}

/// A double with fewer significant digits was not rounded.
const ROUNDED_DIGITS: usize = 10;
/// The part of its size by which a double may be off, after some arithmetic and perhaps printing.
const DOUBLE_ERROR: f64 = 1e-12;
/// The most that a miss may be, as a part of the largest gain.
const LARGEST_MISS: u32 = 10_000;

impl Rounding {
    /// The most by which `payoff` may be off.
    pub fn of(self, payoff: &Exact) -> f64 {
        let size = payoff.to_f64().value().abs();
        match self {
            Self::Single if payoff.is_int() => 0.0,
            Self::Single => 2.0 * f64::from(f32::EPSILON) * size,
            Self::Double if !size.is_normal() || format!("{size:e}").find('e') <= Some(ROUNDED_DIGITS) => 0.0,
            // What is left of a cancellation ends in zero bits, which show the size of the numbers that cancelled.
            Self::Double => {
                let zeros = size.to_bits().trailing_zeros().min(f64::MANTISSA_DIGITS - 1);
                size * DOUBLE_ERROR.max(64.0 * f64::EPSILON * 2f64.powi(zeros as i32))
            }
        }
    }

    /// Whether `miss` is small beside the payoffs of `game`, and beside the differences that its chains depend on.
    pub fn is_small(self, game: &Payoffs, miss: &Exact) -> bool {
        let gains = (0..game.shape.players()).flat_map(|player| {
            game.shape.lines(player).map(move |line| {
                let payoffs = || line.profiles().map(|profile| &game.utilities[player][profile]);
                payoffs().max().zip(payoffs().min()).map(|(most, least)| most - least).unwrap_or_default()
            })
        });
        let is_within_range = || miss * Exact::from(DOUBLE_ERROR.recip().round() as u64) <= game.range();
        (matches!(self, Self::Single) || is_within_range()) && Some(miss * Exact::from(LARGEST_MISS)) <= gains.max()
    }

    /// Whether each move misses the gains summed from one profile by no more than the payoffs on the way may be off.
    pub fn explains_each_cycle(self, game: &Payoffs) -> bool {
        let (shape, players) = (&game.shape, 0..game.shape.players());
        let of_player = |player: usize| game.utilities[player].iter().map(|payoff| self.of(payoff)).collect();
        let errors: Vec<Vec<f64>> = players.clone().map(of_player).collect();
        // The ways start where the payoffs are smallest, so that few of them pass a penalty.
        let size = |&profile: &usize| players.clone().map(|player| game.utilities[player][profile].clone().abs()).max();
        let root = (0..shape.profiles()).min_by_key(size).unwrap_or(0);
        let step = |player: usize, from: usize, to: usize, (value, error): &(Exact, f64)| {
            let gain = &game.utilities[player][to] - &game.utilities[player][from];
            (value + gain, error + errors[player][from] + errors[player][to])
        };
        let (mut sums, mut reached) = (vec![(Exact::ZERO, 0.0); shape.profiles()], vec![root]);
        for player in players.clone() {
            for from in reached.clone() {
                for to in shape.line(from, player).profiles().filter(|&to| to != from) {
                    sums[to] = step(player, from, to, &sums[from]);
                    reached.push(to);
                }
            }
        }
        players.into_iter().all(|player| {
            (0..shape.profiles()).all(|to| {
                let from = shape.line(to, player).profile(shape.action(root, player));
                let (value, error) = step(player, from, to, &sums[from]);
                let miss = (value - &sums[to].0).abs();
                miss.is_zero() || miss.to_f64().value() < error + sums[to].1
            })
        })
    }
}
