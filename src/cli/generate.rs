//! `logitchain generate`

use std::path::PathBuf;

use logitchain::Result;
use logitchain::format::read_graph_option;
use logitchain::study::Family;

use super::params::{OfFamily, ParamArgs};
use super::{Exit, progress, tell_notes};

/// A seeded game, the same on every platform
#[derive(clap::Args)]
#[command(after_help = "Examples:
  logitchain generate planted --players 3 --actions 4 --delta 0.075 --seed 7
  logitchain generate funnel --players 5 --radius 2 --form compact
  logitchain generate graphical --graph grid:4x4 --stage 4,0,3,2
  logitchain generate coverage --graph grid:3x3 --utility equal-share")]
pub struct Args {
    #[arg(help = format!("One of {}; planted is the paper's", family_names()))]
    family: &'static Family,
    #[command(flatten)]
    params: ParamArgs<OfFamily>,
    /// Print JSON, as is done without -o
    #[arg(long)]
    json: bool,
    /// Write to a file, whose extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn family_names() -> String {
    Family::all().map(Family::name).collect::<Vec<_>>().join(", ")
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let Self { family, mut params, json, output } = self;
        let mut notes = read_graph_option(&mut params.values)?;
        let (game, more) = family.generate(&params.values)?;
        notes.merge(more);
        output.iter().filter_map(|path| game.lost_in(path)).for_each(|note| notes.add(note));
        progress::stop();
        tell_notes(&notes);
        output.iter().try_for_each(|path| game.write(path))?;
        if json || output.is_none() {
            game.write("-")?;
        }
        Ok(Exit::Done)
    }
}
