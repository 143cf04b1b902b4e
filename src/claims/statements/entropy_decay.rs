//! Eq 13 and 14: relative entropy and total variation decay at the rate ρ.

use super::prelude::*;
use crate::claims::decay::Sample;
use crate::claims::inequality::ABSOLUTE_ERROR;
use crate::number::Precision;

/// A time is used only if the bound there is this many times the error of what it bounds.
const CLEARANCE: f64 = 1e4;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "eq-13",
        status: Status::True,
        statement: "D(μ^t‖μ) ≤ (1−ρ)^t D(μ⁰‖μ)",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| {
            let floor = 1.0 + ln_inverse(&case.mu_min()?).to_f64();
            on_the_grid(case, floor, |sample, rho| {
                let bound = over(rho, |rho| decayed_entropy(sample, rho));
                Inequality::at_most("D(μ^t‖μ)", sample.entropy.clone(), bound)
            })
        },
    },
    Claim {
        id: "eq-14",
        status: Status::True,
        statement: "TV(μ^t, μ) ≤ √((1−ρ)^t D(μ⁰‖μ))",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| on_the_grid(case, 1.0, |sample, rho| tv(sample, over(rho, |rho| decayed_entropy(sample, rho)))),
    },
    Claim {
        id: "eq-14-corrected",
        status: Status::Ours,
        statement: "TV(μ^t, μ) ≤ √(½ e^{−ρt} log(1/μ_min))",
        scope: Scope::AnyChain,
        hypotheses: &[Ergodic],
        test: |case| {
            let mu_min = case.mu_min()?;
            on_the_grid(case, 1.0, |sample, rho| tv(sample, over(rho, |rho| squared_tv_bound(&mu_min, rho, &sample.t))))
        },
    },
];

/// (1−ρ)^t D(μ⁰‖μ).
fn decayed_entropy(sample: &Sample, rho: &Real) -> Real {
    (ln_1p(&-rho.clone()) * &sample.t).exp() * &sample.first_entropy
}

fn tv(sample: &Sample, squared_bound: Bracket) -> Inequality {
    Inequality::at_most("TV(μ^t, μ)", sample.tv.clone(), over(&squared_bound, Real::sqrt)).trivially(&Real::one())
}

/// The tightest instance of `claim` among the samples whose bound stands clear of the error `floor`.
fn on_the_grid(case: &Case, floor: f64, claim: impl Fn(&Sample, &Bracket) -> Inequality) -> Result<Inequality> {
    let (decay, rho) = (case.decay()?, case.rho(Multiplicative)?);
    let least = Real::from(CLEARANCE * floor * ABSOLUTE_ERROR);
    let at = |sample: &Sample| claim(sample, &rho).with_floor(floor).with("time", sample.t.clone());
    let instances = decay.samples.iter().map(|sample| (at(sample), sample));
    let clear = instances.filter(|(instance, _)| instance.bound.lower > least);
    let ranked = clear.map(|(instance, sample)| (instance.strain(Precision::Double), sample));
    let (_, witness) = ranked
        .reduce(|worst, next| if next.0 > worst.0 { next } else { worst })
        .ok_or_else(|| Error::Accuracy("the bound is below the error of μ^t at every time".into()))?;
    let worst = at(witness.in_full(case)?.as_ref().unwrap_or(witness));
    Ok(worst.remarking(format!("checked on a grid of times above the error floor, from {}", decay.starts)))
}
