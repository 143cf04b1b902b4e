//! Writing a game as JSON that reads back as the same game.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::numbers::table;
use super::{congestion, coverage, extras, graphical, polymatrix, population, symmetric};
use crate::error::Result;
use crate::game::{AnyGame, Game, Sense};
use crate::number::Exact;

pub(crate) fn game(game: &AnyGame, out: &mut dyn Write) -> Result<()> {
    write!(out, "{{")?;
    match game {
        AnyGame::Table(game) => tables(game, out),
        AnyGame::Symmetric(game) => symmetric::write(game, out),
        AnyGame::Congestion(game) => congestion::write(game, out),
        AnyGame::MaxCut(game) => graphical::write_max_cut(game, out),
        AnyGame::Graphical(game) => graphical::write(game, out),
        AnyGame::Polymatrix(game) => polymatrix::write(game, out),
        AnyGame::Population(game) => population::write(game, out),
        AnyGame::Coverage(game) => coverage::write(game, out),
    }?;
    extras::write(game, out)?;
    Ok(writeln!(out, "}}")?)
}

fn tables(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let counts = game.shape().counts();
    let names = |player| (0..counts[player]).map(|action| game.action_name(player, action)).collect::<Value>();
    let actions = if game.has_names() { (0..counts.len()).map(names).collect() } else { json!(counts) };
    write!(out, "\"actions\": {actions}")?;
    let potential = game.potential().ok().map(|potential| potential.values());
    if let Some(values) = potential {
        write!(out, ",\n \"potential\": ")?;
        table(counts, values, out)?;
    }
    let potential_is_all = game.has_common_utility() && potential == Some(game.utilities(0));
    if !potential_is_all || game.sense() == Sense::Costs {
        payoffs(game, out)?;
    }
    Ok(())
}

fn payoffs(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let costs = game.sense() == Sense::Costs;
    write!(out, ",\n \"{}\": [", if costs { "costs" } else { "utilities" })?;
    for player in 0..game.shape().players() {
        write!(out, "{}\n  ", if player == 0 { "" } else { "," })?;
        let values: Vec<Exact> = game.utilities(player).iter().map(|u| if costs { -u } else { u.clone() }).collect();
        table(game.shape().counts(), &values, out)?;
    }
    write!(out, "]")
}
