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
            page.push(Block::Lines(describe_graph(graph)));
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
        page.push(Block::Lines(describe_path(&self.path)));
        page
    }

    /// The endings, or without them the moves of the single path.
    fn sheet(&self) -> Table<'_> {
        let rows = self.endings().map_or_else(
            || self.moves(),
            |endings| {
                Table::new(ending_columns(), endings.len(), |index| ending(&endings[index]))
                    .beside(columns(&["size"]), |index| vec![endings[index].size.into()])
            },
        );
        rows.with_facts(self.facts())
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        let lists = self.graph.iter().flat_map(|graph| {
            [("cycle", &graph.cycle), ("longest_path", &graph.longest_path)].map(|(name, list)| (name, list.as_ref()))
        });
        let cut_short = lists.filter(|(_, list)| list.is_some_and(|list| list.len() >= LISTED)).map(|(name, _)| name);
        cut_short.chain((!self.path.moves.is_empty()).then_some("path.moves")).collect()
    }

    fn not_in_sheet(&self) -> Vec<&'static str> {
        let Some(graph) = &self.graph else { return Vec::new() };
        let route = if graph.cycle.is_some() { "cycle" } else { "longest_path" };
        vec![if self.endings().is_some() { "path.moves" } else { "sinks" }, route]
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl BestResponse {
    fn endings(&self) -> Option<&Vec<End>> {
        self.graph.as_ref()?.endings.as_ref()
    }

    fn facts(&self) -> Vec<(Column, Cell)> {
        let mut facts = Vec::new();
        if let Some(graph) = &self.graph {
            facts.extend([
                (Column::new("has_potential"), graph.has_potential.into()),
                (Column::new("profiles"), graph.profiles.into()),
                (Column::new("edges"), graph.edges.into()),
                (Column::new("longest_path_length"), graph.longest_path_length.into()),
                (Column::new("overall_mean_time"), graph.mean_time.as_ref().into()),
            ]);
        }
        let SinglePath { start, end, outcome, cycle_length, start_potential, end_potential, .. } = &self.path;
        facts.extend([
            (Column::new("path_start"), start.join(",").into()),
            (Column::new("path_end"), end.join(",").into()),
            (Column::new("path_outcome"), (*outcome).into()),
            (Column::new("path_cycle_length"), (*cycle_length).into()),
            (Column::new("path_start_potential"), start_potential.as_ref().into()),
            (Column::new("path_end_potential"), end_potential.as_ref().into()),
        ]);
        facts
    }

    fn moves(&self) -> Table<'_> {
        Table::new(columns(&["move", "player", "action", "gain"]), self.path.moves.len(), |index| {
            let step = &self.path.moves[index];
            vec![(index + 1).into(), step.player.into(), step.action.as_str().into(), (&step.gain).into()]
        })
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

fn describe_graph(graph: &GraphFacts) -> Vec<String> {
    let GraphFacts { profiles, edges, sinks, .. } = graph;
    let potential = if graph.has_potential { "a potential" } else { "no potential" };
    let shape = match (&graph.cycle, &graph.longest_path) {
        (Some(cycle), _) => format!("a cycle: {}", route(cycle.iter().chain(cycle.first()))),
        (None, path) => format!("no cycle; a longest path: {}", route(path.iter().flatten())),
    };
    let size = format!("profiles: {profiles}, edges: {edges}, sinks: {}", sinks.len());
    let length = graph.longest_path_length.map(|length| format!(", most moves: {length}")).unwrap_or_default();
    vec![format!("the game has {potential}"), format!("{size}{length}"), shape]
}

fn describe_path(path: &SinglePath) -> Vec<String> {
    let outcome = match (path.outcome, path.cycle_length) {
        (_, Some(length)) => format!("of which the last {length} repeat for ever"),
        ("equilibrium", _) => "ending in an equilibrium".into(),
        _ => "stopped after the most rounds".into(),
    };
    let (start, end) = (shortened(&path.start, ","), shortened(&path.end, ","));
    let [before, after] = [&path.start_potential, &path.end_potential]
        .map(|potential| potential.as_ref().map(|value| format!("  Φ = {}", Cell::from(value))).unwrap_or_default());
    let moves = if path.moves.len() == 1 { "1 move".into() } else { format!("{} moves", path.moves.len()) };
    vec![
        format!("the players in turn: {moves}, {outcome}"),
        format!("from  {start}{before}"),
        format!("to    {end}{after}"),
    ]
}
