//! The published equilibria of Gambit's sample games, in the folder that `LOGITCHAIN_PUBLIC` names.

use logitchain::Game;
use serde_json::{Value, json};

use super::correlated::polytope;
use crate::known_chains::assert_within;
use crate::public_files::public;
use crate::support::run;

fn solved(name: &str) -> Value {
    run(&format!("equilibria {}.nfg --only pure,mixed --json", public("nfg").join(name).display())).json()
}

/// The equilibria, each like `1/2 1/2 | 1 0`.
fn listed(name: &str) -> Vec<String> {
    let mixed: Vec<Vec<Vec<String>>> = serde_json::from_value(solved(name)["mixed"].take()).unwrap();
    mixed.iter().map(|found| found.iter().map(|own| own.join(" ")).collect::<Vec<_>>().join(" | ")).collect()
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn the_stated_numbers_of_equilibria() {
    let counts = "coord2 3, coord3 7, coord4 15, 8x8 5, winkels 12, nau2004_sec3 3, 2x2 1, 2x2a 1, \
                  vonstengel1999_6x6_game_with_75_eq 75, vonstengel1999_6x6_game_with_75_eq_small_payoffs 75, \
                  2x2x2 9, 2x2x2x2 3, 2x2x2x2x2 5, 3x3x3 5, g1 1, g2 1, g3 5, nau2004_sec4 1";
    let count = |pair: &str| pair.split_once(' ').map(|(name, _)| format!("{name} {}", listed(name).len())).unwrap();
    assert_eq!(counts.split(", ").map(count).collect::<Vec<_>>().join(", "), counts);
    for (name, pure) in [("8x8", 3), ("3x3x3", 2), ("g1", 0), ("g2", 0), ("g3", 0), ("nau2004_sec5", 3)] {
        assert_eq!(solved(name)["pure"].as_array().unwrap().len(), pure, "{name}");
    }
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn the_published_strategies() {
    let includes = |name: &str, expected: &[&str]| {
        let found = listed(name);
        assert!(expected.iter().all(|one| found.iter().any(|found| found == one)), "{name}: {found:?}");
    };
    includes(
        "vonstengel1999_6x6_game_with_75_eq",
        &[
            "20/23 3/23 0 0 0 0 | 4/19 15/19 0 0 0 0",
            "300/443 108/443 30/443 5/443 0 0 | 30/97 25/97 15/97 27/97 0 0",
            "0 0 0 0 1 0 | 1 0 0 0 0 0",
            "0 1 0 0 0 0 | 0 0 0 0 0 1",
        ],
    );
    let cut = "2x2x2_nfg_from_local_max_cut_2_pure_1_mixed_eq";
    includes(cut, &["1 0 | 0 1 | 1 0", "0 1 | 1 0 | 0 1", "1/2 1/2 | 1/2 1/2 | 1/2 1/2"]);
    includes("nau2004_sec5", &["1 0 | 0 1 | 1 0", "0 1 | 1 0 | 1 0", "0 1 | 0 1 | 0 1"]);
    assert_eq!(listed("2x2const"), ["1/3 2/3 | 1/3 2/3"]);
    assert_eq!(listed("mixed_strategy"), ["1 0 0 | 1 0", "1 0 0 | 1/2 1/2"]);
    assert_eq!(listed("2x2"), ["1/2 1/2 | 1/3 2/3"]);
    assert_eq!(listed("oneill"), ["2/5 1/5 1/5 1/5 | 2/5 1/5 1/5 1/5"]);
    assert_eq!(listed("shapley1974_fig3"), ["0 0 1", "1/3 2/3 0", "1/6 1/3 1/2"].map(|own| format!("{own} | {own}")));
    let irrational = solved("nau2004_sec4")["mixed"][0].take();
    let first = json!([irrational[0][0], irrational[1][0], irrational[2][0]]);
    assert_within(&first, "0.6192325794725537 0.4798042226776053 0.3788253360656313", 1e-14);
}

/// Nau, Gomez Canovas and Hansen (2004), as the files' comments quote them.
#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn the_published_correlated_polytopes() {
    for (section, vertices_and_dimension) in [(4, (33, 7)), (5, (8, 7)), (6, (6, 4))] {
        let game = Game::read(public("nfg").join(format!("nau2004_sec{section}.nfg"))).unwrap();
        assert_eq!(polytope(&game, 4000), vertices_and_dimension, "section {section}");
    }
}
