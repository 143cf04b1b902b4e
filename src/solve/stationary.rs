//! Stationary laws.

use super::answer::Solver;
use super::balance::balanced_law;
use super::gauss_seidel::balance;
use super::green::Green;
use super::plan;
use super::refine::{Attempt, Setback, require_range};
use super::rounding::{ENTRY, Rounding};
use super::workspace::Workspace;
use crate::linalg::{Side, add_multiple, block_of, invert_small, vector_of};
use crate::markov::{Arithmetic, Class, indicator, membership};
use crate::number::{Real, Scalar, Wide, sum};

/// The law of each of the `closed` classes, side by side in one vector, and the relative error of each mass.
pub fn masses<S: Arithmetic>(space: &Workspace<S>, solver: Solver, closed: &[Class]) -> Attempt<(Vec<Real>, Rounding)> {
    let problem = &space.problem;
    if solver == Solver::Formula {
        let weights = (closed.len() == 1).then(|| S::Wider::source(&*problem.source).weights(problem.bits()));
        let weights = weights.flatten().ok_or(Setback::Stalled)?;
        let total = sum(weights.iter().cloned());
        let law = weights.into_iter().map(|weight| (weight / &total).into_real());
        return Ok((law.collect(), Rounding::new(solver, ENTRY)));
    }
    if solver != Solver::Elimination && closed[0].states.len() < problem.facts.states {
        return Err(Setback::Stalled);
    }
    if solver == Solver::Multigrid {
        return problem.multigrid.law();
    }
    if solver == Solver::Balance {
        let (law, rounding) = balanced_law(&Wide::source(&*problem.source).moves(53)?).ok_or(Setback::Stalled)?;
        return Ok((law.into_iter().map(Real::from).collect(), rounding));
    }
    let transition = space.transition()?;
    let (masses, rounding) = match solver {
        Solver::GaussSeidel => balance(transition, None)?,
        _ => eliminate(space, closed)?,
    };
    let recurrent = closed.iter().flat_map(|class| &class.states).map(|&state| masses[state].convert::<f64>());
    // `f64::min` would pass over the NaN that an underflowed pivot leaves.
    let least = recurrent.fold(1.0, |least, mass| if mass >= 0.0 { mass.min(least) } else { 0.0 });
    require_range(transition.is_in_range(least, 1))?;
    Ok((masses.into_iter().map(S::into_real).collect(), rounding))
}

/// μ is in proportion to the visits between two returns to one state of its class.
fn eliminate<S: Arithmetic>(space: &Workspace<S>, closed: &[Class]) -> Attempt<(Vec<S>, Rounding)> {
    let (problem, transition) = (&space.problem, space.transition()?);
    plan::require_eliminable(&problem.facts)?;
    require_range(transition.is_in_range(1.0, 1))?;
    let grounds = membership(transition.states(), closed.iter().map(|class| &class.states[0]));
    let inside = membership(transition.states(), closed.iter().flat_map(|class| &class.states[1..]));
    let first_step = vector_of(transition.apply(Side::Row, block_of(indicator(&grounds)).view()));
    let green = Green::new(problem, &transition.factors, inside)?;
    let mut visits = green.solve_one(Side::Row, first_step);
    for Class { states, .. } in closed {
        visits[states[0]] = S::from_exact(&1.into(), problem.bits());
        let total = sum(states.iter().map(|&state| visits[state].clone()));
        states.iter().for_each(|&state| visits[state] = visits[state].clone() / &total);
    }
    Ok((visits, green.rounding))
}

/// The law of a tiny irreducible chain, with no set-up. `moves` is row-major and is overwritten.
pub(crate) fn small_stationary<S: Scalar>(moves: &mut [S], law: &mut [S]) {
    let (size, rest) = (law.len(), law.len() - 1);
    for state in 0..rest {
        law[state] = moves[state * size + rest].clone();
        (0..rest).for_each(|next| moves[state * rest + next] = moves[state * size + next].clone());
    }
    let (visits, from_last) = moves.split_at_mut(rest * size);
    invert_small(&mut visits[..rest * rest], &mut law[..rest]);
    law.fill(S::zero());
    (0..rest).for_each(|state| add_multiple(&mut law[..rest], &from_last[state], &visits[state * rest..]));
    law[rest] = S::one();
    let total = sum(law.iter().cloned());
    law.iter_mut().for_each(|mass| *mass = mass.clone() / &total);
}
