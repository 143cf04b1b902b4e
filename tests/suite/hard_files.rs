//! Ordinary files that a reader could misread or refuse: each is read rightly, or refused with the way out.

use serde_json::{Value, json};

use crate::known_chains::{assert_list, assert_within};
use crate::support::{Run, Scratch, run, run_on};

fn on_file(words: &str) -> Run {
    run(&format!("stationary --json --matrix fixtures/hard/{words}"))
}

/// `/` ends a line of `text`.
fn on_lines(command: &str, text: &str) -> Run {
    run_on(command, &text.replace(" / ", "\n"))
}

fn on_text(text: &str, options: &str) -> Run {
    on_lines(&format!("stationary --json --matrix - {options}"), text)
}

fn game(text: &str) -> Value {
    on_lines("convert -", text).json()
}

#[track_caller]
fn assert_noted(result: &Value, words: &str) {
    assert!(result["notes"].to_string().contains(words), "`{words}` is not in {}", result["notes"]);
}

#[test]
fn rows_and_columns_are_matched_by_name() {
    let crosstab = on_file("crosstab.csv").json();
    assert_eq!(crosstab["states"], json!(["0", "1", "2", "3"]));
    assert_list(&crosstab["absorption_time"], "12 11 28/3");
    assert_noted(&crosstab, "state 3 has no transition");
    let spelling = on_file("spelling.csv").json();
    assert_eq!(spelling["states"], json!(["idle", "busy", "down"]));
    assert_list(&spelling["stationary"], "5/12 5/12 1/6");
    on_text(",x,y / a,0.5,0.5 / b,1,0", "").fails(2, &["share no name"]);
    on_text(",sunny,rain / suny,0.5,0.5 / rain,1,0", "").fails(2, &["`sunny` has no row"]);
}

#[test]
fn two_chains_that_share_some_names_are_not_paired_against_them() {
    let scratch = Scratch::new();
    let line = format!("compare --matrix {} --matrix - --json", scratch.file("p.csv", "a,b\n0.5,0.5\n1,0"));
    on_lines(&line, "b,c / 0.5,0.5 / 1,0").fails(2, &["`b` in different places"]);
    assert_noted(&on_lines(&line, "x,y / 0.5,0.5 / 1,0").json(), "paired in their order");
}

#[test]
fn headings_and_indices_are_no_states() {
    assert_list(&on_file("index-three-rates.csv --rates").json()["stationary"], "1/2 1/3 1/6");
    assert_list(&on_text("from,to,0 / a,b,3 / b,a,4", "--rates").json()["stationary"], "4/7 3/7");
    for name in ["index-column.csv", "blank-cells.csv", "sparse.npz"] {
        assert_list(&on_file(name).json()["stationary"], "4/27 8/27 5/9");
    }
    assert_noted(&on_file("index-column.csv").json(), "the index");
    assert_noted(&on_file("blank-cells.csv").json(), "empty cells were read as 0");
}

#[test]
fn a_heading_says_rates_in_any_spelling_and_in_a_comment() {
    for heading in ["i,j,rate", "from,to,Rate (1/s)", "# from,to,rate"] {
        let generator = on_lines("matrix --json --matrix -", &format!("{heading} / 0,1,1 / 1,0,1")).json();
        assert_list(&generator["matrix"][0], "-1 1");
    }
    let backwards = on_text("# to,from,probability / 1,0,1 / 0,1,0.25 / 1,1,0.75", "").json();
    assert_list(&backwards["stationary"], "1/5 4/5");
}

#[test]
fn the_heading_of_savetxt_names_a_curve() {
    let matrix = Scratch::new();
    let path = matrix.file("p.csv", "0.75,0.25\n0.25,0.75");
    let line = format!("curve --matrix {path} --start 1 --expect -");
    for (text, code) in [("# t,tv / 1,0.25 / 2,0.125", 0), ("# tv,t / 0.25,1 / 0.125,2", 0), ("# t,tv / 1,0.5", 1)] {
        assert_eq!(on_lines(&line, text).code, code, "{text}");
    }
}

#[test]
fn a_name_may_start_with_a_hash() {
    let chain = on_text("from,to,rate / a,b,1 / b,a,1 / b,#c,1 / #c,a,1", "").json();
    assert_list(&chain["stationary"], "1/2 1/4 1/4");
    assert_eq!(game(",l,r / #1,1,2 / #2,3,4")["actions"], json!([["#1", "#2"], ["l", "r"]]));
}

#[test]
fn what_could_be_payoffs_is_never_passed_over() {
    run("convert fixtures/hard/missing-payoffs.csv").fails(2, &["line 1, column 3", "`NA`"]);
    run("convert fixtures/hard/dollars.csv").fails(2, &["line 1, column 3", "`$1`"]);
    run("convert fixtures/hard/thousands.tsv").fails(2, &["`1,000`", "help"]);
    on_lines("convert -", "about 0,1,0.5 / 2,3,4").fails(2, &["line 1, column 1"]);
    on_lines("convert -", "1,65,88 / 2,85,45 / 3,27,49").fails(2, &["first column may hold names"]);
    assert!(on_lines("convert -", "1,65,88 / 2,85,45").stderr.contains("first column counts up"));
    assert_eq!(game("U,D / 4,0 / 3,2")["potential"], json!([[4, 0], [3, 2]]));
    let numerals = game(",5,15 / 10,1,2 / 20,3,4");
    assert_eq!(numerals["actions"], json!([["10", "20"], ["5", "15"]]));
    assert_eq!(numerals["potential"], json!([[1, 2], [3, 4]]));
}

#[test]
fn rounding_does_not_give_matching_pennies_a_potential() {
    let singles = "fixtures/hard/pennies32.npy --payoffs utilities --players-axis first";
    assert_eq!(run(&format!("equilibria {singles} --only pure --json")).json()["pure"], json!([]));
    let rule = &run(&format!("analyze {singles} --rule log-linear --beta 40 --only gap,mixing_time --json")).json();
    assert_within(&json!([rule["rules"][0]["gap"], rule["rules"][0]["mixing_time"]]), "0.5 2", 1e-9);
    for words in [singles, "fixtures/hard/pennies-penalty.json"] {
        assert_eq!(run(&format!("convert {words}")).json().get("potential"), None, "{words}");
    }
}

#[test]
fn an_array_whose_players_may_be_on_either_axis_needs_a_word() {
    let scratch = Scratch::new();
    let by_profile = ndarray::Array::from_shape_fn((2, 3, 2), |(a, b, player)| (100 * player + 10 * a + b) as f64);
    ndarray_npy::write_npy(scratch.path("game.npy"), &by_profile).unwrap();
    let line = format!("convert {} --payoffs utilities", scratch.path("game.npy").display());
    run(&line).fails(2, &["--players-axis first", "--players-axis last"]);
    let utilities = |axis| run(&format!("{line} --players-axis {axis}")).json()["utilities"].clone();
    assert_eq!(utilities("last"), json!([[[0, 1, 2], [10, 11, 12]], [[100, 101, 102], [110, 111, 112]]]));
    assert_eq!(utilities("first")[0], json!([[0, 100], [1, 101], [2, 102]]));
    run("convert fixtures/hard/zero-sum.csv --payoffs utilities --players-axis last").fails(2, &[".npy"]);
}

#[test]
fn an_edge_of_dimacs_weighs_one_however_often_it_is_listed_or_counted() {
    let path = game("p edge 3 2 / e 1 2 / e 2 3");
    for text in ["p edge 3 3 / e 1 2 / e 2 1 / e 2 3", "p edge 3 4 / e 1 2 / e 2 3"] {
        assert_eq!(game(text), path);
        assert!(on_lines("convert -", text).stderr.contains("taken once"));
    }
    on_lines("convert -", "p edge 3 5 / e 1 2 / e 2 3").fails(2, &["announces 5 edges"]);
}

#[test]
fn one_table_may_be_a_zero_sum_game() {
    let result = run("equilibria fixtures/hard/zero-sum.csv --payoffs zero-sum --only mixed --json").json();
    assert_eq!(result["mixed"].as_array().unwrap().len(), 1);
    assert_list(&result["mixed"][0][0], "3/5 2/5 0");
    assert_list(&result["mixed"][0][1], "1/2 1/2 0");
    assert_list(&result["mixed_payoffs"][0], "1 -1");
    // Matching pennies has the gap 1/2 at a large β.
    let sweep = on_lines("sweep - --payoffs zero-sum --rule log-linear --beta 40 --only gap --json", "1,-1 / -1,1");
    assert_within(&json!([sweep.json()["rows"][0]["gap"]]), "0.5", 1e-9);
    run("sweep --family planted --payoffs costs").fails(2, &["GAME"]);
    on_lines("convert -", "Zero-sum game / 1,2 / 3,5").fails(2, &["--payoffs zero-sum"]);
    run("convert fixtures/files/stag-hunt.csv --payoffs zero-sum").fails(2, &["one number for each profile"]);
}

#[test]
fn an_unknown_key_is_refused_or_named() {
    for (key, known) in [("utilites", "utilities"), ("action", "actions"), ("cost", "costs")] {
        run_on("convert -", &format!(r#"{{"potential": [1, 2], "{key}": [[0, 1]]}}"#)).fails(2, &[key, known]);
    }
    assert_noted(&run_on("equilibria - --json", r#"{"potential": [1, 2], "author": "Ann"}"#).json(), "`author`");
}

#[test]
fn percent_and_missing_absorbing_rows_open() {
    for (name, note) in
        [("percent.csv", Some("percent")), ("percent-signs.csv", None), ("no-default-row.csv", Some("D"))]
    {
        let result = on_file(name).json();
        assert_list(&result["absorption_time"], "32390/979 22490/979 10925/979");
        note.into_iter().for_each(|note| assert_noted(&result, note));
    }
    for name in ["zero-row.csv", "list-no-row.csv"] {
        let result = on_file(name).json();
        let paid = result["classes"].as_array().unwrap().iter().find(|class| class["states"] == json!(["paid"]));
        assert_list(&paid.unwrap()["absorption"], "20/51 32/51");
        assert_noted(&result, "absorbing");
    }
}

#[test]
fn counts_need_normalize_and_are_not_called_rates() {
    let refused = on_file("counts.csv");
    refused.fails(2, &["--normalize"]);
    assert!(!refused.stderr.contains("--rates"));
    assert_list(&on_file("counts.csv --normalize").json()["stationary"], "23/50 8/25 11/50");
    let damaged = on_text("90,10,0 / ,50,25 / 0,0,100", "");
    damaged.fails(2, &["row 2 sums to 75, not 100"]);
    assert!(!damaged.stderr.contains("--normalize"));
    on_text("-3,3 / 4,-4", "--normalize").fails(2, &["rates"]);
}

#[test]
fn rounding_is_mended_with_a_note() {
    for (name, law, note) in [
        ("two-decimals.csv", "0.3128475889 0.2718057022 0.4153467089", "rescaled"),
        ("negative-off-diagonal.csv", "5/9 5/18 1/6", "negative by rounding"),
        ("negative-diagonal.csv", "10/41 38/123 55/123", "negative by rounding"),
    ] {
        let result = on_file(name).json();
        assert_within(&result["stationary"], law, 1e-9);
        assert_noted(&result, note);
    }
    // Beside a move as rare as itself, a tiny negative entry is no rounding.
    on_text("1,1e-17,-1e-17 / 0.5,0.5,0 / 0.5,0,0.5", "").fails(2, &["is negative"]);
}

#[test]
fn printouts_open_and_matlab_files_say_what_to_save() {
    for text in [
        "[[0.4 0.6] /  [0.2 0.8]]",
        "array([[0.4, 0.6], /        [0.2, 0.8]])",
        "     [,1] [,2] / [1,]  0.4  0.6 / [2,]  0.2  0.8",
        "     sun rain / sun  0.4  0.6 / rain 0.2  0.8",
    ] {
        assert_list(&on_text(text, "").json()["stationary"], "1/4 3/4");
    }
    on_text("[[0.4 ... 0.6] /  ... /  [0.2 ... 0.8]]", "").fails(2, &["numpy.save"]);
    for command in ["stationary --matrix -", "convert -"] {
        run_on(command, "MATLAB 5.0 MAT-file, Platform: GLNXA64\0\u{1}IM").fails(2, &["writematrix"]);
    }
}

#[test]
fn a_damaged_archive_is_refused() {
    let bytes = std::fs::read("fixtures/hard/sparse.npz").unwrap();
    let read = |bytes: &[u8]| logitchain::Matrix::from_bytes(bytes, Default::default())?.chain().transition_matrix();
    let truth = read(&bytes).unwrap();
    for at in (0..bytes.len()).step_by(3) {
        let mut changed = bytes.clone();
        changed[at] ^= 0x55;
        for damaged in [&changed[..], &bytes[..at]] {
            assert!(read(damaged).ok().is_none_or(|matrix| matrix == truth), "byte {at}");
        }
    }
}

#[test]
fn notes_on_a_file_reach_the_user_in_every_form() {
    let scratch = Scratch::new();
    let game = scratch.file("game.csv", "Trial seven\n1,0\n0,2");
    let matrix = scratch.file("p.csv", "Trial seven\n0.5,0.5\n1,0");
    let law = scratch.file("law.csv", "# Trial seven\n0.25\n0.25\n0.25\n0.25");
    let plain = scratch.file("plain.csv", "1,0\n0,2");
    let commands = [
        format!("analyze {game} --rule binary --only gap"),
        format!("stationary {game}"),
        format!("stationary {plain} --beta 0 --expect {law}"),
        format!("curve {plain} --times 1 --start {law}"),
        format!("curve --matrix {matrix} --times 1"),
        format!("check {game} --claim lemma-4"),
        format!("compare {plain} {game}"),
        format!("landscape {game}"),
        format!("simulate {game} --runs 2 --steps 2"),
        format!("equilibria {game} --only pure"),
        format!("equilibria {plain} --only pure --test {law}"),
        format!("learn {game}"),
        format!("learn {game} --method mwu --rounds 2"),
        format!("sweep {game} --rule binary --only gap"),
    ];
    let forms = commands.iter().flat_map(|line| ["", "--json", "--csv"].map(|form| format!("{line} {form}")));
    let others = [format!("convert {game}"), format!("matrix --matrix {matrix}"), format!("learn {game} --dot")];
    let is_silent = |line: &String| {
        let Run { stdout, stderr, .. } = run(line);
        !(stdout + &stderr).contains("Trial seven`")
    };
    assert_eq!(forms.chain(others).filter(is_silent).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn transitions_are_written_as_prism_and_storm_import_them() {
    let write = |layout: &str, text| on_lines(&format!("matrix --matrix - --layout {layout}"), text).stdout;
    let (steps, rates) = ("0.25,0.75 / 1,0", "-3,3 / 4,-4");
    assert_eq!(write("prism", steps), "2 3\n0 0 0.25\n0 1 0.75\n1 0 1\n");
    assert_eq!(write("prism", rates), "# Transitions (CTMC)\n2 2\n0 1 3\n1 0 4\n");
    assert_eq!(write("storm", steps), "dtmc\n0 0 0.25\n0 1 0.75\n1 0 1\n");
    assert_eq!(write("storm", rates), "ctmc\n0 1 3\n1 0 4\n");
    assert_eq!(write("storm", "0,0,0 / 3,-5,2 / 0,0,0"), "ctmc\n0 0 1\n1 0 3\n1 2 2\n2 2 1\n");
}
