//! What `check` and `analyze` say to a reader.

use serde_json::Value;

use crate::support::{Scratch, run, run_on};

/// The page as one line.
fn prose(command: &str, input: &str) -> String {
    run_on(command, input).stdout.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_check_leads_with_the_verdict_and_fits_a_screen_and_a_page() {
    let scratch = Scratch::new();
    let (command, plot) = ("check fixtures/counterexamples/lemma-4-2x2.json --epsilon 0.22", scratch.path("slack.svg"));
    let page = run(&format!("{command} --plot {}", plot.display())).stdout;
    let lines: Vec<&str> = page.lines().collect();
    assert!(lines.len() <= 45 && lines[0].starts_with("verdict: ") && lines[0].contains("lemma-4"), "{page}");
    assert!(lines[5].contains("violated") && page.contains("--all lists every verdict"), "{page}");
    let slack = |line: &&str| line.rsplit(' ').next()?.parse::<f64>().ok().filter(|_| line.contains("  holds"));
    let slacks: Vec<f64> = lines.iter().filter_map(slack).collect();
    assert!(slacks.len() >= 3 && slacks.is_sorted(), "{page}");
    let svg = std::fs::read_to_string(plot).unwrap();
    let height: f64 = svg.split("viewBox=\"").nth(1).unwrap().split(['"', ' ']).nth(3).unwrap().parse().unwrap();
    assert!(height < 700.0, "{height}");

    let whole = run(&format!("{command} --all")).stdout;
    let json: Value = serde_json::from_str(&run(&format!("{command} --json")).stdout).unwrap();
    let violated = json["claims"].as_array().unwrap().iter().filter(|claim| claim["verdict"] == "violated").count();
    assert_eq!([&page, &whole].map(|text| text.matches("  violated").count()), [violated; 2]);
    assert!(
        whole.lines().count() > 45 && !whole.contains("Not shown") && whole.lines().last() == lines.last().copied()
    );
}

#[test]
fn more_violations_than_fit_are_counted() {
    let bounds: String = (1..=60).map(|k| format!(" --bound gap>={k}")).collect();
    let page = run(&format!("check fixtures/planted-4x4.json --beta 0 {bounds} --bound gap>=0.1")).stdout;
    let shown = page.matches("  violated").count();
    assert!(page.lines().count() <= 45 && page.contains("and 56 more are violated") && shown > 20, "{page}");
    assert!(page.contains(&format!("Not shown: {} violated", 60 - shown)) && page.contains("bound-60 "), "{page}");
}

#[test]
fn an_analysis_says_where_play_ends_how_long_it_takes_and_why() {
    // At β = 2 the best profile has the mass e⁴/(e⁴ + e² + 2), and the other well is 1 deep.
    let page = prose("analyze fixtures/files/stag-hunt.csv --beta 2 --rule log-linear", "");
    for words in [
        "β: 2, as given",
        "hare,hare, where the potential is highest: 85.3%",
        "local maximum at stag,stag",
        "by 1 or more",
        "7.4 here",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    let page = prose("analyze - --rule log-linear,fixed-share --xi 0.5", r#"{"potential": [[0, 0.5], [0.5, 1]]}"#);
    for words in ["Eq 6", "no trap", "under log-linear, but not under fixed-share"] {
        assert!(page.contains(words), "{words}: {page}");
    }
}

#[test]
fn an_analysis_says_only_what_is_true_of_its_rule() {
    let page = prose("analyze fixtures/files/stag-hunt.csv --beta 2 --rule log-linear --schedule everybody", "");
    assert!(page.contains("Where:") && !page.contains("trap") && !page.contains("e^("), "{page}");
    let page = prose("analyze fixtures/files/stag-hunt.csv --rule best-response --mutation 0", "");
    assert!(page.contains("one of 2 sets") && !page.contains("β:") && !page.contains("e^("), "{page}");
    let page = prose("analyze --matrix -", "0.4,0.6\n0.2,0.8");
    assert!(page.contains("most often at 2: 75% of the time") && !page.contains("potential is"), "{page}");
    assert!(!prose("analyze fixtures/files/stag-hunt.csv --only gap", "").contains("Where:"));
}
