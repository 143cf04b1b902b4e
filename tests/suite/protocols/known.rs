//! The cases of `fixtures/known.json`, which `tests/peers/known.py` computed from the definitions in 60 digits.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{analyzed, assert_near, on};

struct Case {
    id: String,
    game: String,
    /// The rule, as options.
    options: String,
    record: Value,
}

/// A number as an option's value, or a list of them.
fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(word).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

fn option(key: &str, value: &Value) -> String {
    match (key, word(value).as_str()) {
        ("moves", _) | ("schedule", "weighted") => String::new(),
        ("choice", "logit") => "--rule log-linear".into(),
        ("choice" | "process", rule) => format!("--rule {rule}"),
        ("beta", factors) if value.is_array() => format!("--beta 1 --beta-factors {factors}"),
        ("local", _) => "--no-local-selection".into(),
        (key, value) => {
            let names = [
                ("p", "update-probability"),
                ("weights", "player-weights"),
                ("w", "selection"),
                ("alpha", "beta"),
                ("m", "population"),
            ];
            format!("--{} {value}", names.iter().find(|(own, _)| *own == key).map_or(key, |(_, name)| name))
        }
    }
}

fn cases() -> Vec<Case> {
    let file: Value = serde_json::from_str(&std::fs::read_to_string("fixtures/known.json").unwrap()).unwrap();
    let case = |record: &Value| {
        let (mut game, rule) = (record["game"].clone(), record["rule"].as_object().unwrap());
        if let Some(moves) = rule.get("moves") {
            game["moves"] = moves.clone();
        }
        let options = rule.iter().map(|(key, value)| option(key, value)).collect::<Vec<_>>().join(" ");
        Case { id: word(&record["id"]), game: game.to_string(), options, record: record.clone() }
    };
    file["cases"].as_array().unwrap().iter().map(case).collect()
}

/// Holds what `find` gives against the `field` of every case that has it, by each of the `ways` to compute it.
fn check(field: &str, ways: &[(&str, f64)], find: impl Fn(&Case, &str) -> Value + Sync) {
    let cases: Vec<Case> = cases().into_iter().filter(|case| !case.record["values"][field].is_null()).collect();
    assert!(!cases.is_empty());
    cases.par_iter().for_each(|case| {
        for (way, part) in ways {
            let (found, expected) = (find(case, &format!("{} {way}", case.options)), &case.record["values"][field]);
            let place = format!("{field} of {} {way}", case.id);
            match expected {
                Value::Bool(_) => assert_eq!(&found, expected, "{place}"),
                _ => assert_near(&found, expected, *part, &place),
            }
        }
    });
}

const PLAIN: (&str, f64) = ("", 1e-11);
const DENSE: (&str, f64) = ("--method dense", 1e-11);
const DIGITS: (&str, f64) = ("--digits 25", 1e-18);
const CERTIFIED: (&str, f64) = ("--certify", 1e-11);

fn check_quantity(name: &str, ways: &[(&str, f64)]) {
    check(name, ways, |case, options| analyzed(&case.game, &format!("{options} --only {name}"))[name].take());
}

#[test]
fn the_stationary_laws_are_known() {
    check("stationary", &[PLAIN, DENSE, DIGITS, CERTIFIED], |case, options| {
        on(&case.game, &format!("stationary --json {options}")).json()["stationary"].take()
    });
}

#[test]
fn the_matrices_are_known() {
    check("matrix", &[PLAIN, DIGITS], |case, options| {
        on(&case.game, &format!("matrix --json {options}")).json()["matrix"].take()
    });
}

#[test]
fn the_gaps_are_known() {
    check_quantity("gap", &[PLAIN, DENSE, DIGITS, CERTIFIED]);
    check_quantity("abs_gap", &[PLAIN, DENSE]);
}

#[test]
fn reversibility_is_known() {
    check_quantity("reversible", &[PLAIN]);
}

#[test]
fn the_welfare_is_known() {
    check_quantity("expected_welfare", &[PLAIN, CERTIFIED]);
}

#[test]
fn the_times_to_absorption_are_known() {
    check("hitting_times", &[PLAIN, DENSE, DIGITS, CERTIFIED], |case, options| {
        let targets =
            case.record["targets"].as_array().unwrap().iter().map(|state| format!(" --target {}", word(state)));
        let result = on(&case.game, &format!("passage --json {options}{}", targets.collect::<String>())).json();
        json!(result["mean_time"])
    });
}

#[test]
fn the_limits_of_vanishing_noise_are_known() {
    // The searches for a β are beside the point, and end at once at a large ε.
    for (field, ways) in [("limit", &[PLAIN, DENSE, DIGITS][..]), ("decay_rates", &[PLAIN, DENSE])] {
        check(field, ways, |case, options| {
            on(&case.game, &format!("landscape --json --epsilon 0.99 {options}")).json()[field].take()
        });
    }
}

#[test]
fn the_fixation_probabilities_are_known() {
    check("fixation", &[PLAIN, DIGITS, CERTIFIED], |case, options| {
        let pair = format!("--mutant {} --resident {}", case.record["mutant"], case.record["resident"]);
        on(&case.game, &format!("fixation --json {pair} {options}")).json()["invasions"][0]["probability"].take()
    });
}

#[test]
fn the_annealed_laws_are_known() {
    check("law", &[PLAIN, DENSE, DIGITS, CERTIFIED], |case, options| {
        let betas = case.record["betas"].as_array().unwrap();
        let terms: Vec<String> =
            betas.iter().zip(0..).map(|(beta, t)| format!("({})*max(0, 1 - abs(t - {t}))", word(beta))).collect();
        let (start, steps) = (word(&case.record["start"]), betas.len());
        let line =
            format!("curve --json --laws --start {start} --times {steps} --anneal '{}' {options}", terms.join(" + "));
        on(&case.game, &line).json()["curve"][0]["law"].take()
    });
}
