//! A rule's chain on one set of states: profiles, count vectors, or those of a matrix.

use super::input::{Input, StartAt};
use super::lumping::{start_on, uniform_start};
use super::parameters::Parameters;
use super::states::{States, symmetric_profile};
use super::subject::Subject;
use crate::chain::{Chain, Goal, Objective, Start};
use crate::error::{Error, Result};
use crate::game::Potential;
use crate::spelling::option;

/// A chain, with its labels, start, objective and targets over its own states.
#[derive(Clone)]
pub struct StateSpace {
    /// The chain.
    pub chain: Chain,
    /// The labels of its states.
    pub states: States,
    /// The law at time 0.
    pub start: Start,
    objective: Result<Objective>,
    targets: Vec<usize>,
}

impl StateSpace {
    /// Φ on the chain's states, or why there is none.
    pub fn objective(&self) -> Result<&Objective> {
        self.objective.as_ref().map_err(Error::clone)
    }

    /// The states that a hitting time is measured to: those that were named, or else the maximisers of Φ.
    pub fn targets(&self) -> Result<Vec<usize>> {
        if !self.targets.is_empty() {
            return Ok(self.targets.clone());
        }
        let unnamed = |reason| Error::Undefined(format!("{reason}; name a state with {}", option("target")));
        Ok(self.objective().map_err(unnamed)?.maximisers())
    }

    /// The chain on count vectors, if the game is symmetric and the rule keeps it so.
    pub(super) fn on_counts(input: &Input, parameters: &Parameters, goal: Goal) -> Result<Option<Self>> {
        let Some(game) = input.symmetric() else { return Ok(None) };
        let Some(chain) = parameters.protocol()?.count_chain(game)? else { return Ok(None) };
        log::info!("{}: the game is symmetric, with {} count vectors", parameters.rule, chain.states());
        let is_table = matches!(input.subject, Subject::Game(_));
        let start = match &input.start {
            Start::Uniform if parameters.rule.is_continuous() => Start::Uniform,
            Start::Uniform => uniform_start(game.counts()),
            start if is_table => input.orbits()?.gather_start(start),
            start => start.clone(),
        };
        let targets = match &input.targets[..] {
            targets @ [_, ..] if is_table => input.orbits()?.gather_set(targets),
            targets => targets.to_vec(),
        };
        Ok(Some(Self::new(chain.with_goal(goal), States::Counts(game.clone()), Ok(game.potential()), start, targets)))
    }

    /// The chain on profiles, or the matrix as given.
    pub(super) fn unlumped(input: &Input, parameters: &Parameters, goal: Goal) -> Result<Self> {
        let (subject, mut start, mut targets) = (&input.subject, input.start.clone(), input.targets.clone());
        if let Subject::Matrix(matrix) = subject {
            return Ok(Self::new(
                matrix.chain().with_goal(goal),
                subject.states(),
                subject.potential(),
                start,
                targets,
            ));
        }
        let game = input.tables()?;
        let states = States::Profiles(game.clone());
        if let Subject::Symmetric(compact) = subject {
            targets.clear();
            for text in &input.target_names {
                match symmetric_profile(compact, text) {
                    Ok(actions) => targets.push(game.shape().profile(&actions)),
                    Err(_) => targets.extend(input.orbits()?.spread_set(&subject.find(text)?)),
                }
            }
            start = match (input.start_profile(compact), &input.start_at) {
                (Some(actions), _) => Start::State(game.shape().profile(&actions)),
                (None, StartAt::Profiles(profiles)) => start_on(&states, profiles)?,
                (None, _) => input.orbits()?.spread_start(&start),
            };
        }
        let chain = parameters.protocol()?.chain(game)?.with_goal(goal);
        Ok(Self::new(chain, states, game.potential().map_err(Error::from), start, targets))
    }

    fn new(chain: Chain, states: States, potential: Result<&Potential>, start: Start, targets: Vec<usize>) -> Self {
        let objective = potential.map(|potential| Objective::new(potential.values().clone()));
        Self { chain, states, start, objective, targets }
    }
}
