//! The chains of one rule on one potential game, as β varies.

use dashu_int::UBig;

use crate::dynamics::{RuleSpec, rules};
use crate::error::Result;
use crate::limits;
use crate::number::{Exact, Precision, Real};
use crate::study::{Model, StateSpace, States, Study};

/// The searches go at least this far in β·range, which is as far as the accuracy promise does.
const SEARCHED_SPREAD: f64 = 1e4;

pub(super) struct Family {
    pub study: Study,
    rule: &'static RuleSpec,
    /// Whether the stationary law is ∝ e^{βΦ}.
    pub has_gibbs_law: bool,
    /// Whether it is uniform at β = 0.
    pub is_unbiased: bool,
    /// The chain at the study's own β.
    pub instance: StateSpace,
    /// εs.
    pub allowed: Exact,
    range: Real,
}

impl Family {
    /// The family through `model`. Its other options stay as they are there, even where their defaults depend on β.
    pub fn new(study: &Study, model: &Model) -> Result<Self> {
        let mut settings = study.settings().clone();
        model.parameters().values.iter().for_each(|(param, value)| settings.values.set(param, value.clone()));
        let (allowed, instance) = (study.allowed_regret()?, model.smallest()?.clone());
        let range = Some(instance.objective()?.range()).filter(|range| !range.is_zero()).unwrap_or(&Exact::ONE).clone();
        let protocol = model.known_protocol();
        Ok(Self {
            range: Precision::Double.real(&range),
            study: study.with_settings(settings)?,
            rule: model.parameters().rule,
            has_gibbs_law: protocol.as_ref().is_some_and(|protocol| protocol.has_gibbs_law(model.constraints())),
            is_unbiased: protocol.is_some_and(|protocol| protocol.is_unbiased(model.constraints())),
            instance,
            allowed,
        })
    }

    pub fn at(&self, beta: Exact) -> Result<StateSpace> {
        self.study.with_beta(beta).model(self.rule)?.smallest().cloned()
    }

    pub fn convergence_time(&self, instance: &StateSpace) -> Result<Real> {
        instance.chain.convergence_time(&instance.start, instance.objective()?, &self.allowed)
    }

    pub fn precision(&self) -> Precision {
        self.study.settings().goal.precision
    }

    /// The number of profiles that each state stands for, if the chain is lumped.
    pub fn multiplicities(&self) -> Option<Vec<UBig>> {
        match &self.instance.states {
            States::Counts(game) if !self.rule.is_continuous() => Some(game.counts().multiplicities()),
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
            States::Counts(game) if !game.payoff_range().is_zero() => Precision::Double.real(&game.payoff_range()),
            _ => self.range.clone(),
        };
        let factors = self.study.settings().values.list(&rules::BETA_FACTORS).unwrap_or_default();
        let payoff_range = payoff_range * Precision::Double.real(factors.iter().fold(&Exact::ONE, Ord::max));
        // Half of the limit leaves room for noise.
        let limit = limits::BETA_TIMES_RANGE / 2.0 * (&self.range / payoff_range).to_f64();
        (4.0 * self.spread_of(beta)).max(SEARCHED_SPREAD).min(limit)
    }
}
