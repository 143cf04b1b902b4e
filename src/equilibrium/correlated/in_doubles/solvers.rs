//! The two solvers, on a part of the program: clarabel finds the optimal face, and microlp a vertex of it.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultInfo, DefaultSettings, DefaultSolver, IPSolver, NonnegativeConeT};
use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions};

use crate::error::{Error, Result};
use crate::interrupt;

/// Maximise `objective`·x over x ≥ 0, with Σx ≤ 1 and each of the sparse `rows` at most 0.
pub(super) struct Part {
    pub objective: Vec<f64>,
    pub rows: Vec<Vec<(usize, f64)>>,
}

/// A mass for each variable, and a dual price for each row.
pub(super) struct Solution {
    pub masses: Vec<f64>,
    pub prices: Vec<f64>,
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Accuracy(format!("the linear program could not be solved: {cause}"))
}

/// The number of entries in the factors of each interior-point step, which is known before any is taken.
pub(super) fn factor_entries(part: &Part) -> Result<usize> {
    Ok(interior_point_solver(part)?.info.linsolver.nnzL)
}

/// Whatever the status, the last iterate is returned: the caller judges it by its own residuals.
pub(super) fn interior_point(part: &Part) -> Result<Solution> {
    let mut solver = interior_point_solver(part)?;
    solver.set_termination_callback(|_: &DefaultInfo<f64>| interrupt::checkpoint().is_err());
    solver.solve();
    interrupt::checkpoint()?;
    Ok(Solution { prices: solver.solution.z[..part.rows.len()].to_vec(), masses: solver.solution.x })
}

fn interior_point_solver(part: &Part) -> Result<DefaultSolver<f64>> {
    let (rows, columns) = (part.rows.len(), part.objective.len());
    let gains = part.rows.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |&(j, gain)| (i, j, gain)));
    let simplex = (0..columns).flat_map(|j| [(rows, j, 1.0), (rows + 1 + j, j, -1.0)]);
    let (is, js, values) = gains.chain(simplex).collect();
    let matrix = CscMatrix::new_from_triplets(rows + 1 + columns, columns, is, js, values);
    let bounds: Vec<f64> = (0..matrix.m).map(|row| f64::from(row == rows)).collect();
    let costs: Vec<f64> = part.objective.iter().map(|value| -value).collect();
    let (tol_gap_abs, tol_gap_rel, tol_feas) = (1e-12, 1e-12, 1e-12);
    let settings = DefaultSettings { verbose: false, tol_gap_abs, tol_gap_rel, tol_feas, ..DefaultSettings::default() };
    let (quadratic, cones) = (CscMatrix::zeros((columns, columns)), [NonnegativeConeT(matrix.m)]);
    DefaultSolver::new(&quadratic, &costs, &matrix, &bounds, &cones, settings).map_err(failure)
}

pub(super) fn simplex(part: &Part) -> Result<Solution> {
    // microlp's tolerances are absolute and at least 1e-10, so a larger objective and a larger total mass make them stricter.
    const MAGNIFIED: f64 = 1024.0;
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let variables: Vec<_> =
        part.objective.iter().map(|c| problem.add_var(MAGNIFIED * c, (0.0, f64::INFINITY))).collect();
    for row in &part.rows {
        problem.add_constraint(row.iter().map(|&(j, gain)| (variables[j], gain)), ComparisonOp::Le, 0.0);
    }
    problem.add_constraint(variables.iter().map(|&variable| (variable, 1.0)), ComparisonOp::Le, MAGNIFIED);
    let mut options = SolveOptions::default();
    options.tolerances.feasibility = 1e-10;
    let solution = problem.solve_with(options).map_err(failure)?.into_solution().map_err(|_| failure("it stopped"))?;
    let duals = solution.duals().ok_or_else(|| failure("it has no dual"))?;
    Ok(Solution {
        masses: variables.iter().map(|&variable| solution.var_value(variable) / MAGNIFIED).collect(),
        prices: duals[..part.rows.len()].iter().map(|dual| dual / MAGNIFIED).collect(),
    })
}
