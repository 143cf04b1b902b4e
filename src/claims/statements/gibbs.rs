//! The Gibbs laws: Eq 5, Eq 25 and the law of the modified rule.

use super::prelude::*;
use crate::number::Exact;
use crate::quantity::{Edge, edges, gibbs_weights, moves};

pub(super) fn claims() -> Vec<Claim> {
    let claim = |id, statement, rule| {
        Claim::native(id, Status::True, statement, detailed_balance).about(&[rule]).given([Potential])
    };
    let on_profiles = "μ ∝ e^{βΦ} is in detailed balance: μ_a P_ab = μ_b P_ba";
    vec![
        claim("eq-5", on_profiles, LOG_LINEAR),
        claim("eq-25", on_profiles, BINARY),
        claim(
            "modified-law",
            "μ(v) ∝ e^{βΦ(v)} on count vectors is in detailed balance, if α/z is the clock's rate",
            MODIFIED,
        ),
    ]
}

/// The largest μ_a P_ab / (μ_b P_ba), with μ from the formula and P from the rule. No solver takes part.
///
/// Payoffs that miss their potential by a rounding defect d may move it by a factor e^{2βd}. With no defect the two
/// flows are one expression, so the intervals can only refute the claim, and where they do not it is an equality.
fn detailed_balance(meter: &Meter<'_>) -> Result<Inequality> {
    let (space, beta, (moves, error)) = (meter.largest()?, meter.beta()?, moves(meter)?);
    let weights = gibbs_weights(meter, space)?;
    let imbalance = |Edge { from, to, forth, back }| {
        let (forth, back) = (&weights[from] * Interval::point(forth), &weights[to] * Interval::point(back));
        (&forth / &back).max(&(back / forth))
    };
    let worst = edges(&moves)
        .into_iter()
        .map(imbalance)
        .fold(Interval::rounded(&Exact::ONE, meter.bits()), |worst, next| worst.max(&next));
    let worst = (worst * meter.spread(&error) / meter.spread(&error)).max(&1.into());
    let allowed = meter.fraction(beta * meter.potential()?.defect() * Exact::from(2)).exp();
    let claim = Inequality::at_most("flow imbalance", worst, allowed);
    Ok(Inequality { meets_bound: claim.truth().is_none() && meter.has_gibbs_law()?, ..claim })
}
