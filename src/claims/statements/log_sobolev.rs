//! Bounds on the log-Sobolev constant: 2ρ ≤ λ, Lemma 5 with the steps of its proof, and Eq 16 and 26.

use super::prelude::*;
use crate::chain::Reversal::{self, Additive, Multiplicative};
use crate::chain::question;
use crate::claims::symbols::{RHO, RHO_OF_P};
use crate::quantity::{edges, holding, law, moves, rho_by_comparison, solved_rho};

pub(super) fn against_the_gap() -> Vec<Claim> {
    let printed = "2ρ ≤ λ/2, which is 2ρ ≤ λ with the variance as printed, without its ½";
    let claims = [
        Claim::native("rho-gap", Status::True, "2ρ ≤ λ, with the usual variance", |meter| {
            // On two states ρ is λ times the logarithmic mean of the masses, which is at most ½.
            let has_two_states = value(meter, "states")?.compare(&2.into()).is_some_and(|order| order.is_eq());
            let claim = twice_rho_at_most(meter, "gap_pp_star")?;
            Ok(if has_two_states { claim.by_its_proof() } else { untested(claim) })
        }),
        Claim::native("variance", Status::Misprint, printed, |meter| {
            twice_rho_at_most(meter, "gap_pp_star/2").map(untested)
        }),
    ];
    claims.map(|claim| claim.given([Ergodic])).into()
}

pub(super) fn lower_bounds() -> Vec<Claim> {
    let of_any_rule = |id, status, statement, actions, test| {
        Claim::native(id, status, statement, test).about_any_rule().given([Actions(actions)])
    };
    let of_gibbs_rule = |id, statement, rule| {
        Claim::native(id, Status::Ours, statement, |meter| proved(meter, Multiplicative, value(meter, "rho_gibbs")?))
            .about(&[rule])
            .given([Potential, Ergodic])
    };
    vec![
        of_any_rule("lemma-5", Status::False, "ρ ≥ c₀ A^{N−2} μ_min p³/N²", 4, |meter| {
            printed(meter, Multiplicative, "rho_21*p^2/N")
        }),
        of_any_rule("lemma-5-corrected", Status::Ours, "ρ ≥ 2h A p (μ_min/μ_max) ρ̂", 2, |meter| {
            proved(meter, Multiplicative, rho_by_comparison(meter, Multiplicative)?)
        }),
        Claim::bound(
            "lemma-13",
            Status::True,
            "ρ̂ ≥ 4π²/(25NA), where ρ̂ is the log-Sobolev constant of log-linear learning at β = 0",
            "ρ̂",
            "rho_hat >= 4*pi^2/(25*N*A)",
        )
        .about(&[LOG_LINEAR])
        .given([Actions(4)]),
        of_any_rule("eq-20", Status::True, "ρ ≥ (p²/N) ρ(P)", 4, |meter| {
            let claim = compare(meter, "ρ(PP*)", "rho >= p^2/N*rho_of_p")?;
            if claim.truth().is_some() { Ok(claim) } else { ratio_at_least(meter, "p^2/N") }
        }),
        // The flows give a mean of holding probabilities, which cannot be below the least of them.
        Claim::native("eq-20-corrected", Status::Ours, "ρ/ρ(P) ≥ 2h", |meter| {
            Ok(ratio_at_least(meter, "2*h")?.by_its_proof())
        })
        .given([Ergodic]),
        of_any_rule("eq-21", Status::False, "ρ(P) ≥ c₀ A^{N−2} μ_min p/N", 4, |meter| {
            printed(meter, Additive, "rho_21")
        }),
        of_any_rule("eq-21-corrected", Status::Ours, "ρ(P) ≥ A p (μ_min/μ_max) ρ̂", 2, |meter| {
            proved(meter, Additive, rho_by_comparison(meter, Additive)?)
        }),
        Claim::native("eq-16", Status::True, "ρ ≥ c₀ e^{−4β}/(N²A⁵)", |meter| rho_at_least(meter, "rho_16"))
            .about(&[LOG_LINEAR])
            .given([Potential, Actions(4)]),
        of_gibbs_rule("eq-16-corrected", "ρ ≥ e^{−βR} ρ̂", LOG_LINEAR),
        Claim::native("eq-26", Status::True, "ρ ≥ c₀ e^{−4β}/(8N²A⁵)", |meter| {
            rho_at_least(meter, "rho_16/8")
        })
        .about(&[BINARY])
        .given([Potential, Actions(4)]),
        of_gibbs_rule("eq-26-corrected", "ρ ≥ e^{−βR} ρ̂/2", BINARY),
    ]
}

/// The claim that ρ(PP*) is at least `bound`.
pub(super) fn rho_at_least(meter: &Meter<'_>, bound: &'static str) -> Result<Inequality> {
    at_least(meter, Multiplicative, value(meter, bound)?)
}

/// The same for either constant, with what limits its bracket.
fn at_least(meter: &Meter<'_>, of: Reversal, bound: Interval) -> Result<Inequality> {
    let (name, rho) = if of == Additive { ("ρ(P)", &RHO_OF_P) } else { ("ρ(PP*)", &RHO) };
    let claim = Inequality::at_least(name, Side::bracket(meter.get(rho)?), bound);
    Ok(match solved_rho(meter, of) {
        Err(refusal) => claim.remarking(format!("only closed forms bound ρ, as {refusal}")),
        Ok(_) if meter.is_on_counts() => claim.remarking("the chain on counts bounds ρ from above only"),
        Ok(_) => claim,
    })
}

/// For one of the closed forms that the bracket itself uses.
fn proved(meter: &Meter<'_>, of: Reversal, bound: Interval) -> Result<Inequality> {
    Ok(at_least(meter, of, bound)?.by_its_proof())
}

fn printed(meter: &Meter<'_>, of: Reversal, bound: &'static str) -> Result<Inequality> {
    let claim = at_least(meter, of, value(meter, bound)?)?;
    Ok(claim.with("mu_min", &value(meter, "mu_min")?).with("p_min", &value(meter, "p")?))
}

/// The upper end of ρ comes from test functions alone, since the usual one rests on this very claim.
fn twice_rho_at_most(meter: &Meter<'_>, bound: &'static str) -> Result<Inequality> {
    let (bound, lower) = (value(meter, bound)?, meter.get(&RHO)?.lower().clone());
    let tested = meter.solver(meter.full()?)?.solve(question::LogSobolevBounds(Multiplicative))?.value.tested_upper;
    Ok(Inequality::at_most("2ρ(PP*)", Side::bracket(Interval::new(lower, tested) * Interval::from(2)), bound))
}

fn untested(claim: Inequality) -> Inequality {
    if claim.truth().is_none() { claim.remarking("no test function that was tried gets below it") } else { claim }
}

/// The brackets of the two constants are often wider than the slack of Eq 20, so their ratio is also
/// bounded by comparing the two Dirichlet forms move by move. It is at most 2, as ‖P*f − f‖² ≥ 0.
fn ratio_at_least(meter: &Meter<'_>, bound: &'static str) -> Result<Inequality> {
    let by_flows = Interval::point(least_flow_ratio(meter)?.lower().clone());
    let ratio = (meter.get(&RHO)? / meter.get(&RHO_OF_P)?).max(&by_flows).min(&2.into());
    Ok(Inequality::at_least("ρ(PP*)/ρ(P)", Side::bracket(ratio), value(meter, bound)?).trivially(&0.into()))
}

/// The least, over moves a → b, of the flow of PP* over that of (P + P*)/2. Of the flow of PP*, only
/// the paths that hold once are counted: P_bb μ_a P_ab + P_aa μ_b P_ba.
fn least_flow_ratio(meter: &Meter<'_>) -> Result<Interval> {
    let ((moves, error), (law, law_error)) = (moves(meter)?, law(meter, meter.largest()?)?);
    let (holding, mut least) = (holding(&moves), Real::one());
    for edge in edges(&moves) {
        let (forth, back) = (&law[edge.from] * edge.forth, &law[edge.to] * edge.back);
        let held = (&holding[edge.to] * &forth + &holding[edge.from] * &back) / (forth + back);
        if held < least {
            least = held;
        }
    }
    let flow = meter.spread(&error) * meter.spread(&law_error);
    Ok(Interval::point(least.times_power_of_two(1)) * meter.spread(&error) * &flow / flow * meter.rounding(6))
}
