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
    ///
    /// ```
    /// use logitchain::dynamics::Resistance;
    /// use logitchain::game::{Game, Shape};
    ///
    /// let game = Game::from_potential(Shape::new(vec![2, 2])?, [4, 0, -6, 2].map(Into::into).into())?;
    /// assert_eq!(Resistance::AgainstBest.stochastic_potential(&game)?, [0, 4, 10, 2].map(Into::into));
    /// # Ok::<(), logitchain::Error>(())
    /// ```
    pub fn stochastic_potential(self, game: &Game) -> Result<Vec<Exact>> {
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
                for pair in ranked.windows(2) {
                    let (better, worse) = (if self == Self::AgainstBest { ranked[0] } else { pair[0] }, pair[1]);
                    exits[worse].add(better, Exact::ZERO);
                    exits[better].add(worse, &utility[better] - &utility[worse]);
                }
            }
        }
        Ok(exits)
    }
}
