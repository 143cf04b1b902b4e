//! Theorem 9 and the steps of its proof: any rule that is close to log-linear learning.

use super::log_sobolev::rho_at_least;
use super::prelude::*;
use crate::claims::regret::regret_from;

pub(super) fn claims() -> Vec<Claim> {
    let past = |threshold| [Potential, Actions(4), Beta(threshold)];
    let as_printed = |meter: &Meter<'_>| perturbed(meter, "matrix_distance_l2", "T_9(p)");
    let claims = [
        Claim::native("theorem-9", Status::True, "reg(μ^t) ≤ ε + L√n ‖P−P_ℓ‖₂ for all t ≥ T₉(p)", as_printed)
            .given(past(Threshold::Theorem9)),
        Claim::native(
            "theorem-9-corrected",
            Status::Ours,
            "reg(μ^t) ≤ ε + ½L√n ‖P−P_ℓ‖₂ for all t ≥ N⌈log(1/η)/δ⌉, with δ = n N! (p/N)^N",
            |meter| perturbed(meter, "matrix_distance_l2/2", "N*ceil(log(1/eta)/delta)"),
        )
        .given(past(Threshold::Eq6)),
        Claim::native(
            "theorem-9-omega",
            Status::Misprint,
            "Theorem 9 for β ≥ log(1/ε)/max(ε,Δ), its printed Ω with the constant 1",
            as_printed,
        )
        .given(past(Threshold::Omega)),
        Claim::bound("theorem-9-mu-min", Status::True, "μ_min ≥ N! (p/N)^N", "μ_min", "mu_min >= delta/n")
            .given([Actions(4)]),
        Claim::native("theorem-9-rho", Status::True, "ρ ≥ (2π)^{5/2} n p^{N+3}/(25 N^{3/2} e^N)", |meter| {
            rho_at_least(meter, "rho_9(p)")
        })
        .given([Actions(4)]),
        Claim::native(
            "theorem-9-rho-corrected",
            Status::Ours,
            "ρ ≥ (A − 2 + 2/N) p δ/((N + Ap) S² (1 + log n)), with S the congestion of the shortest paths",
            |meter| rho_at_least(meter, "(A - 2 + 2/N)*p*delta/((N + A*p)*congestion^2*(1 + log(n)))"),
        )
        .given([Actions(2)]),
    ];
    claims.map(Claim::about_any_rule).into()
}

/// reg(μ^t) ≤ ε + L√n·`distance` for all t ≥ `time`, with L = L(P_ℓ) of Lemma 8.
pub(super) fn perturbed(meter: &Meter<'_>, distance: &'static str, time: &'static str) -> Result<Inequality> {
    let (distance, epsilon) = (value(meter, distance)?, value(meter, "epsilon")?);
    let allowed = match distance.upper().is_zero() {
        true => epsilon.into(),
        false => Side::bracket(epsilon + value(meter, "L_other*sqrt(n)")? * distance),
    };
    regret_from(meter, &value(meter, time)?, allowed)
}
