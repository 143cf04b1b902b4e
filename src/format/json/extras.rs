//! `welfare` and `moves`, which may stand beside a game in any form.

use std::collections::HashMap;
use std::io::Write;

use serde_json::{Value, json};

use super::document::{Object, Part};
use super::numbers::table;
use super::symmetric::{on_counts, write_on_counts};
use super::tensor::Tensor;
use crate::error::Result;
use crate::format::text::quoted;
use crate::game::{AnyGame, Moves, Playable};

/// `game` with what the `document` gives beside it.
pub(super) fn read(mut game: AnyGame, document: &Object<'_>) -> Result<AnyGame> {
    if let Some(part) = document.get("welfare")? {
        game = with_welfare(game, part)?;
    }
    let Some(part) = document.get("moves")? else { return Ok(game) };
    let moves = moves(game.playable(), part)?;
    game.with_moves(moves).map_err(|error| part.blame(error.at("moves")))
}

fn with_welfare(mut game: AnyGame, part: Part<'_>) -> Result<AnyGame> {
    let blame = |error| part.blame(error);
    let counts = game.count_vectors().transpose().map_err(blame)?;
    let values = match counts {
        Some(counts) if part.list()?.first().is_some_and(|first| first.is_object()) => {
            on_counts(part, counts, "welfare")?
        }
        _ => {
            let tensor = Tensor::read(part, "welfare")?;
            if counts.is_some() && tensor.sizes.len() == 1 {
                tensor.values
            } else {
                // A table over profiles may tell the players apart, which count vectors do not.
                if counts.is_some() {
                    game = game.tabulate().map_err(blame)?.into();
                }
                tensor.of_size(&game.playable().counts(), "welfare").map_err(blame)?
            }
        }
    };
    game.with_welfare(values).map_err(blame)
}

/// `[null, [[1, 2], [2, 3]]]`: an entry for each player, or one for all.
fn moves(game: &dyn Playable, part: Part<'_>) -> Result<Moves> {
    let (counts, entries) = (game.counts(), part.list()?);
    let of_player = |(player, (&entry, &count)): (usize, (&Part<'_>, &usize))| {
        (!entry.is_null()).then(|| pairs(entry, (0..count).map(|action| game.name(player, action)))).transpose()
    };
    let mut pairs: Vec<_> = entries.iter().zip(&counts).enumerate().map(of_player).collect::<Result<_>>()?;
    pairs.resize(entries.len(), None);
    Moves::new(&counts, &pairs).map_err(|error| part.blame(error))
}

/// An action goes by its name, or else by its number from 1.
fn pairs(list: Part<'_>, names: impl Iterator<Item = String>) -> Result<Vec<[usize; 2]>> {
    let numbers: HashMap<String, usize> = names.zip(0..).collect();
    let action = |part: Part<'_>| {
        let (name, count) = (part.name()?, numbers.len());
        let named = numbers.get(&name).copied();
        let numbered = part.count().ok().filter(|number| (1..=count).contains(number)).map(|number| number - 1);
        named.or(numbered).ok_or_else(|| {
            part.error(format!(
                "there is no action {}\nhelp: give a name, or a number from 1 to {count}",
                quoted(&name)
            ))
        })
    };
    let pair = |part: Part<'_>| match part.list().as_deref() {
        Ok(&[one, other]) => Ok([action(one)?, action(other)?]),
        _ => {
            Err(part.error("a move is a pair of actions\nhelp: two players' moves look like [null, [[1, 2], [2, 3]]]"))
        }
    };
    list.list()?.into_iter().map(pair).collect()
}

pub(super) fn write(game: &AnyGame, out: &mut dyn Write) -> Result<()> {
    let welfare = match game {
        AnyGame::Table(game) => game.has_own_welfare().then(|| game.welfare()),
        _ => game.extras().welfare.as_ref(),
    };
    let playable = game.playable();
    if let Some(welfare) = welfare {
        write!(out, ",\n \"welfare\": ")?;
        match game.count_vectors() {
            Some(counts) => write_on_counts(counts?, welfare, out)?,
            None => table(&playable.counts(), welfare, out)?,
        }
    }
    if let Some(moves) = playable.moves() {
        let counts = playable.counts();
        let names = |player: usize| (0..counts[player]).map(move |action| playable.name(player, action));
        let of_player = |player: usize| {
            let is_numbered = names(player).eq((1..=counts[player]).map(|number| number.to_string()));
            let action = |action| if is_numbered { json!(action + 1) } else { json!(playable.name(player, action)) };
            json!(moves.pairs(player).map(|pairs| pairs.into_iter().map(|pair| pair.map(action)).collect::<Vec<_>>()))
        };
        let players = if moves.is_shared() { 1 } else { counts.len() };
        write!(out, ",\n \"moves\": {}", (0..players).map(of_player).collect::<Value>())?;
    }
    Ok(())
}
