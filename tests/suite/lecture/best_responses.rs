//! Best responses on the command line.

use serde_json::json;

use super::{LIGHTS, each};
use crate::known_chains::assert_list;
use crate::support::{Scratch, run, run_on};

#[test]
fn the_traffic_lights_end_either_way() {
    let result = run(&format!("learn {LIGHTS} --method best-response --start go,go --json")).json();
    assert_eq!(result["sinks"], json!([["stop", "go"], ["go", "stop"]]));
    assert_eq!([&result["edges"], &result["longest_path_length"]], [4, 1]);
    assert_list(&each(&result["endings"], "probability"), "1/2 1/2");
    assert_list(&each(&result["endings"], "mean_time"), "1 1");
    assert_eq!(result["path"]["end"], json!(["stop", "go"]));
    run(&format!("learn {LIGHTS} --start go,wait")).fails(2, &["--start", "wait"]);
    run(&format!("learn {LIGHTS} --learning-rate 0.1")).fails(2, &["--method mwu"]);
}

#[test]
fn weighted_congestion_can_cycle() {
    let result = run("learn fixtures/weighted-cycle.json --json").json();
    assert_eq!(result["cycle"], json!([["1", "1"], ["1", "2"], ["2", "2"], ["2", "1"]]));
    assert_eq!([&result["has_potential"], &result["sinks"]], [&json!(false), &json!([])]);
    assert_eq!([&result["path"]["outcome"], &result["path"]["cycle_length"]], [&json!("cycle"), &json!(4)]);
    assert_eq!(run("learn fixtures/weighted-cycle.json --dot").stdout.matches("color=red").count(), 4);
    assert!(run("learn fixtures/weighted-cycle.json --path").stdout.contains("none is known"));
}

#[test]
fn a_path_in_a_game_too_large_to_tabulate_ends_or_is_stopped() {
    let crowd = run("generate congestion --players 300 --resources 20").stdout;
    let ends = |options: &str| run_on(&format!("learn - --json {options}"), &crowd).json()["path"]["outcome"].clone();
    assert_eq!([ends(""), ends("--rounds 5")], ["equilibrium", "stopped"]);
}

#[test]
fn names_stay_text_in_dot() {
    let scratch = Scratch::new();
    let game = scratch.file("game.json", r#"{"actions": [["a\"]; x [\\", "&lt;\n"]], "potential": [0, 1]}"#);
    assert_eq!(run(&format!("learn {game} -o {}", scratch.path("graph.dot").display())).code, 0);
    let dot = std::fs::read_to_string(scratch.path("graph.dot")).unwrap();
    assert!(
        dot.contains(r#"0 [label="a\"]; x [\\"];"#) && dot.contains(r#"label="&amp;lt;\\n", peripheries=2"#),
        "{dot}"
    );
}
