//! The compact form of a congestion game.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::Value;

use super::document::Part;
use super::numbers::{nested, number};
use crate::error::Result;
use crate::game::{AnyGame, Congestion, Delay, Resource, User};
use crate::number::Exact;

/// `{"resources": {"e1": [1, 2, 3], "e2": {"polynomial": [0, 1]}}, "players": [{"weight": 2, "strategies": [["e1"], …]}, …]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["resources", "players"])?;
    let (mut resources, mut numbers) = (Vec::new(), HashMap::new());
    for (name, costs) in object.require("resources")?.object()?.members {
        if numbers.insert(name.clone(), resources.len()).is_some() {
            return Err(costs.error(format!("the resource `{name}` is given twice")));
        }
        resources.push(Resource { name, delay: delay(costs)? });
    }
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

fn user(part: Part<'_>, numbers: &HashMap<String, usize>) -> Result<User> {
    let object = part.object()?.only(&["strategies", "weight"])?;
    let resource = |part: Part<'_>| {
        let name = part.name()?;
        numbers.get(&name).copied().ok_or_else(|| part.error(format!("there is no resource `{name}`")))
    };
    let strategy = |part: Part<'_>| part.list()?.into_iter().map(resource).collect();
    Ok(User {
        weight: object.get("weight")?.map_or(Ok(Exact::ONE), Part::exact)?,
        strategies: object.require("strategies")?.list()?.into_iter().map(strategy).collect::<Result<_>>()?,
    })
}

pub(super) fn write(game: &Congestion, out: &mut dyn Write) -> io::Result<()> {
    let name = |&resource: &usize| Value::from(&*game.resources()[resource].name);
    write!(out, "{{\"congestion\": {{\"resources\": {{")?;
    for (index, resource) in game.resources().iter().enumerate() {
        let (opening, costs, closing) = match &resource.delay {
            Delay::Table(costs) => ("", costs, ""),
            Delay::Polynomial(terms) => ("{\"polynomial\": ", terms, "}"),
        };
        write!(out, "{}\n {}: {opening}", if index == 0 { "" } else { "," }, name(&index))?;
        if costs.is_empty() { write!(out, "[]") } else { nested(&[costs.len()], costs, out) }?;
        write!(out, "{closing}")?;
    }
    write!(out, "}}, \"players\": [")?;
    for (index, User { weight, strategies }) in game.users().iter().enumerate() {
        let strategies: Value =
            strategies.iter().map(|strategy| strategy.iter().map(name).collect::<Value>()).collect();
        write!(out, "{}\n {{\"weight\": ", if index == 0 { "" } else { "," })?;
        number(weight, out)?;
        write!(out, ", \"strategies\": {strategies}}}")?;
    }
    writeln!(out, "]}}}}")
}
