//! Polymatrix games: each edge of a graph is a game of two players, and utilities add.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bimatrix::Bimatrix;
use super::fill::{Entrants, Sum, Summand, Values, fill, turn};
use super::neighbourhood::Neighbourhood;
use super::playable::{Playable, Position, entry, require_compact_players};
use crate::error::{Error, Result};
use crate::game::extras::Extras;
use crate::game::moves::Moves;
use crate::game::names::Names;
use crate::game::shape::Shape;
use crate::limits;
use crate::number::Exact;

/// An undirected edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Its vertices, numbered from 0.
    pub ends: [usize; 2],
    /// Its weight, of either sign.
    pub weight: Exact,
}

/// U_i is the sum of what player i gets on her edges. If each edge's game has a potential, their sum is Φ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polymatrix {
    counts: Arc<[usize]>,
    edges: Arc<[Edge]>,
    /// One for each edge, or one for all. It is multiplied by the edge's weight.
    games: Arc<[Bimatrix]>,
    pub(crate) names: Names,
    pub(crate) extras: Extras,
}

impl Polymatrix {
    /// The game of players with these action `counts`, in which each of the `pairs` of players, numbered from 0, plays
    /// its own game. Games of the same pair add up.
    pub fn new(counts: Vec<usize>, pairs: Vec<([usize; 2], Bimatrix)>) -> Result<Self> {
        let (edges, games) = pairs.into_iter().map(|(ends, game)| (Edge { ends, weight: Exact::ONE }, game)).unzip();
        Self::on_edges(counts, edges, games)?.without_loops()
    }

    /// The same game with a list of action names for each player.
    pub fn with_names(self, names: Vec<Vec<String>>) -> Result<Self> {
        Ok(Self { names: Names::new(&self.counts, names)?, ..self })
    }

    /// A loop is kept, and never played.
    pub(super) fn on_edges(counts: Vec<usize>, edges: Vec<Edge>, games: Vec<Bimatrix>) -> Result<Self> {
        require_compact_players(counts.len())?;
        if let Some(player) = counts.iter().position(|&count| count == 0) {
            return Err(Error::Input(format!("player {} has no action", player + 1)));
        }
        let (actions, limit) = (counts.iter().map(|&count| count as f64).sum::<f64>(), limits::COMPACT_ACTIONS as f64);
        if actions > limit {
            let actions = limits::size_past(actions, limit);
            return Err(Error::Limit(format!("the players have {actions} actions in all; the limit is {limit}")));
        }
        for (index, (edge, game)) in edges.iter().zip(games.iter().cycle()).enumerate() {
            let (number, vertices, [rows, columns]) = (index + 1, counts.len(), game.size());
            if edge.ends.iter().any(|&end| end >= vertices) {
                return Err(Error::Input(format!("edge {number} has an end outside the {vertices} vertices")));
            }
            if let [one, other] = edge.ends.map(|end| counts[end])
                && [one, other] != game.size()
            {
                return Err(Error::Input(format!(
                    "the game on edge {number} is {rows}×{columns}, but its players have {one} and {other} actions"
                )));
            }
        }
        let (names, extras) = Default::default();
        Ok(Self { counts: counts.into(), edges: edges.into(), games: games.into(), names, extras })
    }

    pub(super) fn without_loops(self) -> Result<Self> {
        match self.edges.iter().position(|edge| edge.ends[0] == edge.ends[1]) {
            Some(index) => Err(Error::Input(format!("edge {} joins a player to herself", index + 1))),
            None => Ok(self),
        }
    }

    /// The edges, as they were given.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(super) fn games(&self) -> &[Bimatrix] {
        &self.games
    }

    /// Each edge that is no loop, with its game before it is multiplied by the weight.
    pub fn played(&self) -> impl Iterator<Item = (&Edge, &Bimatrix)> {
        self.edges.iter().zip(self.games.iter().cycle()).filter(|(edge, _)| edge.ends[0] != edge.ends[1])
    }

    pub(in crate::game) fn has_potential(&self) -> bool {
        self.played().all(|(_, game)| game.potential().is_some())
    }

    /// The sum over the edges of those `tables` of their games, times their weights.
    fn sum<'a, Tables>(&'a self, shape: &Shape, tables: impl Fn(&Edge, &'a Bimatrix) -> Tables) -> Values
    where
        Tables: IntoIterator<Item = &'a [Exact]>,
    {
        let (mut pairs, mut terms) = (BTreeMap::new(), Vec::new());
        for (edge, game) in self.played() {
            let flipped = turn(shape, edge.ends[0]) > turn(shape, edge.ends[1]);
            let [rows, columns] = game.size();
            for table in tables(edge, game) {
                let ends = if flipped { [edge.ends[1], edge.ends[0]] } else { edge.ends };
                let start = *pairs.entry(ends).or_insert_with(|| {
                    terms.resize(terms.len() + table.len(), Exact::ZERO);
                    terms.len() - table.len()
                });
                for (at, value) in table.iter().enumerate() {
                    terms[start + if flipped { at % columns * rows + at / columns } else { at }] +=
                        value * &edge.weight;
                }
            }
        }
        PairSum(pairs).values(shape, &terms)
    }

    pub(super) fn potential_values(&self, shape: &Shape) -> Values {
        self.sum(shape, |_, game| game.potential())
    }

    pub(super) fn utility_values(&self, shape: &Shape, player: usize) -> Values {
        self.sum(shape, |edge, game| Some(&game.utilities()[edge.ends.iter().position(|&end| end == player)?][..]))
    }

    pub(super) fn welfare_values(&self, shape: &Shape) -> Values {
        self.sum(shape, |_, game| game.utilities().iter().map(Vec::as_slice))
    }

    /// What each player faces.
    pub(crate) fn neighbourhoods(&self) -> impl Iterator<Item = Neighbourhood> {
        self.edges_at_players().into_iter().enumerate().map(|(player, edges)| {
            let (actions, mut matrices) = (self.counts[player], BTreeMap::new());
            for (Edge { ends, weight }, game) in edges {
                let side = usize::from(ends[1] == player);
                let zeros = || vec![vec![Exact::ZERO; self.counts[ends[1 - side]]]; actions];
                for (own, row) in matrices.entry(ends[1 - side]).or_insert_with(zeros).iter_mut().enumerate() {
                    row.iter_mut().enumerate().for_each(|(other, sum)| *sum += game.utility(side, own, other) * weight);
                }
            }
            Neighbourhood { actions, matrices }
        })
    }

    fn edges_at_players(&self) -> Vec<Vec<(&Edge, &Bimatrix)>> {
        let mut edges = vec![Vec::new(); self.counts.len()];
        self.played().for_each(|(edge, game)| edge.ends.iter().for_each(|&end| edges[end].push((edge, game))));
        edges
    }
}

/// For each pair of players in the order of entry, where its table starts among the terms.
struct PairSum(BTreeMap<[usize; 2], usize>);

impl Sum for PairSum {
    fn fill<T: Summand>(&self, shape: &Shape, terms: &[T]) -> Vec<T> {
        let mut later = vec![Vec::new(); shape.players()];
        self.0.iter().for_each(|(&[first, second], &start)| later[first].push((second, &terms[start..])));
        let offers = shape.counts().iter().map(|&count| vec![T::default(); count]).collect();
        fill(shape, None, Offers { later, offers })
    }
}

struct Offers<'a, T> {
    /// Each player's neighbours who enter after her, with their tables.
    later: Vec<Vec<(usize, &'a [T])>>,
    /// What each action of each player makes with the players who have entered.
    offers: Vec<Vec<T>>,
}

impl<T> Offers<'_, T> {
    #[inline]
    fn change(&mut self, player: usize, action: usize, change: impl Fn(&mut T, &T)) {
        for &(other, table) in &self.later[player] {
            let offers = &mut self.offers[other];
            let row = &table[action * offers.len()..];
            offers.iter_mut().zip(row).for_each(|(offer, term)| change(offer, term));
        }
    }
}

impl<T: Summand> Entrants<T> for Offers<'_, T> {
    fn enter(&mut self, player: usize, action: usize) -> T {
        self.change(player, action, |offer, term| *offer += term);
        self.offers[player][action].clone()
    }

    fn leave(&mut self, player: usize, action: usize) {
        self.change(player, action, |offer, term| *offer -= term);
    }
}

impl Playable for Polymatrix {
    fn counts(&self) -> Vec<usize> {
        self.counts.to_vec()
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        let mut utilities: Vec<Vec<Exact>> = self.counts.iter().map(|&count| vec![Exact::ZERO; count]).collect();
        for (edge, game) in self.played() {
            for side in [0, 1] {
                let (player, other) = (edge.ends[side], edge.ends[1 - side]);
                for (own, utility) in utilities[player].iter_mut().enumerate() {
                    *utility += game.utility(side, own, actions[other]) * &edge.weight;
                }
            }
        }
        Box::new(Standing { actions: actions.to_vec(), neighbours: self.edges_at_players(), utilities })
    }

    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        self.played().try_fold(Exact::ZERO, |sum, (Edge { ends, weight }, game)| {
            Some(sum + &game.potential()?[actions[ends[0]] * game.size()[1] + actions[ends[1]]] * weight)
        })
    }

    fn welfare_at(&self, actions: &[usize]) -> Exact {
        if let Some(table) = &self.extras.welfare {
            return entry(table, self.counts.iter().copied(), actions);
        }
        self.played().fold(Exact::ZERO, |sum, (edge, game)| {
            let [one, other] = edge.ends.map(|end| actions[end]);
            sum + (game.utility(0, one, other) + game.utility(1, other, one)) * &edge.weight
        })
    }

    fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }

    fn name(&self, player: usize, action: usize) -> String {
        self.names.name(player, action)
    }
}

struct Standing<'a> {
    actions: Vec<usize>,
    neighbours: Vec<Vec<(&'a Edge, &'a Bimatrix)>>,
    /// What each player would have from each action.
    utilities: Vec<Vec<Exact>>,
}

impl Position for Standing<'_> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        self.utilities[player][action].clone()
    }

    fn switch(&mut self, player: usize, action: usize) {
        let left = std::mem::replace(&mut self.actions[player], action);
        for (Edge { ends, weight }, game) in &self.neighbours[player] {
            let side = usize::from(ends[0] == player);
            for (own, utility) in self.utilities[ends[side]].iter_mut().enumerate() {
                let change = game.utility(side, own, action) - game.utility(side, own, left);
                *utility += if weight.is_one() { change } else { change * weight };
            }
        }
    }
}
