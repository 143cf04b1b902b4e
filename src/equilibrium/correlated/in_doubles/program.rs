//! The linear program, in doubles: maximise c·σ over σ ≥ 0 with Gσ ≤ 0 and Σσ ≤ 1.
//!
//! The objective c lies in [1, 2], so the optimum has Σσ = 1. Unlike that equation, the inequality
//! stays feasible when most profiles are left out. G is never stored.

use crate::equilibrium::correlated::constraint::Constraint;
use crate::equilibrium::doubles::{to_unit_range, unit_shortfalls};
use crate::game::{Game, Shape};
use crate::number::Exact;

pub(super) struct Program<'a> {
    shape: &'a Shape,
    constraints: &'a [Constraint],
    shortfalls: Vec<Vec<f64>>,
    /// What brings the largest coefficient of each row to 1.
    row_factors: Vec<f64>,
    pub objective: Vec<f64>,
    pub is_large: bool,
}

impl<'a> Program<'a> {
    pub fn new(game: &'a Game, constraints: &'a [Constraint], objective: &[Exact], is_large: bool) -> Self {
        let shape = game.shape();
        let least = objective.iter().min().cloned().unwrap_or_default();
        let objective = to_unit_range(objective.iter().map(|value| value - &least)).iter().map(|c| c + 1.0).collect();
        let shortfalls = (0..shape.players()).map(|player| unit_shortfalls(game, player)).collect();
        let mut program =
            Self { shape, constraints, shortfalls, row_factors: vec![1.0; constraints.len()], objective, is_large };
        let largest = |row| program.row(row).fold(f64::MIN_POSITIVE, |most, (_, gain)| gain.abs().max(most));
        program.row_factors = (0..constraints.len()).map(|row| largest(row).recip()).collect();
        program
    }

    pub fn rows(&self) -> usize {
        self.constraints.len()
    }

    /// The profiles and coefficients of a row of G.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let (constraint, factor) = (self.constraints[row], self.row_factors[row]);
        let shortfalls = &self.shortfalls[constraint.player];
        constraint.moves(self.shape).map(move |(from, to)| (from, factor * (shortfalls[from] - shortfalls[to])))
    }

    /// Gσ, which is positive where a constraint is broken.
    pub fn violations(&self, masses: &[f64]) -> Vec<f64> {
        (0..self.rows()).map(|row| self.row(row).map(|(profile, gain)| gain * masses[profile]).sum()).collect()
    }

    /// c − Gᵀy. For any `prices` y ≥ 0, no equilibrium is worth more than its largest entry.
    pub fn net_values(&self, prices: &[f64]) -> Vec<f64> {
        let mut values = self.objective.clone();
        for (row, price) in prices.iter().enumerate().filter(|(_, price)| **price > 0.0) {
            self.row(row).for_each(|(profile, gain)| values[profile] -= price * gain);
        }
        values
    }

    /// The most that the rounding of c and G can add to a [net value](Self::net_values) at these `prices`.
    pub fn rounding(&self, prices: &[f64]) -> f64 {
        let weights = prices.iter().zip(&self.row_factors).filter(|(_, factor)| **factor < f64::MIN_POSITIVE.recip());
        f64::EPSILON * (2.0 + weights.map(|(price, factor)| price * factor).sum::<f64>())
    }
}
