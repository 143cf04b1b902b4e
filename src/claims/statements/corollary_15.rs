//! Eq 23 and Corollaries 6 and 15: the modified rule on the count vectors of a symmetric game.

use super::lemma_4::within_epsilon;
use super::prelude::*;
use super::theorem_3::printed_logarithms;

const COROLLARY: Claim = Claim {
    id: "cor-15",
    status: Status::False,
    statement: "for some c > 0, reg(μ^t) ≤ ε for all t ≥ (N/(αc)) e^{3β} (log((A−1) log(N+1)) + log β + 2 log(4/ε))",
    scope: Scope::MODIFIED,
    hypotheses: &[Potential, Actions(2), Beta(Threshold::Eq23)],
    test: for_some_constant,
};

const CORRECTED: Claim = Claim {
    id: "cor-15-corrected",
    status: Status::Ours,
    statement: "reg(μ^t) ≤ ε for all t ≥ log(1/(ε√μ_min))/γ, where γ is the gap of the generator",
    scope: Scope::MODIFIED,
    hypotheses: &[Potential, Actions(2), Beta(Threshold::CorrectedHalf)],
    test: |case| converges_by(case, ln_inverse(&(case.epsilon() * case.mu_min()?.sqrt())) / case.solver()?.gap()?),
};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "eq-23",
        status: Status::False,
        statement: "β ≥ β₂₃ = log((N+1)^{A−1}(1−ε)/(εm))/max(ε,Δ) implies reg(μ) ≤ ε",
        scope: Scope::MODIFIED,
        hypotheses: &[Potential, Beta(Threshold::Eq23)],
        test: within_epsilon,
    },
    Claim {
        id: "eq-23-corrected",
        status: Status::Ours,
        statement: "β ≥ β₂₃* = log((N+1)^{A−1}(1−ε)/(εm*))/max(ε,Δ) implies reg(μ) ≤ ε",
        scope: Scope::MODIFIED,
        hypotheses: &[Potential, Beta(Threshold::Eq23Corrected)],
        test: within_epsilon,
    },
    // Corollary 6 is the paper's sketch of Corollary 15, and has no constants of its own.
    Claim { id: "cor-6", ..COROLLARY },
    Claim { id: "cor-6-corrected", ..CORRECTED },
    COROLLARY,
    CORRECTED,
];

/// The paper never gives c. The claim fails for every c if the regret never falls to ε, or if the time
/// is not positive where some is needed; otherwise it holds up to a largest c.
fn for_some_constant(case: &Case) -> Result<Inequality> {
    let stationary = within_epsilon(case)?;
    if stationary.outcome(case.precision()) != Outcome::Holds {
        return Ok(stationary.remarking("the regret stays above ε for ever, whatever the constant c"));
    }
    let Symbols { players, actions, .. } = case.symbols()?;
    let logarithms = printed_logarithms(case, &((actions - Real::one()) * (&players + Real::one()).ln()))?;
    let unit_time = players / case.real(&case.play()?.values.number(&rules::ALPHA)?) * case.exp_beta(3)? * logarithms;
    if unit_time <= Real::zero() {
        return Ok(converges_by(case, unit_time)?.remarking("the time is not positive, whatever the constant c"));
    }
    let needed = case.worst_convergence_time()?;
    let largest = quotient(&unit_time, &needed);
    let remark = if needed.is_zero() { "for every c".into() } else { format!("for every c up to {largest:.6}") };
    Ok(stationary
        .with("worst_convergence_time", needed)
        .with("largest_c", largest)
        .remarking(format!("{remark}; the paper does not give c")))
}
