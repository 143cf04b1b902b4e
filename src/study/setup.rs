//! From a subject and settings to the chain of each rule.

use std::sync::Arc;

use serde::Serialize;

use super::notes::Notes;
use super::settings::Settings;
use crate::chain::Goal;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::{Game, SymmetricGame};
use crate::memo::Memo;
use crate::number::{Exact, Precision, serialize_exact};
use crate::param::{BETA, EPSILON, Param, SEED, Values};
use crate::quantity::{Input, Model, Parameters, Reference, StartAt, Subject, Summary, Threshold};
use crate::spelling::{option, option_with};

/// A subject with settings that have been checked against it. It makes the [`Model`] of each rule.
#[derive(Clone)]
pub struct Study {
    input: Arc<Input>,
    settings: Settings,
    /// Every other rule is held against it.
    log_linear: Arc<Memo<Model>>,
    /// Whether the rules were named by nobody, so that none may be far dearer than the rest.
    is_unasked: bool,
    /// Whether it is part of a larger job, which answers for the options that have no effect.
    pub(super) is_part: bool,
}

/// What a result states about its input, whichever rule it is about.
#[derive(Clone, Debug, Serialize)]
pub struct Context {
    /// The game or matrix.
    pub game: Summary,
    /// The target precision ε.
    #[serde(serialize_with = "serialize_exact")]
    pub epsilon: Exact,
    /// `uniform`, a state, or `law`.
    pub start: String,
    /// The digits that were asked for, if any.
    pub digits: Option<usize>,
    /// `auto` or `dense`.
    pub method: &'static str,
    /// Whether errors and verdicts were to be proved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub certify: bool,
}

impl Study {
    /// Refuses parameters outside their ranges, and parameters, starts and targets that `subject` does not have.
    pub fn new(subject: impl Into<Subject>, settings: Settings) -> Result<Self> {
        settings.values.validate()?;
        let subject = subject.into();
        let of_a_rule = settings.values.changed().find(|param| ![&EPSILON, &SEED].contains(param));
        if let (Subject::Matrix(_), Some(param)) = (&subject, of_a_rule) {
            return Err(Error::Input(format!(
                "{} is a parameter of a learning rule, and a matrix has none\nhelp: leave it out, or give a game",
                option(param.key)
            )));
        }
        Self::of(subject, settings)
    }

    /// The same subject under `settings` that were derived from these, and so are not held to the limits on input.
    pub(super) fn with_settings(&self, settings: Settings) -> Result<Self> {
        Self::of(self.subject().clone(), settings)
    }

    fn of(subject: Subject, settings: Settings) -> Result<Self> {
        let input = Arc::new(Input::new(subject, &settings.start, &settings.targets, settings.goal.method)?);
        Ok(Self { input, settings, log_linear: Arc::default(), is_unasked: false, is_part: false })
    }

    /// What `rule` makes of the subject. Nothing is computed yet.
    pub fn model(&self, rule: &'static RuleSpec) -> Result<Model> {
        if rule == rules::LOG_LINEAR {
            return self.log_linear.get(|| self.model_against(rule, Reference::Nothing)).cloned();
        }
        self.model_against(rule, Reference::LogLinear(self.log_linear.clone()))
    }

    /// The model of `rule`; by default of log-linear learning, or of the matrix.
    pub fn model_or_usual(&self, rule: Option<&'static RuleSpec>) -> Result<Model> {
        self.model(self.rules_or_log_linear(rule.as_slice())?[0])
    }

    pub(super) fn model_against(&self, rule: &'static RuleSpec, reference: Reference) -> Result<Model> {
        let parameters = self.parameters(rule)?;
        let model = Model::new(self.input.clone(), parameters, self.settings.epsilon(), self.settings.goal, reference)?;
        if self.is_unasked {
            model.limit_noise();
        }
        Ok(model)
    }

    /// The parameters of `rule`, with every default filled in.
    pub(super) fn parameters(&self, rule: &'static RuleSpec) -> Result<Parameters> {
        Parameters::new(self.subject(), rule, &self.settings.values, || self.beta())
    }

    /// What is studied.
    pub fn subject(&self) -> &Subject {
        &self.input.subject
    }

    pub(super) fn input(&self) -> &Input {
        &self.input
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The same study at another β.
    #[must_use]
    pub fn with_beta(&self, beta: Exact) -> Self {
        Self { settings: self.settings.clone().with(&BETA, beta), ..self.apart() }
    }

    /// The same study, with errors and verdicts proved or not.
    #[must_use]
    pub fn with_certify(&self, certify: bool) -> Self {
        let goal = Goal { certify, ..self.settings.goal };
        Self { settings: Settings { goal, ..self.settings.clone() }, ..self.apart() }
    }

    /// The same study with a model of log-linear learning of its own, whose memory goes when it does.
    pub(super) fn apart(&self) -> Self {
        Self { log_linear: Arc::default(), ..self.clone() }
    }

    /// The same study with β at `threshold`, as `rule` counts it.
    pub(super) fn at_threshold(&self, rule: &'static RuleSpec, threshold: Threshold) -> Result<Self> {
        let levels = self.input.levels(&self.settings.epsilon(), rule.is_continuous())?;
        Ok(self.with_beta(levels.least_beta(threshold, self.settings.goal.precision)?))
    }

    /// The rules to run: those `asked` for, each once, or else the `usual` ones. A matrix has only itself, and
    /// a population has no table of noise for each agent.
    pub(super) fn rules(&self, asked: &[&'static RuleSpec], usual: &[&'static RuleSpec]) -> Vec<&'static RuleSpec> {
        match (rules::asked(asked, &self.settings.values), self.subject()) {
            (none, Subject::Matrix(_)) if none.is_empty() => vec![rules::MATRIX],
            (none, Subject::Population(_)) if none.is_empty() => {
                usual.iter().copied().filter(|rule| !rule.takes(&rules::NOISE)).collect()
            }
            (none, _) if none.is_empty() => usual.to_vec(),
            (asked, _) => asked,
        }
    }

    /// β as it was given, or else Eq 6 for ε.
    pub fn beta(&self) -> Result<Exact> {
        if let Some(beta) = self.settings.beta() {
            return Ok(beta);
        }
        let needs_beta = |reason| {
            Error::Input(format!("{reason}\nhelp: the default β needs a potential; pass {}", option(BETA.key)))
        };
        let levels = self.input.levels(&self.settings.epsilon(), false).map_err(needs_beta)?;
        levels.least_beta(Threshold::Eq6, self.settings.goal.precision)
    }

    /// εs, the regret that counts as converged; undefined without a potential.
    pub(crate) fn allowed_regret(&self) -> Result<Exact> {
        Ok(self.settings.epsilon() * self.subject().potential()?.scale())
    }

    /// What every result states about its input.
    pub(crate) fn context(&self) -> Context {
        let Settings { start, goal, .. } = &self.settings;
        Context {
            game: self.subject().summary(),
            epsilon: self.settings.epsilon(),
            start: match start {
                StartAt::Uniform => "uniform".into(),
                StartAt::State(text) => text.clone(),
                StartAt::Law(_) | StartAt::Profiles(_) => "law".into(),
            },
            digits: match goal.precision {
                Precision::Double => None,
                Precision::Digits(digits) => Some(digits),
            },
            method: goal.method.name(),
            certify: goal.certify,
        }
    }

    /// The notes that every result starts from: what was done to the input as it was read.
    pub fn notes(&self) -> Notes {
        let mut notes = Notes::from(match self.subject() {
            Subject::Game(game) => game.notes(),
            Subject::Symmetric(game) => game.notes(),
            Subject::Population(game) => game.notes(),
            Subject::Matrix(matrix) => matrix.notes(),
        });
        notes.merge(self.settings.notes.clone());
        if let Some(defect) = self.subject().potential().ok().map(|p| p.defect()).filter(|defect| !defect.is_zero()) {
            let defect = Precision::Double.real(defect);
            notes.add(format!("the payoffs miss their potential by at most {defect:.2}, which is taken for rounding"));
        }
        if matches!(self.subject(), Subject::Game(game) if looks_stochastic(game)) {
            let matrix = option("matrix");
            notes.add(format!(
                "each row of the potential sums to 1; if it is a transition matrix, pass it with {matrix}"
            ));
        }
        notes
    }

    /// The rules `asked` for, or else log-linear learning, unless that would ignore another rule's parameter.
    pub(super) fn rules_or_log_linear(&self, asked: &[&'static RuleSpec]) -> Result<Vec<&'static RuleSpec>> {
        require_owner(asked, &self.settings.values).map(|()| self.rules(asked, &[rules::LOG_LINEAR]))
    }

    /// The same study for rules that nobody named.
    pub(super) fn unasked(&self) -> Self {
        Self { is_unasked: true, ..self.clone() }
    }

    /// The game on count vectors, if it was given so or turns out to be symmetric.
    pub(crate) fn symmetric(&self) -> Option<&SymmetricGame> {
        self.input.symmetric()
    }
}

/// Refuses a `given` option of another rule than log-linear learning, if no rule is `asked` for.
pub(super) fn require_owner(asked: &[&'static RuleSpec], given: &Values) -> Result<()> {
    let is_foreign = |param: &&Param| **param != SEED && !rules::LOG_LINEAR.takes(param);
    let mut foreign = given.changed().filter(is_foreign);
    let owned = foreign.find_map(|param| Some((param, rules::ALL.iter().find(|rule| rule.takes(param))?)));
    match owned.filter(|_| rules::asked(asked, given).is_empty()) {
        Some((param, rule)) => Err(Error::Input(format!("{} needs {}", option(param.key), option_with("rule", rule)))),
        None => Ok(()),
    }
}

/// Whether `game` is one square table whose rows are laws, and not just of zeros and ones.
fn looks_stochastic(game: &Game) -> bool {
    let &[rows, columns] = game.shape().counts() else { return false };
    let is_law = |row: &[Exact]| {
        let total: f64 = row.iter().map(|value| Precision::Double.real(value).to_f64()).sum();
        (total - 1.0).abs() < 1e-9 && row.iter().all(|value| *value >= Exact::ZERO)
    };
    rows == columns
        && game.has_common_utility()
        && game.utilities(0).chunks(columns).all(is_law)
        && !game.utilities(0).iter().all(Exact::is_int)
}
