//! Bounds that users state as formulas: the options, bad formulas, the game's quantities and the library.

mod bad;
mod commands;
mod files;
mod library;
mod quantities;

use serde_json::Value;

use crate::support::{Run, run_words};

const GAME: &str = "fixtures/planted-4x4.json";
/// One player with two actions. Each step draws from μ = (1, e^β)/(1 + e^β).
const COIN: &str = r#"{"potential": [0, 1]}"#;

/// Runs `line`, whose words may be quoted as in a shell.
fn run_on(line: &str, input: &str) -> Run {
    run_words(shlex::split(line).unwrap(), input)
}

fn run(line: &str) -> Run {
    run_on(line, "")
}

/// The findings of `check` with these `options`, whose exit code must say whether one is a violation.
#[track_caller]
fn findings_on(options: &str, input: &str) -> Vec<Value> {
    let Run { code, stdout, stderr } = run_on(&format!("check {options} --json"), input);
    let result: Value = serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stderr}"));
    let claims = result["claims"].as_array().unwrap().clone();
    assert_eq!(code, i32::from(claims.iter().any(|finding| finding["verdict"] == "violated")), "{stderr}");
    claims
}

#[track_caller]
fn findings(options: &str) -> Vec<Value> {
    findings_on(&format!("{GAME} {options}"), "")
}

/// The `fields` of each finding, joined by spaces.
fn column(findings: &[Value], fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    findings
        .iter()
        .map(|finding| fields.iter().map(|field| text(&finding[field])).collect::<Vec<_>>().join(" "))
        .collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    approx::assert_relative_eq!(value.as_f64().unwrap_or_else(|| panic!("{value}")), expected, max_relative = 1e-11);
}
