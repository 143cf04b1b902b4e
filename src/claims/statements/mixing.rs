//! Lower bounds on the mixing time. The paper leaves the tightness of its bounds open; these bracket it.
//!
//! No chain on two states or more mixes in less than one step, so a bound of 1 is vacuous.

use super::prelude::*;

pub(super) fn claims() -> Vec<Claim> {
    let claim =
        |id, statement, comparison| Claim::bound(id, Status::Ours, statement, "t_mix(¼)", comparison).trivially("1");
    vec![
        claim(
            "mixing-relaxation",
            "t_mix(¼) ≥ (1/γ − 1) log 2, where γ is the gap of P",
            "mixing_time >= (1/gap - 1)*log(2)",
        )
        .given([Ergodic, Reversible]),
        claim(
            "mixing-bottleneck",
            "t_mix(¼) ≥ μ(S)/(4 Σ_{a∈S, b∉S} μ_a P_ab) for every set S with μ(S) ≤ ½",
            "mixing_time >= 1/(4*escape)",
        )
        .given([Ergodic]),
        Claim::native(
            "mixing-barrier",
            Status::Ours,
            "t_mix(¼) ≥ e^{βζ}/(4n), where ζ is the largest barrier between two wells",
            |meter| {
                let claim = compare(meter, "t_mix(¼)", "mixing_time >= exp(beta*largest_barrier)/(4*n)")?;
                Ok(claim.trivially(&1.into()).with("largest_barrier", &value(meter, "largest_barrier")?))
            },
        )
        .about(&[LOG_LINEAR, BINARY, METROPOLIS])
        .given([Potential, Ergodic]),
    ]
}
