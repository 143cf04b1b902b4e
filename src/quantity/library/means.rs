//! The mean of a function of the profile, under the stationary law or at a time.

use super::law::{law, law_residues};
use super::mixing::work_until;
use crate::chain::{Answer, ErrorBound, question};
use crate::error::{Error, Result};
use crate::formula::{Integrand, no_identity};
use crate::number::{Exact, Interval, Real, Residue, Scalar, sum};
use crate::quantity::meter::{Meter, Modular, OfFunction, Quantity};
use crate::quantity::observed::Observed;
use crate::quantity::space::StateSpace;
use crate::solve::goal::PROMISE;

/// The law at a time has an absolute error, so a small mean needs more digits even where nothing is tied. Up to these
/// bits they are not held to the short budget of a tie, but only to the chain's own.
const SMALL_MEAN_BITS: usize = 512;

pub static MEAN: Quantity = Quantity {
    arguments: &["F", "t"],
    reads: &["start"],
    of_function: Some(OfFunction { measure: mean, residue: mean_residue }),
    ..Quantity::new(
        "mean",
        "The mean at time t, or without t under μ, of a formula in potential, welfare, utility(i), action(i), count(a)",
        |_, _| Err(Error::Input("`mean` takes a formula, so it can only stand in one".into())),
    )
};

fn space_for<'m>(meter: &'m Meter<'_>, function: Integrand<'_>, time: &[Exact]) -> Result<&'m StateSpace> {
    match meter.needs_profiles(function, !time.is_empty())? {
        false => meter.smallest(),
        true if meter.is_on_counts() => Err(Error::Limit(format!("`{}` needs all the profiles", function.text()))),
        true => meter.full(),
    }
}

pub(super) fn mean(meter: &Meter<'_>, function: Integrand<'_>, time: &[Exact]) -> Result<Answer<Real>> {
    let space = space_for(meter, function, time)?;
    let observed = Observed::new(meter, space, function)?;
    let (law, relative, in_all) = match time {
        [] => law(meter, space).map(|(law, error)| (law, error, Real::zero()))?,
        [t, ..] => {
            let curve = question::Curve { start: &space.start, times: time, objective: None, keep_laws: true };
            let work = work_until(space, MEAN.name, t)?;
            let mut answer =
                meter.chain(space, if meter.bits() <= SMALL_MEAN_BITS { 0.0 } else { work })?.solve(curve)?;
            meter.rest_on(&answer);
            let point = answer.value.swap_remove(0);
            (point.law.expect("the law was kept"), Real::zero(), point.errors.law)
        }
    };
    // Where the mass gathers at one end, or at 0, the mean is then known to a part of its distance from there.
    let [least, most] = observed.ends();
    let mut truth = least.hull(&most);
    let zero = truth.contains(&Real::zero()).then(|| meter.fraction(0));
    for centre in [least, most].into_iter().chain(zero) {
        let mean = observed.about(centre).mean(meter, &law, &relative, &in_all);
        truth = truth.intersection(&mean).unwrap_or(mean);
    }
    if truth.is_point() || truth.radius() <= truth.midpoint().abs() * meter.goal().tolerance(PROMISE) {
        return meter.within(truth);
    }
    let value = if truth.contains(&Real::zero()) { Real::zero() } else { truth.midpoint() };
    let value = meter.precision().round(value);
    let error = ErrorBound::Within(truth).absolute(&value);
    Ok(meter.grounded(value, ErrorBound::Absolute(error)))
}

pub(super) fn mean_residue(modular: &Modular<'_>, function: Integrand<'_>, time: &[Exact]) -> Result<Residue> {
    let space = space_for(modular.meter, function, time)?;
    let law = match time {
        [] => law_residues(modular, space)?,
        [t, ..] => {
            let steps = usize::try_from(t.trunc()).unwrap_or(usize::MAX).min(2 * space.chain.states().pow(2));
            modular.identity(space, steps)?.law_at(&space.start, t, modular.bits)?
        }
    };
    let Observed { values, places } = Observed::new(modular.meter, space, function)?;
    let residue = |value: &Interval| value.to_exact().map(|value| modular.fraction(value)).ok_or_else(no_identity);
    let residues: Vec<Residue> = values.iter().map(residue).collect::<Result<_>>()?;
    Ok(sum(law.into_iter().zip(places).map(|(mass, place)| mass * &residues[place as usize])))
}
