//! One chain with its context, and the quantities that the claims on it share.

use std::sync::{Arc, OnceLock};

use super::decay::{self, Decay};
use super::formula::{infinity, smaller};
use super::play::Play;
use crate::chain::{Chain, Sparse};
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Precision, Real, Scalar};
use crate::spelling::option_with;

/// What claims are checked on: one rule's chain at one β, or a matrix. Each quantity is measured
/// when it is first needed, and kept.
pub struct Case {
    rule: &'static RuleSpec,
    chain: Chain,
    epsilon: Exact,
    play: Option<Play>,
    other: Option<Arc<Case>>,
    effort: Effort,
    kept: Kept,
}

/// How much a case may compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// A bound that decides a claim may stand in for its measured value.
    Quick,
    /// Every measured value is computed.
    Full,
    /// A tie is being computed again in arbitrary precision, which nobody asked to wait for.
    Tie,
}

/// A value that is computed when it is first asked for. No lock is held meanwhile: a thread of the pool
/// that waited for one could be the very thread that holds it.
pub(crate) struct Slot<T>(OnceLock<Result<T>>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Slot<T> {
    pub fn get(&self, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        let kept = self.0.get().unwrap_or_else(|| {
            let value = compute();
            self.0.get_or_init(|| value)
        });
        kept.as_ref().map_err(Error::clone)
    }
}

#[derive(Default)]
pub(super) struct Kept {
    pub moves: Slot<Sparse<Real>>,
    pub p_min: Slot<Real>,
    pub closed_form_rho: [Slot<Real>; 2],
    /// The two states that are furthest from detailed balance.
    pub witness: OnceLock<[usize; 2]>,
    mu_min: Slot<Real>,
    regret: Slot<Real>,
    mixing_time_to_epsilon: Slot<Real>,
    worst_convergence_time: Slot<Real>,
    stationary_distance: Slot<Real>,
    matrix_distance: Slot<Real>,
    decay: Slot<Decay>,
}

impl Case {
    /// `other` is the chain to compare with: log-linear learning at the same β, or the second of a pair.
    pub(crate) fn new(
        rule: &'static RuleSpec,
        chain: Chain,
        epsilon: Exact,
        play: Option<Play>,
        other: Option<Arc<Case>>,
        effort: Effort,
    ) -> Self {
        Self { rule, chain, epsilon, play, other, effort, kept: Kept::default() }
    }

    /// The rule.
    pub fn rule(&self) -> &'static RuleSpec {
        self.rule
    }

    /// Takes over what was measured elsewhere: the worst convergence time, ‖μ₁ − μ₂‖₂ and ‖P₁ − P₂‖₂.
    pub(crate) fn adopt(&self, measured: [Option<Real>; 3]) {
        let Kept { worst_convergence_time, stationary_distance, matrix_distance, .. } = &self.kept;
        for (slot, value) in [worst_convergence_time, stationary_distance, matrix_distance].into_iter().zip(measured) {
            if let Some(value) = value {
                slot.0.get_or_init(|| Ok(value));
            }
        }
    }

    /// Takes over the witness that `coarser`, the same case in fewer digits, has found.
    pub(super) fn adopt_witness(&self, coarser: &Self) {
        if let Some(&witness) = coarser.kept.witness.get() {
            self.kept.witness.get_or_init(|| witness);
        }
    }

    /// The least t at which the regret from every start is at most ε.
    pub(super) fn worst_convergence_time(&self) -> Result<Real> {
        let measure =
            || self.powers()?.worst_convergence_time(self.objective()?, &(&self.epsilon * self.levels()?.scale()));
        self.kept.worst_convergence_time.get(measure).cloned()
    }

    /// ‖μ₁ − μ₂‖₂, against the other chain.
    pub(crate) fn stationary_distance(&self) -> Result<Real> {
        self.kept
            .stationary_distance
            .get(|| self.whole_chain()?.stationary_distance(self.other()?.whole_chain()?))
            .cloned()
    }

    /// ‖P₁ − P₂‖₂, against the other chain.
    pub(crate) fn matrix_distance(&self) -> Result<Real> {
        self.kept.matrix_distance.get(|| self.whole_chain()?.matrix_distance(self.other()?.whole_chain()?)).cloned()
    }

    pub(super) fn distance_from_log_linear(&self) -> Result<Real> {
        if self.rule == rules::LOG_LINEAR { Ok(Real::zero()) } else { self.matrix_distance() }
    }

    pub(super) fn other(&self) -> Result<&Self> {
        let alone = match self.rule {
            rule if rule == rules::LOG_LINEAR => {
                "needs a second chain, and log-linear is the one that the others are held against"
            }
            _ => "needs a second chain, which `compare` takes",
        };
        self.other.as_deref().ok_or_else(|| Error::Undefined(alone.into()))
    }

    pub(super) fn play(&self) -> Result<&Play> {
        self.play.as_ref().ok_or_else(|| Error::Undefined("a matrix has no game".into()))
    }

    pub(super) fn kept(&self) -> &Kept {
        &self.kept
    }

    pub(super) fn effort(&self) -> Effort {
        self.effort
    }

    /// The chain, for what is cheap in any precision.
    pub(super) fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The chain, for what takes one elimination.
    pub(super) fn solver(&self) -> Result<&Chain> {
        self.affordable(1)
    }

    /// The chain, for what takes a product for each octave of time.
    pub(super) fn powers(&self) -> Result<&Chain> {
        self.affordable(100 + self.chain.facts().detail_bits)
    }

    /// The chain, for what lumping does not preserve.
    pub(super) fn whole_chain(&self) -> Result<&Chain> {
        if self.is_lumped() { Err(Self::only_lumped()) } else { self.solver() }
    }

    fn affordable(&self, products: usize) -> Result<&Chain> {
        let work = (self.chain.states() as f64).powi(3) * products as f64;
        if self.effort == Effort::Tie && work > limits::TIE_WORK {
            return Err(Error::Limit(format!(
                "more digits would take long on this chain; {} computes them",
                option_with("digits", 60)
            )));
        }
        Ok(&self.chain)
    }

    pub(super) fn precision(&self) -> Precision {
        self.chain.options().precision
    }

    pub(super) fn real(&self, value: &Exact) -> Real {
        self.precision().real(value)
    }

    pub(super) fn count(&self, count: usize) -> Real {
        self.precision().count(count)
    }

    pub(super) fn epsilon(&self) -> Real {
        self.real(&self.epsilon)
    }

    /// The stationary mass of a profile in each state.
    pub(super) fn profile_masses(&self) -> Result<Vec<Real>> {
        Ok(self.law()?.iter().enumerate().map(|(state, mass)| mass / self.profiles_in(state)).collect())
    }

    pub(super) fn law(&self) -> Result<crate::chain::Law> {
        if self.chain.facts().reversible { &self.chain } else { self.solver()? }.stationary()
    }

    pub(super) fn mu_min(&self) -> Result<Real> {
        self.kept.mu_min.get(|| Ok(self.profile_masses()?.into_iter().fold(infinity(), smaller))).cloned()
    }

    /// reg(μ), in units of s.
    pub(super) fn stationary_regret(&self) -> Result<Real> {
        self.kept.regret.get(|| Ok(self.objective()?.regret(&self.law()?) / self.scale()?)).cloned()
    }

    /// t_mix(¼).
    pub(super) fn mixing_time(&self) -> Result<Real> {
        self.whole_chain()?;
        self.powers()?.mixing_time()
    }

    pub(super) fn mixing_time_to_epsilon(&self) -> Result<Real> {
        self.whole_chain()?;
        self.kept.mixing_time_to_epsilon.get(|| self.powers()?.mixing_time_to(&self.epsilon)).cloned()
    }

    pub(super) fn decay(&self) -> Result<&Decay> {
        self.kept.decay.get(|| decay::measure(self))
    }
}
