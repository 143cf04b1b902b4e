//! The log-Sobolev constant is at most half the gap (Appendix A).

use super::prelude::*;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "rho-gap",
        status: Status::True,
        statement: "2ρ ≤ λ, with the usual variance",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| twice_rho_against(case, case.whole_chain()?.gap_pp_star()?),
    },
    Claim {
        id: "variance",
        status: Status::Misprint,
        statement: "2ρ ≤ λ/2, which is 2ρ ≤ λ with the variance as printed, without its ½",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| twice_rho_against(case, case.whole_chain()?.gap_pp_star()? / case.count(2)),
    },
];

/// The upper end of ρ comes from test functions alone, since the usual one rests on this very claim.
fn twice_rho_against(case: &Case, gap: Real) -> Result<Inequality> {
    let upper = case.whole_chain()?.log_sobolev(Multiplicative)?.tested_upper;
    let rho = Bracket { upper, ..case.rho(Multiplicative)? };
    let claim = Inequality::at_most("2ρ(PP*)", over(&rho, |rho| case.count(2) * rho), gap);
    let overlaps = claim.outcome(case.precision()) == Outcome::Overlaps;
    Ok(if overlaps { claim.remarking("no test function that was tried gets below it") } else { claim })
}
