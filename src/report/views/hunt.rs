//! What a hunt found, with its game and the command that repeats it.

use std::path::Path;

use serde::Serialize;
use serde_json::value::RawValue;

use super::claims::{sheet, verdicts};
use crate::claims::Verdict;
use crate::error::{Error, Result};
use crate::report::{Block, Cell, Column, Report, Table};
use crate::study::{Hunt, Notes};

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
        let arguments = hunt.arguments.join(" ");
        let command = match file {
            Some(path) => format!("logitchain check {} {arguments}", shell_word(&path.to_string_lossy())),
            None => format!("echo '{game}' | logitchain check - {arguments}"),
        };
        Ok(Self { hunt, game, command })
    }
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

impl Report for HuntReport<'_> {
    fn page(&self) -> Vec<Block<'_>> {
        let Hunt { seed, budget, least_slack, finding, .. } = self.hunt;
        let least = Cell::from(least_slack.as_ref());
        let heading =
            format!("{}: {}\nleast slack in {budget} games from seed {seed}: {least}", finding.id, finding.statement);
        let mut page = vec![Block::Text(heading), Block::Text(format!("shrunk to {}", self.game))];
        page.extend(verdicts(&[finding], true, finding.certified && finding.verdict == Verdict::Holds));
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
