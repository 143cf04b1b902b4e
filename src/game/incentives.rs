//! What a move gains, and how the others' moves change that. All is exact.

use std::ops::Sub;

use dashu_int::UBig;

use super::compact::Neighbourhood;
use super::graph::Graph;
use super::population::PopulationGame;
use super::shape::Shape;
use super::symmetric::SymmetricGame;
use super::table::Game;
use super::whole::over_common_denominator;
use crate::error::{Error, Result};
use crate::number::Exact;
use crate::{interrupt, limits};

/// A difference of fractions costs about this many of machine integers.
const FRACTION_COST: f64 = 100.0;

/// A game, in any form that gives each player's gains.
#[derive(Clone, Copy)]
pub(crate) enum Incentives<'a> {
    Tables(&'a Game),
    Symmetric(&'a SymmetricGame),
    Population(&'a PopulationGame),
}

/// For each choice of the others, a player's utility from each of her actions.
type Menus<'a> = Box<dyn Iterator<Item = Vec<&'a Exact>> + 'a>;

impl<'a> Incentives<'a> {
    /// The most that one move changes the mover's utility.
    pub fn local_change(self) -> Exact {
        if let Some(all) = self.neighbourhoods() {
            let largest = |around: Neighbourhood| (0..around.actions).map(|from| around.largest_gain(from)).max();
            return all.filter_map(largest).max().unwrap_or_default();
        }
        let range = |menu: Vec<&Exact>| Some(*menu.iter().max()? - *menu.iter().min()?);
        self.menus().into_iter().flatten().filter_map(range).max().unwrap_or_default()
    }

    /// Whether each player has an action that is a best response to whatever the others do.
    pub fn has_dominant_actions(self) -> bool {
        if let Some(mut all) = self.neighbourhoods() {
            return all.all(|around| (0..around.actions).any(|action| around.largest_gain(action).is_zero()));
        }
        self.menus().into_iter().all(|mut menus| {
            let mut candidates: Option<Vec<usize>> = None;
            menus.all(|menu| {
                let (best, candidates) =
                    (menu.iter().max(), candidates.get_or_insert_with(|| (0..menu.len()).collect()));
                candidates.retain(|&action| Some(&menu[action]) == best);
                !candidates.is_empty()
            })
        })
    }

    /// The most that one player's move changes another's gain from a move.
    pub fn interaction(self) -> Result<Exact> {
        Ok(self.strengths(usize::MAX)?.into_iter().map(|(_, strength)| strength).max().unwrap_or_default())
    }

    /// The graph that joins two players if either changes the other's gains.
    pub fn graph(self) -> Result<Graph> {
        // A difference between two moves is one of two differences from the first action.
        let pairs = self.strengths(1)?.into_iter().filter(|(_, strength)| !strength.is_zero());
        let edges: Vec<[usize; 2]> = pairs.map(|(pair, _)| pair).collect();
        Ok(match self {
            Self::Tables(game) => Graph::with_edges(game.shape().players(), &edges),
            Self::Symmetric(game) => Graph::Complete(if edges.is_empty() { 1 } else { game.counts().players() }),
            Self::Population(game) => Graph::Complete(if edges.is_empty() { 1 } else { game.size() }),
        })
    }

    /// Whether every player has two actions, the spins ±1, and Φ is Σ s_i s_j over the edges of a graph plus a constant.
    /// That is, Φ falls by 2 for each edge whose ends differ.
    pub fn is_ising(self) -> bool {
        match self {
            Self::Tables(game) => {
                let potential = game.potential().ok().filter(|potential| potential.defect().is_zero());
                game.shape().counts().iter().all(|&actions| actions == 2)
                    && potential.is_some_and(|potential| is_ising(potential.values(), game.shape().players()))
            }
            Self::Symmetric(game) => {
                let (values, players) = (game.potential().values(), game.counts().players());
                game.counts().actions() == 2 && is_complete_ising(players, players, |k| Some(values[k].clone()))
            }
            // Φ is quadratic in the count, so three values of it settle the rest.
            Self::Population(game) => {
                game.actions() == 2 && is_complete_ising(game.size(), 2, |k| game.potential_of(&[game.size() - k, k]))
            }
        }
    }

    /// What each player of a game on a graph faces, if going through that is less work than going through the profiles.
    fn neighbourhoods(self) -> Option<impl Iterator<Item = Neighbourhood>> {
        let Self::Tables(game) = self else { return None };
        let most = game.shape().counts().iter().max()?;
        game.polymatrix()
            .filter(|_| most.saturating_pow(3) <= game.shape().profiles())
            .map(|game| game.neighbourhoods())
    }

    /// Each player's menus. One player stands for all those of a symmetric game.
    fn menus(self) -> Vec<Menus<'a>> {
        match self {
            Self::Tables(game) => {
                let of = |player| -> Menus<'a> {
                    let (table, lines) = (game.gains(player), game.shape().lines(player));
                    Box::new(lines.map(move |line| line.profiles().map(|profile| &table[profile]).collect()))
                };
                movers(game.shape()).into_iter().map(of).collect()
            }
            Self::Symmetric(game) => {
                let menu = move |state| {
                    let after = |action| &game.potential().values()[moved(game, state, &[action])];
                    (0..game.counts().actions()).map(after).collect()
                };
                vec![Box::new(with_first_action(game, 1).map(menu))]
            }
            // Any menu is a mean of those in which all the others take one action.
            Self::Population(game) => {
                let menu = move |other| (0..game.actions()).map(|own| game.entry(own, other)).collect();
                vec![Box::new((0..game.actions()).map(menu))]
            }
        }
    }

    /// For each mover and other player, the most that a move from or to one of the first `origins` actions of one
    /// of them changes what the other's moves add to the mover's utility.
    fn strengths(self, origins: usize) -> Result<Vec<([usize; 2], Exact)>> {
        let work = |entries: usize, actions: usize| entries as f64 * origins.min(actions / 2) as f64;
        let of_matrix = |entries: &[Exact], rows: usize| {
            let (numbers, columns) = (Numbers::new(entries), entries.len() / rows);
            numbers.require_work(work(entries.len(), rows))?;
            numbers.strongest(std::iter::once(|row, column| row * columns + column), [rows, columns], origins)
        };
        if let Some(all) = self.neighbourhoods() {
            let pairs = all.enumerate().flat_map(|(mover, around)| {
                around.matrices.into_iter().map(move |(other, rows)| ([mover, other], rows))
            });
            return pairs.map(|(pair, rows)| Ok((pair, of_matrix(&rows.concat(), rows.len())?))).collect();
        }
        match self {
            Self::Population(game) => {
                Ok(vec![([0, 1], of_matrix(game.matrix(), game.actions())? / Exact::from(game.size() - 1))])
            }
            Self::Tables(game) => {
                let (shape, movers, is_common) = (game.shape(), movers(game.shape()), game.has_common_gains());
                let (mut found, mut shared) = (Vec::new(), None);
                let pairs = (movers.len() * movers.len().saturating_sub(1)) as f64 / if is_common { 2.0 } else { 1.0 };
                for &mover in &movers {
                    let numbers = shared.take().unwrap_or_else(|| Numbers::new(game.gains(mover)));
                    for &other in movers.iter().filter(|&&other| other > mover || other < mover && !is_common) {
                        let mut pair = [mover, other];
                        pair.sort_by_key(|&player| shape.counts()[player]);
                        let ([few, many], size) = (pair, pair.map(|player| shape.counts()[player]));
                        numbers.require_work(pairs * work(shape.profiles(), size[0]))?;
                        let lines = shape.lines(few).filter(|line| shape.action(line.profile(0), many) == 0);
                        let stride = shape.line(0, many).profile(1);
                        let faces = lines.map(|line| move |row, column| line.profile(row) + column * stride);
                        found.push(([mover, other], numbers.strongest(faces, size, origins)?));
                    }
                    shared = is_common.then_some(numbers);
                }
                Ok(found)
            }
            Self::Symmetric(game) => {
                let (numbers, actions) = (Numbers::new(game.potential().values()), game.counts().actions());
                let entries = with_first_action(game, 2).count() * actions * actions;
                // Finding a count vector takes a step for each action.
                numbers.require_work(work(entries, actions) + entries as f64 * actions as f64)?;
                let faces = with_first_action(game, 2).map(|state| move |one, other| moved(game, state, &[one, other]));
                Ok(vec![([0, 1], numbers.strongest(faces, [actions; 2], origins)?)])
            }
        }
    }
}

/// The players who have a choice.
fn movers(shape: &Shape) -> Vec<usize> {
    (0..shape.players()).filter(|&player| shape.counts()[player] > 1).collect()
}

/// The count vectors with so many `players` or more on the first action: one for each choice of the others.
fn with_first_action(game: &SymmetricGame, players: usize) -> impl Iterator<Item = usize> {
    (0..game.counts().states()).filter(move |&state| game.counts().vector(state)[0] >= players)
}

/// The count vector after one player has left the first action for each of `actions`.
fn moved(game: &SymmetricGame, state: usize, actions: &[usize]) -> usize {
    let mut vector = game.counts().vector(state).to_vec();
    vector[0] -= actions.len();
    actions.iter().for_each(|&action| vector[action] += 1);
    game.counts().state(&vector)
}

/// Whether Φ with k of the `players` on the second action falls by 0, or by 2 for each pair who differ, up to k = `last`.
fn is_complete_ising(players: usize, last: usize, potential: impl Fn(usize) -> Option<Exact>) -> bool {
    let fall = |k: usize| Some(potential(0)? - potential(k)?);
    [0, 2].into_iter().any(|rate| (0..=last).all(|k| fall(k) == Some(Exact::from(rate * k * (players - k)))))
}

/// Each bit of a profile is a player's spin. The profiles with one or two bits set say which edges there are.
fn is_ising(values: &[Exact], players: usize) -> bool {
    let fall = |profile: usize| &values[0] - &values[profile];
    let is_edge = |one: usize, other: usize| one != other && fall(one | other) != fall(one) + fall(other);
    let spins = || (0..players).map(|player| 1 << player);
    let neighbours: Vec<usize> = spins().map(|one| spins().filter(|&other| is_edge(one, other)).sum()).collect();
    (0..values.len()).all(|profile| {
        let flipped = spins().zip(&neighbours).filter(|(spin, _)| profile & spin != 0);
        fall(profile) == flipped.map(|(_, around)| 2 * (around & !profile).count_ones()).sum::<u32>().into()
    })
}

/// A table, as machine integers over a common denominator where those can hold it.
enum Numbers<'a> {
    Whole(Vec<i128>, UBig),
    Fractions(&'a [Exact]),
}

impl<'a> Numbers<'a> {
    fn new(table: &'a [Exact]) -> Self {
        over_common_denominator(table, 8).map_or(Self::Fractions(table), |(table, common)| Self::Whole(table, common))
    }

    fn require_work(&self, differences: f64) -> Result<()> {
        let cost = if matches!(self, Self::Whole(..)) { 1.0 } else { FRACTION_COST };
        let (work, limit) = (differences * cost, limits::INTERACTION_WORK);
        if work <= limit {
            return Ok(());
        }
        let work = limits::size_past(work, limit);
        Err(Error::Limit(format!("comparing the players' gains takes about {work} steps; the limit is {limit:.0e}")))
    }

    /// The largest u(a, b) − u(a′, b) − u(a, b′) + u(a′, b′) in size, with a among the first `origins` rows. Each of
    /// `faces` gives the places in the table of a matrix u of this `size`.
    fn strongest(
        &self,
        faces: impl Iterator<Item = impl Fn(usize, usize) -> usize>,
        size: [usize; 2],
        origins: usize,
    ) -> Result<Exact> {
        match self {
            Self::Whole(table, denominator) => {
                Ok(Exact::from_parts(strongest(table, faces, size, origins)?.into(), denominator.clone()))
            }
            Self::Fractions(table) => strongest(table, faces, size, origins),
        }
    }
}

fn strongest<T: Clone + Default + Ord + for<'t> Sub<&'t T, Output = T>>(
    table: &[T],
    faces: impl Iterator<Item = impl Fn(usize, usize) -> usize>,
    [rows, columns]: [usize; 2],
    origins: usize,
) -> Result<T> {
    let (mut most, mut face) = (T::default(), Vec::new());
    for place in faces {
        face.clear();
        (0..rows).for_each(|row| face.extend((0..columns).map(|column| table[place(row, column)].clone())));
        for (row, from) in face.chunks(columns).enumerate().take(origins) {
            interrupt::checkpoint()?;
            for to in face.chunks(columns).skip(row + 1) {
                let first = to[0].clone() - &from[0];
                let gains = to.iter().zip(from).map(|(to, from)| to.clone() - from);
                let (low, high) =
                    gains.fold((first.clone(), first), |(low, high), gain| (low.min(gain.clone()), high.max(gain)));
                most = most.max(high - &low);
            }
        }
    }
    Ok(most)
}
