//! Which states keep a mass as the noise vanishes (Young 1993).

use std::collections::BTreeMap;

use serde::Serialize;

use super::options::LandscapeOptions;
use crate::chain::{Facts, Law, Method, VanishingNoise};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Exact, serialize_exact};
use crate::param::Value;
use crate::spelling::option;
use crate::study::{Accuracy, Model, Notes, Parameters, StateSpace, States};

/// The searches for paths that cost as much as the search for trees.
const PATHS_PER_TREE: usize = 4;

/// The limit of the stationary law as a noise δ vanishes. A move has resistance r if its chance is of order δ^r.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stability {
    /// `beta` if δ is e^{−β}, and `mutation` if it is the rate of mutation.
    pub noise: Option<&'static str>,
    /// All the states, in the order of the next three lists.
    pub states: Option<States>,
    /// The limit of the stationary law.
    pub limit: Option<Law>,
    /// The mass of each state is of the order of δ to this power.
    pub decay_rates: Option<Resistances>,
    /// γ, the least resistance of a spanning tree that is directed into each state. Less its minimum, it is the decay rate.
    pub stochastic_potential: Option<Resistances>,
    /// The closed classes of the chain without noise, the most stable first.
    pub recurrent_classes: Option<Vec<RecurrentClass>>,
    /// The error and the method of `limit`. All else is exact.
    pub accuracy: BTreeMap<&'static str, Accuracy>,
}

/// Exact numbers, which are written like all others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resistances(pub Vec<Exact>);

impl Resistances {
    pub(crate) fn zeros(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&place| self.0[place].is_zero()).collect()
    }
}

impl Serialize for Resistances {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_seq(self.0.iter().cloned().map(Value::Number))
    }
}

/// States that reach each other without noise, and no others.
#[derive(Clone, Debug, Serialize)]
pub struct RecurrentClass {
    /// Its states.
    pub states: States,
    /// Their places among all the states.
    #[serde(skip)]
    pub members: Vec<usize>,
    /// γ, which they share.
    #[serde(serialize_with = "serialize_exact")]
    pub stochastic_potential: Exact,
    /// The least resistance of a path to each of the first classes, if this is one of them.
    pub resistances: Option<Resistances>,
}

impl Stability {
    pub(super) fn new(
        model: &Model,
        space: &StateSpace,
        options: &LandscapeOptions,
        notes: &mut Notes,
    ) -> Result<Self> {
        let found = vanishing_noise(model, space).and_then(|(noise, chain, unit)| {
            // Under a fixed share no move becomes rare, which spares a large game the look at its moves.
            let Parameters { rule, values, .. } = model.parameters();
            let has_share = rule.takes(&rules::XI) && values.number(&rules::XI).is_ok_and(|share| !share.is_zero());
            let rates = match has_share && space.chain.facts().ergodic {
                true => Resistances(vec![Exact::ZERO; space.chain.states()]),
                false => in_units(chain.decay_rates()?, &unit),
            };
            Ok((noise, chain, unit, rates))
        });
        let Some((noise, chain, unit, rates)) = notes.keep("stochastically_stable", found)? else {
            return Ok(Self::default());
        };
        let stable = rates.zeros();
        if stable.len() == rates.0.len() {
            notes.add("stochastically_stable: every state keeps a positive mass as the noise vanishes");
        }
        let limit = options.afford_moves(chain.moves_for_limit(stable.len()));
        let limit = limit.and_then(|()| chain.limit(&stable, &|cycle: &Facts| options.afford_solving(cycle)));
        let limit = notes.keep_if_affordable("limit", limit)?;
        let mut result = Self {
            noise: Some(noise),
            states: Some(space.states.clone()),
            accuracy: limit.iter().map(|law| ("limit", Accuracy::of_list(law.value.iter(), law))).collect(),
            limit: limit.map(|law| law.value),
            decay_rates: Some(rates),
            ..Self::default()
        };
        // A formula for the law gives all the above with no look at the moves.
        let potential = options.afford_moves(if chain.has_trees() { 0 } else { chain.moves() });
        let potential = potential.and_then(|()| chain.stochastic_potential());
        if let Some(potential) = notes.keep_if_affordable("stochastic_potential, recurrent_classes", potential)? {
            result.add_classes(&chain, in_units(potential, &unit), &unit, options, notes)?;
        }
        Ok(result)
    }

    fn add_classes(
        &mut self,
        chain: &VanishingNoise,
        potential: Resistances,
        unit: &Exact,
        options: &LandscapeOptions,
        notes: &mut Notes,
    ) -> Result<()> {
        let (mut classes, Some(states)) = (chain.recurrent_classes()?, &self.states) else { return Ok(()) };
        classes.sort_by_key(|class| &potential.0[class[0]]);
        let count = options.passages.min(classes.len());
        if count > 0 && count < classes.len() {
            notes.add(format!("resistances: given among the first {count} classes; {} lists more", option("passages")));
        }
        let paths = options.afford_moves(count.saturating_sub(1) * chain.moves() / PATHS_PER_TREE);
        let rows =
            notes.keep_if_affordable("resistances", paths.and_then(|()| chain.resistances(&classes[..count])))?;
        let mut rows = rows.into_iter().flatten().map(|row| in_units(row, unit));
        let class = |members: Vec<usize>| RecurrentClass {
            states: states.subset(&members[..]),
            stochastic_potential: potential.0[members[0]].clone(),
            resistances: rows.next(),
            members,
        };
        self.recurrent_classes = Some(classes.into_iter().map(class).collect());
        self.stochastic_potential = Some(potential);
        Ok(())
    }
}

fn in_units(orders: Vec<Exact>, unit: &Exact) -> Resistances {
    Resistances(if *unit == Exact::ONE { orders } else { orders.into_iter().map(|order| order / unit).collect() })
}

/// The name of the noise, the chain as it vanishes, and the order of a move of resistance 1 there.
fn vanishing_noise(model: &Model, space: &StateSpace) -> Result<(&'static str, VanishingNoise, Exact)> {
    let (Parameters { rule, .. }, mut parameters) = (model.parameters(), model.parameters().clone());
    if !rule.is_exponential(&parameters.values) {
        return Err(Error::Undefined(format!("it is not known how the chances of the rule {rule} fall as β grows")));
    }
    // The leading terms are the same at any positive noise. These values keep them short, and within every limit.
    let (noise, unit) = if rule.takes(&rules::MUTATION) {
        parameters.values.set(&rules::MUTATION, Exact::ONE / Exact::from(2));
        ("mutation", Exact::ONE)
    } else {
        model.beta()?;
        let beta = Exact::ONE / Exact::from((model.sensitivity()? / Exact::from(1_000_000)).ceil()).max(Exact::ONE);
        parameters.beta = Some(beta.clone());
        ("beta", beta)
    };
    let chain = VanishingNoise::new(model.chain_at(&parameters, space)?);
    let skeleton = match (&space.states, parameters.protocol(), model.goal().method) {
        (States::Profiles(game), Ok(protocol), Method::Auto) if !chain.has_formula() => protocol.ranked_moves(game)?,
        _ => None,
    };
    Ok((noise, chain.with_skeleton(skeleton), unit))
}
