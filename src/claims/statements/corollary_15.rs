//! Eq 23 and Corollaries 6 and 15: the modified rule on the count vectors of a symmetric game.

use super::lemma_4::regret_claim;
use super::prelude::*;

/// The printed time for c = 1.
const UNIT_TIME: &str = "N/alpha*exp(3*b)*(log((A - 1)*log(N + 1)) + log_b + 2*log(4/epsilon))";

pub(super) fn claims() -> Vec<Claim> {
    let corollary = Claim::native(
        "cor-15",
        Status::False,
        "for some c > 0, reg(μ^t) ≤ ε for all t ≥ (N/(αc)) e^{3β} (log((A−1) log(N+1)) + log β + 2 log(4/ε))",
        for_some_constant,
    )
    .given([Potential, Actions(2), Beta(Threshold::Eq23)]);
    let corrected = Claim::native(
        "cor-15-corrected",
        Status::Ours,
        "reg(μ^t) ≤ ε for all t ≥ log(1/(ε√μ_min))/γ, where γ is the gap of the generator",
        |meter| converges_by(meter, "log(1/(epsilon*sqrt(mu_min)))/gap"),
    )
    .given([Potential, Actions(2), Beta(Threshold::CorrectedHalf)]);
    let claims = [
        regret_claim(
            "eq-23",
            Status::False,
            "β ≥ β₂₃ = log((N+1)^{A−1}(1−ε)/(εm))/max(ε,Δ) implies reg(μ) ≤ ε",
            Threshold::Eq23,
            "reg <= epsilon",
        ),
        regret_claim(
            "eq-23-corrected",
            Status::Ours,
            "β ≥ β₂₃* = log((N+1)^{A−1}(1−ε)/(εm*))/max(ε,Δ) implies reg(μ) ≤ ε",
            Threshold::Eq23Corrected,
            "reg <= epsilon",
        ),
        // Corollary 6 is the paper's sketch of Corollary 15, and has no constants of its own.
        corollary.alias("cor-6"),
        corrected.alias("cor-6-corrected"),
        corollary,
        corrected,
    ];
    claims.map(|claim| claim.about(&[MODIFIED])).into()
}

/// The paper never gives c. The claim fails for every c if the regret never falls to ε, or if the time
/// is not positive where some is needed; otherwise it holds up to a largest c.
fn for_some_constant(meter: &Meter<'_>) -> Result<Inequality> {
    let stationary = compare(meter, "stationary regret", "reg <= epsilon")?.trivially(&value(meter, "R")?);
    match stationary.truth() {
        Some(true) => {}
        Some(false) => return Ok(stationary.remarking("the regret stays above ε for ever, whatever the constant c")),
        None => return Ok(stationary),
    }
    let unit_time = value(meter, UNIT_TIME)?;
    if *unit_time.lower() <= Real::zero() {
        return Ok(converges_by(meter, UNIT_TIME)?.remarking("the time is not positive, whatever the constant c"));
    }
    let needed = value(meter, "worst_convergence_time")?;
    let stationary = stationary.with("worst_convergence_time", &needed);
    if needed.upper().is_zero() {
        return Ok(stationary.remarking("for every c; the paper does not give c"));
    }
    let largest = unit_time / needed;
    let remark = format!("for every c up to {:.6}; the paper does not give c", largest.midpoint());
    Ok(stationary.with("largest_c", &largest).remarking(remark))
}
