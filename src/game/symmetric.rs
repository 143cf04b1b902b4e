//! Games in which only the number of players on each action matters.

use super::{Counts, Game, Potential, Shape};
use crate::error::{Error, Result};
use crate::number::Exact;

/// A potential game whose Φ depends only on how many players take each action.
#[derive(Clone, Debug)]
pub struct SymmetricGame {
    counts: Counts,
    potential: Potential,
    names: Option<Vec<String>>,
    pub(crate) notes: Vec<String>,
}

impl SymmetricGame {
    /// The game with one value of the `potential` for each count vector, in their order.
    pub fn new(counts: Counts, potential: Vec<Exact>) -> Result<Self> {
        if potential.len() != counts.states() {
            let (entries, states) = (potential.len(), counts.states());
            return Err(Error::Input(format!("the potential has {entries} entries for {states} count vectors")));
        }
        Ok(Self { counts, potential: Potential::new(potential.into(), Exact::ZERO), names: None, notes: Vec::new() })
    }

    /// The same game with a name for each action.
    pub fn with_names(mut self, names: Vec<String>) -> Result<Self> {
        let distinct = names.iter().collect::<std::collections::HashSet<_>>().len();
        if distinct != names.len() || distinct != self.counts.actions() {
            return Err(Error::Input(format!("the game needs {} distinct action names", self.counts.actions())));
        }
        self.names = Some(names);
        Ok(self)
    }

    /// `game` on count vectors, if it has an exact potential that no exchange of players changes.
    pub fn detect(game: &Game) -> Option<Self> {
        let (shape, actions) = (game.shape(), game.shape().counts()[0]);
        if shape.counts().iter().any(|&count| count != actions) {
            return None;
        }
        let potential = game.potential().ok().filter(|potential| potential.defect().is_zero())?;
        // Exchanging the first two players refutes most games at once, before any vector is listed.
        let swapped = |profile| {
            let mut actions = shape.actions(profile);
            actions.swap(0, 1.min(shape.players() - 1));
            shape.profile(&actions)
        };
        if (0..shape.profiles()).any(|profile| potential.values()[profile] != potential.values()[swapped(profile)]) {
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
        self.names.as_deref()
    }

    /// The name of an action; unnamed actions count from 1.
    pub fn action_name(&self, action: usize) -> String {
        self.names.as_ref().map_or_else(|| (action + 1).to_string(), |names| names[action].clone())
    }

    /// The game as one table, in which every player's utility is Φ; refused if that is too large.
    pub fn tabulate(&self) -> Result<Game> {
        let shape = Shape::new(vec![self.counts.actions(); self.counts.players()])?;
        let values = self.counts.states_of_profiles(&shape).map(|state| self.potential.values()[state].clone());
        let game = Game::from_potential(shape.clone(), values.collect())?.with_notes(self.notes.clone());
        match &self.names {
            Some(names) => game.with_names(vec![names.clone(); shape.players()]),
            None => Ok(game),
        }
    }
}
