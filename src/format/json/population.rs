//! The compact form of a population game.

use std::io::{self, Write};

use super::actions::Actions;
use super::document::Part;
use super::graphical::write_matrix;
use super::tensor::square;
use crate::error::Result;
use crate::game::{AnyGame, PopulationGame};

/// `{"size": 20, "matrix": [[4, 0], [3, 2]], "actions": ["stag", "hare"]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["size", "matrix", "actions"])?;
    let (size, matrix) = (object.require("size")?.count()?, square(object.require("matrix")?)?);
    let names = Actions::shared_names(&object, matrix.len())?;
    let game = PopulationGame::new(size, matrix).and_then(|game| match names {
        Some(names) => game.with_names(names),
        None => Ok(game),
    });
    game.map(AnyGame::from).map_err(|error| part.blame(error))
}

pub(super) fn write(game: &PopulationGame, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "\"population\": {{\"size\": {}, ", game.size())?;
    write_matrix(game.names(), game.matrix(), out)?;
    write!(out, "}}")
}
