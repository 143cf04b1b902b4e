//! Games in the formats of other tools.

use logitchain::format::{GameFormat, GameOptions, Payoffs, PlayersAxis};
use logitchain::game::Sense;
use logitchain::number::exact_text;
use logitchain::{AnyGame, Error, Game, Result};
use ndarray::{Array, IxDyn};

use crate::support::{Scratch, run, run_on};

fn parse(text: &str) -> Result<Game> {
    AnyGame::from_bytes(text.as_bytes(), None)?.tabulate()
}

/// Each player's utilities in profile order, such as `4 0 3 2 | 4 3 0 2`.
fn tables(game: &Game) -> String {
    let table = |player| game.utilities(player).iter().map(exact_text).collect::<Vec<_>>().join(" ");
    (0..game.shape().players()).map(table).collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn assert_reads(text: &str, expected: &str) {
    assert_eq!(parse(text).map(|game| tables(&game)), Ok(expected.into()), "{text}");
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    match parse(text) {
        Err(Error::Input(message)) => assert!(message.contains(cause), "`{cause}` is not in: {message}"),
        other => panic!("{text} gave {:?}", other.map(|game| tables(&game))),
    }
}

const STACKED: GameOptions =
    GameOptions { payoffs: Some(Payoffs::PerPlayer(Sense::Utilities)), players_axis: Some(PlayersAxis::First) };
const STAG_HUNT: &str = "4 0 3 2 | 4 3 0 2";
const TWO_BY_TWO: &str = r#"NFG 1 R "" { "a" "b" } { 2 2 }"#;

#[test]
fn every_format_holds_the_same_stag_hunt() {
    for name in ["stag-hunt.nfg", "stag-hunt.gam", "stag-hunt.csv", "stag-hunt-rows.csv"] {
        let path = format!("fixtures/files/{name}");
        let game = Game::read(&path).unwrap();
        assert_eq!(tables(&game), STAG_HUNT, "{name}");
        assert_eq!(game.profile_names(1), if name.ends_with("gam") { ["1", "2"] } else { ["stag", "hare"] });
        assert_reads(&std::fs::read_to_string(path).unwrap(), STAG_HUNT);
    }
    let array = AnyGame::read_as("fixtures/files/stag-hunt.npy", STACKED).unwrap().tabulate();
    assert_eq!(tables(&array.unwrap()), STAG_HUNT);
}

#[test]
fn the_first_player_varies_fastest_in_nfg_and_gam() {
    assert_reads(r#"NFG 1 R "" { "a" "b" } { 3 2 } 1 1 0 2 0 2 1 1 0 3 2 0"#, "1 1 0 0 0 2 | 1 1 2 3 2 0");
    assert_reads("2\n3 2\n0 1 2 3 4 5 6 7 8 9 10 11", "0 3 1 4 2 5 | 6 9 7 10 8 11");
    let zeros = " 0".repeat(16);
    assert!(tables(&parse(&format!("3\n2 2 2\n1 2 3 4 5 6 7 8{zeros}")).unwrap()).starts_with("1 5 3 7 2 6 4 8 |"));
}

#[test]
fn nfg_numbers_are_exact_in_every_spelling() {
    assert_reads(&format!("{TWO_BY_TWO} 2e+2 5E-1 0 0 0 0 1.5e-1 1/1"), "200 0 0 0.15 | 0.5 0 0 1");
    assert_reads(&format!("{TWO_BY_TWO} +3 .5 -5/3 2.50 0 0 1e-400 0"), "3 0 -5/3 1e-400 | 0.5 0 2.5 0");
}

#[test]
fn nfg_outcomes_may_be_null_reused_or_unused() {
    let outcomes = r#"NFG 1 D "t"{"a""b"}{{"x\"y" "x\"y"}{"" ""}}"a {1} comment"{{"" 1,2,}{"" 9 9}{"o" 3 ,4}}3 0 1 1"#;
    assert_reads(outcomes, "3 1 0 1 | 4 2 0 2");
    assert_eq!(parse(outcomes).unwrap().profile_names(3), ["x\"y_2", "2"]);
}

#[test]
fn damaged_nfg_and_gam_are_refused() {
    assert_refused(&format!("{TWO_BY_TWO} 1 2 3 4 5 6 7"), "8 payoffs expected after this, 7 found");
    assert_refused(&format!("{TWO_BY_TWO} 1 2 3 4 5 6 7 8 9"), "8 payoffs expected after this, 9 found");
    assert_refused(&format!("{TWO_BY_TWO}\n1 2\n3 x 5 6 7 8"), "line 3: `x`");
    assert_refused(&format!("{TWO_BY_TWO} 1, 2, 3, 4, 5, 6, 7, 8"), "not commas");
    assert_refused(&format!(r#"{TWO_BY_TWO} {{ {{ "" 1 2 }} }} 1 1 1 2"#), "no outcome 2");
    assert_refused(&format!(r#"{TWO_BY_TWO} {{ {{ "" 1 }} }} 1 1 1 1"#), "1 payoffs for 2 players");
    assert_refused(r#"NFG 1 R "" { "a" } { 2 2 }"#, "1 players, but strategies for 2");
    assert_refused("NFG 1 R \"open", "never closed");
    assert_refused("EFG 2 R", "extensive form");
    let short = AnyGame::from_bytes(b"2 2 2 1 2 3", GameFormat::named("gam"));
    assert_eq!(short.err(), Some(Error::Input("8 payoffs expected, 3 found".into())));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in [
        "0.5,1,-2\n3,4,5.25\n",
        "\u{feff}0.5, 1, -2\r\n\r\n3, 4, 5.25,\r\n,,\r\n",
        "0,5;1;-2\r3;4;5,25",
        "# saved today\n0.5\t1\t-2\n3\t4\t21/4",
        "  0.5   1  -2\n  3  4  5.25",
        "My game,,\n\n,a,b,c\nx,0.5,1,-2\ny,3,4,5.25",
        ",0,1,2\n0,0.5,1,-2\n1,3,4,5.25",
        "\"a\" \"b\" \"c\"\n\"x\" 0.5 1 -2\n\"y\" 3 4 5.25",
        "row,a,b,c,Remarks\nx,0.5,1,-2,fine\ny,3,4,5.25,fine",
        "Potential,Player 2,Player 1\n5.25,3,2\n4,2,2\n3,1,2\n-2,3,1\n1,2,1\n0.5,1,1",
        "a,b,c,\n0.5,1,−2,x\n3,4,5.25,y",
        "x a 0.5\nx b 1\nx c -2\ny a 3\ny b 4\ny c 5.25",
    ] {
        assert_reads(text, "0.5 1 -2 3 4 5.25 | 0.5 1 -2 3 4 5.25");
    }
    for text in
        ["\"4,4\",\"0,3\"\n\"3,0\",\"2,2\"", "(4,4);(0,3)\n(3,0);(2,2)", "4 4,0 3\n3 0,2 2", "4, 4\t0, 3\n3, 0\t2, 2"]
    {
        assert_reads(text, STAG_HUNT);
    }
}

#[test]
fn rows_of_profiles_follow_their_headings() {
    assert_reads("u2,u1,a2,a1\n4,4,0,0\n3,0,1,0\n0,3,0,1\n2,2,1,1", STAG_HUNT);
    assert_reads("ann,bob,payoff bob,payoff ann\ns,s,4,4\ns,h,3,0\nh,s,0,3\nh,h,2,2", STAG_HUNT);
    assert_reads("a1,a2,cost1,cost2\n1,1,-4,-4\n1,2,0,-3\n2,1,-3,0\n2,2,-2,-2", STAG_HUNT);
    assert_refused("a1,a2,u1,u2,potential\n1,1,4,4,1\n1,2,0,3,0\n2,1,3,0,0\n2,2,2,2,7", "potential");
    assert_refused("a1,a2,potential\n1,1,0\n1,2,0\n2,1,0", "no row has the profile `2,2`");
    assert_refused("a1,a2,potential\n1,1,0\n1,1,0", "line 3: profile `1,1` is listed again");
}

#[test]
fn a_table_that_could_be_read_two_ways_is_refused() {
    assert_refused("# player 1\n1,2\n3,4\n# player 2\n5,6\n7,9\n", "two tables");
    assert_refused("4,4;0,3\n3,0;2,2", "one number or a pair");
    assert_refused("\"1,250\",\"2,500\"\n\"3,000\",\"1,000\"", "one number or a pair");
    assert_refused("1,1,4,4\n1,2,0,3\n2,1,3,0\n2,2,2,2", "one row for each profile");
    assert_refused("0,1\n0.5,0.25\n1.0,2.0", "first row may hold names");
    assert_refused("4,0\n3,2\n\n4,3\n0,2", "two tables");
    assert_refused(",a,b\nx,1,2\ny,3,4\nTotal,4,6", "totals");
    assert_refused("1,5;1.234\n2;3", "decimal mark");
    assert_refused("1,2\nabout 3,4", "line 2, column 1");
    assert_refused("1,2\n#DIV/0!,4\n5,6", "line 2, column 1");
    assert_refused("1,2\n3,nan", "`nan` is not a finite number");
    assert_refused("1,2,3\n4,5,6\n7,8", "line 3: this row has 2 cells");
}

#[test]
fn labels_along_one_edge_do_not_pass_for_payoffs() {
    assert_refused("0,1\n4,0\n3,2", "first row may hold names");
    assert_refused("0,1,2\n4,0,1\n3,2,1\n5,5,5\n7,1,1", "first row may hold names");
    assert_refused("0,0.5,0.25,0.1\n1,0.3,0.2,0.1\n2,0.2,0.7,0.1", "first column may hold names");
    assert_refused("0,1\n4,0\n3,2\n5,5", "first row may hold names");
    assert_refused("0,4,0\n1,3,2", "first column may hold names");
    for text in ["0,1\n1,0", "0,1,2\n1,0,1\n2,1,0", "0,1,2\n3,4,5", "0,4\n1,3\n2,2"] {
        let payoffs = text.replace([',', '\n'], " ");
        assert_reads(text, &format!("{payoffs} | {payoffs}"));
    }
    assert_reads("0,1.0\n4,0\n3,2", "0 1 4 0 3 2 | 0 1 4 0 3 2");
}

#[test]
fn an_array_needs_a_word_only_where_its_shape_is_ambiguous() {
    let game = |shape: &[usize], payoffs| {
        let values = (0..shape.iter().product::<usize>()).map(|value| value as f64 / 10.0).collect();
        Game::from_array(
            Array::from_shape_vec(IxDyn(shape), values).unwrap().view(),
            GameOptions { payoffs, players_axis: None },
        )
    };
    assert_eq!(tables(&game(&[1, 2], None).unwrap()), "0 0.1 | 0 0.1");
    assert_eq!(game(&[3, 3, 3], None).unwrap().shape().counts(), [3, 3, 3]);
    assert!(game(&[2, 3, 3], None).unwrap_err().to_string().contains("payoffs"));
    let utilities = Some(Payoffs::PerPlayer(Sense::Utilities));
    assert_eq!(tables(&game(&[2, 1, 3], utilities).unwrap()), "0 0.1 0.2 | 0.3 0.4 0.5");
    assert_eq!(tables(&game(&[1, 3, 2], utilities).unwrap()), "0 0.2 0.4 | 0.1 0.3 0.5");
    assert!(game(&[3, 3, 3], utilities).is_err() && game(&[], None).is_err());
}

#[test]
fn convert_keeps_payoffs_and_names_through_nfg() {
    let scratch = Scratch::new();
    let json = r#"{"actions": [["a \"b\"", "c"], ["x", "y", "z"]], "costs": [[[1, "1/3", 3], [4, 5, 6]], [[0, 0, 1e-400], [0, 7, 0]]]}"#;
    let nfg = scratch.path("game.nfg");
    assert_eq!(run_on(&format!("convert - -o {}", nfg.display()), json).code, 0);
    let (original, copy) = (parse(json).unwrap(), Game::read(&nfg).unwrap());
    assert_eq!((tables(&copy), copy.profile_names(2)), (tables(&original), original.profile_names(2)));
    assert_reads(
        &run("convert fixtures/files/stag-hunt.npy --payoffs utilities --players-axis first").stdout,
        STAG_HUNT,
    );
    run("convert fixtures/files/stag-hunt.npy").fails(2, &["stag-hunt.npy", "--payoffs"]);
}

#[test]
fn short_files_that_ask_for_much_memory_are_past_a_limit() {
    let huge = " 1e999999".repeat(5000);
    for text in [
        r#"NFG 1 R "" { "a" "b" } { 100000 100000 } 1"#.to_owned(),
        format!(r#"NFG 1 R "" {{ "a" }} {{ 5000 }}{huge}"#),
        format!(r#"NFG 1 R "" {{ "a" }} {{ 5000 }} {{ {{ "" 1e999999 }} }}{}"#, " 1".repeat(5000)),
        format!("{{\"potential\": [0{}]}}", huge.replace(' ', ",")),
        huge,
    ] {
        assert!(matches!(parse(&text), Err(Error::Limit(_))), "{}", &text[..40]);
    }
}

#[test]
fn words_that_change_a_game_are_not_passed_over() {
    assert_reads("a1,a2,value\n1,1,4\n1,2,0\n2,1,3\n2,2,2", "4 0 3 2 | 4 0 3 2");
    assert_reads("a,1,2\n1,1,2\n2,3,5", "1 2 3 5 | 1 2 3 5");
    for title in ["Costs", "Cost matrix", "Costs (EUR)", "# costs", "Travel costs,,"] {
        assert_refused(&format!("{title}\n1,2\n3,5"), "titled as costs");
        assert_refused(&format!("{title}\nx,a,1\nx,b,2"), "titled as costs");
    }
    for title in ["# utility = value - cost", "Costa Rica"] {
        assert_reads(&format!("{title}\n1,2\n3,5"), "1 2 3 5 | 1 2 3 5");
    }
    assert_refused(
        r#"{"congestion": {"resources": {"e": [1, 2]}, "players": [{"weights": 2, "strategies": [["e"]]}]}}"#,
        "`weights` means nothing",
    );
    assert_refused(r#"{"max_cut": {"edges": [[1, 2]], "weights": [3]}}"#, "`weights` means nothing");
}

#[test]
fn a_damaged_text_loses_no_row_and_no_letter() {
    assert_refused("a,b,Remarks\n1,2,ok\n3,4,\"5 inch\n5,6,ok", "line 3: a quote is never closed");
    for text in ["# a,\"note\n1,2\n3,4", "1,2\n# a,\"note\n# b\n3,4", ",l,r\nx,1,2\ny,3,4\n# see,\"notes\n"] {
        assert_reads(text, "1 2 3 4 | 1 2 3 4");
    }
    assert_reads(",5\" disk,b\n\"two\nlines\",1,2", "1 2 | 1 2");
    let latin = AnyGame::from_bytes(b"\xef\xbb\xbf,caf\xe9,b\nx,1,2", None);
    assert!(latin.unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn a_word_for_payoffs_does_not_turn_a_table_into_profiles() {
    for header in
        ["payoff,a,b", "Potential,a,b", ",invest,cut costs", ",U,D", ",T,U", ",a,u", ",x,cost", ",potential,x", "T,U"]
    {
        assert_reads(&format!("{header}\nx,1,2\ny,3,5"), "1 2 3 5 | 1 2 3 5");
    }
    assert_refused(",U,D\nU,4,n/a\nD,3,2", "line 2, column 3");
    assert_refused("Cost matrix\n1 2 3\n4 5 6", "titled as costs");
    assert_reads("x,cost\n1,2\n3,5", "-2 -5");
    assert_reads("effort,total_cost\n1,4\n2,3", "-4 -3");
    assert_reads("price,expected_utility\n1,4\n2,3", "4 3");
    assert_reads(",a1,a2,u\nfirst,1,1,4\nsecond,1,2,3", "4 3 | 4 3");
    assert_refused("cost,a,b\nx,1,2\ny,3,5", "titled as costs");
    assert_refused("a1,a2,utility,cost\n1,1,1,2\n1,2,3,4", "only some columns");
}

#[test]
fn names_pair_the_payoffs_with_the_players() {
    for header in ["a,b,payoff_b,payoff_a", "al action,alice action,alice utility,al utility"] {
        assert_reads(&format!("{header}\ns,s,4,4\ns,h,3,0\nh,s,0,3\nh,h,2,2"), STAG_HUNT);
    }
}

#[test]
fn what_is_written_can_be_read() {
    let many = parse(&format!(r#"{{"actions": [2{}], "potential": [0, 7]}}"#, ", 1".repeat(120))).unwrap();
    assert_eq!(tables(&parse(&AnyGame::from(many.clone()).to_json()).unwrap()), tables(&many));

    let (scratch, game) = (Scratch::new(), parse(r#"{"actions": [[" a \n b", "c\\"]], "potential": [0, 1]}"#).unwrap());
    AnyGame::from(game).write(scratch.path("game.nfg")).unwrap();
    assert!(std::fs::read_to_string(scratch.path("game.nfg")).unwrap().contains(r#"{ "a b" "c\_" }"#));
}

#[test]
fn a_huge_penalty_does_not_make_matching_pennies_a_potential_game() {
    let scratch = Scratch::new();
    let has_potential = |utilities: &str| {
        let game = Game::read(scratch.file("game.json", format!(r#"{{"utilities": {utilities}}}"#))).unwrap();
        game.potential().is_ok()
    };
    assert!(!has_potential("[[[1, -1], [-1, 1], [-1e15, -1e15]], [[-1, 1], [1, -1], [0, 0]]]"));
    assert!(has_potential("[[[0.30000000000000004, 0], [0, 1]], [[0.3, 0], [0, 1]]]"));
}

#[test]
fn payoffs_in_single_precision_are_allowed_their_rounding() {
    let (scratch, phi) = (Scratch::new(), [[0.0, 0.7, 0.1], [0.3, 0.2, 0.9], [0.6, 0.4, 0.8]]);
    let read = |payoff: &dyn Fn(usize, usize, usize) -> f64| {
        let array = Array::from_shape_fn((2, 3, 3), |(player, a, b)| payoff(player, a, b) as f32);
        ndarray_npy::write_npy(scratch.path("game.npy"), &array).unwrap();
        AnyGame::read_as(scratch.path("game.npy"), STACKED).unwrap().tabulate().unwrap()
    };
    let utility = |player, a: usize, b: usize| phi[a][b] + 0.37 * [b, a][player] as f64;
    let game = parse(&AnyGame::from(read(&utility)).to_json()).unwrap();
    for (found, truth) in game.potential().unwrap().values().iter().zip(phi.as_flattened()) {
        approx::assert_abs_diff_eq!(found.to_f64().value(), truth, epsilon = 1e-6);
    }
    let nudged = |player, a, b| utility(player, a, b) + if (player, a, b) == (0, 1, 1) { 1e-5 } else { 0.0 };
    assert!(read(&nudged).potential().is_err());
    assert!(read(&|player, a, b| 1e7 + f64::from((player, a, b) == (0, 1, 1))).potential().is_err());
}
