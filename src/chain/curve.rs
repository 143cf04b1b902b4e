//! The law of a chain against time, and what is measured on it.

use dashu_int::UBig;
use ndarray::Array2;

use super::evolution::Path;
use super::workspace::{Arithmetic, Workspace};
use super::{Chain, Law, Objective, Start};
use crate::error::{Error, Result};
use crate::linalg::{Side, add_multiple, block_of, dot, vector_of};
use crate::number::{Exact, Precision, Real, Scalar, largest, position_of_largest, sum};

/// With digits asked for, the extra digits that are tried in turn. A distance is resolved down to
/// 10^−extra, and is 0 below that.
const EXTRA_DIGITS: [usize; 2] = [20, 240];
/// Within this total variation of its limit, a law has all but stopped changing.
const SETTLED: f64 = 1e-3;
/// The longest period over which a law is averaged.
const LONGEST_PERIOD: usize = 1 << 16;

/// The state of a chain at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// The time.
    pub t: Exact,
    /// The mean of the objective, if there is one.
    pub expected_potential: Option<Real>,
    /// ½‖μ^t − μ‖₁, if μ is unique. It is 0 where it is below the rounding error.
    pub tv: Option<Real>,
    /// Σ μ^t log(μ^t/μ), if μ is unique and has no zero. It is 0 where it is below the rounding error.
    pub relative_entropy: Option<Real>,
    /// The mass on the objective's maximisers, if there is one.
    pub optimal_mass: Option<Real>,
    /// μ^t, if it was asked for.
    pub law: Option<Law>,
}

struct Request<'a> {
    start: &'a Start,
    times: &'a [Exact],
    objective: Option<&'a Objective>,
    keep_laws: bool,
    stationary: Option<Law>,
    /// Distances below this are rounding.
    floor: Real,
    precision: Precision,
}

impl Chain {
    /// μ^t = μ^0 P^t.
    pub fn law_at(&self, start: &Start, t: &Exact) -> Result<Law> {
        let point = self.curve(start, std::slice::from_ref(t), None, true)?.pop();
        Ok(point.and_then(|point| point.law).expect("one time gives one law"))
    }

    /// One point for each of `times`, in their order.
    pub fn curve(
        &self,
        start: &Start,
        times: &[Exact],
        objective: Option<&Objective>,
        keep_laws: bool,
    ) -> Result<Vec<Point>> {
        objective.map_or(Ok(()), |objective| objective.require_states(self.states()))?;
        if keep_laws {
            let job = format_args!("keeping {} laws on {} states", times.len(), self.states());
            crate::limits::require_memory(job, 16.0 * times.len() as f64 * self.states() as f64)?;
        }
        let precision = self.options().precision;
        let compute = |chain: &Self, floor: Real| {
            let stationary = chain.only_class().ok().map(|_| chain.stationary()).transpose()?;
            let request = Request { start, times, objective, keep_laws, stationary, floor, precision };
            let mixes = chain.require_mixing().is_ok();
            solve!(chain, |space| points(space, &request, mixes))
        };
        let Precision::Digits(digits) = precision else { return compute(self, Real::from(1e-13)) };
        let with_extra = |extra: usize| {
            compute(&self.with_digits(digits + extra), (-Real::count(extra) * Real::count(10).ln()).exp())
        };
        let points = with_extra(EXTRA_DIGITS[0])?;
        let is_resolved = |point: &Point| {
            [&point.tv, &point.relative_entropy].into_iter().flatten().all(|distance| !distance.is_zero())
        };
        if points.iter().all(is_resolved) { Ok(points) } else { with_extra(EXTRA_DIGITS[1]) }
    }

    /// The start whose regret at `t` is largest, and that regret. It never rises with t, so it is also
    /// the largest regret over all starts and all later times. It costs what one start does.
    pub fn worst_regret(&self, objective: &Objective, t: &Exact) -> Result<(usize, Real)> {
        objective.require_states(self.states())?;
        let (start, regret) = solve!(self, |space| worst_regret(space, objective, t))?;
        Ok((start, self.answer(regret) * self.options().precision.real(&objective.unit())))
    }

    /// A time, within a factor of 2 of the least, by which the law from `start` has all but stopped
    /// changing: the end of a default curve. Every chain has one; a periodic law is averaged over its period.
    pub fn settling_time(&self, start: &Start) -> Result<Exact> {
        if self.options().precision != Precision::Double {
            return self
                .with_options(super::Options { precision: Precision::Double, ..self.options() })
                .settling_time(start);
        }
        let period = usize::try_from(self.kept_classes()?.period()).unwrap_or(usize::MAX);
        if period > LONGEST_PERIOD {
            return Err(Error::Limit(format!(
                "the chain's period is past {LONGEST_PERIOD}\nhelp: list the times that you need"
            )));
        }
        let limit = self.long_run_law(start)?;
        solve!(self, |space| settling_time(space, start, &limit, period))
    }

    /// The limit of the time average of μ^t.
    fn long_run_law(&self, start: &Start) -> Result<Vec<f64>> {
        let closed: Vec<Vec<usize>> = self.kept_classes()?.closed.iter().map(|class| class.states.clone()).collect();
        let start: Vec<Real> = start.law(self.states(), 0)?;
        let shares = if closed.len() == 1 {
            vec![Real::one()]
        } else {
            self.first_hit(&closed)?.iter().map(|chances| dot(chances, &start)).collect()
        };
        let mut limit = vec![0.0; self.states()];
        for ((states, law), share) in closed.iter().zip(self.class_laws()?).zip(shares) {
            states.iter().zip(&*law).for_each(|(&state, mass)| limit[state] = (mass * &share).to_f64());
        }
        Ok(limit)
    }
}

pub(super) fn total_variation<S: Scalar>(law: &[S], limit: &[S]) -> S {
    sum(law.iter().zip(limit).map(|(mass, limit)| (mass.clone() - limit).abs())).times_power_of_two(-1)
}

/// The same for each law of a block.
pub(super) fn total_variations<S: Scalar>(laws: &Array2<S>, limit: &[S]) -> Vec<S> {
    let mut totals = vec![S::zero(); laws.ncols()];
    for (laws, limit) in laws.axis_chunks_iter(ndarray::Axis(0), 256).zip(limit.chunks(256)) {
        let mut parts = vec![S::zero(); totals.len()];
        for (masses, limit) in laws.rows().into_iter().zip(limit) {
            parts.iter_mut().zip(masses).for_each(|(part, mass)| *part += (mass.clone() - limit).abs());
        }
        add_multiple(&mut totals, &S::from_f64(0.5), &parts);
    }
    totals
}

fn relative_entropy<S: Scalar>(law: &[S], log_limit: &[S]) -> S {
    sum(law
        .iter()
        .zip(log_limit)
        .filter(|(mass, _)| !mass.is_zero())
        .map(|(mass, log_limit)| (mass.ln() - log_limit) * mass))
}

fn points<S: Arithmetic>(space: &Workspace<S>, request: &Request, mixes: bool) -> Result<Vec<Point>> {
    let (evolution, bits, precision) = (space.evolution()?, space.problem.bits(), request.precision);
    let ticks: Vec<UBig> = request.times.iter().map(|time| evolution.ticks(time)).collect::<Result<_>>()?;
    let limit: Option<Vec<S>> = request.stationary.as_ref().map(|law| law.iter().map(Real::convert).collect());
    let positive = request.stationary.as_ref().filter(|law| !law.min().is_zero());
    let log_limit: Option<Vec<S>> = positive.map(|law| law.iter().map(|mass| mass.ln().convert()).collect());
    let objective = request.objective.map(|objective| {
        (objective.regrets::<S>(bits), objective.maximisers(), objective, Real::from_exact(&objective.unit(), bits))
    });
    let distance = |distance: S| {
        precision
            .round(Some(distance.into_real()).filter(|distance| *distance >= request.floor).unwrap_or_else(Real::zero))
    };
    let mut path =
        Path::of_law(evolution, request.start.law(evolution.whole.states(), bits)?, limit.as_deref().filter(|_| mixes));
    path.prepare(&ticks)?;
    let mut order: Vec<usize> = (0..ticks.len()).collect();
    order.sort_by_key(|&index| &ticks[index]);
    let mut points = vec![None; ticks.len()];
    for index in order {
        let law: Vec<S> = path.at(&ticks[index])?.into_iter().map(|mass| largest([mass])).collect();
        let tv = limit.as_ref().map(|limit| distance(total_variation(&law, limit)));
        let has_mixed = tv.as_ref().is_some_and(Real::is_zero);
        points[index] = Some(Point {
            t: request.times[index].clone(),
            expected_potential: objective.as_ref().map(|(regrets, _, objective, unit)| {
                objective.mean_at(dot(&law, regrets).into_real() * unit, precision)
            }),
            tv,
            relative_entropy: log_limit
                .as_ref()
                .map(|log_limit| distance(if has_mixed { S::zero() } else { relative_entropy(&law, log_limit) })),
            optimal_mass: objective
                .as_ref()
                .map(|(_, best, ..)| precision.round(sum(best.iter().map(|&state| law[state].clone())))),
            law: request.keep_laws.then(|| law.into_iter().map(|mass| precision.round(mass)).collect()),
        });
    }
    Ok(points.into_iter().flatten().collect())
}

fn worst_regret<S: Arithmetic>(space: &Workspace<S>, objective: &Objective, time: &Exact) -> Result<(usize, Real)> {
    let evolution = space.evolution()?;
    let regrets = Path::of_function(evolution, objective.regrets(space.problem.bits())).at(&evolution.ticks(time)?)?;
    let start = position_of_largest(&regrets);
    Ok((start, regrets[start].clone().into_real()))
}

fn settling_time<S: Arithmetic>(space: &Workspace<S>, start: &Start, limit: &[f64], period: usize) -> Result<Exact> {
    let (evolution, limit) = (space.evolution()?, limit.iter().map(f64::convert).collect::<Vec<S>>());
    evolution.require_searchable()?;
    let mut path = Path::of_law(evolution, start.law(limit.len(), 0)?, (period == 1).then_some(&limit));
    let mut ticks = UBig::ZERO;
    loop {
        let mut law = block_of(path.at(&ticks)?);
        let mut total = law.clone();
        for _ in 1..period {
            law = evolution.whole.apply(Side::Row, law.view());
            total += &law;
        }
        let average: Vec<S> = vector_of(total).into_iter().map(|mass| mass / S::count(period)).collect();
        match path.after(&ticks, 0)?.filter(|_| total_variation(&average, &limit) > S::from_f64(SETTLED)) {
            Some(later) => ticks = later,
            None => return Ok(evolution.exact_time(ticks.max(evolution.ticks_of_steps(period as u64)))),
        }
    }
}
