//! The general solver, told nothing but the moves, finds the Gibbs law.

use logitchain::dynamics::{RuleSpec, rules};
use logitchain::format::MatrixFormat;
use logitchain::number::{Scalar, parse_exact};
use logitchain::param::BETA;
use logitchain::study::{self, Settings, Study};
use logitchain::{AnyGame, Exact, Game, Matrix, MatrixOptions, Precision};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

/// The rule's matrix as a list of moves, with its lines and so its states in a random order.
fn shuffled(study: &Study, rule: &'static RuleSpec, random: &mut ChaCha8Rng) -> Matrix {
    let mut list = Vec::new();
    MatrixFormat::List.write(&study::matrix(study, Some(rule)).unwrap(), &mut list).unwrap();
    let mut lines: Vec<&[u8]> = list.split_inclusive(|&byte| byte == b'\n').collect();
    lines[1..].shuffle(random);
    Matrix::from_bytes(&lines.concat(), MatrixOptions::default()).unwrap()
}

#[test]
fn in_every_entry_and_any_order_of_the_states() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for (name, beta) in
        ["planted-10x10", "wells-3x3x3"].into_iter().flat_map(|name| [0, 5, 90, 2100].map(|b| (name, b)))
    {
        let game = Game::read(format!("fixtures/{name}.json")).unwrap();
        let weight = |phi: &Exact| Precision::Digits(30).real(&(phi * Exact::from(beta))).exp();
        let weights: Vec<_> = game.potential().unwrap().values().iter().map(weight).collect();
        let total = weights.iter().fold(Precision::Digits(30).count(0), |total, weight| total + weight);
        let study = Study::new(game, Settings::default().with(&BETA, beta)).unwrap();
        for rule in [rules::LOG_LINEAR, rules::BINARY, rules::METROPOLIS] {
            let matrix = shuffled(&study, rule, &mut random);
            for (state, mass) in matrix.chain().stationary().unwrap().iter().enumerate() {
                let profile = study.subject().find(&matrix.state_name(state)).unwrap()[0];
                let ratio = (mass * &total / &weights[profile]).to_f64();
                assert!((ratio - 1.0).abs() < 1e-11, "{name}, {rule}, β = {beta}: {ratio}");
            }
        }
    }
}

#[test]
fn the_papers_example_has_its_printed_potential() {
    let game = AnyGame::from_bytes(b"(5, 2);(-1, -2)\n(-5, -4);(1, 4)", None).unwrap().tabulate().unwrap();
    let printed = ["4", "0", "-6", "2"].map(|value| parse_exact(value).unwrap() + Exact::from(6));
    assert_eq!(game.potential().unwrap().values()[..], printed);
}
