//! A rule's parameters with their defaults filled in, and the chains that they make.

use dashu_base::Abs;
use serde::Serialize;

use super::{RuleName, Setup, Subject};
use crate::chain::Chain;
use crate::dynamics::{Anonymous, AnyRule, Beta, Binary, FixedShare, LogLinear, Metropolis, Modified, Noisy};
use crate::error::{Error, Result};
use crate::game::{Game, SymmetricGame};
use crate::number::{Exact, IntoExact, Precision, exact_text, serialize_optional};

/// A rule and the parameters that it uses, with every default filled in.
#[derive(Clone, Debug, Serialize)]
pub struct Parameters {
    /// The rule.
    pub rule: RuleName,
    /// β; a matrix has none.
    #[serde(serialize_with = "serialize_optional")]
    pub beta: Option<Exact>,
    /// ξ of `fixed-share`.
    #[serde(serialize_with = "serialize_optional", skip_serializing_if = "Option::is_none")]
    pub xi: Option<Exact>,
    /// ξ of `noisy`.
    #[serde(serialize_with = "serialize_optional", skip_serializing_if = "Option::is_none")]
    pub noise_bound: Option<Exact>,
    /// The seed of `noisy`, if its noise was drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// α of `modified`.
    #[serde(serialize_with = "serialize_optional", skip_serializing_if = "Option::is_none")]
    pub alpha: Option<Exact>,
}

impl Parameters {
    /// Refuses a rule that does not apply to the subject, and a β past its limit.
    pub(super) fn new(setup: &Setup, rule: RuleName) -> Result<Self> {
        let range = match (setup.subject(), rule) {
            (Subject::Matrix(_), RuleName::Matrix) => {
                return Ok(Self { rule, beta: None, xi: None, noise_bound: None, seed: None, alpha: None });
            }
            (Subject::Matrix(_), _) => return Err(Error::Input(format!("the rule {rule} needs a game, not a matrix"))),
            (_, RuleName::Matrix) => {
                return Err(Error::Input("the rule matrix needs --matrix in place of a game".into()));
            }
            (Subject::Game(game), _) => game.payoff_range(),
            (Subject::Symmetric(game), _) => game.potential().max() - game.potential().min(),
        };
        let (settings, beta) = (setup.settings(), setup.beta()?);
        Beta::new(&beta)?.times_range(&range)?;
        Ok(Self {
            rule,
            xi: (rule == RuleName::FixedShare).then(|| settings.xi.clone()),
            noise_bound: (rule == RuleName::Noisy).then(|| noise_bound(setup, &beta, &range)).transpose()?,
            seed: (rule == RuleName::Noisy && settings.noise.is_none()).then_some(settings.seed),
            alpha: (rule == RuleName::Modified).then(|| settings.alpha.clone()),
            beta: Some(beta),
        })
    }

    /// The rule for the profiles of `game`.
    pub(super) fn rule(&self, setup: &Setup, game: &Game) -> Result<Box<dyn AnyRule>> {
        let (settings, beta) = (setup.settings(), self.beta.clone().unwrap_or_default());
        Ok(match (self.rule, &settings.noise) {
            (RuleName::LogLinear, _) => Box::new(LogLinear::new(beta)?),
            (RuleName::Binary, _) => Box::new(Binary::new(beta)?),
            (RuleName::FixedShare, _) => Box::new(FixedShare::new(beta, &settings.xi)?),
            (RuleName::Metropolis, _) => Box::new(Metropolis::new(beta)?),
            (RuleName::Noisy, Some(noise)) => Box::new(Noisy::new(beta, noise.clone())?),
            (RuleName::Noisy, None) => {
                Box::new(Noisy::drawn(beta, self.noise_bound.clone().unwrap_or_default(), game.shape(), settings.seed)?)
            }
            (RuleName::Modified | RuleName::Matrix, _) => {
                return Err(Error::Undefined(format!("the rule {} does not act on profiles", self.rule)));
            }
        })
    }

    /// The chain on the count vectors of `game`, if the rule keeps its symmetry.
    pub(super) fn count_chain(&self, setup: &Setup, game: &SymmetricGame) -> Result<Option<Chain>> {
        let (settings, beta) = (setup.settings(), self.beta.clone().unwrap_or_default());
        Ok(Some(match self.rule {
            RuleName::LogLinear => LogLinear::new(beta)?.lump(game)?,
            RuleName::Binary => Binary::new(beta)?.lump(game)?,
            RuleName::FixedShare => FixedShare::new(beta, &settings.xi)?.lump(game)?,
            RuleName::Metropolis => Metropolis::new(beta)?.lump(game)?,
            RuleName::Modified => Modified::new(beta, &settings.alpha)?.chain(game)?,
            RuleName::Noisy | RuleName::Matrix => return Ok(None),
        }))
    }
}

/// The bound that was given, which given noise must keep; else the largest given noise; else the default.
fn noise_bound(setup: &Setup, beta: &Exact, range: &Exact) -> Result<Exact> {
    let noise = setup.settings().noise.iter().flatten().flat_map(|table| table.iter());
    match (&setup.settings().noise_bound, noise.map(|noise| noise.clone().abs()).max()) {
        (Some(bound), Some(largest)) if largest > *bound => Err(Error::Input(format!(
            "the noise reaches {}, which is past --noise-bound {}",
            exact_text(&largest),
            exact_text(bound)
        ))),
        (Some(bound), _) => Ok(bound.clone()),
        (None, Some(largest)) => Ok(largest),
        (None, None) => default_noise_bound(beta, range),
    }
}

/// min{1/(2β), range/100}. The first is rounded down to a decimal, so that 2βξ ≤ 1 holds as it is printed.
fn default_noise_bound(beta: &Exact, range: &Exact) -> Result<Exact> {
    let (share, twice) = (range / Exact::from(100), beta * Exact::from(2));
    if &share * &twice <= Exact::ONE {
        return Ok(share);
    }
    let most = Exact::ONE / twice;
    let Some(mut double) = Precision::Double.real(&most).as_double() else { return Ok(most) };
    while double.into_exact()? > most {
        double = double.next_down();
    }
    double.into_exact()
}
