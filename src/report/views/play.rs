//! Runs on a game without tables: the means over them, or their sample paths if any were asked for.

use super::simulate::{describe_runs, means};
use super::{describe_game, describe_rule};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Notes, Observation, Play, Summary};

/// The most players whose numbers of actions are listed.
const LISTED_PLAYERS: usize = 12;

impl Report for Play {
    fn page(&self) -> Vec<Block<'_>> {
        let (actions, players) = (&self.game.actions, self.game.players);
        let game = match actions.iter().max() {
            Some(most) if players > LISTED_PLAYERS && actions.iter().any(|count| count != most) => {
                format!("{players} players with up to {most} actions")
            }
            _ => describe_game(&Summary { actions: Some(actions.clone()), ..Summary::default() }),
        };
        let runs = describe_runs(self.runs, &self.steps, self.potential.as_ref().map(|own| &own.curve[..]));
        vec![Block::Text(format!("{game}\n{}\n{runs}", describe_rule(&self.parameters))), Block::Table(self.sheet())]
    }

    fn sheet(&self) -> Table<'_> {
        if self.ends.is_empty() {
            return means(self.potential.as_ref().map(|own| &own.curve[..]), &self.observed);
        }
        let all: Vec<&Observation> = self.potential.iter().chain(&self.observed).collect();
        let columns = ["run", "t"].into_iter().chain(all.iter().map(|one| &*one.name)).map(Column::new).collect();
        Table::new(columns, self.ends.len() * self.times.len(), move |row| {
            let (run, index) = (row / self.times.len(), row % self.times.len());
            let values = all.iter().map(|one| Cell::from(&one.paths[run][index]));
            [(run + 1).into(), Cell::from(&self.times[index])].into_iter().chain(values).collect()
        })
    }

    fn not_on_page(&self) -> Vec<&'static str> {
        self.not_in_sheet()
    }

    fn not_in_sheet(&self) -> Vec<&'static str> {
        if self.ends.is_empty() { Vec::new() } else { vec!["curve", "ends"] }
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}
