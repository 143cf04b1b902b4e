//! Solving the program on a growing set of rows and profiles, since few of either matter at the optimum.

use super::program::Program;
use super::solvers::{Part, Solution, interior_point, simplex};
use crate::error::{Error, Result};
use crate::{interrupt, limits};

/// The most by which the answer may break a constraint or fall short of the dual bound,
/// with coefficients and welfare scaled to a range of 1.
const ACCURACY: f64 = 1e-11;
/// The same for the interior-point stage, which only has to find the rows and profiles that matter.
const ROUGH: f64 = 1e-8;

/// The optimal masses, checked against every row and against the dual bound.
pub(super) fn maximise(program: &Program) -> Result<Vec<f64>> {
    let mut set = WorkingSet { rows: Vec::new(), profiles: Vec::new() };
    extend(&mut set.profiles, &program.objective, 0.0);
    let rough = set.solve(program, interior_point, ROUGH)?;
    set.rows.retain(|&row| rough.violations[row] > -1e-6);
    set.profiles.retain(|&profile| rough.net_values[profile] > rough.value - 1e-5);
    let answer = set.solve(program, simplex, ACCURACY)?;
    let total: f64 = answer.masses.iter().sum();
    let shortfalls = answer.net_values.iter().map(|bound| bound - answer.value);
    let mut errors = answer.violations.iter().copied().chain(shortfalls).chain([(total - 1.0).abs()]);
    match errors.find(|error| error.is_nan() || *error > ACCURACY) {
        None => Ok(answer.masses),
        Some(error) => Err(Error::Accuracy(format!("the linear program's solution misses its check by {error:.0e}"))),
    }
}

struct WorkingSet {
    rows: Vec<usize>,
    profiles: Vec<usize>,
}

/// A solution of a part, measured against the whole program.
struct Answer {
    masses: Vec<f64>,
    value: f64,
    violations: Vec<f64>,
    net_values: Vec<f64>,
}

impl WorkingSet {
    /// Grows until no row outside is broken, and no profile outside would add value, by over `tolerance`.
    fn solve(&mut self, program: &Program, solver: fn(&Part) -> Result<Solution>, tolerance: f64) -> Result<Answer> {
        loop {
            interrupt::checkpoint()?;
            let (rows, profiles) = (self.rows.len(), self.profiles.len());
            log::info!("linear program: {rows} constraints on {profiles} profiles");
            if rows.min(profiles) > limits::LP_BINDING {
                let limit = limits::LP_BINDING;
                return Err(Error::Limit(format!("the linear program needs over {limit} constraints at once")));
            }
            let answer = self.measure(program, &solver(&self.part(program))?);
            let more_rows = extend(&mut self.rows, &answer.violations, tolerance);
            if !(extend(&mut self.profiles, &answer.net_values, answer.value + tolerance) || more_rows) {
                return Ok(answer);
            }
        }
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
        let spread = |places: &[usize], values: &[f64], length: usize| {
            let mut all = vec![0.0; length];
            places.iter().zip(values).filter(|(_, value)| **value > 1e-15).for_each(|(&at, value)| all[at] = *value);
            all
        };
        let masses = spread(&self.profiles, &solution.masses, program.objective.len());
        Answer {
            value: masses.iter().zip(&program.objective).map(|(mass, value)| mass * value).sum(),
            violations: program.violations(&masses),
            net_values: program.net_values(&spread(&self.rows, &solution.prices, program.rows())),
            masses,
        }
    }
}

/// Adds to `chosen` the others with the highest `scores` above `threshold`. Were there any?
fn extend(chosen: &mut Vec<usize>, scores: &[f64], threshold: f64) -> bool {
    let is_new = |index: &usize| scores[*index] > threshold && chosen.binary_search(index).is_err();
    let mut others: Vec<usize> = (0..scores.len()).filter(is_new).collect();
    others.sort_unstable_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    others.truncate(64.max(chosen.len() / 2));
    chosen.extend(&others);
    chosen.sort_unstable();
    !others.is_empty()
}
