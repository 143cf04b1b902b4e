//! Corollaries 10 and 11: log-linear learning with noise of at most ξ, and with a share ξ of uniform exploration.

use super::prelude::*;
use super::theorem_9::perturbed;
use crate::quantity::moves;

pub(super) fn claims() -> Vec<Claim> {
    // Two rules whose choice does not depend on the old action are never further apart than √(2A).
    let norm = |id, status, statement, comparison| {
        Claim::bound(id, status, statement, "‖P−P_ℓ‖₂", comparison).trivially("sqrt(2*A)")
    };
    let noisy = [
        Claim::native(
            "cor-10",
            Status::True,
            "reg(μ^t) ≤ ε + 7L n^{3/2} βξ/(2N) for all t ≥ T₉(e^{−β(1+2ξ)}/A)",
            |meter| perturbed(meter, "7*n*beta*noise_bound/(2*N)", "T_9(exp(-b - 2*beta*noise_bound)/A)"),
        )
        .given([Potential, Actions(4), SmallNoise, Beta(Threshold::Theorem9)]),
        norm("cor-10-norm", Status::True, "‖P−P_ℓ‖₂ ≤ 7nβξ/(2N)", "matrix_distance_l2 <= 7*n*beta*noise_bound/(2*N)")
            .given([Actions(4), SmallNoise]),
        norm(
            "cor-10-norm-corrected",
            Status::Ours,
            "‖P−P_ℓ‖₂ ≤ βξ√(A/2)",
            "matrix_distance_l2 <= beta*noise_bound*sqrt(A/2)",
        )
        .given([Actions(2)]),
    ];
    let fixed_share = [
        Claim::native(
            "cor-11",
            Status::True,
            "reg(μ^t) ≤ ε + L n ξ/√N for all t ≥ T₉((ξ + (1−ξ)e^{−β})/A)",
            |meter| perturbed(meter, "xi*sqrt(n/N)", "T_9((xi + (1 - xi)*exp(-b))/A)"),
        )
        .given([Potential, Actions(4), Beta(Threshold::Theorem9)]),
        norm("cor-11-norm", Status::True, "‖P−P_ℓ‖₂ ≤ ξ√(n/N)", "matrix_distance_l2 <= xi*sqrt(n/N)")
            .given([Actions(4)]),
        norm("cor-11-norm-corrected", Status::Ours, "‖P−P_ℓ‖₂ ≤ ξ√(A−1)", "matrix_distance_l2 <= xi*sqrt(A - 1)")
            .given([Actions(2)]),
        Claim::native(
            "cor-11-frobenius",
            Status::Misprint,
            "‖P−P_ℓ‖_F ≤ ξ√(n/N), the step by which the proof bounds the spectral norm",
            |meter| Ok(Inequality::at_most("‖P−P_ℓ‖_F", frobenius_distance(meter)?, value(meter, "xi*sqrt(n/N)")?)),
        )
        .given([Actions(4)]),
    ];
    let noisy = noisy.map(|claim| claim.about(&[NOISY]));
    noisy.into_iter().chain(fixed_share.map(|claim| claim.about(&[FIXED_SHARE]))).collect()
}

/// P − P_ℓ = ξ(P̂ − P_ℓ), where P̂ holds with probability 1/A and makes each move with 1/(NA).
fn frobenius_distance(meter: &Meter<'_>) -> Result<Interval> {
    meter.full()?;
    let (plain, error) = meter.on(&meter.reference()?, moves)?;
    let (hold, step, spread) = (value(meter, "1/A")?, value(meter, "1/(N*A)")?, meter.spread(&error));
    let entries = (0..plain.rows()).flat_map(|a| plain.row(a).map(move |(b, chance)| (a == b, chance)));
    let misses = entries
        .map(|(holds, chance)| (if holds { &hold } else { &step } - Interval::point(chance.clone()) * &spread).abs());
    Ok(value(meter, "xi")? * misses.fold(Interval::from(0), |total, miss| total + &miss * &miss).sqrt())
}
