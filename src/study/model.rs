//! What one rule makes of a subject: its own chain, and a lumped one where symmetry allows.

use std::sync::{Arc, OnceLock};

use super::lumping::{Orbits, fill_orbits, start_on, uniform_start};
use super::states::symmetric_profile;
use super::{Instance, Parameters, StartAt, States, Study, Subject};
use crate::chain::{Chain, Law, Method, Objective, Start};
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::{Potential, SymmetricGame};
use crate::limits;
use crate::spelling::option_with;

/// What one rule makes of a subject. Clones share their chains.
#[derive(Clone)]
pub struct Model {
    study: Study,
    parameters: Parameters,
    full: Arc<OnceLock<Result<Instance>>>,
    lumped: Option<Instance>,
    orbits: Arc<OnceLock<Result<Orbits>>>,
}

impl Study {
    /// What `rule` makes of the subject. Nothing is computed yet.
    pub fn model(&self, rule: &'static RuleSpec) -> Result<Model> {
        Model::new(self, rule).map(|model| if self.is_unasked { model.unasked() } else { model })
    }

    /// The model of `rule`; by default of log-linear learning, or of the matrix.
    pub fn model_or_usual(&self, rule: Option<&'static RuleSpec>) -> Result<Model> {
        self.model(self.rules_or_log_linear(rule.as_slice())?[0])
    }
}

impl Model {
    fn new(study: &Study, rule: &'static RuleSpec) -> Result<Self> {
        let parameters = Parameters::new(study, rule)?;
        let mut model =
            Self { study: study.clone(), parameters, full: Arc::default(), lumped: None, orbits: Arc::default() };
        if rule.is_continuous() {
            let instance = model.on_counts()?.ok_or_else(|| {
                Error::Input(format!(
                    "the rule {rule} needs a symmetric game: one whose potential no exchange of players changes"
                ))
            })?;
            model.full = Arc::new(OnceLock::from(Ok(instance)));
        } else if study.settings().options.method == Method::Auto {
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
        self.own_counts().map_or_else(|| self.study.subject().states(), |game| States::Counts(game.clone()))
    }

    /// Φ on [those states](Self::states).
    pub fn potential(&self) -> Result<&Potential> {
        self.own_counts().map_or_else(|| self.study.subject().potential(), |game| Ok(game.potential()))
    }

    /// The stationary law over [those states](Self::states).
    pub fn stationary(&self) -> Result<Law> {
        let instance = self.smallest()?;
        self.reported(instance, instance.chain.stationary()?)
    }

    /// The same model for a rule that nobody named, which gets no large tables of noise.
    fn unasked(mut self) -> Self {
        if !self.parameters.rule.takes(&rules::NOISE) {
            return self;
        }
        let entries = self.study.tables().map_or(0, |game| game.shape().players() * game.shape().profiles());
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

    pub(super) fn study(&self) -> &Study {
        &self.study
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
        Ok(match (self.study.subject(), &self.study.settings().start) {
            (Subject::Symmetric(game), StartAt::Profiles(profiles)) => fill_orbits(game.counts(), profiles),
            (Subject::Symmetric(game), _) => is_whole_orbit(self.start_profile(game)),
            _ => self.orbits()?.is_even(self.study.start()),
        })
    }

    /// Whether the targets are whole orbits, so that lumping keeps the time to reach them.
    pub(super) fn has_symmetric_targets(&self) -> Result<bool> {
        let targets = self.study.targets();
        if let Subject::Symmetric(game) = self.study.subject() {
            return Ok(self
                .study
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
        self.parameters.rule.is_continuous().then(|| self.study.symmetric()).flatten()
    }

    fn orbits(&self) -> Result<&Orbits> {
        let list = || {
            let game = self.study.symmetric().ok_or_else(|| Error::Undefined("the game is not symmetric".into()))?;
            Ok(Orbits::new(game.counts(), self.study.tables()?.shape()))
        };
        self.orbits.get_or_init(list).as_ref().map_err(Error::clone)
    }

    /// The start of a compact game, if it was written as a profile and not as counts.
    fn start_profile(&self, game: &SymmetricGame) -> Option<Vec<usize>> {
        let StartAt::State(text) = &self.study.settings().start else { return None };
        symmetric_profile(game, text).ok()
    }

    fn on_counts(&self) -> Result<Option<Instance>> {
        let Some(game) = self.study.symmetric() else { return Ok(None) };
        let Some(chain) = self.parameters.protocol()?.count_chain(game)? else { return Ok(None) };
        log::info!("{}: the game is symmetric, with {} count vectors", self.parameters.rule, chain.states());
        let is_table = matches!(self.study.subject(), Subject::Game(_));
        let start = match self.study.start() {
            Start::Uniform if self.parameters.rule.is_continuous() => Start::Uniform,
            Start::Uniform => uniform_start(game.counts()),
            start if is_table => self.orbits()?.gather_start(start),
            start => start.clone(),
        };
        let targets = match self.study.targets() {
            targets @ [_, ..] if is_table => self.orbits()?.gather_set(targets),
            targets => targets.to_vec(),
        };
        Ok(Some(self.instance(&chain, States::Counts(game.clone()), Ok(game.potential()), start, targets)))
    }

    fn unlumped(&self) -> Result<Instance> {
        let (mut start, mut targets) = (self.study.start().clone(), self.study.targets().to_vec());
        if let Subject::Matrix(matrix) = self.study.subject() {
            return Ok(self.instance(&matrix.chain(), self.states(), self.potential(), start, targets));
        }
        let game = self.study.tables()?;
        if let Subject::Symmetric(compact) = self.study.subject() {
            targets.clear();
            for text in &self.study.settings().targets {
                match symmetric_profile(compact, text) {
                    Ok(actions) => targets.push(game.shape().profile(&actions)),
                    Err(_) => targets.extend(self.orbits()?.spread_set(&self.study.subject().find(text)?)),
                }
            }
            start = match (self.start_profile(compact), &self.study.settings().start) {
                (Some(actions), _) => Start::State(game.shape().profile(&actions)),
                (None, StartAt::Profiles(profiles)) => start_on(&States::Profiles(game.clone()), profiles)?,
                (None, _) => self.orbits()?.spread_start(&start),
            };
        }
        let chain = self.parameters.protocol()?.chain(game)?;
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
        Instance { chain: chain.with_options(self.study.settings().options), states, start, objective, targets }
    }
}

/// Whether a state of a compact game, written as counts or as this `profile`, is all of its orbit.
fn is_whole_orbit(profile: Option<Vec<usize>>) -> bool {
    profile.is_none_or(|actions| actions.iter().all(|&action| action == actions[0]))
}
