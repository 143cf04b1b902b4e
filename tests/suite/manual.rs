//! The examples of the README and the docs are true.
//!
//! Each `$` line of a `console` block is run, in a folder that holds a copy of `fixtures` and is shared
//! by the page. It may join `logitchain`, `cat`, `echo` and `head -n N` by `|`, and end in `> FILE`.
//! What follows it must be its standard output, then its standard error; `…` stands for any lines, or
//! for the rest of a line. `LOGITCHAIN_PAGE=name` picks a page, and `LOGITCHAIN_REWRITE=1` puts the real
//! output in place of a wrong one that has no `…`.

use std::fs;
use std::path::{Path, PathBuf};

use logitchain::Real;
use logitchain::number::Scalar;
use rayon::prelude::*;

use crate::support::Scratch;

fn pages() -> Vec<PathBuf> {
    let files = [".", "docs"].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let wanted = std::env::var("LOGITCHAIN_PAGE").unwrap_or_default();
    let is_page = |path: &PathBuf| path.to_str().is_some_and(|name| name.ends_with(".md") && name.contains(&wanted));
    files.map(|file| file.unwrap().path()).filter(is_page).collect()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for file in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(file.file_name());
        if file.path().is_dir() {
            copy_folder(&file.path(), &copy)
        } else {
            fs::copy(file.path(), copy).map(drop).unwrap()
        }
    }
}

/// The little of a shell that the examples use, on every platform.
struct Shell {
    folder: Scratch,
    code: i32,
}

impl Shell {
    fn new() -> Self {
        let folder = Scratch::new();
        copy_folder(Path::new("fixtures"), &folder.path("fixtures"));
        Self { folder, code: 0 }
    }

    fn run(&mut self, line: &str) -> String {
        let words = shlex::split(line).unwrap_or_else(|| panic!("unbalanced quotes in `{line}`"));
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (pipeline, file) =
            if let [rest @ .., ">", file] = &words[..] { (rest, Some(file)) } else { (&*words, None) };
        let (mut text, mut errors) = (String::new(), String::new());
        for stage in pipeline.split(|word| *word == "|") {
            let earlier_code = std::mem::take(&mut self.code);
            let read = |file| fs::read_to_string(self.folder.path(file)).unwrap_or_else(|e| format!("{file}: {e}"));
            let head = |text: &str, lines: &str| text.split_inclusive('\n').take(lines.parse().unwrap()).collect();
            text = match *stage {
                ["logitchain", ref words @ ..] | ["cargo", "run", "--release", "--", ref words @ ..] => {
                    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_logitchain"));
                    let output =
                        command.current_dir(self.folder.path("")).args(words).write_stdin(text).output().unwrap();
                    self.code = output.status.code().unwrap();
                    errors += &String::from_utf8(output.stderr).unwrap();
                    String::from_utf8(output.stdout).unwrap()
                }
                ["echo", "$?"] => format!("{earlier_code}\n"),
                ["echo", ref words @ ..] => words.join(" ") + "\n",
                ["cat", file] => read(file),
                ["head", "-n", lines] => head(&text, lines),
                ["head", "-n", lines, file] => head(&read(file), lines),
                _ => panic!("`{line}` is not a command that this test can run; put it in an `sh` block"),
            };
        }
        if let Some(file) = file {
            self.folder.file(file, std::mem::take(&mut text));
        }
        text + &errors
    }
}

/// Whether two words are the same, or numbers that differ by no more than platforms may: the weakest
/// promise, or one in the last of five or more printed digits.
fn same_word(shown: &str, real: &str) -> bool {
    let (Ok(a), Ok(b)) = (shown.parse::<Real>(), real.parse::<Real>()) else { return shown == real };
    let mantissa = shown.split('e').next().unwrap();
    let digits = mantissa.replace(['-', '.'], "").trim_start_matches('0').len() as f64;
    let is_rounded = mantissa.contains('.') && digits >= 5.0;
    let error = (&a - &b).abs().log10();
    a == b || error <= a.abs().log10() - 8.0 || is_rounded && error <= a.abs().log10().floor() - digits + 1.1
}

fn words(line: &str) -> Vec<&str> {
    line.split([' ', ',', ';', ':', '"', '(', ')', '[', ']', '{', '}']).filter(|word| !word.is_empty()).collect()
}

fn same_line(shown: &str, real: &str) -> bool {
    let start = shown.trim_end().strip_suffix('…');
    let (shown, real) = (words(start.unwrap_or(shown)), words(real));
    let fits = shown.len() == real.len() || start.is_some() && shown.len() < real.len();
    fits && shown.iter().zip(real).all(|(shown, real)| same_word(shown, real))
}

fn same_lines(shown: &[&str], real: &[&str]) -> bool {
    match (shown, real) {
        ([skip, rest @ ..], _) if skip.trim() == "…" => (0..=real.len()).any(|from| same_lines(rest, &real[from..])),
        ([first, shown @ ..], [other, real @ ..]) => same_line(first, other) && same_lines(shown, real),
        _ => shown.is_empty() && real.is_empty(),
    }
}

fn agrees(shown: &str, real: &str) -> bool {
    let [shown, real] = [shown, real].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    same_lines(&shown, &real)
}

/// The examples of `page` that are wrong, each with its real output.
fn wrong_examples(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut shell, mut lines) = (Shell::new(), text.lines().zip(1..).peekable());
    let (mut wrong, mut rewritten, mut in_console) = (Vec::new(), String::new(), false);
    while let Some((line, number)) = lines.next() {
        rewritten += &format!("{line}\n");
        in_console = if line.starts_with("```") { line == "```console" } else { in_console };
        let Some(mut command) = line.strip_prefix("$ ").filter(|_| in_console).map(String::from) else { continue };
        while let Some(start) = command.strip_suffix('\\') {
            let (more, _) = lines.next().unwrap();
            rewritten += &format!("{more}\n");
            command = format!("{start}{more}");
        }
        let output = std::iter::from_fn(|| lines.next_if(|(line, _)| !line.starts_with("$ ") && *line != "```"));
        let (shown, real) = (output.map(|(line, _)| format!("{line}\n")).collect::<String>(), shell.run(&command));
        let is_right = agrees(&shown, &real) && (shell.code < 2 || shown.contains("error") || shown.contains("note"));
        rewritten += if is_right || shown.contains('…') { &shown } else { &real };
        if !is_right {
            wrong.push(format!("{}:{number}: `{command}` exits {} and prints:\n{real}", page.display(), shell.code));
        }
    }
    if !wrong.is_empty() && std::env::var_os("LOGITCHAIN_REWRITE").is_some() {
        fs::write(page, rewritten).unwrap();
    }
    wrong
}

#[test]
fn every_console_example_prints_what_it_shows() {
    let wrong: Vec<String> = pages().par_iter().flat_map(|page| wrong_examples(page)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_page_with_rust_is_among_the_doctests() {
    let list = fs::read_to_string("src/lib.rs").unwrap();
    for page in pages().into_iter().filter(|page| fs::read_to_string(page).unwrap().contains("```rust")) {
        let name = page.file_name().unwrap().display();
        assert!(list.contains(&format!("/{name}\")")), "add {name} to `Manual` in src/lib.rs");
    }
}

#[test]
fn the_comparison_forgives_rounding_and_spacing_only() {
    assert!(agrees("gap  1.23456e-400 (a)\n…\nend of …", "gap 1.23457e-400   (a)\nx\ny\nend of it\n"));
    assert!(agrees("t,0.30000000000000004", "t,0.3"));
    for real in ["gap 1.23458e-400 12", "gap 0 12", "gap 1.23456e-400 13", "gaps 1.23456e-400 12", "gap 1.23456e-400"] {
        assert!(!agrees("gap 1.23456e-400 12", real), "{real}");
    }
    assert!(!agrees("a", "a\nb") && !agrees("a\n…\nc", "a\nb") && !agrees("0.5", "0.6"));
}
