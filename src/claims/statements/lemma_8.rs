//! Lemma 8: the stationary law is a Lipschitz function of the transition matrix.

use super::prelude::*;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "lemma-8",
        status: Status::True,
        statement: "‖μ₁−μ₂‖₂ ≤ min_k L(P_k) ‖P₁−P₂‖₂, with L(P) = (2n/ρ)(log log(1/μ_min) + log 8n)",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| lipschitz_with(case, lipschitz_constant),
    },
    Claim {
        id: "lemma-8-corrected",
        status: Status::Ours,
        statement: "‖μ₁−μ₂‖₂ ≤ √(2n) min_k t_mix(P_k, ¼) ‖P₁−P₂‖₂",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| lipschitz_with(case, |one| Ok(((one.count(2) * one.size()).sqrt() * one.mixing_time()?).into())),
    },
];

/// L(P) = (2n/ρ)(log log(1/μ_min) + log 8n).
pub(super) fn lipschitz_constant(case: &Case) -> Result<Bracket> {
    let logarithms = ln_inverse(&case.mu_min()?).ln() + (case.count(8) * case.size()).ln();
    let top = case.count(2) * case.size() * logarithms;
    Ok(over(&case.rho(Multiplicative)?, |rho| quotient(&top, rho)))
}

fn lipschitz_with(case: &Case, constant: fn(&Case) -> Result<Bracket>) -> Result<Inequality> {
    let other = case.other()?;
    Ergodic.require(other).map_err(|error| error.at("the second chain"))?;
    let distance = case.matrix_distance()?;
    let (first, second) = (constant(case)?, constant(other)?);
    let least = Bracket { lower: smaller(first.lower, second.lower), upper: smaller(first.upper, second.upper) };
    let bound = over(&least, |constant| stretched(constant, &distance));
    Ok(Inequality::at_most("‖μ₁−μ₂‖₂", case.stationary_distance()?, bound)
        .trivially(&case.count(2).sqrt())
        .with("lipschitz_constant", least.lower)
        .with("matrix_distance_l2", distance))
}
