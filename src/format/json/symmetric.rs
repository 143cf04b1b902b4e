//! Reading the compact form of a symmetric game.

use super::actions::Actions;
use super::document::Part;
use crate::error::Result;
use crate::game::{AnyGame, Counts, SymmetricGame};

/// `{"players": 3, "actions": 2, "potential": [{"counts": [3, 0], "value": 1}, …]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["players", "actions", "potential"])?;
    let actions = Actions::read(object.require("actions")?)?;
    let counts = Counts::new(object.require("players")?.count()?, actions.count)?;
    let list = object.require("potential")?;
    let mut values = vec![None; counts.states()];
    for entry in list.list()? {
        let members = entry.object()?.only(&["counts", "value"])?;
        let vector: Vec<usize> =
            members.require("counts")?.list()?.into_iter().map(Part::count).collect::<Result<_>>()?;
        let state = counts.find(&vector).map_err(|error| entry.blame(error))?;
        if values[state].replace(members.require("value")?.exact()?).is_some() {
            return Err(entry.error(format!("the counts {vector:?} are given twice")));
        }
    }
    if let Some(state) = values.iter().position(Option::is_none) {
        return Err(list.error(format!("the potential has no value for the counts {:?}", counts.vector(state))));
    }
    let game = SymmetricGame::new(counts, values.into_iter().flatten().collect())?;
    Ok(AnyGame::Symmetric(match actions.names {
        Some(names) => game.with_names(names)?,
        None => game,
    }))
}
