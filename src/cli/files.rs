//! The options that say what a file of another tool leaves open.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use logitchain::format::{GameOptions, Payoffs, PlayersAxis};
use logitchain::study::Subject;
use logitchain::{AnyGame, Matrix, MatrixOptions, Result};

#[derive(clap::Args)]
pub struct PayoffsArgs {
    /// What the numbers of a CSV or .npy game are; zero-sum reads one table as the first player's gain
    #[arg(long, help_heading = "Input")]
    #[arg(value_parser = PossibleValuesParser::new(["potential", "utilities", "costs", "zero-sum"]).try_map(|name| name.parse::<Payoffs>()))]
    payoffs: Option<Payoffs>,
    /// The axis of a .npy game that runs over the players: first from numpy.stack, last from QuantEcon
    #[arg(long, value_name = "AXIS", requires = "payoffs", help_heading = "Input")]
    #[arg(value_parser = PossibleValuesParser::new(["first", "last"]).try_map(|name| name.parse::<PlayersAxis>()))]
    players_axis: Option<PlayersAxis>,
}

impl PayoffsArgs {
    pub fn read(&self, path: &Path) -> Result<AnyGame> {
        AnyGame::read_as(path, GameOptions { payoffs: self.payoffs, players_axis: self.players_axis })
    }

    pub fn subject(&self, path: &Path) -> Result<Subject> {
        Subject::new(self.read(path)?).map_err(|error| error.at(path.display()))
    }
}

/// Needs an argument `matrix` beside it.
#[derive(clap::Args)]
pub struct MatrixArgs {
    /// Each column of the matrix, not each row, holds a state's moves
    #[arg(long, requires = "matrix", help_heading = "Input")]
    transpose: bool,
    /// The matrix holds rates in continuous time; a generator or a file that says so needs no flag
    #[arg(long, requires = "matrix", help_heading = "Input")]
    rates: bool,
    /// The matrix holds counts or weights: divide each row by its sum
    #[arg(long, requires = "matrix", conflicts_with = "rates", help_heading = "Input")]
    normalize: bool,
    /// A PRISM or Storm .lab file, whose labels --target and --start then accept
    #[arg(long, value_name = "FILE", requires = "matrix", help_heading = "Input")]
    labels: Option<PathBuf>,
}

impl MatrixArgs {
    pub fn read(&self, path: &Path) -> Result<Matrix> {
        let Self { transpose, rates, normalize, .. } = *self;
        let matrix = Matrix::read(path, MatrixOptions { transpose, rates, normalize })?;
        match &self.labels {
            Some(labels) => matrix.with_labels(labels),
            None => Ok(matrix),
        }
    }
}
