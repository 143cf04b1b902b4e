//! Solving the program in doubles, and checking exactly what the solvers found.

mod program;
mod rounds;
mod solvers;

use dashu_base::Abs;
use dashu_int::IBig;

use super::constraint::{Correlation, is_large};
use super::exact::ExactProgram;
use super::working_set::WorkingSet;
use crate::equilibrium::joint_law::JointLaw;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::{Exact, IntoExact};
use program::Program;

/// Up to this many coefficients, exact pivoting is as quick as setting up a solver.
const SMALL: usize = 1_500;
/// How far a solver's welfare may be from the dual bound, as a part of the welfares that make it up.
const ACCURACY: f64 = 1e-9;
/// A law may break a constraint by one part in this many of the gains and losses that make it up.
const PRECISION: u64 = 100_000_000_000;

/// An equilibrium at which the mean of `objective` is highest, and that mean. `None` leaves the program to
/// exact pivoting, with `set` as its start.
pub(super) fn maximise(
    game: &Game,
    exact: &ExactProgram,
    correlation: Correlation,
    objective: &[Exact],
    set: &mut WorkingSet,
) -> Result<Option<(JointLaw, Exact)>> {
    let shape = game.shape();
    if exact.constraints.len() * shape.profiles() <= SMALL {
        return Ok(None);
    }
    let accept = |masses: &[f64], doubt| {
        let law = JointLaw::from_doubles(shape, masses)?;
        Ok(trusted_mean(&law, objective, doubt)?.filter(|_| exact.admits(&law)).map(|value| (law, value)))
    };
    match set.maximise(&Program::new(game, exact.constraints, objective, is_large(shape, correlation)), accept) {
        Err(Error::Accuracy(cause)) => {
            log::info!("{cause}");
            Ok(None)
        }
        found => found,
    }
}

impl ExactProgram<'_> {
    /// Whether `law` keeps every constraint. The yardstick is the payoffs that it meets, and not their
    /// range, so that one huge penalty does not excuse the breach of all the rest.
    fn admits(&self, law: &JointLaw) -> bool {
        (0..self.constraints.len()).all(|row| {
            let gains: Vec<_> = self.row(row, |profile| !law.weights[profile].is_zero()).collect();
            let terms = || gains.iter().map(|(profile, gain)| gain * &law.weights[*profile]);
            let least = gains.iter().map(|(_, gain)| gain.abs()).filter(|size| !size.is_zero()).min();
            let yardstick = terms().map(Abs::abs).sum::<IBig>() + least.unwrap_or_default() * &law.total / 10;
            terms().sum::<IBig>() * PRECISION <= yardstick
        })
    }
}

/// The mean of `objective`, unless an error of `doubt` times its range would show in it.
fn trusted_mean(law: &JointLaw, objective: &[Exact], doubt: f64) -> Result<Option<Exact>> {
    let sizes: Vec<Exact> = objective.iter().map(|value| value.clone().abs()).collect();
    let least = sizes.iter().filter(|size| !size.is_zero()).min().cloned().unwrap_or_default();
    let range = objective.iter().max().zip(objective.iter().min()).map(|(max, min)| max - min).unwrap_or_default();
    let (mean, error) = (law.mean(objective), range * doubt.into_exact()?);
    let is_trusted = error <= law.mean(&sizes).max(least) * ACCURACY.into_exact()?;
    Ok(is_trusted.then(|| if mean.clone().abs() <= error { Exact::ZERO } else { mean }))
}
