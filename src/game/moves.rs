//! Constrained moves: which actions a player can reach from her present one.

use std::sync::Arc;

use petgraph::unionfind::UnionFind;

use crate::error::{Error, Result};

/// For each player, an undirected graph on her actions along which she moves. Clones share the graphs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    /// One for each player, or one for all.
    graphs: Arc<[ActionGraph]>,
}

#[derive(Debug, PartialEq, Eq)]
struct ActionGraph {
    /// What each action reaches, one list after another. A complete graph has one list for all.
    reached: Vec<usize>,
    /// Where each action's list starts, and where the last ends; `None` for a complete graph.
    starts: Option<Vec<usize>>,
    actions: usize,
    widest: usize,
    is_connected: bool,
}

impl ActionGraph {
    fn complete(actions: usize) -> Self {
        Self { reached: (0..actions).collect(), starts: None, actions, widest: actions, is_connected: true }
    }

    fn new(actions: usize, pairs: &[[usize; 2]]) -> Result<Self> {
        if let Some(action) = pairs.as_flattened().iter().find(|&&action| action >= actions) {
            return Err(Error::Input(format!("there is no action {} among her {actions}", action + 1)));
        }
        let both_ways = pairs.iter().flat_map(|&[one, other]| [[one, other], [other, one]]);
        let mut arcs: Vec<[usize; 2]> = both_ways.chain((0..actions).map(|action| [action; 2])).collect();
        arcs.sort_unstable();
        arcs.dedup();
        if Some(arcs.len()) == actions.checked_mul(actions) {
            return Ok(Self::complete(actions));
        }
        let starts: Vec<usize> = (0..=actions).map(|action| arcs.partition_point(|arc| arc[0] < action)).collect();
        let mut parts = UnionFind::new(actions);
        Ok(Self {
            reached: arcs.iter().map(|arc| arc[1]).collect(),
            widest: starts.array_windows().map(|[start, end]| end - start).max().unwrap_or(0),
            starts: Some(starts),
            actions,
            is_connected: pairs.iter().filter(|&&[one, other]| parts.union(one, other)).count() + 1 == actions,
        })
    }
}

impl Moves {
    /// The moves of players with these action `counts`. Each has the `pairs` of actions, numbered from 0, between which
    /// she can move, or `None` if she is free. A single entry holds for every player.
    pub fn new(counts: &[usize], pairs: &[Option<Vec<[usize; 2]>>]) -> Result<Self> {
        if pairs.len() != counts.len() && (pairs.len() != 1 || counts.iter().any(|&count| count != counts[0])) {
            return Err(Error::Input(format!(
                "there are moves for {} of {} players\n\
                 help: give an entry for each player, or a single one if all have the same number of actions",
                pairs.len(),
                counts.len()
            )));
        }
        let graph = |(player, (&actions, pairs)): (usize, (&usize, &Option<Vec<_>>))| match pairs {
            Some(pairs) => ActionGraph::new(actions, pairs).map_err(|error| error.at(format!("player {}", player + 1))),
            None => Ok(ActionGraph::complete(actions)),
        };
        let mut graphs: Vec<ActionGraph> = counts.iter().zip(pairs).enumerate().map(graph).collect::<Result<_>>()?;
        if graphs.iter().all(|graph| *graph == graphs[0]) {
            graphs.truncate(1);
        }
        Ok(Self { graphs: graphs.into() })
    }

    fn graph(&self, player: usize) -> &ActionGraph {
        &self.graphs[player % self.graphs.len()]
    }

    /// C(a): the actions that `player` can take next if she plays `action`, ascending and with `action` itself.
    #[inline]
    pub fn reach(&self, player: usize, action: usize) -> &[usize] {
        match self.graph(player) {
            ActionGraph { reached, starts: Some(starts), .. } => &reached[starts[action]..starts[action + 1]],
            ActionGraph { reached, .. } => reached,
        }
    }

    /// z: the most actions that `player` can reach from any one, that one included.
    pub fn widest(&self, player: usize) -> usize {
        self.graph(player).widest
    }

    /// Whether `player` can move from any action to any other at once.
    pub fn is_free(&self, player: usize) -> bool {
        self.graph(player).starts.is_none()
    }

    /// Whether every player can get from any action to any other, in some number of moves.
    pub fn is_connected(&self) -> bool {
        self.graphs.iter().all(|graph| graph.is_connected)
    }

    /// Whether all players have the same moves.
    pub fn is_shared(&self) -> bool {
        self.graphs.len() == 1
    }

    /// The pairs of actions between which `player` can move, ascending; `None` if she is free.
    pub fn pairs(&self, player: usize) -> Option<Vec<[usize; 2]>> {
        let later = |one| self.reach(player, one).iter().filter(move |&&other| other > one).map(move |&to| [one, to]);
        (!self.is_free(player)).then(|| (0..self.graph(player).actions).flat_map(later).collect())
    }

    /// These moves if they constrain anybody, once they are known to be those of players with these action `counts`.
    pub(super) fn fitted(self, counts: &[usize]) -> Result<Option<Self>> {
        let fits = (self.is_shared() || self.graphs.len() == counts.len())
            && counts.iter().enumerate().all(|(player, &count)| self.graph(player).actions == count);
        if !fits {
            return Err(Error::Input("the moves are those of a game with other players or actions".into()));
        }
        Ok((0..self.graphs.len()).any(|player| !self.is_free(player)).then_some(self))
    }

    /// The same moves with each action under the number `places[player][action]`.
    pub(crate) fn renumbered(&self, places: &[Vec<usize>]) -> Result<Self> {
        let of = |(player, places): (usize, &Vec<usize>)| {
            Some(self.pairs(player)?.into_iter().map(|pair| pair.map(|action| places[action])).collect())
        };
        let counts: Vec<usize> = places.iter().map(Vec::len).collect();
        Self::new(&counts, &places.iter().enumerate().map(of).collect::<Vec<_>>())
    }

    /// A number above that of every [clique](Self::cliques_at) of `player`.
    pub(super) fn cliques(&self, player: usize) -> usize {
        if self.is_free(player) { 1 } else { self.graph(player).reached.len() }
    }

    /// The numbers of some sets of actions that hold `action`, such that two actions are one move apart if they share
    /// a set: all the actions of a free player, or else each pair.
    pub(super) fn cliques_at(&self, player: usize, action: usize, mut visit: impl FnMut(usize)) {
        let Some(starts) = &self.graph(player).starts else { return visit(0) };
        for &other in self.reach(player, action).iter().filter(|&&other| other != action) {
            let (low, high) = (action.min(other), action.max(other));
            visit(starts[low] + self.reach(player, low).partition_point(|&reached| reached < high));
        }
    }
}
