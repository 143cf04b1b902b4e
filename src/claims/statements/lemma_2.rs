//! Lemma 2: the mixing time from the log-Sobolev constant.

use super::prelude::*;

pub(super) fn claims() -> Vec<Claim> {
    vec![
        Claim::bound(
            "lemma-2",
            Status::False,
            "t_mix(ε) ≤ (log log(1/μ_min) + 2 log(1/ε))/ρ",
            "t_mix(ε)",
            "t_mix(epsilon) <= B",
        )
        .given([Ergodic])
        .or_implied_by(by_halving),
        Claim::bound(
            "lemma-2-corrected",
            Status::Ours,
            "t_mix(ε) ≤ max(0, (log log(1/μ_min) + 2 log(1/ε))/ρ)",
            "t_mix(ε)",
            "t_mix(epsilon) <= max(0, B)",
        )
        .given([Ergodic])
        .or_implied_by(by_halving),
    ]
}

/// After the first t_mix(¼) steps, each further t_mix(¼) halves the distance from μ.
fn by_halving(meter: &Meter<'_>) -> Result<Inequality> {
    let time = value(meter, "mixing_time*max(1, ceil(log2(1/epsilon)) - 1)")?.hull(&0.into());
    let claim = Inequality::at_most("t_mix(ε)", Side::bracket(time), Side::of(meter, &formula("B"))?);
    Ok(claim.remarking("t_mix(ε) is bounded from t_mix(¼); `check` measures it"))
}
