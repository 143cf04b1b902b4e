//! What is read off the stationary law.

use std::cmp::Ordering;

use crate::chain::{Answer, ErrorBound, Law, question};
use crate::error::Result;
use crate::formula::{Residues, no_identity};
use crate::limits;
use crate::number::{Exact, Interval, Real, Residue, Scalar, sum};
use crate::quantity::meter::{Meter, Modular, Quantity};
use crate::quantity::space::StateSpace;

/// E Φ under the stationary law μ.
pub static EXPECTED_POTENTIAL: Quantity = Quantity {
    residue: |modular, _| Ok(modular.fraction(modular.meter.potential()?.max().clone()) - regret_residue(modular)?),
    ..Quantity::new("expected_potential", "E Φ under the stationary law μ", |meter, _| {
        let (regret, objective) = (meter.answer(&REGRET, &[])?, meter.smallest()?.objective()?);
        let mean = objective.mean_at(regret.value.clone(), meter.precision());
        let truth = Interval::exact(objective.max(), mean.precision().bits()) - regret.interval();
        Ok(meter.grounded(mean, ErrorBound::Within(truth)))
    })
};

pub static REGRET: Quantity = Quantity {
    residue: |modular, _| regret_residue(modular),
    ..Quantity::new("regret", "max Φ − E Φ under μ, on the payoffs as given", |meter, _| {
        meter.potential()?;
        let space = meter.smallest()?;
        let (masses, error) = law(meter, space)?;
        // A term is rounded twice, then within its block of the sum, and then among the blocks.
        let roundings = 4 + masses.len().min(256) + masses.len() / 256;
        let error = ErrorBound::Relative(error + meter.rounding_error(roundings));
        Ok(meter.grounded(space.objective()?.regret(&masses), error))
    })
};

/// The least mass of a profile under μ.
pub static MU_MIN: Quantity = Quantity {
    residue: |modular, _| extreme_residue(modular, Ordering::Less),
    ..Quantity::new("mu_min", "The least mass of μ", |meter, _| extreme_mass(meter, Ordering::Less))
};

pub static MU_MAX: Quantity = Quantity {
    residue: |modular, _| extreme_residue(modular, Ordering::Greater),
    ..Quantity::new("mu_max", "The greatest mass of μ", |meter, _| extreme_mass(meter, Ordering::Greater))
};

/// The stationary law of `space`, and the relative error of each mass.
pub fn law(meter: &Meter<'_>, space: &StateSpace) -> Result<(Law, Real)> {
    let facts = space.chain.facts();
    let chain = if facts.reversible { meter.chain(space, facts.states as f64) } else { meter.solver(space) }?;
    let answer = chain.solve(question::Stationary)?;
    meter.rest_on(&answer);
    let error = relative_error(&answer.error, answer.value.iter());
    Ok((answer.value, error))
}

/// The `error` of a list as a part of each of its `values` that is not zero.
pub(super) fn relative_error<'a>(error: &ErrorBound, values: impl Iterator<Item = &'a Real>) -> Real {
    if let ErrorBound::Relative(part) = error {
        return part.clone();
    }
    let least = values.filter(|value| !value.is_zero()).map(Real::abs).reduce(|a, b| if b < a { b } else { a });
    least.map_or(Real::zero(), |least| {
        (Interval::point(error.absolute(&least)) / Interval::point(least)).upper().clone()
    })
}

/// The stationary law of `space`, modulo a prime. A Gibbs law needs no solve, and at β = 0 stays exact.
pub fn law_residues(modular: &Modular<'_>, space: &StateSpace) -> Result<Vec<Residue>> {
    let (meter, states) = (modular.meter, space.chain.states());
    if !meter.has_gibbs_law()? {
        return modular.identity(space, states)?.law(modular.bits);
    }
    gibbs_residues(modular, space)
}

/// The law ∝ e^{βΦ} on `space`, modulo a prime.
pub(super) fn gibbs_residues(modular: &Modular<'_>, space: &StateSpace) -> Result<Vec<Residue>> {
    let (meter, states) = (modular.meter, space.chain.states());
    if states > limits::TIE_MOVES {
        return Err(no_identity());
    }
    let (beta, objective, sizes) = (meter.beta()?, space.objective().ok(), meter.gibbs_sizes(space));
    let weight = |state: usize| {
        let height = objective.map_or(Exact::ZERO, |objective| &objective.values()[state] - objective.max());
        let weight = Residue::exp_of_product(beta, &height, modular.bits);
        sizes.map_or(weight.clone(), |sizes| weight * modular.fraction(sizes[state].clone()))
    };
    let weights: Vec<Residue> = (0..states).map(weight).collect();
    let total = sum(weights.iter().cloned());
    Ok(weights.into_iter().map(|weight| weight / &total).collect())
}

fn regret_residue(modular: &Modular<'_>) -> Result<Residue> {
    let space = modular.meter.smallest()?;
    let (objective, law) = (space.objective()?, law_residues(modular, space)?);
    let terms = law.into_iter().zip(objective.values().iter());
    Ok(sum(terms.map(|(mass, value)| mass * modular.fraction(objective.max() - value))))
}

/// The mass of one profile in each state of the smallest chain, and its relative error.
fn profile_masses(meter: &Meter<'_>) -> Result<(Law, Real)> {
    let space = meter.smallest()?;
    let (masses, error) = law(meter, space)?;
    let Some(sizes) = meter.multiplicities(space) else { return Ok((masses, error)) };
    let shares = masses.iter().zip(sizes).map(|(mass, size)| mass / meter.precision().real(&size.clone().into()));
    Ok((shares.collect(), error + meter.rounding_error(3)))
}

fn extreme_mass(meter: &Meter<'_>, which: Ordering) -> Result<Answer<Real>> {
    let (masses, error) = profile_masses(meter)?;
    let best =
        masses.iter().fold(&masses[0], |best, mass| if mass.partial_cmp(best) == Some(which) { mass } else { best });
    Ok(meter.grounded(best.clone(), ErrorBound::Relative(error)))
}

fn extreme_residue(modular: &Modular<'_>, which: Ordering) -> Result<Residue> {
    let (meter, space) = (modular.meter, modular.meter.smallest()?);
    let (residues, sizes) = (law_residues(modular, space)?, meter.multiplicities(space));
    let (masses, error) = profile_masses(meter)?;
    let spread = meter.spread(&error);
    let masses: Vec<Interval> = masses.iter().map(|mass| Interval::point(mass.clone()) * &spread).collect();
    let size = |state: usize| sizes.map_or(Residue::one(), |sizes| modular.fraction(sizes[state].clone()));
    modular.extreme(which, &masses, &|state| Ok(&residues[state] / size(state)))
}
