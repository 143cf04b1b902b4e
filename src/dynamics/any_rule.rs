//! A rule whose type is chosen at run time.

use super::{Rule, Sampler};
use crate::chain::Chain;
use crate::error::Result;
use crate::game::Game;

/// What can be made of a [`Rule`], which is itself too generic to be a trait object.
pub(crate) trait AnyRule {
    fn chain(&self, game: &Game) -> Result<Chain>;
    fn sampler(&self, game: &Game) -> Result<Sampler>;
    fn observe(&self, game: &Game) -> Result<Game>;
}

impl<R: Rule> AnyRule for R {
    fn chain(&self, game: &Game) -> Result<Chain> {
        Rule::chain(self, game)
    }
    fn sampler(&self, game: &Game) -> Result<Sampler> {
        Sampler::new(game, self)
    }
    fn observe(&self, game: &Game) -> Result<Game> {
        Rule::observe(self, game)
    }
}
