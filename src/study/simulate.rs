//! Seeded sample paths, and what many of them do on average.

use serde::{Serialize, Serializer};

use super::settings::exact_bytes;
use super::{Context, Model, Notes, Parameters, StateSpace, States, Study, Uses};
use crate::chain::Objective;
use crate::dynamics::{RuleSpec, Sample, Sampler};
use crate::error::{Error, Result};
use crate::game::Table;
use crate::limits;
use crate::number::{Exact, Precision, Real, exact_text, serialize_exact, sum};
use crate::param::{SEED, Value};
use crate::spelling::option;

/// Unless told otherwise, the runs are observed at about this many times.
const OBSERVATIONS: u64 = 100;
/// The steps that the runs beside a curve may take in all, unless told otherwise: a few seconds.
const CURVE_STEPS: f64 = 2e8;

/// What [`simulate`] draws. The seed and the start are those of the study.
#[derive(Clone, Debug)]
pub struct SimulateOptions {
    /// The rule; by default log-linear learning, or the matrix.
    pub rule: Option<&'static RuleSpec>,
    /// The number of independent runs.
    pub runs: usize,
    /// The length of each, in steps; in continuous time, in units of time, which need not be whole.
    pub steps: Exact,
    /// The time between two observations; by default a hundredth of a run.
    pub every: Option<Exact>,
    /// How many of the runs are given in full.
    pub paths: usize,
}

impl Default for SimulateOptions {
    fn default() -> Self {
        Self { rule: None, runs: 1000, steps: 1000.into(), every: None, paths: 0 }
    }
}

/// The result of [`simulate`].
#[derive(Clone, Debug, Serialize)]
pub struct Simulation {
    /// The rule, its parameters and the seed.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// The number of runs.
    pub runs: usize,
    /// The length of each.
    #[serde(serialize_with = "serialize_exact")]
    pub steps: Exact,
    /// The states, in the order of the counts.
    pub states: States,
    /// How many runs ended in each state: independent draws from the law at the last time.
    pub counts: Vec<u64>,
    /// How many steps ended in each state, over all runs. These are not independent.
    pub visits: Vec<u64>,
    /// The times at which the runs were observed.
    #[serde(serialize_with = "serialize_times")]
    pub times: Vec<Exact>,
    /// Φ over the runs at each of those times, if there is a potential.
    pub curve: Option<Vec<Estimate>>,
    /// The state of each of the first runs at those times.
    pub paths: Vec<States>,
    /// Φ along those paths, if there is a potential.
    #[serde(skip)]
    pub path_potentials: Vec<Table>,
    /// Why anything is missing.
    pub notes: Notes,
}

fn serialize_times<S: Serializer>(times: &[Exact], to: S) -> std::result::Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(transparent)]
    struct Time<'a>(#[serde(serialize_with = "serialize_exact")] &'a Exact);
    to.collect_seq(times.iter().map(Time))
}

/// Φ over independent runs at one time.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// The time.
    #[serde(serialize_with = "serialize_exact")]
    pub t: Exact,
    /// The mean.
    pub mean: Real,
    /// The sample standard deviation; one run has none.
    pub std: Option<Real>,
    /// The standard error of the mean.
    pub standard_error: Option<Real>,
}

/// Independent seeded runs of a rule.
pub fn simulate(study: &Study, options: &SimulateOptions) -> Result<Simulation> {
    study.refuse_targets()?;
    let model = study.model_or_usual(options.rule)?;
    let (instance, sampler) = sampler(&model)?;
    let times = observation_times(options, instance.chain.facts().continuous)?;
    let seed = study.settings().seed();
    let sample = sampler.run(&instance.start, &times.iter().map(double).collect::<Vec<_>>(), options.runs, seed)?;

    let mut counts = vec![0; instance.states.count()];
    sample.paths().for_each(|path| counts[path[times.len() - 1] as usize] += 1);
    let shown = sample.paths().take(options.paths).map(|path| path.iter().map(|&state| state as usize));
    let mut notes = study.notes_on(&[model.parameters().rule], Uses { start: true, seed: true, ..Uses::default() });
    if study.settings().goal.precision != Precision::Double && study.settings().beta().is_some() {
        notes.add_idle("digits", "runs are drawn and averaged in doubles");
    }
    let objective = notes.keep("curve", instance.objective())?;
    let along =
        |phi: &Objective| shown.clone().map(|path| path.map(|state| phi.values()[state].clone()).collect()).collect();
    Ok(Simulation {
        parameters: Parameters {
            values: model.parameters().values.clone().with(&SEED, Value::Whole(seed)),
            ..model.parameters().clone()
        },
        context: study.context(),
        runs: options.runs,
        steps: options.steps.clone(),
        states: instance.states.clone(),
        counts,
        visits: sample.visits().to_vec(),
        curve: objective.map(|objective| estimates(&sample, objective, times.iter().cloned())),
        times,
        path_potentials: objective.map(along).unwrap_or_default(),
        paths: shown.map(|path| instance.states.subset(path.collect::<Vec<_>>())).collect(),
        notes,
    })
}

/// Φ over seeded `runs` of `model` at each of the `times`, but for those after `until`.
pub(super) fn simulate_curve(
    study: &Study,
    model: &Model,
    times: &[Exact],
    runs: usize,
    until: Option<&Exact>,
    notes: &mut Notes,
) -> Result<Vec<Option<Estimate>>> {
    let ((instance, sampler), mut found) = (sampler(model)?, vec![None; times.len()]);
    let Some(objective) = notes.keep("simulated", instance.objective())? else { return Ok(found) };
    let last = until.map_or(CURVE_STEPS / (runs as f64 * sampler.pace()), double);
    let mut reached: Vec<usize> = (0..times.len()).filter(|&index| double(&times[index]) <= last).collect();
    if reached.len() < times.len() {
        let (last, until) = (Real::from(last), option("simulate_until"));
        notes.add(format!("simulated: the runs stop by t = {last:.3}; {until} moves that"));
    }
    reached.sort_by_key(|&index| &times[index]);
    let ascending = || reached.iter().map(|&index| &times[index]);
    let doubles: Vec<f64> = ascending().map(double).collect();
    let sample = sampler.run(&instance.start, &doubles, runs, study.settings().seed())?;
    for (&index, estimate) in reached.iter().zip(estimates(&sample, objective, ascending().cloned())) {
        found[index] = Some(estimate);
    }
    Ok(found)
}

/// A rule on profiles is played out. A chain on count vectors or a matrix is drawn from its rows.
fn sampler(model: &Model) -> Result<(&StateSpace, Sampler)> {
    let instance = if matches!(model.states(), States::Counts(_)) { model.smallest()? } else { model.full()? };
    let sampler = match &instance.states {
        States::Profiles(game) => model.parameters().protocol()?.sampler(game),
        _ => Sampler::of_chain(&instance.chain),
    };
    Ok((instance, sampler?))
}

fn double(time: &Exact) -> f64 {
    Precision::Double.real(time).to_f64()
}

fn observation_times(SimulateOptions { steps, every, .. }: &SimulateOptions, continuous: bool) -> Result<Vec<Exact>> {
    let refuse = |key, time, cause| Err(Error::Input(format!("{} is {}, but {cause}", option(key), exact_text(time))));
    let fractional = "it must be a whole number unless time is continuous";
    let every = match every {
        _ if *steps < Exact::ZERO => return refuse("steps", steps, "it cannot be negative"),
        _ if !continuous && !steps.is_int() => return refuse("steps", steps, fractional),
        Some(every) if *every <= Exact::ZERO => return refuse("every", every, "it must be above 0"),
        Some(every) if !continuous && !every.is_int() => return refuse("every", every, fractional),
        Some(every) => every.clone(),
        None if steps.is_zero() => Exact::ONE,
        None if continuous => steps / Exact::from(OBSERVATIONS),
        None => (steps / Exact::from(OBSERVATIONS)).ceil().into(),
    };
    let (count, limit) = ((steps / &every).ceil().to_f64().value(), limits::OBSERVATIONS);
    if count > limit as f64 {
        let count = limits::size_past(count, limit as f64);
        return Err(Error::Limit(format!("a run would be observed {count} times; the limit is {limit}")));
    }
    limits::require_memory("the list of times", count * exact_bytes(&every))?;
    Ok((0..count as u64).map(|index| Exact::from(index) * &every).chain([steps.clone()]).collect())
}

/// The moments are those of max Φ − Φ, so that a large constant in Φ costs no digits.
fn estimates(sample: &Sample, objective: &Objective, times: impl Iterator<Item = Exact>) -> Vec<Estimate> {
    let real = |value: &Exact| Precision::Double.real(value);
    let unit = Some(objective.range()).filter(|range| !range.is_zero()).map_or(Real::from(1.0), real);
    let regrets: Vec<f64> =
        objective.values().iter().map(|value| (real(&(objective.max() - value)) / &unit).to_f64()).collect();
    let runs = sample.paths().len() as f64;
    let estimate = |(index, t)| {
        let (mean, std) = moments(sample.paths().map(|path| regrets[path[index] as usize]));
        let scaled = |value: f64| Real::from(value) * &unit;
        let standard_error = std.map(|std| scaled(std / runs.sqrt()));
        Estimate { t, mean: real(objective.max()) - scaled(mean), std: std.map(scaled), standard_error }
    };
    times.enumerate().map(estimate).collect()
}

/// The mean of `values`, and their sample standard deviation if there are two or more.
pub(super) fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, Option<f64>) {
    let count = values.len() as f64;
    let mean = sum(values.clone()) / count;
    (mean, (count > 1.0).then(|| (sum(values.map(|value| (value - mean).powi(2))) / (count - 1.0)).sqrt()))
}
