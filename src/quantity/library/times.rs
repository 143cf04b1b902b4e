//! Mixing, hitting and convergence times.

use crate::chain::{Answer, question};
use crate::error::{Error, Result};
use crate::formula::no_identity;
use crate::number::{Exact, Real, Residue, Scalar, exact_text};
use crate::quantity::meter::{Kind, Lumping, Meter, Modular, Quantity};

/// The least t at which every start is within ¼ of μ.
pub static MIXING_TIME: Quantity = Quantity {
    kind: Kind::Time,
    lumping: Lumping::BoundsBelow,
    ..Quantity::new("mixing_time", "The least t at which every start is within ¼ of μ", |meter, _| {
        meter.answer(&T_MIX, &[Exact::ONE / Exact::from(4)])
    })
};

pub static T_MIX: Quantity = Quantity {
    kind: Kind::Time,
    arguments: &["epsilon"],
    lumping: Lumping::BoundsBelow,
    ..Quantity::new("t_mix", "The least t at which every start is within epsilon of μ", |meter, arguments| {
        let distance = &arguments[0];
        if *distance <= Exact::ZERO {
            return Err(Error::Undefined(format!("`t_mix` needs a positive distance, not {}", exact_text(distance))));
        }
        meter.powers(meter.full()?)?.solve(question::MixingTime { distance })
    })
};

/// The mean time from the start to a target.
pub static HITTING_TIME: Quantity = Quantity {
    lumping: Lumping::Lost,
    reads: &["start", "target"],
    residue: |modular, _| hitting_residue(modular),
    ..Quantity::new("hitting_time", "The mean time from the start to a target, by default a maximiser", |meter, _| {
        let space = meter.reaching()?;
        meter.solver(space)?.solve(question::HittingTime { start: &space.start, targets: &space.targets()? })
    })
};

/// The least t at which E Φ ≥ max Φ − εs from the start.
pub static CONVERGENCE_TIME: Quantity = Quantity {
    kind: Kind::Time,
    reads: &["start", "epsilon"],
    ..Quantity::new("convergence_time", "The least t at which E Φ ≥ max Φ − εs from the start", |meter, _| {
        let (allowed, space) = (&meter.allowed_regret()?, meter.smallest()?);
        meter.powers(space)?.solve(question::ConvergenceTime {
            start: &space.start,
            objective: space.objective()?,
            allowed,
        })
    })
};

/// The least t at which that holds from every start.
pub static WORST_CONVERGENCE_TIME: Quantity = Quantity {
    kind: Kind::Time,
    reads: &["epsilon"],
    ..Quantity::new("worst_convergence_time", "The least t at which E Φ ≥ max Φ − εs from every start", worst_time)
};

fn worst_time(meter: &Meter<'_>, _: &[Exact]) -> Result<Answer<Real>> {
    let (allowed, space) = (&meter.allowed_regret()?, meter.smallest()?);
    meter.powers(space)?.solve(question::WorstConvergenceTime { objective: space.objective()?, allowed })
}

fn hitting_residue(modular: &Modular<'_>) -> Result<Residue> {
    let space = modular.meter.reaching()?;
    let (states, bits) = (space.chain.states(), modular.bits);
    let times = modular.identity(space, states)?.hitting_times(&space.targets()?, bits)?;
    let pairs = space.start.law::<Residue>(states, bits)?.into_iter().zip(times);
    let mut terms = pairs.filter(|(mass, _)| !mass.is_zero());
    terms.try_fold(Residue::zero(), |total, (mass, time)| Ok(total + mass * time.ok_or_else(no_identity)?))
}
