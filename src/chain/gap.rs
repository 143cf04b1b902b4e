//! Spectral gaps and log-Sobolev constants.

use super::handle::Chain;
use super::job::{Context, Job, Question};
use crate::error::{Error, Result};
use crate::markov::{Arithmetic, Reversal};
use crate::number::{Precision, Real, Scalar};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::certify::Certifier;
use crate::solve::gap::{Mode, gap};
use crate::solve::goal::Method;
use crate::solve::log_sobolev::{LogSobolev, bracket};
use crate::solve::plan::{self, MILD_GAP, Task};
use crate::solve::reference::Dense;
use crate::solve::refine::{Attempt, Setback};
use crate::solve::reversal::Reversed;
use crate::solve::rounding::Rounding;
use crate::solve::workspace::Workspace;

/// 1 − the second eigenvalue of (P + P*)/2 or of PP*. In continuous time, the gap of −(Q + Q*)/2.
#[derive(Clone, Copy, Debug)]
pub struct Gap(pub Reversal);

/// Bounds on the log-Sobolev constant of (P + P*)/2 or of PP*, which hold for any chain. They are already
/// widened by their error, so the answer's is 0.
#[derive(Clone, Copy, Debug)]
pub struct LogSobolevBounds(pub Reversal);

impl Question for Gap {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        chain.require_reversal(self.0)?;
        let goal = chain.goal();
        if self.0 == Reversal::Multiplicative && goal.method != Method::Dense && !goal.certify && chain.squares_gap()? {
            // PP* = P², and g(2 − g) has no larger a relative error than g, but for two roundings.
            let gap = chain.solve(Self(Reversal::Additive))?;
            let rounded = Real::count(2).times_power_of_two(-(goal.precision.bits() as i64));
            let error = ErrorBound::Relative(gap.error.absolute(&Real::one()) + rounded);
            return Ok(Answer { error, ..gap.map(|gap| &gap * (Real::count(2) - &gap)) });
        }
        let job = || {
            let is_rugged = plan::prefers_multigrid(chain.facts()) && chain.problem().multigrid.is_rugged();
            (*self, if is_rugged { Task::RuggedGap } else { Task::Gap })
        };
        chain.shared.gaps.get((goal, self.0), || chain.run(&job()))
    }
}

fn gap_answer<S: Arithmetic>(at: &Context, chain: &Reversed<S>, mode: Mode<S>) -> Attempt<Answer<Real>> {
    at.relative(mode.rounding, || at.round(mode.gap).times_power_of_two(chain.transition.speed))
}

fn gap_by_multigrid(at: &Context, kind: Reversal) -> Attempt<Answer<Real>> {
    let multigrid = at.chain.problem().multigrid;
    let (gap, rounding) = match kind {
        Reversal::Multiplicative => return Err(Setback::Stalled),
        Reversal::Additive if at.chain.facts().reversible => multigrid.gap()?,
        Reversal::Additive => {
            let limit = at.chain.limit()?;
            multigrid.gap_with_law(limit.masses(), limit.rounding)?
        }
    };
    at.relative(rounding, || at.round(gap))
}

impl Job for (Gap, Task) {
    type Value = Real;

    fn task(&self) -> Task {
        self.1
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Real>> {
        if solver == Solver::Multigrid {
            return gap_by_multigrid(at, self.0.0);
        }
        let chain = Reversed::new(space, self.0.0, &at.chain.limit()?)?;
        gap_answer(at, &chain, gap(&chain, solver)?)
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Real>> {
        at.of_dense(dense.gap(self.0.0)?, |gap| at.round(gap))
    }

    fn certify(&self, at: &Context, certifier: &Certifier, estimate: &Answer<Real>) -> Attempt<Answer<Real>> {
        at.enclosed_one(Task::Gap, &estimate.value, certifier.gap(self.0.0)?)
    }
}

impl Question for LogSobolevBounds {
    type Value = LogSobolev;

    fn answer(&self, chain: &Chain) -> Result<Answer<LogSobolev>> {
        chain.require_reversal(self.0)?;
        chain.shared.log_sobolev.get((chain.goal(), self.0), || chain.run(self))
    }
}

impl Job for LogSobolevBounds {
    type Value = LogSobolev;

    fn task(&self) -> Task {
        Task::LogSobolev
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<LogSobolev>> {
        let chain = Reversed::new(space, self.0, &at.chain.limit()?)?;
        let known = (solver == Solver::Multigrid).then(|| at.chain.solve(Gap(self.0))).transpose()?.map(|gap| Mode {
            rounding: Rounding::of(&gap, at.bits()),
            gap: gap.value.times_power_of_two(-chain.transition.speed).convert(),
            vector: None,
        });
        let (bounds, mode) = bracket(&chain, solver, known)?;
        let answer = mode.rounding.answer(bounds, ErrorBound::Absolute(Real::zero()), at.bits());
        // A small gap would be found again in just this way.
        if at.goal.method == Method::Auto
            && mode.gap.convert::<f64>() < MILD_GAP
            && let Ok(gap) = gap_answer(at, &chain, mode)
        {
            at.chain.shared.gaps.lock().entry((at.goal, self.0)).or_insert(gap);
        }
        Ok(answer)
    }

    fn dense<S: Arithmetic>(&self, _: &Context, _: &Dense<S>) -> Attempt<Answer<LogSobolev>> {
        Err(Setback::Stalled)
    }

    fn certify(&self, at: &Context, certifier: &Certifier, _: &Answer<LogSobolev>) -> Attempt<Answer<LogSobolev>> {
        let bounds = certifier.log_sobolev(self.0)?;
        let (bracket, bits) = (bounds.bracket.with_bits(at.goal.precision.bits()), at.goal.precision.bits());
        let tested_upper = crate::number::Interval::point(bounds.tested_upper).with_bits(bits).upper().clone();
        Ok(at.proved(LogSobolev { bracket, tested_upper }, ErrorBound::Absolute(Real::zero())))
    }
}

impl Chain {
    /// 1 − the second eigenvalue of (P + P*)/2. In continuous time, the gap of −(Q + Q*)/2.
    pub fn gap(&self) -> Result<Real> {
        Ok(self.solve(Gap(Reversal::Additive))?.value)
    }

    /// 1 − the second eigenvalue of PP*.
    pub fn gap_pp_star(&self) -> Result<Real> {
        Ok(self.solve(Gap(Reversal::Multiplicative))?.value)
    }

    /// Bounds on the log-Sobolev constant ρ that hold for any chain, widened to cover rounding.
    pub fn log_sobolev(&self, of: Reversal) -> Result<LogSobolev> {
        Ok(self.solve(LogSobolevBounds(of))?.value)
    }

    /// Whether PP* = P², and its second eigenvalue is the square of P's.
    fn squares_gap(&self) -> Result<bool> {
        let facts = self.facts();
        let is_large = self.goal().precision == Precision::Double && plan::prefers_multigrid(facts);
        if facts.positive_spectrum || !facts.reversible || !(is_large || self.goal().method == Method::Multigrid) {
            return Ok(facts.positive_spectrum);
        }
        // By Gershgorin's theorem no eigenvalue is below twice the least entry of the diagonal, less 1.
        let holding = self.problem().multigrid.least_holding().unwrap_or(0.0);
        Ok(holding > 0.0 && self.gap()?.to_f64() < 1.999 * holding)
    }

    fn require_reversal(&self, kind: Reversal) -> Result<()> {
        let reason = match self.kept_classes()?.only()?.states.len() {
            _ if kind == Reversal::Multiplicative && self.facts().continuous => "a chain in continuous time has no PP*",
            recurrent if recurrent < self.states() => {
                "the chain leaves some states for good, so it has no time reversal P*, which this needs"
            }
            1 => "the chain has one state, and so no second eigenvalue",
            _ => return Ok(()),
        };
        Err(Error::Undefined(reason.into()))
    }
}
