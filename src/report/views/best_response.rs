//! Best-response dynamics: the graph, its endings and one path.

use super::{columns, first_rows};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{BestResponse, End, GraphFacts, Notes, Profile, SinglePath};

/// A longer list of profiles, or of one profile's actions, is cut short on a page.
const LISTED: usize = 24;

impl Report for BestResponse {
    fn page(&self) -> Vec<Block<'_>> {
        let mut page = Vec::new();
        if let Some(graph) = &self.graph {
            page.push(Block::Text(describe_graph(graph)));
            if let (Some(endings), Some(time)) = (&graph.endings, &graph.mean_time) {
                let start = match self.start.as_str() {
                    "uniform" => "a uniform start",
                    "law" => "the given law",
                    profile => profile,
                };
                let title = format!(
                    "a random player at each step, from {start}: an ending after {} steps on average",
                    Cell::from(time)
                );
                page.extend(first_rows(title, ending_columns(), endings.len(), |index| ending(&endings[index])));
            }
        }
        page.push(Block::Text(describe_path(&self.path)));
        page
    }

    /// The endings, or without them the moves of the single path.
    fn sheet(&self) -> Table<'_> {
        if let Some(endings) = self.graph.as_ref().and_then(|graph| graph.endings.as_ref()) {
            return Table::new(ending_columns(), endings.len(), |index| ending(&endings[index]));
        }
        Table::new(columns(&["move", "player", "action", "gain"]), self.path.moves.len(), |index| {
            let step = &self.path.moves[index];
            vec![(index + 1).into(), step.player.into(), step.action.as_str().into(), (&step.gain).into()]
        })
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

fn ending_columns() -> Vec<Column> {
    columns(&["profile", "ending", "probability", "mean_time"])
}

fn ending(end: &End) -> Vec<Cell> {
    let kind = if end.size == 1 { "equilibrium".into() } else { format!("cycling among {} profiles", end.size) };
    vec![end.profile.join(",").into(), kind.into(), (&end.probability).into(), end.mean_time.as_ref().into()]
}

fn shortened(items: &[String], separator: &str) -> String {
    let rest = if items.len() > LISTED { format!("{separator}…") } else { String::new() };
    items[..items.len().min(LISTED)].join(separator) + &rest
}

fn route<'a>(profiles: impl Iterator<Item = &'a Profile>) -> String {
    shortened(&profiles.map(|profile| profile.join(",")).collect::<Vec<_>>(), " → ")
}

fn describe_graph(graph: &GraphFacts) -> String {
    let GraphFacts { profiles, edges, sinks, .. } = graph;
    let potential = if graph.has_potential { "a potential" } else { "no potential" };
    let shape = match (&graph.cycle, &graph.longest_path) {
        (Some(cycle), _) => format!("a cycle: {}", route(cycle.iter().chain(cycle.first()))),
        (None, path) => format!("no cycle; a longest path: {}", route(path.iter().flatten())),
    };
    let size = format!("profiles: {profiles}, edges: {edges}, sinks: {}", sinks.len());
    let length = graph.longest_path_length.map(|length| format!(", most moves: {length}")).unwrap_or_default();
    format!("the game has {potential}\n{size}{length}\n{shape}")
}

fn describe_path(path: &SinglePath) -> String {
    let outcome = match (path.outcome, path.cycle_length) {
        (_, Some(length)) => format!("of which the last {length} repeat for ever"),
        ("equilibrium", _) => "ending in an equilibrium".into(),
        _ => "stopped by --rounds".into(),
    };
    let (start, end) = (shortened(&path.start, ","), shortened(&path.end, ","));
    let [before, after] = [&path.start_potential, &path.end_potential]
        .map(|potential| potential.as_ref().map(|value| format!("  Φ = {}", Cell::from(value))).unwrap_or_default());
    let moves = if path.moves.len() == 1 { "1 move".into() } else { format!("{} moves", path.moves.len()) };
    format!("the players in turn: {moves}, {outcome}\nfrom  {start}{before}\nto    {end}{after}")
}
