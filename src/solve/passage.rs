//! When, and where, a set of states is first entered.

use super::answer::Solver;
use super::gauss_seidel::{Restart, balance};
use super::green::Green;
use super::plan;
use super::refine::{Attempt, Setback, require_range};
use super::rounding::{ENTRY, Rounding};
use super::workspace::Workspace;
use crate::linalg::{Side, zeros};
use crate::markov::{Arithmetic, indicator};
use crate::number::{Real, Scalar, sum};

/// The states as seen from a set of targets.
pub struct Approach {
    pub targets: Vec<bool>,
    /// Not a target, but able to reach one.
    pub inside: Vec<bool>,
    /// May never reach a target.
    pub may_miss: Vec<bool>,
}

/// The mean time from `law` to the targets, and its relative error.
pub fn mean_time<S: Arithmetic>(
    space: &Workspace<S>,
    solver: Solver,
    approach: &Approach,
    law: &[Real],
) -> Attempt<(Real, Rounding)> {
    if solver == Solver::Multigrid {
        return space.problem.multigrid.mean_time::<S>(&approach.inside, law);
    }
    if solver == Solver::Elimination {
        let (times, rounding) = mean_times(space, solver, approach)?;
        return Ok((sum(times.iter().zip(law).map(|(time, mass)| time * mass)), rounding));
    }
    let has_wells = plan::prefers_multigrid(&space.problem.facts) && space.problem.multigrid.is_rugged();
    if has_wells || approach.may_miss.contains(&true) || law.iter().any(|mass| mass.as_double().is_none()) {
        return Err(Setback::Stalled);
    }
    let (transition, start) = (space.transition()?, law.iter().map(Real::convert).collect::<Vec<S>>());
    let (visits, rounding) = balance(transition, Some(Restart { targets: &approach.targets, start: &start }))?;
    let least = visits.iter().zip(&approach.inside).filter(|(_, inside)| **inside).map(|(visits, _)| visits.convert());
    require_range(transition.is_in_range(least.fold(1.0, f64::min), 1))?;
    Ok((sum(visits).into_real().times_power_of_two(-transition.speed), rounding))
}

/// The mean time from each state until it is no longer inside.
pub fn mean_times<S: Arithmetic>(
    space: &Workspace<S>,
    solver: Solver,
    approach: &Approach,
) -> Attempt<(Vec<Real>, Rounding)> {
    if solver == Solver::Multigrid {
        return space.problem.multigrid.times::<S>(&approach.inside, None);
    }
    let ((green, steps), speed) = (eliminate(space, &approach.inside)?, space.transition()?.speed);
    Ok((steps.into_iter().map(|steps| steps.into_real().times_power_of_two(-speed)).collect(), green.rounding))
}

/// `[group][state]`: the chance that the first target to be entered from `state` is in `group`.
pub fn chances<S: Arithmetic>(
    space: &Workspace<S>,
    solver: Solver,
    approach: &Approach,
    groups: &[Vec<usize>],
) -> Attempt<(Vec<Vec<Real>>, Rounding)> {
    if solver == Solver::Multigrid {
        return space.problem.multigrid.chances(&approach.inside, groups);
    }
    let (transition, (green, steps)) = (space.transition()?, eliminate(space, &approach.inside)?);
    let mut entered = zeros(transition.states(), groups.len());
    for (index, group) in groups.iter().enumerate() {
        group.iter().for_each(|&state| entered[(state, index)] = S::one());
    }
    let chances = green.solve(Side::Column, transition.apply(Side::Column, entered.view()).view());
    // In doubles a zero may be a chance that underflowed.
    let steps = steps.iter().map(S::convert).fold(1.0, f64::max);
    let solved = chances.rows().into_iter().zip(&approach.inside).filter(|(_, inside)| **inside);
    let least = solved.flat_map(|(row, _)| row).map(S::convert).fold(1.0, f64::min);
    require_range(transition.is_in_range(least / steps, 0))?;
    let chances = chances + entered;
    Ok((chances.columns().into_iter().map(|group| group.iter().map(S::convert).collect()).collect(), green.rounding))
}

/// The mean visits from `law` to each state `inside`, all of which can leave; in continuous time, the time spent there.
pub fn visits<S: Arithmetic>(space: &Workspace<S>, inside: Vec<bool>, law: &[Real]) -> Attempt<(Vec<Real>, Rounding)> {
    let start =
        law.iter().zip(&inside).map(|(mass, &inside)| if inside { mass.convert() } else { S::zero() }).collect();
    let (transition, (green, steps)) = (space.transition()?, eliminate(space, &inside)?);
    let visits = green.solve_one(Side::Row, start);
    let least =
        visits.iter().zip(&inside).filter(|(_, inside)| **inside).map(|(mean, _)| mean.convert()).fold(1.0, f64::min);
    require_range(transition.is_in_range(least / steps.iter().map(S::convert).fold(1.0, f64::max), 0))?;
    let in_time = |mean: S| mean.into_real().times_power_of_two(-transition.speed);
    Ok((visits.into_iter().map(in_time).collect(), green.rounding + ENTRY))
}

/// Green's function, and the mean number of steps from each state until it is no longer inside.
fn eliminate<S: Arithmetic>(space: &Workspace<S>, inside: &[bool]) -> Attempt<(Green<S>, Vec<S>)> {
    plan::require_eliminable(&space.problem.facts)?;
    let transition = space.transition()?;
    let green = Green::new(&space.problem, &transition.factors, inside.to_vec())?;
    let steps = green.solve_one(Side::Column, indicator(inside));
    // A move that underflowed has about this many chances to be taken.
    require_range(transition.is_in_range(1.0 / sum(steps.iter().map(S::convert::<f64>)), 0))?;
    Ok((green, steps))
}
