//! Recovering and verifying the potential of a game.

use dashu_base::Abs;

use super::payoffs::{Payoffs, Table};
use super::rounding::Rounding;
use crate::error::{Error, Result};
use crate::number::{Exact, exact_text};

/// Φ: every unilateral move changes the mover's utility by the change in Φ.
#[derive(Clone, Debug)]
pub struct Potential {
    values: Table,
    max: Exact,
    /// The next value below it, if there is one.
    second: Option<Exact>,
    min: Exact,
    defect: Exact,
}

/// Four profiles around which two players' gains do not sum to zero, so that no potential exists.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game has no potential: around {} the movers gain {} in all, not 0", .path, exact_text(.gain))]
pub struct ImprovementCycle {
    /// The profiles, in the order in which they are visited.
    pub profiles: [usize; 4],
    /// The sum of the movers' gains, which is positive.
    pub gain: Exact,
    path: String,
}

impl From<&ImprovementCycle> for Error {
    fn from(cycle: &ImprovementCycle) -> Self {
        Self::Undefined(cycle.to_string())
    }
}

/// The move from `from` to `to` by `player`, whose gain differs from the change in Φ by `size`.
struct Miss {
    size: Exact,
    player: usize,
    from: usize,
    to: usize,
}

impl Potential {
    /// The potential with these `values`, of which there must be at least one.
    pub(crate) fn new(values: Table, defect: Exact) -> Self {
        // Comparing fractions is much of the cost of opening a large game, so one pass finds all three.
        let (mut max, mut second, mut min) = (&values[0], None, &values[0]);
        for value in values.iter() {
            if second.is_none_or(|second| value > second) && value != max {
                (max, second) = if value > max { (value, Some(max)) } else { (max, Some(value)) };
            }
            min = min.min(value);
        }
        Self { max: max.clone(), second: second.cloned(), min: min.clone(), values, defect }
    }

    pub(super) fn recover(game: &Payoffs) -> std::result::Result<Self, ImprovementCycle> {
        if game.has_common_utility() {
            return Ok(Self::new(game.utilities[0].clone(), Exact::ZERO));
        }
        let values = summed_gains(game);
        let miss = worst_miss(game, &values);
        if !is_rounding(game, &miss.size, Rounding::Double) {
            return Err(find_cycle(game, &miss));
        }
        let least = values.iter().min().cloned().unwrap_or_default();
        Ok(Self::new(values.into_iter().map(|value| value - &least).collect(), miss.size))
    }

    pub(super) fn verify(game: &Payoffs, values: Table) -> Result<Self> {
        let miss = worst_miss(game, &values);
        let Miss { player, from, to, .. } = miss;
        let is_explained = || {
            let numbers = [&values, &game.utilities[player]].into_iter().flat_map(|table| [&table[from], &table[to]]);
            let (own, error) = (worst_miss(game, &summed_gains(game)).size, numbers.map(|x| Rounding::Double.of(x)));
            // Φ may have been summed from the payoffs along other paths, or rounded where they are exact.
            (&miss.size - own * Exact::from(2 * game.shape.players())).to_f64().value() <= error.sum()
        };
        if miss.size.is_zero() || (is_explained() && is_rounding(game, &miss.size, Rounding::Double)) {
            return Ok(Self::new(values, miss.size));
        }
        Err(Error::Input(format!(
            "the potential does not fit the payoffs: from {} to {}, player {} gains {} but the potential changes by {}",
            label(game, from),
            label(game, to),
            player + 1,
            exact_text(&gain(game, player, from, to)),
            exact_text(&(&values[to] - &values[from])),
        )))
    }

    /// Φ, in profile order.
    pub fn values(&self) -> &Table {
        &self.values
    }

    /// max Φ.
    pub fn max(&self) -> &Exact {
        &self.max
    }

    /// min Φ.
    pub fn min(&self) -> &Exact {
        &self.min
    }

    /// s = max(1, range of Φ). Claims, ε and Eq 6 apply to (Φ − min Φ)/s at rationality βs.
    pub fn scale(&self) -> Exact {
        (&self.max - &self.min).max(Exact::ONE)
    }

    /// Δ, the distance from the highest value to the next; `None` if Φ is constant.
    pub fn delta(&self) -> Option<Exact> {
        self.second.as_ref().map(|next| &self.max - next)
    }

    /// The profiles at which Φ is largest.
    pub fn maximisers(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|&profile| self.values[profile] == self.max).collect()
    }

    /// The most by which a mover's gain differs from the change in Φ: zero, or rounding.
    pub fn defect(&self) -> &Exact {
        &self.defect
    }
}

fn gain(game: &Payoffs, player: usize, from: usize, to: usize) -> Exact {
    &game.utilities[player][to] - &game.utilities[player][from]
}

fn label(game: &Payoffs, profile: usize) -> String {
    format!("({})", game.profile_names(profile).join(","))
}

/// The last player who is off her first action in `profile`, and the profile with her back on it.
fn last_move(game: &Payoffs, profile: usize) -> (usize, usize) {
    let shape = &game.shape;
    let player = (0..shape.players()).rfind(|&player| shape.action(profile, player) > 0).unwrap_or(0);
    (player, shape.line(profile, player).profile(0))
}

/// Φ if there is one: the movers' gains along a path from the first profile.
fn summed_gains(game: &Payoffs) -> Vec<Exact> {
    let mut values = vec![Exact::ZERO];
    for profile in 1..game.shape.profiles() {
        let (player, before) = last_move(game, profile);
        values.push(&values[before] + gain(game, player, before, profile));
    }
    values
}

/// Utilities with an exact potential, and by how much those of `game` miss it, if single precision explains that.
pub(super) fn mend_single_rounding(game: &Payoffs) -> Option<(Vec<Table>, Exact)> {
    let (shape, values) = (&game.shape, summed_gains(game));
    let mended = |player: usize| {
        let utility = |profile: usize| {
            let first = shape.line(profile, player).profile(0);
            &game.utilities[player][first] + &values[profile] - &values[first]
        };
        (0..shape.profiles()).map(utility).collect()
    };
    let miss = worst_miss(game, &values).size;
    is_rounding(game, &miss, Rounding::Single).then(|| ((0..shape.players()).map(mended).collect(), miss))
}

fn worst_miss(game: &Payoffs, values: &[Exact]) -> Miss {
    let mut worst = Miss { size: Exact::ZERO, player: 0, from: 0, to: 0 };
    for player in 0..game.shape.players() {
        for line in game.shape.lines(player) {
            let from = line.profile(0);
            let offset = &game.utilities[player][from] - &values[from];
            for to in line.profiles().skip(1) {
                let size = (&game.utilities[player][to] - &values[to] - &offset).abs();
                if size > worst.size {
                    worst = Miss { size, player, from, to };
                }
            }
        }
    }
    worst
}

fn is_rounding(game: &Payoffs, miss: &Exact, rounding: Rounding) -> bool {
    miss.is_zero() || (rounding.is_small(game, miss) && rounding.explains_each_cycle(game))
}

/// Φ was summed along paths that move the players in order, so a missed move and the paths to its
/// two ends bound a ladder of squares, whose gains add up to the miss. This takes the worst square.
fn find_cycle(game: &Payoffs, miss: &Miss) -> ImprovementCycle {
    let (mut from, mut to) = (miss.from, miss.to);
    let (mut profiles, mut most) = ([0; 4], Exact::ZERO);
    while let (other, below) = last_move(game, to)
        && other > miss.player
    {
        let beside = game.shape.line(from, other).profile(0);
        let total = gain(game, miss.player, from, to)
            + gain(game, other, to, below)
            + gain(game, miss.player, below, beside)
            + gain(game, other, beside, from);
        if total.clone().abs() > most {
            profiles = if total > Exact::ZERO { [from, to, below, beside] } else { [from, beside, below, to] };
            most = total.abs();
        }
        (from, to) = (beside, below);
    }
    let stops: Vec<String> = profiles.iter().chain(&profiles[..1]).map(|&profile| label(game, profile)).collect();
    ImprovementCycle { profiles, gain: most, path: stops.join(" → ") }
}
