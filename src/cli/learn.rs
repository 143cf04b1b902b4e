//! `logitchain learn`

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use logitchain::dynamics::regret::{Adversary, Algorithm};
use logitchain::format::{extension, read_costs, read_law, write_file};
use logitchain::plot::figures;
use logitchain::report::write_dot;
use logitchain::study::{self, BestResponseOptions, NoRegretOptions, Notes, Opponent, StartAt, States};
use logitchain::{AnyGame, Error, Result};

use super::files::PayoffsArgs;
use super::options::{names_a_file, whole};
use super::output::OutputArgs;
use super::plot::PlotArgs;
use super::{Exit, progress, tell};

/// Best responses, multiplicative weights or swap regret, with each regret against its bound
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("opponent").required(true), after_help = "Examples:
  logitchain learn fixtures/lecture/six-edges.json --method best-response
  logitchain learn fixtures/lecture/traffic-lights.json \\
    --method swap-regret --rounds 1e5
  logitchain learn --adversary random --method mwu")]
pub struct Args {
    /// The game's file, or - for standard input
    #[arg(group = "opponent")]
    game: Option<PathBuf>,
    /// The dynamics
    #[arg(long, value_enum, ignore_case = true, default_value = "best-response")]
    method: Method,
    /// Rounds to play; for best-response, the most moves of the single path [default: 1e4; 1e6]
    #[arg(long, value_name = "T", value_parser = parse_rounds)]
    rounds: Option<u64>,
    /// Seed of the single path's start, or of the random adversary [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// uniform, a profile such as 1,3, or a file holding a law [default: uniform]
    #[arg(long, value_name = "S", allow_hyphen_values = true, help_heading = "Best responses")]
    start: Option<String>,
    /// Follow only the single path, without building the graph
    #[arg(long, conflicts_with = "dot", help_heading = "Best responses")]
    path: bool,
    /// Write the graph as DOT in place of the result, as -o FILE.dot does
    #[arg(long, conflicts_with_all = ["json", "csv"], help_heading = "Best responses")]
    dot: bool,
    /// The update's ε, at most 0.5 [default: the one with the least bound after T rounds]
    #[arg(long, value_name = "E", allow_hyphen_values = true, help_heading = "Regret")]
    learning_rate: Option<f64>,
    /// In place of GAME: one learner's costs, with a row for each round (.csv, .json or .npy)
    #[arg(long, value_name = "FILE", group = "opponent", help_heading = "Regret")]
    costs: Option<PathBuf>,
    /// In place of GAME: one learner against an adversary
    #[arg(long, value_parser = ["punishing", "random"], group = "opponent", help_heading = "Regret")]
    adversary: Option<String>,
    /// The learner's number of actions against an adversary [default: 2]
    #[arg(long, value_name = "N", conflicts_with_all = ["game", "costs"], help_heading = "Regret")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    actions: Option<usize>,
    #[command(flatten)]
    payoffs: PayoffsArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    BestResponse,
    Mwu,
    SwapRegret,
}

fn parse_rounds(text: &str) -> Result<u64> {
    match whole(text)? {
        0 => Err(Error::Input("the rounds must be a whole number from 1 up".into())),
        rounds => Ok(rounds),
    }
}

/// Refuses the first of the `options` that was given, since only `methods` use it.
fn refuse_any<const N: usize>(options: [(&str, bool); N], methods: &str) -> Result<()> {
    match options.into_iter().find(|(_, given)| *given) {
        Some((name, _)) => Err(Error::Input(format!("{name} needs --method {methods}"))),
        None => Ok(()),
    }
}

/// Tells of each of the `options` that was given, and has no effect for this `reason`.
fn note_idle<const N: usize>(options: [(&str, bool); N], reason: &str) {
    for (name, _) in options.into_iter().filter(|(_, given)| *given) {
        tell(format_args!("note: {name} has no effect, as {reason}"));
    }
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        match self.method {
            Method::BestResponse => self.best_response(),
            Method::Mwu => self.no_regret(Algorithm::Mwu),
            Method::SwapRegret => self.no_regret(Algorithm::SwapRegret),
        }
    }

    fn best_response(&self) -> Result<Exit> {
        let given = [("--learning-rate", self.learning_rate.is_some()), ("--plot", self.plot.plot.is_some())];
        refuse_any(given, "mwu or swap-regret")?;
        let no_game = || Error::Input("--costs and --adversary need --method mwu or swap-regret".into());
        let (path, target) = (self.game.as_ref().ok_or_else(no_game)?, self.output.output.as_deref());
        if self.dot || target.is_some_and(|target| ["dot", "gv"].contains(&&*extension(target))) {
            let of_a_path = [("--start", self.start.is_some()), ("--rounds", self.rounds.is_some())];
            note_idle(of_a_path, "the graph has every path");
            note_idle([("--seed", self.seed.is_some()), ("--path", self.path)], "the graph has every path");
            let game = self.payoffs.read(path)?.tabulate()?;
            progress::stop();
            super::tell_notes(&game.notes().into());
            return write_file(target.unwrap_or(Path::new("-")), |out| write_dot(&game, out)).map(|()| Exit::Done);
        }
        self.output.check()?;
        let (game, usual) = (self.payoffs.read(path)?, BestResponseOptions::default());
        let mut notes = Notes::default();
        let options = BestResponseOptions {
            start: self.start(&game, &mut notes).map_err(|error| error.at("--start"))?,
            seed: self.seed.unwrap_or_default(),
            most_moves: self.rounds.map_or(usual.most_moves, |rounds| rounds.try_into().unwrap_or(usize::MAX)),
            path_only: self.path,
        };
        note_idle([("--seed", self.seed.is_some() && options.start != StartAt::Uniform)], "the start is given");
        let mut result = study::best_response(&game, &options)?;
        result.notes.merge(notes);
        self.output.emit(&result)
    }

    /// A profile's name wins over a file of that name.
    fn start(&self, game: &AnyGame, notes: &mut Notes) -> Result<StartAt> {
        let Some(text) = self.start.as_ref().filter(|text| !text.eq_ignore_ascii_case("uniform")) else {
            return Ok(StartAt::Uniform);
        };
        if names_a_file(text)
            && let states = States::Profiles(game.tabulate()?)
            && states.find(text).is_err()
        {
            return read_law(Path::new(text), &states).map(|law| StartAt::Law(law.tell(notes)));
        }
        Ok(StartAt::State(text.clone()))
    }

    fn no_regret(&self, algorithm: Algorithm) -> Result<Exit> {
        refuse_any([("--start", self.start.is_some()), ("--path", self.path), ("--dot", self.dot)], "best-response")?;
        self.output.check()?;
        let is_random = self.adversary.as_deref() == Some("random");
        note_idle([("--seed", self.seed.is_some() && !is_random)], "nothing is drawn at random");
        let mut notes = Notes::default();
        let opponent = match (&self.game, &self.costs) {
            (Some(path), _) => Opponent::players_of(&self.payoffs.read(path)?)?,
            (_, Some(path)) => Opponent::Costs(read_costs(path)?.tell(&mut notes)),
            _ => {
                let kind = if is_random { Adversary::Random } else { Adversary::Punishing };
                Opponent::Adversary { kind, actions: self.actions.unwrap_or(2), seed: self.seed.unwrap_or_default() }
            }
        };
        let mut result =
            study::no_regret(&opponent, &NoRegretOptions { algorithm, rounds: self.rounds, rate: self.learning_rate })?;
        result.notes.merge(notes);
        let exit = self.output.emit(&result)?;
        self.plot.draw(|| Ok(figures::regrets(&result))).map(|()| exit)
    }
}
