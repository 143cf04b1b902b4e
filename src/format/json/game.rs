//! Reading a game whose payoffs are JSON tables.

use super::actions::Actions;
use super::document::{Object, Part};
use super::tensor::{Tensor, dimensions};
use super::{congestion, coverage, extras, graphical, polymatrix, population, symmetric};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::text::decode_exact;
use crate::game::{AnyGame, Game, Sense, Shape, Table};
use crate::number::Exact;

type CompactReader = fn(Part<'_>) -> Result<AnyGame>;

/// The compact forms: the key that holds each, and the reader of what stands under that key.
const COMPACT_FORMS: &[(&str, CompactReader)] = &[
    ("symmetric", symmetric::read),
    ("congestion", congestion::read),
    ("max_cut", graphical::read_max_cut),
    ("graphical", graphical::read),
    ("polymatrix", polymatrix::read),
    ("population", population::read),
    ("coverage", coverage::read),
];

const EXAMPLE: &str = r#"help: a game looks like {"potential": [[4, 0], [-6, 2]]}"#;

pub(super) fn read(document: Part<'_>) -> Result<AnyGame> {
    if document.is_list() {
        return Err(document.error(format!("a bare list does not say whose payoffs it holds\n{EXAMPLE}")));
    }
    let object = document.object()?.in_known_format()?;
    let forms = ["potential", "utilities", "costs"].into_iter().chain(COMPACT_FORMS.iter().map(|(key, _)| *key));
    let mut given = Vec::new();
    for key in forms.clone() {
        given.extend(object.get(key)?.map(|_| key));
    }
    let game = match given[..] {
        [] => {
            Err(Error::Input(format!("the game has no `potential`, `utilities`, `costs` or compact form\n{EXAMPLE}")))
        }
        ["potential" | "utilities" | "costs"] | ["potential", "utilities" | "costs"] => Ok(tables(&object)?.into()),
        _ => match COMPACT_FORMS.iter().find(|(key, _)| [*key] == given[..]) {
            Some((key, read)) => read(object.require(key)?),
            None => Err(Error::Input(format!("the game has `{}`, which exclude each other", given.join("` and `")))),
        },
    }?;
    // Actions beside a compact form are not read.
    let actions = matches!(game, AnyGame::Table(_)).then_some("actions");
    // A key that is close to a form that is not in use, as `average` is to `coverage`, is only passed over.
    let keys: Vec<&str> = forms.take(3).chain(given).chain(actions).chain(["format", "welfare", "moves"]).collect();
    extras::read(game.with_notes(object.unread(&keys)?), &object)
}

fn tables(object: &Object<'_>) -> Result<Game> {
    let actions = object.get("actions")?.map(|part| part.list()?.into_iter().map(Actions::read).collect());
    let actions: Option<Vec<Actions>> = actions.transpose()?;
    let declared = actions.as_ref().map(|actions| Shape::new(actions.iter().map(|player| player.count).collect()));
    let mut tables = Tables { shape: declared.transpose()? };
    let payoffs = match (object.get("utilities")?, object.get("costs")?) {
        (Some(part), _) => Some((Sense::Utilities, tables.read_each(part, "utilities")?)),
        (_, Some(part)) => Some((Sense::Costs, tables.read_each(part, "costs")?)),
        (None, None) => None,
    };
    let potential = object.get("potential")?.map(|part| tables.read(part, "potential")).transpose()?;
    let shape = tables.shape.map_or_else(|| Shape::new(Vec::new()), Ok)?;
    let game = match (payoffs, potential) {
        (Some((sense, payoffs)), None) => Game::from_payoffs(shape, sense, payoffs)?,
        (Some((sense, payoffs)), Some(values)) => Game::from_payoffs(shape, sense, payoffs)?.with_potential(values)?,
        (None, potential) => Game::from_potential(shape, potential.unwrap_or_default())?,
    };
    match actions.and_then(Actions::names_of_all) {
        Some(names) => game.with_names(names),
        None => Ok(game),
    }
}

/// Reads tables that must all have one shape: the declared one, or else that of the first.
struct Tables {
    shape: Option<Shape>,
}

impl Tables {
    fn read(&mut self, part: Part<'_>, name: &str) -> Result<Vec<Exact>> {
        let tensor = Tensor::read(part, name)?;
        let shape = match &self.shape {
            Some(shape) => shape,
            None => self.shape.insert(Shape::new(tensor.sizes.clone())?),
        };
        tensor.of_size(shape.counts(), name).map_err(|error| part.blame(error))
    }

    fn read_each(&mut self, part: Part<'_>, name: &str) -> Result<Vec<Vec<Exact>>> {
        let parts = part.list()?.into_iter().enumerate();
        let tables: Vec<_> =
            parts.map(|(i, table)| self.read(table, &format!("{name}[{i}]"))).collect::<Result<_>>()?;
        match &self.shape {
            Some(shape) if shape.players() != tables.len() => Err(part.error(format!(
                "{name} must hold one table for each player: it holds {}, and a game of {} has {}",
                tables.len(),
                dimensions(shape.counts()),
                shape.players()
            ))),
            _ => Ok(tables),
        }
    }
}

/// Reads a JSON list of one table of noise for each player of a game of this `shape`.
pub fn read_noise(input: &(impl Input + ?Sized), shape: &Shape) -> Result<Vec<Table>> {
    input.parse_with(|bytes| {
        let tables = Tables { shape: Some(shape.clone()) }.read_each(Part::whole(&decode_exact(bytes)?), "noise")?;
        Ok(tables.into_iter().map(Table::from).collect())
    })
}
