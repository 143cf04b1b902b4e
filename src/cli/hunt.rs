//! `logitchain hunt`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use logitchain::Result;
use logitchain::dynamics::RuleSpec;
use logitchain::report::HuntReport;
use logitchain::study::{self, HuntFamily, HuntOptions, parse_counts};

use super::Exit;
use super::formulas::BoundArgs;
use super::options::{CertifyArgs, whole};
use super::output::OutputArgs;
use super::params::{OfHunt, ParamArgs, rule_help};

/// Searches small games for one that refutes a claim, or else strains it most, and shrinks it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain hunt --bound 'regret <= log(states)/(2*beta)' -o found.json
  logitchain hunt --claim lemma-4")]
pub struct Args {
    #[arg(long, value_name = "R,…", value_delimiter = ',', help = rule_help("Any", "those that the claim speaks of; log-linear for --bound"))]
    rule: Vec<&'static RuleSpec>,
    #[arg(long, value_name = "FAMILY", help = family_help())]
    family: Option<HuntFamily>,
    /// The number of players, or a range such as 2..4 [default: 2..6; 2..3 for the paper's claims]
    #[arg(long, value_name = "N", value_parser = parse_counts)]
    players: Option<RangeInclusive<usize>>,
    /// The number of actions, or a range [default: 2..8; up to two more than one of the paper's claims needs]
    #[arg(long, value_name = "A", value_parser = parse_counts)]
    actions: Option<RangeInclusive<usize>>,
    /// The most games to try; the default takes seconds at the default sizes
    #[arg(long, value_name = "GAMES", value_parser = whole::<usize>, default_value_t = HuntOptions::default().budget)]
    budget: usize,
    /// Seed of the search
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    bounds: BoundArgs,
    #[command(flatten)]
    params: ParamArgs<OfHunt>,
    #[command(flatten)]
    proof: CertifyArgs,
    /// Write the game to a file, whose extension picks the format
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Print JSON in place of a table
    #[arg(long, help_heading = "Output")]
    json: bool,
}

fn family_help() -> String {
    let names: Vec<&str> = HuntFamily::all().map(HuntFamily::name).collect();
    format!("Try only games of one of {} [default: any game]", names.join(", "))
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Self { rule: rules, family, players, actions, budget, seed, bounds, params, proof, output, json } = self;
        let (mut values, ranges, certify) = (params.values, params.ranges, proof.certify);
        super::tell_notes(&logitchain::format::read_graph_option(&mut values)?);
        let options = HuntOptions { rules, family, players, actions, values, ranges, budget, seed, certify };
        let found = study::hunt(&bounds.read()?, &options)?;
        // A search is not lost with its file: the report then carries the game in its command.
        let written = output.as_deref().map(|path| found.game.write(path).map(|()| path)).transpose();
        let report = HuntReport::new(&found, written.clone().ok().flatten())?;
        let exit = OutputArgs { json, ..OutputArgs::default() }.emit(&report)?;
        written.map(|_| exit)
    }
}
