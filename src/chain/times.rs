//! The first time at which something measured on μ^t is down to a threshold.

use super::handle::Chain;
use super::job::{Context, Job, Question};
use super::mixing_bounds::{bracket_mixing_time, slowest_start};
use crate::error::{Error, Result};
use crate::markov::{Arithmetic, Objective, Start};
use crate::number::{Exact, Interval, Real, Scalar, exact_text};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::certify::Certifier;
use crate::solve::goal::{Goal, LOOSE_PROMISE, Method};
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::rounding::Rounding;
use crate::solve::times::{Convergence, Demand, Rational, Ties, mixing_time};
use crate::solve::workspace::Workspace;

/// The least t at which every start is within `distance` of μ in total variation. Undefined if that never comes.
/// Where the starts are too many to follow, the answer's error is a wide interval.
#[derive(Clone, Copy, Debug)]
pub struct MixingTime<'a> {
    /// A positive number, usually ¼.
    pub distance: &'a Exact,
}

/// The least t at which the regret from `start` is at most `allowed`. It may rise again later. Undefined if that never comes.
#[derive(Clone, Copy, Debug)]
pub struct ConvergenceTime<'a> {
    /// The law at time 0.
    pub start: &'a Start,
    /// The values whose mean should come near their maximum.
    pub objective: &'a Objective,
    /// How near.
    pub allowed: &'a Exact,
}

/// The least t at which the regret is at most `allowed` from every start; it then is ever after.
#[derive(Clone, Copy, Debug)]
pub struct WorstConvergenceTime<'a> {
    /// The values whose mean should come near their maximum.
    pub objective: &'a Objective,
    /// How near.
    pub allowed: &'a Exact,
}

#[derive(Clone, Copy)]
enum Crossing<'a> {
    Mixing(&'a Exact),
    /// From one start, or from the worst.
    Convergence(Option<&'a Start>, &'a Objective, &'a Exact),
}

impl Question for MixingTime<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        if *self.distance <= Exact::ZERO {
            return Err(Error::Input(format!(
                "the distance is {}, but it must be positive",
                exact_text(self.distance)
            )));
        }
        chain
            .shared
            .mixing_times
            .get((chain.goal(), self.distance.clone()), || Crossing::Mixing(self.distance).find(chain))
    }
}

impl Question for ConvergenceTime<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        Crossing::Convergence(Some(self.start), self.objective, self.allowed).find(chain)
    }
}

impl Question for WorstConvergenceTime<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        Crossing::Convergence(None, self.objective, self.allowed).find(chain)
    }
}

impl Crossing<'_> {
    fn find(self, chain: &Chain) -> Result<Answer<Real>> {
        chain.kept_classes()?.require_mixing()?;
        let is_met_at_once = match self {
            Self::Mixing(distance) => *distance >= Exact::ONE,
            Self::Convergence(_, objective, allowed) => {
                objective.require_states(chain.states())?;
                objective.range() <= allowed
            }
        };
        if is_met_at_once { Ok(chain.exactly_zero()) } else { chain.run(&self) }
    }

    /// The threshold; for a regret, in units of the objective's range.
    fn level(self) -> Exact {
        match self {
            Self::Mixing(distance) => distance.clone(),
            Self::Convergence(_, objective, allowed) => allowed / objective.unit(),
        }
    }

    fn never(self) -> Setback {
        let reason = match self {
            Self::Mixing(_) => "the chain never comes that close to its stationary law",
            Self::Convergence(Some(_), ..) => "the expected potential never comes within ε of its maximum",
            Self::Convergence(..) => "from some start, the expected potential does not stay within ε of its maximum",
        };
        Error::Undefined(reason.into()).into()
    }

    fn is_met_in_fractions(self, chain: &Chain, steps: usize) -> Result<bool> {
        let Some(matrix) = Rational::new(&*chain.source(), chain.facts(), steps)? else { return Ok(false) };
        Ok(match self {
            Self::Mixing(distance) => {
                matrix.worst_distance(chain.kept_classes()?.only()?.states[0], steps) <= *distance
            }
            Self::Convergence(start, objective, allowed) => matrix.regret(start, objective, steps) <= *allowed,
        })
    }

    /// With far more bits than its `estimate` took, it is not rounding that keeps a bracket open.
    fn has_bits_enough(at: &Context, estimate: &Answer<Real>) -> bool {
        at.bits() > 3 * estimate.trace.bits
    }

    /// Whether a `bracket` on a time is as narrow as the goal asks.
    fn is_narrow(at: &Context, bracket: &Interval) -> bool {
        bracket.is_finite()
            && bracket.upper() - bracket.lower() <= bracket.lower() * at.tolerance(Task::Evolution, LOOSE_PROMISE)
    }
}

impl Job for Crossing<'_> {
    type Value = Real;

    fn task(&self) -> Task {
        Task::Evolution
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Real>> {
        let (limit, timeline, level) = (at.chain.limit()?, space.timeline()?, self.level());
        let demand = Demand {
            level: &level,
            precision: at.goal.precision,
            ties: Ties::new(at.chain.identity(), at.chain.facts()),
            slowest: match self {
                Self::Mixing(_) if timeline.has_dear_windows() => Some(slowest_start(&at.chain)?.value),
                _ => None,
            },
        };
        let time = match *self {
            Self::Mixing(_) => Some(mixing_time(timeline, &limit, &demand)?),
            Self::Convergence(start, objective, _) => {
                let convergence = Convergence::new(timeline, &limit, objective, &demand);
                start.map_or_else(|| convergence.lasting_time(), |start| convergence.first_time(start))?
            }
        };
        let time = time.ok_or_else(|| self.never())?;
        let rounding = time.rounding
            + if demand.ties.has_shown_one() { Rounding::new(Solver::Identity, 0.0) } else { Rounding::default() };
        let answer =
            rounding.answer(at.round(time.value), ErrorBound::Absolute(time.error.to_wide().into()), at.bits());
        Ok(match time.latest {
            Some(latest) => bracket_mixing_time(&at.chain, &level, answer, latest)?,
            None => answer,
        })
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Real>> {
        let (powers, bits) = (dense.powers()?, at.bits());
        let level = S::from_exact(&self.level(), bits);
        let found = match *self {
            Self::Mixing(_) => powers.mixing_time(&dense.law()?, &level)?,
            Self::Convergence(Some(start), objective, _) => {
                powers.convergence_time(&start.law(at.chain.states(), bits)?, &objective.regrets(bits), &level)?
            }
            Self::Convergence(None, objective, _) => powers.worst_convergence_time(&objective.regrets(bits), &level)?,
        };
        let (earliest, latest) = found.ok_or_else(|| self.never())?;
        let end = |time: &Exact| Interval::rounded(time, bits);
        let latest = latest.map_or(f64::INFINITY.into(), |latest| end(&latest).upper().clone());
        let bracket = Interval::new(end(&earliest).lower().clone(), latest);
        if Self::is_narrow(at, &bracket) {
            let time = at.round(bracket.upper().clone());
            let error = ErrorBound::Absolute(ErrorBound::Within(bracket).absolute(&time));
            return Ok(Rounding::new(Solver::Dense, 0.0).answer(time, error, bits));
        }
        // Powers alone cannot show a tie. That is the one thing which is taken from the other method.
        match self.find(&at.chain.with_goal(Goal { method: Method::Auto, ..at.goal })) {
            Ok(tie) if tie.trace.solvers.contains(Solver::Identity) && bracket.contains(&tie.value) => Ok(tie),
            Ok(tie) if tie.value.is_zero() && earliest.is_zero() => Ok(tie),
            Err(never @ Error::Undefined(_)) if !bracket.is_finite() && bits > at.goal.precision.bits() => {
                Err(never.into())
            }
            Err(Error::Undefined(_)) => Err(Setback::tie(at.chain.goal().precision)),
            Err(refusal) => Err(refusal.into()),
            Ok(estimate) if Self::has_bits_enough(at, &estimate) => Err(Error::Limit(
                "the law oscillates or lingers near ε for longer than the dense method follows it".into(),
            )
            .into()),
            Ok(_) => Err(Setback::tie(at.chain.goal().precision)),
        }
    }

    fn certify(&self, at: &Context, certifier: &Certifier, estimate: &Answer<Real>) -> Attempt<Answer<Real>> {
        let bracket = match *self {
            Self::Mixing(distance) => certifier.mixing_time(distance)?,
            Self::Convergence(start, objective, allowed) => certifier.convergence_time(start, objective, allowed)?,
        };
        let bracket = bracket.ok_or_else(|| self.never())?;
        // No interval shows that a tie is met. Unless fractions do, the bracket stays open by a step.
        let is_tie = estimate.trace.solvers.contains(Solver::Identity) && estimate.value == *bracket.lower();
        if is_tie && self.is_met_in_fractions(&at.chain, bracket.lower().to_f64() as usize)? {
            return Ok(at.proved(estimate.value.clone(), ErrorBound::Absolute(Real::zero())));
        }
        if !(is_tie || Self::is_narrow(at, &bracket) || Self::has_bits_enough(at, estimate)) {
            return Err(Setback::tie(at.chain.goal().precision));
        }
        Ok(at.proved(at.within(&estimate.value, &bracket), ErrorBound::Within(bracket)))
    }
}

impl Chain {
    /// The least t at which every start is within ¼ of μ in total variation. Undefined if that never comes.
    pub fn mixing_time(&self) -> Result<Real> {
        self.mixing_time_to(&(Exact::ONE / Exact::from(4)))
    }

    /// The least t at which every start is within `distance` of μ.
    pub fn mixing_time_to(&self, distance: &Exact) -> Result<Real> {
        let answer = self.solve(MixingTime { distance })?;
        match answer.interval() {
            open if !self.goal().certify
                && (!open.is_finite() || open.radius() > &answer.value * Real::from(LOOSE_PROMISE)) =>
            {
                Err(Error::Limit(format!("the starts are too many to follow; the mixing time lies in {open:.6}")))
            }
            _ => Ok(answer.value),
        }
    }

    /// The least t at which the regret from `start` is at most `allowed`. It may rise again later.
    /// Undefined if that never comes.
    pub fn convergence_time(&self, start: &Start, objective: &Objective, allowed: &Exact) -> Result<Real> {
        Ok(self.solve(ConvergenceTime { start, objective, allowed })?.value)
    }

    /// The least t at which that holds from every start; it then holds ever after.
    pub fn worst_convergence_time(&self, objective: &Objective, allowed: &Exact) -> Result<Real> {
        Ok(self.solve(WorstConvergenceTime { objective, allowed })?.value)
    }
}
