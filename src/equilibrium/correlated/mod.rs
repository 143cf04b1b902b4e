//! The best and the worst correlated and coarse correlated equilibria, by linear programming.

mod exact;
mod program;
mod solvers;
mod working_set;

use super::{Incentives, JointLaw, Switch, pure, welfare};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::Exact;
use program::Program;

/// Up to this many coefficients, exact pivoting is as quick as setting up a solver.
const SMALL: usize = 1_500;
/// Up to this many, exact pivoting takes over from solvers whose answer fails its check.
const RESCUABLE: usize = 200_000;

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
    pub fn gain(self, incentives: &Incentives, law: &JointLaw, player: usize) -> Result<Exact> {
        Ok(match self {
            Self::Fine => Switch::total(&incentives.best_swaps(law, player)?),
            Self::Coarse => Switch::total(&[incentives.best_fixed_action(law, player)]),
        })
    }

    /// The largest of the players' [gains](Self::gain), which is 0 at an equilibrium.
    pub fn gap(self, incentives: &Incentives, law: &JointLaw) -> Result<Exact> {
        (0..incentives.shape.players()).try_fold(Exact::ZERO, |most, i| Ok(most.max(self.gain(incentives, law, i)?)))
    }
}

/// The equilibria of the highest and of the lowest welfare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extremes {
    /// One of the highest welfare.
    pub best: JointLaw,
    /// One of the lowest welfare.
    pub worst: JointLaw,
}

/// The extremes of welfare over the correlated or coarse correlated equilibria. Those of a small
/// game are exact. Others are checked against every constraint, and against a bound from the dual.
pub fn correlated(game: &Game, correlation: Correlation) -> Result<Extremes> {
    let (stable, gains) = (pure(game), welfare(game));
    let losses: Vec<Exact> = gains.iter().map(|gain| -gain).collect();
    let solve = |objective: &[Exact]| maximise(game, correlation, objective, &stable);
    let (best, worst) = rayon::join(|| solve(&gains), || solve(&losses));
    Ok(Extremes { best: best?, worst: worst? })
}

fn maximise(game: &Game, correlation: Correlation, objective: &[Exact], stable: &[usize]) -> Result<JointLaw> {
    let shape = game.shape();
    let highest = objective.iter().max();
    if let Some(&profile) = stable.iter().find(|&&profile| Some(&objective[profile]) == highest) {
        return Ok(JointLaw::point(shape, profile));
    }
    let constraints = program::constraints(shape, correlation)?;
    let size = constraints.len() * shape.profiles();
    if size <= SMALL {
        return exact::maximise(game, &constraints, objective);
    }
    match working_set::maximise(&Program::new(game, &constraints, objective)) {
        Err(Error::Accuracy(_)) if size <= RESCUABLE => exact::maximise(game, &constraints, objective),
        masses => JointLaw::from_doubles(shape, &masses?),
    }
}
