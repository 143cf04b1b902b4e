//! The Gibbs laws: Eq 5, Eq 25 and the law of the modified rule.

use super::prelude::*;
use crate::number::Exact;

const STATEMENT: &str = "μ ∝ e^{βΦ} is in detailed balance: μ_a P_ab = μ_b P_ba";

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "eq-5",
        status: Status::True,
        statement: STATEMENT,
        scope: Scope::LOG_LINEAR,
        hypotheses: &[Potential],
        test: detailed_balance,
    },
    Claim {
        id: "eq-25",
        status: Status::True,
        statement: STATEMENT,
        scope: Scope::BINARY,
        hypotheses: &[Potential],
        test: detailed_balance,
    },
    Claim {
        id: "modified-law",
        status: Status::True,
        statement: "μ(v) ∝ e^{βΦ(v)} on count vectors is in detailed balance, if α/z is the clock's rate",
        scope: Scope::MODIFIED,
        hypotheses: &[Potential],
        test: detailed_balance,
    },
];

/// The largest μ_a P_ab / (μ_b P_ba), with μ from the formula and P from the rule. No solver takes part.
/// Payoffs that miss their potential by a rounding defect d may move it by a factor e^{2βd}.
fn detailed_balance(case: &Case) -> Result<Inequality> {
    let (moves, objective) = (case.moves()?, case.objective()?);
    let weight = |(state, value)| Ok(case.exp_beta_times(&(value - objective.max()))? * case.profiles_in(state));
    let weights: Vec<Real> = objective.values().iter().enumerate().map(weight).collect::<Result<_>>()?;
    let imbalance = edges(&moves).into_iter().fold(Real::one(), |worst, edge| {
        let (forth, back) = (&weights[edge.from] * edge.forth, &weights[edge.to] * edge.back);
        larger(worst, if forth > back { quotient(&forth, &back) } else { quotient(&back, &forth) })
    });
    let allowed = case.exp_beta_times(&(case.play()?.defect() * Exact::from(2)))?;
    Ok(Inequality::at_most("flow imbalance", imbalance, allowed))
}
