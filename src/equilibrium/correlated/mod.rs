//! The best and the worst correlated and coarse correlated equilibria, by linear programming.

mod exact;
mod program;
mod solvers;
mod working_set;

use dashu_base::Abs;

use super::dominance::Undominated;
use super::{Incentives, JointLaw, Switch, pure, welfare};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::{Exact, IntoExact};
use exact::ExactProgram;
use program::{Program, is_large};
use working_set::WorkingSet;

/// Up to this many coefficients, exact pivoting is as quick as setting up a solver.
const SMALL: usize = 1_500;
/// How far a solver's welfare may be from the dual bound, as a part of the welfares that make it up.
const ACCURACY: f64 = 1e-9;

/// When a player may think of deviating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correlation {
    /// After she is told her action: Σ_{s: s_i = a} σ(s)·(U_i(b, s_−i) − U_i(s)) ≤ 0 for all i, a and b.
    Fine,
    /// Only before: Σ_s σ(s)·(U_i(b, s_−i) − U_i(s)) ≤ 0 for all i and b.
    Coarse,
}

impl Correlation {
    /// The most that `player` gains by deviating from `law` in the way that this concept allows, or 0.
    pub(crate) fn gain(self, incentives: &Incentives, law: &JointLaw, player: usize) -> Result<Exact> {
        Ok(match self {
            Self::Fine => Switch::total(&incentives.best_swaps(law, player)?),
            Self::Coarse => Switch::total(&[incentives.best_fixed_action(law, player)]),
        })
    }

    /// The largest of the players' [gains](Self::gain), which is 0 at an equilibrium.
    pub(crate) fn gap(self, incentives: &Incentives, law: &JointLaw) -> Result<Exact> {
        (0..incentives.shape.players()).try_fold(Exact::ZERO, |most, i| Ok(most.max(self.gain(incentives, law, i)?)))
    }
}

/// A correlated or coarse correlated equilibrium of extreme welfare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extreme {
    /// The distribution.
    pub law: JointLaw,
    /// Its welfare, or 0 if that is only a solver's rounding.
    pub welfare: Exact,
}

/// The equilibria of the highest and of the lowest welfare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extremes {
    /// One of the highest welfare.
    pub best: Extreme,
    /// One of the lowest welfare.
    pub worst: Extreme,
}

/// The extremes of welfare over the correlated or coarse correlated equilibria. Those of a small
/// game are exact. Others are checked against every constraint, and against a bound from the dual.
pub fn correlated(game: &Game, correlation: Correlation) -> Result<Extremes> {
    // Among several players, a coarse correlated equilibrium may use dominated actions.
    if correlation == Correlation::Coarse && game.shape().players() > 1 {
        return extremes(game, correlation);
    }
    let left = Undominated::new(game)?;
    let mut found = extremes(&left.game, correlation)?;
    for Extreme { law, .. } in [&mut found.best, &mut found.worst] {
        law.weights = left.whole_weights(std::mem::take(&mut law.weights));
    }
    Ok(found)
}

fn extremes(game: &Game, correlation: Correlation) -> Result<Extremes> {
    let (stable, gains, incentives) = (pure(game), welfare(game), Incentives::new(game)?);
    let losses: Vec<Exact> = gains.iter().map(|gain| -gain).collect();
    let solve = |objective: &[Exact]| maximise(game, &incentives, correlation, objective, &stable);
    let (best, worst) = if is_large(game.shape(), correlation) {
        // The worst law uses more profiles, so it meets the limit first, and the best must not delay the refusal.
        let worst = solve(&losses)?;
        (solve(&gains), Ok(worst))
    } else {
        rayon::join(|| solve(&gains), || solve(&losses))
    };
    let ((best, most), (worst, least)) = (best?, worst?);
    Ok(Extremes { best: Extreme { law: best, welfare: most }, worst: Extreme { law: worst, welfare: -least } })
}

/// An equilibrium at which the mean of `objective` is highest, and that mean.
fn maximise(
    game: &Game,
    incentives: &Incentives,
    correlation: Correlation,
    objective: &[Exact],
    stable: &[usize],
) -> Result<(JointLaw, Exact)> {
    let (shape, highest) = (game.shape(), objective.iter().max());
    if let Some(&profile) = stable.iter().find(|&&profile| Some(&objective[profile]) == highest) {
        return Ok((JointLaw::point(shape, profile), objective[profile].clone()));
    }
    let constraints = program::constraints(shape, correlation)?;
    let exact = ExactProgram { incentives, constraints: &constraints };
    let mut set = WorkingSet::default();
    if constraints.len() * shape.profiles() > SMALL {
        let accept = |masses: &[f64], doubt| {
            let law = JointLaw::from_doubles(shape, masses)?;
            Ok(trusted_mean(&law, objective, doubt)?.filter(|_| exact.admits(&law)).map(|value| (law, value)))
        };
        match set.maximise(&Program::new(game, &constraints, objective, is_large(shape, correlation)), accept) {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => {}
            Err(Error::Accuracy(cause)) => log::info!("{cause}"),
            Err(error) => return Err(error),
        }
    }
    let law = exact.maximise(objective, set)?;
    let value = law.mean(objective);
    Ok((law, value))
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
