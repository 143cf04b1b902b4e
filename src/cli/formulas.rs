//! The options that name claims, and state bounds and values as formulas.

use std::path::PathBuf;

use logitchain::Result;
use logitchain::study::{BoundOptions, Bounds, BoundsFile};

const HEADING: &str = "Claims and formulas";

#[derive(clap::Args)]
pub struct BoundArgs {
    /// Claims by id: those of `logitchain claims` and `logitchain bounds`, or some of those in --bounds
    #[arg(long, value_name = "ID,…", value_delimiter = ',', help_heading = HEADING)]
    claim: Vec<String>,
    /// A claim of your own, such as 'mixing_time <= log(4/mu_min)/gap'; may be repeated
    #[arg(long, value_name = "F", allow_hyphen_values = true, help_heading = HEADING)]
    bound: Vec<String>,
    /// A TOML file of named bounds, or `library` for the known ones; may be repeated
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    bounds: Vec<PathBuf>,
    /// A hypothesis, such as 'reversible and beta > 0'; where it fails, the verdict is not-applicable
    #[arg(long, value_name = "F", allow_hyphen_values = true, help_heading = HEADING)]
    given: Vec<String>,
    /// The bound must hold for each value, as in t=1..100; the worst is reported
    #[arg(long = "for", value_name = "NAME=LIST", help_heading = HEADING)]
    variables: Vec<String>,
    #[command(flatten)]
    values: LetArgs,
}

impl BoundArgs {
    pub fn read(&self) -> Result<Bounds> {
        Bounds::new(BoundOptions {
            claims: self.claim.clone(),
            bounds: self.bound.clone(),
            given: self.given.clone(),
            variables: self.variables.clone(),
            definitions: self.values.definitions.clone(),
            files: self.bounds.iter().map(BoundsFile::read).collect::<Result<_>>()?,
        })
    }
}

#[derive(clap::Args)]
pub struct LetArgs {
    /// Name a value, as in 'relaxation=1/gap'; `logitchain quantities` lists what a formula can use
    #[arg(long = "let", value_name = "NAME=F", help_heading = HEADING)]
    definitions: Vec<String>,
}

impl LetArgs {
    pub fn read(&self) -> Result<Bounds> {
        Bounds::new(BoundOptions { definitions: self.definitions.clone(), ..BoundOptions::default() })
    }
}
