//! Multiplicative weights and swap regret.

use approx::assert_relative_eq;
use logitchain::dynamics::regret::{Adversary, Algorithm, Learner};
use logitchain::study::{NoRegretOptions, Opponent, no_regret};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{LIGHTS, drawn, each};
use crate::known_chains::{assert_list, assert_within};
use crate::support::{Scratch, real, run};

fn double(value: &Value) -> f64 {
    real(value).to_f64()
}

fn normalised(weights: &[f64]) -> Vec<f64> {
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

#[test]
fn learners_follow_the_plain_updates() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let [mut mwu, mut swap] =
        [Algorithm::Mwu, Algorithm::SwapRegret].map(|kind| Learner::new(kind, 4, 50, Some(0.25)).unwrap());
    let (mut weights, mut copies, mut charged) = ([1.0; 4], [[1.0; 4]; 4], [[0.0; 4]; 4]);
    for _ in 0..50 {
        assert_relative_eq!(mwu.strategy()[..], normalised(&weights)[..], max_relative = 1e-13);
        let played = swap.strategy().to_vec();
        let next: Vec<f64> = (0..4).map(|to| (0..4).map(|j| played[j] * normalised(&copies[j])[to]).sum()).collect();
        assert_relative_eq!(played[..], next[..], max_relative = 1e-13);
        let costs: [f64; 4] = random.random();
        for (a, cost) in costs.into_iter().enumerate() {
            weights[a] *= 0.75f64.powf(cost);
            (0..4).for_each(|j| copies[j][a] *= 0.75f64.powf(played[j] * cost));
            (0..4).for_each(|j| charged[j][a] += played[j] * cost);
        }
        mwu.observe(&costs);
        swap.observe(&costs);
    }
    let saved: f64 = (0..4).map(|j| charged[j][j] - charged[j].into_iter().fold(f64::INFINITY, f64::min)).sum();
    assert_relative_eq!(swap.regret(), saved / 50.0, max_relative = 1e-12);
}

/// The gap comes from the averaged law in exact arithmetic, and the regrets from each round in doubles.
#[test]
fn regret_stays_under_its_bound_and_is_the_distance_from_equilibrium() {
    for seed in 0..40 {
        let (game, rounds) = (drawn(seed, 1 + seed as usize % 4, 4), [1, 7, 100, 2000, 500][seed as usize / 8]);
        for algorithm in [Algorithm::Mwu, Algorithm::SwapRegret] {
            let options = NoRegretOptions { algorithm, rounds: Some(rounds), rate: None };
            let result = no_regret(&Opponent::Game(game.clone()), &options).unwrap();
            assert!(result.curve.iter().all(|point| point.regret.iter().zip(&point.bound).all(|(r, b)| r <= b)));
            let most = result.players.iter().map(|player| player.regret).fold(0.0, f64::max);
            assert_relative_eq!(result.equilibrium_gap.unwrap().to_f64(), most, epsilon = 1e-13);
            for (player, n) in result.players.iter().zip(game.shape().counts().iter().map(|&n| n as f64)) {
                let copies = if algorithm == Algorithm::Mwu { 1.0 } else { n };
                let bound = 2.0 * (copies * n.ln() / rounds as f64).sqrt();
                assert!(player.regret <= bound && (bound > 1.0 || (player.bound - bound).abs() < 1e-14), "seed {seed}");
            }
        }
    }
}

/// One action falls behind by a factor of e^−1300, and must still come back.
#[test]
fn no_weight_underflows_over_ten_million_rounds() {
    let mut learner = Learner::new(Algorithm::Mwu, 2, 10_000_000, None).unwrap();
    (0..4_900_000).for_each(|_| _ = learner.observe(&[0.0, 1.0]));
    let expected = 4.9e6 * (1.0 - learner.rate()).log10();
    assert!(expected < -500.0);
    assert_relative_eq!(learner.full_strategy()[1].log10(), expected, max_relative = 1e-9);
    (0..5_100_000).for_each(|_| _ = learner.observe(&[1.0, 0.0]));
    assert!(learner.strategy()[1] > 0.999_999);
    assert!(0.0 < learner.regret() && learner.regret() <= 2.0 * (2f64.ln() / 1e7).sqrt());
}

#[test]
fn swap_regret_survives_weights_far_below_a_double() {
    let mut learner = Learner::new(Algorithm::SwapRegret, 3, 30_000, Some(0.5)).unwrap();
    (0..10_000).for_each(|_| _ = learner.observe(&[0.0, 1.0, 1.0]));
    assert!(learner.full_strategy().iter().all(|chance| chance.log10().is_finite()));
    (0..20_000).for_each(|_| _ = learner.observe(&[1.0, 1.0, 0.0]));
    assert!(learner.strategy()[2] > 0.99 && learner.regret() <= learner.bound());
}

#[test]
fn the_adversaries_show_the_lower_bounds() {
    let punished = run("learn --method mwu --adversary punishing --actions 4 --json").json();
    let costs =
        ["deterministic_cost", "deterministic_regret", "best_fixed_cost"].map(|name| &punished["yardsticks"][name]);
    assert_list(&json!(costs), "1 3/4 1/4");
    assert_eq!(double(&punished["yardsticks"]["best_switching_cost"]), 0.0);
    assert!((0.25..0.26).contains(&double(&punished["yardsticks"]["cost"])));
    // The better of two actions leads T/2 by √(T/2π) on average.
    let regret = |seed| {
        let coins = Opponent::Adversary { kind: Adversary::Random, actions: 2, seed };
        let options = NoRegretOptions { algorithm: Algorithm::Mwu, rounds: Some(900), rate: None };
        no_regret(&coins, &options).unwrap().players[0].regret
    };
    let mean = (0..300).map(regret).sum::<f64>() / 300.0;
    assert_relative_eq!(mean, (std::f64::consts::TAU * 900.0).sqrt().recip(), max_relative = 0.1);
}

#[test]
fn costs_come_from_any_file_and_are_scaled() {
    let scratch = Scratch::new();
    let learn =
        |name: &str, text: &str| run(&format!("learn --method mwu --json --costs {}", scratch.file(name, text)));
    for (name, text) in [
        ("a.csv", "0,1\n1,0\n0,1\n"),
        ("b.csv", "round;x;y\n;EUR;EUR\n1;10;30\n2;30;10\n3;10;30\n"),
        ("c.json", "[[-1,1],[1,-1],[-1,1]]"),
    ] {
        let result = learn(name, text).json();
        let second = 1.0 / (2.0 - (2f64.ln() / 3.0).sqrt());
        assert_within(&each(&result["players"], "regret"), &(second / 3.0).to_string(), 1e-14);
        assert_eq!(result["notes"].to_string().contains("scaled"), name != "a.csv");
    }
    learn("ragged.json", "[[0, 1], [1]]").fails(2, &["ragged.json", "round 2"]);
    learn("word.csv", "0,1\n1,0\n0,x\n").fails(2, &["line 3", "`x`"]);
    run("learn --method mwu --costs fixtures/files/commute-costs.csv --rounds 9").fails(2, &["4 rows"]);
}

#[test]
fn curves_export_and_plot_and_the_average_play_can_be_tested() {
    let scratch = Scratch::new();
    let [plot, saved] = ["regret.svg", "play.json"].map(|name| scratch.path(name).display().to_string());
    let sheet = run(&format!("learn {LIGHTS} --method swap-regret --rounds 1e3 --csv --plot {plot} -o {saved}")).stdout;
    assert!(
        sheet.starts_with("t,regret_1,bound_1,regret_2,bound_2,equilibrium_gap,equilibrium_gap_in_payoffs\n1,")
            && sheet.contains("\n1000,"),
        "{sheet}"
    );
    assert!(std::fs::read_to_string(plot).unwrap().contains("regret per round"));
    let learned: Value = serde_json::from_slice(&std::fs::read(&saved).unwrap()).unwrap();
    let tested = run(&format!("equilibria {LIGHTS} --test {saved} --json")).json();
    assert_relative_eq!(
        double(&tested["correlated"]["gap"]),
        double(&learned["equilibrium_gap_in_payoffs"]),
        epsilon = 1e-14
    );
    run(&format!("learn {LIGHTS} --method mwu --rounds 1e15")).fails(3, &["limit", "--rounds"]);
    run(&format!("learn {LIGHTS} --method mwu --learning-rate 0.7")).fails(2, &["at most 0.5"]);
}
