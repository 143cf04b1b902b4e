//! Arguments, progress and exit codes: the only code that prints.

mod exit;
mod expect;
mod files;
mod formulas;
mod help;
mod messages;
mod options;
mod output;
mod params;
mod paths;
mod plot;
mod progress;
mod spelling;
mod stop;

mod analyze;
mod bounds;
mod check;
mod claims;
mod compare;
mod completions;
mod convert;
mod curve;
mod equilibria;
mod fixation;
mod generate;
mod hunt;
mod landscape;
mod learn;
mod man;
mod matrix;
mod passage;
mod quantities;
mod reproduce;
mod simulate;
mod spectrum;
mod stationary;
mod sweep;

use std::error::Error as _;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use logitchain::{Error, Result};

use exit::Exit;
use messages::{tell, tell_notes};

/// Exact analysis of learning in potential games, right at any β.
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to compute on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = thread_count, help_heading = "Computation")]
    threads: Option<NonZeroUsize>,
    /// Say on standard error what is being computed, and how
    #[arg(short, long, global = true, help_heading = "Computation")]
    verbose: bool,
}

const AFTER_HELP: &str = "Examples:
  logitchain analyze fixtures/planted-10x10.json
  logitchain check fixtures/planted-4x4.json --beta 4 --bound 'gap >= 0.1'
  logitchain help matrix

Exit codes: 0 done; 1 a violated claim, or a difference from --expect; 2 bad input or usage;
3 past a stated limit, or not computable to the promised accuracy.";

/// Each subcommand is a file with an `Args` that has a `run`; the doc comment of `Args` is its help.
/// What stands in brackets is passed to `run`.
macro_rules! commands {
    ($($name:ident => $module:ident $(($argument:expr))?,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($name(Box<$module::Args>),)*
        }

        impl Command {
            fn run(self) -> Result<Exit> {
                match self {
                    $(Self::$name(args) => args.run($($argument)?),)*
                }
            }
        }
    };
}

commands! {
    Analyze => analyze,
    Stationary => stationary,
    Curve => curve,
    Passage => passage,
    Spectrum => spectrum,
    Fixation => fixation,
    Matrix => matrix,
    Generate => generate,
    Convert => convert,
    Check => check,
    Claims => claims,
    Bounds => bounds,
    Quantities => quantities,
    Compare => compare,
    Hunt => hunt,
    Landscape => landscape,
    Equilibria => equilibria,
    Learn => learn,
    Simulate => simulate,
    Sweep => sweep,
    Reproduce => reproduce,
    Completions => completions(Cli::command()),
    Man => man(Cli::command()),
}

pub fn main() -> ExitCode {
    logitchain::spelling::set(spelling::spell);
    let parsed =
        help::grouped(Cli::command()).try_get_matches().and_then(|words| Ok((Cli::from_arg_matches(&words)?, words)));
    let exit = match parsed {
        Ok((cli, words)) => run(cli, &words).unwrap_or_else(|error| {
            tell(format_args!("error: {error}"));
            Exit::of(&error)
        }),
        Err(usage) => {
            if usage.use_stderr() {
                // It repeats what was typed.
                usage.render().to_string().lines().for_each(tell);
            } else {
                // With nowhere left to report a failure to print, the exit code has to do.
                let _ = usage.print();
            }
            let otherwise = if usage.use_stderr() { Exit::BadInput } else { Exit::Done };
            usage.source().and_then(|source| source.downcast_ref()).map_or(otherwise, Exit::of)
        }
    };
    ExitCode::from(exit as u8)
}

fn thread_count(text: &str) -> Result<NonZeroUsize> {
    text.parse().map_err(|_| Error::Input("expected a whole number, 1 or more".into()))
}

fn run(cli: Cli, words: &ArgMatches) -> Result<Exit> {
    words.subcommand().map_or(Ok(()), |(_, options)| paths::check(options))?;
    if let Some(threads) = cli.threads {
        let cores = std::thread::available_parallelism().unwrap_or(threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(cores).get()).build_global();
        pool.map_err(|error| Error::Limit(format!("cannot start {threads} threads: {error}")))?;
    }
    #[cfg(unix)]
    stop::watch_signals()?;
    progress::start(cli.verbose);
    let exit = cli.command.run();
    progress::stop();
    exit
}
