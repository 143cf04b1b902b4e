//! The entries of P.

use ndarray::Array2;

use super::handle::Chain;
use super::job::{Context, Question};
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::Sparse;
use crate::markov::{Arithmetic, generator};
use crate::number::{Big, Precision, Real, Scalar, Wide};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::plan::Task;
use crate::solve::refine::Attempt;
use crate::solve::rounding::{ENTRY, Rounding};

/// The entries of P, its diagonal included; in continuous time, those of the generator.
#[derive(Clone, Copy, Debug)]
pub struct Moves;

impl Question for Moves {
    type Value = Sparse<Real>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Sparse<Real>>> {
        chain.refine(Task::Moves, &|step, at| match step.precision {
            Precision::Double => moves::<Wide>(at),
            Precision::Digits(_) => moves::<Big>(at),
        })
    }
}

fn moves<S: Arithmetic>(at: &Context) -> Attempt<Answer<Sparse<Real>>> {
    let rounded = |moves: Sparse<S>| moves.map(|entry| at.round(entry.clone()));
    if !at.goal.certify {
        let moves = at.chain.problem().entries()?;
        return at.relative(Rounding::new(Solver::Formula, ENTRY), || rounded(moves));
    }
    let (moves, error) = at.chain.certifier(at.bits()).moves::<S>(at.goal.precision.bits())?;
    let moves = if at.chain.facts().continuous { generator(&moves) } else { moves };
    Ok(at.proved(rounded(moves), ErrorBound::Relative(error)))
}

impl Chain {
    /// The entries of P, its diagonal included; in continuous time, those of the generator.
    pub fn moves(&self) -> Result<Sparse<Real>> {
        Ok(self.solve(Moves)?.value)
    }

    /// The same matrix in doubles. It is refused if an entry is past their range: [`Chain::moves`] holds any.
    pub fn transition_matrix(&self) -> Result<Array2<f64>> {
        let states = self.states();
        limits::require_memory(format_args!("a {states}×{states} matrix"), 8.0 * (states as f64).powi(2))?;
        let moves = self.shared.wide.problem.entries::<Wide>()?;
        for row in 0..states {
            if let Some((column, entry)) = moves.row(row).find(|(_, entry)| !entry.fits_double()) {
                let (row, column, entry) = (row + 1, column + 1, entry.into_real());
                return Err(Error::Accuracy(format!(
                    "entry ({row}, {column}) is {entry:.3}, which a double cannot hold"
                )));
            }
        }
        Ok(moves.map(|entry| entry.to_f64()).to_dense())
    }
}
