//! Corollary 11: log-linear learning with a share ξ of uniform exploration.

use super::corollary_10::norm_at_most;
use super::prelude::*;
use super::theorem_9::{perturbed, printed_time};
use crate::number::{Exact, sum};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "cor-11",
        status: Status::True,
        statement: "reg(μ^t) ≤ ε + L n ξ/√N for all t ≥ T₉((ξ + (1−ξ)e^{−β})/A)",
        scope: Scope::FIXED_SHARE,
        hypotheses: &[Potential, Actions(4), Beta(Threshold::Theorem9)],
        test: |case| {
            let rest = case.real(&(Exact::ONE - &case.play()?.values.number(&rules::XI)?));
            let p = (xi(case)? + rest * case.exp_beta(-1)?) / case.symbols()?.actions;
            perturbed(case, &printed_norm(case)?, printed_time(case, &p)?)
        },
    },
    Claim {
        id: "cor-11-norm",
        status: Status::True,
        statement: "‖P−P_ℓ‖₂ ≤ ξ√(n/N)",
        scope: Scope::FIXED_SHARE,
        hypotheses: &[Actions(4)],
        test: |case| norm_at_most(case, printed_norm(case)?),
    },
    Claim {
        id: "cor-11-norm-corrected",
        status: Status::Ours,
        statement: "‖P−P_ℓ‖₂ ≤ ξ√(A−1)",
        scope: Scope::FIXED_SHARE,
        hypotheses: &[Actions(2)],
        test: |case| norm_at_most(case, xi(case)? * case.count(case.actions()? - 1).sqrt()),
    },
    Claim {
        id: "cor-11-frobenius",
        status: Status::Misprint,
        statement: "‖P−P_ℓ‖_F ≤ ξ√(n/N), the step by which the proof bounds the spectral norm",
        scope: Scope::FIXED_SHARE,
        hypotheses: &[Actions(4)],
        test: |case| {
            let claim = Inequality::at_most("‖P−P_ℓ‖_F", frobenius_distance(case)?, printed_norm(case)?);
            Ok(claim.with_floor(xi(case)?.to_f64()))
        },
    },
];

fn xi(case: &Case) -> Result<Real> {
    Ok(case.real(&case.play()?.values.number(&rules::XI)?))
}

fn printed_norm(case: &Case) -> Result<Real> {
    let Symbols { players, profiles, .. } = case.symbols()?;
    Ok(xi(case)? * (profiles / players).sqrt())
}

/// P − P_ℓ = ξ(P̂ − P_ℓ), where P̂ holds with probability 1/A and makes each move with 1/(NA).
fn frobenius_distance(case: &Case) -> Result<Real> {
    case.whole_chain()?;
    let (Symbols { players, actions, .. }, plain) = (case.symbols()?, case.other()?.moves()?);
    let (hold, step) = (Real::one() / &actions, Real::one() / (players * actions));
    let entries = (0..plain.rows()).flat_map(|a| plain.row(a).map(move |(b, chance)| (a == b, chance)));
    let squares = entries.map(|(holds, chance)| power(&(if holds { &hold } else { &step } - chance), 2));
    Ok(xi(case)? * sum(squares).sqrt())
}
