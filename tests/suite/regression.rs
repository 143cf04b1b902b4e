//! `--expect`, laws in files, and the test of visit counts.

use approx::{assert_abs_diff_eq, assert_relative_eq, assert_relative_ne};
use logitchain::study::Fit;
use logitchain::{Law, Real};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::support::{Scratch, real, run, run_on};

const WELLS: &str = "stationary fixtures/wells-4x4.json --beta 2100";
/// At β = log 2 the law is (2, 1, 1, 4)/8.
const STAG_HUNT: &str = "stationary fixtures/files/stag-hunt.csv --beta 0.69314718055994531";

#[test]
fn a_saved_result_matches_itself_and_no_other() {
    let scratch = Scratch::new();
    for output in ["law.json", "law.csv", "law.npy --log10"] {
        let output = scratch.path(output).display().to_string();
        let path = output.trim_end_matches(" --log10");
        assert_eq!(run(&format!("{WELLS} -o {output}")).code, 0);
        assert!(run(&format!("{WELLS} --expect {path}")).stdout.starts_with("match"), "{path}");
        assert_eq!(run(&format!("{WELLS}.0001 --expect {path}")).code, 1);
        assert_eq!(run(&format!("{WELLS}.0001 --expect {path} --rtol 1e-3")).code, 0);
        run(&format!("{WELLS} --expect {path} -o {path}")).fails(2, &["would replace"]);
    }
    for output in ["ruin.json", "ruin.csv"] {
        let (ruin, path) = ("stationary --matrix fixtures/files/ruin.tra", scratch.path(output));
        assert_eq!(run(&format!("{ruin} -o {}", path.display())).code, 0);
        assert_eq!(run(&format!("{ruin} --expect {}", path.display())).code, 0);
    }
}

#[test]
fn a_wrong_entry_of_1e_minus_400_is_caught_and_named() {
    let scratch = Scratch::new();
    let command = format!("stationary --matrix {} --expect -", scratch.file("P.csv", "usual,rare\n1,1e-400\n1,0"));
    assert_eq!(run_on(&command, "1\n1e-400").code, 0);
    for wrong in ["1\n1.001e-400", "1\n0"] {
        let result = run_on(&command, wrong);
        assert!(
            result.code == 1 && result.stdout.contains("rare") && !result.stdout.contains("usual"),
            "{}",
            result.stdout
        );
        assert_eq!(run_on(&format!("{command} --atol 1e-300"), wrong).code, 0);
    }
    let result = run_on(&format!("{command} --json"), "1\n0");
    let json: serde_json::Value = serde_json::from_str(&result.stdout).unwrap();
    assert_eq!((result.code, &json["expect"]["worst"][0]["entry"]), (1, &"rare".into()));
    assert_relative_eq!(real(&json["stationary"][1]), "1e-400".parse().unwrap());
}

#[test]
fn a_law_reads_the_same_however_it_was_saved() {
    for law in [
        "0.25\n0.125\n0.125\n0.5\n",
        "\u{feff}my law\r\n1/4\r\n1/8\r\n\r\n1/8\r\n1/2",
        "0.25, 0.125, 0.125, 0.5",
        "hare,hare;stag,stag;stag,hare;hare,stag\n0.5;0.25;0.125;0.125",
        "0,25;0,125\n0,125;0,5",
        ",0\n0,0.25\n1,0.125\n2,0.125\n3,0.5",
        "0\n0.25\n0.125\n0.125\n0.5",
        "[[0.25, 0.125], [0.125, \"1/2\"]]",
        "hare,hare,0.5\nstag,stag,0.25\nstag,hare,0.125\nhare,stag,0.125",
        "Probability,Profile\n0.5,\"(2, 2)\"\n0.25,\"1,1\"\n0.125,\"1,2\"\n0.125,\"2,1\"",
        ",i,j,mu\n0,1,1,0.5\n1,0,0,0.25\n2,0,1,0.125\n3,1,0,0.125",
    ] {
        let result = run_on(&format!("{STAG_HUNT} --expect -"), law);
        assert_eq!(result.code, 0, "{law}: {}{}", result.stdout, result.stderr);
    }
    let refused = |law, words| run_on(&format!("{STAG_HUNT} --expect -"), law).fails(2, words);
    refused("a,b,count\nstag,stag,n/a\nhare,hare,5", &["line 2, column 3", "n/a"]);
    refused("a,b,count\nstag,stag,177\nhare,hare,9.817", &["`9.817` is not a count"]);
    refused("player_1,player_2\n1,1\n1,2\n2,2", &["no mass"]);
    refused("a,b,count", &["no numbers"]);
    refused("0.5\n0.5", &["2 entries", "4 states"]);
    refused("0.25\nnan\n0.125\n0.5", &["stag,hare", "nan"]);
    refused("stag,stag,0.5\nstag,deer,0.5", &["deer"]);
    refused("stag,stag,0.5\nstag,stag,0.5", &["listed twice"]);
}

#[test]
fn a_start_can_be_a_file_or_a_label() {
    let ruin = "stationary --matrix fixtures/files/ruin.tra --json";
    // A gambler who wins a third of her bets reaches 4 from k with probability (2^k − 1)/15.
    let wins = |result: crate::support::Run| real(&result.json()["classes"][1]["probability"]).to_f64();
    assert_relative_eq!(
        wins(run(&format!("{ruin} --labels fixtures/files/ruin.lab --start init"))),
        0.2,
        max_relative = 1e-14
    );
    assert_relative_eq!(
        wins(run_on(&format!("{ruin} --start -"), "state,p\n3,0.5\n1,0.5")),
        4.0 / 15.0,
        max_relative = 1e-14
    );
    run_on(&format!("{ruin} --start -"), "1 -1 1 0 0").fails(2, &["--start", "negative"]);
    run(&format!("{ruin} --start missing.csv")).fails(2, &["--start", "missing.csv"]);
}

#[test]
fn visit_counts_get_a_test_of_fit() {
    let test = |counts| run_on(&format!("{STAG_HUNT} --expect -"), counts);
    assert!(test("2510\n1222\n1260\n5008").stdout.starts_with("match: 10000 visits"));
    let skewed = test("2510\n1022\n1460\n5008");
    assert!(skewed.code == 1 && skewed.stdout.contains("stag,hare") && !skewed.stdout.contains("hare,hare"));
    let impossible = run_on(&format!("{WELLS} --expect -"), &"1\n".repeat(16));
    assert!(impossible.code == 1 && impossible.stdout.contains("p ≤ "), "{}", impossible.stdout);
}

/// The share of `trials` samples of `draws` from `truth` that the test against `law` rejects at 5%.
fn rejection_rate(law: &[f64], truth: &[f64], draws: usize, trials: usize) -> f64 {
    let total: f64 = law.iter().sum();
    let law: Law = law.iter().map(|mass| mass / total).collect();
    let running = truth.iter().scan(0.0, |sum, mass| Some(*sum + mass).inspect(|next| *sum = *next));
    let (ends, mut random): (Vec<f64>, _) = (running.collect(), ChaCha8Rng::seed_from_u64(7));
    let mut rejects = || {
        let mut counts = vec![0; law.len()];
        for _ in 0..draws {
            let point = random.random::<f64>() * ends[ends.len() - 1];
            counts[ends.partition_point(|&end| end < point)] += 1;
        }
        Fit::test(&law, &counts, 0.05).unwrap().rejects()
    };
    (0..trials).filter(|_| rejects()).count() as f64 / trials as f64
}

#[test]
fn the_test_of_fit_is_calibrated_and_has_power() {
    let trials = std::env::var("LOGITCHAIN_TRIALS").map_or(600, |trials| trials.parse().unwrap());
    let geometric = |ratio: f64, states| (0..states).map(|state| ratio.powi(state)).collect::<Vec<_>>();
    // Large expected counts; all of them below 1; falling to 1e-27; and more states than cells.
    for (law, draws) in
        [(geometric(0.8, 8), 500), (geometric(0.98, 60), 30), (geometric(0.2, 40), 1000), (geometric(0.99, 700), 300)]
    {
        let rate = rejection_rate(&law, &law, draws, trials);
        println!("{} states, {draws} draws: {rate} of right samples rejected", law.len());
        assert_abs_diff_eq!(rate, 0.05, epsilon = 3.5 * (0.05 * 0.95 / trials as f64).sqrt());
    }
    assert!(rejection_rate(&geometric(0.2, 40), &geometric(0.26, 40), 1000, 50) > 0.9);
}

#[test]
fn approx_tells_tiny_entries_apart() {
    let law = |tiny: &str| ["1", tiny].into_iter().map(|text| text.parse::<Real>().unwrap()).collect::<Law>();
    assert_relative_eq!(law("1e-400"), law("1.000000000001e-400"));
    assert_relative_ne!(law("1e-400"), law("1.0000000001e-400"));
    assert_relative_ne!(law("1e-400"), Law::from_iter([1.0, 0.0]));
    assert_abs_diff_eq!(law("1e-400"), Law::from_iter([1.0, 0.0]), epsilon = 1e-300);
    assert_relative_ne!(law("0"), Law::from_iter([1.0]));
    assert_relative_ne!(law("1"), Law::from_iter([1.0, f64::INFINITY]));
}

#[test]
fn a_saved_curve_brings_its_times() {
    let (scratch, curve) = (Scratch::new(), "curve fixtures/wells-4x4.json --rule log-linear,binary --beta 20");
    for output in ["curve.json", "curve.csv", "curve.npy"] {
        let path = scratch.path(output).display().to_string();
        assert_eq!(run(&format!("{curve} --times 0,7,1e3,1e30 --laws -o {path}")).code, 0);
        let times = if output.ends_with("npy") { "--times 0,7,1e3,1e30" } else { "" };
        let same = run(&format!("{curve} {times} --expect {path}"));
        assert!(same.stdout.starts_with("match: all 160 entries"), "{output}: {}{}", same.stdout, same.stderr);
        let other = run(&format!("{curve}.001 {times} --expect {path}"));
        assert!(other.code == 1 && other.stdout.contains(" at t = "), "{}", other.stdout);
    }
    let far = format!("{curve} --times 1e400 -o {}", scratch.path("far.npy").display());
    run(&far).fails(3, &["--log10"]);
    assert_eq!(run(&format!("{far} --log10")).code, 0);
}

#[test]
fn a_curve_is_compared_with_columns_from_other_code() {
    // From state 1, the law is (1 + 2^−t, 1 − 2^−t)/2.
    let scratch = Scratch::new();
    let curve = format!("curve --matrix {} --start 1 --expect -", scratch.file("P.csv", ".75,.25\n.25,.75"));
    for (times, file, code) in [
        ("--times 0,1,2", "0.5\n0.25\n0.125", 0),
        ("--times 0,1,2", "0.5\n0.25\n0.126", 1),
        ("--times 0,1", "0.5\n0.25\n0.125", 2),
        ("", "1 0.25\n3 0.0625", 0),
        ("", "TV;Time;note\n0,25;1;ok\n0,0625;3;ok", 0),
        ("--times 3", "t,tv\n1,0.25\n3,0.0625", 0),
        ("--times 2", "t,tv\n1,0.25\n3,0.0625", 2),
        ("", "t,tv\n1,0.25\n3,", 2),
        ("--times 2", "0.625\n0.375", 0),
        ("--times 2", "6270\n3730", 0),
        ("--times 2", "5000\n5000", 1),
    ] {
        let result = run_on(&format!("{curve} {times}"), file);
        assert_eq!(result.code, code, "{file}: {}{}", result.stdout, result.stderr);
    }
}

#[test]
fn a_column_that_is_not_compared_is_named() {
    let result = run_on("curve fixtures/files/stag-hunt.csv --beta 0 --expect -", "t,tv,mean_phi,log10_tv\n0,0,7,0");
    assert!(result.code == 0 && result.stdout.trim_end().ends_with(": mean_phi"), "{}", result.stdout);
}

#[test]
fn a_law_is_read_as_a_data_frame_saves_it() {
    for law in [
        ",hare,stag\nstag,0.125,0.25\nhare,0.5,0.125",
        "my law\n,0,1\n0,0.25,0.125\n1,0.125,0.5",
        "hare,stag\n0.125,0.25\n0.5,0.125",
        "0,1,2,3\n0.25,0.125,0.125,0.5",
        ",0,1,2,3\n0,0.25,0.125,0.125,0.5",
        "count_hare,count_stag,p\n0,2,0.25\n1,1,0.25\n2,0,0.5",
        r#"{"states": [[2, 0], [1, 1], [0, 2]], "stationary": [0.25, 0.25, 0.5]}"#,
    ] {
        let result = run_on(&format!("{STAG_HUNT} --expect -"), law);
        assert_eq!(result.code, 0, "{law}: {}{}", result.stdout, result.stderr);
    }
}

#[test]
fn a_saved_law_is_read_for_several_classes_and_for_the_games_matrix() {
    let (scratch, ruin) = (Scratch::new(), "stationary --matrix fixtures/files/ruin.tra");
    let array = scratch.path("ruin.npy").display().to_string();
    for scale in ["", "--log10"] {
        assert_eq!(run(&format!("{ruin} -o {array} {scale}")).code, 0);
        assert_eq!(run(&format!("{ruin} --expect {array}")).code, 0);
    }
    let saved = "fixtures/format-1";
    assert_eq!(run(&format!("stationary --matrix {saved}/matrix.json --expect {saved}/stationary.csv")).code, 0);
}

#[test]
fn a_file_of_profiles_starts_a_compact_game_at_those_profiles() {
    let scratch = Scratch::new();
    let values = r#"[{"counts":[2,0],"value":1},{"counts":[1,1],"value":0},{"counts":[0,2],"value":0.5}]"#;
    let game =
        scratch.file("game.json", format!(r#"{{"symmetric":{{"players":2,"actions":2,"potential":{values}}}}}"#));
    // At β = 0 the stationary law is ¼ on each profile.
    for (start, potential, tv) in [
        ("player_1,player_2,p\n1,1,1", 1.0, 0.75),
        ("player_1,player_2,p\n1,2,1", 0.0, 0.75),
        ("player_1,player_2,p\n1,2,1\n2,1,1", 0.0, 0.5),
        ("count_1,count_2,p\n1,1,1", 0.0, 0.5),
    ] {
        let result = run_on(&format!("curve {game} --beta 0 --times 0 --start - --json"), start).json();
        assert_abs_diff_eq!(real(&result["curve"][0]["expected_potential"]), potential.into(), epsilon = 1e-12);
        assert_abs_diff_eq!(real(&result["curve"][0]["tv"]), tv.into(), epsilon = 1e-12);
    }
}

#[test]
fn a_saved_law_keeps_names_that_look_like_comments_or_formulas() {
    let scratch = Scratch::new();
    let game = r##"{"actions": [["#1", "=a", "'=a", "-inf"]], "potential": [0, 1, 2, 3]}"##;
    let command = format!("stationary {} --beta 1", scratch.file("game.json", game));
    let saved = run(&format!("{command} --csv")).stdout;
    assert!(saved.contains("\n'-inf,"), "{saved}");
    assert_eq!(run_on(&format!("{command} --expect -"), &saved).code, 0, "{saved}");
}

#[test]
fn the_labels_of_a_long_law_are_not_searched_for_one_by_one() {
    let (scratch, actions) = (Scratch::new(), 30_000);
    let names: Vec<String> = (0..actions).map(|action| format!("a{action}")).collect();
    let game = serde_json::json!({"actions": [names], "potential": vec![0; actions]}).to_string();
    let game = logitchain::Game::read(scratch.file("game.json", game)).unwrap();
    let rows: String = (1..=actions).rev().map(|number| format!("({number}),{number}\n")).collect();
    let states = logitchain::study::States::Profiles(game);
    let law = logitchain::format::read_law(&scratch.file("law.csv", rows), &states).unwrap().value;
    assert!(law.iter().zip(1usize..).all(|(weight, number)| *weight == number.into()));
}
