//! What a learning rule is.

use dashu_base::BitTest;
use rayon::prelude::*;

use super::game_chain::GameChain;
use super::resistance::Resistance;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::limits;
use crate::number::{Exact, IntoExact, Precision, Scalar, sum};
use crate::param::Range;

/// The fewest exponentials that pay for waking another thread: in doubles, and with more bits.
const PARALLEL_WEIGHTS: [usize; 2] = [2048, 16];

/// The rationality β ≥ 0, which multiplies the payoffs as given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Beta(Exact);

impl Beta {
    /// Refuses a negative value.
    pub fn new(value: impl IntoExact) -> Result<Self> {
        let value = value.into_exact().map_err(|error| error.at("β"))?;
        Range::NonNegative.require("β", &value)?;
        Ok(Self(value))
    }

    /// The value.
    pub fn value(&self) -> &Exact {
        &self.0
    }

    /// β times a `range` of payoffs, if that is within its limit.
    pub(crate) fn times_range(&self, range: &Exact) -> Result<f64> {
        let (product, limit) = (Precision::Double.real(&(&self.0 * range)), limits::BETA_TIMES_RANGE);
        if product.to_f64() > limit {
            return Err(Error::Limit(format!(
                "β times the range of the payoffs is {product:.9}; the limit is {limit:e}"
            )));
        }
        Ok(product.to_f64())
    }

    /// e^{β(U − max U)} for each of `utilities`.
    pub(crate) fn weights<S: Scalar>(&self, utilities: &[Exact], bits: usize) -> Vec<S> {
        let top = utilities.iter().max().cloned().unwrap_or_default();
        let weight = |utility: &Exact| S::exp_of_product(&self.0, &(utility - &top), bits);
        let fewest = PARALLEL_WEIGHTS[usize::from(bits > Precision::Double.bits())];
        utilities.par_iter().with_min_len(fewest).map(weight).collect()
    }

    /// The weights of each of the [`distinct_tables`].
    pub(super) fn weight_tables<S: Scalar>(&self, game: &Game, bits: usize) -> Vec<Vec<S>> {
        distinct_tables(game).map(|utilities| self.weights(utilities, bits)).collect()
    }
}

/// Each player's utilities, or just one table if they all share it.
pub(super) fn distinct_tables(game: &Game) -> impl Iterator<Item = &[Exact]> {
    (0..if game.has_common_utility() { 1 } else { game.shape().players() }).map(|player| &game.utilities(player)[..])
}

/// What a rule guarantees. Each guarantee lets the solvers take a shortcut; none is needed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guarantees {
    /// Every action always has a positive probability.
    pub explores: bool,
    /// The new action does not depend on the old one.
    pub memoryless: bool,
    /// In a potential game the chain is reversible, with the Gibbs law ∝ e^{βΦ}.
    pub gibbs: bool,
    /// That reversible chain has no negative eigenvalue.
    pub positive_spectrum: bool,
    /// Where all actions are equally good, as at β = 0, the stationary law is uniform.
    pub unbiased: bool,
    /// How fast the chance of a move falls with β, which decides the stochastically stable profiles.
    pub resistance: Option<Resistance>,
}

/// A learning rule: each step one player is drawn uniformly, and draws her next action.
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
    /// `weights` in proportion to e^{βU}. Compute each one without cancellation. Parameters enter
    /// through `S::from_exact(value, bits)`.
    fn choose<S: Scalar>(&self, weights: &[S], current: usize, bits: usize) -> Vec<S>;

    /// What the solvers may rely on.
    fn guarantees(&self) -> Guarantees {
        Guarantees::default()
    }

    /// The exact numbers that the rule depends on, besides β. They set how many digits it can take
    /// to tell its chain from another.
    fn parameters(&self) -> Vec<&Exact> {
        Vec::new()
    }

    /// The game as the players see it.
    fn observe(&self, game: &Game) -> Result<Game> {
        Ok(game.clone())
    }

    /// The chain on the profiles of `game`.
    fn chain(&self, game: &Game) -> Result<Chain> {
        Ok(Chain::new(GameChain::new(self.observe(game)?, self.clone())?))
    }
}

/// [`Facts::detail_bits`](crate::chain::Facts::detail_bits) of a `rule` on `payoffs` of this `range`.
/// The least weight, e^{−β·range}, is a detail too.
pub(super) fn detail_bits<'a>(
    rule: &impl Rule,
    range: &Exact,
    payoffs: impl Iterator<Item = &'a Exact>,
) -> Result<usize> {
    let bits = |value: &Exact| value.denominator().bit_len();
    Ok((rule.beta().times_range(range)? * std::f64::consts::LOG2_E) as usize
        + bits(rule.beta().value())
        + rule.parameters().into_iter().map(bits).max().unwrap_or(0)
        + payoffs.map(bits).max().unwrap_or(0))
}

/// The choice of a player who draws one trial action uniformly, and takes it with probability
/// `accept(own weight, trial weight)`.
pub(super) fn try_one_action<S: Scalar>(weights: &[S], current: usize, accept: impl Fn(&S, &S) -> S) -> Vec<S> {
    let actions = S::count(weights.len());
    let mut choice: Vec<S> = weights.iter().map(|trial| accept(&weights[current], trial)).collect();
    choice[current] = S::zero();
    // Her own action as the trial adds 1, so what cancels in the other terms cannot matter.
    choice[current] = sum(choice.iter().map(|accepted| S::one() - accepted));
    choice.into_iter().map(|chance| chance / &actions).collect()
}
