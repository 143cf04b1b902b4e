//! The chains of one rule on one potential game, as β varies.

use dashu_int::UBig;

use crate::error::Result;
use crate::limits;
use crate::number::{Exact, Precision, Real};
use crate::study::{Instance, Model, RuleName, Settings, Setup, States};

/// The searches go at least this far in β·range, which is as far as the accuracy promise does.
const SEARCHED_SPREAD: f64 = 1e4;

pub(super) struct Family {
    pub setup: Setup,
    rule: RuleName,
    /// The chain at the set-up's own β.
    pub instance: Instance,
    /// εs.
    pub allowed: Exact,
    range: Real,
}

impl Family {
    /// The family through `model`. Its noise, if it has any, stays as it is there.
    pub fn new(setup: &Setup, model: &Model) -> Result<Self> {
        let settings = Settings { noise_bound: model.parameters().noise_bound.clone(), ..setup.settings().clone() };
        let (allowed, instance) = (setup.allowed_regret()?, model.smallest()?.clone());
        let range = Some(instance.objective()?.range()).filter(|range| !range.is_zero()).unwrap_or(&Exact::ONE).clone();
        Ok(Self {
            range: Precision::Double.real(&range),
            setup: setup.with_settings(settings)?,
            rule: model.parameters().rule,
            instance,
            allowed,
        })
    }

    pub fn at(&self, beta: Exact) -> Result<Instance> {
        self.setup.with_beta(beta).model(self.rule)?.smallest().cloned()
    }

    pub fn convergence_time(&self, instance: &Instance) -> Result<Real> {
        instance.chain.convergence_time(&instance.start, instance.objective()?, &self.allowed)
    }

    pub fn precision(&self) -> Precision {
        self.setup.settings().options.precision
    }

    /// Whether the stationary law is ∝ e^{βΦ}.
    pub fn has_gibbs_law(&self) -> bool {
        !matches!(self.rule, RuleName::FixedShare | RuleName::Noisy)
    }

    /// The number of profiles that each state stands for, if the chain is lumped.
    pub fn multiplicities(&self) -> Option<Vec<UBig>> {
        match &self.instance.states {
            States::Counts(game) if self.rule != RuleName::Modified => Some(game.counts().multiplicities()),
            _ => None,
        }
    }

    /// β times the range of Φ, the one scale of β that is the same in every game.
    pub fn spread_of(&self, beta: &Real) -> f64 {
        (beta * &self.range).to_f64()
    }

    pub fn beta_of(&self, spread: f64) -> Real {
        Real::from(spread) / &self.range
    }

    /// Where a search ends, if what it looks for is expected near `beta`.
    pub fn highest_spread(&self, beta: &Real) -> f64 {
        let payoff_range = match &self.instance.states {
            States::Profiles(game) => Precision::Double.real(&game.payoff_range()),
            _ => self.range.clone(),
        };
        // Half of the limit leaves room for noise.
        let limit = limits::BETA_TIMES_RANGE / 2.0 * (&self.range / payoff_range).to_f64();
        (4.0 * self.spread_of(beta)).max(SEARCHED_SPREAD).min(limit)
    }
}
