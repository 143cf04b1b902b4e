//! Formulas that are malformed, undefined, too large or hostile.

use super::{GAME, findings, findings_on, run};
use crate::support::{Run, Scratch, run_words};

/// `check` on a game that does not exist, which shows that the formulas are read first.
fn refused(options: &[&str]) -> Run {
    run_words([&["check", "no-such-game.json"], options].concat(), "")
}

#[test]
fn a_typo_gets_a_caret_and_the_nearest_name_before_any_game_is_read() {
    let caret = "\n    1/gap <= mixing_tme\n             ^^^^^^^^^^\nhelp: did you mean `mixing_time`?";
    refused(&["--bound", "1/gap <= mixing_tme"]).fails(2, &["--bound: nothing is named `mixing_tme`", caret]);
    refused(&["--bound", "gap < 1", "--given", "reversable"]).fails(2, &["--given", "`reversible`"]);
    refused(&["--let", "speed=1", "--bound", "gap < sped"]).fails(2, &["`speed`"]);
    refused(&["--bound", "gap"]).fails(2, &["true or false"]);
    refused(&["--bound", "gap <= 2 beta"]).fails(2, &["to multiply, write *"]);
    refused(&["--bound", ""]).fails(2, &["the formula ends"]);
    run("analyze no-such-game.json --let x=ln(2)").fails(2, &["--let", "`log`"]);
    run("sweep no-such-game.json --bound 'gap <= (1'").fails(2, &["--bound", "^"]);
}

#[test]
fn names_and_lists_are_checked() {
    for (option, text, cause) in [
        ("--for", "t", "NAME=LIST"),
        ("--for", "f(x)=1", "NAME=LIST"),
        ("--for", "t=", "--for"),
        ("--for", "t=5..1", "ends below its start"),
        ("--for", "2t=1", "is not a name"),
        ("--for", "gap=1", "the name of a quantity"),
        ("--let", "x", "NAME=FORMULA"),
        ("--let", "x=x + 1", "nothing is named `x`"),
        ("--let", "pi=3", "cannot be given another"),
        ("--let", "gap=3", "the name of a quantity"),
        ("--claim", "cheegar", "no claim is named"),
    ] {
        refused(&[option, text, "--bound", "1 < 2"]).fails(2, &[option, cause]);
    }
    refused(&["--for", "t=1", "--let", "t=2"]).fails(2, &["`t` is defined twice"]);
}

#[test]
fn what_has_no_value_is_a_verdict_with_its_reason() {
    for (formula, reason) in [
        ("regret <= 1/beta", "division by `beta`, which is 0"),
        ("log(gap - 2) <= 1", "`gap - 2` is negative"),
        ("sqrt(-players) <= 1", "is negative"),
        ("log(beta) <= 1", "`beta` is 0"),
        ("(-2)^(1/2) <= 1", "is negative"),
        ("0^-1 <= 1", "division by `0`"),
        ("t_mix(0) <= 1", "positive"),
        ("xi <= 1", "has no `xi`"),
        ("1/(mu_min - 1/16) <= 1", "which is 0"),
        ("log(mu_max - mu_min) <= 1", "is 0"),
    ] {
        let found = &findings(&format!("--beta 0 --bound '{formula}'"))[0];
        assert!(found["verdict"] == "not-applicable" && found["reason"].as_str().unwrap().contains(reason), "{found}");
    }
    let found = &findings_on("fixtures/no-potential-3x3x2.json --beta 1 --bound 'regret <= 1'", "")[0];
    assert!(found["verdict"] == "not-applicable" && found["reason"].as_str().unwrap().contains("no potential"));
}

#[test]
fn any_magnitude_gets_a_verdict_and_never_a_wrong_one() {
    for (formula, allowed) in [
        ("gap <= 1e10000^1e4", "holds"),
        ("gap >= exp(-1e9)", "holds"),
        ("gap <= 9^9^9^9^9", "holds"),
        ("exp(exp(exp(100))) <= gap", "violated"),
        ("floor(exp(1e15)) >= 1", "holds"),
        ("exp(1e300) - exp(1e300) <= 1", "holds undecided"),
        ("factorial(1e9) >= 1", "holds undecided"),
        ("d(exp(1e9)) >= 0", "holds undecided"),
    ] {
        let found = &findings(&format!("--beta 1 --bound '{formula}'"))[0];
        assert!(allowed.contains(found["verdict"].as_str().unwrap()), "{found}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_at_once() {
    let bound = |text: String| refused(&["--bound", &text]);
    bound(format!("{}1{} < 2", "(".repeat(33), ")".repeat(33))).fails(3, &["nested more than 32"]);
    bound(format!("{}1 < 2", "-".repeat(1500))).fails(3, &["nested more than 32"]);
    bound(format!("{}1 < 2", "1+".repeat(1000))).fails(3, &["the limit is 2000"]);
    bound("1e10001 < 2".into()).fails(3, &["±10000"]);
    refused(&["--for", "t=1..1e15"]).fails(3, &["the limit is 100000"]);
    refused(&["--for", "t=0..1e999999:1e999995"]).fails(3, &["±10000"]);
    refused(&["--for", "s=1..1000", "--for", "t=1..1000", "--bound", "s < t"]).fails(3, &["1000000 values"]);
    let doubling = (1..40).map(|level| format!("--let=x{level}=x{0}*x{0}", level - 1));
    let doubling: Vec<String> = ["--let=x0=3".into()].into_iter().chain(doubling).collect();
    refused(&doubling.iter().map(String::as_str).collect::<Vec<_>>()).fails(3, &["written out"]);
}

#[test]
fn a_formula_can_name_nothing_but_quantities() {
    for text in ["__import__('os') < 1", "open(1) < 1", "$(echo 1) < 2", "`echo 1` < 2", "gap.real < 1", "1 < 2; 3"] {
        refused(&["--bound", text]).fails(2, &["--bound", "^"]);
    }
}

#[test]
fn users_text_stays_text() {
    let scratch = Scratch::new();
    let hostile = r#"[[bound]]
        id = "a"
        formula = "-gap\n<\t1 <= players"
        source = "=cmd|<script>\u001b[31m\u202e""#;
    let (file, plot) = (scratch.file("bounds.toml", hostile), scratch.path("slack.svg"));
    let check = |options: &str| run(&format!("check {GAME} --beta 1 --bounds '{file}' {options}")).stdout;
    let page = check(&format!("--plot '{}'", plot.display()));
    assert!(page.contains("a: -gap < 1 <= players") && !page.contains(['\u{1b}', '\u{202e}', '\t']), "{page}");
    assert!(!std::fs::read_to_string(plot).unwrap().contains("<script"));
    let sheet = check("--csv");
    let record = csv::Reader::from_reader(sheet.as_bytes()).into_records().next().unwrap().unwrap();
    assert!(
        record.iter().all(|cell| !cell.starts_with(['=', '-', '+', '@']) || cell.parse::<f64>().is_ok()),
        "{sheet}"
    );
    for option in ["--bound", "--let", "--for", "--claim", "--bounds"] {
        let error = refused(&[option, "x\u{1b}[2J=\u{1b}[2J"]);
        assert!(error.code == 2 && !error.stderr.contains('\u{1b}'), "{}", error.stderr);
    }
}
