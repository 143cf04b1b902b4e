//! Max-cut games.

use super::bimatrix::Bimatrix;
use super::graphical::Graphical;
use super::playable::{Playable, Position};
use super::polymatrix::Edge;
use crate::error::{Error, Result};
use crate::game::moves::Moves;
use crate::number::Exact;

/// Each vertex of a graph picks one of two sides, and gains the weight of her edges that cross.
/// The weight of the cut is a potential, whatever the weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaxCut(pub(crate) Graphical);

impl MaxCut {
    /// The game on this graph. Parallel edges add up, and a loop is never cut.
    pub(crate) fn new(vertices: usize, edges: Vec<Edge>) -> Result<Self> {
        if vertices == 0 {
            return Err(Error::Input("the graph has no vertex".into()));
        }
        let crossing = Bimatrix::symmetric(vec![vec![Exact::ZERO, Exact::ONE], vec![Exact::ONE, Exact::ZERO]])?;
        Graphical::with_loops(vertices, edges, crossing).map(Self)
    }

    /// The number of vertices, who are the players.
    pub fn vertices(&self) -> usize {
        self.0.players()
    }
}

impl Playable for MaxCut {
    fn counts(&self) -> Vec<usize> {
        self.0.pairs.counts()
    }

    fn position(&self, sides: &[usize]) -> Box<dyn Position + '_> {
        self.0.pairs.position(sides)
    }

    fn potential_at(&self, sides: &[usize]) -> Option<Exact> {
        self.0.pairs.potential_at(sides)
    }

    fn welfare_at(&self, sides: &[usize]) -> Exact {
        self.0.pairs.welfare_at(sides)
    }

    fn moves(&self) -> Option<&Moves> {
        self.0.pairs.moves()
    }
}
