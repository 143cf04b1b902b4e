//! Lemma 5 and the steps of its proof: lower bounds on the log-Sobolev constant.

use super::prelude::*;
use crate::claims::log_sobolev::uniform_rho;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "lemma-5",
        status: Status::False,
        statement: "ρ ≥ c₀ A^{N−2} μ_min p³/N²",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(4)],
        test: |case| printed(case, Multiplicative, eq_21(case)? * eq_20(case)?),
    },
    Claim {
        id: "lemma-5-corrected",
        status: Status::Ours,
        statement: "ρ ≥ 2h A p (μ_min/μ_max) ρ̂",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(2)],
        test: |case| case.rho_at_least(Multiplicative, case.rho_by_comparison(Multiplicative)?),
    },
    Claim {
        id: "lemma-13",
        status: Status::True,
        statement: "ρ̂ ≥ 4π²/(25NA), where ρ̂ is the log-Sobolev constant of log-linear learning at β = 0",
        scope: Scope::LOG_LINEAR,
        hypotheses: &[Actions(4)],
        test: |case| {
            let Symbols { players, actions, .. } = case.symbols()?;
            let bound = c0(case.precision()) / (case.count(4) * &players * actions);
            Ok(Inequality::at_least("ρ̂", uniform_rho(case.actions()?, case.precision()) / players, bound))
        },
    },
    Claim {
        id: "eq-20",
        status: Status::True,
        statement: "ρ ≥ (p²/N) ρ(P)",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(4)],
        test: |case| {
            let factor = eq_20(case)?;
            let bound = over(&case.rho(Additive)?, |rho| &factor * rho);
            let claim = Inequality::at_least("ρ(PP*)", case.rho(Multiplicative)?, bound);
            if claim.outcome(case.precision()) == Outcome::Overlaps { ratio_at_least(case, factor) } else { Ok(claim) }
        },
    },
    Claim {
        id: "eq-20-corrected",
        status: Status::Ours,
        statement: "ρ/ρ(P) ≥ 2h",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| ratio_at_least(case, case.count(2) * case.least_holding()?),
    },
    Claim {
        id: "eq-21",
        status: Status::False,
        statement: "ρ(P) ≥ c₀ A^{N−2} μ_min p/N",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(4)],
        test: |case| printed(case, Additive, eq_21(case)?),
    },
    Claim {
        id: "eq-21-corrected",
        status: Status::Ours,
        statement: "ρ(P) ≥ A p (μ_min/μ_max) ρ̂",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(2)],
        test: |case| case.rho_at_least(Additive, case.rho_by_comparison(Additive)?),
    },
];

/// p²/N.
fn eq_20(case: &Case) -> Result<Real> {
    Ok(power(&case.p_min()?, 2) / case.symbols()?.players)
}

/// c₀ A^{N−2} μ_min p/N.
fn eq_21(case: &Case) -> Result<Real> {
    let Symbols { players, actions, profiles, .. } = case.symbols()?;
    Ok(c0(case.precision()) * profiles / power(&actions, 2) * case.mu_min()? * case.p_min()? / players)
}

fn printed(case: &Case, of: Reversal, bound: Real) -> Result<Inequality> {
    Ok(case.rho_at_least(of, bound)?.with("mu_min", case.mu_min()?).with("p_min", case.p_min()?))
}

/// The brackets of the two constants are often wider than the slack of Eq 20, so their ratio is also
/// bounded by comparing the two Dirichlet forms move by move. It is at most 2, as ‖P*f − f‖² ≥ 0.
fn ratio_at_least(case: &Case, bound: Real) -> Result<Inequality> {
    let (product, plain) = (case.rho(Multiplicative)?, case.rho(Additive)?);
    let ratio = Bracket {
        lower: larger(&product.lower / &plain.upper, least_flow_ratio(case)?),
        upper: smaller(quotient(&product.upper, &plain.lower), case.count(2)),
    };
    let claim = Inequality::at_least("ρ(PP*)/ρ(P)", ratio, bound).trivially(&Real::zero());
    // The flows give a mean of holding probabilities, which cannot be below the least of them.
    let is_own_proof = claim.bound.upper == case.count(2) * case.least_holding()?;
    Ok(if is_own_proof { claim.by_its_proof(case.precision()) } else { claim })
}

/// The least, over moves a → b, of the flow of PP* over that of (P + P*)/2. Of the flow of PP*, only
/// the paths that hold once are counted: P_bb μ_a P_ab + P_aa μ_b P_ba.
fn least_flow_ratio(case: &Case) -> Result<Real> {
    let (moves, law) = (case.moves()?, case.law()?);
    let holding = case.holding()?;
    let mut least = case.count(2);
    for edge in edges(&moves) {
        let (forth, back) = (&law[edge.from] * edge.forth, &law[edge.to] * edge.back);
        let held = &holding[edge.to] * &forth + &holding[edge.from] * &back;
        least = smaller(least, case.count(2) * held / (forth + back));
    }
    Ok(least)
}
