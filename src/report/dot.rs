//! The best-response graph in Graphviz's DOT.

use std::io::Write;

use crate::dynamics::best_response::Graph;
use crate::error::Result;
use crate::format::printable;
use crate::game::Game;

/// Writes the graph with its movers on the edges. The sinks have a double border, and one cycle is red.
pub fn write_dot(game: &Game, out: &mut dyn Write) -> Result<()> {
    let graph = Graph::new(game)?;
    let (cycle, mut next_on_cycle) = (graph.cycle().unwrap_or_default(), vec![None; graph.profiles()]);
    cycle.iter().zip(cycle.iter().cycle().skip(1)).for_each(|(&from, &to)| next_on_cycle[from] = Some(to));
    writeln!(out, "digraph best_responses {{\n  node [shape=box];")?;
    for (profile, next) in next_on_cycle.into_iter().enumerate() {
        let border = if graph.moves(profile).next().is_none() { ", peripheries=2" } else { "" };
        writeln!(out, "  {profile} [label=\"{}\"{border}];", escaped(&game.profile_names(profile).join(",")))?;
        for (player, to) in graph.moves(profile) {
            let colour = if next == Some(to) { ", color=red" } else { "" };
            writeln!(out, "  {profile} -> {to} [label=\"{}\"{colour}];", player + 1)?;
        }
    }
    Ok(writeln!(out, "}}")?)
}

/// Graphviz reads backslash escapes and HTML entities within a quoted label.
fn escaped(name: &str) -> String {
    printable(name).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
