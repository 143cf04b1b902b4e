//! The games that a search starts from. Bounds fail on structured games, which random payoffs never hit.

use std::str::FromStr;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::payoffs::{Layout, UNIT};
use crate::error::{Error, Result};
use crate::param::by_name;
use crate::study::generate::Family;

/// A family of games to which a hunt can be kept: one of `generate`, or one of the patterns that hunts start from.
/// Get one from its name, as in `"needle".parse()`.
#[derive(Clone, Copy, Debug)]
pub struct HuntFamily(pub(super) Source);

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Pattern(&'static Pattern),
    Generated(&'static Family),
    /// Coverage games of any structure.
    Coverage,
}

#[derive(Debug)]
pub(super) struct Pattern {
    name: &'static str,
    pub draw: Draw,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Draw {
    Potential(fn(&Layout, &mut ChaCha8Rng) -> Vec<i32>),
    /// The potential, for two actions each.
    Spins(fn(&Layout, &mut ChaCha8Rng) -> Vec<i32>),
    /// The utilities of one player.
    Utilities(fn(&Layout, usize, &mut ChaCha8Rng) -> Vec<i32>),
}

pub(super) static PATTERNS: &[Pattern] = &[
    Pattern { name: "levels", draw: Draw::Potential(levels) },
    Pattern { name: "needle", draw: Draw::Potential(needle) },
    Pattern { name: "plateau", draw: Draw::Potential(plateau) },
    Pattern { name: "staircase", draw: Draw::Potential(staircase) },
    Pattern { name: "path", draw: Draw::Potential(path) },
    Pattern { name: "peaks", draw: Draw::Potential(peaks) },
    Pattern { name: "cone", draw: Draw::Potential(cone) },
    Pattern { name: "agreement", draw: Draw::Potential(agreement) },
    Pattern { name: "flat", draw: Draw::Potential(|layout, _| vec![0; layout.states()]) },
    Pattern { name: "ising", draw: Draw::Spins(ising) },
    Pattern { name: "dominant", draw: Draw::Utilities(dominant) },
    Pattern { name: "cycle", draw: Draw::Utilities(cycle) },
    Pattern { name: "utilities", draw: Draw::Utilities(|layout, _, random| levels(layout, random)) },
];

impl HuntFamily {
    /// Every family.
    pub fn all() -> impl Iterator<Item = Self> {
        PATTERNS.iter().map(Source::Pattern).chain(Family::all().map(Source::Generated)).map(Self)
    }

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self.0 {
            Source::Pattern(pattern) => pattern.name,
            Source::Generated(family) => family.name(),
            Source::Coverage => "coverage",
        }
    }
}

impl FromStr for HuntFamily {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("family", &Self::all().collect::<Vec<_>>(), Self::name, text)
    }
}

impl Draw {
    pub fn tables(self, layout: &Layout, random: &mut ChaCha8Rng) -> Vec<Vec<i32>> {
        match self {
            Self::Potential(draw) | Self::Spins(draw) => vec![draw(layout, random)],
            Self::Utilities(draw) => (0..layout.players()).map(|player| draw(layout, player, random)).collect(),
        }
    }
}

/// `part` out of `whole`, in units.
fn share(part: usize, whole: usize) -> i32 {
    (part * UNIT as usize / whole.max(1)) as i32
}

/// The number of players whose actions differ.
pub(super) fn distance(one: &[usize], other: &[usize]) -> usize {
    one.iter().zip(other).filter(|(one, other)| one != other).count()
}

/// Random payoffs on a few levels, or all distinct: ties are where thresholds go wrong.
fn levels(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let count = [2, 3, 4, layout.states()][random.random_range(0..4)];
    let levels: Vec<i32> = (0..count).map(|_| random.random_range(0..=UNIT)).collect();
    (0..layout.states()).map(|_| levels[random.random_range(0..count)]).collect()
}

/// 1 at one profile, and 0 elsewhere.
fn needle(layout: &Layout, _: &mut ChaCha8Rng) -> Vec<i32> {
    (0..layout.states()).map(|state| if state == 0 { UNIT } else { 0 }).collect()
}

/// 1 on a box of profiles, outside such a box, or on a random set.
fn plateau(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let sides: Vec<usize> = layout.counts().iter().map(|&count| random.random_range(1..=count)).collect();
    let (kind, density) = (random.random_range(0..3), random.random_range(0.1..0.9));
    layout.table(|actions| {
        let is_inside = actions.iter().zip(&sides).all(|(action, side)| action < side);
        UNIT * i32::from(if kind == 0 { random.random_bool(density) } else { is_inside == (kind == 1) })
    })
}

/// The players take turns to move to their next action.
fn staircase(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let (mut actions, mut states) = (vec![0; layout.players()], vec![0]);
    for action in 1..layout.size()[1] {
        for player in (0..layout.players()).filter(|&player| action < layout.counts()[player]) {
            actions[player] = action;
            states.push(layout.state(&actions));
        }
    }
    along(layout, &states, random)
}

/// A random walk that never comes within a move of where it has been, so that it has no shortcut.
fn path(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let (mut states, mut is_barred) = (vec![0], vec![false; layout.states()]);
    is_barred[0] = true;
    loop {
        let (here, mut open) = (layout.actions(states[states.len() - 1]), Vec::new());
        for (player, &count) in layout.counts().iter().enumerate() {
            let mut moved = here.clone();
            for action in 0..count {
                moved[player] = action;
                let next = layout.state(&moved);
                if !std::mem::replace(&mut is_barred[next], true) {
                    open.push(next);
                }
            }
        }
        match open.choose(random) {
            Some(&next) => states.push(next),
            None => return along(layout, &states, random),
        }
    }
}

/// 0 off the path of `states`. Along it the payoffs are level, rise, dip in the middle, or are level but for the end.
fn along(layout: &Layout, states: &[usize], random: &mut ChaCha8Rng) -> Vec<i32> {
    let (mut table, length, kind) = (vec![0; layout.states()], states.len(), random.random_range(0..4));
    for (step, &state) in states.iter().enumerate() {
        table[state] = match kind {
            0 => UNIT,
            1 => share(step + 1, length),
            2 => UNIT / 2 + share((2 * step).abs_diff(length - 1), length - 1) / 2,
            _ if step + 1 == length => UNIT,
            _ => UNIT / 2,
        };
    }
    table
}

/// Wells where all players take one action: the first of height 1, and the others as high or lower.
fn peaks(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let most = layout.counts().iter().copied().min().unwrap_or(1);
    let count = if random.random() { 2 } else { random.random_range(1..=most) };
    let lower = if random.random() { UNIT } else { random.random_range(1..10) * UNIT / 10 };
    layout.table(|actions| match actions[0] {
        first if first >= count || actions.iter().any(|&action| action != first) => 0,
        0 => UNIT,
        _ => lower,
    })
}

/// A funnel around the first profile. Beyond its rim the payoffs are level, or rise again and lead away from it.
fn cone(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let players = layout.players();
    let (radius, far) = (random.random_range(1..=players), [0, 0, 5, 9, 10][random.random_range(0..5)]);
    layout.table(|actions| match actions.iter().filter(|&&action| action > 0).count() {
        off if off <= radius => share(radius - off, radius),
        off => share(off - radius, players - radius) * far / 10,
    })
}

/// The share of the pairs of players who take the same action.
fn agreement(layout: &Layout, _: &mut ChaCha8Rng) -> Vec<i32> {
    let pairs = || pairs(layout.players());
    layout.table(|actions| share(pairs().filter(|&[i, j]| actions[i] == actions[j]).count(), pairs().count()))
}

/// Σ s_i s_j over the edges of a path, a ring, a star, a complete or a random graph.
fn ising(layout: &Layout, random: &mut ChaCha8Rng) -> Vec<i32> {
    let (players, kind, density) = (layout.players(), random.random_range(0..8), random.random_range(0.2..0.8));
    let is_edge = |&[i, j]: &[usize; 2]| match kind {
        0 => j == i + 1,
        1 => j == i + 1 || j == i + players - 1,
        2 => i == 0,
        3 => true,
        _ => random.random_bool(density),
    };
    let edges: Vec<[usize; 2]> = pairs(players).filter(is_edge).collect();
    layout.table(|actions| edges.iter().map(|&[i, j]| if actions[i] == actions[j] { UNIT } else { -UNIT }).sum())
}

fn pairs(players: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..players).flat_map(|j| (0..j).map(move |i| [i, j]))
}

/// Random utilities, but the first action is always a best one.
fn dominant(layout: &Layout, player: usize, random: &mut ChaCha8Rng) -> Vec<i32> {
    let mut table = levels(layout, random);
    for state in 0..layout.states() {
        let mut actions = layout.actions(state);
        actions[player] = 0;
        let first = layout.state(&actions);
        table[first] = table[first].max(table[state]);
    }
    table
}

/// Each player wants the action of the next, and the last player the action after that of the first.
fn cycle(layout: &Layout, player: usize, _: &mut ChaCha8Rng) -> Vec<i32> {
    let next = (player + 1) % layout.players();
    let wanted = |actions: &[usize]| (actions[next] + usize::from(next == 0)) % layout.counts()[player];
    layout.table(|actions| UNIT * i32::from(actions[player] == wanted(&actions)))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_path_has_no_shortcut() {
        let layout = Layout::new(vec![3, 4, 2], false).unwrap();
        for seed in 0..20 {
            let table = path(&layout, &mut ChaCha8Rng::seed_from_u64(seed));
            let on: Vec<_> = (0..24).filter(|&state| table[state] > 0).map(|state| layout.actions(state)).collect();
            let moves = pairs(on.len()).filter(|&[i, j]| distance(&on[i], &on[j]) == 1).count();
            assert!(on.len() >= 4 && moves == on.len() - 1, "{table:?}");
        }
    }

    #[test]
    fn each_family_is_found_by_its_name() {
        let names: Vec<&str> = HuntFamily::all().map(HuntFamily::name).collect();
        assert_eq!(crate::param::distinct(names.clone()), names);
    }
}
