//! The shared options, the forms of a result, and the exit codes.

use logitchain::number::Scalar;
use serde_json::{Value, json};

use crate::support::{Scratch, real, run, run_on};

const PLANTED: &str = "fixtures/planted-4x4.json";
const NO_POTENTIAL: &str = "fixtures/no-potential-3x3x2.json";

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((real(found).to_f64() - expected).abs() <= 1e-12 * expected.abs(), "{found} is not {expected}");
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn the_main_job_runs_four_rules_at_the_papers_beta() {
    let result = run("analyze fixtures/planted-10x10.json --json").json();
    assert_eq!((&result["format"], &result["epsilon"]), (&json!(1), &json!(0.05)));
    let rules = result["rules"].as_array().unwrap();
    assert_eq!(
        rules.iter().map(|rule| &rule["rule"]).collect::<Vec<_>>(),
        ["log-linear", "binary", "fixed-share", "noisy"]
    );
    let beta = (99.0f64 * 79.0).ln() / 0.1;
    rules.iter().for_each(|rule| assert_near(&rule["beta"], beta));
    assert_near(&rules[3]["noise_bound"], 0.5 / beta);
    assert!(rules[2]["convergence_time"].is_null() && result["notes"].to_string().contains("convergence_time"));
}

#[test]
fn the_default_beta_is_scaled_rounded_up_and_never_negative() {
    let beta = |options, game| run_on(&format!("stationary - --json {options}"), game).json()["beta"].clone();
    assert_near(&beta("", r#"{"potential": [[4, 0], [-6, 2]]}"#), (3.0f64 * 79.0).ln() / 0.2 / 10.0);
    assert_eq!(beta("", r#"{"potential": [3, 3]}"#), 0);
    assert_eq!(beta("--epsilon 0.9", r#"{"potential": [1, 1, 1, 1, 0]}"#), 0);
    let log_79 = real(&json!("4.369447852467021494172945541481410922173541224422609625412171"));
    for (options, closeness) in [("", 2e-15), ("--digits 40", 1e-48)] {
        let excess = (real(&beta(options, r#"{"potential": [1, 0]}"#)) - &log_79).to_f64();
        assert!((0.0..closeness).contains(&excess), "{excess}");
    }
}

#[test]
fn only_the_named_fields_are_computed() {
    let result = run(&format!("analyze {PLANTED} --rule Metropolis --only hitting-time,gap --json --verbose"));
    assert_eq!(keys(&result.json()["rules"][0]), ["accuracy", "beta", "gap", "hitting_time", "rule"]);
    assert!(result.stderr.contains("metropolis: gap") && !result.stderr.contains("mixing"));
}

#[test]
fn without_a_potential_the_rest_is_still_reported() {
    let result = run(&format!("analyze {NO_POTENTIAL} --beta 2 --json")).json();
    assert!(result["rules"][0]["expected_potential"].is_null() && result["rules"][0]["gap"].is_number());
    assert!(result["notes"].to_string().contains(" → "));
    assert!(
        run(&format!("analyze {NO_POTENTIAL} --beta 2 --target 1,1,1 --json")).json()["rules"][0]["hitting_time"]
            .is_number()
    );
    run(&format!("analyze {NO_POTENTIAL}")).fails(2, &["no potential", "help:", "--beta"]);
}

#[test]
fn a_refused_field_fails_the_run_only_if_it_was_named() {
    let large = run("generate funnel --players 30 --actions 2").stdout;
    let all = run_on("analyze - --beta 3 --rule binary --json", &large).json();
    assert!(all["rules"][0]["matrix_distance_l2"].is_null() && all["notes"].to_string().contains("2^30 profiles"));
    let named = run_on("analyze - --beta 3 --rule binary --only mu_min,matrix_distance_l2 --json", &large);
    named.fails(3, &["matrix_distance_l2", "limit"]);
    assert!(serde_json::from_str::<Value>(&named.stdout).unwrap()["rules"][0]["mu_min"].is_number());
}

#[test]
fn starts_and_targets_are_names_before_they_are_numbers() {
    let game = r#"{"actions": [["2", "1", "a,b"], ["x", "y"]], "potential": [[1, 2], [3, 4], [5, 6]]}"#;
    for (start, value) in [("1,x", 3), ("2,2", 2), ("3,1", 5), ("a,b,y", 6), ("(1,y)", 4)] {
        let result = run_on(&format!("curve - --times 0 --start {start} --json"), game).json();
        assert_near(&result["curve"][0]["expected_potential"], value.into());
    }
    let two = run_on("analyze - --beta 0 --start 1 --target 2 --target 3 --json", r#"{"potential": [1, 0, 0, 0]}"#);
    assert_near(&two.json()["rules"][0]["hitting_time"], 2.0);
}

#[test]
fn bad_options_are_refused_with_the_place_and_the_cause() {
    let cases: &[(&str, i32, &[&str])] = &[
        ("analyze --beta -1", 2, &["--beta", "negative"]),
        ("analyze --beta nan", 2, &["--beta", "not a finite number"]),
        ("stationary --xi 1.5", 2, &["--xi", "between 0 and 1"]),
        ("analyze --epsilon 0", 2, &["--epsilon", "above 0"]),
        ("analyze --noise-bound -0.1", 2, &["--noise-bound", "negative"]),
        ("analyze --noise fixtures/planted-6x6.noise.json", 2, &["noise[0] is 6×6", "4×4"]),
        ("analyze --start 1,9", 2, &["--start", "player 2 has no action `9`", "help:"]),
        ("analyze --start 1", 2, &["--start", "2 players"]),
        ("analyze --target x,1", 2, &["--target", "`x`"]),
        ("analyze --rule fastest", 2, &["no rule `fastest`", "log-linear"]),
        ("analyze --rule modified", 2, &["symmetric"]),
        ("analyze --only gaps", 2, &["no field `gaps`", "gap_pp_star"]),
        ("analyze --digits 0", 2, &["--digits"]),
        ("analyze -o result.xlsx", 2, &[".xlsx", "help:"]),
        ("curve --times -1", 2, &["--times", "negative"]),
        ("curve --times 1.5", 2, &["--times", "whole number"]),
        ("curve --times 1e9999999", 3, &["limit"]),
        ("analyze --beta 1e12", 3, &["β times the range", "limit"]),
        ("analyze --digits 100000", 3, &["limit"]),
    ];
    for (line, code, words) in cases {
        run(&format!("{line} {PLANTED}")).fails(*code, words);
    }
    run("analyze nowhere.json").fails(2, &["nowhere.json"]);
}

#[test]
fn numbers_that_a_double_cannot_hold_are_strings_and_have_logarithms() {
    let game = r#"{"potential": [0, 1]}"#;
    let tiny = run_on("stationary - --beta 1000 --json", game).json();
    assert!(tiny["stationary"][0].as_str().unwrap().starts_with("5.07595889754") && tiny["stationary"][1] == 1);
    let table = run_on("stationary - --beta 1000 --csv", game).stdout;
    assert!(
        table.starts_with("player_1,potential,stationary,log10_stationary\n")
            && table.contains("e-435,-434.2944819032")
    );
    let long = run_on("stationary - --beta 1 --digits 30 --json", game).json();
    assert_eq!(long["stationary"][0], "0.268941421369995120748840758178");
}

#[test]
fn a_large_offset_costs_the_expected_potential_no_digits() {
    let game = r#"{"potential": [1000000000.001, 1000000000]}"#;
    let truth = real(&json!("1000000000.000731058578630004879251"));
    let analysis = run_on("analyze - --beta 1000 --rule binary --json", game).json();
    let curve = run_on("curve - --beta 1000 --times 5 --json", game).json();
    for found in [&analysis["rules"][0], &curve["curve"][0]] {
        assert!((real(&found["expected_potential"]) - &truth).abs().to_f64() < 1e-14, "{found}");
    }
}

#[test]
fn a_page_shows_no_more_digits_than_the_error_allows() {
    // Two players who settle at once: the total variation from one profile is 2^−t/2.
    let page = run_on("curve - --beta 0 --start 1,1 --times 10,30,38", r#"{"potential": [[0, 1], [1, 1]]}"#).stdout;
    let distances: Vec<&str> = page.lines().skip(4).map(|row| row.split_whitespace().nth(3).unwrap()).collect();
    assert_eq!(distances, ["0.000488281", "4.66e-10", "2e-12"]);
}

#[test]
fn the_default_curve_runs_until_every_rule_has_mixed() {
    let result = run("curve fixtures/wells-4x4.json --beta 1200 --rule log-linear,fixed-share --json").json();
    let (plain, shared) = result["curve"].as_array().unwrap().split_at(60);
    assert!(plain.iter().zip(shared).all(|(a, b)| a["t"] == b["t"] && b["rule"] == "fixed-share"));
    assert!(plain.array_windows().all(|[point, next]| real(&point["t"]) < real(&next["t"])));
    assert!(plain[0]["t"] == 0 && plain[59]["t"].is_string());
    assert!(real(&plain[59]["tv"]).to_f64() < 0.01 && real(&plain[57]["tv"]).to_f64() > 0.5);
}

#[test]
fn names_stay_text() {
    let game = r#"{"actions": [["=1+1", "a,\"b\"", "-1", "\u001b[2J"]], "potential": [0, 0, 0, 0]}"#;
    let table = run_on("stationary - --csv", game).stdout;
    let names: Vec<String> =
        csv::Reader::from_reader(table.as_bytes()).records().map(|row| row.unwrap()[0].into()).collect();
    assert_eq!(names[..3], ["'=1+1", "a,\"b\"", "-1"]);
    assert!(!run_on("stationary -", game).stdout.contains('\u{1b}'));
}

#[test]
fn the_extension_picks_the_format_and_pipes_get_no_progress() {
    let scratch = Scratch::new();
    for (name, flag) in [("a.json", "--json"), ("a.CSV", "--csv"), ("a.txt", "")] {
        let path = scratch.file(name, "old");
        let saved = run(&format!("analyze {PLANTED} --only gap -o {path} --threads 1"));
        assert_eq!((saved.code, saved.stdout, saved.stderr), (0, String::new(), String::new()));
        assert_eq!(std::fs::read_to_string(path).unwrap(), run(&format!("analyze {PLANTED} --only gap {flag}")).stdout);
    }
}

#[test]
fn every_help_has_an_example_that_80_columns_do_not_wrap() {
    let help = run("--help").stdout;
    let listed = help.lines().take_while(|line| *line != "Options:");
    let commands: Vec<&str> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(
        ["analyze", "man"].iter().all(|command| commands.contains(command))
            && help.contains("\nCheck a bound:\n  check ")
    );
    assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
    for command in commands.into_iter().filter(|command| !["", "help"].contains(command)) {
        let help = run(&format!("{command} --help")).stdout;
        let examples = help.rsplit_once("\nExample").unwrap().1;
        assert!(examples.contains(&format!("  logitchain {command}")), "{command}");
        assert!(examples.lines().all(|line| line.len() < 80), "{examples}");
    }
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&format!("completions {shell}")).stdout.contains("noise-bound"), "{shell}");
    }
    let scratch = Scratch::new();
    assert_eq!(run(&format!("man -o {}", scratch.path("man1").display())).code, 0);
    let page = |name: &str| std::fs::read_to_string(scratch.path("man1").join(name)).unwrap();
    assert_eq!(page("logitchain.1"), run("man").stdout);
    assert!(page("logitchain-curve.1").contains(r"\-\-times"));
}

#[test]
fn no_output_replaces_an_input_or_waits_to_find_its_folder_missing() {
    let scratch = Scratch::new();
    let (game, law) = (scratch.file("game.json", r#"{"potential": [0, 1]}"#), scratch.file("law.csv", "1\n0"));
    run(&format!("analyze {game} -o {game}")).fails(2, &["would replace"]);
    run(&format!("curve {game} --start {law} -o {law}")).fails(2, &["would replace"]);
    assert_eq!(std::fs::read_to_string(law).unwrap(), "1\n0");
    run(&format!("curve {game} --plot nowhere/curve.svg")).fails(2, &["nowhere", "folder"]);
}

#[test]
fn a_matrix_does_not_pass_for_a_game_nor_a_game_for_a_matrix() {
    for file in ["weather.mtx", "ruin.tra"] {
        run(&format!("analyze fixtures/files/{file}")).fails(2, &["pass it with --matrix"]);
    }
    for file in ["files/stag-hunt.nfg", "planted-4x4.json"] {
        run(&format!("analyze --matrix fixtures/{file}")).fails(2, &["leave out --matrix"]);
    }
}

#[test]
fn a_matrix_takes_no_parameter_of_a_rule() {
    let weather = "--matrix fixtures/files/weather.csv";
    for option in ["--beta", "--xi", "--noise-bound", "--alpha"] {
        run(&format!("stationary {weather} {option} 0.5")).fails(2, &[option, "a matrix has none"]);
    }
    run(&format!("compare {weather} {weather} --beta 1")).fails(2, &["--beta", "a matrix has none"]);
}

#[test]
fn a_parameter_has_at_most_2000_decimal_places() {
    for option in ["--beta", "--epsilon", "--xi", "--noise-bound", "--alpha"] {
        run(&format!("analyze {PLANTED} {option} 1e-2001")).fails(3, &[option, "the limit is 2000"]);
    }
    assert_near(&run(&format!("stationary {PLANTED} --beta 1e-2000 --json")).json()["stationary"][0], 1.0 / 16.0);
}

#[test]
fn a_potential_past_the_range_of_a_double_is_shown() {
    let page = run_on("curve - --beta 0 --times 0", r#"{"potential": [[4e400, 0], [0, 1e400]]}"#).stdout;
    assert!(page.contains("1.25e400"), "{page}");
}

#[test]
fn a_chain_does_not_pass_for_a_game_in_silence() {
    run("stationary fixtures/files/weather-list.csv").fails(2, &["--matrix"]);
    assert!(
        run_on("stationary - --beta 1 --json", "0.9,0.1\n0.3,0.7").json()["notes"].to_string().contains("--matrix")
    );
}

#[test]
fn a_count_or_a_list_that_does_not_fit_is_explained() {
    let game = "fixtures/wells-4x4.json";
    run(&format!("curve {game} --points 1")).fails(2, &["at least 2"]);
    run(&format!("curve {game} --threads 0")).fails(2, &["1 or more"]);
    run(&format!("stationary {game} --rule binary,noisy")).fails(2, &["only one rule"]);
}

#[test]
fn a_parameter_of_another_rule_is_not_ignored() {
    run(&format!("stationary {PLANTED} --xi 0.5")).fails(2, &["--xi needs --rule fixed-share"]);
    run(&format!("curve {PLANTED} --noise-bound 0.1")).fails(2, &["--noise-bound needs --rule noisy"]);
    for command in ["simulate", "landscape"] {
        run(&format!("{command} {PLANTED} --alpha 2")).fails(2, &["--alpha needs --rule modified"]);
    }
    let is_noted =
        |line: String| run(&format!("{line} --json")).json()["notes"].to_string().contains("--xi has no effect");
    for command in ["analyze --only gap", "check --claim lemma-2", "stationary", "curve --times 1", "simulate --runs 1"]
    {
        assert!(is_noted(format!("{command} {PLANTED} --beta 1 --xi 0.5 --rule binary")), "{command}");
    }
    assert!(!is_noted(format!("analyze {PLANTED} --only gap --xi 0.5 --rule binary,fixed-share")));
}

#[test]
fn a_bracket_to_few_digits_still_brackets() {
    let line = "analyze fixtures/wells-4x4.json --rule binary --beta 12.5 --only log_sobolev --json";
    let [fine, coarse] = [line.into(), format!("{line} --digits 1")].map(|line: String| run(&line).json());
    let end = |result: &serde_json::Value, side: &str| crate::support::real(&result["rules"][0]["log_sobolev"][side]);
    assert!(end(&coarse, "lower") <= end(&fine, "lower") && end(&fine, "upper") <= end(&coarse, "upper"));
}

#[test]
fn times_may_be_ranges() {
    let curve = |times| run(&format!("curve {PLANTED} --beta 1 --times {times} --json")).json();
    assert_eq!(curve("0..4:2,9"), curve("0,2 --times 4,9"));
}

#[test]
fn an_accent_may_be_typed_in_either_form() {
    let game = r#"{"actions": [["tea", "caf\u00e9"]], "potential": [1, 2]}"#;
    assert_near(
        &run_on("curve - --times 0 --start cafe\u{301} --json", game).json()["curve"][0]["expected_potential"],
        2.0,
    );
    let line = "analyze --matrix - --only hitting_time --start tea --target caf\u{e9} --json";
    assert_near(&run_on(line, "tea,cafe\u{301}\n0.75,0.25\n1,0").json()["rules"][0]["hitting_time"], 4.0);
}

#[test]
fn a_refusal_gives_the_size() {
    let game = "fixtures/wells-4x4.json";
    run(&format!("curve {game} --times 0..1000000")).fails(3, &["1000001 values"]);
    run(&format!("simulate {game} --steps 2e7 --every 1")).fails(3, &["20000000 times"]);
    run(&format!("stationary {game} --beta 1e-2001")).fails(3, &["2001 decimal places"]);
    run("hunt --claim lemma-4 --players 2 --actions 65").fails(3, &["4225 states"]);
}
