//! Corollary 10: log-linear learning on utilities with noise of at most ξ.

use super::prelude::*;
use super::theorem_9::{perturbed, printed_time};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "cor-10",
        status: Status::True,
        statement: "reg(μ^t) ≤ ε + 7L n^{3/2} βξ/(2N) for all t ≥ T₉(e^{−β(1+2ξ)}/A)",
        scope: Scope::NOISY,
        hypotheses: &[Potential, Actions(4), SmallNoise, Beta(Threshold::Theorem9)],
        test: |case| {
            let noise = (-case.count(2) * beta_xi(case)?).exp();
            let p = case.exp_beta(-1)? * noise / case.symbols()?.actions;
            perturbed(case, &printed_norm(case)?, printed_time(case, &p)?)
        },
    },
    Claim {
        id: "cor-10-norm",
        status: Status::True,
        statement: "‖P−P_ℓ‖₂ ≤ 7nβξ/(2N)",
        scope: Scope::NOISY,
        hypotheses: &[Actions(4), SmallNoise],
        test: |case| norm_at_most(case, printed_norm(case)?),
    },
    Claim {
        id: "cor-10-norm-corrected",
        status: Status::Ours,
        statement: "‖P−P_ℓ‖₂ ≤ βξ√(A/2)",
        scope: Scope::NOISY,
        hypotheses: &[Actions(2)],
        test: |case| norm_at_most(case, beta_xi(case)? * (case.symbols()?.actions / case.count(2)).sqrt()),
    },
];

/// βξ, which the scale of the payoffs does not change.
fn beta_xi(case: &Case) -> Result<Real> {
    let play = case.play()?;
    Ok(case.real(&(&play.beta * play.values.number(&rules::NOISE_BOUND)?)))
}

fn printed_norm(case: &Case) -> Result<Real> {
    let Symbols { players, profiles, .. } = case.symbols()?;
    Ok(case.count(7) * profiles * beta_xi(case)? / (case.count(2) * players))
}

/// Two rules whose choice does not depend on the old action are never further apart than √(2A).
pub(super) fn norm_at_most(case: &Case, bound: Real) -> Result<Inequality> {
    let trivial = (case.count(2) * case.symbols()?.actions).sqrt();
    Ok(Inequality::at_most("‖P−P_ℓ‖₂", case.matrix_distance()?, bound).trivially(&trivial))
}
