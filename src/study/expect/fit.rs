//! Whether counts of independent draws fit a law: a likelihood-ratio test whose null law is simulated.
//!
//! G = 2 Σ O log(O/E). The χ² approximation to its law fails when expected counts E are small, as they
//! are at large β, so G is ranked among multinomial samples instead.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::Serialize;

use super::binomial;
use super::rank::{self, EXTREME_SAMPLES, OUTRIGHT_SHARE};
use crate::error::{Error, Result};
use crate::interrupt;
use crate::number::{Real, Scalar, sum};

/// With more states than this, those of like probability share a cell.
const CELLS: usize = 512;
const MOST_DRAWS: u64 = 1_000_000_000_000;

/// The outcome of a test of visit counts against a law.
#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    /// The number of draws.
    pub draws: u64,
    /// The chance that draws from the law fit as badly; only an upper bound if the test rejects.
    pub p_value: Real,
    /// The chance that the test rejects draws from the law.
    pub significance: f64,
}

impl Fit {
    /// Tests `counts`, one for each entry of `law`. The same input always gives the same outcome.
    pub fn test(law: &[Real], counts: &[u64], significance: f64) -> Result<Self> {
        rank::require_significance(significance)?;
        let draws = counts.iter().try_fold(0u64, |total, &count| total.checked_add(count));
        let draws = draws.filter(|draws| (1..=MOST_DRAWS).contains(draws) && counts.len() == law.len());
        let draws =
            draws.ok_or_else(|| Error::Input("expected a count for each state, and 1 to 1e12 in all".into()))?;
        let mut order: Vec<usize> = (0..law.len()).collect();
        order.sort_by(|&a, &b| law[a].log10().total_cmp(&law[b].log10()));
        let (unseen, surprise) = unseen_states(law, counts, &order, draws, significance * OUTRIGHT_SHARE);
        let p_value = match surprise {
            Some(chance) => chance,
            None => {
                simulated_p_value(&pool(law, counts, &order[unseen..]), significance * (1.0 - OUTRIGHT_SHARE))?.into()
            }
        };
        Ok(Self { draws, p_value, significance })
    }

    /// Whether the counts are too unlikely under the law.
    pub fn rejects(&self) -> bool {
        self.p_value < Real::from(self.significance * (1.0 - OUTRIGHT_SHARE))
    }
}

/// How many of the rarest states expect fewer than `level` visits together, and if one was visited,
/// the visits expected of it and all rarer ones. Among thousands of cells, G would overlook one such visit.
fn unseen_states(law: &[Real], counts: &[u64], order: &[usize], draws: u64, level: f64) -> (usize, Option<Real>) {
    let mut expected = Real::zero();
    for (rank, &state) in order.iter().enumerate() {
        expected += &law[state] * Real::from(draws as f64);
        if expected > level.into() {
            return (rank, None);
        }
        if counts[state] > 0 {
            return (rank, Some(expected));
        }
    }
    (order.len(), None)
}

struct Cell {
    mass: f64,
    /// The chance of this cell, given that a draw is in it or in a later one.
    conditional: f64,
    count: u64,
}

/// The cells of the states in `ascending` order of mass, heaviest first.
fn pool(law: &[Real], counts: &[u64], ascending: &[usize]) -> Vec<Cell> {
    let total = sum(ascending.iter().map(|&state| law[state].to_f64()));
    let room = if ascending.len() > CELLS { 2.0 / CELLS as f64 } else { 0.0 };
    let (mut cells, mut lightest) = (Vec::<Cell>::new(), 0.0);
    for &state in ascending {
        let (mass, count) = (law[state].to_f64() / total, counts[state]);
        match cells.last_mut() {
            Some(cell) if cell.mass + mass <= room && mass <= 10.0 * lightest => {
                (cell.mass, cell.count) = (cell.mass + mass, cell.count + count);
            }
            _ => {
                cells.push(Cell { mass, conditional: 1.0, count });
                lightest = mass;
            }
        }
    }
    let mut so_far = 0.0;
    for cell in &mut cells {
        so_far += cell.mass;
        cell.conditional = cell.mass / so_far;
    }
    cells.reverse();
    cells
}

/// O log(O/E) − (O − E), which is never negative. Over all cells the second terms cancel, leaving G/2.
pub(super) fn deviance(observed: f64, expected: f64) -> f64 {
    let excess = observed - expected;
    if observed == 0.0 { expected } else { observed * (excess / expected).ln_1p() - excess }
}

fn simulated_p_value(cells: &[Cell], level: f64) -> Result<f64> {
    let draws: u64 = cells.iter().map(|cell| cell.count).sum();
    let term = |cell: &Cell, count: u64| deviance(count as f64, cell.mass * draws as f64);
    // Ties, which rounding could break either way, count as extreme.
    let observed = cells.iter().map(|cell| term(cell, cell.count)).sum::<f64>() * (1.0 - 1e-9);
    // A seed from the data keeps the level exact over data sets, which one fixed set of samples would not.
    let mut random = ChaCha8Rng::seed_from_u64(observed.to_bits() >> 20);
    let is_extreme = || {
        interrupt::checkpoint()?;
        let (mut left, mut statistic) = (draws, 0.0);
        for cell in cells {
            let count = binomial::draw(left, cell.conditional, &mut random);
            left -= count;
            statistic += term(cell, count);
        }
        Ok(statistic >= observed)
    };
    rank::p_value((EXTREME_SAMPLES as f64 / level) as usize, std::iter::repeat_with(is_extreme))
}
