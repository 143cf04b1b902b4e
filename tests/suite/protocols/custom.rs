//! Formulas for `--choose` and `--accept`, against the built-in rules and against closed forms.

use rayon::prelude::*;
use serde_json::json;

use super::{CONSTRAINED, FREE, SCHEDULES, analyzed, assert_near, on};

/// A built-in rule, and formulas for it that are not recognised as such.
const DISGUISED: [(&str, &str); 9] = [
    ("log-linear", "--choose 'sqrt(exp(2*beta*u))'"),
    ("log-linear", "--choose 'exp(beta*(u - u_max)/3)*2^(2*beta*(u - u_now)/3/log(2))'"),
    ("log-linear", "--choose '(1 + exp(beta*(u - u_max))) - 1'"),
    ("binary", "--accept '(1 + tanh(beta*(u - u_now)/2))/2'"),
    ("binary", "--accept '1 - 1/(1 + exp(beta*(u - u_now)))^1'"),
    ("binary --trial uniform", "--accept 'exp(beta*u - log(exp(beta*u) + exp(beta*u_now)))' --trial uniform"),
    ("metropolis", "--accept '(u >= u_now) + (u < u_now)*exp(beta*(u - u_now))'"),
    ("best-response", "--choose 'u == u_max'"),
    ("better-response", "--choose 'u > u_now or stay == 1 and not u_max > u_now'"),
];

fn matrix(game: &str, options: &str) -> serde_json::Value {
    on(game, &format!("matrix --json {options}")).json()["matrix"].take()
}

#[test]
fn a_formula_gives_the_matrix_of_its_rule_under_every_schedule() {
    let settings = [(FREE, "--beta 0.3 --beta-factors 1,0,2"), (CONSTRAINED, "--beta 60")];
    DISGUISED.par_iter().enumerate().for_each(|(number, (rule, formula))| {
        for (place, schedule) in SCHEDULES.iter().enumerate() {
            let (game, beta) = settings[(number + place) % 2];
            let [found, expected] =
                [*formula, &format!("--rule {rule}")].map(|own| matrix(game, &format!("{own} {beta} {schedule}")));
            assert_near(&found, &expected, 1e-13, &format!("{formula} {beta} {schedule}"));
        }
    });
}

#[test]
fn a_formula_keeps_its_digits_at_any_beta_and_is_certified() {
    let game = r#"{"potential": [[1, 0, 0.5], [0.25, 0.5, 0.5]]}"#;
    DISGUISED[..7].par_iter().for_each(|(rule, formula)| {
        let law = |options: String| on(game, &format!("stationary --json --beta 2100 {options}")).json();
        let expected = law(format!("--rule {rule} --digits 40"))["stationary"].take();
        assert_near(&law(formula.to_string())["stationary"], &expected, 1e-12, formula);
        assert_near(&law(format!("{formula} --digits 30"))["stationary"], &expected, 1e-29, formula);
        let proved = law(format!("{formula} --certify"));
        assert_eq!(proved["accuracy"]["stationary"]["basis"], "proved");
        assert_near(&proved["stationary"], &expected, 1e-12, formula);
    });
}

#[test]
fn only_a_formula_that_is_a_built_in_choice_at_every_beta_takes_its_shortcuts() {
    let method_and_law = |formula: &str| {
        let result = on(FREE, &format!("stationary --json --beta 1 {formula}")).json();
        (result["accuracy"]["stationary"]["method"].clone(), result["stationary"].clone())
    };
    let gibbs = method_and_law("");
    for formula in [
        "--choose 'exp(beta*u)'",
        "--choose '3*e^(beta*(u - u_max))/exp(u_now)'",
        "--choose 'exp(u)^beta'",
        "--accept '1/(1 + exp(-beta*(u - u_now)))'",
        "--accept 'exp(beta*u)/(exp(beta*u) + exp(beta*u_now))'",
        "--accept 'min(1, exp(beta*(u - u_now)))'",
        "--accept 'exp(min(beta*(u - u_now), 0))'",
    ] {
        assert_eq!(method_and_law(formula), gibbs, "{formula}");
    }
    for formula in [
        "--choose 'exp(beta*beta*u)'",
        "--choose 'exp(beta*u + stay)'",
        "--choose '(2*exp(beta))^u'",
        "--choose 'exp(beta*u*u_now)'",
        "--accept '1/(2 + exp(beta*(u_now - u)))'",
        "--accept '1/(1 + exp(beta*(u_max - u)))'",
        "--accept '1/(1 + exp(-beta*u))'",
        "--accept 'min(1/2, exp(beta*(u - u_now)))'",
    ] {
        assert_ne!(method_and_law(formula).0, gibbs.0, "{formula}");
    }
}

#[test]
fn a_formula_that_reads_levels_sees_the_utilities_and_not_the_potential() {
    // The game is symmetric, and its potential is 1 less than the first utility and 3 less than the second.
    let game = r#"{"utilities": [[[1, 2], [2, 3]], [[3, 4], [4, 5]]]}"#;
    let rows = matrix(game, "--choose u --schedule everybody");
    assert_near(&rows[0], &json!(["3/21", "4/21", "6/21", "8/21"]), 1e-15, "Luce's rule");
    let [auto, dense] = ["auto", "dense"]
        .map(|method| analyzed(game, &format!("--choose u --only expected_potential --method {method}")));
    assert_near(&auto["expected_potential"], &dense["expected_potential"], 1e-12, "no lumping");
}

#[test]
fn exact_ties_and_far_tails_are_right() {
    let rows = matrix(r#"{"potential": [2, 2, 4]}"#, "--accept 'max(0, log(u) - log(u_now))/log(4)'");
    assert_near(&rows, &json!([["5/6", 0, "1/6"], [0, "5/6", "1/6"], [0, 0, 1]]), 1e-15, "ties");
    // Φ(−40) = 3.655893540915029703748985e−350.
    let rows = matrix(r#"{"potential": [0, 1]}"#, "--accept 'normal_cdf(beta*(u - u_now))' --beta 40");
    assert_near(&rows[1][0], &json!("1.827946770457514851874e-350"), 1e-14, "probit");
}

#[test]
fn an_equality_is_shown_for_a_formula() {
    let record = analyzed(
        FREE,
        "--accept 'exp(beta*(u - u_now))/(2 + 2*exp(beta*(u - u_now)))' --beta 3 --only reversible,gibbs",
    );
    assert!(record["reversible"] == true && record["gibbs"] == true, "{record}");
    let record = analyzed(FREE, "--choose 'exp(beta*u) + 1' --beta 3 --only reversible,gibbs");
    assert!(record["gibbs"] == false, "{record}");
}

#[test]
fn a_formula_reaches_every_command() {
    let rule = "--choose 'exp(beta*u)*(1 + stay)' --schedule round-robin --beta 2 --json";
    let commands = [
        "analyze",
        "curve",
        "check --bound 'gap <= 1'",
        "landscape",
        "simulate",
        "spectrum",
        "passage --target 1,1,1",
        "sweep --only gap",
    ];
    commands.par_iter().for_each(|command| {
        let result = on(FREE, &format!("{command} {rule}")).json();
        assert!(result.to_string().contains(r#""custom""#), "{command}: {result}");
    });
    let words = |line: String| crate::support::run_words(shlex::split(&line).unwrap(), "").json();
    let pair = words(format!("compare fixtures/planted-4x4.json fixtures/wells-4x4.json {rule}"));
    assert!(pair["rule"] == "custom" && pair["matrix_distance_l2"].as_f64() > Some(0.0), "{pair}");
    let found = crate::support::run_words(["hunt", "--bound", "gibbs", "--choose", "exp(beta*u) + 1", "--json"], "");
    assert!(found.stdout.contains(r#""violated""#) && found.stdout.contains("--choose"), "{}", found.stderr);
}
