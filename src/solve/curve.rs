//! The law of a chain against time, and what is measured on it.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::evolution::{Path, Purpose, Timeline};
use super::problem::Limit;
use super::refine::Attempt;
use super::rounding::{self, Rounding};
use crate::linalg::{Side, block_of, dot, vector_of};
use crate::markov::{Arithmetic, Law, Objective, Start, total_variation};
use crate::number::{Exact, Precision, Real, Scalar, largest, position_of_largest, sum};

/// Within this total variation of its limit, a law has all but stopped changing.
const SETTLED: f64 = 1e-3;

/// The state of a chain at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The time.
    pub t: Exact,
    /// The mean of the objective, if there is one.
    pub expected_potential: Option<Real>,
    /// ½‖μ^t − μ‖₁, if μ is unique. It is 0 where it is below its error.
    pub tv: Option<Real>,
    /// Σ μ^t log(μ^t/μ), if μ is unique and has no zero. It is 0 where it is below its error.
    pub relative_entropy: Option<Real>,
    /// The mass on the objective's maximisers, if there is one.
    pub optimal_mass: Option<Real>,
    /// μ^t, if it was asked for.
    pub law: Option<Law>,
    /// How far each of those may be off.
    pub errors: PointErrors,
}

/// The absolute error of each field of a [`Point`].
#[derive(Clone, Debug, PartialEq)]
pub struct PointErrors {
    /// Of the expected potential.
    pub expected_potential: Real,
    /// Of the total variation.
    pub tv: Real,
    /// Of the relative entropy.
    pub relative_entropy: Real,
    /// Of the mass on the maximisers.
    pub optimal_mass: Real,
    /// Of the law, in ℓ1.
    pub law: Real,
}

/// What is measured on a law at each time.
pub struct Measurement<'a, S> {
    /// The precision of the arithmetic, and that of the results.
    bits: usize,
    precision: Precision,
    keeps_laws: bool,
    objective: Option<(&'a Objective, Vec<S>, Vec<usize>)>,
    limit: Option<(Vec<S>, Rounding)>,
    /// log μ, if it has no zero, and the largest of their sizes.
    log_limit: Option<(Vec<S>, f64)>,
}

impl<'a, S: Scalar> Measurement<'a, S> {
    pub fn new(
        objective: Option<&'a Objective>,
        limit: Option<&Limit>,
        keeps_laws: bool,
        bits: usize,
        precision: Precision,
    ) -> Self {
        let logarithms = |Limit { law, .. }: &Limit| {
            (law.iter().map(|mass| mass.ln().convert()).collect(), -law.min().ln().to_f64())
        };
        Self {
            bits,
            precision,
            keeps_laws,
            objective: objective.map(|objective| (objective, objective.regrets(bits), objective.maximisers())),
            limit: limit.map(|limit| (limit.masses(), limit.rounding)),
            log_limit: limit.filter(|limit| !limit.law.min().is_zero()).map(logarithms),
        }
    }

    /// The point at the time `t`, from the `law` then and its `rounding` in ℓ1.
    pub fn point(&self, t: &Exact, law: Vec<S>, rounding: Rounding) -> Point {
        let (precision, law) = (self.precision, law.into_iter().map(|mass| largest([mass])).collect::<Vec<S>>());
        // Sums over the law, and rounding to the precision of the results.
        let last_place = Real::one().times_power_of_two(-(precision.bits() as i64));
        let error = (rounding + rounding::of_sum(128)).size::<Real>(self.bits) + &last_place;
        let both = self.limit.as_ref().map_or(Real::zero(), |(_, limit)| limit.size::<Real>(self.bits) + &error);
        let distance = |distance: Real, error: Real| match distance > error {
            true => (precision.round(distance), error),
            false => (precision.round(0.0), error + distance.abs()),
        };
        let tv = self
            .limit
            .as_ref()
            .map(|(limit, _)| distance(total_variation(&law, limit).into_real(), both.times_power_of_two(-1)));
        let entropy = self.log_limit.as_ref().map(|(log_limit, log_least)| {
            let terms = law.iter().zip(log_limit).filter(|(mass, _)| !mass.is_zero());
            // A mass that is off counts with the logarithm of its ratio to μ.
            let error = &both * Real::from(1.0 + log_least.max(1.0));
            distance(sum(terms.map(|(mass, log_limit)| (mass.ln() - log_limit) * mass)).into_real(), error)
        });
        let mean = self.objective.as_ref().map(|(objective, regrets, _)| {
            let unit = Real::from_exact(&objective.unit(), self.bits);
            let mean = objective.mean_at(dot(&law, regrets).into_real() * &unit, precision);
            let rounded = Real::from_exact(objective.max(), 53).abs() + mean.abs();
            let error = &error * Real::from_exact(objective.range(), 53)
                + rounded.times_power_of_two(-(mean.precision().bits() as i64));
            (mean, error)
        });
        let [(expected_potential, mean_error), (tv, tv_error), (relative_entropy, entropy_error)] =
            [mean, tv, entropy].map(|field| field.map_or((None, Real::zero()), |(value, error)| (Some(value), error)));
        let optimal =
            |(.., best): &(_, _, Vec<usize>)| precision.round(sum(best.iter().map(|&state| law[state].clone())));
        Point {
            t: t.clone(),
            expected_potential,
            tv,
            relative_entropy,
            optimal_mass: self.objective.as_ref().map(optimal),
            law: self.keeps_laws.then(|| law.into_iter().map(|mass| precision.round(mass)).collect()),
            errors: PointErrors {
                expected_potential: mean_error,
                tv: tv_error,
                relative_entropy: entropy_error,
                optimal_mass: error.clone(),
                law: error,
            },
        }
    }
}

/// One point for each of `times`, in their order, and the error of the laws. A chain that `mixes` may stop at its limit.
pub fn points<S: Arithmetic>(
    timeline: &Timeline<S>,
    start: &Start,
    times: &[Exact],
    measurement: &Measurement<S>,
    mixes: bool,
) -> Attempt<(Vec<Point>, Rounding)> {
    let ticks = times.iter().map(|time| timeline.ticks(time)).collect::<crate::error::Result<Vec<UBig>>>()?;
    let limit = measurement.limit.as_ref().filter(|_| mixes);
    let start = start.law(timeline.whole.states(), timeline.problem.bits())?;
    let mut path = Path::of_law(timeline, start, limit.map(|(limit, _)| &limit[..])).serving(Purpose::Report);
    let mut order: Vec<usize> = (0..ticks.len()).collect();
    order.sort_by_key(|&index| &ticks[index]);
    let (mut points, mut rounding) = (vec![None; ticks.len()], Rounding::default());
    for index in order {
        let law = path.at(&ticks[index])?;
        let borrowed = if path.has_settled(&ticks[index])? { limit.map(|(_, rounding)| *rounding) } else { None };
        rounding = path.rounding() + borrowed.unwrap_or_default();
        points[index] = Some(measurement.point(&times[index], law, rounding));
    }
    Ok((points.into_iter().flatten().collect(), rounding))
}

/// The start whose regret at `time` is largest, that regret in units of the objective's range, and its error.
pub fn worst_regret<S: Arithmetic>(
    timeline: &Timeline<S>,
    objective: &Objective,
    time: &Exact,
) -> Attempt<((usize, Real), Rounding)> {
    let mut path = Path::of_function(timeline, objective.regrets(timeline.problem.bits())).serving(Purpose::Report);
    let regrets = path.at(&timeline.ticks(time)?)?;
    let start = position_of_largest(&regrets);
    Ok(((start, regrets[start].convert()), path.rounding()))
}

/// A power of two by which the law from `start`, averaged over its `period`, is near its `limit`.
pub fn settling_time<S: Arithmetic>(
    timeline: &Timeline<S>,
    start: &Start,
    limit: &[f64],
    period: usize,
) -> Attempt<Exact> {
    let limit: Vec<S> = limit.iter().map(Scalar::convert).collect();
    timeline.require_searchable(Side::Row)?;
    let start = start.law(limit.len(), 0)?;
    let mut path = Path::of_law(timeline, start, (period == 1).then_some(&limit)).serving(Purpose::Survey);
    let is_near = |path: &mut Path<S>, ticks: &UBig| -> Attempt<bool> {
        let mut law = block_of(path.at(ticks)?);
        let mut total = law.clone();
        for _ in 1..period {
            law = timeline.whole.apply(Side::Row, law.view());
            total += &law;
        }
        let average: Vec<S> = vector_of(total).into_iter().map(|mass| mass / S::count(period)).collect();
        Ok(total_variation(&average, &limit) <= S::from_f64(SETTLED))
    };
    let (mut far, mut ticks) = (0, UBig::ZERO);
    // Where windows are dear, the number of octaves doubles, and is then halved.
    let gallops = timeline.has_dear_windows();
    if gallops && !is_near(&mut path, &ticks)? {
        ticks = timeline.ticks_of_steps(1 << 15);
    }
    while !is_near(&mut path, &ticks)?
        && let Some(later) = path.after(&ticks)?
    {
        far = ticks.bit_len();
        ticks = if gallops { later << far } else { later };
    }
    while gallops && far + 1 < ticks.bit_len() {
        let middle = UBig::ONE << ((far + ticks.bit_len()) / 2 - 1);
        if is_near(&mut path, &middle)? { ticks = middle } else { far = middle.bit_len() }
    }
    Ok(timeline.exact_time(ticks.max(timeline.ticks_of_steps(period as u64))))
}
