//! From a subject and settings to the chain of each rule.

use serde::Serialize;

use super::{Model, Notes, Parameters, RuleName, Settings, StartAt, Subject, Summary};
use crate::chain::{Method, Objective, Start};
use crate::claims::threshold;
use crate::dynamics::{AnyRule, Binary, FixedShare, LogLinear, Metropolis, Noisy};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::{Exact, IntoExact, Precision, exact_text, serialize_exact};

/// A subject with settings that have been checked against it.
#[derive(Clone)]
pub struct Setup {
    subject: Subject,
    settings: Settings,
    start: Start,
    targets: Vec<usize>,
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

impl Setup {
    /// Refuses parameters outside their ranges, and starts and targets that `subject` does not have.
    pub fn new(subject: impl Into<Subject>, settings: Settings) -> Result<Self> {
        settings.validate()?;
        let subject = subject.into();
        let states = subject.states();
        let start = match &settings.start {
            StartAt::Uniform => Ok(Start::Uniform),
            StartAt::State(text) => subject.find(text).map(|found| Start::among(&found, states.count())),
            StartAt::Law(law) => Ok(Start::Weights(law.clone())),
        };
        let start = start.and_then(|start| start.law::<f64>(states.count(), 0).map(|_| start));
        let targets = settings
            .targets
            .iter()
            .map(|text| subject.find(text))
            .collect::<Result<Vec<_>>>()
            .map(|sets| sets.concat());
        let (start, mut targets) = (start.map_err(|e| e.at("--start"))?, targets.map_err(|e| e.at("--target"))?);
        targets.sort_unstable();
        targets.dedup();
        Ok(Self { subject, settings, start, targets })
    }

    /// What is studied.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The same set-up at another β.
    #[must_use]
    pub fn with_beta(&self, beta: Exact) -> Self {
        Self { settings: Settings { beta: Some(beta), ..self.settings.clone() }, ..self.clone() }
    }

    /// The rules to run: those `asked` for, each once, or else the `usual` ones. A matrix has only itself.
    pub fn rules(&self, asked: &[RuleName], usual: &[RuleName]) -> Vec<RuleName> {
        let usual = if matches!(self.subject, Subject::Matrix(_)) { &[RuleName::Matrix] } else { usual };
        let rules = if asked.is_empty() { usual } else { asked };
        (0..rules.len()).filter(|&index| !rules[..index].contains(&rules[index])).map(|index| rules[index]).collect()
    }

    /// β as it was given, or else Eq 6 for ε.
    pub fn beta(&self) -> Result<Exact> {
        if let Some(beta) = &self.settings.beta {
            return Ok(beta.clone());
        }
        let needs_beta = |reason| Error::Input(format!("{reason}\nhelp: the default β needs a potential; pass --beta"));
        let multiplicities = match &self.subject {
            Subject::Symmetric(game) => Some(game.counts().multiplicities()),
            _ => None,
        };
        let Settings { epsilon, options, .. } = &self.settings;
        threshold::eq_6(
            self.subject.potential().map_err(needs_beta)?,
            multiplicities.as_deref(),
            epsilon,
            options.precision,
        )
    }

    /// εs, the regret that counts as converged; undefined without a potential.
    pub fn allowed_regret(&self) -> Result<Exact> {
        Ok(&self.settings.epsilon * self.subject.potential()?.scale())
    }

    /// What every result states about its input.
    pub fn context(&self) -> Context {
        let Settings { epsilon, start, options, .. } = &self.settings;
        Context {
            game: self.subject.summary(),
            epsilon: epsilon.clone(),
            start: match start {
                StartAt::Uniform => "uniform".into(),
                StartAt::State(text) => text.clone(),
                StartAt::Law(_) => "law".into(),
            },
            digits: match options.precision {
                Precision::Double => None,
                Precision::Digits(digits) => Some(digits),
            },
            method: if options.method == Method::Dense { "dense" } else { "auto" },
        }
    }

    /// The notes that every result starts from: what was done to the input as it was read.
    pub fn notes(&self) -> Notes {
        let mut notes = Notes::default();
        if let Subject::Matrix(matrix) = &self.subject {
            matrix.notes.iter().for_each(|note| notes.add(note));
        }
        if let Some(defect) = self.subject.potential().ok().map(|p| p.defect()).filter(|defect| !defect.is_zero()) {
            let defect = Precision::Double.real(defect);
            notes.add(format!("the payoffs miss their potential by at most {defect:.2}, which is taken for rounding"));
        }
        notes
    }

    /// The chain of `rule`, with its start, objective and targets. Nothing is computed yet.
    pub fn model(&self, rule: RuleName) -> Result<Model> {
        let mut parameters = Parameters { rule, beta: None, xi: None, noise_bound: None, seed: None, alpha: None };
        let (chain, objective, start, targets) = match (&self.subject, rule) {
            (Subject::Matrix(matrix), RuleName::Matrix) => (
                matrix.chain(),
                self.subject.potential().map(|p| p.values().clone()),
                self.start.clone(),
                self.targets.clone(),
            ),
            (Subject::Matrix(_), _) => return Err(Error::Input(format!("the rule {rule} needs a game, not a matrix"))),
            _ => {
                let game = self.subject.tabulate()?;
                (
                    self.rule(&game, &mut parameters)?.chain(&game)?,
                    game.potential().map(|p| p.values().clone()).map_err(Error::from),
                    self.start.clone(),
                    self.targets.clone(),
                )
            }
        };
        Ok(Model::new(
            parameters,
            self.subject.states(),
            chain.with_options(self.settings.options),
            objective.map(Objective::new),
            start,
            targets,
        ))
    }

    /// The rule that `parameters` names, whose other fields are filled in.
    pub(super) fn rule(&self, game: &Game, parameters: &mut Parameters) -> Result<Box<dyn AnyRule>> {
        let beta = parameters.beta.insert(self.beta()?).clone();
        match parameters.rule {
            RuleName::LogLinear => Ok(Box::new(LogLinear::new(beta)?)),
            RuleName::Binary => Ok(Box::new(Binary::new(beta)?)),
            RuleName::FixedShare => {
                Ok(Box::new(FixedShare::new(beta, &*parameters.xi.insert(self.settings.xi.clone()))?))
            }
            RuleName::Metropolis => Ok(Box::new(Metropolis::new(beta)?)),
            RuleName::Noisy => Ok(Box::new(self.noisy(game, beta, parameters)?)),
            RuleName::Modified => Err(Error::Input("the rule modified needs a symmetric game".into())),
            RuleName::Matrix => Err(Error::Input("the rule matrix needs --matrix in place of a game".into())),
        }
    }

    fn noisy(&self, game: &Game, beta: Exact, parameters: &mut Parameters) -> Result<Noisy> {
        let Settings { noise, noise_bound, seed, .. } = &self.settings;
        let Some(noise) = noise else {
            let bound = noise_bound.clone().map_or_else(|| default_noise_bound(&beta, &game.payoff_range()), Ok)?;
            parameters.seed = Some(*seed);
            return Noisy::drawn(beta, &*parameters.noise_bound.insert(bound), game.shape(), *seed);
        };
        let rule = Noisy::new(beta, noise.clone())?;
        let largest = rule.largest_noise();
        let bound = parameters.noise_bound.insert(noise_bound.clone().unwrap_or_else(|| largest.clone()));
        if largest > *bound {
            let (largest, bound) = (exact_text(&largest), exact_text(bound));
            return Err(Error::Input(format!("the noise reaches {largest}, past its bound {bound}")));
        }
        Ok(rule)
    }
}

/// min{1/(2β), range/100}. The first is rounded down to a decimal, so that 2βξ ≤ 1 holds as it is printed.
fn default_noise_bound(beta: &Exact, range: &Exact) -> Result<Exact> {
    let (share, twice) = (range / Exact::from(100), beta * Exact::from(2));
    if &share * &twice <= Exact::ONE {
        return Ok(share);
    }
    let most = Exact::ONE / twice;
    let Some(mut double) = Precision::Double.real(&most).as_double() else { return Ok(most) };
    while double.into_exact()? > most {
        double = double.next_down();
    }
    double.into_exact()
}
