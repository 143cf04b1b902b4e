//! The compact form of a congestion game.

use std::io::{self, Write};

use serde_json::Value;

use super::document::Part;
use super::numbers::{nested, number};
use super::resources::{Resources, strategies_json};
use crate::error::Result;
use crate::game::{AnyGame, Congestion, Delay, Resource, User};
use crate::number::Exact;

/// `{"resources": {"e1": [1, 2, 3], "e2": {"polynomial": [0, 1]}}, "players": [{"weight": 2, "strategies": [["e1"], …]}, …]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["resources", "players"])?;
    let (resources, numbers) = Resources::read(&object, |name, costs| Ok(Resource { name, delay: delay(costs)? }))?;
    let users = object.require("players")?.list()?.into_iter().map(|player| user(player, &numbers));
    Ok(AnyGame::Congestion(Congestion::new(resources, users.collect::<Result<_>>()?)?))
}

fn delay(part: Part<'_>) -> Result<Delay> {
    let numbers = |part: Part<'_>| part.list()?.into_iter().map(Part::exact).collect::<Result<_>>();
    if part.is_list() {
        return numbers(part).map(Delay::Table);
    }
    let help = |_| part.error("a resource's cost is a list such as [1, 2, 3], or {\"polynomial\": [a0, a1, …]}");
    numbers(part.object().map_err(help)?.only(&["polynomial"])?.require("polynomial")?).map(Delay::Polynomial)
}

fn user(part: Part<'_>, resources: &Resources) -> Result<User> {
    let object = part.object()?.only(&["strategies", "weight"])?;
    let weight = object.get("weight")?.map_or(Ok(Exact::ONE), Part::exact)?;
    Ok(User { weight, strategies: resources.strategies(&object)? })
}

pub(super) fn write(game: &Congestion, out: &mut dyn Write) -> io::Result<()> {
    let name = |resource: usize| Value::from(&*game.resources()[resource].name);
    write!(out, "\"congestion\": {{\"resources\": {{")?;
    for (index, resource) in game.resources().iter().enumerate() {
        let (opening, costs, closing) = match &resource.delay {
            Delay::Table(costs) => ("", costs, ""),
            Delay::Polynomial(terms) => ("{\"polynomial\": ", terms, "}"),
        };
        write!(out, "{}\n {}: {opening}", if index == 0 { "" } else { "," }, name(index))?;
        if costs.is_empty() { write!(out, "[]") } else { nested(&[costs.len()], costs, out) }?;
        write!(out, "{closing}")?;
    }
    write!(out, "}}, \"players\": [")?;
    for (index, User { weight, strategies }) in game.users().iter().enumerate() {
        let strategies = strategies_json(strategies, name);
        write!(out, "{}\n {{\"weight\": ", if index == 0 { "" } else { "," })?;
        number(weight, out)?;
        write!(out, ", \"strategies\": {strategies}}}")?;
    }
    write!(out, "]}}")
}
