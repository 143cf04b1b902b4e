//! Population games: N agents meet each other in one symmetric game of two players.

use std::sync::{Arc, OnceLock};

use super::compact::{Bimatrix, Edge, Graphical, Playable, Position, crowd, require_compact_players};
use super::extras::Extras;
use super::names::Names;
use super::{Counts, Game, Moves, Shape, SymmetricGame, Table};
use crate::error::{Error, Result};
use crate::number::Exact;

/// An agent's payoff is the mean of M(her action, the other's) over the N − 1 others. Its states are count vectors.
/// Clones share what has been computed.
#[derive(Clone, Debug)]
pub struct PopulationGame {
    size: usize,
    game: Arc<Bimatrix>,
    names: Names,
    counts: Arc<OnceLock<Result<Counts>>>,
    potential_game: Arc<OnceLock<Result<SymmetricGame>>>,
    pub(crate) extras: Extras,
}

impl PopulationGame {
    /// The game of `size` agents, in which one gets `matrix[j][k]` from the action j against k.
    pub fn new(size: usize, matrix: Vec<Vec<Exact>>) -> Result<Self> {
        if size < 2 {
            return Err(Error::Input(format!("a population needs at least two agents, not {size}")));
        }
        require_compact_players(size)?;
        let (names, counts, potential_game, extras) = Default::default();
        Ok(Self { size, game: Arc::new(Bimatrix::symmetric(matrix)?), names, counts, potential_game, extras })
    }

    /// The same game with a name for each action.
    pub fn with_names(self, names: Vec<String>) -> Result<Self> {
        Ok(Self { names: Names::shared(self.actions(), names)?, potential_game: Arc::default(), ..self })
    }

    /// The same game with each action under the number `places[action]`, and then with these `names`.
    pub(crate) fn renumbered(&self, places: &[usize], names: Option<&[String]>) -> Result<Self> {
        let mut sources: Vec<usize> = (0..places.len()).collect();
        sources.sort_by_key(|&action| places[action]);
        let row = |&own: &usize| sources.iter().map(|&other| self.entry(own, other).clone()).collect();
        let mut game = Self::new(self.size, sources.iter().map(row).collect())?;
        game.extras.moves = self.moves().map(|moves| moves.renumbered(&[places.to_vec()])).transpose()?;
        names.map_or(Ok(game.clone()), |names| game.with_names(names.to_vec()))
    }

    /// N, the number of agents.
    pub fn size(&self) -> usize {
        self.size
    }

    /// A, the number of actions.
    pub fn actions(&self) -> usize {
        self.game.size()[0]
    }

    /// M, row after row.
    pub fn matrix(&self) -> &[Exact] {
        &self.game.utilities()[0]
    }

    /// M(own, other).
    pub fn entry(&self, own: usize, other: usize) -> &Exact {
        self.game.utility(0, own, other)
    }

    /// The actions' own names, if they have any.
    pub fn names(&self) -> Option<&[String]> {
        self.names.of(0)
    }

    /// The name of an action; unnamed actions count from 1.
    pub fn action_name(&self, action: usize) -> String {
        self.names.name(0, action)
    }

    /// The moves that all agents share, if they are constrained. Ask them about player 0.
    pub fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }

    /// What was passed over, mended or assumed while the game was read.
    pub fn notes(&self) -> &[String] {
        &self.extras.notes
    }

    /// The count vectors and their numbering; refused if there are too many.
    pub fn counts(&self) -> Result<&Counts> {
        self.counts.get_or_init(|| Counts::new(self.size, self.actions())).as_ref().map_err(Error::clone)
    }

    /// (Σ_l M(action, l)·v_l − M(action, own))/(N − 1): what `action` would give an agent who plays `own` at the count
    /// `vector` v. With `own` for `action` it is the payoff f of that action.
    pub fn payoff(&self, vector: &[usize], own: usize, action: usize) -> Exact {
        let met = vector.iter().enumerate().filter(|&(_, &count)| count > 0);
        let total =
            met.fold(Exact::ZERO, |total, (other, &count)| total + self.entry(action, other) * Exact::from(count));
        (total - self.entry(action, own)) / Exact::from(self.size - 1)
    }

    /// That for each action.
    pub fn payoffs(&self, vector: &[usize], own: usize) -> Vec<Exact> {
        (0..self.actions()).map(|action| self.payoff(vector, own, action)).collect()
    }

    /// The range of an agent's payoffs, which is that of M.
    pub fn payoff_range(&self) -> Exact {
        let range = || Some(self.matrix().iter().max()? - self.matrix().iter().min()?);
        range().unwrap_or_default()
    }

    /// Whether M(x, y) = S(x, y) + h(y) with S symmetric, as always with two actions.
    pub fn has_potential(&self) -> bool {
        self.game.potential().is_some()
    }

    /// Φ at a count `vector`: the sum of S over the pairs of agents, divided by N − 1. S is M if that is symmetric.
    pub fn potential_of(&self, vector: &[usize]) -> Option<Exact> {
        Some(self.over_meetings(self.game.potential()?, vector) / Exact::from(2))
    }

    /// The game in which every agent's utility is Φ. Its gains are this game's, but not its payoffs, moves or welfare.
    pub fn potential_game(&self) -> Result<&SymmetricGame> {
        let build = || {
            if !self.has_potential() {
                let cause = "the game has no potential: M(x, y) is no symmetric matrix plus a function of y";
                return Err(Error::Undefined(cause.into()));
            }
            let counts = self.counts()?;
            let values = (0..counts.states()).filter_map(|state| self.potential_of(counts.vector(state)));
            let game = SymmetricGame::new(counts.clone(), values.collect())?;
            match self.names() {
                Some(names) => game.with_names(names.to_vec()),
                None => Ok(game),
            }
        };
        self.potential_game.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// The welfare of each count vector: the one that was given, or else the sum of all payoffs.
    pub fn welfare(&self) -> Result<Table> {
        let counts = self.counts()?;
        let total = |state| self.over_meetings(self.matrix(), counts.vector(state));
        Ok(self.extras.welfare.clone().unwrap_or_else(|| (0..counts.states()).map(total).collect()))
    }

    /// The sum of a `matrix` over the ordered pairs of different agents, divided by N − 1.
    fn over_meetings(&self, matrix: &[Exact], vector: &[usize]) -> Exact {
        let played = || (0..vector.len()).filter(|&action| vector[action] > 0);
        let meetings = played().flat_map(|own| played().map(move |other| (own, other)));
        let total = meetings.fold(Exact::ZERO, |total, (own, other)| {
            let pairs = vector[own] * (vector[other] - usize::from(own == other));
            total + &matrix[own * vector.len() + other] * Exact::from(pairs)
        });
        total / Exact::from(self.size - 1)
    }

    /// The game on profiles, which is graphical on the complete graph; refused if there are too many.
    pub fn tabulate(&self) -> Result<Game> {
        let shape = Shape::new(vec![self.actions(); self.size]).map_err(|error| error.at("tabulating"))?;
        let weight = Exact::ONE / Exact::from(self.size - 1);
        let pairs = (0..self.size).flat_map(|high| (0..high).map(move |low| [low, high]));
        let edges = pairs.map(|ends| Edge { ends, weight: weight.clone() }).collect();
        let rows = self.matrix().chunks(self.actions()).map(<[Exact]>::to_vec).collect();
        let mut game = Graphical::new(self.size, edges, rows)?;
        let spread = |table: &Table| self.counts().map(|counts| counts.spread(&shape, table));
        let welfare = self.extras.welfare.as_ref().map(spread).transpose()?;
        (game.pairs.names, game.pairs.extras) = (self.names.clone(), Extras { welfare, ..self.extras.clone() });
        game.tabulate()
    }

    fn vector_of(&self, actions: &[usize]) -> Vec<usize> {
        let mut vector = vec![0; self.actions()];
        actions.iter().for_each(|&action| vector[action] += 1);
        vector
    }
}

impl Playable for PopulationGame {
    fn counts(&self) -> Vec<usize> {
        vec![self.actions(); self.size]
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        crowd(actions, self.vector_of(actions), |vector, own, action| self.payoff(vector, own, action))
    }

    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        self.potential_of(&self.vector_of(actions))
    }

    fn welfare_at(&self, actions: &[usize]) -> Exact {
        let vector = self.vector_of(actions);
        let given = self.extras.welfare.as_ref().and_then(|table| Some(&table[self.counts().ok()?.state(&vector)]));
        given.cloned().unwrap_or_else(|| self.over_meetings(self.matrix(), &vector))
    }

    fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }

    fn name(&self, _player: usize, action: usize) -> String {
        self.action_name(action)
    }
}
