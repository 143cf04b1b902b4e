//! Resistances, stochastic potentials and the limit law.

use logitchain::number::Scalar;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::*;
use crate::support::{real, run};

/// Small whole payoffs, which tie often.
fn table(counts: &[usize], random: &mut ChaCha8Rng) -> Value {
    match counts {
        [] => random.random_range(0..5).into(),
        [count, rest @ ..] => (0..*count).map(|_| table(rest, random)).collect(),
    }
}

#[test]
fn the_law_at_a_tiny_noise_has_the_limit_and_the_decay_rates() {
    let shapes: [&[usize]; 4] = [&[2, 5], &[4, 4], &[2, 3, 3], &[2; 5]];
    let rules = [
        "log-linear",
        "binary",
        "metropolis --trial uniform",
        "fixed-share --xi 0.1",
        "best-response",
        "better-response --inertia 1/3",
        "alpha-rank --population 3",
    ];
    let schedules = ["one", "round-robin", "everybody", "independent", "one"];
    (0..70).into_par_iter().for_each(|seed: usize| {
        let (counts, rule, mut random) = (shapes[seed % 4], rules[seed % 7], ChaCha8Rng::seed_from_u64(seed as u64));
        let mut game = match seed % 3 {
            0 => json!({"potential": table(counts, &mut random)}),
            _ => json!({"utilities": counts.iter().map(|_| table(counts, &mut random)).collect::<Value>()}),
        };
        let (mut options, mutates) = (format!("--rule {rule}"), rule.contains("response"));
        if !rule.starts_with("alpha") {
            options += &format!(" --schedule {}", schedules[seed % 5]);
            if random.random() {
                game["moves"] =
                    counts.iter().map(|&count| (1..count).map(|k| json!([k, k + 1])).collect::<Value>()).collect();
            }
            if !mutates && random.random() {
                options += &format!(" --beta-factors {}", ["2", "1", "3", "1", "1"][..counts.len()].join(","));
            }
        }
        let (noise, depth) = if mutates { ("--mutation 1e-300", 300.0 * 10f64.ln()) } else { ("--beta 700", 700.0) };
        let law = result(&game.to_string(), &format!("stationary {options} {noise}"));
        // The searches for a β are beside the point, and are left out at a large ε.
        let found = result(&game.to_string(), &format!("landscape {options} --passages 0 --epsilon 0.99"));
        for (state, mass) in law["stationary"].as_array().unwrap().iter().map(real).enumerate() {
            let rate = (-mass.ln().to_f64() / depth).round();
            assert_eq!(real(&found["decay_rates"][state]).to_f64(), rate, "{options} on {game}");
            let limit = if rate == 0.0 { json!(mass.to_string()) } else { json!(0) };
            assert_near(&found["limit"][state], &limit, 1e-11, &format!("{options} on {game}"));
        }
    });
}

#[test]
fn the_resistances_of_a_convention_count_the_mutations_that_tip_it() {
    // With 7 others, stag is a best response against 5 stags or more. So 3 mutations leave it, and 5 reach it.
    let found = result(STAG_HUNT, "landscape --rule best-response");
    let truth = json!([
        {"states": [[0, 8]], "stochastic_potential": 3, "resistances": [0, 5]},
        {"states": [[8, 0]], "stochastic_potential": 5, "resistances": [3, 0]},
    ]);
    assert_eq!(
        [&found["recurrent_classes"], &found["noise"], &found["stability_margin"]],
        [&truth, &json!("mutation"), &json!(1)]
    );
    assert_eq!([&found["stochastic_potential"][8], &found["stochastically_stable"]], [&json!(3), &json!([[0, 8]])]);
}

#[test]
fn a_formula_for_the_law_and_the_trees_agree() {
    // Two players with many actions take the way through the lines, and huge payoffs a β below 1.
    let games = [
        json!({"potential": table(&[6, 7], &mut ChaCha8Rng::seed_from_u64(1))}),
        json!({"potential": [[3e9, 0], [0.5, 3e9]]}),
    ];
    for (game, rule) in games.iter().flat_map(|game| ["log-linear", "metropolis"].map(|rule| (game.to_string(), rule)))
    {
        let [fast, dense] = ["auto", "dense"].map(|method| {
            result(&game, &format!("landscape --rule {rule} --epsilon 0.99 --beta 1e-9 --digits 30 --method {method}"))
        });
        assert_eq!(
            [&fast["decay_rates"], &fast["stochastic_potential"]],
            [&dense["decay_rates"], &dense["stochastic_potential"]]
        );
        assert_accurate(&dense["limit"], &fast["limit"], &dense["accuracy"]["limit"], "--digits 30");
    }
    let found = result(&games[1].to_string(), "landscape --beta 1e-9 --epsilon 0.99");
    assert_near(&found["decay_rates"], &json!([0, 3e9, 2_999_999_999.5, 0]), 0.0, "");
}

#[test]
fn the_moves_between_neighbours_in_rank_give_the_trees_of_all_moves() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for rule in ["--rule binary --beta-factors 1,3", "--rule metropolis", "--accept '1/(1 + exp(beta*(u_now - u)))'"] {
        // The wide payoffs leave several recurrent classes.
        let own = |random: &mut ChaCha8Rng| -> Vec<Vec<i32>> {
            (0..7).map(|a| (0..6).map(|b| random.random_range(0..9) + 9 * i32::from(a == b)).collect()).collect()
        };
        let game = json!({"utilities": [own(&mut random), own(&mut random)]}).to_string();
        let [fast, dense] =
            ["auto", "dense"].map(|method| result(&game, &format!("landscape {rule} --method {method}")));
        assert!(fast["recurrent_classes"].as_array().unwrap().len() > 1, "{rule}");
        ["stochastic_potential", "recurrent_classes"].iter().for_each(|field| assert_eq!(fast[field], dense[field]));
        assert_near(&fast["limit"], &dense["limit"], 1e-12, rule);
    }
}

#[test]
fn a_long_cycle_is_solved_to_the_digits_asked_for() {
    // At a constant advantage d the two fixation probabilities are in the ratio e^{βd(N−1)}.
    let truth = law_of(vec![fine(59).exp(), fine(1)]);
    for way in ["", "--digits 30"] {
        let found = result(&population(60, "[[1, 1], [0, 0]]"), &format!("landscape --rule fermi --passages 0 {way}"));
        assert_accurate(&json!([found["limit"][0], found["limit"][60]]), &truth, &found["accuracy"]["limit"], way);
    }
}

#[test]
fn what_has_no_limit_says_why() {
    let apart = r#"{"utilities": [[[1, 0], [0, 1]], [[0, 1], [1, 0]]], "moves": [null, []]}"#;
    let cases = [(apart, "", "cannot be reached"), (CYCLE, "--choose '2 + beta + u' --beta 1", "it is not known")];
    for (game, options, reason) in cases {
        let found = result(game, &format!("landscape {options}"));
        assert!(found["stochastically_stable"].is_null() && found["notes"].to_string().contains(reason), "{found}");
    }
    run("landscape --matrix fixtures/hard/rotor.csv").fails(2, &["needs a game"]);
}

#[test]
fn the_gap_falls_at_the_rate_of_the_largest_barrier() {
    let (mut random, mut barriers) = (ChaCha8Rng::seed_from_u64(2), 0.0);
    let shapes: [&[usize]; 4] = [&[4, 4], &[3, 5], &[2, 3, 3], &[2; 4]];
    for counts in shapes.repeat(4) {
        let game = json!({"potential": table(counts, &mut random)}).to_string();
        let line = "analyze --rule log-linear,binary,metropolis --only gap,largest_barrier";
        let [warm, cold] = [60, 160].map(|beta| result(&game, &format!("{line} --beta {beta}"))["rules"].take());
        let zeta = real(&warm[0]["largest_barrier"]).to_f64();
        barriers += zeta;
        for rule in 0..3 {
            let rate = (real(&warm[rule]["gap"]) / real(&cold[rule]["gap"])).ln().to_f64() / 100.0;
            assert!((rate - zeta).abs() < 1e-10, "{rate} against {zeta} in {game}");
        }
    }
    assert!(barriers > 3.0);
}
