//! Claims of the form "for all t ≥ T, from any start, the regret is small".
//!
//! The largest regret over starts never rises with t, so one time decides them all.

use super::Case;
use super::formula::{first_step, larger, ln_inverse, power, quotient};
use super::inequality::{Inequality, Outcome};
use crate::chain::{Bracket, Reversal};
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};

/// TV(μ^t, μ)² ≤ ½ e^{−ρt} log(1/μ_min), from any start.
pub(super) fn squared_tv_bound(mu_min: &Real, rho: &Real, t: &Real) -> Real {
    (-(rho * t)).exp() * ln_inverse(mu_min).times_power_of_two(-1)
}

/// The claim that the regret is at most ε from `time` on, as the time that this takes against `time`.
pub(super) fn converges_by(case: &Case, time: Real) -> Result<Inequality> {
    let (stationary, continuous) = (case.stationary_regret()?, case.chain().facts().continuous);
    let from = if continuous { larger(time.clone(), Real::zero()) } else { first_step(&time) };
    let claim = |needed: Bracket| Inequality::at_most("time to regret ε", needed, from.clone());
    let mut claim = match case.worst_convergence_time() {
        Ok(needed) => claim(needed.into()),
        Err(Error::Undefined(_)) => return regret_from(case, time, case.epsilon().into()),
        Err(refusal @ (Error::Limit(_) | Error::Accuracy(_))) => {
            let upper = time_from_rho(case, &stationary).map_err(|_| refusal.clone())?;
            claim(Bracket { lower: Real::zero(), upper }).remarking(format!("the time is bounded from ρ, as {refusal}"))
        }
        Err(other) => return Err(other),
    };
    if time <= Real::zero() {
        claim = claim.remarking("the time bound is not positive, so the claim covers t = 0");
    }
    if claim.outcome(case.precision()) == Outcome::Violated {
        claim = claim.with("regret_at_time", worst_regret(case, &from)?);
    }
    claim.printed = Some(time.clone());
    claim.vacuous = case.epsilon() >= case.range()?;
    Ok(claim.with("time", time).with("stationary_regret", stationary))
}

/// The time by which reg(μ) + R·TV ≤ ε, by [`squared_tv_bound`].
fn time_from_rho(case: &Case, stationary: &Real) -> Result<Real> {
    let room = larger(case.epsilon() - stationary, Real::zero());
    let squared_tv = squared_tv_bound(&case.mu_min()?, &Real::zero(), &Real::zero());
    let excess = larger(quotient(&(squared_tv * power(&case.range()?, 2)), &power(&room, 2)), Real::one());
    Ok(quotient(&excess.ln(), &case.rho(Reversal::Multiplicative)?.lower) + Real::one())
}

/// The claim that the regret is at most `allowed` from `time` on, as the largest such regret against `allowed`.
pub(super) fn regret_from(case: &Case, time: Real, allowed: Bracket) -> Result<Inequality> {
    let (quantity, range) = ("reg(μ^t)", case.range()?);
    let claim = |regret: Bracket| Inequality::at_most(quantity, regret, allowed.clone()).trivially(&range);
    let from = first_step(&time);
    let claim = if is_settled(case, &from)? {
        claim(case.stationary_regret()?.into())
    } else {
        match worst_regret(case, &from) {
            Err(refusal @ (Error::Limit(_) | Error::Accuracy(_))) => {
                let any = Bracket { lower: case.stationary_regret()?, upper: range.clone() };
                claim(any).remarking(format!("the regret at that time is unknown, as {refusal}"))
            }
            regret => claim(regret?.into()).with_floor(1.0),
        }
    };
    Ok(claim.with("time", time))
}

/// Whether by `t` every start has the stationary regret, to all its digits. The paper's times are so
/// long that this is the rule, and then no power of P is needed.
fn is_settled(case: &Case, t: &Real) -> Result<bool> {
    if case.range()?.is_zero() || case.chain().facts().continuous {
        return Ok(case.range()?.is_zero());
    }
    let last_place = case.stationary_regret()?.times_power_of_two(-(case.precision().bits() as i64));
    // In doubles whatever the precision, since the exponent may have thousands of digits.
    let rough = |value: &Real| Real::from(value.to_wide());
    let (mu_min, t, negligible) = (rough(&case.mu_min()?), rough(t), rough(&power(&last_place, 2)));
    let is_enough = |rho: &Real| squared_tv_bound(&mu_min, &rough(rho), &t) < negligible;
    Ok(is_enough(&case.closed_form_rho(Reversal::Multiplicative)?)
        || is_enough(&case.rho(Reversal::Multiplicative)?.lower))
}

fn worst_regret(case: &Case, t: &Real) -> Result<Real> {
    if t.is_zero() {
        return case.range();
    }
    let (_, regret) = case.powers()?.worst_regret(case.objective()?, &t.to_exact())?;
    Ok(regret / case.scale()?)
}
