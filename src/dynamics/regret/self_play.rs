//! No-regret dynamics: every player of a game is a learner.

use super::{Algorithm, Learner};
use crate::equilibrium::{Doubles, product_into, unit_costs};
use crate::error::Result;
use crate::game::Game;

/// The players choose at once, and each then sees the expected cost of each of her actions against the
/// others' strategies. Each player's costs are scaled to run from 0 to 1.
pub(crate) struct SelfPlay {
    game: Doubles,
    pub learners: Vec<Learner>,
    /// Σ_t σ^t, where σ^t is the product of the strategies in round t.
    pub play: Vec<f64>,
    strategies: Vec<Vec<f64>>,
    costs: Vec<f64>,
    scratch: Vec<f64>,
}

impl SelfPlay {
    pub fn new(game: &Game, algorithm: Algorithm, horizon: u64, rate: Option<f64>) -> Result<Self> {
        let shape = game.shape();
        let learner = |&actions: &usize| Learner::new(algorithm, actions, horizon, rate);
        let learners = shape.counts().iter().map(learner).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            game: Doubles::new(shape, |player| unit_costs(game, player)),
            strategies: learners.iter().map(|learner| learner.strategy().clone()).collect(),
            learners,
            play: vec![0.0; shape.profiles()],
            costs: Vec::new(),
            scratch: Vec::new(),
        })
    }

    pub fn round(&mut self) {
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
            .for_each(|(played, learner)| played.clone_from(learner.strategy()));
    }
}
