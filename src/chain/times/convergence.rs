//! When the mean of an objective comes within a given regret of its maximum.

use dashu_int::UBig;

use super::search::{Curve, Threshold, sticky_start};
use super::{Demand, Outcome};
use crate::chain::curve::total_variation;
use crate::chain::evolution::{Evolution, Path};
use crate::chain::workspace::{Arithmetic, Workspace};
use crate::chain::{Chain, Law, Objective, Start};
use crate::error::Result;
use crate::linalg::dot;
use crate::number::{Exact, Real, Scalar, largest};

impl Chain {
    /// The least t at which the regret from `start` is at most `allowed`. It may rise again later.
    /// Undefined if that never comes.
    pub fn convergence_time(&self, start: &Start, objective: &Objective, allowed: &Exact) -> Result<Real> {
        let never = "the expected potential never comes within ε of its maximum";
        self.decide(&(allowed / objective.unit()), never, |chain, demand| {
            let law = chain.limit_for(objective)?;
            match solve!(chain, |space| Goal::new(space, &law, objective, demand)
                .and_then(|goal| goal.first_time(start)))?
            {
                // No number of digits shows that two fractions are equal.
                Outcome::Unclear if objective.regret_at_start(start) <= *allowed => Ok(Outcome::At(Real::zero())),
                outcome => Ok(outcome),
            }
        })
    }

    /// The least t at which that holds from every start; it then holds ever after.
    pub fn worst_convergence_time(&self, objective: &Objective, allowed: &Exact) -> Result<Real> {
        let never = "from some start, the expected potential does not stay within ε of its maximum";
        self.decide(&(allowed / objective.unit()), never, |chain, demand| {
            let law = chain.limit_for(objective)?;
            if objective.range() <= allowed {
                return Ok(Outcome::At(Real::zero()));
            }
            solve!(chain, |space| Goal::new(space, &law, objective, demand).and_then(|goal| goal.lasting_time()))
        })
    }

    fn limit_for(&self, objective: &Objective) -> Result<Law> {
        objective.require_states(self.states())?;
        self.require_mixing()?;
        self.stationary()
    }
}

/// Regrets are in units of the objective's range.
struct Goal<'a, S: Arithmetic> {
    evolution: &'a Evolution<S>,
    threshold: Threshold<S>,
    regrets: Vec<S>,
    limit: Vec<S>,
    final_regret: S,
}

impl<'a, S: Arithmetic> Goal<'a, S> {
    fn new(space: &'a Workspace<S>, law: &Law, objective: &Objective, demand: &Demand) -> Result<Self> {
        let (evolution, limit) = (space.evolution()?, law.iter().map(Real::convert).collect::<Vec<S>>());
        let (threshold, regrets) = (Threshold::new(evolution, demand), objective.regrets(space.problem.bits()));
        Ok(Self { evolution, threshold, final_regret: dot(&limit, &regrets), regrets, limit })
    }

    fn first_time(&self, start: &Start) -> Result<Outcome> {
        let (threshold, start) = (&self.threshold, start.law(self.limit.len(), self.evolution.problem.bits())?);
        if threshold.is_clearly_missed(&dot(&start, &self.regrets)) {
            self.evolution.require_searchable()?;
        }
        let path = Path::of_law(self.evolution, start, Some(&self.limit)).observing(self.regrets.clone());
        let mut curve = Curve { path, measure: &|path, ticks| path.mean(ticks) };
        // The regret stays within the total variation of its limit, and that never rises.
        let give_up = |path: &mut Path<S>, ticks: &UBig| {
            let is_hopeless = !threshold.is_met(&self.final_regret)
                && threshold
                    .is_clearly_missed(&(self.final_regret.clone() - total_variation(&path.at(ticks)?, &self.limit)));
            Ok(is_hopeless.then_some(Outcome::Never))
        };
        let outcome = threshold.first_time(&mut curve, give_up)?;
        self.finish(outcome, &mut curve)
    }

    fn lasting_time(&self) -> Result<Outcome> {
        if self.threshold.is_clearly_missed(&self.final_regret) {
            return Ok(Outcome::Never);
        }
        if !self.threshold.is_clearly_met(&self.final_regret) {
            return Ok(Outcome::Unclear);
        }
        self.evolution.require_searchable()?;
        let needed = self.regrets.iter().map(|regret| self.threshold.level() / regret.convert::<f64>());
        let (_, earliest) = sticky_start(self.evolution, needed.map(|needed| needed.min(1.0)));
        let path = Path::of_function(self.evolution, self.regrets.clone());
        let mut curve = Curve { path, measure: &|path, ticks| path.at(ticks).map(largest) };
        let outcome = self.threshold.lasting_time(&mut curve, earliest)?;
        self.finish(outcome, &mut curve)
    }

    /// A curve whose limit is the threshold comes within rounding of it in the end, and yet never meets it.
    /// If it does reach its limit, that is by a jump, and within as many steps as there are states.
    fn finish(&self, outcome: Outcome<UBig>, curve: &mut Curve<S>) -> Result<Outcome> {
        let ends_in_tie = self.threshold.is_tied(&self.final_regret);
        Ok(match outcome {
            Outcome::At(ticks) => {
                let is_late = ticks > self.evolution.ticks_of_steps(self.limit.len() as u64);
                let lead = if is_late { UBig::ZERO } else { (&ticks >> 8).max(UBig::ONE) };
                if ends_in_tie && !ticks.is_zero() && self.threshold.is_tied(&curve.at(&(&ticks - lead))?) {
                    Outcome::Unclear
                } else {
                    Outcome::At(self.evolution.time(ticks))
                }
            }
            Outcome::Never if !ends_in_tie => Outcome::Never,
            Outcome::Never | Outcome::Unclear => Outcome::Unclear,
        })
    }
}
