//! Graphical games: one symmetric game, played on every edge of a graph.

use super::bimatrix::Bimatrix;
use super::playable::require_compact_players;
use super::polymatrix::{Edge, Polymatrix};
use crate::error::Result;
use crate::game::names::Names;
use crate::number::Exact;

/// U_i = Σ_j w_ij M(a_i, a_j) over the neighbours j. If M(x, y) = S(x, y) + h(y) with S symmetric, as always with two
/// actions, then Φ = Σ_edges w·S is a potential. It takes h(1) = 0, so that S is M if that is symmetric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graphical {
    players: usize,
    pub(crate) pairs: Polymatrix,
}

impl Graphical {
    /// The game of the square `matrix` M on these `edges` between so many `players`. Parallel edges add up.
    pub fn new(players: usize, edges: Vec<Edge>, matrix: Vec<Vec<Exact>>) -> Result<Self> {
        let game = Self::with_loops(players, edges, Bimatrix::symmetric(matrix)?)?;
        Ok(Self { players, pairs: game.pairs.without_loops()? })
    }

    pub(super) fn with_loops(players: usize, edges: Vec<Edge>, game: Bimatrix) -> Result<Self> {
        require_compact_players(players)?;
        Ok(Self { players, pairs: Polymatrix::on_edges(vec![game.size()[0]; players], edges, vec![game])? })
    }

    /// The same game with a name for each action.
    pub fn with_names(mut self, names: Vec<String>) -> Result<Self> {
        self.pairs.names = Names::shared(self.game().size()[0], names)?;
        Ok(self)
    }

    /// N, the number of players.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The edges, as they were given.
    pub fn edges(&self) -> &[Edge] {
        self.pairs.edges()
    }

    /// The game on an edge of weight 1, whose first table is M.
    pub fn game(&self) -> &Bimatrix {
        &self.pairs.games()[0]
    }
}
