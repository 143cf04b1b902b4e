//! Eq 13 and 14: relative entropy and total variation decay at the rate ρ.

use super::prelude::*;
use crate::claims::decay::{Decay, Sample};
use crate::claims::symbols::RHO;
use crate::number::Precision;
use crate::solve::goal::PROMISE;

/// A time is on the grid only if the bound there is this many times the promised error of what it bounds.
const CLEARANCE: f64 = 1e4;

pub(super) fn claims() -> Vec<Claim> {
    let claims = [
        Claim::native("eq-13", Status::True, "D(μ^t‖μ) ≤ (1−ρ)^t D(μ⁰‖μ)", |meter| {
            let scale = 1.0 + value(meter, "log(1/mu_min)")?.upper().to_f64();
            on_the_grid(
                meter,
                scale,
                |rho| (-rho).ln_1p(),
                |sample, decayed| {
                    Inequality::at_most(
                        "D(μ^t‖μ)",
                        sample.entropy.clone(),
                        Side::bracket(decayed * &sample.first_entropy),
                    )
                },
            )
        }),
        Claim::native("eq-14", Status::True, "TV(μ^t, μ) ≤ √((1−ρ)^t D(μ⁰‖μ))", |meter| {
            on_the_grid(
                meter,
                1.0,
                |rho| (-rho).ln_1p(),
                |sample, decayed| tv(sample, &(decayed * &sample.first_entropy)),
            )
        }),
        Claim::native("eq-14-corrected", Status::Ours, "TV(μ^t, μ) ≤ √(½ e^{−ρt} log(1/μ_min))", |meter| {
            let entropy = value(meter, "log(1/mu_min)/2")?;
            on_the_grid(meter, 1.0, |rho| -rho, |sample, decayed| tv(sample, &(decayed * &entropy)))
        }),
    ];
    claims.map(|claim| claim.given([Ergodic])).into()
}

fn tv(sample: &Sample, squared_bound: &Interval) -> Inequality {
    let claim = Inequality::at_most("TV(μ^t, μ)", sample.tv.clone(), Side::bracket(squared_bound.sqrt()));
    Inequality { vacuous: *squared_bound.lower() >= Real::one(), ..claim }
}

/// The tightest instance of `claim` among the samples whose bound stands clear of `scale` times the promised error.
/// It is given each sample with e^{rt}, where r is the `rate` for ρ.
fn on_the_grid(
    meter: &Meter<'_>,
    scale: f64,
    rate: fn(Interval) -> Interval,
    claim: impl Fn(&Sample, &Interval) -> Inequality,
) -> Result<Inequality> {
    let (decay, rate) = (&Decay::on(meter)?.value, rate(meter.get(&RHO)?));
    let decayed: Vec<Interval> =
        decay.times.iter().map(|t| (&rate * Interval::rounded(t, meter.bits())).exp()).collect();
    let at = |sample: &Sample| (claim(sample, &decayed[sample.time]), sample.time);
    let least = Real::from(CLEARANCE * scale * PROMISE);
    let clear = decay
        .samples
        .iter()
        .map(|sample| (at(sample).0, sample))
        .filter(|(one, _)| *one.bound.interval.lower() > least);
    let ranked: Vec<_> = clear.map(|(instance, sample)| (instance.strain(), instance.is_tied(), sample)).collect();
    let worst = ranked.iter().reduce(|worst, next| if next.0 > worst.0 { next } else { worst });
    let (.., witness) =
        worst.ok_or_else(|| Error::Accuracy("the bound is below the error of μ^t at every time".into()))?;
    let mut instances = Vec::new();
    // More digits go to the tightest sample, and to those that doubles leave tied.
    for (_, is_tied, sample) in &ranked {
        if *is_tied || std::ptr::eq(*sample, *witness) {
            let full = if meter.precision() == Precision::Double { None } else { decay.in_full(meter, sample)? };
            instances.push(at(full.as_ref().unwrap_or(sample)));
        }
    }
    let timed = instances.into_iter().map(|(one, time)| one.with("time", &meter.fraction(decay.times[time].clone())));
    let worst = timed.reduce(Inequality::or_worse).expect("the witness is among them");
    Ok(worst.remarking(format!("checked on a grid of times above the error floor, from {}", decay.starts)))
}
