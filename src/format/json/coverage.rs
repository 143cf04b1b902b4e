//! The compact form of a coverage game.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::actions::Actions;
use super::document::Part;
use super::numbers::nested;
use super::resources::{Resources, strategies_json};
use crate::error::Result;
use crate::format::text::quoted;
use crate::game::{AnyGame, Coverage, Design, Site};

/// `{"resources": {"a": [6], "b": [2, 3]}, "utility": "marginal", "players": [{"strategies": [["a"], ["b"]]}, …]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["resources", "utility", "players"])?;
    let ((sites, numbers), design) = (Resources::read(&object, site)?, design(object.require("utility")?)?);
    let player = |part: Part<'_>| {
        let object = part.object()?.only(&["strategies", "actions"])?;
        let strategies = numbers.strategies(&object)?;
        let actions = object.get("actions")?.map(Actions::read).transpose()?;
        match actions.unwrap_or(Actions { count: strategies.len(), names: None }) {
            actions if actions.count == strategies.len() => Ok((strategies, actions)),
            Actions { count, .. } => Err(part.error(format!("{count} actions name {} strategies", strategies.len()))),
        }
    };
    let (strategies, actions) = object.require("players")?.list()?.into_iter().map(player).collect::<Result<_>>()?;
    let game = Coverage::new(sites, strategies, design).and_then(|game| match Actions::names_of_all(actions) {
        Some(names) => game.with_names(names),
        None => Ok(game),
    });
    game.map(AnyGame::from).map_err(|error| part.blame(error))
}

/// A single number is its worth to any number of users.
fn site(name: String, part: Part<'_>) -> Result<Site> {
    let values = if part.is_list() { part.list()? } else { vec![part] };
    Ok(Site { name, values: values.into_iter().map(Part::exact).collect::<Result<_>>()? })
}

fn design(part: Part<'_>) -> Result<Design> {
    let (name, known) = (part.name()?, Design::NAMES.join(", "));
    Design::named(&name)
        .ok_or_else(|| part.error(format!("{} is not a utility design\nhelp: use {known}", quoted(&name))))
}

pub(super) fn write(game: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let name = |site: usize| Value::from(&*game.sites()[site].name);
    write!(out, "\"coverage\": {{\"utility\": \"{}\", \"resources\": {{", game.design().name())?;
    for (index, site) in game.sites().iter().enumerate() {
        write!(out, "{}\n {}: ", if index == 0 { "" } else { "," }, name(index))?;
        nested(&[site.values.len()], &site.values, out)?;
    }
    write!(out, "}}, \"players\": [")?;
    for (player, strategies) in game.strategies().iter().enumerate() {
        write!(out, "{}\n {{", if player == 0 { "" } else { "," })?;
        if let Some(names) = game.names.of(player) {
            write!(out, "\"actions\": {}, ", json!(names))?;
        }
        write!(out, "\"strategies\": {}}}", strategies_json(strategies, name))?;
    }
    write!(out, "]}}")
}
