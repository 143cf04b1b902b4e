//! One learner.

use crate::chain::small_stationary;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Real, Scalar, Wide, sum};

/// In play no weight is less than e^this of the largest: far below rounding, and clear of underflow.
/// The weights themselves are kept as logarithms, so an action can always come back.
const LEAST_EXPONENT: f64 = -200.0;

/// How a learner updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Play in proportion to w(a), then w(a) ← w(a)·(1 − ε)^c(a).
    Mwu,
    /// One copy of that for each action j, charged p(j)·c. Their strategies are the rows of a
    /// transition matrix, and the learner plays its stationary law p.
    SwapRegret,
}

/// A learner with n actions.
#[derive(Clone, Debug)]
pub struct Learner {
    algorithm: Algorithm,
    rate: f64,
    rounds: u64,
    strategy: Vec<f64>,
    /// For each copy of the update, what it would have saved so far by playing each action instead.
    /// Less a constant, that is ln w(a)/−ln(1 − ε).
    savings: Vec<f64>,
    moves: Vec<f64>,
}

impl Learner {
    /// A learner who expects to play `horizon` rounds. Without a `rate`, ε is the one that minimises
    /// [`Self::bound`] by then, √(ln n/T) or for swap regret √(n ln n/T), but at most ½.
    pub fn new(algorithm: Algorithm, actions: usize, horizon: u64, rate: Option<f64>) -> Result<Self> {
        if actions == 0 || horizon == 0 {
            return Err(Error::Input("a learner needs at least one action and one round".into()));
        }
        if let Some(rate) = rate.filter(|rate| !(rate.is_normal() && (0.0..=0.5).contains(rate))) {
            return Err(Error::Input(format!("the learning rate is {rate}, but must be above 0 and at most 0.5")));
        }
        let copies = if algorithm == Algorithm::Mwu { 1 } else { actions };
        limits::require_memory("the learner", 48.0 * copies as f64 * actions as f64)?;
        let rate = rate.unwrap_or((copies as f64 * (actions as f64).ln() / horizon as f64).sqrt().min(0.5));
        let (strategy, savings) = (vec![1.0 / actions as f64; actions], vec![0.0; copies * actions]);
        Ok(Self { algorithm, rate, rounds: 0, strategy, moves: savings.clone(), savings })
    }

    /// ε.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// What she plays this round.
    pub fn strategy(&self) -> &[f64] {
        &self.strategy
    }

    /// The same, with each probability right however small it is.
    pub fn full_strategy(&self) -> Vec<Real> {
        let (mut moves, mut strategy) = (vec![Wide::zero(); self.moves.len()], vec![Wide::zero(); self.strategy.len()]);
        choose(&self.savings, self.rate, f64::NEG_INFINITY, &mut moves, &mut strategy);
        strategy.into_iter().map(Real::from).collect()
    }

    /// Ends the round, in which each action had one of `costs`. Returns her expected cost.
    ///
    /// # Panics
    ///
    /// Unless there is one cost for each action.
    pub fn observe(&mut self, costs: &[f64]) -> f64 {
        assert_eq!(costs.len(), self.strategy.len(), "a learner needs one cost for each action");
        let paid: f64 = self.strategy.iter().zip(costs).map(|(chance, cost)| chance * cost).sum();
        for (copy, savings) in self.savings.chunks_exact_mut(costs.len()).enumerate() {
            let (share, own) =
                if self.algorithm == Algorithm::Mwu { (1.0, paid) } else { (self.strategy[copy], costs[copy]) };
            savings.iter_mut().zip(costs).for_each(|(saving, cost)| *saving += share * (own - cost));
        }
        self.rounds += 1;
        choose(&self.savings, self.rate, LEAST_EXPONENT, &mut self.moves, &mut self.strategy);
        paid
    }

    /// Her regret per round so far: against the best fixed action, or for swap regret the best map of actions.
    pub fn regret(&self) -> f64 {
        self.savings.chunks_exact(self.strategy.len()).map(highest).sum::<f64>() / self.rounds.max(1) as f64
    }

    /// The bound ε + k ln n/(εt) on [`Self::regret`] after t rounds, with k copies of the update. At the
    /// horizon and the default ε it is 2√(k ln n/T).
    pub fn bound(&self) -> f64 {
        let actions = self.strategy.len() as f64;
        let entropy = self.savings.len() as f64 / actions * actions.ln();
        if entropy == 0.0 { 0.0 } else { self.rate + entropy / (self.rate * self.rounds.max(1) as f64) }
    }

    /// The work of one round, in multiply-adds.
    pub(crate) fn work(&self) -> f64 {
        self.savings.len() as f64 * (20.0 + (self.savings.len() / self.strategy.len()) as f64 / 3.0)
    }
}

fn highest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

fn choose<S: Scalar>(savings: &[f64], rate: f64, least_exponent: f64, moves: &mut [S], strategy: &mut [S]) {
    let steepness = -(-rate).ln_1p();
    for (savings, row) in savings.chunks_exact(strategy.len()).zip(moves.chunks_exact_mut(strategy.len())) {
        let best = highest(savings);
        let weight = |saving: &f64| S::from_f64((steepness * (saving - best)).max(least_exponent)).exp();
        row.iter_mut().zip(savings).for_each(|(chance, saving)| *chance = weight(saving));
        let scale = S::one() / sum(row.iter().cloned());
        row.iter_mut().for_each(|chance| *chance = chance.clone() * &scale);
    }
    if moves.len() == strategy.len() { strategy.clone_from_slice(moves) } else { small_stationary(moves, strategy) }
}

/// Learners at play, one round at a time.
pub(crate) trait Rounds {
    fn round(&mut self);
    fn learners(&self) -> &[Learner];
}
