//! A player's actions in JSON.

use serde_json::{Value, json};

use super::document::{Object, Part};
use crate::error::Result;

/// One player's actions: how many, or their names.
pub(super) struct Actions {
    pub count: usize,
    pub names: Option<Vec<String>>,
}

impl Actions {
    pub fn read(part: Part<'_>) -> Result<Self> {
        if !part.is_list() {
            return Ok(Self { count: part.count()?, names: None });
        }
        let names: Vec<String> = part.list()?.into_iter().map(Part::name).collect::<Result<_>>()?;
        Ok(Self { count: names.len(), names: Some(names) })
    }

    /// The names under `actions` in an `object` whose players all have this `count`, if it gives any.
    pub fn shared_names(object: &Object<'_>, count: usize) -> Result<Option<Vec<String>>> {
        let Some(part) = object.get("actions")? else { return Ok(None) };
        match Self::read(part)? {
            actions if actions.count == count => Ok(actions.names),
            actions => Err(part.error(format!("there are {} actions, but the matrix has {count}", actions.count))),
        }
    }

    /// The names of all the `players`' actions, unless none has any.
    pub fn names_of_all(players: Vec<Self>) -> Option<Vec<Vec<String>>> {
        let has_names = players.iter().any(|player| player.names.is_some());
        has_names.then(|| players.into_iter().map(Self::into_names).collect())
    }

    pub fn to_json(count: usize, names: Option<&[String]>) -> Value {
        names.map_or(json!(count), |names| json!(names))
    }

    fn into_names(self) -> Vec<String> {
        self.names.unwrap_or_else(|| (1..=self.count).map(|action| action.to_string()).collect())
    }
}
