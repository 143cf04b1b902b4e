//! `check --digits 50` against the 20 digits of `fixtures/cases.jsonl`, which share no method with it.

use logitchain::Real;
use rayon::prelude::*;
use serde_json::Value;

use super::assert_digits;
use crate::support::{real, run};

const CLAIMS: &str = "rho-gap,lemma-4-corrected,theorem-3-sharper,theorem-7-sharper,lemma-8,\
                      theorem-9-mu-min,mixing-bottleneck";

/// Returns how many numbers were compared.
fn compare(case: &Value) -> usize {
    let options = case["options"].as_str().unwrap().replace("--noise ", "--noise fixtures/");
    let line =
        format!("check fixtures/{} {options} --digits 50 --json --claim {CLAIMS}", case["game"].as_str().unwrap());
    let (result, expected) = (run(&line).json(), &case["expected"]);
    let claims = result["claims"].as_array().unwrap();
    let of = |id: &str| claims.iter().find(|finding| finding["id"] == id).unwrap();
    let mass = |value: &&Value| real(value).log10();
    let lightest =
        expected["stationary"].as_array().unwrap().iter().min_by(|a, b| mass(a).total_cmp(&mass(b))).unwrap();
    let number = |value: &Value| (!value.is_null()).then(|| real(value));
    let potential = |regret: Real| real(&result["game"]["max_potential"]) - regret * real(&result["game"]["scale"]);
    let pairs = [
        (number(&of("rho-gap")["bound"]), &expected["gap_pp_star"]),
        (number(&of("mixing-bottleneck")["measured"]), &expected["mixing_time"]),
        (number(&of("theorem-9-mu-min")["measured"]), lightest),
        (number(&of("lemma-4-corrected")["measured"]).map(potential), &expected["expected_potential"]),
        (number(&of("theorem-3-sharper")["measured"]), &expected["worst_convergence_time"]),
        (number(&of("theorem-7-sharper")["measured"]), &expected["worst_convergence_time"]),
        (number(&of("lemma-8")["measured"]), &expected["stationary_distance_l2"]),
        (number(&of("lemma-8")["details"]["matrix_distance_l2"]), &expected["matrix_distance_l2"]),
    ];
    let both = pairs.iter().filter_map(|(found, expected)| found.as_ref().zip(expected.as_str()));
    both.map(|(found, expected)| assert_digits(found, expected)).count()
}

fn compare_up_to(states: usize) -> usize {
    let text = std::fs::read_to_string("fixtures/cases.jsonl").unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let is_small = |case: &&Value| case["expected"]["stationary"].as_array().unwrap().len() <= states;
    cases.par_iter().filter(is_small).map(compare).sum()
}

#[test]
fn the_smallest_cases_have_every_digit() {
    assert_eq!(compare_up_to(12), 10);
}

#[test]
#[ignore = "takes a minute"]
fn all_cases_have_every_digit() {
    assert_eq!(compare_up_to(usize::MAX), 79);
}
