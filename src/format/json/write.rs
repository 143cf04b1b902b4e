//! Writing a game as JSON that reads back as the same game.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::numbers::{nested, number};
use crate::error::Result;
use crate::game::{AnyGame, Game, Sense, SymmetricGame};
use crate::limits;
use crate::number::Exact;

pub(crate) fn game(game: &AnyGame, out: &mut dyn Write) -> Result<()> {
    match game {
        AnyGame::Symmetric(game) => Ok(symmetric(game, out)?),
        AnyGame::Congestion(game) => Ok(super::congestion::write(game, out)?),
        AnyGame::MaxCut(game) => Ok(super::max_cut::write(game, out)?),
        AnyGame::Table(game) => Ok(tables(game, out)?),
    }
}

fn tables(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let counts = game.shape().counts();
    let names = |player| (0..counts[player]).map(|action| game.action_name(player, action)).collect::<Value>();
    let actions = if game.has_names() { (0..counts.len()).map(names).collect() } else { json!(counts) };
    write!(out, "{{\"actions\": {actions}")?;
    let potential = game.potential().ok().map(|potential| potential.values());
    if let Some(values) = potential {
        write!(out, ",\n \"potential\": ")?;
        table(game, values, out)?;
    }
    let potential_is_all = game.has_common_utility() && potential == Some(game.utilities(0));
    if !potential_is_all || game.sense() == Sense::Costs {
        payoffs(game, out)?;
    }
    writeln!(out, "}}")
}

fn payoffs(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let costs = game.sense() == Sense::Costs;
    write!(out, ",\n \"{}\": [", if costs { "costs" } else { "utilities" })?;
    for player in 0..game.shape().players() {
        write!(out, "{}\n  ", if player == 0 { "" } else { "," })?;
        let values: Vec<Exact> = game.utilities(player).iter().map(|u| if costs { -u } else { u.clone() }).collect();
        table(game, &values, out)?;
    }
    write!(out, "]")
}

/// With more players than lists may be nested, it is one flat list.
fn table(game: &Game, values: &[Exact], out: &mut dyn Write) -> io::Result<()> {
    let flat = [values.len()];
    nested(if game.shape().players() > limits::NESTING { &flat } else { game.shape().counts() }, values, out)
}

fn symmetric(game: &SymmetricGame, out: &mut dyn Write) -> io::Result<()> {
    let counts = game.counts();
    let actions = game.names().map_or(json!(counts.actions()), |names| json!(names));
    write!(out, "{{\"symmetric\": {{\"players\": {}, \"actions\": {actions}, \"potential\": [", counts.players())?;
    for (state, value) in game.potential().values().iter().enumerate() {
        write!(out, "{}\n {{\"counts\": {:?}, \"value\": ", if state == 0 { "" } else { "," }, counts.vector(state))?;
        number(value, out)?;
        write!(out, "}}")?;
    }
    writeln!(out, "]}}}}")
}
