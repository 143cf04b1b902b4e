//! The chain that a schedule and a choice make on the profiles of a game.

use std::sync::Arc;

use super::choice::Choice;
use super::known_law::KnownLaw;
use super::many_revisers::ManyRevisers;
use super::one_reviser::OneReviser;
use super::revisers::Revisers;
use super::schedule::Schedule;
use super::stages::Staging;
use crate::chain::{Facts, Source, Sparse, Stages};
use crate::error::Result;
use crate::game::Moves;
use crate::number::Scalar;

/// The roundings of each further chance in a product: a ratio of weights, a mixture, and the product itself.
const OF_A_FACTOR: usize = 8;

pub(super) struct GameChain {
    revisers: Arc<Revisers>,
    step: Step,
    law: Option<KnownLaw>,
    facts: Facts,
}

enum Step {
    One(OneReviser),
    Many(ManyRevisers),
}

impl GameChain {
    pub fn new(revisers: Arc<Revisers>, schedule: &Schedule) -> Result<Self> {
        let (shape, guarantees) = (revisers.shape(), revisers.choice.guarantees());
        let step = match schedule.shares(shape.players()) {
            Some(shares) => Step::One(OneReviser { revisers: revisers.clone(), shares }),
            None => Step::Many(ManyRevisers { revisers: revisers.clone(), at_once: schedule.update_probability() }),
        };
        let (moves, inner_states, factors) = match &step {
            Step::One(step) => (step.count_moves(), step.count_lines(), 1),
            Step::Many(step) => {
                (step.count_moves()?, step.count_lines(), shape.counts().iter().filter(|&&count| count > 1).count())
            }
        };
        let law = KnownLaw::of(&revisers, schedule);
        let facts = Facts {
            states: shape.profiles(),
            moves,
            inner_states,
            extra_roundings: factors.saturating_sub(1) * OF_A_FACTOR + factors * revisers.choice.extra_roundings(),
            // Staying has a chance too, so any one player can move alone, and the period is 1.
            ergodic: guarantees.explores && revisers.moves.as_ref().is_none_or(Moves::is_connected),
            // A round keeps the law that each of its turns keeps, but its reversal takes the turns backwards.
            reversible: law.is_some() && *schedule != Schedule::RoundRobin,
            positive_spectrum: law.is_some() && guarantees.positive_spectrum && matches!(step, Step::One(_)),
            gibbs: law.as_ref().and_then(KnownLaw::gibbs),
            ..Facts::default()
        };
        Ok(Self { revisers, step, law, facts })
    }
}

impl Source for GameChain {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        match &self.step {
            Step::One(step) => step.moves(bits),
            Step::Many(step) => step.moves(self.facts.moves, bits),
        }
    }

    fn factors<S: Scalar>(&self, bits: usize) -> Result<Option<[Sparse<S>; 2]>> {
        let factors = |lines| match &self.step {
            Step::One(step) => step.factors(lines, bits),
            Step::Many(step) => step.factors(lines, bits),
        };
        self.facts.inner_states.map(factors).transpose()
    }

    fn stages<S: Scalar>(&self, most_entries: f64, bits: usize) -> Result<Option<Stages<S>>> {
        let Step::Many(step) = &self.step else { return Ok(None) };
        let staging = Staging::new(step);
        (staging.entries() <= most_entries).then(|| staging.stages(bits)).transpose()
    }

    fn weights<S: Scalar>(&self, bits: usize) -> Option<Vec<S>> {
        self.law.as_ref().map(|law| law.weights(&self.revisers, bits))
    }
}
