//! Lemma 4, and the step of Theorem 3's proof that uses it: the regret of the stationary law.

use super::prelude::*;

pub(super) fn claims() -> Vec<Claim> {
    let claims = [
        regret_claim(
            "lemma-4",
            Status::False,
            "β ≥ β₄ = log((n−m)(1−ε)/(εm))/max(ε,Δ) implies reg(μ) ≤ ε",
            Threshold::Lemma4,
            "reg <= epsilon",
        ),
        regret_claim(
            "lemma-4-corrected",
            Status::Ours,
            "β ≥ β*(ε) = log((n−m)(1−ε)/(εm*))/max(ε,Δ) implies reg(μ) ≤ ε",
            Threshold::Corrected,
            "reg <= epsilon",
        ),
        regret_claim(
            "theorem-3-stationary",
            Status::False,
            "β ≥ β₆ implies reg(μ) ≤ ε/2, a step in the proofs of Theorems 3 and 7",
            Threshold::Eq6,
            "reg <= epsilon/2",
        ),
        regret_claim(
            "theorem-3-stationary-corrected",
            Status::Ours,
            "β ≥ β₆ implies reg(μ) ≤ ε − η, with η = ε/(5 log(4n/ε))",
            Threshold::Eq6,
            "reg <= epsilon - eta",
        ),
    ];
    claims.map(|claim| claim.about(&[LOG_LINEAR, BINARY])).into()
}

/// The claim that past a `threshold` the stationary regret meets a `comparison`.
pub(super) fn regret_claim(
    id: &str,
    status: Status,
    statement: &str,
    threshold: Threshold,
    comparison: &'static str,
) -> Claim {
    Claim::bound(id, status, statement, "stationary regret", comparison)
        .trivially("R")
        .given([Potential, Beta(threshold)])
}
