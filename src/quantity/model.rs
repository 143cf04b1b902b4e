//! What one rule makes of a subject: its own chain, a lumped one where symmetry allows, and what was measured on them.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;

use super::input::{Input, StartAt};
use super::parameters::Parameters;
use super::space::{StateSpace, find_in_population, no_potential_on_actions};
use super::states::States;
use super::subject::{Subject, no_game};
use super::threshold::Levels;
use crate::chain::{Answer, Chain, Goal, Law, Method};
use crate::dynamics::{Protocol, SCHEDULING, Sampler, rules};
use crate::error::{Error, Result};
use crate::game::{Moves, PopulationGame, Potential, SymmetricGame};
use crate::limits;
use crate::memo::{Memo, MemoMap};
use crate::number::{Exact, Precision, Real};
use crate::solve::plan::may_eliminate;
use crate::spelling::{option, option_with};

/// Claims on a symmetric game with more profiles are checked on its count vectors, which decide fewer of them.
const UNLUMPED_PROFILES: f64 = 16_384.0;
/// The products that a search over time takes, besides one for each octave of e^{β·range}.
const SEARCH_PRODUCTS: f64 = 100.0;

/// What one rule makes of a subject. Clones share their chains, and what has been measured.
#[derive(Clone)]
pub struct Model {
    shared: Arc<Shared>,
    goal: Goal,
    reach: Reach,
}

/// What stands for the full chain of a symmetric game.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Profiles,
    /// Nothing: the profiles are too many.
    Refused,
    /// The lumped chain, whose quantities are then only bounds.
    Counts,
}

/// The model that another is held against.
pub(crate) enum Reference {
    /// None: this is log-linear learning, or one of a pair.
    Nothing,
    /// Log-linear learning at the same β, which all the rules of a study share.
    LogLinear(Arc<Memo<Model>>),
    /// The second of two subjects that are compared.
    Second(Model),
}

struct Shared {
    input: Arc<Input>,
    parameters: Parameters,
    epsilon: Exact,
    asked: Goal,
    full: OnceLock<Result<StateSpace>>,
    lumped: Option<StateSpace>,
    reference: Reference,
    /// Whether nobody asked for its times, so that no search for one may take long.
    is_brief: AtomicBool,
    measured: MemoMap<Question, Result<Answer<Real>>>,
    kept: MemoMap<(TypeId, Goal, Reach), Arc<dyn Any + Send + Sync>>,
}

/// A quantity's name and arguments, and how it is to be measured.
type Question = (&'static str, Vec<Exact>, Goal, Reach);

impl Model {
    pub(crate) fn new(
        input: Arc<Input>,
        parameters: Parameters,
        epsilon: Exact,
        goal: Goal,
        reference: Reference,
    ) -> Result<Self> {
        let (rule, on_counts) = (parameters.rule, || StateSpace::on_counts(&input, &parameters, goal));
        let (full, lumped) = if let Subject::Population(game) = &input.subject {
            (OnceLock::from(Ok(StateSpace::of_population(&input, game, &parameters, goal)?)), None)
        } else if rule.is_continuous() {
            let needs = "needs a symmetric game: one whose potential no exchange of players changes";
            (OnceLock::from(Ok(on_counts()?.ok_or_else(|| Error::Input(format!("the rule {rule} {needs}")))?)), None)
        } else {
            // A fault of the rule is named at a profile, if the game was given with profiles.
            let at_a_profile = |error| match input.subject {
                Subject::Game(_) => StateSpace::unlumped(&input, &parameters, goal).err().unwrap_or(error),
                _ => error,
            };
            (OnceLock::new(), if goal.method == Method::Auto { on_counts().map_err(at_a_profile)? } else { None })
        };
        let (is_brief, measured, kept) = Default::default();
        let shared =
            Shared { input, parameters, epsilon, asked: goal, full, lumped, reference, is_brief, measured, kept };
        Ok(Self { shared: Arc::new(shared), goal, reach: Reach::Profiles })
    }

    /// The rule and its parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.shared.parameters
    }

    /// The rule's own chain: on profiles, on count vectors for a population and for `modified`, or the matrix as given.
    /// It is refused for a symmetric game with too many profiles.
    pub fn full(&self) -> Result<&StateSpace> {
        let Shared { input, parameters, asked, full, .. } = &*self.shared;
        match self.reach {
            Reach::Profiles => {
                full.get_or_init(|| StateSpace::unlumped(input, parameters, *asked)).as_ref().map_err(Error::clone)
            }
            Reach::Counts => self.smallest(),
            Reach::Refused => Err(Error::Limit(
                "the game has too many profiles, and the chain on how many players take each action does not decide this".into(),
            )),
        }
    }

    /// The chain on count vectors, if the game is symmetric, the rule keeps it so, and shortcuts are
    /// allowed. Whatever depends on Φ alone is the same there as on profiles, from any start.
    pub fn lumped(&self) -> Option<&StateSpace> {
        self.shared.lumped.as_ref()
    }

    /// The lumped chain if there is one, and else the full one.
    pub fn smallest(&self) -> Result<&StateSpace> {
        self.lumped().map_or_else(|| self.full(), Ok)
    }

    /// The smallest chain that keeps the time at which the targets are reached.
    pub(crate) fn reaching(&self) -> Result<&StateSpace> {
        match self.lumped() {
            Some(lumped) if self.input().has_symmetric_targets()? => Ok(lumped),
            _ => self.full(),
        }
    }

    /// The full chain, unless a large symmetric game is studied on its count vectors alone.
    pub(crate) fn largest(&self) -> Result<&StateSpace> {
        if self.is_on_counts() { self.smallest() } else { self.full() }
    }

    /// The states over which laws are reported: those of the subject, unless the rule has its own.
    pub fn states(&self) -> States {
        self.own_space().map_or_else(|| self.input().subject.states(), |space| space.states.clone())
    }

    /// Φ on [those states](Self::states).
    pub fn potential(&self) -> Result<&Potential> {
        match self.own_space().map(|space| &space.states) {
            Some(States::Counts(game)) => game.potential(),
            Some(_) => Err(no_potential_on_actions()),
            None => self.input().subject.potential(),
        }
    }

    /// The chain that the rule makes at other `parameters`, on the states of `space`.
    pub(crate) fn chain_at(&self, parameters: &Parameters, space: &StateSpace) -> Result<Chain> {
        Ok(parameters.chain(&self.input().subject, &space.states)?.with_goal(self.goal))
    }

    /// What draws its steps there. A protocol on profiles is played out, and any other chain is drawn from its rows.
    pub(crate) fn sampler_at(&self, parameters: &Parameters, space: &StateSpace) -> Result<Sampler> {
        match &space.states {
            States::Profiles(game) if parameters.evolution()?.is_none() => parameters.protocol()?.sampler(game),
            _ if parameters.rule.is_matrix() => Sampler::of_chain(&space.chain),
            _ => Sampler::of_chain(&self.chain_at(parameters, space)?),
        }
    }

    /// A bound on |∂ log P(a, b)/∂β| for the built-in rules. A chance is a ratio of sums of terms e^{β·payoff}. A step
    /// has at most one chance for each player, and a fixation probability has the payoffs of a whole population.
    pub(crate) fn sensitivity(&self) -> Result<Exact> {
        let Parameters { rule, values, .. } = self.parameters();
        let factor = values.list(&rules::BETA_FACTORS).and_then(|factors| factors.iter().max().cloned());
        let agents = match rule.takes(&rules::POPULATION) {
            true => values.number(&rules::POPULATION)?,
            false => self.action_counts()?.len().into(),
        };
        let range = self.input().subject.payoff_range()?
            + values.number(&rules::NOISE_BOUND).unwrap_or_default() * Exact::from(2);
        Ok(range * factor.unwrap_or(Exact::ONE) * agents * Exact::from(2))
    }

    /// A `law` of `space`, over the reported states. A lumped one must be even within each orbit.
    pub(crate) fn reported(&self, space: &StateSpace, law: Law) -> Result<Law> {
        Ok(match (&space.states, self.states()) {
            (States::Counts(_), States::Profiles(_)) => self.input().orbits()?.spread_law(&law, self.goal.precision),
            (States::Profiles(_), States::Counts(_)) => self.input().orbits()?.gather_law(&law, self.goal.precision),
            _ => law,
        })
    }

    /// Refuses large tables of noise, for a rule that nobody named.
    pub(crate) fn limit_noise(&self) {
        let (rule, limit) = (self.parameters().rule, limits::UNASKED_NOISE);
        let tables = rule.takes(&rules::NOISE).then(|| self.input().tables().ok()).flatten();
        let entries = tables.map_or(0, |game| game.shape().players() * game.shape().profiles());
        if entries > limit {
            let help = format!("{} lifts it", option_with("rule", rule));
            let reason = format!("noise on {entries} payoffs is past the limit of {limit}\nhelp: {help}");
            self.shared.full.get_or_init(|| Err(Error::Limit(reason)));
        }
    }

    /// Refuses long searches through time, for a report whose fields nobody named.
    pub(crate) fn limit_searches(&self) {
        self.shared.is_brief.store(true, Ordering::Relaxed);
    }

    pub(crate) fn input(&self) -> &Input {
        &self.shared.input
    }

    pub(crate) fn goal(&self) -> Goal {
        self.goal
    }

    /// The same model, measured for another goal. Digits past those that were asked for are under a budget.
    pub(crate) fn with_goal(&self, goal: Goal) -> Self {
        Self { goal, ..self.clone() }
    }

    /// Whether it is measured in more digits than were asked for.
    pub(crate) fn is_refined(&self) -> bool {
        self.goal.precision > self.shared.asked.precision
    }

    /// The same model, on count vectors alone if the game is symmetric and large. Two games that are compared stay
    /// on their profiles, since count vectors keep no norm.
    pub(crate) fn without_many_profiles(&self) -> Self {
        let is_large = |game: &SymmetricGame| {
            (game.counts().actions() as f64).powf(game.counts().players() as f64) > UNLUMPED_PROFILES
        };
        let refuses = self.lumped().is_some() && !self.is_paired() && self.input().symmetric().is_some_and(is_large);
        // The moves of single profiles are read off the lumped chain, which takes one mover at a time.
        let refuses = refuses && self.departure().is_ok_and(|departure| departure.is_none());
        Self { reach: if refuses && !self.is_on_counts() { Reach::Refused } else { self.reach }, ..self.clone() }
    }

    /// The same model with its lumped chain in place of the full one, if it has one.
    pub(crate) fn as_lumped(&self) -> Option<Self> {
        self.lumped().map(|_| Self { reach: Reach::Counts, ..self.clone() })
    }

    /// Whether [`Self::largest`] is a lumped chain.
    pub(crate) fn is_on_counts(&self) -> bool {
        self.reach != Reach::Profiles
    }

    /// Whether the [reference](Self::reference) is a second subject, and not log-linear learning.
    pub(crate) fn is_paired(&self) -> bool {
        matches!(self.shared.reference, Reference::Second(_))
    }

    /// The model to compare with: the second of a pair, or log-linear learning at the same β and schedule.
    pub(crate) fn reference(&self) -> Result<Self> {
        let Shared { input, parameters: Parameters { rule, beta, values }, epsilon, asked, reference, .. } =
            &*self.shared;
        let undefined = |reason: &str| Err(Error::Undefined(reason.into()));
        let other = match reference {
            Reference::Second(second) => second,
            _ if rule.is_matrix() => return undefined("needs a second chain, which `compare` takes"),
            _ if rule.is_continuous() => return undefined("the rule runs in continuous time and log-linear in steps"),
            _ if rule.usual_beta().is_some() => return undefined("the rule's β is no rationality, as log-linear's is"),
            _ if beta.is_none() => {
                return undefined("the rule has no β at which to compare it with log-linear learning");
            }
            Reference::Nothing => {
                return undefined(
                    "it compares another rule with log-linear learning, so it says nothing of log-linear itself",
                );
            }
            Reference::LogLinear(shared) => shared.get(|| {
                let shared = SCHEDULING.into_iter().filter_map(|param| Some((param, values.given(param)?.clone())));
                let plain = Parameters { rule: rules::LOG_LINEAR, beta: beta.clone(), values: shared.collect() };
                Self::new(input.clone(), plain, epsilon.clone(), *asked, Reference::Nothing)
            })?,
        };
        let reach = if other.lumped().is_some() { self.reach } else { Reach::Profiles };
        Ok(Self { goal: self.goal, reach, shared: other.shared.clone() })
    }

    /// β, on the payoffs as given.
    pub(crate) fn beta(&self) -> Result<&Exact> {
        let Parameters { rule, beta, .. } = self.parameters();
        let none = || if rule.is_matrix() { no_game() } else { Error::Undefined(format!("the rule {rule} has no β")) };
        beta.as_ref().ok_or_else(none)
    }

    pub(crate) fn epsilon(&self) -> &Exact {
        &self.shared.epsilon
    }

    /// εs, the regret that counts as converged.
    pub(crate) fn allowed_regret(&self) -> Result<Exact> {
        Ok(self.epsilon() * self.potential()?.scale())
    }

    pub(crate) fn levels(&self) -> Result<Arc<Levels>> {
        self.action_counts()?;
        self.input().levels(self.epsilon(), self.parameters().rule.is_continuous())
    }

    /// Each player's number of actions.
    pub(crate) fn action_counts(&self) -> Result<Vec<usize>> {
        self.input().subject.action_counts()
    }

    /// The number of profiles that each state of `space` stands for, if it is the lumped one.
    pub(crate) fn multiplicities(&self, space: &StateSpace) -> Option<&[UBig]> {
        self.lumped().filter(|lumped| std::ptr::eq(*lumped, space)).map(|_| self.input().multiplicities())
    }

    /// The number of profiles in each state of `space`, if the Gibbs law weighs them: it does in a population too.
    pub(crate) fn gibbs_sizes(&self, space: &StateSpace) -> Option<&[UBig]> {
        let is_counted = self.population().is_some() && !self.parameters().rule.is_continuous();
        if is_counted { Some(self.input().multiplicities()) } else { self.multiplicities(space) }
    }

    /// The protocol, if the rule is one.
    pub(crate) fn known_protocol(&self) -> Option<Protocol> {
        self.parameters().protocol().ok()
    }

    /// Whether a theorem shows the law to be ∝ e^{βΦ}.
    pub(crate) fn has_gibbs_law(&self) -> Result<bool> {
        let (Ok(beta), Some(protocol)) = (self.beta(), self.known_protocol()) else { return Ok(false) };
        let facts = self.smallest()?.chain.facts();
        let is_flat = self.potential().is_ok_and(|potential| potential.max() == potential.min());
        let is_indifferent = beta.is_zero() || is_flat && self.lumped().is_some();
        let (is_known, moves) = (facts.reversible || facts.gibbs.is_some(), self.constraints());
        Ok(is_indifferent && protocol.is_unbiased(moves) || is_known && protocol.has_gibbs_law(moves))
    }

    /// How the rule departs from one uniformly drawn reviser, one β and free moves, if it does.
    pub(crate) fn departure(&self) -> Result<Option<String>> {
        if self.parameters().evolution()?.is_some() {
            return Ok(Some("actions spread by imitation".into()));
        }
        let departure = self.parameters().protocol()?.departure(self.constraints());
        Ok(departure.or_else(|| self.population().map(|_| "the states are count vectors, and not profiles".into())))
    }

    /// Refuses a `text` that names none of the states.
    pub(crate) fn require_state(&self, text: &str) -> Result<()> {
        match self.population() {
            Some(game) => find_in_population(game, &self.states(), text).map(drop),
            None => self.input().subject.find(text).map(drop),
        }
    }

    /// The game, if it is a population.
    pub(crate) fn population(&self) -> Option<&PopulationGame> {
        if let Subject::Population(game) = &self.input().subject { Some(game) } else { None }
    }

    /// The model of the same players told apart, if this is a population whose potential is all that its rule reads.
    pub(crate) fn on_profiles(&self) -> Option<Self> {
        let Shared { input, parameters, epsilon, asked, .. } = &*self.shared;
        self.known_protocol().filter(|protocol| protocol.reads_only_gains() && !self.is_paired())?;
        let (game, states) = (self.population()?.potential_game().ok()?, self.states());
        let as_counts = |text: &String| states.find(text).map(|state| format!("counts={}", states.label(state)));
        let told_apart = self.keep(|| {
            let start = match &input.start_at {
                StartAt::State(text) => StartAt::State(as_counts(text)?),
                other => other.clone(),
            };
            let targets: Vec<String> = input.target_names.iter().map(as_counts).collect::<Result<_>>()?;
            let input = Input::new(Subject::Symmetric(game.clone()), &start, &targets, input.method)?;
            let is_reference = parameters.rule == rules::LOG_LINEAR;
            let reference = if is_reference { Reference::Nothing } else { Reference::LogLinear(Arc::default()) };
            Self::new(input.into(), parameters.clone(), epsilon.clone(), *asked, reference)
        });
        told_apart.ok().map(|model| model.with_goal(self.goal))
    }

    /// The players' moves, if they are constrained.
    pub(crate) fn constraints(&self) -> Option<&Moves> {
        if let Subject::Game(game) = &self.input().subject { game.moves() } else { self.population()?.moves() }
    }

    /// The chain of `space` at this model's goal, for a job of so many multiply-adds.
    pub(crate) fn chain(&self, space: &StateSpace, work: f64) -> Result<Chain> {
        let (asked, precision) = (self.shared.asked.precision, self.goal.precision);
        if !self.is_refined() {
            return Ok(space.chain.with_goal(self.goal));
        }
        // The budget is counted in multiply-adds of 60 digits.
        let size = (precision.bits() as f64 / Precision::Digits(60).bits() as f64).max(1.0);
        if work * size * size > limits::TIE_WORK {
            let digits = if let Precision::Digits(digits) = precision { digits.clamp(60, limits::DIGITS) } else { 60 };
            let option = option_with("digits", digits);
            return Err(Error::Limit(format!("more digits would take long on this chain; {option} computes them")));
        }
        Ok(space.chain.with_goal(Goal { precision: asked, ..self.goal }).refined(precision))
    }

    /// That chain, for what takes one elimination.
    pub(crate) fn solver(&self, space: &StateSpace) -> Result<Chain> {
        self.chain(space, (space.chain.states() as f64).powi(3))
    }

    /// That chain, for what takes a product for each octave of time.
    pub(crate) fn powers(&self, space: &StateSpace) -> Result<Chain> {
        let exponent = self.beta().ok().zip(space.objective().ok()).map(|(beta, objective)| beta * objective.range());
        let octaves = exponent.map_or(0.0, |exponent| Precision::Double.real(&exponent).to_f64() / 2f64.ln());
        let facts = space.chain.facts();
        let is_long =
            !may_eliminate(facts) && facts.moves as f64 * (SEARCH_PRODUCTS + octaves) > limits::UNASKED_SEARCH;
        if is_long && self.shared.is_brief.load(Ordering::Relaxed) {
            let (states, only) = (facts.states, option("only"));
            return Err(Error::Limit(format!(
                "a search through time could take many minutes on {states} states\nhelp: name the field with {only}"
            )));
        }
        self.chain(space, (space.chain.states() as f64).powi(3) * (SEARCH_PRODUCTS + octaves))
    }

    /// The answer to one question, which is found once. A refusal is kept too, as it may have taken long.
    pub(super) fn remember(
        &self,
        name: &'static str,
        arguments: &[Exact],
        measure: impl FnOnce() -> Result<Answer<Real>>,
    ) -> Result<Answer<Real>> {
        let key = |reach| (name, arguments.to_vec(), self.goal, reach);
        if self.reach == Reach::Refused
            && let Some(Ok(known)) = self.shared.measured.lock().get(&key(Reach::Profiles))
        {
            return Ok(known.clone());
        }
        self.shared.measured.get(key(self.reach), || match measure() {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            answer => Ok(answer),
        })?
    }

    /// The one value of its type that several quantities or claims share.
    pub(crate) fn keep<T: Any + Send + Sync>(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let key = (TypeId::of::<T>(), self.goal, self.reach);
        let kept = self.shared.kept.get(key, || make().map(|made| Arc::new(made) as _))?;
        Ok(kept.downcast().expect("it is kept under its type"))
    }

    /// The rule's own chain, if its states may not be the subject's.
    fn own_space(&self) -> Option<&StateSpace> {
        let has_own_states = self.parameters().rule.is_continuous() || self.population().is_some();
        self.shared.full.get().filter(|_| has_own_states)?.as_ref().ok()
    }
}
