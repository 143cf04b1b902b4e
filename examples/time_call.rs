//! Times one study from Rust, for `benches/python_overhead.py`: `time_call COMMAND GAME BETA CALLS` prints the
//! seconds of each call. The game is read once, as a Python user holds a `Game`.

use std::hint::black_box;
use std::time::Instant;

use logitchain::dynamics::rules;
use logitchain::number::parse_exact;
use logitchain::param::BETA;
use logitchain::study::{self, CurveOptions, LandscapeOptions, Settings, SimulateOptions, Study};
use logitchain::{Error, Game, Result};

fn call(command: &str, study: &Study) -> Result<()> {
    match command {
        "analyze" => black_box(study::analyze(study, &[], &[])).map(drop),
        "stationary" => black_box(study::stationary(study, Some(rules::FIXED_SHARE))).map(drop),
        "curve" => black_box(study::curve(study, &CurveOptions::default())).map(drop),
        "landscape" => black_box(study::landscape(study, &LandscapeOptions::default())).map(drop),
        "simulate" => black_box(study::simulate(study, &SimulateOptions::default())).map(drop),
        _ => Err(Error::Input(format!("there is no command `{command}`"))),
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, game, beta, calls] = &arguments[..] else { return Err("usage: COMMAND GAME BETA CALLS".into()) };
    let (game, settings) = (Game::read(game)?, Settings::default().with(&BETA, parse_exact(beta)?));
    for _ in 0..calls.parse::<usize>()? {
        let start = Instant::now();
        call(command, &Study::new(game.clone(), settings.clone())?)?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
