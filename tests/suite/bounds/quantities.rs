//! The quantities that belong to the game.

use logitchain::dynamics::{RuleSpec, rules};
use logitchain::formula::Formula;
use logitchain::game::{Counts, SymmetricGame};
use logitchain::number::parse_exact;
use logitchain::param::BETA;
use logitchain::quantity::{self, Quantities};
use logitchain::study::{Settings, Study, Subject};
use logitchain::{AnyGame, Exact, Real};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::{column, findings_on, run};

const OF_GAINS: [&str; 6] =
    ["local_change", "interaction", "max_degree", "cutwidth", "has_dominant_actions", "is_ising"];

fn study(game: AnyGame, beta: &str) -> Study {
    Study::new(Subject::new(game).unwrap(), Settings::default().with(&BETA, parse_exact(beta).unwrap())).unwrap()
}

fn inline(json: &str, beta: &str) -> Study {
    study(AnyGame::from_bytes(json.as_bytes(), None).unwrap(), beta)
}

#[track_caller]
fn value_under(study: &Study, rule: &'static RuleSpec, formula: &str) -> Real {
    study.model(rule).unwrap().evaluate(&Formula::parse(formula, &Quantities).unwrap()).unwrap().0.value
}

#[track_caller]
fn value(study: &Study, formula: &str) -> f64 {
    value_under(study, rules::LOG_LINEAR, formula).to_f64()
}

/// The stored values are for log-linear learning at β = ½. They come from the definitions, by brute force in NumPy.
#[test]
fn they_agree_with_an_independent_program() {
    for line in std::fs::read_to_string("fixtures/game-quantities.jsonl").unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let study = inline(&case["game"].to_string(), "0.5");
        for (name, expected) in case["values"].as_object().unwrap() {
            let (found, expected) =
                (value(&study, name), expected.as_f64().or(expected.as_bool().map(f64::from)).unwrap());
            assert!((found - expected).abs() <= 1e-11 * expected.abs(), "{name} is {found}, not {expected}, in {line}");
        }
    }
}

#[test]
fn a_compact_symmetric_game_has_those_of_its_tables() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for round in 0..60 {
        let counts = Counts::new(random.random_range(1..=4), random.random_range(1..=3)).unwrap();
        let mut height = |state| match (round % 3, counts.vector(state)) {
            (0, &[up, down]) => -Exact::from(2 * up * down),
            (1, vector) => vector[0].into(),
            _ => Exact::from(random.random_range(0..9)) / Exact::from(3),
        };
        let game = SymmetricGame::new(counts.clone(), (0..counts.states()).map(&mut height).collect()).unwrap();
        let [compact, tables] =
            [AnyGame::Symmetric(game.clone()), game.tabulate().unwrap().into()].map(|game| study(game, "1"));
        assert_eq!(
            OF_GAINS.map(|name| value(&compact, name)),
            OF_GAINS.map(|name| value(&tables, name)),
            "round {round}"
        );
    }
}

#[test]
fn the_ising_model_on_a_thousand_players_needs_no_tables() {
    let potential = (0..=1000).map(|up: i32| Exact::from((2 * up - 1000).pow(2) / 2)).collect();
    let study =
        study(AnyGame::Symmetric(SymmetricGame::new(Counts::new(1000, 2).unwrap(), potential).unwrap()), "0.001");
    assert_eq!(OF_GAINS.map(|name| value(&study, name)), [1998.0, 4.0, 999.0, 250_000.0, 0.0, 1.0]);
}

#[test]
fn no_difference_is_too_small_to_count() {
    let faint =
        inline(r#"{"potential": [[0, 1], [1, "2.0000000000000000000000000000000000000000000000000001"]]}"#, "1");
    assert_eq!(
        ["interaction", "max_degree", "has_dominant_actions"].map(|name| value(&faint, name)),
        [1e-52, 1.0, 1.0]
    );
    for table in [
        r#"[[1, -1], [-1, "1.00000000000000000000000001"]]"#,
        "[[-1, 1], [1, -1]]",
        "[[2, -2], [-2, 2]]",
        "[[2, 0], [-2, 0]]",
    ] {
        assert_eq!(value(&inline(&format!(r#"{{"potential": {table}}}"#), "1"), "is_ising"), 0.0, "{table}");
    }
}

#[test]
fn the_gibbs_law_is_told_from_one_that_is_close() {
    let gibbs = |beta, rule| value_under(&inline(r#"{"potential": [[3, 0], [1, 2]]}"#, beta), rule, "gibbs").to_f64();
    let rules = [rules::LOG_LINEAR, rules::BINARY, rules::METROPOLIS, rules::FIXED_SHARE];
    assert_eq!(rules.map(|rule| gibbs("2100", rule)), [1.0, 1.0, 1.0, 0.0]);
    assert_eq!(["0", "1e-60"].map(|beta| gibbs(beta, rules::FIXED_SHARE)), [1.0, 0.0]);
}

/// With one profile at 1 and three at 0, the regret is 3/(e^β + 3).
#[test]
fn the_regret_keeps_its_digits_at_any_beta() {
    let regret = value_under(&inline(r#"{"potential": [[1, 0], [0, 0]]}"#, "2100"), rules::LOG_LINEAR, "regret/3");
    assert_eq!(format!("{regret:.11}"), "9.5849092024e-913");
}

#[test]
fn verdicts_on_them_are_certified_even_at_equality() {
    let bounds = "--bound 'interaction == 2*local_change' --bound 'cutwidth < max_degree' --bound 'is_ising and gibbs'";
    let found = findings_on(&format!("- --beta 2100 --certify {bounds}"), r#"{"potential": [[1, -1], [-1, 1]]}"#);
    assert_eq!(column(&found, &["verdict", "certified"]), ["holds true", "violated true", "holds true"]);
}

#[test]
fn one_command_lists_them_all_and_the_manual_defines_each() {
    let (listed, manual) = (run("quantities --json").json(), std::fs::read_to_string("docs/bounds.md").unwrap());
    let names = column(listed["quantities"].as_array().unwrap(), &["name"]);
    assert!(quantity::ALL.iter().all(|quantity| names.contains(&quantity.name.into())) && names.contains(&"xi".into()));
    for name in names {
        assert!(manual.contains(&format!("`{name}`")) || manual.contains(&format!("`{name}(")), "{name}");
    }
}
