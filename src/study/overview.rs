//! What an analysis needs, besides its numbers, to say what they mean. Nothing here is solved anew.

use super::setup::Study;
use crate::error::{Error, Result};
use crate::number::{Exact, Real, Scalar, sum};
use crate::quantity::{Model, States};

/// Past this many states, the likeliest one and the wells are not looked for.
const MOST_STATES: usize = 1 << 16;
/// Masses within this part of each other count as equal.
const TIE: f64 = 1e-9;

/// What holds for every rule of an analysis.
#[derive(Clone, Debug)]
pub(crate) struct Overview {
    pub is_beta_given: bool,
    /// What stands between play and the maximum of the potential, if that is known.
    pub terrain: Option<Terrain>,
}

#[derive(Clone, Debug)]
pub(crate) enum Terrain {
    /// From every state, some way to a maximiser never lowers the potential.
    Open,
    /// The deepest well, and one that is at least as good beyond its barrier.
    Trap { well: String, beyond: String, is_best: bool, barrier: Exact },
}

/// What holds for one rule.
#[derive(Clone, Debug)]
pub(crate) struct RuleOverview {
    pub ending: Option<Ending>,
    /// Whether one player moves at a time, as freely as the game allows.
    pub moves_singly: bool,
    /// Whether, besides, the law is Gibbs. Then a barrier ζ takes a time that grows like e^{βζ}.
    pub is_gibbs: bool,
}

/// Where play is in the long run.
#[derive(Clone, Debug)]
pub(crate) enum Ending {
    /// Most often at the state `place`, or at so many `others` that are as likely. `mass` is that of them all.
    Likeliest { place: String, others: usize, mass: Real, is_best: Option<bool> },
    /// In one of so many closed classes.
    Classes(usize),
}

/// `None` for what does not exist or is past a limit.
fn if_known<T>(value: Result<T>) -> Result<Option<T>> {
    match value {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        value => Ok(value.ok()),
    }
}

fn name(states: &States, state: usize) -> String {
    let kind = if matches!(states, States::Counts(_)) { "the counts " } else { "" };
    format!("{kind}{}", states.label(state))
}

impl Overview {
    pub fn new<'a>(study: &Study, mut rules: impl Iterator<Item = &'a RuleOverview>) -> Result<Self> {
        let states = study.subject().states();
        let has_wells = states.count() <= MOST_STATES && rules.any(|rule| rule.moves_singly);
        let wells = if has_wells { if_known(states.wells())? } else { None };
        let terrain = wells.map(|wells| {
            let (all, barrier) = (wells.all(), wells.largest_barrier());
            let deepest = wells.merges().iter().find(|merge| &all[merge.absorbed].potential - &merge.level == barrier);
            deepest.map_or(Terrain::Open, |merge| {
                let [well, beyond] = [merge.absorbed, merge.kept].map(|well| name(&states, all[well].profiles[0]));
                Terrain::Trap { well, beyond, is_best: all[merge.absorbed].potential == all[0].potential, barrier }
            })
        });
        Ok(Self { is_beta_given: study.settings().beta().is_some(), terrain })
    }
}

impl RuleOverview {
    /// `has_law` says whether the stationary law of `model` has been found.
    pub fn new(model: &Model, has_law: bool) -> Result<Self> {
        let rule = model.parameters().rule;
        let moves_singly = !rule.is_matrix() && !rule.is_continuous() && if_known(model.departure())? == Some(None);
        let is_small = model.states().count() <= MOST_STATES;
        Ok(Self {
            ending: if is_small { if_known(ending(model, has_law))?.flatten() } else { None },
            moves_singly,
            is_gibbs: moves_singly && is_small && if_known(model.has_gibbs_law())? == Some(true),
        })
    }
}

fn ending(model: &Model, has_law: bool) -> Result<Option<Ending>> {
    let space = model.smallest()?;
    if !has_law {
        return Ok(Some(space.chain.classes()?.closed.len()).filter(|&classes| classes > 1).map(Ending::Classes));
    }
    let law = model.reported(space, space.chain.stationary()?)?;
    let floor = law.iter().fold(Real::zero(), |most, mass| if *mass > most { mass.clone() } else { most })
        * Real::from(1.0 - TIE);
    let likeliest: Vec<usize> = (0..law.len()).filter(|&state| law[state] >= floor).collect();
    Ok(likeliest.first().map(|&first| Ending::Likeliest {
        place: name(&model.states(), first),
        others: likeliest.len() - 1,
        mass: sum(likeliest.iter().map(|&state| law[state].clone())),
        is_best: model.potential().ok().map(|phi| likeliest.iter().all(|&state| phi.values()[state] == *phi.max())),
    }))
}
