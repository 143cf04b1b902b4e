//! Log-linear learning on corrupted utilities.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Beta, Guarantees, LogLinear, Rule};
use crate::error::{Error, Result};
use crate::game::{Game, Sense, Shape, Table};
use crate::number::{Exact, IntoExact, Scalar, exact_text};

/// Drawn noise is a multiple of its bound divided by this.
const NOISE_STEPS: i64 = 1_000_000;

/// Log-linear learning on U_i + ξ_i (Maddux et al., Eq 9), for one fixed table ξ_i for each player.
#[derive(Clone, Debug)]
pub struct Noisy {
    plain: LogLinear,
    noise: Vec<Table>,
}

impl Noisy {
    /// The rule at rationality `beta`, with one table of `noise` for each player, in profile order.
    pub fn new(beta: impl IntoExact, noise: Vec<Table>) -> Result<Self> {
        Ok(Self { plain: LogLinear::new(beta)?, noise })
    }

    /// The rule with noise drawn uniformly from [−`bound`, `bound`], the same on every platform for a `seed`.
    pub fn drawn(beta: impl IntoExact, bound: impl IntoExact, shape: &Shape, seed: u64) -> Result<Self> {
        let bound = bound.into_exact().map_err(|error| error.at("the noise bound"))?;
        if bound < Exact::ZERO {
            return Err(Error::Input(format!("the noise bound is {}, but it cannot be negative", exact_text(&bound))));
        }
        let entries = shape.players() * shape.profiles();
        // The noise, and the utilities with it added.
        crate::limits::require_memory(
            format_args!("noise on {entries} payoffs"),
            2.0 * (entries * size_of::<Exact>()) as f64,
        )?;
        let (step, mut random) = (bound / Exact::from(NOISE_STEPS), ChaCha8Rng::seed_from_u64(seed));
        let mut draw = |_| &step * Exact::from(random.random_range(-NOISE_STEPS..=NOISE_STEPS));
        Self::new(beta, (0..shape.players()).map(|_| (0..shape.profiles()).map(&mut draw).collect()).collect())
    }

    /// Each player's table of noise.
    pub fn noise(&self) -> &[Table] {
        &self.noise
    }
}

impl Rule for Noisy {
    fn beta(&self) -> &Beta {
        self.plain.beta()
    }

    fn choose<S: Scalar>(&self, weights: &[S], current: usize, bits: usize) -> Vec<S> {
        self.plain.choose(weights, current, bits)
    }

    fn guarantees(&self) -> Guarantees {
        self.plain.guarantees()
    }

    fn observe(&self, game: &Game) -> Result<Game> {
        let (players, profiles) = (game.shape().players(), game.shape().profiles());
        if self.noise.len() != players || self.noise.iter().any(|table| table.len() != profiles) {
            return Err(Error::Input(format!(
                "the noise must be {players} tables of {profiles} entries, one for each player"
            )));
        }
        let seen = |player: usize| {
            game.utilities(player).iter().zip(&*self.noise[player]).map(|(u, noise)| u + noise).collect()
        };
        Game::from_payoffs(game.shape().clone(), Sense::Utilities, (0..players).map(seen).collect())
    }
}
