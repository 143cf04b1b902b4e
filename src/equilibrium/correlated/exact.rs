//! The simplex method in exact arithmetic, for small games and for payoffs too uneven for doubles.

use dashu_int::IBig;

use super::program::Constraint;
use crate::equilibrium::joint_law::over_common_denominator;
use crate::equilibrium::tableau::Tableau;
use crate::equilibrium::{Incentives, JointLaw};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::Exact;
use crate::{interrupt, limits};

/// With the objective made positive, Σσ = 1 can be relaxed to Σσ ≤ 1, and σ = 0 is a feasible start.
pub(super) fn maximise(game: &Game, constraints: &[Constraint], objective: &[Exact]) -> Result<JointLaw> {
    let (shape, Incentives { tables, .. }) = (game.shape(), Incentives::new(game)?);
    let row = |constraint: &Constraint| {
        let (table, mut row) = (&tables[constraint.player], vec![IBig::ZERO; shape.profiles()]);
        constraint.moves(shape).for_each(|(from, to)| row[from] = &table[to] - &table[from]);
        (row, IBig::ZERO)
    };
    let total = (vec![IBig::ONE; shape.profiles()], IBig::ONE);
    let (objective, _) = over_common_denominator(objective)?;
    let shift = IBig::ONE - objective.iter().min().cloned().unwrap_or_default();
    let objective: Vec<IBig> = objective.iter().map(|value| value + &shift).collect();
    let (mut tableau, mut work) = (Tableau::at_origin(constraints.iter().map(row).chain([total]), &objective), 0.0);
    while let Some(column) = (0..shape.profiles()).min_by_key(|&column| tableau.descent(column))
        && *tableau.descent(column) < IBig::ZERO
    {
        interrupt::checkpoint()?;
        tableau = tableau.pivoted(tableau.blocking_row(column), column);
        work += tableau.pivot_work();
        if work > limits::PIVOTING {
            return Err(Error::Accuracy(
                "the linear program is too ill-conditioned for doubles, and too large to solve exactly".into(),
            ));
        }
    }
    Ok(JointLaw::from_integers(tableau.point()))
}
