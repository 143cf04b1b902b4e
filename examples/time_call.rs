//! Times one study from Rust, for `benches/python_overhead.py`: `time_call COMMAND GAME BETA CALLS` prints the
//! seconds of each call. The game is read once, as a Python user holds a `Game`.

use std::hint::black_box;
use std::time::Instant;

use logitchain::number::parse_exact;
use logitchain::study::{self, CurveOptions, LandscapeOptions, RuleName, Settings, Setup, SimulateOptions};
use logitchain::{Error, Game, Result};

fn call(command: &str, setup: &Setup) -> Result<()> {
    match command {
        "analyze" => black_box(study::analyze(setup, &[], &[])).map(drop),
        "stationary" => black_box(study::stationary(setup, Some(RuleName::FixedShare))).map(drop),
        "curve" => black_box(study::curve(setup, &CurveOptions::default())).map(drop),
        "landscape" => black_box(study::landscape(setup, &LandscapeOptions::default())).map(drop),
        "simulate" => black_box(study::simulate(setup, &SimulateOptions::default())).map(drop),
        _ => Err(Error::Input(format!("there is no command `{command}`"))),
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, game, beta, calls] = &arguments[..] else { return Err("usage: COMMAND GAME BETA CALLS".into()) };
    let (game, settings) = (Game::read(game)?, Settings { beta: Some(parse_exact(beta)?), ..Settings::default() });
    for _ in 0..calls.parse::<usize>()? {
        let start = Instant::now();
        call(command, &Setup::new(game.clone(), settings.clone())?)?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
