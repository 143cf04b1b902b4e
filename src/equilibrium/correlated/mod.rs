//! The best and the worst correlated and coarse correlated equilibria, by linear programming.

mod constraint;
mod exact;
#[cfg(feature = "linear-programs")]
mod in_doubles;
mod working_set;

use super::dominance::Undominated;
use super::{Incentives, JointLaw, pure};
use crate::error::Result;
use crate::game::Game;
use crate::number::Exact;
pub use constraint::Correlation;
use constraint::{constraints, is_large};
use exact::ExactProgram;
use working_set::WorkingSet;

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
    let (stable, gains, incentives) = (pure(game), game.welfare().to_vec(), Incentives::new(game)?);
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
    let constraints = constraints(shape, correlation)?;
    let exact = ExactProgram { incentives, constraints: &constraints };
    let mut set = WorkingSet::default();
    #[cfg(feature = "linear-programs")]
    if let Some(found) = in_doubles::maximise(game, &exact, correlation, objective, &mut set)? {
        return Ok(found);
    }
    let law = exact.maximise(objective, &mut set)?;
    let value = law.mean(objective);
    Ok((law, value))
}
