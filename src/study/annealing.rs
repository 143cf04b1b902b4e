//! β as a formula in the time.

use super::observe::Observable;
use super::settings::{Settings, exact_bytes};
use super::setup::Study;
use crate::chain::{AnnealedLaws, Annealing, Stage, require_annealable};
use crate::dynamics::{Sample, Sampler};
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::number::{Exact, Interval, Precision, Real, Scalar};
use crate::param::{BETA, Domain, Fallback, Param, Value};
use crate::quantity::{self, Model, Parameters, StateSpace};
use crate::spelling::option;

/// Past this many decades from 1, a β is past every limit or as good as 0.
const DECADES: f64 = 1000.0;
/// A β that is no short fraction is rounded with this many bits to spare. A rough stage spares none, if that moves its
/// chances by at most so many units of rounding.
const SPARE_BITS: usize = 64;
const TOLERATED_DRIFT: f64 = 16_384.0;

/// The length of a curve whose times are not given.
pub(super) const USUAL_STEPS: u64 = 1000;
/// The quantities that an observable may use.
const OF_THE_GAME: [&str; 8] =
    ["players", "actions", "states", "range", "scale", "delta", "max_welfare", "worst_nash_welfare"];

/// How results name the formula.
pub(super) const ANNEAL: Param = Param {
    key: "anneal",
    symbol: "β(t)",
    doc: "β at the step from t to t + 1",
    domain: Domain::Text(|_| Ok(())),
    default: Fallback::Unset,
};

/// The β of the step from t to t + 1.
pub(super) struct Cooling(Formula);

impl Cooling {
    /// The `formula` if there is one, and `study` at its first β. What is to be observed must not depend on β.
    pub fn of(study: &Study, formula: Option<&str>, observe: &[Observable]) -> Result<(Option<Self>, Study)> {
        let Some(formula) = formula else { return Ok((None, study.clone())) };
        let cooling = Self::new(formula, study.settings(), observe)?;
        let first = cooling.in_doubles(0)?;
        Ok((Some(cooling), study.with_beta(first)))
    }

    pub fn new(formula: &str, settings: &Settings, observe: &[Observable]) -> Result<Self> {
        if settings.beta().is_some() {
            let (anneal, beta) = (option(ANNEAL.key), option(BETA.key));
            return Err(Error::Input(format!("{anneal} gives β at every step, so it takes no {beta}")));
        }
        let mut of_one_beta = quantity::ALL.iter().map(|one| one.name).filter(|name| !OF_THE_GAME.contains(name));
        if let Some(name) = of_one_beta.find(|name| observe.iter().any(|one| one.formula.uses(name))) {
            let cause = format!("`{name}` cannot be used with {}, under which the chain changes", option(ANNEAL.key));
            return Err(Error::Input(cause).at_option("observe"));
        }
        Formula::parse(formula, &["t"]).map(Self).map_err(|error| error.at_option(ANNEAL.key))
    }

    /// β(t), as near as doubles need it.
    pub fn in_doubles(&self, t: u64) -> Result<Exact> {
        Ok(self.beta(t, Precision::Double.bits())?.0)
    }

    /// The parameters of `model` as results report them. It refuses a rule that cannot be annealed.
    pub fn reported(cooling: Option<&Self>, model: &Model) -> Result<Parameters> {
        let Some(Self(formula)) = cooling else { return Ok(model.parameters().clone()) };
        let Parameters { rule, values, .. } = model.parameters();
        let refuse = |cause: Error| Error::Input(cause.to_string()).at_option(ANNEAL.key);
        model.beta().map_err(refuse)?;
        if rule.is_continuous() {
            return Err(refuse(Error::Input(format!("the rule {rule} runs in continuous time, and has no steps"))));
        }
        Ok(Parameters { rule, beta: None, values: values.clone().with(&ANNEAL, Value::Text(formula.to_string())) })
    }

    /// The laws of `space` at whole `times`, if it stops at the `absorbing` states.
    pub fn laws(
        &self,
        model: &Model,
        space: &StateSpace,
        times: &[Exact],
        absorbing: &[usize],
    ) -> Result<AnnealedLaws> {
        let (sensitivity, mut last) = (Interval::rounded(&model.sensitivity()?, 0), None);
        let Parameters { rule, values, .. } = model.parameters();
        let is_bounded = rule.is_built_in() && rule.is_exponential(values);
        let mut stages = |t: u64, bits: usize, is_rough: bool| {
            let drift = |radius: &Real| (Interval::point(radius.clone()) * &sensitivity).upper().clone();
            let tolerated = Real::from(TOLERATED_DRIFT).times_power_of_two(-(bits as i64));
            let (beta, radius) = match self.beta(t, bits)? {
                (beta, radius) if radius.is_zero() || is_bounded && is_rough && drift(&radius) <= tolerated => {
                    (beta, radius)
                }
                _ => self.beta(t, bits + SPARE_BITS)?,
            };
            if !radius.is_zero() && !is_bounded && model.goal().certify {
                let cause = "no proof covers the rounding of an irrational β in a rule of your own";
                return Err(Error::Accuracy(format!("{cause}\nhelp: write β with fractions and `floor`")));
            }
            let stage = (beta, drift(&radius));
            if last.replace(stage.clone()).is_some_and(|last| last == stage) && t > 0 {
                return Ok(None);
            }
            let chain = model.chain_at(&at_beta(model, stage.0), space).map_err(|error| at_time(error, t))?;
            Ok(Some(Stage { chain, drift: stage.1 }))
        };
        Annealing { like: &space.chain, start: &space.start, times, absorbing }.solve(&mut stages)
    }

    /// Seeded runs, which are noted at the ascending `times`.
    pub fn run(&self, model: &Model, space: &StateSpace, times: &[f64], runs: usize, seed: u64) -> Result<Sample> {
        require_annealable(&space.chain, times.last().copied().unwrap_or(0.0), 1.0)?;
        let sampler = |t| {
            let beta = self.in_doubles(t)?;
            model.sampler_at(&at_beta(model, beta), space).map_err(|error| at_time(error, t))
        };
        Sampler::run_changing(&sampler, &space.start, times, runs, seed)
    }

    /// A fraction near β(t), and a bound on its distance.
    fn beta(&self, t: u64, bits: usize) -> Result<(Exact, Real)> {
        let time = |_: &str, _: &[Interval]| Ok(Interval::exact(&t.into(), bits));
        let refuse = |cause: String| at_time(Error::Input(cause), t);
        let beta = match self.0.enclose(&time, bits) {
            Err(Error::Undefined(cause)) => return Err(refuse(cause)),
            other => other.map_err(|error| at_time(error, t))?,
        };
        let is_short = |exact: &Exact| exact_bytes(exact) * 8.0 <= (2 * bits) as f64;
        if *beta.upper() < Real::zero() {
            return Err(refuse(format!("β is {:.6}, but it cannot be negative", beta.midpoint())));
        } else if !beta.is_finite() || beta.upper().log10() > DECADES {
            return Err(refuse("β is not a finite number within the limit".into()));
        } else if let Some(exact) = beta.to_exact().filter(is_short) {
            return Ok((exact, Real::zero()));
        }
        let near = Some(beta.midpoint()).filter(|near| near.log10() > -DECADES).unwrap_or_else(Real::zero);
        let distance =
            (Interval::new(beta.lower().clone(), beta.upper().clone()) - Interval::point(near.clone())).abs();
        Ok((near.to_exact(), distance.upper().clone()))
    }
}

fn at_beta(model: &Model, beta: Exact) -> Parameters {
    Parameters { beta: Some(beta), ..model.parameters().clone() }
}

fn at_time(error: Error, t: u64) -> Error {
    error.at(format_args!("at t = {t}")).at_option(ANNEAL.key)
}
