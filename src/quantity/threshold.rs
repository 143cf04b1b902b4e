//! The thresholds on β. Each is log(odds)/divisor, for two exact numbers that count the game's levels.

use std::sync::OnceLock;

use dashu_int::UBig;

use crate::chain::Solver;
use crate::error::Result;
use crate::game::{Potential, SymmetricGame};
use crate::number::{Exact, Interval, IntoExact, Precision, Real};
use crate::solve::refine::{Setback, Step, refine};

/// The digits that a threshold is computed to, beyond those that are kept.
const GUARD_DIGITS: usize = 30;

/// A least β that some claim assumes. Of the n states, m(ε) are within ε of the maximum and m* attain it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threshold {
    /// β₄ = log((n − m)(1 − ε)/(εm)) / max{ε, Δ}, with m = m(ε).
    Lemma4,
    /// β*(ε): the same with m* in the denominator.
    Corrected,
    /// β*(ε/2).
    CorrectedHalf,
    /// β₆ = log((n − m)(4/ε − 1)/m) / max{ε/2, Δ}, with m = m(ε/2).
    Eq6,
    /// β₉: the same with 8/ε, as the proof of Theorem 9 has it.
    Theorem9,
    /// log(1/ε) / max{ε, Δ}, the Ω of Theorem 9 with the constant 1.
    Omega,
    /// β₂₃ = log((N + 1)^{A−1}(1 − ε)/(εm)) / max{ε, Δ}, with m = m(ε) over count vectors.
    Eq23,
    /// The same with m* in the denominator.
    Eq23Corrected,
}

impl Threshold {
    /// Its symbol in `docs/claims.md`.
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Lemma4 => "β₄",
            Self::Corrected => "β*(ε)",
            Self::CorrectedHalf => "β*(ε/2)",
            Self::Eq6 => "β₆",
            Self::Theorem9 => "β₉",
            Self::Omega => "log(1/ε)/max(ε,Δ)",
            Self::Eq23 => "β₂₃",
            Self::Eq23Corrected => "β₂₃*",
        }
    }
}

/// How many states lie how close to the maximum of a potential, which is all that a threshold needs.
/// ε and Δ are in units of the potential's scale s, and thresholds are on the payoffs as given.
#[derive(Debug)]
pub(crate) struct Levels {
    epsilon: Exact,
    scale: Exact,
    delta: Exact,
    /// m*, m(ε/2), m(ε) and n.
    counts: [Exact; 4],
    /// What Eq 23 takes for n.
    most_states: Exact,
    in_doubles: [OnceLock<Result<Exact>>; Threshold::Eq23Corrected as usize + 1],
}

impl Levels {
    /// The levels of `potential`. With `multiplicities`, each of its values stands for that many profiles.
    pub fn new(potential: &Potential, multiplicities: Option<&[UBig]>, epsilon: &Exact) -> Self {
        let (max, scale) = (potential.max(), potential.scale());
        let tolerance = epsilon * &scale;
        let floors = [max.clone(), max - &tolerance / Exact::from(2), max - tolerance, potential.min().clone()];
        let counts = floors.map(|floor| {
            let above = potential.values().iter().enumerate().filter(|(_, value)| **value >= floor);
            match multiplicities {
                Some(sizes) => Exact::from(above.map(|(state, _)| &sizes[state]).sum::<UBig>()),
                None => Exact::from(above.count()),
            }
        });
        let (delta, most_states) = (potential.delta().unwrap_or_default(), counts[3].clone());
        Self { epsilon: epsilon.clone(), scale, delta, counts, most_states, in_doubles: Default::default() }
    }

    /// The levels over the count vectors of `game`, each counted once, as the modified rule sees them.
    pub fn of_counts(game: &SymmetricGame, epsilon: &Exact) -> Self {
        let most_states = UBig::from(game.counts().players() + 1).pow(game.counts().actions() - 1).into();
        Self { most_states, ..Self::new(game.potential(), None, epsilon) }
    }

    /// The threshold rounded up, or 0 if it is not positive.
    pub fn least_beta(&self, threshold: Threshold, precision: Precision) -> Result<Exact> {
        let compute = || {
            let (odds, divisor) = self.formula(threshold);
            log_over(&odds, &divisor, precision)
        };
        if precision == Precision::Double {
            self.in_doubles[threshold as usize].get_or_init(compute).clone()
        } else {
            compute()
        }
    }

    /// Whether `beta` is at least the threshold. A positive threshold is no fraction, so enough digits always tell.
    pub fn is_met(&self, threshold: Threshold, beta: &Exact) -> Result<bool> {
        if *beta >= self.least_beta(threshold, Precision::Double)? {
            return Ok(true);
        }
        let (odds, divisor) = self.formula(threshold);
        let compare = |Step { precision, .. }| {
            let exact = |value| Interval::exact(value, precision.bits());
            (exact(&odds).ln() / exact(&divisor)).is_at_most(&exact(beta)).ok_or(Setback::tie(precision))
        };
        refine(Precision::Double, |_| Ok(vec![Solver::Formula]), compare)
    }

    /// The odds and the divisor.
    fn formula(&self, threshold: Threshold) -> (Exact, Exact) {
        let ([best, within_half, within, all], epsilon) = (&self.counts, &self.epsilon);
        let against = |parts: u8| Exact::from(parts) / epsilon - Exact::ONE;
        let (odds, parts) = match threshold {
            Threshold::Lemma4 => ((all - within) * against(1) / within, 1),
            Threshold::Corrected => ((all - within) * against(1) / best, 1),
            Threshold::CorrectedHalf => ((all - within_half) * against(2) / best, 2),
            Threshold::Eq6 => ((all - within_half) * against(4) / within_half, 2),
            Threshold::Theorem9 => ((all - within_half) * against(8) / within_half, 2),
            Threshold::Omega => (Exact::ONE / epsilon, 1),
            Threshold::Eq23 => (&self.most_states * against(1) / within, 1),
            Threshold::Eq23Corrected => (&self.most_states * against(1) / best, 1),
        };
        (odds, (epsilon * &self.scale / Exact::from(parts)).max(self.delta.clone()))
    }
}

/// log(`odds`)/`divisor` rounded up, or 0 if that is not positive. In double precision the result is
/// the decimal that a double prints as; otherwise it has ten digits more than were asked for.
fn log_over(odds: &Exact, divisor: &Exact, precision: Precision) -> Result<Exact> {
    if *odds <= Exact::ONE {
        return Ok(Exact::ZERO);
    }
    let kept = match precision {
        Precision::Double => 17,
        Precision::Digits(digits) => digits.max(7) + 10,
    };
    // Only the upper end is wanted, and from a lower end of 0 the other logarithm costs nothing.
    let bits = Precision::Digits(kept + GUARD_DIGITS).bits();
    let excess = Interval::exact(&(odds - Exact::ONE), bits).hull(&0.into());
    let value = (excess.ln_1p() / Interval::exact(divisor, bits)).upper().clone();
    match value.as_double().filter(|_| precision == Precision::Double) {
        Some(double) => decimal_at_least(double, &value),
        None => {
            let last_place = format!("1e{}", value.log10().floor() as i64 + 1 - kept as i64).as_str().into_exact()?;
            Ok(Exact::from((value.to_exact() / &last_place).ceil()) * last_place)
        }
    }
}

fn decimal_at_least(double: f64, value: &Real) -> Result<Exact> {
    let decimal = double.into_exact()?;
    if decimal >= value.to_exact() { Ok(decimal) } else { decimal_at_least(double.next_up(), value) }
}
