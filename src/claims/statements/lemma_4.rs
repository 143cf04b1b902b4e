//! Lemma 4, and the step of Theorem 3's proof that uses it: the regret of the stationary law.

use super::prelude::*;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "lemma-4",
        status: Status::False,
        statement: "β ≥ β₄ = log((n−m)(1−ε)/(εm))/max(ε,Δ) implies reg(μ) ≤ ε",
        scope: Scope::GIBBS,
        hypotheses: &[Potential, Beta(Threshold::Lemma4)],
        test: within_epsilon,
    },
    Claim {
        id: "lemma-4-corrected",
        status: Status::Ours,
        statement: "β ≥ β*(ε) = log((n−m)(1−ε)/(εm*))/max(ε,Δ) implies reg(μ) ≤ ε",
        scope: Scope::GIBBS,
        hypotheses: &[Potential, Beta(Threshold::Corrected)],
        test: within_epsilon,
    },
    Claim {
        id: "theorem-3-stationary",
        status: Status::False,
        statement: "β ≥ β₆ implies reg(μ) ≤ ε/2, a step in the proofs of Theorems 3 and 7",
        scope: Scope::GIBBS,
        hypotheses: &[Potential, Beta(Threshold::Eq6)],
        test: |case| within(case, case.epsilon() / case.count(2)),
    },
    Claim {
        id: "theorem-3-stationary-corrected",
        status: Status::Ours,
        statement: "β ≥ β₆ implies reg(μ) ≤ ε − η, with η = ε/(5 log(4n/ε))",
        scope: Scope::GIBBS,
        hypotheses: &[Potential, Beta(Threshold::Eq6)],
        test: |case| within(case, case.epsilon() - margin(case)),
    },
];

/// η = ε/(5 log(4n/ε)): the part of ε that Eq 6 leaves for the error of mixing.
pub(super) fn margin(case: &Case) -> Real {
    let epsilon = case.epsilon();
    &epsilon / (case.count(5) * (case.count(4) * case.size() / &epsilon).ln())
}

pub(super) fn within_epsilon(case: &Case) -> Result<Inequality> {
    within(case, case.epsilon())
}

fn within(case: &Case, allowed: Real) -> Result<Inequality> {
    Ok(Inequality::at_most("stationary regret", case.stationary_regret()?, allowed).trivially(&case.range()?))
}
