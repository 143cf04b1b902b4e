//! Equilibria of three or more players: the pure ones, those that Newton's method finds within a
//! fixed budget, and, if that makes none, the end of a traced path. Each is verified exactly.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::listed::MixedEquilibrium;
use super::newton::{Root, normalise, refine};
use super::tracing::trace;
use crate::equilibrium::doubles::unit_shortfalls;
use crate::equilibrium::{Doubles, Incentives, JointLaw, pure};
use crate::error::{Error, Result};
use crate::game::{Game, Shape};
use crate::number::{Exact, IntoExact, position_of_largest};
use crate::{interrupt, limits};

/// The list is not complete in any case, so it need not repeat more pure equilibria than this.
const PURE_LISTED: usize = 1000;
/// The multiply-adds for one iteration from each of the starts: about a tenth of a second in all.
const NEWTON_BUDGET: f64 = 1.5e7;
const STARTS_PER_SUPPORT: f64 = 24.0;
const PRIORS: u64 = 32;
/// The part of the payoffs' range that rounded strategies may leave to gain.
const REGRET_ALLOWED: f64 = 1e-12;

pub(super) fn some_equilibria(game: &Game) -> Result<Vec<MixedEquilibrium>> {
    let (shape, actions) = (game.shape(), game.shape().counts().iter().sum::<usize>());
    let listed = pure(game).into_iter().take(PURE_LISTED.min(limits::LISTED_PROBABILITIES / actions / 2).max(1));
    let mut found: Vec<_> = listed.map(|profile| MixedEquilibrium::pure(shape, profile)).collect();
    let iteration = 4.0 * (shape.players() * shape.profiles()) as f64 + (actions as f64).powi(3) / 3.0 + 1000.0;
    if iteration > NEWTON_BUDGET && !found.is_empty() {
        return Ok(found);
    }
    limits::require_work("tracing a mixed equilibrium", 1e5 * iteration)?;
    let doubles = Doubles::new(shape, |player| unit_shortfalls(game, player));
    let verifier = Verifier::new(game)?;
    for root in distinct(roots_on_supports(shape, &doubles, NEWTON_BUDGET / iteration)?) {
        found.extend(verifier.verified(&root)?.filter(|new| !found.contains(new)));
    }
    if found.is_empty() {
        found.push(traced(&doubles, &verifier)?);
    }
    Ok(found)
}

fn traced(doubles: &Doubles, verifier: &Verifier) -> Result<MixedEquilibrium> {
    for seed in 0..PRIORS {
        log::info!("tracing a mixed equilibrium from prior {}", seed + 1);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut draw = |count| (0..count).map(|_| random.random_range(0.2..1.0)).collect();
        let mut prior: Vec<Vec<f64>> = doubles.counts().iter().map(|&count| draw(count)).collect();
        normalise(&mut prior).expect("every action has a weight");
        if let Some(root) = trace(doubles, &prior)?
            && let Some(equilibrium) = verifier.verified(&root)?
        {
            return Ok(equilibrium);
        }
    }
    Err(Error::Accuracy(format!("none of {PRIORS} paths led to a mixed equilibrium that could be verified")))
}

/// Tries every support in turn if `starts` allow it, the first time from its centre; else random ones.
fn roots_on_supports(shape: &Shape, doubles: &Doubles, starts: f64) -> Result<Vec<Root>> {
    let supports: f64 = shape.counts().iter().map(|&count| (count as f64).exp2() - 1.0).product();
    let attempt = |index: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(index as u64);
        let (mut digits, centred) = (index, (index as f64) < supports);
        let mut strategy = |count: usize| -> Vec<f64> {
            if supports > starts {
                let share = f64::min(0.7, 2.5 / count as f64);
                return (0..count).map(|_| f64::from(random.random_bool(share))).collect();
            }
            let subsets = (1 << count) - 1;
            let subset = digits % subsets + 1;
            digits /= subsets;
            let mut weight = || if centred { 1.0 } else { -random.random_range(1e-9..1.0f64).ln() };
            (0..count).map(|action| if subset >> action & 1 == 1 { weight() } else { 0.0 }).collect()
        };
        let start: Vec<Vec<f64>> = shape.counts().iter().map(|&count| strategy(count)).collect();
        interrupt::checkpoint().map(|()| if mixers(&start) > 1 { refine(doubles, start) } else { None }).transpose()
    };
    (0..starts.min(STARTS_PER_SUPPORT * supports) as usize).into_par_iter().filter_map(attempt).collect()
}

fn mixers(strategies: &[Vec<f64>]) -> usize {
    strategies.iter().filter(|strategy| strategy.iter().filter(|chance| **chance > 0.0).count() > 1).count()
}

/// Each isolated root once, and one point from well inside each support that holds a continuum.
fn distinct(roots: Vec<Root>) -> Vec<Root> {
    let mut kept: Vec<Root> = Vec::new();
    for root in roots {
        let chances = || root.strategies.iter().flatten();
        let repeats = |other: &Root| {
            let mut pairs = chances().zip(other.strategies.iter().flatten());
            pairs.all(|(a, b)| if root.isolated { (a - b).abs() < 1e-7 } else { (*a > 0.0) == (*b > 0.0) })
        };
        let margin = if root.isolated { 1e-9 } else { 1e-3 };
        if chances().all(|chance| *chance == 0.0 || *chance > margin) && !kept.iter().any(repeats) {
            kept.push(root);
        }
    }
    kept
}

struct Verifier {
    incentives: Incentives,
    allowed: Exact,
}

impl Verifier {
    fn new(game: &Game) -> Result<Self> {
        Ok(Self { incentives: Incentives::new(game)?, allowed: game.payoff_range() * REGRET_ALLOWED.into_exact()? })
    }

    /// The root as simple fractions if those are an exact equilibrium, else as decimals if those are close.
    fn verified(&self, root: &Root) -> Result<Option<MixedEquilibrium>> {
        let margin = 1e-13.into_exact()?;
        let simple = self.rounded(root, |chance| Exact::simplest_in(&chance - &margin, &chance + &margin))?;
        if simple.regret.is_zero() {
            return Ok(Some(simple));
        }
        Ok(Some(self.rounded(root, |chance| chance)?).filter(|decimal| decimal.regret <= self.allowed))
    }

    /// Each player's likeliest action takes up the rounding of the others.
    fn rounded(&self, root: &Root, round: impl Fn(Exact) -> Exact) -> Result<MixedEquilibrium> {
        let mut strategies = Vec::new();
        for chances in &root.strategies {
            let mut strategy = chances.iter().map(|p| p.into_exact().map(&round)).collect::<Result<Vec<_>>>()?;
            let missing = strategy.iter().fold(Exact::ONE, |rest, chance| rest - chance);
            strategy[position_of_largest(chances)] += missing;
            strategies.push(strategy);
        }
        let law = JointLaw::product(&strategies)?;
        let gains = (0..strategies.len()).map(|player| self.incentives.best_fixed_action(&law, player).gain);
        Ok(MixedEquilibrium { regret: gains.max().unwrap_or_default(), strategies })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Sense;

    /// On small games the search seldom gets as far as tracing, so this calls it outright.
    #[test]
    fn tracing_alone_solves_generic_tied_and_badly_scaled_games() {
        for seed in 0..150 {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let counts = (0..random.random_range(3..=4)).map(|_| random.random_range(1..=4)).collect();
            let shape = Shape::new(counts).unwrap();
            let mut payoff = || match seed % 3 {
                0 => Exact::from(random.random_range(0..10_000)),
                1 => Exact::from(random.random_range(0..2)),
                _ => Exact::from(random.random_range(-9..10) * 10i64.pow(random.random_range(0..8))),
            };
            let tables = (0..shape.players()).map(|_| (0..shape.profiles()).map(|_| payoff()).collect()).collect();
            let game = Game::from_payoffs(shape.clone(), Sense::Utilities, tables).unwrap();
            let verifier = Verifier::new(&game).unwrap();
            let found = traced(&Doubles::new(&shape, |player| unit_shortfalls(&game, player)), &verifier);
            assert!(found.is_ok_and(|found| found.strategies.iter().flatten().all(|p| *p >= Exact::ZERO)), "{seed}");
        }
    }
}
