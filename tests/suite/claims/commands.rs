//! `check`, `compare`, `hunt` and the verdicts under `analyze`, as a user runs them.

use logitchain::number::{Scalar, parse_exact};
use logitchain::{Precision, Real};
use serde_json::{Value, json};

use super::assert_digits;
use crate::support::{Run, Scratch, real, run, run_on};

const LEMMA_4: &str = "check fixtures/counterexamples/lemma-4-2x2.json --epsilon 0.22 --rule log-linear";

/// The first finding, after the exit `code`.
#[track_caller]
fn first(run: &Run, code: i32) -> Value {
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["claims"][0].take()
}

#[test]
fn a_violation_is_exit_1_with_its_slack() {
    let found = first(&run(&format!("{LEMMA_4} --claim Lemma_4 --json")), 1);
    assert_eq!([&found["id"], &found["rule"], &found["verdict"]], ["lemma-4", "log-linear", "violated"]);
    assert_digits(&real(&found["slack"]), "0.863657781");
    assert!(run(&format!("{LEMMA_4} --claim lemma-4-corrected")).stdout.contains("lemma-4-corrected*"));
    run(&format!("{LEMMA_4} --claim lemma-99")).fails(2, &["lemma-99", "logitchain claims"]);
}

#[test]
fn an_unmet_hypothesis_is_named() {
    let reason = |line: String| {
        let found = first(&run(&format!("{line} --json")), 0);
        assert_eq!((&found["verdict"], &found["measured"]), (&json!("not-applicable"), &Value::Null));
        found["reason"].as_str().unwrap().to_string()
    };
    assert!(reason(format!("{LEMMA_4} --claim theorem-3")).contains("A ≥ 4"));
    assert!(reason(format!("{LEMMA_4} --claim theorem-7")).contains("binary"));
    assert!(reason(format!("{LEMMA_4} --claim lemma-4 --beta 0.75")).contains("β ≥ β₄"));
    assert!(reason("check fixtures/no-potential-3x3x2.json --beta 1 --claim eq-5".into()).contains("no potential"));
    assert!(reason("check fixtures/planted-4x4.json --claim eq-23".into()).contains("symmetric"));
    assert!(reason("check fixtures/planted-4x4.json --claim cor-10-norm --noise-bound 1".into()).contains("2βξ ≤ 1"));
}

/// β₄ is log(13/11)/0.22 = 0.7593367484689372363…, and these two differ from it in the 17th digit.
#[test]
fn rounding_does_not_decide_a_hypothesis() {
    assert_eq!(
        first(&run(&format!("{LEMMA_4} --claim lemma-4 --beta 0.75933674846893723 --json")), 0)["verdict"],
        "not-applicable"
    );
    assert_eq!(
        first(&run(&format!("{LEMMA_4} --claim lemma-4 --beta 0.75933674846893724 --json")), 1)["verdict"],
        "violated"
    );
}

/// With Φ in {0, 1} the regret at β*(ε) is exactly ε. That is log 285, and the β that is checked is the next
/// decimal that a double prints as, where the regret is 15/(15 + e^β).
#[test]
fn equality_holds() {
    let found = first(&run("check fixtures/counterexamples/needle-4x4.json --claim lemma-4-corrected --json"), 0);
    let beta = Precision::Digits(30).real(&parse_exact(&found["beta"].to_string()).unwrap());
    let slack = ((beta.exp() + Real::count(15)) / Real::count(300)).to_f64();
    assert_eq!([&found["verdict"], &found["slack"]], [&json!("holds"), &json!(slack)]);
    assert!((1.0..1.0 + 1e-15).contains(&slack));
}

/// At β = 0 the regret is the mean of g, here ε + 1e-30 or ε − 1e-30.
#[test]
fn a_tie_in_doubles_is_decided_in_more_digits() {
    for (epsilon, code) in [("0.349999999999999999999999999999", 1), ("0.350000000000000000000000000001", 0)] {
        let line = format!("check - --claim lemma-4 --rule log-linear --epsilon {epsilon} --json");
        let found = first(&run_on(&line, r#"{"potential": [[1, 0.8], [0.8, 0]]}"#), code);
        assert_eq!(found["beta"], 0);
    }
}

#[test]
fn claims_apply_to_the_potential_scaled_into_the_unit_interval() {
    let check = |game: &str| {
        let run = run_on("check - --epsilon 0.22 --rule log-linear,fixed-share --json", game);
        serde_json::from_str::<Value>(&run.stdout).unwrap()["claims"].take()
    };
    let table = |[a, b, c]: [f64; 3]| {
        json!({"potential": [[a, b, c, c], [b, c, c, c], [c, c, b, c], [c, b, c, c]]}).to_string()
    };
    let (unit, scaled) = (check(&table([1.0, 0.8, 0.0])), check(&table([43.0, 33.0, -7.0])));
    for (one, other) in unit.as_array().unwrap().iter().zip(scaled.as_array().unwrap()) {
        assert_eq!(one["verdict"], other["verdict"], "{one}\n{other}");
        for side in ["measured", "bound"].into_iter().filter(|side| !one[side].is_null() && one[side] != 0) {
            assert!((real(&one[side]) / real(&other[side])).log10().abs() < 1e-6, "{one}\n{other}");
        }
    }
}

#[test]
fn a_bound_that_no_game_could_break_is_flagged() {
    let line = "check fixtures/planted-4x4.json --rule fixed-share --json --claim";
    assert_eq!(first(&run(&format!("{line} cor-11")), 0)["vacuous"], true);
    assert_eq!(first(&run(&format!("{line} cor-11-norm")), 0)["vacuous"], false);
    assert!(first(&run(&format!("{line} eq-13")), 0)["reason"].as_str().unwrap().contains("grid of times"));
}

/// The regret is (0.4e^{−0.2β} + e^{−β})/(1 + 2e^{−0.2β} + e^{−β}) at β = log(13/11)/0.22.
#[test]
fn digits_reach_the_threshold_and_the_verdict() {
    let found = first(&run(&format!("{LEMMA_4} --claim lemma-4 --digits 50 --json")), 1);
    assert_eq!(found["measured"], "0.25473052491501087309599580710104366168784896413996");
    assert_eq!(first(&run(&format!("{LEMMA_4} --claim lemma-4 --digits 2 --json")), 1)["measured"], 0.25);
}

#[test]
fn a_matrix_is_checked_for_what_needs_no_game() {
    let verdict = |matrix: &str, id: &str| {
        let scratch = Scratch::new();
        first(&run(&format!("check --matrix {} --claim {id} --json", scratch.file("p.csv", matrix))), 0)
    };
    let skewed = "0.96,0.03,0.01\n0.97,0.02,0.01\n0.01,0.9,0.09";
    assert_eq!(verdict(skewed, "eq-13")["verdict"], "holds");
    assert_eq!(verdict(skewed, "lemma-4")["verdict"], "not-applicable");
    assert!(verdict("0,1\n1,0", "lemma-2")["reason"].as_str().unwrap().contains("period is 2"));
    assert!(verdict("1,0\n0.5,0.5", "lemma-2")["reason"].as_str().unwrap().contains("reducible"));
    // Ergodic, but PP* is reducible: ρ = 0, and the bound is infinite.
    let infinite = verdict("0,1,0\n0,0,1\n0.5,0.5,0", "lemma-2");
    assert_eq!(
        [&infinite["verdict"], &infinite["bound"], &infinite["vacuous"]],
        [&json!("holds"), &Value::Null, &json!(true)]
    );
}

#[test]
fn compare_gives_both_distances_and_lemma_8() {
    let scratch = Scratch::new();
    let [one, other] =
        [("a.csv", "0.5,0.5\n0.5,0.5"), ("b.csv", "0.75,0.25\n0.75,0.25")].map(|(name, text)| scratch.file(name, text));
    let result = run(&format!("compare --matrix {one} --matrix {other} --json")).json();
    assert_digits(&real(&result["stationary_distance_l2"]), "0.353553391");
    assert_digits(&real(&result["matrix_distance_l2"]), "0.500000000");
    // L = (4/½)(log log 2 + log 16) for the first matrix, which is the smaller.
    assert_digits(&real(&result["claims"][0]["bound"]), "9.6243032");
    assert_eq!(result["claims"][0]["verdict"], "holds");
    // At β = log 3, one player with the payoffs (1, 0) has the second matrix.
    let [flat, tilted] = [("a.json", "[0, 0]"), ("b.json", "[1, 0]")]
        .map(|(name, text)| scratch.file(name, format!("{{\"potential\": {text}}}")));
    let games = run(&format!("compare {flat} {tilted} --beta 1.0986122886681098 --json")).json();
    assert_digits(&real(&games["claims"][0]["bound"]), "9.6243032");
    run(&format!("compare {flat} fixtures/planted-4x4.json")).fails(2, &["[2]", "[4, 4]"]);
    run(&format!("compare --matrix {one}")).fails(2, &["two files"]);
}

#[test]
fn compare_takes_a_symmetric_game_on_its_profiles_or_not_at_all() {
    let scratch = Scratch::new();
    let funnel = scratch.file("funnel.json", run("generate funnel --players 12").stdout);
    run(&format!("compare {funnel} {funnel}")).fails(3, &["4^12 profiles"]);
}

#[test]
fn analyze_ends_with_the_verdicts_that_check_gives() {
    let options = "fixtures/planted-6x6.json --beta 120 --json";
    let (analysis, checked) = (run(&format!("analyze {options}")).json(), run(&format!("check {options}")).json());
    let findings: Vec<&Value> =
        analysis["rules"].as_array().unwrap().iter().flat_map(|rule| rule["claims"].as_array().unwrap()).collect();
    for id in [
        "lemma-2",
        "lemma-4",
        "lemma-5",
        "lemma-8",
        "lemma-13",
        "theorem-3",
        "theorem-7",
        "theorem-9",
        "cor-10",
        "cor-11",
    ] {
        assert!(findings.iter().any(|finding| finding["id"] == id && finding["verdict"] == "holds"), "{id}");
    }
    for finding in findings {
        let same = |other: &&Value| other["id"] == finding["id"] && other["rule"] == finding["rule"];
        let full = checked["claims"].as_array().unwrap().iter().find(same).unwrap();
        assert_eq!(finding["verdict"], full["verdict"]);
        assert!((real(&finding["bound"]) / real(&full["bound"])).log10().abs() < 1e-7, "{finding}\n{full}");
        assert!(real(&finding["measured"]) >= real(&full["measured"]) * real(&json!(0.999_999)), "{finding}\n{full}");
    }
    assert!(run("analyze fixtures/planted-4x4.json").stdout.contains("theorem-3"));
}

#[test]
fn hunt_refutes_lemma_4_with_a_command_that_repeats_it() {
    let scratch = Scratch::new();
    let line = format!("hunt --claim lemma-4 --seed 7 --json -o {}", scratch.path("game.json").display());
    let found = run(&line).json();
    assert_eq!(found["verdict"], "violated");
    assert_eq!(found["game"]["actions"], json!([2, 2]));
    assert_eq!(run(&format!("{line} --threads 1")).json(), found);
    let command = found["command"].as_str().unwrap().strip_prefix("logitchain ").unwrap();
    assert_eq!(first(&run(&format!("{command} --json")), 1)["measured"], found["measured"]);
}

#[test]
fn a_hunt_outlives_a_file_that_cannot_be_written() {
    let lost = run("hunt --claim lemma-4 --budget 100 -o game.docx");
    lost.fails(2, &[".docx"]);
    assert!(lost.stdout.contains("| logitchain check - --claim lemma-4"), "{}", lost.stdout);
}

/// The grid is searched in doubles, and only its tightest point is computed in more.
#[test]
fn digits_and_threads_change_no_verdict_and_no_witness() {
    let line = "check fixtures/overshoot-2x2.json --beta 3 --json";
    let [plain, alone, fine] = ["", "--threads 1", "--digits 30"].map(|more| run(&format!("{line} {more}")).json());
    assert_eq!(plain, alone);
    for (one, other) in plain["claims"].as_array().unwrap().iter().zip(fine["claims"].as_array().unwrap()) {
        assert_eq!(one["verdict"], other["verdict"], "{one}\n{other}");
        if one["id"] == "eq-13" {
            assert_eq!(real(&one["details"]["time"]), real(&other["details"]["time"]));
            assert!(other["measured"].as_str().unwrap().len() > 25, "{other}");
            assert!((real(&one["measured"]) - real(&other["measured"])).to_f64().abs() < 1e-11, "{one}\n{other}");
        }
    }
}

#[test]
fn hunt_strains_a_true_claim_without_breaking_it() {
    let found = run("hunt --claim cor-11-norm-corrected --budget 500 --json").json();
    assert_eq!(found["verdict"], "holds");
    assert!(real(&found["slack"]).to_f64() < 1.05, "{found}");
    assert_eq!(run("hunt --claim eq-23 --json").json()["verdict"], "violated");
    run("hunt --claim theorem-3 --actions 3").fails(2, &["--actions", "4"]);
    run("hunt --claim theorem-3 --rule noisy").fails(2, &["--rule"]);
    run("hunt --claim lemma-4 --players 40").fails(3, &["states"]);
}

/// This game has 545,025 moves, which is past the limit for computing them all again.
#[test]
fn detailed_balance_is_an_identity_at_any_size() {
    let game = run("generate random --players 2 --actions 65").stdout;
    for claim in ["eq-5 --rule log-linear", "eq-25 --rule binary"] {
        let found = first(&run_on(&format!("check - --beta 3 --claim {claim} --json"), &game), 0);
        assert_eq!([&found["verdict"], &found["slack"]], [&json!("holds"), &json!(1)]);
    }
}

/// The lazy walk on a path of three states has the eigenvalues 1, 0.9 and 0.7.
#[test]
fn the_relaxation_time_bounds_a_reversible_matrix_only() {
    let scratch = Scratch::new();
    let check = |matrix: &str| {
        first(&run(&format!("check --matrix {} --claim mixing-relaxation --json", scratch.file("p.csv", matrix))), 0)
    };
    let path = check("0.9,0.1,0\n0.1,0.8,0.1\n0,0.1,0.9\n");
    assert_eq!(path["verdict"], "holds");
    assert_digits(&real(&path["bound"]), "6.238325");
    for cycle in ["0.9,0.1,0\n0,0.9,0.1\n0.1,0,0.9\n", "0.7,0.2,0.1\n0.1,0.7,0.2\n0.2,0.1,0.7\n"] {
        assert!(check(cycle)["reason"].as_str().unwrap().contains("needs a reversible chain"));
    }
}

#[test]
fn compare_matches_states_and_actions_by_name() {
    let scratch = Scratch::new();
    let cycle = ",a,b,c\na,.9,.1,0\nb,0,.7,.3\nc,.5,0,.5";
    for (flag, one, other) in [
        ("--matrix", cycle, ",b,c,a\nb,.7,.3,0\nc,0,.5,.5\na,.1,0,.9"),
        ("--matrix", cycle, "from,to,p\nc,a,.5\nc,c,.5\na,a,.9\na,b,.1\nb,b,.7\nb,c,.3"),
        ("--beta 1", ",x,y,z\nx,1,0,5\ny,3,2,7", ",y,z,x\ny,2,7,3\nx,0,5,1"),
    ] {
        let (one, other) = (scratch.file("a.csv", one), scratch.file("b.csv", other));
        let again = if flag == "--matrix" { flag } else { "" };
        let result = run(&format!("compare {flag} {one} {again} {other} --json")).json();
        for distance in ["stationary_distance_l2", "matrix_distance_l2"] {
            assert!(real(&result[distance]) < 1e-15.into(), "{result}");
        }
    }
}
