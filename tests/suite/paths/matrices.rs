//! A user's matrix against P.

use logitchain::testing::Reference;
use logitchain::{Game, LogLinear};

use crate::support::{Scratch, run, run_on};

const HUNT: &str = "fixtures/files/stag-hunt.csv --beta 1";

/// P of the stag hunt at β = 1, from its definition.
fn rows() -> Vec<Vec<f64>> {
    let weights = [1.0, 0.0, 0.0, 2.0].map(f64::exp);
    let row = |from: usize| {
        let mut row = vec![0.0; 4];
        for other in [from ^ 1, from ^ 2] {
            [from, other].into_iter().for_each(|to| row[to] += weights[to] / (weights[from] + weights[other]) / 2.0);
        }
        row
    };
    (0..4).map(row).collect()
}

#[test]
fn every_format_that_is_written_matches_itself_and_no_other_chain() {
    let scratch = Scratch::new();
    let forms = ["P.csv", "P.csv --layout named", "P.csv --layout list", "P.json", "P.npy", "P.mtx", "P.tra"];
    for chain in [HUNT, "fixtures/wells-4x4.json --beta 2", "fixtures/files/stag-hunt.csv --rule modified --beta 1"] {
        for form in forms {
            let file = scratch.path(form.split(' ').next().unwrap()).display().to_string();
            run(&format!("matrix {chain} -o {}", scratch.path(form).display())).fails(0, &[]);
            let same = run(&format!("matrix {chain} --expect {file}"));
            assert!(
                same.code == 0 && same.stdout.starts_with("match: all"),
                "{chain} {form}: {}{}",
                same.stdout,
                same.stderr
            );
            run(&format!("matrix {chain}.001 --expect {file}")).fails(1, &[]);
        }
    }
}

#[test]
fn a_wrong_entry_is_named_even_if_its_row_misses_one() {
    let test = |rows: &[Vec<f64>]| run_on(&format!("matrix {HUNT} --json --expect -"), &format!("{rows:?}"));
    assert_eq!(test(&rows()).json()["expect"]["compared"], 16);
    let mut wrong = rows();
    wrong[1][2] = 0.25;
    test(&wrong).fails(1, &["1 of 16 entries", "stag,hare → hare,stag"]);
    let scaled: Vec<Vec<f64>> = rows().iter().map(|row| row.iter().map(|entry| entry * 2.0).collect()).collect();
    test(&scaled).fails(1, &["12 of 16 entries"]);
    let transposed: Vec<Vec<f64>> = (0..4).map(|to| rows().iter().map(|row| row[to]).collect()).collect();
    test(&transposed).fails(1, &["Its transpose matches"]);
    test(&[vec![0.5, 0.5], vec![0.5, 0.5]]).fails(2, &["2×2", "4 states"]);
}

#[test]
fn states_are_matched_by_name_and_entries_past_a_double_count() {
    let text = "state,rain,sun\nrain,0.8,0.2\nsun,0.6,0.4\n";
    let scratch = Scratch::new();
    let ours = scratch.file("ours.csv", ",sun,rain\nsun,0.4,0.6\nrain,0.2,0.8\n");
    run_on(&format!("matrix --matrix {ours} --expect -"), text).fails(0, &[]);
    let cold = "fixtures/files/stag-hunt.csv --beta 500";
    let saved = run(&format!("matrix {cold}")).stdout;
    run_on(&format!("matrix {cold} --expect -"), &saved).fails(0, &[]);
    run_on(&format!("matrix {cold} --expect -"), &saved.replace("e-435", "e-436")).fails(1, &[]);
}

#[test]
fn rust_compares_rows_and_laws() {
    let game = Game::read("fixtures/files/stag-hunt.csv").unwrap();
    let at = |beta: f64| Reference::new(&game, &LogLinear::new(beta).unwrap()).unwrap();
    let weights = [1.0, 0.0, 0.0, 2.0].map(f64::exp);
    let law = weights.map(|weight| weight / weights.iter().sum::<f64>());
    at(1.0).assert_matrix(rows());
    at(1.0).assert_stationary(law);
    assert!(!at(1.001).compare_matrix(rows()).unwrap().matches && !at(1.001).compare_stationary(law).unwrap().matches);
    assert!(at(1.0).compare_matrix(&rows()[1..]).is_err() && at(1.0).compare_stationary([f64::NAN; 4]).is_err());
}
