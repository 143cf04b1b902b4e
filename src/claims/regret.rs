//! Claims of the form "for all t ≥ T, from any start, the regret is small".
//!
//! The largest regret over starts never rises with t, so one time decides them all.

use super::inequality::{Inequality, Side};
use super::symbols::{RHO, formula, value};
use crate::chain::{Reversal, question};
use crate::error::{Error, Result};
use crate::number::{Interval, Real, Scalar};
use crate::quantity::{Meter, WORST_CONVERGENCE_TIME, closed_form_rho};

/// The claim that the regret is at most ε from `time` on, as the time that this takes against `time`.
pub(super) fn converges_by(meter: &Meter<'_>, time: &'static str) -> Result<Inequality> {
    let (stationary, time) = (value(meter, "reg")?, value(meter, time)?);
    let from = first_time(meter, &time)?;
    let claim = |needed: Side| Inequality::at_most("time to regret ε", needed, from.clone());
    let mut claim = match meter.get(&WORST_CONVERGENCE_TIME) {
        Ok(needed) => claim(needed.into()),
        Err(Error::Undefined(_)) => return regret_from(meter, &time, value(meter, "epsilon")?.into()),
        Err(refusal @ (Error::Limit(_) | Error::Accuracy(_))) if !meter.is_refined() => {
            let enough = value(meter, TIME_FROM_RHO).map_err(|_| refusal.clone())?;
            claim(Side::bracket(enough.hull(&0.into()))).remarking(format!("the time is bounded from ρ, as {refusal}"))
        }
        Err(other) => return Err(other),
    };
    if *time.upper() <= Real::zero() {
        claim = claim.remarking("the time bound is not positive, so the claim covers t = 0");
    }
    if claim.truth() == Some(false) {
        claim = claim.with("regret_at_time", &worst_regret(meter, from.lower())?);
    }
    claim.printed = Some((time.midpoint(), time.radius()));
    claim.vacuous = formula("epsilon >= R").truth(meter, meter.bits())? == Some(true);
    Ok(claim.with("time", &time).with("stationary_regret", &stationary))
}

/// The time by which reg(μ) + R·TV ≤ ε, as TV(μ^t, μ)² ≤ ½ e^{−ρt} log(1/μ_min) from any start.
const TIME_FROM_RHO: &str = "inverse_rho*log(max(1, log(1/mu_min)/2*(R/max(0, epsilon - reg))^2)) + 1";

/// The claim that the regret is at most `allowed` from `time` on, as the largest such regret against `allowed`.
pub(super) fn regret_from(meter: &Meter<'_>, time: &Interval, allowed: Side) -> Result<Inequality> {
    let (range, from) = (value(meter, "R")?, first_time(meter, time)?);
    let claim =
        |regret: Side| Inequality::at_most("reg(μ^t)", regret, allowed.clone()).trivially(&range).with("time", time);
    if let Some(regret) = settled_regret(meter, &from)? {
        return Ok(claim(regret.into()));
    }
    let measure = || match worst_regret(meter, from.lower())? {
        first if from.is_point() => Ok(first),
        first => Ok(first.hull(&worst_regret(meter, from.upper())?)),
    };
    match measure() {
        Err(refusal @ (Error::Limit(_) | Error::Accuracy(_))) if !meter.is_refined() => {
            let any = Side::bracket(value(meter, "reg")?.hull(&range));
            Ok(claim(any).remarking(format!("the regret at that time is unknown, as {refusal}")))
        }
        regret => Ok(claim(regret?.into())),
    }
}

/// The first time from `time` on that the chain has.
fn first_time(meter: &Meter<'_>, time: &Interval) -> Result<Interval> {
    let time = time.max(&0.into());
    Ok(if meter.smallest()?.chain.facts().continuous { time } else { time.ceil() })
}

/// The regret at `t`, if by then every start has the stationary one, to all its digits. The paper's times are so
/// long that this is the rule, and then no power of P is needed.
fn settled_regret(meter: &Meter<'_>, t: &Interval) -> Result<Option<Interval>> {
    let (stationary, range) = (value(meter, "reg")?, value(meter, "R")?);
    if range.upper().is_zero() || meter.smallest()?.chain.facts().continuous {
        return Ok(range.upper().is_zero().then_some(range));
    }
    // In doubles whatever the precision, since the exponent may have thousands of digits.
    let (entropy, t) = (value(meter, "log(1/mu_min)/2")?.with_bits(0), t.with_bits(0));
    let settled = |rho: Interval| {
        let excess = ((-(rho.with_bits(0) * &t)).exp() * &entropy).sqrt() * range.with_bits(0);
        let is_negligible = *excess.upper() < stationary.lower().times_power_of_two(-(meter.bits() as i64));
        is_negligible.then(|| &stationary + excess.hull(&0.into()))
    };
    match settled(closed_form_rho(meter, Reversal::Multiplicative)?) {
        None => Ok(settled(meter.get(&RHO)?)),
        regret => Ok(regret),
    }
}

fn worst_regret(meter: &Meter<'_>, t: &Real) -> Result<Interval> {
    if t.is_zero() {
        return value(meter, "R");
    } else if !t.is_finite() {
        return value(meter, "reg");
    }
    let space = meter.smallest()?;
    let answer =
        meter.powers(space)?.solve(question::WorstRegret { objective: space.objective()?, t: &t.to_exact() })?;
    meter.rest_on(&answer);
    Ok(answer.map(|(_, regret)| regret).interval().max(&0.into()) / value(meter, "scale")?)
}
