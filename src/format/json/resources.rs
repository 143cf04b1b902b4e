//! Named resources, and strategies that are sets of them.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Object, Part};
use crate::error::Result;

/// The numbers of the resources, by their names.
pub(super) struct Resources(HashMap<String, usize>);

impl Resources {
    /// Each member under `resources` in the `game`, as `read` from its name and its value.
    pub fn read<R>(game: &Object<'_>, read: impl Fn(String, Part<'_>) -> Result<R>) -> Result<(Vec<R>, Self)> {
        let (mut resources, mut numbers) = (Vec::new(), HashMap::new());
        for (name, part) in game.require("resources")?.object()?.members {
            if numbers.insert(name.clone(), resources.len()).is_some() {
                return Err(part.error(format!("the resource `{name}` is given twice")));
            }
            resources.push(read(name, part)?);
        }
        Ok((resources, Self(numbers)))
    }

    pub fn strategies(&self, player: &Object<'_>) -> Result<Vec<Vec<usize>>> {
        let resource = |part: Part<'_>| {
            let name = part.name()?;
            self.0.get(&name).copied().ok_or_else(|| part.error(format!("there is no resource `{name}`")))
        };
        let strategy = |part: Part<'_>| part.list()?.into_iter().map(resource).collect();
        player.require("strategies")?.list()?.into_iter().map(strategy).collect()
    }
}

pub(super) fn strategies_json(strategies: &[Vec<usize>], name: impl Fn(usize) -> Value) -> Value {
    strategies.iter().map(|strategy| strategy.iter().copied().map(&name).collect::<Value>()).collect()
}
