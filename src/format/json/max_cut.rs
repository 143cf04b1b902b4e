//! The compact form of a max-cut game.

use std::io::{self, Write};

use super::document::Part;
use super::numbers::number;
use crate::error::Result;
use crate::game::{AnyGame, Edge, MaxCut};
use crate::number::Exact;

/// `{"vertices": 3, "edges": [[1, 2, 1.5], [2, 3], …]}`; without `vertices`, the highest that an edge names.
pub(super) fn read(part: Part<'_>) -> Result<AnyGame> {
    let object = part.object()?.only(&["vertices", "edges"])?;
    let edges: Vec<Edge> = object.require("edges")?.list()?.into_iter().map(edge).collect::<Result<_>>()?;
    let named = edges.iter().flat_map(|edge| edge.ends).max().map_or(0, |last| last + 1);
    Ok(AnyGame::MaxCut(MaxCut::new(object.get("vertices")?.map_or(Ok(named), Part::count)?, edges)?))
}

fn edge(part: Part<'_>) -> Result<Edge> {
    let vertex = |part: Part<'_>| {
        part.count()?.checked_sub(1).ok_or_else(|| part.error("there is no vertex 0\nhelp: number the vertices from 1"))
    };
    match part.list()?[..] {
        [a, b] => Ok(Edge { ends: [vertex(a)?, vertex(b)?], weight: Exact::ONE }),
        [a, b, weight] => Ok(Edge { ends: [vertex(a)?, vertex(b)?], weight: weight.exact()? }),
        _ => Err(part.error("an edge is two vertices, and perhaps a weight")),
    }
}

pub(super) fn write(game: &MaxCut, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"max_cut\": {{\"vertices\": {}, \"edges\": [", game.vertices())?;
    for (index, Edge { ends: [a, b], weight }) in game.edges().iter().enumerate() {
        write!(out, "{}\n [{}, {}, ", if index == 0 { "" } else { "," }, a + 1, b + 1)?;
        number(weight, out)?;
        write!(out, "]")?;
    }
    writeln!(out, "]}}}}")
}
