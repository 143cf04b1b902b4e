//! Lower bounds on the mixing time. The paper leaves the tightness of its bounds open; these bracket it.

use super::prelude::*;
use crate::claims::bottleneck::narrowest_escape;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "mixing-relaxation",
        status: Status::Ours,
        statement: "t_mix(¼) ≥ (1/γ − 1) log 2, where γ is the gap of P",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic, Reversible],
        test: |case| {
            let relaxation = Real::one() / case.whole_chain()?.gap()?;
            takes_at_least(case, (relaxation - Real::one()) * case.count(2).ln())
        },
    },
    Claim {
        id: "mixing-bottleneck",
        status: Status::Ours,
        statement: "t_mix(¼) ≥ μ(S)/(4 Σ_{a∈S, b∉S} μ_a P_ab) for every set S with μ(S) ≤ ½",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| {
            let escape = narrowest_escape(&case.moves()?, &case.whole_chain()?.stationary()?);
            takes_at_least(case, Real::one() / (case.count(4) * escape))
        },
    },
    Claim {
        id: "mixing-barrier",
        status: Status::Ours,
        statement: "t_mix(¼) ≥ e^{βζ}/(4n), where ζ is the largest barrier between two wells",
        scope: Scope::Rules(&[rules::LOG_LINEAR, rules::BINARY, rules::METROPOLIS]),
        hypotheses: &[Potential, Ergodic],
        test: |case| {
            let barrier = case.largest_barrier()?;
            let climb = case.exp_beta_times(&barrier)?;
            let claim = takes_at_least(case, climb / (case.count(4) * case.size()))?;
            Ok(claim.with("largest_barrier", case.real(&barrier)))
        },
    },
];

/// No chain on two states or more mixes in less than one step.
fn takes_at_least(case: &Case, bound: Real) -> Result<Inequality> {
    Ok(Inequality::at_least("t_mix(¼)", case.mixing_time()?, bound).trivially(&Real::one()))
}
