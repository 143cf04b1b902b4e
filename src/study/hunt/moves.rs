//! The random steps from one candidate to the next.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::axis::reach;
use super::candidate::Candidate;
use super::cover::DEPTH;
use super::patterns::distance;
use super::payoffs::{Layout, Payoffs, UNIT};
use super::resize::Resize;
use super::space::Space;

impl Space<'_> {
    /// A neighbour of `from`, one to three steps away, unless a step leads out of the space.
    pub fn nearby(&self, from: &Candidate, keeps_size: bool, random: &mut ChaCha8Rng) -> Option<Candidate> {
        let mut next = from.clone();
        for _ in 0..[1, 1, 1, 2, 2, 3][random.random_range(0..6)] {
            match random.random_range(0..20) {
                0 | 1 if !next.point.is_empty() => self.move_variable(&mut next, random),
                0..6 => self.move_number(&mut next, random)?,
                6 => self.trade_numbers(&mut next, random)?,
                7 | 8 if !keeps_size => next = self.change_size(&next, random)?,
                9 => self.redraw(&mut next, random)?,
                _ if self.family.is_some() => self.redraw(&mut next, random)?,
                10 => reshape(&mut next.payoffs, random),
                _ if next.payoffs.cover.is_some() => move_cover(&mut next.payoffs, random),
                11 if self.allows_utilities => share_or_split(&mut next.payoffs, random),
                _ => move_payoffs(&mut next.payoffs, random),
            }
        }
        Some(next)
    }

    fn move_number(&self, candidate: &mut Candidate, random: &mut ChaCha8Rng) -> Option<()> {
        // β comes first, and matters most.
        let axis = if random.random_ratio(1, 3) { self.axes.first() } else { self.axes.choose(random) }?;
        let value = axis.step(candidate.number(axis.param)?, random);
        candidate.values.set(axis.param, value);
        Some(())
    }

    fn move_variable(&self, candidate: &mut Candidate, random: &mut ChaCha8Rng) {
        let which = random.random_range(0..candidate.point.len());
        let count = self.claim.variables()[which].values.len();
        let step = reach(random) * count as f64;
        let moved = candidate.point[which].saturating_add_signed((step + step.signum()) as isize);
        candidate.point[which] = moved.min(count - 1);
    }

    /// Keeps the product of two numbers, as of β and the scale, or of β and the noise.
    fn trade_numbers(&self, candidate: &mut Candidate, random: &mut ChaCha8Rng) -> Option<()> {
        let factor = reach(random).exp();
        for factor in [factor, 1.0 / factor] {
            let axis = self.axes.choose(random)?;
            let value = axis.scaled(candidate.number(axis.param)?, factor);
            candidate.values.set(axis.param, value);
        }
        Some(())
    }

    fn redraw(&self, candidate: &mut Candidate, random: &mut ChaCha8Rng) -> Option<()> {
        candidate.origin.1 = random.random_range(0..1000);
        candidate.payoffs = self.payoffs(candidate.origin, candidate.payoffs.layout.clone())?;
        Some(())
    }

    fn change_size(&self, from: &Candidate, random: &mut ChaCha8Rng) -> Option<Candidate> {
        let counts = from.payoffs.layout.counts();
        let player = random.random_range(0..counts.len());
        let action = random.random_range(0..counts[player]);
        let who = (!self.is_square && random.random()).then_some(player);
        let change = match random.random_range(0..6) {
            0 => Resize::HoldPlayer(player, action),
            1 => Resize::AddPlayer(counts[player]),
            2 | 3 => Resize::DropAction(who, action),
            _ => Resize::CopyAction(who, action),
        };
        if self.family.is_some() || random.random() { self.redrawn(from, change) } else { self.resized(from, change) }
    }
}

/// Sets or shifts the payoffs of a set of states, within the present extremes or 0 and 1.
fn move_payoffs(payoffs: &mut Payoffs, random: &mut ChaCha8Rng) {
    let [least, most] = payoffs.extremes();
    let (least, most) = (least.min(0), most.max(UNIT));
    let owner = random.random_range(0..payoffs.tables.len());
    let table = &mut payoffs.tables[owner];
    let [state, other] = [(); 2].map(|()| random.random_range(0..table.len()));
    let (shift, copied) = (nudge(random), table[other]);
    let states = related(&payoffs.layout, table, state, random);
    match random.random_range(0..16) {
        0 => table.swap(state, other),
        1 | 2 => states.into_iter().for_each(|state| table[state] = least),
        3 | 4 => states.into_iter().for_each(|state| table[state] = most),
        5..8 => states.into_iter().for_each(|state| table[state] = copied),
        _ => states.into_iter().for_each(|state| table[state] = (table[state] + shift).clamp(least, most)),
    }
}

/// Changes who covers what, or what one user adds to one resource.
fn move_cover(Payoffs { tables, cover, .. }: &mut Payoffs, random: &mut ChaCha8Rng) {
    let table = &mut tables[0];
    let [place, other] = [(); 2].map(|()| random.random_range(0..table.len()));
    // The first user of a resource matters most.
    let first = |place: usize| place - place % DEPTH;
    match (random.random_range(0..8), cover) {
        (0..3, Some(cover)) => cover.step(table, random),
        (3, _) => table[place] = 0,
        (4, _) => table[first(place)] = table[first(other)],
        (5, _) => table[place] = (table[place] + nudge(random)).clamp(0, UNIT),
        _ => table[first(place)] = (table[first(place)] + nudge(random)).clamp(0, UNIT),
    }
}

fn nudge(random: &mut ChaCha8Rng) -> i32 {
    (reach(random) * f64::from(UNIT) / 4.0).round() as i32
}

/// `state` alone, or with those that share its payoff, its actions in any order or one player's action, or that are
/// one move from it. Steps on such sets keep what structure a game has.
fn related(layout: &Layout, table: &[i32], state: usize, random: &mut ChaCha8Rng) -> Vec<usize> {
    let those = |is_related: &dyn Fn(usize) -> bool| (0..table.len()).filter(|&other| is_related(other)).collect();
    let sorted = |state| {
        let mut actions = layout.actions(state);
        actions.sort_unstable();
        actions
    };
    match random.random_range(0..12) {
        0..6 => vec![state],
        6..9 => those(&|other| table[other] == table[state]),
        9 => {
            let own = sorted(state);
            those(&|other| sorted(other) == own)
        }
        10 => {
            let (own, player) = (layout.actions(state), random.random_range(0..layout.players()));
            those(&|other| layout.actions(other)[player] == own[player])
        }
        _ => {
            let own = layout.actions(state);
            those(&|other| distance(&layout.actions(other), &own) == 1)
        }
    }
}

/// Changes all payoffs at once: turns them over, flattens those on one side of a level, bends, stretches or shakes them.
fn reshape(payoffs: &mut Payoffs, random: &mut ChaCha8Rng) {
    let ([least, most], levels) = (payoffs.extremes(), payoffs.levels());
    let (cut, power, noise) = (levels[random.random_range(0..levels.len())], reach(random).exp(), nudge(random).abs());
    let height = |value: i32| f64::from(value - least) / f64::from((most - least).max(1));
    *payoffs = match random.random_range(0..6) {
        0 => payoffs.mapped(|value| least + most - value),
        1 => payoffs.mapped(|value| if value <= cut { least } else { value }),
        2 => payoffs.mapped(|value| if value >= cut { most } else { value }),
        3 | 4 => payoffs.mapped(|value| (height(value).powf(power) * f64::from(UNIT)).round() as i32),
        _ => payoffs.mapped(|value| (value + random.random_range(-noise..=noise)).clamp(least.min(0), most.max(UNIT))),
    };
}

/// Gives all players the utilities of one, or each a copy of the table that they share, with one change in it.
fn share_or_split(payoffs: &mut Payoffs, random: &mut ChaCha8Rng) {
    let kept = payoffs.tables[random.random_range(0..payoffs.tables.len())].clone();
    payoffs.tables = vec![kept; if payoffs.tables.len() > 1 { 1 } else { payoffs.layout.players() }];
    move_payoffs(payoffs, random);
}
