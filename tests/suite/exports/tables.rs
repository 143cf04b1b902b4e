//! Tables as Markdown and LaTeX.

use super::{PLANTED, WELLS};
use crate::support::{Scratch, run};

fn written(line: &str, name: &str) -> String {
    let scratch = Scratch::new();
    let done = run(&format!("{line} -o {}", scratch.path(name).display()));
    assert_eq!(done.code, 0, "{}", done.stderr);
    std::fs::read_to_string(scratch.path(name)).unwrap()
}

#[test]
fn names_stay_text_and_powers_are_raised() {
    let scratch = Scratch::new();
    let game = r#"{"actions": [["[a]_|<b>&\\x%$", "1e5", "β\n--"]], "potential": [0, -1, -1]}"#;
    // e^−1000 = 5.07596e-435.
    let line = format!("stationary {} --beta 1000", scratch.file("game.json", game));
    let markdown = written(&line, "law.md");
    for row in [r"| \[a\]\_\|\<b\>\&\\x%\$ | 0 | 1 |", "| 1e5 | −1 | 5.07596×10⁻⁴³⁵ |", "| --- | --: | --: |"]
    {
        assert!(markdown.lines().any(|line| line == row), "{row} is not in {markdown}");
    }
    let latex = written(&line, "law.tex");
    for part in [
        r"\begin{tabular}{lrr}",
        r"{[}a]\_$|$$<$b$>$\&\textbackslash{}x\%\$ & $0$ & $1$ \\",
        r"1e5 & $-1$ & $5.07596 \times 10^{-435}$ \\",
        r"$\beta$\textbackslash{}n-{}- &",
    ] {
        assert!(latex.contains(part), "{part} is not in {latex}");
    }
}

#[test]
fn a_time_past_the_doubles_is_a_power_of_ten() {
    let line = format!("curve {WELLS} --beta 5 --times 1e400");
    assert!(written(&line, "curve.tex").contains("& $10^{400}$ &"));
    assert!(written(&format!("{line} --table curve"), "curve.md").contains("| 10⁴⁰⁰ |"));
}

#[test]
fn a_sweep_has_a_row_for_each_point() {
    let latex = written(&format!("sweep {PLANTED} --rule binary --beta 1..3 --only gap"), "sweep.tex");
    assert_eq!(latex.lines().filter(|line| line.ends_with(r"\\")).count(), 4);
}

/// Without a package, pdfLaTeX stops at most other characters.
#[test]
fn the_signs_of_the_claims_become_commands() {
    let latex = written("claims", "claims.tex");
    let rows = latex.lines().filter(|line| !line.starts_with('%'));
    assert_eq!(rows.flat_map(str::chars).find(|&character| character > 'ÿ' && !"–—…".contains(character)), None);
}
