//! Theorems 3 and 7: the time after which log-linear and binary learning are within ε of the best.

use super::eq_16::printed_rho;
use super::prelude::*;

const PRINTED: &[Hypothesis] = &[Potential, Actions(4), Beta(Threshold::Eq6)];
const SHARPER: &[Hypothesis] = &[Potential, Ergodic, Beta(Threshold::CorrectedHalf)];

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "theorem-3",
        status: Status::False,
        statement: "reg(μ^t) ≤ ε for all t ≥ (N²A⁵/c₀) e^{4β} (log log n + log β + 2 log(4/ε))",
        scope: Scope::LOG_LINEAR,
        hypotheses: PRINTED,
        test: |case| converges_by(case, printed_time(case)?),
    },
    Claim {
        id: "theorem-3-corrected",
        status: Status::Ours,
        statement: "reg(μ^t) ≤ ε for all t ≥ (N²A⁵/c₀) e^{4β} (log(log n + β) + 2 log(4/ε))",
        scope: Scope::LOG_LINEAR,
        hypotheses: PRINTED,
        test: |case| converges_by(case, corrected_time(case)?),
    },
    Claim {
        id: "theorem-3-sharper",
        status: Status::Ours,
        statement: "reg(μ^t) ≤ ε for all t ≥ (e^{βR}/ρ̂) (log((log n + β)/2) + 2 log(2/ε))",
        scope: Scope::LOG_LINEAR,
        hypotheses: SHARPER,
        test: |case| converges_by(case, sharper_time(case)?),
    },
    Claim {
        id: "theorem-7",
        status: Status::False,
        statement: "reg(μ^t) ≤ ε for all t ≥ (8N²A⁵/c₀) e^{4β} (log log n + log β + 2 log(4/ε))",
        scope: Scope::BINARY,
        hypotheses: PRINTED,
        test: |case| converges_by(case, printed_time(case)?),
    },
    Claim {
        id: "theorem-7-corrected",
        status: Status::Ours,
        statement: "reg(μ^t) ≤ ε for all t ≥ (8N²A⁵/c₀) e^{4β} (log(log n + β) + 2 log(4/ε))",
        scope: Scope::BINARY,
        hypotheses: PRINTED,
        test: |case| converges_by(case, corrected_time(case)?),
    },
    Claim {
        id: "theorem-7-sharper",
        status: Status::Ours,
        statement: "reg(μ^t) ≤ ε for all t ≥ (2e^{βR}/ρ̂) (log((log n + β)/2) + 2 log(2/ε))",
        scope: Scope::BINARY,
        hypotheses: SHARPER,
        test: |case| converges_by(case, sharper_time(case)?),
    },
];

impl Case {
    /// The time T of Theorem 3 for log-linear learning, or of Theorem 7 for binary learning, as printed.
    /// [`Error::Undefined`] for another rule, and where a hypothesis is unmet.
    pub(crate) fn theorem_time(&self) -> Result<Real> {
        if ![rules::LOG_LINEAR, rules::BINARY].contains(&self.rule()) {
            return Err(Error::Undefined("Theorems 3 and 7 are about log-linear and binary learning".into()));
        }
        PRINTED.iter().try_for_each(|hypothesis| hypothesis.require(self))?;
        printed_time(self).map(|time| larger(time, Real::zero()))
    }
}

/// log `size` + log β + 2 log(4/ε), which is −∞ at β = 0.
pub(super) fn printed_logarithms(case: &Case, size: &Real) -> Result<Real> {
    let beta = case.beta()?;
    Ok(if beta.is_zero() { -infinity() } else { size.ln() + beta.ln() + accuracy_term(case, 4) })
}

/// 2 log(`parts`/ε).
fn accuracy_term(case: &Case, parts: usize) -> Real {
    case.count(2) * (case.count(parts) / case.epsilon()).ln()
}

fn printed_time(case: &Case) -> Result<Real> {
    Ok(printed_logarithms(case, &case.size().ln())? / printed_rho(case)?)
}

fn corrected_time(case: &Case) -> Result<Real> {
    Ok(((case.size().ln() + case.beta()?).ln() + accuracy_term(case, 4)) / printed_rho(case)?)
}

fn sharper_time(case: &Case) -> Result<Real> {
    let entropy = (case.size().ln() + case.beta()?) / case.count(2);
    Ok((entropy.ln() + accuracy_term(case, 2)) / case.rho_of_gibbs_rule()?)
}
