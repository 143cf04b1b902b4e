//! What one rule makes of a subject: its own chain, and a lumped one where symmetry allows.

use std::sync::{Arc, OnceLock};

use super::lumping::{Orbits, fill_orbits, start_on, uniform_start};
use super::states::symmetric_profile;
use super::{Instance, Parameters, RuleName, Setup, StartAt, States, Subject};
use crate::chain::{Chain, Law, Method, Objective, Start};
use crate::error::{Error, Result};
use crate::game::{Potential, SymmetricGame};
use crate::limits;
use crate::spelling::option_with;

/// What one rule makes of a subject. Clones share their chains.
#[derive(Clone)]
pub struct Model {
    setup: Setup,
    parameters: Parameters,
    full: Arc<OnceLock<Result<Instance>>>,
    lumped: Option<Instance>,
    orbits: Arc<OnceLock<Result<Orbits>>>,
}

impl Model {
    pub(super) fn new(setup: &Setup, rule: RuleName) -> Result<Self> {
        let parameters = Parameters::new(setup, rule)?;
        let mut model =
            Self { setup: setup.clone(), parameters, full: Arc::default(), lumped: None, orbits: Arc::default() };
        if rule == RuleName::Modified {
            let instance = model.on_counts()?.ok_or_else(|| {
                Error::Input(
                    "the rule modified needs a symmetric game: one whose potential no exchange of players changes"
                        .into(),
                )
            })?;
            model.full = Arc::new(OnceLock::from(Ok(instance)));
        } else if setup.settings().options.method == Method::Auto {
            model.lumped = model.on_counts()?;
        }
        Ok(model)
    }

    /// The rule and its parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The rule's own chain: on profiles, on count vectors for `modified`, or the matrix as given.
    /// It is refused for a symmetric game with too many profiles.
    pub fn full(&self) -> Result<&Instance> {
        self.full.get_or_init(|| self.unlumped()).as_ref().map_err(Error::clone)
    }

    /// The chain on count vectors, if the game is symmetric, the rule keeps it so, and shortcuts are
    /// allowed. Whatever depends on Φ alone is the same there as on profiles, from any start.
    pub fn lumped(&self) -> Option<&Instance> {
        self.lumped.as_ref()
    }

    /// The lumped chain if there is one, and else the full one.
    pub fn smallest(&self) -> Result<&Instance> {
        self.lumped().map_or_else(|| self.full(), Ok)
    }

    /// The states over which laws are reported: those of the subject, or the count vectors of `modified`.
    pub fn states(&self) -> States {
        self.own_counts().map_or_else(|| self.setup.subject().states(), |game| States::Counts(game.clone()))
    }

    /// Φ on [those states](Self::states).
    pub fn potential(&self) -> Result<&Potential> {
        self.own_counts().map_or_else(|| self.setup.subject().potential(), |game| Ok(game.potential()))
    }

    /// The stationary law over [those states](Self::states).
    pub fn stationary(&self) -> Result<Law> {
        let instance = self.smallest()?;
        self.reported(instance, instance.chain.stationary()?)
    }

    /// The same model for a rule that nobody named, which gets no large tables of noise.
    pub(super) fn unasked(mut self) -> Self {
        if self.parameters.rule != RuleName::Noisy {
            return self;
        }
        let entries = self.setup.tables().map_or(0, |game| game.shape().players() * game.shape().profiles());
        if entries > limits::UNASKED_NOISE {
            let limit = limits::UNASKED_NOISE;
            let reason = format!(
                "noise on {entries} payoffs is past the limit of {limit}\nhelp: {} lifts it",
                option_with("rule", self.parameters.rule)
            );
            self.full = Arc::new(OnceLock::from(Err(Error::Limit(reason))));
        }
        self
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// A `law` of `instance`, over the reported states. A lumped one must be even within each orbit.
    pub(super) fn reported(&self, instance: &Instance, law: Law) -> Result<Law> {
        let precision = instance.chain.options().precision;
        Ok(match (&instance.states, self.states()) {
            (States::Counts(_), States::Profiles(_)) => self.orbits()?.spread_law(&law, precision),
            (States::Profiles(_), States::Counts(_)) => self.orbits()?.gather_law(&law, precision),
            _ => law,
        })
    }

    /// Whether the start is even within each orbit, so that lumping keeps the whole law at every time.
    pub(super) fn has_symmetric_start(&self) -> Result<bool> {
        Ok(match (self.setup.subject(), &self.setup.settings().start) {
            (Subject::Symmetric(game), StartAt::Profiles(profiles)) => fill_orbits(game.counts(), profiles),
            (Subject::Symmetric(game), _) => is_whole_orbit(self.start_profile(game)),
            _ => self.orbits()?.is_even(self.setup.start()),
        })
    }

    /// Whether the targets are whole orbits, so that lumping keeps the time to reach them.
    pub(super) fn has_symmetric_targets(&self) -> Result<bool> {
        let targets = self.setup.targets();
        if let Subject::Symmetric(game) = self.setup.subject() {
            return Ok(self
                .setup
                .settings()
                .targets
                .iter()
                .all(|text| is_whole_orbit(symmetric_profile(game, text).ok())));
        }
        if targets.is_empty() {
            return Ok(true);
        }
        Ok(self.orbits()?.spread_set(&self.orbits()?.gather_set(targets)) == targets)
    }

    fn own_counts(&self) -> Option<&SymmetricGame> {
        (self.parameters.rule == RuleName::Modified).then(|| self.setup.symmetric()).flatten()
    }

    fn orbits(&self) -> Result<&Orbits> {
        let list = || {
            let game = self.setup.symmetric().ok_or_else(|| Error::Undefined("the game is not symmetric".into()))?;
            Ok(Orbits::new(game.counts(), self.setup.tables()?.shape()))
        };
        self.orbits.get_or_init(list).as_ref().map_err(Error::clone)
    }

    /// The start of a compact game, if it was written as a profile and not as counts.
    fn start_profile(&self, game: &SymmetricGame) -> Option<Vec<usize>> {
        let StartAt::State(text) = &self.setup.settings().start else { return None };
        symmetric_profile(game, text).ok()
    }

    fn on_counts(&self) -> Result<Option<Instance>> {
        let Some(game) = self.setup.symmetric() else { return Ok(None) };
        let Some(chain) = self.parameters.count_chain(&self.setup, game)? else { return Ok(None) };
        log::info!("{}: the game is symmetric, with {} count vectors", self.parameters.rule, chain.states());
        let is_table = matches!(self.setup.subject(), Subject::Game(_));
        let start = match self.setup.start() {
            Start::Uniform if self.parameters.rule == RuleName::Modified => Start::Uniform,
            Start::Uniform => uniform_start(game.counts()),
            start if is_table => self.orbits()?.gather_start(start),
            start => start.clone(),
        };
        let targets = match self.setup.targets() {
            targets @ [_, ..] if is_table => self.orbits()?.gather_set(targets),
            targets => targets.to_vec(),
        };
        Ok(Some(self.instance(&chain, States::Counts(game.clone()), Ok(game.potential()), start, targets)))
    }

    fn unlumped(&self) -> Result<Instance> {
        let (mut start, mut targets) = (self.setup.start().clone(), self.setup.targets().to_vec());
        if let Subject::Matrix(matrix) = self.setup.subject() {
            return Ok(self.instance(&matrix.chain(), self.states(), self.potential(), start, targets));
        }
        let game = self.setup.tables()?;
        if let Subject::Symmetric(compact) = self.setup.subject() {
            targets.clear();
            for text in &self.setup.settings().targets {
                match symmetric_profile(compact, text) {
                    Ok(actions) => targets.push(game.shape().profile(&actions)),
                    Err(_) => targets.extend(self.orbits()?.spread_set(&self.setup.subject().find(text)?)),
                }
            }
            start = match (self.start_profile(compact), &self.setup.settings().start) {
                (Some(actions), _) => Start::State(game.shape().profile(&actions)),
                (None, StartAt::Profiles(profiles)) => start_on(&States::Profiles(game.clone()), profiles)?,
                (None, _) => self.orbits()?.spread_start(&start),
            };
        }
        let chain = self.parameters.rule(&self.setup, game)?.chain(game)?;
        Ok(self.instance(&chain, States::Profiles(game.clone()), game.potential().map_err(Error::from), start, targets))
    }

    fn instance(
        &self,
        chain: &Chain,
        states: States,
        potential: Result<&Potential>,
        start: Start,
        targets: Vec<usize>,
    ) -> Instance {
        let objective = potential.map(|potential| Objective::new(potential.values().clone()));
        Instance { chain: chain.with_options(self.setup.settings().options), states, start, objective, targets }
    }
}

/// Whether a state of a compact game, written as counts or as this `profile`, is all of its orbit.
fn is_whole_orbit(profile: Option<Vec<usize>>) -> bool {
    profile.is_none_or(|actions| actions.iter().all(|&action| action == actions[0]))
}
