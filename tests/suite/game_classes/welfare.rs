//! The one welfare of a game, and the bounds on anarchy.

use logitchain::claims::Verdict;
use logitchain::game::Design;
use logitchain::number::parse_exact;
use logitchain::param::BETA;
use logitchain::study::{BoundOptions, Bounds, Settings, Study};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde_json::json;

use super::{analyzed, assert_near, drawn_coverage, game, run_on};

/// Both may cover a, and only the first b. If she takes a, the second has nothing to add.
fn tight(design: &str) -> String {
    let players = json!([{"strategies": [["a"], ["b"]]}, {"strategies": [["a"], []]}]);
    json!({"coverage": {"resources": {"a": 1, "b": [1]}, "utility": design, "players": players}}).to_string()
}

#[test]
fn every_command_uses_the_welfare_of_a_coverage_game() {
    let fields =
        "--rule log-linear --beta 1 --only expected_welfare,max_welfare,worst_nash_welfare,is_coverage,is_concave";
    let (found, e) = (analyzed(fields, &tight("marginal")), 1f64.exp());
    assert_near(&found["expected_welfare"], (3.0 + 2.0 * e) / (3.0 + e));
    let facts = ["max_welfare", "worst_nash_welfare", "is_coverage", "is_concave"].map(|field| found[field].clone());
    assert_eq!(facts, [json!(2), json!(1), json!(true), json!(true)]);
    for design in Design::NAMES {
        let tables = logitchain::AnyGame::from(game(&tight(design)).tabulate().unwrap()).to_json();
        for input in [tight(design), tables] {
            let found = run_on("equilibria - --json", &input).json();
            assert_near(&found["optimal_welfare"], 2.0);
            assert_near(&found["correlated"]["best"]["welfare"], 2.0);
        }
    }
}

#[test]
fn a_given_welfare_replaces_the_sum() {
    let costs = r#"{"costs": [[[1, 3], [0, 2]], [[1, 0], [3, 2]]], "welfare": [[9, 1], [1, 4]]}"#;
    let found = run_on("equilibria - --only pure --json", costs).json();
    assert_near(&found["prices"][0]["anarchy"], 9.0 / 4.0);
    assert!(run_on("equilibria - --only pure", costs).stdout.contains("the optimal welfare is 9"));
    let forms = [
        r#""population": {"size": 2, "matrix": [[0, 0], [0, 0]]}, "welfare": [8, 0, 4]"#,
        r#""population": {"size": 2, "matrix": [[0, 0], [0, 0]]}, "welfare": [[8, -1], [1, 4]]"#,
        r#""max_cut": {"edges": [[1, 2]]}, "welfare": [8, 0, 0, 4]"#,
        r#""symmetric": {"players": 2, "actions": 2, "potential": [{"counts": [2, 0], "value": 0},
            {"counts": [1, 1], "value": 0}, {"counts": [0, 2], "value": 0}]}, "welfare": [8, 0, 4]"#,
    ];
    for form in forms {
        let written = game(&format!("{{{form}}}")).to_json();
        let found = analyzed("--rule log-linear --beta 0 --only expected_welfare,max_welfare", &written);
        assert_near(&found["expected_welfare"], 3.0);
        assert_near(&found["max_welfare"], 8.0);
    }
    let other = format!(r#"{}, "welfare": [0, 0, 0, 1]}}"#, tight("marginal").strip_suffix('}').unwrap());
    assert_eq!(analyzed("--beta 1 --only is_coverage", &other)["is_coverage"], false);
}

#[test]
fn no_seeded_coverage_game_breaks_a_bound_on_anarchy() {
    let claims = vec!["anarchy".into(), "logit-anarchy".into()];
    let (bounds, mut held) = (Bounds::new(BoundOptions { claims, ..BoundOptions::default() }).unwrap(), 0);
    for seed in 0..150 {
        let (design, is_concave) = (Design::NAMES[seed % 3], seed % 5 > 0);
        let json = drawn_coverage(&mut ChaCha8Rng::seed_from_u64(seed as u64), design, is_concave);
        let beta = parse_exact(["0.1", "1", "5", "30", "200", "2100", "2"][seed % 7]).unwrap();
        let study = Study::new(game(&json).tabulate().unwrap(), Settings::default().with(&BETA, beta)).unwrap();
        for finding in bounds.check(&study, &[]).unwrap().claims {
            let is_excused = !is_concave && finding.verdict == Verdict::NotApplicable;
            assert!(finding.verdict == Verdict::Holds || is_excused, "{json}: {finding:?}");
            held += usize::from(!is_excused);
        }
    }
    assert!((240..300).contains(&held), "{held}");
    let finding =
        run_on("check - --claim anarchy --beta 1 --certify --json", &tight("marginal")).json()["claims"][0].take();
    assert_eq!((&finding["verdict"], &finding["measured"], &finding["bound"]), (&json!("holds"), &json!(1), &json!(1)));
}
