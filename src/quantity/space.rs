//! A rule's chain on one set of states: profiles, count vectors, or those of a matrix.

use super::input::{Input, StartAt, place};
use super::lumping::{start_on, uniform_start};
use super::parameters::Parameters;
use super::states::{States, find_action, symmetric_profile};
use super::subject::Subject;
use crate::chain::{Chain, Goal, Objective, Start};
use crate::dynamics::{CountGame, Evolution};
use crate::error::{Error, Result};
use crate::game::{PopulationGame, Potential};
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
        let (None, Some(game)) = (parameters.evolution()?, input.symmetric()) else { return Ok(None) };
        let is_table = matches!(input.subject, Subject::Game(_));
        // The closed classes of count vectors are not those of profiles.
        let keeps_classes = |chain: &Chain| !is_table || chain.facts().ergodic;
        let Some(chain) = parameters.protocol()?.count_chain(game)?.filter(keeps_classes) else { return Ok(None) };
        log::info!("{}: the game is symmetric, with {} count vectors", parameters.rule, chain.states());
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
        let states = States::Counts(CountGame::Symmetric(game.clone()));
        Ok(Some(Self::new(chain.with_goal(goal), states, Ok(game.potential()), start, targets)))
    }

    /// The chain on the count vectors of a population, or under alpha-rank on its actions.
    pub(super) fn of_population(
        input: &Input,
        game: &PopulationGame,
        parameters: &Parameters,
        goal: Goal,
    ) -> Result<Self> {
        let (states, potential, start) = match parameters.evolution()? {
            Some(Evolution::AlphaRank(_)) => {
                (States::actions_of(game), Err(no_potential_on_actions()), on_actions(game, &input.start_at))
            }
            _ => (States::Counts(CountGame::of_population(game)?), input.subject.potential(), input.start_at.clone()),
        };
        let find = |text: &str| find_in_population(game, &states, text).map(|state| vec![state]);
        let (start, targets) = place(&states, find, &start, &input.target_names)?;
        let chain = parameters.chain(&input.subject, &states)?.with_goal(goal);
        Ok(Self::new(chain, states, potential, start, targets))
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
        let chain = parameters.chain(subject, &states)?.with_goal(goal);
        Ok(Self::new(chain, states, game.potential().map_err(Error::from), start, targets))
    }

    fn new(chain: Chain, states: States, potential: Result<&Potential>, start: Start, targets: Vec<usize>) -> Self {
        let objective = potential.map(|potential| Objective::new(potential.values().clone()));
        Self { chain, states, start, objective, targets }
    }
}

/// The one of `states`, which are the count vectors of `game` or its actions, that `text` names.
pub(super) fn find_in_population(game: &PopulationGame, states: &States, text: &str) -> Result<usize> {
    if let States::Counts(_) = states { states.find(text) } else { find_action(game, text) }
}

/// A law that names actions is read as one on the count vectors at which all play one action. This takes it back.
fn on_actions(game: &PopulationGame, start: &StartAt) -> StartAt {
    let StartAt::Law(law) = start else { return start.clone() };
    let Some(counts) = game.counts().ok().filter(|counts| counts.states() == law.len()) else { return start.clone() };
    let (uniform, mixed): (Vec<usize>, Vec<usize>) =
        (0..law.len()).partition(|&state| counts.vector(state).contains(&game.size()));
    match mixed.iter().all(|&state| law[state].is_zero()) {
        true => StartAt::Law(uniform.iter().map(|&state| law[state].clone()).collect()),
        false => start.clone(),
    }
}

pub(super) fn no_potential_on_actions() -> Error {
    Error::Undefined("the actions of one population have no potential".into())
}
