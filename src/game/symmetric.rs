//! Games in which only the number of players on each action matters.

use super::extras::Extras;
use super::names::Names;
use super::{Counts, Game, Potential, Sense, Shape, Table};
use crate::error::{Error, Result};
use crate::number::Exact;

/// A potential game whose Φ depends only on how many players take each action.
#[derive(Clone, Debug)]
pub struct SymmetricGame {
    counts: Counts,
    potential: Potential,
    names: Names,
    /// It never has moves.
    pub(crate) extras: Extras,
}

impl SymmetricGame {
    /// The game with one value of the `potential` for each count vector, in their order.
    pub fn new(counts: Counts, potential: Vec<Exact>) -> Result<Self> {
        if potential.len() != counts.states() {
            let (entries, states) = (potential.len(), counts.states());
            return Err(Error::Input(format!("the potential has {entries} entries for {states} count vectors")));
        }
        let (names, extras) = Default::default();
        Ok(Self { counts, potential: Potential::new(potential.into(), Exact::ZERO), names, extras })
    }

    /// The same game with a name for each action.
    pub fn with_names(self, names: Vec<String>) -> Result<Self> {
        Ok(Self { names: Names::shared(self.counts.actions(), names)?, ..self })
    }

    /// `game` on count vectors, if its moves are free and it has an exact potential that no exchange of players changes.
    pub fn detect(game: &Game) -> Option<Self> {
        let (shape, actions) = (game.shape(), game.shape().counts()[0]);
        if game.moves().is_some() || shape.counts().iter().any(|&count| count != actions) {
            return None;
        }
        let potential = game.potential().ok().filter(|potential| potential.defect().is_zero())?;
        // The profiles with two players off the first action refute most games before any vector is listed.
        let at = |players: [usize; 2]| &potential.values()[shape.stride(players[0]) + shape.stride(players[1])];
        let mut pairs = (0..shape.players()).flat_map(|high| (0..high).map(move |low| [low, high]));
        if actions > 1 && pairs.any(|pair| at(pair) != at([0, 1])) {
            return None;
        }
        let counts = Counts::new(shape.players(), actions).ok()?;
        let mut values: Vec<Exact> = Vec::new();
        for (state, value) in counts.states_of_profiles(shape).zip(potential.values().iter()) {
            match values.get(state) {
                None => values.push(value.clone()),
                Some(seen) if seen != value => return None,
                Some(_) => {}
            }
        }
        Self::new(counts, values).ok()
    }

    /// The count vectors and their numbering.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// Φ on the count vectors.
    pub fn potential(&self) -> &Potential {
        &self.potential
    }

    /// The actions' own names, if they have any.
    pub fn names(&self) -> Option<&[String]> {
        self.names.of(0)
    }

    /// The name of an action; unnamed actions count from 1.
    pub fn action_name(&self, action: usize) -> String {
        self.names.name(0, action)
    }

    /// Φ after a player who takes `own` at the count `vector` has moved to `action`.
    pub fn payoff(&self, vector: &[usize], own: usize, action: usize) -> Exact {
        let mut after = vector.to_vec();
        after[own] -= 1;
        after[action] += 1;
        self.potential.values()[self.counts.state(&after)].clone()
    }

    /// What was passed over, mended or assumed while the game was read.
    pub fn notes(&self) -> &[String] {
        &self.extras.notes
    }

    /// The welfare of each count vector: the one that was given, or else NΦ, the sum of the utilities.
    pub fn welfare(&self) -> Table {
        self.extras.welfare.clone().unwrap_or_else(|| (0..self.counts.states()).map(|at| self.welfare_of(at)).collect())
    }

    pub(super) fn welfare_of(&self, state: usize) -> Exact {
        let given = self.extras.welfare.as_ref().map(|table| table[state].clone());
        given.unwrap_or_else(|| &self.potential.values()[state] * Exact::from(self.counts.players()))
    }

    /// The game as one table, in which every player's utility is Φ; refused if that is too large.
    pub fn tabulate(&self) -> Result<Game> {
        let shape = Shape::new(vec![self.counts.actions(); self.counts.players()])?;
        let welfare = self.extras.welfare.as_ref().map(|table| self.counts.spread(&shape, table));
        let utilities = vec![self.counts.spread(&shape, self.potential.values()); shape.players()];
        let mut game = Game::new(shape, utilities, Sense::Utilities);
        (game.names, game.extras) = (self.names.clone(), Extras { welfare, ..self.extras.clone() });
        Ok(game)
    }
}
