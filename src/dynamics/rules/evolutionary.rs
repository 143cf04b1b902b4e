//! The Fermi and Moran processes, and alpha-rank.

use super::response::MUTATION;
use crate::dynamics::evolution::Evolution;
use crate::dynamics::{AlphaRank, Imitation, RuleSpec};
use crate::param::{Domain, Fallback, Param, Range};

/// [`Imitation::fermi`].
pub static FERMI: &RuleSpec = &RuleSpec::evolutionary("fermi", &[&MUTATION], 1, |beta, values| {
    Imitation::fermi(beta, values.number(&MUTATION)?).map(Evolution::Imitation)
});

/// [`Imitation::moran`], or with a [`SELECTION`] [`Imitation::linear_moran`].
pub static MORAN: &RuleSpec = &RuleSpec {
    has_beta: |given| given.given(&SELECTION).is_none(),
    ..RuleSpec::evolutionary("moran", &[&SELECTION, &MUTATION], 1, |beta, values| {
        Ok(Evolution::Imitation(match values.number(&SELECTION) {
            Ok(selection) => Imitation::linear_moran(selection, values.number(&MUTATION)?)?,
            Err(_) => Imitation::moran(beta, values.number(&MUTATION)?)?,
        }))
    })
};

/// [`AlphaRank`], whose α is β. Its defaults are OpenSpiel's.
pub static ALPHA_RANK: &RuleSpec =
    &RuleSpec::evolutionary("alpha-rank", &[&POPULATION, &NO_LOCAL_SELECTION], 100, |alpha, values| {
        let size = values.whole(&POPULATION).unwrap_or(usize::MAX);
        let rank = AlphaRank::new(alpha, size).map_err(|error| error.at_option(POPULATION.key))?;
        Ok(Evolution::AlphaRank(match values.given(&NO_LOCAL_SELECTION) {
            Some(_) => rank.without_local_selection(),
            None => rank,
        }))
    });

/// The intensity w of selection in [`MORAN`].
pub const SELECTION: Param = Param {
    key: "selection",
    symbol: "w",
    doc: "Take the fitness 1 − w + w·payoff, in place of e^(β·payoff)",
    domain: Domain::Number(Range::Unit),
    default: Fallback::Unset,
};

/// The size m of a population in [`ALPHA_RANK`].
pub const POPULATION: Param = Param {
    key: "population",
    symbol: "m",
    doc: "Size of each population",
    domain: Domain::Number(Range::Whole),
    default: Fallback::Value("50"),
};

/// Makes [`ALPHA_RANK`] [do without](AlphaRank::without_local_selection) local selection.
pub const NO_LOCAL_SELECTION: Param = Param {
    key: "no_local_selection",
    symbol: "no local selection",
    doc: "For one population, take the fixation probabilities of the Fermi process",
    domain: Domain::Switch,
    default: Fallback::Unset,
};
