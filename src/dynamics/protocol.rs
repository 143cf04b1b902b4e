//! A learning rule in full: a schedule, a choice, and each player's β.

use std::sync::Arc;

use super::agents::Agents;
use super::any_choice::AnyChoice;
use super::choice::Choice;
use super::count_chain::{Clock, CountChain};
use super::count_game::CountGame;
use super::game_chain::GameChain;
use super::guarantees::Guarantees;
use super::play::Walk;
use super::ranked_moves::ranked_moves;
use super::revisers::Revisers;
use super::sampler::Sampler;
use super::schedule::{BETA_FACTORS, Schedule, require_one_each};
use super::trial::Trial;
use crate::chain::{Chain, Sparse};
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Playable, PopulationGame, SymmetricGame};
use crate::number::{Exact, Leading};

/// A [`Choice`], such as a [`Rule`](super::Rule) at its parameters, under a [`Schedule`].
///
/// ```
/// use logitchain::dynamics::{Protocol, Schedule};
/// use logitchain::{Game, LogLinear};
///
/// let game = Game::read("fixtures/planted-4x4.json")?;
/// let chain = Protocol::new(LogLinear::new(5)?).with_schedule(Schedule::RoundRobin).chain(&game)?;
/// assert!(chain.facts().gibbs.is_some() && !chain.facts().reversible);
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Protocol {
    choice: AnyChoice,
    schedule: Schedule,
    beta_factors: Option<Arc<[Exact]>>,
    trial: Trial,
    /// When players revise on count vectors, if the choice treats them all alike.
    clock: Option<Clock>,
    /// Whether each choice is checked to be a probability law before a chain is made.
    is_checked: bool,
}

impl Protocol {
    /// Any choice, with one reviser who is drawn uniformly. It is studied on profiles.
    pub fn new(choice: impl Choice) -> Self {
        let (schedule, beta_factors, trial) = Default::default();
        Self { choice: AnyChoice::new(choice), schedule, beta_factors, trial, clock: None, is_checked: true }
    }

    /// The same for a choice that sees the game as it is, and so treats all players alike, as an
    /// [`Anonymous`](super::Anonymous) rule does. On a symmetric game it is studied on count vectors where they suffice.
    pub fn anonymous(choice: impl Choice) -> Self {
        Self::clocked(choice, Clock::Steps)
    }

    pub(super) fn clocked(choice: impl Choice, clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::new(choice) }
    }

    /// The same under another `schedule`.
    #[must_use]
    pub fn with_schedule(self, schedule: Schedule) -> Self {
        Self { schedule, ..self }
    }

    /// The same with β multiplied by one of `factors` for each player.
    #[must_use]
    pub fn with_beta_factors(self, factors: impl Into<Arc<[Exact]>>) -> Self {
        Self { beta_factors: Some(factors.into()), ..self }
    }

    /// The same with another way to draw the trial action, if the choice has one.
    #[must_use]
    pub fn with_trial(self, trial: Trial) -> Self {
        Self { trial, ..self }
    }

    /// The same for a choice that is known to give laws.
    pub(super) fn trusted(self) -> Self {
        Self { is_checked: false, ..self }
    }

    /// The chain on the profiles of `game`. A choice that is somewhere no probability law is refused.
    pub fn chain(&self, game: &Game) -> Result<Chain> {
        let revisers = self.revisers(game)?;
        self.is_checked.then(|| revisers.require_laws()).transpose()?;
        Ok(Chain::new(GameChain::new(revisers, &self.schedule)?))
    }

    /// The chain on the count vectors of a population. A protocol that tells its agents apart is refused.
    pub fn population_chain(&self, game: &PopulationGame) -> Result<Chain> {
        let clock = self.count_clock().map_err(|cause| {
            let help = "for a small population, `convert` to .nfg gives the game on profiles";
            Error::Input(format!("the agents of a population are all alike, but {cause}\nhelp: {help}"))
        })?;
        self.require_fit(game.size())?;
        self.on_counts(CountGame::of_population(game)?, clock)
    }

    /// The chain on the count vectors of `game`, if the protocol keeps its symmetry.
    pub(crate) fn count_chain(&self, game: &SymmetricGame) -> Result<Option<Chain>> {
        self.require_fit(game.counts().players())?;
        let clock = self.count_clock().ok().filter(|_| self.reads_only_gains());
        clock.map(|clock| self.on_counts(CountGame::Symmetric(game.clone()), clock)).transpose()
    }

    /// Whether several players can move in one step.
    pub(crate) fn moves_several(&self) -> bool {
        !matches!(self.schedule, Schedule::One | Schedule::Weighted(_))
    }

    /// Far fewer moves that have the resistances of the chain on `game`, if the choice is binary or Metropolis and there are such.
    pub(crate) fn ranked_moves(&self, game: &Game) -> Result<Option<Sparse<Leading>>> {
        let (Guarantees { tries_one_action, gibbs, .. }, shape) = (self.guarantees(), game.shape());
        let is_ranked = tries_one_action && gibbs && !self.is_checked && game.moves().is_none();
        let saves = !self.moves_several() && shape.counts().iter().any(|&actions| actions > 3);
        (is_ranked && saves).then(|| ranked_moves(&*self.revisers(game)?)).transpose()
    }

    /// Whether a potential may stand for the utilities.
    pub(crate) fn reads_only_gains(&self) -> bool {
        !self.choice.sees_levels()
    }

    /// When players revise on count vectors, or what tells them apart.
    fn count_clock(&self) -> std::result::Result<Clock, String> {
        let clock = self.clock.clone().ok_or("the rule may give each of them payoffs of her own")?;
        match self.schedule.update_probability() {
            _ if !self.has_one_beta() => Err("each one's β has a factor".into()),
            Some(probability) => Ok(Clock::AtOnce(probability)),
            None if self.schedule.is_uniform() => Ok(clock),
            None => Err(self.schedule.to_string()),
        }
    }

    fn on_counts(&self, game: CountGame, clock: Clock) -> Result<Chain> {
        let agents = Agents::new(game, self.choice.clone(), self.trial)?;
        self.is_checked.then(|| agents.require_laws()).transpose()?;
        Ok(Chain::new(CountChain::new(agents, clock)))
    }

    /// Runs on a `game` that is not tabulated.
    pub(crate) fn walk<'a>(&self, game: &'a dyn Playable) -> Result<Walk<'a>> {
        self.require_fit(game.counts().len())?;
        if self.clock.is_none() {
            return Err(Error::Limit("the rule needs tables, and the game has too many profiles for them".into()));
        }
        Ok(Walk::new(game, self.choice.clone(), &self.schedule, self.beta_factors.clone(), self.trial))
    }

    pub(crate) fn sampler(&self, game: &Game) -> Result<Sampler> {
        Ok(Sampler::new(&self.revisers(game)?, &self.schedule))
    }

    /// What the choice guarantees under one uniform reviser. The chain's own `Facts` say what is left of it.
    pub(crate) fn guarantees(&self) -> Guarantees {
        self.choice.guarantees()
    }

    /// How it departs from one uniformly drawn reviser, one β and free moves, if it does.
    pub(crate) fn departure(&self, moves: Option<&Moves>) -> Option<String> {
        if !self.schedule.is_uniform() {
            Some(self.schedule.to_string())
        } else if !self.has_one_beta() {
            Some("each player's β has a factor".into())
        } else {
            moves.map(|_| "the moves are constrained".into())
        }
    }

    /// Whether the law is ∝ e^{βΦ} at every β, if the game has a potential. Only an anonymous choice is known to see Φ as it is.
    pub(crate) fn has_gibbs_law(&self, moves: Option<&Moves>) -> bool {
        let is_sequential = self.schedule.update_probability().is_none();
        self.guarantees().gibbs && self.clock.is_some() && is_sequential && self.has_one_beta() && self.is_even(moves)
    }

    /// Whether the law is uniform where all actions are equally good, as at β = 0.
    pub(crate) fn is_unbiased(&self, moves: Option<&Moves>) -> bool {
        self.guarantees().unbiased && self.is_even(moves)
    }

    fn has_one_beta(&self) -> bool {
        self.beta_factors.iter().flat_map(|factors| factors.iter()).all(|factor| *factor == Exact::ONE)
    }

    /// Whether the constraints on `moves`, if any, favour no action and cut none off.
    fn is_even(&self, moves: Option<&Moves>) -> bool {
        let is_symmetric = self.guarantees().tries_one_action && self.trial == Trial::Symmetric;
        moves.is_none_or(|moves| is_symmetric && moves.is_connected())
    }

    fn require_fit(&self, players: usize) -> Result<()> {
        self.schedule.require_fit(players)?;
        self.beta_factors.iter().try_for_each(|factors| require_one_each(&BETA_FACTORS, factors, players))
    }

    fn revisers(&self, game: &Game) -> Result<Arc<Revisers>> {
        self.require_fit(game.shape().players())?;
        Revisers::new(game, self.choice.clone(), self.beta_factors.as_deref(), self.trial).map(Arc::new)
    }
}
