//! Sample paths as `simulate` writes them, and as people save them.

use serde_json::Value;

use crate::support::{Run, Scratch, run, run_on};

const HUNT: &str = "fixtures/files/stag-hunt.csv --beta 1";

fn test(text: &str) -> Run {
    run_on(&format!("matrix {HUNT} --json --expect -"), text)
}

/// The first steps of the saved path, as actions from 0.
fn path() -> Vec<[usize; 2]> {
    let text = std::fs::read_to_string("fixtures/files/stag-hunt-path.csv").unwrap();
    let actions = |line: &str| [2, 3].map(|column| usize::from(line.split(',').nth(column) == Some("hare")));
    text.lines().skip(1).take(120).map(actions).collect()
}

fn written(head: &str, row: impl Fn(usize, [usize; 2]) -> String) -> String {
    path().into_iter().enumerate().fold(head.into(), |text, (t, profile)| text + &row(t, profile) + "\n")
}

#[test]
fn every_way_to_write_a_path_gives_the_same_outcome() {
    let name = |action: usize| ["stag", "hare"][action];
    let plain = test(&written("t,player_1,player_2\n", |t, [a, b]| format!("{t},{},{}", name(a), name(b)))).json();
    assert_eq!((&plain["expect"]["steps"], &plain["notes"]), (&119.into(), &Value::Array(Vec::new())));
    let forms = [
        written("player_1,player_2\n", |_, [a, b]| format!("{},{}", name(a), name(b))),
        written("", |_, [a, b]| format!("{} {}", name(a), name(b).to_uppercase())),
        written("My run\n\nPlayer 2;Step;Player 1;payoff\r\n", |t, [a, b]| {
            format!("{};{};{};0,5\r", b + 1, t + 1, a + 1)
        }),
        written(",player_0,player_1\n", |t, [a, b]| format!("{t},{a}.0,{b}.0")),
        written("\"\",\"alice\",\"bob\"\n", |t, [a, b]| format!("\"{}\",\"{}\",\"{}\"", t + 1, name(a), name(b))),
        written("0,1\n", |_, [a, b]| format!("{a},{b}")),
        written("# t a1 a2\n", |t, [a, b]| format!("{t}.000e+00 {a}.000e+00 {b}.000e+00")),
        written("", |t, [a, b]| format!("7\t{t}\t{a}\t{b}")),
        written("state\n", |_, [a, b]| format!("\"({a}, {b})\"")),
        written("t,state\n", |t, [a, b]| format!("{t},\"{},{}\"", name(a), name(b))),
        written("state\n", |_, [a, b]| (2 * a + b + 1).to_string()),
        path().iter().map(|[a, b]| (2 * a + b).to_string()).collect::<Vec<_>>().join(","),
        format!("{:?}", path()),
        format!("{:?}", [path()]),
    ];
    for form in forms {
        let found = test(&form);
        assert_eq!(found.code, 0, "{}{}", &form[..60], found.stderr);
        assert_eq!(found.json()["expect"], plain["expect"], "{}", &form[..60]);
    }
}

#[test]
fn runs_are_kept_apart_even_if_their_rows_alternate() {
    let rows = "a,0,stag,stag\nb,0,hare,hare\na,1,stag,hare\nb,1,hare,hare\n";
    let found = test(&format!("run,t,player_1,player_2\n{rows}")).json();
    assert_eq!((&found["expect"]["runs"], &found["expect"]["steps"]), (&2.into(), &2.into()));
    test("player_1,player_2\nstag,stag\nhare,hare\n").fails(1, &["impossible", "stag,stag to hare,hare", "`run`"]);
}

#[test]
fn a_file_that_cannot_be_tested_is_refused_with_its_cause() {
    let cases: [(&str, &[&str]); 9] = [
        ("t,player_1,player_2\n0,1,1\n10,1,2\n", &["line 3", "0 to 10", "--every 1"]),
        ("t,player_1,player_2\n0,1,1\n1,1,2\n0,2,2\n", &["line 4", "column `run`"]),
        (",player_1,player_2\n0,1,1\n5,1,2\n", &["--every 1"]),
        ("t,player_1,player_2\n0,stag,stag\n1,stag,deer\n", &["line 3", "player 2", "`deer`", "stag, hare"]),
        ("t,player_1,player_2\n0,1,1\n1,1,2\n2,2,2\n3,2,3\n", &["line 5", "player 2", "`3`"]),
        ("t,player_1,player_2\n0,1,1\n1,,2\n", &["line 3", "empty"]),
        ("player_1,player_2,player_3\n1,1,1\n1,1,2\n", &["2 players", "for 3"]),
        ("t,player_1,player_2\n0,1,1\n", &["no step"]),
        ("t,x,y,z\n0,1,1,1\n1,1,1,2\n", &["`player_1` to `player_2`"]),
    ];
    cases.into_iter().for_each(|(text, words)| test(text).fails(2, words));
}

#[test]
fn what_simulate_writes_passes_for_its_own_chain_and_fails_for_another() {
    let scratch = Scratch::new();
    let funnel = scratch.file("funnel.json", run("generate funnel --players 4 --radius 2 --form compact").stdout);
    let wells = "fixtures/wells-4x4.json";
    let cases = [
        (format!("{wells} --rule binary --beta 3"), format!("{wells} --beta 3")),
        (format!("{wells} --schedule everybody --beta 3"), format!("{wells} --beta 3")),
        (format!("{wells} --rule best-response --mutation 0.2"), format!("{wells} --rule best-response")),
        (format!("{funnel} --beta 1"), format!("{funnel} --beta 9")),
        (format!("{funnel} --rule modified --beta 1"), format!("{funnel} --rule modified --beta 1 --alpha 0.1")),
        ("--matrix fixtures/files/weather.csv".into(), "--matrix fixtures/files/weather.csv --rates".into()),
    ];
    for ((right, wrong), extension) in cases.iter().zip(["csv", "json"].into_iter().cycle()) {
        let file = scratch.path(&format!("paths.{extension}")).display().to_string();
        run(&format!("simulate {right} --runs 2 --paths 2 --steps 400 --every 1 -o {file}")).fails(0, &[]);
        assert_eq!(run(&format!("matrix {right} --expect {file} --json")).json()["expect"]["steps"], 800, "{right}");
        run(&format!("matrix {wrong} --expect {file}")).fails(1, &[]);
        run(&format!("simulate {right} --runs 2 --paths 2 --steps 400 -o {file}")).fails(0, &[]);
        run(&format!("matrix {right} --expect {file}")).fails(2, &["--every 1"]);
    }
}
