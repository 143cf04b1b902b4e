//! The inequalities that define correlated and coarse correlated equilibria.

use crate::equilibrium::incentives::{Incentives, Switch};
use crate::equilibrium::joint_law::JointLaw;
use crate::error::{Error, Result};
use crate::game::Shape;
use crate::limits;
use crate::number::Exact;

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

/// `player` gains nothing by playing `to` when she is told `from`, or, without one, whatever she is told.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub player: usize,
    from: Option<usize>,
    to: usize,
}

impl Constraint {
    /// Each profile in which the deviation applies, and the profile that it leads to.
    pub fn moves(self, shape: &Shape) -> impl Iterator<Item = (usize, usize)> {
        let told = self.from.map_or(0..shape.counts()[self.player], |from| from..from + 1);
        let lines = shape.lines(self.player);
        lines.flat_map(move |line| told.clone().map(move |from| (line.profile(from), line.profile(self.to))))
    }
}

fn count_constraints(shape: &Shape, correlation: Correlation) -> usize {
    let per_player = |&count: &usize| if correlation == Correlation::Fine { count * (count - 1) } else { count };
    shape.counts().iter().map(per_player).sum()
}

/// Whether the program is solved only if the part of it that matters is sparse.
pub(super) fn is_large(shape: &Shape, correlation: Correlation) -> bool {
    count_constraints(shape, correlation).min(shape.profiles()) > limits::LP_DENSE
}

pub(super) fn constraints(shape: &Shape, correlation: Correlation) -> Result<Vec<Constraint>> {
    let coefficients = shape.profiles() as f64 * shape.counts().iter().sum::<usize>() as f64;
    let count = count_constraints(shape, correlation);
    if count > limits::LP_CONSTRAINTS || coefficients > limits::LP_COEFFICIENTS {
        return Err(Error::Limit(format!(
            "the linear program has {count} constraints and {} coefficients; the limits are {} and {:.0e}",
            limits::size_past(coefficients, limits::LP_COEFFICIENTS),
            limits::LP_CONSTRAINTS,
            limits::LP_COEFFICIENTS
        )));
    }
    let mut constraints = Vec::with_capacity(count);
    for (player, &actions) in shape.counts().iter().enumerate() {
        for to in 0..actions {
            match correlation {
                Correlation::Coarse => constraints.push(Constraint { player, from: None, to }),
                Correlation::Fine => {
                    constraints.extend((0..actions).filter(|&from| from != to).map(|from| Constraint {
                        player,
                        from: Some(from),
                        to,
                    }))
                }
            }
        }
    }
    Ok(constraints)
}
