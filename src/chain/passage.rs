//! When, and where, a set of states is first entered.

use super::classes::reaching;
use super::green::{Green, complement, indicator, membership};
use super::sweeps::{Restart, balance};
use super::workspace::{Arithmetic, Workspace};
use super::{Chain, Start};
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::{Side, zeros};
use crate::number::{Real, Scalar, sum};

/// The states as seen from a set of targets.
struct Approach {
    targets: Vec<bool>,
    /// Not a target, but able to reach one.
    inside: Vec<bool>,
    /// May never reach a target.
    may_miss: Vec<bool>,
}

impl Chain {
    /// The mean time from `start` to the first of `targets`. Undefined if they may never be reached.
    pub fn hitting_time(&self, start: &Start, targets: &[usize]) -> Result<Real> {
        let approach = self.approach(targets)?;
        let law: Vec<Real> = start.law(self.states(), self.problem().bits())?;
        if law.iter().zip(&approach.may_miss).any(|(mass, &may_miss)| may_miss && !mass.is_zero()) {
            return Err(Error::Undefined("from the start, the chain may never reach the target".into()));
        }
        solve!(self, |space| mean_time(space, &approach, &law).map(|time| self.answer(time)))
    }

    /// The mean time from each state to the first of `targets`; `None` where they may never be reached.
    pub fn hitting_times(&self, targets: &[usize]) -> Result<Vec<Option<Real>>> {
        let approach = self.approach(targets)?;
        let times: Vec<Real> = solve!(self, |space| eliminate(space, &approach).map(|(_, times)| times))?;
        Ok(times
            .into_iter()
            .zip(approach.may_miss)
            .map(|(time, may_miss)| (!may_miss).then(|| self.answer(time)))
            .collect())
    }

    /// `[group][state]`: the chance that from `state` the first of the disjoint `groups` to be
    /// entered is `group`. With the closed classes as groups, these are the absorption probabilities.
    pub fn first_hit(&self, groups: &[Vec<usize>]) -> Result<Vec<Vec<Real>>> {
        let job = format_args!("the chances of entering {} sets from {} states", groups.len(), self.states());
        limits::require_memory(job, 80.0 * groups.len() as f64 * self.states() as f64)?;
        let approach = self.approach(&groups.concat())?;
        solve!(self, |space| self.chances(space, &approach, groups))
    }

    fn approach(&self, targets: &[usize]) -> Result<Approach> {
        let states = self.states();
        if let Some(target) = targets.iter().find(|&&target| target >= states) {
            return Err(Error::Input(format!("the target is state {target}, but the states are 0 to {}", states - 1)));
        }
        let irreducible = self.kept_classes()?.closed[0].states.len() == states;
        let (is_empty, targets) = (targets.is_empty(), membership(states, targets));
        if irreducible {
            return Ok(Approach {
                inside: targets.iter().map(|target| !target && !is_empty).collect(),
                targets,
                may_miss: vec![is_empty; states],
            });
        }
        let reaches = reaching(self.pattern()?, &targets, &targets);
        let may_miss = reaching(self.pattern()?, &complement(&reaches), &targets);
        Ok(Approach {
            inside: reaches.iter().zip(&targets).map(|(reaches, target)| *reaches && !target).collect(),
            targets,
            may_miss,
        })
    }

    fn chances<S: Arithmetic>(
        &self,
        space: &Workspace<S>,
        approach: &Approach,
        groups: &[Vec<usize>],
    ) -> Result<Vec<Vec<Real>>> {
        let (transition, (green, times)) = (space.transition()?, eliminate(space, approach)?);
        let mut entered = zeros(self.states(), groups.len());
        for (index, group) in groups.iter().enumerate() {
            group.iter().for_each(|&state| entered[(state, index)] = S::one());
        }
        let chances = green.solve(Side::Column, transition.apply(Side::Column, entered.view()).view());
        // In doubles a zero may be a chance that underflowed.
        let steps = times.iter().map(|time| time.times_power_of_two(transition.speed).to_f64()).fold(1.0, f64::max);
        let solved = chances.rows().into_iter().zip(&approach.inside).filter(|(_, inside)| **inside);
        transition.require_range(solved.flat_map(|(row, _)| row).map(S::convert).fold(1.0, f64::min) / steps, 0)?;
        let chances = chances + entered;
        Ok(chances
            .columns()
            .into_iter()
            .map(|group| group.iter().map(|chance| self.answer(chance.clone())).collect())
            .collect())
    }
}

fn mean_time<S: Arithmetic>(space: &Workspace<S>, approach: &Approach, law: &[Real]) -> Result<Real> {
    let transition = space.transition()?;
    let start: Vec<S> = law.iter().map(Real::convert).collect();
    let is_plain = !approach.may_miss.contains(&true) && law.iter().all(|mass| mass.as_double().is_some());
    let restart = Some(Restart { targets: &approach.targets, start: &start });
    if is_plain && let Some(visits) = balance(&space.problem, transition, restart)? {
        let least =
            visits.iter().zip(&approach.inside).filter(|(_, inside)| **inside).map(|(visits, _)| visits.convert());
        if transition.require_range(least.fold(1.0, f64::min), 1).is_ok() {
            return Ok(sum(visits).into_real().times_power_of_two(-transition.speed));
        }
    }
    Ok(sum(eliminate(space, approach)?.1.iter().zip(law).map(|(time, mass)| time * mass)))
}

/// Green's function, and the mean time from each state until it is no longer inside.
fn eliminate<S: Arithmetic>(space: &Workspace<S>, approach: &Approach) -> Result<(Green<S>, Vec<Real>)> {
    let transition = space.transition()?;
    transition.require_eliminable()?;
    let green = Green::new(&transition.factors, approach.inside.clone(), space.problem.options.method)?;
    let steps = green.solve_one(Side::Column, indicator(&approach.inside));
    // A move that underflowed has about this many chances to be taken.
    transition.require_range(1.0 / sum(steps.iter().map(S::convert::<f64>)), 0)?;
    Ok((green, steps.into_iter().map(|steps| steps.into_real().times_power_of_two(-transition.speed)).collect()))
}
