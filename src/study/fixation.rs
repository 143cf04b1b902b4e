//! Whether and when mutants take over a population.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::{Accuracy, Context, Notes, Parameters, Study, Subject, Uses};
use crate::chain::Answer;
use crate::dynamics::{Evolution, RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::PopulationGame;
use crate::limits;
use crate::number::{Exact, Real};
use crate::quantity::find_action;
use crate::spelling::{option, option_with};

/// What [`fixation`] is asked.
#[derive(Clone, Debug)]
pub struct FixationOptions {
    /// `fermi`, which is the default, or `moran`.
    pub rule: Option<&'static RuleSpec>,
    /// The action of the mutants, by its name or its number from 1; by default each in turn.
    pub mutant: Option<String>,
    /// The action of the others, likewise.
    pub resident: Option<String>,
    /// How many mutants there are at first.
    pub count: usize,
}

impl Default for FixationOptions {
    fn default() -> Self {
        Self { rule: None, mutant: None, resident: None, count: 1 }
    }
}

/// The result of [`fixation`].
#[derive(Clone, Debug, Serialize)]
pub struct Fixation {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// How many mutants there are at first.
    pub count: usize,
    /// Their share of the population, which is their chance to take over where payoffs do not count.
    pub neutral: Real,
    /// One entry for each pair of actions.
    pub invasions: Vec<Invasion>,
    /// The error and the method of each of their numbers.
    pub accuracy: BTreeMap<&'static str, Accuracy>,
    /// What was done to the input.
    pub notes: Notes,
}

/// What becomes of the mutants of one action among the residents of another. Times are mean numbers of steps.
#[derive(Clone, Debug, Serialize)]
pub struct Invasion {
    /// The mutants' action.
    pub mutant: String,
    /// The residents' action.
    pub resident: String,
    /// The chance that the mutants take over.
    pub probability: Real,
    /// The time until they take over or die out: the unconditional fixation time.
    pub mean_time: Real,
    /// The time until they take over, given that they do: the conditional fixation time.
    pub fixation_time: Real,
    /// The time until they die out, given that they do.
    pub extinction_time: Real,
}

impl Invasion {
    pub(crate) const FIELDS: [&str; 4] = ["probability", "mean_time", "fixation_time", "extinction_time"];

    /// The numbers under those names.
    pub(crate) fn values(&self) -> [&Real; 4] {
        [&self.probability, &self.mean_time, &self.fixation_time, &self.extinction_time]
    }
}

/// The fixation probabilities and times of a population game, without mutation.
pub fn fixation(study: &Study, options: &FixationOptions) -> Result<Fixation> {
    study.refuse_targets()?;
    let rule = match options.rule {
        Some(rule) => rule,
        None if study.settings().values.given(&rules::SELECTION).is_some() => rules::MORAN,
        None => rules::FERMI,
    };
    let mut parameters = study.parameters(rule)?;
    let (Some(Evolution::Imitation(imitation)), Subject::Population(game)) = (parameters.evolution()?, study.subject())
    else {
        let help = format!("pass {} or {}", option_with("rule", rules::FERMI), option_with("rule", rules::MORAN));
        return Err(Error::Input(format!("fixation is about imitation, which the rule {rule} is not\nhelp: {help}")));
    };
    if !parameters.values.number(&rules::MUTATION)?.is_zero() {
        let cause = format!("with a {} no action takes over for good", option(rules::MUTATION.key));
        return Err(Error::Input(format!("{cause}\nhelp: leave it out; `stationary` and `passage` take it")));
    }
    parameters.values.unset(&rules::MUTATION);
    imitation.require_fit(game)?;
    let (size, count, goal) = (game.size(), options.count, study.settings().goal);
    if !(1..size).contains(&count) {
        return Err(Error::Input(format!("{count} is not from 1 to {}", size - 1)).at_option("count"));
    }
    let pairs = pairs(game, options)?;
    limits::require_fixation_terms(pairs.len(), size)?;
    let fates: Vec<_> =
        pairs.par_iter().map(|&pair| imitation.fixation(game, pair, count, goal)).collect::<Result<_>>()?;
    let accuracy = |(index, field)| {
        let each = fates.iter().map(|fate| Accuracy::of_list([&fate.value[index]], fate));
        Some((field, each.reduce(Accuracy::or_worse)?))
    };
    let accuracy = Invasion::FIELDS.into_iter().enumerate().filter_map(accuracy).collect();
    let invasion = |(pair, fate): (&[usize; 2], Answer<[Real; 4]>)| {
        let [mutant, resident] = pair.map(|action| game.action_name(action));
        let [probability, mean_time, fixation_time, extinction_time] = fate.value;
        Invasion { mutant, resident, probability, mean_time, fixation_time, extinction_time }
    };
    Ok(Fixation {
        parameters,
        context: study.context(),
        count,
        neutral: goal.precision.real(&(Exact::from(count) / Exact::from(size))),
        invasions: pairs.iter().zip(fates).map(invasion).collect(),
        accuracy,
        notes: study.notes_on(&[rule], Uses::default()),
    })
}

/// The actions of the mutants and of the residents that were asked for.
fn pairs(game: &PopulationGame, FixationOptions { mutant, resident, .. }: &FixationOptions) -> Result<Vec<[usize; 2]>> {
    let chosen = |key, name: &Option<String>| match name {
        Some(name) => find_action(game, name).map(|one| one..one + 1).map_err(|error| error.at_option(key)),
        None => Ok(0..game.actions()),
    };
    let (mutants, residents) = (chosen("mutant", mutant)?, chosen("resident", resident)?);
    let pairs = mutants.flat_map(|mutant| residents.clone().map(move |resident| [mutant, resident]));
    let pairs: Vec<[usize; 2]> = pairs.filter(|[mutant, resident]| mutant != resident).collect();
    if pairs.is_empty() {
        return Err(Error::Input("the mutants and the residents must play different actions".into()));
    }
    Ok(pairs)
}
