//! The adversaries that show what no learner can achieve.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::number::position_of_largest;

/// A way to choose each round's costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adversary {
    /// Cost 1 for the learner's likeliest action, 0 for the others. A deterministic learner then pays
    /// T where some action pays at most T/n, and any learner pays T/n where switching would pay nothing.
    Punishing,
    /// The actions go in pairs, and a fair coin gives each pair the costs (1, 0) or (0, 1). Any learner
    /// expects to pay T/2, and the best action pays Θ(√(T ln n)) less.
    Random,
}

impl Adversary {
    /// Sets the `costs` of a round in which the learner plays `strategy`.
    pub(crate) fn choose(self, strategy: &[f64], random: &mut ChaCha8Rng, costs: &mut [f64]) {
        match self {
            Self::Punishing => {
                costs.fill(0.0);
                costs[position_of_largest(strategy)] = 1.0;
            }
            Self::Random => {
                for pair in costs.chunks_mut(2) {
                    let heads: bool = random.random();
                    pair.iter_mut().zip([heads, !heads]).for_each(|(cost, charged)| *cost = f64::from(charged));
                }
            }
        }
    }
}
