//! The eigenvalues of largest modulus, and the least one.

use super::derived::Inputs;
use super::gap::Gap;
use super::handle::Chain;
use super::job::{Context, Job, Question};
use super::moves::Moves;
use super::stationary::Stationary;
use crate::error::{Error, Result};
use crate::limits;
use crate::markov::{Arithmetic, Reversal};
use crate::number::{Big, Interval, Real, Scalar, Wide, largest};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::certify::Certifier;
use crate::solve::goal::{Goal, LOOSE_PROMISE, Method, PROMISE};
use crate::solve::plan::Task;
use crate::solve::reference::Dense;
use crate::solve::refine::{Attempt, Setback, require_range};
use crate::solve::reversal::Reversed;
use crate::solve::rounding::{ENTRY, Rounding};
use crate::solve::spectrum::{Mode, all_modes, laplacian_norm, least_by_lanczos, modes_by_scale, slow_modes, slowest};
use crate::solve::workspace::Workspace;

/// The `count` eigenvalues of P of largest modulus, or all if there are fewer, each as often as it occurs and 1 first.
/// In continuous time, those of the generator with the largest real parts. The answer's error is that of the gaps.
#[derive(Clone, Copy, Debug)]
pub struct Eigenvalues {
    /// How many.
    pub count: usize,
}

/// One of the [`Eigenvalues`]. A part that is within its error of 0 is 0.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Eigenvalue {
    /// Its real part.
    pub real: Real,
    /// Its imaginary part.
    pub imaginary: Real,
    /// 1 − its modulus, to full relative accuracy; in continuous time, minus its real part.
    pub abs_gap: Real,
    /// −1/log(modulus); in continuous time, 1/`abs_gap`. `None` if it is infinite, or if the modulus is too near 0 for
    /// its logarithm to be known.
    pub timescale: Option<Real>,
    /// The amount by which either part may be off.
    #[serde(skip)]
    pub error: Real,
    /// The part by which the timescale may be off.
    #[serde(skip)]
    pub timescale_error: Real,
}

/// 1 − the largest modulus among the eigenvalues of P, omitting one eigenvalue 1.
#[derive(Clone, Copy, Debug)]
pub struct AbsoluteGap;

/// The least eigenvalue of (P + P*)/2. Its error is absolute, and it is 0 if it is within that of 0.
#[derive(Clone, Copy, Debug)]
pub struct LeastEigenvalue;

impl Question for Eigenvalues {
    type Value = Vec<Eigenvalue>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>> {
        let (count, limit) = (self.count.min(chain.states()), limits::EIGENVALUES);
        if count == 0 {
            return Err(Error::Input("the number of eigenvalues must be at least 1".into()));
        } else if count > limit {
            return Err(Error::Limit(format!("{count} eigenvalues are past the limit of {limit}")));
        }
        chain.run(&Self { count })
    }
}

/// The number that stands for an `enclosure`, and the amount by which it may be off.
fn chosen(at: &Context, enclosure: &Interval) -> (Real, Real) {
    let value = at.round(if enclosure.contains(&Real::zero()) { Real::zero() } else { enclosure.midpoint() });
    let error = ErrorBound::Within(enclosure.clone()).absolute(&value);
    (value, error)
}

impl Eigenvalues {
    /// A closed class with period p has the p-th roots of unity, and no other eigenvalue has modulus 1.
    fn finish(&self, at: &Context, modes: Vec<Mode>, rounding: Rounding) -> Attempt<Answer<Vec<Eigenvalue>>> {
        let (classes, continuous) = (&at.chain.kept_classes()?.closed, at.chain.facts().continuous);
        let (allowed, mut worst, mut eigenvalues) = (at.tolerance(Task::Spectrum, PROMISE), Real::zero(), Vec::new());
        let modes = slowest(modes, self.count, classes.iter().map(|class| class.period).sum());
        if modes.iter().any(|mode| mode.gap.lower().is_zero() && !mode.gap.is_point()) {
            return Err(Setback::tie(at.chain.goal().precision));
        }
        for (rank, mode) in modes.into_iter().enumerate() {
            let Mode { real, imaginary, gap } =
                if rank < classes.len() { Mode::of_gap(0.into(), 1, continuous) } else { mode };
            let [(real, real_error), (imaginary, imaginary_error), (abs_gap, gap_error)] =
                [&real, &imaginary, &gap].map(|part| chosen(at, part));
            let error = largest([real_error, imaginary_error]);
            let scale = if continuous { real.abs() + imaginary.abs() } else { Real::one() };
            let part =
                |error: &Real, of: &Real| if error.is_zero() { Real::zero() } else { error / of * Real::from(1.001) };
            worst = largest([worst, part(&gap_error, &abs_gap)]);
            at.require(&largest([worst.clone(), part(&error, &scale)]), &allowed)?;
            let timescale = match gap.upper() {
                upper if upper.is_zero() => None,
                _ if continuous => Some(Interval::from(1) / &gap),
                upper if *upper < Real::one() => Some(Interval::from(-1) / (-gap.clone()).ln_1p()),
                _ => gap.is_point().then(|| 0.into()),
            };
            let timescale = timescale.map(|time| chosen(at, &time)).map(|(time, error)| (part(&error, &time), time));
            let (timescale_error, timescale) =
                timescale.filter(|(error, _)| *error <= at.tolerance(Task::Spectrum, LOOSE_PROMISE)).unzip();
            let timescale_error = timescale_error.unwrap_or_else(Real::zero);
            eigenvalues.push(Eigenvalue { real, imaginary, abs_gap, timescale, error, timescale_error });
        }
        Ok(rounding.answer(eigenvalues, ErrorBound::Relative(worst.to_wide().into()), at.bits()))
    }

    fn proved<S: Scalar>(at: &Context, certifier: &Certifier) -> Attempt<Vec<Mode>> {
        let (moves, error) = certifier.moves::<S>(at.bits())?;
        all_modes(&at.chain.problem(), &moves, 0, error.to_wide(), true)
    }
}

impl Job for Eigenvalues {
    type Value = Vec<Eigenvalue>;

    fn task(&self) -> Task {
        Task::Spectrum
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Self::Value>> {
        let (classes, allowed) = (at.chain.kept_classes()?, at.goal.tolerance(PROMISE) * Real::from(0.9));
        let (is_irreducible, is_periodic) = (classes.is_irreducible(), classes.closed[0].period > 1);
        let (mut modes, rounding) = match solver {
            Solver::BlockLanczos if !is_irreducible => return Err(Setback::Stalled),
            Solver::BlockLanczos => slow_modes(space, &at.chain.limit()?, self.count, is_periodic, &allowed)?,
            _ if is_irreducible && !is_periodic && at.bits() == 53 => {
                modes_by_scale(space, &at.chain.limit()?, self.count, allowed.to_wide())?
            }
            _ => {
                let (transition, rounding) = (space.transition()?, Rounding::new(solver, ENTRY));
                require_range(transition.is_in_range(1.0, 1))?;
                let (core, error) = (transition.core()?, rounding.size(at.bits()));
                (all_modes(&space.problem, &core, transition.speed, error, false)?, rounding)
            }
        };
        let zeros = space.transition()?.inner_states()..at.chain.states();
        modes.extend(zeros.take(self.count).map(|_| Mode::of_gap(1.into(), 1, false)));
        self.finish(at, modes, rounding)
    }

    fn dense<S: Arithmetic>(&self, at: &Context, _: &Dense<S>) -> Attempt<Answer<Self::Value>> {
        let (problem, rounding) = (at.chain.problem(), Rounding::new(Solver::Dense, ENTRY));
        self.finish(at, all_modes(&problem, &problem.entries::<S>()?, 0, rounding.size(at.bits()), false)?, rounding)
    }

    fn certify(
        &self,
        at: &Context,
        certifier: &Certifier,
        estimate: &Answer<Self::Value>,
    ) -> Attempt<Answer<Self::Value>> {
        // The discs have an absolute width, so the estimate tells how many bits they will take.
        let gaps = estimate.value.iter().map(|eigenvalue| &eigenvalue.abs_gap).filter(|gap| !gap.is_zero());
        if let Some(least) = gaps.take(1).find(|_| !at.chain.facts().continuous) {
            let width = Real::count(at.chain.states().pow(2)).times_power_of_two(6 - at.bits() as i64);
            at.require(&(width / least), &at.tolerance(Task::Spectrum, PROMISE))?;
        }
        let modes =
            if at.bits() == 53 { Self::proved::<Wide>(at, certifier) } else { Self::proved::<Big>(at, certifier) }?;
        let Answer { value, error, .. } = self.finish(at, modes, Rounding::default())?;
        Ok(at.proved(value, error))
    }
}

impl Question for AbsoluteGap {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        let (facts, classes) = (chain.facts(), chain.kept_classes()?);
        if facts.states == 1 {
            return Err(Error::Undefined("the chain has one state, and so no second eigenvalue".into()));
        } else if classes.require_mixing().is_err() {
            return Ok(chain.exactly_zero());
        } else if chain.goal().method == Method::Auto
            && (facts.positive_spectrum || facts.reversible && facts.continuous)
        {
            return chain.solve(Gap(Reversal::Additive));
        }
        Ok(chain.solve(Eigenvalues { count: 2 })?.map(|mut eigenvalues| eigenvalues.swap_remove(1).abs_gap))
    }
}

impl Question for LeastEigenvalue {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        chain.require_irreducible()?;
        let facts = chain.facts();
        if facts.continuous {
            return Err(Error::Undefined("a chain in continuous time has rates, and no matrix of one step".into()));
        } else if facts.positive_spectrum && facts.inner_states.is_some_and(|lines| lines < facts.states) {
            // P factors through fewer states than it has, and so is singular.
            return Ok(chain.exactly_zero());
        }
        chain.run(self)
    }
}

impl LeastEigenvalue {
    fn finish(at: &Context, value: &Real, error: &Real) -> Attempt<(Real, ErrorBound)> {
        let floor = Interval::from(if at.chain.facts().positive_spectrum { 0 } else { -1 });
        let enclosure = Interval::around(value, error).max(&floor).min(&1.into());
        let (value, error) = chosen(at, &enclosure);
        at.require(&error, &at.tolerance(Task::Gap, PROMISE))?;
        Ok((value, ErrorBound::Within(enclosure)))
    }

    /// From the law and the moves, which are proved if the goal `at` hand asks for that.
    fn by_norm(at: &Context) -> Attempt<Answer<Real>> {
        let inputs = Inputs::new(at);
        let (law, moves) = (inputs.read(Stationary, 2)?, inputs.read(Moves, 2)?);
        let norm = if at.bits() == 53 { laplacian_norm::<Wide> } else { laplacian_norm::<Big> };
        let (norm, error) = norm(&moves, &law, at.goal.certify, at.bits())?;
        inputs.count(2);
        let (value, error) = Self::finish(at, &(Real::one() - norm), &(error + inputs.error()))?;
        Ok(inputs.answer(value, error))
    }
}

impl Job for LeastEigenvalue {
    type Value = Real;

    fn task(&self) -> Task {
        Task::LeastEigenvalue
    }

    fn fast<S: Arithmetic>(&self, at: &Context, _: Solver, space: &Workspace<S>) -> Attempt<Answer<Real>> {
        let (least, rounding) = least_by_lanczos(&Reversed::new(space, Reversal::Additive, &at.chain.limit()?)?)?;
        let (value, error) = Self::finish(at, &least.into_real(), &rounding.size(at.bits()))?;
        Ok(rounding.answer(value, error, at.bits()))
    }

    fn dense<S: Arithmetic>(&self, at: &Context, _: &Dense<S>) -> Attempt<Answer<Real>> {
        Self::by_norm(&Context { chain: at.chain.clone(), goal: Goal { certify: false, ..at.goal } })
    }

    fn certify(&self, at: &Context, _: &Certifier, _: &Answer<Real>) -> Attempt<Answer<Real>> {
        Self::by_norm(at)
    }
}

impl Chain {
    /// The `count` eigenvalues of largest modulus, 1 first.
    pub fn eigenvalues(&self, count: usize) -> Result<Vec<Eigenvalue>> {
        Ok(self.solve(Eigenvalues { count })?.value)
    }
}
