//! From a subject and settings to the chain of each rule.

use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::lumping::start_on;
use super::{Notes, Settings, StartAt, Subject, Summary};
use crate::chain::{Method, Start};
use crate::claims::eq_6;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::{Game, SymmetricGame};
use crate::limits;
use crate::number::{Exact, Precision, serialize_exact};
use crate::param::{BETA, EPSILON, Param, SEED, distinct};
use crate::spelling::{option, option_with};

/// A subject with settings that have been checked against it.
#[derive(Clone)]
pub struct Study {
    subject: Subject,
    settings: Settings,
    start: Start,
    targets: Vec<usize>,
    /// Whether the rules were named by nobody, so that none may be far dearer than the rest.
    pub(super) is_unasked: bool,
    /// Whether it is part of a larger job, which answers for the options that have no effect.
    pub(super) is_part: bool,
    detected: Arc<OnceLock<Option<SymmetricGame>>>,
    tables: Arc<OnceLock<Result<Game>>>,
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
        Self::of(self.subject.clone(), settings)
    }

    fn of(subject: Subject, settings: Settings) -> Result<Self> {
        let states = subject.states();
        let start = match &settings.start {
            StartAt::Uniform => Ok(Start::Uniform),
            StartAt::State(text) => subject.find(text).map(|found| Start::among(&found, states.count())),
            StartAt::Law(law) => Ok(Start::Weights(law.clone())),
            StartAt::Profiles(profiles) => start_on(&states, profiles),
        };
        let start = start.and_then(|start| start.law::<f64>(states.count(), 0).map(|_| start));
        let targets = settings
            .targets
            .iter()
            .map(|text| subject.find(text))
            .collect::<Result<Vec<_>>>()
            .map(|sets| sets.concat());
        let (start, mut targets) =
            (start.map_err(|e| e.at_option("start"))?, targets.map_err(|e| e.at_option("target"))?);
        targets.sort_unstable();
        targets.dedup();
        Ok(Self {
            subject,
            settings,
            start,
            targets,
            is_unasked: false,
            is_part: false,
            detected: Arc::default(),
            tables: Arc::default(),
        })
    }

    /// What is studied.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The same study at another β.
    #[must_use]
    pub fn with_beta(&self, beta: Exact) -> Self {
        Self { settings: self.settings.clone().with(&BETA, beta), ..self.clone() }
    }

    /// The rules to run: those `asked` for, each once, or else the `usual` ones. A matrix has only itself.
    pub(super) fn rules(&self, asked: &[&'static RuleSpec], usual: &[&'static RuleSpec]) -> Vec<&'static RuleSpec> {
        match (asked, &self.subject) {
            ([], Subject::Matrix(_)) => vec![rules::MATRIX],
            ([], _) => usual.to_vec(),
            _ => distinct(asked.iter().copied()),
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
        let multiplicities = match &self.subject {
            Subject::Symmetric(game) => Some(game.counts().multiplicities()),
            _ => None,
        };
        let (epsilon, options) = (&self.settings.epsilon(), self.settings.options);
        eq_6(self.subject.potential().map_err(needs_beta)?, multiplicities.as_deref(), epsilon, options.precision)
    }

    /// εs, the regret that counts as converged; undefined without a potential.
    pub(crate) fn allowed_regret(&self) -> Result<Exact> {
        Ok(self.settings.epsilon() * self.subject.potential()?.scale())
    }

    /// What every result states about its input.
    pub(crate) fn context(&self) -> Context {
        let Settings { start, options, .. } = &self.settings;
        Context {
            game: self.subject.summary(),
            epsilon: self.settings.epsilon(),
            start: match start {
                StartAt::Uniform => "uniform".into(),
                StartAt::State(text) => text.clone(),
                StartAt::Law(_) | StartAt::Profiles(_) => "law".into(),
            },
            digits: match options.precision {
                Precision::Double => None,
                Precision::Digits(digits) => Some(digits),
            },
            method: options.method.name(),
        }
    }

    /// The notes that every result starts from: what was done to the input as it was read.
    pub fn notes(&self) -> Notes {
        let mut notes = Notes::from(match &self.subject {
            Subject::Game(game) => game.notes(),
            Subject::Symmetric(game) => &game.notes,
            Subject::Matrix(matrix) => matrix.notes(),
        });
        notes.merge(self.settings.notes.clone());
        if let Some(defect) = self.subject.potential().ok().map(|p| p.defect()).filter(|defect| !defect.is_zero()) {
            let defect = Precision::Double.real(defect);
            notes.add(format!("the payoffs miss their potential by at most {defect:.2}, which is taken for rounding"));
        }
        if matches!(&self.subject, Subject::Game(game) if looks_stochastic(game)) {
            let matrix = option("matrix");
            notes.add(format!(
                "each row of the potential sums to 1; if it is a transition matrix, pass it with {matrix}"
            ));
        }
        notes
    }

    /// The rules `asked` for, or else log-linear learning, unless that would ignore another rule's parameter.
    pub(super) fn rules_or_log_linear(&self, asked: &[&'static RuleSpec]) -> Result<Vec<&'static RuleSpec>> {
        let is_foreign = |param: &&Param| **param != SEED && !rules::LOG_LINEAR.takes(param);
        let mut foreign = self.settings.values.changed().filter(is_foreign);
        let owned = foreign.find_map(|param| Some((param, rules::ALL.iter().find(|rule| rule.takes(param))?)));
        match owned.filter(|_| asked.is_empty()) {
            Some((param, rule)) => {
                Err(Error::Input(format!("{} needs {}", option(param.key), option_with("rule", rule))))
            }
            None => Ok(self.rules(asked, &[rules::LOG_LINEAR])),
        }
    }

    /// The same study for rules that nobody named.
    pub(super) fn unasked(&self) -> Self {
        Self { is_unasked: true, ..self.clone() }
    }

    /// The game on count vectors, if it was given so or turns out to be symmetric.
    pub(crate) fn symmetric(&self) -> Option<&SymmetricGame> {
        match &self.subject {
            Subject::Game(game) => self.detected.get_or_init(|| SymmetricGame::detect(game)).as_ref(),
            Subject::Symmetric(game) => Some(game),
            Subject::Matrix(_) => None,
        }
    }

    /// The game as tables. A large compact game is tabulated only for the dense method.
    pub(super) fn tables(&self) -> Result<&Game> {
        let tabulate = || match &self.subject {
            Subject::Symmetric(game) if self.settings.options.method == Method::Auto => {
                let (players, actions, limit) =
                    (game.counts().players(), game.counts().actions(), limits::UNFOLDED_PROFILES);
                if (actions as f64).powi(players as i32) > limit as f64 {
                    return Err(Error::Limit(format!(
                        "this needs all {actions}^{players} profiles; the limit is {limit}"
                    )));
                }
                game.tabulate()
            }
            other => other.tabulate(),
        };
        self.tables.get_or_init(tabulate).as_ref().map_err(Error::clone)
    }

    /// The start, over the subject's states.
    pub(super) fn start(&self) -> &Start {
        &self.start
    }

    /// The targets that were named, among the subject's states and ascending.
    pub(super) fn targets(&self) -> &[usize] {
        &self.targets
    }
}

/// Whether `game` is one square table whose rows are laws, and not just of zeros and ones.
fn looks_stochastic(game: &Game) -> bool {
    let (&[rows, columns], table) = (game.shape().counts(), game.utilities(0)) else { return false };
    let is_law = |row: &[Exact]| {
        let total: f64 = row.iter().map(|value| Precision::Double.real(value).to_f64()).sum();
        (total - 1.0).abs() < 1e-9 && row.iter().all(|value| *value >= Exact::ZERO)
    };
    rows == columns
        && game.has_common_utility()
        && table.chunks(columns).all(is_law)
        && !table.iter().all(Exact::is_int)
}
