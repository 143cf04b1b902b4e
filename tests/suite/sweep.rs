//! `sweep` against `analyze`, and against itself in shards and after a kill.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use logitchain::number::{exact_text, parse_exact};
use logitchain::study::parse_values;
use serde_json::{Value, json};

use crate::support::{Scratch, real, run, run_on};

/// 12 points of 4 rules, half of them with numbers past the range of a double.
const SMALL: &str = "sweep --family wells --actions 3 --seed 1..6 --beta 2,1500 --only gap,mu_min,hitting_time";

fn rows(line: &str) -> Vec<Value> {
    run(&format!("{line} --json")).json()["rows"].as_array().unwrap().clone()
}

#[test]
fn a_row_is_what_analyze_gives_for_the_generated_game() {
    let all = rows("sweep --family planted --actions 3 --delta 0.2 --seed 4,5 --epsilon 0.1 --xi 0.001,0.02");
    let game = run("generate planted --actions 3 --delta 0.2 --seed 5").stdout;
    let alone = run_on("analyze - --seed 5 --epsilon 0.1 --xi 0.001 --json", &game).json();
    assert_eq!(all.len(), 16);
    for (row, rule) in all[8..12].iter().zip(alone["rules"].as_array().unwrap()) {
        assert_eq!([&row["seed"], &row["xi"], &row["status"]], [&json!(5), &json!(0.001), &json!("ok")]);
        for field in ["rule", "beta", "gap", "mu_min", "mixing_time", "convergence_time", "stationary_distance_l2"] {
            assert_eq!(row[field], rule[field], "{field}");
        }
        assert_eq!(row["log_sobolev_lower"], rule["log_sobolev"]["lower"]);
        for claim in rule["claims"].as_array().unwrap() {
            let id = claim["id"].as_str().unwrap().replace('-', "_");
            for part in ["verdict", "measured", "bound", "slack"] {
                assert_eq!(row[format!("{id}_{part}")], claim[part], "{id} {part}");
            }
        }
    }
}

#[test]
fn a_list_of_betas_gives_the_closed_form_of_two_actions() {
    let found = run_on("sweep - --rule log-linear --beta 0..3:1/2 --only mu_min --json", r#"{"potential": [0, 1]}"#);
    let found = found.json()["rows"].as_array().unwrap().clone();
    assert_eq!(found.len(), 7);
    for (half, row) in (0..).zip(found) {
        assert!((real(&row["mu_min"]).to_f64() * (1.0 + (f64::from(half) / 2.0).exp()) - 1.0).abs() < 1e-14);
    }
}

#[test]
fn shards_counted_from_0_or_from_1_make_up_the_whole() {
    let (scratch, whole) = (Scratch::new(), run(SMALL).stdout);
    assert_eq!(run(&format!("{SMALL} --threads 1")).stdout, whole);
    for first in [0, 1] {
        let shards: Vec<String> = (first..first + 5).map(|i| run(&format!("{SMALL} --shard {i}/5")).stdout).collect();
        let lines: Vec<&str> = shards.iter().flat_map(|shard| shard.lines().skip(1)).collect();
        assert_eq!(lines.len(), 48);
        assert_eq!(BTreeSet::from_iter(lines), whole.lines().skip(1).collect());
        // The missing shard is computed.
        let files: Vec<String> = (0..4).map(|i| scratch.file(&format!("{i}.csv"), &shards[i])).collect();
        assert_eq!(run(&format!("{SMALL} --merge {}", files.join(" "))).stdout, whole);
    }
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_bytes() {
    let (scratch, whole) = (Scratch::new(), run(SMALL).stdout);
    let header = whole.find('\n').unwrap();
    for cut in [0, 7, header, header + 1, header + 30, whole.len() / 2, whole.len() - 3, whole.len() - 1, whole.len()] {
        let file = scratch.file("rows.csv", &whole[..cut]);
        assert_eq!(run(&format!("{SMALL} -o {file}")).code, 0);
        assert_eq!(fs::read_to_string(&file).unwrap(), whole, "cut at {cut}");
    }
}

#[test]
fn a_killed_sweep_keeps_its_finished_rows_and_resumes() {
    let (scratch, line) = (Scratch::new(), "sweep --family planted --actions 4 --seed 1..150 --only mixing_time");
    let file = scratch.file("rows.csv", "");
    let mut command = Command::new(env!("CARGO_BIN_EXE_logitchain"));
    let mut child = command.args(line.split(' ')).args(["-o", &file]).spawn().unwrap();
    while fs::read_to_string(&file).unwrap().lines().count() < 20 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    // A mark on a finished row survives only if that row is not computed again.
    let kept = fs::read_to_string(&file).unwrap();
    let row = kept.lines().nth(1).unwrap();
    let marked = |text: &str| text.replace(row, &format!("{row}marked"));
    fs::write(&file, marked(&kept)).unwrap();
    assert_eq!(run(&format!("{line} -o {file}")).code, 0);
    assert_eq!(fs::read_to_string(&file).unwrap(), marked(&run(line).stdout));
}

#[test]
fn a_file_grows_with_its_grid_and_json_resumes_from_its_part() {
    let (scratch, whole) = (Scratch::new(), run(SMALL).stdout);
    let some = run(&SMALL.replace("1..6", "5,2")).stdout;
    let file = scratch.file("rows.csv", format!("\u{feff}{}", some.replace('\n', "\r\n")));
    assert_eq!(run(&format!("{SMALL} -o {file}")).code, 0);
    assert_eq!(fs::read_to_string(&file).unwrap(), whole);

    let (part, file) = (scratch.file("rows.json.part.csv", some), scratch.path("rows.json"));
    assert_eq!(run(&format!("{SMALL} -o {}", file.display())).code, 0);
    assert_eq!(fs::read_to_string(file).unwrap(), run(&format!("{SMALL} --json")).stdout);
    assert!(!fs::exists(part).unwrap());
}

#[test]
fn a_file_of_anything_else_is_refused_and_left_as_it_was() {
    let (scratch, whole) = (Scratch::new(), run(SMALL).stdout);
    let refused = |line: &str, contents: &str, words: &[&str]| {
        let file = scratch.file("rows.csv", contents);
        run(&format!("{line} -o {file}")).fails(2, words);
        assert_eq!(fs::read_to_string(file).unwrap(), contents);
    };
    refused(SMALL, "my notes", &["rows.csv", "header"]);
    refused(&SMALL.replace("1..6", "2..6"), &whole, &["line 2 is not a row of this sweep"]);
    refused(&format!("{SMALL} --start 1,1"), &whole, &["line 2"]);
    refused(SMALL, &whole.replacen(",ok,9,", ",ok,nine,", 1), &["line 2", "states", "nine"]);
    refused(SMALL, &whole.replacen(",ok,9,", ",ok,", 1), &["line 2", "fields"]);

    let line = format!("sweep {} --only gap", scratch.file("game.json", r#"{"potential": [0, 1]}"#));
    let before = run(&line).stdout;
    scratch.file("game.json", r#"{"potential": [0, 2]}"#);
    refused(&line, &before, &["line 2"]);

    let held = fs::File::open(scratch.file("held.csv", "")).unwrap();
    held.lock().unwrap();
    run(&format!("{SMALL} -o {}", scratch.path("held.csv").display())).fails(2, &["another sweep"]);
}

#[test]
fn a_failed_point_is_a_row_with_its_reason_and_is_tried_again() {
    let scratch = Scratch::new();
    let (broken, file) = (scratch.file("a,b.json", "{"), scratch.file("rows.csv", ""));
    let line =
        format!("sweep {broken} fixtures/wells-4x4.json --rule binary,modified --beta 1,1e9 --only gap -o {file}");
    let found = rows(&line);
    let statuses: Vec<&str> = found.iter().map(|row| row["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["failed", "failed", "failed", "failed", "ok", "failed", "failed", "failed"]);
    for (row, word) in [(0, "a,b.json"), (5, "symmetric"), (6, "limit")] {
        assert!(found[row]["reason"].as_str().unwrap().contains(word), "{}", found[row]);
    }
    scratch.file("a,b.json", r#"{"potential": [0, 1]}"#);
    assert_eq!(rows(&line)[0]["status"], "ok");
    assert_eq!(rows(&line)[0]["game"], broken);
    run("sweep missing.json").fails(3, &["missing.json"]);
}

#[test]
fn ranges_are_exact_and_include_their_ends() {
    let values = |text| parse_values(text).unwrap().iter().map(exact_text).collect::<Vec<_>>().join(" ");
    assert_eq!(values("0..0.3:0.1, 7, -1..1"), "0 0.1 0.2 0.3 7 -1 0 1");
    assert_eq!(values("1..10:4,1..10:log3"), "1 5 9 1 3.16228 10");
    assert_eq!(parse_values("1e-500..1e-300:log3").unwrap()[1], parse_exact("1e-400").unwrap());
}

#[test]
fn senseless_and_vast_grids_are_refused_before_any_work() {
    let sweep = |options: &str| run(&format!("sweep --family planted {options}"));
    for list in ["5..1", "0..1:0", "0..1:log3", "0.1..0.5", "1,,2", "0...5", "1:2:3"] {
        sweep(&format!("--beta {list}")).fails(2, &["--beta", "help:"]);
    }
    sweep("--beta 1..1e999999:log999999").fails(3, &["memory"]);
    sweep("--xi 0.5,2").fails(2, &["--xi", "between"]);
    sweep("--seed 1.5").fails(2, &["--seed", "whole"]);
    sweep("--shard 3/2").fails(2, &["I/N"]);
    sweep("fixtures/wells-4x4.json --actions 3").fails(2, &["--actions", "--family"]);
    sweep("--plot never.svg --y gaps").fails(2, &["--y", "gap_pp_star"]);
    sweep("--seed 0..1e30").fails(3, &["limit"]);
    sweep("--seed 0..999 --beta 0..999").fails(3, &["--shard"]);
    sweep("--seed 0..99999 --beta 0..99999 --shard 1/1000000").fails(3, &["limit"]);
}

#[test]
fn the_distance_and_the_bound_of_lemma_8_are_drawn_against_the_share() {
    let scratch = Scratch::new();
    let options = "--rule fixed-share --beta 3 --xi 1e-4..1:log5 --only stationary_distance_l2 --claim lemma-8";
    let plot = scratch.path("plot.svg").display().to_string();
    for row in rows(&format!("sweep fixtures/planted-4x4.json {options} --plot {plot}")) {
        assert_eq!(row["lemma_8_measured"], row["stationary_distance_l2"]);
        assert!(real(&row["lemma_8_measured"]) < real(&row["lemma_8_bound"]));
    }
    let svg = fs::read_to_string(plot).unwrap();
    assert!(["‖μ₁ − μ₂‖₂", "lemma 8 bound", "ξ", "10⁻⁴"].iter().all(|text| svg.contains(text)), "{svg}");
}
