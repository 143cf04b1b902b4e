//! `logitchain generate`

use std::path::PathBuf;

use logitchain::number::parse_exact;
use logitchain::study::{self, Family, Form, Recipe};
use logitchain::{Exact, Result};

use super::{Exit, progress};

/// A seeded game, the same on every platform
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain generate planted --players 3 --actions 4 --delta 0.075 --seed 7
  logitchain generate funnel --players 5 --radius 2 --form compact")]
pub struct Args {
    /// planted (the paper's), random, wells, coordination, funnel, congestion or max-cut
    family: Family,
    /// Number of players [default: 2; funnel 12, congestion 4, max-cut 8]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Number of actions, or one number for each player [default: 10; funnel and congestion 4]
    #[arg(long, value_name = "A,…", value_delimiter = ',')]
    actions: Vec<usize>,
    /// From the highest peak of the potential to the next [default: 0.1]
    #[arg(long, value_name = "D", value_parser = parse_exact, allow_hyphen_values = true)]
    delta: Option<Exact>,
    /// Number of deep wells in wells [default: the least number of actions]
    #[arg(long, value_name = "K")]
    wells: Option<usize>,
    /// How many players off the first action bring a funnel down to its plateau [default: 3]
    #[arg(long, value_name = "R")]
    radius: Option<usize>,
    /// Number of resources in congestion [default: 6]
    #[arg(long, value_name = "R")]
    resources: Option<usize>,
    /// Number of edges in max-cut [default: half of all pairs, at most 5 for each player]
    #[arg(long, value_name = "M")]
    edges: Option<usize>,
    /// Draw weights for the players in congestion, or for the edges in max-cut
    #[arg(long)]
    weighted: bool,
    /// Seed of what is drawn at random
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// table, compact, or auto, which tabulates only a symmetric family of up to 65,536 profiles
    #[arg(long, default_value = "auto")]
    form: Form,
    /// Print JSON, as is done without -o
    #[arg(long)]
    json: bool,
    /// Write to a file, whose extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Self {
            family,
            players,
            actions,
            delta,
            wells,
            radius,
            resources,
            edges,
            weighted,
            seed,
            form,
            json,
            output,
        } = self;
        let game = study::generate(
            family,
            &Recipe { players, actions, delta, wells, radius, resources, edges, weighted, seed, form },
        )?;
        progress::stop();
        output.iter().try_for_each(|path| game.write(path))?;
        if json || output.is_none() {
            game.write("-")?;
        }
        Ok(Exit::Done)
    }
}
