//! Seeded sample paths, and what many of them do on average.

use serde::{Serialize, Serializer};

use super::annealing::Cooling;
use super::estimate::{Estimate, Observation, Row};
use super::observe::{Observable, require_own_names};
use super::settings::exact_bytes;
use super::{Context, Model, Notes, Parameters, StateSpace, States, Study, Uses};
use crate::chain::Objective;
use crate::dynamics::{RuleSpec, Sample, Sampler};
use crate::error::{Error, Result};
use crate::game::Table;
use crate::limits;
use crate::number::{Exact, Precision, Real, exact_text, serialize_exact};
use crate::param::{SEED, Value};
use crate::quantity::Observed;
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
    /// Functions of the profile, whose means over the runs are further columns.
    pub observe: Vec<Observable>,
    /// β at the step from t to t + 1, as a formula in `t`.
    pub anneal: Option<String>,
}

impl Default for SimulateOptions {
    fn default() -> Self {
        Self { rule: None, runs: 1000, steps: 1000.into(), every: None, paths: 0, observe: Vec::new(), anneal: None }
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
    #[serde(skip)]
    pub curve: Option<Vec<Estimate>>,
    /// The same for each observable.
    #[serde(skip)]
    pub observed: Vec<Observation>,
    /// Those two side by side.
    #[serde(rename = "curve")]
    rows: Option<Vec<Row>>,
    /// The state of each of the first runs at those times.
    pub paths: Vec<States>,
    /// Φ along those paths, if there is a potential.
    #[serde(skip)]
    pub path_potentials: Vec<Table>,
    /// Why anything is missing.
    pub notes: Notes,
}

pub(super) fn serialize_times<S: Serializer>(times: &[Exact], to: S) -> std::result::Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(transparent)]
    struct Time<'a>(#[serde(serialize_with = "serialize_exact")] &'a Exact);
    to.collect_seq(times.iter().map(Time))
}

/// Independent seeded runs of a rule.
pub fn simulate(study: &Study, options: &SimulateOptions) -> Result<Simulation> {
    study.refuse_targets()?;
    let (cooling, study) = &Cooling::of(study, options.anneal.as_deref(), &options.observe)?;
    let model = study.model_or_usual(options.rule)?;
    let (parameters, (instance, sampler)) = (Cooling::reported(cooling.as_ref(), &model)?, sampler(&model)?);
    let times = observation_times(options, instance.chain.facts().continuous)?;
    let seed = study.settings().seed();
    require_own_names(&options.observe)?;
    let meter = model.meter();
    let tabulate = |one: &Observable| Observed::new(&meter, instance, (&one.formula).into());
    let tables: Vec<Observed> =
        options.observe.iter().map(tabulate).collect::<Result<_>>().map_err(|e| e.at_option("observe"))?;
    let doubles: Vec<f64> = times.iter().map(double).collect();
    let sample = match cooling {
        Some(cooling) => cooling.run(&model, instance, &doubles, options.runs, seed)?,
        None => sampler.run(&instance.start, &doubles, options.runs, seed)?,
    };

    let mut counts = vec![0; instance.states.count()];
    sample.paths().for_each(|path| counts[path[times.len() - 1] as usize] += 1);
    let shown = sample.paths().take(options.paths).map(|path| path.iter().map(|&state| state as usize));
    let mut notes = study.notes_on(&[model.parameters().rule], Uses { start: true, seed: true, ..Uses::default() });
    if study.settings().goal.precision != Precision::Double && study.settings().beta().is_some() {
        notes.add_idle("digits", "runs are drawn and averaged in doubles");
    }
    let objective = notes.keep(if tables.is_empty() { "curve" } else { "mean" }, instance.objective())?;
    let along =
        |phi: &Objective| shown.clone().map(|path| path.map(|state| phi.values()[state].clone()).collect()).collect();
    let curve = objective.map(|objective| estimates(&sample, objective, times.iter().cloned()));
    let observe =
        |(one, table): (&Observable, &Observed)| observation(&one.name, table, &sample, &times, options.paths);
    let observed: Vec<Observation> = options.observe.iter().zip(&tables).map(observe).collect();
    Ok(Simulation {
        parameters: Parameters { values: parameters.values.clone().with(&SEED, Value::Whole(seed)), ..parameters },
        context: study.context(),
        runs: options.runs,
        steps: options.steps.clone(),
        states: instance.states.clone(),
        counts,
        visits: sample.visits().to_vec(),
        rows: Row::all(&times, curve.as_deref(), &observed),
        curve,
        observed,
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
    cooling: Option<&Cooling>,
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
    let sample = match cooling {
        Some(cooling) => cooling.run(model, instance, &doubles, runs, study.settings().seed())?,
        None => sampler.run(&instance.start, &doubles, runs, study.settings().seed())?,
    };
    for (&index, estimate) in reached.iter().zip(estimates(&sample, objective, ascending().cloned())) {
        found[index] = Some(estimate);
    }
    Ok(found)
}

fn sampler(model: &Model) -> Result<(&StateSpace, Sampler)> {
    let instance = if matches!(model.states(), States::Counts(_)) { model.smallest()? } else { model.full()? };
    Ok((instance, model.sampler_at(model.parameters(), instance)?))
}

fn double(time: &Exact) -> f64 {
    Precision::Double.real(time).to_f64()
}

pub(super) fn observation_times(
    SimulateOptions { steps, every, .. }: &SimulateOptions,
    continuous: bool,
) -> Result<Vec<Exact>> {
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

/// The moments are those of Φ − max Φ, so that a large constant in Φ costs no digits.
fn estimates(sample: &Sample, objective: &Objective, times: impl Iterator<Item = Exact>) -> Vec<Estimate> {
    let real = |value: &Exact| Precision::Double.real(value);
    let unit = Some(objective.range()).filter(|range| !range.is_zero()).map_or(Real::from(1.0), real);
    let below: Vec<f64> =
        objective.values().iter().map(|value| (real(&(value - objective.max())) / &unit).to_f64()).collect();
    let estimate = |(index, t): (usize, Exact)| {
        let values = sample.paths().map(|path| below[path[index] as usize]);
        Estimate::of_scaled(t, &real(objective.max()), &unit, values)
    };
    times.enumerate().map(estimate).collect()
}

/// An observable over the runs, and along the first so many `paths`.
fn observation(name: &str, table: &Observed, sample: &Sample, times: &[Exact], paths: usize) -> Observation {
    let value = |state: u32| &table.values[table.places[state as usize] as usize];
    let [centre, _] = table.ends();
    let differences: Vec<Real> = table.values.iter().map(|value| (value - &centre).midpoint()).collect();
    let estimate = |(index, t): (usize, &Exact)| {
        let of_run = |path: &[u32]| differences[table.places[path[index] as usize] as usize].clone();
        Estimate::new(t.clone(), &centre.midpoint(), &sample.paths().map(of_run).collect::<Vec<_>>())
    };
    let along = |path: &[u32]| path.iter().map(|&state| Precision::Double.round(value(state).midpoint())).collect();
    Observation {
        name: name.into(),
        curve: times.iter().enumerate().map(estimate).collect(),
        paths: sample.paths().take(paths).map(along).collect(),
    }
}
