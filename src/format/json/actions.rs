//! A player's actions in JSON.

use super::document::Part;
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

    pub fn into_names(self) -> Vec<String> {
        self.names.unwrap_or_else(|| (1..=self.count).map(|action| action.to_string()).collect())
    }
}
