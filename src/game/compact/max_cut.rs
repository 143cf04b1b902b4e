//! Max-cut games.

use super::{Playable, Position, require_compact_players, tabulate};
use crate::error::{Error, Result};
use crate::game::{Game, Sense};
use crate::number::Exact;

/// An undirected edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    /// Its vertices, numbered from 0.
    pub ends: [usize; 2],
    /// Its weight, of either sign.
    pub weight: Exact,
}

/// Each vertex of a graph picks one of two sides, and gains the weight of her edges that cross.
/// The weight of the cut is a potential, whatever the weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaxCut {
    vertices: usize,
    edges: Vec<Edge>,
    pub(crate) notes: Vec<String>,
}

impl MaxCut {
    /// The game on this graph. Parallel edges add up, and a loop is never cut.
    pub(crate) fn new(vertices: usize, edges: Vec<Edge>) -> Result<Self> {
        if vertices == 0 {
            return Err(Error::Input("the graph has no vertex".into()));
        }
        require_compact_players(vertices)?;
        if let Some(index) = edges.iter().position(|edge| edge.ends.iter().any(|&end| end >= vertices)) {
            return Err(Error::Input(format!("edge {} has an end outside the {vertices} vertices", index + 1)));
        }
        Ok(Self { vertices, edges, notes: Vec::new() })
    }

    /// The number of vertices, who are the players.
    pub fn vertices(&self) -> usize {
        self.vertices
    }

    /// The edges, as they were given.
    pub(crate) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The same game as tables of utilities.
    pub fn tabulate(&self) -> Result<Game> {
        Ok(tabulate(self, Sense::Utilities)?.with_notes(self.notes.clone()))
    }
}

impl Playable for MaxCut {
    fn counts(&self) -> Vec<usize> {
        vec![2; self.vertices]
    }

    fn position(&self, sides: &[usize]) -> Box<dyn Position + '_> {
        let mut neighbours = vec![Vec::new(); self.vertices];
        let mut utilities = vec![[Exact::ZERO, Exact::ZERO]; self.vertices];
        for Edge { ends: [a, b], weight } in self.edges.iter().filter(|edge| edge.ends[0] != edge.ends[1]) {
            for (vertex, neighbour) in [(*a, *b), (*b, *a)] {
                neighbours[vertex].push((neighbour, weight));
                utilities[vertex][1 - sides[neighbour]] += weight;
            }
        }
        Box::new(Cut { sides: sides.to_vec(), neighbours, utilities })
    }

    fn potential_at(&self, sides: &[usize]) -> Option<Exact> {
        let crossing = self.edges.iter().filter(|edge| sides[edge.ends[0]] != sides[edge.ends[1]]);
        Some(crossing.fold(Exact::ZERO, |cut, edge| cut + &edge.weight))
    }
}

struct Cut<'a> {
    sides: Vec<usize>,
    neighbours: Vec<Vec<(usize, &'a Exact)>>,
    /// What each vertex would have on either side.
    utilities: Vec<[Exact; 2]>,
}

impl Position for Cut<'_> {
    fn utility(&self, vertex: usize, side: usize) -> Exact {
        self.utilities[vertex][side].clone()
    }

    fn switch(&mut self, vertex: usize, side: usize) {
        let left = std::mem::replace(&mut self.sides[vertex], side);
        for &(neighbour, weight) in &self.neighbours[vertex] {
            self.utilities[neighbour][1 - left] -= weight;
            self.utilities[neighbour][1 - side] += weight;
        }
    }
}
