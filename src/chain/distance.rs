//! How far apart two chains are, however close that is.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use dashu_int::UBig;

use super::handle::Chain;
use super::job::{Context, Question};
use crate::error::{Error, Result};
use crate::limits;
use crate::markov::Arithmetic;
use crate::number::{Big, Equality, Interval, Precision, Real, Scalar, Wide};
use crate::solve::answer::{Answer, Basis, ErrorBound, Solver, Trace};
use crate::solve::distance::{Difference, Distance, between_laws, by_perturbation, dense_difference};
use crate::solve::goal::{LOOSE_PROMISE, Method};
use crate::solve::identity;
use crate::solve::plan::Task;
use crate::solve::refine::{Attempt, Setback};

/// ‖P₁ − P₂‖₂, the spectral norm, against another chain. In continuous time, that of the generators' difference.
#[derive(Clone, Copy, Debug)]
pub struct MatrixDistance<'a>(pub &'a Chain);

/// ‖μ₁ − μ₂‖₂ against another chain.
#[derive(Clone, Copy, Debug)]
pub struct StationaryDistance<'a> {
    /// A chain on the same states.
    pub other: &'a Chain,
    /// If given, each state's mass is spread evenly over this many points.
    pub sizes: Option<&'a [UBig]>,
}

impl Question for MatrixDistance<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        if chain.is_same(self.0)? {
            return Ok(chain.exactly_zero());
        }
        let estimate = chain.uncertified().refine(Task::MatrixDistance, &|step, at| {
            let other = at.beside(self.0);
            match (step.solver, step.precision) {
                (Solver::Identity, _) => {
                    at.zero_if(identity::moves_work(chain.facts()), || chain.identity().same_matrix(other.identity()))
                }
                (solver, Precision::Double) => matrix_distance::<Wide>(at, &other, solver),
                (solver, Precision::Digits(_)) => matrix_distance::<Big>(at, &other, solver),
            }
        })?;
        chain.certified(Task::MatrixDistance, estimate, |at, certifier, estimate| {
            at.enclosed_distance(estimate, certifier.matrix_distance(&self.0.certifier(at.bits()))?)
        })
    }
}

fn matrix_distance<S: Arithmetic>(at: &Context, other: &Chain, solver: Solver) -> Attempt<Answer<Real>> {
    let (problems, tolerance) = ([at.chain.problem(), other.problem()], at.goal.tolerance(LOOSE_PROMISE));
    if solver == Solver::Dense {
        return at.distance(match at.goal.precision {
            Precision::Double => dense_difference::<S, f64>(&problems, 53, &tolerance)?,
            _ => dense_difference::<S, S>(&problems, at.bits(), &tolerance)?,
        });
    }
    let difference = Difference::between::<S>(&problems[0], &problems[1])?;
    let size = difference.size();
    at.distance(Distance { error: size.error.times_power_of_two(2), ..size })?;
    let tolerance = tolerance.times_power_of_two(-2);
    at.distance(match at.goal.precision {
        Precision::Double => difference.spectral_norm::<f64>(53, &tolerance)?,
        digits => difference.spectral_norm::<Big>(digits.bits(), &tolerance)?,
    })
}

impl Question for StationaryDistance<'_> {
    type Value = Real;

    fn answer(&self, chain: &Chain) -> Result<Answer<Real>> {
        let (own, theirs) = (chain.facts(), self.other.facts());
        let shares_gibbs_law = own.gibbs.is_some() && own.gibbs == theirs.gibbs;
        let is_same = chain.is_same(self.other)?;
        chain.kept_classes()?.only()?;
        self.other.kept_classes()?.only()?;
        if is_same || shares_gibbs_law {
            return Ok(chain.exactly_zero());
        }
        let by_formula = own.reversible && theirs.reversible && chain.goal().method == Method::Auto;
        let task = Task::StationaryDistance { by_formula };
        // Where solving for the change only lacks digits, those are far cheaper than digits in both laws.
        let is_solvable = AtomicBool::new(false);
        let estimate = chain.uncertified().refine(task, &|step, at| {
            let other = at.beside(self.other);
            match step.solver {
                Solver::Identity => {
                    let (own, theirs) = (chain.identity(), other.identity());
                    let solving = identity::law_work(chain.facts()).min(identity::law_work(other.facts()));
                    let moves = identity::moves_work(chain.facts());
                    at.zero_if(moves, || own.same_matrix(theirs))
                        .or_else(|_| at.zero_if(moves + solving, || own.same_law(theirs)))
                }
                Solver::Perturbation => {
                    let attempt = self.by_perturbation(chain, at, &other);
                    is_solvable.store(matches!(attempt, Err(Setback::Bits(_))), Relaxed);
                    attempt
                }
                _ if is_solvable.load(Relaxed) => Err(Setback::Stalled),
                _ => at.distance(between_laws([&at.chain.limit()?, &other.limit()?], self.sizes, step.precision)),
            }
        })?;
        chain.certified(task, estimate, |at, certifier, estimate| {
            at.enclosed_distance(estimate, certifier.stationary_distance(&self.other.certifier(at.bits()), self.sizes)?)
        })
    }
}

impl StationaryDistance<'_> {
    /// Only the matrices are subtracted at the precision of the step. The rest is done in doubles.
    fn by_perturbation(&self, chain: &Chain, at: &Context, other: &Chain) -> Attempt<Answer<Real>> {
        if !(chain.kept_classes()?.is_irreducible() && other.kept_classes()?.is_irreducible()) {
            return Err(Setback::Stalled);
        }
        let difference = match at.chain.goal().precision {
            Precision::Double => Difference::between::<Wide>(&at.chain.problem(), &other.problem())?,
            Precision::Digits(_) => Difference::between::<Big>(&at.chain.problem(), &other.problem())?,
        };
        let size = difference.size();
        at.require(&size.error, &size.value).map_err(|_| Setback::tie(at.chain.goal().precision))?;
        let limits = [chain.with_goal(at.goal).limit()?, self.other.with_goal(at.goal).limit()?];
        let tolerance = at.goal.tolerance(LOOSE_PROMISE);
        at.distance(by_perturbation(&chain.shared.wide, limits.each_ref(), &difference, self.sizes, &tolerance)?)
    }
}

impl Context {
    /// `other` at the precision of this step.
    fn beside(&self, other: &Chain) -> Chain {
        other.with_goal(self.goal).refined(self.chain.goal().precision)
    }

    fn distance(&self, Distance { value, error, rounding }: Distance) -> Attempt<Answer<Real>> {
        // What is within its error says nothing of how many more bits it takes.
        if value <= error {
            return Err(Setback::tie(self.chain.goal().precision));
        }
        let part = Real::from((error / &value).to_wide())
            + Real::one().times_power_of_two(-(self.goal.precision.bits() as i64));
        self.require(&part, &self.goal.tolerance(LOOSE_PROMISE))?;
        Ok(rounding.answer(self.round(value), ErrorBound::Relative(part), self.bits()))
    }

    fn enclosed_distance(&self, estimate: &Answer<Real>, enclosure: Interval) -> Attempt<Answer<Real>> {
        let allowed = &estimate.value * self.tolerance(Task::MatrixDistance, LOOSE_PROMISE);
        self.require(&enclosure.radius(), &allowed)?;
        Ok(self.proved(self.within(&estimate.value, &enclosure), ErrorBound::Within(enclosure)))
    }

    /// The distance 0, if a `test` that takes this much `work` shows it.
    fn zero_if(&self, work: f64, test: impl FnOnce() -> Result<Equality>) -> Attempt<Answer<Real>> {
        let equality = if work <= limits::UNASKED_WORK { test()? } else { Equality::Unknown };
        let Equality::Equal { failure } = equality else { return Err(Setback::Stalled) };
        let basis = if failure == 0.0 { Basis::Proved } else { Basis::Probable { failure } };
        Ok(Answer {
            basis,
            trace: Trace::new(Solver::Identity, self.bits()),
            ..self.chain.with_goal(self.goal).exactly_zero()
        })
    }
}

impl Chain {
    /// ‖P₁ − P₂‖₂, the spectral norm. In continuous time, that of the generators' difference.
    pub fn matrix_distance(&self, other: &Self) -> Result<Real> {
        Ok(self.solve(MatrixDistance(other))?.value)
    }

    /// ‖μ₁ − μ₂‖₂.
    pub fn stationary_distance(&self, other: &Self) -> Result<Real> {
        self.spread_distance(other, None)
    }

    /// The same, where each state's mass is spread evenly over as many points as `sizes` says.
    pub(crate) fn spread_distance(&self, other: &Self, sizes: Option<&[UBig]>) -> Result<Real> {
        Ok(self.solve(StationaryDistance { other, sizes })?.value)
    }

    /// Whether `other` is this very chain. It is an error if they cannot be compared.
    fn is_same(&self, other: &Self) -> Result<bool> {
        let (own, theirs) = (self.facts(), other.facts());
        if own.states != theirs.states {
            return Err(Error::Input(format!("the chains have {} and {} states", own.states, theirs.states)));
        }
        if own.continuous != theirs.continuous {
            return Err(Error::Input("one chain runs in continuous time, and the other does not".into()));
        }
        Ok(Arc::ptr_eq(&self.shared, &other.shared))
    }
}
