//! Enclosures that are proved from the exact input. `docs/certificates.md` gives the arguments, and what is trusted.
//!
//! The moves are enclosed in interval arithmetic. The methods of [`reference`](super::reference) then run in floating
//! point, where they never subtract, and their counts of roundings are taken at the worst.

mod ball;
mod distance;
mod entries;
mod evolution;
mod measures;
mod prover;
mod spectrum;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::entries::enclosed_moves;
use self::entries::total;
pub use self::measures::mean;
use self::prover::Prover;
pub use self::spectrum::LogSobolevBounds;
use crate::error::{Error, Result};
use crate::linalg::Sparse;
use crate::markov::Facts;
use crate::markov::source::AnySource;
use crate::markov::{Objective, Reversal, Start};
use crate::memo::Memo;
use crate::number::Real;
use crate::number::{Big, Enclosed, Exact, Interval, Scalar, Wide};

/// Evaluates `$body` on the prover, in whichever arithmetic it has.
macro_rules! prove {
    ($certifier:expr, |$prover:ident| $body:expr) => {
        match $certifier.prover()? {
            AnyProver::Wide($prover) => $body,
            AnyProver::Big($prover) => $body,
        }
    };
}

enum AnyProver {
    Wide(Prover<Wide>),
    Big(Prover<Big>),
}

/// Encloses the quantities of one chain, at one precision. More bits give narrower enclosures; too few give wide
/// ones, never wrong ones. The matrix, the law, the gaps and the powers are kept.
///
/// What does not exist is [`Error::Undefined`]. A time that is proved never to come is `None`, and one that may never
/// come has an infinite upper end.
pub struct Certifier {
    source: Arc<dyn AnySource>,
    facts: Facts,
    bits: usize,
    prover: Memo<AnyProver>,
}

/// A chain at one time, from one start.
pub struct Moment<'a> {
    certifier: &'a Certifier,
    contraction: Interval,
    /// μ^t.
    pub law: Vec<Interval>,
}

impl Moment<'_> {
    /// The mean of `values`, one for each state.
    pub fn mean(&self, values: &[Exact]) -> Interval {
        measures::mean(&self.law, values)
    }

    /// ½‖μ^t − μ‖₁.
    pub fn total_variation(&self) -> Result<Interval> {
        Ok(measures::total_variation(&self.law, &self.certifier.law()?, &self.contraction))
    }

    /// Σ μ^t log(μ^t/μ). Undefined if μ has a zero.
    pub fn relative_entropy(&self) -> Result<Interval> {
        let limit = self.certifier.law()?;
        if limit.iter().any(|mass| mass.upper().is_zero()) {
            return Err(Error::Undefined("the chain has transient states, and so no relative entropy".into()));
        }
        Ok(measures::relative_entropy(&self.law, &limit, &self.contraction))
    }
}

impl Certifier {
    /// Up to 53 `bits` it works in doubles with wide exponents. Nothing is computed until it is asked for.
    pub fn new(source: Arc<dyn AnySource>, facts: Facts, bits: usize) -> Self {
        Self { source, facts, bits: if bits <= 53 { 53 } else { bits.max(64) }, prover: Memo::default() }
    }

    /// The moves as the source lists them, and their relative error once a row is summed and rounded to `bits`.
    pub fn moves<S: Scalar>(&self, bits: usize) -> Result<(Sparse<S>, Real)> {
        let (moves, roundings) = entries::rounded_moves(&*self.source, &self.facts, self.bits)?;
        let leeway = entries::leeway(roundings + 64.0, self.bits) * entries::leeway(1.0, bits);
        Ok((moves, (leeway - Interval::from(1)).abs().upper().clone()))
    }

    /// The stationary law.
    pub fn law(&self) -> Result<Vec<Interval>> {
        prove!(self, |prover| prover.law())
    }

    /// One law for each closed class, in the order of their first states, over that class's own states.
    pub fn class_laws(&self) -> Result<Vec<Vec<Interval>>> {
        prove!(self, |prover| prover.class_laws())
    }

    /// `[group][state]`: the chance that from `state` the first of the disjoint `groups` to be entered is `group`.
    pub fn first_hit(&self, groups: &[Vec<usize>]) -> Result<Vec<Vec<Interval>>> {
        prove!(self, |prover| prover.first_hit(groups))
    }

    /// The mean time from each state to the first of `targets`; `None` where they may never be reached.
    pub fn hitting_times(&self, targets: &[usize]) -> Result<Vec<Option<Interval>>> {
        prove!(self, |prover| prover.hitting_times(targets))
    }

    /// The mean visits from `start` to each state before those `inside`, which ascend, are left.
    pub fn visits(&self, inside: &[usize], start: &Start) -> Result<Vec<Interval>> {
        let start = self.start(start)?;
        prove!(self, |prover| prover.visits(inside, &start))
    }

    /// The mean time from `start` to the first of `targets`.
    pub fn hitting_time(&self, start: &Start, targets: &[usize]) -> Result<Interval> {
        let pairs = self.start(start)?.into_iter().zip(self.hitting_times(targets)?);
        let terms = pairs.filter(|(mass, _)| !mass.upper().is_zero()).map(|(mass, time)| Some(mass * time?));
        let never = || Error::Undefined("from the start, the chain may never reach the target".into());
        Ok(total(terms.collect::<Option<Vec<Interval>>>().ok_or_else(never)?))
    }

    /// 1 − the second eigenvalue of (P + P*)/2 or of PP*. In continuous time, the gap of −(Q + Q*)/2.
    pub fn gap(&self, of: Reversal) -> Result<Interval> {
        prove!(self, |prover| Ok(prover.spectrum(of)?.gap.clone()))
    }

    /// Bounds on the log-Sobolev constant of the same two chains.
    pub fn log_sobolev(&self, of: Reversal) -> Result<LogSobolevBounds> {
        prove!(self, |prover| prover.spectrum(of)?.log_sobolev())
    }

    /// The chain at `time`.
    pub fn at(&self, start: &Start, time: &Exact) -> Result<Moment<'_>> {
        let start = self.start(start)?;
        let law = prove!(self, |prover| prover.evolution()?.law_at(&start, time)?);
        Ok(Moment { certifier: self, contraction: self.contraction(time)?, law })
    }

    /// The regret at `time` from each state: P^t applied to the maximum of the `objective` less its values.
    pub fn regrets_at(&self, objective: &Objective, time: &Exact) -> Result<Vec<Interval>> {
        let (regrets, unit) = self.regrets(objective)?;
        let (means, unit) =
            (prove!(self, |prover| prover.evolution()?.means_at(&regrets, time)?), Interval::exact(&unit, self.bits));
        Ok(means.into_iter().map(|mean| mean * &unit).collect())
    }

    /// The largest total variation from μ at `time`, over all starts.
    pub fn worst_distance(&self, time: &Exact) -> Result<Interval> {
        let law = self.law()?;
        let distance = prove!(self, |prover| prover.evolution()?.worst_distance(&law, time)?);
        Ok(measures::at_most(distance, &self.contraction(time)?))
    }

    /// The least t at which every start is within a positive `distance` of μ.
    pub fn mixing_time(&self, distance: &Exact) -> Result<Option<Interval>> {
        self.require_mixing()?;
        let law = self.law()?;
        prove!(self, |prover| prover.evolution()?.mixing_time(&law, distance))
    }

    /// The least t at which the regret is at most `allowed`: from `start`, or else from every start.
    pub fn convergence_time(
        &self,
        start: Option<&Start>,
        objective: &Objective,
        allowed: &Exact,
    ) -> Result<Option<Interval>> {
        let (regrets, unit) = self.regrets(objective)?;
        let level = allowed / unit;
        self.require_mixing()?;
        match start {
            Some(start) if objective.regret_at_start(start) <= *allowed => Ok(Some(0.into())),
            Some(start) => {
                prove!(self, |prover| prover.evolution()?.convergence_time(&self.start(start)?, &regrets, &level))
            }
            None => prove!(self, |prover| prover.evolution()?.worst_convergence_time(&regrets, &level)),
        }
    }

    /// ‖μ₁ − μ₂‖₂, where each state's mass is spread evenly over as many points as `sizes` says, if it is given.
    /// Its width is absolute, so a small distance needs more bits.
    pub fn stationary_distance(&self, other: &Self, sizes: Option<&[dashu_int::UBig]>) -> Result<Interval> {
        self.require_comparable(other)?;
        let size =
            |state: usize| sizes.map_or(1.into(), |sizes| Interval::exact(&sizes[state].clone().into(), self.bits));
        let pairs = self.law()?.into_iter().zip(other.law()?).enumerate();
        Ok(total(pairs.map(|(state, (own, theirs))| (own - theirs).powi(2) / size(state))).sqrt())
    }

    /// ‖P₁ − P₂‖₂, the spectral norm. In continuous time, that of the generators' difference.
    pub fn matrix_distance(&self, other: &Self) -> Result<Interval> {
        self.require_comparable(other)?;
        let chains = [self, other].map(|chain| (&*chain.source, &chain.facts));
        match self.bits {
            53 => distance::matrix_distance::<Wide>(chains, self.bits),
            _ => distance::matrix_distance::<Big>(chains, self.bits),
        }
    }

    fn prover(&self) -> Result<&AnyProver> {
        self.prover.get(|| match self.bits {
            53 => Prover::new(&*self.source, &self.facts, self.bits).map(AnyProver::Wide),
            _ => Prover::new(&*self.source, &self.facts, self.bits).map(AnyProver::Big),
        })
    }

    fn contraction(&self, time: &Exact) -> Result<Interval> {
        prove!(self, |prover| prover.evolution()?.contraction(time))
    }

    fn start(&self, start: &Start) -> Result<Vec<Interval>> {
        Ok(start.law::<Enclosed>(self.facts.states, self.bits)?.into_iter().map(|mass| mass.interval).collect())
    }

    /// Each state's regret within [0, 1], and the unit that it is measured in.
    fn regrets(&self, objective: &Objective) -> Result<(Vec<Interval>, Exact)> {
        objective.require_states(self.facts.states)?;
        Ok((
            objective.regrets::<Enclosed>(self.bits).into_iter().map(|regret| regret.interval).collect(),
            objective.unit(),
        ))
    }

    fn require_mixing(&self) -> Result<()> {
        prove!(self, |prover| prover.graph.require_mixing())
    }

    fn require_comparable(&self, other: &Self) -> Result<()> {
        if (self.facts.states, self.facts.continuous) == (other.facts.states, other.facts.continuous) {
            return Ok(());
        }
        Err(Error::Input("the two chains differ in their number of states, or in their kind of time".into()))
    }
}
