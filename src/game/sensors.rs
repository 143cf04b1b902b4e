//! Sensors that watch the vertices of a graph: the standard coverage game (Marden and Wierman 2013).

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};

use super::{Coverage, Design, Moves, Site, Topology};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Exact;

/// What one place of one sensor takes, besides the cells that are seen from it.
const PLACE_BYTES: f64 = 100.0;

/// Each sensor stands on a cell, and sees those within its reach. A cell has a value from 1 to 9, which is drawn.
#[derive(Clone, Debug)]
pub struct Sensors {
    /// The cells, and which are next to each other.
    pub field: Topology,
    /// Each sensor's number of places. One who has fewer than there are cells gets a drawn set of them.
    pub places: Vec<usize>,
    /// The most edges between a sensor and a cell that it sees.
    pub reach: usize,
    /// The chance p that a sensor detects what it sees. With k sensors, a cell of value v is worth v(1 − (1 − p)^k).
    pub detection: Exact,
    /// How the utilities follow from the welfare.
    pub design: Design,
    /// Whether a sensor can move only to a neighbouring cell.
    pub walks: bool,
}

impl Sensors {
    /// The game. The field must have a size.
    pub fn game(&self, seed: u64) -> Result<Coverage> {
        let no_size = || Error::Input("the field of the sensors needs a size, as in grid:4x4".into());
        let cells = self.field.vertices().ok_or_else(no_size)?;
        if let Some(places) = self.places.iter().find(|&&places| !(1..=cells).contains(&places)) {
            return Err(Error::Input(format!("a sensor can have 1 to {cells} places in this field, not {places}")));
        }
        if self.walks && self.places.iter().any(|&places| places < cells) {
            return Err(Error::Input(format!("sensors that walk need all {cells} cells as their places")));
        }
        limits::require_memory("the game", PLACE_BYTES * self.places.iter().map(|&places| places as f64).sum::<f64>())?;
        let pairs: Vec<[usize; 2]> = self.field.network(cells, seed)?.edges.iter().map(|edge| edge.ends).collect();
        let steps = Moves::new(&[cells], &[Some(pairs)])?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let values: Vec<u8> = (0..cells).map(|_| random.random_range(1..=9)).collect();
        let (mut strategies, mut names, mut watchers, mut bytes) = (Vec::new(), Vec::new(), vec![0; cells], 0.0);
        for &count in &self.places {
            let mut places = sample(&mut random, cells, count).into_vec();
            places.sort_unstable();
            // One place stands for all those to come.
            let each = PLACE_BYTES + 8.0 * self.seen_from(places[0], &steps).len() as f64;
            bytes = f64::max(bytes, each * count as f64 * self.places.len() as f64);
            limits::require_memory("the game", bytes)?;
            let seen: Vec<Vec<usize>> = places.iter().map(|&place| self.seen_from(place, &steps)).collect();
            seen.iter().flatten().collect::<BTreeSet<_>>().into_iter().for_each(|&cell| watchers[cell] += 1);
            names.push(places.into_iter().map(|place| self.name(place, cells)).collect());
            strategies.push(seen);
        }
        let site =
            |cell: usize| Ok(Site { name: self.name(cell, cells), values: self.worth(values[cell], watchers[cell])? });
        let mut game = Coverage::new((0..cells).map(site).collect::<Result<_>>()?, strategies, self.design)?;
        game.extras.moves = if self.walks { steps.fitted(&self.places)? } else { None };
        game.with_names(names)
    }

    fn seen_from(&self, place: usize, steps: &Moves) -> Vec<usize> {
        let (mut seen, mut rim) = (BTreeSet::from([place]), vec![place]);
        for _ in 0..self.reach {
            rim =
                rim.iter().flat_map(|&cell| steps.reach(0, cell)).copied().filter(|&cell| seen.insert(cell)).collect();
            if rim.is_empty() {
                break;
            }
        }
        seen.into_iter().collect()
    }

    /// Row and column in a grid, or else the number.
    fn name(&self, cell: usize, cells: usize) -> String {
        match self.field.columns(cells) {
            Some(columns) => format!("r{}c{}", cell / columns + 1, cell % columns + 1),
            None => (cell + 1).to_string(),
        }
    }

    /// The worth of a cell of this `value` to each number of its `watchers`.
    fn worth(&self, value: u8, watchers: usize) -> Result<Vec<Exact>> {
        let (miss, limit) = (Exact::ONE - &self.detection, limits::IMPERFECT_SENSORS);
        if !miss.is_zero() && watchers > limit {
            return Err(Error::Limit(format!(
                "{watchers} sensors that may miss can see one cell; the limit is {limit}"
            )));
        }
        let all_miss = std::iter::successors(Some(miss.clone()), |all| (!all.is_zero()).then(|| all * &miss));
        Ok(all_miss.take(watchers.max(1)).map(|all| (Exact::ONE - all) * Exact::from(value)).collect())
    }
}
