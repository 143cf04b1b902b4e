//! Files that format 1 wrote still open. `fixtures/format-1` is never written again.

use serde_json::json;

use crate::support::{run, run_on};

const FOLDER: &str = "fixtures/format-1";

#[test]
fn saved_laws_and_curves_still_match() {
    for command in ["stationary", "curve"] {
        for extension in ["json", "csv", "npy"] {
            let check = |beta| {
                run(&format!("{command} {FOLDER}/game.json --beta {beta} --expect {FOLDER}/{command}.{extension}")).code
            };
            assert_eq!((check(4), check(5)), (0, 1), "{command}.{extension}");
        }
    }
}

#[test]
fn a_saved_matrix_keeps_its_states_and_has_the_saved_law() {
    let result = run(&format!("stationary --matrix {FOLDER}/matrix.json --expect {FOLDER}/stationary.json --json"));
    assert_eq!(result.json()["states"][1], "stag,hare");
}

#[test]
fn a_saved_symmetric_game_opens() {
    let game = &run(&format!("analyze {FOLDER}/symmetric.json --only beta --json")).json()["game"];
    assert_eq!((&game["actions"], &game["delta"]), (&json!([2, 2, 2]), &json!(0.1)));
}

#[test]
fn a_later_format_is_refused() {
    let later = r#"{"format": 2, "potential": [0, 1], "matrix": [[1]], "stationary": [1, 0, 0, 0], "curve": []}"#;
    let game = format!("{FOLDER}/game.json --expect -");
    for line in ["stationary -", "stationary --matrix -", &format!("stationary {game}"), &format!("curve {game}")] {
        run_on(line, later).fails(2, &["format 2", "update"]);
    }
}
