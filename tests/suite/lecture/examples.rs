//! The lecture's examples and other known answers, through the command line.

use serde_json::{Value, json};

use super::{LIGHTS, SIX_EDGES, each, equilibria};
use crate::known_chains::assert_list;
use crate::support::{Scratch, run, run_on};

const CONCEPTS: [&str; 4] = ["pure", "mixed", "correlated", "coarse_correlated"];

fn welfares(result: &Value) -> Value {
    let ends = |concept: &&str| ["best", "worst"].map(|end| result[concept][end]["welfare"].clone());
    CONCEPTS[2..].iter().flat_map(ends).collect()
}

fn tested(game: &str, law: &Value) -> Value {
    let scratch = Scratch::new();
    run(&format!("equilibria {game} --test {} --json", scratch.file("law.json", law.to_string()))).json()
}

fn verdicts(result: &Value) -> [bool; 4] {
    CONCEPTS.map(|concept| result[concept]["holds"].as_bool().unwrap())
}

#[test]
fn traffic_lights() {
    let result = run(&format!("equilibria {LIGHTS} --json")).json();
    let one_goes = json!([["stop", "go"], ["go", "stop"]]);
    assert_eq!([&result["pure"], &result["strong"], &result["efficient"]], [&one_goes; 3]);
    assert_eq!(result["mixed"][2], json!([["4/5", "1/5"], ["4/5", "1/5"]]));
    assert_eq!(result["mixed"].as_array().unwrap().len(), 3);
    assert_list(&welfares(&result), "-1 -2 -1 -2");
    assert_list(&each(&result["prices"], "anarchy"), "1 1 2 2 2");
    assert_list(&each(&result["prices"], "stability"), "1 1 1 1 1");
    let light = tested(LIGHTS, &json!([0, 0.5, 0.5, 0]));
    assert_eq!(verdicts(&light), [false, false, true, true]);
    assert_list(&json!([light["pure"]["mass"], light["pure"]["total_variation"], light["mixed"]["gap"]]), "1 1/2 3/4");
}

#[test]
fn four_distributions_on_six_edges_make_the_hierarchy_strict() {
    let law = |has_mass: &dyn Fn(&[usize]) -> bool| -> Value {
        (0..1296).map(|at| u8::from(has_mass(&[at / 216, at / 36 % 6, at / 6 % 6, at % 6]))).collect()
    };
    let one_pair = |edges: &[usize]| (0..6).filter(|edge| edges.contains(edge)).count() == 3;
    assert_eq!(verdicts(&tested(SIX_EDGES, &law(&|edges| edges == [0, 1, 2, 3]))), [true; 4]);
    assert_eq!(verdicts(&tested(SIX_EDGES, &law(&|_| true))), [false, true, true, true]);
    assert_eq!(verdicts(&tested(SIX_EDGES, &law(&one_pair))), [false, false, true, true]);
    let coarse = tested(SIX_EDGES, &law(&|edges| one_pair(edges) && edges.iter().all(|e| e % 2 == edges[0] % 2)));
    assert_eq!(verdicts(&coarse), [false, false, false, true]);
    assert_list(&json!([coarse["correlated"]["gap"], coarse["welfare"]]), "1/2 -6");
    let saved = run(&format!("equilibria {SIX_EDGES} --test fixtures/lecture/six-edges-coarse.csv --json"));
    assert_eq!(saved.json(), coarse);
}

#[test]
fn six_edges_have_a_price_of_anarchy_of_three_halves() {
    let result = run(&format!("equilibria {SIX_EDGES} --json")).json();
    assert_eq!(["pure", "strong"].map(|concept| result[concept].as_array().unwrap().len()), [360, 360]);
    assert_list(&welfares(&result), "-4 -6 -4 -6");
    assert_list(&each(&result["prices"], "anarchy"), "1 1 3/2 3/2");
    assert_eq!(result["mixed_complete"], false);
    assert!(result["notes"].to_string().contains("not complete"));
}

#[test]
fn chicken() {
    let result = run("equilibria fixtures/chicken.json --json").json();
    assert_eq!(result["mixed"][2], json!([["2/3", "1/3"], ["2/3", "1/3"]]));
    assert_list(&welfares(&result), "21/2 36/5 21/2 36/5");
    assert_list(&result["correlated"]["best"]["law"], "1/2 1/4 1/4 0");
    assert_list(&result["correlated"]["worst"]["law"], "0 2/5 2/5 1/5");
    let thirds = tested("fixtures/chicken.json", &json!(["1/3", "1/3", "1/3", 0]));
    assert_eq!(verdicts(&thirds), [false, false, true, true]);
    assert_list(&thirds["utilities"], "5 5");
}

#[test]
fn a_diagonal_law_is_coarse_correlated_but_not_correlated() {
    let game = r#"{"utilities": [[[3, 0, 4], [4, 3, 0], [0, 4, 3]], [[3, 4, 0], [0, 3, 4], [4, 0, 3]]]}"#;
    let scratch = Scratch::new();
    let result = tested(&scratch.file("game.json", game), &json!([[1, 0, 0], [0, 1, 0], [0, 0, 1]]));
    assert_eq!(verdicts(&result), [false, false, false, true]);
    assert_list(&result["utilities"], "3 3");
    assert_list(&json!([result["correlated"]["gap"], result["correlated"]["deviation"]["gain"]]), "1 1/3");
    assert_eq!(["from", "to"].map(|field| &result["correlated"]["deviation"][field]), ["1", "2"]);
    assert_list(&json!(welfares(&equilibria(game, "")).as_array().unwrap()[..3]), "14/3 14/3 6");
}

#[test]
fn payoffs_are_read_exactly_and_counted() {
    let nfg = |payoffs: &str| format!(r#"NFG 1 R "" {{ "a" "b" }} {{ 2 2 }} {payoffs}"#);
    let result = equilibria(&nfg("2e+2 5E-1 0 0 0 0 1.5e-1 1/1"), "");
    assert_eq!(result["pure"], json!([["1", "1"], ["2", "2"]]));
    assert_eq!(result["mixed"][2], json!([["2/3", "1/3"], ["3/4003", "4000/4003"]]));
    run_on("equilibria -", &nfg("1 2 3 4 5 6 7")).fails(2, &["8", "7"]);
    run_on("equilibria -", &nfg("1 2 3 4 5 6 7 8 9")).fails(2, &["8", "9"]);
}

#[test]
fn the_prisoners_dilemma_is_broken_by_both_players_and_has_no_price_at_zero() {
    let result = equilibria(r#"{"utilities": [[[3, -1], [4, 0]], [[3, 4], [-1, 0]]]}"#, "--only strong,correlated");
    assert_eq!(result["strong"], json!([]));
    assert_eq!(result["not_strong"], json!([{"profile": ["2", "2"], "coalition": [1, 2], "to": ["1", "1"]}]));
    assert_eq!(each(&result["prices"], "anarchy"), json!([null]));
    assert!(result.get("mixed").is_none() && result.get("pure").is_none());
}

#[test]
fn a_saved_stationary_law_is_tested() {
    let scratch = Scratch::new();
    for name in ["law.json", "law.csv", "law.npy"] {
        let path = scratch.path(name).display().to_string();
        assert_eq!(run(&format!("stationary {LIGHTS} --beta 1 -o {path}")).code, 0);
        let result = run(&format!("equilibria {LIGHTS} --test {path} --json")).json();
        // The Gibbs weights are 1, e, e and e^−3; a best response gains 1 at the first and 4 at the last.
        let (e, crash) = (1f64.exp(), (-3f64).exp());
        let expected = [2.0 * e, 1.0 + 4.0 * crash].map(|weight| (weight / (1.0 + 2.0 * e + crash)).to_string());
        assert_list(&json!([result["pure"]["mass"], result["pure"]["gap"]]), &expected.join(" "));
    }
    run(&format!("equilibria {LIGHTS} --test {}", scratch.file("short", "1\n2\n3\n"))).fails(2, &["short", "3"]);
    run(&format!("equilibria {LIGHTS} --test {}", scratch.file("none", "0\n0\n0\n0\n")))
        .fails(2, &["every entry of the law is 0"]);
}

#[test]
fn an_endless_enumeration_is_refused_and_the_rest_is_reported() {
    let game = run("generate random --actions 60").stdout;
    let result = equilibria(&game, "--only pure,strong");
    let refused = run_on("equilibria - --json --only pure,strong,mixed", &game);
    refused.fails(3, &["mixed", "limit"]);
    let partial: Value = serde_json::from_str(&refused.stdout).unwrap();
    assert_eq!([&partial["mixed"], &partial["strong"]], [&Value::Null, &result["strong"]]);
}

#[test]
fn csv_lists_what_each_equilibrium_plays() {
    let sheet = run(&format!("equilibria {LIGHTS} --csv")).stdout;
    for row in ["strong,2,-1,,\"go,stop\",1", "mixed,3,-2,2,go,0.2"] {
        assert!(sheet.replace(".0,", ",").lines().any(|line| line.starts_with(&format!("{row},"))), "{sheet}");
    }
    run(&format!("equilibria {LIGHTS} --only nash")).fails(2, &["no concept `nash`", "coarse_correlated"]);
}
