//! A rule whose type is chosen at run time.

use std::sync::Arc;

use super::count_chain::{Clock, CountChain};
use super::game_chain::GameChain;
use super::guarantees::Guarantees;
use super::rule::{Anonymous, Rule};
use super::sampler::Sampler;
use crate::chain::Chain;
use crate::error::Result;
use crate::game::{Game, SymmetricGame};

/// A [`Rule`] at its parameters, as the studies hold it.
#[derive(Clone)]
pub struct Protocol {
    rule: Arc<dyn AnyRule>,
    /// When players revise on count vectors, if the rule treats them all alike.
    clock: Option<Clock>,
    /// Whether each choice is checked to be a probability law before a chain is made.
    is_checked: bool,
}

impl Protocol {
    /// Any rule. It is studied on profiles.
    pub fn new(rule: impl Rule) -> Self {
        Self { rule: Arc::new(rule), clock: None, is_checked: false }
    }

    /// A rule that treats all players alike. On a symmetric game it is studied on count vectors where they suffice.
    pub fn anonymous(rule: impl Anonymous) -> Self {
        Self::clocked(rule, Clock::Steps)
    }

    pub(super) fn clocked(rule: impl Anonymous, clock: Clock) -> Self {
        Self { rule: Arc::new(rule), clock: Some(clock), is_checked: false }
    }

    /// The same, for a rule that is not ours.
    pub(crate) fn checked(self) -> Self {
        Self { is_checked: true, ..self }
    }

    pub(crate) fn guarantees(&self) -> Guarantees {
        self.rule.guarantees()
    }

    /// Whether the law in a potential game is ∝ e^{βΦ}. Only an anonymous rule is known to see Φ as it is.
    pub(crate) fn has_gibbs_law(&self) -> bool {
        self.guarantees().gibbs && self.clock.is_some()
    }

    pub(crate) fn chain(&self, game: &Game) -> Result<Chain> {
        self.rule.chain(game, self.is_checked)
    }

    /// The chain on the count vectors of `game`, if the rule keeps its symmetry.
    pub(crate) fn count_chain(&self, game: &SymmetricGame) -> Result<Option<Chain>> {
        self.clock.clone().map(|clock| self.rule.count_chain(game, clock, self.is_checked)).transpose()
    }

    pub(crate) fn sampler(&self, game: &Game) -> Result<Sampler> {
        self.rule.sampler(game)
    }

    pub(crate) fn observe(&self, game: &Game) -> Result<Game> {
        self.rule.observe(game)
    }
}

/// What can be made of a [`Rule`], which is itself too generic to be a trait object.
trait AnyRule: Send + Sync {
    fn guarantees(&self) -> Guarantees;
    fn chain(&self, game: &Game, is_checked: bool) -> Result<Chain>;
    fn count_chain(&self, game: &SymmetricGame, clock: Clock, is_checked: bool) -> Result<Chain>;
    fn sampler(&self, game: &Game) -> Result<Sampler>;
    fn observe(&self, game: &Game) -> Result<Game>;
}

impl<R: Rule> AnyRule for R {
    fn guarantees(&self) -> Guarantees {
        Rule::guarantees(self)
    }
    fn chain(&self, game: &Game, is_checked: bool) -> Result<Chain> {
        let source = GameChain::new(Rule::observe(self, game)?, self.clone())?;
        is_checked.then(|| source.require_laws()).transpose()?;
        Ok(Chain::new(source))
    }
    fn count_chain(&self, game: &SymmetricGame, clock: Clock, is_checked: bool) -> Result<Chain> {
        let source = CountChain::new(game.clone(), self.clone(), clock)?;
        is_checked.then(|| source.require_laws()).transpose()?;
        Ok(Chain::new(source))
    }
    fn sampler(&self, game: &Game) -> Result<Sampler> {
        Sampler::new(game, self)
    }
    fn observe(&self, game: &Game) -> Result<Game> {
        Rule::observe(self, game)
    }
}
