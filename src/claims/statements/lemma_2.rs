//! Lemma 2: the mixing time from the log-Sobolev constant.

use super::prelude::*;
use crate::claims::Effort;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "lemma-2",
        status: Status::False,
        statement: "t_mix(ε) ≤ (log log(1/μ_min) + 2 log(1/ε))/ρ",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| mixes_by(case, bound(case)?),
    },
    Claim {
        id: "lemma-2-corrected",
        status: Status::Ours,
        statement: "t_mix(ε) ≤ max(0, (log log(1/μ_min) + 2 log(1/ε))/ρ)",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| mixes_by(case, over(&bound(case)?, |time| larger(time.clone(), Real::zero()))),
    },
];

fn bound(case: &Case) -> Result<Bracket> {
    case.whole_chain()?;
    let top = ln_inverse(&case.mu_min()?).ln() + case.count(2) * ln_inverse(&case.epsilon());
    Ok(over(&case.rho(Multiplicative)?, |rho| quotient(&top, rho)))
}

fn mixes_by(case: &Case, bound: Bracket) -> Result<Inequality> {
    let claim = |time: Bracket| Inequality::at_most("t_mix(ε)", time, bound.clone());
    if case.effort() == Effort::Quick {
        let by_halving = claim(Bracket { lower: Real::zero(), upper: halving_bound(case)? });
        if by_halving.outcome(case.precision()) == Outcome::Holds {
            return Ok(by_halving.remarking("t_mix(ε) is bounded from t_mix(¼); `check` measures it"));
        }
    }
    Ok(claim(case.mixing_time_to_epsilon()?.into()))
}

/// After the first t_mix(¼) steps, each further t_mix(¼) halves the distance from μ.
fn halving_bound(case: &Case) -> Result<Real> {
    let halvings = (-case.epsilon().log10() * std::f64::consts::LOG2_10 - 2.0 + 1e-9).ceil().max(0.0);
    Ok(case.mixing_time()? * Real::from(1.0 + halvings))
}
