//! The names of actions.

use std::collections::HashSet;
use std::sync::Arc;

use super::Shape;
use crate::error::{Error, Result};

/// The actions' own names, if they have any: a list for each player, or one for all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Names(Option<Arc<[Vec<String>]>>);

impl Names {
    /// A list for each of the players with these action `counts`.
    pub fn new(counts: &[usize], names: Vec<Vec<String>>) -> Result<Self> {
        let given: Vec<usize> = names.iter().map(Vec::len).collect();
        if given != counts {
            return Err(Error::Input(format!("the players have {given:?} action names, but {counts:?} actions")));
        }
        for (player, names) in names.iter().enumerate() {
            let mut seen = HashSet::new();
            if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
                return Err(Error::Input(format!("player {} has two actions named `{name}`", player + 1)));
            }
        }
        Ok(Self(Some(names.into())))
    }

    /// One list for all players, who have so many `actions`.
    pub fn shared(actions: usize, names: Vec<String>) -> Result<Self> {
        let wrong = |_| Error::Input(format!("the game needs {actions} distinct action names"));
        Self::new(&[actions], vec![names]).map_err(wrong)
    }

    pub fn of(&self, player: usize) -> Option<&[String]> {
        self.0.as_ref().map(|lists| &lists[player % lists.len()][..])
    }

    pub fn of_profile(&self, shape: &Shape, profile: usize) -> Vec<String> {
        (0..shape.players()).map(|player| self.name(player, shape.action(profile, player))).collect()
    }

    /// Unnamed actions count from 1.
    pub fn name(&self, player: usize, action: usize) -> String {
        self.of(player).map_or_else(|| (action + 1).to_string(), |names| names[action].clone())
    }
}
