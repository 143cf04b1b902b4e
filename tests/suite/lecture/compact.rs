//! Congestion and max-cut games, and their files.

use logitchain::game::{Playable, family};
use logitchain::{AnyGame, Exact, Game};
use serde_json::json;

use super::{equilibria, gain, total};
use crate::known_chains::assert_list;
use crate::support::{Scratch, run, run_on};

fn read(text: &str) -> Game {
    AnyGame::from_bytes(text.as_bytes(), None).unwrap().tabulate().unwrap()
}

/// Every move changes the mover's utility by the change in the potential that `compact` gives.
fn assert_potential(compact: &dyn Playable, game: &Game) {
    let potential = |actions: &[usize]| compact.potential_at(actions).unwrap();
    for profile in 0..game.shape().profiles() {
        let actions = game.shape().actions(profile);
        assert_eq!(game.potential().unwrap().values()[profile], potential(&actions));
        for player in 0..actions.len() {
            let mut moved = actions.clone();
            moved[player] = 0;
            assert_eq!(gain(game, player, profile, 0), potential(&moved) - potential(&actions));
        }
    }
}

#[test]
fn congestion_costs_and_rosenthals_potential_follow_their_formulas() {
    let text = r#"{"congestion": {"resources": {"a": [1, 5], "b": {"polynomial": [2, 0, 1]}},
        "players": [{"strategies": [["a"], ["a", "b"]]}, {"strategies": [["a"], ["b"]]}]}}"#;
    let (game, negated) = (read(text), |values: [i32; 4]| values.map(|cost| Exact::from(-cost)));
    assert_eq!(game.utilities(0)[..], negated([5, 1, 8, 7]));
    assert_eq!(game.utilities(1)[..], negated([5, 3, 5, 6]));
    assert_eq!(game.potential().unwrap().values()[..], negated([6, 4, 9, 10]));
    for seed in 0..10 {
        let compact = family::congestion(&[3, 2, 4], 5, false, seed).unwrap();
        assert_potential(&compact, &compact.tabulate().unwrap());
    }
}

#[test]
fn weights_keep_the_potential_of_affine_costs_but_not_of_others() {
    let text = r#"{"congestion": {"resources": {"a": {"polynomial": [1, 2]}, "b": {"polynomial": [0, 3]}}, "players": [
        {"weight": 0.5, "strategies": [["a"], ["b"]]}, {"weight": 3, "strategies": [["a"], ["b"], ["a", "b"]]}]}}"#;
    let compact = AnyGame::from_bytes(text.as_bytes(), None).unwrap();
    assert_potential(compact.playable(), &read(text));
    assert_eq!(read(text).utilities(1)[0], Exact::from(-24));
    assert!(read(&text.replace("[0, 3]", "[0, 3, 1]")).potential().is_err());
    assert_eq!(run("equilibria fixtures/weighted-cycle.json --json").json()["pure"], json!([]));
}

#[test]
fn the_potential_of_max_cut_is_the_cut_and_half_the_welfare() {
    for seed in 0..6 {
        let compact = family::max_cut(6, 9, seed % 2 == 1, seed).unwrap();
        let game = compact.tabulate().unwrap();
        assert_potential(&compact, &game);
        for (profile, cut) in game.potential().unwrap().values().iter().enumerate() {
            assert_eq!(total((0..6).map(|vertex| game.utilities(vertex)[profile].clone())), cut + cut);
        }
    }
}

#[test]
fn every_way_to_list_a_triangle_gives_one_game() {
    let expected = read(r#"{"max_cut": {"edges": [[1, 2], [2, 3], [3, 1, 1]]}}"#);
    assert_eq!(*expected.potential().unwrap().max(), Exact::from(2));
    for text in [
        "3 3\n1 2 1\n2 3 1\n1 3 1\n",
        "\u{feff}3 3 \r\n1\t2\t1.0\r\n\r\n2 3 1e0\r\n3 1 1",
        "c title\np edge 3 3\nn 1 7\ne 1 2\nc between\ne 2 3\ne 1 3\n",
        "p edge 3 6\ne 1 2\ne 1 3\ne 2 1\ne 2 3\ne 3 1\ne 3 2\n",
        "p edge 3 3\ne 1 2\ne 1 3\ne 2 1\ne 2 3\ne 3 1\ne 3 2\n",
        "p sp 3 5\na 1 2 3\na 2 1 -2\na 2 3 1\na 3 1 1\na 3 3 9\n",
    ] {
        assert!((0..3).all(|vertex| read(text).utilities(vertex) == expected.utilities(vertex)), "{text}");
    }
    let pentagon = run("equilibria fixtures/files/pentagon.col --only pure --json").json();
    assert_list(&super::each(&pentagon["pure_details"], "potential"), &"4 ".repeat(10));
}

#[test]
fn generated_games_read_back_as_their_tables() {
    for family in ["congestion --players 3", "congestion --weighted", "max-cut --players 5", "max-cut --weighted"] {
        let [compact, table] = ["compact", "table"].map(|form| run(&format!("generate {family} --form {form}")).stdout);
        assert!(compact.contains("congestion") || compact.contains("max_cut"));
        assert_eq!(equilibria(&compact, "--only pure"), equilibria(&table, "--only pure"), "{family}");
    }
}

#[test]
fn bad_compact_games_name_the_cause() {
    let scratch = Scratch::new();
    let edges = |text: &str| run(&format!("learn {}", scratch.file("graph.gset", text)));
    edges("3 2\n1 2 1\n0 2 1\n").fails(2, &["graph.gset", "line 3", "no vertex 0"]);
    edges("3 3\n1 2 1\n2 3 1\n").fails(2, &["announces 3 edges, but 2 follow"]);
    edges("1 2 1\n2 3 1\n").fails(2, &["size of the graph"]);
    edges("3 1\n1 2 1,5\n").fails(2, &["line 2", "decimal point"]);
    edges("99999999999 1\n1 2 1\n").fails(3, &["limit"]);
    let congestion = |costs: &str, player: &str| {
        let players = format!(r#"[{player}, {{"strategies": [["a"]]}}]"#);
        run_on("learn -", &format!(r#"{{"congestion": {{"resources": {{"a": {costs}}}, "players": {players}}}}}"#))
    };
    congestion("[1]", r#"{"strategies": [["a"]]}"#).fails(2, &["`a`", "can reach 2"]);
    congestion("[1, 2]", r#"{"strategies": [["b"]]}"#).fails(2, &["no resource `b`"]);
    congestion("[1, 2]", r#"{"strategies": [["a", "a"]]}"#).fails(2, &["player 1", "twice"]);
    congestion("[1, 2]", r#"{"weight": 0.5, "strategies": [["a"]]}"#).fails(2, &["not whole", "polynomial"]);
    congestion("[1, 2]", r#"{"weight": 0, "strategies": [["a"]]}"#).fails(2, &["must be positive"]);
    run_on("equilibria -", &run("generate max-cut --players 100").stdout).fails(3, &["profiles", "limit"]);
}
