//! No output replaces an input, and users' text stays text.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::support::{Scratch, run, run_on};

const GAME: &str = r#"{"potential": [[1, 0], [0, 2]]}"#;

/// The exit code of `line`, run in `scratch` with these standard streams.
fn code_of(scratch: &Scratch, line: &str, input: impl Into<Stdio>, output: impl Into<Stdio>) -> i32 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_logitchain"));
    command.current_dir(scratch.path("")).args(line.split(' ')).stdin(input).stdout(output);
    command.output().unwrap().status.code().unwrap()
}

#[test]
fn no_output_replaces_an_input() {
    let scratch = Scratch::new();
    let game = scratch.file("in.json", GAME);
    fs::hard_link(&game, scratch.path("hard.json")).unwrap();
    fs::hard_link(&game, scratch.path("hard.svg")).unwrap();
    let mut lines = vec![
        "analyze - -o in.json",
        "convert - -o hard.json",
        "stationary in.json -o ./hard.json",
        "stationary - --plot hard.svg",
        "sweep - --beta 1,2 -o in.json",
        "stationary in.json --expect - -o in.json",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&game, scratch.path("soft.json")).unwrap();
        lines.extend(["analyze - -o soft.json", "matrix soft.json -o in.json", "analyze /dev/stdin -o in.json"]);
    }
    for line in lines {
        assert_eq!(code_of(&scratch, line, File::open(&game).unwrap(), Stdio::null()), 2, "{line}");
    }
    let appended = File::options().append(true).open(&game).unwrap();
    assert_eq!(code_of(&scratch, "stationary in.json", Stdio::null(), appended), 2);
    run_on(&format!("stationary - -o {game}"), GAME).fails(2, &["standard input"]);
    assert_eq!(fs::read_to_string(&game).unwrap(), GAME);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), if cfg!(unix) { 4 } else { 3 });
}

#[test]
fn a_file_that_is_no_input_is_replaced() {
    let scratch = Scratch::new();
    let (game, unread) = (scratch.file("game.json", GAME), scratch.file("out.json", "old"));
    // Standard input is not read here.
    assert_eq!(code_of(&scratch, "stationary game.json -o out.json", File::open(&unread).unwrap(), Stdio::null()), 0);
    // A pipeline that writes its input back unchanged may be repeated.
    assert_eq!(run(&format!("convert {game} -o {unread}")).code, 0);
    assert_eq!(run_on(&format!("convert - -o {unread}"), &fs::read_to_string(&unread).unwrap()).code, 0);
}

#[test]
fn one_output_does_not_replace_another_nor_a_journal_a_shard() {
    let scratch = Scratch::new();
    let (game, table) = (scratch.file("game.json", GAME), scratch.file("law.csv", "old"));
    fs::hard_link(&table, scratch.path("law.svg")).unwrap();
    run(&format!("stationary {game} -o {table} --plot {}", scratch.path("law.svg").display())).fails(2, &["same file"]);
    let sweep = format!("sweep {game} --beta 1 --only gap");
    let shard = scratch.file("all.json.part.csv", run(&sweep).stdout);
    run(&format!("{sweep} --merge {shard} -o {}", scratch.path("all.json").display())).fails(2, &["is read"]);
}

/// A game whose names clear the screen, set the title, turn the line around and start a line of their own.
const ESCAPES: &str = r#"{"actions": [["a\u001b[2J", "b\u202e\nforged"], ["c\u009b31m", "d\u001b]0;x\u0007"]],
    "potential": [[1, 0], [0, 2]]}"#;

#[track_caller]
fn assert_plain(text: &str) {
    assert!(!text.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']), "{text:?}");
    assert!(!text.lines().any(|line| line.starts_with("forged")), "{text:?}");
}

#[test]
fn names_stay_text_in_tables_and_json() {
    let commands = [
        "stationary - --beta 1",
        "stationary - --beta 1 --json",
        "stationary - --beta 1 --table states",
        "curve - --beta 1 --times 1 --laws --start 2,2",
        "equilibria -",
        "landscape -",
        "learn - --method best-response --start 2,1",
        "simulate - --beta 0 --runs 9 --steps 9",
    ];
    for command in commands {
        let result = run_on(command, ESCAPES);
        assert!(result.stdout.contains("202e"), "{command}: {}{}", result.stdout, result.stderr);
        assert_plain(&(result.stdout + &result.stderr));
    }
    assert_eq!(run_on("stationary - --json", ESCAPES).json()["states"][2][0], "b\u{202e}\nforged");
    // A pipe or a file gets CSV with every name as it is.
    assert!(run_on("stationary - --csv", ESCAPES).stdout.contains("\"b\u{202e}\nforged\""));
}

#[test]
fn a_guarded_name_is_no_formula_and_reads_back() {
    let names = [" =1+1", "\t@a", "\u{a0}-b", " plain", "'=c", "＝d", "+e ", "-1", "#f"];
    let game = serde_json::json!({"actions": [names], "potential": [0, 1, 2, 3, 4, 5, 6, 7, 8]}).to_string();
    let scratch = Scratch::new();
    let game = scratch.file("game.json", game);
    let sheet = run(&format!("stationary {game} --beta 1 --csv")).stdout;
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let written: Vec<String> = reader.records().map(|row| row.unwrap()[0].into()).collect();
    assert_eq!(written, ["' =1+1", "'\t@a", "'\u{a0}-b", "' plain", "''=c", "'＝d", "'+e ", "-1", "#f"]);
    // In another order, the rows can be matched only by their names.
    let mut lines: Vec<&str> = sheet.lines().collect();
    lines[1..].reverse();
    for (beta, code) in [(1, 0), (2, 1)] {
        let compared = run_on(&format!("stationary {game} --beta {beta} --expect -"), &lines.join("\n"));
        assert_eq!(compared.code, code, "{}", compared.stderr);
    }
}

#[test]
fn names_stay_text_in_errors_notes_and_progress() {
    let name = "no\u{1b}[2J\u{202e}such";
    let lines = [
        format!("analyze {name}.json --verbose"),
        format!("stationary - -o {name}/law.csv"),
        format!("stationary - --rule {name}"),
        format!("stationary - --{name}"),
        "stationary - --start 3,3".into(),
    ];
    for line in lines {
        let result = run_on(&line, ESCAPES);
        result.fails(2, &[r"\u{202e}"]);
        assert_plain(&result.stderr);
    }
    // A game without a potential gets a note that names a cycle of profiles.
    let cyclic =
        r#"{"actions": [["\u001b[31m\nforged", "b"], ["c", "d"]], "utilities": [[[1,0],[0,1]], [[0,1],[1,0]]]}"#;
    for form in ["", "--csv", "--json"] {
        let result = run_on(&format!("analyze - --beta 1 --rule log-linear --only expected_potential {form}"), cyclic);
        assert_plain(&(result.stdout + &result.stderr));
    }
}
