//! The compact form of a polymatrix game.

use std::io::{self, Write};

use serde_json::Value;

use super::actions::Actions;
use super::document::Part;
use super::graphical::vertex;
use super::numbers::nested;
use super::tensor::Tensor;
use crate::error::Result;
use crate::game::{AnyGame, Bimatrix, Playable, Polymatrix};

/// `{"actions": [2, 3], "edges": [{"players": [1, 2], "utilities": [TABLE, TABLE]}, …]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["actions", "edges"])?;
    let actions: Vec<Actions> =
        object.require("actions")?.list()?.into_iter().map(Actions::read).collect::<Result<_>>()?;
    let counts: Vec<usize> = actions.iter().map(|player| player.count).collect();
    let edges = object.require("edges")?.list()?.into_iter().map(|part| edge(part, &counts)).collect::<Result<_>>()?;
    let game = Polymatrix::new(counts, edges).and_then(|game| match Actions::names_of_all(actions) {
        Some(names) => game.with_names(names),
        None => Ok(game),
    });
    game.map(AnyGame::from).map_err(|error| part.blame(error))
}

fn edge(part: Part<'_>, counts: &[usize]) -> Result<([usize; 2], Bimatrix)> {
    let object = part.object()?.only(&["players", "utilities"])?;
    let two = |key: &str, what: &str| {
        let list = object.require(key)?;
        <[Part<'_>; 2]>::try_from(list.list()?).map_err(|_| list.error(format!("an edge has two {what}")))
    };
    let player = |part: Part<'_>| match vertex(part)? {
        player if player < counts.len() => Ok(player),
        player => Err(part.error(format!("there is no player {} among the {}", player + 1, counts.len()))),
    };
    let [one, other] = two("players", "players")?.map(player);
    let ends = [one?, other?];
    let size = ends.map(|end| counts[end]);
    let table =
        |part: Part<'_>| Tensor::read(part, "the table")?.of_size(&size, "the table").map_err(|e| part.blame(e));
    let [first, second] = two("utilities", "tables, each with a row for every action of its first player")?.map(table);
    Ok((ends, Bimatrix::new(size, [first?, second?])?))
}

pub(super) fn write(game: &Polymatrix, out: &mut dyn Write) -> io::Result<()> {
    let of = |(player, count)| Actions::to_json(count, game.names.of(player));
    let actions: Value = game.counts().into_iter().enumerate().map(of).collect();
    write!(out, "\"polymatrix\": {{\"actions\": {actions}, \"edges\": [")?;
    for (index, (edge, pair)) in game.played().enumerate() {
        let (comma, players) = (if index == 0 { "" } else { "," }, edge.ends.map(|end| end + 1));
        write!(out, "{comma}\n {{\"players\": {players:?}, \"utilities\": ")?;
        let utilities: Vec<_> = pair.utilities().iter().flatten().map(|utility| utility * &edge.weight).collect();
        nested(&[2, pair.size()[0], pair.size()[1]], &utilities, out)?;
        write!(out, "}}")?;
    }
    write!(out, "]}}")
}
