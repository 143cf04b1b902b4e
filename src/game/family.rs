//! Seeded families of games. A seed gives the same game on every platform. Φ lies in [0, 1], except in
//! games of resources or on graphs.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub use super::compact::drawn::{congestion, max_cut};
pub use super::sensors::Sensors;
use super::{Bimatrix, Counts, Edge, Game, Network, Polymatrix, Shape, SymmetricGame};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, IntoExact, exact_text};

/// A drawn number is a multiple of its bound divided by this.
const STEPS: u64 = 1_000_000_000;

/// The paper's family (Appendix E): Φ is 1 at the first profile, 1 − Δ at the last, and uniform on
/// [0, 1 − Δ) elsewhere.
///
/// ```
/// use logitchain::game::{Shape, family};
///
/// let game = family::planted(Shape::new(vec![10, 10])?, 0.1, 7)?;
/// assert_eq!(game.potential()?.maximisers(), [0]);
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn planted(shape: Shape, delta: impl IntoExact, seed: u64) -> Result<Game> {
    let (second, mut random) = (second_best(delta)?, ChaCha8Rng::seed_from_u64(seed));
    let mut potential = draw(&mut random, &second, shape.profiles());
    potential[shape.profiles() - 1] = second;
    potential[0] = Exact::ONE;
    Game::from_potential(shape, potential)
}

/// Φ is uniform on [0, 1) at every profile.
pub fn random(shape: Shape, seed: u64) -> Result<Game> {
    let potential = draw(&mut ChaCha8Rng::seed_from_u64(seed), &Exact::ONE, shape.profiles());
    Game::from_potential(shape, potential)
}

/// `count` deep wells, no two of them a move apart, in a floor that is uniform on [0, 0.15(1 − Δ)).
/// Their heights are 1 (at the first profile), 1 − Δ, and uniform on [(1 − Δ)/2, 1 − Δ).
pub fn wells(shape: Shape, count: usize, delta: impl IntoExact, seed: u64) -> Result<Game> {
    let (second, mut random) = (second_best(delta)?, ChaCha8Rng::seed_from_u64(seed));
    // One move changes the sum of the actions by less than the largest number of actions.
    let modulus = shape.counts().iter().copied().max().unwrap_or(1);
    let is_site = |profile: &usize| shape.actions(*profile).iter().sum::<usize>() % modulus == 0;
    let mut sites: Vec<usize> = (0..shape.profiles()).filter(is_site).collect();
    if !(1..=sites.len()).contains(&count) {
        return Err(Error::Input(format!("a game of this size has room for 1 to {} wells, not {count}", sites.len())));
    }
    sites[1..].shuffle(&mut random);
    let mut potential = draw(&mut random, &(&second * 0.15.into_exact()?), shape.profiles());
    for (site, height) in sites.into_iter().zip(heights(&mut random, &second, count)) {
        potential[site] = height;
    }
    Game::from_potential(shape, potential)
}

/// Each pair of players on the same action j earns h_j, and Φ is the mean over all pairs. The heights
/// h are 1, 1 − Δ, and uniform on [(1 − Δ)/2, 1 − Δ).
pub fn coordination(players: usize, actions: usize, delta: impl IntoExact, seed: u64) -> Result<SymmetricGame> {
    let counts = Counts::new(players, actions)?;
    if players < 2 {
        return Err(Error::Input("coordination needs at least two players".into()));
    }
    let heights = heights(&mut ChaCha8Rng::seed_from_u64(seed), &second_best(delta)?, actions);
    let pairs = |count: usize| Exact::from(count * count.saturating_sub(1));
    symmetric(counts, |vector| {
        let earned = vector.iter().zip(&heights).fold(Exact::ZERO, |total, (&count, h)| total + pairs(count) * h);
        earned / pairs(players)
    })
}

/// A narrow well in a wide plateau: Φ = max(0, 1 − d/r), where d players are off the first action.
pub fn funnel(players: usize, actions: usize, radius: usize) -> Result<SymmetricGame> {
    if radius == 0 {
        return Err(Error::Input("the radius of a funnel must be at least 1".into()));
    }
    let depth = |vector: &[usize]| Exact::from(radius.saturating_sub(players - vector[0])) / Exact::from(radius);
    symmetric(Counts::new(players, actions)?, depth)
}

/// The matrix in which two players on the same action j earn h_j, as in [`coordination`], and others nothing.
pub fn coordination_matrix(actions: usize, delta: impl IntoExact, seed: u64) -> Result<Vec<Vec<Exact>>> {
    limits::require_memory("the game", 256.0 * (actions as f64).powi(2))?;
    let heights = heights(&mut ChaCha8Rng::seed_from_u64(seed), &second_best(delta)?, actions);
    let row = |(own, height): (usize, &Exact)| {
        (0..actions).map(|other| height * Exact::from(u8::from(other == own))).collect()
    };
    Ok(heights.iter().enumerate().map(row).collect())
}

/// `network` with each weight multiplied by a number that is uniform on 0.01, 0.02, …, 1.
pub fn weighted(mut network: Network, seed: u64) -> Network {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    // The payoffs and a random graph have the streams before it.
    random.set_stream(2);
    network
        .edges
        .iter_mut()
        .for_each(|edge| edge.weight *= Exact::from(random.random_range(1..=100u8)) / Exact::from(100));
    network
}

/// A potential game on each edge of `network`, for players with these action `counts`. Its potential is uniform on
/// [0, 1), and each player also gets an amount from [0, 1) for the other's action. All is multiplied by the edge's weight.
pub fn polymatrix(counts: Vec<usize>, network: &Network, seed: u64) -> Result<Polymatrix> {
    if counts.len() != network.vertices
        || network.edges.iter().flat_map(|edge| edge.ends).any(|end| end >= counts.len())
    {
        return Err(Error::Input(format!("the graph is not one on the {} players", counts.len())));
    }
    let entries = network.edges.iter().map(|edge| edge.ends.map(|end| counts[end] as f64)).map(|[a, b]| a * b);
    limits::require_memory("the game", 256.0 * entries.sum::<f64>())?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let pair = |Edge { ends, weight }: &Edge| {
        let [rows, columns] = ends.map(|end| counts[end]);
        let [common, of_row, of_column] = [rows * columns, rows, columns].map(|count| draw(&mut random, weight, count));
        let first = common.iter().enumerate().map(|(at, value)| value + &of_column[at % columns]).collect();
        let second = common.iter().enumerate().map(|(at, value)| value + &of_row[at / columns]).collect();
        Ok((*ends, Bimatrix::new([rows, columns], [first, second])?))
    };
    let pairs = network.edges.iter().map(pair).collect::<Result<_>>()?;
    Polymatrix::new(counts, pairs)
}

fn symmetric(counts: Counts, potential: impl Fn(&[usize]) -> Exact) -> Result<SymmetricGame> {
    let values = (0..counts.states()).map(|state| potential(counts.vector(state))).collect();
    SymmetricGame::new(counts, values)
}

/// 1 − Δ.
fn second_best(delta: impl IntoExact) -> Result<Exact> {
    let delta = delta.into_exact()?;
    if delta <= Exact::ZERO || delta >= Exact::ONE {
        return Err(Error::Input(format!("Δ is {}, but it must be above 0 and below 1", exact_text(&delta))));
    }
    Ok(Exact::ONE - delta)
}

fn heights(random: &mut ChaCha8Rng, second: &Exact, count: usize) -> Vec<Exact> {
    let half = second / Exact::from(2);
    let lower = draw(random, &half, count.saturating_sub(2)).into_iter().map(|extra| extra + &half);
    [Exact::ONE, second.clone()].into_iter().chain(lower).take(count).collect()
}

/// `count` numbers that are uniform on [0, `bound`).
fn draw(random: &mut ChaCha8Rng, bound: &Exact, count: usize) -> Vec<Exact> {
    let step = bound / Exact::from(STEPS);
    (0..count).map(|_| &step * Exact::from(random.random_range(0..STEPS))).collect()
}
