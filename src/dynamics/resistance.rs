//! Stochastic stability, by least-resistance trees.

use super::arborescence::{Exits, excess_tree_costs};
use crate::error::Result;
use crate::game::Game;
use crate::limits;
use crate::number::Exact;

/// The rate r at which the chance of a move from a to b falls with β: P(a, b) = Θ(e^{−βr}).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resistance {
    /// r = max U − U(b), over the mover's actions. This is log-linear learning's.
    AgainstBest,
    /// r = max(0, U(a) − U(b)). This is the binary and the Metropolis rule's.
    AgainstCurrent,
    /// r = 0: no move becomes rare, as under a fixed share.
    Zero,
}

impl Resistance {
    /// For each profile, the rate γ in μ = Θ(e^{−βγ}): the resistance of the least-resistance tree
    /// into it, less that of the least of all. The stochastically stable profiles are its zeros.
    pub(crate) fn stochastic_potential(self, game: &Game) -> Result<Vec<Exact>> {
        match game.potential() {
            _ if self == Self::Zero => Ok(vec![Exact::ZERO; game.shape().profiles()]),
            Ok(potential) if potential.defect().is_zero() => {
                Ok(potential.values().iter().map(|value| potential.max() - value).collect())
            }
            _ => excess_tree_costs(self.graph(game)?),
        }
    }

    /// Two edges for each profile of a line but its best. Every other move on the line is a path of
    /// these with the same resistance, so leaving it out changes no tree's.
    fn graph(self, game: &Game) -> Result<Vec<Exits>> {
        let shape = game.shape();
        let edges: usize = (0..shape.players()).map(|player| 2 * (shape.profiles() - shape.lines(player).len())).sum();
        let bytes = 2 * edges * size_of::<(Exact, u32)>();
        limits::require_memory(format_args!("a least-resistance tree among {edges} moves"), bytes as f64)?;
        let mut exits = vec![Exits::default(); shape.profiles()];
        for player in 0..shape.players() {
            let utility = game.utilities(player);
            for line in shape.lines(player) {
                let mut ranked: Vec<usize> = line.profiles().collect();
                ranked.sort_by(|&a, &b| utility[b].cmp(&utility[a]));
                for &[above, worse] in ranked.array_windows() {
                    let better = if self == Self::AgainstBest { ranked[0] } else { above };
                    exits[worse].add(better, Exact::ZERO);
                    exits[better].add(worse, &utility[better] - &utility[worse]);
                }
            }
        }
        Ok(exits)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::chain::Chain;
    use crate::dynamics::Rule;
    use crate::dynamics::rules::{Binary, LogLinear, Metropolis};
    use crate::game::{Sense, Shape, Wells};
    use crate::number::Scalar;

    const SHAPES: [&[usize]; 5] = [&[2, 2], &[4, 4], &[3, 5], &[2, 3, 3], &[2; 4]];

    /// Small whole payoffs, which tie often.
    fn table(shape: &Shape, random: &mut ChaCha8Rng) -> Vec<Exact> {
        (0..shape.profiles()).map(|_| random.random_range(0..8).into()).collect()
    }

    fn chains(game: &Game, beta: i32) -> [(Resistance, Chain); 3] {
        [
            (Resistance::AgainstBest, LogLinear::new(beta).unwrap().chain(game).unwrap()),
            (Resistance::AgainstCurrent, Binary::new(beta).unwrap().chain(game).unwrap()),
            (Resistance::AgainstCurrent, Metropolis::new(beta).unwrap().chain(game).unwrap()),
        ]
    }

    #[test]
    fn the_gap_falls_at_the_rate_of_the_largest_barrier() {
        let (mut random, mut barriers) = (ChaCha8Rng::seed_from_u64(2), 0.0);
        for counts in SHAPES.repeat(8) {
            let shape = Shape::new(counts.to_vec()).unwrap();
            let game = Game::from_potential(shape.clone(), table(&shape, &mut random)).unwrap();
            let zeta = Wells::of(&game).unwrap().largest_barrier().to_f64().value();
            barriers += zeta;
            for ((_, warm), (_, cold)) in chains(&game, 60).into_iter().zip(chains(&game, 160)) {
                let rate = (warm.gap().unwrap() / cold.gap().unwrap()).ln().to_f64() / 100.0;
                assert!((rate - zeta).abs() < 1e-10, "{rate} against {zeta} in {game:?}");
            }
        }
        assert!(barriers > 20.0);
    }

    #[test]
    fn every_mass_falls_at_the_rate_of_its_least_resistance_tree() {
        let mut random = ChaCha8Rng::seed_from_u64(3);
        for (index, counts) in SHAPES.repeat(16).into_iter().enumerate() {
            let shape = Shape::new(counts.to_vec()).unwrap();
            let payoffs: Vec<_> = counts.iter().map(|_| table(&shape, &mut random)).collect();
            let game = match index % 4 {
                0 => Game::from_potential(shape, payoffs[0].clone()).unwrap(),
                _ => Game::from_payoffs(shape, Sense::Utilities, payoffs).unwrap(),
            };
            for (resistance, chain) in chains(&game, 1000) {
                let rates =
                    chain.stationary().unwrap().iter().map(|mass| -mass.ln().to_f64() / 1000.0).collect::<Vec<_>>();
                let rounded: Vec<Exact> = rates.iter().map(|rate| (rate.round() as i32).into()).collect();
                assert_eq!(resistance.stochastic_potential(&game).unwrap(), rounded, "{resistance:?} in {game:?}");
            }
        }
    }
}
