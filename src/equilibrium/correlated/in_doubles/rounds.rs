//! Solving the program in rounds, each on a larger part of it.

use super::program::Program;
use super::solvers::{Part, Solution, factor_entries, interior_point, simplex};
use crate::equilibrium::correlated::working_set::{WorkingSet, extend};
use crate::equilibrium::vectors::spread;
use crate::error::{Error, Result};
use crate::{interrupt, limits};

/// The most by which the answer may break a constraint or fall short of the dual bound,
/// with coefficients and welfare scaled to a range of 1.
const ACCURACY: f64 = 2e-11;
/// The same for the interior-point stage, which only has to find the rows and profiles that matter.
const ROUGH: f64 = 1e-8;

/// A solution of a part, measured against the whole program.
struct Answer {
    masses: Vec<f64>,
    value: f64,
    violations: Vec<f64>,
    net_values: Vec<f64>,
    /// No equilibrium is worth more than this, whatever the rounding.
    bound: f64,
}

impl WorkingSet {
    /// What `accept` makes of the optimal masses, given the part of the objective's range by which their
    /// value may be off. If it takes none, the set is left as a start for exact pivoting.
    pub(super) fn maximise<T>(
        &mut self,
        program: &Program,
        accept: impl Fn(&[f64], f64) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        extend(&mut self.profiles, &program.objective, &0.0);
        let mut rough = self.solve(program, interior_point)?;
        while self.grow(&rough, ROUGH) {
            rough = self.solve(program, interior_point)?;
        }
        self.rows.retain(|&row| rough.violations[row] > -1e-6);
        self.profiles.retain(|&profile| rough.net_values[profile] > rough.value - 1e-5);
        loop {
            let answer = self.solve(program, simplex)?;
            // At a degenerate vertex the simplex method's prices may hold for the part alone, and the earlier ones serve.
            let gap = (answer.bound.min(rough.bound) - answer.value).abs();
            let doubt = gap + (answer.masses.iter().sum::<f64>() - 1.0).abs();
            if doubt <= ACCURACY
                && answer.violations.iter().all(|violation| *violation <= ACCURACY)
                && let Some(accepted) = accept(&answer.masses, doubt)?
            {
                return Ok(Some(accepted));
            }
            if !self.grow(&answer, ACCURACY / 2.0) {
                self.profiles.retain(|&profile| answer.masses[profile] > 0.0);
                return Ok(None);
            }
        }
    }

    fn solve(&self, program: &Program, solver: fn(&Part) -> Result<Solution>) -> Result<Answer> {
        interrupt::checkpoint()?;
        log::info!("linear program: {} constraints on {} profiles", self.rows.len(), self.profiles.len());
        let part = self.part(program);
        require_sparse_if_large(program, &part)?;
        Ok(self.measure(program, &solver(&part)?))
    }

    /// Takes in rows that `answer` breaks, and profiles that would add value, by over `tolerance`. Were there any?
    fn grow(&mut self, answer: &Answer, tolerance: f64) -> bool {
        let more_rows = extend(&mut self.rows, &answer.violations, &tolerance);
        extend(&mut self.profiles, &answer.net_values, &(answer.value + tolerance)) || more_rows
    }

    fn part(&self, program: &Program) -> Part {
        let mut columns = vec![None; program.objective.len()];
        self.profiles.iter().enumerate().for_each(|(column, &profile)| columns[profile] = Some(column));
        let entry = |(profile, gain): (usize, f64)| Some((columns[profile].filter(|_| gain != 0.0)?, gain));
        Part {
            objective: self.profiles.iter().map(|&profile| program.objective[profile]).collect(),
            rows: self.rows.iter().map(|&row| program.row(row).filter_map(entry).collect()).collect(),
        }
    }

    fn measure(&self, program: &Program, solution: &Solution) -> Answer {
        let cleaned = |values: &[f64]| values.iter().map(|&value| if value > 1e-15 { value } else { 0.0 }).collect();
        let masses: Vec<f64> = spread(cleaned(&solution.masses), &self.profiles, program.objective.len());
        let prices = spread(cleaned(&solution.prices), &self.rows, program.rows());
        let net_values = program.net_values(&prices);
        Answer {
            value: masses.iter().zip(&program.objective).map(|(mass, value)| mass * value).sum(),
            violations: program.violations(&masses),
            bound: net_values.iter().copied().fold(0.0, f64::max) + program.rounding(&prices),
            net_values,
            masses,
        }
    }
}

/// Only solving shows how much of a program matters. So one that could grow too dense is given up while
/// its parts are still cheap, and not after minutes.
fn require_sparse_if_large(program: &Program, part: &Part) -> Result<()> {
    let (rows, profiles) = (program.rows(), program.objective.len());
    let (dense, entries) = (limits::LP_DENSE, limits::LP_FACTOR_ENTRIES);
    if !program.is_large || factor_entries(part)? <= entries {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "the linear program has {rows} constraints on {profiles} profiles; with over {dense} of both, \
         the limit is {entries} entries in its factors"
    )))
}
