//! Games in JSON, and the families that are written in it.

use std::collections::HashSet;

use logitchain::game::{Counts, Sense, Shape, family};
use logitchain::number::parse_exact;
use logitchain::{AnyGame, Exact, Game};
use proptest::prelude::*;

use crate::support::{Scratch, run, run_on};

fn game(text: &str) -> Game {
    AnyGame::from_bytes(text.as_bytes(), None).unwrap().tabulate().unwrap()
}

fn numbers(list: &str) -> Vec<Exact> {
    list.split(' ').map(|number| parse_exact(number).unwrap()).collect()
}

fn potential(game: &Game) -> &[Exact] {
    game.potential().unwrap().values()
}

#[test]
fn payoffs_are_read_as_they_are_written() {
    let read =
        game(r#"{"potential": [[0.1, "1/3", -0], [1e400, 123456789012345678901234567890, 0.30000000000000000001]]}"#);
    assert_eq!(read.shape().counts(), [2, 3]);
    assert_eq!(potential(&read), numbers("1/10 1/3 0 1e400 123456789012345678901234567890 30000000000000000001/1e20"));
}

#[test]
fn costs_are_negated_and_names_are_kept() {
    let read = game(r#"{"actions": [["stop", "go"], 2], "costs": [[[1, 1], [0, 5]], [[1, 0], [1, 5]]]}"#);
    assert_eq!((read.sense(), read.utilities(1).to_vec()), (Sense::Costs, numbers("-1 0 -1 -5")));
    assert_eq!(read.profile_names(2), ["go", "1"]);
    assert_eq!(potential(&read), numbers("3 4 4 0"));
}

#[test]
fn the_ways_that_people_write_a_game_agree() {
    for text in [
        "\u{feff}{\r\n  \"Potential\": [[4.0, 0], [-6, 2E0]],\r\n  \"name\": \"mine\"\r\n}\r\n",
        r#"{"actions": [2, 2], "potential": [4, 0, -6, 2], "utilities": null}"#,
        r#"{"potential": [["4", "0"], ["-12/2", " 2 "]], "utilities": [[[5, 2], [-5, 4]], [[5, 1], [-4, 4]]]}"#,
    ] {
        assert_eq!(potential(&game(text)), numbers("4 0 -6 2"), "{text}");
    }
}

#[test]
fn a_bad_game_is_refused_with_the_place_and_the_cause() {
    let symmetric =
        |entries: &str| format!(r#"{{"symmetric": {{"players": 1, "actions": 2, "potential": [{entries}]}}}}"#);
    let one = r#"{"counts": [1, 0], "value": 1}"#;
    let cases: &[(&str, &[&str])] = &[
        ("", &["is empty"]),
        (r#"{"potential": [[1, 2], [3, 4]"#, &["line 1", "ends too early"]),
        ("{\n \"potential\": [[1, 2],\n  [3 4]]}", &["line 3, column 6", "expected `,`"]),
        ("{\n \"potential\": [[1, 2],\n  [3]]}", &["line 3", "potential[1]", "length 1, not 2"]),
        (r#"{"potential": [[1, 2], 3]}"#, &["potential[1]", "ragged"]),
        (r#"{"potential": [1, [2]]}"#, &["potential[1]", "ragged"]),
        (r#"{"potential": [[1, NaN]]}"#, &["column 20", "`NaN` is not a finite number"]),
        (r#"{"potential": [[1, -Infinity]]}"#, &["`Infinity` is not a finite number"]),
        (r#"{"potential": [[1, "nan"]]}"#, &["potential[0][1]", "not a finite number"]),
        (r#"{"potential": [1, null]}"#, &["column 19", "potential[1]", "null"]),
        (r#"{"potential": [1, {"a": 2}]}"#, &["expected a string or a number"]),
        (r#"{"potential": [1, "1/0"]}"#, &["divides by zero"]),
        (r#"{"potential": []}"#, &["empty"]),
        (r#"{"potential": 3}"#, &["must be a table"]),
        (r#"{"potential": [1], "potential": [2]}"#, &["given twice"]),
        (r#"{"potentail": [1, 2]}"#, &["no `potential`", "help:"]),
        (r#"{"actions": [2, 3], "potential": [[1, 2], [3, 4]]}"#, &["is 2×2", "is 2×3"]),
        (r#"{"actions": [2.5], "potential": [1, 2]}"#, &["2.5 is not a count"]),
        (r#"{"actions": [["a", "a"]], "potential": [1, 2]}"#, &["two actions named `a`"]),
        (r#"{"utilities": [[[1, 2], [3, 4]]]}"#, &["one table for each player"]),
        (r#"{"utilities": [[1, 2]], "costs": [[1, 2]]}"#, &["exclude each other"]),
        (r#"{"utilities": [[1, 2]], "potential": [0, 2]}"#, &["does not fit", "gains 1"]),
        (&symmetric(one), &["no value for the counts [0, 1]"]),
        (&symmetric(&[one, one].join(",")), &["[1, 0] are given twice"]),
        (&symmetric(r#"{"counts": [1, 1], "value": 1}"#), &["sum to 1"]),
    ];
    for (text, words) in cases {
        run_on("stationary - --beta 1", text).fails(2, words);
    }
}

#[test]
fn a_game_past_a_limit_is_refused_with_the_size_and_the_limit() {
    let deep = format!(r#"{{"potential": {}1{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let cases: &[(&str, &[&str])] = &[
        (r#"{"actions": [100000, 100000], "potential": []}"#, &["10000000000 profiles", "16777216"]),
        (&deep, &["nested deeper than the limit of 100"]),
        (r#"{"potential": [1e999999999, 0]}"#, &["exponent", "1000000"]),
        (r#"{"symmetric": {"players": 1000, "actions": 1000, "potential": []}}"#, &["count vectors", "limit"]),
    ];
    for (text, words) in cases {
        run_on("analyze -", text).fails(3, words);
    }
    run("generate random --players 30 --actions 4").fails(3, &["profiles", "limit"]);
}

#[test]
fn a_seed_gives_the_same_game_everywhere() {
    assert_eq!(
        potential(&game(&run("generate planted --actions 2 --seed 7").stdout)),
        numbers("1 0.1511904258 0.6338485152 0.9")
    );
    assert_ne!(run("generate random --seed 1").stdout, run("generate random --seed 2").stdout);
}

#[test]
fn the_planted_family_is_the_papers() {
    let planted = game(&run("generate planted --delta 0.075").stdout);
    let (values, second) = (potential(&planted), parse_exact("0.925").unwrap());
    assert_eq!((planted.shape().counts(), &values[0], &values[99]), (&[10, 10][..], &Exact::ONE, &second));
    assert!(values[1..99].iter().all(|value| (Exact::ZERO..second.clone()).contains(value)));
    assert_eq!(values.iter().collect::<HashSet<_>>().len(), 100);
}

#[test]
fn deep_wells_are_strict_equilibria() {
    let shape = Shape::new(vec![4, 3, 4]).unwrap();
    let wells = family::wells(shape.clone(), 12, 0.1, 3).unwrap();
    let is_deep = |profile: &usize| potential(&wells)[*profile] >= parse_exact("0.45").unwrap();
    let deep: Vec<usize> = (0..48).filter(is_deep).collect();
    assert_eq!(deep.len(), 12);
    let moves_apart = |a, b| shape.actions(a).into_iter().zip(shape.actions(b)).filter(|(x, y)| x != y).count();
    for &profile in &deep {
        assert!(deep.iter().all(|&other| moves_apart(profile, other) != 1));
    }
    assert_eq!(run("generate max-cut --players 20000 --edges 1").json()["max_cut"]["vertices"], 20000);
    run("generate max-cut --players 10000001").fails(3, &["the limit is 10000000"]);
    run("generate wells --actions 3 --wells 4").fails(2, &["room for 1 to 3 wells"]);
}

#[test]
fn the_symmetric_families_follow_their_formulas() {
    let coordination = game(&run("generate coordination --players 3 --actions 2").stdout);
    assert_eq!(potential(&coordination), numbers("1 1/3 1/3 0.3 1/3 0.3 0.3 0.9"));
    let funnel = run("generate funnel --players 3 --actions 2 --radius 2 --form compact").stdout;
    assert!(funnel.contains("symmetric"));
    assert_eq!(potential(&game(&funnel)), numbers("1 0.5 0.5 0 0.5 0 0 0"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_written_game_reads_back(
        counts in prop::collection::vec(1..4usize, 1..4),
        payoffs in prop::collection::vec((-9..9i64, 1..12u64), 81),
        costs: bool,
        name in "\\PC{0,6}",
    ) {
        let shape = Shape::new(counts.clone()).unwrap();
        let payoffs: Vec<Exact> = payoffs.iter().map(|&(top, bottom)| Exact::from(top) / Exact::from(bottom)).collect();
        let tables = payoffs.chunks(shape.profiles()).take(counts.len()).map(<[Exact]>::to_vec).collect();
        let names = counts.iter().map(|&count| (0..count).map(|action| format!("{name}\"{action}")).collect()).collect();
        let sense = if costs { Sense::Costs } else { Sense::Utilities };
        let written = Game::from_payoffs(shape.clone(), sense, tables).unwrap().with_names(names).unwrap();
        let scratch = Scratch::new();
        AnyGame::from(written.clone()).write(scratch.path("game.json")).unwrap();
        let read = Game::read(scratch.path("game.json")).unwrap();
        prop_assert_eq!((read.shape(), read.sense(), read.profile_names(0)), (&shape, sense, written.profile_names(0)));
        prop_assert!((0..counts.len()).all(|player| read.utilities(player) == written.utilities(player)));
    }

    #[test]
    fn count_vectors_partition_the_profiles(players in 1..6usize, actions in 1..5usize) {
        let (counts, shape) = (Counts::new(players, actions).unwrap(), Shape::new(vec![actions; players]).unwrap());
        let orbits: Vec<usize> = counts.states_of_profiles(&shape).collect();
        for (state, size) in counts.multiplicities().into_iter().enumerate() {
            prop_assert_eq!(counts.find(counts.vector(state)), Ok(state));
            prop_assert_eq!(size, orbits.iter().filter(|&&orbit| orbit == state).count().into());
        }
    }
}
