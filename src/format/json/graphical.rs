//! The compact forms of graphical and max-cut games.

use std::io::{self, Write};

use serde_json::json;

use super::actions::Actions;
use super::document::{Object, Part};
use super::numbers::{nested, number};
use super::tensor::square;
use crate::error::Result;
use crate::game::{AnyGame, Edge, Graphical, MaxCut};
use crate::number::Exact;

/// `{"players": 3, "edges": [[1, 2], [2, 3, 0.5]], "matrix": [[4, 0], [3, 2]], "actions": ["stag", "hare"]}`
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["players", "edges", "matrix", "actions"])?;
    let ((players, edges), matrix) = (graph(&object, "players")?, square(object.require("matrix")?)?);
    let names = Actions::shared_names(&object, matrix.len())?;
    let game = Graphical::new(players, edges, matrix).and_then(|game| match names {
        Some(names) => game.with_names(names),
        None => Ok(game),
    });
    game.map(AnyGame::from).map_err(|error| part.blame(error))
}

/// `{"vertices": 3, "edges": [[1, 2, 1.5], [2, 3], …]}`
pub(super) fn read_max_cut(part: Part<'_>) -> Result<AnyGame> {
    let (vertices, edges) = graph(&part.object()?.only(&["vertices", "edges"])?, "vertices")?;
    MaxCut::new(vertices, edges).map(AnyGame::from)
}

/// The number of vertices under the key `size`, or else the highest that an edge names; and the edges.
fn graph(object: &Object<'_>, size: &str) -> Result<(usize, Vec<Edge>)> {
    let edges: Vec<Edge> = object.require("edges")?.list()?.into_iter().map(edge).collect::<Result<_>>()?;
    let named = edges.iter().flat_map(|edge| edge.ends).max().map_or(0, |last| last + 1);
    Ok((object.get(size)?.map_or(Ok(named), Part::count)?, edges))
}

pub(super) fn vertex(part: Part<'_>) -> Result<usize> {
    part.count()?.checked_sub(1).ok_or_else(|| part.error("there is no vertex 0\nhelp: number the vertices from 1"))
}

fn edge(part: Part<'_>) -> Result<Edge> {
    match part.list()?[..] {
        [a, b] => Ok(Edge { ends: [vertex(a)?, vertex(b)?], weight: Exact::ONE }),
        [a, b, weight] => Ok(Edge { ends: [vertex(a)?, vertex(b)?], weight: weight.exact()? }),
        _ => Err(part.error("an edge is two vertices, and perhaps a weight")),
    }
}

pub(super) fn write(game: &Graphical, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "\"graphical\": {{\"players\": {}, ", game.players())?;
    write_matrix(game.pairs.names.of(0), &game.game().utilities()[0], out)?;
    write_edges(game.edges(), out)
}

pub(super) fn write_max_cut(game: &MaxCut, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "\"max_cut\": {{\"vertices\": {}", game.vertices())?;
    write_edges(game.0.edges(), out)
}

/// The members `actions`, if they have `names`, and `matrix`, from the `entries` of a square one.
pub(super) fn write_matrix(names: Option<&[String]>, entries: &[Exact], out: &mut dyn Write) -> io::Result<()> {
    if let Some(names) = names {
        write!(out, "\"actions\": {}, ", json!(names))?;
    }
    write!(out, "\"matrix\": ")?;
    nested(&[entries.len().isqrt(); 2], entries, out)
}

fn write_edges(edges: &[Edge], out: &mut dyn Write) -> io::Result<()> {
    write!(out, ", \"edges\": [")?;
    for (index, Edge { ends: [a, b], weight }) in edges.iter().enumerate() {
        write!(out, "{}\n [{}, {}, ", if index == 0 { "" } else { "," }, a + 1, b + 1)?;
        number(weight, out)?;
        write!(out, "]")?;
    }
    write!(out, "]}}")
}
