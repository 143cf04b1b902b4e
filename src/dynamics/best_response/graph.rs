//! The best-response graph.

use std::collections::VecDeque;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::equilibrium::best_on_line;
use crate::error::Result;
use crate::game::Game;
use crate::number::position_of_largest;
use crate::{interrupt, limits};

/// An edge in the graph, and again in the chain that is built from it.
const BYTES_PER_EDGE: f64 = 64.0;

/// An edge leads from a profile to each best response of each player who can do better there, among the actions that
/// she can reach. Clones share the graph.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Each edge carries its mover.
    edges: Arc<DiGraph<(), u32>>,
    /// The strongly connected components, each ascending and after all those that it leads to.
    components: Arc<[Vec<usize>]>,
    players: usize,
}

/// The profiles at which one player responds best: line after line, or under constraints profile after profile.
struct Responses {
    is_best: Vec<bool>,
    bests: Vec<u32>,
    starts: Vec<usize>,
    edges: usize,
}

impl Responses {
    fn new(game: &Game, player: usize) -> Result<Self> {
        let mut own =
            Self { is_best: vec![false; game.shape().profiles()], bests: Vec::new(), starts: vec![0], edges: 0 };
        if let Some(moves) = game.moves().filter(|moves| !moves.is_free(player)) {
            for profile in 0..game.shape().profiles() {
                interrupt::checkpoint()?;
                let (line, gains) = (game.shape().line(profile, player), game.gains(player));
                let reached =
                    moves.reach(player, game.shape().action(profile, player)).iter().map(|&to| line.profile(to));
                let best = reached.clone().map(|to| &gains[to]).max();
                own.is_best[profile] = Some(&gains[profile]) == best;
                own.bests.extend(
                    reached.filter(|&to| !own.is_best[profile] && Some(&gains[to]) == best).map(|to| to as u32),
                );
                own.starts.push(own.bests.len());
            }
            return Ok(Self { edges: own.bests.len(), ..own });
        }
        for line in game.shape().lines(player) {
            interrupt::checkpoint()?;
            let (best, before) = (best_on_line(game, player, line), own.bests.len());
            for profile in line.profiles().filter(|&profile| game.utilities(player)[profile] == *best) {
                own.is_best[profile] = true;
                own.bests.push(profile as u32);
            }
            let tied = own.bests.len() - before;
            own.edges += tied * (line.profiles().len() - tied);
            own.starts.push(own.bests.len());
        }
        Ok(own)
    }
}

impl Graph {
    /// The graph of `game`.
    pub fn new(game: &Game) -> Result<Self> {
        game.require_utilities()?;
        let (shape, players) = (game.shape(), 0..game.shape().players());
        let responses = players.map(|player| Responses::new(game, player)).collect::<Result<Vec<_>>>()?;
        let count = responses.iter().map(|own| own.edges).sum();
        limits::require_memory("the best-response graph", count as f64 * BYTES_PER_EDGE)?;
        let mut edges = DiGraph::with_capacity(shape.profiles(), count);
        (0..shape.profiles()).for_each(|_| _ = edges.add_node(()));
        // A node's edges are added together, so that they lie together, and from the last to the first,
        // since petgraph lists the newest first.
        for from in 0..shape.profiles() {
            interrupt::checkpoint()?;
            for (player, own) in responses.iter().enumerate().rev().filter(|(_, own)| !own.is_best[from]) {
                let is_free = game.moves().is_none_or(|moves| moves.is_free(player));
                let line = if is_free { shape.line_number(from, player) } else { from };
                for &to in own.bests[own.starts[line]..own.starts[line + 1]].iter().rev() {
                    edges.add_edge(NodeIndex::new(from), to.into(), player as u32);
                }
            }
        }
        let ascending = |nodes: Vec<NodeIndex>| {
            let mut profiles: Vec<usize> = nodes.into_iter().map(NodeIndex::index).collect();
            profiles.sort_unstable();
            profiles
        };
        let components = kosaraju_scc(&edges).into_iter().map(ascending).collect();
        Ok(Self { edges: Arc::new(edges), components, players: shape.players() })
    }

    /// The number of profiles.
    pub fn profiles(&self) -> usize {
        self.edges.node_count()
    }

    /// The number of edges.
    pub fn edges(&self) -> usize {
        self.edges.edge_count()
    }

    pub(super) fn players(&self) -> usize {
        self.players
    }

    /// The strongly connected components, each after all those that lead to it.
    pub(super) fn components_in_order_of_play(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.components.iter().rev()
    }

    /// The mover and the end of each edge from `profile`, in the order of players and actions.
    pub fn moves(&self, profile: usize) -> impl Iterator<Item = (usize, usize)> {
        self.edges.edges(NodeIndex::new(profile)).map(|edge| (*edge.weight() as usize, edge.target().index()))
    }

    /// The sets of profiles that reach each other and are never left, in the order of their first profiles.
    /// One of a single profile is a sink, which is a pure Nash equilibrium; in a larger one play cycles for ever.
    pub fn closed_classes(&self) -> Vec<Vec<usize>> {
        let is_closed = |class: &&Vec<usize>| {
            class.iter().flat_map(|&profile| self.moves(profile)).all(|(_, next)| class.binary_search(&next).is_ok())
        };
        let mut classes: Vec<_> = self.components.iter().filter(is_closed).cloned().collect();
        classes.sort_unstable();
        classes
    }

    /// A shortest cycle through the first profile that is on one, without its return to the start.
    pub fn cycle(&self) -> Option<Vec<usize>> {
        let first = self.components.iter().filter(|class| class.len() > 1).map(|class| class[0]).min()?;
        let (mut came_from, mut queue) = (HashMap::new(), VecDeque::from([first]));
        while !came_from.contains_key(&first) {
            let profile = queue.pop_front()?;
            for (_, next) in self.moves(profile) {
                if let Entry::Vacant(unseen) = came_from.entry(next) {
                    unseen.insert(profile);
                    queue.push_back(next);
                }
            }
        }
        let before = |profile: &usize| (*profile != first).then(|| came_from[profile]);
        let mut cycle: Vec<usize> = std::iter::successors(Some(came_from[&first]), before).collect();
        cycle.reverse();
        Some(cycle)
    }

    /// The profiles on a longest path; `None` if there is a cycle.
    pub fn longest_path(&self) -> Option<Vec<usize>> {
        let (mut lengths, mut next) = (vec![0; self.profiles()], vec![None; self.profiles()]);
        for component in self.components.iter() {
            let &[profile] = component.as_slice() else { return None };
            next[profile] = self.moves(profile).map(|(_, to)| to).max_by_key(|&to| lengths[to]);
            lengths[profile] = next[profile].map_or(0, |to| lengths[to] + 1);
        }
        let first = position_of_largest::<usize>(&lengths);
        Some(std::iter::successors(Some(first), |&profile| next[profile]).collect())
    }
}
