//! What one rule makes of a subject: its own chain, a lumped one where symmetry allows, and what was measured on them.

use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;

use super::input::Input;
use super::parameters::Parameters;
use super::space::StateSpace;
use super::states::States;
use super::subject::Subject;
use super::threshold::Levels;
use crate::chain::{Answer, Chain, Goal, Law, Method};
use crate::dynamics::{SCHEDULING, rules};
use crate::error::{Error, Result};
use crate::game::{Game, Potential, SymmetricGame};
use crate::limits;
use crate::memo::{Memo, MemoMap};
use crate::number::{Exact, Precision, Real};
use crate::spelling::option_with;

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
        let (full, lumped) = if rule.is_continuous() {
            let needs = "needs a symmetric game: one whose potential no exchange of players changes";
            (OnceLock::from(Ok(on_counts()?.ok_or_else(|| Error::Input(format!("the rule {rule} {needs}")))?)), None)
        } else {
            (OnceLock::new(), if goal.method == Method::Auto { on_counts()? } else { None })
        };
        let (measured, kept) = Default::default();
        let shared = Shared { input, parameters, epsilon, asked: goal, full, lumped, reference, measured, kept };
        Ok(Self { shared: Arc::new(shared), goal, reach: Reach::Profiles })
    }

    /// The rule and its parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.shared.parameters
    }

    /// The rule's own chain: on profiles, on count vectors for `modified`, or the matrix as given.
    /// It is refused for a symmetric game with too many profiles.
    pub fn full(&self) -> Result<&StateSpace> {
        let Shared { input, parameters, asked, full, .. } = &*self.shared;
        match self.reach {
            Reach::Profiles => {
                full.get_or_init(|| StateSpace::unlumped(input, parameters, *asked)).as_ref().map_err(Error::clone)
            }
            Reach::Counts => self.smallest(),
            Reach::Refused => Err(Error::Limit(
                "the profiles are too many, and the chain on their counts does not decide this".into(),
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

    /// The states over which laws are reported: those of the subject, or the count vectors of `modified`.
    pub fn states(&self) -> States {
        self.own_counts().map_or_else(|| self.input().subject.states(), |game| States::Counts(game.clone()))
    }

    /// Φ on [those states](Self::states).
    pub fn potential(&self) -> Result<&Potential> {
        self.own_counts().map_or_else(|| self.input().subject.potential(), |game| Ok(game.potential()))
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
            _ if beta.is_none() => {
                return undefined("the rule has no β at which to hold it against log-linear learning");
            }
            Reference::Nothing => {
                return undefined("needs a second chain, and log-linear is the one that the others are held against");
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
        match &self.input().subject {
            Subject::Game(game) => Ok(game.shape().counts().to_vec()),
            Subject::Symmetric(game) => Ok(vec![game.counts().actions(); game.counts().players()]),
            Subject::Matrix(_) => Err(no_game()),
        }
    }

    /// The number of profiles that each state of `space` stands for, if it is the lumped one.
    pub(crate) fn multiplicities(&self, space: &StateSpace) -> Option<&[UBig]> {
        self.lumped().filter(|lumped| std::ptr::eq(*lumped, space)).map(|_| self.input().multiplicities())
    }

    /// Whether a theorem shows the law to be ∝ e^{βΦ}.
    pub(crate) fn has_gibbs_law(&self) -> Result<bool> {
        let Ok(beta) = self.beta() else { return Ok(false) };
        let (protocol, facts) = (self.parameters().protocol()?, self.smallest()?.chain.facts());
        let is_flat = self.potential().is_ok_and(|potential| potential.max() == potential.min());
        let is_indifferent = beta.is_zero() || is_flat && self.lumped().is_some();
        let (is_known, game) = (facts.reversible || facts.gibbs.is_some(), self.table_game());
        Ok(is_indifferent && protocol.is_unbiased(game) || is_known && protocol.has_gibbs_law(game))
    }

    /// How the rule departs from one uniformly drawn reviser, one β and free moves, if it does.
    pub(crate) fn departure(&self) -> Result<Option<String>> {
        Ok(self.parameters().protocol()?.departure(self.table_game()))
    }

    /// The game, if it was given with profiles, whose moves may be constrained.
    pub(crate) fn table_game(&self) -> Option<&Game> {
        if let Subject::Game(game) = &self.input().subject { Some(game) } else { None }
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

    fn own_counts(&self) -> Option<&SymmetricGame> {
        self.parameters().rule.is_continuous().then(|| self.input().symmetric()).flatten()
    }
}

fn no_game() -> Error {
    Error::Undefined("a matrix has no game".into())
}
