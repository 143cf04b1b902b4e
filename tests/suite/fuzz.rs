//! Every parser on seeded mutations of good files: none may panic, and what is accepted must be sound.
//!
//! `LOGITCHAIN_FUZZ_RUNS` and `LOGITCHAIN_FUZZ_SEED` turn this quick slice into a long run.

use std::path::Path;

use logitchain::format::{GameFormat, read_expected_curve, read_expected_law, read_law, read_noise};
use logitchain::formula::Formula;
use logitchain::number::{Interval, exact_text, parse_exact};
use logitchain::study::{BoundOptions, Bounds, BoundsFile, States};
use logitchain::{AnyGame, Game, Matrix, MatrixOptions, Precision, Real};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::Scratch;

const WORDS: &str = "0|1|2|-|-1|.|,|;|/|/0|e|e-400|e400|e9999999|1e-9|nan|inf|\n|\n\n|\r|\t| |\"|\\|{|}|[|]|(|)|:|#|%|'|é|\u{feff}|\
                     \u{a0}|\0|null|,,|99999999999999999999|18446744073709551615|4294967296|from,to,p\n|a1,a2,u1,u2\n|dtmc\n|2 2\n";

fn mutate(bytes: &mut Vec<u8>, seeds: &[Vec<u8>], random: &mut ChaCha8Rng) {
    let start = random.random_range(0..=bytes.len());
    let end = bytes.len().min(start + [0, 1, 1, 3, 12, usize::from(u16::MAX)].choose(random).unwrap());
    let words: Vec<&str> = WORDS.split('|').collect();
    let insert = match random.random_range(0..8) {
        0 => vec![random.random()],
        1 => Vec::new(),
        2 => bytes[start..end].repeat(2),
        3 => {
            let other = seeds.choose(random).unwrap();
            other[random.random_range(0..other.len())..].iter().take(random.random_range(1..40)).copied().collect()
        }
        4 => vec![random.random_range(b'0'..=b'9'); (end - start).min(2)],
        _ => words.choose(random).unwrap().as_bytes().to_vec(),
    };
    bytes.splice(start..end, insert);
}

/// Feeds `accepts` mutations of `seeds`, each of which is a file in `fixtures` or else the text itself.
fn fuzz(seeds: &[&str], accepts: impl Fn(&[u8]) -> bool + std::panic::RefUnwindSafe) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value: String| value.parse().unwrap());
    let (runs, seed) = (setting("LOGITCHAIN_FUZZ_RUNS", 2000), setting("LOGITCHAIN_FUZZ_SEED", 0));
    let load = |seed: &&str| std::fs::read(Path::new("fixtures").join(seed)).unwrap_or_else(|_| seed.as_bytes().into());
    let seeds: Vec<Vec<u8>> = seeds.iter().map(load).collect();
    seeds.iter().for_each(|seed| assert!(accepts(seed), "the seed is refused: {}", seed.escape_ascii()));
    let (mut random, mut accepted) = (ChaCha8Rng::seed_from_u64(seed), 0);
    for _ in 0..runs {
        let mut bytes = seeds.choose(&mut random).unwrap().clone();
        (0..random.random_range(1..=4)).for_each(|_| mutate(&mut bytes, &seeds, &mut random));
        let outcome = std::panic::catch_unwind(|| accepts(&bytes));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("on the input b\"{}\"", bytes.escape_ascii())));
    }
    assert!(0 < accepted && accepted < runs, "{accepted} of {runs} mutations were accepted");
}

fn fuzz_games(extension: &str, seeds: &[&str]) {
    fuzz(seeds, |bytes| {
        let _ = AnyGame::from_bytes(bytes, None);
        let Ok(game) = AnyGame::from_bytes(bytes, GameFormat::named(extension)) else { return false };
        if let AnyGame::Table(game) = game {
            assert!((0..game.shape().players()).all(|player| game.utilities(player).len() == game.shape().profiles()));
            assert_eq!(game.profile_names(game.shape().profiles() - 1).len(), game.shape().players());
        }
        true
    });
}

fn fuzz_matrices(extension: &str, seeds: &[&str]) {
    let scratch = Scratch::new();
    fuzz(seeds, |bytes| {
        let _ = Matrix::from_bytes(bytes, MatrixOptions { transpose: true, rates: true, normalize: false });
        let path = scratch.file(&format!("matrix.{extension}"), bytes);
        let Ok(matrix) = Matrix::read(path, MatrixOptions::default()) else { return false };
        let (chain, target) = (matrix.chain(), if matrix.chain().facts().continuous { 0.0 } else { 1.0 });
        let moves = chain.moves().unwrap();
        for from in 0..matrix.states() {
            let row = || moves.row(from).map(|(to, value)| (to, value.to_f64()));
            let size: f64 = row().map(|(_, value)| value.abs()).sum();
            assert!((row().map(|(_, value)| value).sum::<f64>() - target).abs() <= 1e-14 * size.max(1e-290));
            assert!(row().all(|(to, value)| value >= 0.0 || (to == from && target == 0.0)));
        }
        true
    });
}

#[test]
fn numbers() {
    fuzz(&["-12.50e-3", "1/3", "+.5E2", "2.5e-450/7", "123456789012345678901234567890"], |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let (exact, real) = (parse_exact(&text), text.parse::<Real>());
        assert_eq!(exact.is_ok(), real.is_ok());
        let Ok(exact) = exact else { return false };
        approx::assert_relative_eq!(Precision::Double.real(&exact), real.unwrap(), max_relative = 1e-15);
        if exact.numerator().to_f64().value().is_finite() && exact.denominator().to_f64().value().is_finite() {
            assert_eq!(parse_exact(&exact_text(&exact)), Ok(exact));
        }
        true
    });
}

#[test]
fn json_games() {
    fuzz_games(
        "json",
        &[
            "utilities-3x4.json",
            "overshoot-2x2.json",
            r#"{"actions": [["stop", "go"], ["a", "b"]], "costs": [[[1, "1/3"], [0, 5]], [[1, 0], [1, 5]]]}"#,
            r#"{"symmetric": {"players": 1, "actions": 2, "potential": [{"counts": [1, 0], "value": 1}, {"counts": [0, 1], "value": 0}]}}"#,
        ],
    );
}

#[test]
fn compact_games_and_costs() {
    fuzz_games("json", &["weighted-cycle.json", r#"{"max_cut": {"vertices": 3, "edges": [[1, 2, 1.5], [2, 3]]}}"#]);
    fuzz_games("gset", &["files/house.gset", "files/pentagon.col"]);
    let scratch = Scratch::new();
    fuzz(&["files/commute-costs.csv", "[[0, 1], [2.5, -1]]"], |bytes| {
        logitchain::format::read_costs(Path::new(&scratch.file("costs", bytes))).is_ok()
    });
}

#[test]
fn nfg_games() {
    fuzz_games("nfg", &["files/stag-hunt.nfg", r#"NFG 1 D "a \" b" { "a" "b" } { 2 1 } "note" 1 -2/3 4e2 .5"#]);
}

#[test]
fn gam_games() {
    fuzz_games("gam", &["files/stag-hunt.gam", "1 3 0.5 1e3 2"]);
}

#[test]
fn csv_games() {
    let seeds = [
        "files/stag-hunt.csv",
        "files/stag-hunt-rows.csv",
        "files/potential-2x3.csv",
        "t\n;0;1\n0;1,5;2\n1;3;4",
        "a x 1\na y 2",
    ];
    fuzz_games("csv", &seeds);
}

#[test]
fn arrays() {
    fuzz_games("npy", &["files/weather.npy"]);
    fuzz_matrices("npy", &["files/weather.npy"]);
}

#[test]
fn csv_matrices() {
    fuzz_matrices(
        "csv",
        &[
            "files/weather.csv",
            "files/weather-bare.csv",
            "files/weather-list.csv",
            "-3 3\n4 -4",
            "1;2\n1;1e-400\n,333;,666",
        ],
    );
}

#[test]
fn mtx_matrices() {
    fuzz_matrices("mtx", &["files/weather.mtx", "%%MatrixMarket matrix array real symmetric\n2 2\n.5\n.5\n.5"]);
}

#[test]
fn tra_matrices() {
    fuzz_matrices("tra", &["files/ruin.tra", "files/queue.tra", "2 3\n0 0.25:0 0.75:1:go\n1 1:0", "0 1 1\n1 2 1"]);
}

#[test]
fn json_matrices() {
    fuzz_matrices(
        "json",
        &[r#"{"matrix": [[0.5, "1/2"], [1, 0]]}"#, r#"[{"state_from": "a", "state_to": "a", "probability": 1}]"#],
    );
}

#[test]
fn labels() {
    let (scratch, ruin) = (Scratch::new(), Matrix::read("fixtures/files/ruin.tra", MatrixOptions::default()).unwrap());
    fuzz(&["files/ruin.lab", "#DECLARATION\ninit over\n#END\n0 over\n2 init over\n"], |bytes| {
        let labelled = ruin.clone().with_labels(scratch.file("ruin.lab", bytes));
        labelled.is_ok_and(|ruin| {
            ruin.labelled("over").inspect(|states| assert!(states.iter().all(|&state| state < 5))).is_ok()
        })
    });
}

#[test]
fn laws() {
    let (scratch, states) = (Scratch::new(), States::Profiles(Game::read("fixtures/files/stag-hunt.csv").unwrap()));
    let saved = r#"{"states": [["stag", "hare"], ["hare", "hare"]], "stationary": [1, "1e-400"]}"#;
    fuzz(
        &["files/stag-hunt-law.txt", "files/stag-hunt-counts.csv", saved, "1;2\n3;4", ",0\n0,1\n1,0\n2,0\n3,0"],
        |bytes| {
            let path = scratch.file("law", bytes);
            let expected = read_expected_law(Path::new(&path), &states, Precision::Double);
            read_law(Path::new(&path), &states).inspect(|law| assert!(law.value.len() == 4 && expected.is_ok())).is_ok()
        },
    );
}

#[test]
fn curves() {
    let (scratch, states) = (Scratch::new(), States::Numbered { first: 1, count: 2 });
    let saved = r#"{"curve": [{"rule": "matrix", "t": "1e400", "tv": 0.5, "optimal_mass": null, "law": [1, 0]}]}"#;
    fuzz(&[saved, "rule,t,tv,law_1\nmatrix,0,0.5,1\nmatrix,1e9,,0", "0 0.5\n1 0.25"], |bytes| {
        let read = |one_time| {
            read_expected_curve(Path::new(&scratch.file("curve", bytes)), &states, Precision::Double, one_time)
        };
        read(true).is_ok() | read(false).is_ok()
    });
}

#[test]
fn noise_and_profiles() {
    let (scratch, game) = (Scratch::new(), Game::read("fixtures/files/stag-hunt.csv").unwrap());
    fuzz(&["[[[0, 0.1], [0, 0]], [[0, 0], [-0.1, 0]]]"], |bytes| {
        read_noise(Path::new(&scratch.file("noise", bytes)), game.shape()).is_ok()
    });
    let states = States::Profiles(game);
    fuzz(&["stag,hare", "(1, 2)"], |bytes| {
        states.find(&String::from_utf8_lossy(bytes)).inspect(|&state| assert!(state < 4)).is_ok()
    });
}

#[test]
fn formulas() {
    let seeds = [
        "x <= log(4/y)/sqrt(x) + ceil(2.5e3*y)",
        "not (x > 1 or y != 2) and 1/3 <= min(x, y, pi) < e**2",
        "-x^-y^2 - (1 - y)^1e9*exp(exp(x))",
        "floor(abs(tanh(x) - normal_cdf(y))*1e30)/factorial(7) + log2(1 + y)",
    ];
    let values =
        |name: &str, _: &[Interval]| Ok(Interval::exact(&parse_exact(if name == "x" { "7" } else { "1/3" })?, 53));
    fuzz(&seeds, |bytes| {
        let Ok(formula) = Formula::parse(&String::from_utf8_lossy(bytes), &["x", "y"]) else { return false };
        // Two enclosures of one number meet.
        if let [Ok(rough), Ok(fine)] = [53, 200].map(|bits| formula.enclose(&values, bits)) {
            assert!(rough.intersection(&fine).is_some(), "{rough} and {fine}");
        }
        true
    });
}

#[test]
fn definitions_and_lists() {
    fuzz(&["f(a, b) = a*gap^b", "t = 1..9:2, 1/3, 1e-3..1:log4"], |bytes| {
        let texts = vec![String::from_utf8_lossy(bytes).into_owned()];
        Bounds::new(BoundOptions { definitions: texts.clone(), ..BoundOptions::default() }).is_ok()
            | Bounds::new(BoundOptions { variables: texts, ..BoundOptions::default() }).is_ok()
    });
}

#[test]
fn bounds_files() {
    fuzz(&["my-bounds.toml", "bound = [{id = 'a', formula = '''gap\n< 1''', for = ['t=1']}]"], |bytes| {
        let file = BoundsFile { name: "file".into(), text: String::from_utf8_lossy(bytes).into() };
        let bounds = Bounds::new(BoundOptions { files: vec![file], ..BoundOptions::default() });
        bounds.inspect(|bounds| assert!(!bounds.claims().is_empty())).is_ok()
    });
}
