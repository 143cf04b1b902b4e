//! What claims assume of a game and its chain.

use std::fmt;

use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::number::{Exact, Precision, Scalar, exact_text};
use crate::quantity::{Meter, REVERSIBLE, Threshold, decide, why_not_ergodic};

/// An assumption of a claim. Where one is unmet, the claim is not applicable.
#[derive(Clone, Debug)]
pub enum Hypothesis {
    /// The game has a potential.
    Potential,
    /// All players have the same number of actions A, which is at least this.
    Actions(usize),
    /// The chain has two states or more, and is irreducible and aperiodic, in discrete time.
    Ergodic,
    /// The rule is known to be reversible, or the flows of a matrix balance.
    Reversible,
    /// One player is drawn uniformly and may take any action, and all players have the same β.
    UniformReviser,
    /// 2βξ ≤ 1.
    SmallNoise,
    /// β is at least this threshold.
    Beta(Threshold),
    /// This condition is true.
    Given(Formula),
}

impl fmt::Display for Hypothesis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Potential => write!(f, "a potential game"),
            Self::Actions(least) => write!(f, "A ≥ {least} actions for every player"),
            Self::Ergodic => write!(f, "an irreducible, aperiodic chain in discrete time, on two states or more"),
            Self::Reversible => write!(f, "a reversible chain"),
            Self::UniformReviser => write!(f, "one uniformly drawn reviser, with free moves and one β"),
            Self::SmallNoise => write!(f, "2βξ ≤ 1"),
            Self::Beta(threshold) => write!(f, "β ≥ {}", threshold.symbol()),
            Self::Given(condition) => write!(f, "{condition}"),
        }
    }
}

impl Hypothesis {
    /// [`Error::Undefined`], with this hypothesis and what is the case instead, if it is unmet.
    pub(super) fn require(&self, meter: &Meter<'_>) -> Result<()> {
        let instead = match self.failure(meter) {
            Err(Error::Undefined(reason)) => Some(reason),
            other => other?,
        };
        instead.map_or(Ok(()), |instead| Err(Error::Undefined(format!("needs {self}, but {instead}"))))
    }

    fn failure(&self, meter: &Meter<'_>) -> Result<Option<String>> {
        Ok(match self {
            Self::Potential => meter.levels().map(|_| None)?,
            Self::Actions(least) => match &meter.action_counts()?[..] {
                all @ [first, ..] if all.iter().all(|count| count == first) => {
                    (first < least).then(|| format!("A = {first}"))
                }
                counts => Some(format!("the players have {counts:?} actions")),
            },
            Self::Ergodic => why_not_ergodic(meter)?,
            Self::Reversible if meter.parameters().rule.is_matrix() => {
                meter.answer(&REVERSIBLE, &[])?.value.is_zero().then(|| "its flows μ_a P_ab and μ_b P_ba differ".into())
            }
            Self::Reversible => {
                (!meter.largest()?.chain.facts().reversible).then(|| "this one is not known to be".into())
            }
            Self::UniformReviser => meter.departure()?,
            Self::SmallNoise => {
                let product = meter.beta()? * meter.parameters().values.number(&rules::NOISE_BOUND)? * Exact::from(2);
                (product > Exact::ONE).then(|| format!("2βξ = {:.6}", Precision::Double.real(&product)))
            }
            Self::Beta(threshold) => below(*threshold, meter)?,
            Self::Given(condition) => (!is_true(condition, meter)?).then(|| "that is false here".into()),
        })
    }
}

fn below(threshold: Threshold, meter: &Meter<'_>) -> Result<Option<String>> {
    let (beta, levels) = (meter.beta()?, meter.levels()?);
    if levels.is_met(threshold, beta)? {
        return Ok(None);
    }
    let least = levels.least_beta(threshold, Precision::Double)?;
    Ok(Some(format!("β = {} is below {}", exact_text(beta), exact_text(&least))))
}

fn is_true(condition: &Formula, meter: &Meter<'_>) -> Result<bool> {
    let truth = |meter: &Meter<'_>| meter.watching_brackets(|| condition.truth(meter, meter.bits()));
    let decision = decide(meter, meter.known(), truth, |&(truth, is_bracket)| truth.is_none() && !is_bracket)?;
    meter.rest_on_basis(decision.basis);
    let why = decision.tie.unwrap_or_else(|| "its lower and upper bounds are too far apart to tell".into());
    decision.value.0.ok_or_else(|| Error::Limit(format!("whether {condition} is not known, as {why}")))
}
