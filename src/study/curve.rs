//! The way of the law μ^t towards μ.

use std::collections::BTreeMap;

use serde::Serialize;

use super::annealing::{Cooling, USUAL_STEPS};
use super::grid::{first_decade, log_grid};
use super::observe::{Mean, Means, Observable, require_own_names};
use super::simulate::simulate_curve;
use super::{Accuracy, Context, Estimate, Model, Notes, Parameters, StateSpace, States, Study, Uses};
use crate::chain::{ErrorBound, Law, Point, PointErrors, question};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Real, Scalar, exact_text, serialize_exact};
use crate::quantity::{Deviations, Meter, Observed};
use crate::spelling::option;

type Accuracies = BTreeMap<String, Accuracy>;

/// The most masses that are held at once, when the laws are needed only for the means of observables.
const HELD_MASSES: usize = 1 << 26;

/// Which curves are wanted.
#[derive(Clone, Debug)]
pub struct CurveOptions {
    /// The rules; by default log-linear learning, or the matrix.
    pub rules: Vec<&'static RuleSpec>,
    /// The times; by default a log grid up to the time by which every rule has settled.
    pub times: Vec<Exact>,
    /// The most times on that grid.
    pub points: usize,
    /// Whether μ^t itself is kept.
    pub laws: bool,
    /// Functions of the profile, whose means are further columns.
    pub observe: Vec<Observable>,
    /// The number of seeded runs whose mean is put beside the exact one.
    pub simulate: Option<usize>,
    /// The last time that is simulated; by default as late as a few seconds allow.
    pub simulate_until: Option<Exact>,
    /// β at the step from t to t + 1, as a formula in `t`.
    pub anneal: Option<String>,
}

impl CurveOptions {
    /// The most times that a curve has.
    pub(super) fn most_times(&self) -> usize {
        if self.times.is_empty() { self.points } else { self.times.len() }
    }
}

impl Default for CurveOptions {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            times: Vec::new(),
            points: 60,
            laws: false,
            observe: Vec::new(),
            simulate: None,
            simulate_until: None,
            anneal: None,
        }
    }
}

/// The result of [`curve`].
#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    /// The rule and its parameters, if there is only one.
    #[serde(flatten)]
    pub parameters: Option<Parameters>,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// Each rule and its parameters.
    pub rules: Vec<Parameters>,
    /// The states, if the laws are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<States>,
    /// All the times of the first rule, then those of the next.
    pub curve: Vec<CurvePoint>,
    /// The error and the method of each column, at its worst point. That of `law` is in ℓ1.
    pub accuracy: Accuracies,
    /// Why each missing column is missing.
    pub notes: Notes,
}

/// One rule's chain at one time.
#[derive(Clone, Debug, Serialize)]
pub struct CurvePoint {
    /// The rule.
    pub rule: &'static RuleSpec,
    /// The time.
    #[serde(serialize_with = "serialize_exact")]
    pub t: Exact,
    /// E Φ under μ^t.
    pub expected_potential: Option<Real>,
    /// ½‖μ^t − μ‖₁.
    pub tv: Option<Real>,
    /// Σ μ^t log(μ^t/μ).
    pub relative_entropy: Option<Real>,
    /// The mass of μ^t on the maximisers of Φ.
    pub optimal_mass: Option<Real>,
    /// The chance of having been at a target by then, if any was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached: Option<Real>,
    /// The mean of each observable under μ^t.
    #[serde(flatten)]
    pub observed: Means,
    /// μ^t, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub law: Option<Law>,
    /// Φ over seeded runs, if this time was simulated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulated: Option<Estimate>,
    /// How far each value may be off.
    #[serde(skip)]
    pub(crate) errors: PointErrors,
}

impl CurvePoint {
    /// The error of each of the [values](Self::values).
    pub(crate) fn column_errors(&self) -> [&Real; 4] {
        [&self.errors.expected_potential, &self.errors.tv, &self.errors.relative_entropy, &self.errors.optimal_mass]
    }
}

/// Expected potential, total variation, relative entropy and mass on the maximisers against t.
pub fn curve(study: &Study, options: &CurveOptions) -> Result<Curve> {
    let (cooling, study) = &Cooling::of(study, options.anneal.as_deref(), &options.observe)?;
    let (cooling, rules) = (cooling.as_ref(), study.rules_or_log_linear(&options.rules)?);
    let uses = Uses { start: true, targets: true, seed: options.simulate.is_some(), ..Uses::default() };
    let (mut notes, mut curve, mut accuracy) = (study.notes_on(&rules, uses), Vec::new(), Accuracies::new());
    let models: Vec<Model> = rules.into_iter().map(|rule| study.apart().model(rule)).collect::<Result<_>>()?;
    let states = options.laws.then(|| models[0].states());
    require_room(options, &models)?;
    require_own_names(&options.observe)?;
    let rules: Vec<Parameters> = models.iter().map(|model| Cooling::reported(cooling, model)).collect::<Result<_>>()?;
    let times = match (&options.times[..], cooling) {
        ([], Some(_)) => log_grid(0.0, &USUAL_STEPS.into(), options.points, true),
        ([], None) => default_times(&models, options.points)?,
        (times, _) => times.to_vec(),
    };
    for model in &models {
        notes.keep("expected_potential, optimal_mass", model.potential())?;
    }
    for model in models {
        log::info!("{}: a curve of {} times", model.parameters().rule, times.len());
        let mut points = trace(&model, cooling, &times, options, &mut accuracy, &mut notes)?;
        if !study.settings().targets.is_empty() {
            add_reached(&model, cooling, &times, &mut points, &mut accuracy)?;
        }
        if let Some(runs) = options.simulate {
            let estimates =
                simulate_curve(study, &model, cooling, &times, runs, options.simulate_until.as_ref(), &mut notes)?;
            points.iter_mut().zip(estimates).for_each(|(point, estimate)| point.simulated = estimate);
        }
        curve.extend(points);
    }
    let parameters = rules.first().filter(|_| rules.len() == 1).cloned();
    Ok(Curve { parameters, context: study.context(), rules, states, curve, accuracy, notes })
}

fn require_room(options: &CurveOptions, models: &[Model]) -> Result<()> {
    let (points, limit) = (options.most_times(), limits::CURVE_POINTS);
    if options.times.is_empty() && points < 2 {
        return Err(Error::Input(format!("{} must be at least 2, for time 0 and the end", option("points"))));
    }
    if points > limit {
        return Err(Error::Limit(format!("the curve has {points} times; the limit is {limit}")));
    }
    if !options.laws {
        return Ok(());
    }
    let states = models[0].states().count();
    if models.iter().any(|model| model.states().count() != states) {
        return Err(Error::Input(
            "the laws of these rules are over different states\nhelp: ask for one rule alone".into(),
        ));
    }
    let bytes = (points * models.len()) as f64 * (states * size_of::<Real>()) as f64;
    limits::require_memory(format_args!("keeping {points} laws of {states} states"), bytes)
}

fn default_times(models: &[Model], points: usize) -> Result<Vec<Exact>> {
    let (mut first, mut end, mut whole) = (f64::INFINITY, Exact::ZERO, false);
    for model in models {
        log::info!("{}: the time by which it has settled", model.parameters().rule);
        let StateSpace { chain, start, .. } = evolving(model, &[])?.0;
        first = first.min(first_decade(chain)?);
        end = end.max(chain.settling_time(start)?);
        whole |= !chain.facts().continuous;
    }
    Ok(log_grid(if whole { 0.0 } else { first }, &end, points, whole))
}

/// The smallest chain that gives the whole curve; failing that, the lumped one and why.
fn evolving<'m>(model: &'m Model, observe: &[Observable]) -> Result<(&'m StateSpace, Option<Error>)> {
    for observable in observe {
        if model.needs_profiles((&observable.formula).into(), true)? {
            return Ok((model.full().map_err(|error| error.at(&observable.name))?, None));
        }
    }
    match model.lumped() {
        Some(lumped) if model.input().has_symmetric_start()? => Ok((lumped, None)),
        Some(lumped) => Ok(model.full().map_or_else(|reason| (lumped, Some(reason)), |full| (full, None))),
        None => Ok((model.full()?, None)),
    }
}

fn trace(
    model: &Model,
    cooling: Option<&Cooling>,
    times: &[Exact],
    CurveOptions { laws, observe, .. }: &CurveOptions,
    accuracy: &mut Accuracies,
    notes: &mut Notes,
) -> Result<Vec<CurvePoint>> {
    let (rule, laws, (instance, refusal)) = (model.parameters().rule, *laws, evolving(model, observe)?);
    let StateSpace { chain, start, .. } = instance;
    times.iter().try_for_each(|t| require_time(t, chain.facts().continuous))?;
    let meter = model.meter();
    let tabulate = |one: &Observable| Observed::new(&meter, instance, (&one.formula).into());
    let observed: Vec<Observed> =
        observe.iter().map(tabulate).collect::<Result<_>>().map_err(|e| e.at_option("observe"))?;
    let observed: Vec<_> = observed.iter().map(|one| one.about(one.ends()[0].clone())).collect();
    let (objective, keep_laws, mut points) = (instance.objective().ok(), laws || !observe.is_empty(), Vec::new());
    let (batch, mut ground) = (if laws == keep_laws { usize::MAX } else { HELD_MASSES.div_ceil(chain.states()) }, None);
    for times in times.chunks(batch) {
        let mut answer = match cooling {
            Some(cooling) => cooling.laws(model, instance, times, &[])?.points(objective, keep_laws),
            None => chain.solve(question::Curve { start, times, objective, keep_laws })?,
        };
        for mut point in std::mem::take(&mut answer.value) {
            let means = means(&meter, observe, &observed, &point);
            point.law.take_if(|_| !laws);
            points.push((point, means));
        }
        meter.rest_on(&answer);
        ground = Some(answer);
    }
    let Some(answer) = ground else { return Ok(Vec::new()) };
    let stationary = match refusal {
        _ if cooling.is_some() => Err(Error::Undefined("an annealed chain has no stationary law".into())),
        Some(reason) => {
            Err(reason.at("the chain on counts of players cannot give them from a start that is not symmetric"))
        }
        None => chain.stationary(),
    };
    let limit = notes.keep_if_affordable(format_args!("tv, relative_entropy ({rule})"), stationary)?;
    if limit.is_some() && points.iter().any(|(point, _)| point.relative_entropy.is_none()) {
        notes.add(format!("relative_entropy ({rule}): the stationary law is 0 on the transient states"));
    }
    let finish = |(Point { t, expected_potential, tv, relative_entropy, optimal_mass, law, errors }, observed)| {
        Ok(CurvePoint {
            rule,
            t,
            expected_potential,
            tv: limit.as_ref().and(tv),
            relative_entropy: limit.as_ref().and(relative_entropy),
            optimal_mass,
            reached: None,
            observed,
            law: law.map(|law| model.reported(instance, law)).transpose()?,
            simulated: None,
            errors,
        })
    };
    let points: Vec<CurvePoint> = points.into_iter().map(finish).collect::<Result<_>>()?;
    // A law's entries add up to 1, and may have been rounded once more as they were spread over profiles.
    let total = chain.goal().precision.count(2);
    let of_laws = points.iter().filter(|_| laws).map(|point| (&total, &point.errors.law));
    let of_column = |column: usize| {
        let pairs = points.iter().filter_map(|point| Some((point.values()[column]?, point.column_errors()[column])));
        (CurvePoint::FIELDS[column], Accuracy::of_each(pairs, &answer))
    };
    for (name, own) in
        (0..CurvePoint::FIELDS.len()).map(of_column).chain([("law", Accuracy::of_each(of_laws, &answer))])
    {
        keep_worst(accuracy, name, own);
    }
    for (index, Observable { name, .. }) in observe.iter().enumerate() {
        let means = points.iter().map(|point| &point.observed.0[index]).map(|mean| (&mean.value, &mean.error));
        keep_worst(accuracy, name, Accuracy::of_each(means, &meter.ground()));
    }
    Ok(points)
}

fn means(meter: &Meter<'_>, observe: &[Observable], observed: &[Deviations<'_>], point: &Point) -> Means {
    let mean = |(Observable { name, .. }, values): (&Observable, &Deviations<'_>)| {
        let truth = values.mean(meter, point.law.as_ref()?, &Real::zero(), &point.errors.law);
        let value = meter.precision().round(truth.midpoint());
        Some(Mean { name: name.clone(), error: ErrorBound::Within(truth).absolute(&value), value })
    };
    Means(observe.iter().zip(observed).filter_map(mean).collect())
}

fn keep_worst(accuracy: &mut Accuracies, name: &str, own: Option<Accuracy>) {
    let worst = accuracy.remove(name).into_iter().chain(own).reduce(Accuracy::or_worse);
    accuracy.extend(worst.map(|worst| (name.into(), worst)));
}

fn add_reached(
    model: &Model,
    cooling: Option<&Cooling>,
    times: &[Exact],
    points: &mut [CurvePoint],
    accuracy: &mut Accuracies,
) -> Result<()> {
    let space = model.reaching()?;
    let targets = &space.targets()?;
    let answer = match cooling {
        Some(cooling) => cooling.laws(model, space, times, targets)?.masses_on(targets),
        None => space.chain.solve(question::Reached { start: &space.start, times, targets })?,
    };
    keep_worst(accuracy, "reached", Some(Accuracy::of_list(&answer.value, &answer)));
    points.iter_mut().zip(answer.value).for_each(|(point, chance)| point.reached = Some(chance));
    Ok(())
}

fn require_time(t: &Exact, continuous: bool) -> Result<()> {
    if *t >= Exact::ZERO && (continuous || t.denominator().is_one()) {
        return Ok(());
    }
    let cause = if *t < Exact::ZERO { "is negative" } else { "is not a whole number of steps" };
    Err(Error::Input(format!("{} {cause}", exact_text(t))).at_option("times"))
}
