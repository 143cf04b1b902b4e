//! What a hunt found, with its game and the command that repeats it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use serde_json::value::RawValue;

use super::claims::{sheet, verdicts};
use crate::claims::Verdict;
use crate::error::{Error, Result};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Growth, Hunt, Hunted, Notes, SizeSlack};

/// A [`Hunt`] as a report.
#[derive(Debug, Serialize)]
pub struct HuntReport<'a> {
    #[serde(flatten)]
    hunt: &'a Hunt,
    game: Box<RawValue>,
    command: String,
}

impl<'a> HuntReport<'a> {
    /// `file` is where the game was written. Without one, the command carries the game itself.
    pub fn new(hunt: &'a Hunt, file: Option<&Path>) -> Result<Self> {
        // No name in a hunt's games has a space.
        let game = hunt.game.to_json().split_whitespace().collect();
        let game = RawValue::from_string(game).map_err(|error| Error::Input(error.to_string()))?;
        let arguments = hunt.arguments.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
        let command = match file {
            Some(path) => format!("logitchain check {} {arguments}", shell_word(&path.to_string_lossy())),
            None => format!("echo '{game}' | logitchain check - {arguments}"),
        };
        Ok(Self { hunt, game, command })
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "/._-+,".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn each_claim(claims: &[Hunted]) -> Table<'static> {
    let row =
        |one: &Hunted| vec![one.id.as_str().into(), one.verdict.to_string().into(), one.least_slack.as_ref().into()];
    Table::from_rows(["claim", "verdict", "least slack"].map(Column::new).into(), claims.iter().map(row).collect())
}

/// A row for each number of actions, and a column for each number of players.
fn by_size(sizes: &[SizeSlack]) -> Table<'static> {
    let players: BTreeSet<usize> = sizes.iter().map(|size| size.players).collect();
    let actions: BTreeSet<usize> = sizes.iter().map(|size| size.actions).collect();
    let row = |&actions: &usize| {
        let cell = |&players: &usize| {
            let size = sizes.iter().find(|size| (size.players, size.actions) == (players, actions));
            Cell::from(size.map(|size| format!("{:.3}", size.least_slack)))
        };
        std::iter::once(actions.to_string().into()).chain(players.iter().map(cell)).collect()
    };
    let heads = players.iter().map(|&players| format!("{players} player{}", if players == 1 { "" } else { "s" }));
    let columns = std::iter::once("actions".into()).chain(heads).map(Column::new).collect();
    Table::from_rows(columns, actions.iter().map(row).collect())
}

fn trend(growth: Growth) -> Option<String> {
    let powers = [("players", growth.players), ("actions", growth.actions)];
    let powers: Vec<String> = powers.iter().filter_map(|(size, power)| Some(format!("{size}^{}", (*power)?))).collect();
    (!powers.is_empty()).then(|| format!("it moves about like {}", powers.join(" and ")))
}

impl Report for HuntReport<'_> {
    fn page(&self) -> Vec<Block<'_>> {
        let Hunt { seed, tried, least_slack, finding, sizes, growth, claims, .. } = self.hunt;
        let least = Cell::from(least_slack.as_ref());
        let heading =
            format!("{}: {}\nleast slack in {tried} games from seed {seed}: {least}", finding.id, finding.statement);
        let mut page = Vec::from_iter((claims.len() > 1).then(|| Block::Table(each_claim(claims))));
        page.extend([Block::Text(heading), Block::Text(format!("shrunk to {}", self.game))]);
        page.extend(verdicts(&[finding], &[finding], true, finding.certified && finding.verdict == Verdict::Holds));
        if sizes.len() > 1 {
            page.extend([Block::Text("least slack at each size".into()), Block::Table(by_size(sizes))]);
            page.extend(trend(*growth).map(Block::Text));
        }
        page.push(Block::Lines(vec!["repeat it with".into(), format!("  {}", self.command)]));
        page
    }

    fn sheet(&self) -> Table<'_> {
        sheet(std::slice::from_ref(&self.hunt.finding)).with_facts(vec![
            (Column::wide("least_slack"), self.hunt.least_slack.as_ref().into()),
            (Column::new("game"), self.game.get().into()),
            (Column::new("command"), self.command.as_str().into()),
        ])
    }

    fn notes(&self) -> &Notes {
        &self.hunt.notes
    }
}
