//! The options that say what a file of another tool leaves open.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use logitchain::format::Payoffs;
use logitchain::study::Subject;
use logitchain::{AnyGame, Game, Matrix, MatrixOptions, Result};

#[derive(clap::Args)]
pub struct PayoffsArgs {
    /// What a .npy game holds, where its shape does not show it
    #[arg(long, help_heading = "Input")]
    #[arg(value_parser = PossibleValuesParser::new(["potential", "utilities", "costs"]).try_map(|name| name.parse::<Payoffs>()))]
    payoffs: Option<Payoffs>,
}

impl PayoffsArgs {
    pub fn read(&self, path: &Path) -> Result<AnyGame> {
        self.payoffs.map_or_else(|| AnyGame::read(path), |payoffs| Game::read_npy(path, payoffs).map(AnyGame::from))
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
    /// A PRISM or Storm .lab file, whose labels --target and --start then accept
    #[arg(long, value_name = "FILE", requires = "matrix", help_heading = "Input")]
    labels: Option<PathBuf>,
}

impl MatrixArgs {
    pub fn read(&self, path: &Path) -> Result<Matrix> {
        let matrix = Matrix::read(path, MatrixOptions { transpose: self.transpose, rates: self.rates })?;
        match &self.labels {
            Some(labels) => matrix.with_labels(labels),
            None => Ok(matrix),
        }
    }
}
