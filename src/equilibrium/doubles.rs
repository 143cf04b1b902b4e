//! Payoffs as doubles, and their expectations under mixed strategies.

use nalgebra::DMatrix;

use super::best_on_line;
use crate::game::{Game, Shape};
use crate::number::{Exact, Scalar, Wide, largest};

/// Non-negative `values` over the largest of them. Scaling comes before rounding, so that no range is too wide.
pub(super) fn to_unit_range(values: impl IntoIterator<Item = Exact>) -> Vec<f64> {
    let values: Vec<Wide> = values.into_iter().map(|value| Wide::from_exact(&value, 0)).collect();
    let unit = largest(values.iter().copied());
    values.iter().map(|value| if unit.is_zero() { 0.0 } else { (value / unit).to_f64() }).collect()
}

/// The costs of `player` in each profile, from 0 for her best to 1 for her worst.
pub(crate) fn unit_costs(game: &Game, player: usize) -> Vec<f64> {
    let best = game.utilities(player).iter().max().cloned().unwrap_or_default();
    to_unit_range(game.utilities(player).iter().map(|utility| &best - utility))
}

/// What `player` loses in each profile by not responding best, scaled to [0, 1]. As costs these give
/// the same equilibria, and what the others alone decide cannot drown her own choice in rounding.
pub(super) fn unit_shortfalls(game: &Game, player: usize) -> Vec<f64> {
    let mut shortfalls = vec![Exact::ZERO; game.shape().profiles()];
    for line in game.shape().lines(player) {
        let best = best_on_line(game, player, line);
        line.profiles().for_each(|profile| shortfalls[profile] = best - &game.utilities(player)[profile]);
    }
    to_unit_range(shortfalls)
}

/// Sets `law` to the product of `strategies`, with the first outermost.
pub(crate) fn product_into<'a>(strategies: impl DoubleEndedIterator<Item = &'a Vec<f64>>, law: &mut Vec<f64>) {
    law.clear();
    law.push(1.0);
    for strategy in strategies.rev() {
        let block = law.len();
        law.resize(block * strategy.len(), 0.0);
        let (first, rest) = law.split_at_mut(block);
        for (copy, chance) in rest.chunks_exact_mut(block).zip(&strategy[1..]) {
            copy.iter_mut().zip(&*first).for_each(|(mass, inner)| *mass = chance * inner);
        }
        first.iter_mut().for_each(|mass| *mass *= strategy[0]);
    }
}

#[inline]
fn add_multiple(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Each player's costs, stored with her own action innermost.
pub(crate) struct Doubles {
    counts: Vec<usize>,
    tables: Vec<Vec<f64>>,
}

impl Doubles {
    /// `costs(player)` is in profile order.
    pub fn new(shape: &Shape, costs: impl Fn(usize) -> Vec<f64>) -> Self {
        let table = |player| {
            let costs = costs(player);
            shape.lines(player).flat_map(|line| line.profiles()).map(|profile| costs[profile]).collect()
        };
        Self { counts: shape.counts().to_vec(), tables: (0..shape.players()).map(table).collect() }
    }

    /// Each player's number of actions.
    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    /// Sets `costs` to the expected cost of each action of `player`, against the others' `strategies`.
    pub fn expected_into(&self, player: usize, strategies: &[Vec<f64>], costs: &mut [f64], scratch: &mut Vec<f64>) {
        let mut others = strategies[..player].iter().chain(&strategies[player + 1..]);
        let (table, outermost) = (&self.tables[player], others.next().map_or(&[1.0][..], Vec::as_slice));
        scratch.clear();
        scratch.resize(table.len() / outermost.len(), 0.0);
        table
            .chunks_exact(scratch.len())
            .zip(outermost)
            .for_each(|(part, &chance)| add_multiple(scratch, chance, part));
        // Summing out the outermost opponent each time keeps the loops long, however few the actions.
        for strategy in others {
            let block = scratch.len() / strategy.len();
            let (sums, rest) = scratch.split_at_mut(block);
            sums.iter_mut().for_each(|sum| *sum *= strategy[0]);
            rest.chunks_exact(block).zip(&strategy[1..]).for_each(|(part, &chance)| add_multiple(sums, chance, part));
            scratch.truncate(block);
        }
        costs.copy_from_slice(scratch);
    }

    /// The expected cost c_ia of every player's every action, and the derivatives ∂c_ia/∂p_jb.
    /// Summing out one opponent at a time keeps the work near that of the costs alone.
    pub fn linearise(&self, strategies: &[Vec<f64>]) -> (Vec<f64>, DMatrix<f64>) {
        let total = self.counts.iter().sum();
        let first = |player: usize| self.counts[..player].iter().sum::<usize>();
        let (mut costs, mut slopes) = (Vec::with_capacity(total), DMatrix::zeros(total, total));
        let (mut later, mut block) = (Vec::new(), Vec::new());
        for (player, &own) in self.counts.iter().enumerate() {
            let mut table = self.tables[player].clone();
            for other in (0..self.counts.len()).filter(|&other| other != player) {
                let rest = (other + 1..self.counts.len()).filter(|&next| next != player);
                product_into(rest.map(|next| &strategies[next]), &mut later);
                block.clear();
                block.resize(later.len() * own, 0.0);
                for (action, part) in table.chunks_exact(block.len()).enumerate() {
                    let column = &mut slopes.as_mut_slice()[(first(other) + action) * total + first(player)..][..own];
                    part.chunks_exact(own).zip(&later).for_each(|(line, &chance)| add_multiple(column, chance, line));
                    add_multiple(&mut block, strategies[other][action], part);
                }
                std::mem::swap(&mut table, &mut block);
            }
            costs.append(&mut table);
        }
        (costs, slopes)
    }
}
