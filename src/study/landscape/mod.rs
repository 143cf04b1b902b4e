//! Why a chain is slow, and which β to use instead.

mod efficiency;
mod family;
mod fastest;
mod options;
mod passages;
mod search;
mod stability;
mod tuning;

use serde::Serialize;

pub use options::LandscapeOptions;
pub use passages::Passages;
pub use stability::{RecurrentClass, Resistances, Stability};
pub use tuning::Tuning;

use super::{Context, Notes, Parameters, StateSpace, States, Study, Uses};
use crate::dynamics::{CountGame, rules};
use crate::error::{Error, Result};
use crate::game::{Merge, Wells};
use crate::number::{Exact, serialize_exact, serialize_optional};
use crate::spelling::option;

/// A compact symmetric game with more profiles than this is studied on its count vectors.
const COMPACT_PROFILES: f64 = 4096.0;

/// The result of [`landscape`].
#[derive(Clone, Debug, Serialize)]
pub struct Landscape {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// The wells of Φ, best first.
    pub wells: Option<Vec<NamedWell>>,
    /// The tree in which they merge.
    #[serde(skip)]
    pub(crate) merges: Vec<Merge>,
    /// ζ, the rate at which log(1/gap) grows with β.
    #[serde(serialize_with = "serialize_optional")]
    pub largest_barrier: Option<Exact>,
    /// The states that keep a positive stationary mass as the noise vanishes.
    pub stochastically_stable: Option<States>,
    /// The slowest rate at which the mass of another state vanishes.
    #[serde(serialize_with = "serialize_optional")]
    pub stability_margin: Option<Exact>,
    /// The resistances behind those, and the limit of the law.
    #[serde(flatten)]
    pub stability: Stability,
    /// The moves among the best wells.
    pub passages: Option<Passages>,
    /// Which β and ξ to use.
    #[serde(flatten)]
    pub tuning: Tuning,
    /// Why anything is missing.
    pub notes: Notes,
}

/// A well, with its profiles by name.
#[derive(Clone, Debug, Serialize)]
pub struct NamedWell {
    /// Its first profile.
    #[serde(serialize_with = "States::serialize_first")]
    pub profile: States,
    /// All of its profiles.
    pub plateau: States,
    /// Φ on them.
    #[serde(serialize_with = "serialize_exact")]
    pub potential: Exact,
    /// Its potential less the highest pass to a better or equal well, if there is one.
    #[serde(serialize_with = "serialize_optional")]
    pub barrier: Option<Exact>,
    /// Unilateral moves over that pass, from this well to the other.
    pub escape_path: Option<States>,
}

/// The wells and barriers of a game, its stochastically stable profiles, and the best β for ε.
pub fn landscape(study: &Study, options: &LandscapeOptions) -> Result<Landscape> {
    study.refuse_targets()?;
    let rule = study.rules_or_log_linear(options.rule.as_slice())?[0];
    if rule.is_matrix() {
        study.model(rule)?;
        return Err(Error::Input("a landscape needs a game, not a matrix".into()));
    }
    // Without a potential only the stable states are left. β enters those only through noise, or where it stays as it is.
    let has_potential = study.subject().potential().is_ok();
    let notes = study.notes_on(&[rule], Uses { start: has_potential, epsilon: has_potential, ..Uses::default() });
    let needs_beta =
        has_potential || rule.takes(&rules::NOISE) || rule.takes(&rules::MUTATION) || study.settings().beta().is_some();
    let study = &if needs_beta { study.clone() } else { study.with_beta(Exact::ZERO) };
    let model = study.model(rule)?;
    let mut parameters = model.parameters().clone();
    parameters.beta.take_if(|_| !needs_beta);
    let mut result = Landscape {
        parameters,
        context: study.context(),
        wells: None,
        merges: Vec::new(),
        largest_barrier: None,
        stochastically_stable: None,
        stability_margin: None,
        stability: Stability::default(),
        passages: None,
        tuning: Tuning::default(),
        notes,
    };
    let instance = if is_large_and_compact(&model.states()) { model.smallest()? } else { model.full()? };
    if matches!(instance.states, States::Counts(_)) {
        result.notes.add("profile: the states here are count vectors, which give the number of players on each action");
    }
    if let Some(wells) =
        result.notes.keep("wells, barriers and β", model.potential().and_then(|_| instance.states.wells()))?
    {
        result.add_wells(&wells, instance, options)?;
        let is_tuned = model.beta().and_then(|_| model.parameters().protocol());
        if result.notes.keep("least_beta, fastest_beta", is_tuned)?.is_some() {
            result.tuning = Tuning::new(&family::Family::new(study, &model)?, options, &mut result.notes)?;
        }
    }
    result.stability = Stability::new(&model, instance, options, &mut result.notes)?;
    if let Some(rates) = &result.stability.decay_rates {
        result.stochastically_stable = Some(instance.states.subset(rates.zeros()));
        result.stability_margin = rates.0.iter().filter(|rate| !rate.is_zero()).min().cloned();
    }
    Ok(result)
}

fn is_large_and_compact(states: &States) -> bool {
    let States::Counts(CountGame::Symmetric(game)) = states else { return false };
    (game.counts().actions() as f64).powf(game.counts().players() as f64) > COMPACT_PROFILES
}

impl Landscape {
    fn add_wells(&mut self, wells: &Wells, instance: &StateSpace, options: &LandscapeOptions) -> Result<()> {
        let states = &instance.states;
        let named = wells.all().iter().enumerate().map(|(index, well)| NamedWell {
            profile: states.subset(&well.profiles[..1]),
            plateau: states.subset(&well.profiles[..]),
            potential: well.potential.clone(),
            barrier: well.barrier.clone(),
            escape_path: wells.escape_path(index).map(|path| states.subset(path)),
        });
        self.wells = Some(named.collect());
        self.merges = wells.merges().to_vec();
        self.largest_barrier = Some(wells.largest_barrier());
        if wells.all()[0].barrier.is_none() {
            self.notes.add("barrier: the best well has none, as no other is better or equal");
        }
        let count = options.passages.min(wells.all().len());
        if count > 0 {
            let passages =
                options.afford(instance, count, 1).and_then(|()| Passages::new(instance, wells.all(), count));
            self.passages = self.notes.keep_if_affordable("passages", passages)?;
        }
        if self.passages.is_some() && count < wells.all().len() {
            self.notes.add(format!("passages: given for the best {count} wells; {} lists more", option("passages")));
        }
        Ok(())
    }
}
