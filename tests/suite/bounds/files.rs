//! Files of bounds.

use super::{GAME, column, findings, run, run_on};
use crate::support::{Run, Scratch};

const MINE: &str = "--beta 1 --bounds fixtures/my-bounds.toml";

fn check(text: &str) -> Run {
    run_on(&format!("check {GAME} --beta 1 --bounds -"), text)
}

#[test]
fn each_bound_is_checked_for_its_own_rules_with_its_own_hypotheses() {
    let found = findings(MINE);
    let expected = ["spectral-mixing log-linear holds", "spectral-mixing binary holds", "half-gibbs log-linear holds"];
    assert_eq!(column(&found, &["id", "rule", "verdict"]), expected);
    assert_eq!(
        column(&found[..1], &["source", "hypotheses"]),
        [r#"Lemma 3 of my draft ["reversible","least_holding > 0"]"#]
    );
    assert_eq!(column(&findings(&format!("{MINE} --rule metropolis")), &["verdict"]), ["not-applicable", "holds"]);
}

#[test]
fn options_pick_among_the_bounds_and_replace_their_lists() {
    let found = findings(&format!("{MINE} --claim spectral-mixing --for level=0.3 --let relaxation=0 --rule binary"));
    assert_eq!(column(&found, &["id", "verdict", "where"]), [r#"spectral-mixing holds {"level":0.3}"#]);
    let found = findings(&format!("{MINE} --given 'beta > 2' --bound 'gap < 1' --rule binary"));
    assert_eq!(column(&found, &["verdict"]), ["not-applicable"; 3]);
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let (scratch, text) = (Scratch::new(), std::fs::read_to_string("fixtures/my-bounds.toml").unwrap());
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(findings(&format!("--beta 1 --bounds '{}'", scratch.file("mine.toml", bytes))), findings(MINE));
    }
}

#[test]
fn a_fault_is_reported_with_its_line() {
    let one = "[[bound]]\nid = 'a'\nformula = 'gap <= 1'\n";
    for (text, words) in [
        ("".into(), ["no table", "[[bound]]"]),
        (one.replace("gap", "gapp"), ["line 3: nothing is named `gapp`", "`gap`"]),
        (one.replace("formula", "formul"), ["line 3", "unknown field `formul`"]),
        (one.replace("id = 'a'\n", ""), ["line 1", "missing field `id`"]),
        (one.replace("'gap <= 1'", "gap <= 1"), ["line 3", "in quotes"]),
        (one.replace("[[bound]]", "[bound]"), ["line 1", "[[bound]]"]),
        (one.replace("'a'", "'a,b'"), ["line 2", "is not an id"]),
        (one.replace("'a'", "'lemma-4'"), ["lemma-4", "the paper's"]),
        (format!("{one}rules = ['logit']"), ["line 4", "no rule `logit`"]),
        (format!("{one}given = 3"), ["line 4", "a string or a list of strings"]),
        (format!("{one}for = 'beta = 1..3'"), ["line 4", "a parameter"]),
        (one.repeat(2), ["two bounds", "the id a"]),
        (format!("x = {}", "[".repeat(100_000)), ["line 1", "standard input"]),
    ] {
        check(&text).fails(2, &words);
    }
    run(&format!("check {GAME} --bounds absent.toml")).fails(2, &["absent.toml"]);
}

#[test]
fn a_large_file_is_refused() {
    let many = |count, more: &str| -> String {
        (0..count).map(|id| format!("[[bound]]\nid = 'b{id}'\nformula = '1 < 2'\n{more}\n")).collect()
    };
    check(&"#".repeat((1 << 20) + 1)).fails(3, &["the limit is 1 MiB"]);
    check(&many(1001, "")).fails(3, &["1001 bounds"]);
    check(&many(1000, "for = 't = 1..60000'")).fails(3, &["line 8", "100000 values"]);
    let names: Vec<String> = (0..201).map(|name| format!("x{name} = 1")).collect();
    check(&many(1, &format!("let = {names:?}"))).fails(3, &["200 names"]);
}

#[test]
fn no_result_is_written_over_a_file_of_bounds() {
    let scratch = Scratch::new();
    let file = scratch.file("mine.txt", std::fs::read("fixtures/my-bounds.toml").unwrap());
    run(&format!("check {GAME} --bounds '{file}' -o '{file}'")).fails(2, &["a file that is read"]);
}
