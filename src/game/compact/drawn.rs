//! Seeded congestion and max-cut games.

use rand::rngs::ChaCha8Rng;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};

use super::{Congestion, Delay, Edge, MaxCut, Resource, User, require_compact_players};
use crate::error::{Error, Result};
use crate::game::network::random_pairs;
use crate::limits;
use crate::number::Exact;

/// The most resources in a drawn strategy.
const ROUTE_LENGTH: u32 = 3;

/// Players with `counts` strategies each, which are sets of 1 to 3 of the `resources`. A resource costs
/// a + bx + cx², with a and b from 0 to 9 and c from 1 to 3. If `weighted`, players weigh from 1 to 5,
/// and the game will seldom have a potential.
pub fn congestion(counts: &[usize], resources: usize, weighted: bool, seed: u64) -> Result<Congestion> {
    if resources == 0 {
        return Err(Error::Input("a congestion game needs at least one resource".into()));
    }
    let parts = counts.iter().map(|&count| count as f64).sum::<f64>() + resources as f64;
    limits::require_memory("the game", 512.0 * parts)?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let resource = |index| Resource {
        name: format!("e{index}"),
        delay: Delay::Polynomial([0..=9u8, 0..=9, 1..=3].map(|range| random.random_range(range).into()).into()),
    };
    let shared = (1..=resources).map(resource).collect();
    let user = |&count: &usize| {
        let weight = Exact::from(random.random_range(1..=if weighted { 5u8 } else { 1 }));
        let strategy = |_| {
            let length = random.random_range(1..=ROUTE_LENGTH) as usize;
            sample(&mut random, resources, length.min(resources)).into_vec()
        };
        User { weight, strategies: (0..count).map(strategy).collect() }
    };
    Congestion::new(shared, counts.iter().map(user).collect())
}

/// A graph drawn uniformly from those with so many `edges`. If `weighted`, they weigh from 1 to 100.
pub fn max_cut(vertices: usize, edges: usize, weighted: bool, seed: u64) -> Result<MaxCut> {
    require_compact_players(vertices.max(1))?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let pairs = random_pairs(vertices, edges, &mut random)?;
    let edge = |ends| Edge { ends, weight: random.random_range(1..=if weighted { 100u8 } else { 1 }).into() };
    MaxCut::new(vertices, pairs.into_iter().map(edge).collect())
}
