//! Every choice on count vectors, against the same game on profiles.

use std::collections::BTreeMap;

use logitchain::study::Fit;
use rayon::prelude::*;

use super::*;
use crate::support::real;

const CHOICES: [&str; 9] = [
    "--beta 2",
    "--beta 2100",
    "--rule binary --beta 3",
    "--rule metropolis --beta 40 --trial uniform",
    "--rule fixed-share --beta 5 --xi 1e-20",
    "--rule best-response --mutation 1e-300",
    "--rule better-response --mutation 0.1 --inertia 0.3",
    "--choose '2 + u + stay'",
    "--accept '1/(2 + u_max - u)'",
];
const SCHEDULES: [&str; 3] = ["one", "everybody", "independent --update-probability 1/3"];

/// The population of three as a game on the complete graph, and beside each the same `moves`.
fn both_forms(matrix: &str, moves: &str) -> [String; 2] {
    let graph = format!(
        r#""graphical": {{"players": 3, "edges": [[1, 2, 0.5], [1, 3, 0.5], [2, 3, 0.5]], "matrix": {matrix}}}"#
    );
    [format!(r#""population": {{"size": 3, "matrix": {matrix}}}"#), graph].map(|game| format!("{{{game}{moves}}}"))
}

#[test]
fn the_counts_move_as_the_profiles_do() {
    let matrices = ["[[0, -1, 2], [1, 0, -1], [-1, 1, 0.5]]", "[[3, 1, 1], [0, 3, 1], [1, 2, 1]]"];
    let cases: Vec<_> = CHOICES.iter().flat_map(|choice| SCHEDULES.map(|schedule| (choice, schedule))).collect();
    cases.par_iter().enumerate().for_each(|(number, (choice, schedule))| {
        let moves = ["", r#", "moves": [[[1, 2], [2, 3]]]"#][number / 2 % 2];
        let [counted, listed] = both_forms(matrices[number % 2], moves);
        let line = format!("stationary {choice} --schedule {schedule}");
        let (found, whole) = (
            result(&counted, &format!("{line} {}", WAYS[number % 4])),
            result(&listed, &format!("{line} --method dense")),
        );
        let mut totals = BTreeMap::new();
        for (profile, mass) in whole["states"].as_array().unwrap().iter().zip(whole["stationary"].as_array().unwrap()) {
            let count = |action| profile.as_array().unwrap().iter().filter(|own| *own == action).count();
            *totals.entry(["1", "2", "3"].map(count)).or_insert_with(|| fine(0)) += real(mass);
        }
        assert_near(
            &found["stationary"],
            &law_of(totals.into_values().rev().collect()),
            1e-11,
            &format!("{line}{moves}"),
        );
    });
}

#[test]
fn the_gibbs_law_is_kept_under_constraints_where_a_theorem_says_so() {
    let [game, _] = both_forms("[[3, 1, 1], [0, 3, 1], [1, 2, 1]]", r#", "moves": [[[1, 2], [2, 3]]]"#);
    for (rule, gibbs, reversible) in
        [("binary", true, true), ("binary --trial uniform", false, true), ("log-linear", false, false)]
    {
        let found = &result(&game, &format!("analyze --beta 1 --only gibbs,reversible --rule {rule}"))["rules"][0];
        assert_eq!([&found["gibbs"], &found["reversible"]], [gibbs, reversible], "{rule}");
        let [fast, dense] = ["auto", "dense"]
            .map(|method| result(&game, &format!("stationary --beta 1 --rule {rule} --method {method}")));
        assert_near(&fast["stationary"], &dense["stationary"], 1e-12, rule);
    }
}

#[test]
fn a_large_population_that_moves_at_once_keeps_its_digits() {
    // Payoffs do not depend on the others, so each step draws a binomial afresh.
    let (size, odds) = (120, logitchain::number::Scalar::exp(&fine("-0.7")));
    let terms =
        (0..size).scan(fine(1), |term, k| Some(std::mem::replace(term, &*term * &odds * fine(size - k) / fine(k + 1))));
    let mut weights: Vec<_> = terms.collect();
    weights.push(&weights[size - 1] * &odds / fine(size));
    let found = result(&population(size, "[[1, 1], [0, 0]]"), "stationary --beta 0.7 --schedule everybody");
    assert_accurate(&found["stationary"], &law_of(weights), &found["accuracy"]["stationary"], "");
}

#[test]
fn a_symmetric_game_is_lumped_under_every_simultaneous_schedule() {
    let game = r#"{"potential": [[[3, 0], [0, 1]], [[0, 1], [1, 2]]]}"#;
    for options in ["--beta 9 --schedule everybody", "--rule best-response --mutation 1e-9 --schedule independent"] {
        let line = format!("analyze {options} --only expected_potential,mu_min,hitting_time,gap,p_min");
        let [fast, dense] = ["auto", "dense"].map(|method| result(game, &format!("{line} --method {method}")));
        for field in ["expected_potential", "mu_min", "hitting_time", "gap", "p_min"] {
            assert_near(&fast["rules"][0][field], &dense["rules"][0][field], 1e-11, field);
        }
    }
}

#[test]
fn the_runs_fit_their_own_rule_and_not_the_next() {
    let rules = [
        "--rule fermi --beta 2 --mutation 0.1",
        "--rule moran --beta 2 --mutation 0.1",
        "--rule moran --selection 0.2",
        "--beta 1",
        "--beta 1 --schedule everybody",
        "--rule better-response --mutation 0.1 --schedule independent",
        "--rule metropolis --anneal 't^2'",
    ];
    let ranks = ["--beta 0.3", "--beta 0.3 --no-local-selection", "--anneal '1/(t+1)'"];
    let ranks = ranks.map(|options| format!("--rule alpha-rank --population 3 {options}"));
    let (table, on_profiles) = (r#"{"utilities": [[[3, 0], [1, 2]], [[0, 2], [3, 1]]]}"#, [&ranks[0], &ranks[2]]);
    let groups = [
        (CYCLE, "2,1,1", rules.to_vec()),
        (CYCLE, "1", ranks.iter().map(String::as_str).collect()),
        (table, "1,1", on_profiles.map(String::as_str).into()),
    ];
    for (game, start, rules) in groups {
        let law = |rule: &&str| -> Vec<Real> {
            let curve = result(game, &format!("curve --laws --times 3 --start {start} {rule}"));
            curve["curve"][0]["law"].as_array().unwrap().iter().map(real).collect()
        };
        let laws: Vec<_> = rules.iter().map(law).collect();
        for (place, rule) in rules.iter().enumerate() {
            let sample = result(game, &format!("simulate --steps 3 --runs 20000 --start {start} {rule}"));
            let counts: Vec<u64> = serde_json::from_value(sample["counts"].clone()).unwrap();
            let rejects = |law: &[Real]| Fit::test(law, &counts, 1e-3).unwrap().rejects();
            assert!(!rejects(&laws[place]) && rejects(&laws[(place + 1) % laws.len()]), "{rule}");
        }
    }
}

#[test]
fn a_state_is_its_counts_or_the_action_of_everybody() {
    let law = |game: &str, start: &str| {
        result(game, &format!("curve --rule fermi --times 0 --laws --start {start}"))["curve"][0]["law"].take()
    };
    assert_eq!(law(STAG_HUNT, "hare"), law(STAG_HUNT, "0,8"));
    assert_near(&law(STAG_HUNT, "uniform"), &law_of(vec![fine(1); 9]), 1e-15, "");
    // With as many agents as actions, these could be a profile too.
    assert_eq!(law(&population(2, "[[4, 0], [3, 2]]"), "1,1"), json!([0, 1, 0]));
}

#[test]
fn the_papers_claims_are_those_of_the_agents_told_apart() {
    let [counted, listed] = both_forms("[[3, 1], [1, 2]]", "");
    let line = "check --beta 2 --claim eq-5,lemma-2 --rule log-linear";
    let (found, whole) = (result(&counted, line), result(&listed, line));
    for place in 0..2 {
        assert_eq!(found["claims"][place]["verdict"], "holds");
        assert_near(&found["claims"][place]["measured"], &whole["claims"][place]["measured"], 1e-6, "");
    }
    let imitated = result(CYCLE, "check --rule fermi --mutation 0.1 --claim lemma-2,lemma-5");
    assert_eq!([0, 1].map(|place| &imitated["claims"][place]["verdict"]), ["holds", "not-applicable"]);
}

#[test]
fn two_populations_are_compared_by_the_names_of_their_actions() {
    let scratch = crate::support::Scratch::new();
    let swapped = r#"{"population": {"size": 8, "actions": ["hare", "stag"], "matrix": [[2, 3], [0, 4]]}}"#;
    let found =
        result(STAG_HUNT, &format!("compare '{}' --rule fermi --mutation 0.1", scratch.file("other.json", swapped)));
    assert_eq!([&found["stationary_distance_l2"], &found["matrix_distance_l2"]], [0, 0]);
}
