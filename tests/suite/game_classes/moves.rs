//! Constrained moves: their files, and what wells, equilibria and best responses make of them.

use logitchain::game::SymmetricGame;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::{PATH, analyzed, assert_near, game, run_on};
use crate::support::Scratch;

/// One player on a line of three actions, whose middle one is the worst.
const LINE: &str = r#"{"actions": [["a", "b", "c"]], "potential": [2, 0, 5], "moves": [[["a", "b"], [3, 2]]]}"#;

#[test]
fn moves_are_read_written_and_kept_by_every_form() {
    let line = game(&game(&LINE).to_json()).tabulate().unwrap();
    let moves = line.moves().unwrap();
    assert_eq!(
        ([0, 1, 2].map(|action| moves.reach(0, action)), moves.widest(0)),
        ([&[0, 1][..], &[0, 1, 2], &[1, 2]], 3)
    );
    let forms = [
        json!({"potential": [[0, 1, 2], [1, 0, 1], [2, 1, 0]]}),
        json!({"population": {"size": 2, "matrix": [[0, 1, 2], [1, 0, 1], [2, 1, 0]]}}),
        json!({"graphical": {"edges": [[1, 2]], "matrix": [[0, 1, 2], [1, 0, 1], [2, 1, 0]]}}),
        super::run("generate funnel --players 2 --actions 3 --form compact").json(),
        super::run("generate congestion --players 2 --actions 3").json(),
    ];
    for mut json in forms {
        json["moves"] = json!([[[1, 2], [2, 3], [1, 3]]]);
        assert!(game(&json).playable().moves().is_none(), "{json}");
        json["moves"] = json!([[[1, 2], [2, 3]]]);
        let tables = game(&game(&json).to_json()).tabulate().unwrap();
        assert_eq!(tables.moves().unwrap().reach(1, 2), [1, 2], "{json}");
        assert!(SymmetricGame::detect(&tables).is_none());
    }
}

#[test]
fn bad_moves_are_refused_and_lost_ones_are_named() {
    for (moves, cause) in [
        ("[null, null]", "moves for 2 of 3 players"),
        ("[[1, 2]]", "a move is a pair"),
        (r#"[[["stag", "deer"]]]"#, "there is no action `deer`"),
        ("[[[0, 1]]]", "a number from 1 to 2"),
    ] {
        run_on("convert -", &format!(r#"{}, "moves": {moves}}}"#, &PATH[..PATH.len() - 1])).fails(2, &[cause]);
    }
    let unequal = r#"{"population": {"size": 2, "matrix": [[1, 0], [0, 1]]}, "moves": [null, []]}"#;
    run_on("convert -", unequal).fails(2, &["the same moves"]);
    let scratch = Scratch::new();
    run_on(&format!("convert - -o '{}'", scratch.path("g.nfg").display()), LINE).fails(0, &["not the game's moves"]);
}

/// The highest pass between each two profiles, by Floyd and Warshall.
#[test]
fn barriers_follow_the_moves() {
    for seed in 0..12 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let phi: Vec<i32> = (0..12).map(|_| random.random_range(0..9)).collect();
        let is_move = |a: usize, b: usize| a / 3 == b / 3 || a.abs_diff(b) == 3;
        let mut pass: Vec<i32> =
            (0..144).map(|at| if is_move(at / 12, at % 12) { phi[at / 12].min(phi[at % 12]) } else { -1 }).collect();
        for (via, at) in (0..12).flat_map(|via| (0..144).map(move |at| (via, at))) {
            pass[at] = pass[at].max(pass[at / 12 * 12 + via].min(pass[via * 12 + at % 12]));
        }
        let depth = (0..144).map(|at| phi[at / 12].min(phi[at % 12]) - pass[at]).max().unwrap();
        let json = json!({"actions": [4, 3], "potential": phi, "moves": [[[1, 2], [2, 3], [3, 4]], null]});
        let found = analyzed("--rule metropolis --beta 1 --only largest_barrier", &json.to_string());
        assert_near(&found["largest_barrier"], depth.into());
    }
    let apart = run_on(
        "analyze - --rule metropolis --beta 1 --only largest_barrier",
        r#"{"potential": [0, 1], "moves": [[]]}"#,
    );
    assert!((apart.stdout + &apart.stderr).contains("do not connect"));
}

#[test]
fn play_stops_at_restricted_equilibria() {
    let found = run_on("equilibria - --only pure --json", LINE).json();
    assert_eq!((&found["pure"], &found["restricted"]), (&json!([["c"]]), &json!([["a"], ["c"]])));
    let learnt = run_on("learn - --method best-response --start a --json", LINE).json();
    assert_eq!(
        (&learnt["sinks"], &learnt["path"]["end"], &learnt["edges"]),
        (&found["restricted"], &json!(["a"]), &json!(1))
    );
    run_on("learn - --method mwu", LINE).fails(2, &["cannot keep to the game's moves"]);
}
