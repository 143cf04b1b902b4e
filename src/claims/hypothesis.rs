//! What claims assume of a game and its chain.

use std::cmp::Ordering;
use std::fmt;

use super::inequality::order;
use super::moves::worst_imbalance;
use super::{Case, Threshold};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Exact, Precision, Real, Scalar, exact_text};

/// An assumption of a claim. Where one is unmet, the claim is not applicable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The game has a potential.
    Potential,
    /// All players have the same number of actions A, which is at least this.
    Actions(usize),
    /// The chain has two states or more, and is irreducible and aperiodic, in discrete time.
    Ergodic,
    /// The rule is known to be reversible, or the flows of a matrix balance to within rounding.
    Reversible,
    /// 2βξ ≤ 1.
    SmallNoise,
    /// β is at least this threshold.
    Beta(Threshold),
}

impl fmt::Display for Hypothesis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Potential => write!(f, "a potential game"),
            Self::Actions(least) => write!(f, "A ≥ {least} actions for every player"),
            Self::Ergodic => write!(f, "an irreducible, aperiodic chain in discrete time, on two states or more"),
            Self::Reversible => write!(f, "a reversible chain"),
            Self::SmallNoise => write!(f, "2βξ ≤ 1"),
            Self::Beta(threshold) => write!(f, "β ≥ {}", threshold.symbol()),
        }
    }
}

impl Hypothesis {
    /// [`Error::Undefined`], with this hypothesis and what is the case instead, if it is unmet.
    pub(super) fn require(self, case: &Case) -> Result<()> {
        let instead = match self.failure(case) {
            Err(Error::Undefined(reason)) => Some(reason),
            other => other?,
        };
        instead.map_or(Ok(()), |instead| Err(Error::Undefined(format!("needs {self}, but {instead}"))))
    }

    fn failure(self, case: &Case) -> Result<Option<String>> {
        Ok(match self {
            Self::Potential => case.levels().map(|_| None)?,
            Self::Actions(least) => Some(case.actions()?).filter(|&a| a < least).map(|a| format!("A = {a}")),
            Self::Ergodic => not_ergodic(case)?,
            Self::Reversible => not_reversible(case)?,
            Self::SmallNoise => {
                let play = case.play()?;
                let product = &play.beta * play.values.number(&rules::NOISE_BOUND)? * Exact::from(2);
                (product > Exact::ONE).then(|| format!("2βξ = {:.6}", Precision::Double.real(&product)))
            }
            Self::Beta(threshold) => below(threshold, case)?,
        })
    }
}

fn not_ergodic(case: &Case) -> Result<Option<String>> {
    let chain = case.chain();
    if chain.states() == 1 {
        return Ok(Some("there is one state".into()));
    }
    if chain.facts().continuous {
        return Ok(Some("time is continuous".into()));
    }
    if chain.facts().ergodic {
        return Ok(None);
    }
    let classes = chain.classes()?;
    Ok(match &classes.closed[..] {
        [only] if classes.transient.is_empty() => (only.period > 1).then(|| format!("its period is {}", only.period)),
        _ => Some("it is reducible".into()),
    })
}

fn not_reversible(case: &Case) -> Result<Option<String>> {
    if !case.rule().is_matrix() {
        return Ok((!case.chain().facts().reversible).then(|| "this one is not known to be".into()));
    }
    let worst = worst_imbalance(&case.moves()?, &case.profile_masses()?);
    let is_unbalanced = |ratio: &Real| order(ratio, &Real::one(), 0.0, case.precision()) == Some(Ordering::Greater);
    Ok(worst.filter(|(ratio, _)| is_unbalanced(ratio)).map(|_| "its flows μ_a P_ab and μ_b P_ba differ".into()))
}

fn below(threshold: Threshold, case: &Case) -> Result<Option<String>> {
    let (beta, levels) = (&case.play()?.beta, case.levels()?);
    if levels.is_met(threshold, beta)? {
        return Ok(None);
    }
    let least = levels.least_beta(threshold, Precision::Double)?;
    Ok(Some(format!("β = {} is below {}", exact_text(beta), exact_text(&least))))
}
