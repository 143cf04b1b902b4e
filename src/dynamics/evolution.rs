//! The rules in which actions spread through a population, and nobody chooses by a schedule.

use super::alpha_rank::AlphaRank;
use super::imitation::Imitation;

/// Such a rule at its parameters.
#[derive(Clone, Debug)]
pub(crate) enum Evolution {
    Imitation(Imitation),
    AlphaRank(AlphaRank),
}
