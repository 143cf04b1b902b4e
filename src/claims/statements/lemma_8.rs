//! Lemma 8: the stationary law is a Lipschitz function of the transition matrix.

use super::prelude::*;

pub(super) fn claims() -> Vec<Claim> {
    let claims = [
        Claim::native(
            "lemma-8",
            Status::True,
            "‖μ₁−μ₂‖₂ ≤ min_k L(P_k) ‖P₁−P₂‖₂, with L(P) = (2n/ρ)(log log(1/μ_min) + log 8n)",
            |meter| lipschitz_with(meter, "min(L, L_other)"),
        ),
        Claim::native(
            "lemma-8-corrected",
            Status::Ours,
            "‖μ₁−μ₂‖₂ ≤ √(2n) min_k t_mix(P_k, ¼) ‖P₁−P₂‖₂",
            |meter| lipschitz_with(meter, "sqrt(2*n)*min(mixing_time, mixing_time_other)"),
        ),
    ];
    claims.map(|claim| claim.given([Ergodic])).into()
}

fn lipschitz_with(meter: &Meter<'_>, constant: &'static str) -> Result<Inequality> {
    meter.on(&meter.reference()?, |other| Ergodic.require(other).map_err(|error| error.at("the second chain")))?;
    let (distance, constant) = (value(meter, "matrix_distance_l2")?, Side::of(meter, &formula(constant))?);
    let bound = Side { interval: &constant.interval * &distance, ..constant };
    Ok(Inequality::at_most("‖μ₁−μ₂‖₂", value(meter, "stationary_distance_l2")?, bound)
        .trivially(&value(meter, "sqrt(2)")?)
        .with("lipschitz_constant", &constant.interval.lower().clone().into())
        .with("matrix_distance_l2", &distance))
}
