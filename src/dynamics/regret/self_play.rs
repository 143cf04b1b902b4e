//! No-regret dynamics: every player of a game is a learner.

use super::{Learner, Rounds};
use crate::equilibrium::{Doubles, product_into, unit_costs};
use crate::error::Result;
use crate::game::Game;

/// The players choose at once, and each then sees the expected cost of each of her actions against the
/// others' strategies. Each player's costs are scaled to run from 0 to 1.
pub(crate) struct SelfPlay {
    game: Doubles,
    learners: Vec<Learner>,
    /// Σ_t σ^t, where σ^t is the product of the strategies in round t.
    pub play: Vec<f64>,
    strategies: Vec<Vec<f64>>,
    costs: Vec<f64>,
    scratch: Vec<f64>,
}

impl SelfPlay {
    /// `learner` makes a player from her number of actions.
    pub fn new(game: &Game, learner: impl Fn(usize) -> Result<Learner>) -> Result<Self> {
        let shape = game.shape();
        let learners = shape.counts().iter().copied().map(learner).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            game: Doubles::new(shape, |player| unit_costs(game, player)),
            strategies: learners.iter().map(|learner| learner.strategy().to_vec()).collect(),
            learners,
            play: vec![0.0; shape.profiles()],
            costs: Vec::new(),
            scratch: Vec::new(),
        })
    }
}

impl Rounds for SelfPlay {
    fn learners(&self) -> &[Learner] {
        &self.learners
    }

    fn round(&mut self) {
        product_into(self.strategies.iter(), &mut self.scratch);
        self.play.iter_mut().zip(&self.scratch).for_each(|(total, mass)| *total += mass);
        for (player, learner) in self.learners.iter_mut().enumerate() {
            self.costs.resize(learner.strategy().len(), 0.0);
            self.game.expected_into(player, &self.strategies, &mut self.costs, &mut self.scratch);
            learner.observe(&self.costs);
        }
        self.strategies
            .iter_mut()
            .zip(&self.learners)
            .for_each(|(played, learner)| played.copy_from_slice(learner.strategy()));
    }
}
