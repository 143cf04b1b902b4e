//! Log-linear learning on corrupted utilities.

use dashu_base::Abs;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::log_linear::LogLinear;
use crate::dynamics::{Beta, Guarantees, Protocol, Rule, RuleSpec};
use crate::error::{Error, Result};
use crate::game::{Game, Sense, Shape, Table};
use crate::number::{Exact, IntoExact, Precision, Scalar, exact_text};
use crate::param::{Domain, Fallback, Param, Range, SEED, Value, Values};
use crate::spelling::option_with;

/// Drawn noise is a multiple of its bound divided by this.
const NOISE_STEPS: i64 = 1_000_000;

/// [`Noisy`].
pub static NOISY: &RuleSpec = &RuleSpec {
    derive: derive_bound,
    ignores: |param, given| *param == SEED && given.given(&NOISE).is_some(),
    ..RuleSpec::built_in("noisy", &[&NOISE_BOUND, &NOISE, &SEED], |beta, values| {
        let rule = match values.given(&NOISE) {
            Some(Value::Tables(noise)) => Noisy::new(beta, noise.clone())?,
            _ => Noisy::drawn(beta, values.number(&NOISE_BOUND)?, values.whole(&SEED).unwrap_or_default())?,
        };
        Ok(Protocol::new(rule).trusted())
    })
};

/// The bound ξ on the noise of [`NOISY`].
pub const NOISE_BOUND: Param = Param {
    key: "noise_bound",
    symbol: "ξ",
    doc: "Bound on the noise",
    domain: Domain::Number(Range::NonNegative),
    default: Fallback::Derived("1/(2β), and at most 0.01 of the payoffs' range"),
};

/// The noise of [`NOISY`], if it is not to be drawn.
pub const NOISE: Param = Param {
    key: "noise",
    symbol: "noise",
    doc: "One table of noise for each player, in place of drawn noise",
    domain: Domain::Tables,
    default: Fallback::Unset,
};

/// Log-linear learning on U_i + ξ_i (Maddux et al., Eq 9), for one fixed table ξ_i for each player.
#[derive(Clone, Debug)]
pub struct Noisy {
    plain: LogLinear,
    noise: Noise,
}

#[derive(Clone, Debug)]
enum Noise {
    Given(Vec<Table>),
    Drawn { bound: Exact, seed: u64 },
}

impl Noisy {
    /// The rule at rationality `beta`, with one table of `noise` for each player, in profile order.
    pub fn new(beta: impl IntoExact, noise: Vec<Table>) -> Result<Self> {
        Ok(Self { plain: LogLinear::new(beta)?, noise: Noise::Given(noise) })
    }

    /// The rule with noise drawn uniformly from [−`bound`, `bound`], the same on every platform for a `seed`.
    pub fn drawn(beta: impl IntoExact, bound: impl IntoExact, seed: u64) -> Result<Self> {
        let bound = bound.into_exact().map_err(|error| error.at("the noise bound"))?;
        Range::NonNegative.require("the noise bound", &bound)?;
        Ok(Self { plain: LogLinear::new(beta)?, noise: Noise::Drawn { bound, seed } })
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
        game.require_utilities()?;
        let noise = match &self.noise {
            Noise::Given(noise) => noise.clone(),
            Noise::Drawn { bound, seed } => draw(game.shape(), bound, *seed)?,
        };
        if noise.len() != players || noise.iter().any(|table| table.len() != profiles) {
            return Err(Error::Input(format!(
                "the noise must be {players} tables of {profiles} entries, one for each player"
            )));
        }
        game.require_utilities()?;
        let seen =
            |player: usize| game.utilities(player).iter().zip(&*noise[player]).map(|(u, noise)| u + noise).collect();
        Game::from_payoffs(game.shape().clone(), Sense::Utilities, (0..players).map(seen).collect())?
            .with_moves(game.moves().cloned())
    }
}

fn draw(shape: &Shape, bound: &Exact, seed: u64) -> Result<Vec<Table>> {
    let entries = shape.players() * shape.profiles();
    // The noise, and the utilities with it added.
    let bytes = 2.0 * (entries * size_of::<Exact>()) as f64;
    crate::limits::require_memory(format_args!("noise on {entries} payoffs"), bytes)?;
    let (step, mut random) = (bound / Exact::from(NOISE_STEPS), ChaCha8Rng::seed_from_u64(seed));
    let mut draw = |_| &step * Exact::from(random.random_range(-NOISE_STEPS..=NOISE_STEPS));
    Ok((0..shape.players()).map(|_| (0..shape.profiles()).map(&mut draw).collect()).collect())
}

/// The bound that was given, which given noise must keep; else the largest given noise; else the default.
fn derive_bound(values: &mut Values, beta: &Exact, range: &Exact) -> Result<()> {
    let largest = match values.given(&NOISE) {
        Some(Value::Tables(noise)) => noise.iter().flat_map(|table| table.iter()).map(|one| one.clone().abs()).max(),
        _ => None,
    };
    let bound = match (values.number(&NOISE_BOUND).ok(), largest) {
        (Some(bound), Some(largest)) if largest > bound => {
            let bound = option_with(NOISE_BOUND.key, exact_text(&bound));
            return Err(Error::Input(format!("the noise reaches {}, which is past {bound}", exact_text(&largest))));
        }
        (Some(bound), _) | (None, Some(bound)) => bound,
        (None, None) => default_bound(beta, range)?,
    };
    values.set(&NOISE_BOUND, bound);
    Ok(())
}

/// min{1/(2β), range/100}. The first is rounded down to a decimal, so that 2βξ ≤ 1 holds as it is printed.
fn default_bound(beta: &Exact, range: &Exact) -> Result<Exact> {
    let (share, twice) = (range / Exact::from(100), beta * Exact::from(2));
    if &share * &twice <= Exact::ONE {
        return Ok(share);
    }
    let most = Exact::ONE / twice;
    let Some(mut double) = Precision::Double.real(&most).as_double() else { return Ok(most) };
    while double.into_exact()? > most {
        double = double.next_down();
    }
    double.into_exact()
}
