//! Whether the stationary law is the Gibbs law.

use super::law::{gibbs_residues, law, law_residues};
use crate::error::{Error, Result};
use crate::number::{Equality, Exact, Interval};
use crate::quantity::meter::{Kind, Meter, Quantity};
use crate::quantity::space::StateSpace;

pub static GIBBS: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new("gibbs", "Whether μ is proportional to e^{βΦ}", |meter, _| {
        meter.exactly(u8::from(meter.potential().is_ok() && (meter.has_gibbs_law()? || happens_to_be_gibbs(meter)?)))
    })
};

/// e^{β(Φ − max Φ)} for each state of `space`, times the profiles that it stands for.
pub fn gibbs_weights(meter: &Meter<'_>, space: &StateSpace) -> Result<Vec<Interval>> {
    let (beta, objective, sizes) = (meter.beta()?, space.objective()?, meter.gibbs_sizes(space));
    let rounded = |value: Exact| Interval::rounded(&value, meter.bits());
    let weight = |(state, height): (usize, &Exact)| {
        let weight = rounded(beta * (height - objective.max())).exp();
        sizes.map_or(weight.clone(), |sizes| weight * rounded(sizes[state].clone().into()))
    };
    Ok(objective.values().iter().enumerate().map(weight).collect())
}

/// Intervals can refute it, and only an identity can show it.
fn happens_to_be_gibbs(meter: &Meter<'_>) -> Result<bool> {
    let space = meter.smallest()?;
    let ((masses, error), weights) = (law(meter, space)?, gibbs_weights(meter, space)?);
    let spread = meter.spread(&error);
    let mut ratios = masses.iter().zip(weights).map(|(mass, weight)| Interval::point(mass.clone()) * &spread / weight);
    if ratios.try_fold(Interval::whole(), |common, ratio| common.intersection(&ratio)).is_none() {
        return Ok(false);
    }
    let equality = meter.all_vanish(|modular| {
        let pairs = law_residues(modular, space)?.into_iter().zip(gibbs_residues(modular, space)?);
        Ok(pairs.map(|(mass, gibbs)| mass - gibbs).collect())
    })?;
    match equality {
        Equality::Unknown => Err(Error::Limit("μ is the Gibbs law within rounding, and is too large to test".into())),
        equality => Ok(equality != Equality::Different),
    }
}
