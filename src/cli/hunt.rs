//! `logitchain hunt`

use std::path::PathBuf;

use logitchain::Result;
use logitchain::claims::Claim;
use logitchain::dynamics::RuleSpec;
use logitchain::report::HuntReport;
use logitchain::study::{self, HuntOptions};

use super::Exit;
use super::options::{CertifyArgs, whole};
use super::output::OutputArgs;

/// Searches small games for the one that strains a claim most, and shrinks it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  logitchain hunt --claim lemma-4 -o counterexample.json")]
pub struct Args {
    /// The claim, by an id that `logitchain claims` lists
    #[arg(long, value_name = "ID", value_parser = Claim::named)]
    claim: &'static Claim,
    /// The rule [default: all that the claim speaks of]
    #[arg(long, value_name = "R")]
    rule: Option<&'static RuleSpec>,
    /// The number of players [default: 2 or 3]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// The number of actions [default: the least that the claim allows, or up to two more]
    #[arg(long, value_name = "A")]
    actions: Option<usize>,
    /// The number of games to try; the default takes seconds at the default sizes
    #[arg(long, value_name = "GAMES", value_parser = whole::<usize>, default_value_t = HuntOptions::default().budget)]
    budget: usize,
    /// Seed of the search
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    proof: CertifyArgs,
    /// Write the game to a file, whose extension picks the format
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Print JSON in place of a table
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Self { claim, rule, players, actions, budget, seed, proof: CertifyArgs { certify }, output, json } = self;
        let found = study::hunt(claim, &HuntOptions { rule, players, actions, budget, seed, certify })?;
        // A search is not lost with its file: the report then carries the game in its command.
        let written = output.as_deref().map(|path| found.game.write(path).map(|()| path)).transpose();
        let report = HuntReport::new(&found, written.clone().ok().flatten())?;
        let exit = OutputArgs { json, ..OutputArgs::default() }.emit(&report)?;
        written.map(|_| exit)
    }
}
