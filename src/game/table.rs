//! A game as one table of utilities for each player.

use std::sync::{Arc, OnceLock};

use super::payoffs::{Payoffs, Table};
use super::potential::mend_single_rounding;
use super::{ImprovementCycle, Potential, Shape};
use crate::error::{Error, Result};
use crate::number::{Exact, Precision};

/// Whether the payoffs were written as gains or as losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Players maximise their payoffs.
    Utilities,
    /// Players minimise their payoffs. A game stores them negated, as utilities.
    Costs,
}

/// A finite game in strategic form, with exact payoffs. Clones share their tables.
#[derive(Clone, Debug)]
pub struct Game {
    payoffs: Payoffs,
    sense: Sense,
    pub(super) notes: Vec<String>,
    potential: Arc<OnceLock<std::result::Result<Potential, ImprovementCycle>>>,
}

fn require_size(shape: &Shape, table: &[Exact], name: &str) -> Result<()> {
    if table.len() == shape.profiles() {
        return Ok(());
    }
    Err(Error::Input(format!("{name} has {} entries, but the game has {} profiles", table.len(), shape.profiles())))
}

impl Game {
    fn new(shape: Shape, utilities: Vec<Table>, sense: Sense) -> Self {
        Self { payoffs: Payoffs { shape, names: None, utilities }, sense, notes: Vec::new(), potential: Arc::default() }
    }

    /// The game in which every player's utility is `potential`.
    pub fn from_potential(shape: Shape, potential: Vec<Exact>) -> Result<Self> {
        require_size(&shape, &potential, "the potential")?;
        let utilities = vec![Table::from(potential); shape.players()];
        Ok(Self::new(shape, utilities, Sense::Utilities))
    }

    /// The game with one table of payoffs for each player.
    pub fn from_payoffs(shape: Shape, sense: Sense, payoffs: Vec<Vec<Exact>>) -> Result<Self> {
        if payoffs.len() != shape.players() {
            return Err(Error::Input(format!(
                "there are {} tables of payoffs for {} players",
                payoffs.len(),
                shape.players()
            )));
        }
        let mut utilities: Vec<Table> = Vec::new();
        for (player, table) in payoffs.into_iter().enumerate() {
            require_size(&shape, &table, &format!("the table of player {}", player + 1))?;
            let table: Table = match sense {
                Sense::Utilities => table.into(),
                Sense::Costs => table.into_iter().map(|cost| -cost).collect(),
            };
            utilities.push(utilities.first().filter(|first| **first == table).cloned().unwrap_or(table));
        }
        Ok(Self::new(shape, utilities, sense))
    }

    /// The same game with `potential`, a potential of its utilities, in place of a recovered one.
    pub fn with_potential(mut self, potential: Vec<Exact>) -> Result<Self> {
        require_size(&self.payoffs.shape, &potential, "the potential")?;
        let verified = Potential::verify(&self.payoffs, potential.into())?;
        self.potential = Arc::new(OnceLock::from(Ok(verified)));
        Ok(self)
    }

    /// For payoffs that were held in single precision: the potential game that they were rounded from, if any.
    pub(crate) fn without_single_rounding(self) -> Self {
        match self.potential().err().and_then(|_| mend_single_rounding(&self.payoffs)) {
            Some((utilities, miss)) => {
                let miss = Precision::Double.real(&miss);
                let note =
                    format!("the payoffs, in single precision, were moved by up to {miss:.2} onto a potential game");
                let payoffs = Payoffs { utilities, ..self.payoffs };
                Self { payoffs, potential: Arc::default(), ..self }.with_notes(vec![note])
            }
            None => self,
        }
    }

    pub(crate) fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// What was passed over, mended or assumed while the game was read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The same game with a list of action names for each player.
    pub fn with_names(mut self, names: Vec<Vec<String>>) -> Result<Self> {
        let counts: Vec<usize> = names.iter().map(Vec::len).collect();
        if counts != self.payoffs.shape.counts() {
            return Err(Error::Input(format!(
                "the players have {counts:?} action names, but {:?} actions",
                self.payoffs.shape.counts()
            )));
        }
        for (player, names) in names.iter().enumerate() {
            let mut seen = std::collections::HashSet::new();
            if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
                return Err(Error::Input(format!("player {} has two actions named `{name}`", player + 1)));
            }
        }
        self.payoffs.names = Some(names.into());
        Ok(self)
    }

    /// The action counts and the numbering of profiles.
    pub fn shape(&self) -> &Shape {
        &self.payoffs.shape
    }

    /// The utilities of `player`; costs are negated.
    pub fn utilities(&self, player: usize) -> &Table {
        &self.payoffs.utilities[player]
    }

    /// Whether all players have one and the same utility.
    pub fn has_common_utility(&self) -> bool {
        self.payoffs.has_common_utility()
    }

    /// How the payoffs were written.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// The largest range of one player's payoffs.
    pub fn payoff_range(&self) -> Exact {
        if self.has_common_utility()
            && let Some(potential) = self.potential().ok().filter(|potential| potential.defect().is_zero())
        {
            return potential.max() - potential.min();
        }
        self.payoffs.range()
    }

    /// The potential, or a cycle of four profiles that rules one out.
    pub fn potential(&self) -> std::result::Result<&Potential, &ImprovementCycle> {
        self.potential.get_or_init(|| Potential::recover(&self.payoffs)).as_ref()
    }

    /// Whether the actions have names of their own.
    pub(crate) fn has_names(&self) -> bool {
        self.payoffs.names.is_some()
    }

    /// The name of an action; unnamed actions count from 1.
    pub fn action_name(&self, player: usize, action: usize) -> String {
        self.payoffs.action_name(player, action)
    }

    /// The names of the actions in `profile`.
    pub fn profile_names(&self, profile: usize) -> Vec<String> {
        self.payoffs.profile_names(profile)
    }
}
