//! What a learning rule is.

use super::agents::Agents;
use super::any_choice::AnyChoice;
use super::beta::Beta;
use super::choice::{self, Revision};
use super::count_chain::{Clock, CountChain};
use super::count_game::CountGame;
use super::guarantees::Guarantees;
use super::protocol::Protocol;
use super::trial::Trial;
use crate::chain::Chain;
use crate::error::Result;
use crate::game::{Game, SymmetricGame};
use crate::number::Scalar;

/// A learning rule whose players choose by the weights e^{βU} of their actions. Each step one of them is drawn
/// uniformly, unless a [`Protocol`] gives the rule another schedule.
///
/// ```
/// use logitchain::dynamics::{Beta, Rule};
/// use logitchain::game::{Game, Shape};
/// use logitchain::number::Scalar;
///
/// /// Takes each action in proportion to the square of its weight.
/// #[derive(Clone)]
/// struct Greedy(Beta);
///
/// impl Rule for Greedy {
///     fn beta(&self) -> &Beta {
///         &self.0
///     }
///     fn choose<S: Scalar>(&self, weights: &[S], _current: usize, _bits: usize) -> Vec<S> {
///         let total = weights.iter().fold(S::zero(), |total, w| total + w.clone() * w);
///         weights.iter().map(|w| w.clone() * w / &total).collect()
///     }
/// }
///
/// let game = Game::from_potential(Shape::new(vec![2])?, vec![0.into(), 1.into()])?;
/// let law = Greedy(Beta::new(500)?).chain(&game)?.stationary()?;
/// assert_eq!(format!("{:.4}", law[0]), "5.076e-435");
/// # Ok::<(), logitchain::Error>(())
/// ```
pub trait Rule: Clone + Send + Sync + 'static {
    /// The rationality.
    fn beta(&self) -> &Beta;

    /// The probability of each next action, `current` included, of a player whose actions have
    /// `weights` in proportion to e^{βU}. They are those that she can reach. Compute each one without cancellation. Parameters enter
    /// through `S::from_exact(value, bits)`.
    fn choose<S: Scalar>(&self, weights: &[S], current: usize, bits: usize) -> Vec<S>;

    /// What the solvers may rely on.
    fn guarantees(&self) -> Guarantees {
        Guarantees::default()
    }

    /// The game as the players see it.
    fn observe(&self, game: &Game) -> Result<Game> {
        Ok(game.clone())
    }

    /// The chain on the profiles of `game`.
    fn chain(&self, game: &Game) -> Result<Chain> {
        Protocol::new(self.clone()).trusted().chain(game)
    }
}

impl<R: Rule> choice::Choice for R {
    fn rationality(&self) -> Option<&Beta> {
        Some(self.beta())
    }
    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>> {
        Ok(self.choose(at.weights, at.current, at.bits))
    }
    fn guarantees(&self) -> Guarantees {
        Rule::guarantees(self)
    }
    fn sees_levels(&self) -> bool {
        false
    }
    fn observe(&self, game: &Game) -> Result<Game> {
        Rule::observe(self, game)
    }
}

/// A rule that treats all players alike, and sees the game as it is. In a symmetric game, the count vector of its
/// profile is then a Markov chain of its own.
///
/// ```
/// use logitchain::dynamics::Anonymous;
/// use logitchain::game::family::funnel;
///
/// let chain = logitchain::LogLinear::new(55)?.lump(&funnel(40, 4, 8)?)?;
/// assert_eq!(chain.states(), 12_341);
/// # Ok::<(), logitchain::Error>(())
/// ```
pub trait Anonymous: Rule {
    /// The chain on the count vectors of `game`. Its gaps are upper bounds, and its mixing time a lower
    /// bound, on those of the chain on profiles.
    fn lump(&self, game: &SymmetricGame) -> Result<Chain> {
        let agents = Agents::new(CountGame::Symmetric(game.clone()), AnyChoice::new(self.clone()), Trial::default())?;
        Ok(Chain::new(CountChain::new(agents, Clock::Steps)))
    }
}
