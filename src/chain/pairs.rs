//! The mean times between all pairs of states, and what follows from them.

use rayon::prelude::*;

use super::handle::Chain;
use super::job::{Context, Job, Question};
use super::moves::Moves;
use super::passage::HittingTimes;
use super::stationary::{ClassLaws, Stationary};
use crate::error::{Error, Result};
use crate::limits;
use crate::markov::{Arithmetic, out_rates};
use crate::number::{Real, Scalar, largest, sum};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::certify::Certifier;
use crate::solve::goal::{Goal, Method};
use crate::solve::pairs::passage_times;
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::Attempt;
use crate::solve::workspace::Workspace;

type Rows = Vec<Vec<Option<Real>>>;

/// `[from][to]`: the mean time from each state to each other, and 0 to itself; `None` where it may never be reached.
#[derive(Clone, Copy, Debug)]
pub struct PassageTimes;

/// The mean time from each state until it is next entered; a step that stays counts as a return. `None` for a
/// transient state, and in continuous time for one that is never left.
#[derive(Clone, Copy, Debug)]
pub struct ReturnTimes;

/// The longest of the [`PassageTimes`]. Undefined unless every state reaches every other.
#[derive(Clone, Copy, Debug)]
pub struct MaxHit;

/// Kemeny's constant Σ_b μ(b)H(a, b), with H(a, a) = 0, which is the same for every a. Undefined likewise.
#[derive(Clone, Copy, Debug)]
pub struct Kemeny;

impl Question for PassageTimes {
    type Value = Rows;

    fn answer(&self, chain: &Chain) -> Result<Answer<Rows>> {
        let (states, size, goal) = (chain.states(), chain.states() as f64, chain.goal());
        let job = format!("finding the times between all {states} states");
        limits::require_memory(&job, (64.0 + 1.5 * (goal.precision.bits() - 53) as f64) * size * size)?;
        let halves = chain.kept_classes()?.is_irreducible();
        if !halves || goal.certify || goal.method == Method::Dense {
            limits::require_work(format_args!("{job}, one target at a time,"), 10.0 * size.powi(4))?;
        }
        if halves { chain.run(self) } else { by_target(chain) }
    }
}

/// One elimination for each target.
fn by_target(chain: &Chain) -> Result<Answer<Rows>> {
    let mut all = chain.exactly_zero().map(|_| vec![Vec::new(); chain.states()]);
    let mut error = Real::zero();
    for target in 0..chain.states() {
        let times = chain.solve(HittingTimes { targets: &[target] })?;
        error = largest([error, times.error.absolute(&Real::one())]);
        (all.basis, all.trace) =
            (all.basis.weakest(times.basis), if target == 0 { times.trace } else { all.trace.and(times.trace) });
        all.value.iter_mut().zip(times.value).for_each(|(row, time)| row.push(time));
    }
    Ok(Answer { error: ErrorBound::Relative(error), ..all })
}

impl Job for PassageTimes {
    type Value = Rows;

    fn task(&self) -> Task {
        Task::Pairs
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Rows>> {
        let (times, rounding) = passage_times::<S>(&space.problem)?;
        let row = |from: usize| times.row(from).map(|time| Some(at.round(time.clone()))).collect();
        let starts = 0..at.chain.states();
        at.relative(rounding, || {
            if starts.len() > 128 { starts.into_par_iter().map(row).collect() } else { starts.map(row).collect() }
        })
    }

    fn dense<S: Arithmetic>(&self, at: &Context, _: &Dense<S>) -> Attempt<Answer<Rows>> {
        Ok(by_target(&at.chain.with_goal(Goal { certify: false, ..at.goal }))?)
    }

    fn certify(&self, at: &Context, certifier: &Certifier, estimate: &Answer<Rows>) -> Attempt<Answer<Rows>> {
        let states = at.chain.states();
        let columns: Vec<_> = (0..states).map(|target| certifier.hitting_times(&[target])).collect::<Result<_>>()?;
        let enclosures = (0..states).flat_map(|from| columns.iter().filter_map(move |column| column[from].clone()));
        let times = at.enclosed(Task::Pairs, estimate.value.iter().flatten().flatten(), enclosures)?;
        Ok(times.map(|times| times.chunks(states).map(|row| row.iter().cloned().map(Some).collect()).collect()))
    }
}

impl Question for ReturnTimes {
    type Value = Vec<Option<Real>>;

    /// Kac's formula: 1 over the rate at which the state is entered, under the law of its class.
    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>> {
        chain.derive(|inputs| {
            let leaving =
                chain.facts().continuous.then(|| inputs.read(Moves, 1)).transpose()?.map(|rates| out_rates(&rates));
            inputs.count_sum(if leaving.is_some() { chain.states() } else { 1 });
            let mut times = vec![None; chain.states()];
            for (class, law) in chain.kept_classes()?.closed.iter().zip(inputs.read(ClassLaws, 1)?) {
                for (&state, mass) in class.states.iter().zip(law.iter()) {
                    let rate = leaving.as_ref().map_or_else(|| mass.clone(), |leaving| mass * &leaving[state]);
                    times[state] = (!rate.is_zero()).then(|| inputs.at.round(Real::one() / rate));
                }
            }
            Ok(times)
        })
    }
}

impl Question for MaxHit {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        chain.require_irreducible()?;
        Ok(chain.solve(PassageTimes)?.map(|times| largest(times.into_iter().flatten().flatten())))
    }
}

impl Question for Kemeny {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        chain.require_irreducible()?;
        chain.derive(|inputs| {
            let (times, law) = (inputs.read(PassageTimes, 1)?, inputs.read(Stationary, 1)?);
            inputs.count_sum(law.len());
            Ok(inputs.at.round(sum(times[0].iter().flatten().zip(law.iter()).map(|(time, mass)| time * mass))))
        })
    }
}

impl Chain {
    /// `[from][to]`: the mean time from each state to each other, and 0 to itself; `None` where it may never be reached.
    pub fn passage_times(&self) -> Result<Vec<Vec<Option<Real>>>> {
        Ok(self.solve(PassageTimes)?.value)
    }

    pub(super) fn require_irreducible(&self) -> Result<()> {
        if self.kept_classes()?.is_irreducible() {
            return Ok(());
        }
        Err(Error::Undefined("not every state of the chain reaches every other".into()))
    }
}
