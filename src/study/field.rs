//! The quantities that `analyze` reports, and which chain each is measured on.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::lumping::orbit_sizes;
use super::{Bench, Instance, Model, Uses};
use crate::chain::{Bracket, Chain, Law};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Precision, Real, Scalar, parse_scalar};
use crate::param::by_name;

macro_rules! fields {
    ($($(#[$doc:meta])* $field:ident = $name:literal,)*) => {
        /// A quantity of one rule's chain.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Field {
            $($(#[$doc])* $field,)*
        }

        impl Field {
            /// Every field, in the order in which they are reported.
            pub const ALL: &[Self] = &[$(Self::$field,)*];

            /// The name on the command line and in results.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$field => $name,)*
                }
            }
        }
    };
}

fields! {
    /// The rationality, which is always reported.
    Beta = "beta",
    /// E Φ under the stationary law μ.
    ExpectedPotential = "expected_potential",
    /// The least mass of μ.
    MuMin = "mu_min",
    /// 1 − the second eigenvalue of (P + P*)/2.
    Gap = "gap",
    /// 1 − the second eigenvalue of PP*.
    GapPpStar = "gap_pp_star",
    /// Bounds on the log-Sobolev constant of PP*.
    LogSobolev = "log_sobolev",
    /// The least t at which every start is within ¼ of μ.
    MixingTime = "mixing_time",
    /// The mean time from the start to a target.
    HittingTime = "hitting_time",
    /// The least t at which E Φ ≥ max Φ − εs from the start.
    ConvergenceTime = "convergence_time",
    /// The least t at which that holds from every start.
    WorstConvergenceTime = "worst_convergence_time",
    /// ‖μ − μ_ℓ‖₂, against log-linear learning at the same β.
    StationaryDistance = "stationary_distance_l2",
    /// ‖P − P_ℓ‖₂.
    MatrixDistance = "matrix_distance_l2",
    /// The verdicts of the main theorems.
    Claims = "claims",
}

/// What a [`Field`] comes to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// One number.
    Number(Real),
    /// Two numbers between which it lies.
    Bracket(Bracket),
}

impl Field {
    /// The fields in `only`, or all. Subtracting matrices comes first, before the chain keeps anything.
    /// The log-Sobolev constant finds the gap of PP* on its way.
    pub(super) fn in_working_order(only: &[Self]) -> Vec<Self> {
        let mut fields: Vec<Self> = Self::ALL.iter().copied().filter(|f| only.is_empty() || only.contains(f)).collect();
        fields.sort_by_key(|&field| (field != Self::MatrixDistance, field == Self::GapPpStar));
        fields
    }

    /// What the fields in `only`, or all, read of the settings.
    pub(super) fn uses(only: &[Self]) -> Uses {
        let any = |fields: &[Self]| only.is_empty() || only.iter().any(|field| fields.contains(field));
        Uses {
            start: any(&[Self::HittingTime, Self::ConvergenceTime]),
            targets: any(&[Self::HittingTime]),
            epsilon: any(&[Self::ConvergenceTime, Self::WorstConvergenceTime, Self::Claims]),
            seed: false,
        }
    }

    /// The field's value for `model`, which is on `bench`, from the smallest chain that keeps it; `None` if it
    /// is not a measurement.
    pub(super) fn measure(self, model: &Model, bench: &Bench) -> Option<Result<Value>> {
        let number = match self {
            Self::Beta | Self::Claims => return None,
            Self::LogSobolev => return Some(log_sobolev(model, bench).map(Value::Bracket)),
            Self::ExpectedPotential => expected_potential(model),
            Self::MuMin => mu_min(model),
            Self::Gap => model.full().and_then(|full| full.chain.gap()),
            Self::GapPpStar => model.full().and_then(|full| full.chain.gap_pp_star()),
            Self::MixingTime => model.full().and_then(|full| full.chain.mixing_time()),
            Self::HittingTime => hitting_time(model),
            Self::ConvergenceTime | Self::WorstConvergenceTime => {
                convergence_time(model, self != Self::ConvergenceTime)
            }
            Self::StationaryDistance => against_log_linear(model, bench, stationary_distance),
            Self::MatrixDistance => against_log_linear(model, bench, |model, plain| {
                model.full()?.chain.matrix_distance(&plain.full()?.chain)
            }),
        };
        Some(number.map(Value::Number))
    }

    /// The field's value on a `lumped` chain, if that bounds the full chain's: a gap from above, the
    /// mixing time from below.
    pub(super) fn bound(self, lumped: &Chain) -> Option<Result<Real>> {
        match self {
            Self::Gap => Some(lumped.gap()),
            Self::GapPpStar => Some(lumped.gap_pp_star()),
            Self::MixingTime => Some(lumped.mixing_time()),
            _ => None,
        }
    }
}

fn expected_potential(model: &Model) -> Result<Real> {
    model.potential()?;
    let instance = model.smallest()?;
    Ok(instance.objective()?.mean(&instance.chain.stationary()?))
}

fn mu_min(model: &Model) -> Result<Real> {
    let (Some(lumped), Some(game)) = (model.lumped(), model.study().symmetric()) else {
        return Ok(model.full()?.chain.stationary()?.min());
    };
    let (law, sizes) = (lumped.chain.stationary()?, orbit_sizes(game, lumped.chain.options().precision));
    Ok(law.iter().zip(sizes).map(|(mass, size)| mass / size).collect::<Law>().min())
}

fn log_sobolev(model: &Model, bench: &Bench) -> Result<Bracket> {
    let Bracket { lower, upper } = bench.case(model.parameters().rule)?.log_sobolev()?;
    // Half a unit of the last digit makes each end round outward when it is printed.
    let half_unit = |end: &Real| match end.precision() {
        precision @ Precision::Digits(digits) if end.log10().is_finite() => {
            let place = (end.log10() + 1e-9).floor() as i64 - digits as i64;
            parse_scalar(&format!("5e{place}"), precision.bits())
        }
        _ => Ok(Real::zero()),
    };
    Ok(Bracket { lower: &lower - half_unit(&lower)?, upper: &upper + half_unit(&upper)? })
}

fn hitting_time(model: &Model) -> Result<Real> {
    let instance = match model.lumped() {
        Some(lumped) if model.has_symmetric_targets()? => lumped,
        _ => model.full()?,
    };
    instance.chain.hitting_time(&instance.start, &instance.targets()?)
}

fn convergence_time(model: &Model, from_every_start: bool) -> Result<Real> {
    let allowed = model.study().allowed_regret()?;
    let instance @ Instance { chain, start, .. } = model.smallest()?;
    if from_every_start {
        return chain.worst_convergence_time(instance.objective()?, &allowed);
    }
    chain.convergence_time(start, instance.objective()?, &allowed)
}

fn against_log_linear(model: &Model, bench: &Bench, distance: impl Fn(&Model, &Model) -> Result<Real>) -> Result<Real> {
    match model.parameters().rule {
        rule if rule == rules::LOG_LINEAR => Ok(model.study().settings().options.precision.count(0)),
        rule if rule.is_matrix() => Err(Error::Undefined("a matrix has no log-linear rule to be compared with".into())),
        rule if rule.is_continuous() => {
            Err(Error::Undefined("the rule runs in continuous time and log-linear in steps".into()))
        }
        _ => distance(model, &bench.model(rules::LOG_LINEAR)?),
    }
}

fn stationary_distance(model: &Model, plain: &Model) -> Result<Real> {
    if has_gibbs_law(model)? {
        return Ok(model.study().settings().options.precision.count(0));
    }
    let (Some(one), Some(other), Some(game)) = (model.lumped(), plain.lumped(), model.study().symmetric()) else {
        return model.full()?.chain.stationary_distance(&plain.full()?.chain);
    };
    one.chain.spread_distance(&other.chain, Some(&game.counts().multiplicities()))
}

/// Whether the law is that of log-linear learning by a theorem. Subtracting could show that only slowly.
fn has_gibbs_law(model: &Model) -> Result<bool> {
    let (protocol, facts) = (model.parameters().protocol()?, model.smallest()?.chain.facts());
    let is_flat = model.potential().is_ok_and(|potential| potential.max() == potential.min());
    let is_indifferent = model.study().beta()?.is_zero() || is_flat && model.lumped().is_some();
    Ok(is_indifferent && protocol.guarantees().unbiased || facts.reversible && protocol.has_gibbs_law())
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text == "rule" { Ok(Self::Beta) } else { by_name("field", Self::ALL, Self::name, text) }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}
