//! Eq 16 and 26: the log-Sobolev constants of log-linear and binary learning, from β alone.

use super::prelude::*;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "eq-16",
        status: Status::True,
        statement: "ρ ≥ c₀ e^{−4β}/(N²A⁵)",
        scope: Scope::LOG_LINEAR,
        hypotheses: &[Potential, Actions(4)],
        test: |case| case.rho_at_least(Multiplicative, printed_rho(case)?),
    },
    Claim {
        id: "eq-16-corrected",
        status: Status::Ours,
        statement: "ρ ≥ e^{−βR} ρ̂",
        scope: Scope::LOG_LINEAR,
        hypotheses: &[Potential, Ergodic],
        test: |case| case.rho_at_least(Multiplicative, case.rho_of_gibbs_rule()?),
    },
    Claim {
        id: "eq-26",
        status: Status::True,
        statement: "ρ ≥ c₀ e^{−4β}/(8N²A⁵)",
        scope: Scope::BINARY,
        hypotheses: &[Potential, Actions(4)],
        test: |case| case.rho_at_least(Multiplicative, printed_rho(case)?),
    },
    Claim {
        id: "eq-26-corrected",
        status: Status::Ours,
        statement: "ρ ≥ e^{−βR} ρ̂/2",
        scope: Scope::BINARY,
        hypotheses: &[Potential, Ergodic],
        test: |case| case.rho_at_least(Multiplicative, case.rho_of_gibbs_rule()?),
    },
];

/// c₀ e^{−4β}/(sN²A⁵), with s = 8 for binary learning and 1 for log-linear.
pub(super) fn printed_rho(case: &Case) -> Result<Real> {
    let Symbols { players, actions, .. } = case.symbols()?;
    let slowdown = case.count(if case.rule() == rules::BINARY { 8 } else { 1 });
    Ok(c0(case.precision()) * case.exp_beta(-4)? / (slowdown * power(&players, 2) * power(&actions, 5)))
}
