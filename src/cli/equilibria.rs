//! `logitchain equilibria`

use std::path::PathBuf;

use logitchain::Result;
use logitchain::format::read_law;
use logitchain::study::{self, Concept, States};

use super::Exit;
use super::files::PayoffsArgs;
use super::output::OutputArgs;

/// Pure, strong, mixed, correlated and coarse correlated equilibria, with their prices of anarchy
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain equilibria fixtures/lecture/traffic-lights.json
  logitchain equilibria fixtures/lecture/six-edges.json \\
    --test fixtures/lecture/six-edges-coarse.csv")]
pub struct Args {
    /// The game's file, or - for standard input
    game: PathBuf,
    /// Some of pure, strong, mixed, correlated and coarse_correlated [default: all]
    #[arg(long, value_name = "CONCEPT,…", value_delimiter = ',')]
    only: Vec<Concept>,
    /// In place of listing equilibria, say how far the law in this file is from each concept
    #[arg(long, value_name = "LAW")]
    test: Option<PathBuf>,
    #[command(flatten)]
    payoffs: PayoffsArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        self.output.check()?;
        let game = self.payoffs.read(&self.game)?.tabulate().map_err(|error| error.at(self.game.display()))?;
        let Some(path) = &self.test else { return self.output.emit(&study::equilibria(&game, &self.only)?) };
        let law = read_law(path, &States::Profiles(game.clone()))?;
        let mut result = study::test_law(&game, &law.value, &self.only).map_err(|error| error.at(path.display()))?;
        result.notes.merge(law.notes);
        self.output.emit(&result)
    }
}
