//! The compact form of a symmetric game.

use std::io::{self, Write};

use super::actions::Actions;
use super::document::Part;
use super::numbers::number;
use crate::error::Result;
use crate::game::{AnyGame, Counts, SymmetricGame};
use crate::number::Exact;

/// `{"players": 3, "actions": 2, "potential": [{"counts": [3, 0], "value": 1}, …]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["players", "actions", "potential"])?;
    let actions = Actions::read(object.require("actions")?)?;
    let counts = Counts::new(object.require("players")?.count()?, actions.count)?;
    let game = SymmetricGame::new(counts.clone(), on_counts(object.require("potential")?, &counts, "potential")?)?;
    Ok(AnyGame::Symmetric(match actions.names {
        Some(names) => game.with_names(names)?,
        None => game,
    }))
}

/// `[{"counts": [3, 0], "value": 1}, …]`, with each count vector once. Errors call it `name`.
pub(super) fn on_counts(list: Part<'_>, counts: &Counts, name: &str) -> Result<Vec<Exact>> {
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
        return Err(list.error(format!("the {name} has no value for the counts {:?}", counts.vector(state))));
    }
    Ok(values.into_iter().flatten().collect())
}

pub(super) fn write(game: &SymmetricGame, out: &mut dyn Write) -> io::Result<()> {
    let (counts, actions) = (game.counts(), Actions::to_json(game.counts().actions(), game.names()));
    write!(out, "\"symmetric\": {{\"players\": {}, \"actions\": {actions}, \"potential\": ", counts.players())?;
    write_on_counts(counts, game.potential().values(), out)?;
    write!(out, "}}")
}

pub(super) fn write_on_counts(counts: &Counts, values: &[Exact], out: &mut dyn Write) -> io::Result<()> {
    for (state, value) in values.iter().enumerate() {
        write!(out, "{}\n {{\"counts\": {:?}, \"value\": ", if state == 0 { "[" } else { "," }, counts.vector(state))?;
        number(value, out)?;
        write!(out, "}}")?;
    }
    write!(out, "]")
}
