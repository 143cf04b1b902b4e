//! Theorems 3 and 7: the time after which log-linear and binary learning are within ε of the best.

use super::prelude::*;
use crate::claims::hypothesis::Hypothesis;
use crate::claims::symbols::KNOWN;
use crate::quantity::Model;

const PRINTED: [Hypothesis; 3] = [Potential, Actions(4), Beta(Threshold::Eq6)];
const SHARPER: [Hypothesis; 3] = [Potential, Ergodic, Beta(Threshold::CorrectedHalf)];

const THEOREM_3: &str = "(log(log(n)) + log_b + 2*log(4/epsilon))/rho_16";
const THEOREM_7: &str = "8*(log(log(n)) + log_b + 2*log(4/epsilon))/rho_16";

pub(super) fn claims() -> Vec<Claim> {
    let claim =
        |id, status, time: &str, test| Claim::native(id, status, &format!("reg(μ^t) ≤ ε for all t ≥ {time}"), test);
    let log_linear = [
        claim("theorem-3", Status::False, "(N²A⁵/c₀) e^{4β} (log log n + log β + 2 log(4/ε))", |meter| {
            converges_by(meter, THEOREM_3)
        })
        .given(PRINTED),
        claim("theorem-3-corrected", Status::Ours, "(N²A⁵/c₀) e^{4β} (log(log n + β) + 2 log(4/ε))", |meter| {
            converges_by(meter, "(log(log(n) + b) + 2*log(4/epsilon))/rho_16")
        })
        .given(PRINTED),
        claim("theorem-3-sharper", Status::Ours, "(e^{βR}/ρ̂) (log((log n + β)/2) + 2 log(2/ε))", sharper)
            .given(SHARPER),
    ];
    let binary = [
        claim("theorem-7", Status::False, "(8N²A⁵/c₀) e^{4β} (log log n + log β + 2 log(4/ε))", |meter| {
            converges_by(meter, THEOREM_7)
        })
        .given(PRINTED),
        claim("theorem-7-corrected", Status::Ours, "(8N²A⁵/c₀) e^{4β} (log(log n + β) + 2 log(4/ε))", |meter| {
            converges_by(meter, "8*(log(log(n) + b) + 2*log(4/epsilon))/rho_16")
        })
        .given(PRINTED),
        claim("theorem-7-sharper", Status::Ours, "(2e^{βR}/ρ̂) (log((log n + β)/2) + 2 log(2/ε))", sharper)
            .given(SHARPER),
    ];
    [log_linear.map(|claim| claim.about(&[LOG_LINEAR])), binary.map(|claim| claim.about(&[BINARY]))].concat()
}

fn sharper(meter: &Meter<'_>) -> Result<Inequality> {
    converges_by(meter, "(log((log(n) + b)/2) + 2*log(2/epsilon))/rho_gibbs")
}

/// The time T of Theorem 3 for log-linear learning, or of Theorem 7 for binary learning, as printed.
/// [`Error::Undefined`] for another rule, and where a hypothesis is unmet.
pub(crate) fn theorem_time(model: &Model) -> Result<Real> {
    let time = match model.parameters().rule {
        rule if rule == LOG_LINEAR => THEOREM_3,
        rule if rule == BINARY => THEOREM_7,
        _ => return Err(Error::Undefined("Theorems 3 and 7 are about log-linear and binary learning".into())),
    };
    let meter = Meter::new(model, KNOWN);
    Hypothesis::UniformReviser.require(&meter)?;
    PRINTED.iter().try_for_each(|hypothesis| hypothesis.require(&meter))?;
    Ok(value(&meter, time)?.max(&0.into()).midpoint())
}
